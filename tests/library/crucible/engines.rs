//! Every encoding and the search against the plain graph model.

use proptest::prelude::*;
use puzzlesat::{Engine, ErrorKind, Export, Options, ProvedBy, Status};

use super::cities::{Case, case};
use super::reference::{city, least_heat};
use super::{CITY, runs};
use crate::common::{answer, methods, read, read_with, seeded, trip};

fn agree(case: &Case, encodings: &[&str]) {
    let (map, expected) = (case.instance(), case.least_heat());
    assert_eq!(answer(&map, &Options::default().engine(Engine::Search)), expected, "search");
    for encoding in encodings {
        assert_eq!(answer(&map, &Options::default().encoding(encoding)), expected, "{encoding}");
    }
}

fn is_satisfiable_exactly_within_its_bound(case: &Case, encoding: &str) {
    let (map, least) = (case.instance(), case.least_heat());
    let at = |bound| trip(&map, encoding, Some(bound));
    if let Some(below) = least.map_or(Some(30), |least| least.checked_sub(1)) {
        assert_eq!(at(below).status, Status::OverBound);
    }
    if let Some(least) = least {
        assert_eq!(at(least).cost, Some(least));
        assert!((least..=least + 12).contains(&at(least + 12).cost.unwrap()));
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn both_strategies_and_the_search_agree_with_the_reference(case in case(14, 7)) {
        agree(&case, &["tuned", "whole", "slices"]);
    }

    #[test]
    fn a_tuned_export_is_exact(case in case(7, 3)) {
        is_satisfiable_exactly_within_its_bound(&case, "tuned");
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_textbook_encoding_agrees_with_the_reference_and_its_export_is_exact(case in case(4, 3)) {
        agree(&case, &["textbook"]);
        is_satisfiable_exactly_within_its_bound(&case, "textbook");
    }

    #[test]
    fn the_search_agrees_across_tiles_and_with_runs_longer_than_one(
        case in prop_oneof![2 => case(75, 6), 1 => case(80, 70)]
    ) {
        agree(&case, &[]);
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
    for options in ["whole", "slices"].map(|name| Options::default().encoding(name)) {
        let proved_by = |text| read(text).solve(&options).unwrap().proved_by;
        assert_eq!(proved_by("12\n34"), Some(ProvedBy::Bound));
        assert_eq!(proved_by("111111\n999991"), Some(ProvedBy::Solver));
        assert_eq!(proved_by("111111"), Some(ProvedBy::Solver));
    }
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
    assert!(map.certify(&Options::default(), &report, folder.path(), |_| ()).unwrap().is_some());
    assert!(map.check_certificate(folder.path(), &Options::default()).unwrap().proof.is_some());
    let solvable = read_with(&format!("{CITY}11111"), &runs(2, 2));
    assert!(solvable.check_certificate(folder.path(), &Options::default()).is_err());
}
