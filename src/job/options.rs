//! How a job is to be done.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::input::suggest;
use crate::puzzle::{AnyChoices, AnyEncoding, AnyPuzzle, EncodingKind, unsupported};
use crate::sat::{Sat, Solver};
use crate::{AtMostOne, Budget, Conditions, Cost, Error, Locks, Result, engine};

/// One of the two independent ways to solve a puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Engine {
    /// Encode the puzzle and ask a SAT solver.
    #[default]
    Sat,
    /// A search written for the puzzle.
    Search,
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The engine, solver, encoding and limits of a job. The default is that of the command line.
///
/// ```
/// use puzzlesat::{Engine, Options};
///
/// let options = Options::default().engine(Engine::Sat).encoding("textbook");
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Unset, it is SAT, except that counting picks its own.
    pub engine: Option<Engine>,
    /// The SAT solver.
    pub solver: Solver,
    /// Unset, it is the puzzle's first.
    pub encoding: Option<String>,
    /// Unset, it is pairwise for a few literals, and sequential for more.
    pub at_most_one: Option<AtMostOne>,
    /// The limits.
    pub budget: Budget,
    /// Whether to [preprocess](crate::puzzle::Puzzle::settle) the puzzle before the engine sees it. On by default.
    pub settle: bool,
    /// Only solutions that meet these count. They must have been read for the same puzzle.
    pub conditions: Conditions,
    /// Only solutions that keep these count.
    pub locks: Locks,
    /// The highest cost at which [`solve`](super::Instance::solve) looks for a solution.
    pub bound: Option<Cost>,
    /// Whether an outside solver's "no solution" is taken without asking the built-in one too.
    pub trusts_solver: bool,
}

impl Default for Options {
    fn default() -> Self {
        let (solver, budget, locks) = Default::default();
        Self {
            engine: None,
            solver,
            encoding: None,
            at_most_one: None,
            budget,
            settle: true,
            trusts_solver: false,
            conditions: Conditions::default(),
            locks,
            bound: None,
        }
    }
}

impl Options {
    /// With this engine.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine: Some(engine), ..self }
    }

    /// With this solver.
    #[must_use]
    pub fn solver(self, solver: Solver) -> Self {
        Self { solver, ..self }
    }

    /// With this encoding.
    #[must_use]
    pub fn encoding(self, name: &str) -> Self {
        Self { encoding: Some(name.to_owned()), ..self }
    }

    /// With these limits.
    #[must_use]
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// With preprocessing on or off.
    #[must_use]
    pub fn settle(self, settle: bool) -> Self {
        Self { settle, ..self }
    }

    /// With these conditions.
    #[must_use]
    pub fn conditions(self, conditions: Conditions) -> Self {
        Self { conditions, ..self }
    }

    /// With these locks.
    #[must_use]
    pub fn locks(self, locks: Locks) -> Self {
        Self { locks, ..self }
    }

    /// With this highest cost.
    #[must_use]
    pub fn bound(self, bound: Cost) -> Self {
        Self { bound: Some(bound), ..self }
    }

    /// Whether locks or conditions narrow the question.
    pub fn is_conditional(&self) -> bool {
        !self.locks.is_empty() || !self.conditions.is_empty()
    }

    pub(super) fn searches(&self) -> bool {
        self.engine == Some(Engine::Search)
    }

    /// These options, with search as the engine if none is set and search is always the faster.
    pub(super) fn preferring_search_for(&self, choices: &AnyChoices) -> Self {
        let beats_sat = choices.search().is_some_and(|search| search.beats_sat());
        Self { engine: self.engine.or(beats_sat.then_some(Engine::Search)), ..self.clone() }
    }

    /// Whether many small jobs beat one larger one. An outside solver has to start up for each.
    pub(super) fn prefers_small_jobs(&self) -> Result<bool> {
        Ok(self.searches() || self.sat()?.is_incremental())
    }

    /// The encoding as it was asked for.
    pub(super) fn encoding_name(&self, puzzle: &dyn AnyPuzzle) -> &str {
        self.encoding.as_deref().or(puzzle.encodings().first().copied()).unwrap_or_default()
    }

    /// The one of the puzzle's encodings that is meant.
    pub(super) fn offered_encoding(&self, puzzle: &dyn AnyPuzzle) -> Result<&str> {
        let (name, offered) = (self.encoding_name(puzzle), puzzle.encodings());
        match (EncodingKind::named(name), offered.first()) {
            _ if offered.contains(&name) => Ok(name),
            // A puzzle without slices always gives the solver its whole formula.
            (Some(EncodingKind::Whole), Some(first)) => Ok(first),
            (Some(_), _) => Err(unsupported(puzzle.kind(), &format!("encoding \"{name}\""))),
            (None, _) => {
                let suggestion = suggest(name, offered);
                Err(Error::input(format!("unknown encoding \"{name}\"; {suggestion}")))
            }
        }
    }

    pub(super) fn encoder<'p>(&self, puzzle: &'p dyn AnyPuzzle) -> Result<Box<AnyEncoding<'p>>> {
        if !self.conditions.is_empty() {
            return self.exact_encoder(puzzle);
        }
        engine::encoding(puzzle, self.offered_encoding(puzzle)?, &self.budget)
    }

    /// An encoder whose variables can mean just what their names say.
    pub(super) fn exact_encoder<'p>(
        &self,
        puzzle: &'p dyn AnyPuzzle,
    ) -> Result<Box<AnyEncoding<'p>>> {
        engine::exact_encoding(
            puzzle,
            self.offered_encoding(puzzle)?,
            &self.conditions,
            &self.budget,
        )
    }

    pub(super) fn sat(&self) -> Result<Sat> {
        self.solver.require_present()?;
        Ok(Sat::new(&self.solver, &self.budget).with_at_most_one(self.at_most_one))
    }
}
