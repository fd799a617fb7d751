//! What a puzzle must provide to give hints: rules that a player can apply, and words for them.

use crate::{Budget, Cube, Result};

/// One value of one choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pick {
    /// The choice, counted from 0.
    pub choice: usize,
    /// Its value.
    pub value: u32,
}

impl Pick {
    /// Each value that `left` has for one choice.
    pub fn each_of(left: &Cube, choice: usize) -> impl Iterator<Item = Self> {
        left.values(choice).map(move |value| Self { choice, value })
    }

    /// Each value that `left` has for each choice.
    pub fn each(left: &Cube) -> impl Iterator<Item = Self> {
        (0..left.choices()).flat_map(|choice| Self::each_of(left, choice))
    }
}

/// Why a rule strikes out a value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Objection {
    /// What would go wrong, as a clause: `the sprinkler on its left would stay dry`.
    pub text: String,
    /// The other choices on whose remaining values this depends.
    pub rests_on: Vec<usize>,
}

impl Objection {
    /// An objection with these fields.
    pub fn new(text: String, rests_on: impl IntoIterator<Item = usize>) -> Self {
        Self { text, rests_on: rests_on.into_iter().collect() }
    }
}

/// A player's reasoning about a puzzle of [choices](super::Choices).
///
/// `left` holds the values that are not yet struck out, at least one for each choice. A rule may
/// strike only a value that no solution in `left` has, and what it strikes in one cube it must
/// strike in any narrower one, so that a grade does not depend on the order of the steps.
pub trait Deductions {
    /// What the easy rules strike out. They have been applied to all but the `changed` choices.
    fn easy(&self, left: &Cube, changed: &[usize], budget: &Budget) -> Result<Vec<Pick>>;

    /// What the medium rules strike out, when the easy ones give nothing.
    fn medium(&self, left: &Cube, budget: &Budget) -> Result<Vec<Pick>>;

    /// Why one of those two struck out `pick` when it was given `left`.
    fn objection(&self, left: &Cube, pick: Pick) -> Objection;

    /// A choice as a player finds it: `valve 12 (row 1, column 2)`.
    fn name(&self, choice: usize) -> String;

    /// What a value is, such as `spin`.
    fn value_noun(&self) -> &'static str;

    /// A value as a player sees it, after that noun: `2 (└)`.
    fn value_name(&self, pick: Pick) -> String {
        pick.value.to_string()
    }

    /// Whether it is plain without a solution that no choice is [idle](Self::why_idle).
    fn has_no_idle_choice(&self) -> bool {
        false
    }

    /// For each choice with several values in `family`, a cube of solutions that holds
    /// `solution`, why they make no difference, as a clause.
    fn why_idle(&self, solution: &[u32], family: &Cube) -> Vec<(usize, String)>;
}
