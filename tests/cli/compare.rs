//! `compare`.

use serde_json::json;

use crate::run::Desk;

#[test]
fn each_file_takes_the_flags_that_apply_to_it() {
    let desk = Desk::new();
    let outcome = desk.run("compare map.txt walled.txt dials.json --max-run 2 --encoding tuned --encoding textbook --runs 2 --json");
    let rows = outcome.exits(0).json_lines();
    let summary: Vec<_> = rows
        .iter()
        .map(|row| json!([row["file"], row["encoding"], row["status"], row["cost"], row["agrees"]]))
        .collect();
    let mut expected = Vec::new();
    for (file, status, cost) in [
        ("map.txt", "solved", json!(5)),
        ("walled.txt", "unsolvable", json!(null)),
        ("dials.json", "solved", json!(null)),
    ] {
        expected.extend(
            [json!("tuned"), json!("textbook"), json!(null)]
                .map(|encoding| json!([file, encoding, status, cost, true])),
        );
    }
    assert_eq!(summary, expected);
    assert_eq!((&rows[0]["rules"]["max_run"], &rows[2]["ratio"]), (&json!(2), &json!(1.0)));
    desk.assert_tidy();
}

#[test]
fn a_folder_gives_a_table_a_plot_and_csv_whose_names_stay_text() {
    let desk = Desk::new();
    desk.write("=1+1,<&>", crate::run::MAP);
    desk.write("answers.tsv", "not a puzzle");
    let table = desk.run("compare . --plot times.svg").exits(0).prints("× search").out;
    assert_eq!(table.lines().count(), 1 + 4 * 2);
    let plot = desk.read("times.svg");
    assert!(
        roxmltree::Document::parse(&plot)
            .unwrap()
            .descendants()
            .any(|node| node.text().map(str::trim) == Some("=1+1,<&>"))
    );
    let csv = desk.run("compare '=1+1,<&>' --engine search --csv").exits(0).out;
    assert!(
        csv.lines().nth(1).unwrap().starts_with("\"'=1+1,<&>\",crucible,search,,,solved,5,"),
        "{csv}"
    );
}

#[test]
#[cfg(unix)]
fn a_timeout_or_a_crash_costs_one_row() {
    let desk = Desk::new();
    desk.write("slow.sh", "exec sleep 600");
    desk.write("killer.sh", "kill -KILL $PPID");
    let outcome = desk.run("compare dials.json --solver 'sh slow.sh {cnf}' --solver 'sh killer.sh {cnf}' --solver varisat --timeout 2 --json");
    let marks: Vec<_> = outcome
        .exits(0)
        .json_lines()
        .iter()
        .map(|row| json!([row["status"], row["failure"]]))
        .collect();
    assert_eq!(
        json!(marks),
        json!([["unknown", "timeout"], ["unknown", "crash"], ["solved", null], ["solved", null]])
    );
    desk.assert_tidy();
}

#[test]
fn a_lack_of_memory_or_a_bad_file_costs_its_own_rows() {
    let desk = Desk::new();
    desk.run("generate crucible -o big").exits(0);
    let rows =
        desk.run("compare big --encoding textbook --memory 100M --json").exits(0).json_lines();
    assert_eq!((&rows[0]["failure"], &rows[1]["status"]), (&json!("memory"), &json!("solved")));
    desk.write("bad", "12\n3\n45\n");
    desk.run("compare bad map.txt").exits(2).says("bad, line 2").prints("yes");
}

#[test]
#[cfg(unix)]
fn disagreement_is_exit_4_and_names_the_file() {
    let desk = Desk::new();
    desk.write("liar.sh", "echo 's UNSATISFIABLE'; exit 20");
    desk.run("compare dials.json --solver 'sh liar.sh {cnf}'")
        .exits(4)
        .says("the answers for dials.json disagree")
        .prints("NO");
}

#[test]
fn rows_name_their_strategy_and_a_puzzle_without_slices_has_no_row_for_them() {
    let desk = Desk::new();
    let command = "compare map.txt dials.json --encoding whole --encoding slices";
    let rows = desk.run(&format!("{command} --json")).exits(0).says("no slices").json_lines();
    let summary: Vec<_> =
        rows.iter().map(|row| json!([row["encoding"], row["strategy"], row["size"]])).collect();
    let expected = json!([
        ["whole", "whole", 12],
        ["slices", "slices", 12],
        [null, null, 12],
        ["whole", "whole", 3],
        [null, null, 3],
    ]);
    assert_eq!(json!(summary), expected);
    desk.run(command).exits(0).prints("strategy").prints("max_run=3 min_run=1");

    let csv = desk.run(&format!("{command} --csv")).out;
    let released = "file,puzzle,engine,solver,encoding,status,cost,failure,agrees,ratio,seconds,\
        encode_seconds,solve_seconds,peak_bytes,variables,clauses,states,conflicts";
    let lines: Vec<_> = csv.lines().collect();
    assert_eq!(lines[0], format!("{released},strategy,decisions,size,rules,at_most_one"));
    let cells: Vec<_> = lines[2].split(',').collect();
    assert_eq!([cells[18], cells[20], cells[21]], ["slices", "12", "max_run=3 min_run=1"]);
}

