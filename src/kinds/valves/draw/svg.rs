//! A maze as an SVG picture: each valve as it is turned, and the water's way in colour.
//!
//! A junction's exits are always evenly spaced and clockwise, so a valve has its true shape at every
//! spin. A board is drawn as tiles to print and cut out, and any other maze as a [`Network`] of
//! discs. All strokes of one layer make one path, which keeps a large maze quick to show.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};
use std::fmt::{Display, Write};

use itertools::Itertools;
use rustc_hash::FxHashSet;
use svg::Node as _;
use svg::node::element::{Group, Path};
use unicode_width::UnicodeWidthStr;

use super::super::board::tiling_on;
use super::super::lattice::{Lattice, Tiling};
use super::super::maze::{Exit, Goal, JunctionId, Maze, Pipe, Setting, WaterSource};
use super::grid::Grid;
use super::scene::Scene;
use crate::picture::{
    BAD, Curve, FAINT, INK, Network, Node, PAPER, Point, ROUTE, WATER, canvas, centred_label, label,
};
use crate::{Budget, Result};

/// The pixels from a tile's centre to its side, and from there to the next tile. Sprinklers and walls
/// lie in that gap, so they stay put when a tile turns.
const TILE_RADIUS: f64 = 23.0;
const TILE_GAP: f64 = 14.0;

/// The length of each end of a pipe that wraps, and of the stub at a disc's exit without a pipe.
const STUB: f64 = 18.0;

/// A maze of up to so many tiles or discs gets numbers. Names are always shown.
const MOST_NUMBERED_TILES: usize = 150;
const MOST_NUMBERED_DISCS: usize = 1_000;

/// A picture with a side of more pixels opens scaled down.
const LARGEST: f64 = 1600.0;

/// The pixels that A4 and Letter paper both have inside their margins.
const PAGE: [f64; 2] = [680.0, 920.0];

/// What the marks on tiles mean, for whoever gets the picture on paper.
const KEY: [(Layer, &str); 6] = [
    (Layer::SourceHub, "ring: source"),
    (Layer::Feed, "wedge: the side that it feeds"),
    (Layer::Drop, "drop: needs water"),
    (Layer::Sprinkler { missed: false }, "star: sprinkler"),
    (Layer::Valve { fixed: true }, "grey tile: fixed"),
    (Layer::Arrow, "arrow: one way"),
];

/// The parts of the picture, from the bottom up. A dot is a stroke of no length with round ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Layer {
    Wall,
    Pipe {
        wet: bool,
    },
    SourceRim,
    UnreachedRim,
    Valve {
        fixed: bool,
    },
    Channel {
        wet: bool,
    },
    /// The white gap where one channel passes over another.
    Bridge,
    Overpass {
        wet: bool,
    },
    DeadEnd {
        wet: bool,
    },
    Feed,
    SourceHub,
    Drop,
    Arrow,
    Sprinkler {
        missed: bool,
    },
    Spray,
}

impl Layer {
    fn path(self, is_tiled: bool) -> Path {
        const METAL: &str = "#6b7480";
        const GREY: &str = "#d5d9de";
        // Tiles are for printing, perhaps in grey, so water is wider there as well as blue.
        let water = (WATER, if is_tiled { 10.0 } else { 7.0 });
        let channel = |wet| if wet { water } else { (METAL, 5.0) };
        let (class, (stroke, width), fill) = match self {
            Self::Wall => ("wall", (INK, 3.0), "none"),
            Self::Pipe { wet } => ("pipe", if wet { water } else { (FAINT, 4.0) }, "none"),
            Self::SourceRim => ("source", (WATER, 10.0), "none"),
            Self::UnreachedRim => ("unreached", (BAD, 6.0), "none"),
            Self::Valve { fixed } => ("valve", (METAL, 1.0), if fixed { GREY } else { "#fff" }),
            Self::Channel { wet } | Self::Overpass { wet } => ("channel", channel(wet), "none"),
            Self::Bridge => ("bridge", ("#fff", 12.0), "none"),
            Self::DeadEnd { wet } => ("dead-end", (channel(wet).0, 15.0), "none"),
            Self::SourceHub => ("source", (INK, 6.0), "#fff"),
            Self::Feed => ("feed", (PAPER, 1.0), INK),
            Self::Drop => ("drop", (INK, 0.8), WATER),
            Self::Arrow => ("arrow", (INK, 2.5), "none"),
            Self::Sprinkler { missed } => {
                ("sprinkler", (PAPER, 1.5), if missed { BAD } else { ROUTE })
            }
            Self::Spray => ("spray", ("#fff", 1.6), "none"),
        };
        let cap = if matches!(class, "pipe" | "channel") { "butt" } else { "round" };
        let path = Path::new().set("class", class).set("fill", fill).set("stroke", stroke);
        path.set("stroke-width", width).set("stroke-linecap", cap).set("stroke-linejoin", "round")
    }
}

