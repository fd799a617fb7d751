//! The goal `loop`: every arm meets an arm. That concerns only neighbours, so there is no water
//! to trace, and no cut to add later.
//!
//! - `spin(junction, spin)`: the junction has this spin; each has exactly one.
//! - `used(pipe)`: an arm faces each end of the pipe. The textbook encoding does without it.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::spins::SpinLits;
use crate::kinds::valves::landmarks::neighbours;
use crate::kinds::valves::maze::{Exit, FarEnds, Maze, Pipe, Setting};
use crate::kinds::valves::wet;
use crate::puzzle::{Encoding, Request, Verdict};
use crate::sat::windows::{self, Outcome, Window, WindowRules, WindowSizes};
use crate::sat::{Formula, Lit, Sat};
use crate::{Random, Result};

const WINDOWS: WindowSizes = WindowSizes { block: 100, border_percent: 100, has_rim: false };

pub(in crate::kinds::valves) struct Matching<'a> {
    pub maze: &'a Maze,
    pub is_textbook: bool,
}

impl Matching<'_> {
    /// Writes the clauses, and gives the literal `used` of each pipe, if there are any.
    pub(super) fn write(&self, formula: &mut Formula) -> Vec<Lit> {
        let spin = SpinLits::new(self.maze, formula);
        spin.declare_as_choices(formula);
        let facing = |exit: Exit| self.maze.valve(exit.junction).opening(exit.number);
        let turned = |exit: Exit| spin.among(exit.junction, facing(exit));
        formula.rule("no_arm_at_a_wall");
        for exit in self.maze.loose_exits() {
            turned(exit).for_each(|turned| formula.clause([!turned]));
        }
        let family = formula.family("used(pipe)", "an arm faces each end of the pipe");
        formula.rule("arms_meet");
        let mut all_used = Vec::new();
        for Pipe { from, to, .. } in self.maze.pipes.iter() {
            if self.is_textbook {
                for (here, there) in [(from, to), (to, from)] {
                    turned(here).for_each(|lit| formula.implies([lit], turned(there)));
                }
                continue;
            }
            let used =
                formula.named(family, format_args!("pipe {}.{}", from.junction, from.number));
            for end in [from, to] {
                spin.equate(formula, end.junction, facing(end), used);
            }
            all_used.push(used);
        }
        all_used
    }
}

impl Encoding<Setting> for Matching<'_> {
    fn encode(&mut self, formula: &mut Formula, _: &Request) -> Result<()> {
        self.write(formula);
        formula.proceed()
    }

    fn decide(&mut self, sat: &Sat) -> Result<Option<Verdict<Setting>>> {
        let (maze, junctions) = (self.maze, self.maze.junctions.len());
        if self.is_textbook || !windows::pay_off(junctions, sat) {
            return Ok(None);
        }
        let (mut arms, spins) = (ArmsInWindows::new(maze), vec![None; junctions]);
        Ok(match windows::solve(&neighbours(maze), spins, 0, WINDOWS, &mut arms, sat)? {
            Outcome::Solved(spins) => Some(Verdict::Solved(wet::setting(maze, spins))),
            Outcome::Refuted => Some(Verdict::refuted()),
            Outcome::GaveUp => None,
        })
    }
}

/// The same rule for a window. A junction without a spin is assumed to suit its neighbours.
pub(super) struct ArmsInWindows<'a> {
    maze: &'a Maze,
    far_ends: FarEnds<'a>,
    random: Random,
}

impl<'a> ArmsInWindows<'a> {
    pub fn new(maze: &'a Maze) -> Self {
        Self { maze, far_ends: maze.far_ends(), random: Random::new(0) }
    }
}

impl WindowRules for ArmsInWindows<'_> {
    fn solve(&mut self, window: &Window, formula: &mut Formula) -> Result<Option<Vec<usize>>> {
        let maze = self.maze;
        let facing = |exit: Exit| maze.valve(exit.junction).opening(exit.number);
        let spin = SpinLits::of_window(maze, window, formula);
        let places: FxHashMap<usize, usize> = window.free.iter().copied().zip(0..).collect();
        let family = formula.family("used(pipe)", "an arm faces each end of the pipe");
        // In a fixed order, the solver's guesses would lean the same way in every window, and the
        // last windows would have to make up for that.
        let mut exits = window.free.iter().flat_map(|&it| maze.exits_of(it)).collect_vec();
        self.random.shuffle(&mut exits);
        for exit in exits {
            let used = match self.far_ends.of(exit) {
                None => Lit::FALSE,
                Some(other) => match (places.get(&other.junction), window.kept(other.junction)) {
                    (Some(_), _) if other < exit => continue,
                    (Some(&place), _) => {
                        let used = formula.variable(family);
                        spin.equate(formula, place, facing(other), used);
                        used
                    }
                    (None, Some(kept)) => Lit::from(facing(other).contains(kept)),
                    (None, None) => continue,
                },
            };
            spin.equate(formula, places[&exit.junction], facing(exit), used);
        }
        Ok(formula.solve(&[])?.map(|model| spin.in_model(&model)))
    }
}
