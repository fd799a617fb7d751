//! The search engine.

use num_bigint::BigUint;

use super::{Maze, Setting};
use crate::puzzle::{Puzzle, Verdict, unsupported};
use crate::{Budget, Cube, Result};

pub(super) fn solve(_: &Maze, _: &Budget) -> Result<(Verdict<Setting>, u64)> {
    Err(unsupported(Maze::KIND, "search engine"))
}

pub(super) fn cubes(
    _: &Maze,
    _: &Cube,
    _: &Budget,
    _: &mut dyn FnMut(&Cube) -> Result<()>,
) -> Result<()> {
    Err(unsupported(Maze::KIND, "search engine"))
}

pub(super) fn count(_: &Maze, _: &Cube, _: &Budget) -> Result<BigUint> {
    Err(unsupported(Maze::KIND, "search engine"))
}

pub(super) fn flows(
    _: &Maze,
    _: &Cube,
    _: &Budget,
    _: &mut dyn FnMut(&[u32]) -> Result<()>,
) -> Result<()> {
    Err(unsupported(Maze::KIND, "search engine"))
}
