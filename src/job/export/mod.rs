//! Exporting a self-contained formula: for a SAT solver, for a MaxSAT solver, or for a reader.

mod dimacs;
mod question;
mod readable;
mod request;
mod run;

pub(super) use question::Question;
pub use request::{Export, ExportFormat, Exported};

pub use crate::sat::dimacs::Projection;
pub use crate::sat::readable::{Outline, OutlineFamily, OutlineGroup};
