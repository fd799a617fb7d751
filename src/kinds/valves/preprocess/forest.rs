//! Constraint propagation on a tight maze: the pipes that every solution uses, and the spins left.
//!
//! A pipe is *used* if an arm faces each end, *unused* if none does, and *open* until that is
//! known. The used pipes join the junctions into *trees*. An arm on an open pipe is *loose*.
//! Under the goal `loop` no trees are kept, and only the arms of neighbours are matched.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use petgraph::unionfind::UnionFind;
use smallvec::SmallVec;

use crate::kinds::valves::arms::Arms;
use crate::kinds::valves::maze::{Exit, FarEnds, JunctionId, Maze};
use crate::kinds::valves::valve::{Exits, Spins, ones};
use crate::{Budget, Cube, Result};

/// Joining two trees may affect junctions far away, so the open ones are revised round after
/// round. The rounds end at this many revisions for each junction, which keeps the work linear.
const MOST_REVISIONS: usize = 32;

/// Each probe copies the forest, so probing ends once it has copied this many junctions.
const MOST_COPIED: usize = 1 << 23;

const REVISIONS_PER_BUDGET_CHECK: usize = 1 << 14;

/// The maze has no solution, and this is the junction at which that showed.
pub(super) struct Contradiction(pub JunctionId);

/// A tree is known by one of its junctions.
pub(super) type Tree = u32;

#[derive(Clone)]
pub(super) struct Forest<'a> {
    pub maze: &'a Maze,
    arms: &'a Arms<'a>,
    far_ends: Rc<FarEnds<'a>>,
    /// All the spins left to a junction agree on its exits that are not open.
    spins: Vec<Spins>,
    /// The exits of each junction whose pipes are open.
    open: Vec<Exits>,
    joined: UnionFind<Tree>,
    /// For each tree, the number of its loose arms.
    loose: Vec<u32>,
    trees: usize,
    /// The junctions that are due for a revision.
    stale: FixedBitSet,
    /// Those of them that the current round has passed.
    behind: Vec<JunctionId>,
    /// Whether a junction at which the rules fail is left without spins, and the rest goes on.
    is_guessing: bool,
}

impl<'a> Forest<'a> {
    pub fn new(maze: &'a Maze, arms: &'a Arms<'a>, within: &Cube) -> Self {
        let (junctions, far_ends) = (0..maze.junctions.len(), maze.far_ends());
        let start = |junction| {
            let mut spins = Spins::within(within, junction);
            let mut open: Exits = 0;
            for exit in maze.exits_of(junction) {
                match far_ends.of(exit) {
                    Some(_) => open |= 1 << exit.number,
                    None => spins = spins - arms.facing(exit),
                }
            }
            (spins, open)
        };
        let (spins, open) = junctions.clone().map(start).unzip();
        Self {
            maze,
            arms,
            far_ends: Rc::new(far_ends),
            spins,
            open,
            joined: UnionFind::new(junctions.len()),
            stale: FixedBitSet::with_capacity(junctions.len()),
            loose: junctions.map(|junction| arms.count(junction)).collect(),
            trees: arms.armed,
            behind: Vec::new(),
            is_guessing: false,
        }
    }

    /// Makes propagation pass over contradictions, for a maze that is only nearly tight.
    pub fn guessing(self) -> Self {
        Self { is_guessing: true, ..self }
    }

    /// Applies the rules until they give no more.
    pub fn propagate(&mut self, budget: &Budget) -> Result<Result<(), Contradiction>> {
        self.propagate_in_order((0..self.spins.len()).collect(), budget)
    }

    /// The same, with all junctions in the order of this first `round`.
    pub fn propagate_in_order(
        &mut self,
        mut round: Vec<JunctionId>,
        budget: &Budget,
    ) -> Result<Result<(), Contradiction>> {
        let (mut revisions, mut changed) = (0, true);
        while changed && revisions < MOST_REVISIONS * self.spins.len() {
            changed = false;
            self.stale.extend(round.iter().copied());
            for &junction in &round {
                self.behind.push(junction);
                while let Some(junction) = self.behind.pop() {
                    if revisions % REVISIONS_PER_BUDGET_CHECK == 0 {
                        budget.check()?;
                    }
                    revisions += 1;
                    self.stale.remove(junction);
                    match self.revise(junction) {
                        Ok(decided) => changed |= decided,
                        Err(contradiction) => return Ok(Err(contradiction)),
                    }
                }
            }
            round.retain(|&junction| self.is_open(junction));
        }
        Ok(Ok(()))
    }

    /// Where propagation has left most junctions open, drops each spin that it refutes once that is
    /// assumed. A board that wraps has no edge to start from, and may need this.
    pub fn probe(&mut self, budget: &Budget) -> Result<Result<(), Contradiction>> {
        let junctions = self.spins.len();
        let open = (0..junctions).filter(|&junction| self.is_open(junction));
        if 2 * open.clone().count() <= junctions {
            return Ok(Ok(()));
        }
        let cases = open.flat_map(|at| self.spins[at].iter().map(move |spin| (at, spin)));
        for (junction, spin) in cases.take(MOST_COPIED / junctions).collect::<Vec<_>>() {
            budget.check()?;
            let (left, case) = (self.spins[junction], Spins::only(spin));
            if self.is_open(junction)
                && left.contains(spin)
                && self.clone().narrow(junction, case).is_err()
                && let Err(contradiction) = self.narrow(junction, left - case)
            {
                return Ok(Err(contradiction));
            }
        }
        self.propagate(budget)
    }

