//! Changing a draft until it has one solution.
//!
//! One solution is chosen to stay. Each possible change keeps it and can only take other solutions
//! away, so this is a hitting set problem whose sets are found one by one. Pick greedily the changes
//! that rule out the other solutions met so far, ask an engine for one that is left, and repeat. In
//! the end, drop each change that the rest make needless.
//!
//! A valve that is fixed is lost to the puzzle. So it is fixed only against a solution that all the
//! changes to pipes together leave, and the solution that stays is chosen to need few fixes.

use std::ops::ControlFlow;

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::board::Board;
use super::choices::Valves;
use super::encode::Tuned;
use super::hints::{MazeDeductions, Names};
use super::maze::{Exit, JunctionId, Maze, Pipe};
use super::search;
use super::wet::Wet;
use crate::puzzle::{ChoiceSearch, Choices, Deductions, Encoding, Request, StaticBound, Verdict};
use crate::puzzle::{find_model, load};
use crate::sat::{Sat, Solver};
use crate::{Budget, Cube, Error, Random, Result};

const MOST_JUNCTIONS: usize = 2_500;

/// Several solutions are tried as the one to keep, as long as they have this many junctions in all.
const JUNCTIONS_TO_SPEND: usize = 200;
const MOST_SOLUTIONS_TRIED: usize = 8;

/// If those all need a valve fixed, a draft of n junctions has this many over n² solutions listed.
const LISTING_TO_SPEND: usize = 20_000;
const MOST_JUNCTIONS_LISTED: usize = 50;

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
    let cover = |kept: Vec<usize>, random: &mut Random| {
        let changes =
            Cover { draft: &base, kept: &kept, prefers_walls, is_tight, budget }.changes(random)?;
        Ok::<_, Error>((kept, changes))
    };
    let (mut tried, mut next) = (Vec::new(), Some(first));
    for _ in 0..(JUNCTIONS_TO_SPEND / count).clamp(1, MOST_SOLUTIONS_TRIED) {
        let Some(spins) = next else { break };
        let kept = if is_tight { spins } else { wettest_near(&base, spins, &mut random, budget)? };
        let (kept, changes) = cover(kept, &mut random)?;
        let may_improve = changes.len() > 1 || fixed(&changes).count() > 0;
        next = if may_improve { other_solution(&base, &kept, is_tight, budget)? } else { None };
        tried.push((kept, changes));
    }
    if count <= MOST_JUNCTIONS_LISTED && tried.iter().all(|it| fixed(&it.1).count() > 0) {
        for kept in firmest_solutions(&base, budget)? {
            tried.push(cover(kept, &mut random)?);
        }
    }
    let price = |(_, changes): &(_, Vec<Change>)| (fixed(changes).count(), changes.len());
    let (kept, changes) = tried.into_iter().min_by_key(price).unwrap_or_default();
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

