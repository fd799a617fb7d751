//! Locks, hints, grades and making a draft unique, for mazes and dials, against brute force.

mod deducing;
mod designing;
mod locking;
pub mod puzzles;
