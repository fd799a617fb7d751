//! Standard output for results, standard error for everything else.

mod flags;
pub mod stdout;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use puzzlesat::os::PendingFile;
pub use puzzlesat::os::is_standard_stream;
use puzzlesat::{Error, ErrorKind, Result, Style, Tint};
pub use puzzlesat::{counted, rough};
use serde::Serialize;

pub use self::flags::{learn_flags, with_flags};

fn style_for(choice: ColorChoice) -> Style {
    let mut style = Style::default();
    style.colour = choice != ColorChoice::Never;
    style
}

/// The style for standard output: colour only on a terminal, and not under `NO_COLOR`.
pub fn style() -> Style {
    let mut style = style_for(AutoStream::choice(&io::stdout()));
    if let Some((width, _)) = terminal_size::terminal_size_of(io::stdout()) {
        style.width = usize::from(width.0).max(40);
    }
    style
}

/// Writes to standard output at once. A limit never cuts one of these lines. A closed pipe is an
/// error, which ends a stream.
pub fn stream(bytes: &[u8]) -> Result<()> {
    stdout::write(bytes).map_err(|cause| Error::writing("the output", &cause))
}

/// Prints a result. If nobody reads it, the exit status still tells the verdict.
pub fn print(text: &str) -> Result<()> {
    match stream(text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::ClosedPipe => Ok(()),
        outcome => outcome,
    }
}

pub fn json_line(value: &impl Serialize) -> Result<String> {
    let json =
        serde_json::to_string(value).map_err(|cause| Error::writing("JSON", &cause.into()))?;
    Ok(json + "\n")
}

/// Writes a whole file or none of it; `-` is standard output.
pub fn save(path: &Path, text: &str) -> Result<()> {
    if is_standard_stream(path) {
        print(text)
    } else {
        PendingFile::create(path)?.commit_text(text)
    }
}

/// Fails at once if the picture could not be saved beside the result.
pub fn check_svg(path: Option<&Path>, input: &Path) -> Result<()> {
    if path.is_some_and(is_standard_stream) {
        return Err(Error::input("standard output is taken by the result; give --svg a file"));
    }
    path.map_or(Ok(()), |path| puzzlesat::os::check_picture(path, &[input]))
}

fn tell(tint: Tint, label: &str, message: impl Display) {
    let label = style_for(AutoStream::choice(&io::stderr())).paint(tint, label);
    writeln!(io::stderr(), "{label} {}", with_flags(&message.to_string())).ok();
}

pub fn note(message: impl Display) {
    tell(Tint::Strong, "note:", message);
}

pub fn warning(message: impl Display) {
    tell(Tint::Route, "warning:", message);
}

pub fn error(message: impl Display) {
    tell(Tint::Bad, "error:", message);
}

/// A time with three digits and a fitting unit.
pub fn time(seconds: f64) -> String {
    let (value, unit) = match seconds {
        ..0.000_999_5 => (seconds * 1e6, "µs"),
        ..0.999_5 => (seconds * 1e3, "ms"),
        _ => (seconds, "s"),
    };
    format!("{} {unit}", three_digits(value))
}

pub fn three_digits(value: f64) -> String {
    match value {
        ..9.995 => format!("{value:.2}"),
        ..99.95 => format!("{value:.1}"),
        _ => grouped(value.round() as u64),
    }
}

/// A number with commas between thousands.
pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}
