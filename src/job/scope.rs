//! Which of a puzzle's solutions a job is about.

use serde::{Deserialize, Serialize};

use super::instance::{Instance, choices_of};
use super::{Options, Shard, conditions, locks};
use crate::puzzle::SharedPuzzle;
use crate::{Cube, Error, Locks, Result};

/// Which solutions to list or count. The default is all of them.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Scope {
    /// Whether to take one solution for each way that the water can run.
    pub distinct_flow: bool,
    /// The part of the job to do.
    pub shard: Shard,
}

/// The solutions that a scope and the locks leave, as an engine takes them.
pub(super) struct Region {
    pub puzzle: SharedPuzzle,
    /// Combinations of the puzzle's choices, or else its [classes](crate::puzzle::Classes).
    pub cube: Cube,
    pub is_of_classes: bool,
    /// A cube of classes says nothing of the choices, so there these locks are built into `puzzle`.
    built_in: Locks,
}

impl Region {
    /// The combinations in `cube`.
    pub fn of(puzzle: &SharedPuzzle, cube: &Cube) -> Self {
        let (puzzle, cube) = (puzzle.clone(), cube.clone());
        Self { puzzle, cube, is_of_classes: false, built_in: Locks::default() }
    }

    /// Turns values of the region's puzzle into those of the puzzle that the job is about.
    pub fn restore(&self, mut values: Vec<u32>) -> Vec<u32> {
        for (choice, value) in self.built_in.iter() {
            values[choice] = value;
        }
        values
    }
}

impl Instance {
    /// Gives nothing if no combination is left for the scope's shard.
    pub(super) fn region(&self, options: &Options, scope: Scope) -> Result<Option<Region>> {
        let (choices, locks) = (choices_of(&*self.puzzle)?, &options.locks);
        conditions::refuse(&options.conditions, "this engine")?;
        let within = locks::within(&*choices, locks)?;
        if !scope.distinct_flow {
            let order = if scope.shard.is_whole() { Vec::new() } else { choices.split_order() };
            let cube = scope.shard.region(within, order);
            return Ok(cube.map(|cube| Region::of(&self.puzzle, &cube)));
        }
        let refusal = || {
            let goal = self.goal().map(|goal| format!(" with the goal that {goal}"));
            let puzzle = format!("{} puzzle{}", self.kind(), goal.unwrap_or_default());
            Error::input(format!("`distinct=flow` does not apply to the {puzzle}"))
        };
        let classes = choices.classes().ok_or_else(refusal)?.all();
        let puzzle = if locks.is_empty() {
            self.puzzle.clone()
        } else {
            self.puzzle.holding(locks).ok_or_else(refusal)?
        };
        let order = 0..classes.choices();
        let cube = scope.shard.region(classes, order);
        Ok(cube.map(|cube| Region { puzzle, cube, is_of_classes: true, built_in: locks.clone() }))
    }
}
