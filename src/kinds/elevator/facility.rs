//! The puzzle: a building, its elevator and its pairs.

use super::place::{Floor, Item, Place};

pub(super) const KIND: &str = "elevator";
pub(super) const USUAL_FLOORS: usize = 4;
pub(super) const USUAL_CAPACITY: usize = 2;

#[derive(Clone, Debug)]
pub(super) struct Pair {
    pub name: String,
    pub place: Place,
}

impl Pair {
    /// The name of one half in a plan, such as `cobalt generator`.
    pub fn label(&self, item: Item) -> String {
        [&self.name, " ", item.noun()].concat()
    }
}

/// The building at the start.
#[derive(Clone, Debug)]
pub(crate) struct Facility {
    pub(super) floors: usize,
    pub(super) capacity: usize,
    pub(super) start: Floor,
    pub(super) pairs: Vec<Pair>,
    /// How many of the pairs, the last ones, come from `extra_pairs` and not from the file.
    pub(super) extra_pairs: usize,
}

impl Facility {
    pub(super) fn top(&self) -> Floor {
        self.floors - 1
    }

    /// The capacity, or the number of items if that is less.
    pub(super) fn largest_load(&self) -> usize {
        self.capacity.min(2 * self.pairs.len())
    }

    pub(super) fn places(&self) -> impl Iterator<Item = Place> + Clone {
        self.pairs.iter().map(|pair| pair.place)
    }

    pub(super) fn is_done(&self) -> bool {
        self.places().all(|place| place == Place::together(self.top()))
    }

    /// If the start already fries a microchip, says which one.
    pub(super) fn unsafe_start(&self) -> Option<String> {
        let mut generator_on = vec![None; self.floors];
        for pair in self.pairs.iter().rev() {
            generator_on[pair.place.generator] = Some(pair);
        }
        self.pairs.iter().filter(|pair| pair.place.is_split()).find_map(|pair| {
            let floor = pair.place.microchip;
            let generator = generator_on[floor]?.label(Item::Generator);
            let microchip = pair.label(Item::Microchip);
            Some(format!(
                "at the start, the {generator} fries the {microchip} on floor {}",
                floor + 1
            ))
        })
    }
}
