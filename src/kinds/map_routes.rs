//! The routes of a puzzle on a map. A position is the number of a cell, row by row.

use std::ops::Range;

use itertools::Itertools;

use crate::condition::Atom;
use crate::grid::{Cell, Route, Shape};
use crate::picture::{Overlay, Sketch};
use crate::puzzle::{Puzzle, Routes, Solution, State};
use crate::{Budget, Cost, Result, Source};

pub(super) struct MapRoutes<'a, P> {
    pub puzzle: &'a P,
    pub shape: Shape,
    pub start: Cell,
    /// Draws the map, with a route or an overlay, as an SVG document.
    pub draw: fn(&P, Option<&Route>, Option<Overlay>, &Budget) -> Result<String>,
}

impl<P: Puzzle> MapRoutes<'_, P> {
    fn cell_at(&self, position: &[u32]) -> Cell {
        self.shape.cell(position[0] as usize)
    }

    fn position_of(&self, cell: Cell) -> State {
        vec![self.shape.index(cell) as u32]
    }

    fn path_of(route: &Solution) -> Result<Vec<Cell>> {
        route.visit(P::KIND, |route: &Route| Ok(route.path.clone()))
    }
}

/// The cells after `from` on the straight line to `to`. If they are the same, that is one wait.
fn line(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    let (down, right) = ((to.row - from.row).signum(), (to.column - from.column).signum());
    (1..=from.distance(to).max(1) as i32).map(move |steps| Cell {
        row: from.row + steps * down,
        column: from.column + steps * right,
    })
}

impl<P: Puzzle> Routes for MapRoutes<'_, P> {
    fn read(&self, moves: &Source) -> Result<Solution> {
        Route::from_moves(moves, self.start).map(Solution::new)
    }

    fn write(&self, route: &Solution, moves: Range<usize>) -> Result<String> {
        let cells = Self::path_of(route)?.into_iter().take(moves.end.saturating_add(1));
        Ok(Sketch(&cells.skip(moves.start).collect_vec()).words().join(" "))
    }

    fn positions(&self, route: &Solution) -> Result<Vec<State>> {
        Ok(Self::path_of(route)?.into_iter().skip(1).map(|cell| self.position_of(cell)).collect())
    }

    fn passes(&self, from: &[u32], to: &[u32]) -> Vec<State> {
        line(self.cell_at(from), self.cell_at(to)).map(|cell| self.position_of(cell)).collect()
    }

    fn route(
        &self,
        begun: Option<(&Solution, usize)>,
        edges: &[(&[u32], u64)],
    ) -> Result<Solution> {
        let mut path = vec![self.start];
        if let Some((route, kept)) = begun {
            path.extend(Self::path_of(route)?.into_iter().skip(1).take(kept));
        }
        for (position, _) in edges {
            path.extend(line(path[path.len() - 1], self.cell_at(position)));
        }
        Ok(Solution::new(Route { path }))
    }

    /// Only a valley has the second atom, and there the cost is the minute.
    fn atoms_at(&self, position: &[u32], cost: Cost) -> Vec<Atom> {
        let cell = self.cell_at(position);
        let (row, column) = (cell.row as usize, cell.column as usize);
        let arguments = [vec![row, column], vec![row, column, cost as usize]];
        arguments.into_iter().map(|numbers| Atom { name: "visits", numbers }).collect()
    }

    fn cell(&self, position: &[u32]) -> Option<(i32, i32)> {
        Some(self.cell_at(position).into())
    }

    fn svg_of_cells(&self, cells: &[(i32, i32)], budget: &Budget) -> Result<String> {
        let cells = cells.iter().copied().map(Cell::from).collect_vec();
        (self.draw)(self.puzzle, None, Some(Overlay::Cells(&cells)), budget)
    }

    fn svg_of_both(
        &self,
        own: &Solution,
        best: &Solution,
        shared: usize,
        budget: &Budget,
    ) -> Result<String> {
        let (own, best) = (&Self::path_of(own)?, &Self::path_of(best)?);
        (self.draw)(self.puzzle, None, Some(Overlay::Fork { own, best, shared }), budget)
    }
}
