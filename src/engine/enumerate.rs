//! All solutions as disjoint cubes, by SAT.
//!
//! Each model is generalised to a cube and blocked by one clause; what earlier cubes cover is cut out
//! of it before it is emitted. Blocking clauses slow a solver down and would pile up without end,
//! so a region that has collected many is split in two, each half is explored under assumptions,
//! and the solver is rebuilt now and then with the clauses of the current region alone.

use std::ops::ControlFlow;

use super::optimise::find;
use crate::puzzle::{
    AnyAtoms, AnyChoices, AnyEncoding, AnyPuzzle, Classes, Emit, Request, Residual, StaticBound,
    load,
};
use crate::sat::{Formula, Lit, Sat};
use crate::{Budget, Cube, Error, Result};

const CUBES_BEFORE_SPLIT: usize = 800;
const CLAUSES_BEFORE_REBUILD: usize = 3 * CUBES_BEFORE_SPLIT;

/// A formula that answers "is there a solution in this region?".
pub(crate) struct Oracle<'a> {
    puzzle: &'a dyn AnyPuzzle,
    choices: &'a AnyChoices<'a>,
    encoding: &'a mut AnyEncoding<'a>,
    sat: &'a Sat,
    formula: Formula<'a>,
    atoms: Option<Box<AnyAtoms<'a>>>,
    /// What every solution must meet.
    residual: &'a Residual,
    /// If this is set, regions are cubes over these classes, and the choices keep to this cube.
    classes: Option<(&'a dyn Classes, &'a Cube)>,
    blocked: usize,
}

/// Some of the combinations, and the cubes in it that have been emitted. They may overlap.
struct Branch {
    bounds: Cube,
    done: Vec<Cube>,
}

/// The clause that excludes `cube`, over the literals of the formula's `choices`.
pub(crate) fn blocking_clause(choices: &[Vec<Lit>], cube: &Cube) -> Vec<Lit> {
    restrictions(choices, cube).into_iter().map(|lit| !lit).collect()
}

/// Literals that all hold exactly inside `cube`.
fn restrictions(choices: &[Vec<Lit>], cube: &Cube) -> Vec<Lit> {
    let mut lits = Vec::new();
    for (choice, values) in choices.iter().enumerate() {
        let values = values.iter().copied().zip(0..);
        match cube.width(choice) {
            width if width == cube.domain(choice) => {}
            1 => lits.extend(values.filter(|&(_, v)| cube.allows(choice, v)).map(|(lit, _)| lit)),
            _ => lits.extend(values.filter(|&(_, v)| !cube.allows(choice, v)).map(|(lit, _)| !lit)),
        }
    }
    lits
}

/// A fresh solver with the puzzle and the conditions. If `classes_within` is set, the puzzle's
/// choices keep to that cube, and its classes take their place as the formula's choices.
fn load_with<'s>(
    encoding: &mut AnyEncoding,
    sat: &'s Sat,
    residual: &Residual,
    classes_within: Option<&Cube>,
) -> Result<Formula<'s>> {
    let (classes, exact) = (classes_within.is_some(), !residual.other_atoms().is_empty());
    let mut formula = load(encoding, sat, Request { classes, exact, ..Request::default() })?;
    residual.encode(encoding, &mut formula)?;
    if let Some(within) = classes_within {
        let own: Vec<_> = formula.choices.drain(..within.choices()).collect();
        restrictions(&own, within).into_iter().for_each(|lit| formula.clause([lit]));
    }
    Ok(formula)
}

impl<'a> Oracle<'a> {
    /// The oracle, or nothing if a static bound shows that there is no solution.
    pub(crate) fn new(
        puzzle: &'a dyn AnyPuzzle,
        choices: &'a AnyChoices<'a>,
        encoding: &'a mut AnyEncoding<'a>,
        sat: &'a Sat,
        residual: &'a Residual,
        classes: Option<(&'a dyn Classes, &'a Cube)>,
    ) -> Result<Option<Self>> {
        if let StaticBound::Unsolvable(_) = encoding.static_bound()? {
            return Ok(None);
        }
        let formula = load_with(encoding, sat, residual, classes.map(|(_, within)| within))?;
        let atoms = puzzle.atoms().filter(|_| !residual.is_empty());
        Ok(Some(Self {
            puzzle,
            choices,
            encoding,
            sat,
            formula,
            atoms,
            residual,
            classes,
            blocked: 0,
        }))
    }

