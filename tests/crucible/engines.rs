//! Both encodings and the search against the plain graph model.

use puzzlesat::{Budget, Engine, ErrorKind, Export, Instance, Options, ProvedBy, Random, Status};

use crate::common::{answer, methods, read, read_with, trip};
use crate::reference::{city, least_heat, random_city};
use crate::{CITY, runs};

/// Random maps up to `side` a side under random rules, each with its answer.
fn cases(
    seed: u64,
    count: usize,
    side: usize,
    longest_run: usize,
) -> impl Iterator<Item = (Instance, Option<u64>)> {
    let mut random = Random::new(seed);
    (0..count).map(move |_| {
        let (width, height) = (1 + random.below(side), 1 + random.below(side));
        let free = [0, 0, 30, 70, 100][random.below(5)];
        let text = random_city(&mut random, width, height, free);
        let least = 1 + random.below(longest_run.div_ceil(2)) as i64;
        let most = least + random.below(longest_run.div_ceil(2) + 1) as i64;
        (read_with(&text, &runs(least, most)), least_heat(&text, least, most))
    })
}

fn agree(cases: impl Iterator<Item = (Instance, Option<u64>)>, methods: &[Options]) {
    let mut verdicts = [0, 0];
    for (map, expected) in cases {
        verdicts[usize::from(expected.is_some())] += 1;
        for options in methods {
            assert_eq!(answer(&map, options), expected, "{options:?} {map:?}\n{}", map.to_text());
        }
    }
    assert!(!verdicts.contains(&0), "both solvable and unsolvable maps are tried");
}

#[test]
fn every_method_agrees_with_the_reference() {
    agree(cases(1, 80, 4, 3), &methods());
}

#[test]
fn the_tuned_encoding_and_the_search_agree_with_it_on_larger_maps() {
    let [tuned, _, search] = methods();
    agree(cases(2, 150, 14, 7), &[tuned, search]);
}

#[test]
fn the_search_agrees_with_it_across_tiles_and_with_runs_longer_than_one() {
    let search = [Options::default().engine(Engine::Search)];
    agree(cases(3, 25, 75, 6).chain(cases(4, 14, 80, 70)), &search);
}

#[test]
fn an_export_is_satisfiable_exactly_within_its_bound() {
    for (encoding, count, side) in [("tuned", 150, 7), ("textbook", 40, 4)] {
        for (map, least) in cases(5, count, side, 3) {
            let at = |bound| trip(&map, encoding, Some(bound));
            if let Some(below) = least.map_or(Some(30), |least| least.checked_sub(1)) {
                assert_eq!(at(below).status, Status::OverBound, "{map:?}\n{}", map.to_text());
            }
            if let Some(least) = least {
                assert_eq!(at(least).cost, Some(least), "{map:?}\n{}", map.to_text());
                assert!((least..=least + 12).contains(&at(least + 12).cost.unwrap()));
            }
        }
    }
}

#[test]
fn a_free_loop_does_not_stand_in_for_a_way_to_it() {
    // Free steps reach the loop by the goal with no heat, but not in runs of exactly two.
    let text = "00999\n90999\n90000\n99000\n99000\n";
    let (map, least) = (read_with(text, &runs(2, 2)), least_heat(text, 2, 2).unwrap());
    assert!(least > 0);
    for encoding in ["tuned", "textbook"] {
        assert_eq!(trip(&map, encoding, Some(least - 1)).status, Status::OverBound);
    }
}

#[test]
fn a_route_that_winds_up_and_down_is_found() {
    let is_wall = |row, column: usize| column % 4 == 2 && row != [69, 0][column / 4 % 2];
    let text = city(45, 70, |row, column| if is_wall(row, column) { 9 } else { 0 });
    let [tuned, _, search] = methods();
    for options in [tuned, search] {
        assert_eq!(answer(&read(&text), &options), least_heat(&text, 1, 3));
    }
}

#[test]
fn heat_beyond_sixteen_bits_is_neither_wrapped_nor_called_unsolvable() {
    let text = city(2, 6_000, |_, _| 9);
    let expected = least_heat(&text, 1, 3);
    assert!(expected > Some(u16::MAX.into()));
    assert_eq!(answer(&read(&text), &Options::default().engine(Engine::Search)), expected);
}

#[test]
fn runs_may_be_longer_than_the_map() {
    for options in methods() {
        assert_eq!(answer(&read_with(CITY, &runs(1, i64::MAX)), &options), least_heat(CITY, 1, 9));
        assert_eq!(answer(&read_with(CITY, &runs(i64::MAX, i64::MAX)), &options), None);
    }
}

#[test]
fn the_result_says_what_refutes_a_smaller_cost() {
    let proved_by = |text| read(text).solve(&Options::default()).unwrap().proved_by;
    assert_eq!(proved_by("12\n34"), Some(ProvedBy::Bound));
    assert_eq!(proved_by("111111\n999991"), Some(ProvedBy::Solver));
    assert_eq!(proved_by("111111"), Some(ProvedBy::Solver));
}

#[test]
fn a_huge_bound_is_clipped_or_refused() {
    for encoding in ["tuned", "textbook"] {
        assert!(trip(&read("12\n34"), encoding, Some(u64::MAX)).cost >= Some(6));
        let mut export = Export::default();
        export.bound = Some(u64::MAX);
        let large = read(&city(100, 100, |_, _| 5));
        let refusal = large.export(&Options::default().encoding(encoding), export, std::io::sink());
        assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Limit);
    }
}

#[test]
fn an_unsolvable_map_has_a_closed_set_that_verifies() {
    let folder = tempfile::tempdir().unwrap();
    let map = read_with(CITY, &runs(2, 2));
    let report = map.solve(&Options::default()).unwrap();
    assert!(map.write_proof(&Options::default(), &report, folder.path()).unwrap().is_some());
    assert!(map.verify_proof(&report, folder.path(), &Budget::default()).unwrap().is_some());
    let solvable = read_with(&format!("{CITY}11111"), &runs(2, 2));
    assert!(solvable.verify_proof(&report, folder.path(), &Budget::default()).is_err());
}
