//! `export --format wcnf`, and `decode` of a MaxSAT solver's answer.

#[allow(dead_code)]
#[path = "../library/common.rs"]
mod common;

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use puzzlesat::{Cnf, Cost, Engine, Export, ExportFormat, Options, ProvedBy, Rules, Status};
use serde_json::json;
use varisat::{ExtendFormula, Lit, Solver};

use self::common::{answer, read_with, seeded};
use crate::documents::recipe;
use crate::run::Desk;

const ENCODINGS: [&str; 2] = ["tuned", "textbook"];

fn valleys() -> impl Strategy<Value = (String, Rules)> {
    let cells = vec(select(vec!['.', '.', '.', '.', '<', '>', '^', 'v']), 12);
    (cells, 3..=4usize, 1..=3usize, 1..=3i64).prop_map(|(cells, width, height, trips)| {
        let row = |row: &[char]| -> String {
            // No blizzard may leave by a gap.
            let leaves = |column, cell| (column == 0 || column == width - 1) && "^v".contains(cell);
            let cells = row.iter().enumerate();
            cells.map(|(column, &cell)| if leaves(column, cell) { '.' } else { cell }).collect()
        };
        let rows = cells.chunks(width).take(height).map(row).join("#\n#");
        let wall = "#".repeat(width);
        (format!("#.{wall}\n#{rows}#\n{wall}.#\n"), Rules::new().with("trips", trips))
    })
}

fn cities() -> impl Strategy<Value = (String, Rules)> {
    let size = (1..=4usize, 1..=3usize);
    (vec(0..=5u8, 12), size, 1..=2i64, 0..=2i64).prop_map(|(heats, (width, height), min, more)| {
        let text = heats.chunks(width).take(height).map(|row| row.iter().join("")).join("\n");
        (text, Rules::new().with("min_run", min).with("max_run", min + more))
    })
}

fn facilities() -> impl Strategy<Value = (String, Rules)> {
    (vec((0..4, 0..4), 0..=2), 2..=4, 1..=3).prop_map(|(others, floors, capacity)| {
        let pairs = [(0, 0)].into_iter().chain(others).zip(["tin", "lead", "zinc"]);
        let pairs = pairs.map(|((generator, microchip), name)| {
            json!({"name": name, "generator": generator % floors + 1, "microchip": microchip % floors + 1})
        });
        let pairs = pairs.collect_vec();
        let facility =
            json!({"puzzle": "elevator", "floors": floors, "capacity": capacity, "pairs": pairs});
        (facility.to_string(), Rules::new())
    })
}

/// The models of a WCNF that could satisfy no further soft clause, with their costs, after the
/// first model found. Each is a line of bits.
fn models(wcnf: &str) -> Vec<(Cost, String)> {
    let (mut solver, mut soft) = (Solver::new(), Vec::new());
    let clauses = wcnf.lines().filter(|line| !line.starts_with('c')).collect_vec();
    for line in &clauses {
        let (weight, lits) = line.strip_suffix(" 0").unwrap().split_once(' ').unwrap();
        let lits = lits.split(' ').map(|lit| Lit::from_dimacs(lit.parse().unwrap())).collect_vec();
        match (weight, &lits[..]) {
            ("h", _) => solver.add_clause(&lits),
            (_, &[lit]) if weight != "0" => soft.push((lit, weight.parse::<Cost>().unwrap())),
            _ => panic!("{line}"),
        }
    }
    let mut solve = |clause: Option<&[Lit]>, kept: &[Lit]| {
        clause.into_iter().for_each(|clause| solver.add_clause(clause));
        solver.assume(kept);
        let model = solver.solve().unwrap().then(|| solver.model().unwrap())?;
        assert!(wcnf.contains(&format!("\nc wcnf {} {}\n", model.len(), clauses.len())));
        let cost = soft.iter().filter(|(lit, _)| !model.contains(lit)).map(|soft| soft.1).sum();
        Some((cost, model.iter().map(|lit| u8::from(lit.is_positive())).join("")))
    };
    let mut found = Vec::from_iter(solve(None, &[]));
    let mut next = found.first().cloned();
    while let Some(mut model) = next {
        let (mut kept, mut broken) = (Vec::new(), Vec::new());
        for &(lit, _) in &soft {
            kept.push(lit);
            match solve(None, &kept) {
                Some(better) => model = better,
                None => broken.extend(kept.pop()),
            }
        }
        found.push(model);
        next = solve(Some(&broken), &[]);
    }
    found
}

