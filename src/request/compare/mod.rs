//! Solving puzzles in several ways, to see that the answers agree and what each way takes.
//!
//! A [`Comparison`] gives a [`Row`] for each file and [`Contender`]. Each row is read and solved
//! by a [worker](super::Worker): a program of your choice, which hands its last argument to [`Task`].

mod comparison;
mod row;

pub use comparison::{Compared, Comparison};
pub use row::{Contender, Row, faults};

pub use super::worker::Task;
