//! Constraints that any encoder can use.

mod acyclic;
mod at_most_one;
mod binary;
mod conditions;
mod gates;
mod reachability;
#[cfg(test)]
mod tests;
mod unary;

pub use acyclic::Digraph;
pub use binary::Binary;
pub use reachability::{Guard, Reachability};
pub use unary::Unary;
