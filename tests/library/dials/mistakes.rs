//! Files in another order, and files with a slip.

use std::time::Duration;

use itertools::{Itertools, iproduct};
use puzzlesat::{Budget, Explanation, Instance, Options, Rules, Scope, Style};
use serde_json::{Value, json};

use super::SMALL;
use crate::common::{read, read_with, trip, try_read};

const WOODEN: &str = include_str!("../../../puzzles/dials/wooden.txt");
const SWITCHES: [&str; 3] = ["bottom_first", "outermost_first", "row_per_column"];

/// Dials, their rows, and the rows' entries.
type Lists = Vec<Vec<Vec<Option<i64>>>>;

fn wooden() -> Lists {
    let file: Value = serde_json::from_str(&read(WOODEN).to_text()).unwrap();
    serde_json::from_value(file["dials"].clone()).unwrap()
}

/// Every mix of the switches, with each way to type a hole.
fn readings() -> impl Iterator<Item = Rules> {
    iproduct!(SWITCHES.into_iter().powerset(), [None, Some(0), Some(-1)]).map(|(switches, hole)| {
        let rules =
            switches.into_iter().map(|name| (name, 1)).chain(hole.map(|hole| ("hole", hole)));
        rules.fold(Rules::new(), |rules, (name, value)| rules.with(name, value))
    })
}

/// The lists of a person who types `dials` as `rules` say.
fn typed(mut dials: Lists, rules: &Rules) -> Lists {
    let [bottom_first, outermost_first, row_per_column] =
        SWITCHES.map(|name| rules.get(name).is_some());
    for dial in &mut dials {
        dial.iter_mut().flatten().for_each(|entry| *entry = entry.or(rules.get("hole")));
        if outermost_first {
            dial.reverse();
        }
        if row_per_column {
            *dial = (0..12).map(|column| dial.iter().map(|ring| ring[column]).collect()).collect();
        }
    }
    if bottom_first {
        dials.reverse();
    }
    dials
}

/// The lists as JSON, as Python, and as plain text with and without headings.
fn forms(lists: &Lists) -> [String; 4] {
    let json = json!(lists).to_string();
    let python = format!("dials = {}", json.replace("null", "None"));
    let entry = |entry: &Option<i64>| entry.map_or(".".into(), |number| number.to_string());
    let rows =
        lists.iter().map(|dial| dial.iter().map(|row| row.iter().map(entry).join(" ")).join("\n"));
    let headed =
        rows.clone().zip(1..).map(|(rows, number)| format!("dial {number}\n{rows}\n")).collect();
    [json, python, headed, format!("target 42\n{}", rows.format("\n\n"))]
}

fn shown(instance: &Instance) -> String {
    instance.describe(None, &Style::default()).unwrap()
}

fn explain(instance: &Instance) -> Explanation {
    instance.explain(&Budget::default()).unwrap().unwrap()
}

#[test]
fn under_its_flags_each_order_is_the_same_puzzle_also_in_its_own_text_and_in_a_cnf() {
    let solution = read(WOODEN).solve(&Options::default()).unwrap().solution;
    for rules in readings() {
        let forms = forms(&typed(wooden(), &rules));
        for text in &forms {
            assert_eq!(shown(&read_with(text, &rules)), WOODEN, "{rules}\n{text}");
        }
        let instance = read_with(&forms[0], &rules);
        assert_eq!(instance.rules(), rules.with("target", 42));
        let again = read_with(&instance.to_text(), &instance.rules());
        assert_eq!((again.to_text(), shown(&again)), (instance.to_text(), WOODEN.into()));
        assert_eq!(shown(&read(&instance.to_text())), WOODEN);
        let decoded = trip(&instance, "tuned", None);
        assert_eq!((&decoded.solution, decoded.rules), (&solution, instance.rules()));
    }
}

#[test]
fn without_its_flags_the_message_names_them_all() {
    for rules in readings().skip(1) {
        for text in forms(&typed(wooden(), &rules)) {
            let message = match try_read(&text, &Rules::new()) {
                Ok(instance) => {
                    let explanation = explain(&instance);
                    assert_eq!(explanation.details["readings"], json!([rules.to_string()]));
                    explanation.text
                }
                Err(error) => error.to_string(),
            };
            let option = |(name, value)| {
                if name == "hole" { format!("`hole={value}`") } else { format!("`{name}`") }
            };
            let options = rules.iter().map(option).join(" ");
            assert!(
                message.contains(&format!("there is a solution: try {options}.")),
                "{message}\n{text}"
            );
        }
    }
}

#[test]
fn a_flag_too_many_is_named_and_so_is_an_unusual_hole() {
    let bottom_first = Rules::new().with("bottom_first", 1);
    assert!(explain(&read_with(WOODEN, &bottom_first)).text.contains("leave out `bottom_first`."));
    let text = explain(&read_with(&WOODEN.replace('.', "0"), &bottom_first)).text;
    assert!(text.contains("try `hole=0` in place of `bottom_first`."), "{text}");
    assert_eq!(explain(&read(&WOODEN.replace('.', "99"))).details["hole"], 99);
}

