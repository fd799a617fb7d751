//! The checker, the generator and the pictures.

use puzzlesat::{Budget, Engine, ErrorKind, Instance, Kind, Options, Recipe, Solutions, Style};
use serde_json::json;

use super::reference::fewest_minutes;
use super::{VALLEY, trips};
use crate::common::{answer, read, read_with};

fn generate(size: &[usize], seed: u64, solutions: Solutions) -> puzzlesat::Result<Instance> {
    let mut recipe = Recipe::default();
    (recipe.size, recipe.seed, recipe.solutions) = (size.to_vec(), seed, solutions);
    Kind::named("blizzard")?.generate(&recipe, &Budget::default())
}

#[test]
fn the_checker_names_the_first_broken_rule() {
    let valley = read("#.##\n#.<#\n##.#");
    for (path, rule) in [
        (json!([]), "the path is empty"),
        (json!([[1, 1]]), "starts at [1, 1], not at the entrance [0, 1]"),
        (json!([[0, 1], [1, 2]]), "at minute 1 the walker jumps"),
        (json!([[0, 1], [-1, 1]]), "leaves the valley"),
        (json!([[0, 1], [0, 1], [0, 2]]), "at minute 2 the walker walks into the wall at [0, 2]"),
        (json!([[0, 1], [1, 1]]), "shares [1, 1] with the blizzard that started at [1, 2]"),
        (json!([[0, 1], [0, 1], [1, 1]]), "after 0 of 1 trips"),
        (json!([[0, 1], [0, 1], [1, 1], [1, 2], [2, 2], [1, 2]]), "not in the gap [2, 2]"),
    ] {
        let error = valley.check(&json!({ "path": path })).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Wrong);
        assert!(error.message().contains(rule), "{error}");
    }
    let swapping_places = json!({"path": [[0, 1], [0, 1], [1, 1], [1, 2], [2, 2]]});
    assert_eq!(valley.check(&swapping_places).unwrap(), Some(4));
    let error = read_with(&valley.to_text(), &trips(2)).check(&swapping_places).unwrap_err();
    assert!(error.message().contains("after 1 of 2 trips"), "{error}");
}

#[test]
fn generated_valleys_are_solvable_unless_asked_otherwise() {
    for (seed, size) in (0..).zip([[1, 1], [1, 6], [7, 1], [2, 2], [6, 4], [12, 6]]) {
        let text = |solutions| generate(&size, seed, solutions).unwrap().to_text();
        assert!(fewest_minutes(&text(Solutions::Some), 3).is_some());
        assert_eq!(fewest_minutes(&text(Solutions::None), 1), None);
    }
    assert!(generate(&[0, 4], 0, Solutions::Some).is_err());
    assert!(generate(&[4, 4], 0, Solutions::Unique).is_err());
    assert_eq!(generate(&[usize::MAX], 0, Solutions::Some).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn the_usual_valley_is_of_full_size_and_the_same_everywhere() {
    let valley = generate(&[], 1, Solutions::Some).unwrap();
    assert_eq!(valley.to_text(), include_str!("../../../puzzles/blizzard/full-size.txt"));
    assert!(answer(&valley, &Options::default().engine(Engine::Search)) > Some(200));
}

#[test]
fn the_terminal_shows_each_trip_within_its_width() {
    let route = json!({"path": [[0, 1], [0, 1], [1, 1], [1, 2], [2, 2]]});
    let shown = read("#.##\n#.<#\n##.#").describe(Some(&route), &Style::default()).unwrap();
    assert_eq!(shown, "Trip 1, minutes 0 to 4\n#╻##\n#┗┓#\n##╹#\nwait1 ↓1 →1 ↓1\n");

    let valley = read_with(include_str!("../../../puzzles/blizzard/full-size.txt"), &trips(3));
    let route = valley.solve(&Options::default().engine(Engine::Search)).unwrap().solution;
    for route in [None, route.as_ref()] {
        let shown = valley.describe(route, &Style::default()).unwrap();
        assert!(shown.lines().all(|line| line.chars().count() <= 100));
    }
}

#[test]
fn the_picture_animates_four_winds_and_the_walker() {
    let valley = read(VALLEY);
    let route = valley.solve(&Options::default()).unwrap().solution;
    let nonsense = json!({"path": [[-5, 2_000_000_000], [3, 3]]});
    for (route, animations) in [(None, 4), (route.as_ref(), 5), (Some(&nonsense), 5)] {
        let svg = valley.svg(route, &Budget::default()).unwrap();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let slides: Vec<_> =
            document.descendants().filter(|node| node.has_tag_name("animateTransform")).collect();
        assert_eq!(slides.len(), animations);
        assert!(slides.iter().all(|slide| slide.attribute("dur") == slides[0].attribute("dur")));
        assert!(valley.describe(route, &Style::default()).is_ok());
    }
}
