//! The values that are left to each choice, and when each of the others was struck out.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::puzzle::{Deductions, Pick};
use crate::{Budget, Cube, Difficulty, Result};

/// The most values that one step supposes.
const MOST_SUPPOSITIONS: usize = 256;

/// A value that was struck out.
#[derive(Clone)]
pub(super) struct Strike {
    pub value: u32,
    /// Hard means that it was supposed, and the easier rules then came to a contradiction.
    pub depth: Difficulty,
    /// What was left just before.
    pub before: Rc<Cube>,
}

/// What came of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// Reasoning of this depth struck something out.
    Struck(Difficulty),
    /// It struck nothing.
    Stalled,
    /// It struck the last value of this choice.
    Contradiction(usize),
}

/// The state of a player's reasoning about one puzzle.
pub(crate) struct Candidates<'a> {
    pub rules: &'a dyn Deductions,
    budget: &'a Budget,
    /// The values that are not yet struck out.
    pub left: Cube,
    strikes: FxHashMap<usize, Vec<Strike>>,
    /// The choices that have come down to one value, in that order.
    pub forced: Vec<usize>,
    /// The choices that the easy rules have not seen as they are now.
    changed: Vec<usize>,
}

impl<'a> Candidates<'a> {
    pub fn new(rules: &'a dyn Deductions, left: Cube, budget: &'a Budget) -> Self {
        let changed = (0..left.choices()).collect();
        Self { rules, budget, left, strikes: FxHashMap::default(), forced: Vec::new(), changed }
    }

    /// The candidates if `pick` is supposed, where the easy and medium rules have stalled on `left`.
    pub(super) fn supposing(&self, left: &Cube, pick: Pick) -> Self {
        let (strikes, forced, changed) = (FxHashMap::default(), Vec::new(), vec![pick.choice]);
        let mut trial = Self { left: left.clone(), strikes, forced, changed, ..*self };
        trial.left.fix(pick.choice, pick.value);
        trial
    }

    /// The choices that have several values left.
    pub fn open(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.left.choices()).filter(|&choice| self.left.width(choice) > 1)
    }

    /// Sets a choice to a value that is known by other means.
    pub fn assign(&mut self, pick: Pick) {
        self.left.fix(pick.choice, pick.value);
        self.changed.push(pick.choice);
    }

    pub(super) fn strikes(&self, choice: usize) -> &[Strike] {
        self.strikes.get(&choice).map_or(&[], Vec::as_slice)
    }

    /// The deepest reasoning that struck a value of this choice.
    pub fn depth(&self, choice: usize) -> Option<Difficulty> {
        self.strikes(choice).iter().map(|strike| strike.depth).max()
    }

    /// Drops the record of a choice that needs no more explaining.
    pub fn forget(&mut self, choice: usize) {
        self.strikes.remove(&choice);
    }

    /// Applies the easy rules once or, if they give nothing and `deepest` allows, the medium ones.
    pub fn step(&mut self, deepest: Difficulty) -> Result<Outcome> {
        self.budget.check()?;
        let changed = std::mem::take(&mut self.changed);
        let easy = self.rules.easy(&self.left, &changed, self.budget)?;
        if !easy.is_empty() || deepest == Difficulty::Easy {
            return Ok(self.strike(&easy, Difficulty::Easy));
        }
        let medium = self.rules.medium(&self.left, self.budget)?;
        Ok(self.strike(&medium, Difficulty::Medium))
    }

    /// Takes steps until one strikes nothing. Gives the choice that lost its last value, if any did.
    pub(super) fn propagate(&mut self) -> Result<Option<usize>> {
        loop {
            match self.step(Difficulty::Medium)? {
                Outcome::Struck(_) => {}
                Outcome::Stalled => return Ok(None),
                Outcome::Contradiction(choice) => return Ok(Some(choice)),
            }
        }
    }

    /// Looks among `choices`, those with few values first, for one whose values other than that in
    /// `solution` all lead to contradictions. Failing that, it strikes the values that it did refute.
    pub fn suppose(&mut self, choices: Vec<usize>, solution: &[u32]) -> Result<Outcome> {
        let (mut refuted, mut tried) = (Vec::new(), 0);
        'choices: for choice in choices.into_iter().sorted_by_key(|&it| self.left.width(it)) {
            if tried >= MOST_SUPPOSITIONS {
                break;
            }
            let first = refuted.len();
            for value in self.left.values(choice).filter(|&value| value != solution[choice]) {
                let pick = Pick { choice, value };
                tried += 1;
                if self.supposing(&self.left, pick).propagate()?.is_none() {
                    continue 'choices;
                }
                refuted.push(pick);
            }
            refuted.drain(..first);
            break;
        }
        Ok(self.strike(&refuted, Difficulty::Hard))
    }

    /// Goes as far towards `solution` as reasoning up to `deepest` does, and gives the deepest
    /// that it took. The choices that it could not decide stay [`open`](Self::open).
    pub fn grade(&mut self, deepest: Difficulty, solution: &[u32]) -> Result<Difficulty> {
        let mut grade = Difficulty::Easy;
        while self.open().next().is_some() {
            let outcome = match self.step(deepest)? {
                Outcome::Stalled if deepest == Difficulty::Hard => {
                    self.suppose(self.open().collect(), solution)?
                }
                outcome => outcome,
            };
            debug_assert!(self.left.contains(solution), "a rule struck out a solution");
            let Outcome::Struck(depth) = outcome else { break };
            grade = grade.max(depth);
            self.strikes.clear();
        }
        Ok(grade)
    }

    fn strike(&mut self, picks: &[Pick], depth: Difficulty) -> Outcome {
        if picks.is_empty() {
            return Outcome::Stalled;
        }
        let before = Rc::new(self.left.clone());
        for &Pick { choice, value } in picks {
            debug_assert!(self.left.allows(choice, value), "a value is struck once");
            self.left.forbid(choice, value);
            let strike = Strike { value, depth, before: before.clone() };
            self.strikes.entry(choice).or_default().push(strike);
            self.changed.push(choice);
            match self.left.width(choice) {
                0 => return Outcome::Contradiction(choice),
                1 => self.forced.push(choice),
                _ => {}
            }
        }
        self.changed.dedup();
        Outcome::Struck(depth)
    }
}
