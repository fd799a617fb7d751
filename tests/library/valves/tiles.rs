//! `generate --tiles`

use puzzlesat::{Budget, Instance, Kind, Recipe, Solutions};
use serde_json::json;

use super::solutions;
use crate::common::read;

fn tiles(size: [usize; 2], seed: u64, solutions: Solutions) -> Instance {
    let mut recipe = Recipe::default();
    (recipe.size, recipe.seed) = (size.to_vec(), seed);
    (recipe.solutions, recipe.tiles) = (solutions, true);
    Kind::named("valves").unwrap().generate(&recipe, &Budget::default()).unwrap()
}

#[test]
fn the_tiles_are_rigid_and_fill_the_grid() {
    for (seed, wanted) in (0..).zip([Solutions::Some, Solutions::Unique, Solutions::None]) {
        let maze = tiles([7, 4], seed, wanted);
        let (text, value) = (maze.to_text(), maze.to_json().unwrap());
        assert!(text.starts_with("valve grid\n") && !text.contains(['(', 'S', '_']), "{text}");
        assert_eq!(read(&text).to_json().unwrap(), value);
        assert_eq!(value["reach"], json!((0..28).collect::<Vec<_>>()));
        for (place, junction) in value["junctions"].as_array().unwrap().iter().enumerate() {
            assert_eq!(junction["connections"].as_array().unwrap().len(), 4);
            assert_eq!(junction["at"], json!([place % 7, place / 7]));
        }
    }
}

#[test]
fn there_are_as_many_solutions_as_were_asked_for() {
    let count = |size, seed, wanted| solutions(&tiles(size, seed, wanted).to_text()).len();
    for (seed, size) in (0..).zip([[1, 1], [1, 4], [2, 2], [3, 3], [5, 5], [6, 4]].repeat(4)) {
        assert!(count(size, seed, Solutions::Some) > 0);
        assert_eq!(count(size, seed, Solutions::Unique), 1);
        assert!(size[0] < 3 || count(size, seed, Solutions::None) == 0);
    }
    for (seed, size) in (0..).zip([[4, 4], [5, 5], [9, 6], [10, 10]].repeat(3)) {
        assert!(count(size, seed, Solutions::Some) > 1);
        assert_eq!(count(size, seed, Solutions::Unique), 1);
    }
}

#[test]
fn a_puzzle_and_its_answer_print_on_one_page_at_one_size() {
    let size = |svg: String| {
        let document = roxmltree::Document::parse(&svg).unwrap();
        ["width", "height"]
            .map(|key| document.root_element().attribute(key).unwrap().parse().unwrap())
    };
    for side in [3, 8, 15] {
        let maze = tiles([side, side], 0, Solutions::Unique);
        let answer = maze.solve(&Default::default()).unwrap().solution;
        let [puzzle, answer]: [[u32; 2]; 2] =
            [None, answer.as_ref()].map(|it| size(maze.svg(it, &Budget::default()).unwrap()));
        assert!(puzzle == answer && puzzle[0] <= 681 && puzzle[1] <= 921, "{puzzle:?} {answer:?}");
    }
}
