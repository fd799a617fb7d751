//! The names of the encodings of "at most one".

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::error::{Error, Result};

/// A way to say in clauses that at most one of n literals is true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AtMostOne {
    /// A clause against each pair: no new variables, and n(n-1)/2 clauses. See Prestwich, "CNF
    /// Encodings", in the Handbook of Satisfiability (2021).
    Pairwise,
    /// A chain of variables that say "one of the first i is true": about n variables and 3n clauses.
    /// Sinz, "Towards an Optimal CNF Encoding of Boolean Cardinality Constraints" (2005).
    Sequential,
    /// Each literal implies its index in binary: log n variables, and n log n clauses. Prestwich,
    /// "Finding Large Cliques using SAT Local Search" (2007).
    Bitwise,
    /// Groups of three, each with a variable that stands for it in the next level: about n/2
    /// variables and 3.5n clauses. Klieber and Kwon, "Efficient CNF Encoding for Selecting 1 from N
    /// Objects" (2007).
    Commander,
}

impl AtMostOne {
    /// Every encoding.
    pub const ALL: [Self; 4] = [Self::Pairwise, Self::Sequential, Self::Bitwise, Self::Commander];

    /// Its name in results.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Pairwise => "pairwise",
            Self::Sequential => "sequential",
            Self::Bitwise => "bitwise",
            Self::Commander => "commander",
        }
    }
}

impl fmt::Display for AtMostOne {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for AtMostOne {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let names = Self::ALL.map(Self::name).join(", ");
        let known = Self::ALL.into_iter().find(|encoding| encoding.name() == name);
        known.ok_or_else(|| Error::input(format!("`at_most_one` is one of {names}")))
    }
}
