//! `puzzlesat decode`

use std::path::PathBuf;

use clap::Args;
use puzzlesat::{Cnf, Options, Report, Result};

use super::arguments::{Limits, open, refuse_two_standard_inputs};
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
        let supervisor = Supervisor::new(self.limits);
        supervisor.budget().phase("reading the solver's output");
        let json = self.json;
        let decoded = supervisor.run(move || {
            let (name, file) = open(&self.cnf)?;
            let mut cnf = Cnf::read(&name, file)?;
            let instance = cnf.instance()?;
            let (name, output) = open(&self.solver_output)?;
            let report = instance.decode(&mut cnf, &name, output)?;
            Ok((instance, report))
        });
        let unread = |error: &_| {
            console::json_at_limit(json, error, || <Report>::unread(&Options::default(), error))
        };
        let (instance, report) = decoded.inspect_err(unread)?;
        if json {
            console::print(&console::json_line(&report)?)?;
        } else {
            answer::print(&instance, &report)?;
        }
        Ok(report.status.into())
    }
}
