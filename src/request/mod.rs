//! One typed request and response for every job.
//!
//! The command, the workbench and the rows of a [comparison](crate::compare) all ask for work in
//! the same way: a [`Setup`] says which puzzle and which method, and a [`Job`] says what to do.
//! In the same process, a [`Context`] runs the job. For another process, a [`JobRequest`] holds
//! both as JSON, and a [`Worker`] runs it.
//!
//! ```
//! use puzzlesat::request::{Context, Input, Setup, SolveJob};
//!
//! let map = Input::Text("1999\n1119\n9911\n".into());
//! let context = Context::new(map, Setup::default(), Default::default());
//! assert_eq!(context.run(&SolveJob::default())?.cost, Some(5));
//! # Ok::<(), puzzlesat::Error>(())
//! ```
//!
//! To add a job, implement [`Job`] in a new file, and give it a line in `table.rs`.

mod certify;
pub mod compare;
mod context;
mod count;
mod export;
mod hint;
mod list;
mod make;
mod routes;
mod show;
mod solve;
mod table;
mod worker;

pub use certify::{ArchiveJob, CertifyJob, Claimed, VerifyJob};
pub use context::{Context, Event, Events, Input, Job, LocalPath, Setup};
pub use count::{CountJob, FixedJob, IdleJob};
pub use export::{DecodeJob, NamesJob, OutlineJob};
pub use hint::{HintJob, HintsJob};
pub use list::{EnumerateJob, NthJob, SampleJob};
pub use make::{FamilyJob, GenerateJob, MakeUniqueJob, Revised};
pub use routes::{JudgeJob, Judged, MarkJob};
pub use show::{Draft, Form, OpenJob, ReadJob, SettingJob, ShowJob, Summary, TidyJob, Tried};
pub use solve::{ExplainJob, SolveJob};
pub use table::{AnyJob, JobRequest};
pub use worker::{Message, Task, Worker};
