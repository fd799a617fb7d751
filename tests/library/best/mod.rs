//! Counting and listing the best routes, and judging a route, against brute force.

mod reference;

use std::collections::BTreeSet;

use itertools::Itertools;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use proptest::collection::vec;
use proptest::prelude::*;
use puzzlesat::{
    BigUint, Budget, Cost, Engine, ErrorKind, Instance, Options, Rules, Scope, Source, Style, Value,
};
use serde_json::json;

use self::reference::{Case, cities, facilities, valleys};
use crate::common::{read, read_with, seeded};

const MOST_LISTED: usize = 400;

fn engines() -> [Options; 2] {
    [Engine::Search, Engine::Sat].map(|engine| Options::default().engine(engine))
}

fn moves(text: &str) -> Source {
    Source::new("moves", text)
}

/// The order within a load does not matter.
fn canonical(mut solution: Value) -> String {
    for step in solution.get_mut("steps").and_then(Value::as_array_mut).into_iter().flatten() {
        step["carry"].as_array_mut().unwrap().sort_by_key(Value::to_string);
    }
    solution.to_string()
}

/// `expected` is nothing where the routes are too many to list.
fn assert_routes(
    instance: &Instance,
    options: &Options,
    cost: Option<Cost>,
    expected: Option<&[Value]>,
) {
    let best = instance.best_routes(options).unwrap();
    assert_eq!(best.cost(), cost);
    let Some(expected) = expected else {
        assert!(best.is_endless() || best.count().unwrap() > MOST_LISTED.into());
        return;
    };
    assert_eq!(best.count().unwrap(), expected.len().into());
    let paths = expected.iter().filter_map(|route| route["path"].as_array()).flatten();
    let cells: BTreeSet<(i32, i32)> =
        paths.map(|it| serde_json::from_value(it.clone()).unwrap()).collect();
    assert_eq!(best.cells().unwrap(), Vec::from_iter(cells));
    let listed = instance
        .best_solutions(options)
        .unwrap()
        .map(|route| canonical(route.unwrap().to_value().unwrap()));
    let expected = expected.iter().cloned().map(canonical);
    assert_eq!(listed.sorted().collect_vec(), expected.sorted().collect_vec());
}

fn assert_best_routes(case: &Case) {
    let instance = read_with(&case.text, &case.rules);
    let expected = case.ahead[0].map_or(Some(Vec::new()), |cost| case.routes(cost, MOST_LISTED));
    for options in engines() {
        assert_routes(&instance, &options, case.ahead[0], expected.as_deref());
    }
    let [by_search, by_sat] = engines().map(|it| instance.count(&it, Scope::default()).unwrap());
    assert_eq!((by_search.is_exact(), by_search.solutions), (by_sat.is_exact(), by_sat.solutions));
}

/// Makes the moves that `picks` choose, then goes on by a best way, and has that route judged.
fn assert_judged(case: &Case, picks: &[usize]) {
    let Some(optimum) = case.ahead[0] else { return };
    let ahead = |node: NodeIndex| case.ahead[node.index()];
    let (mut node, mut made, mut cost, mut lost_at) = (NodeIndex::new(0), Vec::new(), 0, None);
    for step in 0.. {
        let open = case.graph.edges(node).filter(|edge| ahead(edge.target()).is_some());
        let mut open = open.collect_vec();
        if case.graph[node] && (step >= picks.len() || open.is_empty()) {
            break;
        }
        if step > 200 {
            // It is going round a free loop.
            return;
        }
        open.sort_by_key(|edge| edge.weight().cost + ahead(edge.target()).unwrap());
        let edge = open[picks.get(step).map_or(0, |pick| pick.saturating_sub(6) % open.len())];
        (node, cost) = (edge.target(), cost + edge.weight().cost);
        made.push(edge.weight());
        lost_at = lost_at.or((cost + ahead(node).unwrap() > optimum).then_some(made.len()));
    }
    let instance = read_with(&case.text, &case.rules);
    let typed = moves(&made.iter().map(|made| &made.text).join(""));
    let solution = canonical(case.solution(&made));
    for options in engines() {
        let judgement = instance.judge(&typed, &options).unwrap();
        assert_eq!(
            (judgement.cost, judgement.optimum, judgement.lost_at),
            (cost, optimum, lost_at)
        );
        assert_eq!(canonical(judgement.solution.to_value().unwrap()), solution);
        let best = judgement.best.to_value().unwrap();
        assert_eq!(instance.check(&best).unwrap(), Some(optimum));
        let shared = canonical(case.solution(&made[..lost_at.map_or(made.len(), |at| at - 1)]));
        assert!(canonical(best).starts_with(shared.strip_suffix("]}").unwrap()));
        let picture = instance.svg_of_judgement(&judgement, &Budget::default()).unwrap();
        roxmltree::Document::parse(&picture).unwrap();

        let value = judgement.solution.to_value().unwrap();
        let drawn = instance.describe(Some(&value), &Style::default()).unwrap();
        for text in [instance.moves(&judgement.solution).unwrap(), format!("Solved: 1.\n\n{drawn}")]
        {
            let again = instance.judge(&moves(&text), &Options::default()).unwrap();
            assert_eq!(again.solution.to_value().unwrap(), value, "{text}");
        }
    }
}

