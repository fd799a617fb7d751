//! A maze under one setting: what every kind of drawing asks about it.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::super::maze::{Exit, Goal, JunctionId, Maze, Pipe, Setting, WaterSource};
use super::super::valve::Valve;
use super::super::wet::wet_exits;
use crate::counted;

/// A valve at one spin.
#[derive(Clone, Copy)]
struct TurnedValve {
    /// A bit for each exit that the valve takes water from or gives any.
    open: u64,
    /// Whether each open exit feeds all the others: an elbow, a tee, a tile of Net.
    is_plain: bool,
}

impl TurnedValve {
    fn of(valve: &Valve, spin: usize) -> Self {
        let linked = |exit| valve.feeds(spin, exit).fold(0, |set, fed| set | 1 << fed | 1 << exit);
        let open: u64 = (0..valve.exits()).map(linked).fold(0, |open, set| open | set);
        let is_plain = (0..valve.exits()).all(|exit| open >> exit & 1 == 0 || linked(exit) == open);
        Self { open, is_plain }
    }
}

pub(super) struct Scene<'a> {
    pub maze: &'a Maze,
    /// Without a setting every valve is at spin 0 and the water is off.
    pub is_running: bool,
    pub spins: Vec<usize>,
    valves: Vec<TurnedValve>,
    wet: FixedBitSet,
    /// The exits that water comes in by.
    entered: FixedBitSet,
}

impl<'a> Scene<'a> {
    pub fn new(maze: &'a Maze, setting: Option<&Setting>) -> Self {
        let junctions = &maze.junctions;
        let spin = |junction: JunctionId| {
            let given = setting.and_then(|setting| setting.spins.get(junction));
            given.map_or(0, |spin| spin % maze.valve(junction).max_spin)
        };
        let spins: Vec<usize> = (0..junctions.len()).map(spin).collect();
        let mut seen = FxHashMap::default();
        let turned = |(junction, &spin)| {
            let earlier = seen.entry((junctions.shape(junction), spin));
            *earlier.or_insert_with(|| TurnedValve::of(maze.valve(junction), spin))
        };
        let valves = spins.iter().enumerate().map(turned).collect();
        let wet = if setting.is_some() { wet_exits(maze, &spins) } else { FixedBitSet::new() };
        let mut entered = FixedBitSet::with_capacity(wet.len());
        let runs = maze.runs().filter(|&(from, _)| wet.contains(junctions.exit_index(from)));
        runs.for_each(|(_, to)| entered.insert(junctions.exit_index(to)));
        Self { maze, is_running: setting.is_some(), spins, valves, wet, entered }
    }

    pub fn is_wet(&self, exit: Exit) -> bool {
        self.wet.contains(self.maze.junctions.exit_index(exit))
    }

    pub fn is_entered(&self, exit: Exit) -> bool {
        self.entered.contains(self.maze.junctions.exit_index(exit))
    }

    /// Whether water passes this exit in either direction.
    pub fn has_water(&self, exit: Exit) -> bool {
        self.is_wet(exit) || self.is_entered(exit)
    }

    pub fn carries_water(&self, pipe: &Pipe) -> bool {
        self.is_entered(pipe.to) || self.is_entered(pipe.from)
    }

    pub fn is_met(&self, goal: Goal) -> bool {
        match goal {
            Goal::Sprinkler(ends) => ends.into_iter().any(|end| self.is_wet(end)),
            Goal::Reach(junction) => self.maze.exits_of(junction).any(|exit| self.is_wet(exit)),
        }
    }

    /// Whether water that enters a valve by one exit leaves it by the other.
    pub fn feeds(&self, from: Exit, to: Exit) -> bool {
        let valve = self.maze.valve(from.junction);
        valve.feeds(self.spins[from.junction], from.number).any(|exit| exit == to.number)
    }

    /// Whether the valve takes water from this exit or gives it any.
    pub fn is_open(&self, exit: Exit) -> bool {
        self.valves[exit.junction].open >> exit.number & 1 == 1
    }

    pub fn is_source(&self, junction: JunctionId) -> bool {
        !self.maze.is_loop && junction == self.maze.source.junction()
    }

    /// Under the goal `loop`, the arms that meet none.
    pub fn loose_arms(&self) -> impl Iterator<Item = Exit> {
        let exits = (self.maze.is_loop && self.is_running).then(|| self.maze.exits());
        exits.into_iter().flatten().filter(|&exit| self.is_open(exit) && !self.is_wet(exit))
    }

    /// Whether this is a place without a tile on a board such as Net's, and so is left blank.
    pub fn is_empty_place(&self, junction: JunctionId) -> bool {
        self.valves[junction].open == 0
            && self.maze.sprinklers.is_empty()
            && matches!(self.maze.source, WaterSource::Junction(_))
            && !self.is_source(junction)
            && self.maze.valve(junction).exits() == 4
    }

    /// The pairs of different exits that the valve links, one way or both, the lower exit first.
    pub fn channels(&self, junction: JunctionId) -> Vec<[Exit; 2]> {
        let exits = || self.maze.exits_of(junction);
        let pairs = exits().flat_map(|a| exits().skip(a.number + 1).map(move |b| [a, b]));
        pairs.filter(|&[a, b]| self.feeds(a, b) || self.feeds(b, a)).collect()
    }

    /// The valve's open exits, if each feeds all the others: an elbow, a tee, a tile of Net.
    pub fn arms(&self, junction: JunctionId) -> Option<SmallVec<[Exit; 4]>> {
        let open = self.maze.exits_of(junction).filter(|&exit| self.is_open(exit));
        self.valves[junction].is_plain.then(|| open.collect())
    }

    /// One sentence on the maze and how it fares.
    pub fn summary(&self) -> String {
        let Maze { junctions, pipes, sprinklers, reach, .. } = self.maze;
        let met = |goal: &Goal| self.is_met(*goal);
        let hit = sprinklers.iter().copied().map(Goal::Sprinkler).filter(met).count();
        let reached = reach.iter().copied().map(Goal::Reach).filter(met).count();
        let mut phrases = vec![counted(junctions.len(), "junction"), counted(pipes.len(), "pipe")];
        for (met, all, noun, done, to_do) in [
            (hit, sprinklers.len(), "sprinkler", "hit", "to hit"),
            (reached, reach.len(), "junction", "reached", "to reach"),
        ] {
            match (all, self.is_running) {
                (0, _) => {}
                (_, true) => phrases.push(format!("{met} of {} {done}", counted(all, noun))),
                (_, false) => phrases.push(format!("{} {to_do}", counted(all, noun))),
            }
        }
        if self.maze.is_loop {
            let arms: usize =
                self.valves.iter().map(|valve| valve.open.count_ones() as usize).sum();
            phrases.push(if self.is_running {
                format!("{} of {} met", self.wet.count_ones(..), counted(arms, "arm"))
            } else {
                format!("{} to meet", counted(arms, "arm"))
            });
        }
        phrases.join(", ")
    }
}
