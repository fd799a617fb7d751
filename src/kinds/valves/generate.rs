//! Seeded mazes on a grid, each built around a planted solution.
//!
//! A random spanning tree of the grid is the water's way. Each junction gets a valve that fits its
//! part of the tree, and is turned at random. To make the solution unique, search finds another
//! one, a change rules that out, and so on. One more sprinkler, on a dry pipe, then leaves none.
//!
//! A maze of *tiles* has rigid four-sided valves that must all get water. It seldom has a second
//! solution, so its tree is given blocks that can be joined in two ways, and a small one spare arms.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashSet;

use super::board::Board;
use super::glyph::{DOWN, Glyph, LEFT, RIGHT, UP};
use super::lattice::{Lattice, Tiling};
use super::maze::{Exit, Junction, JunctionId, Junctions, MAX_JUNCTIONS, Maze, Pipe, WaterSource};
use super::valve::Valve;
use super::wet::Wet;
use super::{preprocess, search};
use crate::{Budget, Error, Random, Recipe, Result, Solutions};

const USUAL_SIZE: [usize; 2] = [10, 10];

/// Per cent of the tree's pipes that continue its newest branch. About a fifth of the junctions become leaves.
const WINDING: usize = 70;

/// Per cent of the tree's inner pipes that get a sprinkler. Every pipe to a leaf does.
const SPRINKLED: usize = 50;

/// Per cent of elbows and straights that also join their other two exits.
const DOUBLED: usize = 40;

/// Per cent of the valves with 0, 1 or 2 arms in the tree that get a spare one, which makes for many solutions.
const SPARE_ARM: [usize; 3] = [0, 40, 8];

/// Per cent of the tiles with one or two arms that get a spare one.
const SPARE_ARM_ON_TILE: usize = 12;

/// With spare arms, not every arm must meet another, and a larger board takes long to count.
const MOST_TILES_WITH_SPARE_ARMS: usize = 30;

/// A larger board is made unique by walls alone, so that preprocessing still applies to it.
const MOST_TILES_WITH_SPRINKLERS: usize = 400;

/// Search finds where walls are needed, but on a larger board that takes minutes.
const MOST_TILES_TO_SEARCH: usize = 10_000;

/// Per cent of the other solutions that a smaller board rules out by sprinklers.
const RULED_OUT_BY_SPRINKLERS: usize = 70;

/// The side of a block of 2x2 tiles with its neighbours.
const PATCH: usize = 4;

/// Per cent of the patches, after the first, that get an ambiguous block.
const AMBIGUOUS: usize = 50;

/// How many dry pipes of a board are tried for the sprinkler that makes it unsolvable.
const DRY_PIPES_TRIED_ON_TILES: usize = 20;

pub(super) fn generate(size: [usize; 2], recipe: &Recipe, budget: &Budget) -> Result<Maze> {
    let random = &mut Random::new(recipe.seed);
    let is_unique = recipe.solutions != Solutions::Some;
    loop {
        budget.check()?;
        let mut planted = match recipe.tiles {
            true => Planted::tiles(size, random),
            false => Planted::valves(size, !is_unique, random),
        };
        if is_unique {
            planted.make_unique(random, budget)?;
        }
        if recipe.solutions != Solutions::None || planted.make_unsolvable(random, budget)? {
            planted.maze.sprinklers.sort_unstable();
            return Ok(planted.maze);
        }
    }
}

pub(super) fn size(recipe: &Recipe) -> Result<[usize; 2]> {
    let [width, height] = match recipe.size[..] {
        [] => USUAL_SIZE,
        [side] if side > 0 => [side, side],
        [width, height] if width > 0 && height > 0 => [width, height],
        _ => return Err(Error::input("`size` of a valve maze is WIDTHxHEIGHT, each at least 1")),
    };
    if width.saturating_mul(height) >= MAX_JUNCTIONS {
        return Err(Error::limit(format_args!(
            "`size` {width}x{height} is over the limit of {MAX_JUNCTIONS} junctions, the source included"
        )));
    } else if recipe.solutions == Solutions::None && width.min(height) < 3 {
        return Err(Error::input("an unsolvable valve maze needs a `size` of at least 3x3"));
    }
    Ok([width, height])
}

