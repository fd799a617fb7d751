//! Temporary folders, and the files in them.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use tempfile::TempDir;

use super::cleanup::{Cleanup, register};
use crate::{Error, Result};

/// A temporary folder, which is removed when dropped.
pub struct Folder {
    folder: TempDir,
    _cleanup: Cleanup,
}

impl Folder {
    /// Creates it in the system's place for temporary files.
    pub fn create() -> Result<Self> {
        let made = register(|| {
            let folder = TempDir::with_prefix("puzzlesat-")?;
            let path = folder.path().to_owned();
            Ok((folder, move || drop(fs::remove_dir_all(&path))))
        });
        let (folder, _cleanup) = made.map_err(|e| Error::writing("a temporary folder", &e))?;
        Ok(Self { folder, _cleanup })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Creates or empties a temporary file. An output needs a [`PendingFile`] instead.
pub(crate) fn create_file(path: &Path) -> io::Result<impl Write + use<>> {
    Ok(BufWriter::with_capacity(1 << 16, File::create(path)?))
}

pub(crate) fn open_file(path: &Path) -> io::Result<impl Read + use<>> {
    File::open(path)
}

/// The length of a file, or 0 if there is none.
pub(crate) fn file_length(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |file| file.len())
}
