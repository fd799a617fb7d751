//! Changing a draft until it has one solution.
//!
//! One solution is chosen to stay. Each possible change keeps it and can only take other solutions
//! away, so this is a hitting set problem whose sets are found one by one. Pick greedily the changes
//! that rule out the other solutions met so far, ask an engine for one that is left, and repeat. In
//! the end, drop each change that the rest make needless.

use std::cmp::Reverse;

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::board::Board;
use super::choices::Valves;
use super::encode::Tuned;
use super::hints::{MazeDeductions, Names};
use super::maze::{Exit, JunctionId, Maze};
use super::search;
use super::wet::Wet;
use crate::puzzle::{Choices, Deductions, Encoding, Request, StaticBound, Verdict};
use crate::puzzle::{find_model, load};
use crate::sat::{Sat, Solver};
use crate::{Budget, Cube, Error, Random, Result};

const MOST_JUNCTIONS: usize = 2_500;

/// Several solutions are tried as the one to keep, as long as they have this many junctions in all.
const JUNCTIONS_TO_SPEND: usize = 200;
const MOST_SOLUTIONS_TRIED: usize = 8;

/// For this many rounds the changes are chosen afresh. Later rounds only add to them.
const FRESH_ROUNDS: usize = 30;

/// The changed maze and the changes in words, or nothing if the draft has no solution.
pub(super) fn make_unique(
    draft: &Maze,
    seed: u64,
    budget: &Budget,
) -> Result<Option<(Maze, Vec<String>)>> {
    let count = draft.junctions.len();
    if count > MOST_JUNCTIONS {
        return Err(Error::limit(format!(
            "{count} junctions are over the limit of {MOST_JUNCTIONS} for making a draft unique"
        )));
    }
    let base = without_twins(draft);
    let is_tight = MazeDeductions::new(&base).has_no_idle_choice();
    let Some(first) = other_solution(&base, &[], is_tight, budget)? else { return Ok(None) };
    let (mut random, prefers_walls) = (Random::new(seed), Board::of(draft).is_some());
    let mut tried: Vec<(Vec<usize>, Vec<Change>)> = Vec::new();
    let mut next = Some(first);
    for _ in 0..(JUNCTIONS_TO_SPEND / count).clamp(1, MOST_SOLUTIONS_TRIED) {
        let Some(spins) = next else { break };
        let kept = if is_tight { spins } else { wettest_near(&base, spins, &mut random, budget)? };
        let changes = Cover { draft: &base, kept: &kept, prefers_walls, is_tight, budget }
            .changes(&mut random)?;
        next =
            if changes.len() > 1 { other_solution(&base, &kept, is_tight, budget)? } else { None };
        tried.push((kept, changes));
    }
    let (kept, changes) = tried.into_iter().min_by_key(|it| it.1.len()).unwrap_or_default();
    let (maze, names) = (changed(&base, &changes, &kept), Names::new(draft));
    let twins = (0..count).filter(|&junction| {
        base.valve(junction) != draft.valve(junction) && !changes.contains(&Change::Fix(junction))
    });
    let twins = twins.map(|junction| {
        let (valve, max_spin) = (names.valve(junction), base.valve(junction).max_spin);
        format!("lowered the max_spin of {valve} to {max_spin}, as its other spins are twins")
    });
    let words = twins.chain(changes.iter().map(|change| change.in_words(&kept, &names))).collect();
    Ok(Some((maze, words)))
}

fn without_twins(draft: &Maze) -> Maze {
    let mut maze = draft.clone();
    for (junction, valve) in draft.junctions.iter().map(|it| it.valve).enumerate() {
        if valve.max_spin > valve.period() {
            maze.junctions.replace_valve(junction, &valve.clone().without_repeats());
        }
    }
    maze
}

