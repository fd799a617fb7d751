//! Listing the best routes, by a depth-first walk that holds only the route that it is on.
//!
//! Every node lies on a best route, so only conditions make dead ends. The walk turns back where
//! one is broken, and remembers a bounded number of the dead ends. It starts along the route that
//! the engine found, since under many conditions a first route is far harder to find than others
//! near it.

use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxHashSet;

use super::conditions::{History, Tracker};
use super::graph::{BestRoutes, routes_of};
use crate::job::conditions;
use crate::job::instance::Instance;
use crate::job::options::Options;
use crate::puzzle::{Routes, Solution};
use crate::{Error, Result};

const MOST_BYTES_OF_DEAD_ENDS: u64 = 64 << 20;

impl Instance {
    /// Each of the [best routes](Self::best_routes) once, checked, as it is asked for. A limit or
    /// any other error is the last item. Fails like a limit if they are endless.
    ///
    /// ```
    /// # use puzzlesat::{Instance, Options, Rules, Source};
    /// let map = Instance::read(&Source::new("map", "111\n191\n111\n"), &Rules::new())?;
    /// let first = map.best_solutions(&Options::default())?.next().expect("a route")?;
    /// assert_eq!(map.moves(&first)?, "→2 ↓2");
    /// # Ok::<(), puzzlesat::Error>(())
    /// ```
    pub fn best_solutions(
        &self,
        options: &Options,
    ) -> Result<impl Iterator<Item = Result<Solution>> + Send + use<>> {
        let (mut best, found) = self.routes_of_the_optimum(options)?;
        let mut tracker = None;
        if best.is_endless() {
            // Only the split graph shows whether the conditions close every loop.
            best = best.under_conditions()?;
            best.require_an_end()?;
        } else if let Some(found) = found.filter(|_| !options.conditions.is_empty()) {
            let routes = routes_of(&*self.puzzle)?;
            best.put_first(&found, &*routes)?;
            tracker =
                Some(Tracker::new(&best.graph, &*routes, &options.conditions, &options.budget)?);
        }
        let mut walk = Walk { best, tracker, trail: None, dead_ends: FxHashSet::default() };
        let solutions = std::iter::from_fn(move || walk.advance().transpose());
        Ok(solutions.take_while_inclusive(Result::is_ok))
    }
}

struct Walk {
    best: BestRoutes,
    /// For the conditions, unless every route of the graph meets them.
    tracker: Option<Tracker>,
    /// There is none before the first route is asked for.
    trail: Option<Vec<Visit>>,
    dead_ends: FxHashSet<(usize, History)>,
}

/// A node of the route that the walk is on.
#[derive(Default)]
struct Visit {
    node: usize,
    history: History,
    /// Which of the ways along the edge into it was taken.
    came_by: u64,
    /// The edge and the way by which to leave it next.
    edge: usize,
    way: u64,
    has_led_to_a_route: bool,
}

impl Walk {
    /// Moves on to the next route.
    fn advance(&mut self) -> Result<Option<Solution>> {
        let Self { best, tracker, trail, dead_ends } = self;
        let (routes, graph, budget) =
            (routes_of(&*best.puzzle)?, &best.graph, &best.options.budget);
        if graph.nodes.is_empty() {
            return Ok(None);
        }
        let may_end = |visit: &Visit| {
            graph.nodes[visit.node].is_end
                && tracker.as_ref().is_none_or(|tracker| tracker.allows_an_end(&visit.history))
        };
        let is_first = trail.is_none();
        let trail = trail.get_or_insert_with(|| {
            let history = tracker.as_ref().map(|tracker| tracker.at_start.clone());
            vec![Visit { history: history.unwrap_or_default(), ..Visit::default() }]
        });
        let most_bytes = MOST_BYTES_OF_DEAD_ENDS.min(budget.memory() / 4) as usize;
        let mut is_end = is_first && may_end(&trail[0]);
        while !is_end {
            budget.check()?;
            let Some(last) = trail.last_mut() else { return Ok(None) };
            let Some(&node) = graph.nodes[last.node].next.get(last.edge) else {
                if dead_ends.len() * last.history.bytes() > most_bytes {
                    dead_ends.clear();
                }
                let dead_end = trail.pop().filter(|visit| !visit.has_led_to_a_route);
                dead_ends.extend(dead_end.map(|visit| (visit.node, visit.history)));
                continue;
            };
            let came_by = last.way;
            last.way += 1;
            let ways = routes.ways(&graph.nodes[last.node].position, &graph.nodes[node].position);
            if BigUint::from(last.way) == ways {
                (last.edge, last.way) = (last.edge + 1, 0);
            }
            let history = match &*tracker {
                Some(tracker) => tracker.after(graph, &*routes, &last.history, (last.node, node)),
                None => Some(History::default()),
            };
            if let Some(history) = history.filter(|it| !dead_ends.contains(&(node, it.clone()))) {
                let visit = Visit { node, history, came_by, ..Visit::default() };
                is_end = may_end(&visit);
                trail.push(visit);
            }
        }
        trail.iter_mut().for_each(|visit| visit.has_led_to_a_route = true);
        let edges = trail[1..].iter().map(|it| (&graph.nodes[it.node].position[..], it.came_by));
        best.checked(routes.route(None, &edges.collect_vec())?).map(Some)
    }
}

impl BestRoutes {
    /// Makes each edge of `route` the first that leaves its node.
    fn put_first(&mut self, route: &Solution, routes: &dyn Routes) -> Result<()> {
        let (nodes, positions) = (&mut self.graph.nodes, routes.positions(route)?);
        let (mut node, mut rest) = (0, &positions[..]);
        loop {
            let passes = |&to: &usize| routes.passes(&nodes[node].position, &nodes[to].position);
            let edges = nodes[node].next.iter().map(passes).enumerate();
            // Of the edges along a straight run, the longest is the whole of it.
            let fitting = edges.filter(|(_, passed)| rest.starts_with(passed));
            let Some((edge, passed)) = fitting.max_by_key(|(_, passed)| passed.len()) else {
                return Ok(());
            };
            nodes[node].next.swap(0, edge);
            (node, rest) = (nodes[node].next[0], &rest[passed.len()..]);
        }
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
