//! `enumerate` and `count`.

mod routes;

use serde_json::json;

use crate::run::Desk;

fn sorted_lines(text: &str) -> Vec<&str> {
    let mut lines: Vec<&str> = text.lines().collect();
    lines.sort_unstable();
    lines
}

#[test]
fn cards_are_listed_and_locked_by_name() {
    let desk = Desk::new();
    desk.write(
        "cards",
        r#"{"cards": [{"name": "A", "channels": [[0, 1]]}, {"name": "B", "channels": []}],
            "pipes": [], "source": [0, 0], "sprinklers": [[[0, 1]]]}"#,
    );
    let slot = |card, flipped| json!({"card": card, "flipped": flipped});
    for engine in ["sat", "search"] {
        let list = |more| desk.run(&format!("enumerate cards --engine {engine} {more}")).exits(0);
        assert_eq!(sorted_lines(&list("").out), ["A B", "A B/flipped"]);
        let locked = list("--json --lock 1=B/flipped").json_lines();
        assert_eq!(locked, [json!({"slots": [slot("A", false), slot("B", true)]})]);
        list("--cubes").prints("slot 0: A; slot 1: B or B/flipped");
        assert_eq!(list("--cubes --json").json()["slots"][0], json!([slot("A", false)]));
    }
    desk.run("count cards --fixed").exits(0).prints("slot 0: A");
    desk.run("show cards --slots A/flipped,B").exits(0).prints("sprinkler 0 stays dry");
    desk.run("export cards --lock 1=B").exits(0).prints("not flipped(1)");
    desk.write(
        "result",
        desk.run("count cards --where 'wet(0, 1) and flipped(1)' --json --proof p").out,
    );
    desk.run("verify cards result --proof p --json").exits(0).prints(r#""proved":"count""#);
    desk.run("solve cards --lock 0=C").exits(2).says("such as 0=B/flipped");
}

#[test]
fn every_solution_is_listed_once() {
    let desk = Desk::new();
    let expected = ["0 0 0", "0 1 0", "0 2 0", "0 3 0", "2 0 0", "2 1 0", "2 2 0", "2 3 0"];
    for engine in ["sat", "search"] {
        let list = |more: &str| {
            desk.run(&format!("enumerate dials.json --engine {engine} {more}")).exits(0)
        };
        assert_eq!(sorted_lines(&list("").out), expected);
        assert!(list("--json").json_lines().contains(&json!({"turns": [2, 3, 0]})));
        assert_eq!(list("--limit 3").out.lines().count(), 3);
        list("--cubes").prints(": any");
        assert!(
            list("--cubes --json")
                .json_lines()
                .iter()
                .all(|cube| cube["turns"][1] == json!([0, 1, 2, 3]))
        );
        for parts in [2, 5, 40] {
            let union: String =
                (1..=parts).map(|part| list(&format!("--shard {part}/{parts}")).out).collect();
            assert_eq!(sorted_lines(&union), expected, "{parts} shards");
        }
    }
}

#[test]
fn no_solution_is_exit_1_to_list_and_exit_0_to_count() {
    let desk = Desk::new();
    assert_eq!(desk.run("enumerate dials.json --target 9").exits(1).out, "");
    let count = desk.run("count dials.json --target 9 --json").exits(0).json();
    assert_eq!(
        (&count["count"], &count["exact"], &count["unique"]),
        (&json!("0"), &json!(true), &json!(false))
    );
}

#[test]
fn count_tells_what_is_unique_and_what_is_fixed() {
    let desk = Desk::new();
    desk.run("count dials.json").exits(0).prints("8 solutions: not unique");
    for engine in ["sat", "search"] {
        let fixed = |more: &str| {
            desk.run(&format!("count dials.json --fixed --json --engine {engine} {more}")).json()["fixed"].clone()
        };
        assert_eq!(fixed(""), json!([null, null, 0]));
        assert_eq!(fixed("--shard 2/2"), json!([2, null, 0]));
    }
    for kind in ["valves --size 5x5", "dials --size 4x8x3"] {
        desk.run(&format!("generate {kind} --unique -o puzzle")).exits(0);
        desk.run("count puzzle --fixed")
            .exits(0)
            .prints("1 solution: the solution is unique")
            .prints("Varying: 0 of");
    }
}

/// No two solutions share a cube, and there are enough that the solver is rebuilt on the way.
#[test]
fn thousands_of_separate_solutions_are_each_listed_once() {
    let desk = Desk::new();
    let dial = |ring: usize| json!([vec![json!(null); ring], vec![json!([0, 1])]].concat());
    let dials: Vec<_> = (0..16).map(dial).collect();
    desk.write("many", json!({"puzzle": "dials", "target": 8, "dials": dials}).to_string());
    let [by_sat, by_search] = ["sat", "search"]
        .map(|engine| desk.run(&format!("enumerate many --engine {engine}")).exits(0).out);
    assert_eq!(sorted_lines(&by_sat), sorted_lines(&by_search));
    // Of the 15 dials that turn, 8 show their 1 in the first column.
    assert_eq!(by_sat.lines().count(), 6435);
}

