//! Conditions for the search engine, which knows only cubes.
//!
//! The search finds a solution in a cube without regard to the conditions. If that breaks one, the
//! cube is split on an atom that is to blame, and the half that can mend it is searched first. This
//! is how conflict-based search treats a broken constraint. A cube is dropped when it has no
//! solution or makes a condition false, and handed on when it makes them all true.

use std::ops::ControlFlow;
use std::rc::Rc;

use itertools::Itertools;

use super::scope::Region;
use crate::puzzle::{
    AnyAtoms, AnyChoices, AnyPuzzle, Emit, Meaning, Residual, atoms_of, unsupported,
};
use crate::{Budget, Cube, Error, Result};

/// How many of the solutions are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    One,
    All,
}

struct Node {
    cube: Cube,
    residual: Residual,
    /// The values of a solution in the parent's cube. It spares a search if it lies in this one.
    inherited: Option<Rc<Vec<u32>>>,
}

/// Emits disjoint cubes of the region in which the conditions hold throughout. They may hold more
/// than solutions. If `All` are wanted, every solution of the region is in one of them.
pub(super) fn cases(
    region: &Region,
    choices: &AnyChoices,
    wanted: Wanted,
    budget: &Budget,
    emit: &mut Emit<Cube>,
) -> Result<()> {
    if region.residual.is_empty() {
        return emit(&region.cube).map(drop);
    }
    let puzzle = &*region.puzzle;
    let atoms = &*atoms_of(puzzle)?;
    let mut pending = vec![Node {
        cube: region.cube.clone(),
        residual: region.residual.clone(),
        inherited: None,
    }];
    while let Some(Node { mut cube, residual, inherited }) = pending.pop() {
        budget.check()?;
        let residual = residual.narrow(atoms, &mut cube);
        if residual.is_contradiction() {
            continue;
        }
        if !residual.is_empty() {
            let values = match inherited.filter(|values| cube.contains(values)) {
                Some(values) => values,
                None => match first_solution(puzzle, choices, &cube, budget)? {
                    Some(values) => Rc::new(values),
                    None => continue,
                },
            };
            let truths = residual.truths_at(atoms, choices, &cube, &values);
            let broken = residual.expressions.iter().find(|it| !it.holds(&truths));
            if broken.is_none() && wanted == Wanted::One {
                return emit(&cube.point(&values)).map(drop);
            }
            let deciding = broken.unwrap_or(&residual.expressions[0]).deciding_atoms(&truths);
            if let Some((choice, making_true)) =
                split(atoms, &residual.meanings[deciding[0]], &cube)?
            {
                // The half that is pushed last is searched first.
                let first = truths[deciding[0]] != broken.is_some();
                for is_true in [!first, first] {
                    let mut cube = cube.clone();
                    cube.retain(choice, |value| making_true.contains(&value) == is_true);
                    let inherited = Some(values.clone());
                    pending.push(Node { cube, residual: residual.clone(), inherited });
                }
                continue;
            }
            // Nothing is left to split, so the cube is that solution.
            if broken.is_some() {
                continue;
            }
        }
        if emit(&cube)?.is_break() {
            break;
        }
    }
    Ok(())
}

/// The values of a solution in `within`, whatever the conditions say.
pub(super) fn first_solution(
    puzzle: &dyn AnyPuzzle,
    choices: &AnyChoices,
    within: &Cube,
    budget: &Budget,
) -> Result<Option<Vec<u32>>> {
    let search = choices.search().ok_or_else(|| unsupported(puzzle.kind(), "search engine"))?;
    let mut first = None;
    search.cubes(within, budget, &mut |cube| {
        first = cube.first();
        Ok(ControlFlow::Break(()))
    })?;
    Ok(first)
}

/// A choice that `cube` leaves open, and those of its values that favour an atom.
/// Where the puzzle names none, any open choice will do.
fn split(atoms: &AnyAtoms, meaning: &Meaning, cube: &Cube) -> Result<Option<(usize, Vec<u32>)>> {
    let atom = match meaning {
        Meaning::Choice(choice, values) => return Ok(Some((*choice, values.clone()))),
        Meaning::Other(atom) => atom,
    };
    if let Some((choice, values)) = atoms.split(atom, cube) {
        if cube.values(choice).map(|value| values.contains(&value)).all_equal() {
            return Err(Error::wrong(format!("the puzzle's split for {atom} divides nothing")));
        }
        return Ok(Some((choice, values)));
    }
    let open = (0..cube.choices()).find(|&choice| cube.width(choice) > 1);
    Ok(open.map(|choice| (choice, cube.values(choice).take(1).collect())))
}
