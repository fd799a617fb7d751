//! A picture shows each valve's true shape, and pipes that can be followed.

use std::f64::consts::TAU;

use itertools::Itertools;
use puzzlesat::picture::{Network, Point, Port};
use puzzlesat::{Budget, Instance, Random, Solutions, Value};
use serde_json::json;

use super::generate;
use crate::common::read;
use crate::valves::random_mazes::mazes;

/// What an SVG of discs shows, read back from its coordinates.
struct Drawn {
    /// Each disc's centre and radius.
    discs: Vec<(Point, f64)>,
    /// The points that each stroke names.
    pipes: Vec<Vec<Point>>,
    channels: Vec<Vec<Point>>,
    /// The junctions' labels, and those of their exits.
    names: Vec<Point>,
    numbers: Vec<(usize, Point)>,
}

fn numbers_in(data: &str) -> Vec<f64> {
    let words = data.split(|letter: char| letter == ' ' || letter.is_alphabetic());
    words.filter_map(|word| word.parse().ok()).collect()
}

impl Drawn {
    fn new(maze: &Instance, spins: &[usize]) -> Self {
        let svg = maze.svg(Some(&json!({"spins": spins})), &Budget::default()).unwrap();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let all = |class: &'static str| {
            document.descendants().filter(move |node| node.attribute("class") == Some(class))
        };
        let strokes = |class| {
            let data = all(class).map(|path| path.attribute("d").unwrap());
            data.flat_map(|data| data.split('M').skip(1)).map(numbers_in)
        };
        let points =
            |numbers: Vec<f64>| numbers.chunks(2).map(|it| Point::new(it[0], it[1])).collect();
        let place = |text: roxmltree::Node| {
            let [x, y, size] =
                ["x", "y", "font-size"].map(|key| numbers_in(text.attribute(key).unwrap())[0]);
            Point::new(x, y - 0.35 * size)
        };
        let number = |text: roxmltree::Node| text.text().unwrap().trim().parse().unwrap();
        Self {
            discs: strokes("valve").map(|it| (Point::new(it[0] + it[2], it[1]), it[2])).collect(),
            pipes: strokes("pipe").map(points).collect(),
            channels: strokes("channel").map(points).collect(),
            names: all("junction").map(place).collect(),
            numbers: all("exit").map(|text| (number(text), place(text))).collect(),
        }
    }

    fn disc(&self, junction: usize) -> (Point, f64) {
        let distance = |disc: &&(Point, f64)| (disc.0 - self.names[junction]).length() as u64;
        *self.discs.iter().min_by_key(distance).unwrap()
    }

    /// Where pipes meet a junction's rim, by the number that stands nearest to each.
    fn exits(&self, junction: usize) -> Vec<Point> {
        let (centre, radius) = self.disc(junction);
        let ends = self.pipes.iter().flat_map(|pipe| [pipe[0], pipe[pipe.len() - 1]]);
        let on_rim = ends.filter(|&end| ((end - centre).length() - radius).abs() < 0.3);
        let number = |end: Point| {
            self.numbers.iter().min_by_key(|it| (100.0 * (it.1 - end).length()) as u64).unwrap().0
        };
        let numbered = on_rim.map(|end| (number(end), end)).sorted_by_key(|it| it.0).collect_vec();
        assert!(numbered.iter().map(|it| it.0).eq(0..numbered.len()), "{numbered:?}");
        numbered.into_iter().map(|it| it.1).collect()
    }
}

fn joins(strokes: &[Vec<Point>], a: Point, b: Point) -> bool {
    let runs = |stroke: &[Point], from: Point, to: Point| {
        (stroke[0] - from).length() < 0.3 && (stroke[stroke.len() - 1] - to).length() < 0.3
    };
    strokes.iter().any(|stroke| runs(stroke, a, b) || runs(stroke, b, a))
}