    /// Leaves a junction only these spins, and follows that up from neighbour to neighbour.
    fn narrow(&mut self, junction: JunctionId, spins: Spins) -> Result<(), Contradiction> {
        self.spins[junction] = spins;
        self.behind.push(junction);
        while let Some(junction) = self.behind.pop() {
            self.stale.remove(junction);
            self.revise(junction)?;
        }
        Ok(())
    }

    /// Drops the spins that no tree allows, and decides the pipes on which the rest agree. Gives
    /// true if it decided any.
    fn revise(&mut self, junction: JunctionId) -> Result<bool, Contradiction> {
        let open = self.open[junction];
        let (mut kept, mut by_all, mut by_any) = (Spins::NONE, open, 0);
        for spin in self.spins[junction].iter() {
            let reaching = self.arms.at(junction, spin) & open;
            if self.may_join(junction, reaching) {
                kept |= Spins::only(spin);
                (by_all, by_any) = (by_all & reaching, by_any | reaching);
            }
        }
        self.spins[junction] = kept;
        if kept.is_empty() {
            return if self.is_guessing { Ok(false) } else { Err(Contradiction(junction)) };
        }
        let decided = by_all | open & !by_any;
        for number in ones(decided) {
            self.decide(Exit::new(junction, number), by_all >> number & 1 == 1);
        }
        Ok(decided != 0)
    }

    /// Whether using the pipes at these exits closes no loop, and shuts no tree off from the rest.
    fn may_join(&mut self, junction: JunctionId, exits: Exits) -> bool {
        if exits == 0 || self.maze.is_loop {
            return true;
        }
        let mut trees: SmallVec<[Tree; 5]> = SmallVec::new();
        trees.push(self.tree(junction));
        if self.loose(trees[0]) < exits.count_ones() {
            return false;
        }
        for number in ones(exits) {
            let tree = self.tree(self.across(Exit::new(junction, number)).junction);
            if trees.contains(&tree) || self.loose(tree) == 0 {
                return false;
            }
            trees.push(tree);
        }
        let loose: u32 = trees.iter().map(|&tree| self.loose(tree)).sum();
        loose > 2 * exits.count_ones() || trees.len() == self.trees
    }

    fn decide(&mut self, exit: Exit, used: bool) {
        let other = self.across(exit);
        self.open[exit.junction] &= !(1 << exit.number);
        self.open[other.junction] &= !(1 << other.number);
        let (spins, facing) = (self.spins[other.junction], self.arms.facing(other));
        self.spins[other.junction] = if used { spins & facing } else { spins - facing };
        if !self.stale.put(other.junction) {
            self.behind.push(other.junction);
        }
        if used && !self.maze.is_loop {
            let [near, far] = [exit, other].map(|end| self.tree(end.junction));
            debug_assert_ne!(near, far, "the used pipes have no loop");
            self.joined.union(near, far);
            let both = self.tree(exit.junction);
            self.loose[both as usize] = self.loose(near) + self.loose(far) - 2;
            self.trees -= 1;
        }
    }

    /// The other end of the pipe at an exit that has one.
    pub fn across(&self, exit: Exit) -> Exit {
        self.far_ends.of(exit).unwrap_or(exit)
    }

    pub fn tree(&mut self, junction: JunctionId) -> Tree {
        self.joined.find_mut(junction as Tree)
    }

    fn loose(&self, tree: Tree) -> u32 {
        self.loose[tree as usize]
    }

    /// Whether no way between two other trees can lead through this one. Of the last two trees,
    /// neither counts as a leaf.
    pub fn is_leaf(&self, tree: Tree) -> bool {
        self.loose(tree) == 1 && self.trees > 2
    }

    pub fn spins(&self, junction: JunctionId) -> Spins {
        self.spins[junction]
    }

    pub fn is_open(&self, junction: JunctionId) -> bool {
        self.open[junction] != 0
    }

    pub fn open_exits(&self, junction: JunctionId) -> impl Iterator<Item = Exit> + use<> {
        ones(self.open[junction]).map(move |number| Exit::new(junction, number))
    }

    pub fn used_exits(&self, junction: JunctionId) -> impl Iterator<Item = Exit> + use<> {
        let spin = self.spins[junction].iter().next().unwrap_or(0);
        let used = self.arms.at(junction, spin) & !self.open[junction];
        ones(used).map(move |number| Exit::new(junction, number))
    }

    pub fn loose_arms(&self, junction: JunctionId) -> usize {
        self.arms.count(junction) as usize - self.used_exits(junction).count()
    }
}
