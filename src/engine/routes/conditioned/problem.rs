//! A graph of states together with conditions on its routes.

use std::ops::Range;

use petgraph::graph::{DiGraph, NodeIndex};
use smallvec::SmallVec;

use crate::condition::{Atom, Conditions, Expression};
use crate::engine::routes::graph::Graph;
use crate::{Budget, Cost, Error, Result};

/// For an edge in petgraph.
const BYTES_PER_EDGE: u64 = 24;
/// For a node in petgraph, and its entries in two tables of distances.
const BYTES_PER_NODE: u64 = 64;

/// The places that a move enters, with that of its end last.
pub(super) type Places = SmallVec<[usize; 10]>;

/// What an atom says: that the route is on a place, perhaps at a given time.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub place: usize,
    pub time: Option<Cost>,
    /// Whether the atom occurs positively, so that making it true can mend a condition.
    pub is_positive: bool,
}

/// A move, with the places that it enters.
pub(super) struct Step {
    pub end: usize,
    pub cost: Cost,
    pub places: Places,
}

pub(super) struct Problem<'a> {
    pub graph: Graph<'a>,
    pub conditions: Conditions,
    /// One for each of the conditions' atoms.
    pub visits: Vec<Visit>,
}

/// Copies of the graph for each leg and layer, between one source and one sink.
pub(super) struct Layered {
    /// The nodes are numbered by [`Problem::row`].
    pub graph: DiGraph<(), Cost>,
    pub source: NodeIndex,
    pub sink: NodeIndex,
}

impl<'a> Problem<'a> {
    pub fn new(graph: Graph<'a>, conditions: &Conditions) -> Result<Self> {
        let columns = graph.given.columns();
        let visit = |atom: &Atom| match (atom.name, &atom.numbers[..]) {
            ("visits", &[row, column, ref time @ ..])
                if column < columns && row < graph.summary.places / columns =>
            {
                let time = time.first().map(|&time| time as Cost);
                Ok(Visit { place: row * columns + column, time, is_positive: false })
            }
            _ => Err(Error::input(format!("this encoding has no variable for {atom}"))),
        };
        let mut visits = conditions.atoms().iter().map(visit).collect::<Result<Vec<_>>>()?;
        for condition in conditions.expressions() {
            mark_positive(condition, (true, false), &mut visits);
        }
        Ok(Self { graph, conditions: conditions.clone(), visits })
    }

    pub fn legs(&self) -> usize {
        self.graph.summary.legs.len()
    }

    /// The states in which a route begins. On a map of one place, all would give the same route.
    pub fn starts(&self) -> Range<usize> {
        let states = self.graph.states_on(self.graph.summary.legs[0].start);
        if self.graph.summary.places == 1 { 0..1 } else { states }
    }

    /// Whether every route visits the place, because a leg begins or ends there.
    pub fn is_certain(&self, place: usize) -> bool {
        self.graph.summary.legs.iter().any(|leg| place == leg.start || place == leg.goal)
    }

    /// Whether a route may end in this state of this leg.
    pub fn is_end(&self, leg: usize, state: usize) -> bool {
        leg + 1 == self.legs() && self.graph.place_of(state) == self.graph.summary.legs[leg].goal
    }

    /// The leg of a move from this state. In a timed graph a leg is over when it first reaches its
    /// goal, and so is the route after the last leg.
    pub fn next_leg(&self, leg: usize, state: usize) -> Option<usize> {
        let is_over = self.graph.is_timed() && state == self.graph.summary.legs[leg].goal;
        Some(leg + usize::from(is_over)).filter(|&next| next < self.legs())
    }

    /// The number of a state in a leg and a layer.
    pub fn row(&self, layer: usize, leg: usize, state: usize) -> usize {
        (layer * self.legs() + leg) * self.graph.states() + state
    }

