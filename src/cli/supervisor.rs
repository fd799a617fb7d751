//! Holds a job to `--timeout`, `--memory` and Ctrl-C, whether or not it cooperates.
//!
//! The job runs on a thread of its own. At a limit it is asked to stop; if it has not a moment
//! later, it is left behind, and the command prints what is known and exits.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use puzzlesat::request::Task;
use puzzlesat::{Budget, Cause, Error, Result, os};
use signal_hook::{consts, flag, low_level};

use super::console::stdout;
use super::limits::Limits;
use super::{Exit, allocator, console};

const TICK: Duration = Duration::from_millis(20);
const SHORTEST_TICK: Duration = Duration::from_millis(1);
const FASTEST_BYTES_PER_MILLISECOND: u64 = 4 << 20;
const GRACE: Duration = Duration::from_millis(200);
const QUIET_START: Duration = Duration::from_secs(1);
const BETWEEN_MESSAGES: Duration = Duration::from_millis(250);

struct Signals {
    received: Arc<AtomicUsize>,
    /// With no job running there is nothing to clean up, and a signal acts as it always does.
    idle: Arc<AtomicBool>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let signals = Signals { received: Arc::default(), idle: Arc::new(true.into()) };
    for signal in endings() {
        flag::register_conditional_default(signal, signals.idle.clone()).ok();
        flag::register_usize(signal, signals.received.clone(), signal as usize).ok();
    }
    signals
});

#[cfg(unix)]
fn endings() -> Vec<i32> {
    // SAFETY: these calls only set how a signal is treated, before any other thread runs.
    unsafe {
        // Past a limit on file size, a write should fail as it does on a full disk.
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        let under_nohup = libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN;
        let hangup = (!under_nohup).then_some(consts::SIGHUP);
        [consts::SIGINT, consts::SIGTERM].into_iter().chain(hangup).collect()
    }
}

#[cfg(not(unix))]
fn endings() -> Vec<i32> {
    vec![consts::SIGINT, consts::SIGTERM]
}

/// From now on a signal only sets [`is_interrupted`], so that there is time to clean up.
pub fn catch_signals() {
    SIGNALS.idle.store(false, SeqCst);
}

/// Whether the user has asked the program to end.
pub fn is_interrupted() -> bool {
    SIGNALS.received.load(SeqCst) != 0
}

/// Ends the program, leaving no child process, no temporary file and no line half written.
pub fn exit(status: Exit) -> ! {
    os::abandon();
    let closing = Instant::now();
    stdout::close(|| !is_interrupted() || closing.elapsed() < GRACE);
    if is_interrupted() {
        // Dying of the signal tells a shell loop or a scheduler to stop too.
        low_level::emulate_default_handler(SIGNALS.received.load(SeqCst) as i32).ok();
    }
    std::process::exit(status as i32)
}

/// How the progress of long work is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum ProgressDisplay {
    /// On standard error, if that is a terminal.
    Spinner,
    /// To the parent of a worker.
    Messages,
    Hidden,
}

pub struct Supervisor {
    limits: Limits,
    started: Instant,
    budget: Budget,
    display: ProgressDisplay,
    watches_memory: bool,
    grace: Duration,
}

impl Supervisor {
    /// Starts the clock. All jobs of one supervisor share the limits.
    pub fn new(limits: Limits) -> Self {
        let budget = limits
            .memory
            .map_or_else(Budget::default, |bytes| Budget::default().with_memory(bytes.0));
        let budget = limits.timeout.map_or_else(|| budget.clone(), |time| budget.within(time));
        let budget = budget.without_interrupting_varisat();
        Self {
            limits,
            started: Instant::now(),
            budget,
            display: ProgressDisplay::Spinner,
            watches_memory: true,
            grace: GRACE,
        }
    }

    pub fn showing(self, display: ProgressDisplay) -> Self {
        Self { display, ..self }
    }

    /// For a job that prints as it goes, which a spinner on the same terminal would garble.
    pub fn for_streaming(self) -> Self {
        if std::io::stdout().is_terminal() { self.showing(ProgressDisplay::Hidden) } else { self }
    }

    /// For a job that takes longer to stop in good order.
    pub fn with_grace(self, grace: Duration) -> Self {
        Self { grace, ..self }
    }

