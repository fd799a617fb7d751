//! The formula that can show conditions to leave no route at any cost, which no refuted bound can.
//!
//! Its only variables are the atoms. It starts as the conditions and what holds of the atoms of any
//! route. A model closes the places whose `visits` is false. If those wall off the goal, or a place
//! that the model needs visited, a *cut* says that one place of the wall is visited. Every route
//! meets every cut, so a refutation leaves none. A model without such a wall proves nothing, unless
//! the graph is not timed and no atom is positive.

use std::collections::{BTreeMap, BTreeSet};

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;

use super::problem::{Layered, Places, Problem, Step};
use crate::sat::{Formula, Lit, Sat};
use crate::{Budget, Cost, Result};

/// How hard to look for a refutation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    /// A few cuts, with every state of a timed graph open.
    Quick,
    /// Many cuts, with a layer for each time of the period.
    Thorough,
}

pub(super) enum Finding {
    /// These cuts and the conditions have no model.
    NoRoute(Vec<Cut>),
    /// A model has no wall.
    NoWall,
    /// The cuts ran out.
    Nothing,
}

/// Every route, or every route that visits the place `to`, visits a place of the wall.
pub(super) struct Cut {
    pub to: Option<usize>,
    pub wall: BTreeSet<usize>,
}

/// The variables of the formula.
pub(super) struct Walls {
    /// A literal for each of the conditions' atoms.
    pub atoms: Vec<Lit>,
    /// `visits` for each place that an atom mentions.
    places: BTreeMap<usize, Lit>,
}

impl Walls {
    /// Writes what holds of the atoms of any route.
    pub fn write(problem: &Problem, formula: &mut Formula) -> Self {
        let (graph, leg) = (&problem.graph, problem.graph.summary.legs[0]);
        let family = formula.family("visits", "the route visits a cell, or is on it at some time");
        formula.rule("be_a_route");
        let (mut places, mut times) = (BTreeMap::new(), BTreeMap::<Cost, Vec<Lit>>::new());
        let mut atoms = Vec::new();
        for visit in &problem.visits {
            let ever = *places.entry(visit.place).or_insert_with(|| {
                if problem.is_certain(visit.place) { Lit::TRUE } else { formula.variable(family) }
            });
            let Some(time) = visit.time else {
                atoms.push(ever);
                continue;
            };
            let mut open = vec![visit.place];
            graph.given.keep_open(time, &mut open);
            let then = if open.is_empty() || time < graph.given.distances(leg, visit.place).0 {
                Lit::FALSE
            } else if time == 0 {
                Lit::TRUE
            } else {
                formula.variable(family)
            };
            formula.implies([then], [ever]);
            times.entry(time).or_default().push(then);
            atoms.push(then);
        }
        for lits in times.values() {
            formula.at_most_one(lits);
        }
        Self { atoms, places }
    }

    pub fn add(&self, cut: &Cut, formula: &mut Formula) {
        formula.rule("pass_the_wall");
        let visits = |place: &usize| self.places[place];
        formula.implies(cut.to.iter().map(visits), cut.wall.iter().map(visits));
    }
}

/// Adds cuts until no model is left, or one has no wall, or the effort is spent.
pub(super) fn refute(problem: &Problem, sat: &Sat, effort: Effort) -> Result<Finding> {
    let mut formula = sat.formula()?;
    formula.prefer_true();
    let walls = Walls::write(problem, &mut formula);
    for condition in problem.conditions.expressions() {
        formula.require(condition, &walls.atoms);
    }
    let (mut map, mut cuts) = (None, Vec::new());
    for _ in 0..if effort == Effort::Quick { 16 } else { 2000 } {
        let Some(model) = formula.solve(&[])? else { return Ok(Finding::NoRoute(cuts)) };
        let map = match &mut map {
            Some(map) => map,
            None => map.insert(Map::new(problem, effort, sat.budget())?),
        };
        let closed = walls.places.iter().filter(|(_, lit)| !model.holds(**lit));
        let positive = problem.visits.iter().zip(&walls.atoms).filter(|(it, _)| it.is_positive);
        let needed = positive.filter(|(_, lit)| model.holds(**lit)).map(|(visit, _)| visit.place);
        let needed = needed.filter(|&place| !problem.is_certain(place)).collect();
        let found = map.cuts(&closed.map(|(&place, _)| place).collect(), needed, sat.budget())?;
        if found.is_empty() {
            return Ok(Finding::NoWall);
        }
        found.iter().for_each(|cut| walls.add(cut, &mut formula));
        cuts.extend(found);
    }
    Ok(Finding::Nothing)
}

