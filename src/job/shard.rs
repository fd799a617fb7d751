//! Splitting a job into disjoint shards.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Cube, Error, Result};

/// Shard `I` of `N`, written `I/N` and counted from 1. The shards depend on the puzzle alone, so
/// they add up whichever engine does each. The default is the whole.
///
/// ```
/// assert!("3/8".parse::<puzzlesat::Shard>().is_ok());
/// assert!("0/8".parse::<puzzlesat::Shard>().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Shard {
    number: u32,
    shards: u32,
}

impl Default for Shard {
    fn default() -> Self {
        Self { number: 1, shards: 1 }
    }
}

impl Shard {
    /// Shard `number` of `shards`.
    pub fn new(number: u32, shards: u32) -> Result<Self> {
        let outside = || {
            Error::input(format!(
                "there is no shard {number}/{shards}: shards count from 1 to {shards}"
            ))
        };
        (1..=shards).contains(&number).then_some(Self { number, shards }).ok_or_else(outside)
    }

    /// Whether this is the only shard.
    pub fn is_whole(self) -> bool {
        self.shards == 1
    }

    /// This shard's share of `all`, if any is left for it. The shards are halved again and again,
    /// and with them the values of the first choice in `order` that still has several.
    pub(super) fn region(
        self,
        mut all: Cube,
        order: impl IntoIterator<Item = usize>,
    ) -> Option<Cube> {
        let (mut index, mut shards) = (u64::from(self.number - 1), u64::from(self.shards));
        for choice in order {
            while shards > 1 && all.width(choice) > 1 {
                let values: Vec<u32> = all.values(choice).collect();
                let lower_values = values.len() / 2;
                let lower_shards = (shards * lower_values as u64 / values.len() as u64).max(1);
                let in_lower = index < lower_shards;
                all.retain(choice, |value| (value < values[lower_values]) == in_lower);
                (index, shards) = if in_lower {
                    (index, lower_shards)
                } else {
                    (index - lower_shards, shards - lower_shards)
                };
            }
        }
        (index == 0).then_some(all)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        let (number, shards) =
            numbers.ok_or_else(|| Error::input("a shard is written I/N, such as 3/8"))?;
        Self::new(number, shards)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.shards)
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl TryFrom<String> for Shard {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}