#[test]
fn shards_count_from_one() {
    let desk = Desk::new();
    for shard in ["0/2", "3/2", "1/0", "half"] {
        desk.run(&format!("count dials.json --shard {shard}")).exits(2);
    }
}

#[test]
#[ignore = "needs GNU parallel"]
fn shards_add_up_under_gnu_parallel() {
    let desk = Desk::new();
    desk.run("generate valves --size 4x4 --seed 3 -o maze").exits(0);
    let spread = |job: &str| {
        desk.shell(&format!(
            "parallel --will-cite --halt now,fail=1 puzzlesat {job} --shard {{}}/7 ::: $(seq 7)"
        ))
        .exits(0)
    };
    assert_eq!(
        sorted_lines(&spread("enumerate maze").out),
        sorted_lines(&desk.run("enumerate maze").out)
    );
    for job in ["count maze --json", "count maze --json --distinct flow"] {
        let parts = spread(job).json_lines();
        let sum: u64 =
            parts.iter().map(|part| part["count"].as_str().unwrap().parse::<u64>().unwrap()).sum();
        assert_eq!(desk.run(job).json()["count"], sum.to_string());
    }
}

/// Too wide to count.
fn wide_maze(desk: &Desk) {
    let mut maze = desk.run("generate valves --size 16x16").exits(0).json();
    maze["sprinklers"] =
        maze["sprinklers"].as_array().unwrap().iter().step_by(4).cloned().collect();
    desk.write("maze", maze.to_string());
}

#[test]
fn an_estimate_in_reach_is_the_count() {
    let desk = Desk::new();
    for engine in ["", "--engine sat"] {
        let estimate =
            desk.run(&format!("count dials.json --estimate --json {engine}")).exits(0).json();
        let fields = ["count", "estimate", "low", "high", "exact", "confidence"];
        assert_eq!(json!(fields.map(|key| &estimate[key])), json!(["8", "8", "8", "8", true, 1.0]));
    }
    desk.run("count dials.json --estimate").exits(0).prints("8 solutions: not unique");
}

#[test]
fn a_lower_bound_points_to_an_estimate() {
    let desk = Desk::new();
    wide_maze(&desk);
    desk.run("count maze --timeout 0.5").exits(3).prints("At least").says("--estimate");
    let estimate = desk.run("count maze --estimate --beam 8 --seed 1 --json").exits(0).json();
    let figure = |key: &str| estimate[key].as_str().unwrap().parse::<f64>().unwrap();
    assert!(0.0 < figure("low") && figure("low") <= figure("estimate"), "{estimate}");
    let fields = ["high", "confidence", "exact"];
    assert_eq!(json!(fields.map(|key| &estimate[key])), json!([null, 0.95, false]));
}

#[test]
fn runs_that_support_no_estimate_give_the_lower_bound() {
    let desk = Desk::new();
    desk.run("family hard --hard --kind valves --grades 1").exits(0);
    let cnf = desk.read("hard/valves-g1-s0-sat.cnf");
    let pieces = cnf.lines().filter_map(|line| line.strip_prefix("c text "));
    let maze: String = pieces.map(|piece| serde_json::from_str::<String>(piece).unwrap()).collect();
    desk.write("maze", maze);
    desk.run("count maze --estimate --timeout 9999").exits(0).prints("2 solutions: not unique");
    desk.run("count maze --estimate --beam 2").exits(3).prints("At least 0 solutions");
    let report = desk.run("count maze --estimate --beam 2 --json").exits(3).json();
    assert_eq!((&report["exact"], report.get("estimate")), (&json!(false), None));
}

#[test]
fn a_sample_says_when_it_is_approximate() {
    let desk = Desk::new();
    let uniform = desk.run("enumerate dials.json --sample 30 --seed 1 --json").exits(0);
    assert_eq!((uniform.json_lines().len(), uniform.errors.as_str()), (30, ""));
    assert!(!uniform.out.contains("uniform"));
    assert_ne!(uniform.out, desk.run("enumerate dials.json --sample 30 --seed 2 --json").out);
    assert_eq!(desk.run("enumerate dials.json --sample 3 --target 9").exits(1).out, "");

    wide_maze(&desk);
    let rough =
        desk.run("enumerate maze --sample 3 --beam 8 --json").exits(0).says("approximately");
    assert_eq!(rough.json_lines().iter().filter(|draw| draw["uniform"] == false).count(), 3);
}

#[test]
fn flags_for_chance_need_a_job_that_uses_it() {
    let desk = Desk::new();
    desk.run("count dials.json --seed 1").exits(2).says("--estimate");
    desk.run("enumerate dials.json --beam 9").exits(2).says("--sample");
    desk.run("enumerate dials.json --sample 2 --cubes").exits(2);
    desk.run("count dials.json --estimate --beam 0").exits(2);
}

#[test]
#[cfg(unix)]
fn a_shard_leaves_its_line_even_if_the_puzzle_never_comes() {
    let desk = Desk::new();
    let line =
        desk.shell("sleep 2 | puzzlesat count - --shard 2/3 --timeout 0.2 --json").exits(3).json();
    let fields = ["count", "exact", "shard", "puzzle"];
    assert_eq!(json!(fields.map(|key| &line[key])), json!(["0", false, "2/3", null]));
}
