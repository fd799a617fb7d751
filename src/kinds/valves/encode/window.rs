//! The water in one [window](crate::sat::windows) of a wide maze.
//!
//! A junction without a spin is assumed to supply water at every exit. Each window keeps every goal
//! wet under that assumption, so once all junctions have spins, the source alone waters the goals.
//!
//! To keep a window's formula small, each node that a goal relies on remembers its *feeder*. Outside
//! the window these stay as they are. Water that comes in is traced back along them, either to a
//! supply or to where it left the window, and a node that feeds the outside must stay wet.

use petgraph::Direction::Incoming;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::network::{Network, towards_goals};
use super::spins::SpinLits;
use crate::Result;
use crate::kinds::valves::flow::Step;
use crate::kinds::valves::maze::{JunctionId, Maze};
use crate::sat::windows::{Window, WindowRules};
use crate::sat::{Formula, Guard, Reachability};

/// The rule that every goal is wet, and the ways by which the windows so far have kept it.
pub(super) struct WaterInWindows<'a> {
    maze: &'a Maze,
    network: Network,
    /// For each junction, the nodes that its steps lead to.
    nodes_of: Vec<SmallVec<[NodeIndex; 4]>>,
    nodes: Vec<Node>,
}

/// What is known of a node of the whole network.
#[derive(Clone, Default)]
struct Node {
    /// The junction of the steps into it, if there are any.
    junction: Option<JunctionId>,
    /// The numbers of the goals that it meets.
    goals: SmallVec<[u32; 2]>,
    /// The other end of its pipe, if the water need not run both ways.
    opposed: Option<NodeIndex>,
    /// The start of an open step into it. Following these never goes round a cycle.
    feeder: Option<NodeIndex>,
}

/// A step into a node of a window.
#[derive(Clone, Copy)]
struct Inflow {
    /// Its junction is a place among the free ones. In the rim there is none, as it is always open.
    step: Option<Step>,
    /// Its start in the whole network.
    start: NodeIndex,
}

/// The network of a window. Each node holds the one of the whole network that it is a copy of.
struct Excerpt {
    graph: DiGraph<NodeIndex, Inflow>,
    /// Stands for the source and for all junctions without a spin.
    supply: NodeIndex,
    copies: FxHashMap<NodeIndex, NodeIndex>,
    goals: Vec<SmallVec<[NodeIndex; 4]>>,
}

impl<'a> WaterInWindows<'a> {
    pub fn new(maze: &'a Maze, network: Network) -> Self {
        let mut nodes = vec![Node::default(); network.graph.node_count()];
        let mut nodes_of = vec![SmallVec::new(); maze.junctions.len()];
        for node in network.graph.node_indices() {
            if let Some(step) = network.graph.edges_directed(node, Incoming).next() {
                nodes[node.index()].junction = Some(step.weight().junction);
                nodes_of[step.weight().junction].push(node);
            }
        }
        for (goal, number) in network.goals.iter().zip(0..) {
            goal.iter().for_each(|node| nodes[node.index()].goals.push(number));
        }
        for &[end, other_end] in &network.opposed {
            nodes[end.index()].opposed = Some(other_end);
        }
        Self { maze, network, nodes_of, nodes }
    }

