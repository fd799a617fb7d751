//! The two encodings, whose clauses encodings/dials.md explains.
//!
//! The upper dials decide what shows. So the tuned encoding holds the top dial still, gives each
//! other dial an *offset* from it, and adds up the columns in the order encoding, which propagates
//! bounds. The textbook encoding is a circuit on the real turns, with each place's number in bits
//! and ripple-carry adders. Both state the real turns as the same facts, so they share a decoder.

mod scale;
mod size;

use std::fmt::Arguments;

use itertools::Itertools;

use self::scale::Scale;
use super::check;
use super::dial::Number;
use super::stack::{Setting, Stack};
use crate::puzzle::{Encoding, Request, StaticBound};
use crate::sat::{Binary, Facts, Family, Formula, Lit, Unary};
use crate::{Error, Result};

pub(super) struct Tuned<'a>(pub &'a Stack);

impl Encoding<Setting> for Tuned<'_> {
    fn encode(&mut self, formula: &mut Formula, _: &Request) -> Result<()> {
        let stack = self.0;
        let scale = Scale::new(stack);
        size::tuned(stack, &scale).expect(formula)?;
        let offsets = offsets(stack, formula);
        let turns = real_turns(stack, formula);
        link_offsets_to_turns(formula, &offsets, &turns)?;

        let Some(target) = scale.unary_target() else {
            return add_up_in_binary(stack, formula, &scale, &offsets);
        };
        let sums = formula.family(
            "sum[ring, column, n]",
            "the column's rings up to this one show at least n units",
        );
        for column in 0..stack.columns {
            formula.proceed()?;
            let mut sum = Unary::constant(0);
            for ring in 0..stack.rings {
                let shown =
                    show_topmost_number(stack, formula, &offsets, &scale, (ring, column), target);
                formula.rule("add_up");
                if ring == 0 {
                    sum = shown;
                } else {
                    sum = sum.plus(&shown, formula, sums, scale.window(0..=ring, target));
                    sum = sum.named(formula, sums, format_args!("{ring}, {column}"));
                }
            }
            debug_assert_eq!(sum.range(), target..=target, "the last window states the target");
        }
        Ok(())
    }

    fn static_bound(&mut self) -> Result<StaticBound> {
        Ok(Scale::new(self.0).target.err().map_or(StaticBound::AtLeast(0), StaticBound::Unsolvable))
    }
}

pub(super) struct Textbook<'a>(pub &'a Stack);

impl Encoding<Setting> for Textbook<'_> {
    fn encode(&mut self, formula: &mut Formula, _: &Request) -> Result<()> {
        let scale = Scale::new(self.0);
        size::textbook(self.0, &scale).expect(formula)?;
        let turns = real_turns(self.0, formula);
        add_up_in_binary(self.0, formula, &scale, &turns)
    }
}

pub(super) fn decode(stack: &Stack, facts: &Facts) -> Result<Setting> {
    let turn = |dial: usize| {
        let turn = facts.values("turn", &[dial as i64]).exactly_one().ok();
        let turn =
            turn.and_then(|turn| usize::try_from(turn).ok()).filter(|&turn| turn < stack.columns);
        turn.ok_or_else(|| {
            Error::wrong(format!("the model does not give dial {} exactly one turn", dial + 1))
        })
    };
    let turns: Vec<usize> = (0..stack.bottom()).map(turn).chain([Ok(0)]).collect::<Result<_>>()?;
    Ok(check::setting(stack, &turns))
}

/// For each turn of a dial, whether it is the one taken.
type Turn = Vec<Lit>;

/// The turn of a dial that stays still.
fn still(stack: &Stack) -> Turn {
    (0..stack.columns).map(|turn| Lit::from(turn == 0)).collect()
}

/// Gives each dial exactly one turn. That of the bottom dial is 0.
fn real_turns(stack: &Stack, formula: &mut Formula) -> Vec<Turn> {
    let family = formula.family(
        "turn(dial, t)",
        "this dial, counted from 0 at the top, is turned t columns clockwise",
    );
    formula.rule("take_one_turn");
    let mut turns = Vec::new();
    for dial in 0..stack.bottom() as i64 {
        let turn: Turn =
            (0..stack.columns as i64).map(|turn| formula.fact(family, &[dial, turn])).collect();
        formula.exactly_one(&turn);
        formula.choice(&turn);
        turns.push(turn);
    }
    formula.choice(&[Lit::TRUE]);
    turns.push(still(stack));
    turns
}

fn offsets(stack: &Stack, formula: &mut Formula) -> Vec<Turn> {
    let family =
        formula.family("offset[dial, t]", "this dial is turned t columns past the top dial");
    let mut offsets = vec![still(stack)];
    formula.rule("take_one_offset");
    for dial in 1..stack.dials.len() {
        let offset: Turn = (0..stack.columns)
            .map(|t| formula.named(family, format_args!("{dial}, {t}")))
            .collect();
        formula.clause(offset.iter().copied());
        for (index, &one) in offset.iter().enumerate() {
            offset[..index].iter().for_each(|&other| formula.clause([!one, !other]));
        }
        offsets.push(offset);
    }
    offsets
}

/// A dial's offset is its real turn plus the offset of the bottom dial.
fn link_offsets_to_turns(formula: &mut Formula, offsets: &[Turn], turns: &[Turn]) -> Result<()> {
    let Some((bottom, upper)) = offsets.split_last() else { return Ok(()) };
    formula.rule("link_offsets_to_turns");
    for (offset, turn) in upper.iter().zip(turns) {
        formula.proceed()?;
        for (shift, &bottom_offset) in bottom.iter().enumerate() {
            for (&turn, &offset) in turn.iter().zip(offset.iter().cycle().skip(shift)) {
                formula.implies([bottom_offset, offset], [turn]);
                formula.implies([bottom_offset, turn], [offset]);
            }
        }
    }
    Ok(())
}

