//! Finding one solution, and listing all of them.
//!
//! To find one, the cheapest method comes first: route shortest paths to the goals greedily, then
//! sweep with a narrow beam, and only then probe, look for good orders, and double the beam until a
//! sweep finds a solution or is exact. On a wide maze with spare arms a beam succeeds by luck and
//! cannot prove that there is no solution; SAT, which learns from its failures, is better there.
//!
//! To list them, a solution is generalised to a set of solutions, given by facts `f1, ..., fk`. Any
//! other solution has `f1, ..., fi-1` and not `fi` for exactly one `i`. These cases are searched in
//! the same way, by backtracking, so memory holds only a stack of open cases.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::ops::ControlFlow;

use fixedbitset::FixedBitSet;
use petgraph::graph::{EdgeReference, NodeIndex};
use petgraph::visit::EdgeRef;

use super::super::flow::Step;
use super::super::landmarks::{landmarks, neighbours};
use super::super::maze::JunctionId;
use super::super::valve::Spins;
use super::component::{Branching, Component};
use super::masks::MazeMasks;
use super::order::{self, Order};
use super::propagate::{Domain, Propagator};
use super::sweep::{
    Frontier, Plan, State, Swept, Tracker, Transition, WIDEST_BEAM, best_states, too_many_states,
};
use crate::{Budget, Result};

/// Each path that is routed costs a search of the whole maze.
const MOST_PATHS: usize = 48;

/// Four far-apart junctions are enough to find the corners of a grid.
const LANDMARKS: usize = 4;

/// The beam of the first sweep, before any probing or search for an order.
const FIRST_BEAM: usize = 24;

/// Narrow beams succeed by luck, so up to this width each is tried with several orders.
const NARROW_BEAM: usize = 1 << 11;
pub(super) const ORDERS_TRIED: usize = 4;

pub(super) struct Searcher<'a> {
    pub propagator: Propagator<'a>,
    branching: Branching,
    budget: &'a Budget,
    landmarks: OnceCell<Vec<Vec<u32>>>,
    swept_states: u64,
}

impl<'a> Searcher<'a> {
    /// A searcher for the solutions in the `given` domains, unless propagation refutes them.
    pub fn new(
        masks: &'a MazeMasks,
        given: impl Fn(JunctionId) -> Domain,
        branching: Branching,
        budget: &'a Budget,
    ) -> Option<Self> {
        let mut propagator = Propagator::new(masks, given).ok()?;
        propagator.add_arm_rule().ok()?;
        Some(Self { propagator, branching, budget, landmarks: OnceCell::new(), swept_states: 0 })
    }

    /// The steps of propagation and the states of sweeps so far.
    pub fn states(&self) -> u64 {
        self.propagator.revisions + self.swept_states
    }

    /// The spins of some solution that agrees with all that is assumed.
    pub fn find(&mut self) -> Result<Option<Vec<usize>>> {
        self.budget.check()?;
        if self.branching == Branching::Spins && !self.propagator.masks.maze.is_loop {
            let checkpoint = self.propagator.checkpoint();
            let routed = route(&mut self.propagator, self.budget)?.then(|| self.lowest_spins());
            self.propagator.undo(checkpoint);
            if routed.is_some() {
                return Ok(routed);
            }
        }
        let Some(components) = Component::all(&self.propagator, self.branching) else {
            return Ok(None);
        };
        let mut spins = self.lowest_spins();
        for component in &components {
            match self.sweep(component, &order::quick(component), FIRST_BEAM, &mut spins) {
                Ok(Swept { solved: true, .. }) => {}
                Ok(Swept { exact: true, .. }) => return Ok(None),
                // A better order may stay within a limit on width or memory. A timeout will recur.
                _ => return self.find_after_probing(),
            }
        }
        Ok(Some(spins))
    }

    fn find_after_probing(&mut self) -> Result<Option<Vec<usize>>> {
        let Some(components) = self.probed_components()? else { return Ok(None) };
        let mut spins = self.lowest_spins();
        for component in &components {
            if !self.solve(component, &self.orders(component)?, &mut spins)? {
                return Ok(None);
            }
        }
        Ok(Some(spins))
    }

