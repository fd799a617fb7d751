//! Preprocessing: decides most of a tight maze by propagation, and splits the rest into
//! independent parts.
//!
//! A maze is tight if, like a board of Net, it must join all its valves and has just enough arms
//! for that. Its solutions are then the spins at which the arms form a spanning tree, and nearly
//! all of a large board follows from that tile by tile. `encodings/valves.md` proves each rule.
//!
//! Under the goal `loop` every arm must meet another too. The same rules apply, less those on trees.

mod forest;
mod split;
#[cfg(test)]
mod tests;

use self::forest::{Contradiction, Forest};
use super::arms::{Arms, too_few_arms};
use super::maze::{Maze, Pipe};
use crate::puzzle::Settled;
use crate::{Budget, Cube, Result};

/// The tables of [`Forest`] and the far ends of four exits.
const BYTES_PER_JUNCTION: u64 = 56;

/// A guess needs at least this many junctions for each spare arm.
const JUNCTIONS_PER_SPARE_ARM: usize = 100;

/// For a maze that would be tight but for a few spare arms, the spins that follow if it had none.
/// They prove nothing, but are mostly right away from the junctions that are left without one.
pub(super) fn guess(maze: &Maze, budget: &Budget) -> Result<Option<Vec<Option<usize>>>> {
    let few = 1..=(maze.junctions.len() / JUNCTIONS_PER_SPARE_ARM) as i64;
    let Some(arms) = Arms::of(maze).filter(|arms| few.contains(&arms.spare)) else {
        return Ok(None);
    };
    let junctions = 0..maze.junctions.len();
    let guess_in = |order| -> Result<Vec<_>> {
        let mut forest = Forest::new(maze, &arms, &maze.junctions.all_spins()).guessing();
        forest.propagate_in_order(order, budget)?.ok();
        let spin = |it| forest.spins(it).iter().next().filter(|_| !forest.is_open(it));
        Ok(junctions.clone().map(spin).collect())
    };
    // An error spreads the way that propagation runs, so few are made in both directions.
    let forward = guess_in(junctions.clone().collect())?;
    let backward = guess_in(junctions.clone().rev().collect())?;
    Ok(Some(forward.into_iter().zip(backward).map(|(a, b)| a.filter(|_| a == b)).collect()))
}

/// The pipes that propagation leaves open, if the maze is tight and it finds no contradiction.
pub(super) fn open_pipes(maze: &Maze, budget: &Budget) -> Result<Option<Vec<Pipe>>> {
    let Some(arms) = Arms::of(maze).filter(|arms| arms.spare == 0) else { return Ok(None) };
    let mut forest = Forest::new(maze, &arms, &maze.junctions.all_spins());
    let propagated = forest.propagate(budget)?;
    let is_open = |pipe: &Pipe| forest.open_exits(pipe.from.junction).any(|it| it == pipe.from);
    Ok(propagated.ok().map(|()| maze.pipes.iter().filter(is_open).collect()))
}

pub(super) fn settle(
    maze: &Maze,
    within: &Cube,
    split: bool,
    budget: &Budget,
) -> Result<Option<Settled<Maze>>> {
    let Some(arms) = Arms::of(maze).filter(|arms| arms.spare <= 0) else { return Ok(None) };
    if let Some(reason) = too_few_arms(arms.spare) {
        return Ok(Some(Settled::Unsolvable(reason)));
    }
    budget.reserve(maze.junctions.len() as u64 * BYTES_PER_JUNCTION, "settling the maze")?;
    let mut forest = Forest::new(maze, &arms, within);
    let mut propagated = forest.propagate(budget)?;
    if propagated.is_ok() {
        propagated = forest.probe(budget)?;
    }
    let parts = match propagated.and_then(|()| split::parts(&mut forest, split)) {
        Ok(parts) => parts,
        Err(Contradiction(junction)) => {
            let rule = if maze.is_loop {
                "every arm must meet another"
            } else {
                "there is no arm to spare, so each must meet another without a loop"
            };
            return Ok(Some(Settled::Unsolvable(format!(
                "{rule}, and that fails at junction {}",
                maze.label(junction)
            ))));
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
