//! `count`, `enumerate` and `verify --moves` on the puzzles whose solutions are routes.

use serde_json::json;

use crate::run::{Desk, WALLED};

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("city.txt", "1111\n1911\n1111\n");
    desk
}

#[test]
fn both_engines_count_and_list_the_best_routes() {
    let desk = desk();
    desk.write("walled.txt", WALLED);
    desk.write("free.txt", "001\n001\n111\n");
    for engine in ["sat", "search"] {
        let run = |line: &str| desk.run(&format!("{line} --engine {engine}"));
        run("count city.txt").exits(0).prints("4 best routes, of 5 heat lost.");
        let count = run("count city.txt --json --svg best.svg").exits(0).json();
        assert_eq!(
            json!([count["count"], count["cost"], count["engine"]]),
            json!(["4", 5, engine])
        );
        assert_eq!(count["cells"].as_array().unwrap().len(), 11);
        assert!(desk.read("best.svg").contains("11 cells lie on a best route"));
        assert_eq!(run("enumerate city.txt --json").exits(0).json_lines().len(), 4);
        assert_eq!(run("enumerate city.txt --limit 1").exits(0).out, "→2 ↓1 →1 ↓1\n");

        assert_eq!(run("count walled.txt --json").exits(0).json()["count"], "0");
        run("enumerate walled.txt").exits(1);
        run("count free.txt").exits(3).prints("endless");
        let endless = run("count free.txt --json").exits(3).json();
        assert_eq!(json!([endless["endless"], endless["exact"]]), json!([true, false]));
        assert_eq!(run("enumerate free.txt").exits(3).says("endless").out, "");
    }
}

#[test]
fn flags_about_choices_are_refused_by_name() {
    let desk = desk();
    for (command, flags) in [
        ("count", ["--fixed", "--estimate", "--proof proof", "--shard 1/2"]),
        ("enumerate", ["--cubes", "--sample 2", "--distinct flow", "--shard 1/2"]),
    ] {
        for flag in flags {
            let name = flag.split(' ').next().unwrap();
            desk.run(&format!("{command} city.txt {flag}")).exits(2).says(name);
        }
    }
    desk.run("count dials.json --svg best.svg").exits(2).says("--svg");
}

#[test]
fn a_route_is_compared_with_the_best() {
    let desk = desk();
    let judged = desk.run("verify city.txt --moves '>v>>v' --json --svg both.svg").exits(0).json();
    let fields = ["valid", "cost", "optimum", "lost_at"].map(|field| &judged[field]);
    assert_eq!(json!(fields), json!([true, 13, 5, 2]));
    assert!(desk.read("both.svg").contains("at move 2"));
    desk.run("verify city.txt --moves '>v>>v'").exits(0).prints("Move 2 lost it");
    assert!(
        desk.run("verify city.txt --moves '>>>vv' --json").exits(0).json()["lost_at"].is_null()
    );
    assert_eq!(desk.run("verify city.txt --moves '><' --json").exits(4).json()["valid"], false);
    desk.run("verify city.txt --moves '>>x'").exits(2).says("column 3");
    desk.run("verify dials.json --moves '>'").exits(2);
}

#[test]
#[cfg(unix)]
fn all_that_solve_prints_can_be_pasted() {
    let desk = desk();
    for puzzle in ["blizzard/medium.txt --part 2", "crucible/medium.txt", "elevator/five-pairs.txt"]
    {
        let (file, rules) = puzzle.split_once(".txt").unwrap();
        desk.write(
            "puzzle",
            std::fs::read(crate::run::project(&format!("puzzles/{file}.txt"))).unwrap(),
        );
        let script = format!(
            r#"puzzlesat verify puzzle {rules} --moves "$(puzzlesat solve puzzle {rules})""#
        );
        desk.shell(&script).exits(0).prints("Valid and optimal");
    }
}
