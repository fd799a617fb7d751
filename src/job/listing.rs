//! Listing the solutions of a region, on either engine. Every job on choices is built on this.

use std::ops::ControlFlow;

use itertools::{Either, Itertools};
use rustc_hash::FxHashSet;

use super::branch::{Wanted, cases, first_solution};
use super::instance::choices_of;
use super::options::Options;
use super::reduce::{Part, Reduced};
use super::scope::Region;
use crate::engine::enumerate::Oracle;
use crate::puzzle::{AnyChoices, AnyPuzzle, Emit, unsupported};
use crate::{Budget, Cube, Result};

/// A part with up to this many cubes has them kept, to be combined with those of the others.
const MOST_CUBES_KEPT: usize = 256;

/// Each other part holds an engine on the stack. With more, one engine gets all parts as one.
const MOST_PARTS_STREAMED: usize = 200;

impl Region {
    /// Emits the solutions as disjoint cubes, and checks one solution of each. For classes it
    /// emits one solution of each class. The engine gets the entire puzzle.
    pub fn cubes_by_engine(&self, options: &Options, emit: &mut Emit<Cube>) -> Result<()> {
        let (puzzle, budget) = (&*self.puzzle, &options.budget);
        let choices = choices_of(puzzle)?;
        let classes = choices.classes().zip(self.classes.as_ref());
        if !options.searches() {
            let (sat, mut encoding) = (options.sat()?, options.encoder(puzzle)?);
            let of_classes = classes.map(|(classes, _)| (classes, &self.cube));
            let oracle =
                Oracle::new(puzzle, &*choices, &mut *encoding, &sat, &self.residual, of_classes)?;
            let within = self.classes.as_ref().unwrap_or(&self.cube);
            return oracle.map_or(Ok(()), |oracle| oracle.cubes(within, emit));
        }
        // One class may have solutions in several cases.
        let mut seen = FxHashSet::default();
        cases(self, &*choices, Wanted::All, budget, &mut |case| {
            let mut outcome = ControlFlow::Continue(());
            let mut checked = |cube: &Cube| {
                outcome = emit_checked(puzzle, &*choices, cube, emit)?;
                Ok(outcome)
            };
            match (classes, choices.search()) {
                (Some((classes, within)), _) => {
                    classes.search(case, within, budget, &mut |values| {
                        if !self.residual.is_empty()
                            && !seen.insert(within.point(&classes.class_of(values)))
                        {
                            return Ok(ControlFlow::Continue(()));
                        }
                        budget.reserve(
                            (seen.len() * within.choices() / 4) as u64,
                            "the flows so far",
                        )?;
                        checked(&case.point(values))
                    })
                }
                (None, Some(search)) => search.cubes(case, budget, &mut checked),
                (None, None) => Err(unsupported(puzzle.kind(), "search engine")),
            }?;
            Ok(outcome)
        })
    }

    /// The values of a solution, from the search engine.
    pub fn first_by_search(&self, budget: &Budget) -> Result<Option<Vec<u32>>> {
        let (puzzle, choices) = (&*self.puzzle, choices_of(&*self.puzzle)?);
        let mut first = None;
        cases(self, &*choices, Wanted::One, budget, &mut |case| {
            first = first_solution(puzzle, &*choices, case, budget)?;
            Ok(if first.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        if let Some(values) = &first {
            let checked = puzzle.check(&choices.setting(values));
            checked.map_err(|error| error.context("a wrong solution was found"))?;
        }
        Ok(first)
    }

    /// Up to `most` of the cubes that [the engine lists](Self::cubes_by_engine).
    pub fn some_by_engine(&self, options: &Options, most: usize) -> Result<Vec<Cube>> {
        let mut cubes = Vec::new();
        self.cubes_by_engine(options, &mut |cube| {
            cubes.push(cube.clone());
            Ok(if cubes.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        Ok(cubes)
    }

    /// The same solutions, with the engine given only what preprocessing leaves.
    pub fn cubes(&self, options: &Options, emit: &mut Emit<Cube>) -> Result<()> {
        if self.classes.is_some() {
            return self.cubes_by_engine(options, emit);
        }
        self.reduced_cubes(options, options.prefers_small_jobs()?, emit)
    }

    fn reduced_cubes(&self, options: &Options, split: bool, emit: &mut Emit<Cube>) -> Result<()> {
        let reduced = Reduced::new(self, options, split)?;
        if !reduced.is_preprocessed {
            return reduced.parts[0].region.cubes_by_engine(options, emit);
        }
        let lists = match reduced.parts.len() {
            1 => ControlFlow::Continue(vec![None]),
            _ => reduced.each(options, few_cubes)?,
        };
        let ControlFlow::Continue(lists) = lists else { return Ok(()) };
        let (kept, streamed): (Vec<_>, Vec<_>) =
            reduced.parts.iter().zip(lists).partition_map(|(part, list)| match list {
                Some(list) => Either::Left((part, list)),
                None => Either::Right(part),
            });
        if split && streamed.len() > MOST_PARTS_STREAMED {
            return self.reduced_cubes(options, false, emit);
        }
        let choices = choices_of(&*self.puzzle)?;
        let picks = Cube::full(kept.iter().map(|(_, list)| list.len() as u32));
        let mut emit_with_kept = |whole: &mut Cube| {
            for picks in picks.clone().combinations() {
                options.budget.check()?;
                for ((part, list), pick) in kept.iter().zip(picks) {
                    whole.set_choices(&part.choices, &list[pick as usize]);
                }
                if emit_checked(&*self.puzzle, &*choices, whole, emit)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        };
        stream(&streamed, options, &mut reduced.values.clone(), &mut emit_with_kept).map(drop)
    }
}

fn emit_checked(
    puzzle: &dyn AnyPuzzle,
    choices: &AnyChoices,
    cube: &Cube,
    emit: &mut Emit<Cube>,
) -> Result<ControlFlow<()>> {
    let Some(values) = cube.first() else { return Ok(ControlFlow::Continue(())) };
    let checked = puzzle.check(&choices.setting(&values));
    checked.map_err(|error| error.context("a wrong solution was listed"))?;
    emit(cube)
}

/// The cubes of a part, unless they are too many to keep. Breaks if there are none.
fn few_cubes(part: &Part, options: &Options) -> Result<ControlFlow<(), Option<Vec<Cube>>>> {
    let cubes = part.region.some_by_engine(options, MOST_CUBES_KEPT + 1)?;
    Ok(match cubes.len() {
        0 => ControlFlow::Break(()),
        count => ControlFlow::Continue((count <= MOST_CUBES_KEPT).then_some(cubes)),
    })
}

/// Visits `whole` with each combination of a cube from each part. Nothing is kept, so a part is
/// listed anew for each combination of those before it.
fn stream(
    parts: &[&Part],
    options: &Options,
    whole: &mut Cube,
    visit: &mut dyn FnMut(&mut Cube) -> Result<ControlFlow<()>>,
) -> Result<ControlFlow<()>> {
    let [part, later @ ..] = parts else { return visit(whole) };
    let mut outcome = ControlFlow::Continue(());
    part.region.cubes_by_engine(options, &mut |cube| {
        whole.set_choices(&part.choices, cube);
        outcome = stream(later, options, whole, visit)?;
        Ok(outcome)
    })?;
    Ok(outcome)
}
