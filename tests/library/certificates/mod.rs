//! Certificates of small random puzzles: true claims pass, and whatever passes is true.

mod damage;
mod puzzles;

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use puzzlesat::{
    Budget, Error, ErrorKind, Instance, Options, Rules, Source, StoredResult, Verified,
};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common;
use damage::Damage;
use puzzles::{Answer, Puzzle};

/// What `verify` makes of a result and a folder.
fn verify(instance: &Instance, result: &Value, folder: &Path) -> Result<Verified, Error> {
    let result = StoredResult::read(&Source::new("result", &result.to_string()))?;
    result.verify(instance, Some(folder), &Budget::default())
}

/// The true result, with its certificate.
fn certified(puzzle: &Puzzle, options: &Options) -> (Value, TempDir) {
    let (instance, folder) = (puzzle.instance(), TempDir::new().unwrap());
    let result = match puzzle.brute_force() {
        Answer::Count(count @ 1..) => {
            instance.certify_count(options, &count.into(), folder.path()).unwrap();
            json!({"count": count.to_string(), "exact": true})
        }
        _ => {
            let report = instance.solve(options).unwrap();
            instance.certify(options, &report, folder.path(), |_| {}).unwrap();
            json!(report)
        }
    };
    (result, folder)
}

fn is_true(result: &Value, puzzle: &Puzzle) -> bool {
    match puzzle.brute_force() {
        Answer::Cost(Some(cost)) => result["cost"] == cost,
        Answer::Cost(None) | Answer::Count(0) => result["status"] == "unsolvable",
        Answer::Count(count) => result["count"] == count.to_string().as_str(),
    }
}

fn edit_json(path: &Path, edit: impl FnOnce(&mut Value)) {
    let mut value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    edit(&mut value);
    fs::write(path, value.to_string()).unwrap();
}

/// Does what a forger would: makes the manifest agree with the puzzle, the result and the files.
fn relabel(folder: &Path, instance: &Instance, result: &Value) {
    edit_json(&folder.join("certificate.json"), |manifest| {
        (manifest["text"], manifest["rules"]) =
            (json!(instance.to_text()), json!(instance.rules()));
        (manifest["cost"], manifest["count"]) = (result["cost"].clone(), result["count"].clone());
        manifest["lines"] = Value::Null;
    });
    if folder.join("closed-set.json").exists() {
        edit_json(&folder.join("closed-set.json"), |set| set["rules"] = json!(instance.rules()));
    }
}

/// Gives the certificate a sound refutation of another formula, from an encoding that is gone.
fn pass_off_as_old(folder: &Path) {
    fs::write(folder.join("refutation.cnf"), "p cnf 1 2\n1 0\n-1 0\n").unwrap();
    fs::write(folder.join("refutation.drat"), "0\n").unwrap();
    edit_json(&folder.join("certificate.json"), |manifest| {
        manifest["encoding"] = json!({"name": "gone", "version": 0});
        manifest["basis"] = json!("encoding");
    });
}

fn without_refutation_if_by_rules(folder: &Path, puzzle: &Puzzle) {
    if let Answer::Cost(_) = puzzle.brute_force() {
        for name in ["refutation.cnf", "refutation.drat"] {
            fs::remove_file(folder.join(name)).ok();
        }
    }
}

#[test]
fn certifying_leaves_a_file_of_the_callers_alone() {
    let (map, options) = (common::read_with("12\n34\n", &Rules::new()), Options::default());
    let (report, folder) = (map.solve(&options).unwrap(), TempDir::new().unwrap());
    let own = folder.path().join("lower-bounds.txt");
    fs::write(&own, "mine").unwrap();
    let refusal = map.certify(&options, &report, folder.path(), |_| {}).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Input);
    assert_eq!(fs::read(&own).unwrap(), b"mine");
    assert_eq!(damage::files(folder.path()), [own]);
}

