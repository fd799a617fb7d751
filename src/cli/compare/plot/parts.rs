//! What both plots are made of: the legend, marks and logarithmic axes.

use std::ops::RangeInclusive;

use itertools::Itertools;
use puzzlesat::compare::{Contender, Row};
use puzzlesat::picture::{FAINT, GOOD, INK, ROUTE, WATER, canvas, label, rounded};
use puzzlesat::plain;
use svg::node::element::{Line, Path, Title};
use svg::{Document, Node};

use crate::cli::console;

pub const LINE_HEIGHT: f64 = 24.0;
pub const MARGIN: f64 = 20.0;
pub const FONT: f64 = 13.0;
pub const LETTER_WIDTH: f64 = 7.2;

/// Shape and colour both differ, so that the plot survives grey print.
const CIRCLE: &str = "m-5,0a5,5 0 1 0 10,0a5,5 0 1 0-10,0";
const SAT_SHAPES: [&str; 5] = [
    "m-4.5,-4.5h9v9h-9z",
    "m0,-6l6,11h-12z",
    "m0,-6l6,6l-6,6l-6,-6z",
    "m0,6l6,-11h-12z",
    "m-2,-6h4v4h4v4h-4v4h-4v-4h-4v-4h4z",
];
const SAT_COLOURS: [&str; 6] = [WATER, "#7048e8", GOOD, "#c2255c", INK, "#0c8599"];

#[derive(Clone, Copy)]
pub struct Legend<'a>(pub &'a [Contender]);

impl Legend<'_> {
    /// Where the title and the legend end.
    pub fn bottom(self) -> f64 {
        2.0 * MARGIN + LINE_HEIGHT * (1 + self.0.len()) as f64
    }

    /// A picture with the title and the legend on it.
    pub fn picture(self, width: f64, height: f64, title: &str) -> Document {
        let letters = self.0.iter().map(|contender| contender.to_string().chars().count()).max();
        let own_width = 3.0 * MARGIN + LETTER_WIDTH * letters.unwrap_or(0) as f64;
        let mut picture = canvas(width.max(own_width), height, title);
        picture.append(label(MARGIN, MARGIN + FONT, FONT + 3.0, title).set("font-weight", "bold"));
        for (contender, line) in self.0.iter().zip(1..) {
            let y = MARGIN + FONT + LINE_HEIGHT * f64::from(line);
            picture.append(self.shape(contender, MARGIN + 6.0, y - 4.5));
            picture.append(label(MARGIN + 20.0, y, FONT, &contender.to_string()));
        }
        picture
    }

    pub fn place(self, contender: &Contender) -> usize {
        self.0.iter().position(|other| other == contender).unwrap_or(0)
    }

    pub fn colour(self, contender: &Contender) -> &'static str {
        match contender {
            Contender::Search => ROUTE,
            _ => SAT_COLOURS[self.place(contender) % SAT_COLOURS.len()],
        }
    }

    fn shape(self, contender: &Contender, x: f64, y: f64) -> Path {
        let shape = match contender {
            Contender::Search => CIRCLE,
            _ => SAT_SHAPES[self.place(contender) % SAT_SHAPES.len()],
        };
        let path = Path::new().set("d", format!("M{},{}{shape}", rounded(x), rounded(y)));
        path.set("fill", self.colour(contender)).set("stroke", self.colour(contender))
    }

    /// A row's mark, which is hollow if it has no answer, and tells of it under the pointer.
    pub fn mark(self, row: &Row, x: f64, y: f64) -> Path {
        let note = row.mark().map_or_else(|| console::time(row.report.stats.seconds), Into::into);
        let title = Title::new(format!("{}, {}: {note}", plain(&row.file), row.contender));
        let shape = self.shape(&row.contender, x, y).add(title);
        if row.failure.is_some() { shape.set("fill-opacity", 0) } else { shape }
    }
}

/// Maps the logarithms of values to a stretch of the picture.
pub struct LogAxis {
    pub powers: RangeInclusive<f64>,
    pub from: f64,
    pub to: f64,
}

impl LogAxis {
    /// Whole decades around the times of the rows.
    pub fn of_times<'a>(rows: impl Iterator<Item = &'a Row>, from: f64, to: f64) -> Self {
        let powers = rows.filter_map(Row::seconds).map(power_of);
        let (least, most) = powers.minmax().into_option().unwrap_or((-3.0, 0.0));
        Self { powers: least.floor()..=most.floor() + 1.0, from, to }
    }

    pub fn place(&self, value: f64) -> f64 {
        let (least, most) = (self.powers.start(), self.powers.end());
        rounded(self.from + (self.to - self.from) * (power_of(value) - least) / (most - least))
    }

    /// The place and the name of each power of ten, taken as a time.
    pub fn times(&self) -> impl Iterator<Item = (f64, String)> {
        (*self.powers.start() as i32..=*self.powers.end() as i32).map(|power| {
            let (unit, base) = match power {
                ..-3 => ("µs", -6),
                -3..0 => ("ms", -3),
                _ => ("s", 0),
            };
            (self.place(10f64.powi(power)), format!("{} {unit}", 10f64.powi(power - base)))
        })
    }
}

fn power_of(value: f64) -> f64 {
    value.max(1e-7).log10()
}

pub fn grid_line([x1, x2]: [f64; 2], [y1, y2]: [f64; 2]) -> Line {
    let line = Line::new().set("x1", x1).set("x2", x2).set("y1", y1).set("y2", y2);
    line.set("stroke", FAINT).set("stroke-width", 0.7)
}
