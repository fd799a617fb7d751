//! Writing a certificate. Doing so confirms the claim: one that is false is an error.

use std::path::{Path, PathBuf};

use num_bigint::BigUint;

use super::claim::{Basis, Certificate, Claim, Proof};
use super::folder::{
    CLOSED_SET, CNF, DRAT, Drafts, FORMAT, MANIFEST, Manifest, SOLUTIONS, replaced_files,
};
use super::{closed_set, refutation, solutions};
use crate::job::{Instance, Options, Report, conditions};
use crate::puzzle::AnyPuzzle;
use crate::{Budget, Cost, Cube, Error, Locks, Result};

impl Instance {
    /// Writes into `folder` the certificate that the report's cost is optimal, or that there is no
    /// solution. The claim is about the solutions that meet the report's conditions and locks.
    /// A false claim is an error. If the report claims neither, nothing is written.
    /// `notify` hears at once of anything that the certificate will lack.
    ///
    /// An earlier certificate is replaced as a whole, or stays whole after an error. Any other file
    /// in the way is an error of the kind [`Input`](crate::ErrorKind::Input).
    pub fn certify<S>(
        &self,
        options: &Options,
        report: &Report<S>,
        folder: &Path,
        mut notify: impl FnMut(&str),
    ) -> Result<Option<Certificate>> {
        let asked = conditions::with_locks(&*self.puzzle, &report.conditions, &report.locks)?;
        let options = &options.clone().conditions(asked).locks(Locks::default());
        let Some(claim) = Claim::of(report, report.cost) else { return Ok(None) };
        certify(self, options, claim, folder, &mut notify).map(Some)
    }

    /// As [`certify`](Self::certify), for the claim that there are exactly that many `solutions`.
    pub fn certify_count(
        &self,
        options: &Options,
        solutions: &BigUint,
        folder: &Path,
    ) -> Result<Option<Certificate>> {
        let options = &conditions::spell_locks(&*self.puzzle, options)?;
        let claim = Claim::Count { count: solutions.to_string() };
        certify(self, options, claim, folder, &mut |_| {}).map(Some)
    }

    /// Fails before the work is done if a file in `folder` may be in the way of the certificate of
    /// a count, if `counting`, or else of a verdict. Gives the files that it would replace.
    pub fn check_proof_folder(
        &self,
        folder: &Path,
        counting: bool,
        budget: &Budget,
    ) -> Result<Vec<PathBuf>> {
        let puzzle = &*self.puzzle;
        // The answer is not known yet, and the names do not depend on its figure.
        let mut claims = vec![Claim::Unsolvable];
        if counting {
            claims = vec![Claim::Count { count: String::new() }];
        } else if puzzle.cost_unit().is_some() {
            claims.push(Claim::Optimal { cost: Cost::MAX });
        }
        let mut names = vec![MANIFEST];
        names.extend(claims.iter().flat_map(|claim| evidence_names(puzzle, claim)));
        let replaced = replaced_files(folder, &names, budget)?;
        Ok(replaced.iter().map(|name| folder.join(name)).collect())
    }
}

/// The files that [`write_evidence`] may write for a claim.
fn evidence_names(puzzle: &dyn AnyPuzzle, claim: &Claim) -> Vec<&'static str> {
    match claim {
        Claim::Optimal { cost: 0 } => vec![],
        Claim::Optimal { .. } => match puzzle.optimality() {
            Some(optimality) => vec![optimality.file_name(), CNF, DRAT],
            None => vec![CNF, DRAT],
        },
        Claim::Unsolvable if puzzle.cost_unit().is_some() => vec![CLOSED_SET],
        Claim::Unsolvable => vec![CNF, DRAT],
        Claim::Count { .. } => vec![SOLUTIONS, CNF, DRAT],
    }
}

fn certify(
    instance: &Instance,
    options: &Options,
    claim: Claim,
    folder: &Path,
    notify: &mut dyn FnMut(&str),
) -> Result<Certificate> {
    let (puzzle, budget) = (&*instance.puzzle, &options.budget);
    budget.phase("proving");
    replaced_files(folder, &[vec![MANIFEST], evidence_names(puzzle, &claim)].concat(), budget)?;
    if !options.conditions.is_empty() {
        replaced_files(folder, &[MANIFEST, CNF, DRAT], budget)?;
    }
    let mut drafts = Drafts::new(folder)?;
    let mut manifest = Manifest {
        format: FORMAT,
        puzzle: puzzle.kind().into(),
        rules: puzzle.rules(),
        conditions: options.conditions.texts().to_vec(),
        claim,
        basis: Basis::Rules,
        encoding: None,
        lines: None,
        files: Default::default(),
        text: puzzle.to_text(),
    };
    let proof = write_evidence(instance, options, &mut manifest, &mut drafts, notify)?;
    let certificate =
        Certificate::new(manifest.claim.in_words(&options.conditions), manifest.basis, proof);
    drafts.commit(manifest, budget)?;
    Ok(certificate)
}

/// Writes what the manifest's claim needs, and records in the manifest what that is.
fn write_evidence(
    instance: &Instance,
    options: &Options,
    manifest: &mut Manifest,
    drafts: &mut Drafts,
    notify: &mut dyn FnMut(&str),
) -> Result<Option<Proof>> {
    let (puzzle, budget) = (&*instance.puzzle, &options.budget);
    let mut listed = Vec::new();
    manifest.basis = match &manifest.claim {
        Claim::Optimal { cost: 0 } => return Ok(None),
        Claim::Unsolvable if puzzle.cost_unit().is_some() && options.conditions.is_empty() => {
            return closed_set::write(puzzle, drafts, budget).map(Some);
        }
        Claim::Unsolvable => Basis::Encoding,
        Claim::Optimal { .. } if !options.conditions.is_empty() => Basis::Encoding,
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
            listed = solutions::write(instance, options, drafts)?;
            let total: BigUint = listed.iter().map(Cube::count).sum();
            if total.to_string() != *count {
                return Err(Error::wrong(format!("the count is {count}, yet {total} are listed")));
            }
            manifest.lines = Some(listed.len() as u64);
            Basis::Encoding
        }
    };

    let question = manifest.claim.formula_to_refute(puzzle, &options.conditions, listed)?;
    let is_needed = manifest.basis == Basis::Encoding;
    match refutation::write(puzzle, options, &question, drafts.draft_folder()) {
        Ok(encoding) => manifest.encoding = Some(encoding),
        Err(too_large) if too_large.is_limit() && !is_needed && budget.check().is_ok() => {
            notify(&format!("the certificate needs no DRAT proof, and gets none: {too_large}"));
            return Ok(None);
        }
        Err(error) => return Err(error),
    }
    if is_needed {
        refutation::check_written(drafts.draft_folder(), budget)?;
    }
    drafts.keep(CNF);
    drafts.keep(DRAT);
    let (cnf, drat) = (drafts.final_path(CNF), drafts.final_path(DRAT));
    Ok(Some(Proof::Refutation { cnf, drat, bound: question.bound }))
}
