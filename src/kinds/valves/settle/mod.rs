//! Settles a tight maze by local reasoning, and splits the rest into independent parts.
//!
//! A maze is tight if, like a board of Net, it must join all its valves and has just enough arms
//! for that. Its solutions are then the spins at which the arms form a spanning tree, and nearly
//! all of a large board follows from that tile by tile. `encodings/valves.md` proves each rule.

mod forest;
mod part;
mod split;

use self::forest::Forest;
use super::arms::Arms;
use super::maze::Maze;
use crate::puzzle::Settled;
use crate::{Budget, Cube, Result};

/// The tables of [`Forest`] and the far ends of four exits.
const BYTES_PER_JUNCTION: u64 = 56;

pub(super) fn settle(
    maze: &Maze,
    within: &Cube,
    split: bool,
    budget: &Budget,
) -> Result<Option<Settled<Maze>>> {
    let Some(arms) = Arms::of(maze).filter(|arms| arms.spare <= 0) else { return Ok(None) };
    let unsolvable = |reason| Ok(Some(Settled::Unsolvable(reason)));
    if arms.spare < 0 {
        let lacking = -arms.spare;
        return unsolvable(format!(
            "the valves have too few arms to join all junctions, by {lacking}"
        ));
    }
    budget.reserve(maze.junctions.len() as u64 * BYTES_PER_JUNCTION, "settling the maze")?;
    let mut forest = Forest::new(maze, &arms, within);
    let parts = match forest.grow(budget)? {
        Ok(()) => split::parts(&mut forest, split),
        Err(stuck) => Err(stuck),
    };
    let parts = match parts {
        Ok(parts) => parts,
        Err(stuck) => {
            return unsolvable(format!(
                "there is no arm to spare, so each must meet another without a loop, and that \
                 fails at junction {}",
                maze.label(stuck.0)
            ));
        }
    };
    let mut values = within.emptied();
    for junction in 0..maze.junctions.len() {
        let taken = if forest.is_open(junction) { 1 } else { usize::MAX };
        let spins = forest.spins(junction).iter().take(taken);
        spins.for_each(|spin| values.allow(junction, spin as u32));
    }
    Ok(Some(Settled::Split { values, parts }))
}