/// Turns one valve at a time while that brings water to more of them: a dry valve can only be
/// fixed, but one sprinkler may pin down many wet ones.
fn wettest_near(
    maze: &Maze,
    mut spins: Vec<usize>,
    random: &mut Random,
    budget: &Budget,
) -> Result<Vec<usize>> {
    let merit = |spins: &[usize]| {
        let wet = Some(Wet::new(maze, spins)).filter(Wet::meets_goals)?;
        let valves = (0..spins.len()).filter(|&junction| wet.junction(junction));
        Some((valves.count(), maze.runs().filter(|&(from, _)| wet.exit(from)).count()))
    };
    let spins_of = |junction| (0..maze.valve(junction).max_spin).map(move |spin| (junction, spin));
    let mut turns = (0..spins.len()).flat_map(spins_of).collect_vec();
    let mut best = merit(&spins);
    loop {
        let before = best;
        random.shuffle(&mut turns);
        for &(junction, spin) in &turns {
            budget.check()?;
            let old = std::mem::replace(&mut spins[junction], spin);
            match merit(&spins) {
                better if better >= best => best = better,
                _ => spins[junction] = old,
            }
        }
        if best == before {
            return Ok(spins);
        }
    }
}

/// A change to the draft. Those that give less of the solution away come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Change {
    /// A sprinkler goes on a pipe that the kept solution wets.
    Sprinkler([Exit; 2]),
    /// A wall replaces a pipe that the kept solution leaves dry.
    Wall([Exit; 2]),
    /// The valve is turned to the kept solution's spin, and stays there.
    Fix(JunctionId),
}

/// The maze with each of these valves turned to a spin, which becomes its only one.
pub(super) fn held(maze: &Maze, spins: impl Iterator<Item = (JunctionId, usize)>) -> Maze {
    let mut held = maze.clone();
    for (junction, spin) in spins {
        held.junctions.replace_valve(junction, &maze.valve(junction).fixed_at(spin));
    }
    held
}

/// The valves that the changes fix.
fn fixed(changes: &[Change]) -> impl Iterator<Item = JunctionId> {
    changes.iter().filter_map(|change| match *change {
        Change::Fix(junction) => Some(junction),
        _ => None,
    })
}

/// The draft after the changes, which keep the solution `kept`.
fn changed(draft: &Maze, changes: &[Change], kept: &[usize]) -> Maze {
    let mut maze = held(draft, fixed(changes).map(|junction| (junction, kept[junction])));
    let mut walls = FxHashSet::default();
    for &change in changes {
        match change {
            Change::Sprinkler(ends) => maze.sprinklers.push(ends),
            Change::Wall(ends) => _ = walls.insert(ends),
            Change::Fix(_) => {}
        }
    }
    maze.pipes = draft.pipes.iter().filter(|pipe| !walls.contains(&pipe.ends())).collect();
    maze
}

impl Change {
    fn in_words(self, kept: &[usize], names: &Names) -> String {
        match self {
            Self::Sprinkler(ends) => format!("added a sprinkler {}", names.pipe(ends)),
            Self::Wall(ends) => format!("put a wall in place of the pipe {}", names.pipe(ends)),
            Self::Fix(junction) => {
                let (valve, spin) = (names.valve(junction), names.spin(junction, kept[junction]));
                format!("fixed {valve} at what was spin {spin}")
            }
        }
    }
}

/// The search for few changes that rule out all solutions of the draft but the `kept` one.
struct Cover<'a> {
    draft: &'a Maze,
    kept: &'a [usize],
    /// Whether to make no other change where a wall will do.
    prefers_walls: bool,
    /// Whether the draft has no arm to spare, so that turning one valve gives no other solution.
    is_tight: bool,
    budget: &'a Budget,
}