proptest! {
    #![proptest_config(common::seeded(250))]

    #[test]
    fn a_true_claim_is_proved(puzzle in puzzles::any(), method in 0..3usize) {
        let (result, folder) = certified(&puzzle, &common::methods()[method]);
        let verified = json!(verify(&puzzle.instance(), &result, folder.path()).unwrap());
        prop_assert!(is_true(&result, &puzzle), "{result}");
        let expected = match puzzle.brute_force() {
            Answer::Cost(Some(_)) => ["optimal", "rules"],
            Answer::Cost(None) => ["unsolvable", "rules"],
            Answer::Count(0) => ["unsolvable", "encoding"],
            Answer::Count(_) => ["count", "encoding"],
        };
        prop_assert_eq!([&verified["proved"], &verified["basis"]], expected);
        pass_off_as_old(folder.path());
        let afresh = json!(verify(&puzzle.instance(), &result, folder.path()).unwrap());
        prop_assert_eq!(&afresh["proved"], expected[0]);
    }

    #[test]
    fn a_relabelled_certificate_proves_nothing_false_of_a_similar_puzzle(
        (puzzle, other) in puzzles::similar(),
    ) {
        let (result, folder) = certified(&puzzle, &Options::default());
        if other.instance().to_text() != puzzle.instance().to_text() {
            let refusal = verify(&other.instance(), &result, folder.path()).unwrap_err();
            prop_assert_eq!(refusal.kind(), ErrorKind::Wrong);
        }
        relabel(folder.path(), &other.instance(), &result);
        without_refutation_if_by_rules(folder.path(), &puzzle);
        // The claim alone, without a solution that might give it away.
        let passes = other.instance().check_certificate(folder.path(), &Options::default()).is_ok();
        let is_lower_bound = matches!(other.brute_force(), Answer::Cost(cost)
            if result["cost"].as_u64().is_some_and(|claimed| cost.is_none_or(|cost| cost >= claimed)));
        prop_assert!(!passes || is_lower_bound || is_true(&result, &other));
    }

    #[test]
    fn no_damage_makes_a_claim_that_is_off_by_one_pass(
        puzzle in puzzles::any(),
        damages in prop::collection::vec(Damage::any(), 0..3),
        upwards: bool,
        is_old: bool,
    ) {
        let (mut result, folder) = certified(&puzzle, &Options::default());
        let instance = puzzle.instance();
        match puzzle.brute_force() {
            Answer::Cost(Some(cost @ 1..)) => result["cost"] = json!(cost + 1),
            Answer::Count(count @ 1..) => {
                result["count"] = json!(if upwards { count + 1 } else { count - 1 }.to_string());
            }
            _ => return Ok(()),
        }
        relabel(folder.path(), &instance, &result);
        without_refutation_if_by_rules(folder.path(), &puzzle);
        if is_old {
            pass_off_as_old(folder.path());
        }
        damages.iter().for_each(|damage| damage.apply(folder.path()));
        prop_assert!(instance.check_certificate(folder.path(), &Options::default()).is_err());
        prop_assert!(verify(&instance, &result, folder.path()).is_err());
    }

    #[test]
    fn a_file_that_is_cut_short_is_a_wrong_answer(
        puzzle in puzzles::any(),
        file: prop::sample::Index,
        length: prop::sample::Index,
    ) {
        let (result, folder) = certified(&puzzle, &Options::default());
        let files = damage::files(folder.path());
        let (path, bytes) = (file.get(&files), fs::read(file.get(&files)).unwrap());
        let kept = &bytes[..length.index(bytes.len() - 1)];
        // What follows a proof's first empty clause is no part of it.
        prop_assume!(!String::from_utf8_lossy(kept).lines().any(|line| line == "0") || !path.ends_with("refutation.drat"));
        fs::write(path, kept).unwrap();
        let refusal = verify(&puzzle.instance(), &result, folder.path()).unwrap_err();
        prop_assert_eq!(refusal.kind(), ErrorKind::Wrong, "{}", refusal);
    }
}
