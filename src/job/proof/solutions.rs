//! `solutions.txt`: every solution, in cubes that the checker can accept.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::folder::{Drafts, SOLUTIONS};
use crate::checker::cubes::{MAX_CUBES, holds_only_solutions};
use crate::job::instance::choices_of;
use crate::job::{Instance, Options, Scope};
use crate::{Cube, Error, Result};

pub(super) fn write(
    instance: &Instance,
    options: &Options,
    drafts: &mut Drafts,
) -> Result<Vec<Cube>> {
    let puzzle = &*instance.puzzle;
    let choices = choices_of(puzzle)?;
    let passes = |cube: &Cube| holds_only_solutions(puzzle, &*choices, &options.conditions, cube);
    let (mut open, mut cubes) = (listed(instance, options)?, Vec::new());
    while let Some(mut cube) = open.pop() {
        options.budget.check()?;
        if cubes.len() + open.len() >= MAX_CUBES {
            return Err(Error::limit(format!(
                "a certificate of a count lists at most {MAX_CUBES} cubes of solutions, and this puzzle needs more"
            )));
        } else if passes(&cube) {
            cubes.push(cube);
            continue;
        }
        let wrong = || Error::wrong("the engine listed a wrong solution");
        let (choice, value) = choice_to_split(&cube, passes).ok_or_else(wrong)?;
        let mut others = cube.clone();
        others.forbid(choice, value);
        cube.fix(choice, value);
        open.extend([others, cube]);
    }
    // The order of finding them must not show in the file.
    cubes.sort_by_cached_key(Cube::first);
    let line =
        |cube: &Cube| (0..cube.choices()).map(|choice| cube.values(choice).join(",")).join(" ");
    drafts.write_lines(SOLUTIONS, cubes.iter().map(line))?;
    Ok(cubes)
}

/// The engine's cubes, up to one more than a certificate takes.
fn listed(instance: &Instance, options: &Options) -> Result<Vec<Cube>> {
    let options = options.preferring_search_for(&*choices_of(&*instance.puzzle)?);
    let (mut cubes, mut room) = (Vec::new(), Ok(()));
    instance.enumerate(&options, Scope::default(), |cube| {
        cubes.push(cube.clone());
        room = options.budget.reserve((cubes.len() * cube.choices()) as u64, "the certificate");
        match cubes.len() > MAX_CUBES || room.is_err() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    })?;
    room.map(|()| cubes)
}

/// Where to split a cube that the checker does not pass: its choices are fixed one after another,
/// and the one that makes it pass is one that matters.
fn choice_to_split(cube: &Cube, passes: impl Fn(&Cube) -> bool) -> Option<(usize, u32)> {
    let first = cube.first()?;
    let open = (0..cube.choices()).filter(|&choice| cube.width(choice) > 1).collect_vec();
    let index = open.partition_point(|&last| {
        let mut narrowed = cube.clone();
        (0..=last).for_each(|choice| narrowed.fix(choice, first[choice]));
        !passes(&narrowed)
    });
    open.get(index).map(|&choice| (choice, first[choice]))
}
