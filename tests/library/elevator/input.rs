//! Files as people have them.

use puzzlesat::{ErrorKind, Instance, Rules, Source};

use super::building;
use crate::common::{read, read_with, try_read};

const CLEAN: &str = "\
The first floor contains an iron generator, an iron-compatible microchip, and a tin generator.
The second floor contains a tin-compatible microchip.
The third floor contains a zinc generator and a zinc-compatible microchip.
The fourth floor contains nothing relevant.
";

const DIAGRAM: &str = "\
F4 .  .   .   .   .   .   .
F3 .  .   .   .   .   ZnG ZnM
F2 .  .   .   .   SnM .   .
F1 E  FeG FeM SnG .   .   .
";

fn warnings(text: &str) -> Vec<String> {
    let source = Source::new("input", text);
    Instance::read(&source, &Rules::new()).unwrap();
    source.take_warnings()
}

#[test]
fn messy_sentences_read_as_clean_ones() {
    for messy in [
        CLEAN.to_owned(),
        CLEAN.to_uppercase(),
        CLEAN.replace('\n', " "),
        CLEAN.replace(' ', "\r\n  "),
        CLEAN.replace('-', "-\n"),
        CLEAN.replace('-', " "),
        CLEAN.replace('-', "\u{2011}"),
        CLEAN.replace("-compatible", ""),
        CLEAN.replace(", and", " and"),
        CLEAN.replace(", and", ","),
        CLEAN.replace([',', '.'], ""),
        CLEAN.replace("The second floor contains", "Floor 2:").replace("third", "3rd"),
        CLEAN.lines().rev().collect::<Vec<_>>().join("\n\n"),
        CLEAN.replace(", and a tin", ". It also contains a tin"),
        CLEAN.replace(", and a tin generator", "") + "The first floor also has a tin generator.",
        format!("\u{FEFF}```text\n{CLEAN}```"),
    ] {
        assert_eq!(read(&messy).to_text(), CLEAN, "{messy}");
        assert_eq!(warnings(&messy), [""; 0]);
    }
}

#[test]
fn a_diagram_reads_as_its_sentences() {
    let pairs = |text: &str| read(text).describe(None, &Default::default()).unwrap();
    let wanted = pairs(CLEAN).replace("iron", "Fe").replace("tin", "Sn").replace("zinc", "Zn");
    for messy in [
        DIAGRAM.to_owned(),
        DIAGRAM.replace('.', ""),
        DIAGRAM.replace('E', "."),
        DIAGRAM.replace("  ", "\t").replace('\n', "\r\n    "),
        DIAGRAM.replace("F3", "f3:").replace("ZnG", "Zng,"),
        DIAGRAM.lines().rev().collect::<Vec<_>>().join("\n\n"),
        format!("At the start:\n{DIAGRAM}"),
    ] {
        assert_eq!(pairs(&messy), wanted, "{messy}");
        assert_eq!(pairs(&read(&messy).to_text()), wanted);
    }
    let upstairs = read(&DIAGRAM.replace('E', ".").replace("F3 .", "F3 E"));
    assert!(upstairs.to_text().contains("\"elevator\": 3"));
}

#[test]
fn a_title_and_a_low_building_get_a_warning() {
    let titled = format!("--- My Generators ---\n{CLEAN}");
    assert_eq!(read(&titled).to_text(), CLEAN);
    assert_eq!(warnings(&titled), ["input, line 1: this line is taken for a title and skipped"]);
    let low = CLEAN.replace("The fourth floor contains nothing relevant.\n", "");
    assert_eq!(
        warnings(&low),
        ["input, line 3: no floor above the third is described, so that is the top floor"]
    );
}

#[test]
fn floors_go_past_the_fourth() {
    let text = read(&building(123, 2, 1, &[(21, 113, 1)])).to_text();
    for words in [
        "twenty-first floor contains an element1 generator",
        "fortieth",
        "102nd",
        "113th floor contains an",
    ] {
        assert!(text.contains(words), "{words}");
    }
    assert_eq!(read(&text).to_text(), text);
    assert_eq!(read(&text.replace("y-", "y ")).to_text(), text);
}

#[test]
fn json_is_read_leniently_and_written_back() {
    let messy = r#"// two floors
        {"puzzle": "elevator", "floors": "2", "elevator": 2.0, "pairs": [{"name": "a \"b\"", "generator": 1, "microchip": 2,},]}"#;
    let clean = "{\"puzzle\": \"elevator\", \"floors\": 2, \"capacity\": 2, \"elevator\": 2, \"pairs\": [\n  \
                 {\"name\": \"a \\\"b\\\"\", \"generator\": 1, \"microchip\": 2}\n]}\n";
    assert_eq!(read(messy).to_text(), clean);
    assert_eq!(read(clean).to_text(), clean);
}

