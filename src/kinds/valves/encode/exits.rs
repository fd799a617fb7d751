//! The variables that are true for just the wet exits, which flows and conditions need.

use crate::condition::Atom;
use crate::kinds::valves::atoms::exit_of;
use crate::kinds::valves::maze::{Exit, Maze};
use crate::puzzle::Request;
use crate::sat::{Family, Formula, Lit};

/// A literal for each exit.
#[derive(Default)]
pub(super) struct WetLits(Vec<Lit>);

impl WetLits {
    pub fn family(formula: &mut Formula) -> Family {
        formula.family("wet(junction, exit)", "water leaves by this exit")
    }

    /// Declares the literals as the classes, or records them as facts, as the request asks.
    pub fn new(
        maze: &Maze,
        formula: &mut Formula,
        request: &Request,
        lit: impl Fn(Exit) -> Lit,
    ) -> Self {
        let family = Self::family(formula);
        for exit in maze.exits() {
            if request.classes {
                formula.choice(&[!lit(exit), lit(exit)]);
            }
            if request.exact {
                formula.record(family, &[exit.junction as i64, exit.number as i64], lit(exit));
            }
        }
        Self(maze.exits().map(lit).collect())
    }

    pub fn of(&self, maze: &Maze, atom: &Atom) -> Lit {
        self.0[maze.junctions.exit_index(exit_of(atom))]
    }
}
