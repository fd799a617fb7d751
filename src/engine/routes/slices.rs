//! Finding the optimum a slice of costs at a time, so that the whole formula never exists.
//!
//! A slice takes what earlier slices found as constants, and defines the next costs from them: a
//! state is reached exactly when the origin of some move into it is. Definitions without a cycle
//! have exactly one model, so every solver returns the same one, and a goal that is false in it is
//! refuted.
//!
//! A slice is a range of *totals*. In a timed graph the total is the time. In any other it is, as
//! in A*, the cost plus the static bound on the cost still ahead, which no move lowers. A state has
//! variables only for the totals that relaxed moves could give it from what is known.
//!
//! Each leg is solved alone. That is exact because a route can wait at the end of a leg, so an
//! earlier arrival can imitate any later one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::Graph;
use super::unroll::{Clauses, Literals, Unroller, Window};
use crate::engine::optimise::LowerBound;
use crate::grid::Route;
use crate::puzzle::{Leg, ProvedBy, RouteGraph, Solution, Verdict};
use crate::sat::{Family, Formula, Lit, Sat};
use crate::{Budget, Cost, Error, Result};

// A small slice stays in the cache and wastes little beyond the optimum, but costs an external
// solver a process. Growing with the work done keeps the number of slices logarithmic.
const LEAST_VARIABLES: u64 = 8_000;
const MOST_VARIABLES: u64 = 1_000_000;
const BYTES_PER_VARIABLE: u64 = 2_000;

/// Finds the optimum. A graph that is not timed must be known to have a route.
pub(super) fn minimise(
    graph: &Graph,
    sat: &Sat,
    least: &mut LowerBound,
) -> Result<Verdict<Solution>> {
    sat.budget().reserve(graph.estimate(0).encoder_bytes, "a slice")?;
    let (unroller, later_legs) = (Unroller::new(graph), graph.static_bound);
    let mut slicer = Slicer { graph, sat, unroller, variables: 0, later_legs };
    let (mut states, mut cost) = (Vec::new(), 0);
    // A leg that starts at the same phase of the period as before takes the same part of `states`.
    let mut solved = FxHashMap::<(Leg, Cost), Range<usize>>::default();
    for &leg in &graph.summary.legs {
        slicer.later_legs -= graph.least_cost(leg);
        let outset = (leg, cost % graph.period());
        if let Some(same) = solved.get(&outset) {
            let length = (states.len() + same.len()) as u64;
            sat.budget().reserve(length * Route::BYTES_PER_CELL, "the route")?;
            states.extend_from_within(same.clone());
            cost += same.len() as Cost;
            continue;
        }
        let found = if graph.is_timed() {
            slicer.cross(leg, cost, Layers::new(graph, leg, cost), least)?
        } else {
            slicer.cross(leg, cost, LeastCosts::new(graph, leg), least)?
        };
        let Some((part, arrival)) = found else {
            return Ok(Verdict::Unsolvable(graph.given.no_route(leg), ProvedBy::Solver));
        };
        solved.insert(outset, states.len()..states.len() + part.len());
        states.extend(part);
        cost = arrival;
    }
    Ok(least.optimal(graph.given.solution(&states), cost))
}

/// All the routes of exactly this cost, through the states that the solver finds reachable.
pub(super) fn routes_of_cost(graph: &Graph, cost: Cost, sat: &Sat) -> Result<RouteGraph> {
    sat.budget().reserve(graph.estimate(0).encoder_bytes, "a slice")?;
    let slicer = Slicer { graph, sat, unroller: Unroller::new(graph), variables: 0, later_legs: 0 };
    if graph.is_timed() {
        slicer.routes_of_cost(cost, |leg, departure| Layers::new(graph, leg, departure))
    } else {
        slicer.routes_of_cost(cost, |leg, _| LeastCosts::new(graph, leg))
    }
}

/// One leg, solved as far as its `totals` have come.
struct SlicedLeg<K> {
    leg: Leg,
    departure: Cost,
    totals: Totals,
    known: K,
}

