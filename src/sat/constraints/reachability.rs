//! Reachability from a source, in a directed graph whose edges the solver opens and shuts.
//!
//! The obvious clause says that a reached node has a *feeder*: an open edge from another reached
//! node. It is not enough, because the nodes of a cycle can feed each other. Such a cycle is an
//! *unfounded set*, and there are two ways to rule it out. Lazy cuts answer each model that has
//! one. The self-contained form makes every reached node name its feeder, and forbids cycles
//! among the feeders. `encodings/reachability.md` proves both.

use std::collections::BTreeSet;
use std::ops::Index;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use petgraph::Direction::Incoming;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, EdgeReference, NodeIndex};
use petgraph::visit::{Dfs, EdgeFiltered, EdgeRef};
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::Digraph;
use crate::Result;
use crate::sat::{Family, Formula, Lit, Model};

/// The most clauses to spend on eliminating a node. A grid of 20 by 20 stays below it throughout.
const DEAREST_ELIMINATION: usize = 1024;

/// Each node of a cycle could have a cut, but that would take space quadratic in its length.
const MOST_CUTS_PER_CYCLE: usize = 32;

/// The condition under which an edge is open: [`Guard::from`] a literal, [`Guard::always`], or
/// [`Guard::one_of`] the values of a choice.
#[derive(Clone, Debug)]
pub struct Guard {
    /// Literals of which exactly one is true, each with whether it opens the edge.
    cases: SmallVec<[(Lit, bool); 4]>,
}

impl Guard {
    /// The edge is always open.
    pub fn always() -> Self {
        Self { cases: smallvec![(Lit::TRUE, true)] }
    }

    /// The edge is open if the true literal of `choice` has an index that `opens` accepts. Your
    /// clauses must make exactly one literal of `choice` true.
    ///
    /// The formula is smallest, and propagates best, if all edges into a node share one choice.
    pub fn one_of(choice: &[Lit], opens: impl Fn(usize) -> bool) -> Self {
        Self { cases: choice.iter().enumerate().map(|(index, &lit)| (lit, opens(index))).collect() }
    }

    /// One of these literals is true exactly when the edge is open.
    pub(crate) fn opening(&self) -> impl Iterator<Item = Lit> + '_ {
        self.cases.iter().filter(|&&(_, opens)| opens).map(|&(lit, _)| lit)
    }

    /// Makes `premise` imply that the edge is open.
    pub(crate) fn require_open(&self, formula: &mut Formula, premise: Lit) {
        for &(lit, opens) in &self.cases {
            // For a guard of one literal, this clause would be the same as the last.
            if !opens && !self.opening().eq([!lit]) {
                formula.implies([premise], [!lit]);
            }
        }
        formula.implies([premise], self.opening());
    }

    fn choice(&self) -> impl Iterator<Item = Lit> + '_ {
        self.cases.iter().map(|&(lit, _)| lit)
    }

    fn is_open(&self, model: &Model) -> bool {
        self.opening().any(|lit| model.holds(lit))
    }
}

impl From<Lit> for Guard {
    fn from(open: Lit) -> Self {
        Self { cases: smallvec![(open, true), (!open, false)] }
    }
}

type Edge<'a> = EdgeReference<'a, Guard>;

/// If `condition` is true, open edges must lead from the source to one of the nodes.
struct Goal {
    condition: Lit,
    nodes: Vec<NodeIndex>,
}

