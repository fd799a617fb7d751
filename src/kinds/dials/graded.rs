//! Dials with one solution and a given grade.
//!
//! The numbers that a solution hides are free. If all are too large for any column, a wrong turn
//! uncovers one, so easy reasoning sets the dials from the bottom up. One after another they then
//! become ordinary numbers, as long as reasoning of the wanted depth still sets every dial.

use itertools::{Itertools, iproduct};

use super::check;
use super::dial::Number;
use super::generate::{self, Design};
use super::hints::DialDeductions;
use super::stack::Stack;
use crate::hints::Candidates;
use crate::{Budget, Cube, Difficulty, Error, Random, Recipe, Result, Solutions};

const RAGGED: Design = Design { is_ragged: true, ..Design::WOODEN };
const ATTEMPTS: usize = 200;
const PLAIN_ATTEMPTS: usize = 5_000;

/// The grade, if reasoning up to `deepest` sets every dial, which proves `turns` the only solution.
fn grade(
    stack: &Stack,
    turns: &[usize],
    deepest: Difficulty,
    budget: &Budget,
) -> Result<Option<Difficulty>> {
    let all = Cube::full((0..turns.len()).map(|dial| stack.turns_of(dial) as u32));
    let rules = DialDeductions(stack);
    let mut candidates = Candidates::new(&rules, all, budget);
    let grade = candidates.grade(deepest, &turns.iter().map(|&turn| turn as u32).collect_vec())?;
    Ok(candidates.open().next().is_none().then_some(grade))
}

pub(super) fn stack(recipe: &Recipe, wanted: Difficulty, budget: &Budget) -> Result<Stack> {
    let blank = generate::blank(recipe)?;
    let mut random = Random::new(recipe.seed);
    for _ in 0..if wanted == Difficulty::Hard { ATTEMPTS / 20 } else { ATTEMPTS } {
        let (stack, turns) = generate::planted(&blank, RAGGED, Solutions::Some, &mut random);
        if let Some(stack) = with_ordinary_numbers(&stack, &turns, wanted, &mut random, budget)? {
            return Ok(stack);
        }
    }
    // Many dials are hard as they come, and few become so if their numbers are much alike.
    for attempt in 0..if wanted == Difficulty::Easy { 0 } else { PLAIN_ATTEMPTS } {
        let design = Design { spread: RAGGED.spread >> (attempt % 5), ..RAGGED };
        let (stack, turns) = generate::planted(&blank, design, Solutions::Some, &mut random);
        let fits = match grade(&stack, &turns, Difficulty::Medium, budget)? {
            Some(grade) => grade == wanted,
            None => wanted == Difficulty::Hard && generate::is_unique(&stack, budget)?,
        };
        if fits {
            return Ok(stack);
        }
    }
    Err(Error::input(format!(
        "no {wanted} dials of this size turned up; medium and hard need three dials or more, and \
         easy and medium mostly a ring for each dial that turns"
    )))
}

fn with_ordinary_numbers(
    ordinary: &Stack,
    turns: &[usize],
    wanted: Difficulty,
    random: &mut Random,
    budget: &Budget,
) -> Result<Option<Stack>> {
    let mut stack = ordinary.clone();
    let too_large: Number =
        stack.target + 1 - (stack.rings as Number - 1) * RAGGED.numbers(ordinary).start();
    let mut hidden = Vec::new();
    for (ring, column) in iproduct!(0..stack.rings, 0..stack.columns) {
        let Some((top, _)) = check::topmost(ordinary, turns, ring, column) else { continue };
        for (dial, &turn) in turns.iter().enumerate().skip(top + 1) {
            let entry = ordinary.entry(dial, turn, ring, column);
            if let Some(number) = ordinary.get(entry) {
                stack.set(entry, Some(too_large + random.between(0..=9)));
                hidden.push((entry, Some(number)));
            }
        }
    }
    random.shuffle(&mut hidden);
    let Some(mut reached) = grade(&stack, turns, wanted.min(Difficulty::Medium), budget)? else {
        return Ok(None);
    };
    let depths = [Difficulty::Easy, Difficulty::Medium, Difficulty::Hard];
    for deepest in depths.into_iter().filter(|&depth| depth <= wanted) {
        for (entry, number) in std::mem::take(&mut hidden) {
            let large = stack.get(entry);
            stack.set(entry, number);
            match grade(&stack, turns, deepest, budget)? {
                Some(Difficulty::Hard) => return Ok(Some(stack)),
                Some(grade) => reached = grade,
                None => {
                    stack.set(entry, large);
                    hidden.push((entry, number));
                }
            }
        }
    }
    Ok((reached == wanted).then_some(stack))
}
