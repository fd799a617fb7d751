//! The variables of a single step, from which all the elevator's formulas are built.

use std::fmt::Arguments;
use std::ops::RangeInclusive;

use crate::Result;
use crate::kinds::elevator::place::{Floor, Item, Place};
use crate::sat::{Family, Formula, Lit, Unary};

/// The position of the elevator or of an item: a literal for each floor, exactly one of them true.
pub(super) type Position = Vec<Lit>;

pub(super) fn known_position(floor: Floor, floors: usize) -> Position {
    (0..floors).map(|other| Lit::from(other == floor)).collect()
}

/// The elevator's position after `step`, which is one of `stops`.
pub(super) fn stand_on_one_floor(
    formula: &mut Formula,
    step: usize,
    stops: impl Iterator<Item = Floor>,
    floors: usize,
) -> Position {
    let family =
        formula.family("lift(step, floor)", "after this step the elevator is on this floor");
    let mut elevator = vec![Lit::FALSE; floors];
    let stops: Vec<Floor> = stops.collect();
    debug_assert!(!stops.is_empty(), "a horizon leaves the elevator a way to the top");
    for &floor in &stops {
        elevator[floor] = if stops.len() == 1 { Lit::TRUE } else { formula.variable(family) };
        formula.record(family, &[step as i64, floor as i64 + 1], elevator[floor]);
    }
    formula.rule("stand_on_one_floor");
    formula.exactly_one(&elevator);
    elevator
}

/// A move between two neighbouring floors that a step may make.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub taken: Lit,
    pub from: Floor,
    pub to: Floor,
}

impl Crossing {
    fn touches(self, floor: Floor) -> bool {
        self.from == floor || self.to == floor
    }
}

/// What one step does: where the elevator goes, and how many items it carries.
pub(super) struct Action {
    pub step: usize,
    pub crossings: Vec<Crossing>,
    pub generators: Unary,
    pub microchips: Unary,
    pub items: Unary,
}

impl Action {
    pub fn carry_a_load(
        formula: &mut Formula,
        step: usize,
        before: &Position,
        after: &Position,
        capacity: i64,
    ) -> Self {
        let load = formula.family(
            "load[step, item, n]",
            "the step carries at least n generators, microchips or items",
        );
        let crossing = formula
            .family("crossing[step, from, to]", "the step goes from the one floor to the other");
        formula.rule("carry_a_load");
        let mut crossings = Vec::new();
        for (from, to) in (1..before.len()).flat_map(|up| [(up - 1, up), (up, up - 1)]) {
            let taken = formula.and([before[from], after[to]]);
            formula.name(taken, crossing, format_args!("{step}, {}, {}", from + 1, to + 1));
            if taken != Lit::FALSE {
                crossings.push(Crossing { taken, from, to });
            }
        }
        for floor in 0..before.len() {
            let leaving = crossings.iter().filter(|way| way.from == floor);
            formula.implies([before[floor]], leaving.map(|way| way.taken));
            let arriving = crossings.iter().filter(|way| way.to == floor);
            formula.implies([after[floor]], arriving.map(|way| way.taken));
        }
        let [generators, microchips] = Item::BOTH.map(|item| {
            let count = Unary::new(formula, load, 0..=capacity);
            count.named(formula, load, format_args!("{step}, {}", item.noun()))
        });
        let items = generators.plus(&microchips, formula, load, 1..=capacity);
        let items = items.named(formula, load, format_args!("{step}, item"));
        Self { step, crossings, generators, microchips, items }
    }

    /// For each crossing into or out of the floors that are `inside`: whether it is taken, and how
    /// many of the `carried` items those floors then gain.
    pub fn gains(&self, carried: &Unary, inside: impl Fn(Floor) -> bool) -> Vec<(Lit, Unary)> {
        let through = self.crossings.iter().filter(|way| inside(way.from) != inside(way.to));
        through.map(|way| (way.taken, gain(carried, inside(way.to)))).collect()
    }

