//! Lazy clauses against water that comes from nowhere.
//!
//! Both kinds say that water must cross some border, and the model shows where it does not. A loop
//! cut stops one loop from watering itself. A frontier cut keeps the solver from trying one loop
//! after another in a region that real water does not even enter.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{EdgeReference, NodeIndex};
use petgraph::visit::{Dfs, EdgeFiltered, EdgeRef, NodeFiltered, Reversed};
use rustc_hash::FxHashSet;

use super::water::{Claim, Water};
use crate::puzzle::valves::flow::{Step, flood};
use crate::puzzle::valves::spin_lits::SpinLits;
use crate::sat::{Formula, Lit, Model};

/// Each node of a loop could have a cut, but their length too grows with the loop.
const MOST_CUTS_PER_LOOP: usize = 32;
/// Each takes a walk over the whole network.
const MOST_FRONTIER_CUTS: usize = 16;

/// Adds cuts and gives true if the model makes a claim that real water does not meet.
pub(super) fn refine(water: &Water, spin: &SpinLits, model: &Model, formula: &mut Formula) -> bool {
    let real = flood(&water.network.graph, water.network.spring, |step| spin.is_open(model, step));
    let is_false = |claim: &&Claim| {
        model.holds(claim.made) && !claim.nodes.iter().any(|node| real[node.index()])
    };
    let false_claims: Vec<&Claim> = water.claims.iter().filter(is_false).collect();
    if !false_claims.is_empty() {
        let cutter = Cutter { water, spin, model, real: &real };
        cutter.cut_loops(formula);
        cutter.cut_frontiers(formula, &false_claims);
    }
    !false_claims.is_empty()
}

struct Cutter<'a> {
    water: &'a Water,
    spin: &'a SpinLits,
    model: &'a Model,
    /// The nodes that the model's spins really wet.
    real: &'a FixedBitSet,
}

impl Cutter<'_> {
    fn is_phantom(&self, node: NodeIndex) -> bool {
        self.model.holds(self.water[node]) && !self.real[node.index()]
    }

    fn carries_phantom(&self, step: EdgeReference<Step>) -> bool {
        self.is_phantom(step.source())
            && self.is_phantom(step.target())
            && self.spin.is_open(self.model, *step.weight())
    }

    /// A node of a loop is wet only if a step into the loop is open and starts at a wet node. The
    /// cut asks each such step for the half that the model denies it.
    fn cut_loops(&self, formula: &mut Formula) {
        let network = &self.water.network;
        let phantom_steps =
            EdgeFiltered::from_fn(&network.graph, |step| self.carries_phantom(step));
        for members in kosaraju_scc(&phantom_steps).into_iter().filter(|members| members.len() > 1)
        {
            let inside: FxHashSet<NodeIndex> = members.iter().copied().collect();
            let steps = members.iter().flat_map(|&node| network.steps_into(node));
            let entering = steps.filter(|step| !inside.contains(&step.source()));
            if entering.clone().any(|step| self.carries_phantom(step)) {
                continue;
            }
            let mut remedies = BTreeSet::new();
            for step in entering {
                if self.spin.is_open(self.model, *step.weight()) {
                    remedies.insert(self.water[step.source()]);
                } else {
                    remedies.extend(self.spin.opening(*step.weight()));
                }
            }
            for &node in members.iter().step_by(members.len().div_ceil(MOST_CUTS_PER_LOOP)) {
                formula.implies([self.water[node]], remedies.iter().copied());
            }
        }
    }

    /// A claim holds only if a step opens from the real water into the dry region behind it.
    fn cut_frontiers(&self, formula: &mut Formula, false_claims: &[&Claim]) {
        let mut covered = FixedBitSet::with_capacity(self.real.len());
        let mut claims = false_claims.iter();
        for _ in 0..MOST_FRONTIER_CUTS {
            let Some(claim) =
                claims.find(|claim| !claim.nodes.iter().any(|node| covered[node.index()]))
            else {
                return;
            };
            let region = self.dry_region_behind(claim);
            let steps =
                region.ones().flat_map(|node| self.water.network.steps_into(NodeIndex::new(node)));
            let frontier = steps.filter(|step| self.real[step.source().index()]);
            let remedies: BTreeSet<Lit> =
                frontier.flat_map(|step| self.spin.opening(*step.weight())).collect();
            formula.implies([claim.made], remedies);
            covered.union_with(&region);
        }
    }

    fn dry_region_behind(&self, claim: &Claim) -> FixedBitSet {
        let graph = &self.water.network.graph;
        let dry =
            NodeFiltered::from_fn(Reversed(graph), |node: NodeIndex| !self.real[node.index()]);
        let mut search = Dfs::empty(graph);
        search.stack.extend(&claim.nodes);
        while search.next(&dry).is_some() {}
        search.discovered
    }
}
