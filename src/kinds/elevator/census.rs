//! A state without the names of the pairs, and a graph of such states.
//!
//! No rule depends on a name, so the best plans pass through few of these. An edge between two
//! stands for every choice of named pairs that makes the one from the other.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::check::replay;
use super::facility::Facility;
use super::place::{Floor, Halves, Place};
use super::plan::Plan;
use crate::puzzle::{RouteGraph, State};
use crate::{Budget, Cost, Result};

/// The elevator's floor, and how many pairs are in each place.
pub(super) struct Census {
    pub elevator: Floor,
    /// The places that hold a pair, in ascending order, with how many.
    pub groups: Vec<(Place, usize)>,
}

impl Census {
    pub fn of(elevator: Floor, places: impl Iterator<Item = Place>) -> Self {
        let groups = places.sorted().dedup_with_count().map(|(pairs, place)| (place, pairs));
        Self { elevator, groups: groups.collect() }
    }

    /// The census at the start and after each step of a plan, which must be valid.
    pub fn along(facility: &Facility, plan: &Plan) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        replay(facility, plan, |elevator, pairs| {
            let places = pairs.iter().map(|&[generator, microchip]| Place { generator, microchip });
            all.push(Self::of(elevator, places));
        })?;
        Ok(all)
    }

    /// As a position of [`Routes`](crate::puzzle::Routes).
    pub fn position(&self) -> State {
        let groups = self.groups.iter().map(|&(it, pairs)| [it.generator, it.microchip, pairs]);
        [self.elevator].into_iter().chain(groups.flatten()).map(|number| number as u32).collect()
    }

    pub fn at(position: &[u32]) -> Self {
        let numbers = position[1..].iter().map(|&number| number as usize).tuples();
        let groups =
            numbers.map(|(generator, microchip, pairs)| (Place { generator, microchip }, pairs));
        Self { elevator: position[0] as Floor, groups: groups.collect() }
    }

    pub fn count(&self, place: Place) -> usize {
        let found = self.groups.binary_search_by_key(&place, |group| group.0);
        found.map_or(0, |index| self.groups[index].1)
    }

    /// What the safe step to `after` carries: which halves of how many pairs from each place. No
    /// place both gains and loses pairs in a safe step, so the differences tell.
    pub fn load_to(&self, after: &Self) -> Vec<(Place, Halves, usize)> {
        let mut load = Vec::new();
        for &(place, pairs) in &self.groups {
            let mut gone = pairs.saturating_sub(after.count(place));
            for halves in Halves::ALL.into_iter().filter(|&it| place.has(it, self.elevator)) {
                let target = place.after(halves, after.elevator);
                let moved = gone.min(after.count(target).saturating_sub(self.count(target)));
                if moved > 0 {
                    load.push((place, halves, moved));
                    gone -= moved;
                }
            }
        }
        load
    }
}

/// Builds the graph of the plans of one length.
pub(super) struct PlanGraph<'a> {
    pub graph: RouteGraph,
    numbers: FxHashMap<State, usize>,
    steps: Cost,
    budget: &'a Budget,
}

impl<'a> PlanGraph<'a> {
    /// For plans of so many `steps`, the fewest possible. Node 0 is the start.
    pub fn new(facility: &Facility, steps: Cost, budget: &'a Budget) -> Result<Self> {
        let mut plans =
            Self { graph: RouteGraph::default(), numbers: FxHashMap::default(), steps, budget };
        plans.node(&Census::of(facility.start, facility.places()), 0)?;
        Ok(plans)
    }

    /// The node of a census after `step`, unless it came up after another. A best plan takes the
    /// shortest way to each census. After the last step, everything must be on the top floor.
    pub fn node(&mut self, census: &Census, step: Cost) -> Result<Option<usize>> {
        let position = census.position();
        if let Some(&node) = self.numbers.get(&position) {
            return Ok((self.graph.nodes[node].cost == step).then_some(node));
        }
        let node = self.graph.add(position.clone(), step, step == self.steps, self.budget)?;
        self.numbers.insert(position, node);
        Ok(Some(node))
    }
}
