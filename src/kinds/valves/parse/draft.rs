//! Builds a maze part by part, and refuses what no maze may have, whatever the form of the file.
//!
//! Each `place` is the slice of the file that an error would point at.

use itertools::Itertools;

use crate::kinds::valves::maze::PackedExit;
use crate::kinds::valves::maze::{
    Exit, Junction, JunctionId, Junctions, MAX_JUNCTIONS, Maze, Pipe, Pipes, WaterSource,
};
use crate::kinds::valves::valve::{MAX_EXITS, Valve};
use crate::{Error, Result, Source};

/// Bounds the flow graph, which may have a step for any two exits of a junction.
const MAX_EXIT_PAIRS: usize = 16 * MAX_JUNCTIONS;

/// Refuses a number of junctions that no maze has.
pub(super) fn expect_junctions(source: &Source, count: usize, place: &str) -> Result<()> {
    match count {
        0 => Err(source.error_at(place, "a maze needs at least one junction")),
        1..=MAX_JUNCTIONS => Ok(()),
        _ => {
            let cause = format!("the maze is over the limit of {MAX_JUNCTIONS} junctions");
            Err(source.locate(place, Error::limit(cause)))
        }
    }
}

pub(super) struct Draft<'a> {
    source: &'a Source,
    maze: Maze,
    exit_pairs: usize,
    /// By the index of each exit, the other end of its pipe.
    far_end: Vec<Option<PackedExit>>,
    /// The junctions whose spins repeat because the file gives them no `max_spin`.
    repeating: Vec<(JunctionId, &'a str)>,
}

impl<'a> Draft<'a> {
    pub fn new(source: &'a Source) -> Self {
        let maze = Maze::new(Junctions::default(), Pipes::default(), WaterSource::Junction(0));
        Self { source, maze, exit_pairs: 0, far_end: Vec::new(), repeating: Vec::new() }
    }

    /// Refuses a number of exits that no junction has.
    pub fn expect_exits(&self, count: usize, place: &str) -> Result<()> {
        match count {
            0 => Err(self
                .source
                .error_at(place, "a junction needs at least one exit; a dead end is [[]]")),
            1..=MAX_EXITS => Ok(()),
            _ => Err(self.limit(
                place,
                format!("{count} exits are over the limit of {MAX_EXITS} for a junction"),
            )),
        }
    }

    /// `valve` with the `max_spin` that the file gives it.
    pub fn limit_spins(&self, valve: Valve, max_spin: i64, place: &str) -> Result<Valve> {
        let exits = valve.exits();
        match usize::try_from(max_spin) {
            Ok(max_spin) if (1..=exits).contains(&max_spin) => Ok(Valve { max_spin, ..valve }),
            _ => {
                let cause = format!(
                    "max_spin must be from 1 to the number of exits, {exits}, not {max_spin}"
                );
                Err(self.source.error_at(place, cause))
            }
        }
    }

    /// Notes that the file gives the next junction, which has this valve, no `max_spin`.
    pub fn note_default_spins(&mut self, valve: &Valve, place: &'a str) {
        if valve.period() < valve.max_spin {
            self.repeating.push((self.maze.junctions.len(), place));
        }
    }

    pub fn add_junction(&mut self, junction: Junction, place: &str) -> Result<JunctionId> {
        self.exit_pairs += junction.valve.exits().pow(2);
        if self.exit_pairs > MAX_EXIT_PAIRS {
            let cause = format!(
                "the junctions are over the limit of {MAX_EXIT_PAIRS} pairs of exits in all"
            );
            return Err(self.limit(place, cause));
        }
        let number = self.maze.junctions.push(junction);
        self.far_end.resize(self.maze.junctions.exit_count(), None);
        Ok(number)
    }

