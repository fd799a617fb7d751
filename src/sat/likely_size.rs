//! What a formula will take, said before it is built.

use std::fmt;

use super::lit::MAX_VARIABLES;
use crate::{Budget, Cause, Error, Result};

const MAX_LITERALS: u64 = 2_000_000_000;
// Fitted to varisat, without what it learns. `benches/estimates.py` holds them against real runs.
const BYTES_PER_VARIABLE: u64 = 310;
const BYTES_PER_LITERAL: u64 = 10;
/// An encoder's own note of a variable.
const BYTES_PER_UNSOLVED_VARIABLE: u64 = 8;

/// The likely size of a formula.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LikelySize {
    pub variables: u64,
    pub literals: u64,
    /// What the encoder holds beside the formula, where that is more than a literal a variable.
    pub encoder_bytes: u64,
}

impl LikelySize {
    /// The memory that it takes to hold the formula in a solver.
    pub fn bytes_to_solve(self) -> u64 {
        let variables = self.variables.saturating_mul(BYTES_PER_VARIABLE);
        let literals = self.literals.saturating_mul(BYTES_PER_LITERAL);
        variables.saturating_add(literals).saturating_add(self.encoder_bytes)
    }

    /// The memory that it takes to stream the formula.
    pub fn bytes_to_write(self) -> u64 {
        let variables = self.variables.saturating_mul(BYTES_PER_UNSOLVED_VARIABLE);
        variables.saturating_add(self.encoder_bytes)
    }

    /// Refuses a formula that is over the size limit, or whose `bytes` are over the budget's. The
    /// refusal suggests the flag `instead`.
    pub fn admit(self, bytes: u64, budget: &Budget, instead: &str) -> Result<()> {
        if self.variables > MAX_VARIABLES || self.literals > MAX_LITERALS {
            return Err(Error::limit(format_args!(
                "{self} is over the formula size limit of {MAX_VARIABLES} variables and \
                 {MAX_LITERALS} literals; try {instead}"
            )));
        }
        budget.reserve(bytes, "it").map_err(|error| {
            Error::limit(format!("{self} is too large: {error}; try {instead}"))
                .caused_by(Cause::Memory)
        })
    }
}

impl fmt::Display for LikelySize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a formula of about {} variables and {} literals", self.variables, self.literals)
    }
}
