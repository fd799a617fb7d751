//! What conditions can say of a route across a map: that it visits a cell, perhaps at some minute.

use rustc_hash::FxHashSet;

use crate::Result;
use crate::condition::{Argument, Atom, Vocabulary};
use crate::grid::{Cell, Route, Shape};
use crate::puzzle::Atoms;

pub(super) struct Visits<F> {
    pub shape: Shape,
    pub signatures: &'static [&'static str],
    /// How many cells of a valid path count, since the route may be over before its end.
    pub length: F,
}

/// The cell of an atom, and its minute if it has one.
pub(super) fn cell_and_minute(atom: &Atom) -> (Cell, Option<usize>) {
    (Cell::new(atom.numbers[0], atom.numbers[1]), atom.numbers.get(2).copied())
}

impl<F> Vocabulary for Visits<F> {
    fn signatures(&self) -> &'static [&'static str] {
        self.signatures
    }

    fn resolve(&self, _: &str, earlier: &[usize], argument: &Argument) -> Result<usize> {
        match earlier.len() {
            0 => argument.below(self.shape.height, "row"),
            1 => argument.below(self.shape.width, "column"),
            _ => argument.number("minute"),
        }
    }
}

impl<F: Fn(&[Cell]) -> usize> Atoms<Route> for Visits<F> {
    fn truths(&self, atoms: &[Atom], route: &Route) -> Vec<bool> {
        let path = &route.path[..(self.length)(&route.path)];
        let visited: FxHashSet<Cell> = path.iter().copied().collect();
        let truth = |atom| match cell_and_minute(atom) {
            (cell, None) => visited.contains(&cell),
            (cell, Some(minute)) => path.get(minute) == Some(&cell),
        };
        atoms.iter().map(truth).collect()
    }
}
