//! What an engine concludes.

use serde::{Deserialize, Serialize};

use crate::condition::Conflict;
use crate::{Cost, Error, Result};

/// What a claim of optimality or unsolvability rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ProvedBy {
    /// A static bound alone.
    Bound,
    /// A SAT solver, whose word is trusted.
    Solver,
    /// Exhaustive search.
    Search,
}

/// An engine's answer, not yet checked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Verdict<S> {
    /// A solution of a puzzle without costs.
    Solved(S),
    /// A solution, its cost, and how every smaller cost was refuted.
    Optimal(S, Cost, ProvedBy),
    /// There is no solution: the reason as a phrase, and how that was proved.
    Unsolvable(String, ProvedBy),
    /// No solution is within the bound that was asked for, and how that was proved.
    OverBound(ProvedBy),
    /// A limit stopped the engine.
    Stopped {
        /// No solution costs less.
        lower_bound: Cost,
        /// The limit.
        limit: Error,
    },
}

impl<S> Verdict<S> {
    /// The solver has refuted a puzzle without costs.
    pub(crate) fn refuted() -> Self {
        Self::Unsolvable("no setting meets all the rules".into(), ProvedBy::Solver)
    }

    /// The same verdict with its solution converted.
    pub fn map<T>(self, convert: impl FnOnce(S) -> T) -> Verdict<T> {
        match self {
            Self::Solved(solution) => Verdict::Solved(convert(solution)),
            Self::Optimal(solution, cost, by) => Verdict::Optimal(convert(solution), cost, by),
            Self::Unsolvable(reason, by) => Verdict::Unsolvable(reason, by),
            Self::OverBound(by) => Verdict::OverBound(by),
            Self::Stopped { lower_bound, limit } => Verdict::Stopped { lower_bound, limit },
        }
    }

    /// The solution if there is one. If the engine was stopped, its limit is the error.
    pub fn solution(self) -> Result<Option<S>> {
        match self {
            Self::Solved(solution) | Self::Optimal(solution, ..) => Ok(Some(solution)),
            Self::Unsolvable(..) | Self::OverBound(_) => Ok(None),
            Self::Stopped { limit, .. } => Err(limit),
        }
    }
}

/// Why a puzzle has no solution.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Explanation {
    /// For a person; it may have several lines.
    pub text: String,
    /// False if time ran out first: the explanation is true, but a better one may exist.
    pub complete: bool,
    /// The same for a program, under keys of the puzzle's own.
    #[serde(flatten)]
    pub details: serde_json::Map<String, serde_json::Value>,
}

impl Explanation {
    /// An explanation without details.
    pub fn new(text: impl Into<String>, complete: bool) -> Self {
        Self { text: text.into(), complete, details: serde_json::Map::new() }
    }

    /// Adds a detail.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl Into<serde_json::Value>) -> Self {
        self.details.insert(key.to_owned(), value.into());
        self
    }
}

/// The conflicting conditions, in words and under the key `where`.
impl From<Conflict> for Explanation {
    fn from(conflict: Conflict) -> Self {
        let texts = conflict.conditions.texts();
        let mut text = String::from(match (texts.len(), conflict.is_minimal) {
            (0, _) => "The puzzle has no solution even without the conditions.",
            (1, _) => "No solution meets this condition:",
            (_, true) => "These conditions conflict, and without any one of them the rest do not:",
            (_, false) => "These conditions conflict, though some of them may not be to blame:",
        });
        for condition in texts {
            text += &format!("\n  {}", crate::plain(condition));
        }
        Self::new(text, conflict.is_minimal).with("where", texts)
    }
}

/// The refusal of a job that a kind of puzzle does not offer.
pub(crate) fn unsupported(kind: &str, what: &str) -> Error {
    Error::input(format_args!("the {kind} puzzle has no {what}"))
}
