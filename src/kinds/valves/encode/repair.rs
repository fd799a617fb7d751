//! Repairs a model of a wide maze's lazy formula, one small window of junctions at a time.
//!
//! The model waters its goals, but some of them from cycles that feed themselves. One node of each
//! such cycle becomes an *extra source*. The solver then turns the valves of a window so that one
//! extra source can go and all goals are still met. With the last one gone, the spins are a
//! solution. A window that fails proves nothing, and a wider one is tried.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use petgraph::Direction::Incoming;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::network::{Network, Water};
use super::spins::SpinLits;
use crate::kinds::valves::flow::{Step, extend_reachable, meets, reachable};
use crate::kinds::valves::landmarks::neighbours;
use crate::kinds::valves::maze::{JunctionId, Maze};
use crate::kinds::valves::valve::Spins;
use crate::sat::{Formula, Lit, Model, Sat};
use crate::{Random, Result};

/// The junctions in a first window, which removes about four extra sources in five.
const NARROWEST: usize = 60;

/// When a wider window fails, the maze may well have no solution, which only cuts can show.
const WIDEST_WITHOUT_PAUSE: usize = 300;

/// A wider window costs as much as many rounds of cuts.
const WIDEST: usize = 1500;

const CONFLICTS_PER_JUNCTION: usize = 20;

/// Water that runs one way must come in at the extra source, so this share of the windows open there.
const PERCENT_AT_EXTRA_SOURCE: usize = 30;

pub(super) enum Outcome {
    /// These spins solve the maze.
    Solved(Vec<usize>),
    /// A wide window failed, and a wider one is next.
    Paused,
    /// The widest window failed.
    Failed,
}

/// Spins at which the source and the extra sources together meet every goal.
pub(super) struct Repair<'a> {
    maze: &'a Maze,
    network: Network,
    neighbours: Vec<Vec<JunctionId>>,
    spins: Vec<usize>,
    extra_sources: FixedBitSet,
    /// The number of junctions in the next window.
    size: usize,
    random: Random,
}

impl<'a> Repair<'a> {
    /// Starts from a `model` with these `spins`. The nodes of its `water` are in `network` too.
    pub fn new(
        maze: &'a Maze,
        network: Network,
        spins: Vec<usize>,
        water: &Water,
        model: &Model,
    ) -> Self {
        let is_open = |step: &Step, _| step.is_open(&spins);
        let mut extra_sources = FixedBitSet::with_capacity(network.graph.node_count());
        let mut wet = reachable(&network.graph, [network.source], is_open);
        for (goal, goal_in_model) in network.goals.iter().zip(&water.goals) {
            if !meets(&wet, goal)
                && let Some(extra) = water.reach.cycle_behind(goal_in_model, model)
            {
                extra_sources.insert(extra.index());
                wet = extend_reachable(&network.graph, wet, [extra], is_open);
            }
        }
        let (neighbours, random) = (neighbours(maze), Random::new(0));
        Self { maze, network, neighbours, spins, extra_sources, size: NARROWEST, random }
    }

    /// Removes one extra source after another. After a pause it goes on where it was.
    pub fn resume(&mut self, sat: &Sat) -> Result<Outcome> {
        while let Some(extra) = self.extra_sources.minimum() {
            self.extra_sources.remove(extra);
            if !self.do_without(NodeIndex::new(extra), sat)? {
                self.extra_sources.insert(extra);
                return Ok(if self.size <= WIDEST { Outcome::Paused } else { Outcome::Failed });
            }
            self.size = NARROWEST;
        }
        // Only a solver's model that breaks its clauses can leave a goal dry.
        let solved = self.meets_every_goal(&self.wet(|step| step.is_open(&self.spins)));
        Ok(if solved { Outcome::Solved(self.spins.clone()) } else { Outcome::Failed })
    }

    /// The nodes that `open` steps lead to from the source and the extra sources.
    fn wet(&self, open: impl Fn(&Step) -> bool) -> FixedBitSet {
        let sources = self.extra_sources.ones().map(NodeIndex::new).chain([self.network.source]);
        reachable(&self.network.graph, sources, |step, _| open(step))
    }

    fn meets_every_goal(&self, wet: &FixedBitSet) -> bool {
        self.network.goals.iter().all(|goal| meets(wet, goal))
    }

    /// Tries ever wider windows to water the *island*: all that only this extra source wetted.
    /// Gives false if it is time to pause.
    fn do_without(&mut self, extra: NodeIndex, sat: &Sat) -> Result<bool> {
        let wet = self.wet(|step| step.is_open(&self.spins));
        if self.meets_every_goal(&wet) {
            return Ok(true);
        }
        let Some(own) = junction_of(&self.network.graph, extra) else { return Ok(false) };
        let border = self.border_of_island(extra, &wet);
        loop {
            let size = self.size;
            let centre = match border.get(self.random.below(border.len())) {
                Some(&junction) if !self.random.chance(PERCENT_AT_EXTRA_SOURCE) => junction,
                _ => own,
            };
            let window = self.around(centre, size);
            let mut formula = sat.formula_within((window.len() * CONFLICTS_PER_JUNCTION) as u32)?;
            match self.solve_window(&window, &mut formula) {
                Ok(Some(spins)) => {
                    for (&junction, spin) in window.iter().zip(spins) {
                        self.spins[junction] = spin;
                    }
                    return Ok(true);
                }
                Ok(None) => {}
                // Unless the job's own budget is spent, the solver gave up on the window.
                Err(error) if error.is_limit() => sat.budget().check()?,
                Err(error) => return Err(error),
            }
            self.size += size / 4;
            if size > WIDEST_WITHOUT_PAUSE {
                return Ok(false);
            }
        }
    }

