//! Which strategy runs, and what it does about a memory limit.

use puzzlesat::{Budget, Cause, Instance, Options, Report, Strategy};

use super::CITY;
use super::reference::city;
use crate::common::read;

fn uneven(side: usize) -> Instance {
    read(&city(side, side, |row, column| 1 + (7 * row * row + 3 * column + row * column) % 9))
}

fn solve_in(map: &Instance, encoding: &str, bytes: u64) -> Report {
    let options = Options::default().encoding(encoding);
    map.solve(&options.budget(Budget::default().with_memory(bytes))).unwrap()
}

#[test]
fn tuned_takes_a_small_map_whole_and_a_large_one_in_slices() {
    assert_eq!(solve_in(&uneven(13), "tuned", u64::MAX).strategy, Some(Strategy::Whole));
    let [tuned, whole] = ["tuned", "whole"].map(|name| solve_in(&uneven(70), name, u64::MAX));
    assert_eq!((tuned.strategy, whole.strategy), (Some(Strategy::Slices), Some(Strategy::Whole)));
    assert_eq!(tuned.cost, whole.cost);
}

#[test]
fn every_result_names_its_strategy() {
    for (encoding, strategy) in
        [("textbook", Strategy::Whole), ("whole", Strategy::Whole), ("slices", Strategy::Slices)]
    {
        for text in [CITY, "5", "12\n34", "111111"] {
            let report = solve_in(&read(text), encoding, u64::MAX);
            assert_eq!(report.strategy, Some(strategy), "{encoding}\n{text}");
        }
        // Too little for the graph, which comes before any formula.
        let stopped = solve_in(&uneven(70), encoding, 1 << 10);
        assert_eq!((stopped.cause, stopped.strategy), (Some(Cause::Memory), Some(strategy)));
    }
}

#[test]
fn a_formula_that_cannot_fit_is_refused_and_slices_solve_it() {
    let (map, bytes) = (uneven(70), 8 << 20);
    let refused = solve_in(&map, "whole", bytes);
    assert_eq!(refused.cause, Some(Cause::Memory));
    assert!(refused.reason.unwrap().contains("try `encoding=slices`"));
    assert!(solve_in(&map, "slices", bytes).cost >= refused.lower_bound);
}