/// Requires that open edges lead from a source to some goals.
///
/// Build it with [`new`](Self::new) and state each goal with [`require`](Self::require). Then
/// either call [`refine`](Self::refine) on every model, which is the faster with an incremental
/// solver, or call [`make_self_contained`](Self::make_self_contained) once, as an export needs.
///
/// Indexing by a node gives the literal "this node is reached". It may be false for a node that no
/// goal needs, and with `refine` it may be true for one that is cut off. To use it in clauses of
/// your own, call [`make_exact`](Self::make_exact).
///
/// ```
/// use puzzlesat::sat::petgraph::graph::DiGraph;
/// use puzzlesat::sat::{Guard, Lit, Reachability, Sat};
///
/// let sat = Sat::new(&Default::default(), &Default::default());
/// let mut formula = sat.formula()?;
/// let built = formula.family("built(bridge)", "the bridge is built");
/// let bridge = formula.variable(built);
///
/// // Two towns on an island have roads to each other, but only the bridge leads there.
/// let mut roads = DiGraph::new();
/// let [home, port, market] = ["home", "port", "market"].map(|name| roads.add_node(name));
/// roads.add_edge(home, port, Guard::from(bridge));
/// roads.add_edge(port, market, Guard::always());
/// roads.add_edge(market, port, Guard::always());
///
/// let reached = formula.family("reached(town)", "roads lead from home to the town");
/// let mut reach = Reachability::new(&mut formula, reached, &roads, home, Guard::clone)?;
/// reach.require(&mut formula, Lit::TRUE, &[market]);
/// loop {
///     let model = formula.solve(&[])?.expect("the bridge can be built");
///     if !reach.refine(&model, &mut formula) {
///         assert!(model.holds(bridge));
///         break;
///     }
/// }
/// # Ok::<(), puzzlesat::Error>(())
/// ```
pub struct Reachability {
    /// The guards of all edges into a node share one choice.
    graph: DiGraph<(), Guard>,
    source: NodeIndex,
    family: Family,
    reached: Vec<Lit>,
    goals: Vec<Goal>,
    /// What each node is called, if the formula keeps names.
    labels: Vec<String>,
}

impl Index<NodeIndex> for Reachability {
    type Output = Lit;

    fn index(&self, node: NodeIndex) -> &Lit {
        &self.reached[node.index()]
    }
}

impl Reachability {
    /// Makes a variable of `family` for each node that an edge leads to, and says that a reached
    /// node has a feeder. `guard` tells from the weight of an edge when it is open.
    pub fn new<N, E>(
        formula: &mut Formula,
        family: Family,
        graph: &DiGraph<N, E>,
        source: NodeIndex,
        mut guard: impl FnMut(&E) -> Guard,
    ) -> Result<Self> {
        let given_nodes = graph.node_count();
        let useful_guard = |edge, weight| {
            let (from, to) = graph.edge_endpoints(edge)?;
            (to != from && to != source).then(|| guard(weight))
        };
        let mut graph = graph.filter_map(|_, _| Some(()), useful_guard);
        split_mixed_edges(&mut graph);

        let first_edge_into = |node| graph.edges_directed(node, Incoming).next();
        let first_edges = graph.node_indices().filter_map(first_edge_into);
        let cases: usize = first_edges.clone().map(|edge| edge.weight().cases.len()).sum();
        let openings: usize = graph.edge_weights().map(|guard| guard.opening().count()).sum();
        formula.expect(first_edges.count() as u64, (2 * cases + openings) as u64)?;

        let mut reached = Vec::with_capacity(graph.node_count());
        for node in graph.node_indices() {
            let family = if node.index() < given_nodes { family } else { formula.auxiliary() };
            reached.push(match first_edge_into(node) {
                Some(_) => formula.variable(family),
                None => Lit::from(node == source),
            });
        }
        let reach = Self { graph, source, family, reached, goals: Vec::new(), labels: Vec::new() };
        reach.need_a_feeder(formula)?;
        Ok(reach)
    }

    /// Gives the nodes, in their order, these names in a readable export. No other formula asks
    /// the iterator for any.
    pub fn name_nodes(&mut self, formula: &mut Formula, labels: impl IntoIterator<Item = String>) {
        if formula.is_naming() {
            self.labels = labels.into_iter().collect();
            for (&reached, label) in self.reached.iter().zip(&self.labels) {
                formula.name(reached, self.family, format_args!("{label}"));
            }
        }
    }

    /// Adds a goal: if `condition` is true, open edges lead to at least one of the `nodes`.
    pub fn require(&mut self, formula: &mut Formula, condition: Lit, nodes: &[NodeIndex]) {
        formula.rule("meet_goals");
        formula.implies([condition], nodes.iter().map(|&node| self[node]));
        self.goals.push(Goal { condition, nodes: nodes.to_vec() });
    }

    /// Makes the literal of each node true exactly when open edges lead to it.
    pub fn make_exact(&mut self, formula: &mut Formula) {
        formula.rule("follow_open_edges");
        for edge in self.graph.edge_references() {
            for open in edge.weight().opening() {
                formula.implies([self[edge.source()], open], [self[edge.target()]]);
            }
        }
        for node in self.graph.node_indices() {
            self.goals.push(Goal { condition: self[node], nodes: vec![node] });
        }
    }

