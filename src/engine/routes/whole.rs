//! The whole formula for a bound, and finding the optimum with it.
//!
//! A variable says that a route can be in a state at exactly some cost. It exists only where the
//! static bounds from both ends leave room, and implies a variable one move earlier. Nothing limits
//! how many are true: one true variable on the goal drags a whole route with it.
//!
//! A formula takes time in proportion to its size, whether it is refuted or not. So the first bound
//! is a guess at the optimum, and each later one multiplies the size, until a formula has a model.
//! Its bound is then lowered to one below the model's cost until it has none.

use std::ops::Range;

use super::closed_set::ClosedSet;
use super::graph::Graph;
use super::unroll::{Clauses, Unroller, Window};
use crate::engine::optimise::{LowerBound, find};
use crate::puzzle::{AnyPuzzle, Encoding, Leg, ProvedBy, Request, Solution, StaticBound, Verdict};
use crate::sat::{Family, Formula, LikelySize, Lit, Sat};
use crate::{Budget, Cost, Result};

/// A formula of this size takes less time than starting a program.
const SMALL_BYTES: u64 = 4 << 20;
/// Closed states break up the runs in the map of facts, so it has an entry for most variables.
const BYTES_PER_TIMED_FACT: u64 = 40;

/// The whole formula as an encoding.
pub(crate) struct Whole<'a> {
    pub(super) graph: Graph<'a>,
    /// In the formula last encoded: the literals of the last goal, each with its cost.
    arrivals: Vec<(Cost, Lit)>,
}

impl Encoding<Solution> for Whole<'_> {
    fn encode(&mut self, formula: &mut Formula, request: &Request) -> Result<()> {
        self.arrivals = match self.slack(request.bound) {
            Some(slack) => {
                formula.expect_all(self.estimate(request.bound))?;
                self.write_legs(formula, slack)?
            }
            None => Vec::new(),
        };
        self.require_arrival(formula, request.bound);
        Ok(())
    }

    fn is_loose(&self) -> bool {
        true
    }

    /// A model pays the static bound, and 1 for each higher cost at which it has not yet arrived.
    fn encode_with_prices(
        &mut self,
        formula: &mut Formula,
        bound: Cost,
    ) -> Result<Vec<(Lit, Cost)>> {
        self.encode(formula, &Request { bound, ..Request::default() })?;
        let mut early = self.arrivals.clone();
        early.retain(|&(cost, _)| cost < bound.min(self.graph.summary.horizon));
        let mut prices = vec![(Lit::TRUE, self.graph.static_bound)];
        if self.graph.is_timed() {
            // A route can wait on the goal, so being there already means having arrived by then.
            prices.extend(early.iter().map(|&(_, lit)| (!lit, 1)));
            return Ok(prices);
        }
        let family = formula.family("arrived(cost)", "the goal is reached with at most this cost");
        formula.rule("arrive_within");
        early.sort_by_key(|&(cost, _)| cost);
        let mut before = Lit::FALSE;
        for same_cost in early.chunk_by(|a, b| a.0 == b.0) {
            let arrived = formula.named(family, format_args!("{}", same_cost[0].0));
            formula.implies([arrived], same_cost.iter().map(|&(_, lit)| lit).chain([before]));
            prices.push((!arrived, 1));
            before = arrived;
        }
        Ok(prices)
    }

    fn static_bound(&mut self) -> Result<StaticBound> {
        Ok(StaticBound::AtLeast(self.graph.static_bound))
    }
}

impl<'a> Whole<'a> {
    pub fn new(graph: Graph<'a>) -> Self {
        Self { graph, arrivals: Vec::new() }
    }

    /// How far `bound` lies above the static bound, unless it is too low for any route.
    fn slack(&self, bound: Cost) -> Option<Cost> {
        bound.min(self.graph.summary.horizon).checked_sub(self.graph.static_bound)
    }

    /// The costs at which a route can be on `place`, if it starts `leg` no earlier than `departure`
    /// and finishes it before `end`.
    fn window(&self, leg: Leg, place: usize, departure: Cost, end: Cost) -> Range<Cost> {
        let (behind, ahead) = self.graph.given.distances(leg, place);
        departure.saturating_add(behind)..end.saturating_sub(ahead)
    }

