//! Writing an output so that no file is lost: it appears whole or not at all, and never replaces
//! an input.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::cleanup::{Cleanup, register};
use crate::{Error, Result};

/// An output file that takes its name only once it is whole.
pub struct PendingFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// Absent for a device, a pipe or an open descriptor, which is written in place.
    draft: Option<(NamedTempFile, Cleanup)>,
}

impl PendingFile {
    /// Starts a draft beside `path`. A file already at `path` stays as it is until the commit.
    pub fn create(path: &Path) -> Result<Self> {
        Self::open(path).map_err(|cause| Error::writing(path.display(), &cause))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let path = match Destination::of(path)? {
            Destination::File(path) => path,
            Destination::Stream(stream) => {
                let writer = BufWriter::new(stream.open()?);
                return Ok(Self { path: path.into(), writer, draft: None });
            }
        };
        let folder = path.parent().ok_or(io::ErrorKind::InvalidFilename)?;
        let (draft, cleanup) = register(|| {
            let mut builder = tempfile::Builder::new();
            let create = |name: &Path| File::create_new(name);
            let draft = builder.prefix(".puzzlesat-").make_in(folder, create)?;
            let draft_path = draft.path().to_owned();
            Ok((draft, move || drop(fs::remove_file(&draft_path))))
        })?;
        if let Ok(existing) = fs::metadata(&path) {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        let writer = BufWriter::with_capacity(1 << 16, draft.as_file().try_clone()?);
        Ok(Self { path, writer, draft: Some((draft, cleanup)) })
    }

    /// Gives the draft its name.
    pub fn commit(mut self) -> Result<()> {
        let mut finish = || -> io::Result<()> {
            self.writer.flush()?;
            if let Some((draft, _cleanup)) = self.draft.take() {
                draft.as_file().sync_all()?;
                draft.persist(&self.path)?;
            }
            Ok(())
        };
        finish().map_err(|cause| Error::writing(self.path.display(), &cause))
    }

    /// Writes `text` as the whole file and commits it.
    pub fn commit_text(mut self, text: &str) -> Result<()> {
        self.write_all(text.as_bytes()).map_err(|e| Error::writing(self.path.display(), &e))?;
        self.commit()
    }
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Makes a folder for outputs, and any above it, unless it is there.
pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| Error::writing(path.display(), &cause))
}

/// Whether the path is `-`, which stands for standard input or standard output.
pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// Where an output's path leads.
enum Destination {
    /// An ordinary file to create or replace, with all links followed, so that they stay links.
    File(PathBuf),
    Stream(Stream),
}

/// An output that is written in place, and never replaced or truncated.
enum Stream {
    /// One that this process was started with, as `/dev/stdout` or `/dev/fd/3` names it.
    #[cfg(unix)]
    Descriptor(std::os::fd::RawFd),
    /// A device, a named pipe, or a descriptor of another process.
    Special(PathBuf),
}

impl Destination {
    fn of(path: &Path) -> io::Result<Self> {
        const MOST_LINKS: usize = 40;
        let mut path = std::path::absolute(path)?;
        // Links are followed one at a time, because a descriptor's link leads on to its file.
        for _ in 0..MOST_LINKS {
            let folder = fs::canonicalize(path.parent().ok_or(io::ErrorKind::IsADirectory)?)?;
            #[cfg(unix)]
            if let Some(stream) = Stream::descriptor(&folder, &path) {
                return Ok(Self::Stream(stream));
            }
            match fs::read_link(&path) {
                Ok(target) => path = folder.join(target),
                Err(_) if fs::metadata(&path).is_ok_and(|existing| !existing.is_file()) => {
                    return Ok(Self::Stream(Stream::Special(path)));
                }
                Err(_) => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other("its links go round in a circle"))
    }
}

impl Stream {
    #[cfg(unix)]
    fn descriptor(folder: &Path, path: &Path) -> Option<Self> {
        let number = path.file_name()?.to_str()?.parse().ok()?;
        if fs::canonicalize("/dev/fd").is_ok_and(|own| own == folder) {
            return Some(Self::Descriptor(number));
        }
        (folder.starts_with("/proc") && folder.ends_with("fd")).then(|| Self::Special(path.into()))
    }

    fn open(&self) -> io::Result<File> {
        match self {
            // A copy shares the position, so what others write before and after stays whole.
            #[cfg(unix)]
            // SAFETY: `fcntl` takes any number, and nothing else owns the copy that it makes.
            Self::Descriptor(number) => unsafe {
                match libc::fcntl(*number, libc::F_DUPFD_CLOEXEC, 0) {
                    -1 => Err(io::Error::last_os_error()),
                    copy => Ok(std::os::fd::FromRawFd::from_raw_fd(copy)),
                }
            },
            Self::Special(path) => File::options().append(true).open(path),
        }
    }
}

/// The ordinary file at `path`, or behind `standard` for `-`. A terminal may well be both an input
/// and an output, and opening a named pipe would wait.
fn ordinary_file(path: &Path, standard: fn() -> io::Result<Handle>) -> Option<Handle> {
    if is_standard_stream(path) {
        return standard().ok().filter(|it| it.as_file().metadata().is_ok_and(|it| it.is_file()));
    }
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// Refuses an output that is one of the inputs, by whatever path, link or redirection.
pub fn check_output(output: &Path, inputs: &[impl AsRef<Path>]) -> Result<()> {
    let Some(written) = ordinary_file(output, Handle::stdout) else { return Ok(()) };
    let is_written = |input: &&Path| ordinary_file(input, Handle::stdin).as_ref() == Some(&written);
    let Some(input) = inputs.iter().map(AsRef::as_ref).find(is_written) else { return Ok(()) };
    let name = |path: &Path, standard: &str, role: &str| match is_standard_stream(path) {
        true => standard.to_owned(),
        false => format!("the {role} {}", path.display()),
    };
    Err(Error::input(format!(
        "{} is the same file as {}; write to another",
        name(output, "standard output", "output"),
        name(input, "standard input", "input"),
    )))
}

/// As [`check_output`], for an SVG picture. It may neither replace a file of another type nor have
/// the name of one.
pub fn check_picture(output: &Path, inputs: &[impl AsRef<Path>]) -> Result<()> {
    const OTHER_FORMATS: [&str; 20] = [
        "apng", "avif", "bmp", "emf", "eps", "gif", "heic", "ico", "jpeg", "jpg", "jxl", "mp4",
        "pdf", "png", "ppm", "ps", "tif", "tiff", "webm", "webp",
    ];
    check_output(output, inputs)?;
    if is_standard_stream(output) {
        return Ok(());
    }
    if let Ok(Destination::File(path)) = Destination::of(output)
        && is_other_than_svg(&path)
    {
        return Err(Error::input(format!(
            "{} exists and is not an SVG picture, so it is left alone; name another file",
            output.display()
        )));
    }
    let ending = output.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if OTHER_FORMATS.contains(&&*ending) {
        return Err(Error::input(format!(
            "the picture is SVG, not {}; name it {}",
            ending.to_uppercase(),
            output.with_extension("svg").display()
        )));
    }
    Ok(())
}

/// Whether there is a file with something in it, and neither its name nor its start says SVG.
fn is_other_than_svg(path: &Path) -> bool {
    if !path.exists() || path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg")) {
        return false;
    }
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(4).read_to_end(&mut start));
    read.is_err() || !matches!(&start[..], b"" | b"<svg")
}
