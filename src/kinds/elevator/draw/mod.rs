//! Showing a facility and a plan.

mod picture;
mod scene;
mod terminal;

pub(super) use self::picture::{both, picture};
pub(super) use self::terminal::terminal;
