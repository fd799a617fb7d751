//! Listing the best routes, by a depth-first walk that holds only the route that it is on. Every
//! node lies on a best route, so the walk never meets a dead end.

use itertools::Itertools;
use num_bigint::BigUint;

use super::graph::{BestRoutes, routes_of};
use crate::job::conditions;
use crate::puzzle::Solution;
use crate::{Error, Result};

/// A node of the route that the walk is on.
#[derive(Default)]
struct Visit {
    node: usize,
    /// Which of the ways along the edge into it was taken.
    came_by: u64,
    /// The edge and the way by which to leave it next.
    edge: usize,
    way: u64,
}

impl BestRoutes {
    /// Each of them once, checked, as it is asked for. A limit or any other error is the last item.
    /// Fails as [`count`](Self::count) does if they are endless.
    pub fn solutions(self) -> Result<impl Iterator<Item = Result<Solution>> + Send + use<>> {
        self.require_an_end()?;
        let mut trail = None;
        let solutions = std::iter::from_fn(move || self.next_after(&mut trail).transpose());
        Ok(solutions.take_while_inclusive(Result::is_ok))
    }

    /// Moves the `trail` on to the next end. There is no trail before the first call.
    fn next_after(&self, trail: &mut Option<Vec<Visit>>) -> Result<Option<Solution>> {
        self.options.budget.check()?;
        let (routes, nodes) = (routes_of(&*self.puzzle)?, &self.graph.nodes);
        let Some(start) = nodes.first() else { return Ok(None) };
        let mut is_end = trail.is_none() && start.is_end;
        let trail = trail.get_or_insert_with(|| vec![Visit::default()]);
        while !is_end {
            let Some(last) = trail.last_mut() else { return Ok(None) };
            let Some(&node) = nodes[last.node].next.get(last.edge) else {
                trail.pop();
                continue;
            };
            let came_by = last.way;
            last.way += 1;
            let ways = routes.ways(&nodes[last.node].position, &nodes[node].position);
            if BigUint::from(last.way) == ways {
                (last.edge, last.way) = (last.edge + 1, 0);
            }
            trail.push(Visit { node, came_by, ..Visit::default() });
            is_end = nodes[node].is_end;
        }
        let edges = trail[1..].iter().map(|visit| (&nodes[visit.node].position[..], visit.came_by));
        self.checked(routes.route(None, &edges.collect_vec())?).map(Some)
    }

    /// The route, once the checker has found that it is one of them.
    pub(super) fn checked(&self, route: Solution) -> Result<Solution> {
        let check = || {
            if self.puzzle.check(&route)? != self.cost() {
                return Err(Error::wrong("its cost is not the optimum"));
            }
            conditions::check(&*self.puzzle, &route, &self.options.conditions)
        };
        check().map_err(|error| error.context("the engine gave a wrong best route"))?;
        Ok(route)
    }
}
