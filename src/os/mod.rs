//! All that touches the machine: the clock, memory, threads, files and processes.
//!
//! It is public for the `puzzlesat` command's sake only, and is no part of the stable API.

pub(crate) mod budget;
mod cgroup;
mod cleanup;
mod clock;
mod draft_folder;
mod input;
pub mod machine;
mod output;
pub(crate) mod parallel;
mod process;
pub mod scratch;
mod worker;

pub use clock::Stopwatch;
pub(crate) use draft_folder::{DraftFolder, Entry, end_with_line};
pub(crate) use input::InputFile;
pub use machine::*;
pub use parallel::spawn;
pub use scratch::*;
pub(crate) use worker::{spawn_worker, write_scratch_file};
