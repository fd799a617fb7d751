//! Routes under conditions, by SAT. `encodings/routes.md` has the proofs.

mod bounds;
mod encoding;
mod gates;
mod loops;
mod minimise;
mod one_route;
mod problem;
mod unrolled;
mod walls;

pub(in crate::engine) use encoding::Conditioned;
pub(in crate::engine) use minimise::{is_walled_off, minimise};
