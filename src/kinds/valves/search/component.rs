//! Reduces what propagation leaves of a maze to small, independent components.
//!
//! Exits that are always wet together become one *node*, and nodes on no path to a goal are
//! dropped. Each junction becomes a *variable*, and its spins that link the same nodes become one
//! *value*. Variables that share no node fall into separate components, whose counts multiply.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::unionfind::UnionFind;
use petgraph::visit::{Dfs, Reversed};

use super::super::maze::{Exit, JunctionId, Maze, WaterSource};
use super::super::valve::{Exits, Spins, ones};
use super::propagate::Propagator;

pub(super) type Node = usize;

/// The node that is always wet.
pub(super) const SOURCE: Node = 0;
/// The node that stands for all exits that must stay dry.
pub(super) const FORBIDDEN: Node = 1;
const FIRST_OTHER: Node = 2;

/// What a search makes assumptions about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Branching {
    /// Only spins, so more water never hurts.
    Spins,
    /// Whether exits are wet or dry.
    Flow,
}

#[derive(Clone)]
pub(super) struct Value {
    pub spins: Spins,
    /// Water runs from the first node of each pair to the second. The pairs are sorted.
    pub arcs: Vec<(Node, Node)>,
}

#[derive(Clone)]
pub(super) struct Variable {
    pub junction: JunctionId,
    pub values: Vec<Value>,
}

impl Variable {
    pub fn arcs(&self) -> impl Iterator<Item = (Node, Node)> + '_ {
        self.values.iter().flat_map(|value| value.arcs.iter().copied())
    }

    /// The nodes that it touches, other than [`SOURCE`] and [`FORBIDDEN`].
    pub fn nodes(&self) -> impl Iterator<Item = Node> + use<> {
        let ends = self.arcs().flat_map(|(from, to)| [from, to]);
        ends.filter(|&node| node >= FIRST_OTHER).sorted_unstable().dedup()
    }

    /// The same variable with only these spins. Values without spins stay, to keep its nodes.
    pub fn limited_to(&self, spins: Spins) -> Self {
        let mut limited = self.clone();
        limited.values.iter_mut().for_each(|value| value.spins = value.spins & spins);
        limited
    }

    /// The arcs that every value has.
    fn fixed_arcs(&self) -> impl Iterator<Item = (Node, Node)> + '_ {
        let in_all = |arc: &(Node, Node)| {
            self.values[1..].iter().all(|other| other.arcs.binary_search(arc).is_ok())
        };
        self.values[0].arcs.iter().copied().filter(in_all)
    }

    /// Renames nodes, drops those without a new name, and merges the values that are then alike.
    fn rename(&mut self, name: impl Fn(Node) -> Option<Node>) {
        for Value { arcs, .. } in &mut self.values {
            arcs.retain_mut(|arc| {
                let Some(renamed) = name(arc.0).zip(name(arc.1)) else { return false };
                *arc = renamed;
                arc.0 != arc.1 && arc.1 != SOURCE
            });
            arcs.sort_unstable();
            arcs.dedup();
        }
        self.values.sort_by(|a, b| b.arcs.cmp(&a.arcs));
        self.values.dedup_by(|later, kept| {
            let alike = later.arcs == kept.arcs;
            if alike {
                kept.spins |= later.spins;
            }
            alike
        });
    }
}

/// A solution gives each variable a value so that a node of each goal is wet and [`FORBIDDEN`] dry.
#[derive(Default)]
pub(super) struct Component {
    pub variables: Vec<Variable>,
    pub goals: Vec<Vec<Node>>,
    /// Every node is below this number.
    pub nodes: usize,
}

impl Component {
    /// The components, smallest first, or `None` if the reduction shows that there is no solution.
    /// A junction that is in none of them may take every spin of its domain.
    pub fn all(propagator: &Propagator, branching: Branching) -> Option<Vec<Self>> {
        let mut whole = if propagator.masks.maze.is_loop {
            Self::of_arms(propagator)
        } else {
            Self::whole(propagator, branching)
        };
        whole.drop_useless_nodes()?;
        whole.merge_nodes()?;
        whole.drop_useless_nodes()?;
        Some(whole.split())
    }

