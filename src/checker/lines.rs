//! Reading evidence line by line, within the limits on time and memory.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::str::FromStr;

use crate::input::text_stream;
use crate::os::open_file;
use crate::{Budget, Error, Result};

/// Enough for a cube, or a clause that blocks one, over the largest maze.
const MAX_LINE_BYTES: u64 = 256 << 20;
const PIECE_BYTES: u64 = 1 << 16;

/// The lines of a file, each of which must be whole.
pub struct Lines {
    file: Box<dyn BufRead>,
    budget: Budget,
    /// How many have been read.
    pub read: u64,
    ended: bool,
}

impl Lines {
    /// Runs `check` on the file at `path`, and names the file and the line in its errors.
    pub fn check<T>(
        path: &Path,
        budget: &Budget,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let file = open_file(path).map(BufReader::new).map(text_stream);
        let file = Box::new(file.map_err(|cause| Error::reading(path.display(), &cause))?);
        let mut lines = Self { file, budget: budget.clone(), read: 0, ended: false };
        check(&mut lines).map_err(|error| match lines.read {
            line if line == 0 || lines.ended => error.context(path.display()),
            line => error.context(format_args!("{}, line {line}", path.display())),
        })
    }

    fn read_line(&mut self) -> Result<Option<String>> {
        let mut line = Vec::new();
        while line.last() != Some(&b'\n') {
            self.budget.check()?;
            // A parsed line takes some times the room of its text.
            self.budget.reserve(4 * line.len() as u64, "a line")?;
            if line.len() as u64 > MAX_LINE_BYTES {
                return Err(Error::input(format!("a line is over {MAX_LINE_BYTES} bytes long")));
            }
            let piece = self.file.by_ref().take(PIECE_BYTES).read_until(b'\n', &mut line);
            if piece.map_err(|cause| Error::reading("it", &cause))? == 0 {
                break;
            }
        }
        self.ended = line.is_empty();
        self.read += u64::from(!self.ended);
        match String::from_utf8(line) {
            _ if self.ended => Ok(None),
            Ok(line) if !line.contains(['\0', '\u{FFFD}']) => Ok(Some(line)),
            _ => Err(Error::input("this is not text")),
        }
    }
}

impl Iterator for Lines {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Result<String>> {
        let whole = |line: String| match line.ends_with('\n') {
            true => Ok(line),
            false => Err(Error::wrong("it is cut short within this line")),
        };
        self.read_line().transpose().map(|line| line.and_then(whole))
    }
}

/// A word of the evidence as a number.
pub fn number<T: FromStr>(word: &str) -> Result<T> {
    word.parse().map_err(|_| Error::input(format!("\"{word:.24}\" is not a number that fits here")))
}
