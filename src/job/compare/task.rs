//! The work of a row's own process, and what it tells the comparison.

use std::io::{self, Write};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Contender;
use crate::job::{Instance, Kind, Options, Report, Status};
use crate::{Budget, Error, Result, Rules, Source};

/// One line of the process's output. Each is sent as soon as it is known, since the process may
/// be ended at any time.
#[derive(Serialize, Deserialize)]
pub(super) enum Message {
    /// The kind of puzzle.
    Recognised(String),
    Read {
        rules: Rules,
        size: Option<u64>,
        warnings: Vec<String>,
    },
    /// The puzzle has no slices, which the contender needs.
    NoSlices,
    /// That of the first run, as JSON.
    Solution(String),
    /// One run, without its solution.
    Finished(Box<Report>),
    Failed {
        error: Error,
        known: Box<Report>,
    },
}

impl Message {
    fn send(&self) -> Result<()> {
        let mut out = io::BufWriter::new(io::stdout().lock());
        let written = serde_json::to_writer(&mut out, self).map_err(io::Error::from);
        let written = written.and_then(|()| writeln!(out)).and_then(|()| out.flush());
        written.map_err(|cause| Error::writing("a row's result", &cause))
    }
}

/// What a row's process is to do, parsed from its last argument.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Task {
    pub(super) name: String,
    pub(super) kind: Option<String>,
    pub(super) rules: Rules,
    pub(super) contender: Contender,
    pub(super) settle: bool,
    pub(super) runs: u32,
    pub(super) keep_solution: bool,
}

impl FromStr for Task {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        serde_json::from_str(text)
            .map_err(|cause| Error::input(format!("this is no task: {cause}")))
    }
}

impl Task {
    /// Solves the puzzle on standard input, and tells the comparison on standard output. An error
    /// belongs in [`give_up`](Self::give_up).
    pub fn run(&self, budget: &Budget) -> Result<()> {
        let source = Source::read(&self.name, io::stdin())?;
        let kind = self.kind.as_deref().map_or_else(|| Kind::detect(&source), Kind::named)?;
        Message::Recognised(kind.name().into()).send()?;
        let parse = || kind.parse(&source, &kind.applicable(&self.rules));
        let instance = parse()?;
        let warnings = source.take_warnings();
        Message::Read { rules: instance.rules(), size: instance.size(), warnings }.send()?;
        if self.contender.needs_slices() && !kind.has_slices() {
            return Message::NoSlices.send();
        }
        let options = self.options(budget)?;
        let mut finished = run_once(instance, &options, self.keep_solution)?;
        for _ in 1..self.runs {
            if !finished {
                break;
            }
            budget.check()?;
            finished = run_once(parse()?, &options, false)?;
            source.take_warnings();
        }
        Ok(())
    }

    /// Tells the comparison that [`run`](Self::run) failed, or was left behind at a limit.
    pub fn give_up(&self, budget: &Budget, error: Error) -> Result<()> {
        let known = Report::unread(&self.options(budget)?, &error).into();
        Message::Failed { error, known }.send()
    }

    pub(super) fn options(&self, budget: &Budget) -> Result<Options> {
        Ok(self.contender.options()?.settle(self.settle).budget(budget.clone()))
    }
}

/// Says whether the run came to an answer. Solving checks the solution.
fn run_once(instance: Instance, options: &Options, keep_solution: bool) -> Result<bool> {
    let mut report = Box::new(instance.solve(options)?);
    if report.status == Status::Unknown {
        let limit = Error::limit(report.reason.as_deref().unwrap_or_default());
        let error = report.cause.into_iter().fold(limit, Error::caused_by);
        return Message::Failed { error, known: report }.send().map(|()| false);
    }
    if let Some(solution) =
        report.solution.take().filter(|_| keep_solution).map(|it| it.to_string())
    {
        Message::Solution(solution).send()?;
    }
    Message::Finished(report).send().map(|()| true)
}
