//! The text of one input file.

use std::fmt::Display;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Mutex;

use bytesize::ByteSize;
use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::base::lock;
use crate::os::{file_length, open_file};
use crate::plain;
use crate::{Error, Location, Result};

/// A named text, cleaned of what editors and pastes add: a byte order mark, carriage returns and
/// code fences. Line numbers stay those of the file.
#[derive(Debug)]
pub struct Source {
    name: String,
    text: String,
    warnings: Mutex<Vec<String>>,
}

/// A line that is not blank.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Line<'a> {
    /// Its number in the file, from 1.
    pub number: usize,
    /// Its text, without space at either end.
    pub text: &'a str,
}

/// A file that need not fit in memory, decoded as [`Source::read`] does. Stray bytes become U+FFFD.
pub(crate) fn text_stream(bytes: impl Read) -> impl BufRead {
    let mut decoder = DecodeReaderBytesBuilder::new();
    BufReader::new(decoder.encoding(Some(UTF_8)).bom_override(true).build(bytes))
}

fn is_fence(line: &str) -> bool {
    let line = line.trim();
    (line.starts_with("```") || line.starts_with("~~~"))
        && line.trim_start_matches(['`', '~']).trim_start().chars().all(char::is_alphanumeric)
}

impl Source {
    pub(crate) const MAX_BYTES: u64 = 1 << 30;

    /// Wraps text. Errors in it will carry `name`.
    pub fn new(name: &str, text: &str) -> Self {
        Self::cleaning(name, text.to_owned())
    }

    /// Copies the text only if there is something to take out of it.
    fn cleaning(name: &str, mut text: String) -> Self {
        const DOS_END_OF_FILE: char = '\u{1A}';
        text.drain(..text.len() - text.trim_start_matches('\u{FEFF}').len());
        text.truncate(text.trim_end_matches(DOS_END_OF_FILE).len());
        for ending in ["\r\n", "\r"] {
            if text.contains(ending) {
                text = text.replace(ending, "\n");
            }
        }
        if text.contains("```") || text.contains("~~~") {
            let mut lines = text.split('\n').map(|line| if is_fence(line) { "" } else { line });
            text = lines.join("\n");
        }
        Self { name: plain(name).into_owned(), text, warnings: Mutex::default() }
    }

    /// Reads up to 1 GiB of UTF-8, or of UTF-16 that starts with a byte order mark.
    pub fn read(name: &str, reader: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = reader.take(Self::MAX_BYTES + 1).read_to_end(&mut bytes);
        read.map_err(|cause| Error::reading(name, &cause))?;
        Self::check_size(name, bytes.len() as u64)?;
        let (text, _, is_malformed) = UTF_8.decode(&bytes);
        if is_malformed {
            let line = 1 + text.lines().take_while(|line| !line.contains('\u{FFFD}')).count();
            let cause = "this is not UTF-8, nor UTF-16 with a byte order mark";
            return Err(Error::input(format!("{name}, line {line}: {cause}")));
        }
        let text = text.into_owned();
        drop(bytes);
        Ok(Self::cleaning(name, text))
    }

    /// Fails if a file of so many bytes is more than [`read`](Self::read) takes.
    pub fn check_size(name: &str, bytes: u64) -> Result<()> {
        if bytes > Self::MAX_BYTES {
            let limit = ByteSize(Self::MAX_BYTES);
            return Err(Error::limit(format!(
                "{name} is larger than the file size limit of {limit}"
            )));
        }
        Ok(())
    }

    /// Reads the file at `path`, as [`read`](Self::read) does.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let file = open_file(path.as_ref()).map_err(|cause| Error::reading(&name, &cause))?;
        Self::check_size(&name, file_length(path.as_ref()))?;
        Self::read(&name, file)
    }

    /// The name that errors carry.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text, with `\n` between lines.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The lines that are not blank.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> + Clone {
        let mut start = 0;
        let ends = memchr::memchr_iter(b'\n', self.text.as_bytes()).chain([self.text.len()]);
        ends.zip(1..).filter_map(move |(end, number)| {
            let text = self.text[start..end].trim();
            start = end + 1;
            (!text.is_empty()).then_some(Line { number, text })
        })
    }

    /// Enough of the [lines](Self::lines) to tell the kind of a text of any size: the first 40,
    /// and up to 16 spread over the rest, each cut to 120 bytes.
    pub fn sample(&self) -> impl Iterator<Item = &str> + Clone {
        fn split_line(text: &str) -> (&str, &str) {
            text.split_at(memchr::memchr(b'\n', text.as_bytes()).unwrap_or(text.len()))
        }
        let mut rest = self.text.as_str();
        (0..).map_while(move |index| {
            if index >= 40 {
                rest = split_line(&rest[rest.ceil_char_boundary(self.text.len() / 16)..]).1;
            }
            let line;
            (line, rest) = split_line(rest.trim_start());
            (!line.is_empty()).then(|| line[..line.floor_char_boundary(120)].trim_end())
        })
    }

    /// The text from `part` on, where `part` is a slice of [`text`](Self::text).
    pub(crate) fn text_from(&self, part: &str) -> &str {
        &self.text[self.offset(part)..]
    }

    pub(super) fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr())
    }

    /// An input error that points at `part`, which is a slice of [`text`](Self::text).
    pub fn error_at(&self, part: &str, message: impl Display) -> Error {
        self.locate(part, Error::input(message))
    }

    /// Makes any error point at `part`, which is a slice of [`text`](Self::text).
    pub fn locate(&self, part: &str, error: Error) -> Error {
        error.at(self.location(part))
    }

    /// The empty slice after the last thing in the text, to point at when something is missing.
    pub fn end(&self) -> &str {
        let text = self.text.trim_end();
        &text[text.len()..]
    }

    /// Notes something about `part` that the user should know, though it is no error.
    pub fn warn(&self, part: &str, message: impl Display) {
        let line = self.location(part).line;
        let warning = format!("{}, line {line}: {}", self.name, plain(&message.to_string()));
        lock(&self.warnings).push(warning);
    }

    /// The warnings of the parsers that have read this text since the last call.
    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.warnings))
    }

    fn location(&self, part: &str) -> Location {
        const CONTEXT: usize = 36;
        let (before, after) =
            self.text.split_at_checked(self.offset(part)).unwrap_or(("", &self.text));
        let line = 1 + memchr::memchr_iter(b'\n', before.as_bytes()).count();
        let before = before.rsplit('\n').next().unwrap_or_default();
        let after = after.split('\n').next().unwrap_or_default();
        let column = 1 + before.chars().count();

        let shown = |text: &str| plain(&text.replace('\t', " ")).into_owned();
        let before = match before.char_indices().nth_back(CONTEXT) {
            Some((cut, _)) => format!("...{}", shown(&before[cut..])),
            None => shown(before),
        };
        let after = match after.char_indices().nth(CONTEXT) {
            Some((cut, _)) => format!("{}...", shown(&after[..cut])),
            None => shown(after),
        };
        let (gutter, indent) = (line.to_string().len(), before.width());
        let excerpt = format!("  {line} | {before}{after}\n  {:gutter$} | {:indent$}^", "", "");
        Location { file: self.name.clone(), line, column, excerpt }
    }
}
