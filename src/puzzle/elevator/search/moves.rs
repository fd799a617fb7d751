//! The safe moves of a safe state, built directly rather than tried and tested.
//!
//! On a floor with generators every microchip has its own. So a load is either microchips alone,
//! or generators, some of them with their microchips; and what fries depends only on which of the
//! two floors hold generators.

use smallvec::SmallVec;

use super::estimate::Estimate;
use super::state::{Census, Packing};
use crate::puzzle::elevator::{Facility, Floor, Part, Place};

/// Pairs that may each send the same part along.
#[derive(Clone, Copy)]
struct Offer {
    from: Place,
    to: Place,
    pairs: usize,
}

/// The offers for one ride, and how many pairs they hold together.
#[derive(Default)]
struct Offers {
    list: SmallVec<[Offer; 4]>,
    pairs: usize,
}

pub(super) struct Moves<P> {
    pub packing: P,
    estimate: Estimate,
    capacity: usize,
    census: Census,
}

impl<P: Packing> Moves<P> {
    pub fn new(puzzle: &Facility, packing: P) -> Self {
        let (estimate, census) = (Estimate::new(puzzle), Census::empty(puzzle.floors));
        Self { packing, estimate, capacity: puzzle.largest_load(), census }
    }

    pub fn estimate(&mut self, key: &P::Key) -> usize {
        self.packing.unpack(key, &mut self.census);
        self.estimate.steps(&self.census)
    }

    /// Appends the neighbours of `key` whose estimate is `wanted`, the most promising last.
    pub fn neighbours(&mut self, key: &P::Key, wanted: usize, found: &mut Vec<P::Key>) {
        self.packing.unpack(key, &mut self.census);
        let from = self.census.lift;
        for to in [from.wrapping_sub(1), from + 1] {
            if to < self.census.generators.len() {
                let key = self.packing.with_lift(key, to);
                self.carry_microchips(&key, to, wanted, found);
                self.carry_generators(&key, to, wanted, found);
            }
        }
    }

    fn carry_microchips(
        &mut self,
        key: &P::Key,
        to: Floor,
        wanted: usize,
        found: &mut Vec<P::Key>,
    ) {
        let from = self.census.lift;
        let harmless = self.census.generators[to] == 0;
        let offers = self.offers(Part::Microchip, to, |place| {
            place.microchip == from && (harmless || place.generator == to)
        });
        for microchips in 1..=offers.pairs.min(self.capacity) {
            if self.estimate_after(to, 0, microchips) == wanted {
                self.choose(key.clone(), &offers.list, offers.pairs, microchips, found);
            }
        }
    }

    fn carry_generators(
        &mut self,
        key: &P::Key,
        to: Floor,
        wanted: usize,
        found: &mut Vec<P::Key>,
    ) {
        let from = self.census.lift;
        let present = self.census.generators[from];
        // Lone microchips on the far floor all need their generators to come.
        let awaited = if self.census.generators[to] == 0 { self.census.microchips[to] } else { 0 };
        let meeting = Place { generator: from, microchip: to };
        if present == 0
            || awaited > self.capacity
            || (awaited > 0 && self.census.count(meeting) < awaited)
        {
            return;
        }
        let together = Place { generator: from, microchip: from };
        let couples = self.census.microchips[from];
        let free = self.offers(Part::Generator, to, |place| {
            place.generator == from && place != together && place != meeting
        });
        let mut key = key.clone();
        self.carry(&mut key, meeting, Part::Generator, to, awaited);

        for whole in 0..=couples.min((self.capacity - awaited) / 2) {
            if whole > 0 {
                self.carry(&mut key, together, Part::Both, to, 1);
            }
            let due = awaited + whole;
            for more in usize::from(due == 0)..=free.pairs.min(self.capacity - due - whole) {
                if self.estimate_after(to, due + more, whole) == wanted {
                    self.choose(key.clone(), &free.list, free.pairs, more, found);
                }
            }
            // A generator may leave its microchip only if all the others leave too.
            if whole < couples
                && present + whole <= self.capacity
                && self.estimate_after(to, present, whole) == wanted
            {
                let mut key = key.clone();
                self.carry(&mut key, together, Part::Generator, to, couples - whole);
                self.choose(key, &free.list, free.pairs, free.pairs, found);
            }
        }
    }

    fn offers(&self, part: Part, to: Floor, may_ride: impl Fn(Place) -> bool) -> Offers {
        let mut offers = Offers::default();
        for &(from, pairs) in self.census.groups.iter().filter(|group| may_ride(group.0)) {
            offers.list.push(Offer { from, to: from.after(part, to), pairs });
            offers.pairs += pairs;
        }
        offers
    }

    fn carry(&self, key: &mut P::Key, from: Place, part: Part, to: Floor, pairs: usize) {
        if pairs > 0 {
            self.packing.remove(key, from, pairs);
            self.packing.add(key, from.after(part, to), pairs);
        }
    }

    /// Appends every way to take `load` pairs from `offers`, which hold `offered` in all.
    fn choose(
        &self,
        mut key: P::Key,
        offers: &[Offer],
        offered: usize,
        load: usize,
        found: &mut Vec<P::Key>,
    ) {
        let Some((first, others)) = offers.split_first().filter(|_| load > 0) else {
            return found.push(key);
        };
        let elsewhere = offered - first.pairs;
        for taken in 0..=load.min(first.pairs) {
            if taken > 0 {
                self.packing.remove(&mut key, first.from, 1);
                self.packing.add(&mut key, first.to, 1);
            }
            if load - taken <= elsewhere {
                self.choose(key.clone(), others, elsewhere, load - taken, found);
            }
        }
    }

    fn estimate_after(&mut self, to: Floor, generators: usize, microchips: usize) -> usize {
        let ride = |census: &mut Census, to: Floor| {
            census.generators[census.lift] -= generators;
            census.microchips[census.lift] -= microchips;
            census.lift = to;
            census.generators[to] += generators;
            census.microchips[to] += microchips;
        };
        let from = self.census.lift;
        ride(&mut self.census, to);
        let steps = self.estimate.steps(&self.census);
        ride(&mut self.census, from);
        steps
    }
}
