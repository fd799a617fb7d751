//! Frontier-based dynamic programming, or a *sweep*, over one component.
//!
//! A sweep sets one variable after another. The *frontier* is the nodes that both the variables
//! already set and those to come touch. The latter care only about its *state*: which of its nodes
//! are wet, which would wet which, and for each goal passed but still dry, which would wet it.
//! Settings with equal states have the same completions and are merged, so the work is exponential
//! in the width of the component and only linear in its length.
//!
//! A [`Tracker`] records what the sweep is run for, and may keep only a *beam* of each layer of
//! states. A sweep that dropped no state is exact; any other finds true solutions, but not all.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;
use std::ops::{BitAnd, BitOr, Sub};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::super::maze::JunctionId;
use super::super::valve::{Spins, ones};
use super::component::{Component, FORBIDDEN, Node, SOURCE, Value, Variable};
use crate::{Budget, Error, Result};

/// A layer's states are numbered in 32 bits, and a variable has at most 2^6 values.
pub(super) const WIDEST_BEAM: usize = 1 << 25;

/// States expanded between checks of the budget.
const CHECK_EVERY: usize = 1024;

pub(super) fn too_many_states() -> Error {
    Error::limit(format!(
        "the search needs more than its limit of {WIDEST_BEAM} states at once; try `engine=sat`"
    ))
}

/// State `from` of one layer leads to state `to` of the next if the valve takes any of `spins`.
#[derive(Clone, Copy)]
pub(super) struct Transition {
    pub from: u32,
    pub to: u32,
    pub spins: Spins,
}

/// What a sweep is run for. A layer's states are numbered as transitions first lead to them.
pub(super) trait Tracker {
    /// How promising a state looks.
    type Rating;

    fn rate<const W: usize>(&self, state: &State<W>, frontier: Frontier<W>) -> Self::Rating;

    /// Picks the states, in ascending order, for which the valve of `junction` is set next.
    fn select(&mut self, junction: JunctionId, ratings: &[Self::Rating]) -> Vec<u32>;

    fn record(&mut self, transition: Transition);

    /// The memory that it holds. The sweep reserves twice this, since vectors grow by doubling.
    fn bytes(&self) -> usize;
}

/// The indices of the `beam` lowest penalties, ascending.
pub(super) fn best_states(penalties: &[i32], beam: usize) -> Vec<u32> {
    let mut indices = (0..penalties.len() as u32).collect_vec();
    if indices.len() > beam {
        indices.select_nth_unstable_by_key(beam, |&index| (penalties[index as usize], index));
        indices.truncate(beam);
        indices.sort_unstable();
    }
    indices
}

pub(super) struct Swept {
    /// Whether some setting met every goal.
    pub solved: bool,
    /// Whether no state was dropped.
    pub exact: bool,
    pub states: u64,
}

/// A component's variables in order. Each node has a *slot* while it is on the frontier.
pub(super) struct Plan<'a> {
    pub variables: Vec<&'a Variable>,
    /// For each step, the goals whose nodes first appear there.
    pub goals_at: Vec<Vec<&'a [Node]>>,
    pub slot_of: Vec<usize>,
    pub slots: usize,
    /// For each node, the last step that can wet it, and the last that can use its water.
    last_fed: Vec<usize>,
    last_used: Vec<usize>,
}

impl<'a> Plan<'a> {
    pub fn new(component: &'a Component, order: &[usize]) -> Self {
        let variables = order.iter().map(|&index| &component.variables[index]).collect_vec();
        let mut first = vec![usize::MAX; component.nodes];
        let (mut last_fed, mut last_used) = (vec![0; first.len()], vec![0; first.len()]);
        for (step, variable) in variables.iter().enumerate() {
            for (from, to) in variable.arcs() {
                (first[from], first[to]) = (first[from].min(step), first[to].min(step));
                (last_used[from], last_fed[to]) = (step, step);
            }
        }
        let mut goals_at = vec![Vec::new(); variables.len()];
        for goal in &component.goals {
            let step = goal.iter().map(|&node| first[node]).min().expect("goals have nodes");
            goal.iter().for_each(|&node| first[node] = step);
            goals_at[step].push(goal.as_slice());
        }
        // Slots are reused as registers are. The two special nodes keep those of their numbers.
        let mut slot_of = vec![SOURCE, FORBIDDEN];
        let mut slots = slot_of.len();
        slot_of.resize(component.nodes, 0);
        let mut occupied = BinaryHeap::new();
        for node in (slots..component.nodes).sorted_by_key(|&node| first[node]) {
            match occupied.peek() {
                Some(&Reverse((until, slot))) if until < first[node] => {
                    occupied.pop();
                    slot_of[node] = slot;
                }
                _ => (slot_of[node], slots) = (slots, slots + 1),
            }
            occupied.push(Reverse((last_fed[node].max(last_used[node]), slot_of[node])));
        }
        Self { variables, goals_at, slot_of, slots, last_fed, last_used }
    }

