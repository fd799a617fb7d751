//! Counting, and what all the solutions have in common.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::context::{Context, Events, Job};
use crate::{CountReport, Engine, Error, IdleChoice, Result, Sampling, Scope, Shard, os};

/// [Counts](crate::Instance::count) or [estimates](crate::Instance::estimate) the solutions.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CountJob {
    /// Which solutions.
    pub scope: Scope,
    /// How to estimate where the exact count is out of reach, if that is wanted.
    pub estimate: Option<Sampling>,
}

/// Adds what was asked, and what it took.
fn complete(mut report: CountReport, context: &Context) -> Result<CountReport> {
    if let Some(instance) = context.instance_so_far() {
        (report.puzzle, report.rules) = (Some(instance.kind()), instance.rules());
        report.goal = instance.goal();
    }
    let options = context.options_so_far()?;
    (report.locks, report.conditions) = (options.locks, options.conditions.texts().to_vec());
    report.stats.seconds = context.seconds();
    report.stats.solve_seconds = report.stats.seconds;
    report.stats.peak_bytes = os::peak_bytes();
    Ok(report)
}

impl Job for CountJob {
    type Response = CountReport;

    fn run(&self, context: &Context, _: &mut Events) -> Result<CountReport> {
        let (options, instance, scope) = (context.options()?, context.instance()?, self.scope);
        let report = match self.estimate {
            Some(_) if instance.has_routes() => return Err(instance.refuse_for_routes("estimate")),
            None if instance.has_routes() => {
                instance.require_whole(scope)?;
                CountReport::of_routes(&instance.best_routes(&options)?)?
            }
            Some(sampling) => {
                CountReport::estimated(instance.estimate(&options, scope, sampling)?, scope)
            }
            None => CountReport::counted(instance.count(&options, scope)?, scope),
        };
        complete(report, context)
    }

    fn stopped(&self, context: &Context, limit: Error) -> Result<CountReport> {
        complete(CountReport::stopped(&limit, self.scope, context.budget()), context)
    }
}

/// Finds the choices that are [the same in all solutions](crate::Instance::fixed).
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FixedJob {
    /// Which solutions.
    pub shard: Shard,
}

impl Job for FixedJob {
    type Response = Option<Vec<Option<u32>>>;

    fn run(&self, context: &Context, _: &mut Events) -> Result<Self::Response> {
        context.instance()?.fixed(&context.options()?, self.shard)
    }
}

/// Finds some [choices that make no difference](crate::Instance::idle_choices), or at a limit none.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct IdleJob {
    /// How long to look.
    pub time: Option<Duration>,
    /// The engine to use in place of the setup's, such as the one that won a count.
    pub engine: Option<Engine>,
}

impl Job for IdleJob {
    type Response = Vec<IdleChoice>;

    fn run(&self, context: &Context, _: &mut Events) -> Result<Self::Response> {
        let budget = context.budget().within(self.time.unwrap_or(Duration::MAX));
        let mut options = context.options()?.budget(budget);
        options.engine = self.engine.or(options.engine);
        context.instance()?.idle_choices(&options)
    }

    fn stopped(&self, _: &Context, _: Error) -> Result<Self::Response> {
        Ok(Vec::new())
    }
}
