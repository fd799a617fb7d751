//! Which of a puzzle's solutions a job is about.

use serde::{Deserialize, Serialize};

use super::instance::{Instance, choices_of};
use super::{Options, Shard, locks};
use crate::puzzle::{Residual, SharedPuzzle, atoms_of};
use crate::{Cube, Error, Result};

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

/// The solutions that a scope and the conditions leave, as an engine takes them.
#[derive(Clone)]
pub(super) struct Region {
    pub puzzle: SharedPuzzle,
    /// The combinations of the puzzle's choices.
    pub cube: Cube,
    /// The conditions that `cube` does not already make true.
    pub residual: Residual,
    /// If this is set, one solution stands for each of these [classes](crate::puzzle::Classes).
    pub classes: Option<Cube>,
}

impl Region {
    /// The combinations in `cube`.
    pub fn of(puzzle: &SharedPuzzle, cube: &Cube) -> Self {
        let (puzzle, cube) = (puzzle.clone(), cube.clone());
        Self { puzzle, cube, residual: Residual::default(), classes: None }
    }

    /// The solutions that keep the locks and meet the conditions. A lock is a condition on one
    /// choice, so it only narrows the cube.
    pub fn asked(puzzle: &SharedPuzzle, options: &Options) -> Result<Self> {
        let mut region =
            Self::of(puzzle, &locks::within(&*choices_of(&**puzzle)?, &options.locks)?);
        if !options.conditions.is_empty() {
            let atoms = &*atoms_of(&**puzzle)?;
            region.residual =
                Residual::of(&options.conditions, atoms).narrow(atoms, &mut region.cube);
        }
        Ok(region)
    }

    /// Whether it is just the solutions in its cube.
    pub fn is_plain_cube(&self) -> bool {
        self.residual.is_empty() && self.classes.is_none()
    }

    /// The same conditions on a part of the cube.
    pub fn within(&self, cube: &Cube) -> Self {
        Self { cube: cube.clone(), ..self.clone() }
    }
}

impl Instance {
    /// Gives nothing if no combination is left for the scope's shard.
    pub(super) fn region(&self, options: &Options, scope: Scope) -> Result<Option<Region>> {
        let (choices, region) = (choices_of(&*self.puzzle)?, Region::asked(&self.puzzle, options)?);
        if !scope.distinct_flow {
            let order = if scope.shard.is_whole() { Vec::new() } else { choices.split_order() };
            let cube = scope.shard.region(region.cube.clone(), order);
            return Ok(cube.map(|cube| Region { cube, ..region }));
        }
        let refusal = || {
            let goal = self.goal().map(|goal| format!(" with the goal that {goal}"));
            let puzzle = format!("{} puzzle{}", self.kind(), goal.unwrap_or_default());
            Error::input(format!("`distinct=flow` does not apply to the {puzzle}"))
        };
        let classes = choices.classes().ok_or_else(refusal)?.all();
        let order = 0..classes.choices();
        let classes = scope.shard.region(classes, order);
        Ok(classes.map(|classes| Region { classes: Some(classes), ..region }))
    }
}
