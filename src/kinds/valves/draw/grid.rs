//! Mazes whose junctions lie on a square grid, by their own positions or by the shape of their pipes.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::super::glyph::opposite;
use super::super::landmarks::{distances, neighbours};
use super::super::maze::{Exit, JunctionId, Maze, Pipe};

/// A column and a row.
pub(super) type Cell = [i64; 2];

/// Up, right, down, left: clockwise, as exits are numbered.
pub(super) const SIDES: [Cell; 4] = [[0, -1], [1, 0], [0, 1], [-1, 0]];

pub(super) fn step(cell: Cell, side: usize) -> Cell {
    [cell[0] + SIDES[side][0], cell[1] + SIDES[side][1]]
}

/// For each exit of a junction, its index in [`SIDES`].
type Sides = [Option<u8>; 4];

/// Each junction has a cell to itself, and each pipe joins neighbouring cells or wraps round the edge.
pub(super) struct Grid {
    pub cells: Vec<Cell>,
    pub size: Cell,
    sides: Vec<Sides>,
}

impl Grid {
    /// The grid, or the reason why there is none.
    pub fn of(maze: &Maze) -> Result<Self, String> {
        let junctions = &maze.junctions;
        if let Some(wide) = junctions.iter().position(|it| it.valve.exits() > SIDES.len()) {
            return Err(format!("junction {} has more than four exits", maze.label(wide)));
        } else if junctions.iter().all(|junction| junction.at.is_none()) {
            let misfit = "its pipes do not show one; give each junction an \"at\"";
            return Self::rectangle(maze).ok_or_else(|| misfit.to_owned());
        }
        let whole = |coordinate: f64| {
            (coordinate.fract() == 0.0 && coordinate.abs() < 1e9).then_some(coordinate as i64)
        };
        let cell = |junction| {
            let cell = junctions.position(junction).and_then(|[x, y]| Some([whole(x)?, whole(y)?]));
            cell.ok_or_else(|| format!("junction {} is not at whole numbers", maze.label(junction)))
        };
        let grid = (0..junctions.len()).map(cell).try_collect();
        grid.and_then(|cells| Self::new(maze, cells))
            .map_err(|misfit| maze.misplaced().map_or(misfit, |(_, slip)| slip))
    }

    /// Also accepts unevenly spaced positions, and outlines other than a rectangle.
    pub fn of_any_spacing(maze: &Maze) -> Result<Self, String> {
        Self::of(maze).or_else(|misfit| {
            let narrow = maze.junctions.iter().all(|it| it.valve.exits() <= SIDES.len());
            let cells =
                narrow.then(|| cells_by_rank(maze).or_else(|| cells_along_pipes(maze))).flatten();
            cells.and_then(|cells| Self::new(maze, cells).ok()).ok_or(misfit)
        })
    }

    /// Whether every junction is a square tile, with exits 0 to 3 at the top, right, bottom and left.
    pub fn is_board(&self) -> bool {
        self.sides.iter().all(|sides| *sides == [0, 1, 2, 3].map(Some))
    }

    pub fn positions(&self) -> impl Iterator<Item = [f64; 2]> {
        self.cells.iter().map(|cell| cell.map(|number| number as f64))
    }

    /// Whether the grid goes on beyond this exit.
    pub fn faces_inward(&self, exit: Exit) -> bool {
        let next = step(self.cells[exit.junction], self.side(exit));
        (0..2).all(|axis| (0..self.size[axis]).contains(&next[axis]))
    }

    pub fn side(&self, exit: Exit) -> usize {
        self.sides[exit.junction][exit.number].map_or(0, usize::from)
    }

    /// Whether the pipe leaves at one edge of the grid and comes back at the other.
    pub fn wraps(&self, pipe: &Pipe) -> bool {
        step(self.cells[pipe.from.junction], self.side(pipe.from)) != self.cells[pipe.to.junction]
    }

