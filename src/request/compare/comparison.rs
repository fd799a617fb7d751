//! What is compared, and the run over one file.

use std::ffi::OsString;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::Duration;

use itertools::{Itertools, iproduct};
use serde::Deserialize;

use super::row::{self, Contender, Findings, Row};
use crate::os::{self, InputFile};
use crate::request::context::Setup;
use crate::request::solve::SolveJob;
use crate::request::table::{AnyJob, JobRequest};
use crate::request::worker::Worker;
use crate::{AtMostOne, Budget, EncodingKind, Engine, Error, Kind, Result, Rules, Solver, Source};

/// How long a row that is asked to end may take to say what it knows.
const GRACE: Duration = Duration::from_millis(700);

/// The ways to solve, and the rules and limits under which they do.
///
/// ```no_run
/// use puzzlesat::compare::{Comparison, faults};
///
/// let mut comparison = Comparison::new(["puzzlesat", "compare", "--task"]);
/// comparison.encodings = vec![puzzlesat::EncodingKind::Whole, puzzlesat::EncodingKind::Slices];
/// let rows = comparison.run("valley.txt".as_ref(), |_| {})?.rows;
/// assert!(faults(&rows).is_empty());
/// # Ok::<(), puzzlesat::Error>(())
/// ```
#[derive(Clone, Debug, Deserialize)]
#[serde(default = "Comparison::without_worker", deny_unknown_fields)]
#[non_exhaustive]
pub struct Comparison {
    /// Both, if empty.
    pub engines: Vec<Engine>,
    /// The default, if empty.
    pub solvers: Vec<Solver>,
    /// The default, if empty. A puzzle without slices has no rows for them.
    pub encodings: Vec<EncodingKind>,
    /// The default, if empty.
    pub at_most_one: Vec<AtMostOne>,
    /// Unset, each file's content tells.
    pub kind: Option<Kind>,
    /// Each file takes those that apply to it.
    pub rules: Rules,
    /// As in [`Setup`]. They must fit every file.
    #[serde(rename = "where")]
    pub conditions: Vec<String>,
    /// As in [`Setup`].
    pub condition_files: Vec<(String, String)>,
    /// As in [`Setup`].
    pub locks: String,
    /// Whether a maze is preprocessed first. It is not by default, since preprocessing is shared
    /// by the engines and may leave them nothing to do.
    pub settle: bool,
    /// A row is the median of so many runs.
    pub runs: u32,
    /// Whether [`Row::to_json`] is to have the solution.
    pub keep_solutions: bool,
    /// For each row, and for reading a pipe. A process that does not keep to it by itself is ended
    /// a moment later.
    pub timeout: Duration,
    /// It cancels the run. Its memory is for this process and a row's together.
    #[serde(skip)]
    pub budget: Budget,
    #[serde(skip)]
    worker: Vec<OsString>,
}

/// What came of one file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Compared {
    /// In the order of the contenders.
    pub rows: Vec<Row>,
    /// What the user should know, though it is no fault.
    pub warnings: Vec<String>,
}

impl Compared {
    /// Why the file is no puzzle of any kind, if it is none.
    pub fn unrecognised(&self) -> Option<&Error> {
        let row = self.rows.first().filter(|row| row.report.puzzle.is_empty())?;
        row.failure.as_ref().filter(|error| error.cause().is_none())
    }
}

impl Comparison {
    /// The time that a program gives each row unless its user says otherwise.
    pub const USUAL_TIMEOUT: Duration = Duration::from_secs(300);

    /// `worker` is the command line of a row's process, without the [`Task`](super::Task) that follows it.
    pub fn new(worker: impl IntoIterator<Item: Into<OsString>>) -> Self {
        Self::without_worker().with_worker(worker)
    }

    /// The same comparison with another command line for its rows, as one from JSON needs.
    #[must_use]
    pub fn with_worker(self, worker: impl IntoIterator<Item: Into<OsString>>) -> Self {
        Self { worker: worker.into_iter().map(Into::into).collect(), ..self }
    }

    fn without_worker() -> Self {
        Self {
            engines: Vec::new(),
            solvers: Vec::new(),
            encodings: Vec::new(),
            at_most_one: Vec::new(),
            kind: None,
            rules: Rules::new(),
            conditions: Vec::new(),
            condition_files: Vec::new(),
            locks: String::new(),
            settle: false,
            runs: 1,
            keep_solutions: false,
            timeout: Duration::MAX,
            budget: Budget::default(),
            worker: Vec::new(),
        }
    }

