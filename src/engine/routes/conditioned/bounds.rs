//! The static bounds under conditions: distances on the map without conditions, added up through
//! the checkpoints in their best order.
//!
//! A *checkpoint* is a place that the conditions may want visited. The graph gets a layer for each
//! subset of them, and a route may end only in a layer that the conditions do not rule out. Nothing
//! else of the conditions is used, and every state of a timed graph counts as open.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;
use petgraph::algo::dijkstra;
use petgraph::graph::NodeIndex;
use petgraph::visit::{EdgeRef, Reversed};

use super::problem::{Problem, Step};
use crate::condition::Expression;
use crate::{Budget, Cost, Result};

/// Dijkstra's algorithm takes about a second for both directions of so many edges.
const MOST_EDGES: u64 = 5_000_000;
const MOST_CHECKPOINTS: usize = 10;

pub(super) struct Bounds {
    /// Layer `n` holds the routes that have visited those of these places whose bits `n` has.
    pub checkpoints: Vec<usize>,
    /// Whether they are all the places with a positive atom, besides those that every route visits.
    pub has_all_checkpoints: bool,
    /// For each layer, whether a route may end in it.
    pub may_end: Vec<bool>,
    /// No route that meets the conditions costs less. It is `Cost::MAX` if there is none.
    pub least: Cost,
    /// For each [row](Problem::row), the least cost from the start, and that to the end.
    behind: Vec<Cost>,
    ahead: Vec<Cost>,
}

impl Bounds {
    pub fn new(problem: &Problem, budget: &Budget) -> Result<Self> {
        budget.phase("bounding");
        let (checkpoints, has_all_checkpoints) = choose_checkpoints(problem);
        let may_end = layers_to_end_in(problem, &checkpoints, budget)?;
        let follow = |layer, _, step: &Step| Some(layer | subset(&checkpoints, &step.places));
        let layers = problem.layered(may_end.len(), follow, |layer| may_end[layer], budget)?;
        let table = |distances: &mut dyn Iterator<Item = (NodeIndex, Cost)>| {
            let mut table = vec![Cost::MAX; layers.graph.node_count()];
            distances.for_each(|(node, distance)| table[node.index()] = distance);
            budget.check().map(|()| table)
        };
        let forwards = dijkstra(&layers.graph, layers.source, None, |edge| *edge.weight());
        let behind = table(&mut forwards.into_iter())?;
        let backwards = dijkstra(Reversed(&layers.graph), layers.sink, None, |edge| *edge.weight());
        let ahead = table(&mut backwards.into_iter())?;
        let least = behind[layers.sink.index()];
        Ok(Self { checkpoints, has_all_checkpoints, may_end, least, behind, ahead })
    }

    /// The costs at which a route within `bound` can be in this row.
    pub fn window(&self, row: usize, bound: Cost) -> Range<Cost> {
        self.behind[row]..bound.saturating_add(1).saturating_sub(self.ahead[row])
    }
}

/// The bits of those `checkpoints` that are among the `places`.
pub(super) fn subset(checkpoints: &[usize], places: &[usize]) -> usize {
    let bits = checkpoints.iter().positions(|checkpoint| places.contains(checkpoint));
    bits.map(|bit| 1 << bit).sum()
}

/// All checkpoints if their layers fit. Otherwise the required ones that lie farthest off the way.
fn choose_checkpoints(problem: &Problem) -> (Vec<usize>, bool) {
    let layers = MOST_EDGES / problem.edges_per_layer().max(1);
    let room = MOST_CHECKPOINTS.min(layers.max(1).ilog2() as usize);
    let positive = problem.visits.iter().filter(|visit| visit.is_positive).map(|visit| visit.place);
    let all = positive.unique().filter(|&place| !problem.is_certain(place)).collect_vec();
    if all.len() <= room {
        return (all, true);
    }
    let mut required = Vec::new();
    let mut pending = problem.conditions.expressions().iter().collect_vec();
    while let Some(condition) = pending.pop() {
        match condition {
            Expression::Atom(atom) => required.push(problem.visits[*atom].place),
            Expression::And(terms) => pending.extend(terms),
            _ => {}
        }
    }
    let detour = |&place: &usize| {
        let (behind, ahead) = problem.graph.given.distances(problem.graph.summary.legs[0], place);
        Reverse(behind.saturating_add(ahead))
    };
    let required = required.into_iter().unique().filter(|&place| !problem.is_certain(place));
    (required.sorted_by_key(detour).take(room).collect(), false)
}

/// For each subset, whether the conditions can hold if just those checkpoints are visited.
fn layers_to_end_in(
    problem: &Problem,
    checkpoints: &[usize],
    budget: &Budget,
) -> Result<Vec<bool>> {
    let bits = problem.visits.iter().map(|it| subset(checkpoints, &[it.place])).collect_vec();
    let has_checkpoint =
        |condition: &&Expression| condition.atoms().iter().any(|&it| bits[it] != 0);
    let concerned = problem.conditions.expressions().iter().filter(has_checkpoint).collect_vec();
    let may_end = |layer: usize| {
        let truth = |atom: usize| match bits[atom] {
            0 => None,
            bit if layer & bit == 0 => Some(false),
            _ => problem.visits[atom].time.is_none().then_some(true),
        };
        budget.check()?;
        Ok(concerned.iter().all(|condition| condition.truth(&truth) != Some(false)))
    };
    (0..1 << checkpoints.len()).map(may_end).collect()
}
