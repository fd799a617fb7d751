//! Random valleys like the published ones: nine cells in ten hold a blizzard, the gaps are in
//! opposite corners, and no blizzard blows towards a gap.

use super::search;
use super::valley::{GROUND, Valley, WALL, blizzard};
use crate::grid::{Cell, Direction, Grid, Shape};
use crate::{Budget, Random, Recipe, Result, Solutions};

const USUAL_SIZE: Shape = Shape { width: 120, height: 25 };
const STORMY_PERCENT: usize = 90;

pub(super) fn valley(recipe: &Recipe, trips: usize, budget: &Budget) -> Result<Valley> {
    let inside = Shape::of_recipe(recipe)?.unwrap_or(USUAL_SIZE);
    let shape = Shape { width: inside.width + 2, height: inside.height + 2 }.within_limits()?;
    budget.reserve(4 * shape.area() as u64, "the valley")?;
    let mut random = Random::new(recipe.seed);
    if recipe.solutions == Solutions::None {
        let mut valley = there_and_back(shape, STORMY_PERCENT, &mut random);
        // A row full of blizzards that blow one way stays full, and every route has to cross it.
        let row = inside.height - random.below(inside.height / 2);
        for column in 1..=inside.width {
            valley.map[Cell::new(row, column)] = blizzard(Direction::Right);
        }
        return Ok(Valley { trips, ..valley });
    }
    // A narrow valley is often impassable. The weather clears a little after each such one.
    let mut stormy_percent = STORMY_PERCENT;
    loop {
        let valley = there_and_back(shape, stormy_percent, &mut random);
        if search::quickest_route(&valley, budget).0.solution()?.is_some() {
            return Ok(Valley { trips, ..valley });
        }
        stormy_percent = stormy_percent.saturating_sub(2);
    }
}

/// A valley with two trips, since whoever can make those can make any number.
fn there_and_back(shape: Shape, stormy_percent: usize, random: &mut Random) -> Valley {
    let (entrance, exit) = (Cell::new(0, 1), Cell::new(shape.height - 1, shape.width - 2));
    let is_inside =
        |cell: Cell| (1..exit.row).contains(&cell.row) && (1..=exit.column).contains(&cell.column);
    let map = Grid::from_fn(shape, |cell| {
        let winds: &[Direction] = match cell.column == entrance.column || cell.column == exit.column
        {
            true => &[Direction::Left, Direction::Right],
            false => &Direction::ALL,
        };
        match cell {
            _ if cell == entrance || cell == exit => GROUND,
            _ if !is_inside(cell) => WALL,
            _ if random.chance(stormy_percent) => blizzard(winds[random.below(winds.len())]),
            _ => GROUND,
        }
    });
    Valley { map, entrance, exit, trips: 2 }
}
