//! `export` and `decode`.

use std::io::Read;

use itertools::{Itertools, iproduct};

use crate::run::{Desk, KINDS};

/// The literals of a model of the file, if it has one.
pub fn model(cnf: &str) -> Option<Vec<isize>> {
    let mut solver = varisat::Solver::new();
    solver.add_dimacs_cnf(cnf.as_bytes()).unwrap();
    solver.solve().unwrap();
    Some(solver.model()?.iter().map(|lit| lit.to_dimacs()).collect())
}

fn words(literals: &[isize]) -> String {
    literals.iter().map(|literal| format!("{literal} ")).collect()
}

/// The variables on the one line that starts with `opening`.
fn projection(cnf: &str, opening: &str) -> Vec<isize> {
    let lists = cnf.lines().filter_map(|line| line.strip_prefix(opening)?.strip_suffix(" 0"));
    let list = lists.exactly_one().unwrap();
    list.split(' ').map(|word| word.parse().unwrap()).collect()
}

#[test]
fn exports_are_exact_repeatable_and_have_unsatisfiable_twins() {
    let desk = Desk::new();
    for kind in KINDS {
        desk.generate(kind);
        for encoding in ["tuned", "textbook"] {
            let export = |more: &str| {
                desk.run(&format!("export {kind} --encoding {encoding} {more}")).exits(0).out
            };
            let cnf = export("");
            assert_eq!(cnf, export(""));
            assert!(
                cnf.lines().filter(|line| line.starts_with('c')).all(|line| line.len() <= 80),
                "{cnf}"
            );
            desk.write("f.cnf", &cnf);
            desk.write("f.out", format!("s SATISFIABLE\nv {}0\n", words(&model(&cnf).unwrap())));
            desk.write("result", desk.run("decode f.cnf f.out --json").exits(0).out);
            desk.run(&format!("verify {kind} result")).exits(0);
            assert_eq!(model(&export("--twin")), None, "{kind} {encoding}");
        }
    }
}

#[test]
fn the_bound_is_the_optimum_unless_given() {
    let desk = Desk::new();
    desk.run("export map.txt")
        .exits(0)
        .says("the bound is the optimum, 5")
        .prints("c bound 5\n")
        .prints("c rule max_run 3\n");
    desk.run("export walled.txt").exits(2).says("give --bound");
    assert_eq!(model(&desk.run("export walled.txt --bound 30").exits(0).out), None);
    desk.run("export dials.json --bound 3").exits(2).says("takes no --bound");
    desk.generate("elevator");
    desk.run("export elevator --projection show").exits(2);
}

#[test]
fn projected_models_are_the_solutions() {
    let desk = Desk::new();
    desk.run("generate valves --size 3x3 --seed 2 -o maze").exits(0);
    for (file, flag, opening) in [("dials.json", "show", "c p show "), ("maze", "ind", "c ind ")] {
        let cnf = desk.run(&format!("export {file} --projection {flag}")).exits(0).out;
        let shown = projection(&cnf, opening);
        let mut solver = varisat::Solver::new();
        solver.add_dimacs_cnf(cnf.as_bytes()).unwrap();
        let mut models = 0;
        while solver.solve().unwrap() {
            let projected = solver
                .model()
                .unwrap()
                .into_iter()
                .filter(|lit| shown.contains(&lit.var().to_dimacs()));
            varisat::ExtendFormula::add_clause(
                &mut solver,
                &projected.map(|lit| !lit).collect::<Vec<_>>(),
            );
            models += 1;
        }
        assert_eq!(desk.run(&format!("count {file} --json")).json()["count"], models.to_string());
    }
}

#[test]
fn a_long_projection_is_one_line_after_the_counts_and_is_read_back() {
    let desk = Desk::new();
    let dials = [vec![vec![]; 15], vec![vec![vec![42; 1000]]]].concat();
    desk.write("wide.json", serde_json::json!(dials).to_string());
    let cnf = desk.run("export wide.json --encoding textbook --projection show").exits(0).out;
    let (header, rest) = cnf.split_once("\np cnf ").unwrap();
    // DPMC needs the counts before the projection.
    let (_counts, shown, clauses) = rest.splitn(3, '\n').collect_tuple().unwrap();
    assert!(header.ends_with("\nc t pmc") && !clauses.contains('c'));
    assert_eq!(projection(shown, "c p show ").len(), 15_000);
    assert!(shown.len() > 1 << 16);
    desk.write("f.cnf", &cnf);
    desk.write("f.out", format!("SAT\n{}0\n", words(&model(&cnf).unwrap())));
    desk.run("decode f.cnf f.out --json").exits(0);
}

#[test]
fn a_contradiction_is_two_units_and_never_an_empty_clause() {
    let desk = Desk::new();
    desk.write("still.json", "[[[1]]]");
    for question in ["still.json", "dials.json --target 99", "map.txt --bound 0"] {
        let cnf = desk.run(&format!("export {question}")).exits(0).out;
        assert!(cnf.contains("\n1 0\n-1 0\n") && !cnf.contains("\n0\n"), "{cnf}");
        assert_eq!(model(&cnf), None);
    }
}