    /// The unreduced maze. It has a node for each exit, and one for each junction that must be
    /// reached, which any of its exits wets.
    fn whole(propagator: &Propagator, branching: Branching) -> Self {
        let (all, maze) = (propagator.masks, propagator.masks.maze);
        let undirected = branching == Branching::Spins && backflow_is_harmless(maze);
        let first_reach = FIRST_OTHER + all.flow.graph.node_count();
        let node = |exit: Exit| {
            let masks = &all.junctions[exit.junction];
            let two_way = (masks.entrances & masks.outlets) >> exit.number & 1 == 1;
            let across = masks.across[exit.number].filter(|_| undirected && two_way);
            FIRST_OTHER + all.flow.node(across.map_or(exit, |across| across.min(exit))).index()
        };
        let mut whole = Self { nodes: first_reach + all.junctions.len(), ..Self::default() };
        for (junction, masks) in all.junctions.iter().enumerate() {
            let domain = propagator.domain(junction);
            let here = |exit: usize| node(Exit::new(junction, exit));
            let to_reach = masks.to_reach && (domain.wet == 0 || undirected);
            let add_arcs = |arcs: &mut Vec<_>, from: Node, fed: Exits| {
                arcs.extend(ones(fed & !domain.dry).map(|exit| (from, here(exit))));
                if branching == Branching::Flow && fed & domain.dry != 0 {
                    arcs.push((from, FORBIDDEN));
                }
                if to_reach && fed & !domain.dry != 0 {
                    arcs.push((from, first_reach + junction));
                }
            };
            let entrances = propagator.inflow(junction).possible;
            let values = ones(domain.spins.0).map(|spin| {
                let mut arcs = Vec::new();
                for (entrance, across) in masks.pipes(entrances) {
                    add_arcs(&mut arcs, node(across), masks.feeds(spin)[entrance]);
                }
                add_arcs(&mut arcs, SOURCE, masks.sourced[spin]);
                Value { spins: Spins::only(spin), arcs }
            });
            whole.variables.push(Variable { junction, values: values.collect() });
            whole.goals.extend(ones(domain.wet).map(|exit| vec![here(exit)]));
            whole.goals.extend(to_reach.then(|| vec![first_reach + junction]));
        }
        for ends in &maze.sprinklers {
            if !ends.iter().any(|&end| propagator.is_wet(end)) {
                whole.goals.push(ends.map(node).to_vec());
            }
        }
        whole
    }

    /// The goal `loop` in terms of water, so that the same sweep serves. An arm wets its exit's
    /// node, and a junction that has no arm to meet it leads that water to [`FORBIDDEN`].
    fn of_arms(propagator: &Propagator) -> Self {
        let all = propagator.masks;
        let node = |exit: Exit| FIRST_OTHER + all.flow.node(exit).index();
        let variables = all.junctions.iter().enumerate().map(|(junction, masks)| {
            let values = ones(propagator.domain(junction).spins.0).map(|spin| {
                let arms = masks.arms(spin);
                let own = ones(arms).map(|exit| (SOURCE, node(Exit::new(junction, exit))));
                let unmet =
                    masks.pipes(masks.piped & !arms).map(|(_, across)| (node(across), FORBIDDEN));
                Value { spins: Spins::only(spin), arcs: own.chain(unmet).collect() }
            });
            Variable { junction, values: values.collect() }
        });
        let nodes = FIRST_OTHER + all.flow.graph.node_count();
        Self { variables: variables.collect(), goals: Vec::new(), nodes }
    }

    fn graph(&self, arcs: impl Iterator<Item = (Node, Node)>) -> DiGraph<(), ()> {
        let mut graph = DiGraph::with_capacity(self.nodes, self.nodes);
        (0..self.nodes).for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(arcs.map(|(from, to)| (from as u32, to as u32)));
        graph
    }

    /// Drops the nodes that lie on no path from the source to a goal or to [`FORBIDDEN`].
    fn drop_useless_nodes(&mut self) -> Option<()> {
        let graph = self.graph(self.variables.iter().flat_map(Variable::arcs));
        let mut downstream = Dfs::new(&graph, NodeIndex::new(SOURCE));
        while downstream.next(&graph).is_some() {}
        let ends = self.goals.iter().flatten().copied().chain([FORBIDDEN]).map(NodeIndex::new);
        let mut upstream = Dfs::from_parts(ends.collect(), FixedBitSet::with_capacity(self.nodes));
        while upstream.next(Reversed(&graph)).is_some() {}
        let useful = &downstream.discovered & &upstream.discovered;
        self.rename(|node| useful.contains(node).then_some(node))
    }

