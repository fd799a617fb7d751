//! One dial, and the limits on dials.

use crate::{Error, Result};

const MOST_DIALS: usize = 200;
pub(super) const MOST_COLUMNS: usize = 1000;
const MOST_RINGS: usize = 200;
pub(super) const LIMIT_ON_NUMBERS: Number = crate::Rule::TARGET.max();

/// A number on a dial, or a sum of them. The limits on input keep every sum in range.
pub(super) type Number = i64;

/// A number or a hole for each column, clockwise.
pub(super) type Ring = Vec<Option<Number>>;

/// Rings from the innermost. Those that are `None` or past the end are absent.
#[derive(Clone, Debug, Default)]
pub(super) struct Dial {
    pub rings: Vec<Option<Ring>>,
}

impl Dial {
    pub fn ring(&self, ring: usize) -> Option<&Ring> {
        self.rings.get(ring)?.as_ref()
    }

    /// The number in a column of the dial as it was typed.
    pub fn number(&self, ring: usize, column: usize) -> Option<Number> {
        self.ring(ring)?[column]
    }

    /// The number that `turn` brings to a column.
    pub fn turned(&self, turn: usize, ring: usize, column: usize) -> Option<Number> {
        let ring = self.ring(ring)?;
        ring[(column + ring.len() - turn) % ring.len()]
    }

    pub fn places(&self) -> impl Iterator<Item = Option<Number>> {
        self.rings.iter().flatten().flatten().copied()
    }
}

pub(super) fn limit_size(dials: usize, columns: usize, rings: usize) -> Result<()> {
    let sizes = [
        (dials, MOST_DIALS, "dials"),
        (columns, MOST_COLUMNS, "columns"),
        (rings, MOST_RINGS, "rings"),
    ];
    match sizes.into_iter().find(|(size, most, _)| size > most) {
        Some((size, most, what)) => {
            Err(Error::limit(format!("{size} {what} are over the limit of {most} {what}")))
        }
        None => Ok(()),
    }
}
