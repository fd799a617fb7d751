//! Helpers that the tests of all puzzles share.

use std::ops::ControlFlow;

use proptest::test_runner::{Config as ProptestConfig, RngSeed};
use puzzlesat::{
    Cnf, Cost, Engine, Export, Instance, Options, Report, Result, Rules, Scope, Source, Status,
};

pub fn try_read(text: &str, rules: &Rules) -> Result<Instance> {
    Instance::read(&Source::new("input", text), rules)
}

pub fn read_with(text: &str, rules: &Rules) -> Instance {
    try_read(text, rules).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

pub fn read(text: &str) -> Instance {
    read_with(text, &Rules::new())
}

/// Both encodings, and search.
pub fn methods() -> [Options; 3] {
    let sat = Options::default().engine(Engine::Sat);
    [
        sat.clone().encoding("tuned"),
        sat.encoding("textbook"),
        Options::default().engine(Engine::Search),
    ]
}

/// The optimum of a route puzzle, or nothing if it is unsolvable.
pub fn answer(instance: &Instance, options: &Options) -> Option<Cost> {
    let report =
        instance.solve(options).unwrap_or_else(|error| panic!("{error}\n{}", instance.to_text()));
    assert_ne!(report.status, Status::Unknown, "{:?}", report.reason);
    report.cost
}

/// What a solver would print for a CNF. varisat's parser also holds the header's counts to be exact.
pub fn solver_output(cnf: &[u8]) -> String {
    let mut solver = varisat::Solver::new();
    solver.add_dimacs_cnf(cnf).unwrap();
    solver.solve().unwrap();
    solver.model().map_or("s UNSATISFIABLE\n".into(), |model| {
        let literals: String = model.iter().map(|lit| format!("{} ", lit.to_dimacs())).collect();
        format!("s SATISFIABLE\nv {literals}0\n")
    })
}

/// Exports, solves the file, and decodes with nothing but the file and the solver's output.
pub fn trip(instance: &Instance, encoding: &str, bound: Option<Cost>) -> Report {
    let (mut export, mut file) = (Export::default(), Vec::new());
    export.bound = bound;
    instance.export(&Options::default().encoding(encoding), export, &mut file).unwrap();
    let mut cnf = Cnf::read("export.cnf", &file[..]).unwrap();
    let decoded =
        cnf.instance().unwrap().decode(&mut cnf, "model", solver_output(&file).as_bytes());
    decoded.unwrap_or_else(|error| panic!("{error}\n{encoding}, {bound:?}\n{}", instance.to_text()))
}

/// Every solution that the cubes hold, sorted, with any repeats kept.
pub fn listed(instance: &Instance, options: &Options, scope: Scope) -> Vec<Vec<u32>> {
    let mut solutions = Vec::new();
    let outcome = instance.enumerate(options, scope, |cube| {
        let expanded = cube.expand(|values| {
            solutions.push(values.to_vec());
            Ok::<_, ()>(())
        });
        expanded.map_or(ControlFlow::Break(()), ControlFlow::Continue)
    });
    outcome.unwrap_or_else(|error| panic!("{error}\n{}", instance.to_text()));
    solutions.sort();
    solutions
}

/// Settings for a property test that tries the same `cases` on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}
