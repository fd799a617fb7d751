//! The textbook encoding has a variable for each item, floor and step. Item `2 p` is the generator
//! of pair `p`, and item `2 p + 1` its microchip.

use itertools::{Itertools, izip};

use super::step::{Position, expect_steps, known_position, stand_on_one_floor};
use crate::Result;
use crate::kinds::elevator::facility::Facility;
use crate::kinds::elevator::place::Item;
use crate::sat::{Formula, Lit, Unary};

/// Writes the formula for a plan of exactly `steps` steps. For each step from 1, returns whether
/// each item is on the top floor after it.
pub(super) fn encode(
    facility: &Facility,
    formula: &mut Formula,
    steps: usize,
) -> Result<Vec<Vec<Lit>>> {
    let floors = facility.floors;
    let starts =
        facility.places().cartesian_product(Item::BOTH).map(|(place, item)| place.floor(item));
    let mut at: Vec<Position> = starts.map(|start| known_position(start, floors)).collect();
    let mut elevator = known_position(facility.start, floors);
    let rough = (at.len() * floors) as u64;
    expect_steps(formula, steps, rough, |setup, measured, step| {
        let mut before = at.clone();
        let elevator = if step == 1 {
            elevator.clone()
        } else {
            take_a_step(facility, setup, 1, &elevator, &mut before)
        };
        take_a_step(facility, measured, step, &elevator, &mut before);
    })?;
    let mut on_top = Vec::new();
    for step in 1..=steps {
        formula.proceed()?;
        elevator = take_a_step(facility, formula, step, &elevator, &mut at);
        on_top.push(at.iter().map(|item| item[facility.top()]).collect());
    }
    formula.rule("reach_the_top");
    at.iter().for_each(|item| formula.clause([item[facility.top()]]));
    Ok(on_top)
}

/// Advances the items' positions `at` by one step, and returns the elevator's.
fn take_a_step(
    facility: &Facility,
    formula: &mut Formula,
    step: usize,
    before: &Position,
    at: &mut [Position],
) -> Position {
    let after = stand_on_one_floor(formula, step, 0..facility.floors, facility.floors);
    move_one_floor(formula, before, &after);
    let carries = load_within_capacity(facility, formula, step);
    formula.rule("ride_or_stay");
    for (number, (item, carried)) in at.iter_mut().zip(carries).enumerate() {
        *item = ride_or_stay(formula, (step, number), item, carried, before, &after);
    }
    fry_nothing(formula, step, at, facility.floors);
    after
}

fn move_one_floor(formula: &mut Formula, before: &Position, after: &Position) {
    formula.rule("move_one_floor");
    for (floor, &there) in before.iter().enumerate() {
        let neighbours =
            [floor.wrapping_sub(1), floor + 1].into_iter().filter_map(|next| after.get(next));
        formula.implies([there], neighbours.copied());
    }
}

fn load_within_capacity(facility: &Facility, formula: &mut Formula, step: usize) -> Vec<Lit> {
    let family = formula.family(
        "carries(step, item)",
        "this item rides: 2p is the generator of pair p, 2p + 1 its microchip",
    );
    let items = 0..2 * facility.pairs.len() as i64;
    let carries: Vec<Lit> = items.map(|item| formula.fact(family, &[step as i64, item])).collect();
    formula.rule("load_within_capacity");
    formula.clause(carries.iter().copied());
    Unary::count(formula, &carries, facility.largest_load() as i64);
    carries
}

fn ride_or_stay(
    formula: &mut Formula,
    (step, item): (usize, usize),
    before: &Position,
    carried: Lit,
    from: &Position,
    to: &Position,
) -> Position {
    let family =
        formula.family("at[step, item, floor]", "after this step the item is on this floor");
    let after: Position = (1..=before.len())
        .map(|floor| formula.named(family, format_args!("{step}, {item}, {floor}")))
        .collect();
    formula.exactly_one(&after);
    for (&was, &is, &left, &reached) in izip!(before, &after, from, to) {
        formula.implies([carried, left], [was]);
        formula.implies([carried, reached], [is]);
        formula.implies([!carried, was], [is]);
    }
    after
}

fn fry_nothing(formula: &mut Formula, step: usize, at: &[Position], floors: usize) {
    let family =
        formula.family("guarded[step, floor]", "after this step a generator is on this floor");
    formula.rule("fry_nothing");
    for floor in 0..floors {
        let guarded = formula.or(at.iter().step_by(2).map(|generator| generator[floor]));
        formula.name(guarded, family, format_args!("{step}, {}", floor + 1));
        for (generator, microchip) in at.iter().tuples() {
            formula.implies([microchip[floor], guarded], [generator[floor]]);
        }
    }
}
