//! Each rule that the checker names.

use puzzlesat::{ErrorKind, Value};
use serde_json::json;

use crate::common::read;

const PUZZLE: &str = r#"{"floors": 3, "pairs": [{"name": "tin", "generator": 1, "microchip": 1},
                                                {"name": "zinc", "generator": 2, "microchip": 2}]}"#;

fn plan(steps: &[(i64, &[&str])]) -> Value {
    json!({"steps": steps.iter().map(|(to, carry)| json!({"to": to, "carry": carry})).collect::<Value>()})
}

#[test]
fn a_valid_plan_costs_its_steps() {
    let steps: [(i64, &[&str]); 6] = [
        (2, &["tin generator", "tin microchip"]),
        (3, &["tin microchip", "zinc microchip"]),
        (2, &["tin microchip"]),
        (3, &["tin generator", "zinc generator"]),
        (2, &["zinc microchip"]),
        (3, &["tin microchip", "zinc microchip"]),
    ];
    assert_eq!(read(PUZZLE).check(&plan(&steps)), Ok(Some(6)));
}

#[test]
fn the_first_broken_rule_is_named() {
    let pair: &[&str] = &["tin generator", "tin microchip"];
    for (plan, rule) in [
        (plan(&[]), "the tin generator ends on floor 1, not on the top floor"),
        (plan(&[(0, pair)]), "step 1: there is no floor 0"),
        (plan(&[(i64::MIN, pair)]), "step 1: there is no floor -9223372036854775808"),
        (plan(&[(3, pair)]), "step 1: the elevator moves one floor a step, not from 1 to 3"),
        (plan(&[(1, pair)]), "step 1: the elevator moves one floor a step, not from 1 to 1"),
        (plan(&[(2, &[])]), "step 1: the elevator carries 1 to 2 items, not 0"),
        (
            plan(&[(2, pair), (3, &["tin generator", "tin microchip", "zinc microchip"])]),
            "step 2: the elevator carries 1 to 2 items, not 3",
        ),
        (plan(&[(2, &["tin generator"; 2])]), "step 1: the tin generator is carried twice"),
        (plan(&[(2, &["lead generator"])]), "step 1: there is no item \"lead generator\""),
        (
            plan(&[(2, &["zinc microchip"])]),
            "step 1: the zinc microchip is on floor 2, but the elevator is on floor 1",
        ),
        (
            plan(&[(2, &["tin microchip"])]),
            "step 1: the zinc generator fries the tin microchip on floor 2",
        ),
        (
            plan(&[(2, pair), (3, &["zinc generator"])]),
            "step 2: the tin generator fries the zinc microchip on floor 2",
        ),
    ] {
        let error = read(PUZZLE).check(&plan).unwrap_err();
        assert_eq!((error.kind(), error.message()), (ErrorKind::Wrong, rule));
    }
}
