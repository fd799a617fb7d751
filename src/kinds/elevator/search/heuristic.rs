//! An admissible heuristic: a lower bound on the steps that remain.
//!
//! Each ceiling must be crossed often enough to get the items under it through, given that every
//! step down carries one back. Microchips above the highest generator block its way, and moving
//! them takes *slack*: steps that are too full going down or too empty going up. With a capacity of
//! C, each unit of slack at a ceiling adds 2 / (C − 1) crossings of it. The heuristic is the
//! crossings plus the steps for the most slack that any top floors need. encodings/elevator.md
//! proves both parts.

use super::state::State;
use crate::kinds::elevator::facility::Facility;
use crate::kinds::elevator::place::Floor;
use crate::kinds::elevator::shared_bound::TopFloors;

/// How many generators and microchips a step carries, and to which floor.
#[derive(Clone, Copy)]
pub(super) struct Load {
    pub to: Floor,
    pub generators: usize,
    pub microchips: usize,
}

/// The counts of one state by floor, from which the heuristic of each successor follows quickly.
pub(super) struct Heuristic<S: State> {
    /// A capacity of 1 counts as 2, so that a round trip gains something. That only adds plans.
    capacity: usize,
    /// Whether to use the weak form of the bound on slack.
    is_weak: bool,
    elevator: Floor,
    generators: S::PerFloor,
    microchips: S::PerFloor,
    /// For each ceiling, the items under it.
    under: S::PerFloor,
    /// The crossings that all ceilings need, rounded up at each ceiling.
    crossings: usize,
    /// The same without rounding, multiplied by `capacity - 1` to make it a whole number.
    scaled: usize,
}

impl<S: State> Heuristic<S> {
    pub fn new(facility: &Facility) -> Self {
        let (capacity, zeros) = (facility.largest_load().max(2), || S::zeros(facility.floors));
        Self {
            capacity,
            is_weak: facility.pairs.len() <= capacity,
            elevator: 0,
            generators: zeros(),
            microchips: zeros(),
            under: zeros(),
            crossings: 0,
            scaled: 0,
        }
    }

    pub fn weakened(self) -> Self {
        Self { is_weak: true, ..self }
    }

    pub fn floors(&self) -> usize {
        self.under.as_ref().len()
    }

    pub fn generators(&self, floor: Floor) -> usize {
        self.generators.as_ref()[floor]
    }

    pub fn microchips(&self, floor: Floor) -> usize {
        self.microchips.as_ref()[floor]
    }

    /// Makes `state` the one that the other methods speak of.
    pub fn count(&mut self, state: &S) {
        self.generators.as_mut().fill(0);
        self.microchips.as_mut().fill(0);
        for (place, pairs) in state.groups() {
            self.generators.as_mut()[place.generator] += pairs;
            self.microchips.as_mut()[place.microchip] += pairs;
        }
        (self.elevator, self.crossings, self.scaled) = (state.elevator(), 0, 0);
        let mut under = 0;
        for ceiling in 0..self.floors() - 1 {
            under += self.generators(ceiling) + self.microchips(ceiling);
            self.under.as_mut()[ceiling] = under;
            let (crossings, scaled) = self.cross(under, self.elevator <= ceiling);
            self.crossings += crossings;
            self.scaled += scaled;
        }
    }

    /// The heuristic of the state itself.
    pub fn steps(&self) -> usize {
        let stay = Load { to: self.elevator, generators: 0, microchips: 0 };
        self.with_slack(self.crossings, self.scaled, stay)
    }

    /// The heuristic after carrying `load`, unless it is over `most`.
    #[inline(always)]
    pub fn steps_after(&self, load: Load, most: usize) -> Option<usize> {
        let (items, goes_up) = (load.generators + load.microchips, load.to > self.elevator);
        let under = self.under.as_ref()[load.to.min(self.elevator)];
        let before = self.cross(under, goes_up);
        let after = self.cross(if goes_up { under - items } else { under + items }, !goes_up);
        let crossings = Some(self.crossings - before.0 + after.0).filter(|&steps| steps <= most)?;
        let steps = self.with_slack(crossings, self.scaled - before.1 + after.1, load);
        (steps <= most).then_some(steps)
    }

    /// The crossings that a ceiling with so many items under it needs: rounded, and scaled.
    #[inline(always)]
    fn cross(&self, under: usize, elevator_is_under: bool) -> (usize, usize) {
        let (first_step, gain) = (usize::from(elevator_is_under), self.capacity - 1);
        let left = under.saturating_sub(first_step * self.capacity);
        (first_step + 2 * self.round_trips(left), first_step * gain + 2 * left)
    }

    #[inline(always)]
    fn round_trips(&self, items: usize) -> usize {
        // This spares the usual capacity a division. The compiler would optimise `== 2` away.
        if self.capacity <= 2 { items } else { items.div_ceil(self.capacity - 1) }
    }

    /// The `crossings`, plus the round trips that the slack after `load` adds to them.
    #[inline(always)]
    fn with_slack(&self, crossings: usize, scaled: usize, load: Load) -> usize {
        let steps = self.round_trips(scaled + 2 * self.slack_after(load));
        crossings + steps.saturating_sub(crossings).next_multiple_of(2)
    }

    /// The most slack that any top floors without a generator need after `load`.
    #[inline(always)]
    fn slack_after(&self, load: Load) -> usize {
        let (capacity, mut top, mut slack) = (self.capacity as i64, TopFloors::default(), 0);
        for floor in (1..self.floors()).rev() {
            let gain = i64::from(floor == load.to) - i64::from(floor == self.elevator);
            if self.generators(floor) as i64 + gain * load.generators as i64 > 0 {
                break;
            }
            let microchips = self.microchips(floor) as i64 + gain * load.microchips as i64;
            top = top.and_below(microchips, floor == load.to);
            slack = slack.max(if self.is_weak {
                top.weak_slack(capacity)
            } else {
                top.slack(capacity)
            });
        }
        slack as usize
    }
}
