//! A comparison as a table for a person, or as CSV.

use bytesize::ByteSize;
use comfy_table::{CellAlignment, Table, presets};
use puzzlesat::{Error, Result, Status, Style, Tint, plain};

use super::row::Row;
use crate::cli::console::{grouped, three_digits, time};

const HEADINGS: [&str; 12] = [
    "file",
    "method",
    "answer",
    "agree",
    "time",
    "encode",
    "solve",
    "memory",
    "variables",
    "clauses",
    "states",
    "× search",
];
const TEXT_COLUMNS: usize = 2;

fn answer(row: &Row) -> String {
    match &row.outcome {
        Ok(report) if report.status == Status::Unsolvable => "none".to_owned(),
        Ok(report) => report.cost.map_or("solved".to_owned(), |cost| cost.to_string()),
        Err(failure) => failure.mark.to_owned(),
    }
}

fn cells(row: &Row) -> [Option<String>; HEADINGS.len()] {
    let stats = row.outcome.as_ref().ok().map(|report| &report.stats);
    let peak = row.report().and_then(|report| report.stats.peak_bytes);
    [
        Some(plain(&row.file).into_owned()),
        Some(row.contender.to_string()),
        Some(answer(row)),
        row.agrees.map(|agrees| if agrees { "yes" } else { "NO" }.to_owned()),
        stats.map(|stats| time(stats.seconds)),
        stats.map(|stats| time(stats.encode_seconds)),
        stats.map(|stats| time(stats.solve_seconds)),
        peak.map(|bytes| ByteSize(bytes).to_string()),
        stats.and_then(|stats| stats.variables).map(grouped),
        stats.and_then(|stats| stats.clauses).map(grouped),
        stats.and_then(|stats| stats.states).map(grouped),
        row.ratio.map(|ratio| {
            if ratio < 0.1 {
                format!("1/{}", three_digits(1.0 / ratio))
            } else {
                three_digits(ratio)
            }
        }),
    ]
}

pub fn text(rows: &[Row], style: &Style) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(HEADINGS);
    table.add_rows(
        rows.iter().map(|row| cells(row).map(|cell| cell.unwrap_or_else(|| "-".to_owned()))),
    );
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        column.set_cell_alignment(if index < TEXT_COLUMNS {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    let tints = rows.iter().map(|row| match row.agrees {
        Some(false) => Some(Tint::Bad),
        _ => row.outcome.is_err().then_some(Tint::Faint),
    });
    let lines = table.lines().zip([Some(Tint::Strong)].into_iter().chain(tints));
    lines
        .map(|(line, tint)| {
            tint.map_or_else(
                || line.trim_end().to_owned(),
                |tint| style.paint(tint, line.trim_end()),
            ) + "\n"
        })
        .collect()
}

/// A spreadsheet takes `=1+1` for a formula, and `007` or `1-2` for a number or a date. An
/// apostrophe in front keeps it text.
fn as_text(text: &str) -> String {
    let text = plain(text);
    let is_path = ["/", "./", "../"].iter().any(|start| text.starts_with(start));
    if text.is_empty() || is_path || text.starts_with(char::is_alphabetic) {
        text.into()
    } else {
        format!("'{text}")
    }
}

pub fn csv(rows: &[Row]) -> Result<String> {
    const TEXTS: [&str; 6] = ["file", "puzzle", "engine", "solver", "encoding", "status"];
    const VALUES: [&str; 4] = ["cost", "failure", "agrees", "ratio"];
    const STATS: [&str; 8] = [
        "seconds",
        "encode_seconds",
        "solve_seconds",
        "peak_bytes",
        "variables",
        "clauses",
        "states",
        "conflicts",
    ];
    let failed = |cause: csv::Error| Error::writing("CSV", &cause.into());
    let mut bytes = Vec::new();
    let mut writer = csv::Writer::from_writer(&mut bytes);
    writer.write_record(TEXTS.iter().chain(&VALUES).chain(&STATS)).map_err(failed)?;
    for row in rows.iter().map(Row::to_json) {
        let values = TEXTS
            .iter()
            .chain(&VALUES)
            .map(|key| &row[key])
            .chain(STATS.iter().map(|key| &row["stats"][key]));
        let fields = values.map(|value| match value {
            serde_json::Value::Null => String::new(),
            serde_json::Value::String(text) => as_text(text),
            other => other.to_string(),
        });
        writer.write_record(fields).map_err(failed)?;
    }
    drop(writer);
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
