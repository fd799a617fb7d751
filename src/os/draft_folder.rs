//! Files that enter a folder together or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::TempDir;

use super::cleanup::{Cleanup, register};
use crate::{Error, Result};

/// What has a name in a folder. A link is not followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Entry {
    Absent,
    File,
    /// An ordinary file into which standard output or standard error is redirected.
    Redirection,
    /// A link, a folder, a pipe or a device.
    Other,
}

impl Entry {
    pub fn at(path: &Path) -> io::Result<Self> {
        match fs::symlink_metadata(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Self::Absent),
            Err(cause) => Err(cause),
            Ok(entry) if !entry.is_file() => Ok(Self::Other),
            Ok(_) => {
                let mut streams = [Handle::stdout(), Handle::stderr()].into_iter().flatten();
                let is_redirection =
                    Handle::from_path(path).is_ok_and(|file| streams.any(|stream| stream == file));
                Ok(if is_redirection { Self::Redirection } else { Self::File })
            }
        }
    }
}

/// A hidden folder of drafts, which is removed when dropped.
pub(crate) struct DraftFolder {
    drafts: TempDir,
    _cleanup: Cleanup,
}

impl DraftFolder {
    /// For files that will go into `folder`, which need not exist and is not created yet.
    pub fn create(folder: &Path) -> Result<Self> {
        let made = register(|| {
            // Renaming works only within one file system.
            let folder = std::path::absolute(folder)?;
            let nearest = folder.ancestors().find(|it| it.exists()).unwrap_or(&folder);
            let drafts = TempDir::with_prefix_in(".puzzlesat-", nearest)?;
            let path = drafts.path().to_owned();
            Ok((drafts, move || drop(fs::remove_dir_all(&path))))
        });
        let (drafts, _cleanup) = made.map_err(|cause| Error::writing(folder.display(), &cause))?;
        Ok(Self { drafts, _cleanup })
    }

    /// Where the drafts are, under the names that they will keep.
    pub fn path(&self) -> &Path {
        self.drafts.path()
    }

    /// Takes the files `old` out of `folder` and moves the drafts `new` in. No other file is
    /// replaced, and after a failure the folder has the files that it had.
    pub fn commit(self, folder: &Path, old: &[&str], new: &[&str]) -> Result<()> {
        let mut moves = Vec::new();
        for name in old {
            moves.push((folder.join(name), self.path().join(format!("{name}.old"))));
        }
        for name in new {
            moves.push((self.path().join(name), folder.join(name)));
        }
        let commit = || {
            for name in new {
                File::options().write(true).open(self.path().join(name))?.sync_all()?;
            }
            // While this holds the list of cleanups, a signal or a timeout has to wait.
            register(|| {
                fs::create_dir_all(folder)?;
                move_all_or_none(&moves).map(|()| ((), || {}))
            })
        };
        commit().map(drop).map_err(|cause| Error::writing(folder.display(), &cause))
    }
}

fn move_all_or_none(moves: &[(PathBuf, PathBuf)]) -> io::Result<()> {
    for (done, (from, to)) in moves.iter().enumerate() {
        let moved = match fs::symlink_metadata(to) {
            Ok(_) => Err(io::Error::other(format!("{} is in the way", to.display()))),
            Err(_) => fs::rename(from, to),
        };
        if moved.is_err() {
            for (from, to) in moves[..done].iter().rev() {
                fs::rename(to, from).ok();
            }
            return moved;
        }
    }
    Ok(())
}

/// Appends `line` to a file, unless that is its last line already.
pub(crate) fn end_with_line(path: &Path, line: &str) -> io::Result<()> {
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    let (wanted, mut ending) = (format!("\n{line}\n").into_bytes(), Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(wanted.len() as u64)))?;
    file.read_to_end(&mut ending)?;
    if ending == wanted || ending == wanted[1..] { Ok(()) } else { file.write_all(&wanted[1..]) }
}
