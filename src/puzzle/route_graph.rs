//! All the routes of one cost, as a graph.
//!
//! There may be astronomically many best routes, but they pass through few states. An engine
//! builds the graph of those states, and counting, listing and comparing are walks on it.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{Solution, State, StateGraph};
use crate::{Budget, Cost, Result};

/// With the tables that it takes to build the graph and to trim it.
const BYTES_PER_NODE: u64 = 300;
const BYTES_PER_EDGE: u64 = 24;
const NODES_BETWEEN_CHECKS: usize = 256;

/// A graph whose paths from node 0 to an end are routes. No two paths are the same route.
#[derive(Debug, Default)]
pub struct RouteGraph {
    pub(crate) nodes: Vec<Node>,
    bytes: u64,
}

#[derive(Debug)]
pub(crate) struct Node {
    /// Where a route is, as [`Routes`](super::Routes) has it.
    pub position: State,
    /// What it has cost so far.
    pub cost: Cost,
    pub is_end: bool,
    pub next: Vec<usize>,
}

/// Tells whether a route may be in a state at a cost, given the leg's number, the state and the
/// cost. In a timed graph it must deny a closed state. Any other wrong yes only costs time.
pub(crate) type Reached<'a> = dyn FnMut(usize, usize, Cost) -> Result<bool> + 'a;

impl RouteGraph {
    /// Adds a node and gives its number. The first is the start.
    pub fn add(
        &mut self,
        position: State,
        cost: Cost,
        is_end: bool,
        budget: &Budget,
    ) -> Result<usize> {
        self.bytes += BYTES_PER_NODE + 2 * size_of_val(&position[..]) as u64;
        if self.nodes.len().is_multiple_of(NODES_BETWEEN_CHECKS) {
            budget.check()?;
            budget.reserve(self.bytes, "the graph of best routes")?;
        }
        self.nodes.push(Node { position, cost, is_end, next: Vec::new() });
        Ok(self.nodes.len() - 1)
    }

    /// Adds an edge. Adding it again changes nothing.
    pub fn link(&mut self, from: usize, to: usize) {
        self.bytes += BYTES_PER_EDGE;
        self.nodes[from].next.push(to);
    }

    /// For each node, those with an edge to it.
    pub(crate) fn origins(&self) -> Vec<Vec<usize>> {
        let mut origins = vec![Vec::new(); self.nodes.len()];
        for (from, node) in self.nodes.iter().enumerate() {
            for &to in &node.next {
                origins[to].push(from);
            }
        }
        origins
    }

    /// Keeps only the nodes that lie on a route, which may be none. Edges are put in the order of
    /// their positions, so that both engines list the routes in the same order.
    pub(crate) fn trimmed(mut self) -> Self {
        let (size, origins) = (self.nodes.len(), self.origins());
        let mut kept = flood(size, (0..size).take(1).collect(), |node| &self.nodes[node].next);
        let ends = (0..size).filter(|&node| self.nodes[node].is_end).collect();
        kept &= flood(size, ends, |node| &origins[node]);
        drop(origins);

        let mut numbers = vec![0; size];
        for (number, node) in kept.ones().enumerate() {
            numbers[node] = number;
        }
        for node in kept.ones() {
            let mut next = std::mem::take(&mut self.nodes[node].next);
            next.retain(|&to| kept[to]);
            next.sort_unstable_by_key(|&to| (&self.nodes[to].position, to));
            next.dedup();
            self.nodes[node].next = next.into_iter().map(|to| numbers[to]).collect();
        }
        let mut old_numbers = 0..size;
        self.nodes.retain(|_| old_numbers.next().is_some_and(|node| kept[node]));
        self
    }

    /// The routes through `graph` that cost exactly `cost`, followed back from the goal through
    /// the states that an engine has `reached`. A position is the number of a place.
    pub(crate) fn traced_back(
        graph: &dyn StateGraph<Solution>,
        cost: Cost,
        reached: &mut Reached,
        budget: &Budget,
    ) -> Result<Self> {
        let summary = graph.summary();
        let (legs, per_place) = (&summary.legs, summary.states_per_place);
        let (last, goal) = (legs.len() - 1, legs[legs.len() - 1].goal);
        let mut routes = Self::default();
        // One node stands for all the states of the start, since they are the same empty route.
        let is_there = cost == 0 && legs.iter().all(|leg| leg.start == leg.goal);
        let start = routes.add(vec![legs[0].start as u32], 0, is_there, budget)?;

        let (mut numbers, mut pending, mut moves) = (FxHashMap::default(), Vec::new(), Vec::new());
        for state in goal * per_place..(goal + 1) * per_place {
            let end = routes.add(vec![goal as u32], cost, true, budget)?;
            numbers.insert((last, state, cost), end);
            pending.push((end, last, state, cost));
        }
        while let Some((node, leg, state, cost)) = pending.pop() {
            // A move to the start of a leg may also be the last of the leg before.
            let first_leg = leg - usize::from(leg > 0 && state / per_place == legs[leg].start);
            graph.moves_into(state, &mut moves);
            for origin in moves.drain(..).filter(|origin| origin.cost <= cost) {
                let (state, cost) = (origin.end, cost - origin.cost);
                let place = state / per_place;
                for leg in first_leg..=leg {
                    // The leg of a timed graph is over when it first arrives.
                    let is_over = summary.period.is_some() && place == legs[leg].goal;
                    if is_over || !reached(leg, state, cost)? {
                        continue;
                    }
                    if (leg, place, cost) == (0, legs[0].start, 0) {
                        routes.link(start, node);
                    }
                    let new = routes.nodes.len();
                    let from = *numbers.entry((leg, state, cost)).or_insert(new);
                    if from == new {
                        routes.add(vec![place as u32], cost, false, budget)?;
                        pending.push((from, leg, state, cost));
                    }
                    routes.link(from, node);
                }
            }
        }
        Ok(routes)
    }
}

/// The nodes that can be reached from those that are `pending`.
fn flood<'a>(
    size: usize,
    mut pending: Vec<usize>,
    neighbours: impl Fn(usize) -> &'a [usize],
) -> FixedBitSet {
    let mut reached = FixedBitSet::with_capacity(size);
    while let Some(node) = pending.pop() {
        if !reached.put(node) {
            pending.extend(neighbours(node));
        }
    }
    reached
}
