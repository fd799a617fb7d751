//! Dealing with the operating system: limits, child processes and files written whole.

pub mod budget;
mod cgroup;
mod cleanup;
pub mod machine;
mod output;
mod process;
pub mod scratch;
