use std::collections::HashMap;
use std::hash::Hash;
use std::ops::ControlFlow;

use itertools::Itertools;
use proptest::prelude::*;
use puzzlesat::{Draw, Engine, Instance, Options, Sampling, Scope};
use serde_json::{Value, json};

use super::{by_search, loose, on_threads, sampling};
use crate::common::{listed, read, seeded};
use crate::valves::random_mazes::case;

fn sample(
    puzzle: &Instance,
    options: &Options,
    scope: Scope,
    sampling: Sampling,
    size: usize,
) -> Vec<Draw> {
    let mut draws = Vec::new();
    let keep = |draw: &Draw| {
        draws.push(draw.clone());
        ControlFlow::Continue(())
    };
    puzzle.sample(options, scope, sampling, size as u64, keep).unwrap();
    draws
}

/// How many standard deviations chi-squared is above its mean, if the `classes` are equally likely.
fn misfit<T: Hash + Eq>(seen: impl Iterator<Item = T>, classes: usize) -> f64 {
    let counts: HashMap<T, usize> = seen.counts();
    assert!(counts.len() <= classes);
    let expected = counts.values().sum::<usize>() as f64 / classes as f64;
    let all = counts.into_values().pad_using(classes, |_| 0);
    let chi_squared: f64 = all.map(|count| (count as f64 - expected).powi(2) / expected).sum();
    let freedom = (classes - 1).max(1) as f64;
    // Wilson and Hilferty: the cube root is close to normal.
    let variance = 2.0 / (9.0 * freedom);
    ((chi_squared / freedom).cbrt() - 1.0 + variance) / variance.sqrt()
}

fn assert_uniform(puzzle: &Instance, options: &Options, scope: Scope) {
    let solutions = listed(puzzle, &by_search(), scope).len();
    let draws = sample(puzzle, options, scope, sampling(1, None), 10 * solutions.max(1));
    assert_eq!(draws.len(), 10 * solutions);
    assert!(draws.iter().all(|draw| draw.uniform));
    if solutions > 1 {
        let misfit = misfit(draws.iter().map(|draw| &draw.values), solutions);
        assert!(misfit < 4.0, "{misfit} over {solutions} solutions");
    }
}

fn grid() -> Instance {
    read(&loose(&[4, 3], 2, 2).to_string())
}

/// Each dial that turns shows a 1 in the first column or in the second, and half must do each.
fn coins(turning: usize) -> Instance {
    let dial = |ring: usize| json!([vec![Value::Null; ring], vec![json!([0, 1])]].concat());
    let dials = (0..turning)
        .map(dial)
        .chain([json!([vec![Value::Null; turning], vec![json!([0, 0])]].concat())]);
    read(
        &json!({"puzzle": "dials", "target": turning / 2, "dials": dials.collect_vec()})
            .to_string(),
    )
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn draws_from_random_mazes_are_uniform((text, _) in case()) {
        assert_uniform(&read(&text), &Options::default(), Scope::default());
    }
}

#[test]
fn draws_are_uniform_by_either_engine_in_any_scope() {
    let (mut shard, mut flows) = (Scope::default(), Scope::default());
    (shard.shard, flows.distinct_flow) = ("2/2".parse().unwrap(), true);
    for options in [Options::default(), Options::default().engine(Engine::Sat)] {
        for puzzle in [grid(), coins(8)] {
            assert_uniform(&puzzle, &options, Scope::default());
            assert_uniform(&puzzle, &options, shard);
        }
        assert_uniform(&grid(), &options, flows);
    }
}

/// There are 155,117,520 solutions, and each dial is turned in half of them.
#[test]
fn dials_with_too_many_solutions_to_list_are_drawn_uniformly() {
    let draws = sample(&coins(30), &Options::default(), Scope::default(), sampling(1, None), 60);
    assert!(
        draws.iter().all(|draw| draw.uniform) && draws.iter().map(|draw| &draw.values).all_unique()
    );
    for dial in [0, 14, 29] {
        assert!(misfit(draws.iter().map(|draw| draw.values[dial]), 2) < 4.0, "dial {dial}");
    }
}

#[test]
fn a_draw_says_nothing_of_the_next() {
    let draws = sample(&coins(4), &Options::default(), Scope::default(), sampling(1, None), 1000);
    assert!(misfit(draws.chunks(2).map(|pair| [&pair[0].values, &pair[1].values]), 36) < 4.0);
}

#[test]
fn draws_past_the_beam_say_so_and_near_uniform_as_it_widens() {
    let maze = grid();
    let solutions = listed(&maze, &by_search(), Scope::default()).len();
    let [narrow, wide] = [1, 3].map(|beam| {
        let draws = sample(
            &maze,
            &Options::default(),
            Scope::default(),
            sampling(1, Some(beam)),
            10 * solutions,
        );
        assert!(draws.iter().all(|draw| !draw.uniform), "beam {beam}");
        misfit(draws.iter().map(|draw| &draw.values), solutions)
    });
    assert!(narrow > 4.0 && wide < 4.0, "{narrow}, {wide}");
}

#[test]
fn a_seed_gives_the_same_draws_on_any_number_of_cores() {
    for beam in [None, Some(2)] {
        let on = |threads| {
            on_threads(threads, || {
                sample(&grid(), &Options::default(), Scope::default(), sampling(3, beam), 50)
            })
        };
        assert_eq!(on(1), on(5));
    }
}
