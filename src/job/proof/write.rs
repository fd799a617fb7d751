//! Writing a certificate. Doing so confirms the claim: one that is false is an error.

use std::path::Path;

use itertools::Itertools;
use num_bigint::BigUint;

use super::claim::{Basis, Claim, Proof};
use super::folder::{CLOSED_SET, CNF, DRAT, Drafts, FILE_NAMES, MANIFEST, fingerprint};
use super::manifest::{FORMAT, Manifest};
use super::{closed_set, refutation, solutions};
use crate::job::export::Question;
use crate::job::{Instance, Options, Report, locks};
use crate::{Cube, Error, Result};

/// A certificate that has been written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Certificate {
    /// What its check takes on trust.
    pub basis: Basis,
    /// The part of it that other programs can check, if it has one.
    pub proof: Option<Proof>,
}

impl Certificate {
    /// The names of the files that writing one may replace or remove in its folder.
    pub const FILE_NAMES: &[&str] = &FILE_NAMES;
}

impl Instance {
    /// Writes into `folder` the certificate that the report's cost is optimal, or that there is no
    /// solution, in place of any that was there. Gives nothing if the report claims neither, and
    /// an error if the claim is false. `notify` hears at once of anything that it will lack.
    pub fn certify<S>(
        &self,
        options: &Options,
        report: &Report<S>,
        folder: &Path,
        mut notify: impl FnMut(&str),
    ) -> Result<Option<Certificate>> {
        locks::refuse(&options.locks, "a proof").and(locks::refuse(&report.locks, "a proof"))?;
        certify(self, options, Claim::of(report, report.cost), folder, &mut notify)
    }

    /// Writes into `folder` the certificate that the puzzle has exactly that many `solutions`.
    pub fn certify_count(
        &self,
        options: &Options,
        solutions: &BigUint,
        folder: &Path,
    ) -> Result<Option<Certificate>> {
        locks::refuse(&options.locks, "a proof")?;
        let claim = Claim::Count { count: solutions.to_string() };
        certify(self, options, Some(claim), folder, &mut |_| {})
    }
}

/// With no claim there is no certificate, and the folder keeps none of an earlier run either.
/// `notify` hears at once of anything that the certificate will lack.
fn certify(
    instance: &Instance,
    options: &Options,
    claim: Option<Claim>,
    folder: &Path,
    notify: &mut dyn FnMut(&str),
) -> Result<Option<Certificate>> {
    let puzzle = &*instance.puzzle;
    options.budget.phase("proving");
    let earlier = Manifest::read(folder, &options.budget).ok().flatten();
    let earlier = earlier.into_iter().flat_map(|manifest| manifest.files.into_keys());
    let earlier = earlier.chain([MANIFEST, CLOSED_SET, CNF, DRAT].map(String::from)).collect_vec();
    let mut drafts = Drafts::new(folder)?;
    let Some(claim) = claim else { return drafts.commit(&earlier).map(|()| None) };
    let mut manifest = Manifest {
        format: FORMAT,
        puzzle: puzzle.kind().into(),
        rules: puzzle.rules(),
        claim,
        basis: Basis::Rules,
        encoding: None,
        lines: None,
        files: Default::default(),
        text: puzzle.to_text(),
    };
    let proof = write_evidence(instance, options, &mut manifest, &mut drafts, notify)?;
    for (name, path) in drafts.files() {
        manifest.files.insert(name.into(), fingerprint(path, &options.budget)?);
    }
    drafts.write_json(MANIFEST, &manifest)?;
    drafts.commit(&earlier).map(|()| Some(Certificate { basis: manifest.basis, proof }))
}

fn write_evidence(
    instance: &Instance,
    options: &Options,
    manifest: &mut Manifest,
    drafts: &mut Drafts,
    notify: &mut dyn FnMut(&str),
) -> Result<Option<Proof>> {
    let (puzzle, budget) = (&*instance.puzzle, &options.budget);
    let bound = manifest.claim.refuted_bound();
    let mut question = Question { bound, ..Question::default() };
    manifest.basis = match &manifest.claim {
        Claim::Optimal { cost: 0 } => return Ok(None),
        Claim::Unsolvable if puzzle.cost_unit().is_some() => {
            return closed_set::write(puzzle, drafts, budget).map(Some);
        }
        Claim::Unsolvable => Basis::Encoding,
        Claim::Optimal { cost } => match puzzle.optimality() {
            Some(optimality) if let Some(lines) = optimality.evidence(*cost, budget)? => {
                manifest.lines = Some(lines.len() as u64);
                drafts.write_lines(optimality.file_name(), lines)?;
                Basis::Rules
            }
            Some(_) => {
                notify("the states are too many to list, so the certificate has basis: encoding");
                Basis::Encoding
            }
            None => Basis::Encoding,
        },
        Claim::Count { count } => {
            let cubes = solutions::write(instance, options, drafts)?;
            let listed: BigUint = cubes.iter().map(Cube::count).sum();
            if listed.to_string() != *count {
                return Err(Error::wrong(format!("the count is {count}, yet {listed} are listed")));
            }
            manifest.lines = Some(cubes.len() as u64);
            question.blocked = Some(cubes);
            Basis::Encoding
        }
    };
    let is_needed = manifest.basis == Basis::Encoding;
    match refutation::write(puzzle, options, &question, drafts, is_needed) {
        Ok(encoding) => manifest.encoding = Some(encoding),
        Err(too_large) if too_large.is_limit() && !is_needed && budget.check().is_ok() => {
            notify(&format!("the certificate needs no DRAT proof, and gets none: {too_large}"));
            return Ok(None);
        }
        Err(error) => return Err(error),
    }
    Ok(Some(Proof::Refutation { cnf: drafts.path(CNF), drat: drafts.path(DRAT), bound }))
}
