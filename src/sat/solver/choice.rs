//! Choosing a solver, and keeping the statistics of its work.

use std::cell::Cell;
use std::fmt;
use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, de};

#[cfg(feature = "cadical")]
use super::cadical;
use super::{Backend, external, varisat};
use crate::sat::Formula;
use crate::sat::workload::Workload;
use crate::{AtMostOne, Budget, Error, Result};

/// A SAT solver, parsed from what `--solver` takes: `varisat` (the default), `cadical`, the name
/// or path of a program, or a command line with `{cnf}` and perhaps `{out}` in it.
///
/// ```
/// let solver: puzzlesat::Solver = "kissat --sat {cnf}".parse()?;
/// assert_eq!(solver.to_string(), "kissat --sat {cnf}");
/// # Ok::<(), puzzlesat::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Solver(Choice);

#[derive(Clone, Debug, Default)]
enum Choice {
    #[default]
    Varisat,
    /// varisat with its conflicts counted, which slows it down.
    CountingVarisat,
    #[cfg(feature = "cadical")]
    Cadical,
    External(external::Program),
}

impl FromStr for Solver {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self(match text {
            "varisat" => Choice::Varisat,
            #[cfg(feature = "cadical")]
            "cadical" => Choice::Cadical,
            _ => Choice::External(text.parse()?),
        }))
    }
}

impl<'de> Deserialize<'de> for Solver {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

impl fmt::Display for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match &self.0 {
            Choice::Varisat | Choice::CountingVarisat => "varisat",
            #[cfg(feature = "cadical")]
            Choice::Cadical => "cadical",
            Choice::External(program) => program.as_typed(),
        })
    }
}

impl Solver {
    /// For a solver that counts its conflicts only at a price in speed: the same one, counting.
    pub(crate) fn counting_conflicts(&self) -> Option<Self> {
        matches!(self.0, Choice::Varisat).then_some(Self(Choice::CountingVarisat))
    }

    /// The solver that works when this one is [asked for a proof](Sat::formula_with_proof).
    pub(crate) fn proof_writer(&self) -> Self {
        match &self.0 {
            Choice::External(program) if !program.writes_proofs() => Self::default(),
            _ => self.clone(),
        }
    }

    /// Fails if the solver is a program that is not there, even if no formula will need it.
    pub(crate) fn require_present(&self) -> Result<()> {
        match &self.0 {
            Choice::External(program) => program.require_present(),
            _ => Ok(()),
        }
    }
}

/// The source of a job's formulas: the user's solver under the job's budget.
pub struct Sat {
    solver: Solver,
    budget: Budget,
    workload: Cell<Workload>,
    at_most_one: Option<AtMostOne>,
}

impl Sat {
    /// Hands out formulas for `solver`.
    pub fn new(solver: &Solver, budget: &Budget) -> Self {
        let (solver, budget) = (solver.clone(), budget.clone());
        Self { solver, budget, workload: Cell::default(), at_most_one: None }
    }

    /// The same source, with this encoding of "at most one" in its formulas.
    pub(crate) fn with_at_most_one(self, at_most_one: Option<AtMostOne>) -> Self {
        Self { at_most_one, ..self }
    }

    /// An empty formula with a fresh solver behind it.
    pub fn formula(&self) -> Result<Formula<'_>> {
        self.start(None, None)
    }

    /// An empty formula whose solver gives up for good, with a limit error, after about so many
    /// `conflicts` in all, and at the same point on every run. A program never gives up.
    pub(crate) fn formula_within(&self, conflicts: u32) -> Result<Formula<'_>> {
        self.workload.update(|workload| Workload { windows: workload.windows + 1, ..workload });
        self.start(None, Some(conflicts))
    }

    /// An empty formula whose solver writes a DRAT proof to `path`. It takes one call to `solve`,
    /// without assumptions. A program that we do not know how to ask for one is replaced by varisat.
    pub(crate) fn formula_with_proof(&self, path: &Path) -> Result<Formula<'_>> {
        self.start(Some(path), None)
    }

    fn start(&self, proof: Option<&Path>, conflicts: Option<u32>) -> Result<Formula<'_>> {
        let budget = &self.budget;
        budget.check()?;
        budget.phase("encoding");
        let backend: Box<dyn Backend> = match &self.solver.0 {
            #[cfg(feature = "cadical")]
            Choice::Cadical => Box::new(cadical::Cadical::new(budget, proof, conflicts)?),
            Choice::External(program) if proof.is_none() || program.writes_proofs() => {
                Box::new(external::External::new(program, budget, proof))
            }
            solver => {
                let counts = matches!(solver, Choice::CountingVarisat);
                Box::new(varisat::Varisat::new(budget, proof, conflicts, counts)?)
            }
        };
        let mut formula = Formula::solving(backend, &self.workload, budget);
        formula.at_most_one = self.at_most_one;
        Ok(formula)
    }

    /// The job's limits.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Whether a second call to [`Formula::solve`] is cheap. A program starts afresh each time.
    pub fn is_incremental(&self) -> bool {
        !matches!(self.solver.0, Choice::External(_))
    }

    /// Counts the formulas that have been dropped.
    pub(crate) fn workload(&self) -> Workload {
        self.workload.get()
    }
}
