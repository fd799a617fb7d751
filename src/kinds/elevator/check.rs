//! The checker, which replays a plan by the rules. It shares no logic with the engines.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::facility::Facility;
use super::place::{Floor, Halves, Item};
use super::plan::{Plan, Step};
use crate::{Cost, Error, Result};

/// The floors of a pair's generator and microchip, indexed by [`Item`].
pub(super) type Floors = [Floor; 2];

pub(super) fn at_start(facility: &Facility) -> Vec<Floors> {
    facility.places().map(|place| [place.generator, place.microchip]).collect()
}

/// Finds a pair whose microchip is fried, and a pair whose generator fries it.
pub(super) fn fried(pairs: &[Floors]) -> Option<(usize, usize)> {
    let generators: BTreeMap<Floor, usize> = pairs.iter().map(|pair| pair[0]).zip(0..).collect();
    pairs.iter().enumerate().find_map(|(victim, &[generator, microchip])| {
        generators.get(&microchip).filter(|_| generator != microchip).map(|&other| (victim, other))
    })
}

/// Returns the cost of a valid plan, or names the first rule that it breaks. `watch` is called with
/// the positions at the start and after each step that can be made.
pub(super) fn replay(
    facility: &Facility,
    plan: &Plan,
    mut watch: impl FnMut(Floor, &[Floors]),
) -> Result<Cost> {
    let label = |pair: usize, item: Item| facility.pairs[pair].label(item);
    let items = || (0..facility.pairs.len()).cartesian_product(Item::BOTH);
    let by_label: BTreeMap<String, (usize, Item)> =
        items().map(|(pair, item)| (label(pair, item), (pair, item))).collect();
    let frying = |pairs: &[Floors]| {
        fried(pairs).map(|(victim, other)| {
            let (generator, microchip) =
                (label(other, Item::Generator), label(victim, Item::Microchip));
            format!("the {generator} fries the {microchip} on floor {}", pairs[victim][1] + 1)
        })
    };

    let (mut elevator, mut pairs) = (facility.start, at_start(facility));
    watch(elevator, &pairs);
    if let Some(frying) = frying(&pairs) {
        return Err(Error::wrong(format!("at the start, {frying}")));
    }
    for (step, number) in plan.steps.iter().zip(1..) {
        let broken = |rule: String| Err(Error::wrong(format!("step {number}: {rule}")));
        let (from, to, load) = (elevator + 1, step.to, step.carry.len());
        if !(1..=facility.floors as i64).contains(&to) {
            return broken(format!("there is no floor {to}"));
        }
        if from.abs_diff(to as usize) != 1 {
            return broken(format!("the elevator moves one floor a step, not from {from} to {to}"));
        }
        if !(1..=facility.capacity).contains(&load) {
            return broken(format!(
                "the elevator carries 1 to {} items, not {load}",
                facility.capacity
            ));
        }
        if let Some(twice) = step.carry.iter().duplicates().next() {
            return broken(format!("the {twice} is carried twice"));
        }
        for name in &step.carry {
            let Some(&(pair, item)) = by_label.get(&**name) else {
                return broken(format!("there is no item \"{name}\""));
            };
            let floor = std::mem::replace(&mut pairs[pair][item as usize], to as Floor - 1);
            if floor != elevator {
                return broken(format!(
                    "the {name} is on floor {}, but the elevator is on floor {from}",
                    floor + 1
                ));
            }
        }
        elevator = to as Floor - 1;
        watch(elevator, &pairs);
        if let Some(frying) = frying(&pairs) {
            return broken(frying);
        }
    }
    match items().find(|&(pair, item)| pairs[pair][item as usize] != facility.top()) {
        Some((pair, item)) => Err(Error::wrong(format!(
            "the {} ends on floor {}, not on the top floor",
            label(pair, item),
            pairs[pair][item as usize] + 1
        ))),
        None => Ok(plan.steps.len() as Cost),
    }
}

/// A safe step from the start, if there is one.
///
/// Only small loads need trying, because every safe load contains a safe one that is a
/// single item, a pair, or the generators of the lone microchips on the destination floor.
pub(super) fn first_move(facility: &Facility) -> Option<Step> {
    let (from, start) = (facility.start, at_start(facility));
    let distinct = (0..start.len()).unique_by(|&pair| start[pair]);
    let small_loads = distinct
        .cartesian_product(Halves::ALL)
        .map(|(pair, halves)| halves.items().iter().map(|&item| (pair, item)).collect_vec());
    (0..facility.floors).filter(|to| to.abs_diff(from) == 1).find_map(|to| {
        let required =
            start.iter().positions(|pair| pair[1] == to).map(|pair| (pair, Item::Generator));
        let load = small_loads.clone().chain([required.collect()]).find(|load| {
            let mut pairs = start.clone();
            let mut board = |&(pair, item): &(usize, Item)| {
                std::mem::replace(&mut pairs[pair][item as usize], to) == from
            };
            (1..=facility.capacity).contains(&load.len())
                && load.iter().all(&mut board)
                && fried(&pairs).is_none()
        })?;
        let labels = load.iter().map(|&(pair, item)| facility.pairs[pair].label(item).into());
        Some(Step { to: to as i64 + 1, carry: labels.collect() })
    })
}
