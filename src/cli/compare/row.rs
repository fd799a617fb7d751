//! One row of a comparison: one puzzle solved one way, in a process of its own.

use std::fmt;
use std::fs::{self, File};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use itertools::Itertools;
use puzzlesat::scratch::{Folder, Process};
use puzzlesat::{
    Budget, Cost, Engine, Error, ErrorKind, Instance, Report, Result, Source, Status, Value, plain,
};
use serde_json::json;

use crate::cli::arguments::Limits;

/// How long a row may take to stop itself and its solver.
pub const OVERTIME: Duration = Duration::from_millis(1500);

/// A puzzle and the text that it was read from.
pub struct Entry {
    pub instance: Instance,
    pub source: Source,
}

/// A way to solve.
#[derive(Clone, PartialEq, Eq)]
pub enum Contender {
    Sat { solver: String, encoding: String },
    Search,
}

impl Contender {
    /// The engine, the solver and the encoding.
    pub fn parts(&self) -> (Engine, Option<&str>, Option<&str>) {
        match self {
            Self::Sat { solver, encoding } => (Engine::Sat, Some(solver), Some(encoding)),
            Self::Search => (Engine::Search, None, None),
        }
    }
}

impl fmt::Display for Contender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sat { solver, encoding } => write!(f, "{} {encoding}", plain(solver)),
            Self::Search => f.write_str("search"),
        }
    }
}

/// Why a row has no answer.
pub struct Failure {
    /// One word for the table.
    pub mark: &'static str,
    pub reason: String,
    /// Nothing if the process died without a word.
    pub kind: Option<ErrorKind>,
    /// What the process knew when a limit stopped it.
    pub known: Option<Box<Report>>,
}

impl Failure {
    fn new(kind: ErrorKind, reason: &str) -> Self {
        let mark = match kind {
            ErrorKind::Limit if reason.contains("timeout") => "timeout",
            ErrorKind::Limit if reason.contains("memory") => "memory",
            ErrorKind::Limit => "limit",
            ErrorKind::Wrong if reason.contains("crashed") => "crash",
            ErrorKind::Wrong => "wrong",
            _ => "error",
        };
        Self { mark, reason: reason.to_owned(), kind: Some(kind), known: None }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::new(error.kind(), error.message())
    }
}

pub struct Row {
    pub file: String,
    pub puzzle: Option<(&'static str, puzzlesat::Rules)>,
    pub contender: Contender,
    pub outcome: Result<Report, Failure>,
    /// Whether all finished rows of the file have one answer; unset unless this and another finished.
    pub agrees: Option<bool>,
    /// This row's time over that of search.
    pub ratio: Option<f64>,
}

impl Row {
    fn new(
        file: &str,
        instance: Option<&Instance>,
        contender: &Contender,
        outcome: Result<Report, Failure>,
    ) -> Self {
        let puzzle = instance.map(|instance| (instance.kind(), instance.rules()));
        Self {
            file: file.to_owned(),
            puzzle,
            contender: contender.clone(),
            outcome,
            agrees: None,
            ratio: None,
        }
    }

    /// The row of a file that could not be read.
    pub fn refused(file: &str, contender: &Contender, error: &Error) -> Self {
        Self::new(file, None, contender, Err(error.clone().into()))
    }

    /// The result, be it an answer or what was known at a limit.
    pub fn report(&self) -> Option<&Report> {
        self.outcome.as_ref().map_or_else(|failure| failure.known.as_deref(), Some)
    }

    fn answer(&self) -> Option<(Status, Option<Cost>)> {
        self.outcome.as_ref().ok().map(|report| (report.status, report.cost))
    }

    pub fn seconds(&self) -> Option<f64> {
        self.outcome.as_ref().ok().map(|report| report.stats.seconds)
    }

    pub fn forget_solution(&mut self) {
        self.outcome.iter_mut().for_each(|report| report.solution = None);
    }

