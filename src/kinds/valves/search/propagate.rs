//! Constraint propagation: which spins each junction has left, and which exits are wet or dry.
//!
//! Every rule holds in all solutions that agree with the assumptions so far, so propagation never
//! changes a count. A trail takes assumptions back.
//!
//! - **Neighbours.** A spin goes if it cannot feed an exit that must be wet. A sprinkler with one
//!   dry end needs the other. The only feeder of a wet exit is wet.
//! - **Arms.** A maze with just enough branches for its dead ends wastes none: see [`ArmRule`].
//! - **Reachability.** An exit that no spins let the water get to is dry.
//! - **Dominators.** An exit on every path to a wet exit is wet.
//! - **Probing.** What follows from every spin of a valve, or from each end of a sprinkler, is true.
//!
//! The first two run after every assumption, and the others only in [`Propagator::probe`]. Under
//! the goal `loop` there is no water, so only the arms of neighbours are matched, and probed.

use std::collections::VecDeque;

use petgraph::algo::dominators;
use petgraph::graph::NodeIndex;
use petgraph::visit::{EdgeFiltered, EdgeRef};

use super::super::flow::{Step, reachable};
use super::super::maze::{Exit, JunctionId, WaterSource};
use super::super::valve::{Exits, Spins, ones};
use super::masks::{JunctionMasks, MazeMasks};
use crate::{Budget, Result};

/// What is still possible at one junction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Domain {
    pub spins: Spins,
    pub wet: Exits,
    pub dry: Exits,
    /// The exits whose pipes are joined to the source, in the sense of the [`ArmRule`]. Under the
    /// goal `loop`, those that an arm faces.
    joined: Exits,
    /// The exits whose pipes are not.
    apart: Exits,
}

impl Domain {
    pub const ANY: Self = Self { spins: Spins(u64::MAX), wet: 0, dry: 0, joined: 0, apart: 0 };
    const EMPTY: Self = Self { spins: Spins::NONE, wet: !0, dry: !0, joined: !0, apart: !0 };

    pub fn spins(spins: Spins) -> Self {
        Self { spins, ..Self::ANY }
    }

    pub fn wet(wet: Exits) -> Self {
        Self { wet, ..Self::ANY }
    }

    pub fn dry(dry: Exits) -> Self {
        Self { dry, ..Self::ANY }
    }

    /// What is known when both hold.
    pub fn and(self, other: Self) -> Self {
        Self {
            spins: self.spins & other.spins,
            wet: self.wet | other.wet,
            dry: self.dry | other.dry,
            joined: self.joined | other.joined,
            apart: self.apart | other.apart,
        }
    }

    /// What is known when either holds.
    fn or(self, other: Self) -> Self {
        Self {
            spins: self.spins | other.spins,
            wet: self.wet & other.wet,
            dry: self.dry & other.dry,
            joined: self.joined & other.joined,
            apart: self.apart & other.apart,
        }
    }

    pub fn is_possible(self) -> bool {
        !self.spins.is_empty() && self.wet & self.dry == 0 && self.joined & self.apart == 0
    }
}

/// The assumptions leave no solution.
#[derive(Debug)]
pub(super) struct Conflict;

type Propagated<T = ()> = std::result::Result<T, Conflict>;

pub(super) struct Propagator<'a> {
    pub masks: &'a MazeMasks<'a>,
    domains: Vec<Domain>,
    arm_rule: Option<ArmRule>,
    /// Each junction whose domain has shrunk, with the domain that it had before.
    trail: Vec<(JunctionId, Domain)>,
    queue: VecDeque<JunctionId>,
    is_queued: Vec<bool>,
    /// How often a junction has been looked at.
    pub revisions: u64,
}

/// What a junction's neighbours say about its pipes.
#[derive(Clone, Copy)]
pub(super) struct Inflow {
    /// Water may come in by these.
    pub possible: Exits,
    /// Water does come in by these.
    certain: Exits,
    /// The exit at the other end is dry.
    dry_across: Exits,
}

