//! Listing solutions: all of them, random ones, or the one at a given place.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::context::{Context, Event, Events, Job};
use crate::{Error, Instance, Options, Result, Sampling, Scope, Solution, Value};

/// [Lists](crate::Instance::enumerate) every solution once, as [`Event::Cube`]s, or every
/// [best route](crate::Instance::best_solutions), as [`Event::Route`]s.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EnumerateJob {
    /// Which solutions.
    pub scope: Scope,
}

impl Job for EnumerateJob {
    type Response = ();

    fn run(&self, context: &Context, events: &mut Events) -> Result<()> {
        let (options, instance) = (context.options()?, context.instance()?);
        if !instance.has_routes() {
            return instance.enumerate(&options, self.scope, |cube| events(Event::Cube(cube)));
        }
        instance.require_whole(self.scope)?;
        for route in instance.best_solutions(&options)? {
            if events(Event::Route(&route?)).is_break() {
                break;
            }
        }
        Ok(())
    }
}

impl Instance {
    /// What [`EnumerateJob`] lists, one by one and as JSON: the values of the choices under their
    /// key, or a whole solution where it is a route or stands for a flow.
    pub fn listed(
        &self,
        options: &Options,
        scope: Scope,
    ) -> Result<Box<dyn Iterator<Item = Result<Value>> + Send>> {
        if self.has_routes() {
            self.require_whole(scope)?;
            let routes = self.best_solutions(options)?;
            return Ok(Box::new(routes.map(|route| route?.to_value())));
        }
        let (instance, names) = (self.clone(), self.choice_names()?);
        Ok(Box::new(self.solutions(options, scope)?.map(move |values| {
            if scope.distinct_flow {
                return instance.setting(&values?);
            }
            let values: Value = values?.into_iter().map(|value| names.json(value)).collect();
            Ok(Value::from_iter([(names.key, values)]))
        })))
    }
}

/// [Draws](crate::Instance::sample) independent random solutions, as [`Event::Draw`]s.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SampleJob {
    /// Which solutions to draw from.
    pub scope: Scope,
    /// How.
    pub sampling: Sampling,
    /// How many.
    pub draws: u64,
}

impl Job for SampleJob {
    type Response = ();

    fn run(&self, context: &Context, events: &mut Events) -> Result<()> {
        let (options, instance) = (context.options()?, context.instance()?);
        let Self { scope, sampling, draws } = *self;
        instance.sample(&options, scope, sampling, draws, |draw| events(Event::Draw(draw)))
    }
}

/// Finds the solution that a listing has at one place.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NthJob {
    /// The place, counted from 0.
    pub index: u32,
}

impl Job for NthJob {
    type Response = Solution;

    fn run(&self, context: &Context, _: &mut Events) -> Result<Solution> {
        let (options, instance) = (context.options()?, context.instance()?);
        let too_few = || Error::input("there are not that many solutions");
        if instance.has_routes() {
            let mut routes = instance.best_solutions(&options)?;
            routes.by_ref().take(self.index as usize).try_for_each(|route| route.map(drop))?;
            return routes.next().ok_or_else(too_few)?;
        }
        let (mut earlier, mut wanted) = (0..self.index, None);
        instance.enumerate(&options, Scope::default(), |cube| {
            wanted = cube.clone().combinations().find(|_| earlier.next().is_none());
            if wanted.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        let values = wanted.ok_or_else(too_few)?;
        instance.solution_from(&values)
    }
}
