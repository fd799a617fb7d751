//! Every job takes just the solutions that meet the conditions.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use itertools::Itertools;
use proptest::prelude::*;
use puzzlesat::{
    Cnf, Difficulty, Engine, ErrorKind, Export, Instance, Kind, Options, Projection, Proved,
    Sampling, Scope, Shard, Source, Status, StoredResult,
};
use serde_json::json;
use varisat::ExtendFormula;

use super::statements::{Case, cases};
use crate::common::{listed, methods, read, seeded, solver_output};
use crate::hints::puzzles::{Solved, brute_force, puzzles, recipe};

/// The puzzle, each method under the conditions, and the solutions that meet them.
fn prepare(case: &Case) -> (Instance, [Options; 3], Vec<Vec<u32>>) {
    let instance = read(&case.puzzle);
    let conditions = instance.conditions(&case.texts).unwrap();
    let methods = methods().map(|options| options.conditions(conditions.clone()));
    (instance, methods, case.meeting(&case.texts))
}

fn in_shard(mut scope: Scope, number: u32) -> Scope {
    scope.shard = Shard::new(number, 2).unwrap();
    scope
}

/// The number of a CNF's models, as far as they differ in the variables of its `c p show` line.
fn projected_count(cnf: &[u8]) -> usize {
    let text = str::from_utf8(cnf).unwrap();
    let shown = text.lines().find_map(|line| line.strip_prefix("c p show")).unwrap();
    let shown: BTreeSet<isize> = shown.split_whitespace().map(|it| it.parse().unwrap()).collect();
    let (mut solver, mut count) = (varisat::Solver::new(), 0);
    solver.add_dimacs_cnf(cnf).unwrap();
    while solver.solve().unwrap() {
        let model = solver.model().unwrap().into_iter();
        let other = model.filter(|lit| shown.contains(&lit.to_dimacs().abs())).map(|lit| !lit);
        solver.add_clause(&other.collect_vec());
        count += 1;
    }
    count
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn solving_listing_and_counting_agree_with_brute_force(case in cases(puzzles())) {
        let (instance, methods, expected) = prepare(&case);
        for options in methods {
            let report = instance.solve(&options).unwrap();
            prop_assert_eq!(&report.conditions, &case.texts);
            prop_assert_eq!(report.status == Status::Unsolvable, expected.is_empty());
            if let Some(solution) = &report.solution {
                prop_assert!(expected.iter().any(|it| instance.setting(it).unwrap() == *solution));
            }
            prop_assert_eq!(&listed(&instance, &options, Scope::default()), &expected);
            let count = |number| instance.count(&options, in_shard(Scope::default(), number)).unwrap().solutions;
            prop_assert_eq!(count(1) + count(2), expected.len().into());
            let estimate = instance.estimate(&options, Scope::default(), Sampling::seeded(1)).unwrap();
            prop_assert_eq!(estimate.solutions, expected.len().into());
            let fixed = expected.first().map(|first| {
                let shared = |choice: usize| expected.iter().map(|it| it[choice]).all_equal_value().ok();
                (0..first.len()).map(shared).collect_vec()
            });
            prop_assert_eq!(instance.fixed(&options, Shard::default()).unwrap(), fixed);
        }
    }

    #[test]
    fn flows_and_draws_meet_the_conditions(case in cases(puzzles())) {
        let (instance, methods, expected) = prepare(&case);
        let mut scope = Scope::default();
        scope.distinct_flow = instance.kind() == "valves";
        let flow = |values: &Vec<u32>| instance.setting(values).unwrap()["wet"].to_string();
        for options in methods {
            let mut found = [1, 2].map(|number| listed(&instance, &options, in_shard(scope, number))).concat();
            if scope.distinct_flow {
                let flows: BTreeSet<_> = expected.iter().map(flow).collect();
                prop_assert_eq!(found.iter().map(flow).sorted().collect_vec(), Vec::from_iter(flows));
            }
            prop_assert_eq!(instance.count(&options, scope).unwrap().solutions, found.len().into());
            let listed = found.len();
            let keep = |draw: &puzzlesat::Draw| {
                found.push(draw.values.clone());
                ControlFlow::Continue(())
            };
            instance.sample(&options, Scope::default(), Sampling::seeded(1), 3, keep).unwrap();
            prop_assert_eq!(found.len() - listed, if expected.is_empty() { 0 } else { 3 });
            prop_assert!(found.iter().all(|values| expected.contains(values)));
        }
    }

    #[test]
    fn a_conflict_is_minimal(case in cases(puzzles())) {
        let (instance, methods, expected) = prepare(&case);
        for options in methods.iter().filter(|_| expected.is_empty()) {
            let explanation = instance.conflict(options).unwrap();
            let conflict: Vec<String> = serde_json::from_value(explanation.details["where"].clone()).unwrap();
            prop_assert!(case.meeting(&conflict).is_empty());
            for left_out in 0..conflict.len() {
                let mut rest = conflict.clone();
                rest.remove(left_out);
                prop_assert!(!case.meeting(&rest).is_empty());
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn an_export_has_just_the_solutions_that_meet_the_conditions(case in cases(puzzles())) {
        let (instance, methods, expected) = prepare(&case);
        for options in &methods[..2] {
            let (mut export, mut file) = (Export::default(), Vec::new());
            export.projection = Some(Projection::Show);
            instance.export(options, export, &mut file).unwrap();
            prop_assert_eq!(projected_count(&file), expected.len());
            let mut cnf = Cnf::read("cnf", &file[..]).unwrap();
            let report = instance.decode(&mut cnf, "model", solver_output(&file).as_bytes()).unwrap();
            prop_assert_eq!(&report.conditions, &case.texts);
            prop_assert_eq!(report.status == Status::Unsolvable, expected.is_empty());

            (export.twin, file) = (true, Vec::new());
            let blocked = instance.export(options, export, &mut file).unwrap().blocked;
            prop_assert_eq!((blocked, projected_count(&file)), (Some(expected.len().into()), 0));
        }
    }

    #[test]
    fn a_certificate_holds_for_its_conditions_and_no_others(case in cases(puzzles())) {
        let (instance, [options, ..], expected) = prepare(&case);
        let folder = tempfile::tempdir().unwrap();
        instance.certify_count(&options, &expected.len().into(), folder.path()).unwrap();
        let verify = |texts: &[String]| {
            let result = json!({"count": expected.len().to_string(), "exact": true, "where": texts});
            let result = StoredResult::read(&Source::new("result", &result.to_string())).unwrap();
            result.verify(&instance, Some(folder.path()), &options.budget)
        };
        prop_assert_eq!(verify(&case.texts).unwrap().proved, Some(Proved::Count));
        prop_assert_eq!(verify(&case.texts[1..]).unwrap_err().kind(), ErrorKind::Wrong);
        let too_many = instance.certify_count(&options, &(expected.len() + 1).into(), folder.path());
        prop_assert_eq!(too_many.unwrap_err().kind(), ErrorKind::Wrong);
    }
}

/// Boards that preprocessing splits into several parts, with the solutions that it then lists.
fn boards_in_parts() -> impl Strategy<Value = Solved> {
    (0..8u64).prop_map(|seed| {
        let mut recipe = recipe(&[10, 10], seed);
        recipe.tiles = true;
        let board = Kind::named("valves").unwrap().generate(&recipe, &Default::default()).unwrap();
        let solutions = listed(&board, &Options::default(), Scope::default());
        assert!(solutions.len() >= 4);
        Solved { text: board.to_text(), solutions }
    })
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn conditions_within_and_across_parts_are_met(case in cases(boards_in_parts())) {
        let (board, [by_sat, _, by_search], expected) = prepare(&case);
        for options in [by_sat, by_search] {
            prop_assert_eq!(board.solve(&options).unwrap().solution.is_none(), expected.is_empty());
            prop_assert_eq!(&listed(&board, &options, Scope::default()), &expected);
            prop_assert_eq!(board.count(&options, Scope::default()).unwrap().solutions, expected.len().into());
        }
    }
}

/// The cards predict nothing about their water, so this takes the engines' general way.
#[test]
fn a_puzzle_that_gives_only_the_truth_of_its_atoms_is_counted_exactly() {
    let cards = read(include_str!("../../../puzzles/cards/three.py"));
    let (solutions, folder) = (brute_force(&cards), tempfile::tempdir().unwrap());
    let mut answers = BTreeSet::new();
    for (slot, port) in (0..3).cartesian_product(0..4) {
        let meets = |values: &&Vec<u32>| {
            let solution = cards.setting(values).unwrap();
            let is_wet = solution["wet"].as_array().unwrap().contains(&json!([slot, port]));
            is_wet != (solution["slots"][1]["flipped"] == true)
        };
        let expected = solutions.iter().filter(meets).cloned().collect_vec();
        let text = format!("exactly(1, wet({slot}, {port}), flipped(1))");
        let options = Options::default().conditions(cards.conditions([text]).unwrap());
        for engine in [Engine::Sat, Engine::Search] {
            assert_eq!(listed(&cards, &options.clone().engine(engine), Scope::default()), expected);
        }
        let lock = solutions[0][0];
        let count = expected.iter().filter(|values| values[0] == lock).count();
        let locked = options.locks([(0, lock)].into_iter().collect());
        cards.certify_count(&locked, &count.into(), folder.path()).unwrap();
        cards.check_certificate(folder.path(), &Options::default()).unwrap();
        answers.insert(expected);
    }
    assert!(answers.len() > 1);
}

#[test]
fn a_board_under_conditions_is_still_settled() {
    let mut recipe = recipe(&[12, 12], 1);
    recipe.difficulty = Some(Difficulty::Easy);
    let board = Kind::named("valves").unwrap().generate(&recipe, &Default::default()).unwrap();
    let solution = board.solve(&Options::default()).unwrap().solution.unwrap();
    let (spins, wet) = (&solution["spins"], &solution["wet"][40]);
    let texts = [
        format!("spin(5, {})", spins[5]),
        format!("spin(70, {}) or spin(3, 0)", spins[70]),
        format!("wet({}, {})", wet[0], wet[1]),
    ];
    for engine in [Engine::Sat, Engine::Search] {
        let options =
            Options::default().engine(engine).conditions(board.conditions(&texts).unwrap());
        let report = board.solve(&options).unwrap();
        assert_eq!((report.solution.as_ref(), report.stats.unsettled), (Some(&solution), Some(0)));
    }
}