    /// SAT with each encoding and solver, then search.
    pub fn contenders(&self) -> Result<Vec<Contender>> {
        fn or_default<T: Clone + Default>(given: &[T]) -> Vec<T> {
            if given.is_empty() { vec![T::default()] } else { given.to_vec() }
        }
        let runs = |engine| self.engines.is_empty() || self.engines.contains(&engine);
        if !runs(Engine::Sat)
            && self.solvers.len() + self.encodings.len() + self.at_most_one.len() > 0
        {
            return Err(Error::input(
                "`at_most_one`, `solver` and `encoding` apply to `engine=sat`, not to search",
            ));
        }
        let at_most_one = self.at_most_one.iter().copied().map(Some).collect_vec();
        let ways = iproduct!(
            or_default(&self.encodings),
            or_default(&at_most_one),
            or_default(&self.solvers)
        );
        let by_sat = ways.filter(|_| runs(Engine::Sat)).map(|(encoding, at_most_one, solver)| {
            Contender::Sat { solver: solver.to_string(), encoding, at_most_one }
        });
        Ok(by_sat.chain(runs(Engine::Search).then_some(Contender::Search)).unique().collect())
    }

    /// Runs the contenders on `file`, or on standard input for `-`, one at a time, and calls
    /// `on_start` before each. What is wrong with the file is the failure of its rows.
    pub fn run(&self, file: &Path, mut on_start: impl FnMut(&Contender)) -> Result<Compared> {
        let (name, scratch) = (InputFile::name_of(file), os::Folder::create()?);
        let (copy, reading) = (scratch.path().join("puzzle"), self.budget.within(self.timeout));
        let puzzle = InputFile::rereadable(file, copy, Source::MAX_BYTES + 1, &reading);
        let mut compared = Compared::default();
        // Reading is the same for all, so a failure to read is not tried again.
        let mut unread: Option<Findings> = None;
        for contender in self.contenders()? {
            if self.budget.check().is_err() {
                break;
            }
            on_start(&contender);
            let mut findings = unread.clone().unwrap_or_else(|| {
                let request = self.request(&name, &contender);
                let findings = puzzle.clone().and_then(|it| self.run_row(&request, &it, &scratch));
                findings.unwrap_or_else(|error| Findings {
                    failure: Some(error),
                    ..Findings::default()
                })
            });
            compared.warnings.append(&mut findings.warnings);
            if findings.rules.is_none() {
                if let Some(limit) = findings.failure.clone().filter(Error::is_limit) {
                    compared
                        .warnings
                        .push(limit.context(format!("{name} was not read")).to_string());
                }
                unread = Some(findings.clone());
            } else if contender.needs_slices()
                && !Kind::named(findings.kind.as_deref().unwrap_or_default())?.has_slices()
            {
                let warning =
                    format!("{name}: this kind of puzzle has no slices, and so no row for them");
                compared.warnings.push(crate::plain(&warning).into_owned());
                continue;
            }
            compared.rows.push(Row::new(file.display().to_string(), contender, findings)?);
        }
        compared.warnings = compared.warnings.into_iter().unique().collect();
        row::judge(&mut compared.rows);
        Ok(compared)
    }

    fn request(&self, name: &str, contender: &Contender) -> JobRequest {
        let setup = Setup {
            name: Some(name.to_owned()),
            kind: self.kind,
            rules: self.rules.clone(),
            skip_other_rules: true,
            conditions: self.conditions.clone(),
            condition_files: self.condition_files.clone(),
            locks: self.locks.clone(),
            no_settle: !self.settle,
            // The other rows show whether a solver is right.
            trusts_solver: self.contenders().is_ok_and(|all| all.len() > 1),
            ..contender.setup()
        };
        let mut job = SolveJob::with_runs(self.runs);
        job.counts_conflicts = true;
        job.omit_solution = !self.keep_solutions;
        JobRequest { job: AnyJob::Solve(job), text: None, setup }
    }

    fn run_row(
        &self,
        request: &JobRequest,
        puzzle: &Path,
        scratch: &os::Folder,
    ) -> Result<Findings> {
        let (timeout, memory) = (self.timeout, Some(self.budget.memory()));
        let worker = Worker { command: self.worker.clone(), timeout, memory, grace: GRACE };
        let messages = scratch.path().join("messages");
        let ending =
            worker.run(request, Some(puzzle), os::write_scratch_file(&messages, &[])?, || {
                if os::children_bytes() > 0 && os::held_bytes() > self.budget.memory() {
                    return Err(self.budget.out_of_memory());
                }
                self.budget.check()
            });
        let mut findings = Findings::default();
        for line in BufReader::new(InputFile::open(&messages)?.reader).split(b'\n') {
            // A process that was killed may have left half a line.
            if let Ok(message) = serde_json::from_slice(&line.map_err(Error::machine)?) {
                findings.add(message);
            }
        }
        match ending {
            Err(error) => findings.end_with(error),
            Ok(()) if findings.report.is_none() && findings.failure.is_none() => {
                findings.end_with(Error::machine("the row's process ended without an answer"));
            }
            Ok(()) => {}
        }
        Ok(findings)
    }
}
