//! Mazes with so many junctions that the SAT engine solves them in windows.

use petgraph::unionfind::UnionFind;
use puzzlesat::{
    Budget, Engine, Kind, Options, ProvedBy, Random, Recipe, Report, Solutions, Status, Strategy,
};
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
fn assert_solved_in_windows(report: &Report) {
    assert_eq!((report.status, report.strategy), (Status::Solved, Some(Strategy::Lazy)));
    let windows = report.stats.windows.expect("windows were solved");
    assert_eq!(report.stats.formulas, Some(windows), "no solver got the whole maze");
}

#[test]
fn windows_give_the_same_solution_on_every_run() {
    let [first, second] = [solve(&generated(1)), solve(&generated(1))];
    assert_solved_in_windows(&first);
    assert_eq!(first.solution, second.solution);
}

#[test]
fn a_maze_without_channels_is_solved_on_its_exits() {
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
fn a_maze_that_no_window_solves_is_refuted() {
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
    assert!(report.stats.windows.is_some(), "windows were tried");
}

/// The same switch and ring, but in the far corner, where the switch also has a spur to serve.
#[test]
fn a_fault_in_one_place_is_refuted_by_a_window_alone() {
    let mut maze = generated(4);
    let far = list(&mut maze, "junctions").len() - 2;
    let [switch, inlet, bend, end] = [2, 3, 4, 5].map(|offset| far + offset);
    list(&mut maze, "junctions")[far] = json!({"connections": [[1, 2], [1, 2], [1, 2]]});
    list(&mut maze, "junctions").extend([
        json!({"connections": [[1], [2], []]}),
        json!({"connections": [[1, 2], [1, 2], [1, 2]], "max_spin": 1}),
        json!({"connections": [[1], [1]], "max_spin": 1}),
        json!({"connections": [[]]}),
    ]);
    let [ring, spur] = [json!([[inlet, 1], [bend, 0]]), json!([[switch, 1], [end, 0]])];
    list(&mut maze, "pipes").extend([
        json!([[far, 2], [switch, 0]]),
        json!([[switch, 2], [inlet, 0]]),
        json!([[bend, 1], [inlet, 2]]),
        ring.clone(),
        spur.clone(),
    ]);
    list(&mut maze, "sprinklers").extend([ring, spur]);
    let report = solve(&maze);
    assert_eq!((report.status, report.proved_by), (Status::Unsolvable, Some(ProvedBy::Solver)));
    assert_eq!(report.stats.formulas, report.stats.windows);
}

/// Solves a board of Net, after turning each tile a quarter.
fn solve_board(side: usize, tiles: &[u8]) -> Report {
    let digits: String = tiles.iter().map(|arms| format!("{:x}", (arms * 17) >> 1 & 15)).collect();
    let board = read(&format!("{side}x{side}:{digits}"));
    board.solve(&Options::default().engine(Engine::Sat)).unwrap()
}

#[test]
fn a_board_with_a_few_spare_arms_is_solved_from_a_guess() {
    // A comb: a spine down the left, and a tooth along each row.
    let (side, [right, up, left, down]) = (30, [1, 2, 4, 8]);
    let mut tiles = vec![left | right; side * side];
    for row in 0..side {
        tiles[row * side] = up | down | right;
        tiles[row * side + side - 1] = left;
    }
    tiles[0] = down | right;
    tiles[(side - 1) * side] = up | right;
    tiles[10 * side] = 15;
    tiles[20 * side + 15] |= up;
    assert_solved_in_windows(&solve_board(side, &tiles));
}

#[test]
fn a_loop_of_nothing_but_ends_is_matched_in_windows() {
    let board = read(&format!("40\n40\n{}", "1 0\n".repeat(40 * 40)));
    let report = board.solve(&Options::default().engine(Engine::Sat)).unwrap();
    assert_eq!(report.status, Status::Solved);
    assert_eq!(report.stats.formulas, report.stats.windows);
}

/// Such a tree leaves many pairs of pipes that can be swapped, and each swap may close a long cycle.
#[test]
fn a_board_on_a_random_tree_takes_few_rounds_of_cuts() {
    let (side, [right, up, left, down]) = (300, [1, 2, 4, 8]);
    let across = (0..side * side).filter(|it| it % side + 1 < side).map(|it| (it, 1, right, left));
    let downward = (0..side * (side - 1)).map(|it| (it, side, down, up));
    let mut edges: Vec<_> = across.chain(downward).collect();
    Random::new(1).shuffle(&mut edges);
    let (mut tiles, mut joined) = (vec![0; side * side], UnionFind::new(side * side));
    for (place, step, out, back) in edges {
        if joined.union(place, place + step) {
            tiles[place] |= out;
            tiles[place + step] |= back;
        }
    }
    let report = solve_board(side, &tiles);
    assert_eq!(report.status, Status::Solved);
    let rounds = report.stats.solver_calls.unwrap() - report.stats.formulas.unwrap();
    assert!(rounds < report.stats.formulas.unwrap() / 20, "{rounds} in {:?}", report.stats);
}

#[test]
fn a_board_too_large_to_search_is_made_unique_by_walls() {
    let mut recipe = Recipe::default();
    (recipe.size, recipe.tiles, recipe.solutions) = (vec![104, 100], true, Solutions::Unique);
    let board = Kind::named("valves").unwrap().generate(&recipe, &Budget::default()).unwrap();
    let report = read(&board.to_text()).solve(&Options::default()).unwrap();
    assert_eq!((report.status, report.strategy), (Status::Solved, Some(Strategy::Settled)));
    let count = board.count(&Options::default(), Default::default()).unwrap();
    assert_eq!(count.solutions, 1u8.into());
}
