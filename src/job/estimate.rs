//! Estimating the number of solutions where it cannot be counted.
//!
//! The exact count goes first, since nothing shows in advance whether it will finish. If it does
//! not, the puzzle's sampler gets the rest of the time, and is held to the count's lower bound.

use std::time::Duration;

use num_bigint::BigUint;

use super::count::Count;
use super::instance::{Instance, choices_of};
use super::options::{Engine, Options};
use super::reduce::Reduced;
use super::scope::{Region, Scope};
use crate::{Error, Estimate, Result, Sampling};

/// The count gets a little over half of the time, so that one which needs under half finishes.
const SHARE_FOR_COUNTING: f64 = 0.55;
const COUNTING_WITHOUT_TIMEOUT: Duration = Duration::from_secs(30);

impl Instance {
    /// The number of solutions if [`count`](Self::count) finds it in 55% of the time left, or in 30
    /// seconds where there is no timeout, and else an estimate with an interval. A
    /// [`beam`](Sampling::beam) skips that count.
    ///
    /// If there is nothing to estimate from, the result is [only a lower bound](Estimate::has_figure).
    /// If not even one solution is known then, it is the error of a limit.
    pub fn estimate(
        &self,
        options: &Options,
        scope: Scope,
        sampling: Sampling,
    ) -> Result<Estimate> {
        // A sampler takes a cube, and no other conditions.
        let can_sample = options.engine != Some(Engine::Sat)
            && !scope.distinct_flow
            && choices_of(&*self.puzzle)?.sampler().is_some()
            && Region::asked(&self.puzzle, options)?.residual.is_empty();
        let estimate = if can_sample {
            self.count_or_sample(options, scope, sampling)?
        } else {
            let Count { solutions, stopped, .. } = self.count(options, scope)?;
            match stopped {
                Some(limit) => Estimate::lower_bound(solutions, limit),
                None => Estimate::exactly(solutions),
            }
        };
        match &estimate.stopped {
            Some(reason) if estimate.at_least == BigUint::ZERO => Err(Error::limit(reason)),
            _ => Ok(estimate),
        }
    }

    fn count_or_sample(
        &self,
        options: &Options,
        scope: Scope,
        sampling: Sampling,
    ) -> Result<Estimate> {
        let budget = &options.budget;
        budget.begin("estimating");
        let mut bound = BigUint::ZERO;
        if sampling.beam.is_none() {
            let share = |left: Duration| left.mul_f64(SHARE_FOR_COUNTING);
            let time = budget.time_left().map_or(COUNTING_WITHOUT_TIMEOUT, share);
            let count = self.count(&options.clone().budget(budget.within(time)), scope)?;
            if count.is_exact() {
                return Ok(Estimate::exactly(count.solutions));
            }
            bound = count.solutions;
            budget.phase("estimating");
        }
        match self.by_sampler(options, scope, sampling) {
            Ok(exact) if exact.is_exact() && exact.solutions < bound => Err(Error::wrong(format!(
                "search counts {} solutions, but at least {bound} were found",
                exact.solutions
            ))),
            Ok(estimate) => Ok(estimate.knowing(bound)),
            Err(limit) if limit.is_limit() => {
                Ok(Estimate::lower_bound(bound, limit.message().to_owned()))
            }
            Err(error) => Err(error),
        }
    }

    /// What preprocessing leaves stays one part, so that one interval covers all of it.
    fn by_sampler(&self, options: &Options, scope: Scope, sampling: Sampling) -> Result<Estimate> {
        let Some(region) = self.region(options, scope)? else {
            return Ok(Estimate::exactly(BigUint::ZERO));
        };
        let by_search = options.clone().engine(Engine::Search);
        let reduced = Reduced::new(&region, &by_search, false)?;
        let settled = reduced.values.count();
        let Some(part) = reduced.parts.first() else { return Ok(Estimate::exactly(settled)) };
        let choices = choices_of(&*part.region.puzzle)?;
        let sampler = choices.sampler().ok_or_else(|| Error::wrong("a part has no sampler"))?;
        Ok(sampler.estimate(&part.region.cube, sampling, &options.budget)?.times(&settled))
    }
}