    fn excerpt(&self, window: &Window) -> Excerpt {
        let mut graph = DiGraph::new();
        let supply = graph.add_node(self.network.source);
        let mut copies = FxHashMap::default();
        let junctions = || window.free.iter().chain(window.rim);
        for &node in junctions().flat_map(|&junction| &self.nodes_of[junction]) {
            copies.insert(node, graph.add_node(node));
        }
        // Where the water at a node of the whole network comes from, as the window sees it.
        let origin = |mut node: NodeIndex| loop {
            if let Some(&copy) = copies.get(&node) {
                return Some(copy);
            }
            let Node { junction, feeder, .. } = self.nodes[node.index()];
            if node == self.network.source || window.kept(junction?).is_none() {
                return Some(supply);
            }
            node = feeder?;
        };

        let (mut goals, mut goals_touched) = (Vec::new(), Vec::new());
        for (place, &junction) in junctions().enumerate() {
            let kept_spin = window.kept(junction).filter(|_| place >= window.free.len());
            for &node in &self.nodes_of[junction] {
                let copy = copies[&node];
                for edge in self.network.graph.edges_directed(node, Incoming) {
                    let step = match kept_spin {
                        None => Some(Step { junction: place, ..*edge.weight() }),
                        Some(spin) if edge.weight().spins.contains(spin) => None,
                        Some(_) => continue,
                    };
                    if let Some(from) = origin(edge.source()) {
                        graph.add_edge(from, copy, Inflow { step, start: edge.source() });
                    }
                }
                let is_fed_outside = |next: NodeIndex| {
                    self.nodes[next.index()].feeder == Some(node) && !copies.contains_key(&next)
                };
                if !window.is_isolated && self.network.graph.neighbors(node).any(is_fed_outside) {
                    goals.push(SmallVec::from_elem(copy, 1));
                }
                goals_touched.extend_from_slice(&self.nodes[node.index()].goals);
            }
        }
        goals_touched.sort_unstable();
        goals_touched.dedup();
        for goal in goals_touched {
            let nodes = self.network.goals[goal as usize].iter();
            goals.push(nodes.filter_map(|&node| origin(node)).collect());
        }
        goals.retain(|goal| !goal.contains(&supply));
        let graph = towards_goals(&graph, supply, goals.iter().flatten());
        Excerpt { graph, supply, copies, goals }
    }

    /// Keeps the feeders on a shortest way to each goal of the window, and forgets its others.
    fn remember_feeders(&mut self, excerpt: &Excerpt, spins: &[usize]) {
        let graph = &excerpt.graph;
        let is_open = |inflow: &Inflow| inflow.step.is_none_or(|step| step.is_open(spins));
        // For each wet node, how early it got wet and by which step.
        let mut arrival = vec![None; graph.node_count()];
        let (mut wet, mut next) = (vec![excerpt.supply], 0);
        while let Some(&node) = wet.get(next) {
            for edge in graph.edges(node).filter(|edge| is_open(edge.weight())) {
                if arrival[edge.target().index()].is_none() {
                    arrival[edge.target().index()] = Some((wet.len(), edge));
                    wet.push(edge.target());
                }
            }
            next += 1;
        }
        for node in graph.node_weights() {
            self.nodes[node.index()].feeder = None;
        }
        for goal in &excerpt.goals {
            let arrivals = goal.iter().filter_map(|node| arrival[node.index()]);
            let mut last = arrivals.min_by_key(|&(time, _)| time);
            while let Some((_, edge)) = last {
                let feeder = &mut self.nodes[graph[edge.target()].index()].feeder;
                if feeder.replace(edge.weight().start).is_some() {
                    break;
                }
                last = arrival[edge.source().index()];
            }
        }
    }
}

impl WindowRules for WaterInWindows<'_> {
    fn solve(&mut self, window: &Window, formula: &mut Formula) -> Result<Option<Vec<usize>>> {
        let excerpt = self.excerpt(window);
        let Excerpt { graph, supply, .. } = &excerpt;
        let spin = SpinLits::of_window(self.maze, window, formula);
        let family = formula.family("reached(node)", "water gets to this node of the window");
        let guard = |inflow: &Inflow| inflow.step.map_or_else(Guard::always, |it| spin.guard(&it));
        let mut reach = Reachability::new(formula, family, graph, *supply, guard)?;
        for copy in excerpt.graph.node_indices() {
            if let Some(other_end) = self.nodes[excerpt.graph[copy].index()].opposed
                && let Some(&other_copy) = excerpt.copies.get(&other_end)
            {
                formula.implies([reach[copy]], [!reach[other_copy]]);
            }
        }
        // Under an assumption the solver learns no units. After each, varisat would go through all
        // its clauses.
        let family = formula.family("wanted()", "the goals must be met");
        let wanted = formula.variable(family);
        for goal in &excerpt.goals {
            reach.require(formula, wanted, goal);
        }
        while let Some(model) = formula.solve(&[wanted])? {
            if !reach.refine(&model, formula) {
                let spins = spin.in_model(&model);
                if !window.is_isolated {
                    self.remember_feeders(&excerpt, &spins);
                }
                return Ok(Some(spins));
            }
        }
        Ok(None)
    }
}
