//! What a certificate is for, and what it rests on.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::job::export::Question;
use crate::job::{Report, Status};
use crate::puzzle::{AnyPuzzle, Purpose};
use crate::{Conditions, Cost, Cube, Result};

/// What a result claims that a replay cannot show.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "claim", rename_all = "snake_case")]
pub(in crate::job) enum Claim {
    Optimal {
        cost: Cost,
    },
    Unsolvable,
    /// The count is in decimal.
    Count {
        count: String,
    },
}

impl Claim {
    /// What a report claims of the solutions that meet its conditions. `cost` is what a
    /// replay of its solution gives.
    pub fn of<S>(report: &Report<S>, cost: Option<Cost>) -> Option<Self> {
        match report.status {
            Status::Unsolvable => Some(Self::Unsolvable),
            Status::Solved => cost.map(|cost| Self::Optimal { cost }),
            _ => None,
        }
    }

    pub fn kind(&self) -> Proved {
        match self {
            Self::Optimal { .. } => Proved::Optimal,
            Self::Unsolvable => Proved::Unsolvable,
            Self::Count { .. } => Proved::Count,
        }
    }

    /// Whether both say the same. A count of 0 says that the puzzle is unsolvable.
    pub fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unsolvable, Self::Count { count })
            | (Self::Count { count }, Self::Unsolvable) => count == "0",
            _ => self == other,
        }
    }

    /// The formula whose refutation shows this claim, for writing and checking alike. `listed` are
    /// the solutions that the certificate of a count lists.
    pub fn formula_to_refute(
        &self,
        puzzle: &dyn AnyPuzzle,
        conditions: &Conditions,
        listed: Vec<Cube>,
    ) -> Result<Question> {
        let question = match self {
            Self::Optimal { cost } => Question {
                bound: cost.checked_sub(1),
                purpose: Purpose::RefuteBound,
                ..Question::default()
            },
            Self::Unsolvable if puzzle.cost_unit().is_some() => {
                Question { purpose: Purpose::RefuteAll, ..Question::default() }
            }
            Self::Unsolvable => Question::default(),
            Self::Count { .. } => Question { blocked: Some(listed), ..Question::default() },
        };
        question.under(puzzle, conditions)
    }

    /// The claim in words.
    pub fn in_words(&self, conditions: &Conditions) -> String {
        if conditions.is_empty() {
            self.to_string()
        } else {
            format!("under the conditions, {self}")
        }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Optimal { cost } => write!(f, "no solution costs less than {cost}"),
            Self::Unsolvable => f.write_str("there is no solution"),
            Self::Count { count } => write!(f, "the number of solutions is {count}"),
        }
    }
}

/// A certificate that has been written or checked.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Certificate {
    /// What it shows, in words, such as "no solution costs less than 7".
    pub claim: String,
    /// What its check takes on trust.
    pub basis: Basis,
    /// The part of it that other programs can check, if it has one.
    pub proof: Option<Proof>,
}

impl Certificate {
    pub(super) fn new(claim: String, basis: Basis, proof: Option<Proof>) -> Self {
        Self { claim, basis, proof }
    }
}

/// The kind of claim that a certificate establishes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Proved {
    /// No solution costs less than the result's.
    Optimal,
    /// There is no solution.
    Unsolvable,
    /// There are exactly as many solutions as the result says.
    Count,
}

impl fmt::Display for Proved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What the check of a certificate takes on trust.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Basis {
    /// The parser and the puzzle's rules.
    Rules,
    /// Those, and an encoder with its static bounds.
    Encoding,
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The part of a certificate that other programs can check too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Proof {
    /// An unsatisfiable CNF with a DRAT proof.
    #[non_exhaustive]
    Refutation {
        /// The formula.
        cnf: PathBuf,
        /// Its refutation.
        drat: PathBuf,
        /// The cost that is refuted, for a puzzle with costs.
        bound: Option<Cost>,
    },
    /// A set of states that holds the start, is closed under the moves and has no goal.
    #[non_exhaustive]
    ClosedSet {
        /// The file.
        path: PathBuf,
        /// How many states it has.
        states: usize,
    },
}
