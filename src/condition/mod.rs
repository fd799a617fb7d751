//! Conditions: statements about a solution, such as `visits(4, 1) and not visits(2, 3)`.
//!
//! One language serves every puzzle. A puzzle supplies only its [`Atom`]s, through
//! [`Atoms`](crate::puzzle::Atoms), and [`Formula::require`](crate::sat::Formula::require) turns a
//! condition into clauses.

mod atom;
mod expression;
mod list;
mod parse;

pub use atom::{Argument, Atom, Vocabulary};
pub use expression::Expression;
pub use list::{Conditions, Conflict};
pub(crate) use parse::parse;