    /// Adds the clauses with which every model meets the goals, so that none needs refining. Their
    /// variables in the family `feeds` each say that an edge is the feeder of its end.
    pub fn make_self_contained(&self, formula: &mut Formula, feeds: Family) -> Result<()> {
        let edges = self.graph.edge_count() as u64;
        formula.expect(edges, 12 * edges)?;
        // Only the edges inside a strongly connected component can lie on a cycle.
        let mut component = vec![0; self.graph.node_count()];
        for (number, members) in kosaraju_scc(&self.graph).into_iter().enumerate() {
            members.into_iter().for_each(|node| component[node.index()] = number);
        }
        let mut feeders =
            Digraph::new(formula, self.graph.node_count()).labelled(self.labels.clone());
        for node in self.graph.node_indices() {
            for (from, is_feeder) in self.name_a_feeder(formula, node, feeds) {
                if component[from.index()] == component[node.index()] {
                    // A node with one edge into it has no other feeder, so the arc may skip it.
                    let start = self.edges_into(from).exactly_one().map_or(from, |it| it.source());
                    formula.rule("eliminate");
                    feeders.add_arc(formula, start.index(), node.index(), is_feeder);
                }
            }
            formula.proceed()?;
        }
        feeders.forbid_cycles(formula, DEAREST_ELIMINATION)
    }

    /// If the edges that are open in `model` miss a goal, adds clauses that exclude the model but no
    /// solution, and gives true. [`Encoding::refine`](crate::puzzle::Encoding::refine) can return it.
    pub fn refine(&self, model: &Model, formula: &mut Formula) -> bool {
        let open = EdgeFiltered::from_fn(&self.graph, |edge| edge.weight().is_open(model));
        let mut search = Dfs::new(&open, self.source);
        while search.next(&open).is_some() {}
        let reachable = search.discovered;

        let is_missed = |goal: &&Goal| {
            model.holds(goal.condition) && !goal.nodes.iter().any(|node| reachable[node.index()])
        };
        let missed = self.goals.iter().filter(is_missed).collect_vec();
        let Some(first) = missed.first() else { return false };
        self.cut_cycles(formula, model, &reachable);
        self.cut_islands(formula, model, &missed);
        // This frontier cut is long, but without it the solver tries one cycle after another in a
        // region that no open edge enters.
        self.cut_around(formula, first, |edge| !reachable[edge.source().index()]);
        true
    }

