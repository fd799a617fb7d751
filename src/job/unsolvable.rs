//! Before a job says that there is no solution, and after: is that so, and why?

use std::ops::ControlFlow;
use std::time::Duration;

use itertools::Itertools;

use super::instance::{Instance, choices_of};
use super::options::Options;
use super::scope::Region;
use crate::puzzle::Explanation;
use crate::sat::Solver;
use crate::{Budget, Error, Result};

/// How long to look for a solution that an outside solver denies, or for a better reading.
const TIME_TO_DOUBT: Duration = Duration::from_secs(2);

const MOST_VALUES_SHOWN: usize = 20;

impl Region {
    /// Where an outside solver has found no solution, lets the built-in one look for a moment. If
    /// that finds none in time either, the verdict stands on the outside solver's word.
    pub fn cross_check_empty(&self, options: &Options) -> Result<()> {
        if options.trusts_solver || options.searches() || options.sat()?.is_incremental() {
            return Ok(());
        }
        let budget = options.budget.within(TIME_TO_DOUBT).aside();
        let built_in = Options { encoding: None, settle: true, ..options.clone() };
        let mut found = None;
        let listed = self.cubes(&built_in.solver(Solver::default()).budget(budget), &mut |cube| {
            found = cube.first();
            Ok(ControlFlow::Break(()))
        });
        let Some(values) = found else {
            return listed.or_else(|error| if error.is_limit() { Ok(()) } else { Err(error) });
        };
        let choices = choices_of(&*self.puzzle)?;
        let more = if values.len() > MOST_VALUES_SHOWN { ", ..." } else { "" };
        let values = values.iter().take(MOST_VALUES_SHOWN).join(", ");
        Err(Error::wrong(format!(
            "the solver is wrong: the {}s were called unsolvable, but the {} {values}{more} show \
             that the puzzle has a solution",
            choices.noun(),
            choices.key()
        )))
    }
}

impl Instance {
    /// Fails if the verdict that `region` has no solution must not be given. `is_everything` says
    /// that no shard narrows it.
    pub(super) fn confirm_empty(
        &self,
        options: &Options,
        region: &Region,
        is_everything: bool,
    ) -> Result<()> {
        region.cross_check_empty(options)?;
        if is_everything && !options.is_conditional() {
            self.refuse_guess(&options.budget)?;
        }
        Ok(())
    }

    /// A text that only might be this puzzle, and has no solution as that, is most likely misread.
    pub(super) fn refuse_guess(&self, budget: &Budget) -> Result<()> {
        let Some(guess) = self.puzzle.guess().filter(|_| self.is_detected) else { return Ok(()) };
        let why = self.explain(&budget.within(TIME_TO_DOUBT))?.map(|explanation| explanation.text);
        Err(Error::input(guess).with_details(&why.unwrap_or_default()))
    }

    /// Says why an unsolvable puzzle is so, as well as the budget allows.
    pub fn explain(&self, budget: &Budget) -> Result<Option<Explanation>> {
        budget.phase("explaining");
        match self.puzzle.explain(&budget.aside()) {
            Err(limit) if limit.is_limit() => Ok(None),
            explained => explained,
        }
    }
}
