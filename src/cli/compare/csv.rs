//! A comparison as CSV.

use puzzlesat::compare::Row;
use puzzlesat::{Error, Result, Value, plain};

/// The words that an English spreadsheet knows in a date, whole or cut to three letters or more.
const DATE_WORDS: &str = "january february march april may june july august september october \
    november december monday tuesday wednesday thursday friday saturday sunday";

fn looks_like_date(text: &str) -> bool {
    let is_date_word = |word: &str| {
        matches!(word, "" | "am" | "pm")
            || word.len() >= 3 && DATE_WORDS.split(' ').any(|known| known.starts_with(word))
    };
    text.contains(|character: char| character.is_ascii_digit())
        && text.split(|character: char| !character.is_alphabetic()).all(is_date_word)
}

/// A spreadsheet takes `=1+1` for a formula, `007` for a number, `1-2` and `Mar-1` for dates and
/// `TRUE` for a truth value. An apostrophe in front keeps it text.
fn as_text(text: &str) -> String {
    let text = plain(text);
    let lower = text.trim_end().to_lowercase();
    let is_path = ["/", "./", "../"].iter().any(|start| text.starts_with(start));
    let is_words = text.starts_with(char::is_alphabetic)
        && !matches!(&*lower, "true" | "false")
        && !looks_like_date(&lower);
    if text.is_empty() || is_path || is_words { text.into() } else { format!("'{text}") }
}

pub fn text(rows: &[Row]) -> Result<String> {
    let failed = |cause: ::csv::Error| Error::writing("CSV", &cause.into());
    let mut bytes = Vec::new();
    let mut writer = ::csv::Writer::from_writer(&mut bytes);
    writer.write_record(Row::COLUMNS).map_err(failed)?;
    for row in rows {
        let columns = row.columns();
        let cells = columns.values().map(|cell| match cell {
            Value::Null => String::new(),
            Value::String(text) => as_text(text),
            other => other.to_string(),
        });
        writer.write_record(cells).map_err(failed)?;
    }
    drop(writer);
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
