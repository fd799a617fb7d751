//! From formulas to a verdict: one solution, or the cheapest with every smaller cost refuted.

use std::ops::RangeInclusive;

use crate::puzzle::{
    AnyEncoding, AnyPuzzle, ProvedBy, Request, Solution, StaticBound, Verdict, find_model, load,
};
use crate::sat::{Formula, Lit, Sat};
use crate::{Cost, Error, Result};

/// Solves and refines until a model is a real solution or none is left.
pub(crate) fn find(
    puzzle: &dyn AnyPuzzle,
    encoding: &mut AnyEncoding,
    formula: &mut Formula,
    assumptions: &[Lit],
) -> Result<Option<Solution>> {
    let model = find_model(encoding, formula, assumptions)?;
    model.map(|model| puzzle.decode(&formula.facts(&model))).transpose()
}

/// The cost of a decoded solution, which must be one of those that the solver has left `open`.
pub(super) fn cost_within(
    puzzle: &dyn AnyPuzzle,
    solution: &Solution,
    open: RangeInclusive<Cost>,
) -> Result<Cost> {
    let cost = puzzle.check(solution)?.unwrap_or_default();
    match open.into_inner() {
        (_, bound) if cost > bound => {
            Err(Error::wrong(format!("a model for the bound {bound} decodes to a dearer solution")))
        }
        (least, _) if cost < least => Err(Error::wrong(format!(
            "a model decodes to a solution of cost {cost}, which was refuted before"
        ))),
        _ => Ok(cost),
    }
}

/// The SAT engine.
pub(crate) fn solve(
    puzzle: &dyn AnyPuzzle,
    encoding: &mut AnyEncoding,
    sat: &Sat,
) -> Result<Verdict<Solution>> {
    sat.budget().follows(encoding.strategy(sat)?);
    let least = match encoding.static_bound()? {
        StaticBound::AtLeast(least) => least,
        StaticBound::Unsolvable(reason) => return Ok(Verdict::Unsolvable(reason, ProvedBy::Bound)),
    };
    if puzzle.cost_unit().is_some() {
        sat.budget().proved(least);
        return match encoding.minimise(sat)? {
            Some(verdict) => Ok(verdict),
            None => try_bounds(puzzle, encoding, sat, least),
        };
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

/// Raises the bound until there is a solution, then bisects below its cost. Each bound has a
/// fresh solver, because varisat takes quadratic time to add variables after a solve.
fn try_bounds(
    puzzle: &dyn AnyPuzzle,
    encoding: &mut AnyEncoding,
    sat: &Sat,
    static_bound: Cost,
) -> Result<Verdict<Solution>> {
    let step = encoding.cost_step().max(1);
    let mut least = static_bound;
    let mut best: Option<(Solution, Cost)> = None;
    let mut failures = 0;
    loop {
        let skipped = match best {
            Some((solution, cost)) if cost <= least => {
                let proved_by =
                    if cost == static_bound { ProvedBy::Bound } else { ProvedBy::Solver };
                return Ok(Verdict::Optimal(solution, least, proved_by));
            }
            Some((_, cost)) => (cost - least) / step / 2,
            None => encoding.costs_to_skip(failures),
        };
        let bound = least.saturating_add(skipped.saturating_mul(step));
        let mut formula = load(encoding, sat, Request { bound, ..Request::default() })?;
        let found = find(puzzle, encoding, &mut formula, &[])?;
        drop(formula);
        if let Some(solution) = found {
            let cost = cost_within(puzzle, &solution, least..=bound)?;
            best = Some((solution, cost));
            continue;
        }
        least = bound.saturating_add(step);
        sat.budget().proved(least);
        failures += 1;
        if best.is_none()
            && let Some(reason) = encoding.rule_out(sat, bound, failures)?
        {
            return Ok(Verdict::Unsolvable(reason, ProvedBy::Solver));
        }
    }
}

/// [`Encoding::rule_out`] once the solver has denied that a closed set exists. Then there is a
/// solution, and the best costs at most `horizon`, so a solver that refutes that much has lied.
pub(crate) fn solvable_within(horizon: Cost, refuted: Cost) -> Result<Option<String>> {
    if refuted < horizon {
        return Ok(None);
    }
    Err(Error::wrong("the solver contradicts itself: it denies every route, and every closed set"))
}
