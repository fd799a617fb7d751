//! How near a text is to a kind of puzzle.
//!
//! Every kind is measured alike: by the share of the text that it could have written. A few slips
//! lower that share only a little, so a damaged file still goes to the reader that can best say
//! what is wrong. Only a [sample](Source::sample) of the lines is measured.

use super::Source;

/// The share of a text that fits a kind of puzzle, from 0 to 1. The highest decides the kind.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Likeness(f32);

/// A text that starts with so many lines that do not fit at all is measured no further.
const MOST_FOREIGN_LINES: usize = 8;

impl Likeness {
    /// Nothing of the text fits.
    pub const NONE: Self = Self(0.0);
    /// A text must be nearer than this to be taken for a kind.
    pub const HALF: Self = Self(0.5);
    /// All of the text fits, or it names its kind.
    pub const FULL: Self = Self(1.0);

    /// [`FULL`](Self::FULL) if the text names its kind, and otherwise [`NONE`](Self::NONE).
    pub fn named(is_named: bool) -> Self {
        if is_named { Self::FULL } else { Self::NONE }
    }

    /// The share of `parts`, such as the characters of a line, that fit.
    pub fn share<T>(parts: impl Iterator<Item = T>, fits: impl Fn(T) -> bool) -> Self {
        let (mut all, mut fitting) = (0, 0);
        for part in parts {
            all += 1;
            fitting += usize::from(fits(part));
        }
        Self(fitting as f32 / all.max(1) as f32)
    }

    /// The mean over the sampled lines, each weighted by its length. `measure` gets a line's
    /// index and text. It gives `None` for one that says nothing either way, such as a title.
    pub fn of_lines(source: &Source, measure: impl Fn(usize, &str) -> Option<Self>) -> Self {
        let (mut all, mut fitting) = (0.0, 0.0);
        for (index, line) in source.sample().enumerate() {
            if index == MOST_FOREIGN_LINES && fitting <= 0.5 {
                return Self::NONE;
            }
            let length = line.bytes().filter(|&byte| byte > b' ').count();
            let (weight, likeness) =
                measure(index, line).map_or((1, Self::HALF), |it| (length, it));
            all += weight as f32;
            fitting += weight as f32 * likeness.0;
        }
        Self(fitting / f32::max(all, 1.0))
    }
}