/// `slack` sets the bound against the optimum. Without it, the bound is the default.
fn assert_the_optimum_is_the_cost((text, rules): (String, Rules), slack: Option<i64>) {
    let instance = read_with(&text, &rules);
    let optimum = answer(&instance, &Options::default().engine(Engine::Search));
    let mut export = Export::default();
    export.format = ExportFormat::Wcnf;
    export.bound = optimum.map_or(Some(7), |optimum| Some(optimum.saturating_add_signed(slack?)));
    let expected = optimum.filter(|&optimum| export.bound.is_none_or(|bound| optimum <= bound));
    for encoding in ENCODINGS {
        let mut file = Vec::new();
        instance.export(&Options::default().encoding(encoding), export, &mut file).unwrap();
        let decode = |output: String| {
            let mut header = Cnf::read("wcnf", &file[..]).unwrap();
            header.instance().unwrap().decode(&mut header, "output", output.as_bytes()).unwrap()
        };
        let models = models(str::from_utf8(&file).unwrap());
        assert_eq!(models.iter().map(|model| model.0).min(), expected, "{encoding}");
        let Some((least, bits)) = models.iter().min() else {
            assert_eq!(decode("s UNSATISFIABLE\n".into()).status, Status::OverBound);
            continue;
        };
        let best = decode(format!("o {least}\ns OPTIMUM FOUND\nv {bits}\n"));
        assert_eq!((best.cost, best.optimal), (expected, Some(true)));
        assert_eq!(best.proved_by, Some(ProvedBy::Solver));
        let (paid, bits) = &models[0];
        let any = decode(format!("o {paid}\ns SATISFIABLE\nv {bits}\n"));
        assert_eq!((any.optimal, any.proved_by), (Some(false), None));
    }
}

fn slacks() -> impl Strategy<Value = Option<i64>> {
    proptest::option::weighted(0.7, -1..=5i64)
}

