//! Valve cards, against a brute force that tries every placement.

#[path = "../../src/kinds/cards/mod.rs"]
mod outside_the_crate;

use std::collections::BTreeSet;

use itertools::Itertools;
use puzzlesat::{
    BigUint, Budget, Engine, ErrorKind, Export, Instance, Kind, Options, Projection, Random,
    Recipe, Rules, Scope, Solutions, Source, Status, Style, Value,
};
use serde_json::json;

use crate::common::{listed, read, trip, try_read};

const PYTHON: &str = include_str!("../../puzzles/cards/three.py");
const SMALLEST: &str = include_str!("../../puzzles/cards/smallest.json");

type Port = (usize, usize);

/// A maze of no particular design. Card c is named by the letter c.
struct Case {
    cards: Vec<Vec<Vec<usize>>>,
    pipes: Vec<Vec<Port>>,
    source: Port,
    sprinklers: Vec<Vec<Port>>,
}

fn groups<T: Clone>(mut items: Vec<T>, random: &mut Random) -> Vec<Vec<T>> {
    random.shuffle(&mut items);
    let mut groups = Vec::new();
    while items.len() >= 2 {
        let size = (2 + random.below(3) / 2).min(items.len());
        groups.push(items.drain(..size).collect());
    }
    groups.retain(|_| random.chance(85));
    groups
}

impl Case {
    fn new(seed: u64) -> Self {
        let random = &mut Random::new(seed);
        let slots = [1, 2, 2, 3, 3, 3, 3, 4][random.below(8)];
        let port = |random: &mut Random| (random.below(slots), random.below(6));
        let sprinkler = |random: &mut Random| (0..=random.below(2)).map(|_| port(random)).collect();
        Self {
            cards: (0..slots).map(|_| groups((0..6).collect(), random)).collect(),
            pipes: groups((0..slots).cartesian_product(0..6).collect(), random),
            source: port(random),
            sprinklers: (0..random.below(3) + slots / 2).map(|_| sprinkler(random)).collect(),
        }
    }

    fn maze(&self) -> Instance {
        let card = |(channels, name)| json!({"name": name, "channels": channels});
        let cards = self.cards.iter().zip('A'..).map(card).collect_vec();
        let Self { pipes, source, sprinklers, .. } = self;
        let maze =
            json!({"cards": cards, "pipes": pipes, "source": source, "sprinklers": sprinklers});
        read(&maze.to_string())
    }

    fn wet(&self, faces: &[u32]) -> BTreeSet<Port> {
        let (mut entered, mut wet) = (BTreeSet::from([self.source]), BTreeSet::new());
        loop {
            let before = entered.len();
            for &(slot, entrance) in &entered {
                let turned = |port: usize| if faces[slot] % 2 == 1 { 5 - port } else { port };
                let channels = self.cards[faces[slot] as usize / 2].iter();
                let exits = channels.filter(|ports| ports.contains(&turned(entrance))).flatten();
                let exits = exits.map(|&exit| turned(exit)).filter(|&exit| exit != entrance);
                wet.extend(exits.map(|exit| (slot, exit)));
            }
            for (from, to) in self.pipes.iter().flat_map(|it| it.iter().cartesian_product(it)) {
                if from != to && wet.contains(from) {
                    entered.insert(*to);
                }
            }
            if entered.len() == before {
                return wet;
            }
        }
    }

    fn solutions(&self) -> Vec<Vec<u32>> {
        let slots = self.cards.len();
        let orders = (0..slots as u32).permutations(slots);
        let placements = orders.flat_map(|cards| {
            cards.into_iter().map(|card| [2 * card, 2 * card + 1]).multi_cartesian_product()
        });
        let solves = |faces: &Vec<u32>| {
            let wet = self.wet(faces);
            self.sprinklers.iter().all(|ports| ports.iter().any(|port| wet.contains(port)))
        };
        placements.filter(solves).sorted().collect()
    }
}

fn engines() -> [Options; 2] {
    [Engine::Sat, Engine::Search].map(|engine| Options::default().engine(engine))
}

fn generated(cards: usize, seed: u64, solutions: Solutions) -> Instance {
    let mut recipe = Recipe::default();
    (recipe.size, recipe.seed, recipe.solutions) = (vec![cards], seed, solutions);
    Kind::named("cards").unwrap().generate(&recipe, &Budget::default()).unwrap()
}

#[test]
fn the_kind_needs_only_the_public_api() {
    let source = Source::new("maze", SMALLEST);
    let maze = Instance::parse::<outside_the_crate::Maze>(&source, &Rules::new()).unwrap();
    assert_eq!(listed(&maze, &Options::default(), Scope::default()), [[0]]);
}

