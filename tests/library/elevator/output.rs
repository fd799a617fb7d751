//! Generated puzzles, the terminal and pictures.

use puzzlesat::{
    Budget, Engine, ErrorKind, Export, Instance, Kind, Options, Recipe, Result, Rules, Solutions,
    Style,
};

use super::building;
use crate::common::{answer, read, read_with};

fn generate(size: &[usize], seed: u64, solutions: Solutions, rules: &Rules) -> Result<Instance> {
    let mut recipe = Recipe::default();
    (recipe.size, recipe.seed, recipe.solutions, recipe.rules) =
        (size.to_vec(), seed, solutions, rules.clone());
    Kind::named("elevator")?.generate(&recipe, &Budget::default())
}

fn search() -> Options {
    Options::default().engine(Engine::Search)
}

#[test]
fn generated_puzzles_are_solvable_unless_asked_otherwise() {
    let (usual, part_two) = (Rules::new(), Rules::new().with("part", 2));
    for (size, rules) in [
        (&[][..], &usual),
        (&[], &part_two),
        (&[1], &usual),
        (&[2, 2], &usual),
        (&[4, 7], &usual),
        (&[25], &usual),
    ] {
        for (seed, solutions) in [(1, Solutions::Some), (2, Solutions::Some), (3, Solutions::None)]
        {
            let text = generate(size, seed, solutions, rules).unwrap().to_text();
            assert_eq!(
                answer(&read_with(&text, rules), &search()).is_some(),
                solutions == Solutions::Some,
                "{text}"
            );
            assert_eq!(generate(size, seed, solutions, rules).unwrap().to_text(), text);
        }
    }
}

#[test]
fn impossible_recipes_are_refused() {
    for (size, solutions, cause) in [
        (&[0][..], Solutions::Some, "PAIRS or PAIRSxFLOORS"),
        (&[3, 1], Solutions::Some, "PAIRS or PAIRSxFLOORS"),
        (&[3], Solutions::Unique, "`unique` does not apply"),
        (&[5000], Solutions::Some, "limit of 1000 pairs"),
    ] {
        let error = generate(size, 0, solutions, &Rules::new()).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn an_absurd_bound_is_refused_before_encoding() {
    let mut export = Export::default();
    export.bound = Some(u64::MAX);
    for encoding in ["tuned", "textbook"] {
        let options = Options::default().encoding(encoding);
        let error = read(&building(4, 2, 1, &[(1, 1, 3)]))
            .export(&options, export, std::io::sink())
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    }
}

#[test]
fn the_terminal_shows_the_floors_and_the_moves() {
    let instance =
        read(r#"{"floors": 2, "pairs": [{"name": "tin", "generator": 1, "microchip": 1}]}"#);
    let solution = instance.solve(&search()).unwrap().solution;
    let text = instance.describe(solution.as_ref(), &Style::default()).unwrap();
    assert_eq!(
        text,
        "Floor 2     -\nFloor 1 [E] tin pair\n\n1. up   to 2  tin generator, tin microchip\n"
    );

    let crowded =
        read(&building(4, 2, 1, &[(1, 1, 40)])).describe(None, &Style::default()).unwrap();
    assert!(crowded.lines().all(|line| line.len() <= 100), "{crowded}");
}

#[test]
fn a_picture_has_a_panel_for_each_step_and_keeps_names_as_text() {
    let instance = read(r#"{"pairs": [{"name": "<b>&\u001b", "generator": 1, "microchip": 1}]}"#);
    let solution = instance.solve(&search()).unwrap().solution;
    let svg = instance.svg(solution.as_ref(), &Budget::default()).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts: Vec<&str> =
        document.descendants().filter_map(|node| node.text()).map(str::trim).collect();
    for wanted in ["start", "1 up", "3 up", "<b>&\\u{1b}"] {
        assert!(texts.contains(&wanted), "{wanted}");
    }
    assert!(!instance.describe(solution.as_ref(), &Style::default()).unwrap().contains('\u{1b}'));

    let nonsense = serde_json::json!({"steps": [{"to": -7, "carry": ["air"]}]});
    assert!(
        roxmltree::Document::parse(&instance.svg(Some(&nonsense), &Budget::default()).unwrap())
            .is_ok()
    );
}
