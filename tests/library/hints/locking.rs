//! Every job keeps to the locks, and none takes them for a claim about the puzzle.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use itertools::Itertools;
use proptest::prelude::*;
use puzzlesat::{ErrorKind, Options, Report, Sampling, Scope, Shard, Source, Status};

use super::puzzles::locked_puzzles;
use crate::common::{listed, methods, read, seeded};

/// One solution, in which the elbow is at spin 0.
const NAMED: &str = r#"{"junctions": [{"name": "tap", "connections": [[]]},
    {"name": "the gate", "connections": [[1], [-1], []]}, {"connections": [[]]}],
    "pipes": [[[0, 0], [1, 0]], [[1, 1], [2, 0]]], "source": [0, 0], "sprinklers": [[[1, 1], [2, 0]]]}"#;

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn jobs_under_locks_agree_with_brute_force((puzzle, locks) in locked_puzzles()) {
        let (instance, expected) = (read(&puzzle.text), puzzle.keeping(&locks));
        for options in methods().map(|options| options.locks(locks.clone())) {
            let report = instance.solve(&options).unwrap();
            prop_assert_eq!(&report.locks, &locks);
            prop_assert_eq!(report.status == Status::Unsolvable, expected.is_empty());
            if let Some(solution) = &report.solution {
                prop_assert!(expected.iter().any(|it| instance.setting(it).unwrap() == *solution));
            }
            prop_assert_eq!(&listed(&instance, &options, Scope::default()), &expected);
            let in_shard = |number| {
                let mut scope = Scope::default();
                scope.shard = Shard::new(number, 2).unwrap();
                instance.count(&options, scope).unwrap().solutions
            };
            prop_assert_eq!(in_shard(1) + in_shard(2), expected.len().into());
            let fixed = expected.first().map(|first| {
                let shared = |choice: usize| expected.iter().map(|it| it[choice]).all_equal_value().ok();
                (0..first.len()).map(shared).collect_vec()
            });
            prop_assert_eq!(instance.fixed(&options, Shard::default()).unwrap(), fixed);
        }
    }

    #[test]
    fn flows_and_draws_keep_the_locks((puzzle, locks) in locked_puzzles()) {
        let (instance, expected) = (read(&puzzle.text), puzzle.keeping(&locks));
        let mut scope = Scope::default();
        scope.distinct_flow = instance.kind() == "valves";
        let flow = |values: &Vec<u32>| instance.setting(values).unwrap()["wet"].to_string();
        for options in methods().map(|options| options.locks(locks.clone())) {
            let mut found = listed(&instance, &options, scope);
            if scope.distinct_flow {
                let flows: BTreeSet<_> = expected.iter().map(flow).collect();
                prop_assert_eq!(found.iter().map(flow).sorted().collect_vec(), Vec::from_iter(flows));
            }
            prop_assert_eq!(instance.count(&options, scope).unwrap().solutions, found.len().into());
            for scope in [scope, Scope::default()] {
                let keep = |draw: &puzzlesat::Draw| {
                    found.push(draw.values.clone());
                    ControlFlow::Continue(())
                };
                instance.sample(&options, scope, Sampling::seeded(1), 3, keep).unwrap();
            }
            prop_assert!(found.iter().all(|values| expected.contains(values)));
        }
    }
}

#[test]
fn locks_are_read_by_index_or_name() {
    let maze = read(NAMED);
    let locks = maze.locks(" the gate = 2, 0=0,1=2,").unwrap();
    assert_eq!(locks.iter().collect_vec(), [(0, 0), (1, 2)]);
    for (list, cause) in [
        ("3=0", "count from 0 to 2"),
        ("1=3", "go from 0 to 2"),
        ("tap=1", "does not turn"),
        ("gate=0", "names no valve"),
        ("1=0,the gate=1", "contradicts"),
        ("1", "such as 3=1"),
        ("1=-1", "such as 3=1"),
    ] {
        let error = maze.locks(list).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input);
        assert!(error.message().contains(cause), "{list}: {error}");
    }
}

#[test]
fn locks_of_another_puzzle_are_refused() {
    let options = Options::default().locks([(7, 0)].into_iter().collect());
    for text in [NAMED, "12\n34\n"] {
        assert_eq!(read(text).solve(&options).unwrap_err().kind(), ErrorKind::Input);
    }
}

#[test]
fn a_result_under_locks_is_no_claim_about_the_puzzle() {
    let (maze, folder) = (read(NAMED), tempfile::tempdir().unwrap());
    let locked = Options::default().locks(maze.locks("1=1").unwrap());
    let stored = serde_json::to_string(&maze.solve(&locked).unwrap()).unwrap();
    let report = Report::read(&Source::new("result", &stored)).unwrap();
    assert_eq!((report.status, &report.locks), (Status::Unsolvable, &locked.locks));
    assert!(maze.verify(&report).unwrap_err().message().contains("says nothing of the puzzle"));
    let certified = maze.certify(&Options::default(), &report, folder.path(), |_| {});
    assert_eq!(certified.unwrap().unwrap().claim, "under the conditions, there is no solution");
    let mut cnf = Vec::new();
    maze.export(&locked, Default::default(), &mut cnf).unwrap();
    assert!(str::from_utf8(&cnf).unwrap().contains("\nc where \"spin(1, 1)\"\n"));

    let mut solved = maze.solve(&Options::default()).unwrap();
    solved.locks = locked.locks;
    assert_eq!(maze.verify(&solved).unwrap_err().kind(), ErrorKind::Wrong);
}
