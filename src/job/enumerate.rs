//! Listing every solution.

use std::ops::ControlFlow;

use itertools::Either;
use num_bigint::BigUint;

use super::conditions;
use super::instance::{Instance, choices_of};
use super::options::Options;
use super::scope::Scope;
use crate::os::parallel::Stream;
use crate::{Cube, Result};

impl Instance {
    /// Emits every solution once, in disjoint cubes, until `emit` breaks.
    ///
    /// ```
    /// # use std::ops::ControlFlow;
    /// # use puzzlesat::{Instance, Options, Rules, Scope, Source};
    /// let text = r#"{"puzzle": "dials", "target": 3, "dials": [[[1, 2, 1, 2]], [null, [2, 1, 2, 1]]]}"#;
    /// let dials = Instance::read(&Source::new("dials", text), &Rules::new())?;
    /// let mut turns = Vec::new();
    /// dials.enumerate(&Options::default(), Scope::default(), |cube| {
    ///     turns.extend(cube.values(0));
    ///     ControlFlow::Continue(())
    /// })?;
    /// turns.sort();
    /// assert_eq!(turns, [0, 2]);
    /// assert_eq!(dials.count(&Options::default(), Scope::default())?.solutions, 2u32.into());
    /// # Ok::<(), puzzlesat::Error>(())
    /// ```
    pub fn enumerate(
        &self,
        options: &Options,
        scope: Scope,
        mut emit: impl FnMut(&Cube) -> ControlFlow<()>,
    ) -> Result<()> {
        options.budget.begin("listing");
        let Some(region) = self.region(options, scope)? else { return Ok(()) };
        let choices = choices_of(&*self.puzzle)?;
        let mut total = BigUint::ZERO;
        region.cubes(options, &mut |cube| {
            total += cube.count();
            options.budget.found(&total);
            if !options.conditions.is_empty() {
                let first = choices.setting(&cube.first().unwrap_or_default());
                conditions::check(&*self.puzzle, &first, &options.conditions)?;
            }
            Ok(emit(cube))
        })?;
        if total == BigUint::ZERO {
            self.confirm_empty(options, &region, scope.shard.is_whole())?;
        }
        Ok(())
    }

    /// Every solution once, as a value for each choice. They are found as they are asked for, and
    /// dropping the iterator ends the work. A limit or any other error is the last item.
    ///
    /// ```
    /// # use puzzlesat::{Instance, Options, Rules, Scope, Source};
    /// let board = Instance::read(&Source::new("board", "2x2:3311"), &Rules::new())?;
    /// for spins in board.solutions(&Options::default(), Scope::default())?.take(3) {
    ///     board.check(&board.setting(&spins?)?)?;
    /// }
    /// # Ok::<(), puzzlesat::Error>(())
    /// ```
    pub fn solutions(
        &self,
        options: &Options,
        scope: Scope,
    ) -> Result<impl Iterator<Item = Result<Vec<u32>>> + Send + use<>> {
        let (instance, own_options) = (self.clone(), options.clone());
        let cubes = Stream::new(&options.budget, move |budget, send| {
            instance.enumerate(&own_options.budget(budget), scope, |cube| send(cube.clone()))
        })?;
        let budget = options.budget.clone();
        let solutions = cubes.flat_map(|cube| match cube {
            Ok(cube) => Either::Left(cube.combinations().map(Ok)),
            Err(error) => Either::Right(std::iter::once(Err(error))),
        });
        // One cube may hold more solutions than there is time for.
        let solutions = solutions.map(move |values| budget.check().and(values));
        Ok(itertools::Itertools::take_while_inclusive(solutions, Result::is_ok))
    }
}
