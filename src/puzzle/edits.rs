//! Puzzles that can be changed into other puzzles.

use crate::{Budget, Result, Source};

/// Changes to a puzzle of the type `P`, which has [choices](super::Choices).
pub trait Edits<P> {
    /// Changes the puzzle until it has one solution, and says how. Gives nothing if it has none.
    fn make_unique(&self, seed: u64, budget: &Budget) -> Result<Option<(P, Vec<String>)>>;

    /// The puzzle as a clean file in the form that `draft` has, as far as that can be written.
    fn to_text_like(&self, draft: &Source) -> String;
}
