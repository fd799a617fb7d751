//! The worker protocol: a job in a process of its own, which can be measured alone, stopped
//! whatever it does, and crash without taking anything else with it.
//!
//! The parent writes a [`Task`] into a file, and starts the worker with that file's path as its
//! last argument. The worker prints one JSON object to a line: any number of [`Event`]s and
//! [`Message`]s, of which the last is a result or an error. The line `{"bytes": N}` is followed by
//! that many bytes of the file that the job writes.

use std::ffi::OsString;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_json::value::RawValue;

use super::context::{Context, Event, Input, LocalPath};
use super::table::JobRequest;
use crate::os::{self, Stopwatch};
use crate::{Budget, Cause, Cost, Error, Result, Rules};

/// What a worker says besides its job's events. Each is sent as soon as it is known, since the
/// process may be ended at any time.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Message<R = Box<RawValue>> {
    /// The kind of the puzzle on standard input.
    Kind(String),
    /// The puzzle on standard input has been read.
    Read { rules: Rules, size: Option<u64>, warnings: Vec<String> },
    /// How far the job has come.
    Progress { phase: String, lower_bound: Cost, solutions: String },
    /// The job's response.
    Result(R),
    /// Why there is none.
    Error(Error),
}

/// Prints a line and the bytes that belong to it, with nothing of another thread's in between.
fn send(line: &impl Serialize, bytes: &[u8]) -> Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    let mut write = || {
        serde_json::to_writer(&mut out, line)?;
        writeln!(out)?;
        out.write_all(bytes)?;
        out.flush()
    };
    write().map_err(|cause| Error::writing("a job's result", &cause))
}

fn tell(message: Message) -> Result<()> {
    send(&message, &[])
}

#[derive(Debug, Serialize, Deserialize)]
struct TaskFile<R> {
    timeout: Duration,
    memory: Option<u64>,
    request: R,
}

/// The worker's side. It is parsed from the worker's last argument, and clones share one job.
#[derive(Clone, Debug)]
pub struct Task {
    file: Arc<TaskFile<JobRequest>>,
    context: Arc<OnceLock<Context>>,
}

impl FromStr for Task {
    type Err = Error;

    fn from_str(path: &str) -> Result<Self> {
        let reader = io::BufReader::new(os::InputFile::open(path.as_ref())?.reader);
        let file = serde_json::from_reader(reader)
            .map_err(|cause| Error::input(format!("this is no task: {cause}")))?;
        Ok(Self { file: Arc::new(file), context: Arc::default() })
    }
}

impl Task {
    /// The time that the worker should keep to. A moment later the parent ends it.
    pub fn timeout(&self) -> Duration {
        self.file.timeout
    }

    /// The bytes of memory that the worker should keep to, if not all that are free.
    pub fn memory(&self) -> Option<u64> {
        self.file.memory
    }

    fn context(&self, budget: &Budget) -> &Context {
        let JobRequest { text, setup, .. } = &self.file.request;
        let input = || text.clone().map_or(Input::File(LocalPath("-".into())), Input::Text);
        self.context.get_or_init(|| Context::new(input(), setup.clone(), budget.clone()))
    }

    /// Does the job, and tells the parent. An error belongs in [`give_up`](Self::give_up).
    pub fn run(&self, budget: &Budget) -> Result<()> {
        let (request, context) = (&self.file.request, self.context(budget));
        if request.text.is_none() {
            tell(Message::Kind(context.kind()?.name().into()))?;
            let (instance, warnings) = (context.instance()?, context.take_warnings());
            tell(Message::Read { rules: instance.rules(), size: instance.size(), warnings })?;
        }
        let response = request.job.run(context, &mut |event| {
            match event {
                Event::Bytes(bytes) => send(&json!({"bytes": bytes.len()}), bytes)?,
                event => send(&event, &[])?,
            }
            Ok(ControlFlow::Continue(()))
        })?;
        tell(Message::Result(response))
    }

    /// Tells the parent how far the job under `budget` has come.
    pub fn tell_progress(budget: &Budget) -> Result<()> {
        let progress = budget.progress();
        let (phase, solutions) = (progress.phase.to_owned(), crate::rough(&progress.solutions));
        tell(Message::Progress { phase, lower_bound: progress.lower_bound, solutions })
    }

    /// Tells the parent that [`run`](Self::run) failed, or was left behind at a limit.
    pub fn give_up(&self, budget: &Budget, error: Error) -> Result<()> {
        let response = if error.is_limit() {
            self.file.request.job.stopped(self.context(budget), error)
        } else {
            Err(error)
        };
        tell(response.map_or_else(Message::Error, Message::Result))
    }
}

/// The parent's side.
#[derive(Clone, Debug)]
pub struct Worker {
    /// The worker's command line, without the [`Task`] that follows it.
    pub command: Vec<OsString>,
    /// The time for a job.
    pub timeout: Duration,
    /// The bytes of memory for a job, if not all that are free.
    pub memory: Option<u64>,
    /// How long a worker that is asked to end may take to say what it knows.
    pub grace: Duration,
}

impl Worker {
    /// How long past its timeout a worker may take to stop itself and its solver.
    const OVERTIME: Duration = Duration::from_millis(700);

    /// Runs a request, with the file `puzzle` as standard input, until it ends or `may_go_on`
    /// fails. What the worker prints goes to `output`.
    pub fn run(
        &self,
        request: &JobRequest,
        puzzle: Option<&Path>,
        output: impl Into<std::process::Stdio>,
        mut may_go_on: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        let (scratch, clock) = (os::Folder::create()?, Stopwatch::start());
        let path = scratch.path().join("task.json");
        let task = TaskFile { timeout: self.timeout, memory: self.memory, request };
        let task = serde_json::to_string(&task).map_err(|cause| Error::input(cause.to_string()))?;
        os::write_scratch_file(&path, task.as_bytes())?;
        let command = [&self.command[..], &[path.into()]].concat();
        let process = os::spawn_worker(&command, puzzle, output.into(), &scratch, self.grace)?;
        let status = process.wait(|_| {
            if clock.elapsed() > self.timeout.saturating_add(Self::OVERTIME) {
                return Err(Budget::timed_out(self.timeout));
            }
            may_go_on()
        })?;
        // A process that dies has most likely met a limit of the system's, and gave no wrong answer.
        let died = || Error::limit(format!("the process died ({status})")).caused_by(Cause::Crash);
        status.success().then_some(()).ok_or_else(died)
    }
}
