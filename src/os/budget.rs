//! Limits on time and memory, cancelling, and progress for whoever watches a job.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use num_bigint::BigUint;

use super::machine;
use crate::base::lock;
use crate::{Cause, Cost, Error, Result};

/// How long a job may run and how much memory it may plan for.
///
/// Clones share their state, so another thread can watch [`progress`](Self::progress) or call
/// [`cancel`](Self::cancel). The default has no timeout and the memory that the machine has free.
#[derive(Clone, Debug, Default)]
pub struct Budget {
    deadline: Option<(Instant, Duration)>,
    memory: Option<u64>,
    stop: Arc<Stop>,
    progress: Arc<SharedProgress>,
    solver_runs_on: bool,
}

#[derive(Debug, Default)]
struct Stop {
    reason: OnceLock<Error>,
    parent: Option<Arc<Stop>>,
}

impl Stop {
    fn reason(&self) -> Option<&Error> {
        self.reason.get().or_else(|| self.parent.as_ref()?.reason())
    }
}

#[derive(Debug, Default)]
struct SharedProgress {
    phase: Mutex<&'static str>,
    lower_bound: AtomicU64,
    solutions: Mutex<BigUint>,
}

/// How far a running job has come. It is for a display: results never pass through it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What the job is doing, such as `encoding`.
    pub phase: &'static str,
    /// No solution costs less.
    pub lower_bound: Cost,
    /// There are at least this many solutions.
    pub solutions: BigUint,
}

impl Budget {
    /// A budget that also ends `time` from now. Cancelling it leaves this one running.
    #[must_use]
    pub fn within(&self, time: Duration) -> Self {
        let own = Instant::now().checked_add(time).map(|end| (end, time));
        Self { deadline: own.into_iter().chain(self.deadline).min(), ..self.child() }
    }

    /// The time until the deadline, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|(end, _)| end.saturating_duration_since(Instant::now()))
    }

    /// A budget with the same limits that can be cancelled without cancelling this one.
    #[must_use]
    pub fn child(&self) -> Self {
        let stop = Stop { reason: OnceLock::new(), parent: Some(self.stop.clone()) };
        Self { stop: Arc::new(stop), solver_runs_on: false, ..self.clone() }
    }

    /// This budget, except that a call to varisat runs on when it ends. varisat is somewhat faster
    /// when it need not listen, so this suits a program that exits at a limit anyway.
    #[must_use]
    pub fn without_interrupting_varisat(&self) -> Self {
        Self { solver_runs_on: true, ..self.clone() }
    }

    /// This budget with a limit of `bytes` on memory.
    #[must_use]
    pub fn with_memory(&self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self.clone() }
    }

    /// The same limits for another job, whose progress is its own.
    pub(crate) fn aside(&self) -> Self {
        Self { progress: Arc::default(), ..self.clone() }
    }

    /// Stops the job, within a call to a solver too. It ends as it does at any other limit.
    pub fn cancel(&self, reason: impl Into<String>) {
        self.stop_at(Error::limit(reason.into()));
    }

    /// [Cancels](Self::cancel) the job, which then fails with `limit`.
    pub fn stop_at(&self, limit: Error) {
        self.stop.reason.get_or_init(|| limit);
    }

    pub(crate) fn must_interrupt_solver(&self) -> bool {
        !self.solver_runs_on
    }

    /// Fails once the time is up or the job is cancelled. Cheap enough to call every microsecond.
    pub fn check(&self) -> Result<()> {
        if let Some(reason) = self.stop.reason() {
            return Err(reason.clone());
        }
        match self.deadline {
            Some((end, time)) if Instant::now() >= end => Err(Self::timed_out(time)),
            _ => Ok(()),
        }
    }

    /// A timeout as a person gives it.
    pub fn timeout_of(seconds: f64) -> Result<Duration> {
        let time = Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero());
        time.ok_or_else(|| Error::input("expected a number of seconds above 0, such as 2.5"))
    }

    /// The error of a job that was given `time` and used it up.
    pub fn timed_out(time: Duration) -> Error {
        Error::limit(format_args!("the timeout of {} s was reached", time.as_secs_f64()))
            .caused_by(Cause::Timeout)
    }

    /// The error of a job that holds more than this budget's memory.
    pub fn out_of_memory(&self) -> Error {
        let limit = ByteSize(self.memory());
        Error::limit(format_args!("the memory limit of {limit} (`memory`) was reached"))
            .caused_by(Cause::Memory)
    }

    /// The memory limit in bytes.
    pub fn memory(&self) -> u64 {
        self.memory.map_or_else(machine::usable_memory, |bytes| bytes.min(machine::usable_memory()))
    }

    /// Fails if `bytes`, the total that `what` is about to hold, exceeds the memory limit.
    pub fn reserve(&self, bytes: u64, what: &str) -> Result<()> {
        // Asking the system takes longer than solving a small puzzle.
        const ALWAYS_THERE: u64 = 16 << 20;
        if bytes <= self.memory.unwrap_or(u64::MAX).min(ALWAYS_THERE) || bytes <= self.memory() {
            return Ok(());
        }
        Err(Error::limit(format_args!(
            "{what} needs about {}, over the memory limit of {} (`memory`)",
            ByteSize(bytes),
            ByteSize(self.memory())
        ))
        .caused_by(Cause::Memory))
    }

    /// Names what the job is doing now.
    pub fn phase(&self, phase: &'static str) {
        *lock(&self.progress.phase) = phase;
    }

    /// Shows that no solution costs less than `lower_bound`.
    pub fn proved(&self, lower_bound: Cost) {
        self.progress.lower_bound.fetch_max(lower_bound, Relaxed);
    }

    /// Shows that there are at least `total` solutions.
    pub fn found(&self, total: &BigUint) {
        let mut solutions = lock(&self.progress.solutions);
        if *total > *solutions {
            solutions.clone_from(total);
        }
    }

    /// How far the latest job under this budget has come.
    pub fn progress(&self) -> Progress {
        Progress {
            phase: *lock(&self.progress.phase),
            lower_bound: self.progress.lower_bound.load(Relaxed),
            solutions: lock(&self.progress.solutions).clone(),
        }
    }

    /// Starts a job: what an earlier one established says nothing about this one.
    pub(crate) fn begin(&self, phase: &'static str) {
        self.phase(phase);
        self.progress.lower_bound.store(0, Relaxed);
        *lock(&self.progress.solutions) = BigUint::ZERO;
    }
}
