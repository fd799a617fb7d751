//! `puzzlesat verify`

use std::path::PathBuf;

use clap::Args;
use puzzlesat::request::{LocalPath, Setup, VerifyJob};
use puzzlesat::{ErrorKind, Result, Solver, Tint, Verified, plain};
use serde_json::json;

use super::arguments::{Input, Limits, refuse_two_standard_inputs};
use super::supervisor::Supervisor;
use super::{Exit, console};

/// Check a result by the rules, and its certificate in full
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlesat solve map.txt --json | puzzlesat verify map.txt -
  puzzlesat verify map.txt result.json --proof proof/ --json")]
pub struct Verify {
    /// Check the certificate in this folder too
    #[arg(long, value_name = "DIR")]
    proof: Option<PathBuf>,
    /// The solver that refutes the formula afresh, if the certificate's is of an earlier release
    #[arg(long, value_name = "S", requires = "proof")]
    solver: Option<Solver>,
    /// Print what was established as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
    /// What `solve`, `decode` or `count` printed with --json, or - for standard input
    #[arg(help_heading = None::<&str>)]
    result: PathBuf,
    #[command(flatten)]
    limits: Limits,
}

impl Verify {
    pub fn run(self) -> Result<Exit> {
        refuse_two_standard_inputs(&self.input.file, &self.result)?;
        let mut setup = Setup::default();
        setup.solver = self.solver.as_ref().map(Solver::to_string);
        let session = self.input.session(setup, Supervisor::new(self.limits));
        let job = VerifyJob { result: LocalPath(self.result), proof: self.proof.map(LocalPath) };
        let (outcome, json) = (session.send(job), self.json);
        match &outcome {
            Ok(verified) if json => console::print(&console::json_line(verified)?)?,
            Ok(verified) => console::print(&as_text(verified))?,
            Err(error) if json && [ErrorKind::Wrong, ErrorKind::Limit].contains(&error.kind()) => {
                // A limit leaves open whether the result is valid.
                let valid = (error.kind() == ErrorKind::Wrong).then_some(false);
                let failure = json!({"valid": valid, "proved": null, "basis": null, "reason": console::with_flags(error.message())});
                console::print(&console::json_line(&failure)?)?;
            }
            Err(_) => {}
        }
        outcome.map(|_| Exit::Done)
    }
}

fn as_text(verified: &Verified) -> String {
    let style = console::style();
    let lines = |tint, label: &str, facts: &[String]| -> String {
        let line = |fact: &String| {
            format!("{} {}\n", style.paint(tint, label), console::with_flags(&plain(fact)))
        };
        facts.iter().map(line).collect()
    };
    let rules = Some(verified.rules.to_string()).filter(|rules| !rules.is_empty());
    let rules = format!("{}, {}", verified.puzzle, rules.as_deref().unwrap_or("as in the file"));
    let proved = verified.proved.zip(verified.basis);
    let proved = proved.map(|(proved, basis)| format!("{proved} (basis: {basis})"));
    [
        format!("Rules: {rules}\n"),
        lines(Tint::Good, "Checked:", &verified.checked),
        lines(Tint::Route, "Not checked:", &verified.unchecked),
        lines(Tint::Good, "Proved:", proved.as_slice()),
    ]
    .concat()
}
