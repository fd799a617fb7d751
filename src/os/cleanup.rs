//! Cleaning up when the program exits under a job that is still running.
//!
//! Temporary files and child processes clean up when dropped, but such a job drops nothing. So each
//! also registers an action here, which [`abandon`] runs.

use std::io;
use std::sync::{Arc, Mutex};

use crate::base::lock;

type Action = Arc<dyn Fn() + Send + Sync>;

static ACTIONS: Mutex<Vec<Action>> = Mutex::new(Vec::new());

/// An action stays registered until this is dropped.
pub(super) struct Cleanup(Action);

/// Runs `create`, which gives a thing and the action that cleans it up. The list is locked
/// meanwhile, so that [`abandon`] cannot miss the thing.
pub(super) fn register<T, F: Fn() + Send + Sync + 'static>(
    create: impl FnOnce() -> io::Result<(T, F)>,
) -> io::Result<(T, Cleanup)> {
    let mut actions = lock(&ACTIONS);
    let (thing, action) = create()?;
    let action: Action = Arc::new(action);
    actions.push(action.clone());
    Ok((thing, Cleanup(action)))
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        lock(&ACTIONS).retain(|action| !Arc::ptr_eq(action, &self.0));
    }
}

/// Ends every child process and removes every temporary file. Other threads block for good when
/// they next touch one, so the caller must exit.
pub fn abandon() {
    let actions = lock(&ACTIONS);
    for action in actions.iter().rev() {
        action();
    }
    std::mem::forget(actions);
}
