//! Hexagonal boards and the goal `loop`: their files, and every job against brute force.

use itertools::Itertools;
use proptest::prelude::*;
use puzzlesat::{
    Budget, Difficulty, Engine, Instance, Kind, Options, Recipe, Rules, Scope, Solutions, Source,
    StoredResult, Style,
};
use serde_json::json;

use super::{assert_over_limit, assert_refused, solutions};
use crate::common::{listed, methods, read, read_with, seeded, trip, try_read};

/// A board by the rules of hexapipes. Directions count counterclockwise from the east.
#[derive(Clone, Debug)]
struct Board {
    sides: usize,
    width: usize,
    height: usize,
    wraps: bool,
    tiles: Vec<u32>,
}

impl Board {
    fn neighbour(&self, place: usize, direction: usize) -> Option<usize> {
        let (width, height) = (self.width as i32, self.height as i32);
        let (mut row, mut column) = (place as i32 / width, place as i32 % width);
        let odd = row % 2;
        let (down, right) = match self.sides {
            4 => [(0, 1), (-1, 0), (0, -1), (1, 0)][direction],
            _ => [(0, 1), (-1, odd), (-1, odd - 1), (0, -1), (1, odd - 1), (1, odd)][direction],
        };
        (row, column) = (row + down, column + right);
        if self.wraps {
            column += i32::from(self.sides == 6 && row == -1);
            column -= i32::from(self.sides == 6 && row == height && height % 2 == 0);
            (row, column) = (row.rem_euclid(height), column.rem_euclid(width));
        }
        let is_inside = (0..height).contains(&row) && (0..width).contains(&column);
        is_inside.then(|| (row * width + column) as usize)
    }

    fn turned(&self, tile: u32, spin: usize) -> u32 {
        (tile << spin | tile >> (self.sides - spin)) % (1 << self.sides)
    }

    fn is_solved(&self, tiles: &[u32], is_loop: bool) -> bool {
        let arms = |place: usize| (0..self.sides).filter(move |arm| tiles[place] >> arm & 1 == 1);
        let met = |place, arm: usize| {
            let back = (arm + self.sides / 2) % self.sides;
            self.neighbour(place, arm).filter(|&other| tiles[other] >> back & 1 == 1)
        };
        let armed = (0..tiles.len()).filter(|&place| tiles[place] != 0).collect_vec();
        if is_loop {
            return armed.iter().all(|&place| arms(place).all(|arm| met(place, arm).is_some()));
        }
        let (mut joined, mut next) = (armed.iter().copied().take(1).collect_vec(), 0);
        while let Some(&place) = joined.get(next) {
            for other in arms(place).filter_map(|arm| met(place, arm)) {
                if !joined.contains(&other) {
                    joined.push(other);
                }
            }
            next += 1;
        }
        joined.len() == armed.len()
    }

    fn brute_force(&self, is_loop: bool) -> Vec<Vec<u32>> {
        let looks = |&tile: &u32| {
            let all = (0..self.sides).map(|spin| (spin as u32, self.turned(tile, spin)));
            all.unique_by(|look| look.1).collect_vec()
        };
        let settings = self.tiles.iter().map(looks).multi_cartesian_product();
        let settings = settings.map(|looks| looks.into_iter().unzip::<_, _, Vec<_>, Vec<_>>());
        settings.filter(|(_, tiles)| self.is_solved(tiles, is_loop)).map(|it| it.0).collect()
    }

    fn text(&self) -> String {
        let grid = if self.sides == 4 { "square" } else { "hexagonal" };
        let Self { width, height, wraps, tiles, .. } = self;
        json!({"grid": grid, "width": width, "height": height, "wrap": wraps, "tiles": tiles})
            .to_string()
    }
}

/// Boards with a planted tree or planted matching arms, of which some have one tile spoilt.
fn boards() -> impl Strategy<Value = Board> {
    let sizes = vec![
        (4, 3, 2),
        (4, 2, 3),
        (4, 1, 4),
        (4, 4, 1),
        (6, 2, 2),
        (6, 2, 2),
        (6, 1, 4),
        (6, 1, 3),
        (6, 4, 1),
        (6, 2, 3),
        (6, 3, 2),
    ];
    let links = prop::collection::vec((0..6usize, 0..6usize), 0..14);
    let spoilt = prop::option::weighted(0.25, 0..64u32);
    let parts = (prop::sample::select(sizes), any::<[bool; 2]>(), links, any::<[u8; 6]>(), spoilt);
    parts.prop_map(|((sides, width, height), [wraps, is_forest], links, spins, spoilt)| {
        let places = width * height;
        let mut board = Board { sides, width, height, wraps, tiles: vec![0; places] };
        let mut tree = (0..places).collect_vec();
        for (place, arm) in links.into_iter().map(|(place, arm)| (place % places, arm % sides)) {
            let Some(other) = board.neighbour(place, arm) else { continue };
            let (own, others) = (tree[place], tree[other]);
            if !is_forest || own != others {
                tree.iter_mut().filter(|it| **it == others).for_each(|it| *it = own);
                board.tiles[place] |= 1 << arm;
                board.tiles[other] |= 1 << ((arm + sides / 2) % sides);
            }
        }
        board.tiles[0] = spoilt.map_or(board.tiles[0], |tile| tile % (1 << sides));
        for (place, spin) in spins.into_iter().enumerate().take(places) {
            board.tiles[place] = board.turned(board.tiles[place], usize::from(spin) % sides);
        }
        board
    })
}