impl<'a> Propagator<'a> {
    /// Applies the rules for neighbours, starting from the domain that is `given` for each junction.
    pub fn new(masks: &'a MazeMasks, given: impl Fn(JunctionId) -> Domain) -> Propagated<Self> {
        let junctions = masks.junctions.len();
        let domain = |junction| Domain::spins(masks.maze.valve(junction).spins());
        let mut propagator = Self {
            masks,
            domains: (0..junctions).map(|junction| domain(junction).and(given(junction))).collect(),
            arm_rule: None,
            trail: Vec::new(),
            queue: VecDeque::new(),
            is_queued: vec![false; junctions],
            revisions: 0,
        };
        propagator.revise_all()?;
        Ok(propagator)
    }

    /// Applies the arm rule from now on, if the maze has no arm to spare. This cannot be undone.
    pub fn add_arm_rule(&mut self) -> Propagated {
        if !self.masks.maze.is_loop {
            self.arm_rule = ArmRule::new(self.masks, &self.domains)?;
        }
        if self.arm_rule.is_some() { self.revise_all() } else { Ok(()) }
    }

    pub fn domain(&self, junction: JunctionId) -> Domain {
        self.domains[junction]
    }

    pub fn is_wet(&self, exit: Exit) -> bool {
        self.domains[exit.junction].wet >> exit.number & 1 == 1
    }

    fn is_dry(&self, exit: Exit) -> bool {
        self.domains[exit.junction].dry >> exit.number & 1 == 1
    }

    pub fn is_dry_node(&self, node: NodeIndex) -> bool {
        self.masks.exit(node).is_some_and(|exit| self.is_dry(exit))
    }

    /// A point that [`undo`](Self::undo) can return to. It changes whenever a domain shrinks.
    pub fn checkpoint(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, checkpoint: usize) {
        for (junction, before) in self.trail.drain(checkpoint..).rev() {
            self.domains[junction] = before;
        }
    }

    /// Takes `facts` as true and propagates them. After a conflict the caller must undo.
    pub fn assume(&mut self, facts: impl IntoIterator<Item = (JunctionId, Domain)>) -> Propagated {
        let mut outcome =
            facts.into_iter().try_for_each(|(junction, fact)| self.restrict(junction, fact));
        while let Some(junction) = self.queue.pop_front() {
            outcome = outcome.and_then(|()| self.revise(junction));
            self.is_queued[junction] = false;
        }
        outcome
    }

    pub fn inflow(&self, junction: JunctionId) -> Inflow {
        let masks = &self.masks.junctions[junction];
        let (mut wet_across, mut dry_across) = (0, 0);
        for (exit, across) in masks.pipes(masks.piped) {
            wet_across |= Exits::from(self.is_wet(across)) << exit;
            dry_across |= Exits::from(self.is_dry(across)) << exit;
        }
        let entrances = masks.entrances;
        Inflow { possible: entrances & !dry_across, certain: entrances & wet_across, dry_across }
    }

    fn revise_all(&mut self) -> Propagated {
        (0..self.domains.len()).for_each(|junction| self.enqueue(junction));
        self.assume([])
    }

    fn enqueue(&mut self, junction: JunctionId) {
        if !std::mem::replace(&mut self.is_queued[junction], true) {
            self.queue.push_back(junction);
        }
    }

    fn restrict(&mut self, junction: JunctionId, fact: Domain) -> Propagated {
        let before = self.domains[junction];
        let after = before.and(fact);
        if after == before {
            return Ok(());
        } else if !after.is_possible() {
            return Err(Conflict);
        }
        self.trail.push((junction, before));
        self.domains[junction] = after;
        self.enqueue(junction);
        let changed = (before.wet ^ after.wet) | (before.dry ^ after.dry);
        for (_, across) in self.masks.junctions[junction].pipes(changed) {
            self.enqueue(across.junction);
        }
        Ok(())
    }

