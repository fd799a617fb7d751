//! Proves that there is no plan of any length, by finding an inductive invariant.
//!
//! A formula for a single step is solved again and again, for a step from a known state to a new
//! one. When there is none, the known states are closed under moves, and if the goal is not among
//! them there is no plan. To keep the proof small this uses counter abstraction: counts from a
//! *cap* up are not told apart, so one *class* covers many states. The cap doubles with each
//! attempt, until it is above every count.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::bounds::pairs_where;
use super::step::{Action, LoadByPlace, Position, expect_steps, pairs_family, stand_on_one_floor};
use crate::kinds::elevator::facility::Facility;
use crate::kinds::elevator::place::{Floor, Place};
use crate::sat::{Formula, Lit, Model, Sat, Unary};
use crate::{Cost, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reachability {
    /// So many classes are closed under moves and lack the goal.
    Closed { classes: usize },
    /// The goal can be reached in so many steps, with no count capped.
    Goal { steps: Cost },
    /// The attempt ran out of classes, or reached a class that has the goal with a count capped.
    Undecided,
}

/// The elevator's floor, and the capped count of each place that holds pairs.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Class {
    elevator: Floor,
    pairs: Vec<(Place, i64)>,
}

impl Class {
    fn new(elevator: Floor, counts: impl Iterator<Item = (Place, i64)>, cap: i64) -> Self {
        let in_use = counts.filter(|count| count.1 > 0);
        Self { elevator, pairs: in_use.map(|(place, count)| (place, count.min(cap))).collect() }
    }

    fn distance(&self, top: Floor) -> i64 {
        let of_one_pair = |place: &Place| (2 * top - place.generator - place.microchip) as i64;
        self.pairs.iter().map(|(place, count)| count * of_one_pair(place)).sum()
    }
}

/// The variables of the state before or after the step.
struct StateVariables {
    elevator: Position,
    pairs: Vec<(Place, Unary)>,
    cap: i64,
}

impl StateVariables {
    /// Literals that all hold exactly in the states of `class`.
    fn within(&self, class: &Class) -> Vec<Lit> {
        let bounds = self.pairs.iter().flat_map(|(place, pairs)| {
            let count =
                class.pairs.iter().find(|entry| entry.0 == *place).map_or(0, |entry| entry.1);
            [pairs.at_least(count), if count < self.cap { pairs.at_most(count) } else { Lit::TRUE }]
        });
        bounds.chain([self.elevator[class.elevator]]).collect()
    }

    fn class(&self, model: &Model) -> Class {
        let elevator = self.elevator.iter().position(|&there| model.holds(there)).unwrap_or(0);
        let count = |pairs: &Unary| {
            (1..=self.cap).take_while(|&count| model.holds(pairs.at_least(count))).count() as i64
        };
        let counts = self.pairs.iter().map(|(place, pairs)| (*place, count(pairs)));
        Class::new(elevator, counts, self.cap)
    }

    fn fry_nothing(&self, formula: &mut Formula) {
        for floor in 0..self.elevator.len() {
            let generators = self.pairs.iter().filter(|(place, _)| place.generator == floor);
            let has_generator = formula.or(generators.map(|(_, pairs)| pairs.at_least(1)));
            for (place, pairs) in &self.pairs {
                if place.microchip == floor && place.is_split() {
                    formula.implies([has_generator], [pairs.at_most(0)]);
                }
            }
        }
    }
}

fn one_step(
    facility: &Facility,
    formula: &mut Formula,
    cap: i64,
) -> (StateVariables, StateVariables) {
    let (floors, capacity) = (facility.floors, facility.largest_load() as i64);
    // After one step, any larger count is still at the cap or above it.
    let most = (cap + capacity).min(facility.pairs.len() as i64);
    let [from, to] = [0, 1].map(|step| stand_on_one_floor(formula, step, 0..floors, floors));
    let action = Action::carry_a_load(formula, 1, &from, &to, capacity);
    let load = LoadByPlace::break_down_the_load(formula, &action, floors);
    let family = pairs_family(formula);
    let before: Vec<(Place, Unary)> =
        Place::all(floors).map(|place| (place, Unary::new(formula, family, 0..=most))).collect();
    let after = before
        .iter()
        .map(|(place, pairs)| (*place, load.update_pairs(formula, *place, pairs, most + capacity)));
    let after = StateVariables { elevator: to, pairs: after.collect(), cap };
    after.fry_nothing(formula);
    (StateVariables { elevator: from, pairs: before, cap }, after)
}

/// Makes one attempt at the proof. Attempts count from 1, and each may take longer than the last.
pub(super) fn explore(facility: &Facility, sat: &Sat, attempt: u32) -> Result<Reachability> {
    let growth = 1 << attempt.min(20);
    let cap = (facility.largest_load() as i64 * growth).min(facility.pairs.len() as i64 + 1);
    let most_classes = (growth * growth) as usize * if sat.is_incremental() { 256 } else { 8 };
    let mut formula = sat.formula()?;
    let rough = (facility.floors * facility.largest_load()).pow(2) as u64;
    expect_steps(&formula, 1, rough, |_, measured, _| drop(one_step(facility, measured, cap)))?;
    let (before, after) = one_step(facility, &mut formula, cap);

    let counts = Place::all(facility.floors)
        .map(|place| (place, pairs_where(facility, |other| other == place)));
    let mut newest = Class::new(facility.start, counts, cap);
    // The class nearest to the goal goes first, so that the attempt soon ends if there is a plan.
    let mut open = BinaryHeap::new();
    let mut steps = 0;
    for classes in 1..=most_classes {
        let distance = newest.distance(facility.top());
        if distance == 0 {
            let is_exact = cap > facility.pairs.len() as i64;
            return Ok(if is_exact {
                Reachability::Goal { steps }
            } else {
                Reachability::Undecided
            });
        }
        formula.implies(after.within(&newest), []);
        open.push((Reverse(distance), classes, steps, newest));
        newest = loop {
            let Some((_, _, taken, class)) = open.peek() else {
                return Ok(Reachability::Closed { classes });
            };
            if let Some(model) = formula.solve(&before.within(class))? {
                steps = taken + 1;
                break after.class(&model);
            }
            open.pop();
        };
    }
    Ok(Reachability::Undecided)
}
