//! Boards of square tiles with one solution and a given grade.
//!
//! The tiles' arms are a random spanning tree of the grid, so the board is tight. Wherever
//! reasoning of the wanted depth stalls, the tree is rewired. When it stalls nowhere, it has proved
//! the solution unique, and the board is kept if easier reasoning would not have done.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use super::board::{Board, Tile};
use super::hints::MazeDeductions;
use super::maze::{JunctionId, Maze};
use crate::hints::Candidates;
use crate::{Budget, Cube, Difficulty, Error, Random, Result};

const MOST_TILES: usize = 10_000;

/// From this side on, every grade is common enough to look for until it is found.
const SIDE_WITH_EVERY_GRADE: usize = 6;

/// How many boards are graded before a narrower size is given up.
const MOST_NARROW_BOARDS: usize = 5_000;

/// Per cent of the undecided tiles at which one round rewires the tree.
const REWIRED: usize = 25;

/// The bits of a tile's digit.
const RIGHT: u8 = 1;
const UP: u8 = 2;
const LEFT: u8 = 4;
const DOWN: u8 = 8;

/// Two neighbouring places, the left or upper one first.
type Link = [JunctionId; 2];

pub(super) fn generate(
    [width, height]: [usize; 2],
    wanted: Difficulty,
    seed: u64,
    budget: &Budget,
) -> Result<Maze> {
    if width * height > MOST_TILES {
        return Err(Error::limit(format!(
            "`size` {width}x{height} is over the limit of {MOST_TILES} tiles for `difficulty`"
        )));
    } else if width * height < 2 {
        return Err(Error::input("a maze with a difficulty needs at least two tiles"));
    }
    let mut random = Random::new(seed);
    let mut tree = Tree::new(width, height, &mut random);
    let is_narrow = width.min(height) < SIDE_WITH_EVERY_GRADE;
    for _ in 0..if is_narrow { MOST_NARROW_BOARDS } else { usize::MAX } {
        let mut board = tree.board();
        let maze = board.maze();
        let (rules, solved) = (MazeDeductions::new(&maze), vec![0; width * height]);
        let all = Cube::full(maze.junctions.iter().map(|junction| junction.valve.max_spin as u32));
        let mut candidates = Candidates::new(&rules, all, budget);
        let grade = candidates.grade(wanted, &solved)?;
        let undecided = candidates.open().collect_vec();
        if !undecided.is_empty() {
            tree.rewire(&undecided, &mut random);
        } else if grade < wanted {
            tree = Tree::new(width, height, &mut random);
        } else {
            for tile in &mut board.tiles {
                let notches = random.below(4);
                tile.arms = (tile.arms << notches | tile.arms >> (4 - notches)) & 0xf;
            }
            let mut maze = board.maze();
            maze.junctions.has_grid_form = true;
            return Ok(maze);
        }
    }
    Err(Error::input(format!(
        "no {wanted} maze of {width}x{height} tiles turned up among {MOST_NARROW_BOARDS}, so that \
         size seems to have none; every grade exists from 6x6 up"
    )))
}

struct Tree {
    width: usize,
    places: usize,
    links: Vec<Link>,
}

impl Tree {
    fn new(width: usize, height: usize, random: &mut Random) -> Self {
        let mut tree = Self { width, places: width * height, links: Vec::new() };
        tree.complete(random);
        tree
    }

    /// Adds random links until the tree spans the grid. A cross cannot turn, so links that make
    /// one come last.
    fn complete(&mut self, random: &mut Random) {
        let across = (0..self.places).filter(|place| (place + 1) % self.width != 0);
        let down = (self.width..self.places).map(|place| [place - self.width, place]);
        let mut spare = across.map(|place| [place, place + 1]).chain(down).collect_vec();
        random.shuffle(&mut spare);
        let (mut joined, mut arms) = (UnionFind::new(self.places), vec![0; self.places]);
        let kept = std::mem::take(&mut self.links);
        for (links, most_arms) in [(&kept, 4), (&spare, 3), (&spare, 4)] {
            for &[first, second] in links {
                if arms[first].max(arms[second]) < most_arms && joined.union(first, second) {
                    self.links.push([first, second]);
                    arms[first] += 1;
                    arms[second] += 1;
                }
            }
        }
    }

    /// Cuts some of the `undecided` tiles loose, and joins the pieces again at random.
    fn rewire(&mut self, undecided: &[JunctionId], random: &mut Random) {
        let mut is_loose = vec![false; self.places];
        undecided.iter().for_each(|&place| is_loose[place] = random.chance(REWIRED));
        is_loose[undecided[random.below(undecided.len())]] = true;
        self.links.retain(|link| !link.iter().any(|&place| is_loose[place]));
        self.complete(random);
    }

    /// The board as it is solved.
    fn board(&self) -> Board {
        let mut tiles = vec![Tile::default(); self.places];
        for &[first, second] in &self.links {
            let is_down = second - first == self.width;
            tiles[first].arms |= if is_down { DOWN } else { RIGHT };
            tiles[second].arms |= if is_down { UP } else { LEFT };
        }
        Board { width: self.width, wraps: false, tiles }
    }
}