    /// Keeps what all the junction's workable spins have in common, and tells its neighbours.
    fn revise(&mut self, junction: JunctionId) -> Propagated {
        self.revisions += 1;
        if self.masks.maze.is_loop {
            return self.match_arms(junction);
        }
        let masks = &self.masks.junctions[junction];
        let inflow = self.inflow(junction);
        let domain = self.domains[junction].and(Domain::wet(masks.sprinklers & inflow.dry_across));
        let (mut here, mut needed, mut allowed) = (Domain::EMPTY, !0, 0);
        for spin in ones(domain.spins.0) {
            let narrowed = match &self.arm_rule {
                Some(rule) => rule.narrow(junction, spin, domain),
                None => Some(domain),
            };
            if let Some(trial) = narrowed.and_then(|domain| try_spin(masks, spin, domain, inflow)) {
                here = here.or(trial.domain);
                needed &= trial.needed;
                allowed |= trial.allowed;
            }
        }
        if !here.is_possible() {
            return Err(Conflict);
        }
        self.restrict(junction, here)?;
        let (wet, dry) = (needed | masks.sprinklers & here.dry, inflow.possible & !allowed);
        let joined = here.joined | if self.arm_rule.is_some() { here.wet } else { 0 };
        self.tell_neighbours(
            junction,
            Domain { wet, dry, joined, apart: here.apart, ..Domain::ANY },
        )
    }

    /// Keeps the spins whose arms can all meet one, and leave none of a neighbour's unmet.
    fn match_arms(&mut self, junction: JunctionId) -> Propagated {
        let (masks, domain) = (&self.masks.junctions[junction], self.domains[junction]);
        let at_spin = |spin| {
            let joined = masks.arms(spin);
            let apart = masks.exits() & !(joined & masks.piped);
            domain.and(Domain { spins: Spins::only(spin), joined, apart, ..Domain::ANY })
        };
        let possible = ones(domain.spins.0).map(at_spin).filter(|it| it.is_possible());
        let here = possible.reduce(Domain::or).ok_or(Conflict)?;
        self.restrict(junction, here)?;
        self.tell_neighbours(junction, here)
    }

    /// Takes what `facts` say of each exit as true of the other end of its pipe.
    fn tell_neighbours(&mut self, junction: JunctionId, facts: Domain) -> Propagated {
        let Domain { wet, dry, joined, apart, .. } = facts;
        for (exit, across) in self.masks.junctions[junction].pipes(wet | dry | joined | apart) {
            let mirror = |exits: Exits| (exits >> exit & 1) << across.number;
            let [wet, dry, joined, apart] = [wet, dry, joined, apart].map(mirror);
            self.restrict(across.junction, Domain { wet, dry, joined, apart, ..Domain::ANY })?;
        }
        Ok(())
    }

    /// Applies all the rules until a whole pass teaches nothing. False if there is no solution.
    pub fn probe(&mut self, budget: &Budget) -> Result<bool> {
        let junctions = self.domains.len();
        let (mut junction, mut unchanged) = (0, 0);
        while unchanged < junctions {
            budget.check()?;
            let checkpoint = self.checkpoint();
            let mut outcome = self.probe_junction(junction);
            if junction == 0 && outcome.is_ok() && !self.masks.maze.is_loop {
                outcome = self.dry_the_unreachable().and_then(|()| self.wet_the_dominators());
            }
            if outcome.is_err() {
                return Ok(false);
            }
            unchanged = if self.checkpoint() == checkpoint { unchanged + 1 } else { 0 };
            junction = (junction + 1) % junctions;
        }
        Ok(true)
    }

    fn probe_junction(&mut self, junction: JunctionId) -> Propagated {
        let (masks, domain) = (&self.masks.junctions[junction], self.domains[junction]);
        if domain.spins.len() > 1 && domain.dry != masks.exits() {
            let case = |spin| (junction, Domain::spins(Spins::only(spin)));
            self.try_cases(ones(domain.spins.0).map(case))?;
        }
        for (exit, across) in masks.pipes(masks.sprinklers & !domain.wet) {
            if junction < across.junction && !self.is_wet(across) {
                let ends = [Exit::new(junction, exit), across];
                self.try_cases(ends.map(|end| (end.junction, Domain::wet(1 << end.number))))?;
            }
        }
        Ok(())
    }

