//! For designers: the choices that make no difference, and a draft changed to have one solution.

use serde::Serialize;

use super::instance::{Instance, choices_of};
use super::options::Options;
use super::scope::Region;
use super::verdict::solution_within;
use crate::{Budget, Error, Result};

/// A choice that may take several values in some solution, with nothing else changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct IdleChoice {
    /// The valve or dial, counted from 0.
    pub choice: usize,
    /// The values. Those of all the idle choices that are found together mix freely.
    pub values: Vec<u32>,
    /// Its name and the reason, for a person.
    pub why: String,
}

/// A draft after the changes that leave it one solution.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Revision {
    /// The changed puzzle, with the draft's names and positions.
    pub instance: Instance,
    /// Each change, in words. None, if the draft had one solution already.
    pub changes: Vec<String>,
}

impl Instance {
    /// Some choices that make no difference, and so multiply the count: those around one solution.
    /// None are looked for under a condition that ties several choices together.
    pub fn idle_choices(&self, options: &Options) -> Result<Vec<IdleChoice>> {
        let choices = choices_of(&*self.puzzle)?;
        let Region { cube: within, residual, .. } = Region::asked(&self.puzzle, options)?;
        let Some(rules) = self
            .puzzle
            .deductions()
            .filter(|rules| residual.is_empty() && !rules.has_no_idle_choice())
        else {
            return Ok(Vec::new());
        };
        let options = &options.clone().budget(options.budget.aside());
        let Some(solution) = solution_within(&self.puzzle, options, &within)? else {
            return Ok(Vec::new());
        };
        let mut family = choices.widen(&solution, &within);
        family.intersect(&within);
        let idle = |(choice, why)| IdleChoice {
            choice,
            values: family.values(choice).collect(),
            why: format!("{}: {why}", rules.name(choice)),
        };
        Ok(rules.why_idle(&solution, &family).into_iter().map(idle).collect())
    }

    /// Makes few changes, after which an engine shows that one of the draft's solutions is the
    /// only one. The same seed gives the same changes. A draft without a solution is refused.
    pub fn make_unique(&self, seed: u64, budget: &Budget) -> Result<Revision> {
        budget.begin("ruling out other solutions");
        let (puzzle, changes) =
            self.puzzle.make_unique(seed, &budget.aside())?.ok_or_else(|| {
                Error::input(
                    "the draft has no solution to keep; solving it says what stands in the way",
                )
            })?;
        Ok(Revision { instance: Self::shared(puzzle), changes })
    }
}