    fn new(maze: &Maze, mut cells: Vec<Cell>) -> Result<Self, String> {
        let mut size = [0, 0];
        for axis in 0..2 {
            let (low, high) =
                cells.iter().map(|cell| cell[axis]).minmax().into_option().unwrap_or_default();
            cells.iter_mut().for_each(|cell| cell[axis] -= low);
            size[axis] = high - low + 1;
        }
        let mostly_empty = size[0].saturating_mul(size[1]) > 16 * cells.len() as i64;
        if mostly_empty {
            return Err("its junctions are too far apart".to_owned());
        }
        let mut taken = FixedBitSet::with_capacity((size[0] * size[1]) as usize);
        if cells.iter().any(|[x, y]| taken.put((y * size[0] + x) as usize)) {
            return Err("two junctions are in one place".to_owned());
        }
        let mut sides = vec![Sides::default(); cells.len()];
        for pipe in maze.pipes.iter() {
            let (from, to) = (cells[pipe.from.junction], cells[pipe.to.junction]);
            let leads_there = |side: usize| {
                let next = step(from, side);
                next == to || (0..2).all(|axis| next[axis].rem_euclid(size[axis]) == to[axis])
            };
            let direct = || (0..4).find(|&side| step(from, side) == to);
            // Only tiles, whose four exits are the four sides, can wrap.
            let tiles =
                [pipe.from, pipe.to].iter().all(|end| maze.valve(end.junction).exits() == 4);
            let as_tiles = tiles
                && pipe.to.number == (pipe.from.number + 2) % 4
                && leads_there(pipe.from.number);
            let side = as_tiles.then_some(pipe.from.number).or_else(direct).ok_or_else(|| {
                let [from, to] = [pipe.from, pipe.to].map(|end| maze.exit_label(end));
                format!("the pipe from {from} to {to} does not join neighbours")
            })?;
            sides[pipe.from.junction][pipe.from.number] = Some(side as u8);
            sides[pipe.to.junction][pipe.to.number] = Some((side as u8 + 2) % 4);
        }
        for (junction, sides) in sides.iter_mut().enumerate() {
            fill_sides(&mut sides[..maze.valve(junction).exits()]).ok_or_else(|| {
                format!("two pipes leave junction {} by one side", maze.label(junction))
            })?;
        }
        Ok(Self { cells, size, sides })
    }

    /// Recognises a rectangle from its pipes alone. There, the difference between a junction's
    /// distances to two neighbouring corners is twice one of its coordinates.
    fn rectangle(maze: &Maze) -> Option<Self> {
        let neighbours = neighbours(maze);
        let leads_on = |junction: &&JunctionId| neighbours[**junction].len() > 1;
        let corners =
            neighbours.iter().positions(|others| others.iter().filter(leads_on).count() == 2);
        let corners = corners.take(4).map(|corner| distances(&neighbours, corner)).collect_vec();
        let grids = corners.iter().permutations(3).filter_map(|corners| {
            let coordinate = |junction: JunctionId, other: usize| {
                let junction =
                    neighbours[junction].iter().copied().exactly_one().unwrap_or(junction);
                (i64::from(corners[0][junction]) - i64::from(corners[other][junction]))
                    .div_euclid(2)
            };
            let cells = (0..neighbours.len())
                .map(|junction| [1, 2].map(|other| coordinate(junction, other)));
            Self::new(maze, move_out_dead_ends(cells.collect(), &neighbours)).ok()
        });
        grids.min_by_key(|grid| {
            (grid.anticlockwise_junctions(), grid.cells[0][1] + grid.cells[0][0])
        })
    }

    fn anticlockwise_junctions(&self) -> usize {
        let descents = |sides: &Sides| {
            let sides = sides.iter().flatten().collect_vec();
            sides.iter().circular_tuple_windows().filter(|(a, b)| a > b).count()
        };
        self.sides.iter().filter(|sides| descents(sides) > 1).count()
    }
}

