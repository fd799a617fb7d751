//! Both encodings and the search against the plain graph model.

use puzzlesat::{Budget, Engine, ErrorKind, Export, Options, ProvedBy, Random, Status};

use crate::common::{answer, methods, read, read_with, trip};
use crate::reference::{fewest_minutes, random_valley};
use crate::{VALLEY, trips};

fn small_cases(seed: u64, count: usize) -> impl Iterator<Item = (String, usize)> {
    let mut random = Random::new(seed);
    (0..count).map(move |_| {
        let (width, height, stormy) = (1 + random.below(5), 1 + random.below(4), random.below(90));
        (random_valley(&mut random, width, height, stormy), 1 + random.below(3))
    })
}

#[test]
fn every_method_agrees_with_the_reference() {
    let mut unsolvable = 0;
    for (text, count) in small_cases(1, 150) {
        let expected = fewest_minutes(&text, count);
        unsolvable += usize::from(expected.is_none());
        for options in methods() {
            assert_eq!(
                answer(&read_with(&text, &trips(count)), &options),
                expected,
                "{options:?} {count}\n{text}"
            );
        }
    }
    assert!((20..130).contains(&unsolvable), "{unsolvable}");
}

#[test]
fn an_export_is_satisfiable_exactly_within_its_bound() {
    for (text, count) in small_cases(2, 60) {
        let valley = read_with(&text, &trips(count));
        for encoding in ["tuned", "textbook"] {
            let Some(least) = fewest_minutes(&text, count) else {
                assert_eq!(trip(&valley, encoding, Some(25)).status, Status::OverBound, "{text}");
                continue;
            };
            assert_eq!(
                trip(&valley, encoding, Some(least - 1)).status,
                Status::OverBound,
                "{text}"
            );
            assert_eq!(trip(&valley, encoding, Some(least)).cost, Some(least), "{text}");
            let loose = trip(&valley, encoding, Some(least + 9)).cost.unwrap();
            assert!((least..=least + 9).contains(&loose), "{text}");
        }
    }
}

#[test]
fn valleys_across_word_and_vector_boundaries_agree_with_the_reference() {
    let mut random = Random::new(3);
    let [tuned, _, search] = methods();
    for (width, height) in
        [(8, 32), (11, 33), (4, 64), (5, 65), (2, 98), (16, 4), (17, 1), (63, 3), (31, 31)]
    {
        for stormy in [30, 70] {
            let text = random_valley(&mut random, width, height, stormy);
            let (valley, expected) = (read_with(&text, &trips(2)), fewest_minutes(&text, 2));
            assert_eq!(answer(&valley, &search), expected, "{text}");
            assert_eq!(answer(&valley, &tuned), expected, "{text}");
        }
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
    let proved_by = |text| read(text).solve(&Options::default()).unwrap().proved_by;
    assert_eq!(proved_by("#.##\n#..#\n##.#"), Some(ProvedBy::Bound));
    assert_eq!(proved_by(VALLEY), Some(ProvedBy::Solver));
    assert_eq!(proved_by("#.##\n#<<#\n##.#"), Some(ProvedBy::Solver));
}

#[test]
fn a_huge_bound_is_clipped_or_refused() {
    for encoding in ["tuned", "textbook"] {
        assert!(trip(&read(VALLEY), encoding, Some(u64::MAX)).cost >= Some(7));
        let mut export = Export::default();
        export.bound = Some(u64::MAX);
        let large = read(&random_valley(&mut Random::new(5), 101, 30, 50));
        let refusal = large.export(&Options::default().encoding(encoding), export, std::io::sink());
        assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Limit);
    }
}

#[test]
fn an_unsolvable_valley_has_a_closed_set_that_verifies() {
    let folder = tempfile::tempdir().unwrap();
    for (text, count) in
        small_cases(6, 40).filter(|(text, count)| fewest_minutes(text, *count).is_none())
    {
        let valley = read_with(&text, &trips(count));
        let report = valley.solve(&Options::default()).unwrap();
        assert!(valley.write_proof(&Options::default(), &report, folder.path()).unwrap().is_some());
        assert!(valley.verify_proof(&report, folder.path(), &Budget::default()).unwrap().is_some());
        let calm = read_with(&text.replace(['<', '>', '^', 'v'], "."), &trips(count));
        assert!(calm.verify_proof(&report, folder.path(), &Budget::default()).is_err());
    }
}
