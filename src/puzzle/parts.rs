//! What is left of a puzzle of choices after preprocessing.

use crate::Cube;

/// What [`Puzzle::settle`](super::Puzzle::settle) makes of a puzzle of the type `P`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Settled<P> {
    /// There is no solution, for this reason.
    Unsolvable(String),
    /// The solutions are, once each, the combinations of `values` with a solution of every part.
    Split {
        /// The values left to each choice. A choice of a part has one, which only holds its place.
        values: Cube,
        /// The independent parts, the smallest first. No two share a choice.
        parts: Vec<Part<P>>,
    },
}

impl<P> Settled<P> {
    /// The same with the puzzle of each part converted.
    pub(crate) fn map<Q>(self, convert: impl Fn(P) -> Q) -> Settled<Q> {
        let convert = |part: Part<P>| Part::new(convert(part.puzzle), part.within, part.choices);
        match self {
            Self::Unsolvable(reason) => Settled::Unsolvable(reason),
            Self::Split { values, parts } => {
                Settled::Split { values, parts: parts.into_iter().map(convert).collect() }
            }
        }
    }
}

/// Choices that depend on each other and on no others, as a small puzzle of their own.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part<P> {
    /// Its first choices stand for `choices`, and any others have one value. If nothing was ruled
    /// out before settling, all its solutions lie in `within`.
    pub puzzle: P,
    /// The values left to the choices of `puzzle`.
    pub within: Cube,
    /// The choices of the entire puzzle that this part decides.
    pub choices: Vec<usize>,
}

impl<P> Part<P> {
    /// A part with these fields.
    pub fn new(puzzle: P, within: Cube, choices: Vec<usize>) -> Self {
        Self { puzzle, within, choices }
    }
}
