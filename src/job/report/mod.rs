//! The result of solving or decoding, which is also its JSON form.

mod read;
mod stats;

use std::convert::Infallible;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::stats::Stats;
use super::{Engine, Instance, Options};
use crate::puzzle::{AnyPuzzle, Explanation, ProvedBy, Solution};
use crate::{AtMostOne, Cause, Cost, Error, Locks, Rules, Strategy};

pub(super) const FORMAT: u32 = 1;

/// What was found out about a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// There is a solution, and it has been checked.
    Solved,
    /// There is no solution.
    Unsolvable,
    /// A limit stopped the work.
    Unknown,
    /// No solution is within the bound, or outside those that a CNF blocks. There may be others.
    OverBound,
}

/// A result. It serialises to what `puzzlesat solve --json` prints. Its solution is a JSON value,
/// or a [`Solution`] where nobody will look inside.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report<S = Value> {
    /// The version of this form.
    #[serde(default = "current_format")]
    pub format: u32,
    /// The kind of puzzle. Empty if a limit struck before the puzzle was read.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub puzzle: String,
    /// The rules in force.
    #[serde(default)]
    pub rules: Rules,
    /// What a solution must achieve, where that depends on the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<String>,
    /// The choices that were held. The verdict is about the solutions that keep them, so with any,
    /// [`Status::Unsolvable`] says nothing of the puzzle itself.
    #[serde(default, skip_serializing_if = "Locks::is_empty")]
    pub locks: Locks,
    /// The conditions. The verdict is about the solutions that meet them.
    #[serde(default, rename = "where", skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<String>,
    /// The verdict.
    #[serde(default = "solved")]
    pub status: Status,
    /// What the solution costs, for a puzzle with costs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Cost>,
    /// Whether every smaller cost was refuted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub optimal: Option<bool>,
    /// What optimality or unsolvability rests on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proved_by: Option<ProvedBy>,
    /// Why there is no solution to show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Which limit stopped the work, if it was time or memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// No solution costs less.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lower_bound: Option<Cost>,
    /// What makes an unsolvable puzzle so, where [`Instance::explain`](super::Instance::explain) was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
    /// The solution, in the puzzle's own form.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution: Option<S>,
    /// The engine that did the work.
    #[serde(default)]
    pub engine: Engine,
    /// The SAT solver, where one was used and is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solver: Option<String>,
    /// The encoding, where one was used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    /// The encoding of "at most one", where one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_most_one: Option<AtMostOne>,
    /// How the SAT engine worked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strategy: Option<Strategy>,
    /// The effort.
    #[serde(default)]
    pub stats: Stats,
}

fn current_format() -> u32 {
    FORMAT
}

fn solved() -> Status {
    Status::Solved
}

impl<S> Report<S> {
    /// A report that says only what was asked, and of which puzzle if that has been read.
    pub(crate) fn blank(puzzle: Option<&dyn AnyPuzzle>, options: &Options) -> Self {
        let by_sat = !options.searches();
        let encoding = puzzle.map(|puzzle| options.encoding_name(puzzle).to_owned());
        Self {
            format: FORMAT,
            puzzle: puzzle.map(AnyPuzzle::kind).unwrap_or_default().to_owned(),
            rules: puzzle.map(AnyPuzzle::rules).unwrap_or_default(),
            goal: puzzle.and_then(AnyPuzzle::goal),
            locks: options.locks.clone(),
            conditions: options.conditions.texts().to_vec(),
            status: Status::Unknown,
            cost: None,
            optimal: None,
            proved_by: None,
            reason: None,
            cause: None,
            lower_bound: None,
            explanation: None,
            solution: None,
            engine: options.engine.unwrap_or_default(),
            solver: by_sat.then(|| options.solver.to_string()),
            encoding: encoding.or(options.encoding.clone()).filter(|_| by_sat),
            at_most_one: options.at_most_one.filter(|_| by_sat),
            strategy: None,
            stats: Stats::default(),
        }
    }

    /// This report for work that `limit` stopped.
    pub(crate) fn stopped(self, limit: &Error, lower_bound: Cost) -> Self {
        Self {
            reason: Some(limit.message().to_owned()),
            cause: limit.cause(),
            lower_bound: Some(lower_bound),
            ..self
        }
    }

    /// Whether locks or conditions narrowed the question.
    pub fn is_conditional(&self) -> bool {
        !self.locks.is_empty() || !self.conditions.is_empty()
    }

    /// The limit that stopped the work, if one did.
    pub fn limit(&self) -> Option<Error> {
        let limit = Error::limit(self.reason.as_deref().unwrap_or_default());
        let limit = self.cause.into_iter().fold(limit, Error::caused_by);
        (self.status == Status::Unknown).then_some(limit)
    }

    /// The same report with its solution converted.
    pub(crate) fn try_map_solution<T, E>(
        self,
        convert: impl FnOnce(S) -> Result<T, E>,
    ) -> Result<Report<T>, E> {
        Ok(Report {
            format: self.format,
            puzzle: self.puzzle,
            rules: self.rules,
            goal: self.goal,
            locks: self.locks,
            conditions: self.conditions,
            status: self.status,
            cost: self.cost,
            optimal: self.optimal,
            proved_by: self.proved_by,
            reason: self.reason,
            cause: self.cause,
            lower_bound: self.lower_bound,
            explanation: self.explanation,
            solution: self.solution.map(convert).transpose()?,
            engine: self.engine,
            solver: self.solver,
            encoding: self.encoding,
            at_most_one: self.at_most_one,
            strategy: self.strategy,
            stats: self.stats,
        })
    }

    /// The report of a job that gave none, because `limit` struck while its puzzle was read or the
    /// caller stopped waiting for it. The lower bound is the last that the job showed.
    pub fn unfinished(instance: Option<&Instance>, options: &Options, limit: &Error) -> Self {
        let report = Self::blank(instance.map(|instance| &*instance.puzzle), options);
        report.stopped(limit, options.budget.progress().lower_bound)
    }
}

impl From<Report> for Report<Solution> {
    fn from(report: Report) -> Self {
        let Ok(report) = report.try_map_solution(|value| Ok::<_, Infallible>(Solution::new(value)));
        report
    }
}
