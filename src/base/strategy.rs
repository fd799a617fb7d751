//! How much of the work the solver does.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How the SAT engine hands a puzzle to the solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Strategy {
    /// The solver holds the entire formula for a bound.
    Whole,
    /// The solver evaluates a few layers at a time, given the earlier ones as constants.
    Slices,
    /// The solver starts with part of the formula, and is given the rest as its models break it.
    Lazy,
    /// Preprocessing or a static bound left nothing for the solver.
    Settled,
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
