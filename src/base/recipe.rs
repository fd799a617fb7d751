//! What to generate.

use crate::{Difficulty, Rules};
use serde::{Deserialize, Serialize};

/// How many solutions a generated puzzle has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Solutions {
    /// At least one.
    #[default]
    Some,
    /// Exactly one, and proved so.
    Unique,
    /// None, and proved so.
    None,
}

/// Everything that a generated puzzle depends on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Recipe {
    /// The numbers of `--size 120x25`, whose meaning is the puzzle's. Empty for its usual size.
    // Left out, it does not clash with the `size` in words that a request has beside it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub size: Vec<usize>,
    /// The seed of the random numbers.
    pub seed: u64,
    /// How many solutions it must have.
    pub solutions: Solutions,
    /// The rules under which it must have them.
    pub rules: Rules,
    /// Whether a maze is made of rigid tiles.
    pub tiles: bool,
    /// Whether it is made of tiles that are hexagons, not squares.
    pub hexagonal: bool,
    /// The grade of a puzzle that has exactly one solution. A maze with one is made of tiles.
    pub difficulty: Option<Difficulty>,
}

impl Recipe {
    /// The names of the fields that are set and that only some puzzles can follow.
    pub fn variants(&self) -> impl Iterator<Item = &'static str> {
        let fields = [
            ("tiles", self.tiles),
            ("hexagonal", self.hexagonal),
            ("difficulty", self.difficulty.is_some()),
        ];
        fields.into_iter().filter(|&(_, is_set)| is_set).map(|(name, _)| name)
    }
}
