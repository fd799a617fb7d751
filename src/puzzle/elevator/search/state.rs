//! States up to renaming: the elevator's floor and how many pairs stand in each [`Place`].

use std::hash::Hash;

use smallvec::SmallVec;

use crate::puzzle::elevator::{Floor, Place};

/// A state spelled out, for finding its moves.
pub(super) struct Census {
    pub lift: Floor,
    /// The places that hold a pair, and how many each holds.
    pub groups: Vec<(Place, usize)>,
    pub generators: Vec<usize>,
    pub microchips: Vec<usize>,
}

impl Census {
    pub fn empty(floors: usize) -> Self {
        let none = vec![0; floors];
        Self { lift: 0, groups: Vec::new(), generators: none.clone(), microchips: none }
    }

    pub fn count(&self, place: Place) -> usize {
        self.groups.iter().find(|group| group.0 == place).map_or(0, |group| group.1)
    }

    fn reset(&mut self, lift: Floor) {
        self.lift = lift;
        self.groups.clear();
        self.generators.fill(0);
        self.microchips.fill(0);
    }

    fn add(&mut self, place: Place, pairs: usize) {
        self.groups.push((place, pairs));
        self.generators[place.generator] += pairs;
        self.microchips[place.microchip] += pairs;
    }
}

/// A way to store states compactly. Equal states have equal keys.
pub(super) trait Packing {
    type Key: Clone + Default + Eq + Hash;

    /// About how many bytes a key takes, with what it owns.
    fn key_bytes(&self) -> usize;
    fn with_lift(&self, key: &Self::Key, lift: Floor) -> Self::Key;
    fn add(&self, key: &mut Self::Key, place: Place, pairs: usize);
    fn remove(&self, key: &mut Self::Key, place: Place, pairs: usize);
    fn unpack(&self, key: &Self::Key, census: &mut Census);
}

/// A counter for each place, all in one `u128`, so that a move is a few additions.
pub(super) struct Counters {
    floors: usize,
    counter_bits: u32,
    lift_bits: u32,
    /// For each bit of a key, the place that it counts for and where that counter starts.
    owner: [(u8, u8, u8); 128],
}

impl Counters {
    /// `None` if the counters do not fit. With four floors they do up to 127 pairs.
    pub fn new(floors: usize, pairs: usize) -> Option<Self> {
        let bits = |largest: usize| usize::BITS - largest.leading_zeros();
        let (counter_bits, lift_bits) = (bits(pairs), bits(floors - 1));
        if floors * floors * counter_bits as usize + lift_bits as usize > 128 {
            return None;
        }
        let mut counters = Self { floors, counter_bits, lift_bits, owner: [(0, 0, 0); 128] };
        for place in Place::all(floors) {
            let start = counters.start(place) as usize;
            let owner = (place.generator as u8, place.microchip as u8, start as u8);
            counters.owner[start..][..counter_bits as usize].fill(owner);
        }
        Some(counters)
    }

    fn start(&self, place: Place) -> u32 {
        self.lift_bits
            + (place.generator * self.floors + place.microchip) as u32 * self.counter_bits
    }

    fn lift(&self, key: u128) -> Floor {
        key as usize & ((1 << self.lift_bits) - 1)
    }
}

impl Packing for Counters {
    type Key = u128;

    fn key_bytes(&self) -> usize {
        size_of::<u128>()
    }

    fn with_lift(&self, key: &u128, lift: Floor) -> u128 {
        key ^ (self.lift(*key) ^ lift) as u128
    }

    fn add(&self, key: &mut u128, place: Place, pairs: usize) {
        *key += (pairs as u128) << self.start(place);
    }

    fn remove(&self, key: &mut u128, place: Place, pairs: usize) {
        *key -= (pairs as u128) << self.start(place);
    }

    fn unpack(&self, key: &u128, census: &mut Census) {
        census.reset(self.lift(*key));
        let mut rest = self.with_lift(key, 0);
        while rest != 0 {
            let (generator, microchip, start) = self.owner[rest.ilog2() as usize];
            let pairs = rest >> start;
            rest ^= pairs << start;
            let place = Place { generator: generator.into(), microchip: microchip.into() };
            census.add(place, pairs as usize);
        }
    }
}

/// Only the places in use, in order: for buildings too tall or too full for [`Counters`].
pub(super) struct Listing {
    most_groups: usize,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct List {
    lift: u8,
    /// The generator's floor, the microchip's floor and the number of pairs.
    groups: SmallVec<[(u8, u8, u16); Listing::INLINE]>,
}

impl Listing {
    const INLINE: usize = 8;

    pub fn new(floors: usize, pairs: usize) -> Self {
        // With s floors that hold generators, a safe state uses at most s (floors - s + 1) places.
        Self { most_groups: pairs.min((floors + 1).pow(2) / 4) }
    }
}

impl List {
    fn find(&self, place: Place) -> Result<usize, usize> {
        let floors = (place.generator as u8, place.microchip as u8);
        self.groups.binary_search_by_key(&floors, |group| (group.0, group.1))
    }
}

impl Packing for Listing {
    type Key = List;

    fn key_bytes(&self) -> usize {
        size_of::<List>() + if self.most_groups > Self::INLINE { 8 * self.most_groups } else { 0 }
    }

    fn with_lift(&self, key: &List, lift: Floor) -> List {
        List { lift: lift as u8, groups: key.groups.clone() }
    }

    fn add(&self, key: &mut List, place: Place, pairs: usize) {
        match key.find(place) {
            Ok(at) => key.groups[at].2 += pairs as u16,
            Err(at) => {
                key.groups.insert(at, (place.generator as u8, place.microchip as u8, pairs as u16))
            }
        }
    }

    fn remove(&self, key: &mut List, place: Place, pairs: usize) {
        let at = key.find(place).expect("only pairs that are there can leave");
        key.groups[at].2 -= pairs as u16;
        if key.groups[at].2 == 0 {
            key.groups.remove(at);
        }
    }

    fn unpack(&self, key: &List, census: &mut Census) {
        census.reset(key.lift.into());
        for &(generator, microchip, pairs) in &key.groups {
            let place = Place { generator: generator.into(), microchip: microchip.into() };
            census.add(place, pairs.into());
        }
    }
}
