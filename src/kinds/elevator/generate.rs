//! Random starts like the published ones: most pairs are together on the lower floors, and a few
//! have the microchip one floor above its generator. A search confirms whether a start is solvable.

use super::facility::{Facility, Pair, USUAL_CAPACITY, USUAL_FLOORS};
use super::parse::limits::{limit_floors, limit_pairs};
use super::place::Place;
use super::search::{Solvability, greedy};
use crate::{Budget, Error, Random, Recipe, Result, Solutions};

const USUAL_PAIRS: usize = 5;
const MOST_SPLIT_PAIRS: usize = 4;
const ATTEMPTS: usize = 2000;
const ELEMENTS: [&str; 24] = [
    "actinium", "barium", "bismuth", "cadmium", "caesium", "cerium", "erbium", "fermium",
    "gallium", "hafnium", "indium", "iridium", "krypton", "niobium", "osmium", "radium", "radon",
    "rhenium", "tantalum", "terbium", "thorium", "uranium", "xenon", "yttrium",
];

pub(super) fn facility(recipe: &Recipe, budget: &Budget) -> Result<Facility> {
    let (pairs, floors) = match recipe.size[..] {
        [] => (USUAL_PAIRS, USUAL_FLOORS),
        [pairs @ 1..=usize::MAX] => (pairs, USUAL_FLOORS),
        [pairs @ 1..=usize::MAX, floors @ 2..=usize::MAX] => (pairs, floors),
        _ => {
            return Err(Error::input(
                "an elevator's size is PAIRS or PAIRSxFLOORS, with at least 1 pair and 2 floors",
            ));
        }
    };
    limit_pairs(pairs)?;
    limit_floors(floors)?;
    let solvable = match recipe.solutions {
        Solutions::Some => true,
        Solutions::None => false,
        Solutions::Unique => {
            return Err(Error::input(
                "`unique` does not apply to the elevator: any plan can take a detour",
            ));
        }
    };
    // A plan has a few steps for each pair and floor. An unsolvable start must be refuted quickly.
    let most_states = if solvable { 20_000 + 200 * pairs * floors } else { 2000 };
    let mut random = Random::new(recipe.seed);
    let names = names(pairs, &mut random);
    for attempt in 0..ATTEMPTS {
        budget.check()?;
        // Later attempts accept unusual or trivial starts, since some sizes have no others.
        let is_early = attempt < ATTEMPTS / 2;
        let places = if solvable && is_early {
            usual_places(pairs, floors, &mut random)
        } else if solvable || attempt < ATTEMPTS * 3 / 4 {
            any_places(pairs, floors, &mut random)
        } else {
            // In the smallest buildings only a start that fries a microchip is unsolvable.
            let place =
                |_| Place { generator: random.below(floors), microchip: random.below(floors) };
            (0..pairs).map(place).collect()
        };
        let pairs = names.iter().cloned().zip(places).map(|(name, place)| Pair { name, place });
        let facility = Facility {
            floors,
            capacity: USUAL_CAPACITY,
            start: 0,
            pairs: pairs.collect(),
            extra_pairs: 0,
        };
        let facility = facility.under(&recipe.rules)?;
        let fries = facility.unsafe_start().is_some();
        if fries && !solvable && !is_early {
            return Ok(facility);
        }
        if fries || facility.is_done() {
            continue;
        }
        match greedy(&facility, most_states, budget)? {
            Solvability::Solvable if solvable => return Ok(facility),
            Solvability::Unsolvable { states } if !solvable && (states > 4 || !is_early) => {
                return Ok(facility);
            }
            _ => {}
        }
    }
    let wanted = if solvable { "a solvable" } else { "an unsolvable" };
    Err(Error::input(format!(
        "{ATTEMPTS} random starts did not give {wanted} elevator of this size under these rules"
    )))
}

fn names(count: usize, random: &mut Random) -> Vec<String> {
    let mut elements = ELEMENTS;
    random.shuffle(&mut elements);
    let name = |index: usize| match (elements[index % elements.len()], index / elements.len()) {
        (element, 0) => element.to_owned(),
        (element, round) => format!("{element}{}", round + 1),
    };
    let mut names: Vec<String> = (0..count).map(name).collect();
    names.sort();
    names
}

/// A safe start like the published ones.
fn usual_places(pairs: usize, floors: usize, random: &mut Random) -> Vec<Place> {
    let under_top = floors - 1;
    let generator = random.below(under_top.saturating_sub(1));
    let split = Place { generator, microchip: generator + 1 };
    let splits = random.below(MOST_SPLIT_PAIRS.min(pairs - 1) + 1);
    let mut places = vec![split; splits];
    while places.len() < pairs {
        let floor = if random.chance(60) { 0 } else { random.below(under_top) };
        places.push(Place::together(if splits > 0 && floor == split.microchip {
            generator
        } else {
            floor
        }));
    }
    random.shuffle(&mut places);
    places
}

/// A safe start in which each floor is either for generators or for lone microchips.
fn any_places(pairs: usize, floors: usize, random: &mut Random) -> Vec<Place> {
    let mut order: Vec<usize> = (0..floors).collect();
    random.shuffle(&mut order);
    let (with_generators, without_generators) = order.split_at(1 + random.below(floors - 1));
    let split_percent = random.below(101);
    let scattered = if random.chance(50) { pairs } else { 1 + random.below(pairs) };
    let place = |_| {
        let generator = with_generators[random.below(with_generators.len())];
        let microchip = if random.chance(split_percent) {
            without_generators[random.below(without_generators.len())]
        } else {
            generator
        };
        Place { generator, microchip }
    };
    (0..scattered)
        .map(place)
        .chain(std::iter::repeat(Place::together(with_generators[0])))
        .take(pairs)
        .collect()
}