    /// The layer, the leg and the state of a [row](Self::row).
    pub fn split(&self, row: usize) -> (usize, usize, usize) {
        let (copy, state) = (row / self.graph.states(), row % self.graph.states());
        (copy / self.legs(), copy % self.legs(), state)
    }

    /// The places that the move between two states enters.
    pub fn places(&self, from: usize, to: usize) -> Places {
        let mut places = Places::new();
        self.graph.given.passes(from, to, &mut |place| places.push(place));
        places.push(self.graph.place_of(to));
        places
    }

    pub fn steps(&self, state: usize) -> Vec<Step> {
        let mut moves = Vec::new();
        self.graph.given.moves_from(state, &mut moves);
        let ends = moves.into_iter().map(|next| (next.end, next.cost));
        ends.map(|(end, cost)| Step { end, cost, places: self.places(state, end) }).collect()
    }

    /// About how many edges each layer of [`layered`](Self::layered) has.
    pub fn edges_per_layer(&self) -> u64 {
        (self.legs() * self.graph.states()) as u64 * self.graph.summary.forecast.moves_per_state
    }

    /// A graph of `layers` layers. Routes begin in layer 0, `follow` gives the layer that a step from
    /// a state leads to if it can be made, and `may_end` tells the layers in which a route may end.
    pub fn layered(
        &self,
        layers: usize,
        follow: impl Fn(usize, usize, &Step) -> Option<usize>,
        may_end: impl Fn(usize) -> bool,
        budget: &Budget,
    ) -> Result<Layered> {
        let nodes = self.row(layers, 0, 0);
        let edges = self.edges_per_layer().saturating_mul(layers as u64);
        if edges.max(nodes as u64) >= u64::from(u32::MAX / 2) {
            return Err(Error::limit(format!(
                "{edges} possible moves are over the formula size limit; try `engine=search`"
            )));
        }
        let bytes = edges * BYTES_PER_EDGE + nodes as u64 * BYTES_PER_NODE;
        budget.reserve(bytes, "the graph of moves")?;
        let mut graph = DiGraph::with_capacity(nodes + 2, edges as usize);
        for _ in 0..nodes {
            graph.add_node(());
        }
        let (source, sink) = (graph.add_node(()), graph.add_node(()));
        let node = |layer, leg, state| NodeIndex::new(self.row(layer, leg, state));
        for state in self.starts() {
            graph.add_edge(source, node(0, 0, state), 0);
        }
        for state in 0..self.graph.states() {
            budget.check()?;
            let steps = self.steps(state);
            for (layer, leg) in itertools::iproduct!(0..layers, 0..self.legs()) {
                let here = node(layer, leg, state);
                if self.is_end(leg, state) && may_end(layer) {
                    graph.add_edge(here, sink, 0);
                }
                let Some(next_leg) = self.next_leg(leg, state) else { continue };
                for step in &steps {
                    if let Some(next_layer) = follow(layer, state, step) {
                        graph.add_edge(here, node(next_layer, next_leg, step.end), step.cost);
                    }
                }
            }
        }
        Ok(Layered { graph, source, sink })
    }

    /// Whether some atom occurs positively that not every route makes true.
    pub fn has_checkpoints(&self) -> bool {
        self.visits.iter().any(|visit| visit.is_positive && !self.is_certain(visit.place))
    }
}

/// Marks the atoms that occur positively. The flags say whether the whole condition can gain from
/// this part of it becoming true, and from its becoming false.
fn mark_positive(part: &Expression, (if_true, if_false): (bool, bool), visits: &mut [Visit]) {
    if let Expression::Atom(atom) = *part {
        visits[atom].is_positive |= if_true;
        return;
    }
    let (least, most) = part.bounds();
    let (rises, falls) = (least > 0, most < part.terms().len());
    let of_terms =
        ((rises && if_true) || (falls && if_false), (rises && if_false) || (falls && if_true));
    for term in part.terms() {
        mark_positive(term, of_terms, visits);
    }
}
