//! Unrolling a graph over its costs: a literal for each state and cost, tied to the literals one
//! move earlier. The whole formula and the slices are both written here. They differ in which
//! costs they ask for, and in their [`Clauses`].

use std::ops::Range;

use itertools::Itertools;

use super::graph::Graph;
use crate::puzzle::Leg;
use crate::sat::{Formula, Lit};
use crate::{Cost, Result};

const STATES_BETWEEN_CHECKS: usize = 256;

/// A state, and the costs for which it gets a literal wherever it is open.
pub(super) struct Window {
    pub state: usize,
    pub costs: Range<Cost>,
}

/// What one formula makes of the unrolled graph.
pub(super) trait Clauses {
    /// The literal for being in `state` at `cost`.
    fn declare(&mut self, formula: &mut Formula, state: usize, cost: Cost) -> Lit;

    /// The literal that says whether a move can leave `state` at `cost`.
    fn origin(&self, declared: &Literals, state: usize, cost: Cost) -> Lit {
        declared.at(state, cost)
    }

    /// Ties a literal to the `origins` of the moves that lead to it. None of them is constant false.
    fn tie(&self, formula: &mut Formula, here: Lit, origins: &[Lit]);
}

/// The literals of some windows.
#[derive(Default)]
pub(super) struct Literals {
    /// For each state, its lowest cost and where its literals are in `lits`.
    rows: Vec<(Cost, Range<u32>)>,
    lits: Vec<Lit>,
    /// The states that have any, in the order declared.
    states: Vec<usize>,
}

impl Literals {
    /// The literal for `state` at `cost`, which is false outside the state's window.
    pub fn at(&self, state: usize, cost: Cost) -> Lit {
        let (lowest, row) = &self.rows[state];
        let offset = cost.wrapping_sub(*lowest);
        if offset < Cost::from(row.end - row.start) {
            self.lits[row.start as usize + offset as usize]
        } else {
            Lit::FALSE
        }
    }

    fn declare(&mut self, formula: &mut Formula, window: Window, clauses: &mut impl Clauses) {
        let (Window { state, costs }, first) = (window, self.lits.len() as u32);
        self.lits.extend(costs.clone().map(|cost| clauses.declare(formula, state, cost)));
        self.rows[state] = (costs.start, first..self.lits.len() as u32);
        self.states.push(state);
    }

    /// Touches only the rows in use, which can be a thin band of a large map.
    fn clear(&mut self) {
        for state in self.states.drain(..) {
            self.rows[state].1 = 0..0;
        }
        self.lits.clear();
    }
}

/// Writes formulas for one graph, and keeps its tables from one to the next.
pub(super) struct Unroller<'a> {
    graph: &'a Graph<'a>,
    latest: Literals,
    /// For a timed graph, the literals of the time before.
    earlier: Literals,
}

impl<'a> Unroller<'a> {
    pub fn new(graph: &'a Graph<'a>) -> Self {
        let table = || Literals { rows: vec![(0, 0..0); graph.states()], ..Literals::default() };
        let earlier = if graph.is_timed() { table() } else { Literals::default() };
        Self { graph, latest: table(), earlier }
    }

    /// Declares the literals of the `windows`, at most one for each state, and ties all but those
    /// at the start of the leg.
    ///
    /// A timed graph is written one time after another, since the puzzle finds the open states of
    /// one time together. Any other is written state by state, which keeps its facts in long runs.
    pub fn write(
        &mut self,
        formula: &mut Formula,
        leg: Leg,
        mut windows: Vec<Window>,
        clauses: &mut impl Clauses,
    ) -> Result<()> {
        self.latest.clear();
        if !self.graph.is_timed() {
            for window in windows {
                self.latest.declare(formula, window, clauses);
            }
            return self.tie_latest(formula, leg, &self.latest, clauses);
        }
        windows.sort_by_key(|window| window.costs.start);
        let first = windows.first().map_or(0, |window| window.costs.start);
        let end = windows.iter().map(|window| window.costs.end).max().unwrap_or(0);
        let mut waiting = windows.into_iter().peekable();
        let (mut current, mut open) = (Vec::<Window>::new(), Vec::new());
        for time in first..end {
            current.retain(|window| time < window.costs.end);
            current.extend(waiting.peeking_take_while(|window| window.costs.start == time));
            current.sort_by_key(|window| window.state);
            open.extend(current.iter().map(|window| window.state));
            self.graph.given.keep_open(time, &mut open);

            std::mem::swap(&mut self.latest, &mut self.earlier);
            self.latest.clear();
            for state in open.drain(..) {
                self.latest.declare(formula, Window { state, costs: time..time + 1 }, clauses);
            }
            self.tie_latest(formula, leg, &self.earlier, clauses)?;
        }
        Ok(())
    }

    fn tie_latest(
        &self,
        formula: &mut Formula,
        leg: Leg,
        earlier: &Literals,
        clauses: &impl Clauses,
    ) -> Result<()> {
        let start = self.graph.states_on(leg.start);
        let (mut moves, mut origins) = (Vec::new(), Vec::new());
        for states in self.latest.states.chunks(STATES_BETWEEN_CHECKS) {
            formula.proceed()?;
            for &state in states.iter().filter(|state| !start.contains(state)) {
                self.graph.moves_into(state, &mut moves);
                let (lowest, row) = &self.latest.rows[state];
                let lits = &self.latest.lits[row.start as usize..row.end as usize];
                for (cost, &here) in (*lowest..).zip(lits) {
                    origins.clear();
                    for origin in moves.iter().filter(|origin| origin.cost <= cost) {
                        let lit = clauses.origin(earlier, origin.end, cost - origin.cost);
                        if lit != Lit::FALSE {
                            origins.push(lit);
                        }
                    }
                    clauses.tie(formula, here, &origins);
                }
            }
        }
        Ok(())
    }
}
