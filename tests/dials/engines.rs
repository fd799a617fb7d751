//! Both encodings and search against trying every turn.

use itertools::Itertools;
use puzzlesat::{
    BigUint, Budget, Engine, Export, Instance, Options, ProvedBy, Random, Scope, Shard, Status,
};
use serde_json::json;

use crate::common::{listed, methods, read, trip};

type Dial = Vec<Option<Vec<Option<i64>>>>;

struct Case {
    columns: usize,
    rings: usize,
    dials: Vec<Dial>,
    target: i64,
}

impl Case {
    /// Few distinct numbers, so that there are many solutions; some dials are blank or symmetric.
    /// Some cases have numbers too far apart for unary sums, or too many columns for tables.
    fn random(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let is_wide = seed.is_multiple_of(10);
        let columns = if is_wide { 33 + random.below(4) } else { 1 + random.below(6) };
        let (rings, dials) = (1 + random.below(3), 1 + random.below(if is_wide { 3 } else { 5 }));
        let numbers: &[i64] = [
            &[0, 1][..],
            &[1, 2, 3],
            &[-2, 0, 5],
            &[70, 170, 270],
            &[-999_999_999_999, 3, 1 << 40],
        ][random.below(5)];
        let mut dial = |_| -> Dial {
            let holes = [0, 30, 30, 60, 100][random.below(5)];
            let period = if random.chance(30) { 1 + random.below(3) } else { columns };
            let ring = |_| {
                let pattern = (0..period)
                    .map(|_| (!random.chance(holes)).then(|| numbers[random.below(numbers.len())]))
                    .collect_vec();
                random.chance(75).then(|| pattern.into_iter().cycle().take(columns).collect())
            };
            (0..rings).map(ring).collect()
        };
        let mut case =
            Self { columns, rings, dials: (0..dials).map(&mut dial).collect(), target: 0 };
        case.dials[dials - 1][0].get_or_insert(vec![None; columns]);
        let turns = case.settings().nth(random.below(case.settings().count())).unwrap();
        let sums = case.sums(&turns);
        case.target = sums[0];
        if random.chance(60) {
            // A last ring that makes up the difference plants a solution.
            case.dials[dials - 1].push(Some(sums.iter().map(|sum| Some(sums[0] - sum)).collect()));
            case.rings += 1;
        }
        case
    }

    fn instance(&self) -> Instance {
        read(&json!({"target": self.target, "dials": self.dials}).to_string())
    }

    fn settings(&self) -> impl Iterator<Item = Vec<u32>> + use<> {
        let free = std::iter::repeat_n(0..self.columns as u32, self.dials.len() - 1);
        free.chain(std::iter::once(0..1)).multi_cartesian_product()
    }

    /// Paints the dials over each other from the bottom up.
    fn sums(&self, turns: &[u32]) -> Vec<i64> {
        let mut table = vec![vec![0; self.rings]; self.columns];
        for (dial, &turn) in self.dials.iter().zip(turns).rev() {
            for (ring, places) in dial.iter().enumerate() {
                for (column, place) in places.iter().flatten().enumerate() {
                    let shown = &mut table[(column + turn as usize) % self.columns][ring];
                    *shown = place.unwrap_or(*shown);
                }
            }
        }
        table.iter().map(|column| column.iter().sum()).collect()
    }

    fn columns_right(&self, turns: &[u32]) -> usize {
        self.sums(turns).into_iter().filter(|&sum| sum == self.target).count()
    }

    fn solutions(&self) -> Vec<Vec<u32>> {
        self.settings().filter(|turns| self.columns_right(turns) == self.columns).collect()
    }
}

fn count(instance: &Instance, options: &Options, scope: Scope) -> BigUint {
    let count = instance.count(options, scope).unwrap();
    assert!(count.is_exact());
    count.solutions
}

#[test]
fn listing_counting_and_solving_agree_with_trying_every_turn() {
    let mut sizes = Vec::new();
    for seed in 0..300 {
        let case = Case::random(seed);
        let (instance, solutions) = (case.instance(), case.solutions());
        for options in methods() {
            assert_eq!(
                listed(&instance, &options, Scope::default()),
                solutions,
                "seed {seed}, {options:?}"
            );
            assert_eq!(
                count(&instance, &options, Scope::default()),
                solutions.len().into(),
                "seed {seed}"
            );
            let status = if solutions.is_empty() { Status::Unsolvable } else { Status::Solved };
            assert_eq!(instance.solve(&options).unwrap().status, status, "seed {seed}");
        }
        sizes.push(solutions.len().min(2));
    }
    assert!(
        (0..=2).all(|size| sizes.iter().counts()[&size] > 30),
        "no fair mix of none, one and many"
    );
}

#[test]
fn shards_add_up() {
    for seed in 0..120 {
        let case = Case::random(1000 + seed);
        let (instance, parts) = (case.instance(), [2, 3, 7, 19][seed as usize % 4]);
        let mut union = Vec::new();
        for number in 1..=parts {
            let mut scope = Scope::default();
            scope.shard = Shard::new(number, parts).unwrap();
            let [tuned, _, search] = methods();
            let part = listed(&instance, &search, scope);
            assert_eq!(listed(&instance, &tuned, scope), part, "seed {seed}");
            assert_eq!(count(&instance, &search, scope), part.len().into(), "seed {seed}");
            union.extend(part);
        }
        union.sort();
        assert_eq!(union, case.solutions(), "seed {seed}");
    }
}

