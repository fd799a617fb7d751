//! The goal `loop`: every arm meets an arm. That concerns only neighbours, so there is no water
//! to trace, and no cut to add later.
//!
//! - `spin(junction, spin)`: the junction has this spin; each has exactly one.
//! - `used(pipe)`: an arm faces each end of the pipe. The textbook encoding does without it.

use super::spins::SpinLits;
use crate::Result;
use crate::kinds::valves::maze::{Exit, Maze, Pipe, Setting};
use crate::puzzle::{Encoding, Request};
use crate::sat::{Formula, Lit};

pub(in crate::kinds::valves) struct Matching<'a> {
    pub maze: &'a Maze,
    pub is_textbook: bool,
}

impl Matching<'_> {
    /// The literals of the spins at which an arm faces the exit, and of those at which none does.
    fn spins_at(&self, spin: &SpinLits, exit: Exit) -> [Vec<Lit>; 2] {
        let facing = self.maze.valve(exit.junction).opening(exit.number);
        [true, false].map(|has_arm| {
            let spins = spin.of(exit.junction).filter(|it| facing.contains(it.0) == has_arm);
            spins.map(|(_, turned)| turned).collect()
        })
    }
}

impl Encoding<Setting> for Matching<'_> {
    fn encode(&mut self, formula: &mut Formula, _: &Request) -> Result<()> {
        let spin = SpinLits::new(self.maze, formula);
        spin.declare_as_choices(formula);
        formula.rule("no_arm_at_a_wall");
        for exit in self.maze.loose_exits() {
            let [facing, _] = self.spins_at(&spin, exit);
            facing.into_iter().for_each(|turned| formula.clause([!turned]));
        }
        let family = formula.family("used(pipe)", "an arm faces each end of the pipe");
        formula.rule("arms_meet");
        for Pipe { from, to, .. } in self.maze.pipes.iter() {
            let ends = [from, to].map(|end| self.spins_at(&spin, end));
            if self.is_textbook {
                for (here, there) in [(0, 1), (1, 0)] {
                    for &turned in &ends[here][0] {
                        formula.implies([turned], ends[there][0].iter().copied());
                    }
                }
                continue;
            }
            let used =
                formula.named(family, format_args!("pipe {}.{}", from.junction, from.number));
            for [facing, away] in ends {
                // Each junction has just one spin, so this makes `used` equal to an arm at the end.
                for (holds, spins) in [(used, facing), (!used, away)] {
                    spins.iter().for_each(|&turned| formula.implies([turned], [holds]));
                    formula.implies([holds], spins);
                }
            }
        }
        formula.proceed()
    }
}
