//! The size of a map, and a value for each of its cells.

use std::fmt;

use super::Cell;
use crate::{Error, Recipe, Result, Solutions};

const MAX_SIDE: usize = 100_000;
const MAX_CELLS: usize = 25_000_000;

/// The size of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub width: usize,
    pub height: usize,
}

impl Shape {
    /// The size that a recipe asks for, if it names one. One number means a square.
    pub fn of_recipe(recipe: &Recipe) -> Result<Option<Self>> {
        if recipe.solutions == Solutions::Unique {
            return Err(Error::input("`unique` is for valves and dials, not for route puzzles"));
        }
        match recipe.size[..] {
            [] => Ok(None),
            [side] if side > 0 => Self { width: side, height: side }.within_limits().map(Some),
            [width, height] if width.min(height) > 0 => {
                Self { width, height }.within_limits().map(Some)
            }
            _ => Err(Error::input("`size` takes WIDTHxHEIGHT, each at least 1, such as 20x10")),
        }
    }

    pub fn within_limits(self) -> Result<Self> {
        if self.width.max(self.height) > MAX_SIDE
            || self.width.saturating_mul(self.height) > MAX_CELLS
        {
            return Err(Error::limit(format_args!(
                "a map of {self} is over the grid size limit of {MAX_SIDE} a side and {MAX_CELLS} cells"
            )));
        }
        Ok(self)
    }

    pub fn area(self) -> usize {
        self.width * self.height
    }

    pub fn contains(self, cell: Cell) -> bool {
        (cell.row as usize) < self.height && (cell.column as usize) < self.width
    }

    /// The place of a cell of the map in [`cells`](Self::cells).
    pub fn index(self, cell: Cell) -> usize {
        cell.row as usize * self.width + cell.column as usize
    }

    pub fn cell(self, index: usize) -> Cell {
        Cell::new(index / self.width, index % self.width)
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.height)
            .flat_map(move |row| (0..self.width).map(move |column| Cell::new(row, column)))
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// A value for each cell of a map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Grid<T> {
    pub shape: Shape,
    /// Row by row.
    pub values: Vec<T>,
}

impl<T> Grid<T> {
    pub fn from_fn(shape: Shape, value: impl FnMut(Cell) -> T) -> Self {
        let mut values = Vec::with_capacity(shape.area());
        values.extend(shape.cells().map(value));
        Self { shape, values }
    }

    pub fn get(&self, cell: Cell) -> Option<&T> {
        self.shape.contains(cell).then(|| &self[cell])
    }

    pub fn row(&self, row: usize) -> &[T] {
        &self.values[row * self.shape.width..][..self.shape.width]
    }

    /// The map as a file.
    pub fn to_text(&self, symbol: impl Fn(&T) -> char) -> String {
        let rows = self.values.chunks(self.shape.width);
        rows.flat_map(|row| row.iter().map(&symbol).chain(['\n'])).collect()
    }
}

impl<T> std::ops::Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.values[self.shape.index(cell)]
    }
}

impl<T> std::ops::IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.values[self.shape.index(cell)]
    }
}
