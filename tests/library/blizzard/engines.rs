//! Every encoding and the search against the plain graph model.

use proptest::prelude::*;
use proptest::sample::select;
use puzzlesat::{Engine, ErrorKind, Export, Options, ProvedBy, Status};

use super::reference::fewest_minutes;
use super::valleys::{small_valley, valley};
use super::{VALLEY, trips};
use crate::common::{answer, methods, read, read_with, seeded, trip};

/// Sizes on either side of the search's words of 32 rows and vectors of 8 columns.
const AWKWARD_SIZES: &[(usize, usize)] =
    &[(8, 32), (11, 33), (4, 64), (5, 65), (2, 98), (16, 4), (17, 1), (63, 3), (31, 31)];

fn strategies() -> [Options; 2] {
    ["whole", "slices"].map(|name| Options::default().encoding(name))
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_method_agrees_with_the_reference(text in small_valley(1..90), count in 1..=4_usize) {
        let (valley, expected) = (read_with(&text, &trips(count)), fewest_minutes(&text, count));
        for options in methods().iter().chain(&strategies()) {
            prop_assert_eq!(answer(&valley, options), expected, "{:?}", options);
        }
    }

    #[test]
    fn an_export_is_satisfiable_exactly_within_its_bound(
        text in small_valley(1..90),
        count in 1..=3_usize,
        encoding in select(&["tuned", "textbook"][..]),
    ) {
        let (valley, least) = (read_with(&text, &trips(count)), fewest_minutes(&text, count));
        let at = |bound| trip(&valley, encoding, Some(bound));
        prop_assert_eq!(at(least.map_or(25, |least| least - 1)).status, Status::OverBound);
        if let Some(least) = least {
            prop_assert_eq!(at(least).cost, Some(least));
            prop_assert!((least..=least + 9).contains(&at(least + 9).cost.unwrap()));
        }
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn valleys_across_word_and_vector_boundaries_agree_with_the_reference(
        text in (select(AWKWARD_SIZES), 30..70_u32)
            .prop_flat_map(|((width, height), stormy)| valley(width, height, stormy))
    ) {
        let (valley, expected) = (read_with(&text, &trips(2)), fewest_minutes(&text, 2));
        for options in strategies().iter().chain([&Options::default().engine(Engine::Search)]) {
            prop_assert_eq!(answer(&valley, options), expected, "{:?}", options);
        }
    }

    #[test]
    fn an_unsolvable_valley_has_a_closed_set_that_verifies(text in small_valley(50..90), count in 1..=3_usize) {
        prop_assume!(fewest_minutes(&text, count).is_none());
        let (valley, folder) = (read_with(&text, &trips(count)), tempfile::tempdir().unwrap());
        let report = valley.solve(&Options::default()).unwrap();
        prop_assert!(valley.certify(&Options::default(), &report, folder.path(), |_| ()).unwrap().is_some());
        prop_assert!(valley.check_certificate(folder.path(), &Options::default()).unwrap().proof.is_some());
        let calm = read_with(&text.replace(['<', '>', '^', 'v'], "."), &trips(count));
        prop_assert!(calm.check_certificate(folder.path(), &Options::default()).is_err());
    }
}

#[test]
fn a_trip_longer_than_the_search_keeps_whole_is_traced_back() {
    let [tuned, _, search] = methods();
    let long_valley = |width| {
        let (wall, gusts) = ("#".repeat(width), "v.^.".repeat(width / 4));
        read_with(
            &format!("#.{wall}\n#{gusts}#\n#{gusts}#\n#{}#\n{wall}.#", ".".repeat(width)),
            &trips(2),
        )
    };
    assert_eq!(answer(&long_valley(520), &search), answer(&long_valley(520), &tuned));
    // Long enough for the stretches to double. The route is checked on the way out.
    assert!(answer(&long_valley(4_000), &search) > Some(8_000));
}

#[test]
fn many_trips_take_few_solver_calls() {
    let valley = read_with(VALLEY, &trips(500));
    let report = valley.solve(&Options::default()).unwrap();
    assert_eq!(report.cost, fewest_minutes(VALLEY, 500));
    assert_eq!(report.cost, answer(&valley, &Options::default().engine(Engine::Search)));
    assert!(report.stats.solver_calls.unwrap() < 20);
}

#[test]
fn the_result_says_what_refutes_a_smaller_cost() {
    for options in strategies() {
        let proved_by = |text| read(text).solve(&options).unwrap().proved_by;
        assert_eq!(proved_by("#.##\n#..#\n##.#"), Some(ProvedBy::Bound));
        assert_eq!(proved_by(VALLEY), Some(ProvedBy::Solver));
        assert_eq!(proved_by("#.##\n#<<#\n##.#"), Some(ProvedBy::Solver));
    }
}

#[test]
fn a_huge_bound_is_clipped_or_refused() {
    for encoding in ["tuned", "textbook"] {
        assert!(trip(&read(VALLEY), encoding, Some(u64::MAX)).cost >= Some(7));
        let mut export = Export::default();
        export.bound = Some(u64::MAX);
        let (wall, row) = ("#".repeat(101), format!("#{}#\n", ".".repeat(101)));
        let large = read(&format!("#.{wall}\n{}{wall}.#", row.repeat(30)));
        let refusal = large.export(&Options::default().encoding(encoding), export, std::io::sink());
        assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Limit);
    }
}
