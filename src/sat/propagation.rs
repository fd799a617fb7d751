//! Unit propagation alone, as a cheap measure of how much of a formula is left to search.

use std::cell::Cell;

use super::solver::Backend;
use super::{Formula, Lit, Model, Sat};
use crate::Result;

/// How many per cent of the variables of a formula its unit clauses force. If they lead to a
/// conflict, that is all of them.
pub(crate) fn percent_forced(
    sat: &Sat,
    encode: impl FnOnce(&mut Formula) -> Result<()>,
) -> Result<usize> {
    let workload = Cell::default();
    let clauses = Clauses { lits: Vec::new(), bounds: vec![0] };
    let mut formula = Formula::solving(Box::new(clauses), &workload, sat.budget());
    encode(&mut formula)?;
    let Some(forced) = formula.solve(&[])? else { return Ok(100) };
    let variables = formula.size().variables as usize;
    let is_forced = |&variable: &usize| forced.holds(Lit::from_dimacs(variable as i32));
    Ok(100 * (1..=variables).filter(is_forced).count() / variables.max(1))
}

/// Stands in for a solver. In its model a variable is true if it is forced either way.
struct Clauses {
    lits: Vec<Lit>,
    /// Each clause lies between two neighbours in this list.
    bounds: Vec<usize>,
}

impl Backend for Clauses {
    fn add(&mut self, clause: &[Lit]) {
        self.lits.extend_from_slice(clause);
        self.bounds.push(self.lits.len());
    }

    fn solve(&mut self, variables: usize, _: &[Lit]) -> Result<Option<Model>> {
        let code = |lit: Lit| 2 * lit.variable() + usize::from(lit.dimacs() > 0);
        let clause = |number: usize| &self.lits[self.bounds[number]..self.bounds[number + 1]];
        // A clause watches two literals that are not false, and is looked at again when one is.
        let mut watchers = vec![Vec::new(); 2 * variables + 2];
        let mut is_false = vec![false; watchers.len()];
        let mut forced = Model::all_false(variables);
        let mut pending: Vec<usize> = (0..self.bounds.len() - 1).collect();
        while let Some(number) = pending.pop() {
            let mut left = clause(number).iter().copied().filter(|&lit| !is_false[code(lit)]);
            match (left.next(), left.next()) {
                (None, _) => return Ok(None),
                (Some(unit), None) => {
                    is_false[code(!unit)] = true;
                    forced.make_true(unit.variable());
                    pending.append(&mut watchers[code(!unit)]);
                }
                (Some(first), Some(second)) => {
                    for lit in [first, second] {
                        if !watchers[code(lit)].contains(&number) {
                            watchers[code(lit)].push(number);
                        }
                    }
                }
            }
        }
        Ok(Some(forced))
    }
}