    /// For a job that holds processes of its own to the limits, and needs time to end them. Only a
    /// signal stops it.
    pub fn of_workers(limits: Limits) -> Self {
        let supervisor = Self::new(Limits { timeout: None, ..limits })
            .showing(ProgressDisplay::Hidden)
            .with_grace(GRACE * 10);
        Self { limits: Limits::default(), watches_memory: false, ..supervisor }
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.run_at_most(Duration::MAX, job)
    }

    /// Runs a job, and leaves it behind after `time`.
    pub fn run_at_most<T: Send + 'static>(
        &self,
        time: Duration,
        job: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.budget.check()?;
        catch_signals();
        let (sender, receiver) = mpsc::channel();
        puzzlesat::os::spawn(move || _ = sender.send(job()))?;
        let (begun, mut spinner) = (Instant::now(), None);
        let (mut held, mut next_message) = (0, BETWEEN_MESSAGES);
        let outcome = loop {
            match receiver.recv_timeout(self.pause(held)) {
                Ok(outcome) => break Some(outcome),
                Err(RecvTimeoutError::Disconnected) => break Some(Err(Error::bug())),
                Err(RecvTimeoutError::Timeout) => {}
            }
            held = self.held_bytes();
            if let Some(limit) = self.limit_reached(held) {
                self.budget.stop_at(limit);
                stdout::make_room();
                break self.wind_up(&receiver, held);
            }
            if begun.elapsed() >= time {
                break None;
            }
            match self.display {
                ProgressDisplay::Spinner if self.elapsed() >= QUIET_START => {
                    self.show_progress(spinner.get_or_insert_with(ProgressBar::new_spinner));
                }
                ProgressDisplay::Messages if self.elapsed() >= next_message => {
                    Task::tell_progress(&self.budget).ok();
                    next_message = self.elapsed() + BETWEEN_MESSAGES;
                }
                _ => {}
            }
        };
        spinner.inspect(ProgressBar::finish_and_clear);
        // A job that was left behind may still hold files, so signals stay caught.
        SIGNALS.idle.store(outcome.is_some(), SeqCst);
        outcome.unwrap_or_else(|| self.budget.check().and(Err(Budget::timed_out(time))))
    }

    fn held_bytes(&self) -> u64 {
        if self.watches_memory { os::held_bytes() } else { 0 }
    }

    /// How long to wait before looking again: too short a time to fill the memory that is left.
    fn pause(&self, held: u64) -> Duration {
        // Asking the system for its limit would delay the smallest jobs, which end within one pause.
        let given = self.limits.memory.map_or(u64::MAX, |limit| limit.0);
        let left = if held == 0 { given } else { self.budget.memory().saturating_sub(held) };
        Duration::from_millis(left / FASTEST_BYTES_PER_MILLISECOND).clamp(SHORTEST_TICK, TICK)
    }

    /// Gives a job that was asked to stop the time to do so, unless it goes on taking memory.
    fn wind_up<T>(&self, job: &Receiver<T>, held: u64) -> Option<T> {
        let (asked, most) = (Instant::now(), held.max(self.budget.memory()));
        while asked.elapsed() < self.grace && self.held_bytes() <= most + most / 64 {
            match job.recv_timeout(SHORTEST_TICK) {
                Err(RecvTimeoutError::Timeout) => {}
                outcome => return outcome.ok(),
            }
        }
        None
    }

    fn limit_reached(&self, held: u64) -> Option<Error> {
        if is_interrupted() {
            return Some(Error::limit("interrupted"));
        }
        if allocator::is_exhausted() {
            return Some(
                Error::limit("the system's memory limit was reached").caused_by(Cause::Memory),
            );
        }
        if let Some(timeout) = self.limits.timeout.filter(|&timeout| self.elapsed() >= timeout) {
            return Some(Budget::timed_out(timeout));
        }
        (held > self.budget.memory()).then(|| self.budget.out_of_memory())
    }

    fn show_progress(&self, spinner: &ProgressBar) {
        let progress = self.budget.progress();
        let mut message = format!("{} s, {}", self.elapsed().as_secs(), progress.phase);
        if progress.lower_bound > 0 {
            message += &format!(", cost at least {}", progress.lower_bound);
        }
        if progress.solutions.bits() > 0 {
            message += &format!(", {} solutions so far", console::rough(&progress.solutions));
        }
        spinner.set_message(message);
        spinner.tick();
    }
}
