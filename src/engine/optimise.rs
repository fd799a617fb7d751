//! From formulas to the cheapest solution, with every smaller cost refuted.

use crate::puzzle::{
    AnyEncoding, AnyPuzzle, ProvedBy, Request, Solution, Verdict, find_model, load,
};
use crate::sat::{Formula, Lit, Sat};
use crate::{Budget, Cost, Error, Result};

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

/// The least cost that is not yet refuted. It outlives a method that a limit stops.
pub(super) struct LowerBound<'a> {
    cost: Cost,
    static_bound: Cost,
    /// The highest cost of interest, if the caller named one.
    most: Option<Cost>,
    /// Shows it as progress.
    budget: &'a Budget,
}

impl<'a> LowerBound<'a> {
    pub fn new(most: Option<Cost>, budget: &'a Budget) -> Self {
        Self { cost: 0, static_bound: 0, most, budget }
    }

    /// Records the static bound. It fails as [`raise`](Self::raise) does.
    pub fn start_at(&mut self, static_bound: Cost) -> Result<()> {
        self.static_bound = static_bound;
        self.raise(static_bound)
    }

    pub fn most(&self) -> Option<Cost> {
        self.most
    }

    /// The `bound`, or the highest cost of interest if that is lower.
    pub fn capped(&self, bound: Cost) -> Cost {
        self.most.map_or(bound, |most| most.min(bound))
    }

    /// The verdict if every cost of interest is refuted.
    pub fn over_bound(&self) -> Option<Verdict<Solution>> {
        let most = self.most.filter(|&most| most < self.cost)?;
        let is_static = most < self.static_bound;
        Some(Verdict::OverBound(if is_static { ProvedBy::Bound } else { ProvedBy::Solver }))
    }

    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// Records that the solver has refuted everything below `cost`. Once no cost of interest is
    /// left, that is a limit like any other, which ends the work.
    pub fn raise(&mut self, cost: Cost) -> Result<()> {
        self.cost = self.cost.max(cost);
        self.budget.proved(cost);
        self.over_bound().map_or(Ok(()), |_| Err(Error::limit("the bound was reached")))
    }

    /// The cost of a solution that was decoded from the formula for `bound`. Fails if that
    /// contradicts the formula or an earlier refutation.
    pub fn cost_of(
        &self,
        puzzle: &dyn AnyPuzzle,
        solution: &Solution,
        bound: Cost,
    ) -> Result<Cost> {
        let cost = puzzle.check(solution)?.unwrap_or_default();
        if cost > bound {
            Err(Error::wrong(format!("a model for the bound {bound} decodes to a dearer solution")))
        } else if cost < self.cost {
            Err(Error::wrong(format!(
                "a model decodes to a solution of cost {cost}, which was refuted before"
            )))
        } else {
            Ok(cost)
        }
    }

    /// The verdict on a solution below whose `cost` everything is refuted.
    pub fn optimal(&self, solution: Solution, cost: Cost) -> Verdict<Solution> {
        let proved_by = if cost == self.static_bound { ProvedBy::Bound } else { ProvedBy::Solver };
        Verdict::Optimal(solution, cost, proved_by)
    }
}

/// Raises the bound until there is a solution, then bisects below its cost. Each bound has a
/// fresh solver, because varisat takes quadratic time to add variables after a solve.
///
/// `rule_out` stands for [`Encoding::rule_out`](crate::puzzle::Encoding::rule_out), and is given
/// the refuted bound and the number of such bounds.
pub(super) fn try_bounds(
    puzzle: &dyn AnyPuzzle,
    encoding: &mut AnyEncoding,
    sat: &Sat,
    least: &mut LowerBound,
    mut rule_out: impl FnMut(&mut AnyEncoding, Cost, u32) -> Result<Option<String>>,
) -> Result<Verdict<Solution>> {
    let step = encoding.cost_step().max(1);
    let mut best: Option<(Solution, Cost)> = None;
    let mut failures = 0;
    loop {
        let skipped = match best {
            Some((solution, cost)) if cost <= least.cost => {
                return Ok(least.optimal(solution, least.cost));
            }
            Some((_, cost)) => (cost - least.cost) / step / 2,
            None => encoding.costs_to_skip(failures),
        };
        let bound = least.capped(least.cost.saturating_add(skipped.saturating_mul(step)));
        let mut formula = load(encoding, sat, Request { bound, ..Request::default() })?;
        let found = find(puzzle, encoding, &mut formula, &[])?;
        drop(formula);
        if let Some(solution) = found {
            let cost = least.cost_of(puzzle, &solution, bound)?;
            best = Some((solution, cost));
            continue;
        }
        // A capped bound need not be a possible cost.
        least.raise((bound - (bound - least.cost) % step).saturating_add(step))?;
        failures += 1;
        if best.is_none()
            && let Some(reason) = rule_out(encoding, bound, failures)?
        {
            return Ok(Verdict::Unsolvable(reason, ProvedBy::Solver));
        }
    }
}
