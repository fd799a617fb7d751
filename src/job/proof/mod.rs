//! Certificates for "no cheaper solution", "no solution" and "exactly this many": folders that
//! can be checked without trusting either engine. `encodings/certificates.md` has the formats.

mod check;
mod claim;
mod closed_set;
mod folder;
mod refutation;
mod solutions;
mod write;

pub(super) use check::check;
pub(super) use claim::Claim;
pub use claim::{Basis, Certificate, Proof, Proved};
