//! A network of discs, with links that run from port to port around the discs and each other.
//!
//! A link is a plain curve where that is clear. Otherwise it is a cheapest path on a fine raster,
//! found by A*, where pixels near a disc or an earlier link cost more. A spanning tree is routed
//! first. If the network can be drawn without crossings, each further link then joins two ports
//! of one face, and so crosses nothing as long as there is room.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::geometry::{Curve, Point};
use super::placement::{Node, Port, layouts};
use crate::{Budget, Result};

/// The side of a cell of the raster, in pixels.
const CELL: f64 = 8.0;
/// How far a link runs straight out of its port.
const LEAD: f64 = 20.0;
/// The room for links around the outermost discs.
const MARGIN: f64 = 80.0;

/// A larger picture has only plain curves, and so have the links that are left after so many
/// cells have been searched.
const MOST_CELLS: f64 = 500_000.0;
const MOST_CELLS_SEARCHED: usize = 5_000_000;

/// So many layouts are routed, and the cheapest is kept.
const MOST_LAYOUTS: usize = 3;

/// The costs of a cell, where a straight step costs 10.
const NEAR: i32 = 15;
const ON_LINK: i32 = 1_000;
const ON_DISC: i32 = 100_000;

/// The way from one port to another.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Link {
    /// It starts at the first port and ends at the second.
    pub curve: Curve,
    /// A share of the way along, near the middle, at which a symbol is clear of other links.
    pub middle: f64,
}

/// A layout for things with numbered ports, such as valves or cards, and the links between them.
///
/// ```
/// use puzzlesat::Budget;
/// use puzzlesat::picture::Network;
///
/// // Port 2 of a node with six ports is linked to the only port of another.
/// let network = Network::new(&[6, 1], &[None, None], vec![[(0, 2), (1, 0)]], &Budget::default())?;
/// assert_eq!(network.link(0).curve.at(0.0).0, network.nodes()[0].outside(2, 0.0));
/// # Ok::<(), puzzlesat::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Network {
    nodes: Vec<Node>,
    ends: Vec<[Port; 2]>,
    routed: FxHashMap<usize, Link>,
}

impl Network {
    /// Lays out nodes that have so many `ports` each. Those that have finite `positions` keep them
    /// up to scale, unless they would overlap.
    ///
    /// # Panics
    /// If the first two lists differ in length, or a link names a node that they lack.
    pub fn new(
        ports: &[usize],
        positions: &[Option<[f64; 2]>],
        links: Vec<[Port; 2]>,
        budget: &Budget,
    ) -> Result<Self> {
        assert_eq!(ports.len(), positions.len(), "each node has a position or `None`");
        let mut best: Option<(i64, Self)> = None;
        for nodes in layouts(ports, positions, &links, budget)?.into_iter().take(MOST_LAYOUTS) {
            let mut network = Self { nodes, ends: links.clone(), routed: FxHashMap::default() };
            let Some(mut raster) = Raster::around(&network.nodes) else { return Ok(network) };
            let mut cost = 0;
            for index in network.routing_order() {
                budget.check()?;
                cost += network.route(index, &mut raster);
            }
            if best.as_ref().is_none_or(|best| cost < best.0) {
                best = Some((cost, network));
            }
            if raster.searched == 0 {
                break;
            }
        }
        Ok(best.expect("there is a layout").1)
    }

    /// The nodes, in the order given.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The link at this index of the list given.
    pub fn link(&self, index: usize) -> Link {
        let plain = || Link { curve: self.plain_curve(index), middle: 0.5 };
        self.routed.get(&index).cloned().unwrap_or_else(plain)
    }

    fn outside(&self, index: usize, pixels: f64) -> [Point; 2] {
        self.ends[index].map(|(node, port)| self.nodes[node].outside(port, pixels))
    }

    fn span(&self, index: usize) -> f64 {
        let [start, end] = self.outside(index, LEAD);
        (end - start).length()
    }

    fn plain_curve(&self, index: usize) -> Curve {
        let [start, end] = self.outside(index, 0.0);
        Curve::new(start, &self.outside(index, LEAD + self.span(index).min(200.0) / 5.0), end)
    }

    /// The links of a minimum spanning tree, then the others, each with the shortest first.
    fn routing_order(&self) -> Vec<usize> {
        let by_span = (0..self.ends.len()).sorted_by_key(|&index| self.span(index) as u64);
        let mut joined = UnionFind::new(self.nodes.len());
        let (tree, others): (Vec<_>, Vec<_>) =
            by_span.partition(|&index| joined.union(self.ends[index][0].0, self.ends[index][1].0));
        [tree, others].concat()
    }

    /// Finds a link's way, and gives its cost.
    fn route(&mut self, index: usize, raster: &mut Raster) -> i64 {
        for (node, port) in self.ends[index] {
            raster.add_cost(lead(&self.nodes[node], port), -1);
        }
        let ([start, end], leads) = (self.outside(index, 0.0), self.outside(index, LEAD));
        let mut curve = self.plain_curve(index);
        let is_at_port = |point: Point| (point - start).length().min((point - end).length()) < LEAD;
        let is_clear = |point| is_at_port(point) || raster.cost(point) < ON_LINK;
        if !curve.points(CELL / 2.0).all(is_clear)
            && let Some(path) = raster.cheapest_path(leads)
        {
            let mut points = [&[start, leads[0]], &path[..], &[leads[1], end]].concat();
            smooth(&mut points);
            curve = Curve::new(start, &points[1..points.len() - 1], end);
        }
        let shares = [0.5, 0.4, 0.6, 0.3, 0.7].into_iter();
        let middle = shares.min_by_key(|&share| raster.cost(curve.at(share).0) > NEAR);
        let middle = middle.unwrap_or(0.5);
        let steps = curve.points(CELL).filter(|point| !is_at_port(*point));
        let cost = steps.map(|point| 10 + i64::from(raster.cost(point))).sum();
        raster.add_cost(curve.points(CELL), 1);
        raster.add_cost([curve.at(middle).0], 2);
        self.routed.insert(index, Link { curve, middle });
        cost
    }
}

