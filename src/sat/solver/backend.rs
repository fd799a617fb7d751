//! What a formula needs of a solver.

use crate::Result;
use crate::sat::workload::Effort;
use crate::sat::{Lit, Model};

/// One solver with one growing formula. No constants reach it.
pub(in crate::sat) trait Backend {
    fn add(&mut self, clause: &[Lit]);

    fn solve(&mut self, variables: usize, assumptions: &[Lit]) -> Result<Option<Model>>;

    /// Asks the solver to try true first when it guesses. It comes before the first clause.
    fn prefer_true(&mut self) {}

    fn effort(&self) -> Option<Effort> {
        None
    }
}
