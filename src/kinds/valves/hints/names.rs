//! What a player calls the parts of a maze.

use crate::kinds::valves::board::tiling_on;
use crate::kinds::valves::glyph::Glyph;
use crate::kinds::valves::lattice::Lattice;
use crate::kinds::valves::maze::{Exit, Goal, JunctionId, Maze, Pipe};

/// A valve with a longer name goes by its number, to keep hints short.
const MOST_WORDS_IN_NAME: usize = 8;

/// Where the exits of a square tile lead.
const SIDES: [[f64; 2]; 4] = [[0.0, -1.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]];

pub(in crate::kinds::valves) struct Names<'a> {
    maze: &'a Maze,
    /// The lattice and the top left corner, if the maze is one of tiles.
    tiles: Option<(Lattice, [f64; 2])>,
}

impl<'a> Names<'a> {
    pub fn new(maze: &'a Maze) -> Self {
        if let Some(tiling) = tiling_on(Lattice::Hexagonal, maze) {
            return Self { maze, tiles: Some((tiling.lattice, [0.0; 2])) };
        }
        let places = || maze.junctions.iter().map(|junction| junction.at);
        let is_whole = |at: [f64; 2]| at.iter().all(|coordinate| coordinate.fract() == 0.0);
        // A pipe that wraps round the edge stays in its row or column too.
        let is_straight = |from: Exit, to: Exit| {
            let ends = [from, to].map(|end| maze.junctions.position(end.junction));
            let ([Some(here), Some(there)], Some(side)) = (ends, SIDES.get(from.number)) else {
                return false;
            };
            let along = usize::from(side[0] == 0.0);
            let distance = (there[along] - here[along]) * side[along];
            to.number == (from.number + 2) % 4
                && here[1 - along] == there[1 - along]
                && distance <= 1.0
        };
        let is_tiled = maze.junctions.iter().all(|junction| junction.valve.exits() == SIDES.len())
            && places().all(|at| at.is_some_and(is_whole))
            && maze.pipes.iter().all(|pipe| is_straight(pipe.from, pipe.to));
        let corner = places().flatten().reduce(|[a, b], [x, y]| [a.min(x), b.min(y)]);
        Self { maze, tiles: corner.filter(|_| is_tiled).map(|corner| (Lattice::Square, corner)) }
    }

    pub fn valve(&self, junction: JunctionId) -> String {
        let mut label = self.maze.label(junction);
        if label.split_whitespace().count() > MOST_WORDS_IN_NAME {
            label = junction.to_string();
        }
        match self.tiles.zip(self.maze.junctions.position(junction)) {
            Some(((_, [left, top]), [x, y])) => {
                format!("valve {label} (row {}, column {})", y - top, (x - left).floor())
            }
            None => format!("valve {label}"),
        }
    }

    /// A spin, with the tile as it then looks: one character, or an arrow for each arm.
    pub fn spin(&self, junction: JunctionId, spin: usize) -> String {
        let valve = self.maze.valve(junction);
        let is_plain = valve.groups().is_some_and(|groups| groups.len() == 1);
        let arms = (0..valve.exits()).filter(|&exit| valve.feeds(spin, exit).next().is_some());
        let look: String = match self.tiles.filter(|_| is_plain) {
            Some((Lattice::Square, _)) => Glyph::joining(arms).light().into(),
            Some((lattice, _)) => arms.map(|arm| lattice.sides()[arm].arrow).collect(),
            None => return spin.to_string(),
        };
        format!("{spin} ({look})")
    }

    /// Where an arm points, as in "its arm on the left".
    pub fn side(&self, exit: Exit) -> String {
        match self.tiles.map(|(lattice, _)| &lattice.sides()[exit.number]) {
            Some(side) if side.step[1] == 0 => format!("on the {}", side.name),
            Some(side) => format!("at the {}", side.name),
            None => format!("at exit {}", exit.number),
        }
    }

    pub fn pipe(&self, [from, to]: [Exit; 2]) -> String {
        let [first, second] = [from, to].map(|end| self.valve(end.junction));
        if from.junction == to.junction {
            return format!("between exits {} and {} of {first}", from.number, to.number);
        }
        let joins_them = |pipe: &Pipe| {
            let ends = [pipe.from.junction, pipe.to.junction];
            ends.contains(&from.junction) && ends.contains(&to.junction)
        };
        if self.maze.pipes.iter().filter(joins_them).count() > 1 {
            format!("between exit {} of {first} and exit {} of {second}", from.number, to.number)
        } else {
            format!("between {first} and {second}")
        }
    }

    pub fn goal(&self, goal: Goal) -> String {
        match goal {
            Goal::Sprinkler(ends) => format!("the sprinkler {}", self.pipe(ends)),
            Goal::Reach(junction) => self.valve(junction),
        }
    }
}
