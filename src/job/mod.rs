//! The jobs, each written once for every puzzle.

mod backbone;
mod benchmark_set;
mod best;
mod branch;
mod cnf;
mod conditions;
mod conflict;
mod count;
mod count_report;
mod decode;
mod design;
mod detect;
mod enumerate;
mod estimate;
mod export;
mod hint;
mod instance;
mod kind;
mod listing;
mod locks;
mod options;
mod proof;
mod reduce;
mod report;
mod sample;
mod scope;
mod shard;
mod show;
mod solve;
mod unsolvable;
mod verdict;
mod verify;

pub use benchmark_set::BenchmarkSet;
pub use best::{BestRoutes, Judgement};
pub use cnf::Cnf;
pub(crate) use conditions::sources as condition_sources;
pub use count::Count;
pub use count_report::CountReport;
pub use design::{IdleChoice, Revision};
pub use export::{
    Export, ExportFormat, Exported, Outline, OutlineFamily, OutlineGroup, Projection,
};
pub use hint::Hint;
pub use instance::{ChoiceNames, Instance};
pub use kind::Kind;
pub use options::{Engine, Options};
pub use proof::{Basis, Certificate, Proof, Proved};
pub use report::{Report, Stats, Status};
pub use scope::Scope;
pub use shard::Shard;
pub use verify::{StoredResult, Verified};
