//! A plan as text: `1. up to 2  cobalt generator, cobalt microchip`, a step to a line or with
//! semicolons between them. The number and the floor may be left out.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::facility::Facility;
use super::place::Item;
use super::plan::{Plan, Step};
use crate::{Result, Source, plain};

/// The `steps` of a plan, counted from 0, on one line.
pub(super) fn write(facility: &Facility, plan: &Plan, steps: Range<usize>) -> String {
    let floors = [facility.start as i64 + 1].into_iter().chain(plan.steps.iter().map(|it| it.to));
    let lines = plan.steps.iter().zip(floors).zip(1..).map(|((step, from), number)| {
        let way = if step.to > from { "up" } else { "down" };
        let load = step.carry.iter().map(|label| plain(label)).format(", ");
        format!("{number}. {way} to {}  {load}", step.to)
    });
    lines.take(steps.end).skip(steps.start).join("; ")
}

/// Reads steps, whether or not the rules allow them. The text may be all that `solve` printed.
pub(super) fn read(facility: &Facility, source: &Source) -> Result<Plan> {
    let labels = facility.pairs.iter().cartesian_product(Item::BOTH).map(|(pair, item)| {
        let label = pair.label(item);
        (plain(&label).trim_start().to_owned(), Arc::<str>::from(label))
    });
    // A name may hold anything, so the longest label that fits is the one meant.
    let labels = labels.sorted_by_key(|(shown, _)| std::cmp::Reverse(shown.len())).collect_vec();

    let mut reader = Reader { rest: steps_in(source) };
    let (mut plan, mut floor) = (Plan::default(), facility.start as i64 + 1);
    while !reader.rest.is_empty() {
        let start = reader.rest;
        if !reader.digits().is_empty() && !reader.take(".") {
            return Err(source.error_at(reader.rest, "a dot must follow the number of a step"));
        }
        let way = if reader.take("up") {
            1
        } else if reader.take("down") {
            -1
        } else {
            let cause = "a step reads like \"up to 2 cobalt generator, cobalt microchip\"";
            return Err(source.error_at(start, cause));
        };
        if reader.take("to ") {
            let digits = reader.digits();
            let stated: i32 =
                digits.parse().map_err(|_| source.error_at(digits, "a floor is missing here"))?;
            if (i64::from(stated) - floor).signum() == -way {
                let cause = format!("from floor {floor}, floor {stated} lies the other way");
                return Err(source.error_at(digits, cause));
            }
            // A floor that is not the next one breaks a rule, which is the checker's to say.
            floor = stated.into();
        } else {
            floor += way;
        }
        let mut step = Step { to: floor, carry: Default::default() };
        while step.carry.is_empty() || reader.take(",") {
            let Some((_, label)) = labels.iter().find(|(shown, _)| reader.take(shown)) else {
                let cause =
                    "this is no item; an item is a name with \"generator\" or \"microchip\"";
                return Err(source.error_at(reader.rest, cause));
            };
            step.carry.push(label.clone());
        }
        plan.steps.push(step);
        reader.take(";");
    }
    Ok(plan)
}

/// The text without what a printed result has before and after its steps.
fn steps_in(source: &Source) -> &str {
    let mut lines = source.lines().map(|line| line.text).peekable();
    let is_printed =
        lines.peek().is_some_and(|it| it.starts_with("Solved:") || it.starts_with("Floor "));
    let first = lines.find(|line| !is_printed || line.starts_with("1. "));
    let text = first.map_or(source.end(), |line| source.text_from(line));
    let effort = lines.last().filter(|line| line.starts_with("elevator --"));
    &text[..text.len() - effort.map_or(0, |line| source.text_from(line).len())]
}

/// Takes words from the front of a text, each with the space after it.
struct Reader<'a> {
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn take(&mut self, word: &str) -> bool {
        let Some(after) = self.rest.strip_prefix(word) else { return false };
        self.rest = after.trim_start();
        true
    }

    fn digits(&mut self) -> &'a str {
        let after = self.rest.trim_start_matches(|mark: char| mark.is_ascii_digit());
        let digits = &self.rest[..self.rest.len() - after.len()];
        self.rest = after.trim_start();
        digits
    }
}
