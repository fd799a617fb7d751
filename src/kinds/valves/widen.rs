//! Cube generalisation: from one solution to a cube of them, without a solver.
//!
//! Given a set of spins for each junction, an exit is *surely* wet if at each spin of its junction
//! a surely wet exit feeds it. If that meets every goal, every pick from the sets is a solution.

use std::collections::VecDeque;

use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::flow::{FlowGraph, Step};
use super::valve::Spins;

/// Each spin that is tried costs a flood. In a large maze only some are, which keeps the price of
/// a cube near that of finding its solution.
const STEPS_TO_SPEND: usize = 1 << 20;

/// How the water came to a node that is surely wet.
#[derive(Clone, Copy)]
struct Arrival {
    /// Nodes that got wet earlier have lower numbers.
    order: usize,
    /// The last step that was needed, and where it started. The source has none.
    by: Option<(NodeIndex, Step)>,
}

/// For each junction some of the spins `allowed`, those of `solution` among them, such that any
/// pick is a solution.
pub(super) fn widen(flow: &FlowGraph, solution: &[Spins], allowed: &[Spins]) -> Vec<Spins> {
    let mut cube = keep_ways_to_goals(flow, solution, allowed);
    let left_out = allowed.iter().zip(cube.clone()).map(|(&allowed, kept)| allowed - kept);
    let candidates = left_out
        .enumerate()
        .flat_map(|(junction, spins)| spins.iter().map(move |spin| (junction, spin)));
    for (junction, spin) in
        candidates.take(STEPS_TO_SPEND / (flow.graph.edge_count() + flow.graph.node_count()))
    {
        let before = cube[junction];
        cube[junction] |= Spins::only(spin);
        let wet = surely_wet(flow, &cube);
        if !flow.goals.iter().all(|goal| goal.iter().any(|node| wet[node.index()].is_some())) {
            cube[junction] = before;
        }
    }
    cube
}

/// The spins that leave open one shortest way of the solution's water to each goal.
fn keep_ways_to_goals(flow: &FlowGraph, solution: &[Spins], allowed: &[Spins]) -> Vec<Spins> {
    let mut cube = allowed.to_vec();
    let mut wet = surely_wet(flow, solution);
    for goal in &flow.goals {
        let arrivals = goal.iter().filter_map(|&node| Some((wet[node.index()]?.order, node)));
        let Some((_, mut node)) = arrivals.min() else { return solution.to_vec() };
        // Taking each step out as it is kept ends the walk where it meets an earlier one.
        while let Some((from, step)) =
            wet[node.index()].as_mut().and_then(|arrival| arrival.by.take())
        {
            cube[step.junction] = cube[step.junction] & step.spins;
            node = from;
        }
    }
    cube
}

fn surely_wet(flow: &FlowGraph, cube: &[Spins]) -> Vec<Option<Arrival>> {
    let mut wet = vec![None; flow.graph.node_count()];
    let mut fed_at = vec![Spins::NONE; flow.graph.node_count()];
    let mut order = 0;
    wet[flow.source.index()] = Some(Arrival { order, by: None });
    let mut pending = VecDeque::from([flow.source]);
    while let Some(from) = pending.pop_front() {
        for edge in flow.graph.edges(from) {
            let (step, to) = (*edge.weight(), edge.target().index());
            fed_at[to] |= step.spins;
            if wet[to].is_none() && cube[step.junction].is_subset(fed_at[to]) {
                order += 1;
                wet[to] = Some(Arrival { order, by: Some((from, step)) });
                pending.push_back(edge.target());
            }
        }
    }
    wet
}
