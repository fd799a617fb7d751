//! Seeded mazes.

use super::Maze;
use crate::puzzle::{Puzzle, Recipe, unsupported};
use crate::{Budget, Result};

pub(super) fn generate(_: &Recipe, _: &Budget) -> Result<Maze> {
    Err(unsupported(Maze::KIND, "generator"))
}