struct Slicer<'a> {
    graph: &'a Graph<'a>,
    sat: &'a Sat,
    unroller: Unroller<'a>,
    /// The variables of all slices so far.
    variables: u64,
    /// The static bound of the legs after the current one.
    later_legs: Cost,
}

impl Slicer<'_> {
    /// The states of a best way along `leg`, without its start, and the cost on arrival. Nothing,
    /// if there is no way.
    fn cross(
        &mut self,
        leg: Leg,
        departure: Cost,
        mut known: impl Known,
        least: &mut LowerBound,
    ) -> Result<Option<(Vec<usize>, Cost)>> {
        let (graph, goal) = (self.graph, self.graph.states_on(leg.goal));
        let mut totals = Totals::new(graph, leg, departure);
        loop {
            let windows = totals.next_slice(graph, &known, self.pairs_that_fit());
            let reached = self.solve(leg, windows, &known)?;
            known.absorb(graph, &reached, totals.end, self.sat.budget())?;
            let arrivals = reached.into_iter().filter(|(_, state)| goal.contains(state));
            if let Some((cost, state)) = arrivals.min() {
                return Ok(Some((trace_back(graph, &known, leg, departure, (cost, state))?, cost)));
            }
            if known.is_closed()? {
                return Ok(None);
            }
            least.raise(totals.end.max(departure + graph.least_cost(leg)) + self.later_legs)?;
        }
    }

    /// A route may end an early leg late, where the next could not have used the time. So the legs
    /// stay open, and each is solved further when the way back from the goal asks for that.
    fn routes_of_cost<K: Known>(
        mut self,
        cost: Cost,
        known: impl Fn(Leg, Cost) -> K,
    ) -> Result<RouteGraph> {
        let (graph, budget) = (self.graph, self.sat.budget());
        let (mut legs, mut departure) = (Vec::new(), 0);
        for &leg in &graph.summary.legs {
            if let Some(before) = legs.last_mut() {
                let start = graph.states_on(leg.start).start;
                while departure < cost && !self.reaches(before, start, departure)? {
                    departure += 1;
                }
            }
            let totals = Totals::new(graph, leg, departure);
            legs.push(SlicedLeg { leg, departure, totals, known: known(leg, departure) });
        }
        let mut reached = |leg: usize, state, cost| self.reaches(&mut legs[leg], state, cost);
        RouteGraph::traced_back(&*graph.given, cost, &mut reached, budget)
    }

    /// Whether a route can be in `state` at `cost`. Solves as many more slices as that takes.
    fn reaches(
        &mut self,
        on: &mut SlicedLeg<impl Known>,
        state: usize,
        cost: Cost,
    ) -> Result<bool> {
        let graph = self.graph;
        while on.totals.end <= cost + on.totals.ahead[graph.place_of(state)] {
            let windows = on.totals.next_slice(graph, &on.known, self.pairs_that_fit());
            let reached = self.solve(on.leg, windows, &on.known)?;
            on.known.absorb(graph, &reached, on.totals.end, self.sat.budget())?;
        }
        Ok(on.departure <= cost && on.known.has(state, cost))
    }

    /// About how many pairs of a state and a cost the next slice should cover.
    fn pairs_that_fit(&self) -> u64 {
        let most = MOST_VARIABLES.min(self.sat.budget().memory() / BYTES_PER_VARIABLE);
        let variables = (self.variables / 16).max(LEAST_VARIABLES).min(most);
        let forecast = self.graph.summary.forecast;
        // Many moves mean many clauses for each variable.
        let variables = variables / forecast.moves_per_state.div_ceil(16).max(1);
        // However few states are open on average, those of this slice may all be.
        (variables as f64 / forecast.open_share.max(0.25)) as u64
    }

    /// Has a fresh solver evaluate the `windows`. Gives each cost and state that is reached.
    fn solve(
        &mut self,
        leg: Leg,
        windows: Vec<Window>,
        known: &impl Known,
    ) -> Result<Vec<(Cost, usize)>> {
        let mut formula = self.sat.formula()?;
        let pairs = windows.iter().map(|window| window.costs.end - window.costs.start).sum();
        formula.expect_all(self.graph.estimate(pairs))?;
        let family = formula.family("reached(state, cost)", "a route reaches this state");
        let start = self.graph.states_on(leg.start);
        let mut slice = Definitions { known, family, start, declared: Vec::new() };
        self.unroller.write(&mut formula, leg, windows, &mut slice)?;
        self.variables += formula.size().variables;
        let Some(model) = formula.solve(&[])? else {
            return Err(Error::wrong(
                "the solver called a formula unsatisfiable that has a model by construction",
            ));
        };
        drop(formula);
        let reached = slice.declared.into_iter().filter(|&(.., lit)| model.holds(lit));
        Ok(reached.map(|(cost, state, _)| (cost, state as usize)).collect())
    }
}

