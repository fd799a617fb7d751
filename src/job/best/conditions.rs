//! Following conditions along the routes of a graph.
//!
//! Along a route an atom can only turn true, and it is false for good once no edge ahead makes it
//! true. So all that a route has to remember is which conditions are undecided, and which of their
//! atoms are true. A listing carries that along its walk. For a count, each node is split by it:
//! routes that remember the same share a node, and so they are still counted without being listed.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::condition::{Atom, Conditions};
use crate::puzzle::{RouteGraph, Routes, State};
use crate::{Budget, Cost, Result};

/// What a route has to remember.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct History {
    undecided: FixedBitSet,
    true_atoms: FixedBitSet,
}

impl History {
    /// About what it takes with a node, in a table.
    pub fn bytes(&self) -> usize {
        200 + (self.undecided.len() + self.true_atoms.len()) / 8
    }
}

/// Follows the conditions along the edges of one graph, which has a route.
pub(super) struct Tracker {
    conditions: Conditions,
    indices: FxHashMap<Atom, usize>,
    /// For each condition, its atoms.
    atoms_of: Vec<Vec<usize>>,
    /// For each node, the atoms that some edge ahead of it makes true.
    ahead: Vec<FixedBitSet>,
    pub at_start: History,
}

impl Tracker {
    pub fn new(
        graph: &RouteGraph,
        routes: &dyn Routes,
        conditions: &Conditions,
        budget: &Budget,
    ) -> Result<Self> {
        let (nodes, atoms) = (graph.nodes.len(), conditions.atoms().len());
        budget.reserve((nodes * (atoms / 8)) as u64, "the table of atoms ahead")?;
        let no_atoms = FixedBitSet::with_capacity(atoms);
        let mut tracker = Self {
            conditions: conditions.clone(),
            indices: conditions.atoms().iter().cloned().zip(0..).collect(),
            atoms_of: conditions.expressions().iter().map(|it| it.atoms()).collect(),
            ahead: vec![no_atoms.clone(); nodes],
            at_start: History { undecided: (0..conditions.len()).collect(), true_atoms: no_atoms },
        };
        let at_start = tracker.atoms_at(routes, std::slice::from_ref(&graph.nodes[0].position), 0);
        tracker.at_start.true_atoms.extend(at_start);

        // The dearest node comes first, so only free moves make a node come up a second time.
        let entry = |node: usize| (graph.nodes[node].cost, node);
        let mut pending: BTreeSet<_> = (0..nodes).map(entry).collect();
        let origins = graph.origins();
        while let Some((_, node)) = pending.pop_last() {
            budget.check()?;
            let mut ahead = FixedBitSet::with_capacity(atoms);
            for &next in &graph.nodes[node].next {
                ahead.union_with(&tracker.ahead[next]);
                ahead.extend(tracker.atoms_along(graph, routes, (node, next)));
            }
            if ahead != tracker.ahead[node] {
                tracker.ahead[node] = ahead;
                pending.extend(origins[node].iter().copied().map(entry));
            }
        }
        Ok(tracker)
    }

    fn atoms_at(&self, routes: &dyn Routes, positions: &[State], cost: Cost) -> Vec<usize> {
        let atoms = positions.iter().flat_map(|position| routes.atoms_at(position, cost));
        atoms.filter_map(|atom| self.indices.get(&atom).copied()).collect()
    }

    fn atoms_along(
        &self,
        graph: &RouteGraph,
        routes: &dyn Routes,
        edge: (usize, usize),
    ) -> Vec<usize> {
        let (from, to) = (&graph.nodes[edge.0], &graph.nodes[edge.1]);
        self.atoms_at(routes, &routes.passes(&from.position, &to.position), to.cost)
    }

    /// What to remember after an edge, unless that breaks a condition.
    pub fn after(
        &self,
        graph: &RouteGraph,
        routes: &dyn Routes,
        history: &History,
        edge: (usize, usize),
    ) -> Option<History> {
        let mut true_atoms = history.true_atoms.clone();
        true_atoms.extend(self.atoms_along(graph, routes, edge));
        let truth_of = |atom: usize| match (true_atoms[atom], self.ahead[edge.1][atom]) {
            (false, true) => None,
            (truth, _) => Some(truth),
        };
        let mut next = history.clone();
        next.true_atoms.clear();
        for condition in history.undecided.ones() {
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

    /// Whether a route that ends with this history meets the conditions.
    pub fn allows_an_end(&self, history: &History) -> bool {
        let truth_of = |atom: usize| Some(history.true_atoms[atom]);
        let expressions = self.conditions.expressions();
        history.undecided.ones().all(|index| expressions[index].truth(&truth_of) == Some(true))
    }

    /// The routes of `graph` that meet the conditions, as a graph with dead ends.
    pub fn split(
        &self,
        graph: &RouteGraph,
        routes: &dyn Routes,
        budget: &Budget,
    ) -> Result<RouteGraph> {
        let add = |split: &mut RouteGraph, node: usize, history: &History| {
            // The new graph's own tables take about as much again.
            let bytes = (2 * split.nodes.len() * history.bytes()) as u64;
            budget.reserve(bytes, "the graph of the routes that meet the conditions")?;
            let node = &graph.nodes[node];
            let is_end = node.is_end && self.allows_an_end(history);
            split.add(node.position.clone(), node.cost, is_end, budget)
        };
        let (mut split, mut numbers) = (RouteGraph::default(), FxHashMap::default());
        let mut pending = vec![(add(&mut split, 0, &self.at_start)?, 0, self.at_start.clone())];
        while let Some((from, node, history)) = pending.pop() {
            budget.check()?;
            for &next in &graph.nodes[node].next {
                let Some(history) = self.after(graph, routes, &history, (node, next)) else {
                    continue;
                };
                let new = split.nodes.len();
                let to = *numbers.entry((next, history.clone())).or_insert(new);
                if to == new {
                    pending.push((add(&mut split, next, &history)?, next, history));
                }
                split.link(from, to);
            }
        }
        Ok(split)
    }
}
