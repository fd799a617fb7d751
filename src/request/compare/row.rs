//! One puzzle solved one way, and what the rows of a comparison say together.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use crate::request::context::{Context, Input, Setup};
use crate::request::worker::Message;
use crate::{
    AtMostOne, Budget, Cause, EncodingKind, Engine, Error, ErrorKind, Report, Result, Rules,
    Solution, Stats, Value, plain,
};

/// A way to solve.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Contender {
    /// The SAT engine.
    #[non_exhaustive]
    Sat {
        /// As [`Solver`](crate::Solver) reads it.
        solver: String,
        /// The encoding.
        encoding: EncodingKind,
        /// The encoding of "at most one", if one is asked for.
        at_most_one: Option<AtMostOne>,
    },
    /// The search engine.
    Search,
}

impl Contender {
    /// A setup that has this way to solve.
    pub(super) fn setup(&self) -> Setup {
        match self {
            Self::Sat { solver, encoding, at_most_one } => Setup {
                at_most_one: *at_most_one,
                solver: Some(solver.clone()),
                encoding: Some(encoding.name().into()),
                ..Setup::default()
            },
            Self::Search => Setup { engine: Some(Engine::Search), ..Setup::default() },
        }
    }

    pub(super) fn needs_slices(&self) -> bool {
        matches!(self, Self::Sat { encoding: EncodingKind::Slices, .. })
    }
}

impl fmt::Display for Contender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sat { solver, encoding, at_most_one } => {
                write!(f, "{} {}", plain(solver), encoding.name())?;
                at_most_one.map_or(Ok(()), |name| write!(f, " {name}"))
            }
            Self::Search => f.write_str("search"),
        }
    }
}

/// All that a row's worker has said, and how it ended.
#[derive(Clone, Default)]
pub(super) struct Findings {
    pub kind: Option<String>,
    /// These are set once the puzzle has been read.
    pub rules: Option<Rules>,
    pub size: Option<u64>,
    pub warnings: Vec<String>,
    pub report: Option<Report<Solution>>,
    pub failure: Option<Error>,
}

impl Findings {
    pub fn add(&mut self, message: Message<Report<Solution>>) {
        match message {
            Message::Kind(kind) => self.kind = Some(kind),
            Message::Read { rules, size, warnings } => {
                (self.rules, self.size, self.warnings) = (Some(rules), size, warnings);
            }
            Message::Progress { .. } => {}
            Message::Result(report) => {
                self.failure = report.limit();
                self.report = Some(report);
            }
            Message::Error(error) => self.failure = Some(error),
        }
    }

    /// Takes in why the worker did not end by itself. The worker knows only that it was asked to
    /// end, and an answer that it had by then counts.
    pub fn end_with(&mut self, error: Error) {
        if self.report.is_none() || self.failure.is_some() {
            self.failure = Some(error);
        }
    }
}

/// One puzzle solved one way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    /// The file as it was named.
    pub file: String,
    /// The puzzle's [size](crate::Instance::size).
    pub size: Option<u64>,
    /// The way that it was solved.
    pub contender: Contender,
    /// The answer, or what was known at the failure. Only [`to_json`](Self::to_json) has the solution.
    pub report: Report,
    /// Why there is no answer.
    pub failure: Option<Error>,
    /// Whether all finished rows of the file have one answer; unset unless this and another finished.
    pub agrees: Option<bool>,
    /// This row's time over that of search.
    pub ratio: Option<f64>,
    was_read: bool,
    solution: Option<Solution>,
}

impl Row {
    /// The names of a row's [columns](Self::columns). Scripts count them, so new ones go last.
    pub const COLUMNS: [&str; 23] = [
        "file",
        "puzzle",
        "engine",
        "solver",
        "encoding",
        "status",
        "cost",
        "failure",
        "agrees",
        "ratio",
        "seconds",
        "encode_seconds",
        "solve_seconds",
        "peak_bytes",
        "variables",
        "clauses",
        "states",
        "conflicts",
        "strategy",
        "decisions",
        "size",
        "rules",
        "at_most_one",
    ];

