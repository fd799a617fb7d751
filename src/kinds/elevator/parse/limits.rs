//! How large a facility may be.

use crate::{Error, Result};

const MOST_FLOORS: usize = 250;
const MOST_PAIRS: usize = 1000;
pub(super) const MOST_CAPACITY: i64 = crate::Rule::CAPACITY.max();

pub(in crate::kinds::elevator) fn limit_floors(floors: usize) -> Result<()> {
    let over =
        || Error::limit(format!("{floors} floors are over the limit of {MOST_FLOORS} floors"));
    (floors <= MOST_FLOORS).then_some(()).ok_or_else(over)
}

pub(in crate::kinds::elevator) fn limit_pairs(pairs: usize) -> Result<()> {
    let over = || Error::limit(format!("{pairs} pairs are over the limit of {MOST_PAIRS} pairs"));
    (pairs <= MOST_PAIRS).then_some(()).ok_or_else(over)
}