    fn edges_into(&self, node: NodeIndex) -> impl Iterator<Item = Edge<'_>> + Clone {
        self.graph.edges_directed(node, Incoming)
    }

    /// For each value of its choice, a reached node needs a reached start among the edges that the
    /// value opens. The same clause over all edges propagates before the choice is made.
    fn need_a_feeder(&self, formula: &mut Formula) -> Result<()> {
        formula.rule("need_a_feeder");
        for node in self.graph.node_indices() {
            let edges: SmallVec<[Edge; 8]> = self.edges_into(node).collect();
            let Some(first) = edges.first() else { continue };
            formula.implies([self[node]], edges.iter().map(|edge| self[edge.source()]));
            for (index, value) in first.weight().choice().enumerate() {
                let open = edges.iter().filter(|edge| edge.weight().cases[index].1);
                if open.clone().count() < edges.len() {
                    formula.implies([self[node], value], open.map(|edge| self[edge.source()]));
                }
            }
            formula.proceed()?;
        }
        Ok(())
    }

    /// Gives the start of each edge into the node, with a literal that makes the edge its feeder.
    /// For an only edge, that is the node's own variable.
    fn name_a_feeder(
        &self,
        formula: &mut Formula,
        node: NodeIndex,
        family: Family,
    ) -> Vec<(NodeIndex, Lit)> {
        let edges = self.edges_into(node).collect_vec();
        if edges.len() <= 1 {
            return edges.iter().map(|edge| (edge.source(), self[node])).collect();
        }
        let feeders =
            edges.iter().map(|edge| (edge.source(), formula.variable(family))).collect_vec();
        formula.rule("name_a_feeder");
        formula.implies([self[node]], feeders.iter().map(|&(_, feeds)| feeds));
        for (edge, &(from, feeds)) in edges.iter().zip(&feeders) {
            if let [Some(start), Some(end)] = [from, node].map(|it| self.labels.get(it.index())) {
                formula.name(feeds, family, format_args!("{start} to {end}"));
            }
            formula.implies([feeds], [self[from]]);
            formula.implies([feeds], [self[node]]);
            edge.weight().require_open(formula, feeds);
        }
        feeders
    }

    /// A node of an unfounded set is reached only if some edge into the set is open and starts at a
    /// reached node. The cut asks each such edge for the half of this that the model denies it.
    fn cut_cycles(&self, formula: &mut Formula, model: &Model, reachable: &FixedBitSet) {
        let is_unfounded = |node: NodeIndex| model.holds(self[node]) && !reachable[node.index()];
        let joins_unfounded = |edge: Edge| {
            is_unfounded(edge.source())
                && is_unfounded(edge.target())
                && edge.weight().is_open(model)
        };
        let unfounded = EdgeFiltered::from_fn(&self.graph, joins_unfounded);
        for members in kosaraju_scc(&unfounded).into_iter().filter(|members| members.len() > 1) {
            let inside: FxHashSet<NodeIndex> = members.iter().copied().collect();
            let edges = members.iter().flat_map(|&node| self.edges_into(node));
            let entering = edges.filter(|edge| !inside.contains(&edge.source()));
            if entering.clone().any(joins_unfounded) {
                continue;
            }
            let mut ways_in = BTreeSet::new();
            for edge in entering {
                if edge.weight().is_open(model) {
                    ways_in.insert(self[edge.source()]);
                } else {
                    ways_in.extend(edge.weight().opening());
                }
            }
            debug_assert!(!ways_in.iter().any(|&lit| model.holds(lit)), "the model breaks the cut");
            for &node in members.iter().step_by(members.len().div_ceil(MOST_CUTS_PER_CYCLE)) {
                formula.implies([self[node]], ways_in.iter().copied());
            }
        }
    }

    /// Cuts around the *island* of each missed goal: the nodes from which open edges lead to it.
    fn cut_islands(&self, formula: &mut Formula, model: &Model, missed: &[&Goal]) {
        let mut covered = FxHashSet::default();
        // Islands may overlap, so a round stops once it has visited as many nodes as the graph has.
        let mut visited = 0;
        for goal in missed {
            let is_new = !goal.nodes.iter().any(|node| covered.contains(node));
            if is_new && visited < self.graph.node_count() {
                let island = self.cut_around(formula, goal, |edge| edge.weight().is_open(model));
                visited += island.len();
                covered.extend(island);
            }
        }
    }

    /// Takes the region from which `inner` edges lead to a missed goal, and says that the goal
    /// needs an open edge into it. Gives the region.
    fn cut_around(
        &self,
        formula: &mut Formula,
        goal: &Goal,
        inner: impl Fn(Edge) -> bool,
    ) -> FxHashSet<NodeIndex> {
        let mut region: FxHashSet<NodeIndex> = goal.nodes.iter().copied().collect();
        let (mut pending, mut border) = (goal.nodes.clone(), Vec::new());
        while let Some(node) = pending.pop() {
            for edge in self.edges_into(node) {
                if !inner(edge) {
                    border.push(edge);
                } else if region.insert(edge.source()) {
                    pending.push(edge.source());
                }
            }
        }
        debug_assert!(!region.contains(&self.source), "the goal is missed");
        let entering = border.into_iter().filter(|edge| !region.contains(&edge.source()));
        let ways_in: BTreeSet<Lit> = entering.flat_map(|edge| edge.weight().opening()).collect();
        formula.implies([goal.condition], ways_in);
        region
    }
}

/// Where the edges into a node do not share one choice, puts a new node in the middle of each. The
/// first half of such an edge keeps the guard, and the second is always open.
fn split_mixed_edges(graph: &mut DiGraph<(), Guard>) {
    let is_mixed = |node: &NodeIndex| {
        let guards = graph.edges_directed(*node, Incoming).map(|edge| edge.weight());
        guards.tuple_windows().any(|(first, second)| !first.choice().eq(second.choice()))
    };
    let mixed = graph.node_indices().filter(is_mixed);
    let edges = mixed.flat_map(|node| graph.edges_directed(node, Incoming));
    let edges = edges.map(|edge| (edge.id(), edge.source(), edge.target()));
    // Removing an edge renumbers the last one, so they go from the highest number down.
    for (edge, from, to) in edges.sorted_unstable().rev() {
        let guard = graph.remove_edge(edge).expect("no lower edge was renumbered");
        let middle = graph.add_node(());
        graph.add_edge(from, middle, guard);
        graph.add_edge(middle, to, Guard::always());
    }
}
