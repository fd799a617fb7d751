//! Every best route of a puzzle with costs. An engine proves the optimum and builds the
//! [`RouteGraph`] of that cost; all else is written once, on that graph.

mod compare;
mod conditions;
mod graph;
mod list;
mod search;

pub use compare::Judgement;
pub use graph::BestRoutes;