impl Cover<'_> {
    /// Changes after which an engine finds no other solution, and none of which can be spared.
    fn changes(&self, random: &mut Random) -> Result<Vec<Change>> {
        // For each other solution met so far, the changes that would rule it out.
        let mut remedies = Vec::new();
        let valves = self.draft.junctions.iter().map(|it| it.valve).enumerate();
        for (junction, valve) in valves.filter(|_| !self.is_tight) {
            for spin in (0..valve.max_spin).filter(|&spin| spin != self.kept[junction]) {
                self.budget.check()?;
                let mut other = self.kept.to_vec();
                other[junction] = spin;
                if Wet::new(self.draft, &other).meets_goals() {
                    remedies.push(self.remedies(&other));
                }
            }
        }
        let mut changes = Vec::new();
        for round in 0.. {
            if round < FRESH_ROUNDS {
                changes.clear();
            }
            extend_cover(&mut changes, &remedies, random);
            let Some(other) = self.other_solution(&changes)? else { break };
            let maze = changed(self.draft, &changes, self.kept);
            for other in self.nearest_variants(&maze, &changes, other)? {
                remedies.push(self.remedies(&other));
            }
        }
        for index in (0..changes.len()).rev() {
            let change = changes.remove(index);
            let needs_it = |remedies: &Vec<Change>| {
                remedies.contains(&change) && !remedies.iter().any(|it| changes.contains(it))
            };
            if remedies.iter().any(needs_it) || self.other_solution(&changes)?.is_some() {
                changes.push(change);
            }
        }
        changes.sort_unstable();
        Ok(changes)
    }

    /// Spins of the draft as they are in the changed maze, where a fixed valve is at 0.
    fn rebased(&self, spins: &[usize], changes: &[Change]) -> Vec<usize> {
        let mut spins = spins.to_vec();
        fixed(changes).for_each(|junction| spins[junction] = 0);
        spins
    }

    fn other_solution(&self, changes: &[Change]) -> Result<Option<Vec<usize>>> {
        let maze = changed(self.draft, changes, self.kept);
        let kept = self.rebased(self.kept, changes);
        let mut other = other_solution(&maze, &kept, self.is_tight, self.budget)?;
        if let Some(other) = &mut other {
            fixed(changes).for_each(|junction| other[junction] = self.kept[junction]);
        }
        Ok(other)
    }

    /// Solutions of the changed `maze` that depart from the kept one in only part of the way that
    /// `other` does. Few changes rule out a near solution, so it narrows the choice most.
    fn nearest_variants(
        &self,
        maze: &Maze,
        changes: &[Change],
        other: Vec<usize>,
    ) -> Result<Vec<Vec<usize>>> {
        let solves = |spins: &[usize]| Wet::new(maze, &self.rebased(spins, changes)).meets_goals();
        let differs =
            |spins: &[usize], junction: JunctionId| spins[junction] != self.kept[junction];
        let mut patches = UnionFind::new(other.len());
        for [from, to] in maze.pipes.iter().map(|pipe| [pipe.from.junction, pipe.to.junction]) {
            if differs(&other, from) && differs(&other, to) {
                patches.union(from, to);
            }
        }
        let differing = (0..other.len()).filter(|&junction| differs(&other, junction));
        let differing = differing.sorted_by_key(|&junction| patches.find(junction)).collect_vec();
        let mut variants = Vec::new();
        for patch in differing.chunk_by(|&a, &b| patches.equiv(a, b)) {
            self.budget.check()?;
            let mut variant = self.kept.to_vec();
            patch.iter().for_each(|&junction| variant[junction] = other[junction]);
            variants.extend(solves(&variant).then_some(variant));
        }
        if variants.is_empty() {
            variants.push(other);
        }
        for variant in &mut variants {
            let differing = (0..variant.len()).filter(|&it| differs(variant, it)).collect_vec();
            for junction in differing {
                self.budget.check()?;
                let spin = std::mem::replace(&mut variant[junction], self.kept[junction]);
                if variant == self.kept || !solves(variant) {
                    variant[junction] = spin;
                }
            }
        }
        Ok(variants)
    }

    /// The changes of which each alone rules out `other`, a solution of the draft.
    fn remedies(&self, other: &[usize]) -> Vec<Change> {
        let [by_kept, by_other] = [self.kept, other].map(|spins| Wet::new(self.draft, spins));
        let stops_other =
            |wall| !Wet::new(&changed(self.draft, &[wall], self.kept), other).meets_goals();
        let remedy = |ends| match (by_kept.pipe(ends), by_other.pipe(ends)) {
            (true, false) => Some(Change::Sprinkler(ends)),
            (false, true) if stops_other(Change::Wall(ends)) => Some(Change::Wall(ends)),
            _ => None,
        };
        let on_pipes = self.draft.pipes.iter().filter_map(|pipe| remedy(pipe.ends()));
        let fixes = (0..other.len()).filter(|&it| other[it] != self.kept[it]).map(Change::Fix);
        let mut remedies = on_pipes.chain(fixes).collect_vec();
        let is_wall = |change: &Change| matches!(change, Change::Wall(_));
        if self.prefers_walls && remedies.iter().any(is_wall) {
            remedies.retain(is_wall);
        }
        remedies
    }
}

