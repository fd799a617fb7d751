//! An admissible heuristic: a lower bound on the steps that remain.
//!
//! Each ceiling must be crossed often enough to get the items under it through, given that every
//! step down carries one back. Microchips above the highest generator block its way, and moving
//! them takes *slack*: steps that are too full going down or too empty going up. With a capacity of
//! C, each unit of slack at a ceiling adds 2 / (C − 1) crossings of it. The heuristic is the
//! crossings plus the steps for the most slack that either of two bounds gives any top floors.
//!
//! encodings/elevator.md defines the terms, and proves the crossings and the first bound, which is
//! in `shared_bound`. The second belongs to the search alone.
//!
//! # The entry bound
//!
//! In effect, a floor that generators must enter has room for only C − 1 lone microchips, not C.
//!
//! **Claim.** Let there be more than C pairs, and let the top m floors hold no generator and c
//! microchips. Let e be 1 if the elevator is in those floors, else 0. Then in any plan the steps
//! to, from and within those floors use a slack of at least c − e − (C − 1) m. They use C − 1 more
//! if e = 0 and the lowest of them holds more than C microchips. For example, with C = 2, four lone
//! microchips on floor 3 of 4 and the elevator below, that is 4 − 2 + 1 = 3, or six steps. The
//! shared bound gives 0.
//!
//! **Proof**, by induction on the length of the plan. For m = 0 there is nothing to show. Until a
//! generator enters the m floors, c − e changes only when k microchips are carried in, which raises
//! it by k − 1, or out, which lowers it by k − 1, the slack of that step. If the lowest floor f
//! holds more than C, no generator can enter it, so the first step in carries only microchips: it
//! uses C − k and raises c − e by k − 1, which together is the C − 1 more.
//!
//! Now take the step that brings the first generators to f. Each of the j microchips there must
//! meet its own, so j ≤ C. Let b be the bound for the m − 1 floors above, with the elevator under
//! them. If j < C, then b is at least the bound for m floors. If j = C, we need one more than b.
//! Floor f now holds C whole pairs and nothing else, and some generator is still below. The next
//! step goes:
//!
//! - Down with several items. That uses at least 1, and b stands.
//! - Down with one item. It is a microchip, since a generator would leave its own to be fried. The
//!   generators below can never share a floor with it, so they cannot get past it, and no other
//!   microchip below may come to f. So the next step to f carries it alone and uses C − 1, and b
//!   stands.
//! - Up with k microchips. That uses C − k, and the bound above rises by k − 1.
//! - Up with a generator. The floor above holds none of its microchips, so it must be empty. The
//!   bound for the m − 2 floors over that one is then b + C − 1.

use super::state::State;
use crate::kinds::elevator::facility::Facility;
use crate::kinds::elevator::place::Floor;
use crate::kinds::elevator::shared_bound::slack_to_unblock;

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
    uses_entry_bound: bool,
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
            uses_entry_bound: facility.pairs.len() > capacity,
            elevator: 0,
            generators: zeros(),
            microchips: zeros(),
            under: zeros(),
            crossings: 0,
            scaled: 0,
        }
    }

    pub fn without_entry_bound(self) -> Self {
        Self { uses_entry_bound: false, ..self }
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

    /// The most slack that either bound demands of any run of top floors without a generator.
    #[inline(always)]
    fn slack_after(&self, load: Load) -> usize {
        let (capacity, mut microchips, mut slack) = (self.capacity as i64, 0, 0);
        for (floor, floors) in (1..self.floors()).rev().zip(1..) {
            let gain = i64::from(floor == load.to) - i64::from(floor == self.elevator);
            if self.generators(floor) as i64 + gain * load.generators as i64 > 0 {
                break;
            }
            let here = self.microchips(floor) as i64 + gain * load.microchips as i64;
            microchips += here;
            let elevator_is_there = load.to >= floor;
            let excess = microchips - capacity * floors;
            slack = slack.max(slack_to_unblock(excess, capacity, elevator_is_there));
            if self.uses_entry_bound {
                let entry = if here > capacity { capacity - 1 } else { 0 };
                slack = slack.max(excess + floors + if elevator_is_there { -1 } else { entry });
            }
        }
        slack as usize
    }
}