    /// The values of a checked solution in `region` that is not blocked.
    pub(crate) fn solution_in(&mut self, region: &Cube) -> Result<Option<Vec<u32>>> {
        let assumptions = restrictions(&self.formula.choices, region);
        let Some(solution) = find(self.puzzle, self.encoding, &mut self.formula, &assumptions)?
        else {
            return Ok(None);
        };
        self.puzzle.check(&solution)?;
        let values = self.choices.values(&solution);
        if let Some(atoms) = &self.atoms {
            let truths =
                self.residual.truths_at(&**atoms, self.choices, &self.choices.all(), &values);
            if !self.residual.expressions.iter().all(|expression| expression.holds(&truths)) {
                return Err(Error::wrong("the solver gave a solution that breaks a condition"));
            }
        }
        Ok(Some(values))
    }

    fn block(&mut self, cube: &Cube) {
        let clause = blocking_clause(&self.formula.choices, cube);
        self.formula.clause(clause);
        self.blocked += 1;
    }

    /// Emits disjoint cubes that together are the solutions in `within`; for classes, one solution
    /// of each class in `within`.
    pub(crate) fn cubes(mut self, within: &Cube, emit: &mut Emit<Cube>) -> Result<()> {
        let all = self.choices.all();
        let mut regions = vec![Branch { bounds: within.clone(), done: Vec::new() }];
        // Regions below this place in the stack lost their clauses in a rebuild.
        let mut first_blocked = 0;
        while let Some(mut region) = regions.pop() {
            if self.blocked >= CLAUSES_BEFORE_REBUILD {
                let classes_within = self.classes.map(|(_, within)| within);
                self.formula = load_with(self.encoding, self.sat, self.residual, classes_within)?;
                (self.blocked, first_blocked) = (0, usize::MAX);
            }
            if regions.len() < first_blocked {
                region.done.iter().for_each(|cube| self.block(cube));
                first_blocked = regions.len();
            }
            while let Some(values) = self.solution_in(&region.bounds)? {
                let point =
                    self.classes.map_or_else(|| values.clone(), |(it, _)| it.class_of(&values));
                if !region.bounds.contains(&point)
                    || region.done.iter().any(|done| done.contains(&point))
                {
                    return Err(Error::wrong("the solver gave a solution that was excluded"));
                }
                let (cube, next) = if self.classes.is_some() {
                    (region.bounds.point(&point), emit(&all.point(&values))?)
                } else {
                    let (atoms, budget) = (self.atoms.as_deref(), self.sat.budget());
                    let cube = self.residual.widen(
                        atoms,
                        self.choices,
                        &values,
                        &region.bounds,
                        budget,
                    )?;
                    let next = region.emit_rest_of(&cube, budget, emit)?;
                    (cube, next)
                };
                if next.is_break() {
                    return Ok(());
                }
                self.block(&cube);
                region.done.push(cube);
                if region.done.len() >= CUBES_BEFORE_SPLIT
                    && let Some(halves) = region.halves()
                {
                    regions.extend(halves);
                    break;
                }
            }
        }
        Ok(())
    }
}

impl Branch {
    /// Emits, as disjoint cubes, the part of `cube` that is not done.
    fn emit_rest_of(
        &self,
        cube: &Cube,
        budget: &Budget,
        emit: &mut Emit<Cube>,
    ) -> Result<ControlFlow<()>> {
        let overlapping: Vec<&Cube> = self.done.iter().filter(|done| done.overlaps(cube)).collect();
        let mut pieces = vec![(cube.clone(), &overlapping[..])];
        while let Some((piece, others)) = pieces.pop() {
            budget.check()?;
            match others.iter().position(|other| other.overlaps(&piece)) {
                None if emit(&piece)?.is_break() => return Ok(ControlFlow::Break(())),
                None => {}
                Some(index) => {
                    let rest = piece.without(others[index]);
                    pieces.extend(rest.into_iter().map(|piece| (piece, &others[index + 1..])));
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Splits off the one value of one choice that divides the finished cubes most evenly.
    fn halves(&self) -> Option<[Self; 2]> {
        let bounds = &self.bounds;
        let open = (0..bounds.choices()).filter(|&choice| bounds.width(choice) > 1);
        let values =
            open.flat_map(|choice| bounds.values(choice).map(move |value| (choice, value)));
        let (choice, value) = values.min_by_key(|&(choice, value)| {
            let with = self.done.iter().filter(|cube| cube.allows(choice, value));
            let only = with.clone().filter(|cube| cube.width(choice) == 1).count();
            with.count().max(self.done.len() - only)
        })?;
        Some([false, true].map(|with_value| {
            let mut bounds = bounds.clone();
            bounds.retain(choice, |other| (other == value) == with_value);
            let done = self.done.iter().filter(|cube| cube.overlaps(&bounds)).cloned().collect();
            Self { bounds, done }
        }))
    }
}