/// A maze with a solution that is known.
struct Planted {
    maze: Maze,
    spins: Vec<usize>,
    /// The pipes that the solution needs.
    tree: Vec<Pipe>,
    is_of_tiles: bool,
}

impl Planted {
    fn valves([width, height]: [usize; 2], spare_arms: bool, random: &mut Random) -> Self {
        let pipes = grid_pipes(width, height);
        let source = width * height;
        let tree = winding_tree(&pipes, source, random);
        let [exits, arms] = [&pipes, &tree].map(|pipes| exits_on(pipes, source + 1));
        let is_leaf = |end: &Exit| end.junction != source && arms[end.junction].len() == 1;
        let mut sprinklers = tree.iter().map(|pipe| pipe.ends()).collect_vec();
        sprinklers.retain(|ends| ends.iter().any(is_leaf) || random.chance(SPRINKLED));
        let (mut junctions, mut spins) = (Junctions::default(), Vec::new());
        for (junction, arms) in arms.iter().enumerate() {
            let (valve, spin) = fitting_valve(exits[junction].len(), arms, spare_arms, random);
            let at =
                if junction == source { [0, 0] } else { [junction % width + 1, junction / width] };
            junctions.push(Junction { valve: &valve, name: None, at: Some(at.map(|n| n as f64)) });
            spins.push(spin);
        }
        let source = WaterSource::Exit(Exit::new(source, 0));
        let pipes = pipes.into_iter().collect();
        let maze = Maze { sprinklers, ..Maze::new(junctions, pipes, source) };
        Self { maze, spins, tree, is_of_tiles: false }
    }

    fn tiles([width, height]: [usize; 2], random: &mut Random) -> Self {
        let count = width * height;
        let mut maze = Board::empty(Tiling::new(Lattice::Square, [width, height])).maze();
        let pipes = maze.pipes.iter().collect_vec();
        let tree = ambiguous_tree([width, height], &pipes, random);
        let [inward, arms] = [&pipes, &tree].map(|pipes| exits_on(pipes, count));
        let mut spins = Vec::new();
        for (junction, (mut arms, mut spare)) in arms.into_iter().zip(inward).enumerate() {
            spare.retain(|side| !arms.contains(side));
            let may_have_spare = arms.len() < 3 && count <= MOST_TILES_WITH_SPARE_ARMS;
            if may_have_spare && random.chance(SPARE_ARM_ON_TILE) {
                arms.extend(spare.get(random.below(spare.len())));
            }
            let turn = random.below(4);
            let valve = Glyph::joining(arms.iter().map(|side| (side + turn) % 4)).rigid_valve();
            spins.push(turn % valve.max_spin);
            maze.junctions.replace_valve(junction, &valve);
            maze.reach.extend((!arms.is_empty()).then_some(junction));
        }
        maze.junctions.has_grid_form = true;
        Self { maze, spins, tree, is_of_tiles: true }
    }

    /// Rules out each other solution that search finds, by fixing valves if nothing else will do.
    fn make_unique(&mut self, random: &mut Random, budget: &Budget) -> Result<()> {
        let is_large = self.is_of_tiles && self.spins.len() > MOST_TILES_TO_SEARCH;
        if is_large && self.add_walls_until_settled(random, budget)? {
            return Ok(());
        }
        while let Some(other) = search::other_solution(&self.maze, &self.spins, budget)? {
            let is_ruled_out = match self.is_of_tiles {
                true => self.add_sprinklers_or_walls(&other, random),
                false => self.add_sprinklers(&other, random),
            };
            if !is_ruled_out {
                let turned = (0..other.len()).filter(|&it| other[it] != self.spins[it]).collect();
                for junction in random_share(turned, 4, random) {
                    let valve = self.maze.valve(junction).fixed_at(self.spins[junction]);
                    self.maze.junctions.replace_valve(junction, &valve);
                    self.spins[junction] = 0;
                }
            }
        }
        Ok(())
    }

    /// Adds walls where propagation stalls. Gives true once it decides every pipe, which proves the
    /// solution unique.
    fn add_walls_until_settled(&mut self, random: &mut Random, budget: &Budget) -> Result<bool> {
        let needed: FxHashSet<_> = self.tree.iter().map(|pipe| pipe.ends()).collect();
        while let Some(open) = preprocess::open_pipes(&self.maze, budget)? {
            let unused = open.iter().map(|pipe| pipe.ends()).filter(|ends| !needed.contains(ends));
            let unused = unused.collect_vec();
            if unused.is_empty() {
                return Ok(open.is_empty());
            }
            self.add_walls(unused, random);
        }
        Ok(false)
    }

