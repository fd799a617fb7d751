//! All that touches the machine: the clock, memory, threads, files and processes.
//!
//! It is public for the `puzzlesat` command's sake only, and is no part of the stable API.

pub(crate) mod budget;
mod cgroup;
mod cleanup;
mod clock;
mod draft_folder;
mod input;
mod machine;
mod output;
pub(crate) mod parallel;
mod process;
mod scratch;
mod worker;

pub use cleanup::abandon;
pub use clock::Stopwatch;
pub(crate) use draft_folder::{DraftFolder, Entry, end_with_line};
pub(crate) use input::InputFile;
pub use machine::*;
pub use output::{PendingFile, check_output, check_picture, create_folder, is_standard_stream};
pub use parallel::spawn;
pub use process::{Process, was_stopped_at_a_limit};
pub(crate) use process::{is_installed, program_file};
pub use scratch::*;
pub(crate) use worker::{spawn_worker, write_scratch_file};
