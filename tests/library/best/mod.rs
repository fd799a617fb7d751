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
    let listed =
        best.solutions().unwrap().map(|route| canonical(route.unwrap().to_value().unwrap()));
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
        assert!(best.solutions().is_err());
        let aside = read("1111\n9991\n0091\n0091\n").best_routes(&options).unwrap();
        assert_eq!(aside.count().unwrap(), 1_u8.into());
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
        assert_eq!(best.solutions().unwrap().take(3).map(Result::unwrap).count(), 3);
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
