//! The files that a job reads, which may be standard input or a pipe.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::output::{check_output, is_standard_stream};
use super::parallel;
use crate::{Budget, Error, Result};

/// An open input.
pub struct InputFile {
    /// What messages call it.
    pub name: String,
    /// Its bytes.
    pub reader: Box<dyn Read>,
    /// How many they are, unless it is a stream.
    pub length: Option<u64>,
}

impl InputFile {
    /// What messages call the input at `path`.
    pub fn name_of(path: &Path) -> String {
        if is_standard_stream(path) { "standard input".into() } else { path.display().to_string() }
    }

    /// Opens a file, or standard input for `-`. One that standard output writes to is refused.
    pub fn open(path: &Path) -> Result<Self> {
        check_output(Path::new("-"), &[path])?;
        let name = Self::name_of(path);
        if is_standard_stream(path) {
            return Ok(Self { name, reader: Box::new(io::stdin()), length: None });
        }
        let file = File::open(path).map_err(|cause| Error::reading(&name, &cause))?;
        let length = file.metadata().ok().filter(|file| file.is_file()).map(|file| file.len());
        Ok(Self { name, reader: Box::new(file), length })
    }

    /// A file that can be read again and again: `path` itself, or for a pipe a `copy` of its first
    /// `most_bytes`.
    pub fn rereadable(
        path: &Path,
        copy: PathBuf,
        most_bytes: u64,
        budget: &Budget,
    ) -> Result<PathBuf> {
        if path.is_file() && !is_standard_stream(path) {
            return Ok(path.to_owned());
        }
        // A read cannot be interrupted, so it has a thread, which is left waiting on a silent pipe.
        let (sender, receiver) = mpsc::channel();
        let path = path.to_owned();
        parallel::spawn(move || _ = sender.send(Self::copy(&path, copy, most_bytes)))?;
        loop {
            match receiver.recv_timeout(Duration::from_millis(20)) {
                Err(RecvTimeoutError::Timeout) => budget.check()?,
                copied => return copied.map_err(Error::machine)?,
            }
        }
    }

    fn copy(from: &Path, to: PathBuf, most_bytes: u64) -> Result<PathBuf> {
        let unwritten = |cause| Error::writing("a temporary file", &cause);
        let input = Self::open(from)?;
        let mut copy = File::create(&to).map_err(unwritten)?;
        match io::copy(&mut input.reader.take(most_bytes), &mut copy) {
            Ok(_) => Ok(to),
            Err(cause) => Err(match cause.kind() {
                io::ErrorKind::StorageFull | io::ErrorKind::FileTooLarge => unwritten(cause),
                _ => Error::reading(&input.name, &cause),
            }),
        }
    }
}