#[test]
fn fixed_dials_are_those_that_all_solutions_share() {
    for seed in 0..80 {
        let case = Case::random(2000 + seed);
        let solutions = case.solutions();
        let shared = |dial: usize| solutions.iter().map(|turns| turns[dial]).all_equal_value().ok();
        let fixed =
            (!solutions.is_empty()).then(|| (0..case.dials.len()).map(shared).collect_vec());
        for options in methods() {
            assert_eq!(
                case.instance().fixed(&options, Shard::default()).unwrap(),
                fixed,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn an_export_is_satisfiable_exactly_if_there_is_a_solution_and_its_twin_never() {
    for (seed, encoding) in (0..60).cartesian_product(["tuned", "textbook"]) {
        let case = Case::random(3000 + seed);
        let status = if case.solutions().is_empty() { Status::Unsolvable } else { Status::Solved };
        assert_eq!(
            trip(&case.instance(), encoding, None).status,
            status,
            "seed {seed}, {encoding}"
        );

        let (mut twin, mut file) = (Export::default(), Vec::new());
        twin.twin = true;
        case.instance().export(&Options::default().encoding(encoding), twin, &mut file).unwrap();
        assert_eq!(
            crate::common::solver_output(&file),
            "s UNSATISFIABLE\n",
            "seed {seed}, {encoding}"
        );
    }
}

#[test]
fn the_explanation_has_the_turns_with_the_most_columns_right() {
    for seed in 0..200 {
        let case = Case::random(4000 + seed);
        let most = case.settings().map(|turns| case.columns_right(&turns)).max().unwrap();
        let Some(explanation) = case.instance().explain(&Budget::default()).unwrap() else {
            assert_eq!(most, case.columns, "seed {seed}");
            continue;
        };
        let turns: Vec<u32> = serde_json::from_value(explanation.details["turns"].clone()).unwrap();
        assert!(
            explanation.complete && most < case.columns && turns.last() == Some(&0),
            "seed {seed}"
        );
        assert_eq!(case.columns_right(&turns), most, "seed {seed}");
        assert_eq!(explanation.details["misses"].as_array().unwrap().len(), case.columns - most);
    }
}

#[test]
fn dials_that_make_no_difference_are_one_cube() {
    let (blank, even, hidden) =
        (json!([]), json!([null, vec![1; 10]]), json!([null, (0..10).collect_vec()]));
    let dials =
        [vec![blank; 14], vec![even], vec![hidden; 15], vec![json!([vec![2; 10]])]].concat();
    let instance = read(&json!({"target": 3, "dials": dials}).to_string());
    for options in methods() {
        assert_eq!(count(&instance, &options, Scope::default()), BigUint::from(10u32).pow(30));
    }
}

#[test]
fn search_does_not_retry_a_dead_end_for_each_turn_of_a_blank_dial() {
    // Each column can make 1 by itself, but together they have too few ones.
    let ring = json!([1, 0, 0, 0, 0, 0, 0, 0]);
    let last = [json!([ring]), json!([null, ring]), json!([null, null, ring])];
    let instance = read(
        &json!({"target": 1, "dials": ([&vec![json!([]); 40][..], &last].concat())}).to_string(),
    );
    let search = Options::default().engine(Engine::Search);
    assert_eq!(instance.solve(&search).unwrap().status, Status::Unsolvable);
    assert_eq!(count(&instance, &search, Scope::default()), BigUint::ZERO);
}

#[test]
fn search_counts_what_no_few_cubes_can_hold() {
    // Forty dials each put a 1 in one of two columns; half must go either way.
    let dial = |ring: usize| json!(([vec![json!(null); ring], vec![json!([1, 0])]].concat()));
    let instance =
        read(&json!({"target": 20, "dials": (0..40).map(dial).collect_vec()}).to_string());
    assert_eq!(
        count(&instance, &Options::default(), Scope::default()),
        BigUint::from(68_923_264_410u64)
    );
}

#[test]
fn huge_numbers_do_not_blow_the_formula_up() {
    let text = r#"{"target": 1000000000007, "dials": [[[1000000000000, -5, 7]], [null, [1000000000012, 1000000000000, 7]]]}"#;
    let report = read(text).solve(&Options::default()).unwrap();
    assert_eq!(report.solution.unwrap()["turns"], json!([2, 0]));
    assert!(report.stats.clauses.unwrap() < 5000);
}

#[test]
fn a_target_out_of_reach_is_refuted_by_the_bound() {
    for (target, reason) in
        [(99, "at least 3 and at most 9, never to 99"), (6, "3 plus a multiple of 2, never to 6")]
    {
        let instance =
            read(&json!({"target": target, "dials": [[[1, 5]], [null, [2, 4]]]}).to_string());
        let report = instance.solve(&Options::default()).unwrap();
        assert_eq!(report.proved_by, Some(ProvedBy::Bound));
        assert!(report.reason.unwrap().ends_with(reason));
    }
}