struct Picture<'a> {
    scene: Scene<'a>,
    grid: Option<Grid>,
    /// Only a hexagonal board has these.
    hexagons: Option<Tiling>,
    /// A board of tiles has none.
    network: Option<Network>,
    paths: BTreeMap<Layer, String>,
    /// The top left and bottom right corners of all that is drawn.
    extent: Option<[Point; 2]>,
}

pub(crate) fn svg(maze: &Maze, setting: Option<&Setting>, budget: &Budget) -> Result<String> {
    let (scene, grid) = (Scene::new(maze, setting), Grid::of(maze).ok());
    let hexagons = tiling_on(Lattice::Hexagonal, maze);
    let network = match &grid {
        _ if hexagons.is_some() => None,
        Some(grid) if grid.is_board() => None,
        _ => Some(network(maze, grid.as_ref(), budget)?),
    };
    let mut picture =
        Picture { scene, grid, hexagons, network, paths: BTreeMap::new(), extent: None };
    let sprinklers: FxHashSet<Exit> = maze.sprinklers.iter().flatten().copied().collect();
    let mut links = 0..;
    for pipe in maze.pipes.iter() {
        budget.check()?;
        let link = if picture.wraps(&pipe) { None } else { links.next() };
        picture.draw_pipe(&pipe, link, sprinklers.contains(&pipe.from));
    }
    maze.loose_exits().for_each(|exit| picture.draw_wall(exit));
    for junction in 0..maze.junctions.len() {
        budget.check()?;
        picture.draw_valve(junction);
    }
    for &junction in &maze.reach {
        picture.draw_drop(junction);
        if picture.scene.is_running && !picture.scene.is_met(Goal::Reach(junction)) {
            picture.outline(Layer::UnreachedRim, junction);
        }
    }
    if maze.is_loop {
        for junction in picture.scene.loose_arms().map(|arm| arm.junction).dedup().collect_vec() {
            picture.outline(Layer::UnreachedRim, junction);
        }
    } else if picture.is_tiled() {
        picture.circle(Layer::SourceHub, picture.node(maze.source.junction()).centre, 8.0);
    } else {
        picture.outline(Layer::SourceRim, maze.source.junction());
    }
    if let (WaterSource::Exit(exit), false) = (maze.source, maze.is_loop) {
        picture.draw_feed(exit);
    }
    Ok(picture.document())
}

fn network(maze: &Maze, grid: Option<&Grid>, budget: &Budget) -> Result<Network> {
    let ports = maze.junctions.iter().map(|junction| junction.valve.exits()).collect_vec();
    let positions = match grid {
        Some(grid) => grid.positions().map(Some).collect_vec(),
        None => maze.junctions.iter().map(|junction| junction.at).collect(),
    };
    let pipes = maze.pipes.iter().filter(|pipe| !wraps(grid, pipe));
    let ends = |pipe: Pipe| [pipe.from, pipe.to].map(|end| (end.junction, end.number));
    Network::new(&ports, &positions, pipes.map(ends).collect(), budget)
}

fn wraps(grid: Option<&Grid>, pipe: &Pipe) -> bool {
    grid.is_some_and(|grid| grid.wraps(pipe))
}

fn text_width(text: &str, font: f64) -> f64 {
    text.width() as f64 * font * 0.58
}