    /// Puts walls in the place of some of these pipes.
    fn add_walls(&mut self, pipes: Vec<[Exit; 2]>, random: &mut Random) {
        let walls: FxHashSet<_> = random_share(pipes, 4, random).into_iter().collect();
        let open = self.maze.pipes.iter().filter(|pipe| !walls.contains(&pipe.ends()));
        self.maze.pipes = open.collect();
    }

    /// Puts sprinklers where the `other` solution leaves the tree dry. Gives false if it nowhere does.
    fn add_sprinklers(&mut self, other: &[usize], random: &mut Random) -> bool {
        let wet = Wet::new(&self.maze, other);
        let mut missed = self.tree.iter().map(|pipe| pipe.ends()).collect_vec();
        missed.retain(|&ends| !wet.pipe(ends));
        if missed.is_empty() {
            return false;
        }
        self.maze.sprinklers.extend(random_share(missed, 2, random));
        true
    }

    /// Adds sprinklers that the `other` solution misses, or walls that it runs into. Gives false if
    /// it wets the same pipes as the planted one.
    fn add_sprinklers_or_walls(&mut self, other: &[usize], random: &mut Random) -> bool {
        let [planted, found] = [&self.spins, other].map(|spins| Wet::new(&self.maze, spins));
        let pipes = self.maze.pipes.iter().map(Pipe::ends);
        let differing = pipes.filter(|&ends| planted.pipe(ends) != found.pipe(ends));
        let (missed, strayed): (Vec<_>, Vec<_>) = differing.partition(|&ends| planted.pipe(ends));
        let may_sprinkle =
            other.len() <= MOST_TILES_WITH_SPRINKLERS && random.chance(RULED_OUT_BY_SPRINKLERS);
        if !missed.is_empty() && (may_sprinkle || strayed.is_empty()) {
            self.maze.sprinklers.extend(random_share(missed, 4, random));
        } else if !strayed.is_empty() {
            self.add_walls(strayed, random);
        } else {
            return false;
        }
        true
    }

    /// Adds a sprinkler that the only solution misses. It should be one that the valves around it
    /// could serve, so that the fault shows only from afar; a maze of tiles may do without that.
    /// Gives false if there is no such pipe.
    fn make_unsolvable(&mut self, random: &mut Random, budget: &Budget) -> Result<bool> {
        let wet = Wet::new(&self.maze, &self.spins);
        let mut dry = self.maze.pipes.iter().map(Pipe::ends).collect_vec();
        dry.retain(|&ends| !wet.pipe(ends));
        random.shuffle(&mut dry);
        if self.is_of_tiles {
            dry.truncate(DRY_PIPES_TRIED_ON_TILES);
        }
        let needed = self.maze.sprinklers.len();
        for &ends in &dry {
            self.maze.sprinklers.truncate(needed);
            self.maze.sprinklers.push(ends);
            if search::looks_solvable(&self.maze, budget)? {
                return Ok(true);
            }
        }
        Ok(self.is_of_tiles && !dry.is_empty())
    }
}

/// One in `parts` of the items, rounded up. A single change would mostly do, but a large maze would
/// then take many searches.
fn random_share<T>(mut items: Vec<T>, parts: usize, random: &mut Random) -> Vec<T> {
    random.shuffle(&mut items);
    items.truncate(items.len().div_ceil(parts));
    items
}

/// For each junction, the numbers of its exits that lie on these pipes.
fn exits_on(pipes: &[Pipe], junctions: usize) -> Vec<Vec<usize>> {
    let mut exits = vec![Vec::new(); junctions];
    for end in pipes.iter().flat_map(|pipe| pipe.ends()) {
        exits[end.junction].push(end.number);
    }
    exits
}

