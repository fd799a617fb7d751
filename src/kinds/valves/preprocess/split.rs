//! Splits the open junctions into parts that are independent.
//!
//! Two open pipes depend on each other if they meet at a junction, or if a loop could run through
//! both. So take the trees as nodes and the open pipes as edges, leave out the leaves, which lie
//! on no loop, and find the blocks of that graph: its biconnected components. Under the goal
//! `loop` loops do no harm, so only the first kind of dependence is left.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::forest::{Contradiction, Forest, Tree};
use crate::kinds::valves::maze::{Exit, JunctionId, Junctions, Maze, Pipe, Pipes, WaterSource};
use crate::kinds::valves::valve::Valve;
use crate::puzzle::Part;

/// A place in the list of open junctions.
type Open = usize;

/// A tree that has open junctions, as the depth-first search sees it.
#[derive(Default)]
struct Node {
    /// Its open pipes to trees other than leaves: the junction here, and the node there.
    edges: Vec<(Open, usize)>,
    is_leaf: bool,
    /// When the search came to it.
    order: Option<usize>,
    /// The edge by which it did: the junction there, and that junction's node.
    entry: Option<(Open, usize)>,
}

/// The parts, the smallest first. Without `split`, one part has all open junctions.
pub(super) fn parts(forest: &mut Forest, split: bool) -> Result<Vec<Part<Maze>>, Contradiction> {
    let open = open_junctions(forest);
    let place: FxHashMap<JunctionId, Open> = open.iter().copied().zip(0..).collect();
    let (mut same_part, mut pipes) = (UnionFind::new(open.len()), Vec::new());
    for (near, &junction) in open.iter().enumerate() {
        for exit in forest.open_exits(junction) {
            let far = place[&forest.across(exit).junction];
            same_part.union(near, if split { far } else { 0 });
            pipes.push([near, far]);
        }
    }
    let trees = if forest.maze.is_loop {
        vec![None; open.len()]
    } else {
        trees_to_water(forest, &open, &pipes, &mut same_part)?
    };
    let part_of = same_part.into_labeling();
    let member = |index: Open| Member { junction: open[index], tree: trees[index] };
    let groups = (0..open.len()).into_group_map_by(|&index| part_of[index]).into_values();
    let groups = groups.sorted_by_key(|group| (group.len(), group[0]));
    groups.map(|group| part(forest, &group.into_iter().map(member).collect_vec())).collect()
}

/// Unites the parts that a loop could run through, and gives each open junction's [`Member::tree`].
fn trees_to_water(
    forest: &mut Forest,
    open: &[JunctionId],
    pipes: &[[Open; 2]],
    same_part: &mut UnionFind<Open>,
) -> Result<Vec<Option<usize>>, Contradiction> {
    let (mut nodes, node_of) = nodes(forest, open);
    for &[near, far] in pipes {
        if !nodes[node_of[near]].is_leaf && !nodes[node_of[far]].is_leaf {
            nodes[node_of[near]].edges.push((near, node_of[far]));
        }
    }
    // The hubs of a part are joined by their used arms, so the root needs one if any tree has one.
    let inner = (0..open.len()).filter(|&open| !nodes[node_of[open]].is_leaf);
    let root = inner.max_by_key(|&root| {
        (forest.used_exits(open[root]).next().is_some(), nodes[node_of[root]].edges.len())
    });
    let Some(root) = root else {
        return open.first().map_or(Ok(Vec::new()), |&j| Err(Contradiction(j)));
    };
    unite_blocks(&mut nodes, node_of[root], same_part);
    if let Some(cut_off) =
        node_of.iter().position(|&n| !nodes[n].is_leaf && nodes[n].order.is_none())
    {
        return Err(Contradiction(open[cut_off]));
    }
    let tree = |index: Open| {
        let node = &nodes[node_of[index]];
        let enters_here = node.entry.is_some_and(|(from, _)| same_part.equiv(from, index));
        (node.is_leaf || enters_here).then_some(node_of[index])
    };
    Ok((0..open.len()).map(tree).collect())
}

/// The open junctions in breadth-first order, so that neighbours in the maze are near each other in the list.
fn open_junctions(forest: &Forest) -> Vec<JunctionId> {
    let count = forest.maze.junctions.len();
    let (mut open, mut listed) = (Vec::new(), FixedBitSet::with_capacity(count));
    for first in (0..count).filter(|&junction| forest.is_open(junction)) {
        let mut next = open.len();
        open.extend((!listed.put(first)).then_some(first));
        while let Some(&junction) = open.get(next) {
            let neighbours = forest.open_exits(junction).map(|exit| forest.across(exit).junction);
            open.extend(neighbours.filter(|&neighbour| !listed.put(neighbour)));
            next += 1;
        }
    }
    open
}

/// The nodes, still without edges, and the node of each open junction.
fn nodes(forest: &mut Forest, open: &[JunctionId]) -> (Vec<Node>, Vec<usize>) {
    let (mut nodes, mut numbers) = (Vec::new(), FxHashMap::<Tree, usize>::default());
    let node_of = open.iter().map(|&junction| {
        let tree = forest.tree(junction);
        *numbers.entry(tree).or_insert_with(|| {
            nodes.push(Node { is_leaf: forest.is_leaf(tree), ..Node::default() });
            nodes.len() - 1
        })
    });
    let node_of = node_of.collect();
    (nodes, node_of)
}

