//! The variables that make up a solution, which every encoding shares.

use crate::kinds::valves::flow::Step;
use crate::kinds::valves::maze::{JunctionId, Maze};
use crate::sat::{Facts, Formula, Guard, Lit, Model};
use crate::{Error, Result};

/// `spin(junction, spin)`: the junction has this spin.
pub(super) struct SpinLits(Vec<Vec<Lit>>);

impl SpinLits {
    /// Gives every junction exactly one spin.
    pub fn new(maze: &Maze, formula: &mut Formula) -> Self {
        Self::with_counts(maze.junctions.iter().map(|junction| junction.valve.max_spin), formula)
    }

    /// The same for junctions with so many spins each.
    pub fn with_counts(max_spins: impl Iterator<Item = usize>, formula: &mut Formula) -> Self {
        let family = formula
            .family("spin(junction, spin)", "the junction's valve is turned this many notches");
        formula.rule("one_each");
        let mut by_junction = Vec::new();
        for (spins, number) in max_spins.zip(0..) {
            let mut lits = Vec::new();
            for spin in 0..spins as i64 {
                let lit = if spins == 1 { Lit::TRUE } else { formula.variable(family) };
                formula.record(family, &[number, spin], lit);
                lits.push(lit);
            }
            formula.exactly_one(&lits);
            by_junction.push(lits);
        }
        Self(by_junction)
    }

    pub fn declare_as_choices(&self, formula: &mut Formula) {
        self.0.iter().for_each(|lits| formula.choice(lits));
    }

    /// Each spin of a junction with its literal.
    pub fn of(&self, junction: JunctionId) -> impl Iterator<Item = (usize, Lit)> + '_ {
        self.0[junction].iter().copied().enumerate()
    }

    /// The condition under which the step is open.
    pub fn guard(&self, step: &Step) -> Guard {
        Guard::one_of(&self.0[step.junction], |spin| step.spins.contains(spin))
    }

    /// The spin of each junction.
    pub fn in_model(&self, model: &Model) -> Vec<usize> {
        let spin = |lits: &Vec<Lit>| lits.iter().position(|&lit| model.holds(lit));
        self.0.iter().map(|lits| spin(lits).unwrap_or_default()).collect()
    }
}

/// The spin of each junction in a model.
pub(in crate::kinds::valves) fn decode(maze: &Maze, facts: &Facts) -> Result<Vec<usize>> {
    let spin_of = |junction: JunctionId| {
        let mut spins = facts.values("spin", &[junction as i64]);
        let fault = match (spins.next(), spins.next()) {
            (None, _) => "no spin",
            (Some(_), Some(_)) => "more than one spin",
            (Some(spin), None) if (0..maze.valve(junction).max_spin as i64).contains(&spin) => {
                return Ok(spin as usize);
            }
            (Some(_), None) => "a spin that it cannot take",
        };
        Err(Error::wrong(format_args!("the model gives junction {} {fault}", maze.label(junction))))
    };
    (0..maze.junctions.len()).map(spin_of).collect()
}
