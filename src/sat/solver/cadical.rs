//! CaDiCaL, linked by the cargo feature `cadical`.

use std::path::Path;

use cadical_sys::{CaDiCal, Status, Terminator};

use super::Backend;
use crate::sat::workload::Effort;
use crate::sat::{Lit, Model};
use crate::{Budget, Error, Result};

pub(super) struct Cadical {
    solver: CaDiCal,
    budget: Budget,
    writes_drat: bool,
    most_conflicts: Option<u32>,
}

struct OutOfBudget(Budget);

impl Terminator for OutOfBudget {
    fn terminated(&mut self) -> bool {
        self.0.check().is_err()
    }
}

impl Cadical {
    pub(super) fn new(
        budget: &Budget,
        proof: Option<&Path>,
        conflicts: Option<u32>,
    ) -> Result<Self> {
        let mut solver = CaDiCal::new();
        solver.set("quiet", 1);
        // Variables that the solver adds for itself would collide with those an encoder adds later.
        solver.set("factor", 0);
        if let Some(path) = proof {
            solver.set("binary", 0);
            if !path.to_str().is_some_and(|path| solver.trace_proof2(path)) {
                return Err(Error::machine(format!("CaDiCaL cannot write {}", path.display())));
            }
        }
        solver.connect_terminator(OutOfBudget(budget.clone()));
        let writes_drat = proof.is_some();
        Ok(Self { solver, budget: budget.clone(), writes_drat, most_conflicts: conflicts })
    }
}

impl Backend for Cadical {
    fn add(&mut self, clause: &[Lit]) {
        clause.iter().for_each(|lit| self.solver.add(lit.dimacs()));
        self.solver.add(0);
    }

    fn solve(&mut self, variables: usize, assumptions: &[Lit]) -> Result<Option<Model>> {
        assumptions.iter().for_each(|lit| self.solver.assume(lit.dimacs()));
        if let Some(most) = self.most_conflicts {
            let spent = self.effort().unwrap_or_default().conflicts;
            let left = u64::from(most).saturating_sub(spent);
            self.solver.limit("conflicts", left.try_into().unwrap_or(i32::MAX));
        }
        let answer = match self.solver.solve() {
            Status::SATISFIABLE => {
                let mut model = Model::all_false(variables);
                for variable in 1..=self.solver.vars() {
                    if self.solver.val(variable) > 0 {
                        model.make_true(variable as usize);
                    }
                }
                Some(model)
            }
            Status::UNSATISFIABLE => None,
            Status::UNKNOWN => {
                self.budget.check()?;
                return Err(match self.most_conflicts {
                    Some(_) => Error::limit("CaDiCaL gave up"),
                    None => Error::wrong("CaDiCaL stopped without an answer"),
                });
            }
        };
        if self.writes_drat {
            self.solver.close_proof_trace(false);
        }
        Ok(answer)
    }

    fn effort(&self) -> Option<Effort> {
        let count = |name| u64::try_from(self.solver.get_statistic_value(name)).ok();
        Some(Effort { conflicts: count("conflicts")?, decisions: count("decisions") })
    }
}
