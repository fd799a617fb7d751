//! The valve maze's search engine, counter, estimates, samples, pictures and generator.

mod drawing;
mod estimating;
mod generating;
mod geometry;
mod sampling;
mod searching;

use puzzlesat::{
    Budget, Engine, Instance, Kind, Options, Recipe, Result, Sampling, Solutions, Value,
};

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

/// A generated maze with only one in so many of its sprinklers, and so with many solutions.
fn loose(size: &[usize], seed: u64, one_in: usize) -> Value {
    let mut maze = unplaced(size, seed);
    maze["sprinklers"] =
        maze["sprinklers"].as_array().unwrap().iter().step_by(one_in).cloned().collect();
    maze
}

fn sampling(seed: u64, beam: Option<usize>) -> Sampling {
    let mut sampling = Sampling::seeded(seed);
    sampling.beam = beam;
    sampling
}

fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}
