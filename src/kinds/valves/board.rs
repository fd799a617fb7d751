//! A board of Simon Tatham's Net, and the maze that it stands for.

use std::fmt::{self, Write};

use itertools::Itertools;

use super::glyph::{DOWN, Glyph, LEFT, RIGHT, UP};
use super::maze::{Exit, JunctionId, Junctions, Maze, Pipe, WaterSource};
use super::valve::Valve;

/// The bit of a tile's digit that stands for an arm at each exit.
const ARM_BITS: [u8; 4] = [2, 1, 8, 4];

/// Net takes an ID in one line, but editors choke on a line of millions.
const TILES_PER_LINE: usize = 10_000;

/// A place on a board. One without arms is empty.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tile {
    /// The tile's digit in a game ID.
    pub arms: u8,
    pub barrier_right: bool,
    pub barrier_below: bool,
}

impl Tile {
    pub fn with_arms(arms: u8) -> Self {
        Self { arms, ..Self::default() }
    }
}

pub(super) struct Board {
    pub width: usize,
    pub wraps: bool,
    /// Row by row, in at least one row.
    pub tiles: Vec<Tile>,
}

/// The valve of each digit. Every arm feeds every arm, itself included.
fn valves() -> [Valve; 16] {
    std::array::from_fn(|digit| {
        Glyph::joining(ARM_BITS.iter().positions(|bit| digit as u8 & bit != 0)).rigid_valve()
    })
}

impl Board {
    /// Net asks only that all tiles with arms be joined, so any of them will do as the source.
    pub fn maze(&self) -> Maze {
        let digits = self.tiles.iter().map(|tile| usize::from(tile.arms));
        let reach = self.tiles.iter().positions(|tile| tile.arms != 0).collect_vec();
        let centre = self.height() / 2 * self.width + self.width / 2;
        let instead = reach.first().copied().filter(|_| self.tiles[centre].arms == 0);
        Maze {
            junctions: Junctions::in_rows(self.width, &valves(), digits),
            pipes: self.pipes().collect(),
            source: WaterSource::Junction(instead.unwrap_or(centre)),
            sprinklers: Vec::new(),
            reach,
        }
    }

    /// The board whose [`maze`](Self::maze) is just this one, if there is any.
    pub fn of(maze: &Maze) -> Option<Self> {
        let (junctions, valves) = (&maze.junctions, valves());
        let digit = |shape| valves.iter().position(|valve| valve == shape);
        let digits: Vec<_> = junctions.shapes().iter().map(digit).collect::<Option<_>>()?;
        let width = (junctions.position(junctions.len() - 1)?[0] as usize).checked_add(1)?;
        if !junctions.len().is_multiple_of(width) {
            return None;
        }
        let far_ends = maze.far_ends();
        let tile = |place| Tile {
            arms: digits[junctions.shape(place)] as u8,
            barrier_right: far_ends.of(Exit::new(place, RIGHT)).is_none(),
            barrier_below: far_ends.of(Exit::new(place, DOWN)).is_none(),
        };
        let wraps = maze.pipes.iter().any(|pipe| pipe.to.junction <= pipe.from.junction);
        let board = Self { width, wraps, tiles: (0..junctions.len()).map(tile).collect() };
        (board.maze() == *maze).then_some(board)
    }

    fn height(&self) -> usize {
        self.tiles.len() / self.width
    }

    /// The places to the right and below, unless the board ends there.
    fn neighbours(&self, place: JunctionId) -> [Option<JunctionId>; 2] {
        let column = place % self.width;
        let across_edge = |first: JunctionId| self.wraps.then_some(first);
        let below = place + self.width;
        [
            if column + 1 < self.width { Some(place + 1) } else { across_edge(place - column) },
            if below < self.tiles.len() { Some(below) } else { across_edge(column) },
        ]
    }

    fn pipes(&self) -> impl Iterator<Item = Pipe> {
        self.tiles.iter().enumerate().flat_map(|(place, tile)| {
            let pipe = |exit, next: Option<JunctionId>, entrance| {
                Some(Pipe::two_way(Exit::new(place, exit), Exit::new(next?, entrance)))
            };
            let [right, below] = self.neighbours(place);
            let right = pipe(RIGHT, right.filter(|_| !tile.barrier_right), LEFT);
            right.into_iter().chain(pipe(DOWN, below.filter(|_| !tile.barrier_below), UP))
        })
    }
}

/// The game ID.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}{}:", self.width, self.height(), if self.wraps { "w" } else { "" })?;
        for (place, tile) in self.tiles.iter().enumerate() {
            if place > 0 && place % TILES_PER_LINE == 0 {
                f.write_char('\n')?;
            }
            write!(f, "{:x}", tile.arms)?;
            let [right, below] = self.neighbours(place);
            if tile.barrier_right && right.is_some() {
                f.write_char('v')?;
            }
            if tile.barrier_below && below.is_some() {
                f.write_char('h')?;
            }
        }
        Ok(())
    }
}