/// Adds the change that is in most of the lists without one, until each list has one.
fn extend_cover(changes: &mut Vec<Change>, remedies: &[Vec<Change>], random: &mut Random) {
    let mut open = remedies.iter().collect_vec();
    open.retain(|remedies| !remedies.iter().any(|change| changes.contains(change)));
    // A list of one leaves no choice.
    while let Some(shortest) = open.iter().min_by_key(|remedies| remedies.len()) {
        let mut uses = FxHashMap::<Change, usize>::default();
        open.iter().copied().flatten().for_each(|&change| *uses.entry(change).or_default() += 1);
        let offered =
            if shortest.len() == 1 { shortest.to_vec() } else { uses.keys().copied().collect() };
        let merit = |change: &Change| (uses[change], Reverse(matches!(change, Change::Fix(_))));
        let best = offered.into_iter().sorted_unstable().max_set_by_key(merit);
        let change = best[random.below(best.len())];
        changes.push(change);
        open.retain(|remedies| !remedies.contains(&change));
    }
}

/// A solution other than `known`, which may be empty, if there is any. Search is the faster on a
/// tight maze, and SAT by far on a wide one with spare arms.
fn other_solution(
    maze: &Maze,
    known: &[usize],
    is_tight: bool,
    budget: &Budget,
) -> Result<Option<Vec<usize>>> {
    match (is_tight, known) {
        (false, _) => other_solution_by_sat(maze, known, budget),
        (true, []) => Ok(match search::solve(maze, budget)?.0 {
            Verdict::Solved(setting) => Some(setting.spins),
            _ => None,
        }),
        (true, _) => search::other_solution(maze, known, budget),
    }
}

/// Generalises a model to a cube of solutions, and picks from that as few known spins as it can.
/// One such solution shows the need for many changes.
fn other_solution_by_sat(
    maze: &Maze,
    known: &[usize],
    budget: &Budget,
) -> Result<Option<Vec<usize>>> {
    let (choices, mut encoding) = (Valves::new(maze), Tuned::new(maze));
    if let StaticBound::Unsolvable(_) = encoding.static_bound()? {
        return Ok(None);
    }
    let sat = Sat::new(&Solver::default(), budget);
    let mut formula = load(&mut encoding, &sat, Request::default())?;
    let mut excluded: Option<Cube> = None;
    while let Some(model) = find_model(&mut encoding, &mut formula, &[])? {
        let values = encoding.spins(&model).into_iter().map(|spin| spin as u32).collect_vec();
        let mut cube = choices.widen(&values, &Choices::all(&choices));
        if let Some(excluded) = excluded.filter(|excluded| excluded.overlaps(&cube)) {
            cube = cube.without(&excluded).pop().expect("the model is not the excluded one");
        }
        let farthest = |junction| {
            let spins = cube.values(junction).map(|spin| spin as usize);
            spins.max_by_key(|spin| known.get(junction) != Some(spin))
        };
        let spins = (0..cube.choices()).filter_map(farthest).collect_vec();
        if spins != known {
            return Ok(Some(spins));
        }
        let not_known = formula.choices.iter().zip(known).map(|(lits, &spin)| !lits[spin]);
        formula.clause(not_known.collect_vec());
        excluded = Some(cube);
    }
    Ok(None)
}
