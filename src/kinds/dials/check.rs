//! The checker, which works out what given turns show. It shares no logic with the engines.

use super::dial::Number;
use super::stack::{Setting, Stack};
use crate::{Error, Result};

/// The topmost dial with a number at a place, and that number.
pub(super) fn topmost(
    stack: &Stack,
    turns: &[usize],
    ring: usize,
    column: usize,
) -> Option<(usize, Number)> {
    let mut dials = stack.dials.iter().zip(turns).enumerate();
    dials.find_map(|(index, (dial, &turn))| Some((index, dial.turned(turn, ring, column)?)))
}

/// The numbers that show, ring by ring.
pub(super) fn table(stack: &Stack, turns: &[usize]) -> Vec<Vec<Number>> {
    let shown = |ring, column| topmost(stack, turns, ring, column).map_or(0, |(_, number)| number);
    (0..stack.rings)
        .map(|ring| (0..stack.columns).map(|column| shown(ring, column)).collect())
        .collect()
}

/// The turns with what they show.
pub(super) fn setting(stack: &Stack, turns: &[usize]) -> Setting {
    Setting {
        turns: turns.iter().map(|&turn| turn as i64).collect(),
        table: Some(table(stack, turns)),
    }
}

pub(super) fn sums(table: &[Vec<Number>]) -> Vec<Number> {
    (0..table[0].len()).map(|column| table.iter().map(|ring| ring[column]).sum()).collect()
}

/// The turns of a setting. Fails if the dials cannot be turned so.
pub(super) fn turns(stack: &Stack, setting: &Setting) -> Result<Vec<usize>> {
    let (given, dials) = (setting.turns.len(), stack.dials.len());
    if given != dials {
        return Err(Error::wrong(format!("there are {given} turns for {dials} dials")));
    }
    let legal = |(dial, &turn): (usize, &i64)| match usize::try_from(turn) {
        Ok(turn) if turn < stack.turns_of(dial) => Ok(turn),
        _ if dial == stack.bottom() => {
            Err(Error::wrong(format!("the bottom dial stays still, but its turn is {turn}")))
        }
        _ => Err(Error::wrong(format!(
            "the turn of dial {} is {turn}, but turns go from 0 to {}",
            dial + 1,
            stack.columns - 1
        ))),
    };
    setting.turns.iter().enumerate().map(legal).collect()
}

pub(super) fn solution(stack: &Stack, setting: &Setting) -> Result<()> {
    let table = table(stack, &turns(stack, setting)?);
    if let Some((column, sum)) =
        sums(&table).into_iter().enumerate().find(|&(_, sum)| sum != stack.target)
    {
        return Err(Error::wrong(format!("column {column} sums to {sum}, not {}", stack.target)));
    }
    if setting.table.as_ref().is_some_and(|claimed| *claimed != table) {
        return Err(Error::wrong("the table is not what these turns show"));
    }
    Ok(())
}
