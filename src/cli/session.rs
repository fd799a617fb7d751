//! Sends a command's jobs to the library, each under the supervisor.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use puzzlesat::request::{Context, Event, Input, Job, Setup};
use puzzlesat::{ErrorKind, Instance, Result};

use super::console;
use super::supervisor::Supervisor;

/// The jobs of one command, which share a puzzle and the limits.
pub struct Session {
    supervisor: Supervisor,
    context: Arc<Context>,
}

impl Session {
    pub fn new(input: Input, setup: Setup, supervisor: Supervisor) -> Self {
        let context = Arc::new(Context::new(input, setup, supervisor.budget().clone()));
        Self { supervisor, context }
    }

    /// For jobs that read no puzzle of the command's.
    pub fn without_puzzle(setup: Setup, supervisor: Supervisor) -> Self {
        Self::new(Input::Text(String::new()), setup, supervisor)
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Reads the puzzle, and prints the warnings about it.
    pub fn load(&self) -> Result<Instance> {
        let instance = self.run(|context| context.instance().cloned());
        self.context.take_warnings().into_iter().for_each(console::warning);
        instance
    }

    /// Runs any work with the context, such as a job with a listener of its own.
    pub fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Context) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let context = self.context.clone();
        self.supervisor.run(move || work(&context))
    }

    /// Runs a job, and prints its notes and warnings.
    pub fn send<J: Job>(&self, job: J) -> Result<J::Response> {
        self.send_within(Duration::MAX, job)
    }

    /// The same, but the job is left behind after `time`.
    pub fn send_within<J: Job>(&self, time: Duration, job: J) -> Result<J::Response> {
        let job = Arc::new(job);
        let (context, running) = (self.context.clone(), job.clone());
        match self.supervisor.run_at_most(time, move || context.run_with(&*running, tell)) {
            Err(limit) if limit.kind() == ErrorKind::Limit => job.stopped(&self.context, limit),
            response => response,
        }
    }
}

fn tell(event: Event) -> Result<ControlFlow<()>> {
    match event {
        Event::Note(note) => console::note(note),
        Event::Warning(warning) => console::warning(warning),
        _ => {}
    }
    Ok(ControlFlow::Continue(()))
}
