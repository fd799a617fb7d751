//! The SAT engine's entry: from a puzzle and the name of an encoding to a verdict.

use super::optimise::{LowerBound, find, try_bounds};
use super::routes::{self, ClosedSet, Graph, Whole};
use crate::puzzle::{
    AnyEncoding, AnyPuzzle, EncodingKind, ProvedBy, Request, Solution, StaticBound, Verdict, load,
};
use crate::sat::Sat;
use crate::{Budget, Result, Strategy};

/// The encoding of that name: the puzzle's own, or the one that the engine writes from its graph.
pub(crate) fn encoding<'a>(
    puzzle: &'a dyn AnyPuzzle,
    name: &str,
    budget: &Budget,
) -> Result<Box<AnyEncoding<'a>>> {
    if graph_encoding(name).is_some()
        && let Some(graph) = Graph::of(puzzle, budget)?
    {
        return Ok(Box::new(Whole::new(graph)));
    }
    puzzle.encoding(name, budget)
}

/// The kind of that name, if a graph of states provides it.
fn graph_encoding(name: &str) -> Option<EncodingKind> {
    EncodingKind::named(name).filter(|&kind| kind != EncodingKind::Textbook)
}

/// Gives the verdict, which at a limit is [`Verdict::Stopped`], and the strategy last taken.
pub(crate) fn solve(
    puzzle: &dyn AnyPuzzle,
    name: &str,
    sat: &Sat,
) -> Result<(Verdict<Solution>, Strategy)> {
    let mut least = LowerBound::new(0, sat.budget());
    let mut strategy = Strategy::Whole;
    match reach_verdict(puzzle, name, sat, &mut least, &mut strategy) {
        Err(limit) if limit.is_limit() => {
            Ok((Verdict::Stopped { lower_bound: least.cost(), limit }, strategy))
        }
        verdict => Ok((verdict?, strategy)),
    }
}

fn reach_verdict<'a>(
    puzzle: &dyn AnyPuzzle,
    name: &str,
    sat: &'a Sat,
    least: &mut LowerBound<'a>,
    strategy: &mut Strategy,
) -> Result<Verdict<Solution>> {
    let kind = graph_encoding(name);
    let graph = Graph::of(puzzle, sat.budget()).inspect_err(|_| {
        // Only a large graph meets a limit this early, and `tuned` would take that in slices.
        if kind.is_some_and(|kind| kind != EncodingKind::Whole) {
            *strategy = Strategy::Slices;
        }
    })?;
    let graph = match (graph, kind) {
        (Some(graph), Some(kind)) => {
            return routes::minimise(puzzle, graph, kind, sat, least, strategy);
        }
        (graph, _) => graph,
    };

    let encoding = &mut *puzzle.encoding(name, sat.budget())?;
    if encoding.is_lazy() && sat.is_incremental() {
        *strategy = Strategy::Lazy;
    }
    match encoding.static_bound()? {
        StaticBound::AtLeast(cost) => *least = LowerBound::new(cost, sat.budget()),
        StaticBound::Unsolvable(reason) => return Ok(Verdict::Unsolvable(reason, ProvedBy::Bound)),
    }
    if puzzle.cost_unit().is_some() {
        let mut closed_set = ClosedSet::default();
        return try_bounds(puzzle, encoding, sat, least, |encoding, refuted, failures| {
            match &graph {
                None => encoding.rule_out(sat, refuted, failures),
                // Until then, the Horn formula is larger than the one just refuted.
                Some(graph) if refuted < graph.period() / 4 => Ok(None),
                Some(graph) => closed_set.rule_out(graph, sat, Some(refuted)),
            }
        });
    }
    if let Some(verdict) = encoding.decide(sat)? {
        return Ok(verdict);
    }
    let mut formula = load(encoding, sat, Request::default())?;
    Ok(match find(puzzle, encoding, &mut formula, &[])? {
        Some(solution) => Verdict::Solved(solution),
        None => Verdict::Unsolvable("no setting meets all the rules".into(), ProvedBy::Solver),
    })
}