/// Points in front of a port, which other links must leave free.
fn lead(node: &Node, port: usize) -> [Point; 3] {
    [0.3, 0.7, 1.1].map(|share| node.outside(port, share * LEAD))
}

/// Rounds off the raster's steps. The first and the last point stay.
fn smooth(points: &mut [Point]) {
    for _ in 0..4 {
        for index in 2..points.len() - 2 {
            let average = points[index - 1].between(points[index + 1], 0.5);
            points[index] = points[index].between(average, 0.6);
        }
    }
}

/// What it costs a link to pass through each cell of the picture.
struct Raster {
    corner: Point,
    width: usize,
    height: usize,
    costs: Vec<i32>,
    searched: usize,
}

impl Raster {
    fn around(nodes: &[Node]) -> Option<Self> {
        let margin = Point::new(1.0, 1.0) * (nodes.first()?.radius + MARGIN);
        let (low, high) = Point::bounds(nodes.iter().map(|node| node.centre));
        let size = (high - low + margin * 2.0) * CELL.recip();
        if size.x * size.y > MOST_CELLS {
            return None;
        }
        let (width, height) = (size.x as usize, size.y as usize);
        let mut costs = vec![0; width * height];
        let mut raster =
            Self { corner: low - margin, width, height, costs: Vec::new(), searched: 0 };
        for node in nodes {
            raster.visit_near(node.centre, node.radius + 1.5 * LEAD, |cell, distance| {
                costs[cell] += if distance < node.radius + 10.0 { ON_DISC } else { NEAR };
            });
        }
        raster.costs = costs;
        for node in nodes {
            for port in 0..node.ports {
                raster.add_cost(lead(node, port), 1);
            }
        }
        Some(raster)
    }

    fn cell(&self, point: Point) -> usize {
        let Point { x, y } = (point - self.corner) * CELL.recip();
        let [column, row] = [x, y].map(|at| at.round() as usize);
        row.min(self.height - 1) * self.width + column.min(self.width - 1)
    }

    fn point(&self, row: usize, column: usize) -> Point {
        self.corner + Point::new(column as f64, row as f64) * CELL
    }

    fn cost(&self, point: Point) -> i32 {
        self.costs[self.cell(point)]
    }

    /// Calls `visit` with each cell within `radius` of a point, and with its distance.
    fn visit_near(&self, point: Point, radius: f64, mut visit: impl FnMut(usize, f64)) {
        let [first, last] = [-radius, radius].map(|by| self.cell(point + Point::new(by, by)));
        for row in first / self.width..last / self.width + 1 {
            for column in first % self.width..last % self.width + 1 {
                let distance = (self.point(row, column) - point).length();
                if distance <= radius {
                    visit(row * self.width + column, distance);
                }
            }
        }
    }

    /// Adds the cost of one line, so many times over, to the cells on it and near it.
    fn add_cost(&mut self, line: impl IntoIterator<Item = Point>, times: i32) {
        let mut added: FxHashMap<usize, i32> = FxHashMap::default();
        for point in line {
            self.visit_near(point, LEAD, |cell, distance| {
                let cost = added.entry(cell).or_insert(NEAR);
                if distance < 10.0 {
                    *cost = ON_LINK;
                }
            });
        }
        for (cell, cost) in added {
            self.costs[cell] += cost * times;
        }
    }

    /// The points between two others. The search runs backwards, so the path is read off forwards.
    fn cheapest_path(&mut self, ends: [Point; 2]) -> Option<Vec<Point>> {
        let [start, end] = ends.map(|point| self.cell(point));
        // For each cell, its least cost from the end and the next cell on that way. 0 is unreached.
        let (mut least, mut towards_end) = (vec![0; self.costs.len()], vec![0; self.costs.len()]);
        least[end] = 1;
        let mut queue = BinaryHeap::from([Reverse((0, end))]);
        let mut is_done = vec![false; self.costs.len()];
        while let Some(Reverse((_, cell))) = queue.pop().filter(|it| it.0.1 != start) {
            self.searched += 1;
            if self.searched > MOST_CELLS_SEARCHED {
                return None;
            } else if std::mem::replace(&mut is_done[cell], true) {
                continue;
            }
            let (row, column) = (cell / self.width, cell % self.width);
            for y in row.saturating_sub(1)..self.height.min(row + 2) {
                for x in column.saturating_sub(1)..self.width.min(column + 2) {
                    let next = y * self.width + x;
                    let step = if y == row || x == column { 10 } else { 14 };
                    let cost = least[cell] + step + i64::from(self.costs[next]);
                    if least[next] == 0 || cost < least[next] {
                        (least[next], towards_end[next]) = (cost, cell);
                        let rest = (self.point(y, x) - ends[0]).length() * 9.8 / CELL;
                        queue.push(Reverse((cost + rest as i64, next)));
                    }
                }
            }
        }
        let cells = std::iter::successors(Some(start), |&cell| Some(towards_end[cell]));
        let between = cells.take_while(|&cell| cell != end).skip(1);
        Some(between.map(|cell| self.point(cell / self.width, cell % self.width)).collect())
    }
}
