//! Every way to solve, list and count gives what brute force gives.

use std::ops::ControlFlow;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::select;
use puzzlesat::{BigUint, Engine, Export, Instance, Options, Projection, Scope, Shard, Status};
use serde_json::json;
use varisat::{ExtendFormula, Var};

use super::random_mazes::{case, mazes};
use super::reference::Maze;
use crate::common::{listed, methods, read, seeded, solver_output, trip};

/// Settling leaves the encoder little of a small board, so it also gets each entire.
fn every_method() -> impl Iterator<Item = Options> {
    methods().into_iter().chain([Options::default().engine(Engine::Sat).settle(false)])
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
    shards: u32,
) -> Vec<Vec<u32>> {
    let shard = |number| {
        let scope = scope(distinct_flow, Shard::new(number, shards).unwrap());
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
    (1..=shards).flat_map(shard).sorted().collect()
}

#[test]
fn both_verdicts_are_common_among_the_random_mazes() {
    let solvable = mazes(1, 300).filter(|maze| !maze.solutions().is_empty()).count();
    assert!((60..240).contains(&solvable), "{solvable}");
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn verdicts_and_wet_exits((text, maze) in case()) {
        let status = if maze.solutions().is_empty() { Status::Unsolvable } else { Status::Solved };
        for options in every_method() {
            let report = read(&text).solve(&options).unwrap();
            prop_assert_eq!(report.status, status, "{:?}", options);
            if let Some(solution) = report.solution {
                let spins: Vec<u32> = serde_json::from_value(solution["spins"].clone()).unwrap();
                prop_assert!(maze.is_solved_by(&spins), "{:?}", options);
                prop_assert_eq!(&solution["wet"], &json!(maze.wet(&spins)), "{:?}", options);
            }
        }
    }

    #[test]
    fn tuned_exports_have_exactly_the_solutions_as_models((text, maze) in case()) {
        assert_models_are_solutions(&text, &maze, "tuned");
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn cubes_shards_and_counts((text, maze) in case(), shards in select(&[1, 1, 2, 3, 5])) {
        let (instance, expected) = (read(&text), maze.solutions());
        for options in every_method() {
            let found = from_shards(&instance, &options, false, shards);
            prop_assert_eq!(&found, &expected, "{:?}", options);
        }
    }

    #[test]
    fn one_solution_for_each_flow((text, maze) in case(), shards in select(&[1, 1, 2, 3])) {
        let flows = |solutions: &[Vec<u32>]| solutions.iter().map(|spins| maze.wet(spins)).sorted();
        let expected = flows(&maze.solutions()).dedup().collect_vec();
        for options in every_method() {
            let found = from_shards(&read(&text), &options, true, shards);
            prop_assert_eq!(&flows(&found).collect_vec(), &expected, "{:?}", options);
        }
    }

    #[test]
    fn fixed_valves((text, maze) in case()) {
        let solutions = maze.solutions();
        let shared =
            |valve: usize| solutions.iter().map(|spins| spins[valve]).all_equal_value().ok();
        let expected = solutions.first().map(|spins| (0..spins.len()).map(shared).collect_vec());
        for options in every_method() {
            let fixed = read(&text).fixed(&options, Shard::default()).unwrap();
            prop_assert_eq!(&fixed, &expected, "{:?}", options);
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn textbook_exports_have_exactly_the_solutions_as_models((text, maze) in case()) {
        assert_models_are_solutions(&text, &maze, "textbook");
    }

    #[test]
    fn a_clean_text_is_the_same_maze((text, maze) in case()) {
        let clean = read(&text).to_text();
        prop_assert_eq!(&read(&clean).to_text(), &clean);
        prop_assert_eq!(super::solutions(&clean), maze.solutions());
        // That a goal is hopeless is a fact about the maze, and no flaw of its text.
        let mut warnings = super::warnings(&clean);
        warnings.retain(|warning| !warning.contains("can never be reached"));
        prop_assert_eq!(warnings, [""; 0]);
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
fn assert_models_are_solutions(text: &str, maze: &Maze, encoding: &str) {
    let (instance, solutions) = (read(text), maze.solutions().len());
    assert_eq!(projected_models(&exported(&instance, encoding, false)), solutions);
    let twin = exported(&instance, encoding, true);
    assert_eq!(solver_output(twin.as_bytes()), "s UNSATISFIABLE\n");
    assert_eq!(trip(&instance, encoding, None).status == Status::Solved, solutions > 0);
}

#[test]
fn arms_are_counted_on_a_board_with_an_empty_place() {
    let options = Options::default().engine(Engine::Sat).settle(false);
    let report = read("2x2:1110").solve(&options).unwrap();
    assert_eq!(report.reason.unwrap(), "the valves have too few arms to join all junctions, by 1");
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
