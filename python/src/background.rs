//! Long work on a thread of its own, while the caller waits without the GIL and watches for Ctrl-C
//! and for the limit on memory. A panic ends only that thread, and becomes an exception.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use puzzlesat::{Budget, Error, ErrorKind, Result, os};
use pyo3::prelude::*;

pyo3::import_exception!(puzzlesat.errors, InputError);
pyo3::import_exception!(puzzlesat.errors, LimitError);
pyo3::import_exception!(puzzlesat.errors, MachineError);
pyo3::import_exception!(puzzlesat.errors, WrongAnswerError);

const TICK: Duration = Duration::from_millis(20);
const ITEMS_AHEAD: usize = 1024;

pub fn raise(error: Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::Input => InputError::new_err(message),
        ErrorKind::Limit => LimitError::new_err(message),
        ErrorKind::Wrong => WrongAnswerError::new_err(message),
        _ => MachineError::new_err(message),
    }
}

/// A timeout in seconds, and the bytes by which the process may grow.
#[derive(Clone, Copy, Default, FromPyObject)]
pub struct Limits(pub Option<f64>, pub Option<u64>);

impl Limits {
    fn budget(self) -> Result<Budget> {
        let Self(timeout, memory) = self;
        let mut budget = Budget::default();
        if let Some(seconds) = timeout {
            budget = budget.within(Budget::timeout_of(seconds)?);
        }
        Ok(memory.map_or(budget.clone(), |bytes| budget.with_memory(bytes)))
    }
}

/// Work that sends items. Dropping it cancels the work, which then frees its memory.
pub struct Background<T> {
    /// `None` follows the last item, so that a thread that panicked is told from one that finished.
    items: Mutex<Option<Receiver<Result<Option<T>>>>>,
    budget: Budget,
    /// What the process held at the start, if the memory is limited.
    held_before: Option<u64>,
}

impl<T: Send + 'static> Background<T> {
    pub fn start<F>(limits: Limits, work: F) -> PyResult<Self>
    where
        F: FnOnce(Budget, &mut dyn FnMut(T) -> ControlFlow<()>) -> Result<()> + Send + 'static,
    {
        let (budget, held_before) =
            (limits.budget().map_err(raise)?, limits.1.map(|_| os::held_bytes()));
        let (sender, items) = mpsc::sync_channel(ITEMS_AHEAD);
        let for_work = budget.clone();
        let thread = os::spawn(move || {
            let ending = work(for_work, &mut |item| match sender.send(Ok(Some(item))) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            });
            sender.send(ending.map(|()| None)).ok();
        });
        thread.map_err(raise)?;
        Ok(Self { items: Mutex::new(Some(items)), budget, held_before })
    }

    /// The next item, or nothing after the last.
    pub fn next(&self, py: Python) -> PyResult<Option<T>> {
        loop {
            if let Some(item) = py.detach(|| self.wait_a_moment()) {
                return item.map_err(raise);
            }
            if let Err(interruption) = py.check_signals() {
                self.budget.cancel("interrupted");
                return Err(interruption);
            }
            let grown = self.held_before.map(|before| os::held_bytes().saturating_sub(before));
            if grown.is_some_and(|bytes| bytes > self.budget.memory()) {
                self.budget.stop_at(self.budget.out_of_memory());
            }
        }
    }

    fn wait_a_moment(&self) -> Option<Result<Option<T>>> {
        let mut items = self.items.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let item = match items.as_ref().map_or(Ok(Ok(None)), |items| items.recv_timeout(TICK)) {
            Ok(item) => item,
            Err(RecvTimeoutError::Timeout) => return None,
            Err(RecvTimeoutError::Disconnected) => Err(Error::bug()),
        };
        if !matches!(item, Ok(Some(_))) {
            *items = None;
        }
        Some(item)
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        self.budget.cancel("nobody waits for the work any more");
    }
}

/// Does `work` in the background, and gives what comes of it.
pub fn wait_for<T: Send + 'static>(
    py: Python,
    limits: Limits,
    work: impl FnOnce(Budget) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let work = Background::start(limits, |budget, send| work(budget).map(|done| _ = send(done)))?;
    work.next(py)?.ok_or_else(|| raise(Error::bug()))
}