#[test]
fn a_row_is_a_result_that_verify_reads() {
    let desk = Desk::new();
    desk.write("row", desk.shell("puzzlesat compare - --engine search --json < map.txt").out);
    desk.run("verify map.txt row").exits(0).prints("its cost is 5");
}

#[test]
#[cfg(unix)]
fn a_failure_is_marked_by_its_cause_and_not_by_its_words() {
    let desk = Desk::new();
    desk.write("timeout-of-memory.sh", "echo 's UNKNOWN'");
    desk.write("crashed.sh", "echo 'nonsense'");
    desk.write("dies.sh", "kill -KILL $$");
    let solvers = ["timeout-of-memory", "crashed", "dies"]
        .map(|name| format!("--solver 'sh {name}.sh {{cnf}}'"))
        .join(" ");
    let rows = desk.run(&format!("compare dials.json --engine sat {solvers} --json")).exits(4);
    let marks: Vec<_> = rows.json_lines().iter().map(|row| row["failure"].clone()).collect();
    assert_eq!(marks, ["limit", "wrong", "crash"]);
}

#[test]
fn a_folder_may_hold_other_files_but_not_only_those() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("notes")).unwrap();
    desk.write("notes/hello", "hello");
    desk.run("compare . --engine search").exits(0).says("skipping ./notes/hello");
    desk.run("compare notes").exits(2).says("holds no puzzles");
}

#[test]
fn dates_and_truth_values_stay_text_in_csv() {
    let desk = Desk::new();
    let names = ["Mar-1", "SEPT2", "TRUE", "false", "1-2", "march", "mar-1.txt", "maze-1"];
    names.iter().for_each(|name| desk.write(name, crate::run::MAP));
    let csv = desk.run(&format!("compare {} --engine search --csv", names.join(" "))).exits(0).out;
    let files: Vec<_> = csv.lines().skip(1).filter_map(|line| line.split(',').next()).collect();
    assert_eq!(
        files,
        ["'Mar-1", "'SEPT2", "'TRUE", "'false", "'1-2", "march", "mar-1.txt", "maze-1"]
    );
}

#[test]
#[cfg(unix)]
fn a_plot_by_size_has_a_curve_for_each_method_and_marks_timeouts() {
    let desk = Desk::new();
    for dials in [2, 4, 8] {
        desk.run(&format!("generate dials --size {dials}x3x2 -o d{dials}")).exits(0);
    }
    desk.write("slow.sh", "exec sleep 600");
    let methods = "--solver varisat --solver 'sh slow.sh {cnf}' --timeout 1";
    desk.run(&format!("compare d8 d2 d4 {methods} --plot p.svg --by size")).exits(0);
    let plot = desk.read("p.svg");
    let plot = roxmltree::Document::parse(&plot).unwrap();
    let curves = plot.descendants().filter(|node| node.has_tag_name("polyline"));
    let curves: Vec<_> = curves.collect();
    assert_eq!(curves.len(), 3);
    for curve in curves {
        let corners = curve.attribute("points").unwrap().split(' ');
        let x: Vec<f64> =
            corners.map(|at| at.split(',').next().unwrap().parse().unwrap()).collect();
        assert!(x[0] < x[1] && (x[2] - x[1] - (x[1] - x[0])).abs() < 0.1, "{x:?}");
    }
    let texts: Vec<_> = plot.descendants().filter_map(|node| node.text().map(str::trim)).collect();
    assert!(texts.contains(&"timeout") && texts.contains(&"d8, sh slow.sh {cnf} tuned: timeout"));
}

#[test]
fn a_plot_that_cannot_be_written_is_refused_before_the_runs() {
    let desk = Desk::new();
    for (plot, status, cause) in
        [("nowhere/p.svg", 5, "cannot write"), ("tmp", 5, "cannot write"), ("p.PNG", 2, "not PNG")]
    {
        let outcome = desk.run(&format!("compare map.txt --json --plot {plot}"));
        assert_eq!(outcome.exits(status).says(cause).out, "");
    }
    desk.run("compare map.txt --by size").exits(2).says("--plot");
    desk.assert_tidy();
}

#[test]
fn rows_are_preprocessed_only_on_request() {
    let desk = Desk::new();
    desk.write("board", "┏┓\n╹╹\n");
    for (flag, settles) in [("", false), ("--no-settle", false), ("--settle", true)] {
        let rows = desk.run(&format!("compare board --json {flag}")).exits(0).json_lines();
        let settled: Vec<_> = rows.iter().map(|row| row["stats"]["settled"].is_u64()).collect();
        assert_eq!(settled, [settles; 2]);
        assert_eq!(rows[0]["strategy"] == "settled", settles);
        assert_eq!(rows[0]["stats"]["clauses"] == 0, settles);
        assert_eq!(rows[1]["stats"]["states"] == 0, settles);
    }
}
