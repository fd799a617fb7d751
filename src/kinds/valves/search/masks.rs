//! The maze as bit masks, so that what a valve does at one spin takes a few operations on words.

use petgraph::graph::NodeIndex;

use super::super::flow::{FlowGraph, Place};
use super::super::maze::{Exit, Maze, WaterSource};
use super::super::valve::{Exits, Valve, ones};
use crate::{Budget, Result};

/// Roughly what the search's graphs and tables take for each way through a valve at each spin.
const BYTES_PER_ARC: u64 = 64;

#[derive(Default)]
pub(super) struct JunctionMasks {
    /// The other end of each exit's pipe.
    pub across: Vec<Option<Exit>>,
    pub piped: Exits,
    /// The exits by which a pipe can bring water in.
    pub entrances: Exits,
    /// The exits whose pipe carries water away.
    pub outlets: Exits,
    pub sprinklers: Exits,
    /// Whether some exit must be wet.
    pub to_reach: bool,
    /// For each spin, the exits that the source wets directly.
    pub sourced: Vec<Exits>,
    feeds: Vec<Exits>,
}

impl JunctionMasks {
    fn new(valve: &Valve) -> Self {
        let (exits, spins) = (valve.exits(), valve.max_spin);
        let mut feeds = Vec::with_capacity(spins * exits);
        for spin in 0..spins {
            for entrance in 0..exits {
                feeds.push(valve.feeds(spin, entrance).fold(0, |fed, exit| fed | 1 << exit));
            }
        }
        Self { across: vec![None; exits], sourced: vec![0; spins], feeds, ..Self::default() }
    }

    pub fn exits(&self) -> Exits {
        Exits::MAX >> (Exits::BITS as usize - self.across.len())
    }

    /// For each exit, those that water coming in by it would leave by at this spin.
    pub fn feeds(&self, spin: usize) -> &[Exits] {
        &self.feeds[spin * self.across.len()..][..self.across.len()]
    }

    /// The exits that an arm faces at this spin.
    pub fn arms(&self, spin: usize) -> Exits {
        self.feeds(spin).iter().enumerate().map(|(exit, &fed)| Exits::from(fed != 0) << exit).sum()
    }

    /// Those of `exits` that have a pipe, each with the pipe's other end.
    pub fn pipes(&self, exits: Exits) -> impl Iterator<Item = (usize, Exit)> + '_ {
        ones(exits).filter_map(|exit| Some((exit, self.across[exit]?)))
    }
}

pub(super) struct MazeMasks<'a> {
    pub maze: &'a Maze,
    pub flow: FlowGraph,
    pub junctions: Vec<JunctionMasks>,
}

impl<'a> MazeMasks<'a> {
    pub fn new(maze: &'a Maze, budget: &Budget) -> Result<Self> {
        let valves = || (0..maze.junctions.len()).map(|junction| maze.valve(junction));
        let arcs = |valve: &Valve| {
            valve.max_spin * valve.connections.iter().map(|fed| fed.len() + 1).sum::<usize>()
        };
        let arcs: u64 = valves().map(|valve| arcs(valve) as u64).sum();
        budget.reserve(arcs * BYTES_PER_ARC, "the search's model of the maze")?;
        let mut junctions: Vec<_> = valves().map(JunctionMasks::new).collect();
        for (from, to) in maze.runs() {
            junctions[from.junction].outlets |= 1 << from.number;
            junctions[to.junction].entrances |= 1 << to.number;
            for (end, other) in [(from, to), (to, from)] {
                junctions[end.junction].across[end.number] = Some(other);
                junctions[end.junction].piped |= 1 << end.number;
            }
        }
        for end in maze.sprinklers.iter().flatten() {
            junctions[end.junction].sprinklers |= 1 << end.number;
        }
        for &junction in &maze.reach {
            junctions[junction].to_reach = true;
        }
        match maze.source {
            WaterSource::Exit(exit) => junctions[exit.junction].sourced.fill(1 << exit.number),
            WaterSource::Junction(junction) => {
                for exit in 0..maze.valve(junction).exits() {
                    for spin in maze.valve(junction).opening(exit).iter() {
                        junctions[junction].sourced[spin] |= 1 << exit;
                    }
                }
            }
        }
        Ok(Self { maze, flow: FlowGraph::new(maze), junctions })
    }

    /// The exit that a node of the flow graph stands for, unless it is the source.
    pub fn exit(&self, node: NodeIndex) -> Option<Exit> {
        match self.flow.graph[node] {
            Place::Exit(exit) => Some(exit),
            Place::Source => None,
        }
    }
}