    /// Keeps what follows from each of `cases`, one of which is true.
    fn try_cases(&mut self, cases: impl IntoIterator<Item = (JunctionId, Domain)>) -> Propagated {
        let checkpoint = self.checkpoint();
        let mut agreed: Option<Vec<(JunctionId, Domain)>> = None;
        for case in cases {
            if self.assume([case]).is_ok() {
                // All cases can agree only on junctions that the first one changed.
                let changed = self.trail[checkpoint..].iter().map(|&(at, _)| (at, Domain::EMPTY));
                for (junction, domain) in agreed.get_or_insert_with(|| changed.collect()) {
                    *domain = domain.or(self.domains[*junction]);
                }
            }
            self.undo(checkpoint);
        }
        self.assume(agreed.ok_or(Conflict)?)
    }

    /// Whether water may still take this step of the flow graph to the node `to`.
    fn is_open(&self, step: &Step, to: NodeIndex) -> bool {
        !(step.spins & self.domains[step.junction].spins).is_empty() && !self.is_dry_node(to)
    }

    fn dry_the_unreachable(&mut self) -> Propagated {
        let MazeMasks { maze, flow, .. } = self.masks;
        loop {
            let reached = reachable(&flow.graph, [flow.source], |step, to| self.is_open(step, to));
            let mut facts = vec![Domain::ANY; self.domains.len()];
            for exit in maze.exits().filter(|&exit| !reached[flow.node(exit).index()]) {
                facts[exit.junction].dry |= 1 << exit.number;
            }
            let checkpoint = self.checkpoint();
            self.assume(facts.into_iter().enumerate())?;
            if self.checkpoint() == checkpoint {
                return Ok(());
            }
        }
    }

    fn wet_the_dominators(&mut self) -> Propagated {
        let MazeMasks { maze, flow, .. } = self.masks;
        let open =
            EdgeFiltered::from_fn(&flow.graph, |step| self.is_open(step.weight(), step.target()));
        let dominators = dominators::simple_fast(&open, flow.source);
        let mut pending: Vec<_> = maze.exits().filter(|&exit| self.is_wet(exit)).collect();
        while let Some(exit) = pending.pop() {
            let dominator = dominators.immediate_dominator(flow.node(exit)).ok_or(Conflict)?;
            if let Some(dominator) = self.masks.exit(dominator).filter(|&at| !self.is_wet(at)) {
                self.assume([(dominator.junction, Domain::wet(1 << dominator.number))])?;
                pending.push(dominator);
            }
        }
        Ok(())
    }
}

/// What follows from one spin.
struct Trial {
    domain: Domain,
    /// The entrances that must bring water.
    needed: Exits,
    /// The entrances that may bring water, because they feed nothing that is dry.
    allowed: Exits,
}

fn try_spin(masks: &JunctionMasks, spin: usize, domain: Domain, inflow: Inflow) -> Option<Trial> {
    let (feeds, sourced) = (masks.feeds(spin), masks.sourced[spin]);
    let (mut allowed, mut useful, mut fed, mut fed_twice) = (0, 0, sourced, sourced);
    for entrance in ones(inflow.possible).filter(|&entrance| feeds[entrance] & domain.dry == 0) {
        allowed |= 1 << entrance;
        useful |= Exits::from(feeds[entrance] != 0) << entrance;
        fed_twice |= fed & feeds[entrance];
        fed |= feeds[entrance];
    }
    let sole_feeders =
        ones(allowed).filter(|&entrance| feeds[entrance] & domain.wet & !fed_twice != 0);
    let mut needed = sole_feeders.fold(inflow.certain, |all, entrance| all | 1 << entrance);
    if masks.to_reach && sourced == 0 && useful.is_power_of_two() {
        needed |= useful;
    }
    let wet = ones(needed).fold(sourced, |wet, entrance| wet | feeds[entrance]);
    let dry = masks.exits() & !fed;
    let domain = domain.and(Domain { spins: Spins::only(spin), wet, dry, ..Domain::ANY });
    let works = domain.is_possible() && needed & !allowed == 0 && (fed != 0 || !masks.to_reach);
    works.then_some(Trial { domain, needed, allowed })
}

