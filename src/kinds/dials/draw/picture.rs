//! The stack seen from above with its sums around it, and beside it each dial on its own.

use std::f64::consts::TAU;

use svg::Node;
use svg::node::element::{Circle, Group, Path};

use super::labels::{dial_name, digits};
use crate::kinds::dials::check;
use crate::kinds::dials::dial::Number;
use crate::kinds::dials::stack::{Setting, Stack};
use crate::picture::{BAD, FAINT, GOOD, INK, PAPER, Point, canvas, centred_label, label, rounded};
use crate::{Error, Result};

const MARGIN: f64 = 24.0;
const TITLE_HEIGHT: f64 = 36.0;
const CAPTION_HEIGHT: f64 = 26.0;
const LETTER: f64 = 16.0;
/// The side of the square for the stack; all else is scaled to it.
const SIDE: f64 = 560.0;
const MOST_PLACES: usize = 20_000;

/// The measures of a disc around the origin, with column 0 at twelve o'clock.
struct Disc {
    columns: usize,
    hub: f64,
    ring_width: f64,
}

impl Disc {
    fn new(columns: usize, digits: usize) -> Self {
        let ring_width = LETTER * (1.2 + 0.6 * digits.max(2) as f64);
        // The innermost ring needs room for all its numbers.
        let hub = (0.8 * ring_width * columns as f64 / TAU - ring_width / 2.0).max(ring_width);
        Self { columns, hub, ring_width }
    }

    fn radius(&self, ring: f64) -> f64 {
        self.hub + ring * self.ring_width
    }

    fn point(&self, ring: f64, column: f64) -> (f64, f64) {
        let (sine, cosine) = (TAU * column / self.columns as f64).sin_cos();
        (rounded(self.radius(ring) * sine), rounded(-self.radius(ring) * cosine))
    }

    /// Each edge is two arcs, because one cannot go all the way round a single column.
    fn place(&self, ring: usize, column: usize, fill: &str) -> Path {
        let (inner, outer, column) = (ring as f64, ring as f64 + 1.0, column as f64);
        let to = |ring: f64, offset: f64| {
            let (x, y) = self.point(ring, column + offset);
            format!("{x} {y}")
        };
        let edge = |ring: f64, end: f64| {
            let arc = format!(
                "A{radius} {radius} 0 0 {}",
                u8::from(end > 0.0),
                radius = rounded(self.radius(ring))
            );
            format!("{}{arc} {}{arc} {}", to(ring, -end), to(ring, 0.0), to(ring, end))
        };
        Path::new()
            .set("d", format!("M{}L{}Z", edge(outer, 0.5), edge(inner, -0.5)))
            .set("fill", fill)
    }

    fn number(&self, ring: f64, column: usize, number: Number) -> svg::node::element::Text {
        let (x, y) = self.point(ring + 0.5, column as f64);
        centred_label(x, y, LETTER, &number.to_string())
    }

    /// `showing` gives the colour and number of a place, or nothing for a hole.
    fn draw(
        &self,
        rings: usize,
        showing: impl Fn(usize, usize) -> Option<(String, Number)>,
    ) -> Group {
        let mut places = Group::new().set("stroke", PAPER).set("stroke-width", 1.5);
        let mut numbers = Group::new();
        for (ring, column) in itertools::iproduct!(0..rings, 0..self.columns) {
            if let Some((fill, number)) = showing(ring, column) {
                places.append(self.place(ring, column, &fill));
                numbers.append(self.number(ring as f64, column, number));
            }
        }
        let outline = |ring: f64| {
            Circle::new()
                .set("r", rounded(self.radius(ring)))
                .set("fill", "none")
                .set("stroke", FAINT)
        };
        Group::new().add(places).add(outline(0.0)).add(outline(rings as f64)).add(numbers)
    }
}

/// Hues far enough apart to tell neighbours, pale enough for dark numbers.
fn colour(dial: usize) -> String {
    format!("hsl({}, 68%, 80%)", (38 + 67 * dial) % 360)
}

fn placed(group: Group, x: f64, y: f64, scale: f64) -> Group {
    group.set("transform", format!("translate({} {}) scale({scale:.4})", rounded(x), rounded(y)))
}

pub(in crate::kinds::dials) fn picture(stack: &Stack, setting: Option<&Setting>) -> Result<String> {
    let (dials, places) = (stack.dials.len(), stack.rings * stack.columns);
    if places > MOST_PLACES {
        return Err(Error::limit(format!(
            "{places} places are over the limit of {MOST_PLACES} for a picture"
        )));
    }
    let turns = setting
        .and_then(|setting| check::turns(stack, setting).ok())
        .unwrap_or_else(|| vec![0; dials]);
    let sums = check::sums(&check::table(stack, &turns));
    let right = sums.iter().filter(|&&sum| sum == stack.target).count();
    let title = format!("Dials: {right} of {} columns sum to {}", stack.columns, stack.target);

    let singles = if places * dials <= MOST_PLACES { dials } else { 0 };
    let across = (singles as f64).sqrt().ceil().max(2.0) as usize;
    let side = (SIDE / across as f64).clamp(150.0, 200.0);
    let (left, top) = (2.0 * MARGIN + SIDE, MARGIN + TITLE_HEIGHT);
    let singles_height = singles.div_ceil(across) as f64 * (side + CAPTION_HEIGHT);
    let height = SIDE.max(singles_height);
    let mut document =
        canvas(left + singles.min(across) as f64 * side + MARGIN, top + height + MARGIN, &title)
            .add(label(MARGIN, MARGIN + 12.0, 18.0, &title).set("font-weight", 600));

    let disc = Disc::new(stack.columns, digits(stack));
    let mut whole = disc.draw(stack.rings, |ring, column| {
        check::topmost(stack, &turns, ring, column).map(|(dial, number)| (colour(dial), number))
    });
    for (column, &sum) in sums.iter().enumerate() {
        let fill = if sum == stack.target { GOOD } else { BAD };
        whole.append(
            disc.number(stack.rings as f64, column, sum).set("fill", fill).set("font-weight", 700),
        );
    }
    whole.append(
        centred_label(0.0, 0.0, disc.ring_width * 0.7, &stack.target.to_string())
            .set("fill", INK)
            .set("font-weight", 700),
    );
    let scale = SIDE / 2.0 / disc.radius(stack.rings as f64 + 1.0);
    document.append(placed(whole, MARGIN + SIDE / 2.0, top + height / 2.0, scale));

    let mut choices = Vec::new();
    for (index, (dial, &turn)) in stack.dials.iter().zip(&turns).enumerate().take(singles) {
        let x = left + ((index % across) as f64 + 0.5) * side;
        let y = top
            + (height - singles_height) / 2.0
            + (index / across) as f64 * (side + CAPTION_HEIGHT)
            + side / 2.0;
        choices.push((Point::new(x, y), side / 2.0 - 3.0));
        let rings = dial.rings.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let single = disc.draw(rings, |ring, column| {
            dial.turned(turn, ring, column).map(|number| (colour(index), number))
        });
        document.append(placed(single, x, y, (side / 2.0 - 5.0) / disc.radius(stack.rings as f64)));
        document.append(centred_label(
            x,
            y + side / 2.0 + 7.0,
            12.0,
            &format!("{}, turn {turn}", dial_name(stack, index)),
        ));
    }
    Ok(document.set("data-choices", Point::circles(choices.into_iter())).to_string())
}
