//! The search engine for mazes: it solves, lists, counts, estimates and samples.
//!
//! The valves that are still to be set care only about what crosses the boundary to those that are
//! set. So dynamic programming over that boundary takes time that is exponential in the width of a
//! maze, but only linear in its length. It is exact on any graph, with lopsided valves and one-way
//! pipes, and uses no positions. Read the files in this order:
//!
//! | File | Job |
//! |---|---|
//! | `masks`, `propagate` | Narrow the spins by constraint propagation |
//! | `component`, `order` | Reduce the rest to independent components, and order their valves |
//! | `sweep` | The dynamic programme, optionally with a beam |
//! | `solve` | Find a solution with the best states of each layer, and list all by backtracking |
//! | `count` | Count with all states |
//! | `importance` | Sweep with a weighted random choice of states |
//! | `estimate`, `confidence`, `sample` | Estimate a count, bound its error, and draw solutions |

mod component;
mod confidence;
mod count;
mod estimate;
mod importance;
mod masks;
mod order;
mod propagate;
mod sample;
mod solve;
mod sweep;

use num_bigint::BigUint;

use self::component::Branching;
use self::count::Product;
use self::masks::MazeMasks;
use self::propagate::{Domain, Propagator};
use self::solve::Searcher;
use super::maze::{Maze, Setting};
use super::valve::Spins;
use super::wet;
use crate::puzzle::{ChoiceSearch, Emit, ProvedBy, Sampler, Tally, Verdict};
use crate::{Budget, Cube, Draw, Estimate, Result, Sampling};

/// A solution or the proof of none, and the number of states visited.
pub(crate) fn solve(maze: &Maze, budget: &Budget) -> Result<(Verdict<Setting>, u64)> {
    let masks = MazeMasks::new(maze, budget)?;
    let reason = "no setting of the valves gets the water everywhere that it must go";
    let unsolvable = Verdict::Unsolvable(reason.to_owned(), ProvedBy::Search);
    let Some(mut searcher) = Searcher::new(&masks, |_| Domain::ANY, Branching::Spins, budget)
    else {
        return Ok((unsolvable, 0));
    };
    let verdict = searcher.find()?.map(|spins| Verdict::Solved(wet::setting(maze, spins)));
    Ok((verdict.unwrap_or(unsolvable), searcher.states()))
}

/// A solution other than `spins`, if there is one. It tends to differ in many places.
pub(crate) fn other_solution(
    maze: &Maze,
    spins: &[usize],
    budget: &Budget,
) -> Result<Option<Vec<usize>>> {
    let masks = MazeMasks::new(maze, budget)?;
    let searcher = Searcher::new(&masks, |_| Domain::ANY, Branching::Spins, budget);
    searcher.map_or(Ok(None), |mut searcher| searcher.find_other_than(spins))
}

/// Whether the rules for neighbouring junctions fail to refute the maze.
pub(crate) fn looks_solvable(maze: &Maze, budget: &Budget) -> Result<bool> {
    Ok(Propagator::new(&MazeMasks::new(maze, budget)?, |_| Domain::ANY).is_ok())
}

/// The search for all solutions of a maze.
pub(crate) struct MazeSearch<'a>(pub &'a Maze);

impl MazeSearch<'_> {
    /// Emits the spins of one solution in `within` for each of the `flows`, whose choices are the
    /// exits: 0 for dry and 1 for wet.
    pub fn flows(
        &self,
        within: &Cube,
        flows: &Cube,
        budget: &Budget,
        emit: &mut Emit<[u32]>,
    ) -> Result<()> {
        let masks = MazeMasks::new(self.0, budget)?;
        let mut given =
            (0..within.choices()).map(|junction| spins_in(within, junction)).collect::<Vec<_>>();
        for (choice, exit) in self.0.exits().enumerate() {
            given[exit.junction].wet |= u64::from(!flows.allows(choice, 0)) << exit.number;
            given[exit.junction].dry |= u64::from(!flows.allows(choice, 1)) << exit.number;
        }
        let searcher = Searcher::new(&masks, |junction| given[junction], Branching::Flow, budget);
        let Some(searcher) = searcher else { return Ok(()) };
        searcher.list(|_, spins| emit(&spins.iter().map(|&spin| spin as u32).collect::<Vec<_>>()))
    }

    fn product(&self, within: &Cube, budget: &Budget) -> Result<Option<Product>> {
        let masks = MazeMasks::new(self.0, budget)?;
        searcher_within(&masks, within, budget).map_or(Ok(None), Product::new)
    }
}

fn spins_in(cube: &Cube, junction: usize) -> Domain {
    Domain::spins(Spins::within(cube, junction))
}

fn searcher_within<'a>(
    masks: &'a MazeMasks,
    cube: &Cube,
    budget: &'a Budget,
) -> Option<Searcher<'a>> {
    Searcher::new(masks, |junction| spins_in(cube, junction), Branching::Spins, budget)
}

impl ChoiceSearch for MazeSearch<'_> {
    fn cubes(&self, within: &Cube, budget: &Budget, emit: &mut Emit<Cube>) -> Result<()> {
        let masks = MazeMasks::new(self.0, budget)?;
        let Some(searcher) = searcher_within(&masks, within, budget) else { return Ok(()) };
        searcher.list(|propagator, _| {
            let mut cube = within.emptied();
            for junction in 0..cube.choices() {
                let spins = propagator.domain(junction).spins;
                spins.iter().for_each(|spin| cube.allow(junction, spin as u32));
            }
            emit(&cube)
        })
    }

    fn count(&self, within: &Cube, budget: &Budget) -> Result<Tally> {
        match self.product(within, budget) {
            Ok(Some(mut product)) => {
                let ending = product.count(budget);
                Tally::new(product.lower_bound(), ending)
            }
            ending => Tally::new(BigUint::ZERO, ending.map(drop)),
        }
    }
}

impl Sampler for MazeSearch<'_> {
    fn estimate(&self, within: &Cube, sampling: Sampling, budget: &Budget) -> Result<Estimate> {
        match self.product(within, budget)? {
            Some(product) => estimate::estimate(product, sampling, budget),
            None => Ok(Estimate::exactly(BigUint::ZERO)),
        }
    }

    fn sample(
        &self,
        within: &Cube,
        sampling: Sampling,
        draws: u64,
        budget: &Budget,
        emit: &mut Emit<Draw>,
    ) -> Result<()> {
        let Some(product) = self.product(within, budget)? else { return Ok(()) };
        sample::sample(product, within.choices(), sampling, draws, budget, emit)
    }
}