/// The clauses of one slice.
struct Definitions<'a, K> {
    known: &'a K,
    family: Family,
    start: Range<usize>,
    declared: Vec<(Cost, u32, Lit)>,
}

impl<K: Known> Clauses for Definitions<'_, K> {
    fn declare(&mut self, formula: &mut Formula, state: usize, cost: Cost) -> Lit {
        let is_start = self.start.contains(&state);
        let lit = if is_start { Lit::TRUE } else { formula.variable(self.family) };
        self.declared.push((cost, state as u32, lit));
        lit
    }

    fn origin(&self, declared: &Literals, state: usize, cost: Cost) -> Lit {
        self.known.literal(declared, state, cost)
    }

    fn tie(&self, formula: &mut Formula, here: Lit, origins: &[Lit]) {
        if origins.contains(&Lit::TRUE) {
            return formula.clause([here]);
        }
        formula.implies([here], origins.iter().copied());
        for &origin in origins {
            formula.implies([origin], [here]);
        }
    }
}

/// Cuts the totals of one leg into slices.
struct Totals {
    /// For each place, what a total adds to the cost.
    ahead: Vec<Cost>,
    lowest: Cost,
    /// The slices so far cover the totals below this.
    end: Cost,
    /// A slice may cover this many totals, or as many as all before it. Without such a limit, a
    /// small puzzle would fill it with costs far above its optimum.
    width: Cost,
}

impl Totals {
    fn new(graph: &Graph, leg: Leg, departure: Cost) -> Self {
        let (places, least) = (graph.summary.places, graph.least_cost(leg));
        if graph.is_timed() {
            let end = departure + 1;
            return Self { ahead: vec![0; places], lowest: end, end, width: 2 * least };
        }
        let ahead = (0..places).map(|place| graph.given.distances(leg, place).1).collect();
        Self { ahead, lowest: least, end: least, width: 16 }
    }

    /// The windows of the next slice, which hold about `room` costs in all. Dijkstra's algorithm on
    /// the relaxed moves, from the frontier on, gives each its lowest cost.
    fn next_slice(&mut self, graph: &Graph, known: &impl Known, room: u64) -> Vec<Window> {
        let ahead = &self.ahead;
        let (mut best, mut queue) = (vec![Cost::MAX; ahead.len()], BinaryHeap::new());
        let offer = |best: &mut [Cost], queue: &mut BinaryHeap<_>, place: usize, cost: Cost| {
            if cost < best[place] {
                best[place] = cost;
                queue.push(Reverse((cost + ahead[place], place)));
            }
        };
        for (state, cost) in known.frontier() {
            offer(&mut best, &mut queue, graph.place_of(state), cost);
        }
        let first = queue.peek().map_or(0, |&Reverse((total, _))| total).max(self.end);
        let furthest = first + (first - self.lowest).max(self.width);

        let (mut windows, mut moves, mut pairs) = (Vec::new(), Vec::new(), 0);
        self.end = first;
        while pairs < room.max(1) && self.end < furthest {
            while let Some(&Reverse((total, place))) = queue.peek()
                && total <= self.end
            {
                queue.pop();
                let cost = total - ahead[place];
                if cost > best[place] {
                    continue;
                }
                for state in graph.states_on(place) {
                    let costs = total.max(first) - ahead[place]..known.undecided_below(state);
                    if !costs.is_empty() {
                        windows.push(Window { state, costs });
                    }
                }
                graph.given.relaxed_moves_from(place, &mut moves);
                for next in moves.drain(..) {
                    offer(&mut best, &mut queue, next.end, cost + next.cost);
                }
            }
            pairs += windows.len() as u64;
            self.end += 1;
        }
        for window in &mut windows {
            let end = self.end - ahead[graph.place_of(window.state)];
            window.costs.end = window.costs.end.min(end);
        }
        windows
    }
}

