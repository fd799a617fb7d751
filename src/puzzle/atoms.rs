//! Puzzles whose solutions can be put under [conditions](crate::condition).

use crate::condition::{Atom, Vocabulary};

/// The atoms that conditions can state of a solution `S`.
///
/// An atom that only names values of one [choice](super::Choices) needs nothing more. For any
/// other, the [`Encoding`](super::Encoding::atom) gives a literal.
pub trait Atoms<S>: Vocabulary {
    /// The truth of each of `atoms` in a valid solution. This is part of the checker, so it may
    /// use no logic of an engine.
    fn truths(&self, atoms: &[Atom], solution: &S) -> Vec<bool>;

    /// If the atom says just that one choice has one of some values: that choice and those values.
    fn choice(&self, _atom: &Atom) -> Option<(usize, Vec<u32>)> {
        None
    }
}