    /// Merges the nodes that fixed arcs keep equally wet: those that they lead to from the source,
    /// those on a cycle of them, and each node with its only feeder.
    fn merge_nodes(&mut self) -> Option<()> {
        let fixed_arcs = || self.variables.iter().flat_map(Variable::fixed_arcs);
        let fixed = self.graph(fixed_arcs());
        let mut equal = UnionFind::<Node>::new(self.nodes);
        let mut always_wet = Dfs::new(&fixed, NodeIndex::new(SOURCE));
        while let Some(node) = always_wet.next(&fixed) {
            equal.union(SOURCE, node.index());
        }
        if equal.equiv(SOURCE, FORBIDDEN) {
            return None;
        }
        for (a, b) in kosaraju_scc(&fixed).iter().flat_map(|nodes| nodes.iter().tuple_windows()) {
            equal.union(a.index(), b.index());
        }
        let class = equal.clone().into_labeling();
        let between_classes = |(from, to): (Node, Node)| {
            (class[from] != class[to]).then_some((class[from], class[to]))
        };
        let mut feeders = vec![0u32; self.nodes];
        let arcs = self.variables.iter().flat_map(Variable::arcs).filter_map(between_classes);
        arcs.sorted_unstable().dedup().for_each(|(_, to)| feeders[to] += 1);
        for (from, to) in fixed_arcs().filter_map(between_classes) {
            if feeders[to] == 1 && to != FORBIDDEN && to != class[SOURCE] {
                equal.union(from, to);
            }
        }
        let class = equal.into_labeling();
        self.rename(|node| Some(if class[node] == class[SOURCE] { SOURCE } else { class[node] }))
    }

    /// Renames nodes as [`Variable::rename`] does. Fails if that leaves a goal without a node.
    fn rename(&mut self, name: impl Fn(Node) -> Option<Node>) -> Option<()> {
        self.variables.iter_mut().for_each(|variable| variable.rename(&name));
        self.variables.retain(|variable| variable.arcs().next().is_some());
        for goal in &mut self.goals {
            *goal = goal.iter().filter_map(|&node| name(node)).sorted_unstable().dedup().collect();
        }
        self.goals.retain(|goal| !goal.contains(&SOURCE));
        self.goals.sort_unstable();
        self.goals.dedup();
        self.goals.iter().all(|goal| !goal.is_empty()).then_some(())
    }

    /// The connected components, each with its nodes numbered afresh.
    fn split(self) -> Vec<Self> {
        // The nodes come first in this partition, and then the variables.
        let mut connected = UnionFind::<usize>::new(self.nodes + self.variables.len());
        for (index, variable) in self.variables.iter().enumerate() {
            variable.nodes().for_each(|node| _ = connected.union(self.nodes + index, node));
        }
        for (&a, &b) in self.goals.iter().flat_map(|goal| goal.iter().tuple_windows()) {
            connected.union(a, b);
        }
        let mut parts: Vec<Self> = Vec::new();
        let mut part_of = vec![None; connected.len()];
        let mut names = vec![Some(SOURCE), Some(FORBIDDEN)];
        names.resize(self.nodes, None);
        for (index, mut variable) in self.variables.into_iter().enumerate() {
            let part = *part_of[connected.find_mut(self.nodes + index)].get_or_insert(parts.len());
            if part == parts.len() {
                parts.push(Self { nodes: FIRST_OTHER, ..Self::default() });
            }
            for node in variable.nodes() {
                if names[node].is_none() {
                    names[node] = Some(parts[part].nodes);
                    parts[part].nodes += 1;
                }
            }
            variable.rename(|node| names[node]);
            parts[part].variables.push(variable);
        }
        for goal in &self.goals {
            let part = part_of[connected.find_mut(goal[0])].expect("a useful node has a variable");
            parts[part].goals.push(goal.iter().filter_map(|&node| names[node]).collect());
        }
        parts.sort_by_key(|part| part.variables.len());
        parts
    }
}

/// Whether both directions of a two-way pipe may count as one node.
///
/// If every valve joins its ports in groups, water sent back up a pipe meets only groups that are
/// wet already, all the way to the source, which must not pass it on.
fn backflow_is_harmless(maze: &Maze) -> bool {
    let source_holds = match maze.source {
        WaterSource::Exit(exit) => maze.valve(exit.junction).opening(exit.number).is_empty(),
        WaterSource::Junction(_) => true,
    };
    source_holds && maze.junctions.iter().all(|junction| junction.valve.groups().is_some())
}
