//! The result of counting, which is also its JSON form.

use num_bigint::BigUint;
use serde::{Serialize, Serializer};

use super::best::BestRoutes;
use super::count::Count;
use super::design::IdleChoice;
use super::options::Engine;
use super::report::{FORMAT, Stats};
use super::scope::Scope;
use crate::puzzle::Explanation;
use crate::{Budget, Cost, Error, Estimate, Locks, Result, Rules};

/// A count or an estimate. It serialises to what `puzzlesat count --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CountReport {
    /// The version of this form.
    pub format: u32,
    /// The kind of puzzle, unless a limit struck before that was known.
    pub puzzle: Option<&'static str>,
    /// The rules in force.
    pub rules: Rules,
    /// What a solution must achieve, where that depends on the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<String>,
    /// The choices that were held. All else is about the solutions that keep them.
    #[serde(skip_serializing_if = "Locks::is_empty")]
    pub locks: Locks,
    /// The conditions. All else is about the solutions that meet them.
    #[serde(rename = "where", skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<String>,
    /// The optimum, where the solutions that count are the best routes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Cost>,
    /// Whether free loops make the best routes endless.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub endless: bool,
    /// The row and column of each cell that lies on some best route.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<(i32, i32)>,
    /// The number of solutions, or one that they certainly reach.
    #[serde(serialize_with = "decimal")]
    pub count: BigUint,
    /// Whether `count` is the number itself.
    pub exact: bool,
    /// Whether there is exactly one; unknown for a shard, and for a lower bound under 2.
    pub unique: Option<bool>,
    /// The limit that stopped the work, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The estimate, if one was made.
    #[serde(flatten, serialize_with = "interval")]
    pub estimate: Option<Estimate>,
    /// `flow` if flows were counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distinct: Option<&'static str>,
    /// The shard as `I/N`, unless it is the whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<String>,
    /// For each choice, its value if that is the same in all solutions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixed: Option<Vec<Option<u32>>>,
    /// Choices that make no difference, where some were found.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub idle: Vec<IdleChoice>,
    /// Why there is no solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
    /// The engine that finished, or made the estimate.
    pub engine: Option<Engine>,
    /// What it took.
    pub stats: Stats,
}

impl CountReport {
    /// The report of a count. The puzzle, its rules, the locks and the stats are the caller's to fill in.
    pub fn counted(count: Count, scope: Scope) -> Self {
        let exact = count.is_exact();
        Self {
            reason: count.stopped,
            engine: count.engine,
            ..Self::new(count.solutions, exact, scope)
        }
    }

    /// The report of a count of the best routes.
    pub fn of_routes(best: &BestRoutes) -> Result<Self> {
        let (count, reason) = match best.count() {
            Ok(count) => (count, None),
            // There are at least two, which is all that `unique` needs.
            Err(endless) if best.is_endless() => (2_u8.into(), Some(endless.message().to_owned())),
            Err(error) => return Err(error),
        };
        Ok(Self {
            cost: best.cost(),
            endless: best.is_endless(),
            cells: best.cells()?,
            engine: Some(best.engine()),
            reason,
            ..Self::new(count, !best.is_endless(), Scope::default())
        })
    }

    /// The report of an estimate. A mere lower bound is reported as that of a stopped count.
    pub fn estimated(estimate: Estimate, scope: Scope) -> Self {
        let (at_least, exact) = (estimate.at_least.clone(), estimate.is_exact());
        Self {
            reason: estimate.stopped.clone(),
            engine: (estimate.runs > 0).then_some(Engine::Search),
            estimate: estimate.has_figure().then_some(estimate),
            ..Self::new(at_least, exact, scope)
        }
    }

    /// The report of a job under `budget` that `limit` stopped, even while the puzzle was read.
    pub fn stopped(limit: &Error, scope: Scope, budget: &Budget) -> Self {
        let reason = Some(limit.message().to_owned());
        Self { reason, ..Self::new(budget.progress().solutions, false, scope) }
    }

    fn new(count: BigUint, exact: bool, scope: Scope) -> Self {
        let whole = scope.shard.is_whole();
        Self {
            format: FORMAT,
            puzzle: None,
            rules: Rules::new(),
            goal: None,
            unique: (count.bits() > 1 || exact && whole).then_some(count.bits() == 1),
            count,
            exact,
            cost: None,
            endless: false,
            cells: Vec::new(),
            reason: None,
            estimate: None,
            distinct: scope.distinct_flow.then_some("flow"),
            shard: (!whole).then(|| scope.shard.to_string()),
            fixed: None,
            locks: Locks::default(),
            conditions: Vec::new(),
            idle: Vec::new(),
            explanation: None,
            engine: None,
            stats: Stats::default(),
        }
    }
}

fn decimal<S: Serializer>(number: &BigUint, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(number)
}

fn interval<S: Serializer>(estimate: &Option<Estimate>, serializer: S) -> Result<S::Ok, S::Error> {
    let fields = estimate.as_ref().map(|estimate| {
        let (solutions, low, high) = estimate.figures();
        serde_json::json!({"estimate": solutions, "low": low, "high": high,
            "confidence": estimate.confidence, "runs": estimate.runs, "beam": estimate.beam})
    });
    fields.serialize(serializer)
}
