//! What the solvers of a job were given, and what it took them.

use std::ops::Add;
use std::time::Duration;

/// How large a formula is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Size {
    pub variables: u64,
    pub clauses: u64,
    pub literals: u64,
}

/// A solver's own counts of its work.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    pub conflicts: u64,
    pub decisions: Option<u64>,
}

impl Add for Effort {
    type Output = Self;

    /// The sums saturate, because a program may print any number.
    fn add(self, other: Self) -> Self {
        Self {
            conflicts: self.conflicts.saturating_add(other.conflicts),
            decisions: self
                .decisions
                .into_iter()
                .chain(other.decisions)
                .reduce(u64::saturating_add),
        }
    }
}

/// Sums over all the formulas of a job.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Workload {
    pub size: Size,
    pub formulas: u64,
    /// The formulas whose solver had a limit on its effort.
    pub windows: u64,
    pub calls: u64,
    pub solving: Duration,
    pub effort: Option<Effort>,
    /// Not a sum: the most that any one formula was expected to take.
    pub estimated_bytes: u64,
}

impl Workload {
    pub(super) fn with_estimate(self, bytes: u64) -> Self {
        Self { estimated_bytes: self.estimated_bytes.max(bytes), ..self }
    }

    pub(super) fn with_call(self, time: Duration) -> Self {
        Self { calls: self.calls + 1, solving: self.solving + time, ..self }
    }

    pub(super) fn with_formula(mut self, size: Size, effort: Option<Effort>) -> Self {
        self.formulas += 1;
        self.size.variables += size.variables;
        self.size.clauses += size.clauses;
        self.size.literals += size.literals;
        if let Some(effort) = effort {
            self.effort = Some(self.effort.unwrap_or_default() + effort);
        }
        self
    }
}
