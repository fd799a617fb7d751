//! Why a set of dials has no solution. Nearly always the cause is how it was typed.
//!
//! The explanation names the other readings that have a solution, and the turns that come nearest.
//! If those miss one column, it lists every entry whose change alone gives a solution. At given
//! turns an entry counts in one column only. So if one entry is mistyped, the true solution misses
//! just that column, and the entry is a number that shows there or a hole above such a number.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Value, json};

use super::check;
use super::dial::Number;
use super::misreadings::{Misreadings, Variant};
use super::search::{each_near_miss, nearest};
use super::stack::Stack;
use crate::{Budget, Error, Explanation, Result, counted};

const MOST_MISSES_LISTED: usize = 12;
/// If another reading has a solution, the misses of this one matter little.
const MOST_MISSES_AFTER_A_MISREADING: usize = 3;
const MOST_SUSPECTS_LISTED: usize = 40;

/// What was assumed of lists that name no puzzle, and what else they may be.
pub(super) fn guess(stack: &Stack) -> String {
    let mut text = format!(
        "The file names no puzzle and no target, so it was read as {} with {} and {}, and the target {}. \
         If that is right, give `target` or `kind=dials`.",
        counted(stack.dials.len(), "dial"),
        counted(stack.rings, "ring"),
        counted(stack.columns, "column"),
        stack.target
    );
    if let [table] = stack.lists()
        && table.places().all(|place| matches!(place, Some(0..=9)))
    {
        text += " If it is a crucible, try `kind=crucible`.";
    }
    text + " For a Safecracker wheel, group the rings by dial, top dial first, with null for each hole \
        and for each inner ring that a dial lacks: \
        {\"target\": 9, \"dials\": [[[3, null]], [[5, 1], [2, null]], [null, [8, 7], [4, 1]]]}."
}

/// Fails as wrong if the dials turn out to have a solution.
pub(super) fn why_unsolvable(stack: &Stack, budget: &Budget) -> Result<Explanation> {
    let misreadings = Misreadings::of(stack, budget);
    let best = nearest(stack, budget);
    let turns = best.turns.iter().join(",");
    let table = check::table(stack, &best.turns);
    let sums = check::sums(&table).into_iter().enumerate();
    let misses = sums.filter(|&(_, sum)| sum != stack.target).collect_vec();
    if misses.is_empty() {
        return Err(Error::wrong(format!(
            "the dials were called unsolvable, but the turns {turns} solve them"
        )));
    }
    let mut suspects = Suspects::new(stack);
    suspects.add(&best.turns);
    let has_all_suspects =
        misses.len() > 1 || each_near_miss(stack, budget, &mut |turns| suspects.add(turns)).is_ok();

    let right = stack.columns - misses.len();
    let which = if best.is_best { "The best turns" } else { "The best turns found" };
    let listed = if misreadings.found.is_empty() {
        MOST_MISSES_LISTED
    } else {
        MOST_MISSES_AFTER_A_MISREADING
    };
    let mut text: String = misreadings.sentences().map(|sentence| sentence + "\n").collect();
    text += &format!("{which}, {turns}, get {right} of {} columns right.\n", stack.columns);
    text += &describe_misses(stack, &table, &misses, listed);
    text += &suspects.to_text();

    let misses: Value =
        misses.iter().map(|(column, sum)| json!({"column": column, "sum": sum})).collect();
    let (mirrors, readings): (Vec<&Variant>, Vec<_>) =
        misreadings.found.iter().partition(|variant| variant.mirrored.is_some());
    let flags = readings.iter().map(|variant| variant.rules().to_string()).collect_vec();
    let mirrored =
        mirrors.iter().filter_map(|variant| Some(variant.mirrored? + 1)).unique().collect_vec();
    let explanation =
        Explanation::new(text, best.is_best && has_all_suspects && !misreadings.is_cut_short)
            .with("turns", best.turns)
            .with("columns_right", right)
            .with("misses", misses)
            .with("suspects", suspects.to_json())
            .with("readings", flags)
            .with("counterclockwise", mirrored);
    Ok(match readings.first().and_then(|variant| variant.reading.hole) {
        Some(hole) => explanation.with("hole", hole),
        None => explanation,
    })
}