fn goal(word: &str) -> Rules {
    Rules::new().with_text("goal", word).unwrap()
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn every_job_agrees_with_brute_force(board in boards(), is_loop: bool) {
        let expected = board.brute_force(is_loop);
        let maze = read_with(&board.text(), &goal(if is_loop { "loop" } else { "net" }));
        let [tuned, textbook, search] = methods();
        let unsettled = [tuned.clone().settle(false), search.clone().settle(false)];
        let textbook = is_loop.then_some(textbook);
        for options in [tuned, search].into_iter().chain(unsettled).chain(textbook) {
            prop_assert_eq!(&listed(&maze, &options, Scope::default()), &expected);
            let count = maze.count(&options, Scope::default()).unwrap().solutions;
            prop_assert_eq!(count, expected.len().into());
            prop_assert_eq!(maze.solve(&options).unwrap().solution.is_none(), expected.is_empty());
        }
        prop_assert_eq!(trip(&maze, "tuned", None).solution.is_none(), expected.is_empty());
        let zeros = vec![0; board.tiles.len()];
        prop_assert_eq!(maze.check(&json!({"spins": zeros})).is_ok(), expected.contains(&zeros));
        for text in [maze.to_text(), maze.to_json().unwrap().to_string()] {
            prop_assert_eq!(read(&text).to_json().unwrap(), maze.to_json().unwrap());
        }
        let setting = maze.setting(&zeros).unwrap();
        maze.describe(Some(&setting), &Style::default()).unwrap();
        roxmltree::Document::parse(&maze.svg(Some(&setting), &Budget::default()).unwrap()).unwrap();
        if !expected.is_empty() {
            let unique = maze.make_unique(0, &Budget::default()).unwrap().instance;
            prop_assert_eq!(solutions(&unique.to_text()).len(), 1);
        }
    }

    #[test]
    fn the_rule_wrap_is_the_key_wrap(board in boards()) {
        let [flat, wrapping] = [false, true].map(|wraps| Board { wraps, ..board.clone() }.text());
        let wrapped = read_with(&flat, &Rules::new().with("wrap", 1));
        prop_assert_eq!(wrapped.to_text(), read(&wrapping).to_text());
    }
}

/// Two pairs of ends: two loops' worth of solutions, and none as Net.
const ENDS: &str = "╷╷\n╷╷";

/// Two ends with a straight between them, in one row of three.
const PIECES: &str = "1\n3\n1 0\n2 0\n1 2\n";

fn explanation(maze: &Instance) -> String {
    maze.explain(&Budget::default()).unwrap().map(|it| it.text).unwrap_or_default()
}

#[test]
fn a_list_of_pieces_has_the_goal_loop() {
    assert_eq!(solutions(PIECES), [[3, 1, 3]]);
    let maze = read(&PIECES.replace('\n', " \r\n"));
    assert_eq!((maze.to_text().as_str(), maze.rules()), (PIECES, goal("loop")));
    assert_eq!(json!(maze.rules()), json!({"goal": "loop"}));
    let every_piece =
        "4\n4\n0 0\n1 0\n1 1\n1 2\n1 3\n2 0\n2 1\n3 0\n3 1\n3 2\n3 3\n4 0\n5 0\n5 1\n5 2\n5 3";
    let boxes = read_with(".╵╶╷\n╴│─┴\n├┬┤┼\n└┌┐┘", &goal("loop"));
    assert_eq!(read(every_piece).to_json().unwrap(), boxes.to_json().unwrap());
}

