//! The time, memory and work that a result took.

use serde::{Deserialize, Serialize};

use crate::job::Engine;
use crate::sat::workload::Workload;

/// What a result took. Sizes are sums over all the formulas that a solver was given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Stats {
    /// From the text in memory to the decoded solution, without checking.
    pub seconds: f64,
    /// The part of `seconds` outside the solver or the search: parsing, bounds, clauses, decoding.
    pub encode_seconds: f64,
    /// The part of `seconds` inside the solver or the search.
    pub solve_seconds: f64,
    /// The number of runs whose median this is, if more than one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runs: Option<u64>,
    /// Variables.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variables: Option<u64>,
    /// Clauses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clauses: Option<u64>,
    /// Literals in all clauses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub literals: Option<u64>,
    /// Formulas, each with a fresh solver.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub formulas: Option<u64>,
    /// How many of the formulas were windows of a maze, solved under a limit on effort.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub windows: Option<u64>,
    /// Calls to a solver.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solver_calls: Option<u64>,
    /// Conflicts, where the solver tells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conflicts: Option<u64>,
    /// Decisions, where the solver tells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decisions: Option<u64>,
    /// States that the search visited: cells times minutes in a valley, pairs of a block and an
    /// axis in a city, turns tried on dials, and otherwise its own states.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub states: Option<u64>,
    /// Choices, such as valves, that preprocessing fixed before any engine ran.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settled: Option<u64>,
    /// Choices that preprocessing left to the solver or the search.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unsettled: Option<u64>,
    /// The independent parts that those fall into.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parts: Option<u64>,
    /// The most memory that a formula was expected to take: the figure that is held against the limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimated_bytes: Option<u64>,
    /// The most memory that the process, or a solver that it ran, has held.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_bytes: Option<u64>,
}

impl Stats {
    /// Those of an engine that had nothing to do.
    pub(in crate::job) fn idle(engine: Engine) -> Self {
        match engine {
            Engine::Search => Self { states: Some(0), ..Self::default() },
            Engine::Sat => Self { estimated_bytes: None, ..Self::of_solver(&Workload::default()) },
        }
    }

    pub(in crate::job) fn of_solver(workload: &Workload) -> Self {
        Self {
            solve_seconds: workload.solving.as_secs_f64(),
            variables: Some(workload.size.variables),
            clauses: Some(workload.size.clauses),
            literals: Some(workload.size.literals),
            formulas: Some(workload.formulas),
            solver_calls: Some(workload.calls),
            conflicts: workload.effort.map(|effort| effort.conflicts),
            decisions: workload.effort.and_then(|effort| effort.decisions),
            windows: Some(workload.windows).filter(|&windows| windows > 0),
            estimated_bytes: Some(workload.estimated_bytes),
            ..Self::default()
        }
    }

    /// Adds the work on one part of a puzzle.
    pub(in crate::job) fn add(&mut self, part: &Self) {
        self.solve_seconds += part.solve_seconds;
        for (total, more) in [
            (&mut self.variables, part.variables),
            (&mut self.clauses, part.clauses),
            (&mut self.literals, part.literals),
            (&mut self.formulas, part.formulas),
            (&mut self.windows, part.windows),
            (&mut self.solver_calls, part.solver_calls),
            (&mut self.conflicts, part.conflicts),
            (&mut self.decisions, part.decisions),
            (&mut self.states, part.states),
        ] {
            *total = total.iter().copied().chain(more).reduce(u64::saturating_add);
        }
    }
}
