//! A state is the elevator's floor and how many pairs are in each [`Place`]. Pairs have no names.

use std::hash::Hash;

use smallvec::SmallVec;

use crate::kinds::elevator::facility::{Facility, USUAL_FLOORS};
use crate::kinds::elevator::place::{Floor, Item, Place};

/// A compact representation of a state, in which equal states are equal values.
pub(super) trait State: Clone + Default + Eq + Hash {
    /// A number for each floor. Where that is an array, the loops over floors unroll.
    type PerFloor: AsRef<[usize]> + AsMut<[usize]>;

    fn zeros(floors: usize) -> Self::PerFloor;
    fn elevator(&self) -> Floor;
    fn with_elevator(&self, floor: Floor) -> Self;
    fn count(&self, place: Place) -> usize;
    fn add(&mut self, place: Place, pairs: isize);
    /// The *groups*: each place that holds a pair, in ascending order, with how many it holds.
    fn groups(&self) -> impl Iterator<Item = (Place, usize)>;

    /// The groups that have `item` on `floor`.
    fn groups_with(&self, item: Item, floor: Floor) -> impl Iterator<Item = (Place, usize)> {
        self.groups().filter(move |group| group.0.floor(item) == floor)
    }

    /// About how many bytes it takes, on the heap too.
    fn bytes(&self) -> usize {
        size_of::<Self>()
    }

    fn at_start(facility: &Facility) -> Self {
        let mut state = Self::default().with_elevator(facility.start);
        facility.places().for_each(|place| state.add(place, 1));
        state
    }
}

/// A state of the usual four floors. With a byte for each place, a move is a few additions.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(Rust, packed(4))]
pub(super) struct Packed {
    counts: u128,
    /// A bit for each place that holds a pair.
    in_use: u16,
    elevator: u16,
}

impl Packed {
    pub fn fits(facility: &Facility) -> bool {
        facility.floors == USUAL_FLOORS && facility.pairs.len() <= u8::MAX.into()
    }

    fn index(place: Place) -> usize {
        place.generator * USUAL_FLOORS + place.microchip
    }

    fn groups_among(self, places: u16) -> impl Iterator<Item = (Place, usize)> {
        let mut rest = self.in_use & places;
        std::iter::from_fn(move || {
            let index = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            let place = Place { generator: index / USUAL_FLOORS, microchip: index % USUAL_FLOORS };
            Some((place, self.count(place)))
        })
    }
}

impl State for Packed {
    type PerFloor = [usize; USUAL_FLOORS];

    fn zeros(_: usize) -> Self::PerFloor {
        [0; USUAL_FLOORS]
    }

    fn elevator(&self) -> Floor {
        self.elevator.into()
    }

    fn with_elevator(&self, floor: Floor) -> Self {
        Self { elevator: floor as u16, ..*self }
    }

    fn count(&self, place: Place) -> usize {
        ((self.counts >> (8 * Self::index(place))) as u8).into()
    }

    fn add(&mut self, place: Place, pairs: isize) {
        let (index, is_used) = (Self::index(place), self.count(place) as isize + pairs > 0);
        self.counts = self.counts.wrapping_add_signed((pairs as i128) << (8 * index));
        self.in_use = self.in_use & !(1 << index) | u16::from(is_used) << index;
    }

    fn groups(&self) -> impl Iterator<Item = (Place, usize)> {
        self.groups_among(u16::MAX)
    }

    fn groups_with(&self, item: Item, floor: Floor) -> impl Iterator<Item = (Place, usize)> {
        self.groups_among(match item {
            Item::Generator => 0b1111 << (USUAL_FLOORS * floor),
            Item::Microchip => 0b0001_0001_0001_0001 << floor,
        })
    }
}

/// A state of any building, which lists only the places in use, in order.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Sparse {
    /// The floors of the generator and the microchip, and the number of pairs.
    groups: SmallVec<[([u8; 2], u16); 8]>,
    elevator: Floor,
}

impl Sparse {
    fn floors(place: Place) -> [u8; 2] {
        [place.generator as u8, place.microchip as u8]
    }

    fn find(&self, place: Place) -> Result<usize, usize> {
        self.groups.binary_search_by_key(&Self::floors(place), |group| group.0)
    }
}

impl State for Sparse {
    type PerFloor = Vec<usize>;

    fn zeros(floors: usize) -> Vec<usize> {
        vec![0; floors]
    }

    fn elevator(&self) -> Floor {
        self.elevator
    }

    fn with_elevator(&self, elevator: Floor) -> Self {
        Self { elevator, groups: SmallVec::from_slice(&self.groups) }
    }

    fn count(&self, place: Place) -> usize {
        self.find(place).map_or(0, |at| self.groups[at].1.into())
    }

    fn add(&mut self, place: Place, pairs: isize) {
        let count = self.count(place).strict_add_signed(pairs) as u16;
        match self.find(place) {
            Ok(at) if count == 0 => _ = self.groups.remove(at),
            Ok(at) => self.groups[at].1 = count,
            Err(at) => self.groups.insert(at, (Self::floors(place), count)),
        }
    }

    fn groups(&self) -> impl Iterator<Item = (Place, usize)> {
        self.groups.iter().map(|&([generator, microchip], pairs)| {
            (Place { generator: generator.into(), microchip: microchip.into() }, pairs.into())
        })
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + if self.groups.spilled() { 8 * self.groups.len() } else { 0 }
    }
}
