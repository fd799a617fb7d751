//! The traits that a puzzle implements: [`Puzzle`] and [`Encoding`], and one for each capability.

mod atoms;
mod certificates;
mod choices;
mod deductions;
mod definition;
mod edits;
mod encoding;
mod erased;
mod graph;
mod lazy;
mod parts;
mod residual;
mod route_graph;
mod routes;
mod solution;
mod verdict;

pub use crate::input::Likeness;
pub use atoms::Atoms;
pub use certificates::{Optimality, State, States};
pub use choices::{ChoiceSearch, Choices, Classes, Emit, Sampler, Tally};
pub use deductions::{Deductions, Objection, Pick};
pub use definition::Puzzle;
pub use edits::Edits;
pub use encoding::{Encoding, EncodingKind, Purpose, Request, StaticBound};
pub(crate) use erased::{
    AnyAtoms, AnyChoices, AnyEncoding, AnyPuzzle, SharedPuzzle, atoms_of, with_typed,
};
pub use graph::{Forecast, GraphNames, GraphSummary, Leg, Move, StateGraph};
pub(crate) use lazy::{find_model, load};
pub use parts::{Part, Settled};
pub(crate) use residual::{Meaning, Residual};
pub use route_graph::RouteGraph;
pub use routes::Routes;
pub use solution::Solution;
pub(crate) use verdict::unsupported;
pub use verdict::{Explanation, ProvedBy, Verdict};
