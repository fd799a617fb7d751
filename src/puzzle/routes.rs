//! Puzzles whose best solutions can be counted, listed, and compared with a route of one's own.

use std::ops::Range;

use num_bigint::BigUint;

use super::{RouteGraph, Solution, State};
use crate::condition::Atom;
use crate::sat::Sat;
use crate::{Budget, Cost, Error, Result, Source};

/// Solutions as series of moves, each to a *position*.
///
/// If the puzzle has a [graph](super::Puzzle::graph), a position is the number of a place, and both
/// engines find the best routes in that graph. Otherwise the puzzle chooses its positions, and
/// provides [`by_search`](Self::by_search) and [`by_sat`](Self::by_sat).
pub trait Routes {
    /// Reads moves as a person types them, or as `solve` prints them. They may break the rules.
    fn read(&self, moves: &Source) -> Result<Solution>;

    /// Some of the moves of a route on one line, in a form that [`read`](Self::read) takes. The
    /// range counts from 0, and may reach past the last move.
    fn write(&self, route: &Solution, moves: Range<usize>) -> Result<String>;

    /// The position after each move of a valid route.
    fn positions(&self, route: &Solution) -> Result<Vec<State>>;

    /// The position after each move along an edge of a [`RouteGraph`], the last being `to`.
    fn passes(&self, _from: &[u32], to: &[u32]) -> Vec<State> {
        vec![to.to_vec()]
    }

    /// In how many ways a route can follow an edge. It is more than 1 where a position leaves out
    /// something that a solution states, such as the names of things.
    fn ways(&self, _from: &[u32], _to: &[u32]) -> BigUint {
        BigUint::from(1_u8)
    }

    /// The route that makes the first `kept` moves of `begun`, and then follows edges to each of
    /// some positions. With each comes the number of its [way](Self::ways), from 0.
    fn route(&self, begun: Option<(&Solution, usize)>, edges: &[(&[u32], u64)])
    -> Result<Solution>;

    /// The [atoms](super::Atoms) that are true of every route that is at `position` at `cost`. An
    /// atom must be true of a route only for such a reason.
    fn atoms_at(&self, _position: &[u32], _cost: Cost) -> Vec<Atom> {
        Vec::new()
    }

    /// The row and the column of a position, if the puzzle is on a map.
    fn cell(&self, _position: &[u32]) -> Option<(i32, i32)> {
        None
    }

    /// The map as an SVG document, with the `cells` of the best routes marked.
    fn svg_of_cells(&self, _cells: &[(i32, i32)], _budget: &Budget) -> Result<String> {
        Err(Error::input("`svg` marks the cells of a map, and this puzzle has none"))
    }

    /// An SVG document of two valid routes that share their first moves, so many as are `shared`.
    fn svg_of_both(
        &self,
        own: &Solution,
        best: &Solution,
        shared: usize,
        budget: &Budget,
    ) -> Result<String>;

    /// A graph with all the routes that cost the `optimum`, found without SAT. It may have dead ends.
    fn by_search(&self, _optimum: Cost, _budget: &Budget) -> Result<RouteGraph> {
        Err(Error::input("this puzzle has no search for all its best routes"))
    }

    /// The same, found by a SAT solver.
    fn by_sat(&self, _optimum: Cost, _sat: &Sat) -> Result<RouteGraph> {
        Err(Error::input("this puzzle has no formula for all its best routes"))
    }
}