#[test]
fn extra_pairs_avoid_names_that_are_taken() {
    let instance = read_with(
        &CLEAN.replace("iron", "elerium"),
        &Rules::new().with("part", 2).with("capacity", 3),
    );
    assert_eq!(instance.rules(), Rules::new().with("capacity", 3).with("extra_pairs", 2));
    let floors = instance.describe(None, &Default::default()).unwrap();
    assert!(
        floors.ends_with("[E] elerium pair, dilithium pair, extra1 pair, tin generator\n"),
        "{floors}"
    );
    let again = read_with(&instance.to_text(), &instance.rules());
    assert_eq!(again.describe(None, &Default::default()).unwrap(), floors);
}

#[test]
fn bad_input_is_refused_with_its_line_and_cause() {
    let pairs = |entries: &str| format!("{{\"pairs\": [\n{entries}]}}");
    for (text, line, cause) in [
        (CLEAN.replace(", and a tin generator", ""), 2, "the tin microchip has no generator"),
        (
            CLEAN.replace(" and a zinc-compatible microchip", ""),
            3,
            "the zinc generator has no microchip",
        ),
        (
            CLEAN.replace("a zinc generator", "a tin generator"),
            3,
            "the tin generator is already on the first floor",
        ),
        (CLEAN.replace("third", "second"), 4, "the fourth floor is described, but not the third"),
        (CLEAN.repeat(2), 5, "the iron generator is already on the first floor"),
        (DIAGRAM.replace("ZnM", "."), 2, "the Zn generator has no microchip"),
        (DIAGRAM.replace("ZnM", "Zn"), 2, "a microchip such as HM, not \"Zn\""),
        (DIAGRAM.replace("ZnM", "SnM"), 3, "the Sn microchip is already on the third floor"),
        (DIAGRAM.replace("F4 .", "F4 E"), 4, "the elevator is already on F4"),
        (DIAGRAM.replace("F4", "F5"), 4, "but not the fourth; if it is empty, add \"F4 .\""),
        (DIAGRAM.replace("F4 .", "4 XG"), 1, "expected a row such as"),
        (DIAGRAM.repeat(2), 5, "F4 is drawn twice"),
        (CLEAN.replace("fourth", "fifth"), 4, "the fifth floor is described, but not the fourth"),
        (CLEAN.replace("third", "thrid"), 3, "expected a sentence such as"),
        (CLEAN.replace("first", "frist"), 1, "expected a sentence such as"),
        (CLEAN.replace("fourth", "0th"), 4, "floors count from 1"),
        (
            CLEAN.replace("zinc generator", "zinc genrator"),
            3,
            "expected \"generator\" or \"microchip\", not \"genrator\"",
        ),
        (CLEAN.replace("zinc generator", "generator"), 3, "expected the name of an element"),
        (
            CLEAN.replace("relevant.", "but dust."),
            4,
            "expected a comma, \"and\" or a full stop, not \"but\"",
        ),
        (CLEAN.replace("nothing relevant.", ""), 4, "but the file ends"),
        (pairs(r#"{"name": "tin", "generator": 1}"#), 2, "tin has no microchip"),
        (pairs(r#"{"generator": 1, "microchip": 5}"#), 2, "within the limits 1 and 4"),
        (pairs(r#"{"generator": 1, "chip": 1}"#), 2, "unknown key \"chip\""),
        (
            pairs(&[r#"{"name": "a", "generator": 1, "microchip": 1}"#; 2].join(",\n")),
            3,
            "two pairs are named \"a\"",
        ),
        (building(4, 0, 1, &[]), 1, "\"capacity\" must be within"),
        (building(4, 2, 5, &[]), 1, "the elevator's floor must be within the limits 1 and 4"),
    ] {
        let error = try_read(&text, &Rules::new()).unwrap_err();
        assert_eq!(
            (error.kind(), error.location().map(|place| place.line)),
            (ErrorKind::Input, Some(line)),
            "{error}"
        );
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn limits_are_named() {
    for (text, extra_pairs, limit) in [
        (building(251, 2, 1, &[]), 0, "limit of 250 floors"),
        (CLEAN.replace("fourth", "4000000000th"), 0, "limit of 250 floors"),
        (building(4, 2, 1, &[(1, 1, 1001)]), 0, "limit of 1000 pairs"),
        (CLEAN.to_owned(), 2_000_000_000, "limit of 1000 pairs"),
    ] {
        let error = try_read(&text, &Rules::new().with("extra_pairs", extra_pairs)).unwrap_err();
        assert!(error.kind() == ErrorKind::Limit && error.message().contains(limit), "{error}");
    }
}
