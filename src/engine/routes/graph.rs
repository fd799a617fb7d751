//! A puzzle's graph of states, made ready for clauses.
//!
//! The states on a loop of moves that cost nothing would justify each other with no way from the
//! start. So each strongly connected component of free moves gets one *gateway*: every move into
//! the component leads to the gateway instead, which leads to the other members for free. No
//! state's least cost changes, and no free loop remains.

use std::ops::Range;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use crate::puzzle::{AnyPuzzle, GraphSummary, Leg, Move, Solution, StateGraph};
use crate::sat::LikelySize;
use crate::{Budget, Cause, Cost, Error, Result};

/// For the tables that an encoder keeps beside its formula.
const BYTES_PER_STATE: u64 = 100;
/// For the graph of free moves, in petgraph.
const BYTES_PER_MOVE: u64 = 16;

pub(crate) struct Graph<'a> {
    /// The graph as the puzzle gave it, free loops included.
    pub(super) given: Box<dyn StateGraph<Solution> + 'a>,
    pub(super) summary: GraphSummary,
    /// No route costs less.
    pub(super) static_bound: Cost,
    /// For each state, the gateway of its component. Empty if no move is free.
    gateways: Vec<u32>,
    /// For each gateway of a component with several states, those states in descending order.
    members: FxHashMap<usize, Vec<usize>>,
}

impl<'a> Graph<'a> {
    /// The puzzle's graph, if it has one.
    pub fn of(puzzle: &'a dyn AnyPuzzle, budget: &Budget) -> Result<Option<Self>> {
        let Some(given) = puzzle.graph(budget)? else { return Ok(None) };
        let (summary, gateways, members) = (given.summary(), Vec::new(), FxHashMap::default());
        let mut graph = Self { given, summary, static_bound: 0, gateways, members };
        graph.static_bound = graph.summary.legs.iter().map(|&leg| graph.least_cost(leg)).sum();
        if graph.summary.has_free_moves {
            graph.find_gateways(budget)?;
        }
        Ok(Some(graph))
    }

    fn find_gateways(&mut self, budget: &Budget) -> Result<()> {
        let most_moves = self.states() as u64 * self.summary.forecast.moves_per_state;
        if most_moves >= u64::from(u32::MAX / 2) {
            return Err(Error::limit(format!(
                "{most_moves} possible moves are over the formula size limit; try `engine=search`"
            )));
        }
        let bytes = most_moves * BYTES_PER_MOVE + self.states() as u64 * BYTES_PER_STATE;
        budget.reserve(bytes, "the graph of moves").map_err(|error| {
            Error::limit(format!("{error}; try `engine=search`")).caused_by(Cause::Memory)
        })?;
        let mut free = DiGraph::<(), ()>::with_capacity(self.states(), 0);
        for _ in 0..self.states() {
            free.add_node(());
        }
        // The start needs no reason, so it joins no component.
        let start = self.states_on(self.summary.legs[0].start);
        let mut moves = Vec::new();
        for state in (0..self.states()).filter(|state| !start.contains(state)) {
            budget.check()?;
            self.given.moves_into(state, &mut moves);
            for origin in moves.drain(..).rev().filter(|origin| origin.cost == 0) {
                free.add_edge(NodeIndex::new(origin.end), NodeIndex::new(state), ());
            }
        }
        self.gateways = vec![0; self.states()];
        // Unlike petgraph's Tarjan, its Kosaraju does not recurse, so a vast loop is no danger.
        for component in kosaraju_scc(&free) {
            let gateway = component[0].index();
            let mut members: Vec<usize> = component.into_iter().map(NodeIndex::index).collect();
            for &member in &members {
                self.gateways[member] = gateway as u32;
            }
            if members.len() > 1 {
                members.sort_unstable_by(|a, b| b.cmp(a));
                self.members.insert(gateway, members);
            }
        }
        Ok(())
    }

    /// Replaces `moves` by those into `state`, with free loops led through their gateways.
    pub(super) fn moves_into(&self, state: usize, moves: &mut Vec<Move>) {
        moves.clear();
        let Some(gateway) = self.gateway(state) else { return self.given.moves_into(state, moves) };
        if gateway != state {
            return moves.push(Move { end: gateway, cost: 0 });
        }
        for &member in self.members.get(&state).map_or(&[state][..], Vec::as_slice) {
            self.given.moves_into(member, moves);
        }
        moves.retain(|origin| self.gateway(origin.end) != Some(state));
    }

    /// Replaces `moves` by those from `state`, with free loops led through their gateways.
    pub(super) fn moves_from(&self, state: usize, moves: &mut Vec<Move>) {
        moves.clear();
        self.given.moves_from(state, moves);
        let Some(gateway) = self.gateway(state) else { return };
        for next in moves.iter_mut() {
            next.end = self.gateways[next.end] as usize;
        }
        moves.retain(|next| next.end != gateway);
        let others = self.members.get(&state).into_iter().flatten().filter(|&&it| it != state);
        moves.extend(others.map(|&end| Move { end, cost: 0 }));
    }

    fn gateway(&self, state: usize) -> Option<usize> {
        self.gateways.get(state).map(|&gateway| gateway as usize)
    }

    /// The time after which the same states are open again, which is 1 unless the graph is timed.
    pub fn period(&self) -> Cost {
        self.summary.period.unwrap_or(1)
    }

    pub(super) fn is_timed(&self) -> bool {
        self.summary.period.is_some()
    }

    pub(super) fn states(&self) -> usize {
        self.summary.places * self.summary.states_per_place
    }

    pub(super) fn states_on(&self, place: usize) -> Range<usize> {
        place * self.summary.states_per_place..(place + 1) * self.summary.states_per_place
    }

    pub(super) fn place_of(&self, state: usize) -> usize {
        state / self.summary.states_per_place
    }

    /// The static bound of one leg.
    pub(super) fn least_cost(&self, leg: Leg) -> Cost {
        self.given.distances(leg, leg.start).1
    }

    /// The size of a formula whose variables are those of so many `pairs` of a state and a cost
    /// that are open.
    pub(super) fn estimate(&self, pairs: u64) -> LikelySize {
        let forecast = self.summary.forecast;
        let variables = pairs as f64 * forecast.open_share;
        let clause_length = 1.0 + forecast.moves_per_state as f64 * forecast.open_share;
        LikelySize {
            variables: variables as u64,
            literals: (variables * clause_length) as u64,
            encoder_bytes: self.states() as u64 * BYTES_PER_STATE,
        }
    }
}
