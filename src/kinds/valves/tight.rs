//! Tight boards on any lattice: with any number of solutions, with one, of a given grade, or with none.
//!
//! The tiles' arms are a random spanning tree of the places. Wherever a second solution differs, or
//! reasoning of the wanted depth stalls, the tree is rewired. When reasoning stalls nowhere, it has
//! proved the solution unique, and the board is kept if easier reasoning would not have done.

use std::fmt::Display;

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use super::board::Board;
use super::hints::MazeDeductions;
use super::lattice::{Lattice, Tiling};
use super::maze::{JunctionId, Maze};
use super::search;
use crate::hints::Candidates;
use crate::{Budget, Difficulty, Error, Random, Recipe, Result, Rule, Solutions};

const MOST_TILES: usize = 10_000;

/// From this side on, every grade is common enough to look for until it is found.
const SIDE_WITH_EVERY_GRADE: usize = 6;

/// How many boards are graded before a narrower size is given up.
const MOST_NARROW_BOARDS: usize = 5_000;

/// Per cent of the undecided tiles at which one round rewires the tree.
const REWIRED: usize = 25;

/// Two neighbouring places, and the side of the first that faces the second.
type Link = ([JunctionId; 2], usize);

pub(super) fn generate(size: [usize; 2], recipe: &Recipe, budget: &Budget) -> Result<Maze> {
    let lattice = if recipe.hexagonal { Lattice::Hexagonal } else { Lattice::Square };
    let tiling =
        Tiling { wraps: recipe.rules.value(&Rule::WRAP) == 1, ..Tiling::new(lattice, size) };
    let random = &mut Random::new(recipe.seed);
    let mut board = match (recipe.difficulty, recipe.solutions) {
        (Some(grade), _) => graded(tiling, grade, random, budget)?,
        (None, Solutions::Some) => Tree::new(tiling, random).board(),
        (None, Solutions::Unique) => unique(tiling, random, budget)?,
        (None, Solutions::None) => unsolvable(tiling, random, budget)?,
    };
    for tile in &mut board.tiles {
        tile.arms = lattice.turned(tile.arms, random.below(lattice.sides().len()));
    }
    let mut maze = board.maze();
    maze.junctions.has_grid_form = lattice == Lattice::Square;
    Ok(maze)
}

/// Refuses a size for which boards take too long to try one after another.
fn expect_small(Tiling { width, height, .. }: Tiling, option: &str) -> Result<()> {
    if width * height > MOST_TILES {
        return Err(Error::limit(format!(
            "`size` {width}x{height} is over the limit of {MOST_TILES} tiles for `{option}`"
        )));
    }
    Ok(())
}

/// A range with one number for each board that may be tried.
fn tries(tiling: Tiling) -> std::ops::Range<usize> {
    let is_narrow = tiling.width.min(tiling.height) < SIDE_WITH_EVERY_GRADE;
    0..if is_narrow { MOST_NARROW_BOARDS } else { usize::MAX }
}

fn none_turned_up(Tiling { width, height, .. }: Tiling, wanted: impl Display) -> Error {
    Error::input(format!(
        "no {wanted} maze of {width}x{height} tiles turned up among {MOST_NARROW_BOARDS}, so that \
         size seems to have none; every grade exists from 6x6 up"
    ))
}

fn graded(
    tiling: Tiling,
    wanted: Difficulty,
    random: &mut Random,
    budget: &Budget,
) -> Result<Board> {
    expect_small(tiling, "difficulty")?;
    if tiling.places() < 2 {
        return Err(Error::input("a maze with a difficulty needs at least two tiles"));
    }
    let mut tree = Tree::new(tiling, random);
    for _ in tries(tiling) {
        let board = tree.board();
        let maze = board.maze();
        let (rules, solved) = (MazeDeductions::new(&maze), vec![0; tiling.places()]);
        let all = maze.junctions.all_spins();
        let mut candidates = Candidates::new(&rules, all, budget);
        let grade = candidates.grade(wanted, &solved)?;
        let undecided = candidates.open().collect_vec();
        if !undecided.is_empty() {
            tree.rewire(&undecided, random);
        } else if grade < wanted {
            tree = Tree::new(tiling, random);
        } else {
            return Ok(board);
        }
    }
    Err(none_turned_up(tiling, wanted))
}

fn unique(tiling: Tiling, random: &mut Random, budget: &Budget) -> Result<Board> {
    expect_small(tiling, "unique")?;
    let mut tree = Tree::new(tiling, random);
    for _ in tries(tiling) {
        let board = tree.board();
        match search::other_solution(&board.maze(), &vec![0; tiling.places()], budget)? {
            Some(other) => {
                tree.rewire(&other.iter().positions(|&spin| spin != 0).collect_vec(), random)
            }
            None => return Ok(board),
        }
    }
    Err(none_turned_up(tiling, "unique"))
}

/// Swaps two tiles, which leaves just the arms for a tree, so that counting them shows nothing.
fn unsolvable(tiling: Tiling, random: &mut Random, budget: &Budget) -> Result<Board> {
    expect_small(tiling, "unsolvable")?;
    for _ in tries(tiling) {
        let mut board = Tree::new(tiling, random).board();
        board.tiles.swap(random.below(tiling.places()), random.below(tiling.places()));
        if search::solve(&board.maze(), budget)?.0.solution()?.is_none() {
            return Ok(board);
        }
    }
    Err(none_turned_up(tiling, "unsolvable"))
}

struct Tree {
    tiling: Tiling,
    links: Vec<Link>,
}

impl Tree {
    fn new(tiling: Tiling, random: &mut Random) -> Self {
        let mut tree = Self { tiling, links: Vec::new() };
        tree.complete(random);
        tree
    }

    /// Adds random links until the tree spans the board. A tile with an arm on every side cannot
    /// turn, so links that make one come last.
    fn complete(&mut self, random: &mut Random) {
        let (tiling, places) = (self.tiling, self.tiling.places());
        let link = |(side, place)| Some(([place, tiling.neighbour(place, side)?], side));
        let sides = tiling.lattice.forward_sides().cartesian_product(0..places);
        let mut spare = sides.filter_map(link).collect_vec();
        random.shuffle(&mut spare);
        let (mut joined, mut arms) = (UnionFind::new(places), vec![0; places]);
        let (kept, all) = (std::mem::take(&mut self.links), tiling.lattice.sides().len());
        for (links, most_arms) in [(&kept, all), (&spare, all - 1), (&spare, all)] {
            for &([first, second], side) in links {
                if arms[first].max(arms[second]) < most_arms && joined.union(first, second) {
                    self.links.push(([first, second], side));
                    arms[first] += 1;
                    arms[second] += 1;
                }
            }
        }
    }

    /// Cuts some of the `undecided` tiles loose, and joins the pieces again at random.
    fn rewire(&mut self, undecided: &[JunctionId], random: &mut Random) {
        let mut is_loose = vec![false; self.tiling.places()];
        undecided.iter().for_each(|&place| is_loose[place] = random.chance(REWIRED));
        is_loose[undecided[random.below(undecided.len())]] = true;
        self.links.retain(|(ends, _)| !ends.iter().any(|&place| is_loose[place]));
        self.complete(random);
    }

    /// The board as it is solved.
    fn board(&self) -> Board {
        let (mut board, lattice) = (Board::empty(self.tiling), self.tiling.lattice);
        for &([first, second], side) in &self.links {
            board.tiles[first].arms |= lattice.bit(side);
            board.tiles[second].arms |= lattice.bit(lattice.opposite(side));
        }
        board
    }
}
