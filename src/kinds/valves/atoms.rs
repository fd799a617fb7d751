//! What conditions can say of a maze: how a valve is spun, and whether an exit is wet.

use std::cell::OnceCell;
use std::collections::{HashMap, VecDeque};

use itertools::Itertools;
use petgraph::Direction::Incoming;
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashSet;

use super::flow::{FlowGraph, Step, reachable};
use super::maze::{Exit, JunctionId, Maze, Setting};
use super::rules::SurelyWet;
use super::valve::Spins;
use crate::condition::{Argument, Atom, Vocabulary};
use crate::puzzle::Atoms;
use crate::{Cube, Error, Result};

pub(super) struct MazeAtoms<'a> {
    maze: &'a Maze,
    by_name: OnceCell<HashMap<&'a str, Vec<JunctionId>>>,
    /// Only the engines' questions need it.
    flow: OnceCell<FlowGraph>,
}

/// The exit that a `wet` atom is about.
pub(super) fn exit_of(atom: &Atom) -> Exit {
    Exit::new(atom.numbers[0], atom.numbers[1])
}

/// Whether the step is open, if all the spins in `cube` agree on that.
fn is_open(step: &Step, cube: &Cube) -> Option<bool> {
    cube.values(step.junction).map(|spin| step.spins.contains(spin as usize)).all_equal_value().ok()
}

impl<'a> MazeAtoms<'a> {
    pub fn new(maze: &'a Maze) -> Self {
        Self { maze, by_name: OnceCell::new(), flow: OnceCell::new() }
    }

    fn flow(&self) -> &FlowGraph {
        self.flow.get_or_init(|| FlowGraph::new(self.maze))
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

    fn spelling(&self, junction: usize, spin: u32) -> Option<String> {
        Some(format!("spin({junction}, {spin})"))
    }

    fn predict(&self, atoms: &[Atom], cube: &Cube) -> Vec<Option<bool>> {
        let flow = self.flow();
        let surely =
            reachable(&flow.graph, [flow.source], |step, _| is_open(step, cube) == Some(true));
        let possibly =
            reachable(&flow.graph, [flow.source], |step, _| is_open(step, cube) != Some(false));
        let nodes = atoms.iter().map(|atom| flow.node(exit_of(atom)).index());
        nodes.map(|node| (surely[node] == possibly[node]).then_some(surely[node])).collect()
    }

    /// Takes a shortest way from the water that surely runs to the exit, and on it the last step
    /// that may be open or shut. Opening it extends the way, and shutting it cuts close to the exit.
    fn split(&self, atom: &Atom, cube: &Cube) -> Option<(usize, Vec<u32>)> {
        let flow = self.flow();
        let surely =
            reachable(&flow.graph, [flow.source], |step, _| is_open(step, cube) == Some(true));
        let exit = flow.node(exit_of(atom));
        let mut seen = FxHashSet::from_iter([exit]);
        let mut pending: VecDeque<(_, Option<Step>)> = VecDeque::from([(exit, None)]);
        while let Some((node, last)) = pending.pop_front() {
            if surely[node.index()] {
                let Step { junction, spins } = last?;
                return Some((junction, spins.iter().map(|spin| spin as u32).collect()));
            }
            for edge in flow.graph.edges_directed(node, Incoming) {
                let is_open = is_open(edge.weight(), cube);
                if is_open != Some(false) && seen.insert(edge.source()) {
                    let undecided = is_open.is_none().then_some(*edge.weight());
                    pending.push_back((edge.source(), last.or(undecided)));
                }
            }
        }
        None
    }

    fn truths_throughout(&self, atoms: &[Atom], cube: &Cube) -> Vec<Option<bool>> {
        let spins = |junction| Spins::within(cube, junction);
        let surely = SurelyWet::new(self.maze, spins);
        let possibly = surely.possibly_wet();
        let truth = |exit| {
            let is_wet = surely.has(exit);
            (is_wet == possibly[self.maze.junctions.exit_index(exit)]).then_some(is_wet)
        };
        atoms.iter().map(exit_of).map(truth).collect()
    }
}
