//! Places the nodes of a network, and turns each so that its ports face their neighbours.
//!
//! Distances in the picture should match distances in the graph. This is stress minimisation by
//! stochastic gradient descent (Zheng, Pawar and Goodman, 2018). To stay linear in the size of the
//! graph, it looks only at near pairs and at pairs with one of a few pivots.
//!
//! Stress knows nothing of the clockwise order of ports. So a small network is laid out several
//! times, each time with another link made long, as one that runs around the outside must be.

use std::cmp::max_by;
use std::f64::consts::TAU;

use itertools::{Itertools, iproduct};
use petgraph::algo::dijkstra;
use petgraph::graph::{NodeIndex, UnGraph};
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::geometry::Point;
use crate::{Budget, Random, Result};

const ROUNDS: i32 = 30;
const PIVOTS: usize = 24;
const MOST_LINKS_TO_RETRY: usize = 60;

/// The length of a typical link and the least distance between nodes, in radii from centre to centre.
const LINK_LENGTH: f64 = 5.5;
const LEAST_DISTANCE: f64 = 4.0;

/// The angle that never brings a spiral back onto itself.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

/// The index of a node, and the number of one of its ports.
pub type Port = (usize, usize);

/// A disc whose ports are evenly spaced and numbered clockwise.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// The middle of the disc.
    pub centre: Point,
    /// The distance from there to each port.
    pub radius: f64,
    /// The number of ports.
    pub ports: usize,
    /// The direction of port 0, in radians clockwise from the right.
    pub angle: f64,
}

impl Node {
    /// The unit vector from the centre to a port.
    pub fn direction(&self, port: usize) -> Point {
        Point::towards(self.angle + TAU * port as f64 / self.ports as f64)
    }

    /// The point that is so many pixels outside a port.
    pub fn outside(&self, port: usize, pixels: f64) -> Point {
        self.centre + self.direction(port) * (self.radius + pixels)
    }
}

/// One layout or more. Those whose ports face their neighbours best come first.
pub(super) fn layouts(
    ports: &[usize],
    positions: &[Option<[f64; 2]>],
    links: &[[Port; 2]],
    budget: &Budget,
) -> Result<Vec<Vec<Node>>> {
    let radius = (3.5 * ports.iter().copied().max().unwrap_or(0) as f64).max(22.0);
    let nodes_at = |points: Vec<Point>| {
        let centres = separated(points.into_iter().map(|point| point * LINK_LENGTH));
        let node = |(centre, &ports)| Node { centre: centre * radius, radius, ports, angle: 0.0 };
        let mut nodes: Vec<Node> = centres.into_iter().zip(ports).map(node).collect();
        let fit = turn_to_neighbours(&mut nodes, links);
        (fit, nodes)
    };
    let given = scaled(positions, links);
    if let Some(points) = given.iter().copied().collect() {
        return Ok(vec![nodes_at(points).1]);
    }
    let retries = if links.len() <= MOST_LINKS_TO_RETRY { links.len() } else { 0 };
    let (mut layouts, mut random) = (Vec::new(), Random::new(0));
    for long_link in [None].into_iter().chain((0..retries).chain(0..retries).map(Some)) {
        let points =
            minimise_stress(&graph(ports.len(), links, long_link), &given, &mut random, budget)?;
        let mirrored = points.iter().map(|point| Point::new(point.x, -point.y)).collect();
        let (mut fit, mut nodes) = nodes_at(points);
        if given.iter().all(Option::is_none) {
            (fit, nodes) = max_by(nodes_at(mirrored), (fit, nodes), |a, b| a.0.total_cmp(&b.0));
        }
        layouts.push((fit, nodes));
    }
    layouts.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(layouts.into_iter().map(|(_, nodes)| nodes).collect())
}

/// The given positions, scaled so that the shorter links have a length of 1.
fn scaled(positions: &[Option<[f64; 2]>], links: &[[Port; 2]]) -> Vec<Option<Point>> {
    // They are shrunk first, so that no difference overflows.
    let coordinates = positions.iter().flatten().flatten();
    let largest = coordinates.fold(f64::MIN_POSITIVE, |largest, value| value.abs().max(largest));
    let shrunk = |[x, y]: [f64; 2]| Point::new(x / largest, y / largest);
    let points = positions.iter().map(|at| at.map(shrunk)).collect_vec();
    let mut pairs = links.iter().filter_map(|[a, b]| points[a.0].zip(points[b.0])).collect_vec();
    if pairs.is_empty() {
        pairs = points.iter().flatten().copied().tuple_windows().collect();
    }
    let lengths = pairs.iter().map(|&(a, b)| (a - b).length()).filter(|&length| length > 1e-12);
    let lengths = lengths.sorted_by(f64::total_cmp).collect_vec();
    let scale = lengths.get(lengths.len() / 4).map_or(1.0, |length| length.recip());
    let (origin, _) = Point::bounds(points.iter().flatten().copied());
    points.iter().map(|point| point.map(|point| (point - origin) * scale)).collect()
}

