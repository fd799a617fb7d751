//! Dealing with the operating system: limits, child processes and files written whole.

pub mod budget;
mod cgroup;
mod cleanup;
mod clock;
pub mod machine;
mod output;
pub mod parallel;
mod process;
pub mod scratch;

pub use clock::Stopwatch;