/// Has `solver`, a script, turn `map.wcnf` in that `format` into a result.
fn assert_solver_finds_the_cost((text, rules): (String, Rules), format: &str, solver: &str) {
    let optimum = answer(&read_with(&text, &rules), &Options::default().engine(Engine::Search));
    let desk = Desk::new();
    desk.write("puzzle", text);
    for encoding in ENCODINGS {
        let bound = if optimum.is_some() { "" } else { "--bound 7" };
        let export = format!("export puzzle {rules} --encoding {encoding} {bound}");
        desk.run(&format!("{export} --format {format} -o map.wcnf")).exits(0);
        let script = format!("{} --json", solver.trim_end());
        let result = desk.shell(&script).exits(optimum.is_none().into()).json();
        assert_eq!(result["cost"].as_u64(), optimum);
        // clasp says only SATISFIABLE when no soft clause can be broken.
        if !(solver.starts_with("clasp") && optimum == Some(0)) {
            assert_eq!(result["proved_by"], "solver");
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_valleys_optimum_is_its_cost(puzzle in valleys(), slack in slacks()) {
        assert_the_optimum_is_the_cost(puzzle, slack);
    }

    #[test]
    fn a_citys_optimum_is_its_cost(puzzle in cities(), slack in slacks()) {
        assert_the_optimum_is_the_cost(puzzle, slack);
    }

    #[test]
    fn an_elevators_optimum_is_its_cost(puzzle in facilities(), slack in slacks()) {
        assert_the_optimum_is_the_cost(puzzle, slack);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    #[ignore = "needs rc2.py"]
    fn rc2_finds_the_cost(puzzles in (valleys(), cities(), facilities())) {
        let script = recipe("rc2.py");
        let solver = script.lines().last().unwrap();
        for (puzzle, form) in <[_; 3]>::from(puzzles).into_iter().cartesian_product(["-vv", "-vv --vnew"]) {
            assert_solver_finds_the_cost(puzzle, "wcnf", &solver.replace("-vv", form));
        }
    }

    #[test]
    #[ignore = "needs z3 and clasp"]
    fn z3_and_clasp_find_the_cost(puzzles in (valleys(), cities(), facilities())) {
        let script = recipe("z3 -model");
        let solver = script.lines().last().unwrap();
        for (puzzle, program) in <[_; 3]>::from(puzzles).into_iter().cartesian_product(["z3 -model", "clasp"]) {
            assert_solver_finds_the_cost(puzzle, "wcnf-old", &solver.replace("z3 -model", program));
        }
    }
}

#[test]
fn the_old_format_has_the_same_clauses_and_is_decoded() {
    let desk = Desk::new();
    let [new, old] = ["wcnf", "wcnf-old"]
        .map(|format| desk.run(&format!("export map.txt --format {format}")).exits(0).out);
    let weights = new.lines().filter_map(|line| line.split(' ').next()?.parse::<Cost>().ok());
    let hard_weight = weights.sum::<Cost>() + 1;
    let counts = new.lines().find_map(|line| line.strip_prefix("c wcnf ")).unwrap();
    let expected = new
        .replace(&format!("c wcnf {counts}"), &format!("p wcnf {counts} {hard_weight}"))
        .replace("\nh ", &format!("\n{hard_weight} "));
    assert_eq!(old, expected);
    let (_, bits) = models(&new).into_iter().min().unwrap();
    desk.write("f", old);
    desk.write("out", format!("o 5\ns OPTIMUM FOUND\nv {bits}\n"));
    desk.run("decode f out").exits(0).prints("Solved: 5");
    desk.run("export dials.json --format wcnf-old").exits(2).says("has no cost");
}

#[test]
fn what_has_nothing_to_minimise_is_refused() {
    let desk = Desk::new();
    for kind in ["valves", "dials"] {
        desk.generate(kind);
        let refused = desk.run(&format!("export {kind} --format wcnf")).exits(2);
        assert_eq!(refused.says("has no cost").out, "");
    }
    desk.run("export map.txt --format wcnf --twin").exits(2).says("nothing to minimise");
    desk.run("export map.txt --format wcnf --projection").exits(2);
    desk.run("export walled.txt --format wcnf").exits(2).says("give --bound");
}

#[test]
fn answers_are_read_in_every_form_and_held_against_the_replay() {
    let desk = Desk::new();
    desk.run("export map.txt --format wcnf -o f")
        .exits(0)
        .says("the bound is 7, and the optimum 5");
    let (_, bits) = models(&desk.read("f")).into_iter().min().unwrap();
    let values = || bits.chars().map(|bit| bit == '1').zip(1..);
    let literals = values().map(|(holds, number)| if holds { number } else { -number });
    let literals: Vec<i32> = literals.collect();
    let (line, lines) = (literals.iter().join(" "), literals.iter().join("\nv "));
    let z3 = values().map(|(holds, number)| format!("(define-fun k!{number} () Bool\n  {holds})"));
    let (z3, zeros) = (z3.format("\n").to_string(), "0".repeat(bits.len()));
    let all_false = (1..=bits.len()).map(|number| format!("-{number}")).join(" ");
    let worse_z3 = z3.replace("true", "false");
    let decode = |output: &str| {
        desk.write("out", output);
        desk.run("decode f out")
    };
    for optimal in [
        format!("s OPTIMUM FOUND\no 5\nv {line}\nc oracle time: 0.1\n"),
        format!("o 7\r\no 5\r\ns OPTIMUM FOUND\r\nv {bits}\r\n"),
        format!("o 7\nv {zeros}\no 5\nv {bits}\ns OPTIMUM FOUND\n"),
        format!("s OPTIMUM FOUND\nv {lines}\nv 0\n"),
        format!("sat\n{z3}\n   5\n"),
        // `rc2.py -e` lists the optimal model first, and Z3's `opt.dump_models` lists it last.
        format!("s OPTIMUM FOUND\no 5\nv {bits}\nv {zeros}\nc cost: 6\nv {zeros}\n"),
        format!("s OPTIMUM FOUND\no 5\nv {line}\nv {all_false}\n"),
        format!("o 5\nv {lines}\nv 0\nv {all_false} 0\ns OPTIMUM FOUND\n"),
        format!("{worse_z3}\n\n{z3}\n\nsat\n   5\n"),
        format!("{worse_z3}\n\n{z3}\n\nsat\n{z3}\n   5\n"),
    ] {
        decode(&optimal).exits(0).prints("Solved: 5").prints("optimal: the solver says");
    }
    for valid in [
        format!("{literals:?}\n"),
        format!("o 6\nv {bits}\n"),
        format!("s UNKNOWN\nv {bits}"),
        format!("sat\n{z3}\n  [3:5]"),
    ] {
        decode(&valid).exits(0).prints("does not show it to be optimal");
    }
    decode("unsat\n  [0:1]\n").exits(1).prints("no solution costs 7 or less");
    for unknown in ["o 7\ns UNKNOWN\n", "c solver\no 7\n", "c solver\n", "timeout\n"] {
        decode(unknown).exits(3);
    }
    for (output, status, cause) in [
        ("s OPTIMUM FOUND\no 5\n".into(), 2, "RC2 needs -vv"),
        (format!("s OPTIMUM FOUND\nv {}", &bits[1..]), 2, "line 2: the model is truncated"),
        (format!("s OPTIMUM FOUND\nv {}", &line[..line.rfind(' ').unwrap()]), 2, "truncated"),
        (format!("s OPTIMUM FOUND\nv {bits}0"), 2, "foreign"),
        (format!("s UNSATISFIABLE\nv {bits}"), 2, "yet it has a model"),
        (format!("o five\nv {bits}"), 2, "line 1: this `o` line has no cost"),
        (String::new(), 2, "no verdict"),
        (format!("o 4\ns OPTIMUM FOUND\nv {bits}"), 4, "its model costs 4"),
        (format!("o 6\ns OPTIMUM FOUND\nv {bits}"), 4, "the optimum is 6"),
        (format!("o 5\ns OPTIMUM FOUND\nv {zeros}"), 4, "the model is wrong"),
    ] {
        decode(&output).exits(status).says(cause);
    }
}
