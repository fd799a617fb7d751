//! The SAT engine: formulas and solvers, driven through the traits of a puzzle.

pub mod enumerate;
pub mod optimise;
pub mod slices;
pub mod whole;
