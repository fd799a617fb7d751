//! A guess at the least heat, from three relaxations.
//!
//! Let runs be as long as they like, and then limit them along one axis only. What the two limits
//! cost, each alone, roughly adds up to what they cost together.

use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, EdgeReference, NodeIndex};
use petgraph::visit::{EdgeFiltered, EdgeRef};

use super::city::{Axis, City, runs_into};
use crate::Cost;
use crate::puzzle::Move;

/// What [`least_heat`] takes for each move of the city's graph.
pub(super) const BYTES_PER_MOVE: u64 = 160;

/// Nothing, if a relaxation has no route.
pub(super) fn least_heat(city: &City) -> Option<Cost> {
    let stops = 2 * city.loss.shape.area() as u32;
    // Free edges join the two stops of the start, and those of the goal.
    let (mut edges, mut runs) = (vec![(0, 1, 0), (stops - 2, stops - 1, 0)], Vec::new());
    for stop in 0..stops {
        runs_into(city, stop as usize, &mut runs);
        for Move { end, cost } in runs.drain(..) {
            // The second edge lets a run follow one along the same axis.
            edges.extend([(end as u32, stop, cost), (end as u32 ^ 1, stop, cost)]);
        }
    }
    let graph = DiGraph::<(), Cost>::from_edges(edges);
    let (start, goal) = (NodeIndex::new(0), NodeIndex::from(stops - 1));
    let with_limit = |limited: Option<Axis>| {
        let allowed = EdgeFiltered::from_fn(&graph, |run: EdgeReference<Cost>| {
            let [from, to] = [run.source(), run.target()].map(|stop| Axis::BOTH[stop.index() % 2]);
            from != to || Some(to) != limited
        });
        dijkstra(&allowed, start, Some(goal), |run| *run.weight()).get(&goal).copied()
    };
    Some(
        with_limit(Some(Axis::Horizontal))? + with_limit(Some(Axis::Vertical))? - with_limit(None)?,
    )
}