/// The graph without its costs.
struct Map {
    layers: Layered,
    /// The edges that enter a place which an atom mentions, with those places.
    gated: Vec<(EdgeIndex, Places)>,
}

impl Map {
    fn new(problem: &Problem, effort: Effort, budget: &Budget) -> Result<Self> {
        let graph = &problem.graph;
        let phases = if effort == Effort::Thorough { graph.period() as usize } else { 1 };
        budget.reserve((phases * graph.states() / 8) as u64, "the table of open states")?;
        let mut open = Vec::new();
        for phase in 0..phases {
            budget.check()?;
            let mut states = Vec::from_iter(0..graph.states());
            if effort == Effort::Thorough {
                graph.given.keep_open(phase as Cost, &mut states);
            }
            open.push(FixedBitSet::from_iter(states));
        }
        let follow = |phase: usize, state, step: &Step| {
            let next = (phase + 1) % phases;
            (open[phase].contains(state) && open[next].contains(step.end)).then_some(next)
        };
        let layers = problem.layered(phases, follow, |_| true, budget)?;

        let mentioned = FixedBitSet::from_iter(problem.visits.iter().map(|visit| visit.place));
        let mut gated = Vec::new();
        for edge in layers.graph.edge_references() {
            if edge.source() != layers.source && edge.target() != layers.sink {
                let [from, to] =
                    [edge.source(), edge.target()].map(|it| problem.split(it.index()).2);
                let mut places = problem.places(from, to);
                places.retain(|place| mentioned.contains(*place));
                gated.extend((!places.is_empty()).then_some((edge.id(), places)));
            }
        }
        Ok(Self { layers, gated })
    }

    /// The cuts that the `closed` places break: one for the goal, or some for `needed` places.
    fn cuts(
        &self,
        closed: &FixedBitSet,
        mut needed: BTreeSet<usize>,
        budget: &Budget,
    ) -> Result<Vec<Cut>> {
        let Layered { graph, source, sink } = &self.layers;
        let mut shut_by = vec![None; graph.edge_count()];
        for (edge, places) in &self.gated {
            shut_by[edge.index()] = places.iter().copied().find(|&place| closed.contains(place));
        }
        let is_open = |edge: EdgeIndex, _| shut_by[edge.index()].is_none();
        // Every way between `inside` and the `outside` nodes crosses this wall.
        let wall_between = |inside: &FixedBitSet, outside, direction| {
            let mut wall = BTreeSet::new();
            self.flood(outside, direction, |edge, next| {
                wall.extend(shut_by[edge.index()].filter(|_| inside[next.index()]));
                !inside[next.index()]
            });
            wall
        };
        let behind = self.flood(vec![*source], Outgoing, is_open);
        if !behind[sink.index()] {
            return Ok(vec![Cut { to: None, wall: wall_between(&behind, vec![*sink], Incoming) }]);
        }
        let ahead = self.flood(vec![*sink], Incoming, is_open);
        let ends = |edge| graph.edge_endpoints(edge).expect("the edge is in the graph");
        for (edge, places) in &self.gated {
            let (from, to) = ends(*edge);
            if is_open(*edge, to) && behind[from.index()] && ahead[to.index()] {
                places.iter().for_each(|place| _ = needed.remove(place));
            }
        }
        let cut = |place: usize| {
            let (mut wall, mut unreached, mut stranded) = (BTreeSet::new(), Vec::new(), Vec::new());
            for (edge, _) in self.gated.iter().filter(|(_, places)| places.contains(&place)) {
                let (from, to) = ends(*edge);
                match shut_by[edge.index()] {
                    Some(closed) => _ = wall.insert(closed),
                    None if behind[from.index()] => stranded.push(to),
                    None => unreached.push(from),
                }
            }
            wall.extend(wall_between(&behind, unreached, Incoming));
            wall.extend(wall_between(&ahead, stranded, Outgoing));
            budget.check().map(|()| Cut { to: Some(place), wall })
        };
        needed.into_iter().take(8).map(cut).try_collect()
    }

    /// The nodes that the `pending` ones lead to, along the edges that `passes` accepts.
    fn flood(
        &self,
        mut pending: Vec<NodeIndex>,
        direction: Direction,
        mut passes: impl FnMut(EdgeIndex, NodeIndex) -> bool,
    ) -> FixedBitSet {
        let mut reached = FixedBitSet::with_capacity(self.layers.graph.node_count());
        reached.extend(pending.iter().map(|node| node.index()));
        while let Some(node) = pending.pop() {
            for edge in self.layers.graph.edges_directed(node, direction) {
                let next = if direction == Outgoing { edge.target() } else { edge.source() };
                if passes(edge.id(), next) && !reached.put(next.index()) {
                    pending.push(next);
                }
            }
        }
        reached
    }
}
