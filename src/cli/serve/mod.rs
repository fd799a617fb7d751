//! `puzzlesat serve`: the workbench. The page in `web/` asks for jobs, and each runs in a process
//! of its own, so that cancelling it frees everything and a crash takes nothing else with it.

mod assets;
mod guard;
mod runner;
mod server;

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use clap::Args;
use puzzlesat::request::{LocalPath, Task};
use puzzlesat::{Error, Kind, Result};
use serde_json::json;

use super::arguments::{Limits, RuleFlags, kind_parser};
use super::{Exit, console, supervisor, worker};

/// Design, play and compare puzzles in a browser
///
/// It listens on this machine only. --timeout (120 s unless given) and --memory (4 GiB) apply to
/// each job.
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlesat serve
  puzzlesat serve maze.json --port 0")]
pub struct Serve {
    /// The puzzle to open with
    file: Option<PathBuf>,
    /// The port to listen on; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 7284)]
    port: u16,
    /// The kind of puzzle [default: told from the content]
    #[arg(long, value_parser = kind_parser())]
    kind: Option<Kind>,
    /// Do one job of a server's
    #[arg(long, hide = true)]
    task: Option<Task>,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    limits: Limits,
}

impl Serve {
    pub fn run(self) -> Result<Exit> {
        if let Some(task) = self.task {
            return worker::run(task);
        }
        let source = self.file.map(|path| LocalPath(path).read(None)).transpose()?;
        if source.as_ref().is_some_and(|source| source.text().len() > guard::MAX_BODY_BYTES / 2) {
            let limit = bytesize::ByteSize(guard::MAX_BODY_BYTES as u64 / 2);
            return Err(Error::limit(format!("the workbench opens files of up to {limit}")));
        }
        let opening = source.map(|source| {
            json!({"name": source.name(), "text": source.text(),
                "kind": self.kind.map(|kind| kind.name()), "rules": self.rules.0})
        });
        let failed = |cause| {
            let port = self.port;
            Error::machine(format!(
                "cannot listen on port {port}: {cause}; --port 0 takes a free one"
            ))
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, self.port)).map_err(failed)?;
        let address = listener.local_addr().map_err(failed)?;
        supervisor::catch_signals();
        let worker = runner::worker(self.limits)?;
        let serving = thread::spawn(move || server::serve(listener, opening, worker));
        console::print(&format!("http://{address}/\n"))?;
        while !supervisor::is_interrupted() && !serving.is_finished() {
            thread::sleep(Duration::from_millis(50));
        }
        match serving.is_finished().then(|| serving.join()) {
            None => Ok(Exit::Done),
            Some(Ok(Err(cause))) => Err(Error::machine(format!("the server stopped: {cause}"))),
            Some(_) => Err(Error::machine("the server stopped")),
        }
    }
}
