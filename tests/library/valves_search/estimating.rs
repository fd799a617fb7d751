use std::time::Duration;

use itertools::Itertools;
use proptest::prelude::*;
use puzzlesat::{
    BenchmarkSet, BigUint, Budget, ErrorKind, Estimate, Instance, Kind, Options, Scope,
};

use super::{by_search, loose, on_threads, sampling};
use crate::common::{read, seeded};
use crate::valves::random_mazes::case;

fn estimate(maze: &Instance, seed: u64, beam: Option<usize>) -> Estimate {
    maze.estimate(&Options::default(), Scope::default(), sampling(seed, beam)).unwrap()
}

fn float(number: &BigUint) -> f64 {
    number.to_string().parse().unwrap()
}

/// The true count, and an estimate for each seed.
fn estimates(maze: &Instance, beam: usize, seeds: u64) -> (BigUint, Vec<Estimate>) {
    let truth = maze.count(&by_search(), Scope::default()).unwrap().solutions;
    let estimates = (0..seeds).map(|seed| estimate(maze, seed, Some(beam))).collect_vec();
    assert!(estimates.iter().all(|estimate| !estimate.is_exact() && estimate.beam == beam));
    for Estimate { at_least, low, solutions, .. } in &estimates {
        assert!(*at_least <= truth && at_least <= low && low <= solutions);
    }
    (truth, estimates)
}

fn covers(estimate: &Estimate, truth: &BigUint) -> bool {
    estimate.low <= *truth && estimate.high.as_ref().is_none_or(|high| truth <= high)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_count_in_reach_is_exact((text, maze) in case()) {
        let count = Estimate::exactly(maze.solutions().len().into());
        prop_assert_eq!(estimate(&read(&text), 0, None), count);
    }
}

/// With these beams the runs agree about as little as an upper end allows.
#[test]
fn estimates_are_unbiased_and_their_intervals_hold_the_count() {
    let (mut missed, mut closed, mut errors) = (0, 0, Vec::new());
    for (seed, one_in, beam) in [(1, 2, 2), (4, 4, 3)] {
        let (truth, estimates) =
            estimates(&read(&loose(&[5, 5], seed, one_in).to_string()), beam, 20);
        missed += estimates.iter().filter(|estimate| !covers(estimate, &truth)).count();
        closed += estimates.iter().filter(|estimate| estimate.high.is_some()).count();
        errors.extend(estimates.iter().map(|one| float(&one.solutions) / float(&truth) - 1.0));
    }
    assert!(missed <= 2 && closed >= 30, "of 40, {missed} missed and {closed} have an upper end");
    let noise = errors.iter().map(|error| error * error).sum::<f64>().sqrt();
    assert!(noise < 0.4 && errors.iter().sum::<f64>().abs() < 3.0 * noise, "{errors:?}");
}

#[test]
fn wild_runs_give_only_a_lower_end() {
    let (truth, estimates) = estimates(&read(&loose(&[8, 8], 2, 3).to_string()), 1, 6);
    for Estimate { low, high, .. } in estimates {
        assert!(BigUint::ZERO < low && low <= truth && high.is_none(), "{low} to {high:?}");
    }
}

#[test]
fn runs_that_are_all_far_too_low_give_no_upper_end() {
    let maze = read(&loose(&[4, 40], 5, 5).to_string());
    let truth = maze.count(&by_search(), Scope::default()).unwrap().solutions;
    let estimate = estimate(&maze, 1, Some(2));
    assert!(estimate.beam == 2 && &estimate.solutions * 10u32 < truth, "{estimate:?}, {truth}");
    assert_eq!(estimate.high, None);
}

#[test]
fn runs_that_find_no_solution_give_no_estimate() {
    let maze = read(&loose(&[4, 40], 5, 5).to_string());
    let ending = maze.estimate(&Options::default(), Scope::default(), sampling(0, Some(1)));
    let error = ending.unwrap_err();
    assert!(error.message().contains("too few random runs"), "{error}");
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[test]
fn a_seed_gives_one_answer_on_any_number_of_cores() {
    let maze = read(&loose(&[5, 5], 4, 4).to_string());
    let on = |threads, seed| on_threads(threads, || estimate(&maze, seed, Some(3)));
    assert_eq!(on(1, 7), on(5, 7));
    assert_ne!(on(1, 7), on(1, 8));
}

#[test]
fn a_limit_before_any_run_is_an_error() {
    let options = Options::default().budget(Budget::default().within(Duration::ZERO));
    let maze = read(&loose(&[5, 5], 4, 4).to_string());
    let stopped = maze.estimate(&options, Scope::default(), sampling(0, Some(3)));
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Limit);
}

/// The maze of the hard family's first grade. Its two solutions are easy for SAT, but every narrow
/// sweep misses them.
fn parity_maze() -> Instance {
    let folder = tempfile::tempdir().unwrap();
    let mut set = BenchmarkSet::default();
    (set.kinds, set.grades, set.hard) = (vec![Kind::named("valves").unwrap()], Some(1), true);
    set.write(folder.path(), &Budget::default()).unwrap();
    let cnf = std::fs::read_to_string(folder.path().join("valves-g1-s0-sat.cnf")).unwrap();
    let pieces = cnf.lines().filter_map(|line| line.strip_prefix("c text "));
    read(&pieces.map(|piece| serde_json::from_str::<String>(piece).unwrap()).join(""))
}

/// With this much time, only memory can stop a count.
fn for_a_day() -> Budget {
    Budget::default().within(Duration::from_secs(24 * 3600))
}

#[test]
fn a_count_that_only_sat_can_finish_is_exact() {
    let options = Options::default().budget(for_a_day());
    let estimate = parity_maze().estimate(&options, Scope::default(), sampling(0, None));
    assert_eq!(estimate.unwrap(), Estimate::exactly(2u32.into()));
}

/// The memory lets the count make a narrow sweep, and lets no run start.
#[test]
fn the_bound_of_the_count_is_kept_where_there_are_no_runs() {
    let maze = read(&loose(&[16, 16], 0, 4).to_string());
    let options = by_search().budget(for_a_day().with_memory(1 << 20));
    let bound = maze.count(&options, Scope::default()).unwrap().solutions;
    let estimate = maze.estimate(&options, Scope::default(), sampling(0, None)).unwrap();
    assert!(!estimate.has_figure() && !estimate.is_exact(), "{estimate:?}");
    assert!(BigUint::ZERO < bound && bound <= estimate.at_least, "{estimate:?}, {bound}");
}