/// The states of a way from the start of `leg` to `last`, without the start. The search is depth
/// first because free moves can lead in a circle.
fn trace_back(
    graph: &Graph,
    known: &impl Known,
    leg: Leg,
    departure: Cost,
    last: (Cost, usize),
) -> Result<Vec<usize>> {
    let (mut trail, mut tried, mut moves) = (vec![last], FxHashSet::from_iter([last]), Vec::new());
    while let Some(&(cost, state)) = trail.last() {
        if cost == departure && graph.place_of(state) == leg.start {
            return Ok(trail.iter().rev().skip(1).map(|&(_, state)| state).collect());
        }
        graph.given.moves_into(state, &mut moves);
        let possible = moves.drain(..).rev().filter(|origin| departure + origin.cost <= cost);
        let mut origins = possible.map(|origin| (cost - origin.cost, origin.end));
        match origins.find(|&(cost, state)| known.has(state, cost) && tried.insert((cost, state))) {
            Some(origin) => trail.push(origin),
            None => trail.truncate(trail.len() - 1),
        }
    }
    Err(Error::wrong("the solver's models reach the goal, but by no moves from the start"))
}

/// What the slices of one leg have found so far.
trait Known {
    /// States with costs, from one of which every route must go on that is not yet known.
    fn frontier(&self) -> impl Iterator<Item = (usize, Cost)>;

    /// The cost from which on `state` needs no variables.
    fn undecided_below(&self, state: usize) -> Cost;

    /// The literal for reaching `state` at `cost`: a constant, or one that the slice has `declared`.
    fn literal(&self, declared: &Literals, state: usize, cost: Cost) -> Lit;

    /// Takes in what the slice up to the total `end` has `reached`, each state's lowest cost first.
    fn absorb(
        &mut self,
        graph: &Graph,
        reached: &[(Cost, usize)],
        end: Cost,
        budget: &Budget,
    ) -> Result<()>;

    /// Whether a route may be in `state` at `cost`. Without times, any cost from its least on will do.
    fn has(&self, state: usize, cost: Cost) -> bool;

    /// Whether later slices can find nothing new.
    fn is_closed(&self) -> Result<bool>;
}

/// For a timed graph: the states reached at each time from the departure on.
struct Layers {
    departure: Cost,
    period: usize,
    layers: Vec<FixedBitSet>,
}

impl Layers {
    fn new(graph: &Graph, leg: Leg, departure: Cost) -> Self {
        let mut start = FixedBitSet::with_capacity(graph.states());
        start.extend(graph.states_on(leg.start));
        Self { departure, period: graph.period() as usize, layers: vec![start] }
    }
}

impl Known for Layers {
    fn frontier(&self) -> impl Iterator<Item = (usize, Cost)> {
        let latest = self.layers.len() - 1;
        self.layers[latest].ones().map(move |state| (state, self.departure + latest as Cost))
    }

    fn undecided_below(&self, _: usize) -> Cost {
        Cost::MAX
    }

    fn literal(&self, declared: &Literals, state: usize, time: Cost) -> Lit {
        match self.layers.get((time - self.departure) as usize) {
            Some(layer) => layer.contains(state).into(),
            None => declared.at(state, time),
        }
    }

