//! Routes under conditions, against brute force.

mod reference;

use itertools::Itertools;
use proptest::prelude::*;
use puzzlesat::{
    Basis, Cnf, Engine, Export, Instance, Options, Projection, ProvedBy, Report, Rules, Status,
};
use varisat::{ExtendFormula, Lit};

use self::reference::{Case, Kind, city, valley};
use crate::common::{read, read_with, seeded, solver_output};

const ENGINES: [Engine; 2] = [Engine::Sat, Engine::Search];

fn any_case() -> impl Strategy<Value = Case> {
    prop_oneof![city(&[0, 30, 70, 100]), valley()]
}

fn asking(instance: &Instance, texts: &[impl AsRef<str>]) -> Options {
    Options::default().conditions(instance.conditions(texts).unwrap())
}

fn exported(instance: &Instance, options: &Options, bound: u64, is_projected: bool) -> Vec<u8> {
    let (mut export, mut file) = (Export::default(), Vec::new());
    (export.bound, export.projection) = (Some(bound), is_projected.then_some(Projection::Show));
    instance.export(options, export, &mut file).unwrap();
    file
}

fn decoded(file: &[u8]) -> Report {
    let mut cnf = Cnf::read("export.cnf", file).unwrap();
    cnf.instance().unwrap().decode(&mut cnf, "model", solver_output(file).as_bytes()).unwrap()
}

/// The number of models, told apart by the variables of the line `c p show`.
fn projected_count(file: &[u8]) -> usize {
    let text = str::from_utf8(file).unwrap();
    let line = text.lines().find_map(|line| line.strip_prefix("c p show")).unwrap();
    let shown: Vec<isize> = line.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (mut solver, mut count) = (varisat::Solver::new(), 0);
    solver.add_dimacs_cnf(file).unwrap();
    while solver.solve().unwrap() {
        let model = solver.model().unwrap().into_iter();
        let others: Vec<Lit> =
            model.filter(|lit| shown.contains(&lit.var().to_dimacs())).map(|lit| !lit).collect();
        solver.add_clause(&others);
        count += 1;
    }
    count
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn both_engines_find_the_optimum(case in any_case()) {
        let (instance, optimum) = (case.instance(), case.optimum());
        for engine in ENGINES {
            let mut options = asking(&instance, &case.texts()).engine(engine);
            // The horizon has a test of its own, and is slow to reach.
            options.bound = (engine == Engine::Sat && optimum.is_none()).then_some(25);
            let report = instance.solve(&options).unwrap();
            prop_assert_eq!(report.cost, optimum, "{}: {:?}", engine, report.reason);
            prop_assert_ne!(report.status, Status::Unknown);
            if let Some(cost @ 1..) = optimum {
                prop_assert_eq!(instance.solve(&options.clone().bound(cost)).unwrap().cost, optimum);
                let below = instance.solve(&options.bound(cost - 1)).unwrap();
                prop_assert_eq!((below.status, below.lower_bound), (Status::OverBound, Some(cost)));
            }
        }
    }

    #[test]
    fn an_export_has_a_model_from_the_optimum_on(case in any_case(), slack in 0..4_u64) {
        let (instance, optimum) = (case.instance(), case.optimum());
        let options = asking(&instance, &case.texts());
        if let Some(cost) = optimum {
            let report = decoded(&exported(&instance, &options, cost + slack, false));
            prop_assert!(report.cost.is_some_and(|found| (cost..=cost + slack).contains(&found)));
        }
        if let Some(below) = optimum.unwrap_or(12).checked_sub(1) {
            prop_assert_eq!(decoded(&exported(&instance, &options, below, false)).status, Status::OverBound);
        }
    }
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn a_projected_count_is_the_number_of_routes(
        case in prop_oneof![city(&[0]), valley()],
        has_conditions: bool,
        slack in 0..3_u64,
    ) {
        let case = case.keeping(|_| has_conditions);
        let most = if matches!(case.kind, Kind::Blizzard { .. }) { 8 } else { 18 };
        let (instance, bound) = (case.instance(), case.optimum().map_or(5, |cost| cost + slack).min(most));
        let file = exported(&instance, &asking(&instance, &case.texts()), bound, true);
        prop_assert_eq!(projected_count(&file), case.routes_within(bound));
    }

    #[test]
    fn a_conflict_leaves_no_route_and_needs_each_condition(case in any_case()) {
        let (instance, texts) = (case.instance(), case.texts());
        if case.optimum().is_none() {
            let conflict = instance.conflict(&asking(&instance, &texts)).unwrap();
            let named: Vec<String> = serde_json::from_value(conflict.details["where"].clone()).unwrap();
            prop_assert_eq!(case.keeping(|text| named.iter().contains(&text.to_owned())).optimum(), None);
            for dropped in &named {
                let rest = case.keeping(|text| text != dropped && named.iter().any(|it| it == text));
                prop_assert!(rest.optimum().is_some());
            }
        }
    }

    #[test]
    fn a_verdict_by_sat_has_a_certificate(case in any_case()) {
        let (instance, folder) = (case.instance(), tempfile::tempdir().unwrap());
        let options = asking(&instance, &case.texts());
        let report = instance.solve(&options.clone().bound(case.optimum().unwrap_or(10))).unwrap();
        if report.status != Status::OverBound && report.cost != Some(0) {
            instance.certify(&options, &report, folder.path(), |_| {}).unwrap().unwrap();
            let checked = instance.check_certificate(folder.path(), &Options::default()).unwrap();
            prop_assert_eq!(checked.basis, Basis::Encoding);
        }
    }
}