    /// The size of the formula for `bound`, which never falls as that rises. The first leg stands
    /// for all.
    pub(super) fn estimate(&self, bound: Cost) -> LikelySize {
        let (graph, summary) = (&self.graph, &self.graph.summary);
        let Some(slack) = self.slack(bound) else { return LikelySize::default() };
        let (leg, legs) = (summary.legs[0], summary.legs.len() as u64);
        let end = graph.least_cost(leg) + slack + 1;
        let windows = (0..summary.places).map(|place| self.window(leg, place, 0, end));
        let widths = windows.map(|costs| costs.end.saturating_sub(costs.start));
        let pairs = widths.fold(0, u64::saturating_add);
        let mut size = graph.estimate(pairs.saturating_mul(legs * summary.states_per_place as u64));
        // The goals are open, however few other states are.
        size.variables = size.variables.max((slack + 1).saturating_mul(legs));
        if graph.is_timed() {
            let facts = size.variables.saturating_mul(BYTES_PER_TIMED_FACT);
            size.encoder_bytes = size.encoder_bytes.saturating_add(facts);
        }
        size
    }

    /// Writes every clause but the goal's, and gives the literals of the last goal.
    fn write_legs(&self, formula: &mut Formula, slack: Cost) -> Result<Vec<(Cost, Lit)>> {
        let (graph, names) = (&self.graph, self.graph.summary.names);
        let family = formula.family(names.fact, names.meaning);
        formula.rule(names.move_rule);
        let waiting = if graph.is_timed() { slack } else { 0 };
        let mut arrivals: Vec<_> = (0..=waiting).map(|cost| (cost, Lit::TRUE)).collect();
        let (mut unroller, mut departure) = (Unroller::new(graph), 0);
        for (number, &leg) in graph.summary.legs.iter().enumerate() {
            let arrival = departure + graph.least_cost(leg);
            let mut windows = Vec::new();
            for place in 0..graph.summary.places {
                let costs = self.window(leg, place, departure, arrival + slack + 1);
                if !costs.is_empty() {
                    let window = |state| Window { state, costs: costs.clone() };
                    windows.extend(graph.states_on(place).map(window));
                }
            }
            let mut facts = LegFacts {
                graph,
                family,
                number,
                start: graph.states_on(leg.start),
                goal: graph.states_on(leg.goal),
                departures: arrivals,
                arrivals: Vec::new(),
                numbers: Vec::new(),
            };
            unroller.write(formula, leg, windows, &mut facts)?;
            (arrivals, departure) = (facts.arrivals, arrival);
        }
        Ok(arrivals)
    }

    /// Adds the goal's clause for `bound`, which may be lower than that of the formula.
    fn require_arrival(&self, formula: &mut Formula, bound: Cost) {
        let latest = bound.min(self.graph.summary.horizon);
        // An earlier route of a timed graph can wait on the goal.
        let costs = if self.graph.is_timed() { latest..=latest } else { 0..=latest };
        formula.rule(self.graph.summary.names.goal_rule);
        let in_time = self.arrivals.iter().filter(|(cost, _)| costs.contains(cost));
        formula.clause(in_time.map(|&(_, lit)| lit));
    }

    /// Finds the optimum, with formulas that fit the memory of `room`.
    pub(super) fn minimise(
        &mut self,
        puzzle: &dyn AnyPuzzle,
        sat: &Sat,
        room: &Budget,
        closed_set: &mut ClosedSet,
        least: &mut LowerBound,
    ) -> Result<Verdict<Solution>> {
        let mut failures = 0;
        let (mut solution, mut cost) = loop {
            let bound = least.capped(self.next_bound(least.cost(), failures, room)?);
            if let Some(found) = self.solve_within(puzzle, sat, bound, least)? {
                break found;
            }
            failures += 1;
            if self.is_closed_set_due(bound)
                && let Some(reason) = closed_set.rule_out(&self.graph, sat, Some(bound))?
            {
                return Ok(Verdict::Unsolvable(reason, ProvedBy::Solver));
            }
        };
        // An external solver is not incremental, so its first model may not be optimal. If it
        // guesses true first, it is, and one more call shows that. Otherwise bisect.
        let mut bound = cost.saturating_sub(1);
        while least.cost() < cost {
            if let Some(better) = self.solve_within(puzzle, sat, bound, least)? {
                (solution, cost) = better;
            }
            bound = least.cost().midpoint(cost);
        }
        Ok(least.optimal(solution, cost))
    }

