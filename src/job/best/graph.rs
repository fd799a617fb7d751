//! Finding the graph of the best routes, and counting its paths.

use itertools::Itertools;
use num_bigint::BigUint;

use super::conditions::Tracker;
use super::search;
use crate::job::instance::Instance;
use crate::job::options::{Engine, Options};
use crate::job::report::Status;
use crate::job::scope::Scope;
use crate::puzzle::{AnyPuzzle, RouteGraph, Routes, SharedPuzzle, Solution, unsupported};
use crate::{Budget, Cost, Error, Result, engine};

/// All the optimal solutions of a puzzle, from [`Instance::best_routes`].
pub struct BestRoutes {
    pub(super) puzzle: SharedPuzzle,
    pub(super) options: Options,
    /// Every node lies on a best route.
    pub(super) graph: RouteGraph,
    cost: Option<Cost>,
    /// The nodes, each before those that it leads to. There is no such order if there is a loop.
    order: Option<Vec<usize>>,
}

pub(super) fn routes_of(puzzle: &dyn AnyPuzzle) -> Result<Box<dyn Routes + '_>> {
    puzzle.routes().ok_or_else(|| unsupported(puzzle.kind(), "routes"))
}

impl Instance {
    /// Whether its solutions are routes, so that to count or list them means the best ones.
    pub fn has_routes(&self) -> bool {
        self.puzzle.routes().is_some()
    }

    /// Whether its routes have [cells](BestRoutes::cells).
    pub fn is_on_a_map(&self) -> bool {
        self.puzzle.routes().is_some_and(|routes| routes.cell(&[0]).is_some())
    }

    /// Finds all the optimal solutions, without listing them. The default engine is search.
    ///
    /// ```
    /// # use puzzlesat::{Instance, Options, Rules, Source};
    /// let map = Instance::read(&Source::new("map", "111\n191\n111\n"), &Rules::new())?;
    /// let best = map.best_routes(&Options::default())?;
    /// assert_eq!((best.cost(), best.count()?), (Some(4), 2u32.into()));
    /// # Ok::<(), puzzlesat::Error>(())
    /// ```
    pub fn best_routes(&self, options: &Options) -> Result<BestRoutes> {
        self.routes_of_the_optimum(options)?.0.under_conditions()
    }

    /// The routes that cost the optimum, whether or not they meet the conditions, and one that does.
    pub(super) fn routes_of_the_optimum(
        &self,
        options: &Options,
    ) -> Result<(BestRoutes, Option<Solution>)> {
        let routes = routes_of(&*self.puzzle)?;
        let options = options.clone().engine(options.engine.unwrap_or(Engine::Search));
        let report = self.find(&options)?;
        if ![Status::Solved, Status::Unsolvable].contains(&report.status) {
            let limit = Error::limit(report.reason.unwrap_or_default());
            return Err(report.cause.into_iter().fold(limit, Error::caused_by));
        }
        let mut graph = RouteGraph::default();
        if let Some(optimum) = report.cost {
            options.budget.found(&BigUint::from(1_u8));
            options.budget.phase("tracing the best routes");
            graph = by_engine(&*self.puzzle, &*routes, optimum, &options)?;
        }
        Ok((BestRoutes::new(self.puzzle.clone(), options, graph, report.cost)?, report.solution))
    }

    /// The moves of a route on one line, as [`judge`](Self::judge) reads them.
    pub fn moves(&self, route: &Solution) -> Result<String> {
        routes_of(&*self.puzzle)?.write(route, 0..usize::MAX)
    }

    /// The map as an SVG document, with the [cells of the best routes](BestRoutes::cells) marked.
    pub fn svg_of_cells(&self, cells: &[(i32, i32)], budget: &Budget) -> Result<String> {
        routes_of(&*self.puzzle)?.svg_of_cells(cells, budget)
    }

    /// Fails unless the scope is the whole, which is all that routes have.
    pub(crate) fn require_whole(&self, scope: Scope) -> Result<()> {
        if scope.distinct_flow {
            return Err(self.refuse_for_routes("distinct=flow"));
        }
        if !scope.shard.is_whole() {
            return Err(self.refuse_for_routes("shard"));
        }
        Ok(())
    }

    /// The refusal of an option that is about the choices of a puzzle without costs.
    pub fn refuse_for_routes(&self, option: &str) -> Error {
        let kind = self.kind();
        Error::input(format!("`{option}` does not apply to the best routes of the {kind} puzzle"))
    }
}