    /// The junctions of an extra source's island that have a `wet` neighbour.
    fn border_of_island(&self, extra: NodeIndex, wet: &FixedBitSet) -> Vec<JunctionId> {
        let graph = &self.network.graph;
        let junction = |node| junction_of(graph, NodeIndex::new(node));
        let with_island =
            extend_reachable(graph, wet.clone(), [extra], |step, _| step.is_open(&self.spins));
        let watered: FixedBitSet = wet.ones().filter_map(junction).collect();
        let island = with_island.difference(wet).filter_map(junction);
        island.filter(|&at| self.neighbours[at].iter().any(|&it| watered.contains(it))).collect()
    }

    /// About `size` junctions, those the fewest pipes from `centre`.
    fn around(&self, centre: JunctionId, size: usize) -> Vec<JunctionId> {
        let mut seen = FixedBitSet::with_capacity(self.neighbours.len());
        seen.insert(centre);
        let (mut found, mut next) = (vec![centre], 0);
        while next < found.len() && found.len() < size {
            found.extend(self.neighbours[found[next]].iter().filter(|&&other| !seen.put(other)));
            next += 1;
        }
        found
    }

    /// Spins for the window's junctions with which every goal of the maze is met, if there are any.
    fn solve_window(
        &self,
        window: &[JunctionId],
        formula: &mut Formula,
    ) -> Result<Option<Vec<usize>>> {
        let max_spins = window.iter().map(|&junction| self.maze.valve(junction).max_spin);
        let spin = SpinLits::with_counts(max_spins.chain([1]), formula);
        let mut water = self.network_of(window).trace(formula, &spin)?;
        water.meet_goals(formula, |_| Lit::TRUE);
        water.make_self_contained(formula)?;
        Ok(formula.solve(&[])?.map(|model| spin.in_model(&model)))
    }

    /// The network of a window. Its junctions are places in `window`, and one more, with one spin,
    /// stands for the outside.
    ///
    /// The valves outside keep their spins, so they shrink to a summary: which of the window's
    /// inlets and which goals the water gets to from each of its nodes. The formula is thus as small
    /// as the window, yet sees every way round the outside.
    fn network_of(&self, window: &[JunctionId]) -> Network {
        let whole = &self.network;
        let mut place = vec![None; self.spins.len()];
        window.iter().zip(0..).for_each(|(&junction, number)| place[junction] = Some(number));
        let stays_open = |step: &Step| place[step.junction].is_none() && step.is_open(&self.spins);
        let wet_anyway = self.wet(stays_open);

        let mut graph = DiGraph::new();
        let source = graph.add_node(());
        let mut copy = BTreeMap::new();
        for step in whole.graph.edge_references() {
            if !wet_anyway[step.target().index()]
                && let Some(junction) = place[step.weight().junction]
            {
                let [from, to] = [step.source(), step.target()]
                    .map(|node| *copy.entry(node).or_insert_with(|| graph.add_node(())));
                graph.add_edge(from, to, Step { junction, ..*step.weight() });
            }
        }
        let copies = |ends: &[NodeIndex; 2]| Some([*copy.get(&ends[0])?, *copy.get(&ends[1])?]);
        let opposed = whole.opposed.iter().filter_map(copies).collect_vec();
        let turns_back: FxHashSet<_> =
            opposed.iter().flat_map(|&[a, b]| [(a, b), (b, a)]).collect();
        let (inner, inlets): (Vec<_>, Vec<_>) =
            copy.into_iter().partition(|&(_, copy)| junction_of(&graph, copy).is_some());

        // For nodes of the whole maze, the window's nodes whose water gets there through the outside.
        let mut feeders = FxHashMap::<NodeIndex, SmallVec<[NodeIndex; 4]>>::default();
        for (start, copy) in inner {
            let mut pending = vec![start];
            while let Some(node) = pending.pop() {
                let known = feeders.entry(node).or_default();
                if known.last() != Some(&copy) {
                    known.push(copy);
                    let open = whole.graph.edges(node).filter(|step| stays_open(step.weight()));
                    let onward = open.map(|step| step.target());
                    pending.extend(onward.filter(|next| !wet_anyway[next.index()]));
                }
            }
        }
        let feeders_of = |node: &NodeIndex| feeders.get(node).into_iter().flatten().copied();
        let outside = Step { junction: window.len(), spins: Spins::only(0) };
        for (node, inlet) in inlets {
            let onward = feeders_of(&node).filter(|&feeder| !turns_back.contains(&(feeder, inlet)));
            for feeder in onward.chain(wet_anyway[node.index()].then_some(source)) {
                graph.add_edge(feeder, inlet, outside);
            }
        }
        let at_stake = whole.goals.iter().filter(|goal| !meets(&wet_anyway, goal));
        let goals =
            at_stake.map(|goal| goal.iter().flat_map(feeders_of).sorted().dedup().collect());
        Network { graph, source, goals: goals.unique().collect(), opposed }
    }
}

/// The junction of the steps into a node, if there are any.
fn junction_of(graph: &DiGraph<(), Step>, node: NodeIndex) -> Option<JunctionId> {
    graph.edges_directed(node, Incoming).next().map(|step| step.weight().junction)
}