#[test]
fn a_dial_that_was_typed_counterclockwise_is_named() {
    for (dial, rules) in iproduct!(
        0..5,
        [Rules::new(), Rules::new().with("bottom_first", 1).with("row_per_column", 1)]
    ) {
        let mut dials = wooden();
        dials[dial].iter_mut().for_each(|ring| ring.reverse());
        let text = json!({"dials": typed(dials, &rules)}).to_string();
        let Explanation { text, details, .. } = explain(&read_with(&text, &rules));
        let in_file = if rules == Rules::new() { dial + 1 } else { 5 - dial };
        assert_eq!(details["counterclockwise"], json!([in_file]), "{text}");
        assert!(text.contains(&format!("If dial {in_file} was typed counterclockwise,")), "{text}");
    }
}

#[test]
fn headings_may_count_down_to_the_top() {
    let (target, dials) = SMALL.split_once("\n\n").unwrap();
    let text = format!("{target}\n{}", dials.split("\n\n").collect_vec().iter().rev().join("\n"));
    assert_eq!(shown(&read_with(&text, &Rules::new().with("bottom_first", 1))), SMALL);
    let error = try_read(&text, &Rules::new()).unwrap_err();
    assert!(error.message().contains("try `bottom_first`."), "{error}");
}

#[test]
fn rows_that_are_no_columns_are_refused() {
    for (text, cause) in [
        (
            "[[[1], [2]], [[1], [2], [3]]]",
            "this one has a row for each of 3 columns, but the first has 2",
        ),
        ("[[[1, 2], [3]]]", "this one has 1 rings, but the dial's first has 2"),
        ("[[[], null]]", "no dial has a ring"),
    ] {
        let error = try_read(text, &Rules::new().with("row_per_column", 1)).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn a_mistyped_number_is_among_the_suspects() {
    let text = explain(&read(&SMALL.replace('7', "77"))).text;
    assert!(text.starts_with("The best turns, 3,1,0, get 3 of 4 columns right.\n"), "{text}");
    assert!(text.contains("column 1: 77 + 5 = 82, which is 70 too much"), "{text}");
    assert!(text.contains("77: dial 1, ring 1, entry 3; 7 there gives a solution"), "{text}");
}

/// Makes each slip of one entry in the wooden dials, typed as `rules` say. Gives how many of them
/// leave no solution.
fn assert_each_slip_is_suspected(
    rules: &Rules,
    slip: fn(Option<i64>) -> Option<Option<i64>>,
) -> usize {
    let lists = typed(wooden(), rules);
    let rows = if rules.get("row_per_column").is_some() { "row" } else { "ring" };
    let mut harmful = 0;
    for (dial, row, entry) in iproduct!(0..5, 0..12, 0..12) {
        let Some(&meant) = lists[dial].get(row).and_then(|row| row.get(entry)) else { continue };
        let Some(mistake) = slip(meant) else { continue };
        let mut slipped = lists.clone();
        slipped[dial][row][entry] = mistake;
        let instance = read_with(&json!({"dials": slipped}).to_string(), rules);
        if instance.count(&Options::default(), Scope::default()).unwrap().solutions.bits() > 0 {
            continue;
        }
        harmful += 1;
        let Explanation { text, details, .. } = explain(&instance);
        let suspects = details["suspects"].as_array().unwrap();
        let is_culprit = |suspect: &&Value| {
            [&suspect["dial"], &suspect[rows], &suspect["entry"]] == [dial + 1, row + 1, entry + 1]
        };
        let culprit = suspects.iter().find(is_culprit).unwrap_or_else(|| panic!("{text}"));
        assert!(culprit["fixes"].as_array().unwrap().contains(&json!(meant)), "{text}");
        assert!(text.contains(&format!(
            "dial {}, {rows} {}, entry {};",
            dial + 1,
            row + 1,
            entry + 1
        )));
    }
    harmful
}

#[test]
fn every_slip_of_one_entry_is_among_the_suspects() {
    for rules in
        [Rules::new(), SWITCHES.iter().fold(Rules::new(), |rules, name| rules.with(name, 1))]
    {
        let number_as_hole = |meant: Option<i64>| meant.map(|_| None);
        let hole_as_number = |meant: Option<i64>| meant.is_none().then_some(Some(21));
        let other_number = |meant: Option<i64>| meant.map(|number| Some(number + 3));
        assert_eq!(assert_each_slip_is_suspected(&rules, number_as_hole), 47);
        assert!(assert_each_slip_is_suspected(&rules, hole_as_number) > 10);
        assert_eq!(assert_each_slip_is_suspected(&rules, other_number), 48);
    }
}

#[test]
fn an_explanation_without_time_is_true_but_marked_incomplete() {
    let instance = read(&SMALL.replace('7', "77"));
    let explanation = instance.explain(&Budget::default().within(Duration::ZERO)).unwrap().unwrap();
    assert!(!explanation.complete && explanation.text.starts_with("The best turns found"));
}