#[test]
fn both_engines_agree_with_brute_force() {
    let mut solvable = 0;
    for case in (0..120).map(Case::new) {
        let (maze, expected) = (case.maze(), case.solutions());
        let status = if expected.is_empty() { Status::Unsolvable } else { Status::Solved };
        for options in engines() {
            assert_eq!(listed(&maze, &options, Scope::default()), expected, "{}", maze.to_text());
            assert_eq!(maze.solve(&options).unwrap().status, status);
            let count = maze.count(&options, Scope::default()).unwrap();
            assert_eq!(count.solutions, expected.len().into());
        }
        assert_eq!(trip(&maze, "tuned", None).status, status, "{}", maze.to_text());
        for faces in expected.iter().take(3) {
            assert_eq!(maze.setting(faces).unwrap()["wet"], json!(case.wet(faces)));
        }
        solvable += usize::from(!expected.is_empty());
    }
    assert!((30..100).contains(&solvable), "{solvable}");
}

#[test]
fn locks_by_word_keep_just_their_solutions() {
    for case in (0..40).map(Case::new) {
        let (maze, last) = (case.maze(), case.cards.len() - 1);
        let expected = case.solutions().into_iter().filter(|faces| faces[last] == 1).collect_vec();
        for options in engines() {
            let options = options.locks(maze.locks(&format!("{last}=A/flipped")).unwrap());
            assert_eq!(listed(&maze, &options, Scope::default()), expected);
        }
    }
}

#[test]
fn conditions_keep_just_their_solutions() {
    for case in (0..40).map(Case::new) {
        let (maze, last) = (case.maze(), case.cards.len() - 1);
        let text =
            format!(r#"exactly(1, card({last}, "A"), flipped(0), wet({last}, 2), not wet(0, 3))"#);
        let meets = |faces: &Vec<u32>| {
            let wet = case.wet(faces);
            let (is_wet, is_dry) = (wet.contains(&(last, 2)), !wet.contains(&(0, 3)));
            [faces[last] < 2, faces[0] % 2 == 1, is_wet, is_dry]
                .map(usize::from)
                .iter()
                .sum::<usize>()
                == 1
        };
        let expected = case.solutions().into_iter().filter(meets).collect_vec();
        for options in engines() {
            let options = options.conditions(maze.conditions([&text]).unwrap());
            assert_eq!(listed(&maze, &options, Scope::default()), expected, "{}", maze.to_text());
        }
    }
}

#[test]
fn the_projected_models_of_an_export_are_the_solutions() {
    for case in (0..40).map(Case::new) {
        let (mut export, mut file) = (Export::default(), Vec::new());
        export.projection = Some(Projection::Show);
        case.maze().export(&Options::default(), export, &mut file).unwrap();
        let text = String::from_utf8(file).unwrap();
        let shown = text.lines().filter_map(|line| line.strip_prefix("c p show "));
        let shown: BTreeSet<isize> =
            shown.flat_map(str::split_whitespace).map(|word| word.parse().unwrap()).collect();
        let (mut solver, mut models) = (varisat::Solver::new(), 0);
        solver.add_dimacs_cnf(text.as_bytes()).unwrap();
        while solver.solve().unwrap() {
            let model = solver.model().unwrap().into_iter();
            let clause = model.filter(|lit| shown.contains(&lit.to_dimacs().abs())).map(|lit| !lit);
            varisat::ExtendFormula::add_clause(&mut solver, &clause.collect_vec());
            models += 1;
        }
        assert_eq!(models, case.solutions().len(), "{text}");
    }
}

#[test]
fn counts_are_certified_and_a_wrong_one_is_refused() {
    for (case, options) in (0..16).map(Case::new).zip(engines().iter().cycle()) {
        let (maze, count) = (case.maze(), case.solutions().len());
        let folder = tempfile::tempdir().unwrap();
        maze.certify_count(options, &BigUint::from(count), folder.path()).unwrap();
        let verify = |count: usize| {
            let result = json!({"count": count.to_string(), "exact": true}).to_string();
            let result = puzzlesat::StoredResult::read(&Source::new("result", &result)).unwrap();
            result.verify(&maze, Some(folder.path()), &Budget::default())
        };
        verify(count).unwrap();
        assert!(verify(count + 1).is_err());
    }
}

#[test]
fn the_checker_passes_no_cube_with_a_card_in_two_slots() {
    use puzzlesat::puzzle::Puzzle;
    let text = r#"{"cards": [{"name": "A", "channels": []}, {"name": "B", "channels": []}],
                   "pipes": [], "source": [0, 0], "sprinklers": []}"#;
    let maze = outside_the_crate::Maze::parse(&Source::new("maze", text), &Rules::new()).unwrap();
    let choices = maze.choices().unwrap();
    let mut cube = choices.widen(&[0, 2], &choices.all());
    assert!(cube.count() == 4u32.into() && choices.holds_throughout(&cube));
    cube.allow(1, 1);
    assert!(!choices.holds_throughout(&cube));
}

