//! Reading conditions, and holding a solution to them.

use itertools::Itertools;

use super::instance::{Instance, choices_of};
use super::locks;
use super::options::Options;
use crate::condition::{self, Conditions};
use crate::puzzle::{AnyPuzzle, Solution, atoms_of, unsupported};
use crate::{Error, Locks, Result, Source};

impl Instance {
    /// Reads conditions on this puzzle's solutions, for [`Options::conditions`](super::Options).
    /// Each text has one, or several on lines of their own.
    pub fn conditions(&self, texts: impl IntoIterator<Item: AsRef<str>>) -> Result<Conditions> {
        self.read_conditions(&sources(texts)?)
    }

    /// Reads files of conditions, one to a line. `#` starts a comment.
    pub fn read_conditions(&self, files: &[Source]) -> Result<Conditions> {
        read(&*self.puzzle, files)
    }
}

/// Each text under the name that its errors will carry.
pub(crate) fn sources(texts: impl IntoIterator<Item: AsRef<str>>) -> Result<Vec<Source>> {
    let source = |(text, number): (&str, usize)| {
        let source = Source::new(&format!("condition {number}"), text);
        if source.lines().next().is_none() {
            return Err(source.error_at(source.end(), "the condition is empty"));
        }
        Ok(source)
    };
    let texts = texts.into_iter().collect_vec();
    texts.iter().map(AsRef::as_ref).zip(1..).map(source).collect()
}

fn read(puzzle: &dyn AnyPuzzle, sources: &[Source]) -> Result<Conditions> {
    let Some((source, line)) = sources.iter().find_map(|it| Some((it, it.lines().next()?))) else {
        return Ok(Conditions::default());
    };
    let atoms = atoms_of(puzzle).map_err(|error| source.locate(line.text, error))?;
    condition::parse(sources, puzzle.kind(), &*atoms)
}

/// The conditions that a result, an export or a certificate records.
pub(super) fn recorded(puzzle: &dyn AnyPuzzle, texts: &[String]) -> Result<Conditions> {
    read(puzzle, &sources(texts)?)
}

/// The recorded conditions, and after them each lock as the condition that it is short for.
pub(super) fn with_locks(
    puzzle: &dyn AnyPuzzle,
    texts: &[String],
    locks: &Locks,
) -> Result<Conditions> {
    let mut texts = texts.to_vec();
    if !locks.is_empty() {
        locks::within(&*choices_of(puzzle)?, locks)?;
        let atoms = atoms_of(puzzle)?;
        for (choice, value) in locks.iter() {
            let no_spelling = || unsupported(puzzle.kind(), "condition that stands for a lock");
            texts.push(atoms.spelling(choice, value).ok_or_else(no_spelling)?);
        }
    }
    recorded(puzzle, &texts)
}

/// The same question, with each lock spelled as a condition.
pub(super) fn spell_locks(puzzle: &dyn AnyPuzzle, options: &Options) -> Result<Options> {
    let conditions = with_locks(puzzle, options.conditions.texts(), &options.locks)?;
    Ok(options.clone().conditions(conditions).locks(Locks::default()))
}

/// Checks that a valid solution meets the conditions.
pub(super) fn check(
    puzzle: &dyn AnyPuzzle,
    solution: &Solution,
    conditions: &Conditions,
) -> Result<()> {
    if conditions.is_empty() {
        return Ok(());
    }
    let truths = puzzle.truths(conditions.atoms(), solution)?;
    let Some(broken) = conditions.broken(&truths).next() else { return Ok(()) };
    Err(Error::wrong(format!("the solution breaks the condition {}", conditions.texts()[broken])))
}

/// For a job that cannot honour conditions, and so must not ignore them.
pub(super) fn refuse(conditions: &Conditions, what: &str) -> Result<()> {
    if conditions.is_empty() {
        return Ok(());
    }
    Err(Error::input(format!("{what} takes no conditions")))
}
