//! The one error type. Its kind decides the command's exit status.

use std::{fmt, io};

use serde::{Deserialize, Serialize};

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// Bad input or usage.
    Input,
    /// A time, memory or size limit stopped the work.
    Limit,
    /// A wrong answer was caught: a broken rule, or a solver that crashed or lied.
    Wrong,
    /// The machine got in the way: no such solver, a full disk.
    Machine,
    /// Whoever read the output has stopped reading.
    ClosedPipe,
}

/// Which limit or which misbehaviour an [`Error`] comes of, where a program may want to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// The time was up.
    Timeout,
    /// The memory was used up, or would have been.
    Memory,
    /// A solver, or the process of a comparison's row, died.
    Crash,
}

/// A place in an input file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// The name that the file was opened under.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The character in the line, from 1.
    pub column: usize,
    /// Two lines of text: the input around the place, and a pointer below it.
    pub excerpt: String,
}

/// What went wrong, and where in the input if that is known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Details {
    kind: ErrorKind,
    cause: Option<Cause>,
    message: String,
    location: Option<Location>,
}

impl Error {
    fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        // Messages quote the input, which must not reach a terminal as control codes.
        let message = crate::plain(&message.to_string()).into_owned();
        Self(Box::new(Details { kind, cause: None, message, location: None }))
    }

    /// Bad input or usage. [`Source::error_at`](crate::Source::error_at) adds the place.
    pub fn input(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// A limit was reached. The message names it.
    pub fn limit(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    /// A solution breaks a rule, or a solver misbehaved.
    pub fn wrong(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Wrong, message)
    }

    /// A job panicked.
    pub fn bug() -> Self {
        Self::wrong("puzzlesat has a bug; please report it with the input")
    }

    /// The machine got in the way.
    pub fn machine(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Machine, message)
    }

    /// A failure to write `what`.
    pub fn writing(what: impl fmt::Display, cause: &io::Error) -> Self {
        let kind = match cause.kind() {
            io::ErrorKind::BrokenPipe => ErrorKind::ClosedPipe,
            _ => ErrorKind::Machine,
        };
        Self::new(kind, format_args!("cannot write {what}: {cause}"))
    }

    /// A failure to read the input file `what`.
    pub fn reading(what: impl fmt::Display, cause: &io::Error) -> Self {
        Self::input(format_args!("cannot read {what}: {cause}"))
    }

    /// This error, put down to `cause`.
    #[must_use]
    pub fn caused_by(mut self, cause: Cause) -> Self {
        self.0.cause = Some(cause);
        self
    }

    pub(crate) fn at(mut self, location: Location) -> Self {
        self.0.location = Some(location);
        self
    }

    /// Puts `context` and a colon before the message.
    pub(crate) fn context(mut self, context: impl fmt::Display) -> Self {
        let context = context.to_string();
        self.0.message = format!("{}: {}", crate::plain(&context), self.0.message);
        self
    }

    /// Puts the lines of `details` below the message.
    pub(crate) fn with_details(mut self, details: &str) -> Self {
        for line in details.lines() {
            self.0.message += &format!("\n{}", crate::plain(line));
        }
        self
    }

    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What it comes of, if that is one of the causes that have a name.
    pub fn cause(&self) -> Option<Cause> {
        self.0.cause
    }

    /// What went wrong, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The place in the input.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    pub(crate) fn is_limit(&self) -> bool {
        self.kind() == ErrorKind::Limit
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = self.message();
        match self.location() {
            Some(Location { file, line, column, excerpt }) => {
                write!(f, "{file}, line {line}, column {column}: {message}\n{excerpt}")
            }
            None => f.write_str(message),
        }
    }
}

impl std::error::Error for Error {}
