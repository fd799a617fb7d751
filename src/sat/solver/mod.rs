//! Choosing a solver, and keeping the statistics of its work.

#[cfg(feature = "cadical")]
mod cadical;
mod external;
pub(crate) mod output;
mod varisat;

use std::cell::Cell;
use std::fmt;
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use super::{Formula, Lit, Model, Size};
use crate::{Budget, Error, Result};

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

impl fmt::Display for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match &self.0 {
            Choice::Varisat => "varisat",
            #[cfg(feature = "cadical")]
            Choice::Cadical => "cadical",
            Choice::External(program) => program.as_typed(),
        })
    }
}

impl Solver {
    /// Fails if the solver is a program that is not there, even if no formula will need it.
    pub(crate) fn require_present(&self) -> Result<()> {
        match &self.0 {
            Choice::External(program) => program.require_present(),
            _ => Ok(()),
        }
    }
}

/// A solver's own counts of its work.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    pub conflicts: u64,
    pub decisions: u64,
}

/// One solver with one growing formula. No constants reach it.
pub(super) trait Backend {
    fn add(&mut self, clause: &[Lit]);

    fn solve(&mut self, variables: usize, assumptions: &[Lit]) -> Result<Option<Model>>;

    fn effort(&self) -> Option<Effort> {
        None
    }
}

/// Sums over all the formulas of a job.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub size: Size,
    pub formulas: u64,
    pub calls: u64,
    pub solving: Duration,
    pub effort: Option<Effort>,
}

/// The source of a job's formulas: the user's solver under the job's budget.
pub struct Sat {
    solver: Solver,
    budget: Budget,
    tally: Cell<Tally>,
}

impl Sat {
    /// Hands out formulas for `solver`.
    pub fn new(solver: &Solver, budget: &Budget) -> Self {
        Self { solver: solver.clone(), budget: budget.clone(), tally: Cell::default() }
    }

    /// An empty formula with a fresh solver behind it.
    pub fn formula(&self) -> Result<Formula<'_>> {
        self.start(None)
    }

    /// An empty formula whose solver writes a DRAT proof to `path`. It takes one call to `solve`,
    /// without assumptions. A program that we do not know how to ask for one is replaced by varisat.
    pub(crate) fn formula_with_proof(&self, path: &Path) -> Result<Formula<'_>> {
        self.start(Some(path))
    }

    fn start(&self, proof: Option<&Path>) -> Result<Formula<'_>> {
        let budget = &self.budget;
        budget.check()?;
        budget.phase("encoding");
        let backend: Box<dyn Backend> = match &self.solver.0 {
            #[cfg(feature = "cadical")]
            Choice::Cadical => Box::new(cadical::Cadical::new(budget, proof)?),
            Choice::External(program) if proof.is_none() || program.writes_proofs() => {
                Box::new(external::External::new(program, budget, proof))
            }
            _ => Box::new(varisat::Varisat::new(budget, proof)?),
        };
        Ok(Formula::solving(self, backend))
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
    pub(crate) fn tally(&self) -> Tally {
        self.tally.get()
    }

    pub(super) fn note_call(&self, time: Duration) {
        self.tally.update(|tally| Tally {
            calls: tally.calls + 1,
            solving: tally.solving + time,
            ..tally
        });
    }

    pub(super) fn note_formula(&self, size: Size, effort: Option<Effort>) {
        let mut tally = self.tally.get();
        tally.formulas += 1;
        tally.size.variables += size.variables;
        tally.size.clauses += size.clauses;
        tally.size.literals += size.literals;
        if let Some(effort) = effort {
            let total = tally.effort.get_or_insert_default();
            total.conflicts += effort.conflicts;
            total.decisions += effort.decisions;
        }
        self.tally.set(tally);
    }
}