    /// The Horn formula has a layer for each time of the period. It is worth its time once it is
    /// small beside the formula just refuted, or near that in size and the route unusually slow.
    fn is_closed_set_due(&self, refuted: Cost) -> bool {
        let (summary, least) = (&self.graph.summary, self.graph.static_bound);
        let period = self.graph.period();
        let layers = (refuted - least).saturating_mul(summary.legs.len() as u64);
        !self.graph.is_timed()
            || layers >= 8 * period
            || (2 * layers >= period && 2 * refuted >= 5 * least)
    }

    /// The bound to try after so many refuted ones, or the highest below it whose formula fits.
    fn next_bound(&self, least: Cost, failures: u32, room: &Budget) -> Result<Cost> {
        let admit = |size: LikelySize| size.admit(size.bytes_to_solve(), room, "`encoding=slices`");
        let smallest = self.estimate(least);
        admit(smallest)?;
        let bytes = smallest.bytes_to_solve();
        let (highest, most_bytes) = match failures {
            0 => {
                let guess = self.graph.given.closer_guess(room);
                (guess.unwrap_or(self.graph.summary.forecast.optimum), u64::MAX)
            }
            // A guess that failed was probably close: grow by a quarter, a half, and then double.
            // A small puzzle would fill even a small formula with costs far above its optimum.
            _ => (
                least + 3 * (least - self.graph.static_bound) + 15,
                (bytes + (bytes >> 3_u32.saturating_sub(failures))).max(SMALL_BYTES),
            ),
        };
        let (mut low, mut high) = (least, highest + 1);
        while low + 1 < high {
            let middle = low.midpoint(high);
            let size = self.estimate(middle);
            if size.bytes_to_solve() <= most_bytes && admit(size).is_ok() {
                low = middle;
            } else {
                high = middle;
            }
        }
        Ok(low)
    }

    /// The best solution that one solver finds within `bound`, and its cost.
    fn solve_within(
        &mut self,
        puzzle: &dyn AnyPuzzle,
        sat: &Sat,
        mut bound: Cost,
        least: &mut LowerBound,
    ) -> Result<Option<(Solution, Cost)>> {
        let mut formula = sat.formula()?;
        // No clause has two negative literals, so guessing true never fails, and gives the model
        // that holds every route within the bound.
        formula.prefer_true();
        self.encode(&mut formula, &Request { bound, ..Request::default() })?;
        let mut best = None;
        while let Some(solution) = find(puzzle, self, &mut formula, &[])? {
            let cost = least.cost_of(puzzle, &solution, bound)?;
            best = Some((solution, cost));
            if cost == least.cost() || !sat.is_incremental() {
                return Ok(best);
            }
            bound = cost - 1;
            self.require_arrival(&mut formula, bound);
        }
        least.raise(bound + 1)?;
        Ok(best)
    }
}

/// The variables of one leg, as facts that the puzzle can decode.
struct LegFacts<'a> {
    graph: &'a Graph<'a>,
    family: Family,
    number: usize,
    start: Range<usize>,
    goal: Range<usize>,
    /// The literals of the start at consecutive costs: those of the last leg's goal.
    departures: Vec<(Cost, Lit)>,
    arrivals: Vec<(Cost, Lit)>,
    numbers: Vec<i64>,
}

impl Clauses for LegFacts<'_> {
    fn declare(&mut self, formula: &mut Formula, state: usize, cost: Cost) -> Lit {
        let lit = if self.start.contains(&state) {
            let waited = (cost - self.departures[0].0) as usize;
            self.departures.get(waited).map_or(Lit::FALSE, |&(_, lit)| lit)
        } else {
            formula.variable(self.family)
        };
        self.numbers.clear();
        self.graph.given.fact(self.number, state, cost, &mut self.numbers);
        formula.record(self.family, &self.numbers, lit);
        if self.goal.contains(&state) {
            self.arrivals.push((cost, lit));
        }
        lit
    }

    fn tie(&self, formula: &mut Formula, here: Lit, origins: &[Lit]) {
        formula.implies([here], origins.iter().copied());
    }
}
