//! Formulas and solvers, which know no puzzle.

mod binary;
mod constraints;
pub(crate) mod dimacs;
pub(crate) mod enumerate;
mod facts;
mod formula;
mod lit;
pub(crate) mod optimise;
pub(crate) mod slices;
pub(crate) mod solver;
#[cfg(test)]
mod tests;
mod unary;

pub(crate) use binary::Binary;
pub use facts::Facts;
pub(crate) use formula::Size;
pub use formula::{Family, Formula};
pub use lit::{Lit, Model};
pub use solver::{Sat, Solver};
pub(crate) use unary::Unary;
