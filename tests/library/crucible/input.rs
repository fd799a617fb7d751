//! Messy files read as clean ones, and bad ones refused at the right place.

use itertools::Itertools;
use puzzlesat::{ErrorKind, Instance, Rules, Source};

use super::{CITY, runs};
use crate::common::try_read;

fn separated(separator: &str, end: &str) -> String {
    CITY.lines().map(|row| row.chars().join(separator) + end).collect()
}

#[test]
fn messy_files_are_the_same_map() {
    for (text, warning) in [
        (format!("\u{FEFF}{}", CITY.replace('\n', " \r\n")), None),
        (CITY.trim_end().replace('\n', "\n\t"), None),
        (CITY.replace('\n', "\n\n"), None),
        (format!("```\n{CITY}```\n"), None),
        (separated(" ", "\n"), None),
        (separated("\t", "\n"), None),
        (separated(",", ",\n"), None),
        (separated(", ", "\n"), None),
        (separated(";", "\n"), None),
        (format!("Day 17\n{CITY}"), Some("line 1: this line is taken for a title")),
        (
            format!("\n# Heat loss, 2023\n{}", separated(" ", "\n")),
            Some("line 2: this line is taken for a title"),
        ),
        (CITY.replace("3\n5", "3\n\n5"), Some("line 4: the rows before and after the blank line")),
    ] {
        let source = Source::new("input", &text);
        let map = Instance::read(&source, &Rules::new()).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(map.to_text(), CITY, "{text}");
        let warnings = source.take_warnings();
        assert_eq!(warnings.len(), usize::from(warning.is_some()), "{text}");
        assert!(warning.is_none_or(|warning| warnings[0].contains(warning)), "{warnings:?}");
    }
}

#[test]
fn bad_files_are_refused_with_line_column_and_cause() {
    for (text, line, column, cause) in [
        ("123\n45\n678", 2, 3, "ragged row: it is 2 wide, but the row on line 1 is 3 wide"),
        ("12\n345\n678", 1, 3, "ragged row: it is 2 wide, but the row on line 2 is 3 wide"),
        ("1 2\n3 4 5\n6 7", 2, 5, "ragged row"),
        ("123\n4O6\n789", 2, 2, "'O' is not a digit"),
        ("1l3\n456\n789", 1, 2, "'l' is not a digit"),
        ("12OO5\n67890\n12345", 1, 3, "not a damaged row"),
        ("Input\n67890\n12345", 1, 1, "not a damaged row"),
        ("123 first row\n456\n789", 1, 5, "not a damaged row"),
        ("123\n456\n789\nanswer: 7", 4, 1, "'a' is not a digit"),
        ("123\n456\n789\n1 23", 4, 3, "each cell must be one symbol"),
        ("123\n456\n789\n1,,3", 4, 3, "a cell is missing"),
        ("123\n456\n789\n-12", 4, 1, "'-' is not a digit"),
        ("123\n456\n789\n1٢3", 4, 2, "is not a digit"),
    ] {
        let error = try_read(text, &Rules::new()).unwrap_err();
        let place = error.location().map(|place| (place.line, place.column));
        assert_eq!((error.kind(), place), (ErrorKind::Input, Some((line, column))), "{error}");
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn impossible_rules_and_oversized_maps_are_refused() {
    assert!(try_read(CITY, &runs(0, 3)).unwrap_err().message().contains("`min_run` is 0"));
    assert!(try_read(CITY, &runs(4, 3)).unwrap_err().message().contains("more than `max_run`, 3"));
    for text in ["1".repeat(100_001), "1\n".repeat(100_001)] {
        let error = try_read(&text, &Rules::new()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit);
        assert!(error.message().contains("grid size limit"));
    }
}