    fn absorb(
        &mut self,
        graph: &Graph,
        reached: &[(Cost, usize)],
        end: Cost,
        budget: &Budget,
    ) -> Result<()> {
        let layers = end - self.departure;
        budget.reserve(layers * graph.states() as u64 / 8, "the states reached")?;
        self.layers.resize(layers as usize, FixedBitSet::with_capacity(graph.states()));
        for &(time, state) in reached {
            self.layers[(time - self.departure) as usize].insert(state);
        }
        Ok(())
    }

    fn has(&self, state: usize, time: Cost) -> bool {
        self.layers[(time - self.departure) as usize].contains(state)
    }

    /// Once a layer equals the one a period before, all later ones repeat.
    fn is_closed(&self) -> Result<bool> {
        Ok(self.layers.iter().nth_back(self.period) == self.layers.last())
    }
}

/// For a graph that is not timed. There a cheaper way into a state can imitate any dearer one, so
/// a variable means "at this cost or less", and only the least cost of each state is kept.
struct LeastCosts {
    costs: Vec<LeastCost>,
    /// The states that have an [`AtMost`](LeastCost::AtMost).
    frontier: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum LeastCost {
    Unknown,
    /// One move from a state whose least cost is known gives this. Other ways may give less.
    AtMost(Cost),
    /// As the solver found it.
    Exactly(Cost),
}

impl LeastCosts {
    fn new(graph: &Graph, leg: Leg) -> Self {
        let costs = vec![LeastCost::Unknown; graph.states()];
        let mut known = Self { costs, frontier: Vec::new() };
        known.add(graph, &Vec::from_iter(graph.states_on(leg.start).map(|state| (0, state))));
        known
    }

    fn add(&mut self, graph: &Graph, reached: &[(Cost, usize)]) {
        let mut moves = Vec::new();
        for &(cost, state) in reached {
            if let LeastCost::Exactly(_) = self.costs[state] {
                continue;
            }
            self.costs[state] = LeastCost::Exactly(cost);
            graph.moves_from(state, &mut moves);
            for next in &moves {
                let known = &mut self.costs[next.end];
                match *known {
                    LeastCost::Unknown => {
                        self.frontier.push(next.end);
                        *known = LeastCost::AtMost(cost + next.cost);
                    }
                    LeastCost::AtMost(most) => {
                        *known = LeastCost::AtMost(most.min(cost + next.cost));
                    }
                    LeastCost::Exactly(_) => {}
                }
            }
        }
        self.frontier.retain(|&state| matches!(self.costs[state], LeastCost::AtMost(_)));
    }
}

impl Known for LeastCosts {
    fn frontier(&self) -> impl Iterator<Item = (usize, Cost)> {
        self.frontier.iter().map(|&state| (state, self.undecided_below(state) - 1))
    }

    fn undecided_below(&self, state: usize) -> Cost {
        match self.costs[state] {
            LeastCost::Unknown => Cost::MAX,
            LeastCost::AtMost(most) => most + 1,
            LeastCost::Exactly(_) => 0,
        }
    }

    fn literal(&self, declared: &Literals, state: usize, cost: Cost) -> Lit {
        match self.costs[state] {
            LeastCost::Unknown => declared.at(state, cost),
            LeastCost::AtMost(most) => declared.at(state, cost.min(most)),
            LeastCost::Exactly(least) => (least <= cost).into(),
        }
    }

    fn absorb(
        &mut self,
        graph: &Graph,
        reached: &[(Cost, usize)],
        _: Cost,
        _: &Budget,
    ) -> Result<()> {
        self.add(graph, reached);
        Ok(())
    }

    fn has(&self, state: usize, cost: Cost) -> bool {
        matches!(self.costs[state], LeastCost::Exactly(least) if least <= cost)
    }

    fn is_closed(&self) -> Result<bool> {
        if self.frontier.is_empty() {
            return Err(Error::wrong(
                "the solver found no closed set, yet its models lead no further",
            ));
        }
        Ok(false)
    }
}
