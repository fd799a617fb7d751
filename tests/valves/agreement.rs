//! Every way to solve, list and count gives what brute force gives.

use std::ops::ControlFlow;

use itertools::Itertools;
use puzzlesat::{BigUint, Export, Instance, Options, Projection, Random, Scope, Shard, Status};
use serde_json::json;
use varisat::{ExtendFormula, Var};

use crate::common::{listed, methods, read, solver_output, trip};
use crate::random_mazes::{mazes, net_board};
use crate::reference::Maze;

/// Random mazes and, for each four of them, a board of Net.
fn cases(seed: u64, count: usize) -> impl Iterator<Item = (String, Maze)> {
    let mut random = Random::new(seed);
    let boards = (0..count / 4).map(move |_| net_board(&mut random));
    mazes(seed, count).map(|maze| (maze.text(), maze)).chain(boards)
}

fn scope(distinct_flow: bool, shard: Shard) -> Scope {
    let mut scope = Scope::default();
    (scope.distinct_flow, scope.shard) = (distinct_flow, shard);
    scope
}

/// What the shards list together. Each must count what it lists.
fn from_shards(
    instance: &Instance,
    options: &Options,
    distinct_flow: bool,
    parts: u32,
) -> Vec<Vec<u32>> {
    let shard = |number| {
        let scope = scope(distinct_flow, Shard::new(number, parts).unwrap());
        let (solutions, count) =
            (listed(instance, options, scope), instance.count(options, scope).unwrap());
        assert!(count.is_exact());
        assert_eq!(
            count.solutions,
            BigUint::from(solutions.len()),
            "{options:?}\n{}",
            instance.to_text()
        );
        solutions
    };
    (1..=parts).flat_map(shard).sorted().collect()
}

#[test]
fn verdicts_and_wet_exits() {
    let mut verdicts = Vec::new();
    for (text, maze) in cases(1, 400) {
        let (instance, solvable) = (read(&text), !maze.solutions().is_empty());
        for options in methods() {
            let report = instance.solve(&options).unwrap();
            assert_eq!(
                report.status,
                if solvable { Status::Solved } else { Status::Unsolvable },
                "{options:?}\n{text}"
            );
            if let Some(solution) = report.solution {
                let spins: Vec<u32> = serde_json::from_value(solution["spins"].clone()).unwrap();
                assert!(maze.is_solved_by(&spins), "{options:?}\n{text}");
                assert_eq!(solution["wet"], json!(maze.wet(&spins)), "{options:?}\n{text}");
            }
        }
        verdicts.push(solvable);
    }
    assert!(
        verdicts.into_iter().counts().values().all(|&count| count > 80),
        "both verdicts are common"
    );
}

#[test]
fn cubes_shards_and_counts() {
    for ((text, maze), parts) in cases(2, 160).zip([1, 2, 1, 3, 5].into_iter().cycle()) {
        let (instance, expected) = (read(&text), maze.solutions());
        for options in methods() {
            assert_eq!(
                from_shards(&instance, &options, false, parts),
                expected,
                "{options:?}\n{text}"
            );
        }
    }
}

#[test]
fn one_solution_for_each_flow() {
    for ((text, maze), parts) in cases(3, 100).zip([1, 1, 2, 3].into_iter().cycle()) {
        let instance = read(&text);
        let flows = |solutions: &[Vec<u32>]| solutions.iter().map(|spins| maze.wet(spins)).sorted();
        let expected = flows(&maze.solutions()).dedup().collect_vec();
        for options in methods() {
            let found = from_shards(&instance, &options, true, parts);
            assert_eq!(flows(&found).collect_vec(), expected, "{options:?}\n{text}");
        }
    }
}

#[test]
fn fixed_valves() {
    for (text, maze) in cases(4, 80) {
        let solutions = maze.solutions();
        let shared =
            |valve: usize| solutions.iter().map(|spins| spins[valve]).all_equal_value().ok();
        let expected = solutions.first().map(|spins| (0..spins.len()).map(shared).collect_vec());
        for options in methods() {
            assert_eq!(
                read(&text).fixed(&options, Shard::default()).unwrap(),
                expected,
                "{options:?}\n{text}"
            );
        }
    }
}