/// Lists some solutions, and gives those in which fewest valves could still turn by themselves after
/// every change to a pipe.
fn firmest_solutions(maze: &Maze, budget: &Budget) -> Result<Vec<Vec<usize>>> {
    let (most, mut listed) = (LISTING_TO_SPEND / maze.junctions.len().pow(2), Vec::new());
    search::MazeSearch(maze).cubes(&Choices::all(&Valves::new(maze)), budget, &mut |cube| {
        let solutions = cube.clone().combinations().take(most - listed.len());
        listed.extend(solutions.map(|spins| spins.into_iter().map(|it| it as usize).collect_vec()));
        Ok(if listed.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    listed.sort_by_cached_key(|kept| {
        let strictest = changed(maze, &pipe_changes(maze, kept), kept);
        lone_turns(&strictest, kept).map(|(junction, _)| junction).dedup().count()
    });
    listed.truncate(MOST_SOLUTIONS_TRIED);
    Ok(listed)
}

/// The solutions that differ from `kept` in one valve, each after that valve's junction.
fn lone_turns(maze: &Maze, kept: &[usize]) -> impl Iterator<Item = (JunctionId, Vec<usize>)> {
    let spins_of = |junction| (0..maze.valve(junction).max_spin).map(move |spin| (junction, spin));
    (0..kept.len()).flat_map(spins_of).filter_map(|(junction, spin)| {
        let mut other = kept.to_vec();
        other[junction] = spin;
        (spin != kept[junction] && Wet::new(maze, &other).meets_goals())
            .then_some((junction, other))
    })
}

/// Every change to a pipe that leaves the water of `kept` as it is.
fn pipe_changes(maze: &Maze, kept: &[usize]) -> Vec<Change> {
    let (wet, mut changes) = (Wet::new(maze, kept), Vec::new());
    for pipe in maze.pipes.iter() {
        if !wet.pipe(pipe.ends()) {
            changes.push(Change::Wall(pipe.ends()));
        } else if !maze.is_loop {
            changes.push(Change::Sprinkler(pipe.ends()));
            let ways = [[pipe.from, pipe.to], [pipe.to, pipe.from]].into_iter();
            changes
                .extend(ways.filter(|&[_, to]| !pipe.one_way && !wet.exit(to)).map(Change::OneWay));
        }
    }
    changes
}

/// A change to the draft. Those that give less of the solution away come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Change {
    /// A sprinkler goes on a pipe that the kept solution wets.
    Sprinkler([Exit; 2]),
    /// A wall replaces a pipe that the kept solution leaves dry.
    Wall([Exit; 2]),
    /// A pipe runs only from the first exit to the second, as the kept solution's water does.
    OneWay([Exit; 2]),
    /// The valve is turned to the kept solution's spin, and stays there.
    Fix(JunctionId),
}

/// The maze with each of these valves turned to a spin, which becomes its only one.
fn held(maze: &Maze, spins: impl Iterator<Item = (JunctionId, usize)>) -> Maze {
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
    let (mut walls, mut directed) = (FxHashSet::default(), FxHashMap::default());
    for &change in changes {
        match change {
            Change::Sprinkler(ends) => maze.sprinklers.push(ends),
            Change::Wall(ends) => _ = walls.insert(ends),
            Change::OneWay([from, to]) => {
                directed.extend([from, to].map(|end| (end, Pipe { from, to, one_way: true })));
            }
            Change::Fix(_) => {}
        }
    }
    let pipes = draft.pipes.iter().filter(|pipe| !walls.contains(&pipe.ends()));
    maze.pipes = pipes.map(|pipe| directed.get(&pipe.from).copied().unwrap_or(pipe)).collect();
    maze
}

impl Change {
    fn in_words(self, kept: &[usize], names: &Names) -> String {
        match self {
            Self::Sprinkler(ends) => format!("added a sprinkler {}", names.pipe(ends)),
            Self::Wall(ends) => format!("put a wall in place of the pipe {}", names.pipe(ends)),
            Self::OneWay(ends) => {
                format!("made the pipe {} one-way, from the first", names.pipe(ends))
            }
            Self::Fix(junction) => {
                let (valve, spin) = (names.valve(junction), names.spin(junction, kept[junction]));
                format!("fixed {valve} at what was spin {spin}")
            }
        }
    }
}

/// Changes of which one is needed against another solution of the draft.
struct Remedies {
    other: Vec<usize>,
    changes: Vec<Change>,
}

impl Remedies {
    fn has_one_of(&self, changes: &[Change]) -> bool {
        self.changes.iter().any(|change| changes.contains(change))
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
        let mut remedies = Vec::new();
        if !self.is_tight {
            for (_, other) in lone_turns(self.draft, self.kept) {
                self.budget.check()?;
                remedies.extend(self.remedies(&other));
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
                remedies.extend(self.remedies(&other));
            }
        }
        // Fixes sort last, so they are the first to go.
        changes.sort_unstable();
        for index in (0..changes.len()).rev() {
            let change = changes.remove(index);
            let needs_it = |remedies: &Remedies| {
                remedies.changes.contains(&change)
                    && !remedies.has_one_of(&changes)
                    && self.survives(&remedies.other, &changes)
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

    /// Whether `other`, a solution of the draft, is still one after these changes.
    fn survives(&self, other: &[usize], changes: &[Change]) -> bool {
        let maze = changed(self.draft, changes, self.kept);
        fixed(changes).all(|junction| other[junction] == self.kept[junction])
            && Wet::new(&maze, &self.rebased(other, changes)).meets_goals()
    }

    /// Lists of changes such that one from each rules out `other`, a solution of the draft.
    fn remedies(&self, other: &[usize]) -> Vec<Remedies> {
        let list = |changes| Remedies { other: other.to_vec(), changes };
        let wet = Wet::new(self.draft, other);
        let mut on_pipes = pipe_changes(self.draft, self.kept);
        let touches_other = |change: &Change| match *change {
            Change::Sprinkler(ends) => !wet.pipe(ends),
            Change::Wall(ends) => wet.pipe(ends),
            Change::OneWay([_, to]) => wet.exit(to),
            Change::Fix(_) => false,
        };
        let rules_out = |&change: &Change| {
            matches!(change, Change::Sprinkler(_)) || !self.survives(other, &[change])
        };
        let mut alone =
            on_pipes.iter().copied().filter(touches_other).filter(rules_out).collect_vec();
        let is_wall = |change: &Change| matches!(change, Change::Wall(_));
        if self.prefers_walls && alone.iter().any(is_wall) {
            alone.retain(is_wall);
        }
        if !alone.is_empty() {
            return vec![list(alone)];
        } else if self.survives(other, &on_pipes) {
            let turned = (0..other.len()).filter(|&it| other[it] != self.kept[it]);
            return vec![list(turned.map(Change::Fix).collect())];
        }
        // It takes several changes to pipes together. Runs of needless ones go, ever shorter.
        let mut run = on_pipes.len();
        while run > 1 {
            run = run.div_ceil(2);
            for start in (0..on_pipes.len()).step_by(run).rev() {
                let rest =
                    [&on_pipes[..start], &on_pipes[on_pipes.len().min(start + run)..]].concat();
                if !self.survives(other, &rest) {
                    on_pipes = rest;
                }
            }
        }
        on_pipes.into_iter().map(|change| list(vec![change])).collect()
    }
}

/// Adds the change that is in most of the lists without one, until each list has one.
fn extend_cover(changes: &mut Vec<Change>, remedies: &[Remedies], random: &mut Random) {
    let open = remedies.iter().filter(|remedies| !remedies.has_one_of(changes));
    let mut open = open.map(|remedies| &remedies.changes).collect_vec();
    // A list of one leaves no choice.
    while let Some(shortest) = open.iter().min_by_key(|remedies| remedies.len()) {
        let mut uses = FxHashMap::<Change, usize>::default();
        open.iter().copied().flatten().for_each(|&change| *uses.entry(change).or_default() += 1);
        let offered =
            if shortest.len() == 1 { shortest.to_vec() } else { uses.keys().copied().collect() };
        let merit = |change: &Change| (uses[change], !matches!(change, Change::OneWay(_)));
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
    match (is_tight || maze.is_loop, known) {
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