/// Puts the edges of each block into one part, by the low points of Hopcroft and Tarjan. An edge
/// goes by a junction at either end, since both are in one part already.
fn unite_blocks(nodes: &mut [Node], root: usize, same_part: &mut UnionFind<Open>) {
    let (mut visited, mut pending) = (Vec::new(), vec![(root, None)]);
    while let Some((number, entry)) = pending.pop() {
        let node = &mut nodes[number];
        if node.order.is_none() {
            (node.order, node.entry) = (Some(visited.len()), entry);
            visited.push(number);
            pending.extend(node.edges.iter().map(|&(from, to)| (to, Some((from, number)))));
        }
    }
    let mut low = nodes.iter().map(|node| node.order).collect_vec();
    for number in visited.into_iter().rev() {
        let node = &nodes[number];
        let Some((entry, parent)) = node.entry else { continue };
        for &(from, ancestor) in node.edges.iter().filter(|&&(_, to)| nodes[to].order < node.order)
        {
            same_part.union(from, entry);
            low[number] = low[number].min(nodes[ancestor].order);
        }
        if let Some((above, _)) = nodes[parent].entry.filter(|_| low[number] < nodes[parent].order)
        {
            same_part.union(entry, above);
        }
        low[parent] = low[parent].min(low[number]);
    }
}

/// An open junction of a part.
struct Member {
    junction: JunctionId,
    /// A number for its tree, if the part has to bring water to that. The other trees are the
    /// part's hubs: they get water elsewhere, so they count as one.
    tree: Option<usize>,
}

/// Builds the small tight maze that stands for one part.
///
/// The part's junctions keep their valves and open pipes. The used pipes give way to fixed valves
/// that link the junctions of each tree, and to caps on the other used arms. So the same spins
/// make a spanning tree as in the entire maze. Under the goal `loop`, every used arm gets a cap.
fn part(forest: &Forest, members: &[Member]) -> Result<Part<Maze>, Contradiction> {
    let choices = members.iter().map(|member| member.junction).collect_vec();
    let loose: usize = choices.iter().map(|&junction| forest.loose_arms(junction)).sum();
    let (is_loop, trees) = (forest.maze.is_loop, members.iter().filter_map(|member| member.tree));
    let pipes_to_use = if is_loop { loose / 2 } else { trees.unique().count() };
    if loose != 2 * pipes_to_use {
        return Err(Contradiction(choices[0]));
    }
    let place: FxHashMap<JunctionId, JunctionId> = choices.iter().copied().zip(0..).collect();
    let moved = |exit: Exit| Exit::new(place[&exit.junction], exit.number);
    let (mut junctions, mut pipes) = (Junctions::default(), Pipes::default());
    for &junction in &choices {
        junctions.push(forest.maze.valve(junction).into());
        for exit in forest.open_exits(junction).filter(|&exit| exit < forest.across(exit)) {
            pipes.push(Pipe::two_way(moved(exit), moved(forest.across(exit))));
        }
    }

    let (mut to_link, mut to_cap) = (BTreeMap::<_, Vec<Exit>>::new(), Vec::new());
    for member in members {
        let mut used = forest.used_exits(member.junction).map(moved);
        if !is_loop {
            to_link.entry(member.tree).or_default().extend(used.next());
        }
        to_cap.extend(used);
    }
    let (cap, joint) =
        (Valve::new(&[vec![0]]), |exits| Valve::joining(exits, &[(0..exits).collect()]));
    let (coupling, tee) = (joint(2), joint(3));
    // Every used arm meets a valve that cannot turn, and so cannot turn away itself.
    let mut attach = |valve: &Valve, arms: &[Exit]| {
        let fixed = junctions.push(valve.into());
        for (number, &arm) in arms.iter().enumerate() {
            pipes.push(Pipe::two_way(arm, Exit::new(fixed, number)));
        }
        Exit::new(fixed, arms.len())
    };
    for arms in to_link.into_values() {
        if let [first, ref inner @ .., last] = arms[..] {
            let end = inner.iter().fold(first, |end, &arm| attach(&tee, &[end, arm]));
            attach(&coupling, &[end, last]);
        } else {
            to_cap.extend(arms);
        }
    }
    for arm in to_cap {
        attach(&cap, &[arm]);
    }

    let mut within = junctions.all_spins();
    for (choice, &junction) in choices.iter().enumerate() {
        within.retain(choice, |spin| forest.spins(junction).contains(spin as usize));
    }
    let source = members.iter().position(|member| member.tree.is_none()).unwrap_or(0);
    let (source, reach) = (WaterSource::Junction(source), (0..junctions.len()).collect());
    let maze = Maze { reach, ..Maze::new(junctions, pipes, source) }.with_goal(is_loop);
    Ok(Part::new(maze, within, choices))
}