    /// The junction of this number, if there is one.
    pub fn junction(&self, number: i64, place: &str) -> Result<JunctionId> {
        let count = self.maze.junctions.len();
        usize::try_from(number).ok().filter(|&junction| junction < count).ok_or_else(|| {
            let cause =
                format!("junction {number} does not exist: the junctions are 0 to {}", count - 1);
            self.source.error_at(place, cause)
        })
    }

    /// The exit of this number, if the junction has one.
    pub fn exit(&self, junction: JunctionId, number: i64, place: &str) -> Result<Exit> {
        let count = self.maze.valve(junction).exits();
        let exit = usize::try_from(number).ok().filter(|&number| number < count);
        exit.map(|number| Exit::new(junction, number)).ok_or_else(|| {
            let exits = if count == 1 {
                "only exit 0".to_owned()
            } else {
                format!("exits 0 to {}", count - 1)
            };
            let cause = format!(
                "exit {number} does not exist: junction {} has {exits}",
                self.maze.label(junction)
            );
            self.source.error_at(place, cause)
        })
    }

    pub fn add_pipe(&mut self, pipe: Pipe, place: &str) -> Result<()> {
        let label = |exit| self.maze.exit_label(exit);
        if pipe.from == pipe.to {
            return Err(self
                .source
                .error_at(place, format_args!("a pipe joins exit {} to itself", label(pipe.to))));
        }
        for end in [pipe.from, pipe.to] {
            if let Some(other) = self.far_end(end) {
                let cause = format!(
                    "two pipes on one exit: {} is already joined to {}",
                    label(end),
                    label(other)
                );
                return Err(self.source.error_at(place, cause));
            }
        }
        for (end, other) in [(pipe.from, pipe.to), (pipe.to, pipe.from)] {
            self.far_end[self.maze.junctions.exit_index(end)] = Some(other.into());
        }
        self.maze.pipes.push(pipe);
        Ok(())
    }

    fn far_end(&self, exit: Exit) -> Option<Exit> {
        self.far_end[self.maze.junctions.exit_index(exit)].map(Exit::from)
    }

    pub fn add_sprinkler(&mut self, ends: [Exit; 2], place: &str) -> Result<()> {
        if self.far_end(ends[0]) != Some(ends[1]) {
            let [a, b] = ends.map(|end| self.maze.exit_label(end));
            return Err(self.source.error_at(
                place,
                format_args!("a sprinkler is on no pipe: none joins {a} and {b}"),
            ));
        }
        self.maze.sprinklers.push(ends);
        Ok(())
    }

    pub fn finish(self, source: WaterSource, reach: &[(JunctionId, &str)]) -> Maze {
        self.warn_of_repeats();
        let stays_dry = |junction| {
            self.maze.valve(junction).is_dead_end()
                && !matches!(source, WaterSource::Exit(exit) if exit.junction == junction)
        };
        if let Some(&(junction, place)) = reach.iter().find(|goal| stays_dry(goal.0)) {
            let warning = format!(
                "junction {} can never be reached: its valve is an end, which has no exit to wet; \
                 use a sprinkler on its pipe instead",
                self.maze.label(junction)
            );
            self.source.warn(place, warning);
        }
        Maze { source, reach: reach.iter().map(|goal| goal.0).unique().collect(), ..self.maze }
    }

    fn warn_of_repeats(&self) {
        let Some(&(junction, place)) = self.repeating.first() else { return };
        let others = match self.repeating.len() - 1 {
            0 => String::new(),
            1 => " (so do those of 1 more valve)".to_owned(),
            more => format!(" (so do those of {more} more valves)"),
        };
        let (valve, period) = (self.maze.label(junction), self.maze.valve(junction).period());
        let warning = format!(
            "the spins of valve {valve} repeat{others}, and each repeat counts as a solution of its own; \
             give it a max_spin of {period}"
        );
        self.source.warn(place, warning);
    }

    fn limit(&self, place: &str, cause: String) -> Error {
        self.source.locate(place, Error::limit(cause))
    }
}
