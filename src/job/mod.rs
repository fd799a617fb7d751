//! The jobs, each written once for every puzzle.

mod count;
mod decode;
mod enumerate;
mod erased;
mod export;
mod instance;
mod options;
mod proof;
mod report;
mod shard;
mod solve;

pub use count::Count;
pub use decode::Cnf;
pub use enumerate::{ChoiceNames, Scope};
pub use export::{Export, Exported, Projection};
pub use instance::Instance;
pub use options::{Engine, Options};
pub use proof::Proof;
pub use report::{Report, Stats, Status};
pub use shard::Shard;
