//! The checker's words, generated puzzles, the terminal and pictures.

use puzzlesat::{
    Budget, ErrorKind, Instance, Kind, Options, Recipe, Result, Rules, Scope, Solutions, Style,
};
use serde_json::json;

use super::SMALL;
use crate::common::read;

fn generate(size: &[usize], seed: u64, solutions: Solutions, rules: Rules) -> Result<Instance> {
    let mut recipe = Recipe::default();
    (recipe.size, recipe.seed, recipe.solutions, recipe.rules) =
        (size.to_vec(), seed, solutions, rules);
    Kind::named("dials")?.generate(&recipe, &Budget::default())
}

#[test]
fn the_checker_names_the_first_broken_rule() {
    let table = [[9, 7, 2, 4], [3, 5, 10, 8]];
    assert_eq!(read(SMALL).check(&json!({"turns": [3, 1, 0], "table": table})), Ok(None));
    for (solution, rule) in [
        (json!({"turns": [3, 1]}), "there are 2 turns for 3 dials"),
        (json!({"turns": [3, 4, 0]}), "the turn of dial 2 is 4, but turns go from 0 to 3"),
        (json!({"turns": [-1, 1, 0]}), "the turn of dial 1 is -1, but turns go from 0 to 3"),
        (json!({"turns": [0, 2, 1]}), "the bottom dial stays still, but its turn is 1"),
        (json!({"turns": [1, 1, 0]}), "column 1 sums to 9, not 12"),
        (
            json!({"turns": [3, 1, 0], "table": [table[1], table[0]]}),
            "the table is not what these turns show",
        ),
    ] {
        let error = read(SMALL).check(&solution).unwrap_err();
        assert_eq!((error.kind(), error.message()), (ErrorKind::Wrong, rule));
    }
}

#[test]
fn generated_dials_have_the_solutions_asked_for() {
    for (size, seed) in [
        (&[][..], 0),
        (&[1, 3, 2], 1),
        (&[2, 2, 1], 2),
        (&[3, 8, 6], 3),
        (&[5, 9, 3], 4),
        (&[7, 16, 6], 5),
    ] {
        for (solutions, counts) in
            [(Solutions::Some, 1..=u32::MAX), (Solutions::Unique, 1..=1), (Solutions::None, 0..=0)]
        {
            let text = generate(size, seed, solutions, Rules::new()).unwrap().to_text();
            let count = read(&text).count(&Options::default(), Scope::default()).unwrap().solutions;
            assert!(counts.contains(&count.try_into().unwrap()), "{solutions:?}\n{text}");
            assert_eq!(generate(size, seed, solutions, Rules::new()).unwrap().to_text(), text);
        }
    }
    let negative = generate(&[], 0, Solutions::Some, Rules::new().with("target", -1001)).unwrap();
    assert!(negative.to_text().contains("\"target\": -1001"));
    assert!(negative.solve(&Options::default()).unwrap().solution.is_some());
}

#[test]
fn impossible_recipes_are_refused() {
    for (size, cause) in [
        (&[5, 12][..], "DIALSxCOLUMNSxRINGS"),
        (&[5, 0, 4], "each at least 1"),
        (&[40, 3, 1], "too many solutions"),
        (&[5, 5000, 4], "limit of 1000 columns"),
    ] {
        let error = generate(size, 0, Solutions::Unique, Rules::new()).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn the_terminal_tells_what_to_line_up_and_what_each_column_sums_to() {
    let instance = read(SMALL);
    let text =
        instance.describe(Some(&instance.setting(&[1, 1, 0]).unwrap()), &Style::default()).unwrap();
    let wanted = "\
Turns, clockwise and top dial first: 1,1,0
Line up these numbers, inner to outer; they make column 1 below:
  dial 1 (top)     turn 1    4
  dial 2           turn 1    .  5
  dial 3 (bottom)  turn 0    3  9

column     0   1   2   3
ring 1     9   4   2   7
ring 2     3   5  10   8
sum       12   9  12  15
off by    ok  -3  ok  +3
";
    assert_eq!(text, wanted);

    let wide = generate(&[3, 60, 2], 0, Solutions::Some, Rules::new()).unwrap();
    let text = wide.describe(Some(&wide.setting(&[0, 0, 0]).unwrap()), &Style::default()).unwrap();
    assert!(text.lines().all(|line| line.len() <= 100), "{text}");
}

#[test]
fn the_picture_has_each_sum_and_each_dial() {
    let instance = read(SMALL);
    let svg =
        instance.svg(Some(&instance.setting(&[1, 1, 0]).unwrap()), &Budget::default()).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts: Vec<&str> =
        document.descendants().filter_map(|node| node.text()).map(str::trim).collect();
    for wanted in
        ["Dials: 2 of 4 columns sum to 12", "15", "dial 1 (top), turn 1", "dial 3 (bottom), turn 0"]
    {
        assert!(texts.contains(&wanted), "{wanted}");
    }
    assert!(instance.svg(Some(&json!({"turns": [-4]})), &Budget::default()).is_ok());
}
