//! Time against instance: a line for each file, a mark for each method, on a logarithmic axis.

use itertools::Itertools;
use puzzlesat::canvas::{FAINT, INK, ROUTE, WATER, canvas, centred_label, label, rounded};
use svg::Node;
use svg::node::element::{Line, Path, Rectangle, Title};

use super::row::{Contender, Row};
use crate::cli::console;

const AXIS_WIDTH: f64 = 620.0;
const LINE_HEIGHT: f64 = 24.0;
const MARGIN: f64 = 20.0;
const FONT: f64 = 13.0;
const LETTER_WIDTH: f64 = 7.2;
const MARK_SPACING: f64 = 16.0;

/// Shape and colour both differ, so that the plot survives grey print. Search comes first.
const MARKS: [(&str, &str); 6] = [
    ("m-5,0a5,5 0 1 0 10,0a5,5 0 1 0-10,0", ROUTE),
    ("m-4.5,-4.5h9v9h-9z", WATER),
    ("m0,-6l6,11h-12z", "#7048e8"),
    ("m0,-6l6,6l-6,6l-6,-6z", "#2b8a3e"),
    ("m0,6l6,-11h-12z", "#c2255c"),
    ("m-2,-6h4v4h4v4h-4v4h-4v-4h-4v-4h4z", INK),
];

fn mark(contenders: &[Contender], contender: &Contender, x: f64, y: f64) -> Path {
    let place = contenders.iter().position(|other| other == contender).unwrap_or(0);
    let (shape, colour) =
        MARKS[if *contender == Contender::Search { 0 } else { 1 + place % (MARKS.len() - 1) }];
    Path::new()
        .set("d", format!("M{},{}{shape}", rounded(x), rounded(y)))
        .set("fill", colour)
        .set("stroke", colour)
}

fn decade_name(power: i32) -> String {
    let (unit, base) = match power {
        ..-3 => ("µs", -6),
        -3..0 => ("ms", -3),
        _ => ("s", 0),
    };
    format!("{} {unit}", 10f64.powi(power - base))
}

/// The names without the folders that they all share.
fn short_names<'a>(files: &[&'a [Row]]) -> Vec<&'a str> {
    let names = files.iter().map(|rows| rows[0].file.as_str());
    let first = names.clone().next().unwrap_or_default();
    let folders = first.rmatch_indices(['/', '\\']).map(|(end, _)| &first[..=end]);
    let shared =
        folders.into_iter().find(|folder| names.clone().all(|name| name.starts_with(folder)));
    names.map(|name| &name[shared.map_or(0, str::len)..]).collect()
}

pub fn svg(rows: &[Row], contenders: &[Contender]) -> String {
    let files = rows.chunks(contenders.len()).collect_vec();
    let names = short_names(&files);
    let powers = rows.iter().filter_map(Row::seconds).map(|seconds| seconds.max(1e-7).log10());
    let (least, most) = powers.minmax().into_option().unwrap_or((-3.0, 0.0));
    let (least, most) = (least.floor() as i32, most.floor() as i32 + 1);

    let left = 2.0 * MARGIN
        + LETTER_WIDTH * names.iter().map(|name| name.chars().count()).max().unwrap_or(0) as f64;
    let unfinished = left + AXIS_WIDTH + 2.0 * MARGIN;
    let top = 2.0 * MARGIN + LINE_HEIGHT * (1 + contenders.len()) as f64;
    let bottom = top + LINE_HEIGHT * files.len() as f64;
    let width = unfinished + (MARK_SPACING * contenders.len() as f64).max(60.0) + MARGIN;
    let x_of =
        |power: f64| left + AXIS_WIDTH * (power - f64::from(least)) / f64::from(most - least);

    let title = "Time to solve, on a logarithmic scale";
    let mut picture = canvas(width, bottom + 2.0 * MARGIN, title);
    picture.append(label(MARGIN, MARGIN + FONT, FONT + 3.0, title).set("font-weight", "bold"));
    for (contender, line) in contenders.iter().zip(1..) {
        let y = MARGIN + FONT + LINE_HEIGHT * f64::from(line);
        picture.append(mark(contenders, contender, MARGIN + 6.0, y - 4.5));
        picture.append(label(MARGIN + 20.0, y, FONT, &contender.to_string()));
    }
    for line in (0..files.len()).step_by(2) {
        let stripe = Rectangle::new().set("x", MARGIN).set("y", top + LINE_HEIGHT * line as f64);
        picture.append(
            stripe
                .set("width", rounded(width - 2.0 * MARGIN))
                .set("height", LINE_HEIGHT)
                .set("opacity", 0.04),
        );
    }
    for power in least..=most {
        let x = rounded(x_of(power.into()));
        let line = Line::new().set("x1", x).set("x2", x).set("y1", top).set("y2", bottom);
        picture.append(line.set("stroke", FAINT).set("stroke-width", 0.7));
        picture.append(centred_label(x, bottom + FONT, FONT - 1.0, &decade_name(power)));
    }
    if rows.iter().any(|row| row.outcome.is_err()) {
        picture.append(label(unfinished - 6.0, bottom + FONT + 4.2, FONT - 1.0, "unfinished"));
    }
    for (line, (rows, name)) in files.iter().zip(names).enumerate() {
        let y = top + LINE_HEIGHT * (line as f64 + 0.5);
        picture.append(label(MARGIN + 4.0, y + 4.5, FONT, name));
        for (place, row) in rows.iter().enumerate() {
            let (shape, note) = match &row.outcome {
                Ok(report) => {
                    let seconds = report.stats.seconds;
                    (
                        mark(contenders, &row.contender, x_of(seconds.max(1e-7).log10()), y),
                        console::time(seconds),
                    )
                }
                Err(failure) => {
                    let x = unfinished + MARK_SPACING * place as f64;
                    (
                        mark(contenders, &row.contender, x, y).set("fill", "none"),
                        failure.mark.to_owned(),
                    )
                }
            };
            picture.append(shape.add(Title::new(format!("{}: {note}", row.contender))));
        }
    }
    format!("{picture}\n")
}
