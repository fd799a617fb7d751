//! A board of tiles, as in Net, hexapipes and Infinity Loop, and the maze that it stands for.

use itertools::Itertools;

use super::lattice::{Lattice, Tiling};
use super::maze::{Exit, JunctionId, Junctions, Maze, Pipe, WaterSource};
use super::valve::Valve;

/// Net takes an ID in one line, but editors choke on a line of millions.
const TILES_PER_LINE: usize = 10_000;

/// The tiles of Infinity Loop: for each piece, the tile's number in each orientation.
pub(super) const PIECES: [&[u8]; 6] =
    [&[0], &[2, 1, 8, 4], &[10, 5], &[7, 11, 13, 14], &[15], &[3, 9, 12, 6]];

/// A place on a board. One without arms is empty. Both fields have a [bit](Lattice::bit) for each
/// side.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tile {
    pub arms: u8,
    /// Only those on the [forward sides](Lattice::forward_sides) count.
    pub barriers: u8,
}

impl Tile {
    pub fn with_arms(arms: u8) -> Self {
        Self { arms, barriers: 0 }
    }
}

#[derive(Clone)]
pub(super) struct Board {
    pub tiling: Tiling,
    /// Row by row, in at least one row.
    pub tiles: Vec<Tile>,
}

/// The valve of each tile's number.
fn valves(lattice: Lattice) -> Vec<Valve> {
    (0..1 << lattice.sides().len()).map(|tile| lattice.valve(tile)).collect()
}

/// A pipe between every two neighbours.
pub(super) fn all_pipes(tiling: Tiling) -> impl Iterator<Item = Pipe> {
    let lattice = tiling.lattice;
    (0..tiling.places()).flat_map(move |place| {
        lattice.forward_sides().filter_map(move |side| {
            let across = Exit::new(tiling.neighbour(place, side)?, lattice.opposite(side));
            Some(Pipe::two_way(Exit::new(place, side), across))
        })
    })
}

/// The tiling on this lattice that a maze's junctions fill in order, if its pipes join neighbours.
pub(super) fn tiling_on(lattice: Lattice, maze: &Maze) -> Option<Tiling> {
    let (junctions, places) = (&maze.junctions, 0..maze.junctions.len());
    if junctions.shapes().iter().any(|valve| valve.exits() != lattice.sides().len()) {
        return None;
    }
    let is_in_top_row =
        |&place: &JunctionId| junctions.position(place).is_some_and(|at| at[1] == 0.0);
    let width = places.clone().take_while(is_in_top_row).count();
    let is_in_place = |place| junctions.position(place) == Some(lattice.position(width, place));
    if !places.len().is_multiple_of(width) || !places.clone().all(is_in_place) {
        return None;
    }
    let flat = Tiling::new(lattice, [width, places.len() / width]);
    [flat, Tiling { wraps: true, ..flat }].into_iter().find(|tiling| {
        maze.pipes.iter().all(|Pipe { from, to, .. }| {
            tiling.neighbour(from.junction, from.number) == Some(to.junction)
                && to.number == lattice.opposite(from.number)
        })
    })
}

/// The same on any lattice.
pub(super) fn tiling_of(maze: &Maze) -> Option<Tiling> {
    Lattice::ALL.into_iter().find_map(|lattice| tiling_on(lattice, maze))
}

impl Board {
    pub fn empty(tiling: Tiling) -> Self {
        Self { tiling, tiles: vec![Tile::default(); tiling.places()] }
    }

    /// The board under the goal `net`. That asks only that all tiles with arms be joined, so any
    /// of them will do as the source.
    pub fn maze(&self) -> Maze {
        let Tiling { lattice, width, height, .. } = self.tiling;
        let numbers = self.tiles.iter().map(|tile| usize::from(tile.arms));
        let reach = self.tiles.iter().positions(|tile| tile.arms != 0).collect_vec();
        let centre = height / 2 * width + width / 2;
        let instead = reach.first().copied().filter(|_| self.tiles[centre].arms == 0);
        let is_open = |Pipe { from, .. }: &Pipe| {
            self.tiles[from.junction].barriers & lattice.bit(from.number) == 0
        };
        let junctions = Junctions::in_rows(lattice, width, &valves(lattice), numbers);
        let pipes = all_pipes(self.tiling).filter(is_open).collect();
        Maze {
            reach,
            ..Maze::new(junctions, pipes, WaterSource::Junction(instead.unwrap_or(centre)))
        }
    }

    /// The board whose [`maze`](Self::maze) is just this one under either goal, if there is any.
    pub fn of(maze: &Maze) -> Option<Self> {
        let tiling = tiling_of(maze)?;
        let (junctions, valves) = (&maze.junctions, valves(tiling.lattice));
        let number = |shape| valves.iter().position(|valve| valve == shape);
        let numbers: Vec<_> = junctions.shapes().iter().map(number).collect::<Option<_>>()?;
        let tile = |place| Tile::with_arms(numbers[junctions.shape(place)] as u8);
        let mut board = Self { tiling, tiles: (0..junctions.len()).map(tile).collect() };
        let far_ends = maze.far_ends();
        for Pipe { from, .. } in all_pipes(tiling).filter(|pipe| far_ends.of(pipe.from).is_none()) {
            board.tiles[from.junction].barriers |= tiling.lattice.bit(from.number);
        }
        (board.maze().with_goal(maze.is_loop) == *maze).then_some(board)
    }

    /// The board in the form that its game has, if that form can hold it.
    pub fn to_text(&self, is_loop: bool) -> Option<String> {
        let has_barriers = || self.tiles.iter().any(|tile| tile.barriers != 0);
        match (self.tiling.lattice, is_loop) {
            (Lattice::Square, false) => Some(self.game_id()),
            (Lattice::Square, true) if !has_barriers() && !self.tiling.wraps => Some(self.pieces()),
            (_, false) if !has_barriers() => Some(self.hexapipes()),
            _ => None,
        }
    }

    fn game_id(&self) -> String {
        let Tiling { lattice, width, height, wraps } = self.tiling;
        let mut text = format!("{width}x{height}{}:", if wraps { "w" } else { "" });
        for (place, tile) in self.tiles.iter().enumerate() {
            if place > 0 && place % TILES_PER_LINE == 0 {
                text.push('\n');
            }
            text.extend(char::from_digit(tile.arms.into(), 16));
            for (side, mark) in lattice.forward_sides().zip(['v', 'h']) {
                text.extend((tile.barriers & lattice.bit(side) != 0).then_some(mark));
            }
        }
        text + "\n"
    }

    fn pieces(&self) -> String {
        let mut lines = vec![String::new(); 16];
        for (piece, tiles) in PIECES.iter().enumerate() {
            for (orientation, &tile) in tiles.iter().enumerate() {
                lines[usize::from(tile)] = format!("{piece} {orientation}\n");
            }
        }
        let mut text = format!("{}\n{}\n", self.tiling.height, self.tiling.width);
        text.extend(self.tiles.iter().map(|tile| lines[usize::from(tile.arms)].as_str()));
        text
    }

    fn hexapipes(&self) -> String {
        let Tiling { lattice, width, height, wraps } = self.tiling;
        let mut rows =
            self.tiles.chunks(width).map(|row| row.iter().map(|tile| tile.arms).join(", "));
        format!(
            "{{\"grid\": \"{}\", \"width\": {width}, \"height\": {height}, \"wrap\": {wraps}, \
             \"tiles\": [\n  {}\n]}}\n",
            lattice.name(),
            rows.join(",\n  ")
        )
    }
}
