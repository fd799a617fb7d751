//! Messy files read as clean ones, and bad ones refused at the right place.

use puzzlesat::{ErrorKind, Instance, Kind, Rules, Source};

use super::{VALLEY, trips};
use crate::common::try_read;

#[test]
fn messy_files_are_the_same_valley() {
    let spaced: String = VALLEY.chars().flat_map(|symbol| [symbol, ' ']).collect();
    for (text, warnings) in [
        (format!("\u{FEFF}{}", VALLEY.replace('\n', "  \r\n")), 0),
        (VALLEY.trim_end().replace('\n', "\n    "), 0),
        (VALLEY.replacen('\n', "\n\n", 2), 0),
        (format!("```text\n{VALLEY}```\n"), 0),
        (spaced.replacen('.', "E", 1), 0),
        (spaced, 0),
        (VALLEY.replacen('.', "E", 1), 0),
        (format!("Initial state:\n{}", VALLEY.replacen('.', "E", 1)), 1),
        (format!("Day 24\n{VALLEY}"), 1),
        (format!("# Valley of 4 by 2\n\nInput file:\n{VALLEY}"), 2),
    ] {
        let source = Source::new("input", &text);
        let valley =
            Instance::read(&source, &Rules::new()).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(
            (valley.to_text().as_str(), source.take_warnings().len()),
            (VALLEY, warnings),
            "{text}"
        );
    }
}

#[test]
fn bad_files_are_refused_with_line_column_and_cause() {
    for (text, line, column, cause) in [
        ("#.###\n#..#\n#...#\n###.#", 2, 5, "ragged row: it is 4 wide, but the row on line 1 is 5"),
        ("#.####\n#...#\n#...#\n###.#", 1, 6, "ragged row: it is 6 wide"),
        ("#####\n#...#\n###.#", 1, 1, "missing gap: the top wall"),
        ("#.###\n#...#\n#####", 3, 1, "missing gap: the bottom wall"),
        ("#.#.#\n#...#\n###.#", 1, 4, "a second gap"),
        (".####\n#...#\n###.#", 1, 1, "cannot be in a corner"),
        ("#.###\n#...#\n#.>.#", 3, 3, "a blizzard in the bottom wall"),
        ("#.###\n#....\n###.#", 2, 5, "the side wall is open"),
        ("#.###\n\n  #.#.#\n###.#", 3, 5, "a wall inside the valley"),
        ("#.###\n#.2.#\n###.#", 2, 3, "picture taken mid-run"),
        ("#.###\n#.E.#\n###.#", 2, 3, "'E' is the walker"),
        ("#.###\n#...#\n###E#", 3, 4, "'E' is the walker"),
        ("#E###\n#E..#\n###.#", 2, 2, "'E' is the walker"),
        ("#.#E#\n#...#\n###.#", 1, 4, "'E' is the walker"),
        ("E####\n#...#\n###.#", 1, 1, "cannot be in a corner"),
        ("#.###\n#.V.#\n###.#", 2, 3, "'V' is none of a valley's symbols"),
        ("#.###\n#.→.#\n###.#", 2, 3, "'→' is none of"),
        ("#.xx#\n#...#\n###.#", 1, 3, "not a damaged row"),
        ("#.###\n###.#", 2, 1, "at least one cell inside"),
        ("#.###\n#...#\n###.#\nThe end", 4, 1, "'T' is none of"),
    ] {
        let error = try_read(text, &Rules::new()).unwrap_err();
        let place = error.location().map(|place| (place.line, place.column));
        assert_eq!((error.kind(), place), (ErrorKind::Input, Some((line, column))), "{error}");
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn limits_are_named() {
    for count in [0, 100_001] {
        assert!(
            try_read(VALLEY, &trips(count))
                .unwrap_err()
                .message()
                .contains("limits are 1 and 100000")
        );
    }
    let source = Source::new("wide", &format!("#.{0}\n#.{0}\n#.{0}", "#".repeat(100_000)));
    let error = Kind::named("blizzard").unwrap().parse(&source, &Rules::new()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.message().contains("grid size limit"));
}
