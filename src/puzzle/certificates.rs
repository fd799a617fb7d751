//! Puzzles whose verdicts can be certified by the rules alone, with no trust in an encoder.

use crate::{Budget, Cost, Result};

/// A state, as the numbers that `closed-set.json` stores.
pub type State = Vec<u32>;

/// A puzzle's moves, written from its rules as part of the checker. A set of states that holds the
/// starts, is closed under the moves and has no goal proves that there is no solution.
pub trait States {
    /// What the numbers of a state mean. Stored proofs rely on it never changing.
    fn meaning(&self) -> String;

    /// Whether some numbers from a file are a state. Only states are passed to the other methods.
    fn is_state(&self, numbers: &[u32]) -> bool;

    /// The states at the start; none if the start itself breaks a rule.
    fn starts(&self) -> Vec<State>;

    /// The states one legal move away.
    fn moves(&self, state: &[u32]) -> Vec<State>;

    /// Whether the puzzle is solved in this state.
    fn is_goal(&self, state: &[u32]) -> bool;
}

/// Evidence, as lines of text, that no solution costs less than some cost. It is written from the
/// puzzle's rules as part of the checker, and uses neither engine.
pub trait Optimality {
    /// The name of the file that holds the lines. Stored proofs rely on it never changing.
    fn file_name(&self) -> &'static str;

    /// Works out the lines, or nothing if the puzzle has too many states for that. If a solution
    /// does cost less than `cost`, that is an [`Error::wrong`](crate::Error::wrong).
    fn evidence(&self, cost: Cost, budget: &Budget) -> Result<Option<Vec<String>>>;

    /// Fails unless the lines, which may be any text, show that no solution costs less than `cost`.
    fn check(
        &self,
        cost: Cost,
        lines: &mut dyn Iterator<Item = Result<String>>,
        budget: &Budget,
    ) -> Result<()>;
}
