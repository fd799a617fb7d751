//! Hints and grades, by reasoning as a player does.
//!
//! Each choice has a set of candidate values. The easiest rule that strikes any out is applied, until
//! a choice has one left. No engine is used, so the generators of graded puzzles can call this too.

mod candidates;
mod explain;

pub(crate) use self::candidates::{Candidates, Outcome};
pub(crate) use self::explain::{explain, list};
