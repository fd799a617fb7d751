//! What can be drawn over a map in place of one route.

use std::fmt::Write;

use svg::node::element::{Circle, Group, Path};

use super::canvas::{GOOD, INK, PAPER, rounded};
use super::sketch::Sketch;
use crate::grid::Cell;

const OWN: &str = "#7048e8";

/// Several routes on one map.
#[derive(Clone, Copy)]
pub(crate) enum Overlay<'a> {
    /// The cells that lie on some best route.
    Cells(&'a [Cell]),
    /// Two paths that part after so many `shared` moves.
    Fork { own: &'a [Cell], best: &'a [Cell], shared: usize },
}

impl Overlay<'_> {
    /// What it shows, to follow a title.
    pub fn caption(&self) -> String {
        match self {
            Self::Cells([]) => "there is no route".into(),
            Self::Cells([_]) => "1 cell lies on a best route".into(),
            Self::Cells(cells) => format!("{} cells lie on a best route", cells.len()),
            Self::Fork { shared, .. } => {
                format!("the violet route leaves the best, green, at move {}", shared + 1)
            }
        }
    }

    /// The drawing, in which a cell is `unit` pixels wide, with its centre at its coordinates.
    /// Marked cells get the colour `mark`.
    pub fn draw(&self, unit: f64, mark: &str) -> Group {
        match *self {
            Self::Cells(cells) => {
                let mut squares = String::new();
                for cell in cells {
                    let _ = write!(squares, "M{} {}m-.5-.5h1v1h-1z", cell.column, cell.row);
                }
                Group::new().add(Path::new().set("d", squares).set("fill", mark))
            }
            Self::Fork { own, best, shared } => fork(own, best, shared, unit),
        }
    }
}

/// The lines run on either side of the cells' centres, so that neither hides the other or a digit.
fn fork(own: &[Cell], best: &[Cell], shared: usize, unit: f64) -> Group {
    let thickness = (2.5 / unit).max(0.12);
    let aside = (0.7 * thickness).max(0.28);
    let line = |path: &[Cell], colour: &str, thickness: f64, aside: f64| {
        Path::new()
            .set("d", Sketch(path).svg_path())
            .set("stroke", colour)
            .set("stroke-width", rounded(thickness))
            .set("transform", format!("translate({0} {0})", rounded(aside)))
    };
    let ring = |colour: &str, thickness: f64| {
        Circle::new()
            .set("cx", own[shared].column)
            .set("cy", own[shared].row)
            .set("r", rounded((11.0 / unit).max(0.62)))
            .set("stroke", colour)
            .set("stroke-width", rounded(thickness))
    };
    Group::new()
        .set("fill", "none")
        .set("stroke-linecap", "round")
        .set("stroke-linejoin", "round")
        .add(line(own, PAPER, 1.7 * thickness, -aside))
        .add(line(best, PAPER, 1.7 * thickness, aside))
        .add(line(own, OWN, thickness, -aside))
        .add(line(best, GOOD, thickness, aside))
        .add(ring(PAPER, 1.4 * thickness))
        .add(ring(INK, 0.7 * thickness))
}
