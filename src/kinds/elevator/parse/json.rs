//! The JSON form.

use super::limits::{MOST_CAPACITY, limit_floors, limit_pairs};
use crate::input::{Json, Node};
use crate::kinds::elevator::facility::{Facility, KIND, Pair, USUAL_CAPACITY, USUAL_FLOORS};
use crate::kinds::elevator::place::{Floor, Item, Place};
use crate::{Result, Source};

pub(super) fn facility(source: &Source) -> Result<Facility> {
    let json = Json::parse(source)?;
    let root = json
        .root()
        .object("the elevator puzzle", &["puzzle", "floors", "capacity", "elevator", "pairs"])?;
    root.expect_puzzle(KIND)?;
    let mut facility = Facility {
        floors: USUAL_FLOORS,
        capacity: USUAL_CAPACITY,
        start: 0,
        pairs: Vec::new(),
        extra_pairs: 0,
    };
    if let Some(floors) = root.optional("floors") {
        facility.floors = floors.integer("\"floors\"", 1..=i32::MAX.into())?;
        limit_floors(facility.floors).map_err(|error| source.locate(floors.text(), error))?;
    }
    if let Some(capacity) = root.optional("capacity") {
        facility.capacity = capacity.integer("\"capacity\"", 1..=MOST_CAPACITY)?;
    }
    if let Some(start) = root.optional("elevator") {
        facility.start = floor(start, "the elevator's floor", &facility)?;
    }
    let pairs = root.required("pairs")?;
    let entries = pairs.list("\"pairs\"")?;
    limit_pairs(entries.len()).map_err(|error| source.locate(pairs.text(), error))?;
    for entry in entries {
        facility.pairs.push(next_pair(entry, &facility)?);
    }
    Ok(facility)
}

fn floor(node: Node, what: &str, facility: &Facility) -> Result<Floor> {
    Ok(node.integer::<Floor>(what, 1..=facility.floors as i64)? - 1)
}

fn next_pair(entry: Node, facility: &Facility) -> Result<Pair> {
    let object = entry.object("a pair", &["name", "generator", "microchip"])?;
    let name = match object.optional("name") {
        Some(name) => name.string("a pair's name")?.trim().to_owned(),
        None => format!("element{}", facility.pairs.len() + 1),
    };
    if name.is_empty() {
        return Err(entry.error("a pair's name must not be empty"));
    }
    if facility.pairs.iter().any(|pair| pair.name == name) {
        return Err(entry.error(format_args!("two pairs are named \"{name}\"")));
    }
    let [generator, microchip] = Item::BOTH.map(|item| {
        let noun = item.noun();
        let lone = || entry.error(format_args!("{name} has no {noun}; every element needs both"));
        floor(
            object.optional(noun).ok_or_else(lone)?,
            &format!("the floor of the {name} {noun}"),
            facility,
        )
    });
    Ok(Pair { place: Place { generator: generator?, microchip: microchip? }, name })
}
