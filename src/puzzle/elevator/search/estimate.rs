//! A lower bound on the steps that remain, which every move changes by exactly one.
//!
//! Each ceiling must be crossed often enough to get the items under it through, given that every
//! ride down carries one back. And a generator can enter a floor of lone microchips only when at
//! most one load of them is left there, so each microchip too many on the top floors has to be
//! carried down and up again. docs/puzzles/elevator.md has the formula.

use super::state::Census;
use crate::puzzle::elevator::Facility;

pub(super) struct Estimate {
    /// A capacity of 1 is relaxed to 2, so that a round trip gains something.
    capacity: usize,
    /// The crossings of a ceiling that it takes to fetch so many items from under it.
    fetch: Vec<usize>,
}

impl Estimate {
    pub fn new(puzzle: &Facility) -> Self {
        let capacity = puzzle.largest_load().max(2);
        let items = 0..=2 * puzzle.pairs.len();
        Self { capacity, fetch: items.map(|items| 2 * items.div_ceil(capacity - 1)).collect() }
    }

    pub fn steps(&self, census: &Census) -> usize {
        // `shares` counts the same crossings unrounded, in units of 1 / (capacity - 1) steps.
        let (mut steps, mut shares, mut under) = (0, 0, 0);
        for floor in 0..census.generators.len() - 1 {
            under += census.generators[floor] + census.microchips[floor];
            let (first_ride, left) = match census.lift <= floor {
                true => (1, under.saturating_sub(self.capacity)),
                false => (0, under),
            };
            steps += first_ride + self.fetch[left];
            shares += first_ride * (self.capacity - 1) + 2 * left;
        }
        match self.clearing_shares(census) {
            0 => steps,
            clearing if self.capacity == 2 => steps + clearing,
            clearing => {
                let least = (shares + clearing).div_ceil(self.capacity - 1);
                steps + least.saturating_sub(steps).next_multiple_of(2)
            }
        }
    }

    /// What it costs to thin out the microchips above the highest generator.
    fn clearing_shares(&self, census: &Census) -> usize {
        let (mut most, mut microchips, mut room) = (0, 0, 0);
        for floor in (0..census.generators.len()).rev() {
            if census.generators[floor] > 0 {
                break;
            }
            microchips += census.microchips[floor];
            room += self.capacity;
            let excess = microchips.saturating_sub(room);
            let shares = if census.lift < floor {
                4 * excess
            } else {
                // The ride down is due anyway, and takes a load along.
                let load = excess.min(self.capacity);
                2 * load.saturating_sub(1) + 4 * (excess - load)
            };
            most = most.max(shares);
        }
        most
    }
}
