//! The smallest statements about a solution.

use std::fmt;

use itertools::Itertools;

use crate::{Error, Result};

/// A statement such as `spin(4, 0)`, with every name among its arguments turned into a number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Atom {
    /// What stands before the parenthesis in its [signature](Vocabulary::signatures).
    pub name: &'static str,
    /// Its arguments, as [`Vocabulary::resolve`] gave them.
    pub numbers: Vec<usize>,
}

impl fmt::Display for Atom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.name, self.numbers.iter().format(", "))
    }
}

/// An argument of an atom, as it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// A whole number from 0.
    Number(usize),
    /// What stood in quotes.
    Name(String),
}

impl Argument {
    /// The argument, which must be a number. `what` is its noun, such as `minute`.
    pub fn number(&self, what: &str) -> Result<usize> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Name(_) => Err(Error::input(format!("the {what} must be a number"))),
        }
    }

    /// The argument, which must be a number below `count`. `what` is its noun, such as `row`.
    pub fn below(&self, count: usize, what: &str) -> Result<usize> {
        let number = self.number(what)?;
        let range = match count {
            _ if number < count => return Ok(number),
            0 => "there are none here".to_owned(),
            1 => "here it can only be 0".to_owned(),
            _ => format!("here they go from 0 to {}", count - 1),
        };
        Err(Error::input(format!("there is no {what} {number}; {range}")))
    }
}

/// What the parser must know of a puzzle's atoms.
pub trait Vocabulary {
    /// Each form of atom, such as `visits(ROW, COLUMN)`. A name may have forms of several lengths.
    fn signatures(&self) -> &'static [&'static str];

    /// The number for the argument that follows the `earlier` ones in an atom called `name`. The
    /// atom has as many arguments as one of its signatures. An error is shown at the argument.
    fn resolve(&self, name: &str, earlier: &[usize], argument: &Argument) -> Result<usize>;
}
