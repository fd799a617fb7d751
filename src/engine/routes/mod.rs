//! The cheapest route through a puzzle's [`StateGraph`](crate::puzzle::StateGraph), by the whole
//! formula or by slices. `encodings/routes.md` has the proofs.

mod closed_set;
pub(super) mod conditioned;
mod graph;
mod slices;
mod unroll;
mod whole;

pub(super) use closed_set::ClosedSet;
pub(super) use graph::Graph;
pub(super) use whole::Whole;

use super::optimise::LowerBound;
use crate::puzzle::{AnyPuzzle, EncodingKind, ProvedBy, RouteGraph, Solution, Verdict};
use crate::sat::Sat;
use crate::{Cause, Cost, Result, Strategy};

/// All the routes of exactly this cost, if the puzzle has a graph.
pub(crate) fn routes_of_cost(
    puzzle: &dyn AnyPuzzle,
    cost: Cost,
    sat: &Sat,
) -> Result<Option<RouteGraph>> {
    let graph = Graph::of(puzzle, sat.budget())?;
    graph.map(|graph| slices::routes_of_cost(&graph, cost, sat)).transpose()
}

/// Finds the optimum. Keeps `least` and `strategy` up to date, in case a limit stops it.
pub(super) fn minimise<'a>(
    puzzle: &dyn AnyPuzzle,
    graph: Graph,
    kind: EncodingKind,
    sat: &'a Sat,
    least: &mut LowerBound<'a>,
    strategy: &mut Strategy,
) -> Result<Verdict<Solution>> {
    let (budget, forecast) = (sat.budget(), graph.summary.forecast);
    least.start_at(graph.static_bound)?;
    let mut whole = Whole::new(graph);
    // The memory that whole formulas may take, if they are used at all.
    let room = match kind {
        EncodingKind::Whole => Some(budget.clone()),
        EncodingKind::Tuned => {
            // An estimate may be low by half, and `tuned` must not fail where slices would not.
            let bytes = forecast.whole_bytes.min(budget.memory() / 2);
            let fits = whole.estimate(forecast.optimum).bytes_to_solve() <= bytes;
            fits.then(|| budget.with_memory(bytes))
        }
        _ => None,
    };
    *strategy = if room.is_some() { Strategy::Whole } else { Strategy::Slices };

    if whole.graph.summary.legs.iter().all(|leg| leg.start == leg.goal) {
        return Ok(least.optimal(whole.graph.given.solution(&[]), 0));
    }
    // Unless the graph is timed, this formula has just one variable for each state.
    let mut closed_set = ClosedSet::default();
    if !whole.graph.is_timed()
        && let Some(reason) = closed_set.rule_out(&whole.graph, sat, None)?
    {
        return Ok(Verdict::Unsolvable(reason, ProvedBy::Solver));
    }
    if let Some(room) = room {
        match whole.minimise(puzzle, sat, &room, &mut closed_set, least) {
            Err(error) if error.cause() == Some(Cause::Memory) && kind == EncodingKind::Tuned => {
                budget.check()?;
                *strategy = Strategy::Slices;
            }
            verdict => return verdict,
        }
    }
    slices::minimise(&whole.graph, sat, least)
}
