//! A maze as a list of choices, one spin for each junction, for listing and counting.

use std::sync::OnceLock;

use itertools::Itertools;

use super::flow::FlowGraph;
use super::maze::{Maze, Setting};
use super::search::MazeSearch;
use super::valve::Spins;
use super::{wet, widen};
use crate::puzzle::{ChoiceSearch, Choices, Classes, Emit, Sampler};
use crate::{Budget, Cube, Result};

pub(super) struct Valves<'a> {
    maze: &'a Maze,
    search: MazeSearch<'a>,
    /// Built when needed: that of a huge board is larger than all else.
    graph: OnceLock<FlowGraph>,
}

impl<'a> Valves<'a> {
    pub fn new(maze: &'a Maze) -> Self {
        Self { maze, search: MazeSearch(maze), graph: OnceLock::new() }
    }

    fn graph(&self) -> &FlowGraph {
        self.graph.get_or_init(|| FlowGraph::new(self.maze))
    }
}

fn spins(values: &[u32]) -> Vec<usize> {
    values.iter().map(|&value| value as usize).collect()
}

impl Choices<Setting> for Valves<'_> {
    fn noun(&self) -> &'static str {
        "valve"
    }

    fn key(&self) -> &'static str {
        "spins"
    }

    fn all(&self) -> Cube {
        self.maze.junctions.all_spins()
    }

    fn label(&self, junction: usize) -> String {
        self.maze.junctions.name_or_number(junction)
    }

    fn values(&self, setting: &Setting) -> Vec<u32> {
        setting.spins.iter().map(|&spin| spin as u32).collect()
    }

    fn setting(&self, values: &[u32]) -> Setting {
        wet::setting(self.maze, spins(values))
    }

    fn widen(&self, values: &[u32], within: &Cube) -> Cube {
        if self.maze.is_loop {
            return within.point(values);
        }
        let solution = spins(values).into_iter().map(Spins::only).collect_vec();
        let allowed = |junction| Spins::within(within, junction);
        let widened =
            widen::widen(self.graph(), &solution, &(0..values.len()).map(allowed).collect_vec());
        let mut cube = within.clone();
        for (junction, spins) in widened.into_iter().enumerate() {
            cube.retain(junction, |spin| spins.contains(spin as usize));
        }
        cube
    }

    /// Outwards from the source, as the water decides which spins matter.
    fn split_order(&self) -> Vec<usize> {
        let distances = self.graph().distances();
        let distance = |&junction: &usize| {
            self.maze
                .exits_of(junction)
                .map(|exit| distances[self.graph().node(exit).index()])
                .min()
        };
        (0..self.maze.junctions.len()).sorted_by_cached_key(distance).collect()
    }

    fn holds_throughout(&self, cube: &Cube) -> bool {
        super::rules::holds_throughout(self.maze, cube)
    }

    fn search(&self) -> Option<&dyn ChoiceSearch> {
        Some(&self.search)
    }

    fn sampler(&self) -> Option<&dyn Sampler> {
        Some(&self.search)
    }

    fn classes(&self) -> Option<&dyn Classes> {
        (!self.maze.is_loop).then_some(self)
    }
}

/// Two solutions are in one class if they wet the same exits. Each exit is dry (0) or wet (1).
impl Classes for Valves<'_> {
    fn all(&self) -> Cube {
        Cube::full(self.maze.exits().map(|_| 2))
    }

    fn class_of(&self, values: &[u32]) -> Vec<u32> {
        let wet = wet::wet_exits(self.maze, &spins(values));
        (0..wet.len()).map(|exit| wet[exit].into()).collect()
    }

    fn search(
        &self,
        within: &Cube,
        flows: &Cube,
        budget: &Budget,
        emit: &mut Emit<[u32]>,
    ) -> Result<()> {
        self.search.flows(within, flows, budget, emit)
    }
}
