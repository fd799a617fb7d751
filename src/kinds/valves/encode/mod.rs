//! The maze as clauses. `encodings/valves.md` has the proofs; start reading at `tuned`.

mod exits;
mod matching;
mod network;
mod spanning;
mod spins;
#[cfg(test)]
mod tests;
mod textbook;
mod tuned;
mod window;

pub(super) use self::matching::Matching;
pub(super) use self::spins::decode;
pub(super) use self::textbook::Textbook;
pub(super) use self::tuned::Tuned;
