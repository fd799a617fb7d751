//! Reading locks, and holding a job to them.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::instance::{Instance, choices_of};
use crate::puzzle::{AnyChoices, AnyPuzzle, Solution};
use crate::{Cube, Error, Locks, Result, plain};

impl Instance {
    /// Reads locks such as `3=1,gate=0`: a choice, by index from 0 or by name, and its value.
    /// Digits are an index, even where they are also a name. A value may go by its
    /// [word](super::ChoiceNames::word).
    pub fn locks(&self, list: &str) -> Result<Locks> {
        parse(&*choices_of(&*self.puzzle)?, list)
    }
}

fn parse(choices: &AnyChoices, list: &str) -> Result<Locks> {
    let (noun, all) = (choices.noun(), choices.all());
    let (mut by_name, words) = (None, choices.value_names());
    let value_of = |text: &str| {
        let by_word = || Some(words.iter().position(|(word, _)| word == text)? as u32);
        text.parse().ok().or_else(by_word)
    };
    let mut locks = BTreeMap::new();
    for lock in list.split(',').map(str::trim).filter(|lock| !lock.is_empty()) {
        let fault = |cause: String| Error::input(format!("the lock \"{}\" {cause}", plain(lock)));
        let parts = lock.rsplit_once('=');
        let Some((name, Some(value))) = parts.map(|(name, to)| (name.trim(), value_of(to.trim())))
        else {
            let value = match words.last() {
                Some((word, _)) => format!("one of its values, such as 0={word}"),
                None => "a number from 0, such as 3=1".to_owned(),
            };
            return Err(fault(format!("is not a {noun}, \"=\" and {value}")));
        };
        let choice = name.parse().or_else(|_| {
            let labels = || (0..all.choices()).into_group_map_by(|&choice| choices.label(choice));
            match by_name.get_or_insert_with(labels).get(&*plain(name)).map(Vec::as_slice) {
                Some(&[choice]) => Ok(choice),
                Some(_) => Err(fault(format!("names several {noun}s; use an index"))),
                None => Err(fault(format!(
                    "names no {noun}; use a name from the file, or an index from 0 to {}",
                    all.choices() - 1
                ))),
            }
        })?;
        if let Some(earlier) = locks.insert(choice, value).filter(|&earlier| earlier != value) {
            return Err(fault(format!("contradicts an earlier one, which says {earlier}")));
        }
    }
    let locks = locks.into_iter().collect();
    within(choices, &locks).map(|_| locks)
}

/// The combinations that keep the locks.
pub(super) fn within(choices: &AnyChoices, locks: &Locks) -> Result<Cube> {
    let (noun, key, mut cube) = (choices.noun(), choices.key(), choices.all());
    for (choice, value) in locks.iter() {
        let cause = if choice >= cube.choices() {
            format!("{noun}s count from 0 to {}", cube.choices() - 1)
        } else if cube.allows(choice, value) {
            cube.fix(choice, value);
            continue;
        } else if cube.domain(choice) == 1 {
            format!("that {noun} does not turn, so it can only be at 0")
        } else {
            format!("the {key} of that {noun} go from 0 to {}", cube.domain(choice) - 1)
        };
        return Err(Error::input(format!("the lock {choice}={value} is out of range: {cause}")));
    }
    Ok(cube)
}

/// Checks that a valid solution keeps the locks that its result records.
pub(super) fn check(puzzle: &dyn AnyPuzzle, solution: &Solution, locks: &Locks) -> Result<()> {
    if locks.is_empty() {
        return Ok(());
    }
    let values = puzzle.values(solution).unwrap_or_default();
    match locks.iter().find(|&(choice, value)| values.get(choice) != Some(&value)) {
        Some((choice, value)) => {
            Err(Error::wrong(format!("the solution breaks the result's lock {choice}={value}")))
        }
        None => Ok(()),
    }
}
