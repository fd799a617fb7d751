//! Which conditions are to blame when no solution meets them all.

use std::time::Duration;

use super::conditions::spell_locks;
use super::instance::Instance;
use super::options::{Engine, Options};
use super::report::Status;
use crate::puzzle::Explanation;
use crate::sat::{Sat, Solver};
use crate::{Cause, Result, engine};

/// How long to look for why a puzzle has no solution by itself.
const FOR_THE_PUZZLE: Duration = Duration::from_secs(2);

impl Instance {
    /// For conditions and locks that are known to leave no solution: a minimal set of them that
    /// leaves none, in words and as the detail `where`. It is empty if the puzzle has no solution
    /// by itself. When the budget ends, the set still conflicts but may not be minimal.
    pub fn conflict(&self, options: &Options) -> Result<Explanation> {
        options.budget.phase("explaining");
        let options = spell_locks(&*self.puzzle, options)?.budget(options.budget.aside());
        // What kind of puzzle this is was accepted with the verdict, and is not doubted again.
        let instance = Self::shared(self.puzzle.clone());
        let mut options = Options { bound: None, ..options };
        if self.puzzle.choices().is_none() {
            // For a route, walls tell most conflicts at once, and only search can tell all.
            let sat = Sat::new(&Solver::default(), &options.budget);
            let is_walled_off = |subset: &_| engine::is_walled_off(&*self.puzzle, subset, &sat);
            if is_walled_off(&options.conditions).unwrap_or(false) {
                options.conditions = options.conditions.minimal_conflict(is_walled_off)?.conditions;
            }
            options.engine = Some(Engine::Search);
        }
        let conflict = options.conditions.minimal_conflict(|subset| {
            options.budget.check().map_err(|limit| limit.caused_by(Cause::Timeout))?;
            let report = instance.find(&options.clone().conditions(subset.clone()))?;
            report.limit().map_or(Ok(report.status == Status::Unsolvable), Err)
        })?;
        let is_the_puzzle = conflict.conditions.is_empty();
        let mut explanation = Explanation::from(conflict);
        if is_the_puzzle && let Some(own) = self.explain(&options.budget.within(FOR_THE_PUZZLE))? {
            explanation.text += &format!("\n{}", own.text);
            explanation.complete = own.complete;
            explanation.details.extend(own.details);
        }
        Ok(explanation)
    }
}