#[test]
fn faults_are_refused_at_their_place() {
    assert_refused("1\n3\n1 0\n6 0\n1 2", 4, "6 0", "pieces go from 0 to 5");
    assert_refused("1\n3\n1 0\n2 2\n1 2", 4, "2 2", "piece 2 go from 0 to 1");
    assert_refused("1\n3\n1 0\n2\n1 2", 4, "2", "a piece and its orientation");
    assert_refused("1\n3\n1 0\n2 0", 4, "", "asks for 3 pieces, but there are only 2");
    assert_refused("1\n1\n1 0\n2 0", 4, "2 0", "more pieces than the 1");
    assert_over_limit("99999\n99999\n1 0", "4200000 junctions");
    let board = |keys: &str| format!("{{\"width\": 2, \"height\": 1, {keys}}}");
    assert_refused(&board(r#""grid": "cube", "tiles": [1]"#), 1, "\"cube", "grid \"cube\"");
    assert_refused(&board(r#""tiles": [1]"#), 1, "[1]", "asks for 2 tiles, but there are 1");
    assert_refused(&board(r#""tiles": [1, 64]"#), 1, "64", "hexagonal tile");
    assert_refused(&board(r#""grid": "square", "tiles": [1, 16]"#), 1, "16", "square tile");
    assert_refused(&board(r#""wrap": "no", "tiles": [1, 1]"#), 1, "\"no", "true or false");
    assert_over_limit(r#"{"width": 9999, "height": 9999, "tiles": []}"#, "4200000 junctions");
}

#[test]
fn box_characters_that_are_no_tree_need_a_goal() {
    for grid in [ENDS, "┌┐\n└┘"] {
        let error = assert_refused(grid, 1, "", "`goal=net`");
        assert!(error.message().contains("`goal=loop`"));
    }
    let stored = r#"{"rules": {}, "solution": {"spins": [3, 0, 0, 0]}}"#;
    let stored = StoredResult::read(&Source::new("result", stored)).unwrap();
    let maze = stored.instance(&Source::new("ring", "┌┐\n└┘"), None, &Rules::new()).unwrap();
    assert!(stored.verify(&maze, None, &Budget::default()).unwrap().valid);
}

#[test]
fn a_board_that_was_misread_says_so() {
    assert!(explanation(&read_with(ENDS, &goal("net"))).contains("`goal=loop`"));
    let across_the_edge = r#"{"width": 3, "height": 1, "tiles": [1, 0, 1]}"#;
    assert!(explanation(&read(across_the_edge)).contains("`wrap`"));
    assert!(explanation(&read("3\n2\n1 0\n2 0\n1 0\n0 0\n0 0\n0 0")).contains("width swapped"));
    assert_eq!(explanation(&read("1\n3\n1 0\n1 0\n1 0")), "");
}

#[test]
fn what_needs_water_is_refused_under_loop() {
    let (maze, mut flows) = (read(PIECES), Scope::default());
    flows.distinct_flow = true;
    let garden = include_str!("../../../puzzles/valves/garden.json");
    for error in [
        maze.count(&Options::default(), flows).unwrap_err(),
        maze.dot(None).unwrap_err(),
        try_read(garden, &goal("loop")).unwrap_err(),
    ] {
        assert!(error.message().to_lowercase().contains("loop"), "{error}");
    }
    assert!(maze.check(&json!({"spins": [3, 1, 3], "wet": [[0, 1]]})).is_err());
}

#[test]
fn the_engines_count_the_domino_tilings() {
    let ends = read(&format!("4\n4\n{}", "1 0\n".repeat(16)));
    for options in methods() {
        assert_eq!(ends.count(&options, Scope::default()).unwrap().solutions, 36u32.into());
    }
    let (ends, search) = (read(&format!("8\n8\n{}", "1 0\n".repeat(64))), Engine::Search);
    let count = ends.count(&Options::default().engine(search), Scope::default()).unwrap();
    assert_eq!(count.solutions, 12_988_816u32.into());
}

#[test]
fn hexagonal_boards_are_generated_as_asked() {
    let generate = |seed, solutions, difficulty, wraps: bool| {
        let mut recipe = Recipe::default();
        (recipe.size, recipe.seed, recipe.hexagonal) = (vec![5, 4], seed, true);
        (recipe.solutions, recipe.difficulty) = (solutions, difficulty);
        recipe.rules = Rules::new().with("wrap", wraps.into());
        let maze = Kind::named("valves").unwrap().generate(&recipe, &Budget::default());
        let text = maze.unwrap().to_text();
        assert!(text.contains("\"hexagonal\"") && text.contains(&wraps.to_string()), "{text}");
        super::solutions(&text).len()
    };
    for seed in 0..4 {
        assert!(generate(seed, Solutions::Some, None, seed == 0) > 0);
        assert_eq!(generate(seed, Solutions::Unique, None, seed == 0), 1);
        assert_eq!(generate(seed, Solutions::None, None, seed == 0), 0);
        assert_eq!(generate(seed, Solutions::Some, Some(Difficulty::Easy), false), 1);
    }
}
