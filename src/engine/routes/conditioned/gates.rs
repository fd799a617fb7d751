//! The formula with gates, for a graph that is not timed and has a layer for each subset of its
//! checkpoints.
//!
//! `within(node)` says that a route can be in the node's state at no more than its cost. It needs
//! an arc from another such node, and that arc needs `visits` of every place that it enters. So
//! `visits` is a gate: where it is false, the route stays away. That is enough for an atom that
//! occurs only negatively. The layer in which the route ends decides the other atoms.
//!
//! A model holds many routes, so the solver never has to choose among those that the conditions do
//! not tell apart. That makes this formula faster than the one for a single route.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::bounds::Bounds;
use super::loops::forbid_cycles;
use super::problem::Problem;
use super::unrolled::{Layers, Node, Unrolled};
use crate::sat::{Formula, Lit, Model};
use crate::{Cost, Error, Result};

pub(super) struct Gates {
    /// A literal for each of the conditions' atoms.
    pub atoms: Vec<Lit>,
    /// Literals that each say that the route ends with at most some cost.
    pub ends: Vec<(Cost, Lit)>,
    /// The node of each of the `ends`.
    end_nodes: Vec<usize>,
    unrolled: Unrolled,
    /// For each node but the start: the arcs into it, each as its origin and the literal for using it.
    supports: Vec<Vec<(usize, Lit)>>,
}

impl Gates {
    /// Whether this formula is exact for the problem.
    pub fn suit(problem: &Problem, bounds: &Bounds) -> bool {
        !problem.graph.is_timed() && bounds.has_all_checkpoints
    }

    /// Writes every clause but those of the conditions.
    pub fn write(
        problem: &Problem,
        bounds: &Bounds,
        bound: Cost,
        formula: &mut Formula,
    ) -> Result<Self> {
        let unrolled = Unrolled::new(problem, bounds, Layers::Apart, bound, formula)?;
        let family = formula.family("visits(row, column)", "the route may enter this cell");
        let mut gates = FxHashMap::default();
        for visit in &problem.visits {
            let is_certain = problem.is_certain(visit.place);
            gates
                .insert(visit.place, if is_certain { Lit::TRUE } else { formula.variable(family) });
        }
        let gate = |place: &usize| gates.get(place).copied().unwrap_or(Lit::TRUE);

        let family = formula.family("within", "a route can be in a state for at most some cost");
        let is_start = |node: &Node| node.layer == 0 && problem.starts().contains(&node.state);
        let declare = |node| if is_start(node) { Lit::TRUE } else { formula.variable(family) };
        let within = unrolled.nodes.iter().map(declare).collect_vec();

        formula.rule("pass_the_gates");
        let family = formula.family("supports", "a move is the reason for a `within`");
        let (mut supports, mut on_loops) = (vec![Vec::new(); within.len()], Vec::new());
        for &arc in unrolled.arcs.iter().filter(|arc| within[arc.to] != Lit::TRUE) {
            let places =
                problem.places(unrolled.nodes[arc.from].state, unrolled.nodes[arc.to].state);
            let mut passed = places[..places.len() - 1].iter().map(gate);
            let mut support = within[arc.from];
            if unrolled.is_on_loop(arc) || passed.clone().any(|gate| gate != Lit::TRUE) {
                support = formula.variable(family);
                formula.implies([support], [within[arc.from]]);
                passed.by_ref().for_each(|gate| formula.implies([support], [gate]));
            }
            if unrolled.is_on_loop(arc) {
                on_loops.push((arc, support));
            }
            supports[arc.to].push((arc.from, support));
        }
        for (index, node) in unrolled.nodes.iter().enumerate().filter(|(_, it)| !is_start(it)) {
            formula.implies([within[index]], supports[index].iter().map(|&(_, lit)| lit));
            formula.implies([within[index]], [gate(&problem.graph.place_of(node.state))]);
            let next = unrolled.nodes.get(index + 1);
            if next.is_some_and(|next| (next.layer, next.state) == (node.layer, node.state)) {
                formula.implies([within[index]], [within[index + 1]]);
            }
        }
        forbid_cycles(formula, &on_loops)?;

        formula.rule(problem.graph.summary.names.goal_rule);
        let family = formula.family("ends", "the route ends in a layer, for at most some cost");
        let is_end =
            |node: &Node| problem.is_end(node.leg, node.state) && bounds.may_end[node.layer];
        let end_nodes = unrolled.nodes.iter().positions(is_end).collect_vec();
        let mut ends = Vec::new();
        for &index in &end_nodes {
            let (end, node) = (formula.variable(family), unrolled.nodes[index]);
            formula.implies([end], [within[index]]);
            for (bit, place) in bounds.checkpoints.iter().enumerate() {
                formula.implies([end], [gate(place).equals(node.layer >> bit & 1 == 1)]);
            }
            ends.push((node.cost, end));
        }
        formula.clause(ends.iter().map(|&(_, end)| end));
        let atoms = problem.visits.iter().map(|visit| gate(&visit.place)).collect();
        Ok(Self { atoms, ends, end_nodes, unrolled, supports })
    }

    /// The states of a route in the model, without the start.
    pub fn route(&self, model: &Model) -> Result<Vec<usize>> {
        let broken = || Error::wrong("the model has no route");
        let ends = self.ends.iter().zip(&self.end_nodes).filter(|(end, _)| model.holds(end.1));
        let (_, &last) = ends.min_by_key(|(end, _)| end.0).ok_or_else(broken)?;
        let (mut node, mut states) = (last, Vec::new());
        while !self.supports[node].is_empty() && states.len() < self.supports.len() {
            states.push(self.unrolled.nodes[node].state);
            let used = self.supports[node].iter().filter(|&&(_, lit)| model.holds(lit));
            node = used.map(|&(origin, _)| origin).next().ok_or_else(broken)?;
        }
        states.reverse();
        Ok(states)
    }
}