fn exported(instance: &Instance, encoding: &str, twin: bool) -> String {
    let (mut export, mut file) = (Export::default(), Vec::new());
    (export.twin, export.projection) = (twin, Some(Projection::Show));
    instance.export(&Options::default().encoding(encoding), export, &mut file).unwrap();
    String::from_utf8(file).unwrap()
}

fn projected_models(cnf: &str) -> usize {
    let numbers = cnf
        .lines()
        .filter_map(|line| line.strip_prefix("c p show"))
        .flat_map(str::split_whitespace);
    let shown = numbers
        .filter(|&number| number != "0")
        .map(|number| Var::from_dimacs(number.parse().unwrap()))
        .collect_vec();
    let mut solver = varisat::Solver::new();
    solver.add_dimacs_cnf(cnf.as_bytes()).unwrap();
    let mut models = 0;
    while solver.solve().unwrap() {
        let model = solver.model().unwrap().into_iter();
        solver.add_clause(
            &model.filter(|lit| shown.contains(&lit.var())).map(|lit| !lit).collect_vec(),
        );
        models += 1;
    }
    models
}

/// The twin shows that every model is a solution, and the count that every solution has a model.
#[test]
fn exports_have_exactly_the_solutions_as_models() {
    for (encoding, count) in [("tuned", 400), ("textbook", 40)] {
        for (text, maze) in cases(5, count) {
            let (instance, solutions) = (read(&text), maze.solutions().len());
            assert_eq!(
                projected_models(&exported(&instance, encoding, false)),
                solutions,
                "{encoding}\n{text}"
            );
            assert_eq!(
                solver_output(exported(&instance, encoding, true).as_bytes()),
                "s UNSATISFIABLE\n",
                "{encoding}\n{text}"
            );
            assert_eq!(
                trip(&instance, encoding, None).status == Status::Solved,
                solutions > 0,
                "{encoding}\n{text}"
            );
        }
    }
}

#[test]
fn a_clean_text_is_the_same_maze() {
    for (text, maze) in cases(6, 60) {
        let clean = read(&text).to_text();
        assert_eq!(read(&clean).to_text(), clean);
        assert_eq!(crate::solutions(&clean), maze.solutions(), "{text}");
        assert_eq!(crate::warnings(&clean), [""; 0]);
    }
}

fn cubes(text: &str) -> Vec<BigUint> {
    let mut sizes = Vec::new();
    let outcome = read(text).enumerate(&Options::default(), Scope::default(), |cube| {
        sizes.push(cube.count());
        ControlFlow::Continue(())
    });
    outcome.map(|()| sizes).unwrap()
}

#[test]
fn valves_that_the_goals_do_not_need_stay_free_in_one_cube() {
    let junctions = ["end", "straight"].into_iter().chain(["tee"; 70]).collect_vec();
    let pipes = (0..71).map(|junction| [[junction, 2], [junction + 1, 0]]).collect_vec();
    let maze =
        json!({"junctions": junctions, "pipes": pipes, "source": [0, 2], "sprinklers": [pipes[1]]});
    assert_eq!(cubes(&maze.to_string()), [BigUint::from(4u32).pow(70)]);
}

/// At spin 0 the water gets to exit 2 from exit 0, and at spin 1 from exit 1.
#[test]
fn a_cube_takes_spins_that_wet_a_goal_by_different_ways() {
    let maze = r#"{"junctions": [{"valve": "cross", "exits": 2}, {"connections": [[2], [], [1]], "max_spin": 2}, "end"],
        "pipes": [[[0, 0], [1, 0]], [[0, 1], [1, 1]], [[1, 2], [2, 0]]],
        "source": {"junction": 0}, "sprinklers": [[[1, 2], [2, 0]]]}"#;
    assert_eq!(cubes(maze), [BigUint::from(2u32)]);
}
