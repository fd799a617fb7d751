//! The checker's flood and its test of arms, straight from the rules. Neither engine uses them.
//!
//! It takes a set of spins for each junction, so that it can check a whole cube at once. An exit is
//! *surely wet* if each spin of its junction's set wets it from where water surely enters. With one
//! spin in each set, those are just the wet exits.

use fixedbitset::FixedBitSet;

use super::maze::{Exit, Goal, JunctionId, Maze, WaterSource};
use super::valve::Spins;
use crate::Cube;

/// Whether the goals are met by water that runs whatever spins are picked from the cube.
pub(super) fn holds_throughout(maze: &Maze, cube: &Cube) -> bool {
    let spins = |junction| Spins::within(cube, junction);
    if maze.is_loop {
        return loose_arm(maze, spins).is_none();
    }
    SurelyWet::new(maze, spins).missed_goal().is_none()
}

/// The first exit at which, for some pick of spins, an arm may meet no arm.
pub(super) fn loose_arm(maze: &Maze, spins: impl Fn(JunctionId) -> Spins) -> Option<Exit> {
    let has_arm = |Exit { junction, number }| {
        let ports = &maze.valve(junction).connections;
        spins(junction).iter().map(move |spin| !ports[(number + spin) % ports.len()].is_empty())
    };
    let far_ends = maze.far_ends();
    let is_met = |exit| far_ends.of(exit).is_some_and(|across| has_arm(across).all(|arm| arm));
    maze.exits().find(|&exit| has_arm(exit).any(|arm| arm) && !is_met(exit))
}

pub(super) struct SurelyWet<'a, F> {
    maze: &'a Maze,
    spins: F,
    /// The exits by which water surely enters their junction.
    entered: FixedBitSet,
    /// The exits by which it surely leaves, by [`exit_index`](super::maze::Junctions::exit_index).
    pub exits: FixedBitSet,
}

impl<'a, F: Fn(JunctionId) -> Spins> SurelyWet<'a, F> {
    pub fn new(maze: &'a Maze, spins: F) -> Self {
        let none = FixedBitSet::with_capacity(maze.junctions.exit_count());
        let mut wet = Self { maze, spins, entered: none.clone(), exits: none };
        let far_ends = maze.far_ends();
        let at_source = maze.exits_of(maze.source.junction());
        let mut pending: Vec<Exit> = at_source.filter(|&exit| wet.is_always_fed(exit)).collect();
        while let Some(exit) = pending.pop() {
            if !wet.exits.put(maze.junctions.exit_index(exit))
                && let Some(entrance) = far_ends.of(exit)
            {
                wet.entered.insert(maze.junctions.exit_index(entrance));
                let spins = (wet.spins)(entrance.junction);
                if spins.len() == 1 {
                    spins.iter().for_each(|spin| pending.extend(wet.fed_from(entrance, spin)));
                } else {
                    let exits = maze.exits_of(entrance.junction);
                    pending.extend(exits.filter(|&it| !wet.has(it) && wet.is_always_fed(it)));
                }
            }
        }
        wet
    }

    pub fn has(&self, exit: Exit) -> bool {
        self.exits[self.maze.junctions.exit_index(exit)]
    }

    /// The exits that get wet if each junction has all the spins of its set at once. All others
    /// are dry whatever spins are picked.
    pub fn possibly_wet(&self) -> FixedBitSet {
        let (maze, far_ends) = (self.maze, self.maze.far_ends());
        let is_fed =
            |&exit: &Exit| (self.spins)(exit.junction).iter().any(|spin| self.is_fed(exit, spin));
        let mut pending: Vec<Exit> = maze.exits_of(maze.source.junction()).filter(is_fed).collect();
        let mut wet = FixedBitSet::with_capacity(maze.junctions.exit_count());
        while let Some(exit) = pending.pop() {
            if !wet.put(maze.junctions.exit_index(exit))
                && let Some(entrance) = far_ends.of(exit)
            {
                for spin in (self.spins)(entrance.junction).iter() {
                    pending.extend(self.fed_from(entrance, spin));
                }
            }
        }
        wet
    }

    /// The first goal that is not surely met.
    pub fn missed_goal(&self) -> Option<Goal> {
        self.maze.goals().find(|&goal| match goal {
            Goal::Sprinkler(ends) => !ends.into_iter().any(|end| self.has(end)),
            Goal::Reach(junction) => !self.has_wet_exit(junction),
        })
    }

    /// Which exit is wet may differ from spin to spin.
    fn has_wet_exit(&self, junction: JunctionId) -> bool {
        let exits = || self.maze.exits_of(junction);
        exits().any(|exit| self.has(exit))
            || (self.spins)(junction).iter().all(|spin| exits().any(|exit| self.is_fed(exit, spin)))
    }

    fn is_always_fed(&self, exit: Exit) -> bool {
        (self.spins)(exit.junction).iter().all(|spin| self.is_fed(exit, spin))
    }

    /// Whether `exit` is surely wet if its junction has this spin.
    fn is_fed(&self, exit: Exit, spin: usize) -> bool {
        let is_source = match self.maze.source {
            WaterSource::Exit(source) => source == exit,
            WaterSource::Junction(source) => {
                source == exit.junction && self.fed_from(exit, spin).next().is_some()
            }
        };
        let feeds = |entrance: Exit| {
            self.entered[self.maze.junctions.exit_index(entrance)]
                && self.fed_from(entrance, spin).any(|fed| fed == exit)
        };
        is_source || self.maze.exits_of(exit.junction).any(feeds)
    }

    /// The exits that water leaves by when it enters by `entrance` at this spin.
    fn fed_from(&self, entrance: Exit, spin: usize) -> impl Iterator<Item = Exit> {
        let Exit { junction, number } = entrance;
        let connections = &self.maze.valve(junction).connections;
        let exits = connections.len();
        let offsets = &connections[(number + spin) % exits];
        offsets.iter().map(move |offset| Exit::new(junction, (number + offset) % exits))
    }
}
