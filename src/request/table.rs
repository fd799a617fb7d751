//! The table of jobs, and a request for any of them as JSON.

use std::ops::ControlFlow;

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::context::{Context, Event, Job, Setup};
use super::{certify, count, export, hint, list, make, routes, show, solve};
use crate::{Error, Export, Result};

macro_rules! jobs {
    ($($name:ident: $job:ty,)*) => {
        /// Any job. In JSON it is `{"solve": {"runs": 3}}`.
        #[derive(Debug, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[allow(missing_docs)]
        #[non_exhaustive]
        pub enum AnyJob {
            $($name($job),)*
        }

        impl AnyJob {
            /// [`Context::run_with`], with the response as JSON.
            pub fn run(
                &self,
                context: &Context,
                listener: &mut dyn FnMut(Event) -> Result<ControlFlow<()>>,
            ) -> Result<Box<RawValue>> {
                match self {
                    $(Self::$name(job) => as_json(context.run_with(job, listener)?),)*
                }
            }

            /// [`Job::stopped`], with the response as JSON.
            pub fn stopped(&self, context: &Context, limit: Error) -> Result<Box<RawValue>> {
                match self {
                    $(Self::$name(job) => as_json(job.stopped(context, limit)?),)*
                }
            }
        }
    };
}

jobs! {
    Open: show::OpenJob,
    Read: show::ReadJob,
    Show: show::ShowJob,
    Setting: show::SettingJob,
    Tidy: show::TidyJob,
    Solve: solve::SolveJob,
    Explain: solve::ExplainJob,
    Count: count::CountJob,
    Fixed: count::FixedJob,
    Idle: count::IdleJob,
    Enumerate: list::EnumerateJob,
    Sample: list::SampleJob,
    Nth: list::NthJob,
    Judge: routes::JudgeJob,
    Mark: routes::MarkJob,
    Hint: hint::HintJob,
    Hints: hint::HintsJob,
    Export: Export,
    Outline: export::OutlineJob,
    Names: export::NamesJob,
    Decode: export::DecodeJob,
    Certify: certify::CertifyJob,
    Archive: certify::ArchiveJob,
    Verify: certify::VerifyJob,
    Generate: make::GenerateJob,
    MakeUnique: make::MakeUniqueJob,
    Family: make::FamilyJob,
}

fn as_json(response: impl Serialize) -> Result<Box<RawValue>> {
    to_raw_value(&response).map_err(|cause| Error::writing("JSON", &cause.into()))
}

/// A job with all that it needs, as one process sends it to another.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JobRequest {
    /// What to do. In JSON a job's name alone stands for that job with its defaults.
    #[serde(deserialize_with = "job_or_name")]
    pub job: AnyJob,
    /// The puzzle. Without it, a worker reads the puzzle from its standard input.
    pub text: Option<String>,
    /// How to read the puzzle and work on it.
    #[serde(flatten)]
    pub setup: Setup,
}

fn job_or_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<AnyJob, D::Error> {
    let job = match Value::deserialize(deserializer)? {
        Value::String(name) => json!({name: {}}),
        job => job,
    };
    serde_json::from_value(job).map_err(de::Error::custom)
}
