//! A process that does one job for `compare` or `serve`.

use std::ffi::OsString;

use bytesize::ByteSize;
use puzzlesat::request::Task;
use puzzlesat::{Error, Result};

use super::Exit;
use super::arguments::Limits;
use super::supervisor::{ProgressDisplay, Supervisor};

/// The command line that starts a worker of the given command.
pub fn command_line(command: &str) -> Result<Vec<OsString>> {
    let program = std::env::current_exe()
        .map_err(|cause| Error::machine(format!("cannot find this program's file: {cause}")))?;
    Ok(vec![program.into(), command.into(), "--task".into()])
}

pub fn run(task: Task) -> Result<Exit> {
    let limits = Limits { timeout: Some(task.timeout()), memory: task.memory().map(ByteSize) };
    let supervisor = Supervisor::new(limits).showing(ProgressDisplay::Messages);
    let (running, budget) = (task.clone(), supervisor.budget().clone());
    if let Err(error) = supervisor.run(move || running.run(&budget)) {
        task.give_up(supervisor.budget(), error)?;
    }
    Ok(Exit::Done)
}