/// The places of a maze that has no positions, if its pipes form a rectangle.
pub(crate) fn implied_positions(maze: &Maze) -> Option<Vec<[f64; 2]>> {
    let is_unplaced = maze.junctions.iter().all(|junction| junction.at.is_none());
    Some(is_unplaced.then(|| Grid::of(maze))?.ok()?.positions().collect())
}

/// Gives each exit without a pipe the next free side clockwise from the exit before it. Fails if
/// two pipes leave by one side.
fn fill_sides(sides: &mut [Option<u8>]) -> Option<()> {
    if (1..sides.len()).any(|exit| sides[exit].is_some() && sides[..exit].contains(&sides[exit])) {
        return None;
    }
    let first = sides.iter().position(Option::is_some).unwrap_or(0);
    let mut previous = 3;
    for exit in (first..sides.len()).chain(0..first) {
        let mut clockwise = (1..=4).map(|turn| (previous + turn) % 4);
        previous = sides[exit].or_else(|| clockwise.find(|&side| !sides.contains(&Some(side))))?;
        sides[exit] = Some(previous);
    }
    Some(())
}

/// A junction with one pipe gets the coordinates of its neighbour, so it moves to a free cell beside it.
fn move_out_dead_ends(mut cells: Vec<Cell>, neighbours: &[Vec<JunctionId>]) -> Vec<Cell> {
    let mut crowd: FxHashMap<Cell, usize> = FxHashMap::default();
    cells.iter().for_each(|&cell| *crowd.entry(cell).or_default() += 1);
    for (cell, neighbours) in cells.iter_mut().zip(neighbours) {
        let free = [3, 1, 0, 2]
            .into_iter()
            .map(|side| step(*cell, side))
            .find(|beside| !crowd.contains_key(beside));
        if let Some(free) = free.filter(|_| neighbours.len() == 1 && crowd[cell] > 1) {
            crowd.insert(free, 1);
            *cell = free;
        }
    }
    cells
}

/// Makes a column of each different x among the positions, and a row of each different y.
fn cells_by_rank(maze: &Maze) -> Option<Vec<Cell>> {
    let positions: Vec<_> = maze.junctions.iter().map(|it| it.at).collect::<Option<_>>()?;
    let lines = [0, 1].map(|axis| {
        positions.iter().map(|at| at[axis]).sorted_by(f64::total_cmp).dedup().collect_vec()
    });
    let rank = |at: &[f64; 2], axis: usize| lines[axis].partition_point(|&line| line < at[axis]);
    Some(positions.iter().map(|at| [0, 1].map(|axis| rank(at, axis) as i64)).collect())
}

/// Places a connected maze that has no positions by following its pipes. Each exit is on the side
/// after that of the exit before it, or opposite if there are only two.
fn cells_along_pipes(maze: &Maze) -> Option<Vec<Cell>> {
    if maze.junctions.iter().any(|junction| junction.at.is_some()) {
        return None;
    }
    let both_ways = maze.pipes.iter().flat_map(|it| [(it.from, it.to), (it.to, it.from)]);
    let far_ends: FxHashMap<Exit, Exit> = both_ways.collect();
    let mut cells = vec![None; maze.junctions.len()];
    let mut pending = vec![(Exit::new(0, 0), usize::from(maze.valve(0).exits() < 4), [0, 0])];
    while let Some((entrance, side, cell)) = pending.pop() {
        if cells[entrance.junction].is_some() {
            continue;
        }
        cells[entrance.junction] = Some(cell);
        let exits = maze.valve(entrance.junction).exits();
        for exit in maze.exits_of(entrance.junction) {
            let turns = (exit.number + exits - entrance.number) % exits;
            let side = (side + if exits == 2 { 2 * turns } else { turns }) % 4;
            pending.extend(far_ends.get(&exit).map(|&end| (end, opposite(side), step(cell, side))));
        }
    }
    cells.into_iter().collect()
}