/// Junctions go row by row, with exits clockwise from the top. The source comes last, left of the first.
fn grid_pipes(width: usize, height: usize) -> Vec<Pipe> {
    let has = |junction: JunctionId| {
        let (row, column) = (junction / width, junction % width);
        [row > 0, column + 1 < width, row + 1 < height, column > 0 || junction == 0]
    };
    let exit = |junction, side: usize| {
        Exit::new(junction, has(junction)[..side].iter().filter(|&&there| there).count())
    };
    let mut pipes = vec![Pipe::two_way(Exit::new(width * height, 0), exit(0, LEFT))];
    for junction in 0..width * height {
        for (side, next, facing) in [(RIGHT, junction + 1, LEFT), (DOWN, junction + width, UP)] {
            if has(junction)[side] {
                pipes.push(Pipe::two_way(exit(junction, side), exit(next, facing)));
            }
        }
    }
    pipes
}

/// A spanning tree that grows from the source, mostly at the newest junction.
fn winding_tree(pipes: &[Pipe], source: JunctionId, random: &mut Random) -> Vec<Pipe> {
    let mut pipes_at = vec![Vec::new(); source + 1];
    for pipe in pipes {
        pipes_at[pipe.from.junction].push((*pipe, pipe.to.junction));
        pipes_at[pipe.to.junction].push((*pipe, pipe.from.junction));
    }
    let (mut tree, mut growing, mut in_tree) = (Vec::new(), vec![source], vec![false; source + 1]);
    in_tree[source] = true;
    while !growing.is_empty() {
        let index =
            if random.chance(WINDING) { growing.len() - 1 } else { random.below(growing.len()) };
        let open =
            pipes_at[growing[index]].iter().filter(|&&(_, next)| !in_tree[next]).collect_vec();
        if let Some(&&(pipe, next)) = open.get(random.below(open.len())) {
            in_tree[next] = true;
            growing.push(next);
            tree.push(pipe);
        } else {
            growing.remove(index);
        }
    }
    tree
}

/// A random spanning tree, with blocks of 2x2 in which two tees lie on one diagonal and two ends on
/// the other. Either tee can feed either end, so each block doubles the solutions.
fn ambiguous_tree([width, height]: [usize; 2], pipes: &[Pipe], random: &mut Random) -> Vec<Pipe> {
    let mut corners = |length: usize| {
        let margin = random.below(length % PATCH + 1);
        (0..length / PATCH).map(|patch| margin + patch * PATCH + 1).collect_vec()
    };
    let mut blocks = corners(width).into_iter().cartesian_product(corners(height)).collect_vec();
    random.shuffle(&mut blocks);
    let (mut is_tee, mut fed_by) = (vec![false; width * height], vec![None; width * height]);
    for (index, (column, row)) in blocks.into_iter().enumerate() {
        if index == 0 || random.chance(AMBIGUOUS) {
            let first = row * width + column;
            let mut diagonals = [[first, first + width + 1], [first + 1, first + width]];
            random.shuffle(&mut diagonals);
            random.shuffle(&mut diagonals[0]);
            for (tee, end) in diagonals[0].into_iter().zip(diagonals[1]) {
                (is_tee[tee], fed_by[end]) = (true, Some(tee));
            }
        }
    }
    let joins = |pipe: &Pipe| [pipe.from.junction, pipe.to.junction];
    let mut tree = pipes.to_vec();
    tree.retain(|pipe| {
        let [a, b] = joins(pipe);
        fed_by[a].is_none_or(|tee| tee == b) && fed_by[b].is_none_or(|tee| tee == a)
    });
    random.shuffle(&mut tree);
    tree.sort_by_key(|pipe| !joins(pipe).iter().any(|&junction| is_tee[junction]));
    let mut joined = UnionFind::new(width * height);
    tree.retain(|pipe| joined.union(pipe.from.junction, pipe.to.junction));
    tree
}

/// A valve turned at random, and the spin at which it joins the exits `arms`.
fn fitting_valve(
    exits: usize,
    arms: &[usize],
    spare_arms: bool,
    random: &mut Random,
) -> (Valve, usize) {
    let others = (0..exits).filter(|exit| !arms.contains(exit)).collect_vec();
    let mut groups = vec![arms.to_vec()];
    if spare_arms
        && !others.is_empty()
        && SPARE_ARM.get(arms.len()).is_some_and(|&percent| random.chance(percent))
    {
        groups[0].push(others[random.below(others.len())]);
    } else if arms.len() == 2 && others.len() == 2 && random.chance(DOUBLED) {
        groups.push(others);
    }
    let mut valve = Valve::joining(exits, &groups);
    let spin = random.below(valve.max_spin);
    valve.connections.rotate_right(spin);
    (valve, spin)
}
