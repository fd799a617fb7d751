//! Finding the cheapest route that meets the conditions.
//!
//! The bound rises from the static one until a formula has a model, and then falls below each
//! model's cost until it has none.

use super::bounds::Bounds;
use super::gates::Gates;
use super::one_route::{Named, OneRoute};
use super::problem::Problem;
use super::walls::{self, Effort, Finding};
use crate::condition::Conditions;
use crate::engine::optimise::LowerBound;
use crate::engine::routes::graph::Graph;
use crate::puzzle::{AnyPuzzle, ProvedBy, Solution, Verdict};
use crate::sat::{Formula, Lit, Model, Sat};
use crate::{Cause, Cost, Error, Result};

const NO_ROUTE: &str = "no route meets the conditions";
/// Each model may be only a little cheaper than the last. After so many, bisecting is faster.
const MOST_MODELS: usize = 16;

/// Keeps `least` up to date, in case a limit stops it.
pub(in crate::engine) fn minimise(
    puzzle: &dyn AnyPuzzle,
    graph: Graph,
    conditions: &Conditions,
    sat: &Sat,
    least: &mut LowerBound,
) -> Result<Verdict<Solution>> {
    let problem = &Problem::new(graph, conditions)?;
    let finding = walls::refute(problem, sat, Effort::Quick)?;
    if let Some(verdict) = unsolvable(&finding) {
        return Ok(verdict);
    }
    let bounds = &Bounds::new(problem, sat.budget())?;
    if bounds.least == Cost::MAX {
        return Ok(Verdict::Unsolvable(NO_ROUTE.into(), ProvedBy::Bound));
    }
    least.start_at(bounds.least)?;
    let horizon = least.most().unwrap_or_else(|| horizon(problem, bounds, &finding));
    let limit = match (Optimiser { puzzle, problem, bounds, sat }).run(horizon, least) {
        Ok(Some((solution, cost))) => return Ok(least.optimal(solution, cost)),
        Ok(None) => Error::limit(format!(
            "no route meets the conditions up to the horizon, a cost of {horizon}; to look \
             further, give a higher `bound` or try `engine=search`"
        )),
        Err(limit) if limit.cause() == Some(Cause::Memory) => limit,
        Err(error) => return Err(error),
    };
    match walls::refute(problem, sat, Effort::Thorough) {
        Ok(finding) => unsolvable(&finding).ok_or(limit),
        Err(error) => Err(if error.is_limit() { limit } else { error }),
    }
}

/// Whether the conditions are quickly shown to contradict each other, or to wall something off.
pub(in crate::engine) fn is_walled_off(
    graph: Graph,
    conditions: &Conditions,
    sat: &Sat,
) -> Result<bool> {
    let finding = walls::refute(&Problem::new(graph, conditions)?, sat, Effort::Quick)?;
    Ok(matches!(finding, Finding::NoRoute(_)))
}

fn unsolvable(finding: &Finding) -> Option<Verdict<Solution>> {
    let Finding::NoRoute(cuts) = finding else { return None };
    // An empty wall means that the map has no route, which the solver had no part in finding.
    let is_static = cuts.iter().any(|cut| cut.to.is_none() && cut.wall.is_empty());
    let proved_by = if is_static { ProvedBy::Bound } else { ProvedBy::Solver };
    Some(Verdict::Unsolvable(NO_ROUTE.into(), proved_by))
}

/// The highest cost to look at, unless the caller names one.
fn horizon(problem: &Problem, bounds: &Bounds, finding: &Finding) -> Cost {
    if matches!(finding, Finding::NoWall) && !problem.graph.is_timed() && !problem.has_checkpoints()
    {
        // There is a route, and the best one repeats no state.
        return problem.graph.summary.horizon;
    }
    let latest = problem.visits.iter().filter_map(|visit| visit.time).max().unwrap_or(0);
    latest.saturating_add(4 * bounds.least + 500)
}

struct Optimiser<'a> {
    puzzle: &'a dyn AnyPuzzle,
    problem: &'a Problem<'a>,
    bounds: &'a Bounds,
    sat: &'a Sat,
}

impl Optimiser<'_> {
    /// The best route and its cost, if that is at most `horizon`.
    fn run(&self, horizon: Cost, least: &mut LowerBound) -> Result<Option<(Solution, Cost)>> {
        let (graph, lowest) = (&self.problem.graph, self.bounds.least);
        // Only in a timed graph do the static bounds miss much besides the conditions.
        let delay = graph.summary.forecast.optimum.saturating_sub(graph.static_bound);
        let mut slack =
            if graph.is_timed() { lowest * delay / graph.static_bound.max(1) } else { 0 };
        let mut best = None;
        while best.is_none() && least.cost() <= horizon {
            best = self.solve_within(horizon.min(lowest + slack), least)?;
            slack += slack / 2 + 2;
        }
        let Some((mut solution, mut cost)) = best else { return Ok(None) };
        // The last model may not be optimal, as with an external solver, which is not incremental.
        while least.cost() < cost {
            if let Some(better) = self.solve_within(least.cost().midpoint(cost - 1), least)? {
                (solution, cost) = better;
            }
        }
        Ok(Some((solution, cost)))
    }

    /// The best route that one solver finds within `bound`, and its cost.
    fn solve_within(
        &self,
        bound: Cost,
        least: &mut LowerBound,
    ) -> Result<Option<(Solution, Cost)>> {
        let (problem, bounds) = (self.problem, self.bounds);
        let mut formula = self.sat.formula()?;
        if Gates::suit(problem, bounds) {
            let gates = Gates::write(problem, bounds, bound, &mut formula)?;
            let decode = |_: &mut Formula, model: &Model| {
                Ok(problem.graph.given.solution(&gates.route(model)?))
            };
            return self.descend(formula, (&gates.atoms, &gates.ends), bound, least, &decode);
        }
        let route = OneRoute::write(problem, bounds, bound, Named::Mentioned, &mut formula)?;
        let decode =
            |formula: &mut Formula, model: &Model| self.puzzle.decode(&formula.facts(model));
        self.descend(formula, (&route.atoms, &route.ends), bound, least, &decode)
    }

    /// Adds the conditions to a formula for `bound`, and then forbids the cost of each model in turn.
    fn descend(
        &self,
        mut formula: Formula,
        (atoms, ends): (&[Lit], &[(Cost, Lit)]),
        mut bound: Cost,
        least: &mut LowerBound,
        decode: &dyn Fn(&mut Formula, &Model) -> Result<Solution>,
    ) -> Result<Option<(Solution, Cost)>> {
        for condition in self.problem.conditions.expressions() {
            formula.require(condition, atoms);
        }
        let (mut best, mut models) = (None, 0);
        while let Some(model) = formula.solve(&[])? {
            let solution = decode(&mut formula, &model)?;
            let cost = least.cost_of(self.puzzle, &solution, bound)?;
            (best, models) = (Some((solution, cost)), models + 1);
            if cost == least.cost() || models == MOST_MODELS || !self.sat.is_incremental() {
                return Ok(best);
            }
            for &(_, end) in ends.iter().filter(|end| (cost..=bound).contains(&end.0)) {
                formula.clause([!end]);
            }
            bound = cost - 1;
        }
        least.raise(bound.saturating_add(1))?;
        Ok(best)
    }
}
