//! Formulas, constraints and solvers, which know no puzzle.

mod constraints;
pub(crate) mod dimacs;
mod facts;
mod formula;
mod likely_size;
mod lit;
pub(crate) mod readable;
pub(crate) mod solver;
pub(crate) mod windows;
pub(crate) mod workload;

pub use constraints::{Binary, Digraph, Guard, Reachability, Unary};
pub use facts::Facts;
pub use formula::{Family, Formula};
pub(crate) use likely_size::LikelySize;
pub use lit::{Lit, Model};
/// The graph library that [`Reachability`] takes its graphs from.
pub use petgraph;
pub use solver::{Sat, Solver};
