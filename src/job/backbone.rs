//! The backbone of a puzzle: the choices on which all its solutions agree.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::instance::{Instance, choices_of};
use super::reduce::Reduced;
use super::scope::{Region, Scope};
use super::{Options, Shard};
use crate::engine::enumerate::Oracle;
use crate::puzzle::AnyChoices;
use crate::{Budget, Cube, Result};

/// For each choice, its value if that is the same in all solutions.
type Backbone = Vec<Option<u32>>;

impl Instance {
    /// For each choice, its value if that is the same in all solutions. Nothing if there are none.
    pub fn fixed(&self, options: &Options, shard: Shard) -> Result<Option<Backbone>> {
        let region = self.region(options, Scope { shard, distinct_flow: false })?;
        region.map_or(Ok(None), |region| region.backbone(options))
    }
}

impl Region {
    /// Gives nothing if the region has no solution.
    pub fn backbone(&self, options: &Options) -> Result<Option<Backbone>> {
        let reduced = Reduced::new(self, options, true)?;
        let of_parts = reduced.each(options, |part, options| {
            Ok(of_part(&part.region, options)?
                .map_or(ControlFlow::Break(()), ControlFlow::Continue))
        })?;
        let (ControlFlow::Continue(of_parts), None) = (of_parts, &reduced.refutation) else {
            return self.cross_check_empty(options).map(|()| None);
        };
        let only_value = |choice| reduced.values.values(choice).exactly_one().ok();
        let settled = (0..reduced.values.choices()).map(only_value).collect();
        Ok(Some(reduced.combine(settled, of_parts)))
    }
}

fn of_part(part: &Region, options: &Options) -> Result<Option<Backbone>> {
    let puzzle = &*part.puzzle;
    let choices = choices_of(puzzle)?;
    let options = &options.preferring_search_for(&*choices);
    if options.searches() {
        let solution_in = |cube: &Cube| part.within(cube).first_by_search(&options.budget);
        return backbone(&*choices, part, &options.budget, solution_in);
    }
    let (sat, mut encoding) = (options.sat()?, options.encoder(puzzle)?);
    let Some(mut oracle) =
        Oracle::new(puzzle, &*choices, &mut *encoding, &sat, &part.residual, None)?
    else {
        return Ok(None);
    };
    backbone(&*choices, part, &options.budget, |cube| oracle.solution_in(cube))
}

/// Asks, for each choice that has looked fixed so far, for a solution in which it differs.
fn backbone(
    choices: &AnyChoices,
    region: &Region,
    budget: &Budget,
    mut solution_in: impl FnMut(&Cube) -> Result<Option<Vec<u32>>>,
) -> Result<Option<Backbone>> {
    let (within, atoms) = (&region.cube, region.puzzle.atoms());
    let Some(first) = solution_in(within)? else { return Ok(None) };
    let mut fixed: Backbone = first.iter().copied().map(Some).collect();
    let release = |fixed: &mut Backbone, values: &[u32]| {
        let cube = region.residual.widen(atoms.as_deref(), choices, values, within, budget)?;
        for (choice, value) in fixed.iter_mut().enumerate() {
            value.take_if(|value| cube.values(choice).any(|other| other != *value));
        }
        Result::<()>::Ok(())
    };
    release(&mut fixed, &first)?;
    for choice in (0..fixed.len()).filter(|&choice| within.width(choice) > 1) {
        let Some(value) = fixed[choice] else { continue };
        let mut others = within.clone();
        others.forbid(choice, value);
        if let Some(other) = solution_in(&others)? {
            release(&mut fixed, &other)?;
        }
    }
    Ok(Some(fixed))
}
