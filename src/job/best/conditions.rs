//! The routes of a graph that meet conditions, as a graph again.
//!
//! Along a route an atom can only turn true, and it is false for good once no edge ahead makes it
//! true. So a node is split by what a route still has to remember there: the conditions that are
//! undecided, and which of their atoms are true. Routes that remember the same share a node, and
//! so they are still counted without being listed.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::condition::{Atom, Conditions};
use crate::job::options::Options;
use crate::puzzle::{RouteGraph, Routes, State};
use crate::{Budget, Cost, Result};

/// For a node of the new graph, and its entries in the tables here, without their sets.
const BYTES_PER_NODE: usize = 500;

/// What a route has to remember.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Memory {
    undecided: FixedBitSet,
    true_atoms: FixedBitSet,
}

/// The routes of `graph` that meet the conditions of the options. The result has dead ends.
pub(super) fn meeting(
    graph: &RouteGraph,
    routes: &dyn Routes,
    options: &Options,
) -> Result<RouteGraph> {
    let (conditions, budget, nodes) = (&options.conditions, &options.budget, &graph.nodes);
    let mut split = RouteGraph::default();
    let Some(start) = nodes.first() else { return Ok(split) };
    let tracker = Tracker::new(graph, routes, conditions, budget)?;
    let mut memory = Memory {
        undecided: (0..conditions.len()).collect(),
        true_atoms: FixedBitSet::with_capacity(conditions.atoms().len()),
    };
    memory.true_atoms.extend(tracker.atoms_at(std::slice::from_ref(&start.position), 0));
    let bytes_per_node = BYTES_PER_NODE + (conditions.len() + conditions.atoms().len()) / 4;

    let add = |split: &mut RouteGraph, node: usize, memory: &Memory| {
        let bytes = (split.nodes.len() * bytes_per_node) as u64;
        budget.reserve(bytes, "the graph of the routes that meet the conditions")?;
        let is_end = nodes[node].is_end && tracker.allows_an_end(memory);
        split.add(nodes[node].position.clone(), nodes[node].cost, is_end, budget)
    };
    let mut pending = vec![(add(&mut split, 0, &memory)?, 0, memory)];
    let mut numbers = FxHashMap::default();
    while let Some((from, node, memory)) = pending.pop() {
        budget.check()?;
        for &next in &nodes[node].next {
            let Some(memory) = tracker.after(&memory, node, next) else { continue };
            let new = split.nodes.len();
            let to = *numbers.entry((next, memory.clone())).or_insert(new);
            if to == new {
                pending.push((add(&mut split, next, &memory)?, next, memory));
            }
            split.link(from, to);
        }
    }
    Ok(split)
}

/// Follows the conditions along the edges of a graph.
struct Tracker<'a> {
    graph: &'a RouteGraph,
    routes: &'a dyn Routes,
    conditions: &'a Conditions,
    indices: FxHashMap<&'a Atom, usize>,
    /// For each condition, its atoms.
    atoms_of: Vec<Vec<usize>>,
    /// For each node, the atoms that some edge ahead of it makes true.
    ahead: Vec<FixedBitSet>,
}

impl<'a> Tracker<'a> {
    fn new(
        graph: &'a RouteGraph,
        routes: &'a dyn Routes,
        conditions: &'a Conditions,
        budget: &Budget,
    ) -> Result<Self> {
        let (nodes, atoms) = (graph.nodes.len(), conditions.atoms().len());
        budget.reserve((nodes * (atoms / 8)) as u64, "the table of atoms ahead")?;
        let mut tracker = Self {
            graph,
            routes,
            conditions,
            indices: conditions.atoms().iter().zip(0..).collect(),
            atoms_of: conditions.expressions().iter().map(|it| it.atoms()).collect(),
            ahead: vec![FixedBitSet::with_capacity(atoms); nodes],
        };
        // The dearest node comes first, so only free moves make a node come up a second time.
        let entry = |node: usize| (graph.nodes[node].cost, node);
        let mut pending: std::collections::BTreeSet<_> = (0..nodes).map(entry).collect();
        let origins = graph.origins();
        while let Some((_, node)) = pending.pop_last() {
            budget.check()?;
            let mut ahead = FixedBitSet::with_capacity(atoms);
            for &next in &graph.nodes[node].next {
                ahead.union_with(&tracker.ahead[next]);
                ahead.extend(tracker.atoms_along(node, next));
            }
            if ahead != tracker.ahead[node] {
                tracker.ahead[node] = ahead;
                pending.extend(origins[node].iter().copied().map(entry));
            }
        }
        Ok(tracker)
    }

    fn atoms_at(&self, positions: &[State], cost: Cost) -> Vec<usize> {
        let atoms = positions.iter().flat_map(|position| self.routes.atoms_at(position, cost));
        atoms.filter_map(|atom| self.indices.get(&atom).copied()).collect()
    }

    fn atoms_along(&self, from: usize, to: usize) -> Vec<usize> {
        let (from, to) = (&self.graph.nodes[from], &self.graph.nodes[to]);
        self.atoms_at(&self.routes.passes(&from.position, &to.position), to.cost)
    }

    /// What to remember after an edge, unless that breaks a condition.
    fn after(&self, memory: &Memory, from: usize, to: usize) -> Option<Memory> {
        let mut true_atoms = memory.true_atoms.clone();
        true_atoms.extend(self.atoms_along(from, to));
        let truth_of = |atom: usize| match (true_atoms[atom], self.ahead[to][atom]) {
            (false, true) => None,
            (truth, _) => Some(truth),
        };
        let mut next = memory.clone();
        next.true_atoms.clear();
        for condition in memory.undecided.ones() {
            match self.conditions.expressions()[condition].truth(&truth_of) {
                Some(false) => return None,
                Some(true) => next.undecided.remove(condition),
                None => {
                    let atoms = self.atoms_of[condition].iter().copied();
                    next.true_atoms.extend(atoms.filter(|&atom| true_atoms[atom]));
                }
            }
        }
        Some(next)
    }

    fn allows_an_end(&self, memory: &Memory) -> bool {
        let truth_of = |atom: usize| Some(memory.true_atoms[atom]);
        let expressions = self.conditions.expressions();
        memory.undecided.ones().all(|index| expressions[index].truth(&truth_of) == Some(true))
    }
}