#[test]
fn order_flags_last_through_a_cnf_a_result_and_a_comparison() {
    let desk = Desk::new();
    desk.write("upturned.txt", "goal = 7\ndials = [[(2, 5), (4, 1)], [(3,), (0,)]]");
    let flags = "--bottom-first --hole 0 --outermost-first --row-per-column";
    let cnf = desk.run(&format!("export upturned.txt {flags}")).exits(0).out;
    desk.write("f.cnf", &cnf);
    desk.write("f.out", format!("SAT\n{}0\n", words(&model(&cnf).unwrap())));
    for job in ["decode f.cnf f.out".to_owned(), format!("solve upturned.txt {flags}")] {
        let result = desk.run(&format!("{job} --json")).exits(0);
        assert_eq!(result.json()["solution"]["table"], serde_json::json!([[5, 3], [2, 4]]));
        desk.write("result", result.out);
        desk.run("verify upturned.txt result").exits(0).prints(flags);
    }
    let rows = desk.run(&format!("compare upturned.txt map.txt {flags} --json")).exits(0);
    assert!(rows.json_lines().iter().all(|row| row["status"] == "solved"), "{rows:?}");
}

#[test]
fn each_command_names_the_flags_that_would_solve_the_dials() {
    let desk = Desk::new();
    desk.write("upturned.json", r#"{"target": 7, "dials": [[[5, 1], [2, 4]], [[0, 3]]]}"#);
    for (command, json) in iproduct!(["solve", "count", "enumerate"], ["", "--json"]) {
        let run = desk.run(&format!("{command} upturned.json {json}"));
        assert!(
            (run.out + &run.errors).contains("try --bottom-first --hole 0."),
            "{command} {json}"
        );
    }
}

#[test]
fn compressed_names_are_compressed_and_decoded() {
    let desk = Desk::new();
    let plain = desk.run("export map.txt").out;
    desk.write("f.out", format!("SAT\n{}0\n", words(&model(&plain).unwrap())));
    for name in ["f.cnf.gz", "f.cnf.xz"] {
        desk.run(&format!("export map.txt -o {name}")).exits(0);
        let (file, mut unpacked) = (std::fs::File::open(desk.path(name)).unwrap(), String::new());
        match name {
            "f.cnf.gz" => flate2::read::GzDecoder::new(file).read_to_string(&mut unpacked).unwrap(),
            _ => lzma_rust2::XzReader::new(file, false).read_to_string(&mut unpacked).unwrap(),
        };
        assert_eq!(unpacked, plain);
        desk.run(&format!("decode {name} f.out")).exits(0).prints("Solved: 5 ");
    }
}

#[test]
fn every_form_of_solver_output_is_read() {
    let desk = Desk::new();
    desk.run("export map.txt --bound 20 -o f.cnf").exits(0);
    let literals = model(&desk.read("f.cnf")).unwrap();
    let (all, (first, second)) = (words(&literals), literals.split_at(2));
    let (first, second) = (words(first), words(second));
    let matters = |literal: &isize| *literal > 0 || literal.unsigned_abs() == literals.len();
    let sparse = words(&literals.iter().copied().filter(matters).collect_vec());
    for (output, status, verdict) in [
        (format!("c chatter\ns SATISFIABLE\nv {first}\nv {second}\nv 0\nc more\n"), 0, "solved"),
        (format!("c clasp\nv {all}0\ns SATISFIABLE\n"), 0, "solved"),
        (format!("SAT\r\n{all}0\r\n"), 0, "solved"),
        (format!("====[ Problem ]====\n| 12 | 5 |\nSATISFIABLE\nv {all}0"), 0, "solved"),
        // Glucose's result file, Z3, CryptoMiniSat's --maxsol, and clingo asked for all models.
        (format!("{all}0\n"), 0, "solved"),
        (format!("s SATISFIABLE\nv {all}\n"), 0, "solved"),
        (format!("s SATISFIABLE\nv {sparse}\n"), 0, "solved"),
        (format!("s SATISFIABLE\nv {all}0\n").repeat(2) + "s UNSATISFIABLE\n", 0, "solved"),
        (format!("c Answer: 1\nv {all}0\nc Answer: 2\nv {all}0\ns SATISFIABLE\n"), 0, "solved"),
        // PySAT's list, by `print` and by `pprint`.
        (format!("True\n{literals:?}\n"), 0, "solved"),
        (format!("[{}]\n", literals.iter().join(",\n ")), 0, "solved"),
        ("s UNSATISFIABLE\n".into(), 1, "over_bound"),
        ("UNSAT\n".into(), 1, "over_bound"),
        ("s UNKNOWN\n".into(), 3, "unknown"),
        ("s INDETERMINATE\n".into(), 3, "unknown"),
        ("INDET\n".into(), 3, "unknown"),
        ("c UNKNOWN\n".into(), 3, "unknown"),
        ("timeout\n".into(), 3, "unknown"),
        ("c Gimsatul\nc\nc0  conflicts: 12\nc exit 0\n".into(), 3, "unknown"),
    ] {
        desk.write("f.out", output);
        let result = desk.run("decode f.cnf f.out --json").exits(status).json();
        assert_eq!(result["status"], verdict);
        assert_ne!(result["optimal"], true);
    }
}

#[test]
fn a_bad_model_is_called_truncated_foreign_or_wrong() {
    let desk = Desk::new();
    desk.run("export dials.json -o f.cnf").exits(0);
    let literals = model(&desk.read("f.cnf")).unwrap();
    let all_false: Vec<isize> = literals.iter().map(|literal| -literal.abs()).collect();
    for (output, status, message) in [
        (
            format!("s SATISFIABLE\nv {}", words(&literals[..3])),
            2,
            "line 2: the model is truncated",
        ),
        (format!("s SATISFIABLE\nv {}\n", words(&literals[..literals.len() - 1])), 2, "truncated"),
        (format!("v {}\nv {}\n", words(&literals[..3]), words(&literals[3..])), 2, "truncated"),
        (words(&literals[..3]), 2, "truncated"),
        (format!("v {}0\nv 1", words(&literals)), 2, "truncated"),
        (format!("v {}0 1", words(&literals)), 2, "after the model's closing 0"),
        (format!("s UNSATISFIABLE\nv {}0\n", words(&literals)), 2, "yet it has a model"),
        ("s SATISFIABLE\n".into(), 2, "truncated"),
        (format!("s SATISFIABLE\nv {}99999 0\n", words(&literals)), 2, "the model is foreign"),
        ("s SATISFIABLE\nv -1 -2 0\n".into(), 2, "the model is foreign"),
        (format!("s SATISFIABLE\nv {}0\n", words(&all_false)), 4, "the model is wrong"),
        ("s SATISFIABLE\nv 1 x 0\n".into(), 2, "\"x\" is not a literal"),
        ("s SATISFIABLE\ns UNSATISFIABLE\n".into(), 2, "contradicts"),
        ("hello\n".into(), 2, "no verdict"),
        ("cadical: not found\n".into(), 2, "no verdict"),
        (format!("[{}, ", literals[..3].iter().join(", ")), 2, "truncated"),
    ] {
        desk.write("f.out", output);
        assert_eq!(desk.run("decode f.cnf f.out").exits(status).says(message).out, "");
    }
}

#[test]
fn decode_reads_the_header_and_nothing_else() {
    let desk = Desk::new();
    let cnf = desk.run("export map.txt").out;
    desk.write("f.out", format!("s SATISFIABLE\nv {}0\n", words(&model(&cnf).unwrap())));
    let header: String = cnf
        .lines()
        .take_while(|line| line.starts_with(['c', 'p']))
        .map(|line| format!("{line}\n"))
        .collect();
    desk.write("f.cnf", header.replace("c encoding tuned", "c encoding retired\nc novelty 1"));
    desk.run("decode f.cnf f.out").exits(0).prints("Solved: 5 ");
    for (damaged, message) in [
        (header.replace("format 1", "format 2"), "upgrade"),
        (header[..header.find("p cnf").unwrap()].into(), "truncated"),
        (header.replace("c map at ", "c map at x "), "`c map` line is damaged"),
        ("p cnf 1 1\n1 0\n".into(), "not a CNF from `puzzlesat export`"),
    ] {
        desk.write("f.cnf", damaged);
        desk.run("decode f.cnf f.out").exits(2).says(message);
    }
}

#[test]
fn an_unsatisfiable_twin_is_not_called_an_unsolvable_puzzle() {
    let desk = Desk::new();
    desk.write("f.out", "s UNSATISFIABLE\n");
    desk.run("export dials.json --twin -o f.cnf").exits(0).says("8 solutions blocked");
    assert_eq!(desk.run("decode f.cnf f.out --json").exits(1).json()["status"], "over_bound");
    desk.run("export dials.json --target 9 -o f.cnf").exits(0);
    assert_eq!(desk.run("decode f.cnf f.out --json").exits(1).json()["status"], "unsolvable");
}

#[test]
fn a_family_has_the_results_that_its_table_expects() {
    let desk = Desk::new();
    desk.run("family bench --grades 1").exits(0);
    let table = desk.read("bench/expected.tsv");
    assert_eq!(table.lines().count(), 1 + 2 * KINDS.len());
    for row in table.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>()) {
        assert_eq!(
            model(&desk.read(&format!("bench/{}", row[0]))).is_some(),
            row[1] == "SATISFIABLE",
            "{row:?}"
        );
    }
}
