//! The SAT engine: formulas and solvers, driven through the traits of a puzzle.

pub mod enumerate;
mod optimise;
mod routes;
mod solve;

pub(crate) use solve::{encoding, solve};
