//! Checks a setting: its spins are in range, it meets every goal, and it lists the right exits as wet.

use fixedbitset::FixedBitSet;

use super::maze::{Exit, Goal, Maze, Setting};
use super::rules::{SurelyWet, loose_arm};
use super::valve::Spins;
use crate::{Error, Result};

pub(super) fn check(maze: &Maze, setting: &Setting) -> Result<()> {
    check_spins(maze, &setting.spins)?;
    let spins = |junction| Spins::only(setting.spins[junction]);
    if maze.is_loop {
        if let Some(exit) = loose_arm(maze, spins) {
            let exit = maze.exit_label(exit);
            return Err(Error::wrong(format_args!("the arm at exit {exit} meets no arm")));
        }
        let dry = FixedBitSet::with_capacity(maze.junctions.exit_count());
        return check_claim(maze, setting.wet.as_deref().unwrap_or_default(), &dry);
    }
    let wet = SurelyWet::new(maze, spins);
    if let Some(goal) = wet.missed_goal() {
        let fault = match goal {
            Goal::Sprinkler(_) => "is not hit",
            Goal::Reach(_) => "has no wet exit",
        };
        return Err(Error::wrong(format_args!("{} {fault}", maze.goal_label(goal))));
    }
    setting.wet.as_ref().map_or(Ok(()), |claimed| check_claim(maze, claimed, &wet.exits))
}

fn check_spins(maze: &Maze, spins: &[usize]) -> Result<()> {
    if spins.len() != maze.junctions.len() {
        let (given, needed) = (spins.len(), maze.junctions.len());
        return Err(Error::wrong(format_args!("there are {given} spins for {needed} junctions")));
    }
    for (junction, &spin) in spins.iter().enumerate() {
        let max_spin = maze.valve(junction).max_spin;
        if spin >= max_spin {
            let junction = maze.label(junction);
            return Err(Error::wrong(format_args!(
                "junction {junction} has spin {spin}, which is not below its max_spin of {max_spin}"
            )));
        }
    }
    Ok(())
}

fn check_claim(maze: &Maze, claimed: &[[usize; 2]], wet: &FixedBitSet) -> Result<()> {
    let mut unlisted = wet.clone();
    for &[junction, number] in claimed {
        let exit = Exit::new(junction, number);
        let exists = junction < maze.junctions.len() && number < maze.valve(junction).exits();
        if !exists || !wet[maze.junctions.exit_index(exit)] {
            return Err(Error::wrong(format_args!(
                "exit {exit} is listed as wet, but no water leaves by it"
            )));
        }
        unlisted.remove(maze.junctions.exit_index(exit));
    }
    match unlisted.minimum().and_then(|index| maze.exits().nth(index)) {
        Some(exit) => Err(Error::wrong(format_args!("exit {exit} is wet, but not listed as wet"))),
        None => Ok(()),
    }
}
