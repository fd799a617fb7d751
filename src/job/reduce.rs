//! Reduce, split, solve and combine: the way from a puzzle of choices to an engine and back.
//!
//! Preprocessing fixes some choices and splits the rest into independent parts. A job runs its
//! engine on each part, and combines what they give. Without preprocessing there is one part, the
//! puzzle itself, so a job is written the same way for both.

use std::ops::ControlFlow;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::options::Options;
use super::scope::Region;
use crate::os::parallel;
use crate::puzzle::{self, EncodingKind, Residual, Settled, SharedPuzzle, atoms_of};
use crate::{Conditions, Cube, Locks, Result};

/// Choices that depend on each other and on no others, as a puzzle of their own.
pub(super) struct Part {
    /// Its first choices stand for `choices`.
    pub region: Region,
    pub choices: Vec<usize>,
}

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
    /// Reduces the region. Unless `split` is set, there is at most one part.
    pub fn new(region: &Region, options: &Options, mut split: bool) -> Result<Self> {
        let (puzzle, by_sat) = (&*region.puzzle, !options.searches());
        if by_sat {
            // A bad request is refused whether or not anything is left for a solver.
            options.offered_encoding(puzzle)?;
            options.solver.require_present()?;
        }
        // The textbook encoding is there to be compared with, so it gets no help.
        let is_textbook = options.encoding_name(puzzle) == EncodingKind::Textbook.name();
        if !options.settle || by_sat && is_textbook {
            return Ok(Self::whole(region.clone()));
        }
        // Preprocessing and the conditions narrow the cube in turn, until neither gains by it.
        let mut region = region.clone();
        while !region.residual.is_contradiction() {
            let (values, parts) = match puzzle.settle(&region.cube, split, &options.budget)? {
                Some(Settled::Split { values, parts }) => (values, parts),
                Some(Settled::Unsolvable(reason)) => return Ok(Self::refuted(&region, &reason)),
                None => return Ok(Self::whole(region)),
            };
            if !region.residual.is_empty() {
                let mut left = values.clone();
                parts.iter().for_each(|part| left.set_choices(&part.choices, &part.within));
                region.cube = left.clone();
                region.residual = region.residual.narrow(&*atoms_of(puzzle)?, &mut region.cube);
                if region.cube != left || region.residual.is_contradiction() {
                    continue;
                }
            }
            let has_several = parts.len() > 1;
            match with_conditions(parts, &region.residual) {
                Some(parts) => {
                    return Ok(Self { values, parts, refutation: None, is_preprocessed: true });
                }
                None if split && has_several => split = false,
                None => return Ok(Self::whole(region)),
            }
        }
        Ok(Self::refuted(&region, "a condition is false in every setting that is left"))
    }

    fn whole(region: Region) -> Self {
        let values = region.cube.point(&region.cube.first().unwrap_or_default());
        let part = Part { choices: (0..region.cube.choices()).collect(), region };
        Self { values, parts: vec![part], refutation: None, is_preprocessed: false }
    }

    fn refuted(region: &Region, reason: &str) -> Self {
        let (values, refutation) = (region.cube.emptied(), Some(reason.to_owned()));
        Self { values, parts: Vec::new(), refutation, is_preprocessed: true }
    }

    /// Runs `job` on every part, on all cores, until it breaks for one that has no solution. A
    /// break or an error stops only the later parts, so the outcome does not depend on the number
    /// of cores.
    pub fn each<B: Send, T: Send>(
        &self,
        options: &Options,
        job: impl Fn(&Part, &Options) -> Result<ControlFlow<B, T>> + Sync,
    ) -> Result<ControlFlow<B, Vec<T>>> {
        // A part numbers its choices anew, and has the locks and conditions in its own region.
        let options = &options.clone().locks(Locks::default()).conditions(Conditions::default());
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

/// Gives each condition to the part that has all its choices. Fails if there is no such part.
fn with_conditions(
    parts: Vec<puzzle::Part<SharedPuzzle>>,
    residual: &Residual,
) -> Option<Vec<Part>> {
    // For each choice, its part and its number there.
    let mut places = FxHashMap::default();
    for (index, part) in parts.iter().enumerate().filter(|_| !residual.is_empty()) {
        places.extend(part.choices.iter().enumerate().map(|(own, &choice)| (choice, (index, own))));
    }
    let mut expressions = vec![Vec::new(); parts.len()];
    for expression in residual.expressions.iter() {
        let part_of = |choice| places.get(&choice).map(|&(index, _)| index);
        let choices = residual.choices_in(expression)?;
        let index = choices.into_iter().map(part_of).all_equal_value().ok()??;
        expressions[index].push(expression.clone());
    }
    let part = |(part, expressions): (puzzle::Part<_>, _)| {
        let residual = residual.with(expressions).renumbered(|choice| places[&choice].1);
        let region = Region { puzzle: part.puzzle, cube: part.within, residual, classes: None };
        Part { region, choices: part.choices }
    };
    Some(parts.into_iter().zip(expressions).map(part).collect())
}
