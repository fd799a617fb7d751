//! Plans, and how the engines, for which pairs have no names, turn their steps into one.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use super::facility::{Facility, Pair};
use super::place::{Floor, Halves, Item, Place};
use crate::{Error, Result};

/// The `solution` of a result.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub(super) steps: Vec<Step>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Step {
    /// The floor, counted from 1.
    pub to: i64,
    #[serde(serialize_with = "write_labels", deserialize_with = "read_labels")]
    pub carry: Labels,
}

/// The names in a load are shared, because copying them would take as long as the search.
type Labels = SmallVec<[Arc<str>; 2]>;

fn write_labels<S: Serializer>(labels: &Labels, out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(labels.iter().map(|label| &**label))
}

fn read_labels<'a, D: Deserializer<'a>>(input: D) -> Result<Labels, D::Error> {
    Ok(Vec::<String>::deserialize(input)?.into_iter().map(Arc::from).collect())
}

/// Builds a plan step by step, and keeps track of where each pair is.
pub(super) struct PlanBuilder<'a> {
    facility: &'a Facility,
    labels: Vec<[Arc<str>; 2]>,
    places: Vec<Place>,
    elevator: Floor,
    plan: Plan,
}

impl<'a> PlanBuilder<'a> {
    pub fn new(facility: &'a Facility) -> Self {
        let labels_of = |pair: &Pair| Item::BOTH.map(|item| pair.label(item).into());
        let labels = facility.pairs.iter().map(labels_of).collect();
        let places = facility.places().collect();
        Self { facility, labels, places, elevator: facility.start, plan: Plan::default() }
    }

    pub fn reserve(&mut self, steps: usize) {
        self.plan.steps.reserve(steps);
    }

    /// Where each pair is by now.
    pub fn places(&self) -> &[Place] {
        &self.places
    }

    /// Makes a step of another plan, which is valid and has had the same steps so far.
    pub fn repeat(&mut self, step: &Step) {
        self.begin_step(step.to as Floor - 1);
        for pair in 0..self.places.len() {
            for (item, halves) in Item::BOTH.into_iter().zip(Halves::ALL) {
                if step.carry.contains(&self.labels[pair][item as usize]) {
                    self.carry(pair, halves);
                }
            }
        }
    }

    pub fn is_done(&self) -> bool {
        self.places.iter().all(|&place| place == Place::together(self.facility.top()))
    }

    /// Begins a step to `floor`, and returns the floor that it leaves.
    pub fn begin_step(&mut self, floor: Floor) -> Floor {
        self.plan.steps.push(Step { to: floor as i64 + 1, carry: Labels::new() });
        std::mem::replace(&mut self.elevator, floor)
    }

    /// Adds `halves` of this pair to the load of the current step.
    pub fn carry(&mut self, pair: usize, halves: Halves) {
        self.places[pair] = self.places[pair].after(halves, self.elevator);
        let step = self.plan.steps.last_mut().expect("a step has begun");
        for &item in halves.items() {
            step.carry.push(self.labels[pair][item as usize].clone());
        }
    }

    /// Adds `halves` of any pair in `place` to the load of the current step.
    pub fn carry_any(&mut self, place: Place, halves: Halves) -> Result<()> {
        let Some(pair) = self.places.iter().position(|&other| other == place) else {
            let step = self.plan.steps.len();
            return Err(Error::wrong(format!("step {step} carries an item that is not there")));
        };
        self.carry(pair, halves);
        Ok(())
    }

    pub fn finish(self) -> Plan {
        self.plan
    }
}
