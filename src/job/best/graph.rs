//! Finding the graph of the best routes, and counting its paths.

use itertools::Itertools;
use num_bigint::BigUint;

use super::{conditions, search};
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
    /// let first = best.solutions()?.next().expect("a route")?;
    /// assert_eq!(map.moves(&first)?, "→2 ↓2");
    /// # Ok::<(), puzzlesat::Error>(())
    /// ```
    pub fn best_routes(&self, options: &Options) -> Result<BestRoutes> {
        let routes = routes_of(&*self.puzzle)?;
        let options = options.clone().engine(options.engine.unwrap_or(Engine::Search));
        let report = self.find(&options)?;
        if ![Status::Solved, Status::Unsolvable].contains(&report.status) {
            let limit = Error::limit(report.reason.unwrap_or_default());
            return Err(report.cause.into_iter().fold(limit, Error::caused_by));
        }
        let mut graph = RouteGraph::default();
        if let Some(optimum) = report.cost {
            options.budget.phase("tracing the best routes");
            graph = by_engine(&*self.puzzle, &*routes, optimum, &options)?.trimmed();
            if !options.conditions.is_empty() {
                graph = conditions::meeting(&graph, &*routes, &options)?.trimmed();
            }
            if graph.nodes.is_empty() {
                return Err(Error::wrong(format!(
                    "the engine found a route of cost {optimum}, and then denied that there is any"
                )));
            }
        }
        let order = topological_order(&graph);
        Ok(BestRoutes { puzzle: self.puzzle.clone(), options, graph, cost: report.cost, order })
    }

    /// The moves of a route on one line, as [`judge`](Self::judge) reads them.
    pub fn moves(&self, route: &Solution) -> Result<String> {
        routes_of(&*self.puzzle)?.write(route, 0..usize::MAX)
    }

    /// The map as an SVG document, with the [cells of the best routes](BestRoutes::cells) marked.
    pub fn svg_of_cells(&self, cells: &[(i32, i32)], budget: &Budget) -> Result<String> {
        routes_of(&*self.puzzle)?.svg_of_cells(cells, budget)
    }

    /// The best routes for a job that takes a scope, which must be the whole.
    pub(crate) fn best_routes_in(&self, options: &Options, scope: Scope) -> Result<BestRoutes> {
        if scope.distinct_flow {
            return Err(self.refuse_for_routes("distinct=flow"));
        }
        if !scope.shard.is_whole() {
            return Err(self.refuse_for_routes("shard"));
        }
        self.best_routes(options)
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