    /// A count after this step: `before` plus the one of the `gains` that is taken, if any is.
    /// Its variables are named by `family`, the step and `which`.
    pub fn update(
        &self,
        formula: &mut Formula,
        (family, which): (Family, Arguments),
        before: &Unary,
        gains: &[(Lit, Unary)],
        within: RangeInclusive<i64>,
    ) -> Unary {
        debug_assert!(gains.iter().all(|gain| gain.0 != Lit::FALSE), "each crossing is possible");
        let step = self.step;
        let indices = format_args!("{step}, {which}");
        if let Some((_, amount)) = gains.iter().find(|gain| gain.0 == Lit::TRUE) {
            return before.plus(amount, formula, family, within).named(formula, family, indices);
        }
        let changes =
            formula.family("change[step, count, n]", "the step changes this count by at least n");
        let least = gains.iter().map(|gain| gain.1.low()).fold(0, i64::min);
        let most = gains.iter().map(|gain| gain.1.high()).fold(0, i64::max);
        let (change, zero) = (Unary::new(formula, changes, least..=most), Unary::constant(0));
        let name = formula.name_of(family);
        let change = change.named(formula, changes, format_args!("{step}, {name}({which})"));
        for (taken, amount) in gains {
            Unary::require_sum(formula, &[*taken], amount, &zero, &change);
        }
        let none_taken: Vec<Lit> = gains.iter().map(|gain| !gain.0).collect();
        Unary::require_sum(formula, &none_taken, &zero, &zero, &change);
        before.plus(&change, formula, family, within).named(formula, family, indices)
    }
}

/// What a count gains when the `carried` items arrive or leave.
fn gain(carried: &Unary, arrives: bool) -> Unary {
    if arrives { carried.clone() } else { carried.taken_from(0) }
}

pub(super) fn pairs_family(formula: &mut Formula) -> Family {
    formula.family(
        "pairs[step, floor, floor, n]",
        "at least n pairs have the generator on the one floor and the microchip on the other",
    )
}

/// The load of a step, broken down by the places that its items come from.
pub(super) struct LoadByPlace<'a> {
    action: &'a Action,
    /// The items that are carried without their partner, by the floor where the partner stays.
    lone_generators: Vec<Unary>,
    lone_microchips: Vec<Unary>,
    whole_pairs: Unary,
}

impl<'a> LoadByPlace<'a> {
    pub fn break_down_the_load(formula: &mut Formula, action: &'a Action, floors: usize) -> Self {
        let (step, capacity) = (action.step as i64, action.generators.high());
        formula.rule("break_down_the_load");
        let mut by_partner = |signature, meaning| -> Vec<Unary> {
            let family = formula.family(signature, meaning);
            let count = |floor| recorded_count(formula, family, &[step, floor], capacity);
            (1..=floors as i64).map(count).collect()
        };
        let lone_generators = by_partner(
            "lone_generators(step, floor, n)",
            "the step carries at least n generators whose microchips stay on this floor",
        );
        let lone_microchips = by_partner(
            "lone_microchips(step, floor, n)",
            "the step carries at least n microchips whose generators stay on this floor",
        );
        let family = formula.family("whole_pairs(step, n)", "the step carries at least n pairs");
        let whole_pairs = recorded_count(formula, family, &[step], capacity / 2);

        let mut total = |what, terms| sum(formula, action.step, what, terms, 0..=capacity);
        let generators = total(format_args!("lone_generators"), &lone_generators);
        let microchips = total(format_args!("lone_microchips"), &lone_microchips);
        Unary::require_sum(formula, &[], &generators, &whole_pairs, &action.generators);
        Unary::require_sum(formula, &[], &microchips, &whole_pairs, &action.microchips);
        // A lone microchip that travels with a generator would be fried on arrival. Forbidding that
        // also ensures that no place both gains and loses pairs in one step.
        formula.clause([action.generators.at_most(0), microchips.at_most(0)]);
        Self { action, lone_generators, lone_microchips, whole_pairs }
    }