fn describe_misses(
    stack: &Stack,
    table: &[Vec<Number>],
    misses: &[(usize, Number)],
    listed: usize,
) -> String {
    let mut text = String::new();
    for &(column, sum) in misses.iter().take(listed) {
        let terms = table.iter().map(|ring| ring[column]).join(" + ");
        let way = if sum > stack.target { "much" } else { "little" };
        text += &format!(
            "  column {column}: {terms} = {sum}, which is {} too {way}\n",
            sum.abs_diff(stack.target)
        );
    }
    if misses.len() > listed {
        text += &format!("  and {} more\n", misses.len() - listed);
    }
    text
}

/// A number or a hole.
type Place = Option<Number>;

/// A dial, a row and an entry of the file, each from 1.
type Position = [usize; 3];

/// The entries whose change alone gives a solution.
struct Suspects<'a> {
    stack: &'a Stack,
    /// What each suspect is, and all that it could be instead.
    found: BTreeMap<Position, (Place, Vec<Place>)>,
}

impl<'a> Suspects<'a> {
    fn new(stack: &'a Stack) -> Self {
        Self { stack, found: BTreeMap::new() }
    }

    /// Adds the entries that would mend the one column that `turns` miss.
    fn add(&mut self, turns: &[usize]) {
        let stack = self.stack;
        let sums = check::sums(&check::table(stack, turns));
        let misses = sums.iter().positions(|&sum| sum != stack.target);
        let Ok(column) = misses.exactly_one() else { return };
        for ring in 0..stack.rings {
            let entries = stack
                .dials
                .iter()
                .zip(turns)
                .enumerate()
                .filter(|(_, (dial, _))| dial.ring(ring).is_some());
            let entries = entries
                .map(|(index, (dial, &turn))| (index, dial.turned(turn, ring, column)))
                .collect_vec();
            let shown_from =
                |depth: usize| entries[depth..].iter().find_map(|entry| entry.1).unwrap_or(0);
            let needed = shown_from(0) + stack.target - sums[column];
            let in_sight =
                entries.iter().enumerate().take_while_inclusive(|(_, entry)| entry.1.is_none());
            for (depth, &(dial, typed)) in in_sight {
                let position = self.position(
                    dial,
                    ring,
                    (column + stack.columns - turns[dial]) % stack.columns,
                );
                let (_, fixes) = self.found.entry(position).or_insert((typed, Vec::new()));
                fixes.push(Some(needed));
                fixes.extend((shown_from(depth + 1) == needed).then_some(None));
                fixes.sort_unstable();
                fixes.dedup();
            }
        }
    }

    fn position(&self, dial: usize, ring: usize, column: usize) -> Position {
        let order = self.stack.file_order();
        let ring = if order.outermost_first {
            self.stack.dials[dial].rings.len() - 1 - ring
        } else {
            ring
        };
        let dial = if order.bottom_first { self.stack.bottom() - dial } else { dial };
        let (row, entry) = if order.row_per_column { (column, ring) } else { (ring, column) };
        [dial + 1, row + 1, entry + 1]
    }

    fn row_name(&self) -> &'static str {
        if self.stack.file_order().row_per_column { "row" } else { "ring" }
    }

    fn to_text(&self) -> String {
        if self.found.is_empty() {
            return String::new();
        }
        let name = |entry: &Place| entry.map_or("a hole".to_owned(), |number| number.to_string());
        let mut text =
            "One of these entries may be mistyped (counting from 1 in the file):\n".to_owned();
        for ([dial, row, entry], (typed, fixes)) in self.found.iter().take(MOST_SUSPECTS_LISTED) {
            let (typed, rows, fixes) =
                (name(typed), self.row_name(), fixes.iter().map(name).join(" or "));
            text += &format!(
                "  {typed}: dial {dial}, {rows} {row}, entry {entry}; {fixes} there gives a solution\n"
            );
        }
        if self.found.len() > MOST_SUSPECTS_LISTED {
            text += &format!(
                "  and {} more, which the JSON result lists\n",
                self.found.len() - MOST_SUSPECTS_LISTED
            );
        }
        text
    }

    fn to_json(&self) -> Value {
        let suspects = self.found.iter().map(|([dial, row, entry], (typed, fixes))| {
            json!({"dial": dial, self.row_name(): row, "entry": entry, "typed": typed, "fixes": fixes})
        });
        suspects.collect()
    }
}