impl Picture<'_> {
    fn is_tiled(&self) -> bool {
        self.network.is_none()
    }

    fn node(&self, junction: JunctionId) -> Node {
        if let Some(network) = &self.network {
            return network.nodes()[junction];
        }
        let [column, row] = match self.hexagons {
            Some(tiling) => tiling.lattice.position(tiling.width, junction),
            None => {
                self.grid.as_ref().expect("tiles lie on a grid").cells[junction].map(|it| it as f64)
            }
        };
        // Exit 1 faces right, and exit 0 faces a neighbour in the row above.
        let ports = self.scene.maze.valve(junction).exits();
        let angle = -TAU / ports as f64;
        let centre = Point::new(column, row * -angle.sin()) * (2.0 * TILE_RADIUS + TILE_GAP);
        Node { centre, radius: TILE_RADIUS, ports, angle }
    }

    fn wraps(&self, pipe: &Pipe) -> bool {
        let Some(tiling) = self.hexagons else { return wraps(self.grid.as_ref(), pipe) };
        Tiling { wraps: false, ..tiling }.neighbour(pipe.from.junction, pipe.from.number).is_none()
    }

    fn outside(&self, exit: Exit, pixels: f64) -> Point {
        self.node(exit.junction).outside(exit.number, pixels)
    }

    fn include(&mut self, points: impl IntoIterator<Item = Point>) {
        self.extent = Some(Point::bounds(self.extent.into_iter().flatten().chain(points)).into());
    }

    fn add(&mut self, layer: Layer, data: impl Display) {
        let _ = write!(self.paths.entry(layer).or_default(), "{data}");
    }

    fn line(&mut self, layer: Layer, from: Point, to: Point) {
        self.add(layer, format_args!("M{from}L{to}"));
    }

    fn circle(&mut self, layer: Layer, centre: Point, radius: f64) {
        let half = |width: f64| format!("a{radius} {radius} 0 0 0 {width} 0");
        let left = centre - Point::new(radius, 0.0);
        self.add(layer, format_args!("M{left}{}{}z", half(2.0 * radius), half(-2.0 * radius)));
    }

    /// Draws the edge of a disc, or of a tile, which is a polygon with a side for each exit.
    fn outline(&mut self, layer: Layer, junction: JunctionId) {
        let node = self.node(junction);
        if !self.is_tiled() {
            return self.circle(layer, node.centre, node.radius);
        }
        let half_side = node.radius * (PI / node.ports as f64).tan();
        let corner = |port| node.outside(port, 0.0) + node.direction(port).across() * half_side;
        self.add(layer, format_args!("M{}z", (0..node.ports).map(corner).format(" ")));
    }

    fn arrow(&mut self, (at, heading): (Point, Point), size: f64) {
        let ahead = heading * (size / heading.length().max(1e-9));
        let [left, right] = [-1.2, 1.2].map(|side| at - ahead * 0.6 + ahead.across() * side);
        self.add(Layer::Arrow, format_args!("M{left}L{}L{right}", at + ahead * 0.6));
    }

    /// `link` is the pipe's index in the network. A pipe that wraps has none, and is a stub at each end.
    fn draw_pipe(&mut self, pipe: &Pipe, link: Option<usize>, has_sprinkler: bool) {
        let layer = Layer::Pipe { wet: self.scene.carries_water(pipe) };
        let [start, end] = [pipe.from, pipe.to].map(|exit| self.outside(exit, 0.0));
        let (curve, middle) = match (link, &self.network) {
            (Some(index), Some(network)) => {
                let link = network.link(index);
                self.include((0..=16).map(|step| link.curve.at(f64::from(step) / 16.0).0));
                (link.curve, link.middle)
            }
            (Some(_), None) => (Curve::new(start, &[], end), 0.5),
            (None, _) => {
                self.line(layer, end, self.outside(pipe.to, STUB));
                (Curve::new(start, &[], self.outside(pipe.from, STUB)), 0.5)
            }
        };
        self.add(layer, &curve);
        let (at, heading) = curve.at(middle);
        if has_sprinkler {
            let is_hit = self.scene.is_met(Goal::Sprinkler([pipe.from, pipe.to]));
            self.draw_sprinkler(at, self.scene.is_running && !is_hit);
        }
        if pipe.one_way {
            let aside = if has_sprinkler { 16.0 / heading.length().max(1e-9) } else { 0.0 };
            self.arrow((at + heading.across() * aside, heading), 5.4);
        }
    }

    fn draw_sprinkler(&mut self, at: Point, missed: bool) {
        self.circle(Layer::Sprinkler { missed }, at, 8.0);
        let cross: &[(f64, f64)] = &[(3.0, 3.0), (3.0, -3.0)];
        for &(x, y) in if missed { cross } else { &[(0.0, 4.0), (4.0, 2.0), (4.0, -2.0)] } {
            self.line(Layer::Spray, at - Point::new(x, y), at + Point::new(x, y));
        }
    }

    /// Marks a junction that must get water, between its first two exits.
    fn draw_drop(&mut self, junction: JunctionId) {
        let node = self.node(junction);
        let between = Node { angle: node.angle + PI / node.ports as f64, ..node };
        let is_square = self.is_tiled() && node.ports == 4;
        let at = between.outside(0, if is_square { -1.0 } else { -6.0 });
        self.add(Layer::Drop, format_args!("M{at}m0-5 2.6 4.5a3 3 0 1 1-5.2 0z"));
    }

    /// Marks the exit that water leaves the source by, however its valve is turned.
    fn draw_feed(&mut self, exit: Exit) {
        let across = self.node(exit.junction).direction(exit.number).across() * 8.0;
        let (base, tip) = (self.outside(exit, -12.0), self.outside(exit, 0.0));
        self.add(Layer::Feed, format_args!("M{} {tip} {}z", base - across, base + across));
    }

    /// Draws a bar across an exit that has no pipe. Between tiles, the bars join up into walls.
    fn draw_wall(&mut self, exit: Exit) {
        let (node, wet) = (self.node(exit.junction), self.scene.is_wet(exit));
        let (distance, half_width) = if self.is_tiled() {
            (TILE_GAP / 2.0, (TILE_RADIUS + TILE_GAP / 2.0) * (PI / node.ports as f64).tan())
        } else {
            (STUB, 6.0)
        };
        let (end, across) = (self.outside(exit, distance), node.direction(exit.number).across());
        self.line(Layer::Wall, end - across * half_width, end + across * half_width);
        if wet || !self.is_tiled() {
            self.line(
                Layer::Pipe { wet },
                self.outside(exit, 0.0),
                self.outside(exit, distance - 2.0),
            );
        }
    }

    fn draw_valve(&mut self, junction: JunctionId) {
        let (maze, centre) = (self.scene.maze, self.node(junction).centre);
        let valve = maze.valve(junction);
        let is_marked = self.scene.is_source(junction) || maze.junctions.name(junction).is_some();
        if self.is_tiled() && valve.is_dead_end() && !is_marked {
            return;
        }
        self.outline(Layer::Valve { fixed: valve.max_spin == 1 && valve.period() > 1 }, junction);
        let Some(mut arms) = self.scene.arms(junction) else { return self.draw_channels(junction) };
        let mut wet = arms.iter().any(|&arm| self.scene.is_wet(arm));
        if arms.is_empty() {
            arms = maze.exits_of(junction).filter(|&exit| self.scene.has_water(exit)).collect();
            wet = !arms.is_empty();
        } else if let [a, b] = arms[..] {
            return self.add(Layer::Channel { wet }, self.channel(a, b));
        }
        if valve.is_dead_end() || arms.len() == 1 {
            self.add(Layer::DeadEnd { wet }, format_args!("M{centre}h0"));
        }
        if self.hexagons.is_some() && arms.len() > 2 {
            // Arms that all point to one side would leave a notch at the centre.
            self.circle(Layer::Channel { wet }, centre, 0.5);
        }
        for arm in arms {
            self.line(Layer::Channel { wet }, centre, self.outside(arm, 0.0));
        }
    }

    fn channel(&self, from: Exit, to: Exit) -> Curve {
        let inside =
            [from, to].map(|exit| self.outside(exit, -0.55 * self.node(exit.junction).radius));
        Curve::new(self.outside(from, 0.0), &inside, self.outside(to, 0.0))
    }

    /// Draws any valve at all: a curve for each pair of linked exits, with an arrow if it runs one way.
    fn draw_channels(&mut self, junction: JunctionId) {
        let channels = self.scene.channels(junction);
        for &[a, b] in &channels {
            let [forth, back] = [self.scene.feeds(a, b), self.scene.feeds(b, a)];
            let wet = (forth && self.scene.is_entered(a)) || (back && self.scene.is_entered(b));
            let curve = if forth { self.channel(a, b) } else { self.channel(b, a) };
            if channels.iter().any(|&[c, d]| c < a && a < d && d < b) {
                let gap = Curve::new(curve.at(0.36).0, &[curve.at(0.5).0], curve.at(0.64).0);
                self.add(Layer::Bridge, gap);
                self.add(Layer::Overpass { wet }, &curve);
            } else {
                self.add(Layer::Channel { wet }, &curve);
            }
            if forth != back {
                self.arrow(curve.at(0.6), 3.6);
            }
        }
        for exit in self.scene.maze.exits_of(junction) {
            if self.scene.feeds(exit, exit) {
                let (wet, at) = (self.scene.is_entered(exit), self.outside(exit, -6.0));
                self.add(Layer::DeadEnd { wet }, format_args!("M{at}h0"));
            }
        }
    }

    /// Names each junction, and numbers the exits of each disc.
    fn labels(&mut self) -> Group {
        let junctions = &self.scene.maze.junctions;
        let most = if self.is_tiled() { MOST_NUMBERED_TILES } else { MOST_NUMBERED_DISCS };
        let group = Group::new().set("stroke", PAPER).set("stroke-width", 3);
        let mut group = group.set("paint-order", "stroke").set("stroke-linejoin", "round");
        for junction in 0..junctions.len() {
            if junctions.len() > most && junctions.name(junction).is_none() {
                continue;
            }
            let (node, name) =
                (self.node(junction), self.scene.maze.junctions.name_or_number(junction));
            let (font, weight) = if self.is_tiled() { (9.0, 400) } else { (14.0, 700) };
            let half = Point::new(text_width(&name, font), font) * 0.5;
            let mut at = node.centre - Point::new(20.0, 20.0) + half;
            if self.hexagons.is_some() {
                at = node.centre - Point::new(0.0, 18.0);
            } else if !self.is_tiled() {
                for port in 0..node.ports {
                    let at = node.outside(port, 8.0) - node.direction(port).across() * 9.0;
                    let number = centred_label(at.x, at.y, 10.0, &port.to_string());
                    group.append(number.set("class", "exit"));
                }
                // The name stands between two exits, as near to the top right as can be.
                let gaps = Node { angle: node.angle + PI / node.ports as f64, ..node };
                let gaps = (0..node.ports).map(|gap| gaps.direction(gap));
                let side =
                    gaps.max_by_key(|side| (100.0 * (side.x - side.y)) as i32).unwrap_or_default();
                let beyond = Point::new(half.x * (2.0 * side.x).clamp(-1.0, 1.0), half.y * side.y);
                at = node.centre + side * (node.radius + 10.0) + beyond;
            }
            self.include([at - half, at + half]);
            let name = centred_label(at.x, at.y, font, &name).set("font-weight", weight);
            group.append(name.set("class", "junction"));
        }
        group
    }

    fn document(mut self) -> String {
        let (labels, summary, is_tiled) = (self.labels(), self.scene.summary(), self.is_tiled());
        let nodes = (0..self.scene.maze.junctions.len()).map(|junction| self.node(junction));
        let corners = nodes.flat_map(|node| {
            [-1.0, 1.0].map(|sign| node.centre + Point::new(sign, sign) * (node.radius + 13.0))
        });
        let (low, high) = Point::bounds(corners.chain(self.extent.into_iter().flatten()));
        let margin = Point::new(15.0, 15.0);
        let size = high - low + margin * 2.0;

        let mut caption = vec![summary.clone()];
        if is_tiled {
            let shown = KEY.iter().filter(|(layer, _)| self.paths.contains_key(layer));
            caption.push(shown.map(|(_, meaning)| meaning).join(", "));
            let exits = match self.hexagons {
                Some(_) => "exits 0 to 5: clockwise from the upper right",
                None => "exits 0 to 3: up, right, down, left",
            };
            caption.push(exits.to_owned());
            caption.retain(|line| !line.is_empty());
        }
        let font = (size.x / 60.0).max(13.0);
        // A puzzle and its answer must print at one size, so under tiles a long caption shrinks.
        let widest = caption.iter().map(|line| text_width(line, 1.0) + 2.0).fold(0.0, f64::max);
        let width = size.x.max(if is_tiled { PAGE[0] / 2.0 } else { widest * font });
        let height = size.y + (1.4 * caption.len() as f64 + 0.6) * font;
        let to_page = (PAGE[0] / width).min(PAGE[1] / height);
        let fills_page = is_tiled && to_page >= 0.5;
        let zoom = if fills_page { to_page } else { (LARGEST / width.max(height)).min(1.0) };

        let mut maze = Group::new().set("transform", format!("translate({})", margin - low));
        let nodes = (0..self.scene.maze.junctions.len()).map(|junction| self.node(junction));
        maze.assign("data-choices", Point::circles(nodes.map(|node| (node.centre, node.radius))));
        for (layer, data) in self.paths {
            maze.append(layer.path(is_tiled).set("d", data));
        }
        let mut document = canvas(width, height, &format!("A valve maze: {summary}"))
            .set("width", (width * zoom).ceil())
            .set("height", (height * zoom).ceil())
            .add(maze.add(labels));
        for (row, line) in caption.iter().enumerate() {
            let baseline = size.y + font * (1.0 + 1.4 * row as f64);
            document.append(label(font, baseline, font.min(width / widest), line));
        }
        document.to_string() + "\n"
    }
}
