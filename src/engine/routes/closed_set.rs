//! The Horn formula that proves a leg impossible at any cost, which no refuted bound can.
//!
//! `member(phase, state)` says that a set holds this state at this time of the period. A model is a
//! set that holds the start, is closed under moves and lacks the goal.

use itertools::Itertools;

use super::graph::Graph;
use crate::puzzle::Leg;
use crate::sat::{Formula, Lit, Sat};
use crate::{Cost, Error, Result};

/// The question whether there is a route at all, which the solver is asked at most once.
#[derive(Default)]
pub(crate) struct ClosedSet {
    /// The solver has denied that there is a closed set, so there is a route.
    denied: bool,
}

impl ClosedSet {
    /// Gives the reason if the graph has no route. `refuted` is the highest bound refuted so far.
    pub fn rule_out(
        &mut self,
        graph: &Graph,
        sat: &Sat,
        refuted: Option<Cost>,
    ) -> Result<Option<String>> {
        if !self.denied {
            // A leg that comes again can be made again: the route can wait for the same phase.
            for &leg in graph.summary.legs.iter().unique() {
                if exists(graph, leg, &mut sat.formula()?)? {
                    return Ok(Some(graph.given.no_route(leg)));
                }
            }
            self.denied = true;
        }
        if refuted >= Some(graph.summary.horizon) {
            return Err(Error::wrong(
                "the solver contradicts itself: it denies every route, and every closed set",
            ));
        }
        Ok(None)
    }
}

fn exists(graph: &Graph, leg: Leg, formula: &mut Formula) -> Result<bool> {
    let period = graph.period();
    let size = graph.estimate(period.saturating_mul(graph.states() as u64));
    formula
        .expect(size.variables, size.literals.saturating_sub(size.variables).saturating_mul(2))?;
    let member = formula.family("member(phase, state)", "the closed set holds this state");
    let (start, goal) = (graph.states_on(leg.start), graph.states_on(leg.goal));
    // The open states of a phase, and a literal for every state.
    let layer = |formula: &mut Formula, phase| {
        let (mut open, mut lits) =
            (Vec::from_iter(0..graph.states()), vec![Lit::FALSE; graph.states()]);
        graph.given.keep_open(phase, &mut open);
        for &state in &open {
            if start.contains(&state) {
                lits[state] = Lit::TRUE;
            } else if !goal.contains(&state) {
                lits[state] = formula.variable(member);
            }
        }
        (open, lits)
    };
    let first = layer(formula, 0);
    let (mut before, mut moves) = (first.1.clone(), Vec::new());
    for phase in 1..=period {
        formula.proceed()?;
        let (open, now) = if phase == period { first.clone() } else { layer(formula, phase) };
        for state in open {
            graph.moves_into(state, &mut moves);
            for origin in &moves {
                formula.implies([before[origin.end]], [now[state]]);
            }
        }
        before = now;
    }
    Ok(formula.solve(&[])?.is_some())
}
