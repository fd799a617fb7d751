//! Mazes with so many junctions that the SAT engine repairs its first model in windows.

use puzzlesat::{Budget, Engine, Kind, Options, ProvedBy, Recipe, Report, Status, Strategy};
use serde_json::{Value, json};

use crate::common::read;

/// Long and narrow, which is the quickest way to many junctions, and without positions.
fn generated(seed: u64) -> Value {
    let mut recipe = Recipe::default();
    (recipe.size, recipe.seed) = (vec![25, 120], seed);
    let maze = Kind::named("valves").unwrap().generate(&recipe, &Budget::default()).unwrap();
    let mut maze: Value = serde_json::from_str(&maze.to_text()).unwrap();
    for junction in list(&mut maze, "junctions") {
        junction.as_object_mut().unwrap().remove("at").unwrap();
    }
    maze
}

fn list<'a>(maze: &'a mut Value, key: &str) -> &'a mut Vec<Value> {
    maze[key].as_array_mut().unwrap()
}

fn solve(maze: &Value) -> Report {
    read(&maze.to_string()).solve(&Options::default().engine(Engine::Sat)).unwrap()
}

#[track_caller]
fn assert_repaired(report: &Report) {
    assert_eq!((report.status, report.strategy), (Status::Solved, Some(Strategy::Lazy)));
    let windows = report.stats.windows.expect("windows were solved");
    assert!(report.stats.solver_calls.unwrap() - windows < 5, "the first model was mended");
}

#[test]
fn the_first_model_is_mended_alike_on_every_run() {
    let [first, second] = [solve(&generated(1)), solve(&generated(1))];
    assert_repaired(&first);
    assert_eq!(first.solution, second.solution);
}

#[test]
fn a_maze_without_channels_is_mended_on_its_exits() {
    let mut maze = generated(2);
    // Each port of a straight also feeds its neighbour, which does not feed it.
    let straight = json!([[2], [], [2], []]);
    let mut junctions = list(&mut maze, "junctions").iter_mut();
    let valve = junctions.rfind(|junction| junction["connections"] == straight).unwrap();
    valve["connections"] = json!([[1, 2], [], [1, 2], []]);
    let report = solve(&maze);
    assert_eq!(report.status, Status::Solved);
    assert!(report.stats.windows.is_some());
}

/// The feed goes through a switch that can serve the maze or a ring, but not both. The ring can
/// water itself, so no local clause sees that.
#[test]
fn a_maze_that_no_window_mends_is_refuted() {
    let mut maze = generated(3);
    let switch = list(&mut maze, "junctions").len();
    let [inlet, bend] = [switch + 1, switch + 2];
    list(&mut maze, "junctions").extend([
        json!({"connections": [[1], [2], []]}),
        json!({"connections": [[1, 2], [1, 2], [1, 2]], "max_spin": 1}),
        json!({"connections": [[1], [1]], "max_spin": 1}),
    ]);
    let tap = maze["source"].clone();
    let has_tap = |ends: &Value| ends.as_array().unwrap().contains(&tap);
    list(&mut maze, "sprinklers").retain(|ends| !has_tap(ends));
    list(&mut maze, "pipes").retain(|ends| !has_tap(ends));
    list(&mut maze, "pipes").extend([
        json!([tap, [switch, 0]]),
        json!([[switch, 1], [0, 2]]),
        json!([[switch, 2], [inlet, 0]]),
        json!([[inlet, 1], [bend, 0]]),
        json!([[bend, 1], [inlet, 2]]),
    ]);
    list(&mut maze, "sprinklers").push(json!([[inlet, 1], [bend, 0]]));
    let report = solve(&maze);
    assert_eq!((report.status, report.proved_by), (Status::Unsolvable, Some(ProvedBy::Solver)));
    assert!(report.stats.windows.is_some(), "a repair was tried");
}
