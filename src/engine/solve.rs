//! The SAT engine's entry: from a puzzle and the name of an encoding to a verdict.

use super::optimise::{LowerBound, find, try_bounds};
use super::routes::conditioned::{self, Conditioned};
use super::routes::{self, ClosedSet, Graph, Whole};
use crate::puzzle::{
    AnyEncoding, AnyPuzzle, EncodingKind, ProvedBy, Request, Solution, StaticBound, Verdict, load,
    unsupported,
};
use crate::sat::Sat;
use crate::{Budget, Conditions, Cost, Error, Result, Strategy};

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

/// As [`encoding`], but one that can be [exact](Request::exact) and has the atoms of `conditions`.
pub(crate) fn exact_encoding<'a>(
    puzzle: &'a dyn AnyPuzzle,
    name: &str,
    conditions: &Conditions,
    budget: &Budget,
) -> Result<Box<AnyEncoding<'a>>> {
    let Some(graph) = Graph::of(puzzle, budget)? else { return puzzle.encoding(name, budget) };
    require_graph_encoding(name)?;
    Ok(Box::new(Conditioned::new(graph, conditions, budget)?))
}

/// Whether a quick look shows that no route meets the conditions. False proves nothing.
pub(crate) fn is_walled_off(
    puzzle: &dyn AnyPuzzle,
    conditions: &Conditions,
    sat: &Sat,
) -> Result<bool> {
    let graph = Graph::of(puzzle, sat.budget())?;
    graph.map_or(Ok(false), |graph| conditioned::is_walled_off(graph, conditions, sat))
}

fn require_graph_encoding(name: &str) -> Result<EncodingKind> {
    graph_encoding(name).ok_or_else(|| {
        Error::input(format!(
            "the {name} encoding of a route takes no conditions and no `projection`; use `encoding=tuned`"
        ))
    })
}

/// The kind of that name, if a graph of states provides it.
fn graph_encoding(name: &str) -> Option<EncodingKind> {
    EncodingKind::named(name).filter(|&kind| kind != EncodingKind::Textbook)
}

/// Gives the verdict, which at a limit is [`Verdict::Stopped`], and the strategy last taken.
/// `conditions` are for a route. Costs above `bound` need not be looked at.
pub(crate) fn solve(
    puzzle: &dyn AnyPuzzle,
    name: &str,
    conditions: &Conditions,
    bound: Option<Cost>,
    sat: &Sat,
) -> Result<(Verdict<Solution>, Strategy)> {
    let mut least = LowerBound::new(bound, sat.budget());
    let mut strategy = Strategy::Whole;
    match reach_verdict(puzzle, name, conditions, sat, &mut least, &mut strategy) {
        Err(limit) if limit.is_limit() => {
            let stopped = Verdict::Stopped { lower_bound: least.cost(), limit };
            Ok((least.over_bound().unwrap_or(stopped), strategy))
        }
        verdict => Ok((verdict?, strategy)),
    }
}

fn reach_verdict<'a>(
    puzzle: &dyn AnyPuzzle,
    name: &str,
    conditions: &Conditions,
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
        (Some(graph), _) if !conditions.is_empty() => {
            require_graph_encoding(name)?;
            return conditioned::minimise(puzzle, graph, conditions, sat, least);
        }
        (None, _) if !conditions.is_empty() => {
            return Err(unsupported(puzzle.kind(), "graph or choices, so it takes no conditions"));
        }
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
        StaticBound::AtLeast(cost) => least.start_at(cost)?,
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
        None => Verdict::refuted(),
    })
}
