//! Pictures of a maze.

use super::{Maze, Setting};
use crate::puzzle::{Puzzle, unsupported};
use crate::{Budget, Result, Style};

pub(super) fn describe(maze: &Maze, setting: Option<&Setting>, _: &Style) -> String {
    setting.map_or_else(|| maze.to_text(), |setting| format!("{:?}\n", setting.spins))
}

pub(super) fn svg(_: &Maze, _: Option<&Setting>, _: &Budget) -> Result<String> {
    Err(unsupported(Maze::KIND, "picture"))
}

pub(super) fn dot(_: &Maze, _: Option<&Setting>) -> Result<String> {
    Err(unsupported(Maze::KIND, "flow graph for --dot"))
}