#[test]
fn a_free_loop_that_the_route_never_touches_visits_nothing() {
    let city = read("11111\n99991\n99991\n00991\n00991\n");
    for engine in ENGINES {
        let report = city.solve(&asking(&city, &["visits(4, 0)"]).engine(engine)).unwrap();
        assert_eq!(report.cost, Some(37));
    }
    let options = asking(&city, &["visits(4, 0)"]);
    assert_eq!(decoded(&exported(&city, &options, 36, false)).status, Status::OverBound);
}

#[test]
fn more_checkpoints_than_layers_are_still_exact() {
    let city = read("1321\n2112\n1031\n3111\n");
    let cells =
        (0..4).cartesian_product(0..4).map(|(row, column)| format!("visits({row}, {column})"));
    let options = asking(&city, &[format!("atleast(13, {})", cells.format(", "))]);
    let [sat, search] =
        ENGINES.map(|engine| city.solve(&options.clone().engine(engine)).unwrap().cost);
    assert!(sat >= Some(12) && sat == search, "{sat:?} and {search:?}");
}

#[test]
fn distances_through_checkpoints_can_decide_alone() {
    let city = read("111\n191\n911\n");
    let proof_of =
        |text| city.solve(&asking(&city, &[text])).map(|it| (it.cost, it.proved_by)).unwrap();
    assert_eq!(proof_of("visits(2, 0)"), (Some(12), Some(ProvedBy::Bound)));
    assert_eq!(proof_of("not visits(0, 2)"), (Some(12), Some(ProvedBy::Solver)));
}

#[test]
fn contradictions_and_walls_are_unsolvable() {
    let (city, valley) = (read("111\n111\n111\n"), read("#.##\n#..#\n#..#\n##.#\n"));
    let cases = [
        (&city, vec!["visits(1, 1)", "visits(1, 1) -> visits(0, 2)", "not visits(0, 2)"]),
        (&city, vec!["not visits(1, 0)", "not visits(1, 1)", "not visits(1, 2)"]),
        (&city, vec!["visits(0, 2)", "not visits(0, 1)"]),
        (&city, vec!["atmost(1, visits(0, 1), visits(1, 0), visits(1, 2), visits(2, 1))"]),
        (&valley, vec!["not visits(1, 2)", "not visits(2, 1)"]),
        (&valley, vec!["visits(2, 1, 5)", "not visits(2, 1)"]),
        (&valley, vec!["visits(0, 0)"]),
    ];
    for ((instance, texts), engine) in cases.iter().cartesian_product(ENGINES) {
        let options = asking(instance, texts).engine(engine);
        assert_eq!(instance.solve(&options).unwrap().status, Status::Unsolvable, "{texts:?}");
        assert_eq!(instance.conflict(&options).unwrap().details["where"], serde_json::json!(texts));
    }
}

#[test]
fn sat_stops_at_the_horizon_where_only_time_stands_in_the_way() {
    let valley = read("#.###\n#...#\n###.#\n");
    let options = asking(&valley, &["visits(1, 1, 5)", "visits(1, 3, 6)"]);
    let report = valley.solve(&options).unwrap();
    assert_eq!((report.status, report.lower_bound), (Status::Unknown, Some(6 + 4 * 4 + 500 + 1)));
    assert!(report.reason.unwrap().contains("horizon"));
    assert_eq!(valley.solve(&options.engine(Engine::Search)).unwrap().status, Status::Unsolvable);
}

#[test]
fn a_bound_needs_no_conditions() {
    let elevator =
        r#"{"puzzle": "elevator", "pairs": [{"name": "a", "generator": 1, "microchip": 2}]}"#;
    let valley = read_with("#.###\n#>..#\n#.^<#\n###.#\n", &Rules::new().with("trips", 2));
    for instance in [read("1321\n2112\n1931\n"), valley, read(elevator)] {
        let optimum = instance.solve(&Options::default()).unwrap().cost.unwrap();
        let ways = ["tuned", "textbook", "slices"]
            .into_iter()
            .take(if instance.kind() == "elevator" { 2 } else { 3 });
        let ways = ways.map(|name| Options::default().encoding(name));
        for options in ways.chain([Options::default().engine(Engine::Search)]) {
            for bound in 0..=optimum + 1 {
                let report = instance.solve(&options.clone().bound(bound)).unwrap();
                assert_eq!(report.cost, (bound >= optimum).then_some(optimum));
                assert_eq!(report.status == Status::OverBound, bound < optimum);
                assert!(report.lower_bound.is_none_or(|least| bound < least && least <= optimum));
            }
        }
    }
}
