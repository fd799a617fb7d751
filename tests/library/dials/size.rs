//! The predicted size of a formula, which a refusal states, against its real size.

use itertools::{Itertools, iproduct};
use puzzlesat::{Budget, Export, Instance, Kind, Options, Recipe};
use serde_json::json;

use crate::common::read;

/// Generated dials whose numbers are spread over about `spread` times the usual range.
fn spread_dials(size: [usize; 3], spread: i64) -> Instance {
    let mut recipe = Recipe::default();
    recipe.size = size.to_vec();
    let usual = Kind::named("dials")
        .unwrap()
        .generate(&recipe, &Budget::default())
        .unwrap()
        .to_json()
        .unwrap();
    let mut dials: Vec<Vec<Vec<Option<i64>>>> =
        serde_json::from_value(usual["dials"].clone()).unwrap();
    for (number, index) in dials.iter_mut().flatten().flatten().flatten().zip(0..) {
        *number = *number * spread + index * index * 7919 % spread;
    }
    read(&json!({"target": usual["target"].as_i64().unwrap() * spread, "dials": dials}).to_string())
}

/// The variables and literals that the refusal to export within one byte of memory names.
fn predicted(instance: &Instance, options: Options) -> [f64; 2] {
    let options = options.budget(Budget::default().with_memory(1));
    let refusal = instance.export(&options, Export::default(), Vec::new()).unwrap_err();
    let (_, figures) = refusal.message().split_once("a formula of about ").unwrap();
    figures.split(' ').filter_map(|word| word.parse().ok()).next_array().unwrap()
}

fn real(instance: &Instance, options: &Options) -> [f64; 2] {
    let mut cnf = Vec::new();
    let exported = instance.export(options, Export::default(), &mut cnf).unwrap();
    let cnf = String::from_utf8(cnf).unwrap();
    let clauses = cnf.lines().filter(|line| !line.starts_with(['c', 'p']));
    // A space follows each literal.
    let literals: usize = clauses.map(|clause| clause.matches(' ').count()).sum();
    [exported.variables as f64, literals as f64]
}

#[test]
fn the_predictions_are_within_a_factor_of_two() {
    let sizes = [
        [2, 30, 1],
        [2, 12, 9],
        [3, 8, 2],
        [5, 12, 4],
        [10, 20, 8],
        [40, 10, 3],
        [4, 90, 3],
        [4, 6, 25],
    ];
    for (size, spread) in iproduct!(sizes, [1, 4, 100, 1_000_000_007]) {
        let instance = spread_dials(size, spread);
        for encoding in ["tuned", "textbook"] {
            let options = Options::default().encoding(encoding);
            let (real, predicted) = (real(&instance, &options), predicted(&instance, options));
            for ratio in [predicted[0] / real[0], predicted[1] / real[1]] {
                assert!(
                    (0.5..2.0).contains(&ratio),
                    "{size:?} by {spread}: {predicted:?}, {real:?}"
                );
            }
        }
    }
}
