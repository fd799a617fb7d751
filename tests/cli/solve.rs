//! `solve`, `verify`, `show` and `generate`.

use serde_json::json;

use crate::run::{Desk, KINDS, MAP, Outcome};

#[test]
fn the_answer_comes_first() {
    let desk = Desk::new();
    assert!(desk.run("solve map.txt").exits(0).out.starts_with("Solved: 5 "));
    assert!(desk.run("solve walled.txt").exits(1).out.starts_with("Unsolvable: "));
}

#[test]
fn json_has_the_documented_fields() {
    let desk = Desk::new();
    let result = desk.run("solve map.txt --json --runs 3").exits(0).json();
    let expected = json!({
        "format": 1, "puzzle": "crucible", "rules": {"min_run": 1, "max_run": 3}, "status": "solved",
        "cost": 5, "optimal": true, "engine": "sat", "solver": "varisat", "encoding": "tuned",
        "solution": {"path": [[0, 0], [1, 0], [1, 1], [1, 2], [2, 2], [2, 3]]},
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(result[key], *value, "{key}");
    }
    assert_eq!(result["stats"]["runs"], 3);
    for key in ["seconds", "variables", "clauses", "literals"] {
        assert!(result["stats"][key].is_number(), "{key}");
    }
    let result = desk.run("solve walled.txt --json --engine search").exits(1).json();
    assert_eq!((&result["status"], &result["proved_by"]), (&json!("unsolvable"), &json!("search")));
}

#[test]
fn flags_that_do_not_apply_are_refused() {
    let desk = Desk::new();
    desk.run("solve map.txt --trips 2").exits(2).says("--trips does not apply to the crucible");
    desk.run("solve dials.json --part 2").exits(2).says("--part does not apply");
    desk.run("solve map.txt --part 3").exits(2).says("--part is 3");
    desk.run("solve map.txt --encoding texbook").exits(2).says("did you mean \"textbook\"");
    desk.run("solve map.txt --engine search --solver minisat").exits(2);
    desk.run("count map.txt --fixed").exits(2).says("--fixed does not apply");
    desk.run("show map.txt --spins 1").exits(2).says("--spins does not apply");
    desk.run("solve dials.json --part 1").exits(0);
}

#[test]
fn a_flag_overrides_the_preset() {
    let result = Desk::new().run("solve map.txt --part 2 --min-run 1 --json").exits(0).json();
    assert_eq!(result["rules"], json!({"min_run": 1, "max_run": 10}));
}

#[test]
fn bad_files_get_file_line_and_cause() {
    let desk = Desk::new();
    desk.run("solve absent.txt").exits(2).says("cannot read absent.txt");
    for (content, message) in [
        (&b""[..], "bad, line 1, column 1: the file is empty"),
        (b"hello\n", "looks like none of the puzzles"),
        (b"123\n\xFF\n", "bad, line 2: this is not UTF-8"),
        (
            b"{\n\"puzzle\": \"dails\"}",
            "bad, line 2, column 11: unknown puzzle \"dails\"; did you mean \"dials\"?",
        ),
        (b"{\"puzzle\": \"dials\",\n\"target\": 1 2}", "bad, line 2"),
        (b"{\"puzzle\": \"\\u001b[2J\"}", "\\u{1b}[2J"),
    ] {
        desk.write("bad", content);
        assert!(!desk.run("solve bad").exits(2).says(message).errors.contains('\u{1b}'));
    }
}

#[test]
fn files_as_people_save_them_give_the_same_result() {
    let desk = Desk::new();
    for kind in KINDS {
        desk.generate(kind);
        let clean = desk.read(kind);
        let export = |name: &str| desk.run(&format!("export {name}")).exits(0).out;
        let windows = format!("\u{FEFF}{}", clean.replace('\n', "\r\n"));
        let indented: String = clean.lines().map(|line| format!("    {line}  \n")).collect();
        let expected = export(kind);
        for messy in [
            windows.clone().into_bytes(),
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            clean.trim_end().into(),
            clean.replace('\n', "\n\n").into(),
            format!("\n```text\n{indented}```\n").into(),
        ] {
            desk.write("messy", messy);
            assert_eq!(export("messy"), expected, "{kind}");
        }
    }
}

#[test]
fn verify_uses_the_recorded_rules_and_says_what_it_checked() {
    let desk = Desk::new();
    let mut result = desk.run("solve map.txt --max-run 2 --json").json();
    desk.write("result", result.to_string());
    desk.run("verify map.txt result")
        .exits(0)
        .prints("--max-run 2")
        .prints("its cost is 5")
        .prints("Not checked: that the cost is optimal");
    desk.run("verify map.txt result --max-run 3").exits(2).says("the result is for the rules");
    desk.run("verify dials.json result").exits(2).says("the result is for the crucible puzzle");

    result["cost"] = json!(4);
    desk.write("result", result.to_string());
    desk.run("verify map.txt result")
        .exits(4)
        .says("the cost is given as 4, but the solution costs 5");
    (result["cost"], result["rules"]["max_run"]) = (json!(5), json!(1));
    desk.write("result", result.to_string());
    desk.run("verify map.txt result").exits(4);
    result["solution"] = json!({"path": "north"});
    desk.write("result", result.to_string());
    desk.run("verify map.txt result").exits(4).says("no crucible solution");
    desk.write("result", "{\"format\": 2, \"status\": \"solved\"}");
    desk.run("verify map.txt result").exits(2).says("upgrade");
}

#[test]
fn a_replay_never_confirms_that_there_is_no_solution() {
    let desk = Desk::new();
    desk.write("result", desk.run("solve walled.txt --json").out);
    desk.run("verify walled.txt result").exits(2).says("nothing was checked");
}

#[test]
fn every_kind_is_drawn() {
    let desk = Desk::new();
    for kind in KINDS {
        desk.generate(kind);
        for command in ["solve", "show"] {
            desk.run(&format!("{command} {kind} --svg picture.svg")).exits(0);
            let picture = desk.read("picture.svg");
            assert_eq!(
                roxmltree::Document::parse(&picture).unwrap().root_element().tag_name().name(),
                "svg"
            );
        }
    }
    desk.run("show valves --dot").exits(0).prints("digraph");
}

#[test]
fn show_tries_a_setting() {
    let desk = Desk::new();
    desk.run("show dials.json --turns 2,1,0").exits(0).prints("This is a solution");
    desk.run("show dials.json --turns '1 1 0'").exits(0).prints("Not a solution");
    desk.run("show dials.json --turns 1,1").exits(2).says("2 turns for 3 dials");
    desk.run("show dials.json --turns 4,0,0").exits(2).says("cannot be set to 4");
}

#[test]
fn colour_is_for_terminals_or_on_request() {
    let desk = Desk::new();
    let coloured = |variables: &[(&str, &str)]| {
        Outcome::of(desk.command("puzzlesat solve map.txt").envs(variables.iter().copied()))
            .out
            .contains('\u{1b}')
    };
    assert!(!coloured(&[]));
    assert!(coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn a_dash_is_standard_input() {
    let desk = Desk::new();
    desk.write("piped", MAP);
    let input = std::fs::File::open(desk.path("piped")).unwrap();
    Outcome::of(desk.command("puzzlesat solve -").stdin(input)).exits(0).prints("Solved: 5 ");
}

#[test]
fn help_completions_and_manual_cover_every_command() {
    let desk = Desk::new();
    let completions = desk.run("completions bash").exits(0).out;
    desk.run("man -o man").exits(0);
    for command in
        ["solve", "verify", "compare", "export", "decode", "enumerate", "count", "generate", "show"]
    {
        desk.run(&format!("{command} --help")).exits(0).prints("Examples:");
        assert!(completions.contains(command));
        assert!(desk.read(&format!("man/puzzlesat-{command}.1")).contains(".SH"));
    }
}