/// The units that show at a place, in the order encoding.
fn show_topmost_number(
    stack: &Stack,
    formula: &mut Formula,
    offsets: &[Turn],
    scale: &Scale,
    (ring, column): (usize, usize),
    target: Number,
) -> Unary {
    let family = formula.family(
        "shows[ring, column, n]",
        "the place shows at least n units over its ring's least number",
    );
    let place = format_args!("{ring}, {column}");
    formula.rule("show_topmost_number");
    let shown = Unary::new(formula, family, scale.window(ring..=ring, target))
        .named(formula, family, place);
    let show = |formula: &mut Formula, when: [Lit; 2], number: Number| {
        formula.rule("show_topmost_number");
        let units = scale.units(ring, number);
        formula.implies(when, [shown.at_least(units)]);
        formula.implies(when, [shown.at_most(units)]);
    };
    let mut open = Lit::TRUE;
    let dials = stack.dials.iter().zip(offsets).enumerate();
    for (depth, (dial, offset)) in dials.filter(|(_, (dial, _))| dial.ring(ring).is_some()) {
        let (mut holes, mut numbers) = (Vec::new(), Vec::new());
        for (turn, &taken) in offset.iter().enumerate().filter(|(_, taken)| **taken != Lit::FALSE) {
            match dial.turned(turn, ring, column) {
                Some(number) => {
                    show(formula, [open, taken], number);
                    numbers.push(taken);
                }
                None => holes.push(taken),
            }
        }
        open = stay_open(formula, open, &holes, &numbers, format_args!("{depth}, {place}"));
        if open == Lit::FALSE {
            return shown;
        }
    }
    show(formula, [open, Lit::TRUE], 0);
    shown
}

/// Whether a place is still open under a dial whose turns bring it `holes` or `numbers`. Stating
/// it by both lists lets it propagate when turns are only ruled out, which halves the solving time.
fn stay_open(
    formula: &mut Formula,
    above: Lit,
    holes: &[Lit],
    numbers: &[Lit],
    indices: Arguments,
) -> Lit {
    if above == Lit::FALSE || holes.is_empty() || numbers.is_empty() {
        return if holes.is_empty() { Lit::FALSE } else { above };
    }
    let family = open_family(formula);
    let open = formula.named(family, indices);
    formula.rule("stay_open");
    formula.implies([open], [above]);
    formula.implies([open], holes.iter().copied());
    formula.implies([above, !open], numbers.iter().copied());
    holes.iter().for_each(|&hole| formula.implies([above, hole], [open]));
    numbers.iter().for_each(|&number| formula.implies([number], [!open]));
    open
}

/// Requires that every column sums to the target when the dials lie at `turns`.
fn add_up_in_binary(
    stack: &Stack,
    formula: &mut Formula,
    scale: &Scale,
    turns: &[Turn],
) -> Result<()> {
    let Ok(target) = scale.target else {
        formula.rule("static_bound");
        formula.clause([]);
        return Ok(());
    };
    for column in 0..stack.columns {
        formula.proceed()?;
        formula.rule("show_topmost_number");
        let terms: Vec<Binary> = (0..stack.rings)
            .map(|ring| topmost_number(stack, formula, scale, turns, ring, column))
            .collect();
        formula.rule("add_up");
        let sum = Binary::named_sum(formula, &terms, &format_args!("column {column} rings"), 0);
        formula.rule("make_the_target");
        sum.require_equal(formula, target as u64);
    }
    Ok(())
}

fn open_family(formula: &mut Formula) -> Family {
    formula
        .family("open[dial, ring, column]", "this dial and all above it have a hole at the place")
}

/// The units that show at a place, in binary.
fn topmost_number(
    stack: &Stack,
    formula: &mut Formula,
    scale: &Scale,
    turns: &[Turn],
    ring: usize,
    column: usize,
) -> Binary {
    let tops = formula.family(
        "tops[dial, t, ring, column]",
        "the dial is turned by t, and its number is the place's topmost",
    );
    let has_hole = formula.family("hole[dial, ring, column]", "this dial has a hole at the place");
    let (is_open, place) = (open_family(formula), format_args!("{ring}, {column}"));
    let mut options = Vec::new();
    let mut open = Lit::TRUE;
    let dials = stack.dials.iter().zip(turns).enumerate();
    for (depth, (dial, turn)) in dials.filter(|(_, (dial, _))| dial.ring(ring).is_some()) {
        let mut holes = Vec::new();
        for (turn, &taken) in turn.iter().enumerate() {
            match dial.turned(turn, ring, column) {
                Some(number) => {
                    let shows = formula.and([open, taken]);
                    formula.name(shows, tops, format_args!("{depth}, {turn}, {place}"));
                    options.push((shows, number));
                }
                None => holes.push(taken),
            }
        }
        let hole = formula.or(holes);
        formula.name(hole, has_hole, format_args!("{depth}, {place}"));
        open = formula.and([open, hole]);
        formula.name(open, is_open, format_args!("{depth}, {place}"));
    }
    options.push((open, 0));
    let possible = options.into_iter().filter(|option| option.0 != Lit::FALSE);
    let options: Vec<(Lit, u64)> =
        possible.map(|(shows, number)| (shows, scale.units(ring, number) as u64)).collect();
    let family = formula
        .family("bit[ring, column, bit]", "this bit of the units that the place shows is set");
    Binary::select(formula, &options).named(formula, family, place)
}