    /// A solution that differs from the solution `spins`, in every component in which one can.
    pub fn find_other_than(&mut self, spins: &[usize]) -> Result<Option<Vec<usize>>> {
        let Some(components) = self.probed_components()? else { return Ok(None) };
        let mut other = spins.to_vec();
        for (junction, free) in self.free_junctions(&components) {
            let rest = free - Spins::only(spins[junction]);
            other[junction] = rest.iter().next().unwrap_or(spins[junction]);
        }
        for mut component in components {
            let orders = self.orders(&component)?;
            for index in 0..component.variables.len() {
                let variable = component.variables[index].clone();
                let own = Spins::only(spins[variable.junction]);
                component.variables[index] = variable.limited_to(Spins(!own.0));
                if self.solve(&component, &orders[..1], &mut other)? {
                    break;
                }
                component.variables[index] = variable.limited_to(own);
            }
        }
        Ok((other != spins).then_some(other))
    }

    /// Visits disjoint sets that hold all solutions. Each comes with its facts assumed, and with the
    /// spins of one of its solutions.
    pub fn list(
        mut self,
        mut visit: impl FnMut(&Propagator, &[usize]) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut cases = Vec::new();
        if self.propagator.probe(self.budget)? {
            cases.push((self.propagator.checkpoint(), 0, Domain::ANY));
        }
        while let Some((checkpoint, junction, case)) = cases.pop() {
            self.propagator.undo(checkpoint);
            if self.propagator.assume([(junction, case)]).is_err() {
                continue;
            }
            let Some(spins) = self.find()? else { continue };
            let propagator = &mut self.propagator;
            let paths = || Paths::new(propagator, |junction| Spins::only(spins[junction]));
            let facts = match self.branching {
                _ if propagator.masks.maze.is_loop => {
                    spins.iter().enumerate().map(Fact::has_spin).collect()
                }
                Branching::Spins => paths().facts_that_keep_the_goals_wet(),
                Branching::Flow => paths().facts_that_keep_the_flow(),
            };
            for Fact { junction, holds, negation } in facts {
                if propagator.domain(junction).and(negation).is_possible() {
                    cases.push((propagator.checkpoint(), junction, negation));
                    propagator.assume([(junction, holds)]).expect("a solution has these facts");
                }
            }
            if visit(propagator, &spins)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Gives the component's junctions spins that meet its goals. False if there are none.
    fn solve(&mut self, part: &Component, orders: &[Order], spins: &mut [usize]) -> Result<bool> {
        let mut others = orders[1..].iter().cycle();
        for beam in (FIRST_BEAM.ilog2()..=WIDEST_BEAM.ilog2()).map(|power| 1 << power) {
            let tries = if beam <= NARROW_BEAM { ORDERS_TRIED.min(orders.len()) } else { 1 };
            for order in std::iter::once(&orders[0]).chain(others.by_ref().take(tries - 1)) {
                let swept = self.sweep(part, order, beam, spins)?;
                if swept.solved || swept.exact {
                    return Ok(swept.solved);
                }
            }
        }
        Err(too_many_states())
    }

    /// Sweeps once, and writes the solution into `spins` if it finds one.
    fn sweep(
        &mut self,
        component: &Component,
        order: &[usize],
        beam: usize,
        spins: &mut [usize],
    ) -> Result<Swept> {
        let mut pointers = BackPointers { beam, layers: Vec::new(), parents: Vec::new() };
        let swept = Plan::new(component, order).sweep(&mut pointers, self.budget)?;
        self.swept_states += swept.states;
        if swept.solved {
            let mut state = 0;
            for &(junction, start) in pointers.layers.iter().rev() {
                let (parent, spin) = pointers.parents[start + state];
                (state, spins[junction]) = (parent as usize, spin.into());
            }
        }
        Ok(swept)
    }

    /// The components that are left after probing, unless that shows that there is no solution.
    pub fn probed_components(&mut self) -> Result<Option<Vec<Component>>> {
        let possible = self.propagator.probe(self.budget)?;
        Ok(if possible { Component::all(&self.propagator, self.branching) } else { None })
    }

    pub fn orders(&self, component: &Component) -> Result<Vec<Order>> {
        let maze = self.propagator.masks.maze;
        let find = || landmarks(&neighbours(maze), maze.source.junction(), LANDMARKS);
        order::ranked(component, self.landmarks.get_or_init(find), self.budget)
    }

    /// The junctions outside all components, each with the spins of which any will do.
    pub fn free_junctions(&self, components: &[Component]) -> Vec<(JunctionId, Spins)> {
        let mut bound = FixedBitSet::with_capacity(self.propagator.masks.junctions.len());
        bound.extend(components.iter().flat_map(|of| &of.variables).map(|of| of.junction));
        bound.zeroes().map(|junction| (junction, self.propagator.domain(junction).spins)).collect()
    }

    fn lowest_spins(&self) -> Vec<usize> {
        let lowest = |junction| self.propagator.domain(junction).spins.iter().next();
        (0..self.propagator.masks.junctions.len()).filter_map(lowest).collect()
    }
}

/// Remembers the first transition that led to each state of a sweep.
struct BackPointers {
    beam: usize,
    /// Each layer's junction, and where its states start in `parents`.
    layers: Vec<(JunctionId, usize)>,
    /// The state before, and the spin.
    parents: Vec<(u32, u8)>,
}

impl Tracker for BackPointers {
    type Rating = i32;

    fn rate<const W: usize>(&self, state: &State<W>, frontier: Frontier<W>) -> i32 {
        state.penalty(frontier)
    }

    fn select(&mut self, junction: JunctionId, penalties: &[i32]) -> Vec<u32> {
        self.layers.push((junction, self.parents.len()));
        best_states(penalties, self.beam)
    }

    fn record(&mut self, Transition { from, to, spins }: Transition) {
        if self.layers.last().is_some_and(|&(_, start)| start + to as usize == self.parents.len()) {
            self.parents.push((from, spins.0.trailing_zeros() as u8));
        }
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.parents[..])
    }
}

/// Opens a shortest path to the nearest dry goal, again and again, and never takes one back. True if
/// every setting that is then left is a solution. Where goals are few this solves a maze of any
/// width, and its short paths leave the most valves free.
fn route(propagator: &mut Propagator, budget: &Budget) -> Result<bool> {
    for _ in 0..MOST_PATHS {
        budget.check()?;
        let paths = Paths::new(propagator, |junction| propagator.domain(junction).spins);
        let distance = |node: &NodeIndex| paths.distance[node.index()];
        let goals = propagator.masks.flow.goals.iter();
        let nearest = goals.filter_map(|goal| goal.iter().copied().min_by_key(distance));
        let Some(goal) = nearest.filter(|node| distance(node) > 0).min_by_key(distance) else {
            return Ok(true);
        };
        let path: Vec<Fact> = paths.back_from(goal).map(Fact::opens).collect();
        if path.is_empty() {
            return Ok(false);
        }
        for Fact { junction, holds, negation } in path.into_iter().rev() {
            let checkpoint = propagator.checkpoint();
            if propagator.assume([(junction, holds)]).is_err() {
                propagator.undo(checkpoint);
                if propagator.assume([(junction, negation)]).is_err() {
                    return Ok(false);
                }
                break;
            }
        }
    }
    Ok(false)
}

/// A statement about a junction, to branch on.
struct Fact {
    junction: JunctionId,
    holds: Domain,
    negation: Domain,
}

impl Fact {
    fn opens(step: EdgeReference<Step>) -> Self {
        Self::among(step.weight().junction, step.weight().spins)
    }

