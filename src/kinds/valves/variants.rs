//! A board under the rules `wrap` and `goal`, and the other readings of one that has no solution.

use std::time::Duration;

use super::arms::Arms;
use super::board::{Board, all_pipes, tiling_of};
use super::lattice::Tiling;
use super::maze::{Maze, Pipe};
use super::{preprocess, search};
use crate::puzzle::Settled;
use crate::{Budget, Error, Result, Rule, Rules};

/// The value of the rule `goal` for Infinity Loop.
pub(super) const LOOP: i64 = 1;

const TIME_FOR_EACH_READING: Duration = Duration::from_millis(600);

/// The maze of a file under the caller's rules, which override the file's own.
pub(super) fn under_rules(mut maze: Maze, rules: &Rules) -> Result<Maze> {
    if rules.value(&Rule::WRAP) == 1 {
        maze = wrapped(maze)?;
    }
    if let Some(goal) = rules.get(Rule::GOAL.name) {
        if goal == LOOP {
            expect_tiles(&maze)?;
        }
        maze = maze.with_goal(goal == LOOP);
    }
    maze.origin.rules = rules.clone();
    Ok(maze)
}

/// The rules that the caller set, and the goal wherever it is `loop`.
pub(super) fn rules_in_force(maze: &Maze) -> Rules {
    let rules = maze.origin.rules.clone();
    if maze.is_loop { rules.with(Rule::GOAL.name, LOOP) } else { rules }
}

/// Refuses a maze that has a part which means nothing without water.
pub(super) fn expect_tiles(maze: &Maze) -> Result<()> {
    let misfit = if !maze.sprinklers.is_empty() {
        "sprinklers"
    } else if maze.pipes.any_one_way() {
        "one-way pipes"
    } else if !maze.junctions.shapes().iter().all(Arms::is_tile) {
        "a valve that does not simply join its arms"
    } else {
        return Ok(());
    };
    Err(Error::input(format!("`goal=loop` is for tiles without water, but this maze has {misfit}")))
}

/// Adds the pipes that cross the edges, unless the board has some already.
fn wrapped(mut maze: Maze) -> Result<Maze> {
    let flat = tiling_of(&maze).ok_or_else(|| {
        Error::input("`wrap` applies only to a board whose tiles fill a rectangle, row by row")
    })?;
    if flat.wraps {
        return Ok(maze);
    }
    // The pipes keep the order of a board that wraps by itself.
    let mut pipes: Vec<Pipe> = maze.pipes.iter().collect();
    let crosses = |Pipe { from, .. }: &Pipe| flat.neighbour(from.junction, from.number).is_none();
    pipes.extend(all_pipes(Tiling { wraps: true, ..flat }).filter(crosses));
    pipes.sort_by_key(|pipe| pipe.from);
    maze.pipes = pipes.into_iter().collect();
    Ok(maze)
}

/// For a board without a solution: a sentence for each other reading under which one was found.
pub(super) fn solvable_readings(maze: &Maze, budget: &Budget) -> Result<Vec<&'static str>> {
    let Some(board) = Board::of(maze) else { return Ok(Vec::new()) };
    let (tiling, mut readings) = (board.tiling, Vec::new());
    if maze.origin.is_list_of_pieces && tiling.width != tiling.height {
        readings.push((
            Tiling { width: tiling.height, height: tiling.width, ..tiling },
            maze.is_loop,
            "It has a solution with height and width swapped. The first line is read as the \
             height, but some programs put the width first.",
        ));
    }
    if !maze.is_loop {
        let text = "It has a solution as Infinity Loop, where the tiles need not all be joined: \
                    try `goal=loop`.";
        readings.push((tiling, true, text));
    }
    if !tiling.wraps {
        let text = "It has a solution if the edges wrap: try `wrap`.";
        readings.push((Tiling { wraps: true, ..tiling }, maze.is_loop, text));
    }
    let mut solvable = Vec::new();
    for (tiling, is_loop, text) in readings {
        let other = Board { tiling, ..board.clone() }.maze().with_goal(is_loop);
        match is_solvable(&other, &budget.within(TIME_FOR_EACH_READING)) {
            Ok(true) => solvable.push(text),
            Err(error) if !error.is_limit() => return Err(error),
            _ => {}
        }
    }
    Ok(solvable)
}

fn is_solvable(maze: &Maze, budget: &Budget) -> Result<bool> {
    let all = maze.junctions.all_spins();
    let parts = match preprocess::settle(maze, &all, true, budget)? {
        Some(Settled::Unsolvable(_)) => return Ok(false),
        Some(Settled::Split { parts, .. }) => parts.into_iter().map(|part| part.puzzle).collect(),
        None => vec![maze.clone()],
    };
    for part in &parts {
        if search::solve(part, budget)?.0.solution()?.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}
