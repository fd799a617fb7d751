//! `certificate.json`: what a certificate claims, and of which puzzle.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::claim::{Basis, Claim};
use super::folder::{MANIFEST, read_json};
use crate::puzzle::{AnyPuzzle, SharedPuzzle};
use crate::{Budget, Error, Result, Rules, Source};

/// Format 1 is a folder without a manifest.
pub(super) const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    pub format: u32,
    pub puzzle: String,
    pub rules: Rules,
    #[serde(flatten)]
    pub claim: Claim,
    pub basis: Basis,
    /// That of the refutation, if there is one.
    pub encoding: Option<EncodingRelease>,
    /// How many lines the table, the reachable cells or the solutions have.
    pub lines: Option<u64>,
    /// The other files, each with its fingerprint.
    pub files: BTreeMap<String, String>,
    pub text: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct EncodingRelease {
    pub name: String,
    pub version: u32,
}

impl Manifest {
    /// Nothing for a folder of format 1.
    pub fn read(folder: &Path, budget: &Budget) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Format {
            format: u32,
        }
        const GROWTH: u64 = 40;
        let path = folder.join(MANIFEST);
        if !path.exists() {
            return Ok(None);
        }
        match read_json::<Format>(&path, 1, budget)?.format {
            FORMAT => read_json(&path, GROWTH, budget).map(Some),
            other => Err(Error::input(format!(
                "{} has format {other}, and this release reads format {FORMAT}; upgrade puzzlesat",
                path.display()
            ))),
        }
    }
}

/// Fails unless the puzzle that the file `name` is about is `puzzle`.
pub(super) fn require_about(
    puzzle: &dyn AnyPuzzle,
    name: &Path,
    (kind, rules, text): (&str, &Rules, &str),
) -> Result<()> {
    // Another release may write the same puzzle as another text.
    let is_same = |other: SharedPuzzle| match (other.to_json(), puzzle.to_json()) {
        (Some(other), Some(own)) => other == own,
        _ => other.to_text() == puzzle.to_text(),
    };
    if kind == puzzle.kind()
        && *rules == puzzle.rules()
        && (text == puzzle.to_text()
            || puzzle.parse_another(&Source::new("", text), rules).is_ok_and(is_same))
    {
        return Ok(());
    }
    Err(Error::wrong(format!("{} is about another puzzle or other rules", name.display())))
}
