//! What a certificate is for, and what it rests on.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Cost;
use crate::job::{Report, Status};

/// What a result claims that a replay cannot show.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "claim", rename_all = "snake_case")]
pub(in crate::job) enum Claim {
    Optimal {
        cost: Cost,
    },
    Unsolvable,
    /// In decimal.
    Count {
        count: String,
    },
}

impl Claim {
    /// `cost` is what a replay of the report's solution gives.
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

    /// The bound of the formula whose refutation shows this.
    pub fn refuted_bound(&self) -> Option<Cost> {
        match self {
            Self::Optimal { cost } => cost.checked_sub(1),
            _ => None,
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
        f.write_str(match self {
            Self::Optimal => "optimal",
            Self::Unsolvable => "unsolvable",
            Self::Count => "count",
        })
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
        f.write_str(match self {
            Self::Rules => "rules",
            Self::Encoding => "encoding",
        })
    }
}

/// The part of a certificate that other programs can check too.
#[derive(Clone, Debug, PartialEq, Eq)]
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
