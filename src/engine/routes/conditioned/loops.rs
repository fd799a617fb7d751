//! Clauses for the loops that cost nothing, whose arcs would otherwise justify each other.
//!
//! A route may go round such loops in any way, to visit more places for free. With every loop cut
//! out it is a simple path. What was cut out falls into strongly connected pieces, each of which
//! touches the path. Conversely, a route can follow a path and tour each such piece on its way.

use itertools::Itertools;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::unrolled::{Arc, Unrolled};
use crate::Result;
use crate::sat::{Digraph, Formula, Guard, Lit, Reachability};

/// The most clauses to spend on eliminating a node.
const DEAREST_ELIMINATION: usize = 256;

/// The nodes of some arcs in a fixed order, and the position of each in that.
fn nodes_of(arcs: &[(Arc, Lit)]) -> (Vec<usize>, FxHashMap<usize, usize>) {
    let nodes = arcs.iter().flat_map(|(arc, _)| [arc.from, arc.to]).unique().collect_vec();
    let positions = nodes.iter().copied().zip(0..).collect();
    (nodes, positions)
}

/// The arcs whose literals are true have no cycle.
pub(super) fn forbid_cycles(formula: &mut Formula, arcs: &[(Arc, Lit)]) -> Result<()> {
    if arcs.is_empty() {
        return Ok(());
    }
    formula.rule("eliminate");
    let (nodes, positions) = nodes_of(arcs);
    let mut graph = Digraph::new(formula, nodes.len());
    for &(arc, lit) in arcs {
        graph.add_arc(formula, positions[&arc.from], positions[&arc.to], lit);
    }
    graph.forbid_cycles(formula, DEAREST_ELIMINATION)
}

/// The arcs whose literals are true form strongly connected pieces, each with a node `on_path`.
///
/// Each node has the number of an *owner*, which no such arc changes, and a *root* is a node on the
/// path that is its own owner. So a piece has at most one root. Every arc must be reached from a
/// root, and must lead to one.
pub(super) fn require_tours(
    formula: &mut Formula,
    unrolled: &Unrolled,
    arcs: &[(Arc, Lit)],
    on_path: &[Lit],
) -> Result<()> {
    if arcs.is_empty() {
        return Ok(());
    }
    formula.rule("keep_the_owner");
    let owner = formula.family("owner", "a bit of the number of the root of a node's tour");
    let root = formula.family("root", "a tour of free loops begins and ends at this node");
    let (nodes, positions) = nodes_of(arcs);
    let (mut owners, mut roots) = (Vec::new(), Vec::new());
    for &node in &nodes {
        let (_, number, size) = unrolled.components[&node];
        let bits = (0..size.next_power_of_two().ilog2()).map(|_| formula.variable(owner));
        let (bits, is_root) = (bits.collect_vec(), formula.variable(root));
        formula.implies([is_root], [on_path[node]]);
        for (place, &bit) in bits.iter().enumerate() {
            formula.implies([is_root], [bit.equals(number >> place & 1 == 1)]);
        }
        owners.push(bits);
        roots.push(is_root);
    }
    let arcs = arcs.iter().map(|(arc, lit)| (positions[&arc.from], positions[&arc.to], *lit));
    for (from, to, lit) in arcs.clone() {
        for (&before, &after) in owners[from].iter().zip(&owners[to]) {
            formula.implies([lit, before], [after]);
            formula.implies([lit, after], [before]);
        }
    }
    require_reached(formula, &roots, arcs.clone().collect())?;
    require_reached(formula, &roots, arcs.map(|(from, to, lit)| (to, from, lit)).collect())
}

/// True arcs lead from a true root to the origin of each true arc.
fn require_reached(
    formula: &mut Formula,
    roots: &[Lit],
    arcs: Vec<(usize, usize, Lit)>,
) -> Result<()> {
    let source = roots.len();
    let from_source = roots.iter().enumerate().map(|(node, &root)| (source, node, root));
    let edges = from_source.chain(arcs.iter().copied());
    let graph = DiGraph::<(), Lit>::from_edges(edges.map(|(a, b, lit)| (a as u32, b as u32, lit)));
    let toured = formula.family("toured", "free moves join this node to a root");
    let guard = |&lit: &Lit| Guard::from(lit);
    let mut reach = Reachability::new(formula, toured, &graph, NodeIndex::new(source), guard)?;
    for (from, _, lit) in arcs {
        reach.require(formula, lit, &[NodeIndex::new(from)]);
    }
    let feeds = formula.family("feeds", "this free move is the reason for a `toured`");
    reach.make_self_contained(formula, feeds)
}
