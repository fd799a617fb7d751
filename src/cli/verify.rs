//! `puzzlesat verify`

use std::path::PathBuf;

use clap::Args;
use puzzlesat::request::{LocalPath, Setup, VerifyJob};
use puzzlesat::{Engine, ErrorKind, Result, Solver, Tint, Verified, plain};
use serde_json::json;

use super::arguments::{Input, Limits, engine_parser, refuse_two_standard_inputs};
use super::supervisor::Supervisor;
use super::{Exit, console, routes};

/// Check a result by the rules and its certificate in full, or compare a route with the best
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlesat solve map.txt --json | puzzlesat verify map.txt -
  puzzlesat verify map.txt result.json --proof proof/ --json
  puzzlesat verify map.txt --moves '>>v>>>^>>>vv' --svg both.svg")]
pub struct Verify {
    /// Check the certificate in this folder too
    #[arg(long, value_name = "DIR")]
    proof: Option<PathBuf>,
    /// The solver that refutes the formula afresh, if the certificate's is of an earlier release
    #[arg(long, value_name = "S", requires = "proof")]
    solver: Option<Solver>,
    /// A route to compare with the best: ^ v < > and . for a wait, or what `solve` prints
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["result", "proof"])]
    moves: Option<String>,
    /// Draw that route and a best one into this file
    #[arg(long, value_name = "F", conflicts_with = "result")]
    svg: Option<PathBuf>,
    /// How to find the best routes [default: search]
    #[arg(long, value_parser = engine_parser(), conflicts_with = "result")]
    engine: Option<Engine>,
    /// Print what was established as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
    /// What `solve`, `decode` or `count` printed with --json, or - for standard input
    #[arg(help_heading = None::<&str>, required_unless_present = "moves")]
    result: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
}

impl Verify {
    pub fn run(self) -> Result<Exit> {
        console::check_svg(self.svg.as_deref(), &self.input.file)?;
        let mut setup = Setup::default();
        setup.engine = self.engine;
        setup.solver = self.solver.as_ref().map(Solver::to_string);
        let session = self.input.session(setup, Supervisor::new(self.limits));
        let json = self.json;
        let outcome = match self.result {
            Some(result) => {
                refuse_two_standard_inputs(&self.input.file, &result)?;
                let job = VerifyJob { result: LocalPath(result), proof: self.proof.map(LocalPath) };
                session.send(job).and_then(|verified| print(&verified, json))
            }
            None => {
                routes::judge(&session, self.moves.unwrap_or_default(), self.svg.as_deref(), json)
            }
        };
        match &outcome {
            Err(error) if json && [ErrorKind::Wrong, ErrorKind::Limit].contains(&error.kind()) => {
                // A limit leaves open whether the result is valid.
                let valid = (error.kind() == ErrorKind::Wrong).then_some(false);
                let failure = json!({"valid": valid, "proved": null, "basis": null, "reason": console::with_flags(error.message())});
                console::print(&console::json_line(&failure)?)?;
            }
            _ => {}
        }
        outcome.map(|()| Exit::Done)
    }
}

fn print(verified: &Verified, json: bool) -> Result<()> {
    console::print(&if json { console::json_line(verified)? } else { as_text(verified) })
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
