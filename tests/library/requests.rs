//! Requests, iterators and cancelling, as a program uses them.

use std::thread;

use puzzlesat::request::{Context, CountJob, Input, JobRequest, Setup, SolveJob};
use puzzlesat::{Budget, ErrorKind, Kind, Options, Recipe, Rule, Rules, Scope, Status, Value};
use serde_json::json;

use crate::common;

const HARD_DIALS: &str = include_str!("../../puzzles/dials/large-ten-dials.json");
const MANY_SOLUTIONS: &str = include_str!("../../puzzles/valves/few-sprinklers-5x5.json");
const MAP: &str = "1999\n1119\n9911\n";

fn ask(request: Value) -> puzzlesat::Result<Value> {
    let request: JobRequest = serde_json::from_value(request).unwrap();
    let input = Input::Text(request.text.unwrap());
    let context = Context::new(input, request.setup, Budget::default());
    let response = request.job.run(&context, &mut |_| Ok(std::ops::ControlFlow::Continue(())))?;
    Ok(serde_json::from_str(response.get()).unwrap())
}

#[test]
fn a_request_as_json_gives_what_the_typed_job_gives() {
    let context =
        Context::new(Input::Text(MANY_SOLUTIONS.into()), Setup::default(), Budget::default());
    let typed = context.run(&CountJob::default()).unwrap();
    let sent = ask(json!({"job": "count", "text": MANY_SOLUTIONS})).unwrap();
    assert_eq!(sent["count"], typed.count.to_string());
    let solved = ask(json!({"job": {"solve": {"runs": 3}}, "text": MAP, "rules": {"max_run": 1}}));
    assert_eq!(solved.unwrap()["stats"]["runs"], 3);
}

#[test]
fn a_request_as_json_can_name_no_file() {
    for job in [
        json!({"verify": {"result": "result.json"}}),
        json!({"decode": {"cnf": "a", "output": "b"}}),
        json!({"family": {"set": {}, "folder": "made"}}),
        json!({"certify": {"claim": {"count": "1"}, "folder": "made"}}),
    ] {
        let refusal = serde_json::from_value::<JobRequest>(json!({"job": job})).unwrap_err();
        assert!(refusal.to_string().contains("cannot name a file"), "{refusal}");
    }
}

#[test]
fn cancelling_stops_varisat_within_a_call() {
    let (budget, mut setup) = (Budget::default(), Setup::default());
    setup.encoding = Some("textbook".into());
    let context = Context::new(Input::Text(HARD_DIALS.into()), setup, budget.clone());
    let report = thread::scope(|scope| {
        let solving = scope.spawn(|| context.run(&SolveJob::default()));
        while budget.progress().phase != "solving" && !solving.is_finished() {
            thread::sleep(std::time::Duration::from_millis(5));
        }
        budget.cancel("enough");
        solving.join().unwrap().unwrap()
    });
    assert_eq!((report.status, report.reason.as_deref()), (Status::Unknown, Some("enough")));
}

#[test]
fn the_iterator_of_solutions_is_complete_and_can_be_dropped_or_cancelled() {
    let options = Options::default();
    let dials = common::read(include_str!("../../puzzles/dials/many.txt"));
    let mut all: Vec<_> =
        dials.solutions(&options, Scope::default()).unwrap().map(Result::unwrap).collect();
    all.sort();
    assert_eq!(all, common::listed(&dials, &options, Scope::default()));

    let maze = common::read(MANY_SOLUTIONS);
    assert_eq!(maze.solutions(&options, Scope::default()).unwrap().take(5).count(), 5);
    let mut solutions = maze.solutions(&options, Scope::default()).unwrap();
    assert!(solutions.next().unwrap().is_ok());
    options.budget.cancel("enough");
    assert_eq!(solutions.next().unwrap().unwrap_err().kind(), ErrorKind::Limit);
    assert!(solutions.next().is_none());
}

#[test]
fn each_rule_is_held_to_its_range_in_the_table() {
    for kind in Kind::all() {
        for rule in kind.rules() {
            assert!(Rule::ALL.contains(rule), "{} has no flag", rule.name);
            let mut recipe = Recipe::default();
            recipe.rules = Rules::new().with(rule.name, rule.min() - 1);
            let refusal = kind.generate(&recipe, &Budget::default()).unwrap_err();
            assert!(refusal.message().contains(&format!("`{}` is", rule.name)), "{refusal}");
        }
    }
}
