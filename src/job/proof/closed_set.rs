//! `closed-set.json`: the states that prove a route puzzle unsolvable, whatever the horizon.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::claim::Proof;
use super::folder::{CLOSED_SET, Drafts, read_json};
use crate::checker::closed_set;
use crate::puzzle::{AnyPuzzle, State, States, unsupported};
use crate::{Budget, Error, Result, Rules};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct ClosedSet {
    format: u32,
    puzzle: String,
    rules: Rules,
    #[serde(default)]
    state: String,
    states: Vec<State>,
}

fn states_of(puzzle: &dyn AnyPuzzle) -> Result<Box<dyn States + '_>> {
    puzzle.states().ok_or_else(|| unsupported(puzzle.kind(), "proof of unsolvability"))
}

/// Everything that the start leads to, sorted.
fn reachable(space: &dyn States, budget: &Budget) -> Result<Vec<State>> {
    const BYTES_PER_STATE: usize = 96;
    let mut open = space.starts();
    let mut seen: FxHashSet<State> = open.iter().cloned().collect();
    while let Some(state) = open.pop() {
        budget.check()?;
        budget.reserve(
            (seen.len() * (BYTES_PER_STATE + size_of_val(&state[..]))) as u64,
            "the closed set",
        )?;
        if space.is_goal(&state) {
            return Err(Error::wrong(
                "the engine found no solution, yet the rules lead to the goal",
            ));
        }
        open.extend(space.moves(&state).into_iter().filter(|next| seen.insert(next.clone())));
    }
    let mut states: Vec<State> = seen.into_iter().collect();
    states.sort_unstable();
    Ok(states)
}

pub(super) fn write(puzzle: &dyn AnyPuzzle, drafts: &mut Drafts, budget: &Budget) -> Result<Proof> {
    let space = states_of(puzzle)?;
    let set = ClosedSet {
        format: FORMAT,
        puzzle: puzzle.kind().into(),
        rules: puzzle.rules(),
        state: space.meaning(),
        states: reachable(&*space, budget)?,
    };
    drafts.write_json(CLOSED_SET, &set)?;
    Ok(Proof::ClosedSet { path: drafts.final_path(CLOSED_SET), states: set.states.len() })
}

/// Gives the file and the number of its states.
pub(super) fn check(
    puzzle: &dyn AnyPuzzle,
    folder: &Path,
    budget: &Budget,
) -> Result<(PathBuf, usize)> {
    const GROWTH: u64 = 10;
    let path = folder.join(CLOSED_SET);
    let name = path.display();
    let set: ClosedSet = read_json(&path, GROWTH, budget)?;
    if set.format != FORMAT {
        return Err(Error::input(format!(
            "{name}: this release reads format {FORMAT}; upgrade puzzlesat"
        )));
    }
    if set.puzzle != puzzle.kind() || set.rules != puzzle.rules() {
        return Err(Error::wrong(format!("{name} is about another puzzle or other rules")));
    }
    let checked = closed_set::check(&*states_of(puzzle)?, &set.states, budget);
    checked.map_err(|error| error.context(&name))?;
    Ok((path, set.states.len()))
}
