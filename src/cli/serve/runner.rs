//! Checking a request of the page's, running it in a worker, and passing on what that prints.

use std::convert::Infallible;
use std::io::{self, PipeReader, Read};
use std::thread;
use std::time::Duration;

use axum::body::Bytes;
use puzzlesat::request::{JobRequest, Worker};
use puzzlesat::{Error, Result};
use serde_json::json;
use tokio::sync::OwnedSemaphorePermit;
use tokio::sync::mpsc::{self, Receiver, Sender};

use crate::cli::arguments::Limits;
use crate::cli::worker::command_line;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);
const DEFAULT_MEMORY: u64 = 4 << 30;
const PROGRAMS: [&str; 6] =
    ["cadical", "kissat", "minisat", "glucose", "picosat", "cryptominisat5"];

type Piece = Result<Bytes, Infallible>;

pub fn worker(limits: Limits) -> Result<Worker> {
    Ok(Worker {
        command: command_line("serve")?,
        timeout: limits.timeout.unwrap_or(DEFAULT_TIMEOUT),
        memory: Some(limits.memory.map_or(DEFAULT_MEMORY, |size| size.0)),
        // Nobody reads what a cancelled job has to say.
        grace: Duration::ZERO,
    })
}

/// The solvers that the page may pick from. A request cannot name any other program.
pub fn solvers() -> Vec<&'static str> {
    let is_linked = |name: &str| name == "cadical" && cfg!(feature = "cadical");
    let programs =
        PROGRAMS.into_iter().filter(|name| is_linked(name) || which::which(name).is_ok());
    ["varisat"].into_iter().chain(programs).collect()
}

fn checked(request: &[u8]) -> Result<JobRequest> {
    let request: JobRequest = serde_json::from_slice(request)
        .map_err(|cause| Error::input(format!("this is no job: {cause}")))?;
    match request.setup.solver.as_deref() {
        Some(name) if !solvers().contains(&name) => {
            Err(Error::input(format!("the workbench offers only {}", solvers().join(", "))))
        }
        _ => Ok(request),
    }
}

/// Starts a job, which holds its `place` until it ends. Dropping the receiver ends it.
pub fn start(request: Bytes, worker: Worker, place: OwnedSemaphorePermit) -> Receiver<Piece> {
    const PIECES_UNDER_WAY: usize = 16;
    let (sender, receiver) = mpsc::channel(PIECES_UNDER_WAY);
    thread::spawn(move || {
        let is_wanted = || if sender.is_closed() { Err(Error::limit("cancelled")) } else { Ok(()) };
        let outcome = thread::scope(|scope| {
            let _place = place;
            let (output, into_output) = io::pipe().map_err(Error::machine)?;
            scope.spawn(|| pass_on(output, &sender));
            worker.run(&checked(&request)?, None, into_output, is_wanted)
        });
        if let Err(error) = outcome {
            // The process may have died within a line.
            sender.blocking_send(Ok(format!("\n{}\n", json!({"error": error})).into())).ok();
        }
    });
    receiver
}

fn pass_on(mut output: PipeReader, sender: &Sender<Piece>) {
    let mut piece = vec![0; 1 << 16];
    while let Ok(length @ 1..) = output.read(&mut piece)
        && sender.blocking_send(Ok(Bytes::copy_from_slice(&piece[..length]))).is_ok()
    {}
}
