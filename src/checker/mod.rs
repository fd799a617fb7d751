//! What a certificate's reader must trust, besides the parsers and each puzzle's `check` and
//! `rules`. It comes before both engines in the layers, so it cannot use them.
//! `encodings/certificates.md` says why each check is sound.

pub mod closed_set;
pub mod cubes;
pub mod drat;
pub mod lines;
pub mod lower_bounds;
mod propagate;