/// Puts one of some conditions on three atoms. These are read off routes that cost little more
/// than the best, so that the conditions can often be met. Only a valley `has_minutes`.
fn assert_conditioned(case: &Case, has_minutes: bool, picks: &[usize]) {
    type Meaning = fn([bool; 3]) -> bool;
    const FORMS: [(&str, Meaning); 5] = [
        ("A\nB", |[a, b, _]| a && b),
        ("A and not B", |[a, b, _]| a && !b),
        ("not (A and B)\nC -> A", |[a, b, c]| !(a && b) && (!c || a)),
        ("exactly(1, A, B, C)", |truths| truths.iter().filter(|&&it| it).count() == 1),
        ("not A\nB or C", |[a, b, c]| !a && (b || c)),
    ];
    let Some(least) = case.ahead[0] else { return };
    let by_cost =
        (least..least + 4).map_while(|cost| Some((cost, case.routes(cost, MOST_LISTED)?)));
    let by_cost = by_cost.collect_vec();
    let paths = by_cost.iter().flat_map(|(_, routes)| routes).map(|route| &route["path"]);
    let paths = paths.map(|path| path.as_array().unwrap()).collect_vec();
    if paths.is_empty() {
        return;
    }
    let atoms = [0, 1, 2].map(|atom| {
        let path = paths[picks[atom] % paths.len()];
        let minute = picks[3 + atom] % path.len();
        (&path[minute], (has_minutes && picks[atom].is_multiple_of(3)).then_some(minute))
    });
    let (form, meaning) = FORMS[picks[6] % FORMS.len()];
    let mut text = form.to_owned();
    for (name, (cell, minute)) in ["A", "B", "C"].into_iter().zip(atoms) {
        let minute = minute.map(|minute| format!(", {minute}")).unwrap_or_default();
        text = text.replace(name, &format!("visits({}, {}{minute})", cell[0], cell[1]));
    }
    let meets = |route: &Value| {
        let path = route["path"].as_array().unwrap();
        meaning(atoms.map(|(cell, minute)| match minute {
            Some(minute) => path.get(minute) == Some(cell),
            None => path.contains(cell),
        }))
    };
    let Some((cost, routes)) = by_cost.iter().find(|(_, routes)| routes.iter().any(meets)) else {
        return;
    };
    let expected = routes.iter().filter(|route| meets(route)).cloned().collect_vec();
    let instance = read_with(&case.text, &case.rules);
    for options in engines() {
        let options = options.conditions(instance.conditions([&text]).unwrap());
        assert_routes(&instance, &options, Some(*cost), Some(&expected));
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_valley_agrees_with_brute_force(case in valleys(), picks in vec(0..10_usize, 0..12)) {
        assert_best_routes(&case);
        assert_judged(&case, &picks);
    }

    #[test]
    fn a_city_agrees_with_brute_force(case in cities(), picks in vec(0..10_usize, 0..12)) {
        assert_best_routes(&case);
        assert_judged(&case, &picks);
    }

    #[test]
    fn conditions_agree_with_brute_force(
        valley in valleys(), city in cities(), picks in vec(0..1000_usize, 7)
    ) {
        assert_conditioned(&valley, true, &picks);
        assert_conditioned(&city, false, &picks);
    }

    #[test]
    fn a_facility_agrees_with_brute_force(case in facilities(), picks in vec(0..12_usize, 0..8)) {
        assert_best_routes(&case);
        assert_judged(&case, &picks);
    }
}

#[test]
fn a_free_loop_is_endless_only_on_a_best_route() {
    for options in engines() {
        let best = read("001\n001\n111\n").best_routes(&options).unwrap();
        assert_eq!((best.is_endless(), best.cost()), (true, Some(2)));
        assert_eq!(best.count().unwrap_err().kind(), ErrorKind::Limit);
        assert!(read("001\n001\n111\n").best_solutions(&options).is_err());
        let aside = read("1111\n9991\n0091\n0091\n").best_routes(&options).unwrap();
        assert_eq!(aside.count().unwrap(), 1_u8.into());
    }
}

#[test]
fn a_condition_can_close_a_free_loop() {
    let city = read("001\n001\n111\n");
    for options in engines() {
        let count = |text| {
            let options = options.clone().conditions(city.conditions([text]).unwrap());
            city.best_routes(&options).unwrap().count().ok()
        };
        assert_eq!(count("visits(1, 2)"), None);
        assert_eq!(count("not visits(1, 0)"), Some(2_u8.into()));
    }
}

#[test]
fn a_count_beyond_any_list_is_exact() {
    const SIDE: usize = 40;
    let (wall, row) = ("#".repeat(SIDE), format!("#{}#\n", ".".repeat(SIDE)));
    let valley = read(&format!("#.{wall}\n{}{wall}.#", row.repeat(SIDE)));
    let binomial = (1..SIDE).fold(BigUint::from(1_u8), |ways, k| ways * (SIDE - 1 + k) / k);
    for options in engines() {
        let best = valley.best_routes(&options).unwrap();
        assert_eq!(best.count().unwrap(), binomial);
        assert_eq!(valley.best_solutions(&options).unwrap().take(3).map(Result::unwrap).count(), 3);
    }
}

#[test]
fn bad_moves_are_pointed_at() {
    let city = read_with("111\n191\n111\n", &Rules::new());
    let pair = json!({"name": "a, b", "generator": 1, "microchip": 1});
    let facility = read(&json!({"puzzle": "elevator", "floors": 2, "pairs": [pair]}).to_string());
    for (instance, text, line, column, cause) in [
        (&city, ">>\nvx", 2, 2, "is no move"),
        (&city, ">>\n2", 2, 1, "is no move"),
        (&city, "→0", 1, 2, "starts at 1"),
        (&city, "→99999999999999999999", 1, 1, "over the limit"),
        (&city, "→2\n... the JSON has the rest.", 2, 1, "cut short"),
        (&facility, "^", 1, 1, "a step reads like"),
        (&facility, "up to 2 a, b generator, c", 1, 25, "no item"),
        (&facility, "down to 2 a, b generator", 1, 9, "the other way"),
    ] {
        let error = instance.judge(&moves(text), &Options::default()).unwrap_err();
        let place = error.location().unwrap();
        assert_eq!((place.line, place.column), (line, column), "{error}");
        assert!(error.message().contains(cause), "{error}");
    }
    for (instance, text) in [
        (&city, ">>v"),
        (&city, "^"),
        (&city, ">.>vv"),
        (&city, ""),
        (&facility, "down a, b generator"),
    ] {
        let error = instance.judge(&moves(text), &Options::default()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Wrong, "{error}");
    }
}

#[test]
fn waiting_after_the_last_arrival_is_the_move_that_loses() {
    let judgement = read("#.#\n#.#\n#.#").judge(&moves("vv."), &Options::default()).unwrap();
    assert_eq!((judgement.lost_at, judgement.instead.as_deref()), (Some(3), Some("")));
}
