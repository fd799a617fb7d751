//! The city as a graph for the SAT engine: a state is the end of a run, and a move is a whole run,
//! so turning and the limits on runs need no clauses. The relaxation allows any step to a
//! neighbouring block. `encodings/crucible.md` has the proofs.

use petgraph::algo::dijkstra;
use petgraph::graph::{NodeIndex, UnGraph};
use petgraph::visit::EdgeRef;

use super::city::{Axis, City, START, route_through, runs_into};
use super::guess;
use crate::grid::{Cell, Direction, Grid, Route, Shape};
use crate::puzzle::{Forecast, GraphNames, GraphSummary, Leg, Move, StateGraph};
use crate::{Budget, Cause, Cost, Error, Result};

const NAMES: GraphNames = GraphNames {
    fact: "at(row, column, axis, heat)",
    meaning: "a horizontal (0) or vertical (1) run can end on this block with exactly this heat lost",
    exact_meaning: "a horizontal (0) or vertical (1) run ends on this block with exactly this heat lost",
    move_rule: "arrive_by_a_run",
    goal_rule: "reach_the_goal",
};

/// A *stop* is the end of a run. Its number is twice that of its block, plus its [`Axis`].
pub(super) struct Stops<'a> {
    city: &'a City,
    bounds: Bounds,
}

impl<'a> Stops<'a> {
    pub fn new(city: &'a City, budget: &Budget) -> Result<Self> {
        Ok(Self { city, bounds: Bounds::new(&city.loss, budget)? })
    }

    fn forecast(&self) -> Forecast {
        let (loss, least) = (&self.city.loss, self.bounds.ahead[START]);
        let (Shape { width, height }, (min_run, max_run)) = (loss.shape, self.city.run_limits());
        // The rule on runs forces a share of the steps off the coolest walk and onto blocks of
        // average heat. The share grows as runs must end sooner or last longer.
        let forced = 0.9 / max_run as f64 + 0.6 * (1.0 - 1.0 / min_run as f64);
        let total: Cost = loss.values.iter().copied().map(Cost::from).sum();
        let average_route = total * START.distance(self.city.goal()) / loss.shape.area() as u64;
        let pairs_apart = |length| {
            (width.saturating_sub(length) * height + height.saturating_sub(length) * width) as u64
        };
        let pairs: u64 = (min_run..=max_run).map(pairs_apart).sum();
        Forecast {
            optimum: least + (average_route.saturating_sub(least) as f64 * forced) as Cost,
            moves_per_state: pairs.div_ceil(loss.shape.area() as u64),
            open_share: 1.0,
            // The whole formula grows with the cube of the map's side, and slices with its square.
            whole_bytes: 32 << 20,
        }
    }
}