    /// The number of pairs in `place` after the step, which is required to be at most `most`.
    pub fn update_pairs(
        &self,
        formula: &mut Formula,
        place: Place,
        before: &Unary,
        most: i64,
    ) -> Unary {
        let (step, capacity) = (self.action.step, self.action.generators.high());
        let which = format_args!("{}, {}", place.generator + 1, place.microchip + 1);
        // Each part of the load changes the place when it enters or leaves the floor beside it.
        let parts = [
            Some((place.generator, &self.lone_generators[place.microchip])),
            Some((place.microchip, &self.lone_microchips[place.generator])),
            (!place.is_split()).then_some((place.generator, &self.whole_pairs)),
        ];
        formula.rule("update_pairs");
        let mut gains = Vec::new();
        for way in &self.action.crossings {
            let moving = parts.iter().flatten().filter(|part| way.touches(part.0));
            let terms: Vec<Unary> = moving.map(|part| gain(part.1, part.0 == way.to)).collect();
            if !terms.is_empty() {
                let what =
                    format_args!("gains of pairs({which}) from {} to {}", way.from + 1, way.to + 1);
                gains.push((way.taken, sum(formula, step, what, &terms, -capacity..=capacity)));
            }
        }
        let family = pairs_family(formula);
        self.action.update(formula, (family, which), before, &gains, 0..=most)
    }
}

/// A count from 0 to `most` whose variables are facts that the decoder reads.
fn recorded_count(formula: &mut Formula, family: Family, prefix: &[i64], most: i64) -> Unary {
    let count = Unary::new(formula, family, 0..=most);
    for value in 1..=most {
        formula.record(family, &[prefix, &[value]].concat(), count.at_least(value));
    }
    count
}

/// Adds up one or more `terms`. The partial sums are named by the step and by `what` the terms are.
fn sum(
    formula: &mut Formula,
    step: usize,
    what: Arguments,
    terms: &[Unary],
    within: RangeInclusive<i64>,
) -> Unary {
    let family =
        formula.family("subtotal[step, sum, n]", "a partial sum of the step's load is at least n");
    let mut sum = terms[0].clone();
    for (term, count) in terms[1..].iter().zip(2..) {
        sum = sum.plus(term, formula, family, within.clone());
        sum = sum.named(formula, family, format_args!("{step}, first {count} {what}"));
    }
    sum
}

/// Refuses `formula` if so many `steps` would make it too large.
///
/// Constant folding removes so much of a step that no closed form predicts its size, so a few steps
/// are encoded and measured. `encode` writes placeholders for the earlier steps to its first
/// formula, and the given step to its second. `rough` is a low estimate of the literals of one
/// large step: if even that is too much, nothing is measured.
pub(super) fn expect_steps(
    formula: &Formula,
    steps: usize,
    rough: u64,
    mut encode: impl FnMut(&mut Formula, &mut Formula, usize),
) -> Result<()> {
    const SAMPLES: usize = 7;
    if formula.expect(0, rough).is_err() {
        return formula.expect(0, rough.saturating_mul(steps as u64));
    }
    let (samples, mut covered, mut variables, mut literals) = (steps.min(SAMPLES), 0, 0, 0);
    for sample in 1..=samples {
        // The plan is cut into equal stretches, and the middle step of each represents it.
        let last = sample * steps / samples;
        let [mut setup, mut measured] = [(); 2].map(|()| Formula::measuring(formula.budget()));
        encode(&mut setup, &mut measured, usize::midpoint(covered + 1, last));
        variables += (last - covered) as u64 * measured.size().variables;
        literals += (last - covered) as u64 * measured.size().literals;
        covered = last;
        if formula.expect(variables, literals).is_err() {
            break;
        }
    }
    let in_all = |part: u64| (part as f64 * steps as f64 / covered as f64) as u64;
    formula.expect(in_all(variables), in_all(literals))
}
