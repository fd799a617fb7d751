//! Puzzles whose solutions can be put under [conditions](crate::condition).

use crate::Cube;
use crate::condition::{Atom, Vocabulary};

/// The atoms that conditions can state of a solution `S`.
///
/// An atom that only names values of one [choice](super::Choices) needs nothing more. For any
/// other, the [`Encoding`](super::Encoding::atom) gives a literal, and the last three methods
/// save time.
pub trait Atoms<S>: Vocabulary {
    /// The truth of each of `atoms` in a valid solution. This is part of the checker, so it may
    /// use no logic of an engine.
    fn truths(&self, atoms: &[Atom], solution: &S) -> Vec<bool>;

    /// If the atom says just that one choice has one of some values: that choice and those values.
    fn choice(&self, _atom: &Atom) -> Option<(usize, Vec<u32>)> {
        None
    }

    /// The condition that says just that `choice` has `value`. Exports and certificates record a
    /// [lock](crate::Locks) as this.
    fn spelling(&self, _choice: usize, _value: u32) -> Option<String> {
        None
    }

    /// For the engines: the truth of each of `atoms`, none of them of one choice, if it is easy to
    /// see that it is the same for all the solutions in `cube`.
    fn predict(&self, atoms: &[Atom], _cube: &Cube) -> Vec<Option<bool>> {
        vec![None; atoms.len()]
    }

    /// For the engines, if [`predict`](Self::predict) leaves the atom open: a choice on which it
    /// depends, and the values that favour it. `cube` must allow one of them and one other.
    fn split(&self, _atom: &Atom, _cube: &Cube) -> Option<(usize, Vec<u32>)> {
        None
    }

    /// What [`predict`](Self::predict) gives, but by the rules alone, for the checker of a count.
    fn truths_throughout(&self, atoms: &[Atom], _cube: &Cube) -> Vec<Option<bool>> {
        vec![None; atoms.len()]
    }
}