    /// The nodes whose part in the rest of the sweep changes at this step.
    pub fn nodes_at(&self, step: usize) -> impl Iterator<Item = Node> {
        self.variables[step].nodes().chain(self.goals_at[step].iter().copied().flatten().copied())
    }

    pub fn sweep(&self, tracker: &mut impl Tracker, budget: &Budget) -> Result<Swept> {
        match self.slots.div_ceil(64) {
            ..=1 => self.sweep_in::<1>(tracker, budget),
            2..=4 => self.sweep_in::<4>(tracker, budget),
            5..=12 => self.sweep_in::<12>(tracker, budget),
            13..=64 => self.sweep_in::<64>(tracker, budget),
            _ => Err(Error::limit(format!(
                "the search would have to follow {} pipes at once, and its limit is 4096; try \
                 `engine=sat`",
                self.slots
            ))),
        }
    }

    /// Sweeps with sets of slots that take `W` words.
    fn sweep_in<const W: usize>(
        &self,
        tracker: &mut impl Tracker,
        budget: &Budget,
    ) -> Result<Swept> {
        let (wet, wets) = (Slots::<W>::only(SOURCE), vec![Slots::NONE; self.slots]);
        let mut before = State { wet, wets, unmet: Vec::new() };
        let mut after = before.clone();
        let mut frontier = Frontier { inputs: Slots::NONE, outputs: wet | Slots::only(FORBIDDEN) };
        let (mut layer, mut next) = (Layer::new(), Layer::new());
        let (mut table, mut key) = (HashTable::new(), Vec::new());
        before.write(frontier, &mut key);
        layer.intern(&mut table, &key, || tracker.rate(&before, frontier));
        let last_with_goals = self.goals_at.iter().rposition(|goals| !goals.is_empty());
        let mut swept = Swept { solved: true, exact: true, states: 0 };
        for (step, variable) in self.variables.iter().enumerate() {
            let next_frontier = self.advance(frontier, step);
            let goals = self.goals_at[step].iter().map(|goal| self.slots_of(goal.iter().copied()));
            let goals = goals.collect_vec();
            let values = variable.values.iter().filter(|value| !value.spins.is_empty());
            let values = values.map(|value| (value.spins, self.links(value))).collect_vec();
            let selected = tracker.select(variable.junction, &layer.ratings);
            debug_assert!(selected.is_sorted_by(|a, b| a < b));
            swept.exact &= selected.len() == layer.ends.len();
            table.clear();
            next.clear();
            for (expanded, from) in selected.into_iter().enumerate() {
                if expanded % (CHECK_EVERY / W) == 0 {
                    budget.check()?;
                    let growing = next.bytes() + table.allocation_size() + tracker.bytes();
                    budget.reserve((layer.bytes() + 2 * growing) as u64, "the search")?;
                }
                before.read(frontier, layer.key(from));
                before.unmet.extend_from_slice(&goals);
                for (spins, links) in &values {
                    after.copy_from(&before);
                    links.iter().for_each(|link| after.link(link));
                    let needs_water = last_with_goals > Some(step) || !after.unmet.is_empty();
                    if needs_water && !after.wet.meets(next_frontier.outputs)
                        || after.wet.meets(Slots::only(FORBIDDEN))
                        || !after.normalise(next_frontier)
                    {
                        continue;
                    }
                    after.write(next_frontier, &mut key);
                    let to = next.intern(&mut table, &key, || tracker.rate(&after, next_frontier));
                    tracker.record(Transition { from, to, spins: *spins });
                }
            }
            std::mem::swap(&mut layer, &mut next);
            frontier = next_frontier;
            swept.states += layer.ends.len() as u64;
            if layer.ends.is_empty() {
                return Ok(Swept { solved: false, ..swept });
            }
        }
        debug_assert_eq!(layer.ends.len(), 1, "no node is left to tell states apart");
        Ok(swept)
    }