    fn has_spin((junction, &spin): (JunctionId, &usize)) -> Self {
        Self::among(junction, Spins::only(spin))
    }

    fn among(junction: JunctionId, spins: Spins) -> Self {
        Self { junction, holds: Domain::spins(spins), negation: Domain::spins(Spins(!spins.0)) }
    }
}

/// A tree of shortest paths from the source, in which a step that every spin left allows is free.
struct Paths<'a> {
    masks: &'a MazeMasks<'a>,
    /// The nodes in the tree, nearest first.
    nodes: Vec<NodeIndex>,
    /// Each node's distance, or `usize::MAX` if it is not in the tree.
    distance: Vec<usize>,
    step_to: Vec<Option<EdgeReference<'a, Step>>>,
}

impl<'a> Paths<'a> {
    /// A 0-1 breadth-first search along the steps that some of `spins` allow.
    fn new(propagator: &Propagator<'a>, spins: impl Fn(JunctionId) -> Spins) -> Self {
        let (masks, flow) = (propagator.masks, &propagator.masks.flow);
        let mut nodes = Vec::new();
        let mut distance = vec![usize::MAX; flow.graph.node_count()];
        let mut step_to = vec![None; distance.len()];
        let mut queue = VecDeque::from([(flow.source, 0, None)]);
        while let Some((node, length, last_step)) = queue.pop_front() {
            if distance[node.index()] != usize::MAX || propagator.is_dry_node(node) {
                continue;
            }
            (distance[node.index()], step_to[node.index()]) = (length, last_step);
            nodes.push(node);
            for step in flow.graph.edges(node) {
                let Step { junction, spins: allowing } = *step.weight();
                if propagator.domain(junction).spins.is_subset(allowing) {
                    queue.push_front((step.target(), length, Some(step)));
                } else if !(allowing & spins(junction)).is_empty() {
                    queue.push_back((step.target(), length + 1, Some(step)));
                }
            }
        }
        Self { masks, nodes, distance, step_to }
    }

