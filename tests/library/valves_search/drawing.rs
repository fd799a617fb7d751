use puzzlesat::{Budget, Instance, Random, Solutions, Style, Value};
use serde_json::json;

use super::{by_search, generate, unplaced};
use crate::common::read;
use crate::valves::random_mazes::mazes;

fn solution(maze: &Instance) -> Value {
    maze.solve(&by_search()).unwrap().solution.unwrap()
}

fn text(maze: &Instance, setting: Option<&Value>) -> String {
    maze.describe(setting, &Style::default()).unwrap()
}

/// All the text of the picture, which must be well-formed and have no wild coordinate.
fn svg_text(maze: &Instance, setting: Option<&Value>) -> String {
    let svg = maze.svg(setting, &Budget::default()).unwrap();
    assert!(
        !svg.contains("NaN") && !svg.contains("inf") && !svg.contains(&i64::MAX.to_string()),
        "{svg}"
    );
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(document.descendants().all(|node| !node.has_tag_name("script")));
    document.descendants().filter(roxmltree::Node::is_text).filter_map(|node| node.text()).collect()
}

/// A source, an elbow of three exits, and a dead end with a sprinkler before it.
fn fork(name: &str) -> Value {
    json!({"puzzle": "valves", "source": [0, 0], "sprinklers": [[[1, 2], [2, 0]]],
        "junctions": [{"connections": [[]]}, {"connections": [[1], [-1], []], "name": name}, {"connections": [[]]}],
        "pipes": [[[0, 0], [1, 0]]], "one_way": [[[1, 2], [2, 0]]]})
}

#[test]
fn net_is_drawn_in_box_characters() {
    let net = read("3x2:c7c414");
    let drawn = text(&net, Some(&solution(&net)));
    assert!(drawn.contains("┏━┳━┓\n╹ ╹ ╹\n"), "{drawn}");
    assert!(drawn.contains("6 of 6 junctions reached"), "{drawn}");
}

#[test]
fn an_empty_place_is_left_blank() {
    let net = read("┓━┓\n╹.╹");
    let drawn = text(&net, Some(&solution(&net)));
    assert!(drawn.contains("┏━━━┓\n╹   ╹\n"), "{drawn}");
}

#[test]
fn a_setting_shows_what_is_wet_and_what_stays_dry() {
    let maze = read(&fork("tap").to_string());
    let wrong = text(&maze, Some(&maze.setting(&[0, 0, 0]).unwrap()));
    assert!(
        wrong.contains("0 of 1 sprinkler hit") && wrong.contains("Dry:\n  the sprinkler between"),
        "{wrong}"
    );
    let right = text(&maze, Some(&solution(&maze)));
    assert!(right.contains("Spins: 0,1,0") && !right.contains("Dry:"), "{right}");
    assert!(
        right.lines().any(|line| line.split_whitespace().eq(["tap", "1", "0-2", "2"])),
        "{right}"
    );
}

#[test]
fn a_grid_without_positions_is_unfolded() {
    for (seed, size) in (0..).zip([[6, 6], [9, 4], [3, 11], [2, 5], [20, 20]]) {
        let (placed, unplaced) =
            (generate(&size, seed, Solutions::Some), read(&unplaced(&size, seed).to_string()));
        assert_eq!(text(&unplaced, None), text(&placed, None), "{size:?}");
    }
}

#[test]
fn a_large_maze_fits_the_terminal() {
    let maze = generate(&[60, 12], 0, Solutions::Unique);
    let drawn = text(&maze, Some(&solution(&maze)));
    assert!(drawn.lines().all(|line| line.chars().count() <= Style::default().width), "{drawn}");
    assert!(drawn.lines().count() < 80 && drawn.contains("continued to the right"), "{drawn}");
}

#[test]
fn names_stay_text() {
    let maze = read(&fork("<script>\"\\N&lt;\u{1b}[2J\n").to_string());
    let shown = "<script>\"\\N&lt;\\u{1b}[2J\\n";
    assert!(svg_text(&maze, None).contains(shown));
    assert!(text(&maze, None).contains(shown));
    let dot = maze.dot(None).unwrap();
    assert!(dot.contains(r#"label="<script>\"\\N&amp;lt;\\u{1b}[2J\\n";"#), "{dot}");
}

#[test]
fn the_flow_graph_has_an_arrow_for_each_step() {
    let maze = read(&fork("tap").to_string());
    let dot = maze.dot(Some(&solution(&maze))).unwrap();
    let arrows =
        |with: &str| dot.lines().filter(|line| line.contains("->") && line.contains(with)).count();
    assert_eq!([arrows(""), arrows("penwidth"), arrows("dashed")], [3, 2, 1], "{dot}");
}

#[test]
fn any_maze_can_be_drawn_with_any_positions_and_any_spins() {
    let mut random = Random::new(5);
    let coordinates = [0.0, 1.0, 2.0, 1.0, 0.0, -0.5, 1e300, -1.7e308, 1e-300];
    for (round, maze) in mazes(5, 400).enumerate() {
        let mut maze: Value = serde_json::from_str(&maze.text()).unwrap();
        for junction in maze["junctions"].as_array_mut().unwrap() {
            if random.chance(round % 3 * 50) {
                junction["at"] = json!(
                    [0; 2].map(|_| coordinates[random.below(if round % 2 == 0 { 3 } else { 9 })])
                );
            }
        }
        let maze = read(&maze.to_string());
        let spins: Vec<usize> = (0..random.below(9)).map(|_| random.below(99)).collect();
        for setting in [None, Some(&json!({"spins": spins}))] {
            assert!(svg_text(&maze, setting).contains(" junction"));
            assert!(text(&maze, setting).contains(" junction"));
            assert!(maze.dot(setting).unwrap().ends_with("}\n"));
        }
    }
}
