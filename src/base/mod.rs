//! What every layer uses: errors, rules, random numbers and cubes.

pub mod at_most_one;
pub mod cube;
pub mod difficulty;
pub mod error;
pub mod estimate;
pub mod locks;
pub mod plain;
pub mod random;
pub mod recipe;
pub mod rule;
pub mod rules;
pub mod strategy;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// What a solution costs: minutes, heat or steps.
pub type Cost = u64;

/// Locks data that stays consistent even if a thread panics while holding it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
