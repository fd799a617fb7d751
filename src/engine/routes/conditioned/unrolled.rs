//! The graph unrolled over its costs, within the static bounds: a node for each state and cost, and
//! an arc for each move between two of them. Both formulas are written from it.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;

use super::bounds::{Bounds, subset};
use super::problem::Problem;
use crate::sat::{Formula, LikelySize};
use crate::{Cost, Result};

/// For the lists below, and those that an encoder keeps beside them.
const BYTES_PER_NODE: u64 = 150;
const BYTES_PER_ARC: u64 = 40;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub layer: usize,
    /// The leg of the move that leads here.
    pub leg: usize,
    pub state: usize,
    pub cost: Cost,
}

/// A move, by the indices of its nodes.
#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub from: usize,
    pub to: usize,
}

/// Whether the layers of the static bounds stay apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layers {
    Apart,
    Merged,
}

pub(super) struct Unrolled {
    /// Those of one row are together, by rising cost.
    pub nodes: Vec<Node>,
    /// Those of one move are together, by rising cost.
    pub arcs: Vec<Arc>,
    /// For each node on a loop that costs nothing: the number of its strongly connected component,
    /// its own number in that, and the component's size.
    pub components: FxHashMap<usize, (usize, usize, usize)>,
}

impl Unrolled {
    /// Fails if a formula of this size would not fit.
    pub fn new(
        problem: &Problem,
        bounds: &Bounds,
        layers: Layers,
        bound: Cost,
        formula: &Formula,
    ) -> Result<Self> {
        let windows = windows(problem, bounds, layers, bound);
        let widths = windows.iter().map(|(_, costs)| costs.end - costs.start);
        formula.expect_all(estimate(problem, widths.fold(0, u64::saturating_add)))?;
        let open = open_states(problem, &windows, formula)?;

        let (mut nodes, mut rows) = (Vec::new(), FxHashMap::<usize, Range<usize>>::default());
        for (row, costs) in &windows {
            let (layer, leg, state) = problem.split(*row);
            let first = nodes.len();
            let is_open = |&cost: &Cost| open.get(cost as usize).is_none_or(|open| open[state]);
            nodes.extend(costs.clone().filter(is_open).map(|cost| Node {
                layer,
                leg,
                state,
                cost,
            }));
            rows.entry(*row).or_insert(first..first).end = nodes.len();
        }

        let checkpoints = if layers == Layers::Apart { &bounds.checkpoints[..] } else { &[] };
        let mut arcs = Vec::new();
        for row in windows.iter().map(|(row, _)| *row).dedup() {
            formula.proceed()?;
            let (layer, leg, state) = problem.split(row);
            let Some(leg) = problem.next_leg(leg, state) else { continue };
            for step in problem.steps(state) {
                let layer = layer | subset(checkpoints, &step.places);
                let Some(ends) = rows.get(&problem.row(layer, leg, step.end)) else { continue };
                let by_cost = |&from: &usize, &to: &usize| {
                    (nodes[from].cost + step.cost).cmp(&nodes[to].cost)
                };
                let pairs = rows[&row].clone().merge_join_by(ends.clone(), by_cost);
                arcs.extend(pairs.filter_map(|it| it.both()).map(|(from, to)| Arc { from, to }));
            }
        }
        let components = free_components(&nodes, &arcs);
        Ok(Self { nodes, arcs, components })
    }

    /// Whether the arc lies on a loop that costs nothing.
    pub fn is_on_loop(&self, arc: Arc) -> bool {
        let component = |node| self.components.get(&node).map(|&(component, ..)| component);
        component(arc.from).is_some_and(|from| component(arc.to) == Some(from))
    }

    /// For each node, the indices of the arcs that have it at the given `end`.
    pub fn arcs_at(&self, end: impl Fn(Arc) -> usize) -> Vec<smallvec::SmallVec<[u32; 6]>> {
        let mut lists = vec![smallvec::SmallVec::new(); self.nodes.len()];
        for (index, &arc) in self.arcs.iter().enumerate() {
            lists[end(arc)].push(index as u32);
        }
        lists
    }
}

/// Ranges of costs that do not overlap, each with its row, in order.
fn windows(
    problem: &Problem,
    bounds: &Bounds,
    layers: Layers,
    bound: Cost,
) -> Vec<(usize, Range<Cost>)> {
    let mut windows = Vec::new();
    for row in 0..problem.row(bounds.may_end.len(), 0, 0) {
        let costs = bounds.window(row, bound);
        if !costs.is_empty() {
            windows.push((
                if layers == Layers::Apart { row } else { row % problem.row(1, 0, 0) },
                costs,
            ));
        }
    }
    windows.sort_by_key(|(row, costs)| (*row, costs.start));
    windows.dedup_by(|(row, costs), (earlier_row, earlier)| {
        let overlaps = row == earlier_row && costs.start <= earlier.end;
        if overlaps {
            earlier.end = earlier.end.max(costs.end);
        }
        overlaps
    });
    windows
}

/// The size of a formula for so many `pairs` of a state and a cost.
fn estimate(problem: &Problem, pairs: u64) -> LikelySize {
    let LikelySize { variables: nodes, literals: arcs, .. } = problem.graph.estimate(pairs);
    // Only in a timed graph do the nodes tell the arcs, which then need no variables.
    let variables = if problem.graph.is_timed() { nodes } else { arcs / 2 };
    let encoder_bytes =
        nodes.saturating_mul(BYTES_PER_NODE).saturating_add(arcs.saturating_mul(BYTES_PER_ARC));
    LikelySize { variables, literals: arcs.saturating_mul(4), encoder_bytes }
}

/// For a timed graph, the states that are open at each time of the windows.
fn open_states(
    problem: &Problem,
    windows: &[(usize, Range<Cost>)],
    formula: &Formula,
) -> Result<Vec<FixedBitSet>> {
    let graph = &problem.graph;
    let end = windows.iter().map(|(_, costs)| costs.end).max().filter(|_| graph.is_timed());
    let bytes = end.unwrap_or(0).saturating_mul(graph.states() as u64 / 8 + 32);
    formula.budget().reserve(bytes, "the table of open states")?;
    let open_at = |time| {
        let mut states = Vec::from_iter(0..graph.states());
        graph.given.keep_open(time, &mut states);
        let mut open = FixedBitSet::with_capacity(graph.states());
        open.extend(states);
        formula.proceed().map(|()| open)
    };
    (0..end.unwrap_or(0)).map(open_at).collect()
}

fn free_components(nodes: &[Node], arcs: &[Arc]) -> FxHashMap<usize, (usize, usize, usize)> {
    let free = arcs.iter().filter(|arc| nodes[arc.from].cost == nodes[arc.to].cost);
    let free = DiGraph::<(), ()>::from_edges(free.map(|arc| (arc.from as u32, arc.to as u32)));
    let mut components = FxHashMap::default();
    let loops = kosaraju_scc(&free).into_iter().filter(|members| members.len() > 1);
    for (component, members) in loops.enumerate() {
        for (number, member) in members.iter().enumerate() {
            components.insert(member.index(), (component, number, members.len()));
        }
    }
    components
}