impl StateGraph<Route> for Stops<'_> {
    fn summary(&self) -> GraphSummary {
        let places = self.city.loss.shape.area();
        GraphSummary {
            places,
            states_per_place: 2,
            legs: vec![Leg { start: 0, goal: places - 1 }],
            period: None,
            horizon: self.city.horizon(),
            has_free_moves: self.city.loss.values.contains(&0),
            names: NAMES,
            forecast: self.forecast(),
        }
    }

    fn closer_guess(&self, budget: &Budget) -> Option<Cost> {
        let moves = 2 * self.city.loss.shape.area() as u64 * (self.forecast().moves_per_state + 1);
        budget.reserve(moves * guess::BYTES_PER_MOVE, "the graph of runs").ok()?;
        // A guess that is too low costs a second formula, so a little is added.
        let heat = guess::least_heat(self.city)?;
        Some(heat + (heat - self.bounds.ahead[START]) / 32 + 4)
    }

    fn moves_into(&self, stop: usize, moves: &mut Vec<Move>) {
        let first = moves.len();
        runs_into(self.city, stop, moves);
        moves[first..].reverse();
    }

    fn moves_from(&self, stop: usize, moves: &mut Vec<Move>) {
        // The runs into the block's other stop, backwards. A run pays for its last block and not
        // for its first.
        let (first, loss) = (moves.len(), &self.city.loss.values);
        runs_into(self.city, stop ^ 1, moves);
        for run in &mut moves[first..] {
            run.cost = run.cost + Cost::from(loss[run.end / 2]) - Cost::from(loss[stop / 2]);
            run.end ^= 1;
        }
    }

    fn relaxed_moves_from(&self, block: usize, moves: &mut Vec<Move>) {
        let (loss, block) = (&self.city.loss, self.city.loss.shape.cell(block));
        for next in Direction::ALL.map(|direction| block.step(direction)) {
            if let Some(&lost) = loss.get(next) {
                moves.push(Move { end: loss.shape.index(next), cost: lost.into() });
            }
        }
    }

    fn distances(&self, _: Leg, block: usize) -> (Cost, Cost) {
        (self.bounds.behind.values[block], self.bounds.ahead.values[block])
    }

    fn columns(&self) -> usize {
        self.city.loss.shape.width
    }

    fn passes(&self, from: usize, to: usize, block: &mut dyn FnMut(usize)) {
        let stride = if Axis::BOTH[to % 2] == Axis::Horizontal { 1 } else { self.columns() };
        (from.min(to) / 2 + stride..from.max(to) / 2).step_by(stride).for_each(block);
    }

    fn fact(&self, _: usize, stop: usize, heat: Cost, numbers: &mut Vec<i64>) {
        numbers.extend(fact(self.city, stop, heat));
    }

    fn solution(&self, stops: &[usize]) -> Route {
        route_through(stops.iter().map(|stop| self.city.loss.shape.cell(stop / 2)))
    }

    fn no_route(&self, _: Leg) -> String {
        self.city.out_of_reach()
    }
}

/// The numbers of the fact that a run can end on `stop` with `heat` lost.
pub(super) fn fact(city: &City, stop: usize, heat: Cost) -> [i64; 4] {
    let Cell { row, column } = city.loss.shape.cell(stop / 2);
    [row.into(), column.into(), stop as i64 % 2, heat as i64]
}

/// The static bounds, which drop the rule on runs.
pub(super) struct Bounds {
    /// The least heat lost from the start to each block, the block included.
    pub behind: Grid<Cost>,
    /// The least heat still to lose from each block to the goal.
    pub ahead: Grid<Cost>,
}

impl Bounds {
    pub fn new(loss: &Grid<u8>, budget: &Budget) -> Result<Self> {
        const BYTES_PER_BLOCK: u64 = 128;
        let shape = loss.shape;
        budget.reserve(shape.area() as u64 * BYTES_PER_BLOCK, "the graph of blocks").map_err(
            |error| Error::limit(format!("{error}; try `engine=search`")).caused_by(Cause::Memory),
        )?;
        let node = |block: Cell| NodeIndex::new(shape.index(block));
        let mut blocks = UnGraph::<u8, ()>::with_capacity(shape.area(), 2 * shape.area());
        for &lost in &loss.values {
            blocks.add_node(lost);
        }
        for block in shape.cells() {
            let later = [Direction::Right, Direction::Down].map(|direction| block.step(direction));
            for neighbour in later.into_iter().filter(|&neighbour| shape.contains(neighbour)) {
                blocks.add_edge(node(block), node(neighbour), ());
            }
        }
        budget.check()?;
        let behind = dijkstra(&blocks, node(START), None, |step| Cost::from(blocks[step.target()]));
        let behind = Grid::from_fn(shape, |block| behind[&node(block)]);
        budget.check()?;
        let goal = NodeIndex::new(shape.area() - 1);
        let ahead = dijkstra(&blocks, goal, None, |step| Cost::from(blocks[step.source()]));
        Ok(Self { behind, ahead: Grid::from_fn(shape, |block| ahead[&node(block)]) })
    }
}

impl City {
    /// The most blocks that a best route need enter: it ends no two runs on the same stop.
    pub(super) fn most_steps(&self) -> u64 {
        2 * self.loss.shape.area() as u64 * self.run_limits().1 as u64
    }

    /// The most heat that a best route can lose.
    pub(super) fn horizon(&self) -> Cost {
        self.most_steps() * Cost::from(self.loss.values.iter().copied().max().unwrap_or(0))
    }
}