    /// The steps from the source to `node`, the last first.
    fn back_from(&self, node: NodeIndex) -> impl Iterator<Item = EdgeReference<'a, Step>> + '_ {
        let before = |step: &EdgeReference<Step>| self.step_to[step.source().index()];
        std::iter::successors(self.step_to[node.index()], before)
    }

    /// Says that one path to each goal is open.
    fn facts_that_keep_the_goals_wet(&self) -> Vec<Fact> {
        let mut kept = FixedBitSet::with_capacity(self.distance.len());
        for goal in &self.masks.flow.goals {
            let cost = |node: &&NodeIndex| (!kept[node.index()], self.distance[node.index()]);
            let nearest = goal.iter().min_by_key(cost);
            for step in nearest.into_iter().flat_map(|&node| self.back_from(node)) {
                if kept.put(step.target().index()) {
                    break;
                }
            }
        }
        let nodes = self.nodes.iter().filter(|node| kept[node.index()]);
        nodes.filter_map(|node| self.step_to[node.index()]).map(Fact::opens).collect()
    }

    /// Says which exits are wet at the junctions that water enters. All others can only be dry.
    fn facts_that_keep_the_flow(&self) -> Vec<Fact> {
        let MazeMasks { maze, flow, junctions } = self.masks;
        let wet_exits = self.nodes.iter().filter_map(|&node| self.masks.exit(node));
        let entered = wet_exits.filter_map(|exit| junctions[exit.junction].across[exit.number]);
        let entered = std::iter::once(maze.source.junction()).chain(entered.map(|at| at.junction));
        let (mut seen, mut facts) = (FixedBitSet::with_capacity(junctions.len()), Vec::new());
        for junction in entered.filter(|&junction| !seen.put(junction)) {
            for exit in maze.exits_of(junction) {
                let (wet, dry) = (Domain::wet(1 << exit.number), Domain::dry(1 << exit.number));
                let is_wet = self.step_to[flow.node(exit).index()].is_some();
                let (holds, negation) = if is_wet { (wet, dry) } else { (dry, wet) };
                facts.push(Fact { junction, holds, negation });
            }
        }
        facts
    }
}