    pub fn to_json(&self) -> Value {
        let (engine, solver, encoding) = self.contender.parts();
        let (puzzle, rules) = self.puzzle.clone().unzip();
        let result = self.report().map_or_else(
            || json!({"format": 1, "puzzle": puzzle, "rules": rules, "status": Status::Unknown, "lower_bound": 0,
                "engine": engine, "solver": solver, "encoding": encoding, "stats": {}}),
            |report| json!(report),
        );
        let failure = self
            .outcome
            .as_ref()
            .err()
            .map(|failure| json!({"reason": failure.reason, "failure": failure.mark}));
        let parts = [
            json!({"file": self.file}),
            result,
            failure.unwrap_or_default(),
            json!({"agrees": self.agrees, "ratio": self.ratio}),
        ];
        let fields = parts.into_iter().flat_map(|part| match part {
            Value::Object(fields) => fields,
            _ => serde_json::Map::new(),
        });
        Value::Object(fields.filter(|(_, value)| !value.is_null()).collect())
    }
}

/// Fills in agreement and ratios for the rows of one file.
pub fn judge(rows: &mut [Row]) {
    let answers = rows.iter().filter_map(Row::answer).collect_vec();
    let agree = (answers.len() > 1).then(|| answers.iter().all_equal());
    let search = rows.iter().find(|row| row.contender == Contender::Search).and_then(Row::seconds);
    for row in rows.iter_mut().filter(|row| row.outcome.is_ok()) {
        row.agrees = agree;
        row.ratio = row.seconds().zip(search).map(|(own, search)| own / search.max(1e-9));
    }
}

pub struct Runner<'a> {
    pub runs: u32,
    pub limits: Limits,
    pub scratch: Folder,
    pub budget: &'a Budget,
}

impl Runner<'_> {
    pub fn run(&self, file: &str, entry: &Entry, contender: &Contender) -> Row {
        let outcome = self.solve(entry, contender).map_err(Failure::from).and_then(
            |(status, out, errors)| {
                let report = interpret(status, &out, &errors)?;
                if report.status == Status::Solved {
                    entry.instance.verify(&report)?;
                }
                Ok(report)
            },
        );
        Row::new(file, Some(&entry.instance), contender, outcome)
    }

    /// Runs `puzzlesat solve`. Gives how it ended and its two outputs.
    fn solve(&self, entry: &Entry, contender: &Contender) -> Result<(ExitStatus, String, String)> {
        let failed = |cause| Error::machine(format!("cannot start the row's process: {cause}"));
        let [puzzle, out, errors] =
            ["puzzle", "out", "errors"].map(|name| self.scratch.path().join(name));
        // A copy, because a pipe can be read only once.
        fs::write(&puzzle, entry.source.text()).map_err(failed)?;
        let mut command = Command::new(std::env::current_exe().map_err(failed)?);
        command.arg("solve").arg(&puzzle).args([
            "--json",
            "--no-explanation",
            "--kind",
            entry.instance.kind(),
        ]);
        command.args(entry.instance.rules().to_string().split_whitespace());
        let (engine, solver, encoding) = contender.parts();
        let flags = [
            Some(format!("--engine={engine}")),
            Some(format!("--runs={}", self.runs)),
            solver.map(|solver| format!("--solver={solver}")),
            encoding.map(|encoding| format!("--encoding={encoding}")),
            self.limits.timeout.map(|time| format!("--timeout={}", time.as_secs_f64())),
            self.limits.memory.map(|size| format!("--memory={}", size.0)),
        ];
        command.args(flags.into_iter().flatten());
        // If the process is killed, its temporary files go with ours.
        command.env("TMPDIR", self.scratch.path()).env("NO_COLOR", "1").stdin(Stdio::null());
        command
            .stdout(File::create(&out).map_err(failed)?)
            .stderr(File::create(&errors).map_err(failed)?);

        let started = Instant::now();
        let status =
            Process::spawn(&mut command, OVERTIME).map_err(failed)?.wait(|_| {
                match self.limits.timeout {
                    Some(time) if started.elapsed() > time.saturating_add(OVERTIME) => {
                        Err(Budget::timed_out(time))
                    }
                    _ => self.budget.check(),
                }
            })?;
        let [out, errors] = [out, errors].map(|path| fs::read_to_string(path).unwrap_or_default());
        Ok((status, out, errors))
    }
}

fn interpret(status: ExitStatus, out: &str, errors: &str) -> Result<Report, Failure> {
    let complaint =
        errors.lines().find_map(|line| line.strip_prefix("error: ")).unwrap_or_default();
    let kind = match (status.code(), serde_json::from_str::<Report>(out)) {
        (Some(0 | 1), Ok(report)) => return Ok(report),
        (Some(3), Ok(report)) => {
            let failure =
                Failure::new(ErrorKind::Limit, report.reason.as_deref().unwrap_or_default());
            return Err(Failure { known: Some(report.into()), ..failure });
        }
        (Some(2), _) => ErrorKind::Input,
        (Some(3), _) => ErrorKind::Limit,
        (Some(4), _) => ErrorKind::Wrong,
        (Some(5), _) => ErrorKind::Machine,
        _ => {
            return Err(Failure {
                mark: "crash",
                reason: format!("the process died ({status})"),
                kind: None,
                known: None,
            });
        }
    };
    Err(Failure::new(kind, complaint))
}