/// A count of degrees, which shows that a maze with only just enough branches cannot waste one.
///
/// Forget directions. The ports that a valve links form a *group*, and a blocked port is a group of
/// its own. The groups and pipes that are *joined* to the source form a connected graph, which holds
/// every wet pipe. A connected graph has at least as many edges as a tree, so its *surplus*, the sum
/// of `pipes - 2` over its groups, is at least -2. Each junction can add only so much to that sum.
/// If these maxima add up to less than -2 there is no solution, and if to exactly -2 every junction
/// must attain its own. In Net this says that every arm meets an arm; an empty place adds 0.
struct ArmRule {
    /// The groups of each junction at each spin.
    groups: Vec<Vec<Vec<Group>>>,
    /// The surplus that each junction must attain.
    surplus: Vec<i64>,
}

struct Group {
    pipes: Exits,
    /// Whether it is joined to the source in every solution.
    required: bool,
}

impl ArmRule {
    /// The rule, or `None` if the maze has arms to spare.
    fn new(masks: &MazeMasks, domains: &[Domain]) -> Propagated<Option<Self>> {
        let mut rule = Self { groups: Vec::new(), surplus: Vec::new() };
        for (junction, &domain) in domains.iter().enumerate() {
            let spins = 0..masks.junctions[junction].sourced.len();
            rule.groups.push(spins.map(|spin| groups(masks, junction, spin)).collect());
            let best = ones(domain.spins.0).filter_map(|spin| rule.best(junction, spin, domain));
            let greatest = best.map(|(surplus, _)| surplus).max().ok_or(Conflict)?;
            rule.surplus.push(greatest);
        }
        match rule.surplus.iter().sum() {
            ..-2 => Err(Conflict),
            -2 => Ok(Some(rule)),
            -1i64.. => Ok(None),
        }
    }

    /// The domain if the junction attains its surplus at this spin, or `None` if it cannot.
    fn narrow(&self, junction: JunctionId, spin: usize, domain: Domain) -> Option<Domain> {
        let (surplus, needs) = self.best(junction, spin, domain)?;
        (surplus >= self.surplus[junction]).then(|| domain.and(needs).and(Domain::dry(needs.apart)))
    }

    /// The greatest surplus at this spin, and which pipes must be joined or apart to attain it.
    fn best(&self, junction: JunctionId, spin: usize, domain: Domain) -> Option<(i64, Domain)> {
        let (mut surplus, mut needs) = (0, Domain::ANY);
        for group in &self.groups[junction][spin] {
            let gain = i64::from(group.pipes.count_ones()) - 2;
            let joined = group.required || group.pipes & domain.joined != 0;
            let apart = group.pipes & domain.apart != 0;
            if joined && apart {
                return None;
            } else if joined || (gain > 0 && !apart) {
                surplus += gain;
                needs.joined |= group.pipes;
            } else if apart || gain < 0 {
                needs.apart |= group.pipes;
            }
        }
        Some((surplus, needs))
    }
}

fn groups(all: &MazeMasks, junction: JunctionId, spin: usize) -> Vec<Group> {
    let masks = &all.junctions[junction];
    let (feeds, sourced) = (masks.feeds(spin), masks.sourced[spin]);
    let links = feeds.iter().enumerate().map(|(exit, fed)| fed | 1 << exit);
    let mut linked: Vec<Exits> = Vec::new();
    for link in links.chain((sourced != 0).then_some(sourced)) {
        let touched = linked.extract_if(.., |group| *group & link != 0);
        let merged = touched.fold(link, |all, group| all | group);
        linked.push(merged);
    }
    let can_be_wet = feeds.iter().fold(sourced, |all, fed| all | fed);
    let mut groups = Vec::with_capacity(linked.len());
    for exits in linked {
        let only_way_to_reach = masks.to_reach && can_be_wet != 0 && can_be_wet & !exits == 0;
        let required = exits & (sourced | masks.sprinklers) != 0 || only_way_to_reach;
        groups.push(Group { pipes: exits & masks.piped, required });
    }
    if sourced == 0 && all.maze.source == WaterSource::Junction(junction) {
        // A source that wets nothing is a graph of one node.
        groups.push(Group { pipes: 0, required: true });
    }
    groups
}
