//! The checker, the generator and the pictures.

use puzzlesat::{
    Budget, Engine, ErrorKind, Instance, Kind, Options, Recipe, Rules, Solutions, Style,
};
use serde_json::json;

use super::reference::least_heat;
use super::{CITY, runs};
use crate::common::{answer, read, read_with};

const FULL_SIZE: &str = include_str!("../../../puzzles/crucible/full-size.txt");

fn generate(size: &[usize], rules: Rules, solutions: Solutions) -> puzzlesat::Result<Instance> {
    let mut recipe = Recipe::default();
    (recipe.size, recipe.seed, recipe.rules, recipe.solutions) =
        (size.to_vec(), 1, rules, solutions);
    Kind::named("crucible")?.generate(&recipe, &Budget::default())
}

#[test]
fn the_checker_names_the_first_broken_rule() {
    let map = read_with(CITY, &runs(2, 3));
    for (path, rule) in [
        (json!([]), "the path is empty"),
        (json!([[0, 1]]), "starts at [0, 1]"),
        (
            json!([[0, 0], [1, 1]]),
            "at step 1 the route goes from [0, 0] to [1, 1], which is no neighbour",
        ),
        (json!([[0, 0], [0, 0]]), "no neighbour"),
        (json!([[0, 0], [-1, 0]]), "leaves the map"),
        (json!([[0, 0], [0, 1], [0, 2], [0, 1]]), "at step 3 the route reverses at [0, 2]"),
        (json!([[0, 0], [0, 1], [1, 1]]), "turns at [0, 1] after a run of 1, but `min_run` is 2"),
        (json!([[0, 0], [0, 1], [0, 2], [0, 3], [0, 4]]), "in a run of 4, but `max_run` is 3"),
        (json!([[0, 0], [0, 1], [0, 2]]), "ends at [0, 2], not at the bottom right block [3, 4]"),
        (
            json!([[0, 0], [0, 1], [0, 2], [0, 3], [1, 3], [2, 3], [3, 3], [3, 4]]),
            "stops after a run of 1",
        ),
    ] {
        let error = map.check(&json!({ "path": path })).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Wrong);
        assert!(error.message().contains(rule), "{error}");
    }
    let path = json!([[0, 0], [0, 1], [0, 2], [1, 2], [2, 2], [3, 2], [3, 3], [3, 4]]);
    assert_eq!(map.check(&json!({ "path": path })).unwrap(), Some(35));
}

#[test]
fn generated_maps_are_solvable_unless_asked_otherwise() {
    let text = generate(&[9, 6], Rules::new(), Solutions::Some).unwrap().to_text();
    assert_eq!((text.lines().count(), text.find('\n')), (6, Some(9)));
    assert!(least_heat(&text, 1, 3).is_some() && least_heat(&text, 4, 10).is_some());
    for (least, most) in [(1, 3), (4, 10), (1, 200), (150, 150)] {
        let map = generate(&[], runs(least, most), Solutions::None).unwrap();
        assert_eq!(least_heat(&map.to_text(), least, most), None);
    }
    for (size, rules, solutions) in
        [(3, runs(4, 10), Solutions::Some), (9, runs(1, 3), Solutions::None)]
    {
        let error = generate(&[size], rules, solutions).unwrap_err();
        assert!(error.message().contains("whatever its digits"), "{error}");
    }
}

#[test]
fn the_usual_map_is_of_full_size_and_the_same_everywhere() {
    let map = generate(&[], Rules::new(), Solutions::Some).unwrap();
    assert_eq!(map.to_text(), FULL_SIZE);
    assert!(answer(&map, &Options::default().engine(Engine::Search)) > Some(700));
}

#[test]
fn the_terminal_shows_the_route_within_its_width() {
    let route = json!({"path": [[0, 0], [0, 1], [1, 1], [1, 2]]});
    assert_eq!(
        read("123\n456").describe(Some(&route), &Style::default()).unwrap(),
        "╺┓3\n4┗╸\n→1 ↓1 →1\n"
    );

    let map = read(FULL_SIZE);
    let route = map.solve(&Options::default().engine(Engine::Search)).unwrap().solution;
    for route in [None, route.as_ref()] {
        let shown = map.describe(route, &Style::default()).unwrap();
        assert!(shown.lines().all(|line| line.chars().count() <= 100));
    }
}

#[test]
fn the_picture_has_every_digit_of_a_small_map_and_stays_small_for_a_large_one() {
    let nonsense = json!({"path": [[-5, 2_000_000_000], [3, 3]]});
    let map = read(CITY);
    let route = map.solve(&Options::default()).unwrap().solution;
    for route in [None, route.as_ref(), Some(&nonsense)] {
        let svg = map.svg(route, &Budget::default()).unwrap();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let texts = document.descendants().filter(|node| node.has_tag_name("text"));
        let written: String = texts.filter_map(|node| node.text().map(str::trim)).collect();
        assert!(written.ends_with(&CITY.replace('\n', "")), "{written}");
        assert!(map.describe(route, &Style::default()).is_ok());
    }
    assert!(read(FULL_SIZE).svg(None, &Budget::default()).unwrap().len() < 150_000);
}