    /// The frontier after a step, given the one before it.
    fn advance<const W: usize>(&self, mut frontier: Frontier<W>, step: usize) -> Frontier<W> {
        for node in self.nodes_at(step).chain([SOURCE]) {
            let slot = Slots::only(self.slot_of[node]);
            let update = |slots, last: usize| if last > step { slots | slot } else { slots - slot };
            frontier.inputs = update(frontier.inputs, self.last_fed[node]);
            frontier.outputs = update(frontier.outputs, self.last_used[node]);
        }
        frontier
    }

    fn slots_of<const W: usize>(&self, nodes: impl Iterator<Item = Node>) -> Slots<W> {
        nodes.fold(Slots::NONE, |slots, node| slots | Slots::only(self.slot_of[node]))
    }

    /// A value's arcs in few links: nodes that all feed each other make one.
    fn links<const W: usize>(&self, value: &Value) -> Vec<Link<W>> {
        let mut links: Vec<Link<W>> = Vec::new();
        for arcs in value.arcs.chunk_by(|a, b| a.0 == b.0) {
            let from = Slots::only(self.slot_of[arcs[0].0]);
            let to = from | self.slots_of(arcs.iter().map(|arc| arc.1));
            match links.iter_mut().find(|link| link.to == to) {
                Some(link) => link.from = link.from | from,
                None => links.push(Link { from, to }),
            }
        }
        links
    }
}

/// Water in any of `from` wets all of `to`.
struct Link<const W: usize> {
    from: Slots<W>,
    to: Slots<W>,
}

/// The slots in use between two steps.
#[derive(Clone, Copy)]
pub(super) struct Frontier<const W: usize> {
    /// Those that a later variable may wet.
    inputs: Slots<W>,
    /// Those whose water a later variable may use.
    pub outputs: Slots<W>,
}

#[derive(Clone)]
pub(super) struct State<const W: usize> {
    pub wet: Slots<W>,
    /// For each slot, the others that its water would get to, directly or not.
    wets: Vec<Slots<W>>,
    /// For each goal that is still dry, all the slots whose water would get to it.
    pub unmet: Vec<Slots<W>>,
}

impl<const W: usize> State<W> {
    fn copy_from(&mut self, other: &Self) {
        self.wet = other.wet;
        self.wets.copy_from_slice(&other.wets);
        self.unmet.clone_from(&other.unmet);
    }

    fn link(&mut self, &Link { from, to }: &Link<W>) {
        let mut downstream = to;
        (to - self.wet).for_each(|slot| downstream = downstream | self.wets[slot]);
        if self.wet.meets(from) {
            self.wet = self.wet | downstream;
            self.unmet.retain(|goal| !goal.meets(downstream));
            return;
        }
        let mut upstream = from;
        for (slot, wets) in self.wets.iter_mut().enumerate() {
            let feeds = (*wets | Slots::only(slot)).meets(from);
            *wets = *wets | if feeds { downstream } else { Slots::NONE };
            upstream = upstream | if feeds { Slots::only(slot) } else { Slots::NONE };
        }
        for goal in self.unmet.iter_mut().filter(|goal| goal.meets(to)) {
            *goal = *goal | upstream;
        }
    }

    /// Forgets what no longer matters, so that equivalent states get equal keys. False if some goal
    /// can no longer be met.
    fn normalise(&mut self, frontier: Frontier<W>) -> bool {
        for goal in &mut self.unmet {
            *goal = *goal & frontier.inputs;
            if goal.is_empty() {
                return false;
            }
        }
        // Water for a goal also meets every goal whose slots include its own, and those sort later.
        self.unmet.sort_unstable();
        let mut kept = 0;
        for index in 0..self.unmet.len() {
            let goal = self.unmet[index];
            self.unmet[kept] = goal;
            kept += usize::from(self.unmet[..kept].iter().all(|&other| !(other - goal).is_empty()));
        }
        self.unmet.truncate(kept);
        true
    }

    /// Writes the key of a normalised state: the wet slots, what each dry input wets, the goals.
    fn write(&self, frontier: Frontier<W>, key: &mut Vec<u16>) {
        let pieces = self.wets.len().div_ceil(16);
        let (wet, dry) = (self.wet & frontier.outputs, frontier.outputs - self.wet);
        key.clear();
        wet.write(pieces, key);
        (frontier.inputs - wet)
            .for_each(|slot| ((self.wets[slot] & dry) - Slots::only(slot)).write(pieces, key));
        self.unmet.iter().for_each(|goal| goal.write(pieces, key));
    }

