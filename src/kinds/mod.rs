//! The built-in puzzles.

pub mod blizzard;
mod bound_table;
mod branching;
pub mod cards;
pub mod crucible;
pub mod dials;
pub mod elevator;
mod map_routes;
pub mod valves;
mod visits;