fn by_engine(
    puzzle: &dyn AnyPuzzle,
    routes: &dyn Routes,
    optimum: Cost,
    options: &Options,
) -> Result<RouteGraph> {
    let budget = &options.budget;
    if options.searches() {
        return match puzzle.graph(budget)? {
            Some(graph) => search::routes_of_cost(&*graph, optimum, budget),
            None => routes.by_search(optimum, budget),
        };
    }
    let sat = options.sat()?;
    match engine::routes_of_cost(puzzle, optimum, &sat)? {
        Some(graph) => Ok(graph),
        None => routes.by_sat(optimum, &sat),
    }
}

/// Kahn's algorithm.
fn topological_order(graph: &RouteGraph) -> Option<Vec<usize>> {
    let mut edges_in = vec![0_u32; graph.nodes.len()];
    for &to in graph.nodes.iter().flat_map(|node| &node.next) {
        edges_in[to] += 1;
    }
    let mut order = edges_in.iter().positions(|&edges| edges == 0).collect_vec();
    let mut done = 0;
    while let Some(&node) = order.get(done) {
        for &to in &graph.nodes[node].next {
            edges_in[to] -= 1;
            if edges_in[to] == 0 {
                order.push(to);
            }
        }
        done += 1;
    }
    (order.len() == graph.nodes.len()).then_some(order)
}

impl BestRoutes {
    fn new(
        puzzle: SharedPuzzle,
        options: Options,
        graph: RouteGraph,
        cost: Option<Cost>,
    ) -> Result<Self> {
        let graph = graph.trimmed();
        if let Some(optimum) = cost.filter(|_| graph.nodes.is_empty()) {
            return Err(Error::wrong(format!(
                "the engine found a route of cost {optimum}, and then denied that there is any"
            )));
        }
        Ok(Self { order: topological_order(&graph), puzzle, options, graph, cost })
    }

    /// Those of them that meet the conditions.
    pub(super) fn under_conditions(self) -> Result<Self> {
        let Options { conditions, budget, .. } = &self.options;
        if conditions.is_empty() || self.cost.is_none() {
            return Ok(self);
        }
        let routes = routes_of(&*self.puzzle)?;
        let tracker = Tracker::new(&self.graph, &*routes, conditions, budget)?;
        let split = tracker.split(&self.graph, &*routes, budget)?;
        Self::new(self.puzzle.clone(), self.options, split, self.cost)
    }

    /// The optimum, unless there is no solution.
    pub fn cost(&self) -> Option<Cost> {
        self.cost
    }

    /// The engine that found them.
    pub fn engine(&self) -> Engine {
        self.options.engine.unwrap_or_default()
    }

    /// Whether a best route can go round a loop that costs nothing, any number of times.
    pub fn is_endless(&self) -> bool {
        self.order.is_none()
    }

    pub(super) fn require_an_end(&self) -> Result<&[usize]> {
        self.order.as_deref().ok_or_else(|| {
            Error::limit(
                "the best routes are endless, since one can go round a loop that costs nothing \
                 any number of times",
            )
        })
    }

    /// How many there are. If they are [endless](Self::is_endless), that is an error like a limit's.
    pub fn count(&self) -> Result<BigUint> {
        let (routes, nodes) = (routes_of(&*self.puzzle)?, &self.graph.nodes);
        // For each node that is still to be done, the routes into it so far.
        let mut arriving = vec![BigUint::ZERO; nodes.len()];
        if let Some(start) = arriving.first_mut() {
            *start += 1_u8;
        }
        let mut total = BigUint::ZERO;
        for &number in self.require_an_end()? {
            self.options.budget.check()?;
            let (node, count) = (&nodes[number], std::mem::take(&mut arriving[number]));
            for &to in &node.next {
                arriving[to] += &count * routes.ways(&node.position, &nodes[to].position);
            }
            if node.is_end {
                total += count;
            }
        }
        Ok(total)
    }

    /// The row and column of each cell that lies on some best route, in order. There are none
    /// unless the puzzle is on a map.
    pub fn cells(&self) -> Result<Vec<(i32, i32)>> {
        let (routes, nodes) = (routes_of(&*self.puzzle)?, &self.graph.nodes);
        let mut cells = rustc_hash::FxHashSet::default();
        for node in nodes {
            self.options.budget.check()?;
            cells.extend(routes.cell(&node.position));
            for &to in &node.next {
                let passed = routes.passes(&node.position, &nodes[to].position);
                cells.extend(passed.iter().filter_map(|position| routes.cell(position)));
            }
        }
        Ok(cells.into_iter().sorted().collect())
    }
}
