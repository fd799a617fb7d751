//! Both encodings and search against trying every turn.

use itertools::Itertools;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use puzzlesat::{
    BigUint, Budget, Engine, ErrorKind, Export, Instance, Options, ProvedBy, Scope, Shard, Status,
};
use serde_json::json;

use super::case::cases;
use crate::common::{listed, methods, read, seeded, solver_output, trip};

fn count(instance: &Instance, options: &Options, scope: Scope) -> BigUint {
    let count = instance.count(options, scope).unwrap();
    assert!(count.is_exact());
    count.solutions
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn listing_counting_and_solving_agree_with_trying_every_turn(case in cases()) {
        let (instance, solutions) = (case.instance(), case.solutions());
        let status = if solutions.is_empty() { Status::Unsolvable } else { Status::Solved };
        for options in methods() {
            prop_assert_eq!(&listed(&instance, &options, Scope::default()), &solutions);
            prop_assert_eq!(count(&instance, &options, Scope::default()), solutions.len().into());
            prop_assert_eq!(instance.solve(&options).unwrap().status, status);
        }
    }

    #[test]
    fn an_explanation_has_the_best_turns_or_catches_a_wrong_verdict(case in cases()) {
        let most = case.settings().map(|turns| case.columns_right(&turns)).max().unwrap();
        let explained = case.instance().explain(&Budget::default());
        if most == case.columns {
            prop_assert_eq!(explained.unwrap_err().kind(), ErrorKind::Wrong);
        } else {
            let details = explained.unwrap().unwrap().details;
            let turns: Vec<u32> = serde_json::from_value(details["turns"].clone()).unwrap();
            prop_assert_eq!((case.columns_right(&turns), turns.last()), (most, Some(&0)));
            prop_assert_eq!(details["misses"].as_array().unwrap().len(), case.columns - most);
        }
    }
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn shards_add_up(case in cases(), shards in 2..20u32) {
        let instance = case.instance();
        let mut union = Vec::new();
        for number in 1..=shards {
            let mut scope = Scope::default();
            scope.shard = Shard::new(number, shards).unwrap();
            let [tuned, _, search] = methods();
            let share = listed(&instance, &search, scope);
            prop_assert_eq!(&listed(&instance, &tuned, scope), &share);
            prop_assert_eq!(count(&instance, &search, scope), share.len().into());
            union.extend(share);
        }
        union.sort();
        prop_assert_eq!(union, case.solutions());
    }

    #[test]
    fn fixed_dials_are_those_that_all_solutions_share(case in cases()) {
        let solutions = case.solutions();
        let shared = |dial: usize| solutions.iter().map(|turns| turns[dial]).all_equal_value().ok();
        let fixed = (!solutions.is_empty()).then(|| (0..case.dials.len()).map(shared).collect_vec());
        for options in methods() {
            prop_assert_eq!(&case.instance().fixed(&options, Shard::default()).unwrap(), &fixed);
        }
    }

    #[test]
    fn an_export_has_a_model_if_there_is_a_solution_and_its_twin_never(case in cases()) {
        let status = if case.solutions().is_empty() { Status::Unsolvable } else { Status::Solved };
        for encoding in ["tuned", "textbook"] {
            prop_assert_eq!(trip(&case.instance(), encoding, None).status, status);
            let (mut twin, mut file) = (Export::default(), Vec::new());
            twin.twin = true;
            case.instance().export(&Options::default().encoding(encoding), twin, &mut file).unwrap();
            prop_assert_eq!(solver_output(&file), "s UNSATISFIABLE\n");
        }
    }
}

#[test]
fn the_cases_are_a_fair_mix_of_no_solution_one_and_many() {
    let mut runner = TestRunner::new(seeded(1));
    let mut draw = || cases().new_tree(&mut runner).unwrap().current();
    let mix = (0..200).map(|_| draw().solutions().len().min(2)).counts();
    assert!((0..=2).all(|solutions| mix[&solutions] > 20), "{mix:?}");
}

#[test]
fn dials_that_make_no_difference_are_one_cube() {
    let (blank, even, hidden) =
        (json!([]), json!([null, vec![1; 10]]), json!([null, (0..10).collect_vec()]));
    let dials =
        [vec![blank; 14], vec![even], vec![hidden; 15], vec![json!([vec![2; 10]])]].concat();
    let instance = read(&json!({"target": 3, "dials": dials}).to_string());
    for options in methods() {
        assert_eq!(count(&instance, &options, Scope::default()), BigUint::from(10u32).pow(30));
    }
}

#[test]
fn search_does_not_retry_a_dead_end_for_each_turn_of_a_blank_dial() {
    // Each column can make 1 by itself, but together they have too few ones.
    let ring = json!([1, 0, 0, 0, 0, 0, 0, 0]);
    let last = [json!([ring]), json!([null, ring]), json!([null, null, ring])];
    let instance = read(
        &json!({"target": 1, "dials": ([&vec![json!([]); 40][..], &last].concat())}).to_string(),
    );
    let search = Options::default().engine(Engine::Search);
    assert_eq!(instance.solve(&search).unwrap().status, Status::Unsolvable);
    assert_eq!(count(&instance, &search, Scope::default()), BigUint::ZERO);
}

#[test]
fn search_counts_what_no_few_cubes_can_hold() {
    // Forty dials each put a 1 in one of two columns; half must go either way.
    let dial = |ring: usize| json!(([vec![json!(null); ring], vec![json!([1, 0])]].concat()));
    let instance =
        read(&json!({"target": 20, "dials": (0..40).map(dial).collect_vec()}).to_string());
    assert_eq!(
        count(&instance, &Options::default(), Scope::default()),
        BigUint::from(68_923_264_410u64)
    );
}

#[test]
fn huge_numbers_do_not_blow_the_formula_up() {
    let text = r#"{"target": 1000000000007, "dials": [[[1000000000000, -5, 7]], [null, [1000000000012, 1000000000000, 7]]]}"#;
    let report = read(text).solve(&Options::default()).unwrap();
    assert_eq!(report.solution.unwrap()["turns"], json!([2, 0]));
    assert!(report.stats.clauses.unwrap() < 5000);
}

#[test]
fn a_target_out_of_reach_is_refuted_by_the_bound() {
    for (target, reason) in
        [(99, "at least 3 and at most 9, never to 99"), (6, "3 plus a multiple of 2, never to 6")]
    {
        let instance =
            read(&json!({"target": target, "dials": [[[1, 5]], [null, [2, 4]]]}).to_string());
        let report = instance.solve(&Options::default()).unwrap();
        assert_eq!(report.proved_by, Some(ProvedBy::Bound));
        assert!(report.reason.unwrap().ends_with(reason));
    }
}
