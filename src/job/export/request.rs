//! What to export, and what came of it.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize, Serializer};

use crate::Cost;
use crate::sat::dimacs::Projection;

/// The kind of problem that an export poses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ExportFormat {
    /// DIMACS CNF: is there a solution within the bound?
    #[default]
    Cnf,
    /// The MaxSAT Evaluation's format since 2022: what does the cheapest solution cost?
    Wcnf,
    /// The same in the format from before 2022, where a high weight marks a hard clause.
    WcnfOld,
}

impl ExportFormat {
    pub(super) fn is_weighted(self) -> bool {
        self != Self::Cnf
    }
}

/// Which formula to export. The default is the satisfiable CNF at the optimum.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Export {
    /// The most that a solution may cost. Unset, the optimum is found first: a CNF has it as its
    /// bound, and a WCNF a little more.
    pub bound: Option<Cost>,
    /// Whether to write the unsatisfiable twin: one below the optimum, or all solutions blocked.
    pub twin: bool,
    /// Whether and how to list the variables whose projected models are the solutions.
    pub projection: Option<Projection>,
    /// Whether the variables must mean just what their names say, even without a projection or
    /// conditions, so that further clauses work.
    pub exact: bool,
    /// CNF or WCNF.
    pub format: ExportFormat,
    /// Whether to write the formula for people, with names and by rule, and not for a solver.
    pub readable: bool,
    /// Whether to leave out the note on what variables mean, as the files of a benchmark set do,
    /// whose bytes never change.
    #[serde(skip)]
    pub(crate) is_pinned: bool,
}

/// What was exported.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Exported {
    /// The bound, for a puzzle with costs.
    pub bound: Option<Cost>,
    /// The optimum, if it had to be found.
    pub optimum: Option<Cost>,
    /// How many solutions a twin blocks.
    #[serde(serialize_with = "decimal")]
    pub blocked: Option<BigUint>,
    /// The number of variables.
    pub variables: u64,
    /// The number of clauses, hard and soft.
    pub clauses: u64,
    /// How many of them are soft, for a WCNF.
    pub soft_clauses: Option<u64>,
}

fn decimal<S: Serializer>(number: &Option<BigUint>, serializer: S) -> Result<S::Ok, S::Error> {
    number.as_ref().map(BigUint::to_string).serialize(serializer)
}
