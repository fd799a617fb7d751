//! All solutions as disjoint cubes, by SAT.
//!
//! A model is widened to a cube, and what is left of its region is split by the first choice at
//! which it leaves the cube. Each part is a region again, explored under assumptions. Clauses
//! block what is finished, which spares a solver call for each empty part. Only the clauses of
//! regions still open are needed, so the solver is rebuilt now and then and memory stays flat.

use super::optimise::{Encoder, find, load};
use super::{Formula, Lit, Sat};
use crate::puzzle::{Choices, Puzzle, Request, StaticBound};
use crate::{Cube, Error, Result};

/// varisat slows down in proportion to its blocking clauses.
const STALE_CLAUSES_BEFORE_REBUILD: usize = 1500;

/// A formula that answers "is there a solution in this region?".
pub(crate) struct Oracle<'a, P: Puzzle> {
    puzzle: &'a P,
    choices: &'a dyn Choices<P::Solution>,
    encoding: &'a mut Encoder<'a, P>,
    sat: &'a Sat,
    formula: Formula<'a>,
    /// Whether regions are cubes over flows instead of over the choices.
    flows: bool,
}

/// A region in which `cube` has been emitted.
struct Open {
    region: Cube,
    cube: Cube,
    /// Parts of the region that have been emitted in full.
    finished: Vec<Cube>,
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

impl<'a, P: Puzzle> Oracle<'a, P> {
    /// The oracle, or nothing if a static bound shows that there is no solution.
    pub(crate) fn new(
        puzzle: &'a P,
        choices: &'a dyn Choices<P::Solution>,
        encoding: &'a mut Encoder<'a, P>,
        sat: &'a Sat,
        flows: bool,
    ) -> Result<Option<Self>> {
        if let StaticBound::Unsolvable(_) = encoding.static_bound()? {
            return Ok(None);
        }
        let formula = load(encoding, sat, Request { flows, ..Request::default() })?;
        Ok(Some(Self { puzzle, choices, encoding, sat, formula, flows }))
    }

    /// The values of a checked solution in `region` that is not blocked.
    pub(crate) fn solution_in(&mut self, region: &Cube) -> Result<Option<Vec<u32>>> {
        let assumptions = restrictions(&self.formula.choices, region);
        let Some(solution) = find(self.puzzle, self.encoding, &mut self.formula, &assumptions)?
        else {
            return Ok(None);
        };
        self.puzzle.check(&solution)?;
        Ok(Some(self.choices.values(&solution)))
    }

    pub(crate) fn block(&mut self, cube: &Cube) {
        let clause = blocking_clause(&self.formula.choices, cube);
        self.formula.clause(clause);
    }

    /// Emits disjoint cubes that together are all of `within` that solves the puzzle, each with
    /// the values of one solution.
    pub(crate) fn cubes(
        mut self,
        within: &Cube,
        emit: &mut dyn FnMut(&Cube, &[u32]) -> Result<()>,
    ) -> Result<()> {
        let mut stack: Vec<Open> = Vec::new();
        let mut stale = 0;
        loop {
            let Some(values) =
                self.solution_in(stack.last().map_or(within, |open| &open.region))?
            else {
                let (Some(done), Some(parent)) = (stack.pop(), stack.last_mut()) else {
                    return Ok(());
                };
                stale += 1 + done.finished.len();
                self.block(&done.region);
                parent.finished.push(done.region);
                if stale >= STALE_CLAUSES_BEFORE_REBUILD {
                    stale = 0;
                    self.rebuild(&stack)?;
                }
                continue;
            };
            let point = if self.flows { self.choices.flow(&values) } else { values.clone() };
            let region = match stack.last() {
                Some(open) => open.part_with(&point),
                None => within.contains(&point).then(|| within.clone()),
            };
            let region = region
                .ok_or_else(|| Error::wrong("the solver gave a solution that was excluded"))?;
            let mut cube =
                if self.flows { region.point(&point) } else { self.choices.widen(&point, &region) };
            cube.intersect(&region);
            emit(&cube, &values)?;
            self.block(&cube);
            match stack.last_mut() {
                Some(parent) if cube == region => parent.finished.push(region),
                _ => stack.push(Open { region, cube, finished: Vec::new() }),
            }
        }
    }

    fn rebuild(&mut self, stack: &[Open]) -> Result<()> {
        self.formula =
            load(self.encoding, self.sat, Request { flows: self.flows, ..Request::default() })?;
        for open in stack {
            open.finished.iter().chain([&open.cube]).for_each(|cube| self.block(cube));
        }
        Ok(())
    }
}

impl Open {
    /// The part of the region that agrees with the cube up to the first choice where `point` does
    /// not, and differs from it there.
    fn part_with(&self, point: &[u32]) -> Option<Cube> {
        let mut part = self.region.clone();
        for (choice, &value) in point.iter().enumerate() {
            let inside = self.cube.allows(choice, value);
            part.retain(choice, |other| self.cube.allows(choice, other) == inside);
            if !inside {
                return (part.contains(point) && !self.finished.contains(&part)).then_some(part);
            }
        }
        None
    }
}