/// The links with their lengths. Further edges tie separate components together, in rows.
fn graph(nodes: usize, links: &[[Port; 2]], long_link: Option<usize>) -> UnGraph<(), f64, usize> {
    let (mut graph, mut joined) = (UnGraph::default(), UnionFind::new(nodes));
    for _ in 0..nodes {
        graph.add_node(());
    }
    for (index, &[(a, _), (b, _)]) in links.iter().enumerate() {
        joined.union(a, b);
        graph.add_edge(a.into(), b.into(), if long_link == Some(index) { 3.0 } else { 1.0 });
    }
    let components = (0..nodes).filter(|&node| joined.find(node) == node).collect_vec();
    let rows = components.chunks(components.len().isqrt() + 1);
    let across = rows.clone().flat_map(|row| row.iter().tuple_windows());
    let down = rows.tuple_windows().flat_map(|(upper, lower)| upper.iter().zip(lower));
    for (&a, &b) in across.chain(down) {
        graph.add_edge(a.into(), b.into(), 1.5);
    }
    graph
}

fn minimise_stress(
    graph: &UnGraph<(), f64, usize>,
    given: &[Option<Point>],
    random: &mut Random,
    budget: &Budget,
) -> Result<Vec<Point>> {
    let mut nodes = graph.node_indices().collect_vec();
    random.shuffle(&mut nodes);
    // Each term is two nodes and the distance that they should have.
    let mut terms: Vec<(NodeIndex<usize>, NodeIndex<usize>, f64)> = Vec::new();
    for &pivot in nodes.iter().take(PIVOTS) {
        budget.check()?;
        let distances = dijkstra(graph, pivot, None, |edge| *edge.weight());
        terms.extend(nodes.iter().map(|&node| (pivot, node, distances[&node])));
    }
    for &node in nodes.iter().skip(PIVOTS) {
        let around = graph.neighbors(node).collect_vec();
        terms.extend(around.iter().map(|&other| (node, other, 1.0)));
        let apart = around.into_iter().circular_tuple_windows();
        terms.extend(apart.filter(|&(a, b)| !graph.contains_edge(a, b)).map(|(a, b)| (a, b, 2.0)));
    }
    terms.retain(|(a, b, _)| a != b);
    random.shuffle(&mut terms);

    let start = |node: usize| given[node].unwrap_or(Point::towards(node as f64 * GOLDEN_ANGLE));
    let mut points = (0..given.len()).map(start).collect_vec();
    let first_rate = terms.iter().map(|term| term.2 * term.2).fold(1.0, f64::max);
    for round in 0..ROUNDS {
        budget.check()?;
        // The rate falls from moving the farthest pair all the way to barely moving neighbours.
        let rate = first_rate * (0.02 / first_rate).powf(f64::from(round) / f64::from(ROUNDS - 1));
        for &(a, b, distance) in &terms {
            let (a, b) = (a.index(), b.index());
            let gap = points[a] - points[b];
            let error = 1.0 - distance / gap.length().max(1e-6);
            let shift = gap * (error * (rate / (distance * distance)).min(1.0) / 2.0);
            points[a] = given[a].unwrap_or(points[a] - shift);
            points[b] = given[b].unwrap_or(points[b] + shift);
        }
    }
    Ok(points)
}

/// Moves each point that is too near an earlier one outwards along a spiral, until it has room.
fn separated(points: impl Iterator<Item = Point>) -> Vec<Point> {
    let square = |point: Point| [point.x, point.y].map(|at| (at / LEAST_DISTANCE).floor() as i64);
    let mut taken: FxHashMap<[i64; 2], Vec<Point>> = FxHashMap::default();
    let mut placed = Vec::new();
    for wanted in points {
        let has_room = |&point: &Point| {
            let [x, y] = square(point);
            let near =
                iproduct!(x - 1..=x + 1, y - 1..=y + 1).filter_map(|(x, y)| taken.get(&[x, y]));
            near.flatten().all(|&other| (other - point).length() >= LEAST_DISTANCE)
        };
        let spiral = (0..).map(f64::from);
        let mut spiral =
            spiral.map(|step| wanted + Point::towards(step * GOLDEN_ANGLE) * (step / 4.0));
        let point = spiral.find(has_room).unwrap_or(wanted);
        taken.entry(square(point)).or_default().push(point);
        placed.push(point);
    }
    placed
}

/// Gives each node the circular mean of the angles at which its links would leave straight. The
/// result is the larger, the better the links agree on those angles.
fn turn_to_neighbours(nodes: &mut [Node], links: &[[Port; 2]]) -> f64 {
    let mut sums = vec![Point::default(); nodes.len()];
    for &[a, b] in links.iter().filter(|[a, b]| a.0 != b.0) {
        for ((node, port), (other, _)) in [(a, b), (b, a)] {
            let way = nodes[other].centre - nodes[node].centre;
            let angle = way.angle() - nodes[node].direction(port).angle();
            // A long link has room to bend, so it counts for less.
            let weight = (LINK_LENGTH * nodes[node].radius / way.length()).min(1.0);
            sums[node] = sums[node] + Point::towards(angle) * weight.sqrt();
        }
    }
    for (node, sum) in nodes.iter_mut().zip(&sums) {
        node.angle = if sum.length() > 1e-6 { sum.angle() } else { -TAU / 4.0 };
    }
    sums.iter().map(|sum| sum.length()).sum()
}
