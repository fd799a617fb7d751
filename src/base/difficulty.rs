//! How deep the reasoning goes that a puzzle needs.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::error::{Error, Result};

/// The depth of a hint, and the grade of a puzzle: that of the deepest hint that it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Difficulty {
    /// A look at a valve and its neighbours, or at the least and the most that a column can show.
    Easy,
    /// Following pipes across the maze, or trying every way to fill one column.
    Medium,
    /// Supposing a value, and finding that it leads nowhere.
    Hard,
}

impl fmt::Display for Difficulty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Difficulty {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let mut grades = [Self::Easy, Self::Medium, Self::Hard].into_iter();
        grades
            .find(|grade| grade.to_string().eq_ignore_ascii_case(name))
            .ok_or_else(|| Error::input("a difficulty is easy, medium or hard"))
    }
}
