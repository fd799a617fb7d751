//! The SAT engine: formulas and solvers, driven through the traits of a puzzle.

pub mod enumerate;
mod optimise;
mod routes;
mod solve;

pub(crate) use routes::routes_of_cost;
pub(crate) use solve::{encoding, exact_encoding, is_walled_off, solve};
