//! Disjoint cubes that hold nothing but solutions: at least that many solutions.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::lines::number;
use crate::puzzle::{AnyChoices, AnyPuzzle};
use crate::{Budget, Conditions, Cube, Error, Result};

/// The most cubes that a certificate lists. Comparing them takes quadratic time.
pub const MAX_CUBES: usize = 10_000;

/// A cube that is this small may be replayed setting by setting.
const MOST_TO_REPLAY: u32 = 64;

/// Whether the rules show that everything in `cube` is a solution that meets the conditions.
pub fn holds_only_solutions(
    puzzle: &dyn AnyPuzzle,
    choices: &AnyChoices,
    conditions: &Conditions,
    cube: &Cube,
) -> bool {
    let replay = |values: &[u32]| {
        let solution = choices.setting(values);
        puzzle.check(&solution).map_err(drop)?;
        if conditions.is_empty() {
            return Ok(());
        }
        let truths = puzzle.truths(conditions.atoms(), &solution).map_err(drop)?;
        conditions.broken(&truths).next().map_or(Ok(()), |_| Err(()))
    };
    choices.holds_throughout(cube) && conditions_hold_throughout(puzzle, conditions, cube)
        || cube.count() <= MOST_TO_REPLAY.into() && cube.expand(replay).is_ok()
}

fn conditions_hold_throughout(
    puzzle: &dyn AnyPuzzle,
    conditions: &Conditions,
    cube: &Cube,
) -> bool {
    let Some(atoms) = puzzle.atoms() else { return conditions.is_empty() };
    let others = conditions
        .atoms()
        .iter()
        .filter(|atom| atoms.choice(atom).is_none())
        .cloned()
        .collect_vec();
    let of_others =
        if others.is_empty() { Vec::new() } else { atoms.truths_throughout(&others, cube) };
    let mut of_others = of_others.into_iter();
    let mut truths = Vec::new();
    for atom in conditions.atoms() {
        truths.push(match atoms.choice(atom) {
            Some((choice, values)) => {
                cube.values(choice).map(|value| values.contains(&value)).all_equal_value().ok()
            }
            None => of_others.next().flatten(),
        });
    }
    conditions
        .expressions()
        .iter()
        .all(|condition| condition.truth(&|atom| truths[atom]) == Some(true))
}

/// Each line is a cube: for each choice, its allowed values joined by commas.
pub fn check(
    puzzle: &dyn AnyPuzzle,
    choices: &AnyChoices,
    conditions: &Conditions,
    lines: &mut dyn Iterator<Item = Result<String>>,
    budget: &Budget,
) -> Result<Vec<Cube>> {
    let (all, mut cubes) = (choices.all(), Vec::new());
    let values: u64 = (0..all.choices()).map(|choice| u64::from(all.domain(choice))).sum();
    for line in lines {
        if cubes.len() == MAX_CUBES {
            return Err(Error::limit(format!("a certificate lists at most {MAX_CUBES} cubes")));
        }
        budget.reserve(cubes.len() as u64 * values / 8, "the cubes")?;
        let cube = read(&line?, &all)?;
        if !holds_only_solutions(puzzle, choices, conditions, &cube) {
            return Err(Error::wrong("the rules do not show that this cube holds only solutions"));
        }
        cubes.push(cube);
    }
    require_disjoint(&cubes, &all, budget).map(|()| cubes)
}

fn read(line: &str, all: &Cube) -> Result<Cube> {
    let misfit = || Error::wrong("this cube does not fit the puzzle's choices");
    if line.split_ascii_whitespace().count() != all.choices() {
        return Err(misfit());
    }
    let mut cube = all.emptied();
    for (choice, values) in line.split_ascii_whitespace().enumerate() {
        for value in values.split(',').map(number) {
            match value? {
                value if all.allows(choice, value) => cube.allow(choice, value),
                _ => return Err(misfit()),
            }
        }
    }
    Ok(cube)
}

/// Two cubes overlap if they share a value of every choice.
fn require_disjoint(cubes: &[Cube], all: &Cube, budget: &Budget) -> Result<()> {
    let none = FixedBitSet::with_capacity(cubes.len());
    let mut overlapping = vec![none.clone(); cubes.len()];
    overlapping.iter_mut().enumerate().for_each(|(index, earlier)| earlier.insert_range(..index));
    for choice in 0..all.choices() {
        budget.check()?;
        let by_values =
            (0..cubes.len()).into_group_map_by(|&index| cubes[index].values(choice).collect_vec());
        for (values, alike) in by_values.iter().filter(|_| by_values.len() > 1) {
            let shares = |cube: &Cube| values.iter().any(|&value| cube.allows(choice, value));
            let mut sharing = none.clone();
            sharing.extend(cubes.iter().positions(shares));
            alike.iter().for_each(|&index| overlapping[index].intersect_with(&sharing));
        }
    }
    match overlapping.iter().zip(1..).find_map(|(earlier, line)| Some((earlier.minimum()?, line))) {
        Some((earlier, line)) => {
            Err(Error::wrong(format!("the cubes of lines {} and {line} overlap", earlier + 1)))
        }
        None => Ok(()),
    }
}
