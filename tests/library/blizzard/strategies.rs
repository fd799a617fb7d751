//! Which strategy runs, what it holds, and what it does about a memory limit.

use puzzlesat::{Budget, Cause, Export, Instance, Kind, Options, Recipe, Report, Status, Strategy};

use super::{VALLEY, trips};
use crate::common::{read, read_with};

fn generated(width: usize, height: usize, count: usize) -> Instance {
    let mut recipe = Recipe::default();
    (recipe.size, recipe.rules) = (vec![width, height], trips(count));
    Kind::named("blizzard").unwrap().generate(&recipe, &Budget::default()).unwrap()
}

fn solve_in(valley: &Instance, encoding: &str, bytes: u64) -> Report {
    let options = Options::default().encoding(encoding);
    valley.solve(&options.budget(Budget::default().with_memory(bytes))).unwrap()
}

fn solve(valley: &Instance, encoding: &str) -> Report {
    solve_in(valley, encoding, u64::MAX)
}

#[test]
fn every_result_names_its_strategy() {
    let (calm, blocked) = ("#.##\n#..#\n##.#", "#.##\n#<<#\n##.#");
    for (encoding, strategy) in [
        ("tuned", Strategy::Whole),
        ("textbook", Strategy::Whole),
        ("whole", Strategy::Whole),
        ("slices", Strategy::Slices),
    ] {
        for text in [VALLEY, calm, blocked] {
            assert_eq!(solve(&read(text), encoding).strategy, Some(strategy), "{encoding}\n{text}");
        }
        let budget = Budget::default();
        budget.cancel("stop");
        let stopped =
            read(VALLEY).solve(&Options::default().encoding(encoding).budget(budget)).unwrap();
        assert_eq!((stopped.status, stopped.strategy), (Status::Unknown, Some(strategy)));
    }
}

#[test]
fn tuned_takes_three_trips_whole_and_many_in_slices() {
    assert_eq!(solve(&generated(30, 10, 3), "tuned").strategy, Some(Strategy::Whole));
    assert_eq!(solve(&generated(30, 10, 12), "tuned").strategy, Some(Strategy::Slices));
}

#[test]
fn whole_exports_the_tuned_formula_and_solves_one_as_large() {
    let valley = generated(30, 10, 2);
    let export = |encoding| {
        let options = Options::default().encoding(encoding);
        let exported = valley.export(&options, Export::default(), std::io::sink()).unwrap();
        (exported.variables, exported.clauses)
    };
    assert_eq!(export("whole"), export("tuned"));
    let stats = solve(&valley, "whole").stats;
    assert!(stats.clauses.unwrap() >= export("whole").1);
    // One call for each refuted formula; on the last, one for the optimum and one below it.
    assert!(stats.solver_calls <= stats.formulas.map(|formulas| formulas + 1));
}

#[test]
fn a_formula_that_cannot_fit_is_refused_and_slices_solve_it() {
    let (valley, bytes) = (generated(60, 20, 1), 2 << 20);
    let refused = solve_in(&valley, "whole", bytes);
    assert_eq!((refused.cause, refused.strategy), (Some(Cause::Memory), Some(Strategy::Whole)));
    assert!(refused.reason.unwrap().contains("try `encoding=slices`"));
    let by_slices = solve_in(&valley, "tuned", bytes);
    assert_eq!(by_slices.strategy, Some(Strategy::Slices));
    assert!(by_slices.cost >= refused.lower_bound && refused.lower_bound > Some(80));
}

#[test]
fn tuned_turns_to_slices_when_the_formula_outgrows_its_guess() {
    // The only way through the middle row is one hole, which has to come round first.
    let (wall, calm, gusts) = ("#".repeat(400), ".".repeat(400), ">".repeat(199));
    let text = format!("#.{wall}\n#{calm}#\n#{gusts}.{gusts}>#\n#{calm}#\n#.{wall}");
    let valley = read_with(&text, &trips(1));
    let (roomy, tight) = (solve(&valley, "tuned"), solve_in(&valley, "tuned", 1 << 20));
    assert_eq!((roomy.strategy, tight.strategy), (Some(Strategy::Whole), Some(Strategy::Slices)));
    assert_eq!(tight.cost, roomy.cost);
}