#[test]
fn the_checker_names_the_broken_rule() {
    let (maze, slot) = (read(SMALLEST), |card, flipped| json!({"card": card, "flipped": flipped}));
    maze.check(&json!({"slots": [slot("A", false)], "wet": [[0, 2], [0, 5]]})).unwrap();
    maze.check(&json!({"slots": [slot("A", false)]})).unwrap();
    let twice = [slot("fork", false), slot("bend", false), slot("fork", true)];
    for (maze, solution, cause) in [
        (&maze, json!({"slots": []}), "fills 0 slots of 1"),
        (&maze, json!({"slots": [slot("Z", false)]}), "no card \"Z\""),
        (&maze, json!({"slots": [slot("A", true)]}), "sprinkler 0 stays dry"),
        (&maze, json!({"slots": [slot("A", false)], "wet": [[0, 2]]}), "port 5 of slot 0 is wet"),
        (&read(PYTHON), json!({"slots": twice}), "lies in two slots"),
    ] {
        let error = maze.check(&solution).unwrap_err();
        assert!(error.kind() == ErrorKind::Wrong && error.message().contains(cause), "{error}");
        maze.describe(Some(&solution), &Style::default()).unwrap();
        maze.svg(Some(&solution), &Budget::default()).unwrap();
    }
}

#[test]
fn python_and_json_give_one_maze() {
    let maze = read(PYTHON);
    assert_eq!(maze.kind(), "cards");
    let json: Value = serde_json::from_str(&maze.to_text()).unwrap();
    assert_eq!(json, maze.to_json().unwrap());
    assert_eq!(json["pipes"][0], json!([[0, 2], [1, 5], [2, 0]]));
    assert_eq!(read(&json.to_string()).to_text(), maze.to_text());
    let named_like_python = SMALLEST.replace("\"A\"", "\"def get_pipes\"");
    assert_eq!(read(&named_like_python).size(), Some(1));
}

#[test]
fn a_bad_maze_is_refused_at_its_line() {
    for (text, from, to, line, cause) in [
        (SMALLEST, "[1, 5]", "[1, 6]", 2, "0 and 5"),
        (SMALLEST, "[1, 5]", "[1, 2]", 2, "in a channel of this card already"),
        (SMALLEST, "[[0, 2], [0, 1]]", "[[0, 2]]", 3, "two or more ports"),
        (SMALLEST, "[0, 0]", "[1, 0]", 4, "a slot"),
        (SMALLEST, "[[[0, 5]]]", "[[]]", 5, "at least one port"),
        (PYTHON, "'fork'", "'bend'", 7, "two cards are named"),
        (PYTHON, "Exit(0, 3)", "Exit(0, 2)", 15, "on a pipe already"),
        (PYTHON, "get_source_entrance", "get_source", 21, "get_source_entrance"),
    ] {
        let error = try_read(&text.replace(from, to), &Rules::new()).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
        assert_eq!(error.location().unwrap().line, line, "{error}");
    }
}

#[test]
fn names_stay_text() {
    let maze = read(&SMALLEST.replace("\"A\"", r#""<b> \u001b""#));
    let solution = maze.setting(&[0]).unwrap();
    assert!(maze.svg(Some(&solution), &Budget::default()).unwrap().contains("&lt;b&gt;"));
    assert!(!maze.describe(Some(&solution), &Style::default()).unwrap().contains('\u{1b}'));
    assert_eq!(maze.choice_names().unwrap().word(1), r#""<b> \u{1b}"/flipped"#);
}

#[test]
fn generated_mazes_have_the_solutions_that_were_asked_for() {
    let by_sat = Options::default().engine(Engine::Sat);
    for (cards, seed) in (1..=5).cartesian_product(0..3) {
        let count = |solutions| {
            let maze = read(&generated(cards, seed, solutions).to_text());
            assert_eq!(maze.size(), Some(cards as u64));
            listed(&maze, &by_sat, Scope::default()).len()
        };
        assert!(count(Solutions::Some) > 0);
        assert_eq!([count(Solutions::Unique), count(Solutions::None)], [1, 0]);
    }
}
