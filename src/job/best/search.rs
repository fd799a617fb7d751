//! The states that a route can reach, by plain search: breadth first in a timed graph, and by
//! Dijkstra's algorithm in any other. A puzzle's own search has proved the optimum before.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;

use crate::puzzle::{GraphSummary, RouteGraph, Solution, StateGraph};
use crate::{Budget, Cost, Result};

type Graph<'a> = dyn StateGraph<Solution> + 'a;

/// All the routes of exactly this cost.
pub(super) fn routes_of_cost(graph: &Graph, cost: Cost, budget: &Budget) -> Result<RouteGraph> {
    let summary = graph.summary();
    if summary.period.is_none() {
        let least = least_costs(graph, &summary, cost, budget)?;
        let mut reached = |_, state: usize, cost| Ok(least[state] <= cost);
        return RouteGraph::traced_back(graph, cost, &mut reached, budget);
    }
    let mut layers = Layers { graph, budget, states: summary.places, legs: Vec::new(), bytes: 0 };
    let mut time = 0;
    for (number, leg) in summary.legs.iter().enumerate() {
        let mut start = FixedBitSet::with_capacity(summary.places);
        start.insert(leg.start);
        layers.legs.push((time, vec![start]));
        while time < cost && !layers.has(number, leg.goal, time)? {
            time += 1;
        }
    }
    RouteGraph::traced_back(
        graph,
        cost,
        &mut |leg, state, time| layers.has(leg, state, time),
        budget,
    )
}

/// The least cost of each state, where that is at most `most`.
fn least_costs(
    graph: &Graph,
    summary: &GraphSummary,
    most: Cost,
    budget: &Budget,
) -> Result<Vec<Cost>> {
    let (per_place, start) = (summary.states_per_place, summary.legs[0].start);
    let states = summary.places * per_place;
    budget.reserve((states * size_of::<Cost>()) as u64, "the search")?;
    let (mut least, mut queue, mut moves) =
        (vec![Cost::MAX; states], BinaryHeap::new(), Vec::new());
    let starts = start * per_place..(start + 1) * per_place;
    least[starts.clone()].fill(0);
    queue.extend(starts.map(|state| Reverse((0, state))));
    while let Some(Reverse((cost, state))) = queue.pop() {
        if cost > least[state] {
            continue;
        }
        budget.check()?;
        graph.moves_from(state, &mut moves);
        for next in moves.drain(..) {
            let cost = cost + next.cost;
            if cost <= most && cost < least[next.end] {
                least[next.end] = cost;
                queue.push(Reverse((cost, next.end)));
            }
        }
    }
    Ok(least)
}

/// The states of a timed graph that each leg reaches at each time, worked out as far as asked.
///
/// A best route may end an early leg late, where the next could not have used the time. It can
/// wait at the start of a leg, so the earliest departure reaches all that any later one does.
struct Layers<'a> {
    graph: &'a Graph<'a>,
    budget: &'a Budget,
    states: usize,
    /// For each leg, its earliest departure and the states at each time from then on.
    legs: Vec<(Cost, Vec<FixedBitSet>)>,
    bytes: u64,
}

impl Layers<'_> {
    fn has(&mut self, leg: usize, state: usize, time: Cost) -> Result<bool> {
        let (departure, layers) = &mut self.legs[leg];
        let Some(elapsed) = time.checked_sub(*departure) else { return Ok(false) };
        while layers.len() <= elapsed as usize {
            self.bytes += (size_of::<FixedBitSet>() + self.states / 8) as u64;
            self.budget.reserve(self.bytes, "the search")?;
            self.budget.check()?;
            let (mut layer, mut moves) = (FixedBitSet::with_capacity(self.states), Vec::new());
            for state in layers[layers.len() - 1].ones() {
                self.graph.moves_from(state, &mut moves);
                for next in moves.drain(..) {
                    layer.insert(next.end);
                }
            }
            let mut open = layer.ones().collect();
            self.graph.keep_open(*departure + layers.len() as Cost, &mut open);
            layer.clear();
            layer.extend(open);
            layers.push(layer);
        }
        Ok(layers[elapsed as usize].contains(state))
    }
}
