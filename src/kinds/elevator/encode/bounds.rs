//! Bounds that follow from counting alone. encodings/elevator.md has the proofs.
//!
//! A *ceiling* is the boundary between two floors, numbered as the floor under it. The *distance*
//! is the sum, over all items, of the floors between the item and the top. An ideal step goes up
//! full or down with one item, and a step's *slack* is the number of items by which it misses that.

use std::ops::RangeInclusive;

use crate::Cost;
use crate::kinds::elevator::facility::Facility;
use crate::kinds::elevator::place::{Floor, Item, Place};
use crate::kinds::elevator::shared_bound::TopFloors;
use crate::puzzle::StaticBound;

/// How many pairs start in a place that passes `test`.
pub(super) fn pairs_where(facility: &Facility, test: impl Fn(Place) -> bool) -> i64 {
    facility.places().filter(|&place| test(place)).count() as i64
}

fn items_under(facility: &Facility, ceiling: Floor) -> i64 {
    Item::BOTH.iter().map(|&item| pairs_where(facility, |place| place.floor(item) <= ceiling)).sum()
}

/// The textbook encoding gets only the weak form of the bound on blocking microchips.
pub(super) fn static_bound(facility: &Facility, is_textbook: bool) -> StaticBound {
    if let Some(reason) = facility.unsafe_start() {
        return StaticBound::Unsolvable(reason);
    }
    if facility.is_done() {
        return StaticBound::AtLeast(0);
    }
    let here = facility.start;
    if pairs_where(facility, |place| place.generator == here || place.microchip == here) == 0 {
        let floor = facility.start + 1;
        return StaticBound::Unsolvable(format!(
            "the elevator cannot move empty, and there is nothing on floor {floor}"
        ));
    }
    let capacity = facility.largest_load() as i64;
    let gain_per_round_trip = (capacity as Cost - 1).max(1);
    let mut steps = 0;
    for ceiling in 0..facility.top() {
        let first_step = i64::from(facility.start <= ceiling);
        let left = (items_under(facility, ceiling) - first_step * capacity).max(0);
        if capacity == 1 && left > 0 {
            return StaticBound::Unsolvable(format!(
                "with a capacity of 1, every step down undoes a step up, so the items under floor {} cannot all get there",
                ceiling + 2
            ));
        }
        steps += first_step as Cost + 2 * (left as Cost).div_ceil(gain_per_round_trip);
    }
    // Each further round trip adds its gain to the slack that a plan has.
    let available = Horizon::at_most(facility, steps).map_or(0, |horizon| horizon.slack);
    let missing = (needed_slack(facility, is_textbook) - available).max(0) as Cost;
    StaticBound::AtLeast(steps + 2 * missing.div_ceil(gain_per_round_trip))
}

/// The most slack that any top floors without a generator need.
fn needed_slack(facility: &Facility, is_weak: bool) -> i64 {
    let capacity = facility.largest_load() as i64;
    if facility.pairs.len() as i64 <= capacity {
        return 0;
    }
    let highest_generator = facility.places().map(|place| place.generator).max().unwrap_or(0);
    let (mut top, mut slack) = (TopFloors::default(), 0);
    for floor in (highest_generator + 1..facility.floors).rev() {
        let microchips = pairs_where(facility, |place| place.microchip == floor);
        top = top.and_below(microchips, floor == facility.start);
        slack = slack.max(if is_weak { top.weak_slack(capacity) } else { top.slack(capacity) });
    }
    slack
}

/// An exact number of steps that ends on the top floor, and the bounds on a plan of that length.
pub(super) struct Horizon {
    pub steps: usize,
    /// The total slack of any plan of this length. If it is negative, no plan is this short.
    pub slack: i64,
    pub capacity: i64,
    pub pairs: i64,
    start: Floor,
    top: Floor,
    distance: i64,
}

impl Horizon {
    /// The longest horizon within `bound`. Any shorter plan can be padded to it, by carrying a
    /// microchip down and up again.
    pub fn at_most(facility: &Facility, bound: Cost) -> Option<Self> {
        let climb = facility.top() - facility.start;
        // The cap only prevents overflow: a formula near it is far over the size limit.
        let detours = (bound.min(1 << 31) as usize).checked_sub(climb)? / 2;
        let mut horizon = Self {
            steps: climb + 2 * detours,
            slack: 0,
            capacity: facility.largest_load() as i64,
            pairs: facility.pairs.len() as i64,
            start: facility.start,
            top: facility.top(),
            distance: (0..facility.top()).map(|ceiling| items_under(facility, ceiling)).sum(),
        };
        horizon.slack = -horizon.ideal_distance(horizon.steps, horizon.top);
        (horizon.steps > 0).then_some(horizon)
    }

    pub fn floors(&self) -> usize {
        self.top + 1
    }

    /// Whether there is so little slack that counting it helps the solver.
    pub fn is_tight(&self) -> bool {
        self.slack <= (2 * self.pairs + self.capacity) * self.floors() as i64
    }

    /// About how many items can have entered or left a floor by the end of `step`.
    pub fn moved(&self, floor: Floor, step: usize) -> i64 {
        let last = step.min((self.steps + floor + 1).saturating_sub(self.top));
        let steps = last.saturating_sub(floor.abs_diff(self.start).saturating_sub(1));
        (self.capacity * steps as i64).min(2 * self.pairs)
    }

    /// The floors where the elevator can be after `step`.
    pub fn stops(&self, step: usize) -> impl Iterator<Item = Floor> + Clone {
        (0..=self.top).filter(move |&floor| {
            (floor + self.start + step).is_multiple_of(2)
                && floor.abs_diff(self.start) <= step
                && self.top - floor <= self.steps - step
        })
    }

    /// The distance after `step` with the elevator on `floor`, if no slack has been used.
    pub fn ideal_distance(&self, step: usize, floor: Floor) -> i64 {
        let ups = ((step + floor - self.start) / 2) as i64;
        self.distance - self.capacity * ups + (step as i64 - ups)
    }

    /// The distances that a plan can have after `step`.
    pub fn distances(&self, step: usize) -> RangeInclusive<i64> {
        let distances = self.stops(step).map(|floor| self.ideal_distance(step, floor));
        distances.clone().min().unwrap_or(0).max(0)..=distances.max().unwrap_or(0) + self.slack
    }

    /// How many items can be under each ceiling after `step`. These numbers ascend, and their sum
    /// is the distance.
    pub fn items_under(&self, step: usize) -> Vec<RangeInclusive<i64>> {
        let (least, most) = self.distances(step).into_inner();
        let highs: Vec<i64> = (0..self.top)
            .map(|ceiling| (most / (self.top - ceiling) as i64).min(2 * self.pairs))
            .collect();
        let low = |ceiling: Floor| {
            (least - highs[ceiling + 1..].iter().sum::<i64>()).max(0) / (ceiling as i64 + 1)
        };
        (0..self.top).map(|ceiling| low(ceiling)..=highs[ceiling]).collect()
    }
}
