//! The jobs, each written once for every puzzle.

mod benchmark_set;
mod cnf;
pub mod compare;
mod count;
mod count_report;
mod decode;
mod detect;
mod enumerate;
mod erased;
mod estimate;
mod export;
mod find;
mod hint;
mod idle;
mod instance;
mod kind;
mod locks;
mod options;
mod parts;
mod proof;
mod report;
mod revision;
mod sample;
mod shard;
mod solve;
mod verify;

pub use benchmark_set::BenchmarkSet;
pub use cnf::Cnf;
pub use count::Count;
pub use count_report::CountReport;
pub use enumerate::{ChoiceNames, Scope};
pub use export::{
    Export, ExportFormat, Exported, Outline, OutlineFamily, OutlineGroup, Projection,
};
pub use hint::Hint;
pub use idle::IdleChoice;
pub use instance::Instance;
pub use kind::Kind;
pub use options::{Engine, Options};
pub use proof::{Basis, Certificate, Proof, Proved};
pub use report::{Report, Stats, Status};
pub use revision::Revision;
pub use shard::Shard;
pub use verify::{StoredResult, Verified};
