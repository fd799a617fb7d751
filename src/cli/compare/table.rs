//! A comparison as a table for a person.

use bytesize::ByteSize;
use comfy_table::CellAlignment::{self, Left, Right};
use comfy_table::{Table, presets};
use itertools::Itertools;
use puzzlesat::compare::Row;
use puzzlesat::{Stats, Status, Style, Tint, plain};

use crate::cli::console::{grouped, three_digits, time};

type Column = (&'static str, CellAlignment, fn(&Row) -> Option<String>);

const COLUMNS: [Column; 17] = [
    ("file", Left, |row| Some(plain(&row.file).into_owned())),
    ("size", Right, |row| row.size.map(grouped)),
    ("method", Left, |row| Some(row.contender.to_string())),
    ("strategy", Left, |row| row.report.strategy.map(|strategy| strategy.to_string())),
    ("answer", Right, |row| Some(answer(row))),
    ("agree", Right, |row| row.agrees.map(|agrees| if agrees { "yes" } else { "NO" }.into())),
    ("time", Right, |row| row.seconds().map(time)),
    ("encode", Right, |row| Some(time(finished(row)?.encode_seconds))),
    ("solve", Right, |row| Some(time(finished(row)?.solve_seconds))),
    ("memory", Right, |row| Some(ByteSize(row.report.stats.peak_bytes?).to_string())),
    ("variables", Right, |row| finished(row)?.variables.map(grouped)),
    ("clauses", Right, |row| finished(row)?.clauses.map(grouped)),
    ("conflicts", Right, |row| finished(row)?.conflicts.map(grouped)),
    ("decisions", Right, |row| finished(row)?.decisions.map(grouped)),
    ("states", Right, |row| finished(row)?.states.map(grouped)),
    ("× search", Right, |row| row.ratio.map(ratio)),
    ("rules", Left, Row::rules),
];

fn finished(row: &Row) -> Option<&Stats> {
    row.failure.is_none().then_some(&row.report.stats)
}

fn answer(row: &Row) -> String {
    match (row.mark(), row.report.cost) {
        (Some(mark), _) => mark.to_owned(),
        _ if row.report.status == Status::Unsolvable => "none".to_owned(),
        (_, cost) => cost.map_or("solved".to_owned(), |cost| cost.to_string()),
    }
}

fn ratio(ratio: f64) -> String {
    if ratio < 0.1 { format!("1/{}", three_digits(1.0 / ratio)) } else { three_digits(ratio) }
}

/// A column that no row has a value for is left out.
pub fn text(rows: &[Row], style: &Style) -> String {
    let is_filled = |(_, _, cell): &&Column| rows.iter().any(|row| cell(row).is_some());
    let columns = COLUMNS.iter().filter(is_filled).collect_vec();
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(columns.iter().map(|(heading, ..)| heading));
    for row in rows {
        table.add_row(columns.iter().map(|(_, _, cell)| cell(row).unwrap_or_else(|| "-".into())));
    }
    for (column, (_, alignment, _)) in table.column_iter_mut().zip(&columns) {
        column.set_padding((0, 2));
        column.set_cell_alignment(*alignment);
    }
    let tints = rows.iter().map(|row| match row.agrees {
        Some(false) => Some(Tint::Bad),
        _ => row.failure.as_ref().map(|_| Tint::Faint),
    });
    let lines = table.lines().zip([Some(Tint::Strong)].into_iter().chain(tints));
    lines
        .map(|(line, tint)| {
            let line = line.trim_end();
            tint.map_or_else(|| line.to_owned(), |tint| style.paint(tint, line)) + "\n"
        })
        .collect()
}
