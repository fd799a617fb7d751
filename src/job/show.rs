//! A puzzle in its several forms: as a file, for a terminal, and as a picture.

use std::any::Any;

use serde_json::Value;

use super::Instance;
use crate::kinds::valves::{self, Maze};
use crate::puzzle::{Solution, unsupported, with_typed};
use crate::{Budget, Result, Source, Style};

impl Instance {
    /// The puzzle as a clean file.
    pub fn to_text(&self) -> String {
        self.puzzle.to_text()
    }

    /// The puzzle as a clean file in the form that `draft` has, as far as that can be written.
    pub fn to_text_like(&self, draft: &Source) -> String {
        self.puzzle.to_text_like(draft).unwrap_or_else(|| self.to_text())
    }

    /// An elevator, a maze, dials or cards in the plain JSON form, which needs no rules to be read.
    pub fn to_json(&self) -> Result<Value> {
        self.puzzle.to_json().ok_or_else(|| unsupported(self.kind(), "JSON form"))
    }

    /// The puzzle, with a solution or a setting, as lines for a terminal.
    pub fn describe(&self, solution: Option<&Value>, style: &Style) -> Result<String> {
        self.puzzle.describe(solution.map(Solution::from).as_ref(), style)
    }

    /// The puzzle, with a solution or a setting, as an SVG document.
    pub fn svg(&self, solution: Option<&Value>, budget: &Budget) -> Result<String> {
        budget.phase("drawing");
        self.puzzle.svg(solution.map(Solution::from).as_ref(), budget)
    }

    /// The maze, for a form that only mazes have.
    fn maze(&self, form: &str) -> Result<&Maze> {
        (&*self.puzzle as &dyn Any).downcast_ref().ok_or_else(|| unsupported(self.kind(), form))
    }

    /// A maze as a grid of tiles that reads back with the same solutions, or the reason why it
    /// does not lie on a square grid.
    pub fn to_grid(&self) -> Result<String> {
        valves::grid_form(self.maze("grid of tiles")?)
    }

    /// Whether it is a maze that was typed or generated as a [grid of tiles](Self::to_grid).
    pub fn has_grid_form(&self) -> bool {
        self.maze("grid of tiles").is_ok_and(valves::has_grid_form)
    }

    /// A maze's flow graph in Graphviz's DOT language.
    pub fn dot(&self, solution: Option<&Value>) -> Result<String> {
        let maze = self.maze("flow graph")?;
        let solution = solution.map(Solution::from);
        with_typed::<Maze>(solution.as_ref(), |setting| valves::dot(maze, setting))
    }
}
