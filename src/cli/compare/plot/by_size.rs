//! Time against size on logarithmic axes: a curve for each method, and a panel for each kind of
//! puzzle, since cells and pairs are not the same measure.

use itertools::Itertools;
use puzzlesat::compare::{Contender, Row};
use puzzlesat::picture::{centred_label, label};
use svg::node::element::{Group, Polyline, Rectangle, Text};
use svg::{Document, Node};

use super::parts::{FONT, LINE_HEIGHT, Legend, LogAxis, MARGIN, grid_line};
use crate::cli::console;

const LEFT: f64 = 96.0;
const RIGHT: f64 = 736.0;
const AXIS_HEIGHT: f64 = 320.0;
/// Each method has a lane of this height above the times, for its rows without an answer.
const LANE: f64 = 15.0;

/// A row and its puzzle's size.
type Point<'a> = (u64, &'a Row);

pub fn draw(rows: &[Row], legend: Legend) -> Document {
    let points = rows.iter().filter_map(|row| Some((row.size?.max(1), row)));
    let points = points.sorted_by_key(|&(size, row)| (&row.report.puzzle, size)).collect_vec();
    let mut bottom = legend.bottom();
    let mut panels = Group::new();
    for points in points.chunk_by(|a, b| a.1.report.puzzle == b.1.report.puzzle) {
        let panel = Panel::new(points, legend, bottom);
        panel.draw(&mut panels);
        bottom = panel.times.from + 3.0 * LINE_HEIGHT;
    }
    let title = "Time to solve against size, on logarithmic scales";
    legend.picture(RIGHT + 2.0 * MARGIN, bottom, title).add(panels)
}

struct Panel<'a> {
    /// Of one kind of puzzle, by size.
    points: &'a [Point<'a>],
    legend: Legend<'a>,
    /// The methods that have a lane.
    unfinished: Vec<&'a Contender>,
    top: f64,
    sizes: LogAxis,
    times: LogAxis,
}

impl<'a> Panel<'a> {
    fn new(points: &'a [Point], legend: Legend<'a>, heading: f64) -> Self {
        let rows = points.iter().map(|point| point.1);
        let fails = |method: &&Contender| {
            rows.clone().any(|row| row.contender == **method && row.failure.is_some())
        };
        let unfinished = legend.0.iter().filter(fails).collect_vec();
        let top = heading + LINE_HEIGHT;
        let ceiling =
            top + if unfinished.is_empty() { 0.0 } else { LANE * (1 + unfinished.len()) as f64 };
        let times = LogAxis::of_times(rows, ceiling + AXIS_HEIGHT, ceiling);

        let [least, most] = [0, points.len() - 1].map(|index| (points[index].0 as f64).log10());
        let room = if least < most { (most - least) / 20.0 } else { 0.5 };
        let sizes = LogAxis { powers: least - room..=most + room, from: LEFT, to: RIGHT };
        Self { points, legend, unfinished, top, sizes, times }
    }

    fn draw(&self, picture: &mut Group) {
        let rules = self.points.iter().map(|point| point.1.rules()).all_equal_value();
        let puzzle = &self.points[0].1.report.puzzle;
        let heading = [Some(puzzle.clone()), rules.ok().flatten()].into_iter().flatten().join(", ");
        picture
            .append(label(LEFT, self.top - 10.0, FONT + 1.0, &heading).set("font-weight", "bold"));
        self.draw_axes(picture);
        self.legend.0.iter().for_each(|method| self.draw_curve(picture, method));
        for &(size, row) in self.points {
            let [x, y] = self.place(size, &row.contender, row.seconds());
            picture.append(self.legend.mark(row, x, y));
        }
    }

    fn draw_axes(&self, picture: &mut Group) {
        let bottom = self.times.from;
        for (y, name) in self.times.times() {
            picture.append(grid_line([LEFT, RIGHT], [y, y]));
            picture.append(left_of_axis(y, &name));
        }
        for size in self.size_ticks() {
            let x = self.sizes.place(size as f64);
            picture.append(grid_line([x, x], [self.top, bottom]));
            picture.append(centred_label(x, bottom + FONT, FONT - 1.0, &console::grouped(size)));
        }
        picture.append(centred_label((LEFT + RIGHT) / 2.0, bottom + 2.5 * FONT, FONT, "size"));
        let marks = self.points.iter().filter_map(|point| point.1.mark()).unique().collect_vec();
        if let [first, others @ ..] = &marks[..] {
            let height = LANE * self.unfinished.len() as f64;
            let band = Rectangle::new().set("x", LEFT).set("y", self.top).set("opacity", 0.06);
            picture.append(band.set("width", RIGHT - LEFT).set("height", height));
            let name = if others.is_empty() { first } else { "unfinished" };
            picture.append(left_of_axis(self.top + height / 2.0, name));
        }
    }

    /// The roundest numbers of which the axis holds at least three, or else the sizes themselves.
    fn size_ticks(&self) -> Vec<u64> {
        let steps: [&[u64]; 3] = [&[1], &[1, 2, 5], &[1, 2, 3, 4, 5, 6, 7, 8, 9]];
        let ticks = |steps: &[u64]| {
            let sizes =
                (0..18).cartesian_product(steps).map(|(power, step)| step * 10u64.pow(power));
            sizes.filter(|&size| self.sizes.powers.contains(&(size as f64).log10())).collect_vec()
        };
        let own = || self.points.iter().map(|point| point.0).dedup().collect();
        steps.into_iter().map(ticks).find(|ticks| ticks.len() >= 3).unwrap_or_else(own)
    }

    /// Through the median at each size, in which a row without an answer counts as the slowest.
    /// It is dashed where it leaves the times that were measured.
    fn draw_curve(&self, picture: &mut Group, method: &Contender) {
        let own = self.points.iter().filter(|point| point.1.contender == *method).collect_vec();
        let medians = own.chunk_by(|a, b| a.0 == b.0).map(|alike| {
            let times = alike.iter().filter_map(|point| point.1.seconds());
            let median = times.sorted_by(f64::total_cmp).nth(alike.len() / 2);
            (self.place(alike[0].0, method, median), median.is_some())
        });
        let pieces = medians.tuple_windows().collect_vec();
        let is_measured = |piece: &((_, bool), (_, bool))| piece.0.1 && piece.1.1;
        for stretch in pieces.chunk_by(|a, b| is_measured(a) == is_measured(b)) {
            let corners = [stretch[0].0.0].into_iter().chain(stretch.iter().map(|piece| piece.1.0));
            let line = Polyline::new()
                .set("points", corners.map(|[x, y]| format!("{x},{y}")).join(" "))
                .set("fill", "none")
                .set("stroke", self.legend.colour(method));
            picture.append(match is_measured(&stretch[0]) {
                true => line.set("stroke-width", 2),
                false => line.set("stroke-dasharray", "3 4"),
            });
        }
    }

    fn place(&self, size: u64, method: &Contender, seconds: Option<f64>) -> [f64; 2] {
        let lane = self.unfinished.iter().position(|other| *other == method).unwrap_or(0);
        let in_lane = self.top + LANE * (lane as f64 + 0.5);
        [self.sizes.place(size as f64), seconds.map_or(in_lane, |time| self.times.place(time))]
    }
}

fn left_of_axis(y: f64, text: &str) -> Text {
    centred_label(LEFT - 8.0, y, FONT - 1.0, text).set("text-anchor", "end")
}
