//! Solving, and explaining why there is no solution.

use std::sync::Mutex;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::context::{Context, Events, Job};
use crate::base::lock;
use crate::{
    Cost, Engine, Error, Explanation, Instance, Options, Report, Result, Solution, Status, os,
};

/// [Solves](crate::Instance::solve) the puzzle.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SolveJob {
    /// How often to parse and solve, if more than once. The report has the run of median time.
    pub runs: u32,
    /// Whether to leave the solution, which can be large, out of the report.
    pub omit_solution: bool,
    /// The highest cost to look at.
    pub bound: Option<Cost>,
    /// Whether to solve once more, untimed, if that is what it takes to count the conflicts.
    pub counts_conflicts: bool,
    /// The runs so far. If a limit cuts the runs short, these count.
    #[serde(skip)]
    finished: Mutex<Vec<Report<Solution>>>,
}

impl SolveJob {
    /// Reports the median of so many runs.
    pub fn with_runs(runs: u32) -> Self {
        Self { runs, ..Self::default() }
    }

    /// varisat takes the same steps on every run, so the count of one more holds for them all.
    fn count_conflicts(&self, instance: &Instance, options: Options) -> Result<()> {
        let Some(counting) =
            options.solver.counting_conflicts().filter(|_| options.engine != Some(Engine::Search))
        else {
            return Ok(());
        };
        let report = instance.find(&options.solver(counting))?;
        if report.status != Status::Unknown {
            for run in lock(&self.finished).iter_mut() {
                run.stats.conflicts = Some(report.stats.conflicts.unwrap_or(0));
            }
        }
        Ok(())
    }

    /// The first run, with the statistics of the median one. It keeps its own peak of memory, which
    /// no earlier run has raised.
    fn median(&self) -> Option<Report<Solution>> {
        let mut runs = std::mem::take(&mut *lock(&self.finished));
        let mut report = runs.first()?.clone();
        let (count, peak_bytes) = (runs.len(), report.stats.peak_bytes);
        runs.sort_by(|a, b| a.stats.seconds.total_cmp(&b.stats.seconds));
        report.stats = runs.swap_remove(count / 2).stats;
        report.stats.runs = (self.runs > 1).then_some(count as u64);
        report.stats.peak_bytes = peak_bytes;
        Some(report)
    }
}

impl Job for SolveJob {
    type Response = Report<Solution>;

    fn run(&self, context: &Context, _: &mut Events) -> Result<Self::Response> {
        let (mut options, mut instance) = (context.options()?, context.instance()?.clone());
        options.bound = self.bound;
        for run in 1.. {
            let mut report = instance.find(&options)?;
            if report.status == Status::Unknown {
                return Ok(self.median().unwrap_or(report));
            }
            // Solutions kept from every run would count towards the peak of memory.
            report.solution.take_if(|_| run > 1 || self.omit_solution);
            lock(&self.finished).push(report);
            if run >= self.runs {
                break;
            }
            options.budget.check()?;
            instance = context.parse()?;
            context.take_warnings();
        }
        if self.counts_conflicts {
            self.count_conflicts(&instance, options)?;
        }
        self.median().ok_or_else(|| Error::limit("the caller has stopped waiting"))
    }

    fn stopped(&self, context: &Context, limit: Error) -> Result<Self::Response> {
        if let Some(report) = self.median() {
            return Ok(report);
        }
        let mut report =
            Report::unfinished(context.instance_so_far(), &context.options_so_far()?, &limit);
        report.stats.seconds = context.seconds();
        report.stats.peak_bytes = os::peak_bytes();
        Ok(report)
    }
}

/// [Says why](crate::Instance::explain) an unsolvable puzzle is so, or which of the setup's
/// conditions and locks [conflict](crate::Instance::conflict).
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ExplainJob {
    /// Whether a verdict waits for it, as it does in one JSON object.
    pub brief: bool,
}

impl ExplainJob {
    /// After this time the job gives the best explanation so far.
    pub fn time(&self, options: &Options) -> Duration {
        // A conflict among conditions is part of the answer, so it gets longer.
        let seconds = match (options.is_conditional(), self.brief) {
            (true, _) => 60,
            (false, true) => 2,
            (false, false) => 5,
        };
        Duration::from_secs(seconds)
    }
}

impl Job for ExplainJob {
    type Response = Option<Explanation>;

    fn run(&self, context: &Context, _: &mut Events) -> Result<Self::Response> {
        let (instance, options) = (context.instance()?, context.options_so_far()?);
        let budget = context.budget().within(self.time(&options));
        if options.is_conditional() {
            return instance.conflict(&options.budget(budget)).map(Some);
        }
        instance.explain(&budget)
    }

    fn stopped(&self, _: &Context, _: Error) -> Result<Self::Response> {
        Ok(None)
    }
}
