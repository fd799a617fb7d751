//! Starting a copy of this program to do one job.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::process::Process;
use super::scratch::Folder;
use crate::{Error, Result};

/// Starts `command`, with the file `input` as its standard input. Its temporary files go into
/// `scratch`, so that they are removed even if it is killed.
pub(crate) fn spawn_worker(
    command: &[OsString],
    input: Option<&Path>,
    output: Stdio,
    scratch: &Folder,
    grace: Duration,
) -> Result<Process> {
    let spawn = || {
        let (program, arguments) = command.split_first().ok_or(io::ErrorKind::NotFound)?;
        let input = input.map(File::open).transpose()?.map_or_else(Stdio::null, Stdio::from);
        let mut command = Command::new(program);
        command.args(arguments).env("TMPDIR", scratch.path());
        Process::spawn(command.stdin(input).stdout(output).stderr(Stdio::null()), grace)
    };
    spawn().map_err(|cause| Error::machine(format!("cannot start the job's process: {cause}")))
}

/// Writes a temporary file, and gives it, open for a worker to write more.
pub(crate) fn write_scratch_file(path: &Path, bytes: &[u8]) -> Result<File> {
    let written = fs::write(path, bytes).and_then(|()| File::options().append(true).open(path));
    written.map_err(|cause| Error::writing("a temporary file", &cause))
}
