//! The variables that make up a solution, which every encoding shares.

use crate::kinds::valves::flow::Step;
use crate::kinds::valves::maze::{JunctionId, Maze};
use crate::kinds::valves::valve::Spins;
use crate::sat::windows::Window;
use crate::sat::{Facts, Formula, Guard, Lit, Model};
use crate::{Error, Result};

/// `spin(junction, spin)`: the junction has this spin.
pub(super) struct SpinLits(Vec<Vec<Lit>>);

impl SpinLits {
    /// Gives every junction exactly one spin.
    pub fn new(maze: &Maze, formula: &mut Formula) -> Self {
        Self::with_counts(maze.junctions.iter().map(|it| it.valve.max_spin), formula)
    }

    /// The same for the free junctions of a window, which are numbered by their places in it.
    pub fn of_window(maze: &Maze, window: &Window, formula: &mut Formula) -> Self {
        Self::with_counts(window.free.iter().map(|&it| maze.valve(it).max_spin), formula)
    }

    /// Each junction has so many spins.
    fn with_counts(junctions: impl Iterator<Item = usize>, formula: &mut Formula) -> Self {
        let family = formula
            .family("spin(junction, spin)", "the junction's valve is turned this many notches");
        formula.rule("one_each");
        let mut by_junction = Vec::new();
        for (spins, number) in junctions.zip(0..) {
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

    /// The literals of some of a junction's spins.
    pub fn among(&self, junction: JunctionId, spins: Spins) -> impl Iterator<Item = Lit> + '_ {
        self.of(junction).filter(move |&(spin, _)| spins.contains(spin)).map(|(_, lit)| lit)
    }

    /// Makes `lit` true exactly when the junction has one of these spins.
    pub fn equate(&self, formula: &mut Formula, junction: JunctionId, spins: Spins, lit: Lit) {
        for (holds, spins) in [(lit, spins), (!lit, Spins(!spins.0))] {
            self.among(junction, spins).for_each(|turned| formula.implies([turned], [holds]));
            formula.implies([holds], self.among(junction, spins));
        }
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
