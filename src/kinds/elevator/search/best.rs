//! All the best plans, by breadth-first heuristic search with the optimum as its limit.

use super::heuristic::Heuristic;
use super::moves::Moves;
use super::state::{Packed, Sparse, State};
use crate::kinds::elevator::census::{Census, PlanGraph};
use crate::kinds::elevator::facility::Facility;
use crate::puzzle::RouteGraph;
use crate::{Budget, Cost, Result};

pub(in crate::kinds::elevator) fn best_plans(
    facility: &Facility,
    optimum: Cost,
    budget: &Budget,
) -> Result<RouteGraph> {
    if Packed::fits(facility) {
        best_plans_with::<Packed>(facility, optimum, budget)
    } else {
        best_plans_with::<Sparse>(facility, optimum, budget)
    }
}

fn best_plans_with<S: State>(
    facility: &Facility,
    optimum: Cost,
    budget: &Budget,
) -> Result<RouteGraph> {
    let mut plans = PlanGraph::new(facility, optimum, budget)?;
    let mut moves = Moves::new(facility, Heuristic::new(facility), budget);
    let mut layer = vec![(0, S::at_start(facility))];
    for step in 1..=optimum {
        for (from, state) in std::mem::take(&mut layer) {
            moves.expand(&state, (optimum - step) as usize)?;
            for (next, _) in moves.found.drain(..) {
                let census = Census { elevator: next.elevator(), groups: next.groups().collect() };
                let new = plans.graph.nodes.len();
                let Some(to) = plans.node(&census, step)? else { continue };
                plans.graph.link(from, to);
                if to == new {
                    layer.push((to, next));
                }
            }
        }
    }
    Ok(plans.graph)
}
