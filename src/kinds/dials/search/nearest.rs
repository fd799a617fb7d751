//! Finds the turns that get the most columns right, to explain a puzzle without a solution.
//!
//! This is iterative deepening on the number of columns that miss the target. A dead column stays
//! dead, so a branch with too many of them is cut off.

use std::ops::ControlFlow;

use super::first_cubes;
use super::propagator::{Propagator, propagator};
use crate::kinds::dials::stack::Stack;
use crate::{Budget, Result};

pub(in crate::kinds::dials) struct Nearest {
    pub turns: Vec<usize>,
    /// Whether it is proved that no turns miss fewer columns.
    pub is_best: bool,
}

/// Is called with turns and the number of columns that they miss.
type Visit<'a> = dyn FnMut(Vec<usize>, usize) -> ControlFlow<()> + 'a;

struct BoundedSearch<'a> {
    stack: &'a Stack,
    budget: &'a Budget,
    propagator: Box<dyn Propagator + 'a>,
    offsets: Vec<usize>,
}

/// Returns the best turns found within the budget. They are a solution, if there is one.
pub(in crate::kinds::dials) fn nearest(stack: &Stack, budget: &Budget) -> Nearest {
    let mut turns = vec![0; stack.dials.len()];
    let is_best = BoundedSearch::new(stack, budget).improve(&mut turns).is_ok();
    Nearest { turns, is_best }
}

/// Calls `visit` with all the turns that miss at most one column.
pub(in crate::kinds::dials) fn each_near_miss(
    stack: &Stack,
    budget: &Budget,
    visit: &mut dyn FnMut(&[usize]),
) -> Result<()> {
    let mut visit = |turns: Vec<usize>, _| {
        visit(&turns);
        ControlFlow::Continue(())
    };
    BoundedSearch::new(stack, budget).descend(1, 1, &mut visit).map(drop)
}

impl<'a> BoundedSearch<'a> {
    fn new(stack: &'a Stack, budget: &'a Budget) -> Self {
        let propagator = propagator(stack, budget);
        Self { stack, budget, propagator, offsets: vec![0; stack.dials.len()] }
    }

    /// Begins with a greedy choice, so that `best` is useful even if the budget ends early.
    fn improve(&mut self, best: &mut Vec<usize>) -> Result<()> {
        let greedy = self.first_within(self.stack.columns, best)?.unwrap_or(0);
        if let Some(cube) = first_cubes(self.stack, 1, self.budget)?.0.first() {
            *best = cube.iter().map(|turns| turns[0]).collect();
            return Ok(());
        }
        for misses in 1..greedy {
            if self.first_within(misses, best)?.is_some() {
                break;
            }
        }
        Ok(())
    }

    /// Puts the first turns with at most so many `misses` in `best`, and returns their misses.
    fn first_within(&mut self, misses: usize, best: &mut Vec<usize>) -> Result<Option<usize>> {
        let mut found = None;
        let mut keep = |turns, missed| {
            (*best, found) = (turns, Some(missed));
            ControlFlow::Break(())
        };
        self.descend(1, misses, &mut keep).map(|_| found)
    }

    /// Assigns the dials from `dial` down in each way that has at most so many `misses`.
    fn descend(
        &mut self,
        dial: usize,
        misses: usize,
        visit: &mut Visit,
    ) -> Result<ControlFlow<()>> {
        let columns = self.stack.columns;
        if dial == self.offsets.len() {
            let missed = self.propagator.dead(dial - 1);
            if missed > misses {
                return Ok(ControlFlow::Continue(()));
            }
            let top = columns - self.offsets[dial - 1];
            let turns = self.offsets.iter().map(|offset| (offset + top) % columns).collect();
            return Ok(visit(turns, missed));
        }
        self.budget.check()?;
        let mut options = Vec::new();
        for offset in 0..columns {
            self.propagator.assign(dial, offset);
            let dead = self.propagator.dead(dial);
            debug_assert!(dead >= self.propagator.dead(dial - 1), "a dead column stays dead");
            if dead <= misses {
                options.push((dead, offset));
            }
        }
        options.sort_unstable();
        for (_, offset) in options {
            self.propagator.assign(dial, offset);
            self.offsets[dial] = offset;
            if self.descend(dial + 1, misses, visit)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}
