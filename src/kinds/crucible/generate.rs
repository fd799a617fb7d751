//! Random cities like the published ones: cool at the corners and hot in the middle.
//!
//! Whether a city has a route depends on its size and the rule on runs alone, never on its digits.

use std::ops::RangeInclusive;

use super::city::{City, MOST_LOSS};
use super::search;
use crate::grid::{Cell, Grid, Shape};
use crate::{Budget, Error, Random, Recipe, Result, Solutions};

const USUAL_SIDE: usize = 141;

pub(super) fn city(recipe: &Recipe, runs: RangeInclusive<u64>, budget: &Budget) -> Result<City> {
    let solvable = recipe.solutions != Solutions::None;
    let shape = match Shape::of_recipe(recipe)? {
        Some(shape) => shape,
        None if solvable => Shape { width: USUAL_SIDE, height: USUAL_SIDE },
        None => too_flat(&runs)?,
    };
    budget.reserve(4 * shape.area() as u64, "the map")?;
    let mut random = Random::new(recipe.seed);
    let city = City { loss: Grid::from_fn(shape, |block| loss(block, shape, &mut random)), runs };
    match (search::coolest_route(&city, budget).0.solution()?.is_some(), solvable) {
        (false, true) => Err(Error::input(format!(
            "{}, whatever its digits; change `size` or the rules, or ask for `unsolvable`",
            city.out_of_reach()
        ))),
        (true, false) => Err(Error::input(format!(
            "every {shape} map has a route with runs of {}, whatever its digits; leave out `size` \
             to get one that has none",
            city.run_rule()
        ))),
        _ => Ok(city),
    }
}

/// A size with no room for a vertical run, and one that no single run crosses.
fn too_flat(runs: &RangeInclusive<u64>) -> Result<Shape> {
    let height = (*runs.start()).min(USUAL_SIDE as u64) as usize;
    let beyond_one_run = usize::try_from(runs.end() + 2).unwrap_or(usize::MAX);
    let width = if height == 1 { beyond_one_run.max(USUAL_SIDE) } else { USUAL_SIDE };
    Shape { width, height }.within_limits()
}

/// In whole numbers only, so that every platform makes the same map.
fn loss(block: Cell, shape: Shape, random: &mut Random) -> u8 {
    let off_centre =
        |place: i32, side: usize| (2 * i64::from(place) + 1) * 1000 / side as i64 - 1000;
    let (down, across) =
        (off_centre(block.row, shape.height), off_centre(block.column, shape.width));
    let permille_to_corner = ((down * down + across * across) / 2).isqrt();
    let usual = (9_800 - 15 * permille_to_corner / 2) / 1000;
    random.between((usual - 2).max(1)..=(usual + 2).min(MOST_LOSS.into())) as u8
}
