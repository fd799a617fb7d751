//! The plain state space of a route puzzle, for proofs that it has no solution.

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
