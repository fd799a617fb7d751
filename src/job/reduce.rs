//! Reduce, split, solve and combine: the way from a puzzle of choices to an engine and back.
//!
//! Preprocessing fixes some choices and splits the rest into independent parts. A job runs its
//! engine on each part, and combines what they give. Without preprocessing there is one part, the
//! puzzle itself, so a job is written the same way for both.

use std::ops::ControlFlow;

use super::options::Options;
use crate::os::parallel;
use crate::puzzle::{self, EncodingKind, Settled, SharedPuzzle};
use crate::{Cube, Locks, Result};

pub(super) type Part = puzzle::Part<SharedPuzzle>;

/// The solutions are, once each, the combinations of `values` with a solution of every part.
pub(super) struct Reduced {
    /// The values left to each choice. A choice of a part has one, which only holds its place.
    pub values: Cube,
    pub parts: Vec<Part>,
    /// Why there is no solution, if preprocessing shows that. `values` is then empty.
    pub refutation: Option<String>,
    pub is_preprocessed: bool,
}

impl Reduced {
    /// Reduces the combinations in `within`. Unless `split` is set, there is at most one part.
    pub fn new(
        puzzle: &SharedPuzzle,
        options: &Options,
        within: &Cube,
        split: bool,
    ) -> Result<Self> {
        let by_sat = !options.searches();
        if by_sat {
            // A bad request is refused whether or not anything is left for a solver.
            options.offered_encoding(&**puzzle)?;
            options.solver.require_present()?;
        }
        // The textbook encoding is there to be compared with, so it gets no help.
        let is_textbook = options.encoding_name(&**puzzle) == EncodingKind::Textbook.name();
        let settled = if options.settle && !(by_sat && is_textbook) {
            puzzle.settle(within, split, &options.budget)?
        } else {
            None
        };
        let is_preprocessed = settled.is_some();
        let (values, parts, refutation) = match settled {
            Some(Settled::Split { values, parts }) => (values, parts, None),
            Some(Settled::Unsolvable(reason)) => (within.emptied(), Vec::new(), Some(reason)),
            None => {
                let choices = (0..within.choices()).collect();
                let part = Part::new(puzzle.clone(), within.clone(), choices);
                (within.point(&within.first().unwrap_or_default()), vec![part], None)
            }
        };
        Ok(Self { values, parts, refutation, is_preprocessed })
    }

    /// Runs `job` on every part, on all cores, until it breaks for one that has no solution. A
    /// break or an error stops only the later parts, so the outcome does not depend on the number
    /// of cores.
    pub fn each<B: Send, T: Send>(
        &self,
        options: &Options,
        job: impl Fn(&Part, &Options) -> Result<ControlFlow<B, T>> + Sync,
    ) -> Result<ControlFlow<B, Vec<T>>> {
        // A part numbers its choices anew, and has the locks in its own cube.
        let options = &options.clone().locks(Locks::default());
        match &self.parts[..] {
            [] => return Ok(ControlFlow::Continue(Vec::new())),
            [only] => return Ok(job(only, options)?.map_continue(|outcome| vec![outcome])),
            _ => {}
        }
        let budgets: Vec<_> = self.parts.iter().map(|_| options.budget.child().aside()).collect();
        let outcomes = parallel::map(self.parts.len(), |index| {
            budgets[index].check()?;
            let outcome = job(&self.parts[index], &options.clone().budget(budgets[index].clone()));
            if outcome.as_ref().map_or_else(|error| !error.is_limit(), ControlFlow::is_break) {
                budgets[index + 1..]
                    .iter()
                    .for_each(|later| later.cancel("an earlier part failed"));
            }
            outcome
        });
        let (mut finished, mut first_limit) = (Vec::new(), None);
        for outcome in outcomes {
            match outcome {
                Ok(ControlFlow::Continue(outcome)) => finished.push(outcome),
                Ok(ControlFlow::Break(reason)) => return Ok(ControlFlow::Break(reason)),
                Err(limit) if limit.is_limit() => first_limit = first_limit.or(Some(limit)),
                Err(error) => return Err(error),
            }
        }
        first_limit.map_or(Ok(ControlFlow::Continue(finished)), Err)
    }

    /// Copies what `of_parts` says of each part's choices to their places in `whole`.
    pub fn combine<T>(&self, mut whole: Vec<T>, of_parts: Vec<Vec<T>>) -> Vec<T> {
        for (part, values) in self.parts.iter().zip(of_parts) {
            for (&choice, value) in part.choices.iter().zip(values) {
                whole[choice] = value;
            }
        }
        whole
    }
}
