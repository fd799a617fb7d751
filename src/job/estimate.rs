//! Estimating the number of solutions where it cannot be counted.

use super::instance::{Instance, choices_of};
use super::options::{Engine, Options};
use super::reduce::Reduced;
use super::scope::Scope;
use crate::{Error, Estimate, Result, Sampling};

impl Instance {
    /// The number of solutions if that is in reach, and else an unbiased estimate with an interval.
    /// A limit is an error only if it strikes before there is anything to estimate from.
    pub fn estimate(
        &self,
        options: &Options,
        scope: Scope,
        sampling: Sampling,
    ) -> Result<Estimate> {
        options.budget.begin("estimating");
        if options.engine != Some(Engine::Sat)
            && choices_of(&*self.puzzle)?.sampler().is_some()
            && let Some(region) = self.region(options, scope)?.filter(|it| !it.is_of_classes)
        {
            // What preprocessing leaves stays one part, so that one interval covers all of it.
            let by_search = options.clone().engine(Engine::Search);
            let reduced = Reduced::new(&self.puzzle, &by_search, &region.cube, false)?;
            let settled = reduced.values.count();
            let Some(part) = reduced.parts.first() else { return Ok(Estimate::exactly(settled)) };
            if let Some(sampler) = choices_of(&*part.puzzle)?.sampler() {
                return Ok(sampler
                    .estimate(&part.within, sampling, &options.budget)?
                    .times(&settled));
            }
        }
        let count = self.count(options, scope)?;
        count
            .stopped
            .map_or(Ok(Estimate::exactly(count.solutions)), |limit| Err(Error::limit(limit)))
    }
}
