//! Edits a draft until it has exactly one solution, by greedy local search.
//!
//! One solution is chosen to stay. Each round tries many random edits that keep it, and makes the
//! one that removes the most other solutions for each entry changed. When no other solution is
//! left, every edit that is not needed is undone.

use itertools::{Itertools, iproduct};

use super::check;
use super::dial::{LIMIT_ON_NUMBERS, Number};
use super::generate::is_unique;
use super::search::{TurnSets, first_cubes};
use super::stack::{Entry, Stack};
use crate::{Budget, Error, Random, Result};

/// How many cubes of solutions an edit is judged by, and how many solutions from each.
const CUBES: usize = 48;
const DRAWS: usize = 4;
const EDITS_TRIED: usize = 200;
/// An edit that removes no solution may prepare one that does, so this many in a row are allowed.
const MOST_IDLE_EDITS: usize = 200;

/// New contents for one or two entries.
type Edit = Vec<(Entry, Option<Number>)>;

/// Returns the changed dials and the changes in words, or `None` if the draft has no solution.
pub(super) fn make_unique(
    draft: &Stack,
    seed: u64,
    budget: &Budget,
) -> Result<Option<(Stack, Vec<String>)>> {
    let (mut stack, mut random) = (draft.clone(), Random::new(seed));
    let (cubes, _) = first_cubes(draft, CUBES, budget)?;
    let Some(cube) = cubes.get(random.below(cubes.len().max(1))) else { return Ok(None) };
    let kept = random_turns(cube, &mut random);
    let mut idle_edits = 0;
    while let others @ [_, ..] = &others(&stack, &kept, &mut random, budget)?[..] {
        let mut best = (0, Edit::new());
        for _ in 0..EDITS_TRIED {
            budget.check()?;
            let Some(edit) = random_edit(&stack, &kept, &mut random) else { continue };
            let undo = apply(&mut stack, &edit);
            debug_assert!(solves(&stack, &kept));
            let score =
                2 * others.iter().filter(|turns| !solves(&stack, turns)).count() / edit.len();
            apply(&mut stack, &undo);
            if score > best.0 || best.1.is_empty() {
                best = (score, edit);
            }
        }
        idle_edits = if best.0 == 0 { idle_edits + 1 } else { 0 };
        if idle_edits > MOST_IDLE_EDITS {
            return Err(Error::input(
                "found no numbers that leave these dials one solution; give them another ring",
            ));
        }
        apply(&mut stack, &best.1);
    }
    for entry in changed(draft, &stack) {
        let undo = apply(&mut stack, &[(entry, draft.get(entry))]);
        if !solves(&stack, &kept) || !is_unique(&stack, budget)? {
            apply(&mut stack, &undo);
        }
    }
    // Copying only the final changes leaves out the rings of holes that undone edits have added.
    let mut result = Stack { typed: None, ..draft.clone() };
    let show = |place: Option<Number>| place.map_or("a hole".to_owned(), |it| it.to_string());
    let mut words = Vec::new();
    for entry in changed(draft, &stack) {
        result.set(entry, stack.get(entry));
        let (old, new) = (show(draft.get(entry)), show(stack.get(entry)));
        let [dial, ring, place] = [entry.dial, entry.ring, entry.position].map(|index| index + 1);
        words.push(format!("changed dial {dial}, ring {ring}, entry {place} from {old} to {new}"));
    }
    Ok(Some((result, words)))
}

fn changed(draft: &Stack, stack: &Stack) -> Vec<Entry> {
    let entries = iproduct!(0..draft.dials.len(), 0..draft.rings, 0..draft.columns);
    let entries = entries.map(|(dial, ring, position)| Entry { dial, ring, position });
    entries.filter(|&entry| draft.get(entry) != stack.get(entry)).collect()
}

fn random_turns(cube: &TurnSets, random: &mut Random) -> Vec<usize> {
    cube.iter().map(|turns| turns[random.below(turns.len())]).collect()
}

/// Samples solutions other than `kept`. The sample is empty only if there are none.
fn others(
    stack: &Stack,
    kept: &[usize],
    random: &mut Random,
    budget: &Budget,
) -> Result<Vec<Vec<usize>>> {
    let mut others = Vec::new();
    for cube in first_cubes(stack, CUBES, budget)?.0 {
        others.push(cube.iter().map(|turns| turns[0]).collect());
        others.push(cube.iter().map(|turns| turns[turns.len() - 1]).collect());
        others.extend((0..DRAWS).map(|_| random_turns(&cube, random)));
    }
    Ok(others.into_iter().unique().filter(|turns| turns != kept).collect())
}

fn solves(stack: &Stack, turns: &[usize]) -> bool {
    (0..stack.columns).all(|column| {
        let shown = (0..stack.rings).filter_map(|ring| check::topmost(stack, turns, ring, column));
        shown.map(|(_, number)| number).sum::<Number>() == stack.target
    })
}

/// Makes an edit, and returns the edit that undoes it.
fn apply(stack: &mut Stack, edit: &[(Entry, Option<Number>)]) -> Edit {
    let undo = edit.iter().map(|&(entry, _)| (entry, stack.get(entry))).collect();
    edit.iter().for_each(|&(entry, place)| stack.set(entry, place));
    undo
}

/// Picks a random entry, and looks for an edit of it that leaves the sums of `kept` as they are.
fn random_edit(stack: &Stack, kept: &[usize], random: &mut Random) -> Option<Edit> {
    let [dial, ring, other_ring, column] =
        [kept.len(), stack.rings, stack.rings, stack.columns].map(|count| random.below(count));
    let at = |dial: usize, ring| stack.entry(dial, kept[dial], ring, column);
    let (top, shown) = check::topmost(stack, kept, ring, column).unwrap_or((kept.len(), 0));
    let by = random.between(1..=3) * if random.chance(50) { 1 } else { -1 };
    let entry = at(dial, ring);
    let edit = match stack.get(entry) {
        // Fill a hole with the number that shows through it.
        None if dial < top => vec![(entry, Some(shown))],
        // Change an entry that is hidden.
        hidden if dial > top => vec![(entry, Some(hidden.unwrap_or(shown) + by))],
        // Move an amount between two numbers that show in the column.
        _ if other_ring != ring => {
            let (other, number) = check::topmost(stack, kept, other_ring, column)?;
            vec![(entry, Some(shown + by)), (at(other, other_ring), Some(number - by))]
        }
        // Cut a hole, and put its number on the dial below.
        _ if dial < stack.bottom() => vec![(entry, None), (at(dial + 1, ring), Some(shown))],
        _ => return None,
    };
    // Positive numbers stay positive, and no new number may read as a hole.
    let fits = |&(entry, place): &(Entry, Option<Number>)| {
        place.is_none_or(|new| {
            let old = stack.get(entry).unwrap_or(shown);
            (new > 0 || old <= 0) && new.abs() <= LIMIT_ON_NUMBERS && place != stack.reading.hole
        })
    };
    edit.iter().all(fits).then_some(edit)
}
