//! Where the water runs at given spins. The engines, the generators and the pictures share this
//! flood; the checker has its own in `rules`. It needs no flow graph, which is large for a big board.
//!
//! Under the goal `loop` there is no water. The arms that meet another take its place here.

use fixedbitset::FixedBitSet;

use super::maze::{Exit, Goal, JunctionId, Maze, Pipe, Setting, WaterSource};

/// The wet exits, by [`exit_index`](super::maze::Junctions::exit_index), given a spin in range for
/// each junction.
pub(super) fn wet_exits(maze: &Maze, spins: &[usize]) -> FixedBitSet {
    let feeds = |Exit { junction, number }| {
        maze.valve(junction).feeds(spins[junction], number).map(move |to| Exit::new(junction, to))
    };
    if maze.is_loop {
        let mut met = FixedBitSet::with_capacity(maze.junctions.exit_count());
        let used = maze
            .pipes
            .iter()
            .filter(|pipe| pipe.ends().map(|end| has_arm(maze, spins, end)) == [true; 2]);
        met.extend(used.flat_map(Pipe::ends).map(|end| maze.junctions.exit_index(end)));
        return met;
    }
    let mut pending: Vec<Exit> = match maze.source {
        WaterSource::Exit(exit) => vec![exit],
        WaterSource::Junction(junction) => {
            maze.exits_of(junction).filter(|&exit| feeds(exit).next().is_some()).collect()
        }
    };
    let far_ends = maze.far_ends();
    let mut wet = FixedBitSet::with_capacity(maze.junctions.exit_count());
    wet.extend(pending.iter().map(|&exit| maze.junctions.exit_index(exit)));
    while let Some(exit) = pending.pop() {
        if let Some(entrance) = far_ends.of(exit) {
            pending.extend(feeds(entrance).filter(|&to| !wet.put(maze.junctions.exit_index(to))));
        }
    }
    wet
}

fn has_arm(maze: &Maze, spins: &[usize], Exit { junction, number }: Exit) -> bool {
    maze.valve(junction).feeds(spins[junction], number).next().is_some()
}

/// These spins, with the exits that they wet.
pub(super) fn setting(maze: &Maze, spins: Vec<usize>) -> Setting {
    if maze.is_loop {
        return Setting { spins, wet: Some(Vec::new()) };
    }
    let wet = wet_exits(maze, &spins);
    let exits = maze.exits().enumerate().filter(|&(index, _)| wet[index]);
    Setting { wet: Some(exits.map(|(_, exit)| [exit.junction, exit.number]).collect()), spins }
}

/// [`wet_exits`], to be asked about exits, pipes, junctions and goals.
pub(super) struct Wet<'a> {
    maze: &'a Maze,
    exits: FixedBitSet,
    /// Whether the goal is `loop`, and some arm meets none.
    has_loose_arm: bool,
}

impl<'a> Wet<'a> {
    pub fn new(maze: &'a Maze, spins: &[usize]) -> Self {
        let exits = wet_exits(maze, spins);
        let arms = || maze.exits().filter(|&exit| has_arm(maze, spins, exit)).count();
        Self { maze, has_loose_arm: maze.is_loop && arms() > exits.count_ones(..), exits }
    }

    pub fn exit(&self, exit: Exit) -> bool {
        self.exits[self.maze.junctions.exit_index(exit)]
    }

    /// Whether either end is wet.
    pub fn pipe(&self, ends: [Exit; 2]) -> bool {
        ends.into_iter().any(|end| self.exit(end))
    }

    /// Whether any of its exits is wet.
    pub fn junction(&self, junction: JunctionId) -> bool {
        self.maze.exits_of(junction).any(|exit| self.exit(exit))
    }

    pub fn meets_goals(&self) -> bool {
        !self.has_loose_arm
            && self.maze.goals().all(|goal| match goal {
                Goal::Sprinkler(ends) => self.pipe(ends),
                Goal::Reach(junction) => self.junction(junction),
            })
    }
}
