//! A file that may be misread gets no verdict, and an answer says which goal it is for.

use crate::run::Desk;

const JOBS: [&str; 4] = ["solve", "count", "enumerate", "hint"];
/// As dials they have solutions for the target 9, but none for 42.
const LISTS: &str = "[[[3, null]], [[5, 1], [2, null]], [null, [8, 7], [4, 1]]]";

#[test]
fn bare_numbers_without_a_solution_are_bad_input() {
    let desk = Desk::new();
    let python = format!("wheel = {}", LISTS.replace("null", "None"));
    for text in [LISTS, &python, "3 .\n\n5 1\n2 .\n\n. .\n8 7\n4 1"] {
        desk.write("lists", text);
        for job in JOBS {
            let outcome = desk.run(&format!("{job} lists")).exits(2).says("read as 3 dials");
            let outcome = outcome.says("target 42").says("try --target 9.").says("Safecracker");
            assert!(outcome.out.is_empty() && !outcome.errors.contains("crucible"), "{outcome:?}");
        }
        desk.run("solve lists --target 9").exits(0);
        desk.run("solve lists --target 42").exits(1);
        desk.write("result", desk.run("solve lists --kind dials --json").exits(1).out);
        assert_ne!(desk.run("verify lists result").status, Some(1));
    }
}

#[test]
fn a_key_a_heading_or_a_target_ends_the_doubt() {
    let desk = Desk::new();
    for text in [
        r#"{"dials": [[[1, null]], [[2, 3]]]}"#,
        r#"[{"zero": [1, null]}, {"zero": [2, 3]}]"#,
        "dial 1\n1 .\ndial 2\n2 3",
        "target 42\n1 .\n\n2 3\n4 5",
        "goal = 42\nwheel = [[[1, None]], [[2, 3]]]",
    ] {
        desk.write("named", text);
        desk.run("solve named").exits(1).prints("Unsolvable");
    }
}

#[test]
fn the_wheel_in_the_advice_has_a_solution() {
    let desk = Desk::new();
    desk.write("rings", "[[2, 0], [14, 4], [6, 0]]");
    let advice = desk.run("solve rings").exits(2).errors;
    desk.write("wheel", &advice[advice.find('{').unwrap()..=advice.find('}').unwrap()]);
    desk.run("solve wheel").exits(0);
}

#[test]
fn a_table_of_digits_may_be_a_crucible() {
    let desk = Desk::new();
    desk.write("city", "city = [\n  [1, 9, 9],\n  [1, 1, 2],\n]");
    desk.run("solve city").exits(2).says("try --kind crucible");
    assert_eq!(desk.run("solve city --kind crucible --json").exits(0).json()["cost"], 4);
}

#[test]
fn spaces_between_box_characters_get_no_verdict() {
    let desk = Desk::new();
    for text in ["╶ ┐\n╶ ┘", "╶   ─   ┐\n╶   ─   ┘", "╶ ─ ┐\n╶ ─┘"]
    {
        desk.write("boxes", text);
        for job in JOBS {
            desk.run(&format!("{job} boxes")).exits(2).says("read as an empty place");
        }
    }
    desk.write("boxes", "╷ ╷\n│ │\n│ │\n└─┘");
    desk.run("solve boxes").exits(0);
    desk.write("boxes", "╷ ╷\n───");
    desk.run("solve boxes").exits(1);
}

#[test]
fn solve_and_count_state_the_goal_in_force() {
    let desk = Desk::new();
    for (picture, goal) in [
        ("r@ - l .", "water at every tile with arms"),
        ("r@ * - l", "water at 1 sprinkler; the other tiles may stay dry"),
        ("r@ * - * l?", "water at 2 sprinklers and 1 tile; the other tiles may stay dry"),
        ("r@ * - l\nreach: all", "water at 1 sprinkler and every tile with arms"),
    ] {
        desk.write("maze", format!("valve grid\n{picture}"));
        desk.run("solve maze").exits(0).prints(goal);
        desk.run("count maze").exits(0).prints(goal);
    }
    desk.run("count dials.json").exits(0).prints("every column sums to 3");
}
