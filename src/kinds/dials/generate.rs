//! Random stacks with a planted solution, built like the wooden ones: each dial is wider than the
//! one above, its outermost ring is toothed, and its inner rings have windows.

use super::check;
use super::dial::{Dial, LIMIT_ON_NUMBERS, Number, Ring, limit_size};
use super::reading::Reading;
use super::search::first_cubes;
use super::stack::Stack;
use crate::{Budget, Error, Random, Recipe, Result, Solutions};

const USUAL_SIZE: [usize; 3] = [5, 12, 4];
const WINDOW_PERCENT: usize = 30;
const ATTEMPTS: usize = 500;

/// The parameters of random dials.
#[derive(Clone, Copy)]
pub(super) struct Design {
    /// Whether the holes of a dial's outermost ring lie at random, so that they tell one turn from
    /// another, and not in every other column.
    pub is_ragged: bool,
    /// Numbers lie this far on either side of a ring's share of the target.
    pub spread: Number,
}

impl Design {
    /// At the usual target its numbers go from 1 to 20.
    pub const WOODEN: Self = Self { is_ragged: false, spread: 9 };

    pub fn numbers(self, stack: &Stack) -> std::ops::RangeInclusive<Number> {
        let share = stack.target.div_euclid(stack.rings as Number);
        share - self.spread..=share + self.spread + 1
    }
}

pub(super) fn stack(recipe: &Recipe, budget: &Budget) -> Result<Stack> {
    let (blank, mut random) = (blank(recipe)?, Random::new(recipe.seed));
    for _ in 0..ATTEMPTS {
        let (stack, _) = planted(&blank, Design::WOODEN, recipe.solutions, &mut random);
        let fits = match recipe.solutions {
            Solutions::Some => true,
            Solutions::None => first_cubes(&stack, 1, budget)?.0.is_empty(),
            Solutions::Unique => is_unique(&stack, budget)?,
        };
        if fits {
            return Ok(stack);
        }
        budget.check()?;
    }
    Err(Error::input(format!(
        "{ATTEMPTS} random stacks of this size all had too many solutions; try more columns or rings, or fewer dials"
    )))
}

/// A stack of the recipe's size and target, whose dials have no rings yet.
pub(super) fn blank(recipe: &Recipe) -> Result<Stack> {
    let [dials, columns, rings] = match recipe.size[..] {
        [] => USUAL_SIZE,
        [dials, columns, rings] if !recipe.size.contains(&0) => [dials, columns, rings],
        _ => {
            return Err(Error::input(
                "the size of dials is DIALSxCOLUMNSxRINGS, each at least 1, such as 5x12x4",
            ));
        }
    };
    limit_size(dials, columns, rings)?;
    let reading = Reading::from_rules(&recipe.rules);
    if reading != Reading::default() {
        return Err(Error::input(format!(
            "{} does not apply to generated dials, which are written in the standard order with null for a hole",
            reading.rules()
        )));
    }
    let target = recipe.rules.within("target", -LIMIT_ON_NUMBERS / 2..=LIMIT_ON_NUMBERS / 2)?;
    Ok(Stack {
        target: target.unwrap_or(21 * rings as Number / 2),
        columns,
        rings,
        dials: vec![Dial::default(); dials],
        reading,
        file_states_order: false,
        is_guess: false,
        typed: None,
    })
}

/// Returns a random stack and turns that solve it. For [`Solutions::None`] they only nearly do.
pub(super) fn planted(
    blank: &Stack,
    design: Design,
    solutions: Solutions,
    random: &mut Random,
) -> (Stack, Vec<usize>) {
    let mut stack = blank.clone();
    fill_dials(&mut stack, design, random);
    let turns: Vec<usize> =
        (0..stack.dials.len()).map(|dial| random.below(stack.turns_of(dial))).collect();
    // An unsolvable stack misses by one in a single column, so that no quick bound refutes it.
    let missed = (solutions == Solutions::None).then(|| random.below(stack.columns));
    for column in 0..stack.columns {
        let sum = stack.target + Number::from(missed == Some(column));
        plant(&mut stack, &turns, column, sum, design, random);
    }
    (stack, turns)
}

pub(super) fn is_unique(stack: &Stack, budget: &Budget) -> Result<bool> {
    let (cubes, _) = first_cubes(stack, 2, budget)?;
    Ok(matches!(&cubes[..], [only] if only.iter().all(|turns| turns.len() == 1)))
}

/// Gives each dial its rings, with random holes and numbers.
fn fill_dials(stack: &mut Stack, design: Design, random: &mut Random) {
    for dial in 0..stack.dials.len() {
        let is_bottom = dial == stack.bottom();
        let outermost = if is_bottom {
            stack.rings - 1
        } else {
            ((dial + 1) * stack.rings - 1) / stack.bottom()
        };
        let mut ring = |ring: usize| -> Ring {
            let place = |column: usize| {
                let is_hole = match design.is_ragged {
                    _ if ring != outermost => random.chance(WINDOW_PERCENT),
                    false => column % 2 == 1,
                    true => random.chance(50),
                };
                (is_bottom || !is_hole).then(|| random.between(design.numbers(stack)))
            };
            (0..stack.columns).map(place).collect()
        };
        stack.dials[dial].rings = (0..=outermost).map(|index| Some(ring(index))).collect();
    }
}

/// Changes the numbers that show in a column by 1 at a time, until they add up to `sum`.
fn plant(
    stack: &mut Stack,
    turns: &[usize],
    column: usize,
    sum: Number,
    design: Design,
    random: &mut Random,
) {
    let showing = (0..stack.rings).filter_map(|ring| check::topmost(stack, turns, ring, column));
    let mut showing: Vec<(usize, Number)> = showing.collect();
    let mut missing = sum - showing.iter().map(|shown| shown.1).sum::<Number>();
    while missing != 0 {
        let number = &mut showing[random.below(stack.rings)].1;
        if design.numbers(stack).contains(&(*number + missing.signum())) {
            *number += missing.signum();
            missing -= missing.signum();
        }
    }
    for (ring, (dial, number)) in showing.into_iter().enumerate() {
        stack.set(stack.entry(dial, turns[dial], ring, column), Some(number));
    }
}
