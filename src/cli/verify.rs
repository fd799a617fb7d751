//! `puzzlesat verify`

use std::path::PathBuf;

use clap::Args;
use puzzlesat::{Budget, Error, Instance, Kind, Proof, Report, Result, Status, Tint};

use super::arguments::{Input, Limits, read, refuse_two_standard_inputs};
use super::supervisor::Supervisor;
use super::{Exit, console, solve};

/// Replay a result by the rules, and name the first one that it breaks
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlesat solve map.txt --json | puzzlesat verify map.txt -
  puzzlesat verify walled.txt result.json --proof proof/")]
pub struct Verify {
    /// Check the proof in this folder too
    #[arg(long, value_name = "DIR")]
    proof: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
    /// What `solve --json` or `decode --json` printed, or - for standard input
    #[arg(help_heading = None::<&str>)]
    result: PathBuf,
    #[command(flatten)]
    limits: Limits,
}

impl Verify {
    pub fn run(self) -> Result<Exit> {
        refuse_two_standard_inputs(&self.input.file, &self.result)?;
        let supervisor = Supervisor::new(self.limits);
        let budget = supervisor.budget().clone();
        budget.phase("checking");
        supervisor.run(move || self.verify(&budget)).map(|()| Exit::Done)
    }

    fn verify(&self, budget: &Budget) -> Result<()> {
        let mut report = Report::read(&read(&self.result)?)?;
        let instance = self.instance(&report)?;
        let rules = Some(instance.rules().to_string()).filter(|rules| !rules.is_empty());
        console::print(&format!(
            "Rules: {}, {}\n",
            instance.kind(),
            rules.as_deref().unwrap_or("as in the file")
        ))?;

        let by_proof_alone = self.proof.is_some()
            && report.status == Status::Unsolvable
            && report.solution.is_none();
        let (mut checked, mut unchecked) = (Vec::new(), Vec::new());
        if !by_proof_alone {
            report.cost = instance.verify(&report)?;
            let cost = report.cost.map(|cost| format!(", and its cost is {cost}"));
            checked.push(format!(
                "the solution is valid: it keeps every rule{}",
                cost.unwrap_or_default()
            ));
        }
        let proof =
            self.proof.as_ref().map(|folder| instance.verify_proof(&report, folder, budget));
        match proof.transpose()?.flatten() {
            Some(Proof::ClosedSet { states, .. }) => checked.push(format!(
                "there is no solution: a set of {} holds the start, is closed under every move and lacks the goal",
                console::counted(states, "state")
            )),
            Some(Proof::Refutation { cnf, drat, .. }) => {
                checked.push(format!("the header of {} names this puzzle and this claim", cnf.display()));
                unchecked.push("that its clauses encode the puzzle".to_owned());
                unchecked.push(format!("the DRAT proof; for that, run: {}", solve::drat_check(&cnf, &drat)));
            }
            _ if report.cost.is_some_and(|cost| cost > 0) => unchecked.push("that the cost is optimal; a replay cannot show that".to_owned()),
            _ => {}
        }
        let style = console::style();
        let lines = |tint, label: &str, facts: Vec<String>| -> String {
            facts.iter().map(|fact| format!("{} {fact}\n", style.paint(tint, label))).collect()
        };
        console::print(
            &(lines(Tint::Good, "Checked:", checked)
                + &lines(Tint::Route, "Not checked:", unchecked)),
        )
    }

    /// The puzzle under the rules that the result records. Flags may repeat them or fill gaps.
    fn instance(&self, report: &Report) -> Result<Instance> {
        let source = read(&self.input.file)?;
        let kind = self.input.kind.map_or_else(|| Kind::detect(&source), Ok)?;
        if !report.puzzle.is_empty() && report.puzzle != kind.name() {
            let (name, file) = (kind.name(), source.name());
            return Err(Error::input(format!(
                "the result is for the {} puzzle, but {file} is the {name} puzzle",
                report.puzzle
            )));
        }
        let flags = self.input.rules.rules();
        let rules =
            report.rules.iter().fold(flags.clone(), |rules, (name, value)| rules.with(name, value));
        let instance = kind.parse(&source, &rules)?;
        source.take_warnings().into_iter().for_each(console::warning);
        if flags.iter().next().is_some() {
            let asked = kind.parse(&source, &flags)?.rules();
            let differs = |(name, value)| instance.rules().get(name) != Some(value);
            let contradicts = match flags.get("part") {
                Some(_) => asked.iter().any(differs),
                None => flags.iter().any(differs),
            };
            if contradicts {
                return Err(Error::input(format!(
                    "the result is for the rules {}, not {flags}",
                    instance.rules()
                )));
            }
        }
        Ok(instance)
    }
}
