//! Work on several threads.

use std::ops::ControlFlow;
use std::panic::resume_unwind;
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};

use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::{Budget, Error, Result};

/// The searches recurse, and a thread's usual stack is too small for the largest puzzles.
const STACK_BYTES: usize = 16 << 20;

/// Runs both at the same time, even on one core, so that they can race.
pub fn join<A, B: Send>(first: impl FnOnce() -> A, second: impl FnOnce() -> B + Send) -> (A, B) {
    thread::scope(|scope| {
        let second = scope.spawn(second);
        (first(), second.join().unwrap_or_else(|panic| resume_unwind(panic)))
    })
}

/// Runs `job` for each index below `count` on all cores, starting them in order.
pub fn map<T: Send>(count: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let mut results: Vec<_> = (0..count).par_bridge().map(|index| (index, job(index))).collect();
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// How many jobs [`map`] runs at a time.
pub fn threads() -> usize {
    rayon::current_num_threads()
}

/// Starts `job` on a thread of its own.
pub fn spawn(job: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>> {
    let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(job);
    thread.map_err(|cause| Error::limit(format!("the system's limits allow no thread: {cause}")))
}

/// The items of a producer that calls back, as an iterator. The producer runs on a thread of its
/// own, a few items ahead. Dropping the iterator cancels it and waits until it has ended.
pub struct Stream<T> {
    items: Option<Receiver<Result<T>>>,
    producer: Option<JoinHandle<()>>,
    budget: Budget,
}

impl<T: Send + 'static> Stream<T> {
    const ITEMS_AHEAD: usize = 64;

    /// Starts `produce` with a budget that ends when `budget` does or the stream is dropped. If it
    /// fails, its error is the last item.
    pub fn new<F>(budget: &Budget, produce: F) -> Result<Self>
    where
        F: FnOnce(Budget, &mut dyn FnMut(T) -> ControlFlow<()>) -> Result<()> + Send + 'static,
    {
        let budget = budget.child();
        let (sender, items) = mpsc::sync_channel(Self::ITEMS_AHEAD);
        let for_producer = budget.clone();
        let producer = spawn(move || {
            let mut send = |item| match sender.send(Ok(item)) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            };
            if let Err(error) = produce(for_producer, &mut send) {
                sender.send(Err(error)).ok();
            }
        })?;
        Ok(Self { items: Some(items), producer: Some(producer), budget })
    }
}

impl<T> Iterator for Stream<T> {
    type Item = Result<T>;

    fn next(&mut self) -> Option<Result<T>> {
        if let Ok(item) = self.items.as_ref()?.recv() {
            return Some(item);
        }
        // A producer that panicked must not pass for one that has listed everything.
        self.producer.take()?.join().unwrap_or_else(|panic| resume_unwind(panic));
        None
    }
}

impl<T> Drop for Stream<T> {
    fn drop(&mut self) {
        self.budget.cancel("nobody reads the items any more");
        self.items = None;
        if let Some(producer) = self.producer.take() {
            producer.join().ok();
        }
    }
}
