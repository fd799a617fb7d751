//! What conditions can say of a maze: how a valve is spun, and whether an exit is wet.

use std::cell::OnceCell;
use std::collections::HashMap;

use itertools::Itertools;

use super::maze::{Exit, JunctionId, Maze, Setting};
use super::rules::SurelyWet;
use super::valve::Spins;
use crate::condition::{Argument, Atom, Vocabulary};
use crate::puzzle::Atoms;
use crate::{Error, Result};

pub(super) struct MazeAtoms<'a> {
    maze: &'a Maze,
    by_name: OnceCell<HashMap<&'a str, Vec<JunctionId>>>,
}

impl<'a> MazeAtoms<'a> {
    pub fn new(maze: &'a Maze) -> Self {
        Self { maze, by_name: OnceCell::new() }
    }

    fn junction_named(&self, name: &str) -> Result<JunctionId> {
        let junctions = &self.maze.junctions;
        let by_name = self.by_name.get_or_init(|| {
            let named = |junction| Some((junctions.name(junction)?, junction));
            (0..junctions.len()).filter_map(named).into_group_map()
        });
        match by_name.get(name).map(Vec::as_slice) {
            Some(&[junction]) => Ok(junction),
            Some(_) => Err(Error::input("several junctions have this name; use an index")),
            None => Err(Error::input(format!(
                "no junction has this name; use one from the file, or an index from 0 to {}",
                junctions.len() - 1
            ))),
        }
    }
}

impl Vocabulary for MazeAtoms<'_> {
    fn signatures(&self) -> &'static [&'static str] {
        // Under the goal `loop` there is no water.
        if self.maze.is_loop {
            &["spin(JUNCTION, SPIN)"]
        } else {
            &["spin(JUNCTION, SPIN)", "wet(JUNCTION, EXIT)"]
        }
    }

    fn resolve(&self, name: &str, earlier: &[usize], argument: &Argument) -> Result<usize> {
        match (name, earlier, argument) {
            (_, [], Argument::Name(name)) => self.junction_named(name),
            (_, [], _) => argument.below(self.maze.junctions.len(), "junction"),
            ("spin", _, _) => argument.below(self.maze.valve(earlier[0]).max_spin, "spin"),
            _ => argument.below(self.maze.valve(earlier[0]).exits(), "exit"),
        }
    }
}

impl Atoms<Setting> for MazeAtoms<'_> {
    fn truths(&self, atoms: &[Atom], setting: &Setting) -> Vec<bool> {
        let wet = OnceCell::new();
        let flood = || SurelyWet::new(self.maze, |junction| Spins::only(setting.spins[junction]));
        let truth = |atom: &Atom| match (atom.name, atom.numbers[0], atom.numbers[1]) {
            ("spin", junction, spin) => setting.spins[junction] == spin,
            (_, junction, exit) => wet.get_or_init(flood).has(Exit::new(junction, exit)),
        };
        atoms.iter().map(truth).collect()
    }

    fn choice(&self, atom: &Atom) -> Option<(usize, Vec<u32>)> {
        (atom.name == "spin").then(|| (atom.numbers[0], vec![atom.numbers[1] as u32]))
    }
}
