//! Files that earlier releases wrote still open. Those in `tests/stored` are never renewed.

use serde_json::Value;

use crate::run::{Desk, KINDS, project};

fn stored(name: &str) -> String {
    project("tests/stored/format-1").join(name).display().to_string()
}

fn of_format_2(name: &str) -> String {
    project("tests/stored/format-2").join(name).display().to_string()
}

fn read_json(path: &str) -> Value {
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

#[test]
fn a_stored_wcnf_decodes_to_the_stored_result() {
    for kind in ["blizzard", "crucible", "elevator"] {
        let [wcnf, output, result] =
            ["wcnf.gz", "out", "json"].map(|ending| of_format_2(&format!("wcnf/{kind}.{ending}")));
        let decoded =
            Desk::new().run(&format!("decode '{wcnf}' '{output}' --json")).exits(0).json();
        for field in ["status", "cost", "optimal", "solution"] {
            assert_eq!(decoded[field], read_json(&result)[field], "{field} of {wcnf}");
        }
    }
}

#[test]
fn a_stored_grid_keeps_its_solutions() {
    let desk = Desk::new();
    for name in ["tiles", "valves", "marks"] {
        let [grid, result, count] = ["txt", "json", "count.json"]
            .map(|ending| of_format_2(&format!("grids/{name}.{ending}")));
        desk.run(&format!("verify '{grid}' '{result}'")).exits(0);
        let counted = desk.run(&format!("count '{grid}' --json")).exits(0).json();
        assert_eq!(counted["count"], read_json(&count)["count"], "{grid}");
    }
}

#[test]
fn a_stored_result_keeps_its_reading_of_the_puzzle() {
    let verify = |puzzle: &str, result: &str| {
        let [puzzle, result] = [puzzle, result].map(|name| of_format_2(&format!("results/{name}")));
        format!("verify '{puzzle}' '{result}'")
    };
    let desk = Desk::new();
    desk.run(&verify("maze.txt", "locked.json")).exits(0);
    desk.run(&verify("boxes.txt", "boxes.json")).exits(0);
    desk.run(&verify("ring.txt", "ring.json")).exits(0);
    let proof = of_format_2("results/lists-proof");
    desk.run(&format!("{} --proof '{proof}'", verify("lists.txt", "lists.json")))
        .exits(0)
        .prints("Proved: unsolvable");
}

#[test]
fn a_stored_cnf_decodes_to_the_stored_result_which_verifies() {
    let desk = Desk::new();
    for (kind, encoding) in KINDS.iter().flat_map(|kind| [(kind, "tuned"), (kind, "textbook")]) {
        let [cnf, output, result] =
            ["cnf.gz", "out", "json"].map(|ending| stored(&format!("{kind}-{encoding}.{ending}")));
        let decoded = desk.run(&format!("decode '{cnf}' '{output}' --json")).exits(0).json();
        let expected = read_json(&result);
        for field in ["puzzle", "rules", "status", "cost", "solution"] {
            assert_eq!(decoded[field], expected[field], "{field} of {cnf}");
        }
        desk.run(&format!("verify '{}' '{result}'", stored(&format!("{kind}.txt")))).exits(0);
    }
}

#[test]
fn a_stored_closed_set_verifies() {
    for kind in ["blizzard", "crucible", "elevator"] {
        let [puzzle, result, proof] = ["puzzle.txt", "result.json", ""]
            .map(|name| stored(&format!("{kind}-unsolvable/{name}")));
        Desk::new()
            .run(&format!("verify '{puzzle}' '{result}' --proof '{proof}'"))
            .exits(0)
            .prints("Checked: there is no solution")
            .prints("Proved: unsolvable (basis: rules)");
    }
}

#[test]
fn a_stored_refutation_proves_its_claim() {
    for name in KINDS.iter().chain(&["elevator-bound", "crucible-textbook", "net"]) {
        let [puzzle, result, proof] = ["puzzle.txt", "result.json", ""]
            .map(|file| stored(&format!("{name}-refutation/{file}")));
        let verify = format!("verify '{puzzle}' '{result}' --proof '{proof}' --json");
        let verified = Desk::new().run(&verify).exits(0).json();
        let claim = if read_json(&result)["cost"].is_u64() { "optimal" } else { "unsolvable" };
        assert_eq!([&verified["proved"], &verified["basis"]], [claim, "encoding"], "{name}");
    }
}

#[test]
fn a_stored_certificate_of_format_2_proves_its_claim() {
    for (kind, basis) in KINDS.iter().zip(["rules", "rules", "rules", "encoding", "encoding"]) {
        let folder = project("tests/stored/format-2").join(kind).display().to_string();
        let verify =
            format!("verify '{folder}/puzzle.txt' '{folder}/result.json' --proof '{folder}'");
        let verified = Desk::new().run(&format!("{verify} --json")).exits(0).json();
        let claim = if basis == "rules" { "optimal" } else { "count" };
        assert_eq!([&verified["proved"], &verified["basis"]], [claim, basis], "{kind}");
    }
}

/// The rows of a table of what a release wrote: a name, and the [`fingerprint`] of its bytes.
fn pinned(table: &str) -> Vec<(String, String)> {
    let text = std::fs::read_to_string(table).unwrap();
    let rows = text.lines().skip(1).map(|row| row.split_once('\t').unwrap());
    rows.map(|(name, fingerprint)| (name.into(), fingerprint.into())).collect()
}

fn fingerprint(text: &str) -> String {
    let mut crc = flate2::Crc::new();
    crc.update(text.as_bytes());
    format!("{}\t{:08x}", text.len(), crc.sum())
}

#[test]
fn a_seed_gives_the_puzzle_that_it_gave() {
    let desk = Desk::new();
    let tables = [stored("generated.tsv"), of_format_2("generated.tsv")];
    for (arguments, expected) in tables.iter().flat_map(|table| pinned(table)) {
        let puzzle = desk.run(&format!("generate {arguments}")).exits(0).out;
        assert_eq!(fingerprint(&puzzle), expected, "generate {arguments}");
    }
}

#[test]
fn the_family_has_the_files_that_it_had() {
    let desk = Desk::new();
    desk.run("family . --grades 2").exits(0);
    for (file, expected) in pinned(&stored("family.tsv")) {
        assert_eq!(fingerprint(&desk.read(&file)), expected, "{file}");
    }
}
