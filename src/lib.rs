//! Turns puzzles into SAT, solves them, decodes the model and proves the answer.
//!
//! An [`Instance`] is a puzzle under its rules, with a method for each command of the `puzzlesat`
//! program. Six kinds are built in: `blizzard`, `crucible`, `elevator`, `valves`, `dials` and
//! `cards`. [`request`] has the same jobs as typed requests.
//!
//! ```
//! use puzzlesat::{Engine, Instance, Options, Rules, Source};
//!
//! let map = Source::new("map.txt", "1999\n1119\n9911\n");
//! let crucible = Instance::read(&map, &Rules::new().with("max_run", 2))?;
//!
//! let by_sat = crucible.solve(&Options::default())?;
//! let by_search = crucible.solve(&Options::default().engine(Engine::Search))?;
//! assert_eq!((by_sat.cost, by_sat.optimal), (Some(5), Some(true)));
//! assert_eq!(by_search.cost, by_sat.cost);
//! # Ok::<(), puzzlesat::Error>(())
//! ```
//!
//! To add a puzzle, implement [`puzzle::Puzzle`] with the tools in [`sat`], as
//! `examples/queens.rs` does.

// Each layer imports only those above it. `tests/library/layers.rs` keeps it so.
mod base;

#[doc(hidden)]
pub mod os;

pub mod input;

pub mod condition;

mod grid;

pub mod picture;

pub mod sat;

pub mod puzzle;

mod hints;

mod checker;

mod engine;

mod kinds;

mod job;

pub mod request;

pub use base::Cost;
pub use base::at_most_one::AtMostOne;
pub use base::cube::Cube;
pub use base::difficulty::Difficulty;
pub use base::error::{Cause, Error, ErrorKind, Location, Result};
pub use base::estimate::{Draw, Estimate, Sampling};
pub use base::locks::Locks;
pub use base::plain::{counted, plain, rough};
pub use base::random::Random;
pub use base::recipe::{Recipe, Solutions};
pub use base::rule::{Rule, RuleKind};
pub use base::rules::Rules;
pub use base::strategy::Strategy;
pub use condition::Conditions;
pub use input::{Line, Source};
pub use job::{
    Basis, BenchmarkSet, BestRoutes, Certificate, ChoiceNames, Cnf, Count, CountReport, Engine,
    Export, ExportFormat, Exported, Hint, IdleChoice, Instance, Judgement, Kind, Options, Outline,
    OutlineFamily, OutlineGroup, Projection, Proof, Proved, Report, Revision, Scope, Shard, Stats,
    Status, StoredResult, Verified,
};
pub use num_bigint::BigUint;
pub use os::budget::{Budget, Progress};
pub use picture::{Style, Tint};
pub use puzzle::{EncodingKind, Explanation, ProvedBy, Solution};
pub use request::compare;
pub use sat::Solver;
pub use serde_json::Value;