    fn read(&mut self, frontier: Frontier<W>, key: &[u16]) {
        let mut sets = key.chunks_exact(self.wets.len().div_ceil(16)).map(Slots::read);
        let mut next = || sets.next().expect("a key has the sets that its frontier calls for");
        self.wet = next();
        self.wets.fill(Slots::NONE);
        (frontier.inputs - self.wet).for_each(|slot| self.wets[slot] = next());
        self.unmet.clear();
        self.unmet.extend(sets);
    }

    /// How unpromising it looks. Unmet goals are bad, most of all those that few slots can wet.
    pub fn penalty(&self, frontier: Frontier<W>) -> i32 {
        let unmet: u32 = self.unmet.iter().map(|goal| 12 + 12 / goal.len()).sum();
        unmet as i32 - (self.wet & frontier.outputs).len() as i32 * 8
    }

    /// How many dry slots would pass water on to another.
    pub fn dry_links(&self, frontier: Frontier<W>) -> usize {
        let (dry, mut links) = (frontier.outputs - self.wet, 0);
        (frontier.inputs - self.wet)
            .for_each(|slot| links += usize::from(self.wets[slot].meets(dry - Slots::only(slot))));
        links
    }
}

/// The distinct states after one step, as keys laid end to end.
struct Layer<Rating> {
    keys: Vec<u16>,
    ends: Vec<usize>,
    ratings: Vec<Rating>,
}

impl<Rating> Layer<Rating> {
    fn new() -> Self {
        Self { keys: Vec::new(), ends: Vec::new(), ratings: Vec::new() }
    }

    fn key(&self, index: u32) -> &[u16] {
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous as usize]);
        &self.keys[start..self.ends[index as usize]]
    }

    fn clear(&mut self) {
        self.keys.clear();
        self.ends.clear();
        self.ratings.clear();
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.keys[..]) + size_of_val(&self.ends[..]) + size_of_val(&self.ratings[..])
    }

    /// The index of `key`, which is added if it is new. The table holds each index with its hash,
    /// so that it can grow without reading the keys.
    fn intern(
        &mut self,
        table: &mut HashTable<(u32, u32)>,
        key: &[u16],
        rate: impl FnOnce() -> Rating,
    ) -> u32 {
        let hash = FxBuildHasher.hash_one(key) as u32;
        let widen = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let same = |&(other, index): &(u32, u32)| other == hash && self.key(index) == key;
        match table.entry(widen(hash), same, |&(hash, _)| widen(hash)) {
            Entry::Occupied(found) => found.get().1,
            Entry::Vacant(vacant) => {
                let index = self.ends.len() as u32;
                vacant.insert((hash, index));
                self.keys.extend_from_slice(key);
                self.ends.push(self.keys.len());
                self.ratings.push(rate());
                index
            }
        }
    }
}

/// A set of slots, in `W` words.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slots<const W: usize>([u64; W]);

impl<const W: usize> Slots<W> {
    const NONE: Self = Self([0; W]);

    fn only(slot: usize) -> Self {
        Self(std::array::from_fn(|word| u64::from(word == slot / 64) << (slot % 64)))
    }

    fn is_empty(self) -> bool {
        self == Self::NONE
    }

    fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for (index, word) in self.0.into_iter().enumerate() {
            ones(word).for_each(|bit| visit(index * 64 + bit));
        }
    }

    /// Appends the first `pieces` 16-bit pieces.
    fn write(self, pieces: usize, key: &mut Vec<u16>) {
        let end = key.len() + pieces;
        // Writing whole words and cutting off the rest is faster than a loop over the pieces.
        for word in self.0 {
            key.extend_from_slice(&[0, 16, 32, 48].map(|shift| (word >> shift) as u16));
        }
        key.truncate(end);
    }

    fn read(pieces: &[u16]) -> Self {
        let mut slots = Self::NONE;
        for (index, &piece) in pieces.iter().enumerate() {
            slots.0[index / 4] |= u64::from(piece) << (index % 4 * 16);
        }
        slots
    }
}

impl<const W: usize> BitAnd for Slots<W> {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const W: usize> BitOr for Slots<W> {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const W: usize> Sub for Slots<W> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}
