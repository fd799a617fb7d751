//! The `puzzlesat` program, run as a user runs it.
//!
//! Ignored tests need other programs or the corpus. `.ci/run` provides both and runs them.

mod answers;
mod boards;
#[cfg(unix)]
mod claims;
mod compare;
mod conditions;
mod designing;
mod dimacs;
mod documents;
mod experiments;
#[cfg(unix)]
mod external;
mod guesses;
mod hints;
#[cfg(unix)]
mod limits;
mod listing;
mod maxsat;
mod proofs;
mod readable;
mod run;
#[cfg(all(target_os = "linux", feature = "serve"))]
mod serve;
mod solve;
mod stored;
mod whole;
