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
