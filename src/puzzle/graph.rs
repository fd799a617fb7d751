//! A puzzle whose solution is a cheapest route through a graph of states.

use crate::{Budget, Cost};

/// The states of a route puzzle and its moves, from which the SAT engine writes the encodings
/// `tuned`, `whole` and `slices`, and proves the optimum or that there is no route.
///
/// States are numbered from 0. They lie on *places*, such as the cells of a map: place `p` has the
/// states from `p * states_per_place` on. The places and their
/// [relaxed moves](Self::relaxed_moves_from) are a relaxation of the puzzle, and all static bounds
/// come from that.
///
/// In a *timed* graph, one with a [`period`](GraphSummary::period), the cost is the time: every
/// move costs 1, and a state can be [closed](Self::keep_open) at some times. Each place has one
/// state. The ends of the legs are always open, and have a move to themselves for waiting.
pub trait StateGraph<S> {
    /// What holds for the graph as a whole. The engine asks once.
    fn summary(&self) -> GraphSummary;

    /// A guess at the optimum that takes longer than the [`Forecast`], from relaxations only. The
    /// engine asks just before it writes a whole formula.
    fn closer_guess(&self, _budget: &Budget) -> Option<Cost> {
        None
    }

    /// Appends the moves that lead to `state`, each with the state that it comes from. Their order
    /// is that of the literals in a clause, so stored refutations rely on it.
    fn moves_into(&self, state: usize, moves: &mut Vec<Move>);

    /// Appends the moves that leave `state`, each with the state that it leads to.
    fn moves_from(&self, state: usize, moves: &mut Vec<Move>);

    /// Appends the moves that leave `place` under relaxed rules. Every real move must be a series
    /// of these that costs no more.
    fn relaxed_moves_from(&self, place: usize, moves: &mut Vec<Move>);

    /// The least cost by relaxed moves from the start of `leg` to `place`, and from there to its
    /// goal. For a place that is never open, either may be `Cost::MAX`.
    fn distances(&self, leg: Leg, place: usize) -> (Cost, Cost);

    /// For a timed graph: removes those `states` in which a route may not be at `time`.
    fn keep_open(&self, _time: Cost, _states: &mut Vec<usize>) {}

    /// For [conditions](crate::condition): the places are the cells of a map with this many columns,
    /// row by row. The atoms must be `visits(ROW, COLUMN)` and, if the graph is timed,
    /// `visits(ROW, COLUMN, TIME)`. A model is then one route, and has facts of the family `visits`.
    fn columns(&self) -> usize {
        1
    }

    /// Names each place that the move between two states passes over, besides those of its ends.
    fn passes(&self, _from: usize, _to: usize, _place: &mut dyn FnMut(usize)) {}

    /// Appends the numbers of the fact that a route can be in `state` at `cost` on the leg with
    /// this number. [`Puzzle::decode`](super::Puzzle::decode) reads these facts.
    fn fact(&self, leg: usize, state: usize, cost: Cost, numbers: &mut Vec<i64>);

    /// The solution that moves from the start to each of these states in turn.
    fn solution(&self, states: &[usize]) -> S;

    /// Why the puzzle has no solution, as a phrase, if `leg` cannot be made.
    fn no_route(&self, leg: Leg) -> String;
}

/// A move, as seen from one of its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// The state at its other end, or the place if the move is relaxed.
    pub end: usize,
    /// What it costs.
    pub cost: Cost,
}

/// A part of a route, from any state of one place to any state of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Leg {
    /// The place where it starts.
    pub start: usize,
    /// The place where it ends.
    pub goal: usize,
}

/// What holds for a [`StateGraph`] as a whole.
#[derive(Clone, Debug)]
pub struct GraphSummary {
    /// The number of places.
    pub places: usize,
    /// The number of states on each.
    pub states_per_place: usize,
    /// The legs of a route, each starting where the last one ends. A graph that is not timed has one.
    pub legs: Vec<Leg>,
    /// For a timed graph, the time after which the same states are open again.
    pub period: Option<Cost>,
    /// If there is a route, the best costs at most this.
    pub horizon: Cost,
    /// Whether any move may cost 0.
    pub has_free_moves: bool,
    /// What the whole formula's variables and rules are called.
    pub names: GraphNames,
    /// How large its formulas will be.
    pub forecast: Forecast,
}

/// The names in the whole formula of a [`StateGraph`].
#[derive(Clone, Copy, Debug)]
pub struct GraphNames {
    /// The signature of the [facts](StateGraph::fact), such as `at(row, column, minute)`.
    pub fact: &'static str,
    /// What a true fact means.
    pub meaning: &'static str,
    /// What it means where a model is one route.
    pub exact_meaning: &'static str,
    /// The rule that a state is reached by a move.
    pub move_rule: &'static str,
    /// The rule that the goal is reached.
    pub goal_rule: &'static str,
}

/// Rules of thumb for a [`StateGraph`]. A wrong one costs time or memory, never the answer.
#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    /// A guess at the optimum, which is the first bound to try.
    pub optimum: Cost,
    /// About how many moves lead into a state, rounded up.
    pub moves_per_state: u64,
    /// About what share of the states is open at any time.
    pub open_share: f64,
    /// `tuned` takes slices if the whole formula would need more memory than this.
    pub whole_bytes: u64,
}