fn assert_is_drawn_true(maze: &Instance, random: &mut Random) {
    let json: Value = maze.to_json().unwrap();
    let values = maze.choice_names().unwrap().values;
    let spins = values.iter().map(|&count| random.below(count as usize)).collect_vec();
    let drawn = Drawn::new(maze, &spins);
    let exits = (0..spins.len()).map(|junction| drawn.exits(junction)).collect_vec();
    for (junction, exits) in exits.iter().enumerate() {
        let connections: Vec<Vec<i64>> =
            serde_json::from_value(json["junctions"][junction]["connections"].clone()).unwrap();
        let (count, (centre, radius)) = (connections.len(), drawn.disc(junction));
        assert_eq!(exits.len(), count, "{json}");
        let feeds = |from: usize, to: usize| {
            let mut offsets = connections[(from + spins[junction]) % count].iter();
            offsets.any(|offset| (from as i64 + offset).rem_euclid(count as i64) == to as i64)
        };
        for (a, b) in (0..count).cartesian_product(0..count).filter(|(a, b)| a < b) {
            let clockwise = (exits[a] - centre).angle() + TAU * (b - a) as f64 / count as f64;
            let expected = centre + Point::towards(clockwise) * radius;
            assert!((exits[b] - expected).length() < 0.5, "{json}");
            let by_centre = [a, b].iter().all(|&exit| joins(&drawn.channels, exits[exit], centre));
            let is_joined = by_centre || joins(&drawn.channels, exits[a], exits[b]);
            // Water that enters a dead end is drawn as far as its centre.
            let is_dead_end = connections.iter().all(Vec::is_empty);
            assert!(is_dead_end || is_joined == (feeds(a, b) || feeds(b, a)), "{junction}: {json}");
        }
    }
    for key in ["pipes", "one_way"].into_iter().filter(|key| json[key].is_array()) {
        let pipes: Vec<[Port; 2]> = serde_json::from_value(json[key].clone()).unwrap();
        for [a, b] in pipes {
            assert!(joins(&drawn.pipes, exits[a.0][a.1], exits[b.0][b.1]), "{json}");
        }
    }
}

#[test]
fn exits_are_evenly_spaced_clockwise_and_numbered() {
    let mut random = Random::new(1);
    for maze in mazes(9, 60).map(|maze| read(&maze.text())) {
        if !maze.svg(None, &Budget::default()).unwrap().contains("exits 0 to 3") {
            assert_is_drawn_true(&maze, &mut random);
        }
    }
}

#[test]
fn the_border_of_a_grid_keeps_its_valves_shapes() {
    assert_is_drawn_true(&generate(&[4, 3], 2, Solutions::Some), &mut Random::new(1));
}

#[test]
fn tiles_whose_exits_run_counterclockwise_are_drawn_as_discs() {
    let elbow = |x: u32, y: u32| json!({"connections": [[1], [-1], [], []], "at": [x, y]});
    let maze = json!({"junctions": [elbow(0, 0), elbow(1, 0), elbow(0, 1)], "source": [0, 0],
        "pipes": [[[0, 1], [1, 3]], [[0, 0], [2, 0]]], "sprinklers": [[[0, 1], [1, 3]]]});
    assert_is_drawn_true(&read(&maze.to_string()), &mut Random::new(1));
}

/// The links of a ring around a hub, with one link of the ring doubled, in a random order.
fn wheel(spokes: usize, random: &mut Random) -> (Vec<usize>, Vec<[Port; 2]>) {
    let mut ports = [vec![3; spokes], vec![spokes]].concat();
    let mut links = vec![[(0, 3), (1, 3)]];
    for node in 0..spokes {
        links.push([(spokes, node), (node, 1)]);
        links.push([(node, 0), ((node + 1) % spokes, 2)]);
    }
    (ports[0], ports[1]) = (4, 4);
    random.shuffle(&mut links);
    (ports, links)
}

#[test]
fn links_of_a_planar_network_keep_clear_of_discs_and_of_each_other() {
    for spokes in 3..=7 {
        let (ports, links) = wheel(spokes, &mut Random::new(spokes as u64));
        let (count, unplaced) = (links.len(), vec![None; ports.len()]);
        let network = Network::new(&ports, &unplaced, links, &Budget::default()).unwrap();
        let ways =
            (0..count).map(|it| network.link(it).curve.points(3.0).collect_vec()).collect_vec();
        for (index, way) in ways.iter().enumerate() {
            for &point in way {
                let mut nodes = network.nodes().iter();
                assert!(nodes.all(|node| (point - node.centre).length() > node.radius - 0.1));
                let mut earlier = ways[..index].iter().flatten();
                assert!(earlier.all(|&other| (point - other).length() > 6.0), "{spokes} spokes");
            }
        }
    }
}

#[test]
fn discs_never_overlap() {
    for positions in [[None; 40], [Some([1.0, 1.0]); 40]] {
        let network = Network::new(&[3; 40], &positions, Vec::new(), &Budget::default()).unwrap();
        for (a, b) in network.nodes().iter().cartesian_product(network.nodes()) {
            assert!(std::ptr::eq(a, b) || (a.centre - b.centre).length() > 3.0 * a.radius);
        }
    }
}
