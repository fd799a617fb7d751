//! The search engine: it solves, lists, counts, estimates and samples.
//!
//! The insight: the valves that are still to be set care only about what crosses the boundary to
//! those that are set: which pipes are wet, which would wet which, and which owe water to a goal.
//! A *sweep* sets one valve after another and merges the settings that agree on that *frontier*, so
//! its work is exponential in the width of a maze and only linear in its length. Deduction narrows
//! the maze first. Where the frontiers are still too many, keeping the best finds a solution, and
//! keeping a weighted random few estimates their number.
//!
//! docs/puzzles/valves-search.md has the whole account.

mod arms;
mod circuit;
mod deduce;
mod draws;
mod estimate;
mod factors;
mod findings;
mod frontier;
mod guide;
mod ledgers;
mod listing;
mod lookahead;
mod order;
mod prune;
mod resample;
mod runs;
mod schedule;
mod searcher;
mod sites;
mod slots;
mod sweep;
mod timetable;
mod ways;

use num_bigint::BigUint;

use self::circuit::Question;
use self::deduce::Knowledge;
use self::factors::Factors;
use self::findings::Findings;
use self::searcher::Searcher;
use self::sites::{SiteMap, ones};
use super::maze::{Maze, Setting};
use crate::puzzle::{ProvedBy, Verdict};
use crate::{Budget, Cube, Draw, Estimate, Result, Sampling};

/// A solution or the proof of none, and the number of states visited.
pub(crate) fn solve(maze: &Maze, budget: &Budget) -> Result<(Verdict<Setting>, u64)> {
    let map = SiteMap::new(maze, budget)?;
    let reason = "no setting of the valves gets the water everywhere that it must go";
    let unsolvable = Verdict::Unsolvable(reason.to_owned(), ProvedBy::Search);
    let given = std::iter::repeat(Findings::NOTHING);
    let Some(mut searcher) = Searcher::new(&map, given, Question::Spins, budget) else {
        return Ok((unsolvable, 0));
    };
    let verdict = searcher.find()?.map(|spins| Verdict::Solved(super::wet::setting(maze, spins)));
    Ok((verdict.unwrap_or(unsolvable), searcher.states()))
}

fn factors(maze: &Maze, within: &Cube, budget: &Budget) -> Result<Option<Factors>> {
    let map = SiteMap::new(maze, budget)?;
    let searcher = Searcher::new(&map, spins_in(within), Question::Spins, budget);
    searcher.map_or(Ok(None), |mut searcher| searcher.factors())
}

/// The number of solutions whose spins are in `within`.
pub(crate) fn count(maze: &Maze, within: &Cube, budget: &Budget) -> Result<BigUint> {
    factors(maze, within, budget)?.map_or(Ok(BigUint::ZERO), |factors| factors.count(budget))
}

/// That number if it is in reach, or else an estimate.
pub(crate) fn estimate(
    maze: &Maze,
    within: &Cube,
    sampling: Sampling,
    budget: &Budget,
) -> Result<Estimate> {
    match factors(maze, within, budget)? {
        Some(factors) => estimate::estimate(factors, sampling, budget),
        None => Ok(Estimate::exactly(BigUint::ZERO)),
    }
}

/// Emits independent random solutions whose spins are in `within`, if there are any.
pub(crate) fn sample(
    maze: &Maze,
    within: &Cube,
    (sampling, draws): (Sampling, u64),
    budget: &Budget,
    emit: &mut dyn FnMut(&Draw) -> Result<()>,
) -> Result<()> {
    let Some(factors) = factors(maze, within, budget)? else { return Ok(()) };
    draws::sample(factors, within.choices(), (sampling, draws), budget, emit)
}

/// Emits disjoint cubes that together are the solutions whose spins are in `within`.
pub(crate) fn cubes(
    maze: &Maze,
    within: &Cube,
    budget: &Budget,
    emit: &mut dyn FnMut(&Cube) -> Result<()>,
) -> Result<()> {
    let map = SiteMap::new(maze, budget)?;
    let Some(searcher) = Searcher::new(&map, spins_in(within), Question::Spins, budget) else {
        return Ok(());
    };
    listing::list(searcher, listing::same_ways, |knowledge, _| {
        let mut cube = within.emptied();
        for junction in 0..cube.choices() {
            ones(knowledge.of(junction).spins.0).for_each(|spin| cube.allow(junction, spin as u32));
        }
        emit(&cube)
    })
}

/// Emits the spins of one solution for each flow in `within`, whose choices are the exits: 0 for
/// dry and 1 for wet.
pub(crate) fn flows(
    maze: &Maze,
    within: &Cube,
    budget: &Budget,
    emit: &mut dyn FnMut(&[u32]) -> Result<()>,
) -> Result<()> {
    let map = SiteMap::new(maze, budget)?;
    let mut given = vec![Findings::NOTHING; maze.junctions.len()];
    for (choice, exit) in maze.exits().enumerate() {
        given[exit.junction].wet |= u64::from(!within.allows(choice, 0)) << exit.number;
        given[exit.junction].dry |= u64::from(!within.allows(choice, 1)) << exit.number;
    }
    let Some(searcher) = Searcher::new(&map, given.into_iter(), Question::Flow, budget) else {
        return Ok(());
    };
    listing::list(searcher, listing::same_flow, |_, spins| {
        emit(&spins.iter().map(|&spin| spin as u32).collect::<Vec<_>>())
    })
}

/// A solution other than `spins`, if there is one. It tends to differ in many places.
pub(crate) fn other_solution(
    maze: &Maze,
    spins: &[usize],
    budget: &Budget,
) -> Result<Option<Vec<usize>>> {
    let map = SiteMap::new(maze, budget)?;
    let searcher =
        Searcher::new(&map, std::iter::repeat(Findings::NOTHING), Question::Spins, budget);
    searcher.map_or(Ok(None), |mut searcher| searcher.find_other_than(spins))
}

/// Whether the maze survives all that can be deduced from junction to neighbouring junction.
pub(crate) fn looks_solvable(maze: &Maze, budget: &Budget) -> Result<bool> {
    let map = SiteMap::new(maze, budget)?;
    Ok(Knowledge::new(&map, std::iter::repeat(Findings::NOTHING)).is_ok())
}

fn spins_in(cube: &Cube) -> impl Iterator<Item = Findings> {
    let spins = |junction| cube.values(junction).map(|spin| spin as usize).collect();
    (0..cube.choices()).map(spins).map(Findings::spins)
}
