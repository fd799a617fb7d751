//! Solving: run an engine, check what it says, and report.

use super::instance::Instance;
use super::options::Options;
use super::report::{Report, Status};
use super::scope::Region;
use super::verdict::{self, Effort};
use super::{conditions, locks};
use crate::os::Stopwatch;
use crate::puzzle::{ProvedBy, Solution, Verdict};
use crate::{Cost, Error, Result, os};

impl Instance {
    /// Finds a solution, the cheapest if there are costs, and checks it; or proves that there is
    /// none. A limit gives a report with [`Status::Unknown`], not an error.
    pub fn solve(&self, options: &Options) -> Result<Report> {
        self.find(options)?.try_map_solution(|solution| solution.to_value())
    }

    /// [`solve`](Self::solve), with the solution left in the puzzle's own type.
    pub fn find(&self, options: &Options) -> Result<Report<Solution>> {
        options.budget.begin(if options.searches() { "searching" } else { "bounding" });
        if options.bound.is_some() && self.cost_unit().is_none() {
            let kind = self.kind();
            return Err(Error::input(format!(
                "the {kind} puzzle has no cost, so it takes no `bound`"
            )));
        }
        let has_choices = self.puzzle.choices().is_some();
        let is_narrowed =
            !options.locks.is_empty() || has_choices && !options.conditions.is_empty();
        let within = is_narrowed.then(|| Region::asked(&self.puzzle, options)).transpose()?;
        let (clock, mut effort) = (Stopwatch::start(), Effort::default());
        let verdict = match verdict::reach(&self.puzzle, options, within.as_ref(), &mut effort) {
            Err(limit) if limit.is_limit() => {
                Verdict::Stopped { lower_bound: options.budget.progress().lower_bound, limit }
            }
            verdict => verdict?,
        };
        let Effort { mut stats, strategy } = effort;
        // Parts that are solved side by side may take longer in sum than they do together.
        stats.solve_seconds = stats.solve_seconds.min(clock.seconds());
        stats.seconds = (self.parsing + clock.elapsed()).as_secs_f64();
        stats.encode_seconds = stats.seconds - stats.solve_seconds;
        stats.peak_bytes = os::peak_bytes();

        let mut report = Report { stats, strategy, ..Report::blank(Some(&*self.puzzle), options) };
        match within_bound(verdict, options) {
            Verdict::OverBound(proved_by) => {
                let bound = options.bound.unwrap_or_default();
                (report.status, report.proved_by) = (Status::OverBound, Some(proved_by));
                report.reason = Some(format!("no solution costs {bound} or less"));
                report.lower_bound = Some(bound.saturating_add(1));
                return Ok(report);
            }
            Verdict::Stopped { lower_bound, limit } => {
                return Ok(report.stopped(&limit, lower_bound));
            }
            Verdict::Unsolvable(reason, proved_by) => {
                report.status = Status::Unsolvable;
                report.reason = Some(match within {
                    None => reason,
                    Some(_) if options.conditions.is_empty() => {
                        "no solution keeps these locks".into()
                    }
                    Some(_) => "no solution meets these conditions".into(),
                });
                report.proved_by = Some(proved_by);
                if has_choices {
                    let region = within.map_or_else(|| Region::asked(&self.puzzle, options), Ok)?;
                    self.confirm_empty(options, &region, true)?;
                }
                return Ok(report);
            }
            Verdict::Solved(solution) => report.solution = Some(solution),
            Verdict::Optimal(solution, cost, proved_by) => {
                (report.solution, report.cost) = (Some(solution), Some(cost));
                (report.optimal, report.proved_by) = (Some(true), Some(proved_by));
            }
        }
        report.status = Status::Solved;
        self.replay(&report).map_err(|error| error.context("the engine's solution is wrong"))?;
        Ok(report)
    }

    /// [Checks](Self::check) a report's solution and its stated cost. That shows that the solution
    /// is valid, not that it is optimal.
    pub fn verify(&self, report: &Report) -> Result<Option<Cost>> {
        self.replay(&report.clone().into())
    }

    pub(super) fn replay(&self, report: &Report<Solution>) -> Result<Option<Cost>> {
        let solution = match (&report.solution, report.status) {
            (Some(solution), Status::Solved) => Ok(solution),
            (Some(_), _) => {
                Err(Error::wrong("the result has a solution, yet its status is not \"solved\""))
            }
            (None, Status::Solved) => {
                Err(Error::wrong("the result says \"solved\", yet it has no solution"))
            }
            (None, _) if report.is_conditional() => Err(Error::input(
                "nothing was checked: the result has no solution to replay, and as it was found \
                 under locks or conditions, it says nothing of the puzzle itself; to show that they \
                 leave none takes a certificate (`proof`)",
            )),
            (None, _) => Err(Error::input(
                "nothing was checked: the result has no solution to replay, and a replay cannot \
                 show that there is none; that takes a certificate (`proof`)",
            )),
        }?;
        let cost = self.puzzle.check(solution)?;
        if let Some((cost, claimed)) =
            cost.zip(report.cost).filter(|(cost, claimed)| cost != claimed)
        {
            return Err(Error::wrong(format!(
                "the cost is given as {claimed}, but the solution costs {cost}"
            )));
        }
        locks::check(&*self.puzzle, solution, &report.locks)?;
        conditions::check(
            &*self.puzzle,
            solution,
            &conditions::recorded(&*self.puzzle, &report.conditions)?,
        )?;
        Ok(cost)
    }
}

/// The verdict for the options' bound, which an engine need not have stopped at.
fn within_bound(verdict: Verdict<Solution>, options: &Options) -> Verdict<Solution> {
    let is_over = |cost| options.bound.is_some_and(|bound| bound < cost);
    match verdict {
        Verdict::Optimal(_, cost, proved_by) if is_over(cost) => Verdict::OverBound(proved_by),
        Verdict::Stopped { lower_bound, .. } if options.searches() && is_over(lower_bound) => {
            Verdict::OverBound(ProvedBy::Search)
        }
        verdict => verdict,
    }
}
