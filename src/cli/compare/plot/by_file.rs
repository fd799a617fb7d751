//! Time against file: a line for each file, a mark for each method, on a logarithmic axis.

use itertools::Itertools;
use puzzlesat::compare::Row;
use puzzlesat::picture::{centred_label, label, rounded};
use svg::node::element::Rectangle;
use svg::{Document, Node};

use super::parts::{FONT, LETTER_WIDTH, LINE_HEIGHT, Legend, LogAxis, MARGIN, grid_line};

const AXIS_WIDTH: f64 = 620.0;
const MARK_SPACING: f64 = 16.0;

/// The names without the folders that they all share.
fn short_names<'a>(files: &[&'a [Row]]) -> Vec<&'a str> {
    let names = files.iter().map(|rows| rows[0].file.as_str());
    let first = names.clone().next().unwrap_or_default();
    let folders = first.rmatch_indices(['/', '\\']).map(|(end, _)| &first[..=end]);
    let shared =
        folders.into_iter().find(|folder| names.clone().all(|name| name.starts_with(folder)));
    names.map(|name| &name[shared.map_or(0, str::len)..]).collect()
}

pub fn draw(rows: &[Row], legend: Legend) -> Document {
    let files = rows.chunk_by(|a, b| a.file == b.file).collect_vec();
    let names = short_names(&files);
    let left = 2.0 * MARGIN
        + LETTER_WIDTH * names.iter().map(|name| name.chars().count()).max().unwrap_or(0) as f64;
    let axis = LogAxis::of_times(rows.iter(), left, left + AXIS_WIDTH);
    let unfinished = axis.to + 2.0 * MARGIN;
    let top = legend.bottom();
    let bottom = top + LINE_HEIGHT * files.len() as f64;
    let width = unfinished + (MARK_SPACING * legend.0.len() as f64).max(60.0) + MARGIN;

    let title = "Time to solve, on a logarithmic scale";
    let mut picture = legend.picture(width, bottom + 2.0 * MARGIN, title);
    for line in (0..files.len()).step_by(2) {
        let stripe = Rectangle::new().set("x", MARGIN).set("y", top + LINE_HEIGHT * line as f64);
        let stripe = stripe.set("width", rounded(width - 2.0 * MARGIN)).set("height", LINE_HEIGHT);
        picture.append(stripe.set("opacity", 0.04));
    }
    for (x, name) in axis.times() {
        picture.append(grid_line([x, x], [top, bottom]));
        picture.append(centred_label(x, bottom + FONT, FONT - 1.0, &name));
    }
    if rows.iter().any(|row| row.failure.is_some()) {
        picture.append(label(unfinished - 6.0, bottom + FONT + 4.2, FONT - 1.0, "unfinished"));
    }
    for (line, (rows, name)) in files.iter().zip(names).enumerate() {
        let y = top + LINE_HEIGHT * (line as f64 + 0.5);
        picture.append(label(MARGIN + 4.0, y + 4.5, FONT, name));
        for row in *rows {
            let beside = unfinished + MARK_SPACING * legend.place(&row.contender) as f64;
            picture.append(legend.mark(
                row,
                row.seconds().map_or(beside, |time| axis.place(time)),
                y,
            ));
        }
    }
    picture
}
