//! The flow graph: every step that water could take, with the spins that allow it.
//!
//! There is a node for each exit and one for the source. An exit is wet exactly when a path leads
//! to it from the source along steps that the spins allow.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, Edge, Node, NodeIndex};
use petgraph::visit::{Dfs, EdgeFiltered, EdgeRef, Visitable};

use super::maze::{Exit, Goal, JunctionId, Maze, WaterSource};
use super::valve::{Spins, Valve};
use crate::{Budget, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Source,
    Exit(Exit),
}

/// Water runs along a pipe (or from the source) into `junction` and out by one of its exits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub junction: JunctionId,
    /// The spins of `junction` that allow it; never empty.
    pub spins: Spins,
}

impl Step {
    pub fn is_open(&self, spins: &[usize]) -> bool {
        self.spins.contains(spins[self.junction])
    }
}

/// Exits are nodes `0..`, in ascending order, and the source is the last node. No two steps have
/// the same ends.
#[derive(Clone, Debug)]
pub(crate) struct FlowGraph {
    pub graph: DiGraph<Place, Step>,
    pub source: NodeIndex,
    /// For each of [`Maze::goals`], the exits of which at least one must be wet.
    pub goals: Vec<Vec<NodeIndex>>,
    first_exit: Vec<usize>,
}

/// The nodes that `open` steps lead to from the `sources`, those included. `open` is given a step
/// and the node at its end.
pub(super) fn reachable<N, E>(
    graph: &DiGraph<N, E>,
    sources: impl IntoIterator<Item = NodeIndex>,
    open: impl Fn(&E, NodeIndex) -> bool,
) -> FixedBitSet {
    extend_reachable(graph, graph.visit_map(), sources, open)
}

/// Adds to the nodes that are `known` to be reachable those that more `sources` make so.
pub(super) fn extend_reachable<N, E>(
    graph: &DiGraph<N, E>,
    known: FixedBitSet,
    sources: impl IntoIterator<Item = NodeIndex>,
    open: impl Fn(&E, NodeIndex) -> bool,
) -> FixedBitSet {
    let open_steps = EdgeFiltered::from_fn(graph, |step| open(step.weight(), step.target()));
    let mut search = Dfs::from_parts(sources.into_iter().collect(), known);
    while search.next(&open_steps).is_some() {}
    search.discovered
}

/// Whether one of a goal's nodes is wet.
pub(super) fn meets(wet: &FixedBitSet, goal: &[NodeIndex]) -> bool {
    goal.iter().any(|node| wet[node.index()])
}

/// Refuses a maze whose flow graph alone may not fit the memory.
pub(super) fn reserve(maze: &Maze, budget: &Budget) -> Result<()> {
    let junctions = &maze.junctions;
    let fed = |valve: &Valve| valve.connections.iter().flatten().unique().count() * valve.exits();
    let most_steps = junctions.shapes().iter().map(fed).collect_vec();
    let steps: usize = (0..junctions.len()).map(|at| most_steps[junctions.shape(at)]).sum();
    let bytes = steps * size_of::<Edge<Step>>() + junctions.exit_count() * size_of::<Node<Place>>();
    budget.reserve(bytes as u64, "the maze's flow graph")
}

impl FlowGraph {
    pub fn new(maze: &Maze) -> Self {
        let mut graph = DiGraph::new();
        let mut first_exit = Vec::with_capacity(maze.junctions.len());
        for exit in maze.exits() {
            let node = graph.add_node(Place::Exit(exit));
            if exit.number == 0 {
                first_exit.push(node.index());
            }
        }
        let source = graph.add_node(Place::Source);
        let mut flow = Self { graph, source, goals: Vec::new(), first_exit };
        flow.add_steps_from_source(maze);
        for (from, entrance) in maze.runs() {
            flow.add_steps_through(maze, from, entrance);
        }
        flow.goals = maze.goals().map(|goal| flow.nodes_of(maze, goal)).collect();
        flow
    }

    pub fn node(&self, exit: Exit) -> NodeIndex {
        NodeIndex::new(self.first_exit[exit.junction] + exit.number)
    }

    /// The fewest steps from the source to each node with every step open, or `usize::MAX`.
    pub fn distances(&self) -> Vec<usize> {
        let found = dijkstra(&self.graph, self.source, None, |_| 1);
        self.graph
            .node_indices()
            .map(|node| found.get(&node).copied().unwrap_or(usize::MAX))
            .collect()
    }

    /// The first goal that stays dry even with every step open.
    pub fn hopeless_goal(&self) -> Option<usize> {
        let wet = reachable(&self.graph, [self.source], |_, _| true);
        self.goals.iter().position(|goal| !meets(&wet, goal))
    }

    fn nodes_of(&self, maze: &Maze, goal: Goal) -> Vec<NodeIndex> {
        match goal {
            Goal::Sprinkler(ends) => ends.map(|end| self.node(end)).to_vec(),
            Goal::Reach(junction) => maze.exits_of(junction).map(|exit| self.node(exit)).collect(),
        }
    }

    fn add_steps_from_source(&mut self, maze: &Maze) {
        let valve = maze.valve(maze.source.junction());
        match maze.source {
            WaterSource::Exit(exit) => self.add_step(self.source, exit, valve.spins()),
            WaterSource::Junction(junction) => {
                for exit in maze.exits_of(junction) {
                    self.add_step(self.source, exit, valve.opening(exit.number));
                }
            }
        }
    }

    fn add_steps_through(&mut self, maze: &Maze, from: Exit, entrance: Exit) {
        let valve = maze.valve(entrance.junction);
        let mut allowing = vec![Spins::NONE; valve.exits()];
        for spin in 0..valve.max_spin {
            for exit in valve.feeds(spin, entrance.number) {
                allowing[exit] |= Spins::only(spin);
            }
        }
        for (to, spins) in maze.exits_of(entrance.junction).zip(allowing) {
            self.add_step(self.node(from), to, spins);
        }
    }

    fn add_step(&mut self, from: NodeIndex, to: Exit, spins: Spins) {
        if !spins.is_empty() {
            self.graph.add_edge(from, self.node(to), Step { junction: to.junction, spins });
        }
    }
}