    pub(super) fn new(file: String, contender: Contender, findings: Findings) -> Result<Self> {
        let Findings { kind, rules, size, report, failure, .. } = findings;
        let mut report = match report.filter(|_| rules.is_some()) {
            Some(report) => report,
            None => {
                let context =
                    Context::new(Input::Text(String::new()), contender.setup(), Budget::default());
                Report::blank(None, &context.options_so_far()?)
            }
        };
        if let Some(failure) = &failure {
            let lower_bound = report.lower_bound.unwrap_or(0);
            report = report.stopped(failure, lower_bound);
        }
        let (solution, was_read) = (report.solution.take(), rules.is_some());
        (report.puzzle, report.rules) = (kind.unwrap_or_default(), rules.unwrap_or_default());
        let report = report.try_map_solution(|solution| solution.to_value())?;
        let (agrees, ratio) = (None, None);
        Ok(Self { file, size, contender, report, failure, agrees, ratio, was_read, solution })
    }

    /// The time that the answer took, if there is one.
    pub fn seconds(&self) -> Option<f64> {
        self.failure.is_none().then_some(self.report.stats.seconds)
    }

    /// The failure in a word: `timeout`, `memory`, `limit`, `crash`, `wrong` or `error`.
    pub fn mark(&self) -> Option<&'static str> {
        self.failure.as_ref().map(|error| match (error.cause(), error.kind()) {
            (Some(Cause::Timeout), _) => "timeout",
            (Some(Cause::Memory), _) => "memory",
            (Some(Cause::Crash), _) => "crash",
            (_, ErrorKind::Limit) => "limit",
            (_, ErrorKind::Wrong) => "wrong",
            _ => "error",
        })
    }

    /// The fields of [`to_json`](Self::to_json) but for the solution.
    pub fn fields(&self) -> Value {
        let mut report = json!(self.report);
        if self.report.stats == Stats::default() {
            report["stats"] = json!({});
        }
        let verdict = json!({
            "size": self.size, "failure": self.mark(), "agrees": self.agrees, "ratio": self.ratio,
        });
        let parts = [json!({"file": self.file}), report, verdict];
        let fields = parts.iter().filter_map(Value::as_object).flatten();
        fields
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key, value.clone()))
            .collect()
    }

    /// The row as a flat record, for a spreadsheet or a data frame. An empty cell is null.
    pub fn columns(&self) -> serde_json::Map<String, Value> {
        let mut fields = self.fields();
        fields["rules"] = self.rules().into();
        let cell = |name: &str| fields.get(name).unwrap_or(&fields["stats"][name]).clone();
        Self::COLUMNS.into_iter().map(|name| (name.to_owned(), cell(name))).collect()
    }

    /// The rules in force, if there are any, such as `max_run=3 min_run=1`.
    pub fn rules(&self) -> Option<String> {
        let rules =
            self.report.rules.texts().map(|(name, value)| format!("{name}={value}")).join(" ");
        (!rules.is_empty()).then_some(rules)
    }

    /// What `compare --json` prints for the row.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Line<'a> {
            #[serde(flatten)]
            fields: Value,
            #[serde(skip_serializing_if = "Option::is_none")]
            solution: Option<&'a Solution>,
        }
        let line = Line { fields: self.fields(), solution: self.solution.as_ref() };
        serde_json::to_string(&line).unwrap_or_default()
    }

    /// Frees the solution, which can be large.
    pub fn forget_solution(&mut self) {
        self.solution = None;
    }
}

/// Fills in agreement and ratios for the rows of one file.
pub(super) fn judge(rows: &mut [Row]) {
    let search = rows.iter().find(|row| row.contender == Contender::Search).and_then(Row::seconds);
    let finished = rows.iter_mut().filter(|row| row.failure.is_none()).collect_vec();
    let mut answers = finished.iter().map(|row| (row.report.status, row.report.cost));
    let agree = (finished.len() > 1).then(|| answers.all_equal());
    for row in finished {
        row.agrees = agree;
        row.ratio = search.map(|search| row.report.stats.seconds / search.max(1e-9));
    }
}

/// What makes a comparison fail, the worst first: wrong answers, then bad input, then the machine.
/// A row that met a limit is no fault.
pub fn faults(rows: &[Row]) -> Vec<Error> {
    let disputed = rows.iter().filter(|row| row.agrees == Some(false));
    let disputes =
        disputed.map(|row| Error::wrong(format!("the answers for {} disagree", row.file)));
    let failures = rows.iter().filter_map(|row| {
        let error = row.failure.clone().filter(|error| !error.is_limit())?;
        Some(if row.was_read {
            error.context(format!("{}, {}", row.file, row.contender))
        } else {
            error
        })
    });
    let rank = |error: &Error| (error.kind() != ErrorKind::Wrong, error.kind() != ErrorKind::Input);
    disputes.chain(failures).dedup().sorted_by_key(rank).collect()
}
