//! The valve maze's search engine, counter, pictures and generator.

#[path = "../common/mod.rs"]
mod common;
mod drawing;
mod generating;
mod plain;
mod searching;

use puzzlesat::{Budget, Engine, Instance, Kind, Options, Recipe, Result, Solutions, Value};

fn by_search() -> Options {
    Options::default().engine(Engine::Search)
}

fn try_generate(size: &[usize], seed: u64, solutions: Solutions) -> Result<Instance> {
    let mut recipe = Recipe::default();
    (recipe.size, recipe.seed, recipe.solutions) = (size.to_vec(), seed, solutions);
    Kind::named("valves").unwrap().generate(&recipe, &Budget::default())
}

fn generate(size: &[usize], seed: u64, solutions: Solutions) -> Instance {
    try_generate(size, seed, solutions).unwrap()
}

/// A generated maze as JSON, without its positions.
fn unplaced(size: &[usize], seed: u64) -> Value {
    let text = generate(size, seed, Solutions::Some).to_text();
    let mut maze: Value = serde_json::from_str(&text).unwrap();
    for junction in maze["junctions"].as_array_mut().unwrap() {
        junction.as_object_mut().unwrap().remove("at");
    }
    maze
}
