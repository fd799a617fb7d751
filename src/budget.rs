//! Limits on time and memory, and what a run has established so far.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use num_bigint::BigUint;

use crate::{Cost, Error, Result, machine};

/// How long a job may run and how much memory it may plan for.
///
/// Clones share their state, so another thread can watch [`progress`](Self::progress) or call
/// [`cancel`](Self::cancel). The default has no timeout and the memory that the machine has free.
#[derive(Clone, Debug, Default)]
pub struct Budget {
    deadline: Option<(Instant, Duration)>,
    memory: Option<u64>,
    stop: Arc<Stop>,
    known: Arc<Known>,
}

#[derive(Debug, Default)]
struct Stop {
    reason: OnceLock<String>,
    parent: Option<Arc<Stop>>,
}

impl Stop {
    fn reason(&self) -> Option<&String> {
        self.reason.get().or_else(|| self.parent.as_ref()?.reason())
    }
}

#[derive(Debug, Default)]
struct Known {
    phase: Mutex<&'static str>,
    lower_bound: AtomicU64,
    solutions: Mutex<BigUint>,
}

/// What a running job has established so far.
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

/// Locks data that stays consistent even if a thread panics while holding it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Budget {
    /// A budget that also ends `time` from now. Cancelling it leaves this one running.
    #[must_use]
    pub fn within(&self, time: Duration) -> Self {
        let own = Instant::now().checked_add(time).map(|end| (end, time));
        let stop = Stop { reason: OnceLock::new(), parent: Some(self.stop.clone()) };
        let deadline = own.into_iter().chain(self.deadline).min();
        Self { deadline, stop: Arc::new(stop), ..self.clone() }
    }

    /// This budget with a limit of `bytes` on memory.
    #[must_use]
    pub fn with_memory(&self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self.clone() }
    }

    /// The same limits for another job, whose progress is its own.
    pub(crate) fn aside(&self) -> Self {
        Self { known: Arc::default(), ..self.clone() }
    }

    /// Asks the job to stop. varisat notices within a solver call only if the budget comes from
    /// [`within`](Self::within), because listening slows it down.
    pub fn cancel(&self, reason: impl Into<String>) {
        self.stop.reason.get_or_init(|| reason.into());
    }

    pub(crate) fn must_interrupt_solver(&self) -> bool {
        self.stop.parent.is_some()
    }

    /// Fails once the time is up or the job is cancelled. Cheap enough to call every microsecond.
    pub fn check(&self) -> Result<()> {
        if let Some(reason) = self.stop.reason() {
            return Err(Error::limit(reason));
        }
        match self.deadline {
            Some((end, time)) if Instant::now() >= end => Err(Self::timed_out(time)),
            _ => Ok(()),
        }
    }

    /// The error of a job that was given `time` and used it up.
    pub fn timed_out(time: Duration) -> Error {
        Error::limit(format_args!("the timeout of {} s was reached", time.as_secs_f64()))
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
            "{what} needs about {}, over the memory limit of {} (--memory)",
            ByteSize(bytes),
            ByteSize(self.memory())
        )))
    }

    /// Names what the job is doing now.
    pub fn phase(&self, phase: &'static str) {
        *lock(&self.known.phase) = phase;
    }

    /// Records that no solution costs less than `lower_bound`.
    pub fn proved(&self, lower_bound: Cost) {
        self.known.lower_bound.fetch_max(lower_bound, Relaxed);
    }

    /// Records that there are at least `total` solutions.
    pub fn found(&self, total: &BigUint) {
        let mut solutions = lock(&self.known.solutions);
        if *total > *solutions {
            solutions.clone_from(total);
        }
    }

    /// What the latest job under this budget has established.
    pub fn progress(&self) -> Progress {
        Progress {
            phase: *lock(&self.known.phase),
            lower_bound: self.known.lower_bound.load(Relaxed),
            solutions: lock(&self.known.solutions).clone(),
        }
    }

    /// Starts a job: what an earlier one established says nothing about this one.
    pub(crate) fn begin(&self, phase: &'static str) {
        self.phase(phase);
        self.known.lower_bound.store(0, Relaxed);
        *lock(&self.known.solutions) = BigUint::ZERO;
    }
}
