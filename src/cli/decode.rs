//! `puzzlesat decode`

use std::path::PathBuf;

use clap::Args;
use puzzlesat::request::{DecodeJob, LocalPath, Setup};
use puzzlesat::{ErrorKind, Options, Report, Result, Solution};

use super::arguments::{Limits, refuse_two_standard_inputs};
use super::session::Session;
use super::supervisor::Supervisor;
use super::{Exit, answer, console};

/// Turn a solver's output for an exported CNF or WCNF into a checked solution
#[derive(Args)]
#[command(after_help = "\
Examples:
  cadical -q map.cnf | puzzlesat decode map.cnf -
  rc2.py -vv map.wcnf | puzzlesat decode map.wcnf -
  minisat maze.cnf maze.out; puzzlesat decode maze.cnf maze.out --json")]
pub struct Decode {
    /// A file from `puzzlesat export`, compressed or not
    cnf: PathBuf,
    /// What the solver printed, or - for standard input
    solver_output: PathBuf,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: Limits,
}

impl Decode {
    pub fn run(self) -> Result<Exit> {
        refuse_two_standard_inputs(&self.cnf, &self.solver_output)?;
        let session = Session::without_puzzle(Setup::default(), Supervisor::new(self.limits));
        let job = DecodeJob { cnf: LocalPath(self.cnf), output: LocalPath(self.solver_output) };
        let report: Report<Solution> = match session.send(job) {
            Err(limit) if self.json && limit.kind() == ErrorKind::Limit => {
                answer::print_json(Report::unfinished(None, &Options::default(), &limit))?;
                return Err(limit);
            }
            report => report?.into(),
        };
        let exit = report.status.into();
        if self.json {
            answer::print_json(report)?;
        } else {
            console::print(&answer::text(session.context(), &report)?)?;
        }
        Ok(exit)
    }
}
