//! A quick, seeded version of `cargo fuzz run readers`: no mutation of a sample may panic.

mod exercise;

use std::fs;
use std::path::Path;

use exercise::{SEPARATOR, exercise};
use puzzlesat::{Certificate, Export, Instance, Options, Random, Report, Rules, Source};
use serde_json::json;

use crate::common;

const MUTANTS_PER_SAMPLE: usize = 120;
const MOST_SAMPLE_BYTES: u64 = 1500;
const SPLINTERS: [&str; 24] = [
    "0",
    "1",
    "-1",
    "7",
    "65536",
    "4294967296",
    "99999999999999999999",
    "1e99",
    "null",
    "[]",
    "[",
    "{",
    "}",
    ",",
    "\"",
    "\n",
    " ",
    "#",
    ".",
    "é",
    "\u{1b}",
    "@",
    "+",
    "(",
];

fn files(folder: &str) -> impl Iterator<Item = walkdir::DirEntry> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file())
}

/// The project's small puzzles, and for the smallest a result and an exported CNF with its model.
fn samples() -> Vec<Vec<u8>> {
    let mut samples = Vec::new();
    for file in files("puzzles").filter(|file| file.metadata().unwrap().len() <= MOST_SAMPLE_BYTES)
    {
        let Ok(instance) =
            Source::open(file.path()).and_then(|source| Instance::read(&source, &Rules::new()))
        else {
            continue;
        };
        let text = fs::read(file.path()).unwrap();
        if file.path().file_stem().is_some_and(|stem| stem == "smallest") {
            let mut result = instance.solve(&Options::default()).unwrap();
            result.stats = Default::default();
            samples.push([&text[..], &serde_json::to_vec(&result).unwrap()].join(SEPARATOR));
            samples.push(with_certificate(&instance, &text, &result));
            samples.push([&text[..], conditions(&instance).as_bytes()].join(SEPARATOR));
            let mut cnf = Vec::new();
            instance.export(&Options::default(), Export::default(), &mut cnf).unwrap();
            samples.push([&cnf[..], common::solver_output(&cnf).as_bytes()].join(SEPARATOR));
        }
        if file.path().ends_with("blizzard/unsolvable.txt") {
            let result = instance.solve(&Options::default()).unwrap();
            samples.push(with_certificate(&instance, &text, &result));
        }
        samples.push(text);
    }
    samples
}

/// A file with every operator, over the puzzle's own atoms.
fn conditions(instance: &Instance) -> String {
    let [a, b] = match instance.kind() {
        "valves" => ["spin(0, 0)", "wet(1, 0)"],
        "dials" => ["turn(0, 0)", "turn(0, 1)"],
        _ => ["visits(1, 1)", "visits(0, 1)"],
    };
    format!("# All of them\n{a} or not ({b} and {a}) -> atmost(2, {a}, exactly(1, {b}))\n")
}

/// The puzzle, its result or its count, and the files that certify that.
fn with_certificate(instance: &Instance, text: &[u8], report: &Report) -> Vec<u8> {
    let (options, folder) = (Options::default(), tempfile::tempdir().unwrap());
    let mut result = json!(report);
    result["stats"] = json!({});
    if instance.cost_unit().is_none() {
        let count = instance.count(&options, Default::default()).unwrap();
        instance.certify_count(&options, &count.solutions, folder.path()).unwrap();
        result = json!({"count": count.solutions.to_string(), "exact": true});
    } else {
        instance.certify(&options, report, folder.path(), |_| {}).unwrap();
    }
    let files = Certificate::FILE_NAMES.iter().filter_map(|name| {
        Some([name.as_bytes(), b"\n", &fs::read(folder.path().join(name)).ok()?].concat())
    });
    let parts: Vec<Vec<u8>> =
        [text.into(), result.to_string().into()].into_iter().chain(files).collect();
    parts.join(SEPARATOR)
}

fn mutate(bytes: &mut Vec<u8>, random: &mut Random) {
    let at = random.below(bytes.len() + 1);
    let span = at..(at + random.below(4).pow(3)).min(bytes.len());
    let from = random.below(bytes.len() + 1);
    let replacement = match random.below(4) {
        0 => Vec::new(),
        1 => bytes[from..(from + 1 + random.below(3).pow(4)).min(bytes.len())].to_vec(),
        _ => SPLINTERS[random.below(SPLINTERS.len())].into(),
    };
    bytes.splice(span, replacement);
}

#[test]
fn no_mutation_of_a_sample_panics() {
    let samples = samples();
    if let Some(folder) = std::env::var_os("PUZZLESAT_FUZZ_SEEDS") {
        fs::create_dir_all(&folder).unwrap();
        for (number, sample) in samples.iter().enumerate() {
            fs::write(Path::new(&folder).join(format!("seed-{number}")), sample).unwrap();
        }
    }
    let (mut random, mut accepted) = (Random::new(1), 0);
    for sample in &samples {
        assert!(exercise(sample), "{}", String::from_utf8_lossy(sample));
        for _ in 0..MUTANTS_PER_SAMPLE {
            let mut mutant = sample.clone();
            (0..=random.below(3)).for_each(|_| mutate(&mut mutant, &mut random));
            let outcome = std::panic::catch_unwind(|| exercise(&mutant));
            accepted += usize::from(
                outcome.unwrap_or_else(|_| panic!("on {:?}", String::from_utf8_lossy(&mutant))),
            );
        }
    }
    assert!(
        accepted > samples.len(),
        "too few mutants get past the parsers to test what is behind them"
    );
}
