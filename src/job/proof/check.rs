//! Checking a certificate: which of the checker's checks a claim needs, and on which files.

use std::fs::File;
use std::path::Path;

use num_bigint::BigUint;

use super::claim::{Basis, Claim, Proof};
use super::closed_set;
use super::folder::{CNF, DRAT, MANIFEST, SOLUTIONS, fingerprint};
use super::manifest::{Manifest, require_about};
use super::refutation::{Rebuilt, check_steps, rebuild};
use crate::checker::cubes;
use crate::checker::lines::Lines;
use crate::job::Cnf;
use crate::job::export::Question;
use crate::job::instance::choices_of;
use crate::puzzle::{AnyPuzzle, unsupported};
use crate::{Budget, Cost, Cube, Error, ErrorKind, Result};

/// What checking a certificate came to, unless it failed.
pub(in crate::job) struct Finding {
    /// What the claim rests on; or else why a sound proof cannot be tied to the puzzle.
    pub basis: Result<Basis, String>,
    /// What was checked, as a phrase.
    pub evidence: String,
    pub proof: Option<Proof>,
}

impl crate::job::Instance {
    /// Checks the certificate in `folder`, and gives the part that other programs can check.
    pub fn verify_proof(
        &self,
        report: &crate::job::Report,
        folder: &Path,
        budget: &Budget,
    ) -> Result<Option<Proof>> {
        let Some(claim) = Claim::of(report, report.cost) else { return Ok(None) };
        Ok(check(&*self.puzzle, &claim, folder, budget)?.proof)
    }
}

pub(in crate::job) fn check(
    puzzle: &dyn AnyPuzzle,
    claim: &Claim,
    folder: &Path,
    budget: &Budget,
) -> Result<Finding> {
    let manifest = Manifest::read(folder, budget)?;
    if let Some(manifest) = &manifest {
        let path = folder.join(MANIFEST);
        require_about(puzzle, &path, (&manifest.puzzle, &manifest.rules, &manifest.text))?;
        if manifest.claim != *claim {
            let (name, other) = (path.display(), &manifest.claim);
            return Err(Error::wrong(format!(
                "the result claims that {claim}, but {name} that {other}"
            )));
        }
    }
    let certificate = Folder { puzzle, claim, folder, manifest: manifest.as_ref(), budget };
    let by_rules = manifest.as_ref().is_some_and(|manifest| manifest.basis == Basis::Rules);
    match claim {
        Claim::Optimal { cost: 0 } => Ok(Finding {
            basis: Ok(Basis::Rules),
            evidence: "no move has a negative cost".into(),
            proof: None,
        }),
        Claim::Optimal { cost } if by_rules => certificate.optimum(*cost),
        Claim::Unsolvable if puzzle.cost_unit().is_some() => certificate.closed_set(),
        Claim::Count { count } => certificate.count(count),
        Claim::Optimal { .. } | Claim::Unsolvable => certificate.refutation(None),
    }
}

/// A certificate that says that it is for this claim about this puzzle.
struct Folder<'a> {
    puzzle: &'a dyn AnyPuzzle,
    claim: &'a Claim,
    folder: &'a Path,
    manifest: Option<&'a Manifest>,
    budget: &'a Budget,
}

impl Folder<'_> {
    fn closed_set(&self) -> Result<Finding> {
        let (path, states) = closed_set::check(self.puzzle, self.folder, self.budget)?;
        let evidence = format!(
            "a set of states, {states} in all, holds the start, is closed under every move and lacks the goal"
        );
        Ok(Finding {
            basis: Ok(Basis::Rules),
            evidence,
            proof: Some(Proof::ClosedSet { path, states }),
        })
    }

    fn optimum(&self, cost: Cost) -> Result<Finding> {
        let no_check = || unsupported(self.puzzle.kind(), "certificate by the rules");
        let optimality = self.puzzle.optimality().ok_or_else(no_check)?;
        let name = optimality.file_name();
        self.lines(name, |lines| optimality.check(cost, lines, self.budget))?;
        // The refutation is for other checkers, but a damaged one must not pass unremarked.
        let present = [CNF, DRAT].iter().all(|name| self.folder.join(name).exists());
        let is_as_written = |name: &str| -> Result<bool> {
            let written = self.manifest.and_then(|manifest| manifest.files.get(name));
            Ok(written == Some(&fingerprint(&self.folder.join(name), self.budget)?))
        };
        if present && !(is_as_written(CNF)? && is_as_written(DRAT)?) {
            self.refutation(None)?;
        }
        let evidence = format!("{name} holds for every move of the rules");
        Ok(Finding { basis: Ok(Basis::Rules), evidence, proof: present.then(|| self.drat_proof()) })
    }

    fn count(&self, count: &str) -> Result<Finding> {
        if self.manifest.is_none() {
            let folder = self.folder.display();
            return Err(Error::input(format!(
                "{folder} has no {MANIFEST}; `count --proof` writes one"
            )));
        }
        let choices = choices_of(self.puzzle)?;
        let cubes = self
            .lines(SOLUTIONS, |lines| cubes::check(self.puzzle, &*choices, lines, self.budget))?;
        let listed: BigUint = cubes.iter().map(Cube::count).sum();
        if listed.to_string() != count {
            return Err(Error::wrong(format!("{SOLUTIONS} lists {listed} solutions, not {count}")));
        }
        let finding = self.refutation(Some(cubes))?;
        let evidence =
            format!("{SOLUTIONS} lists that many, and with those blocked, {}", finding.evidence);
        Ok(Finding { evidence, ..finding })
    }

    /// Runs `check` on a file that must have as many lines as the manifest says.
    fn lines<T>(&self, name: &str, check: impl FnOnce(&mut Lines) -> Result<T>) -> Result<T> {
        Lines::check(&self.folder.join(name), self.budget, |lines| {
            let checked = check(lines)?;
            match self.manifest.and_then(|manifest| manifest.lines) {
                Some(written) if written != lines.read => {
                    Err(Error::wrong(format!("it has {} of its {written} lines", lines.read)))
                }
                _ => Ok(checked),
            }
        })
    }

    fn drat_proof(&self) -> Proof {
        let (cnf, drat) = (self.folder.join(CNF), self.folder.join(DRAT));
        Proof::Refutation { cnf, drat, bound: self.claim.refuted_bound() }
    }

    fn refutation(&self, blocked: Option<Vec<Cube>>) -> Result<Finding> {
        let (cnf, drat) = (self.folder.join(CNF), self.folder.join(DRAT));
        let encoding_in_header = self.header(&cnf, blocked.is_some());
        let (name, version) = match (self.manifest, encoding_in_header) {
            (None, name) => (name?, None),
            (_, Err(error)) if error.kind() == ErrorKind::Wrong => return Err(error),
            (Some(Manifest { encoding: Some(encoding), .. }), _) => {
                (encoding.name.clone(), Some(encoding.version))
            }
            _ => return Err(Error::wrong(format!("{MANIFEST} names no encoding for {CNF}"))),
        };
        let question =
            Question { bound: self.claim.refuted_bound(), blocked, ..Question::default() };
        let basis = match rebuild(self.puzzle, (&name, &question), &cnf, self.budget)? {
            Rebuilt::Same => Ok(Basis::Encoding),
            Rebuilt::Differs(own) if version == Some(own) => {
                let cnf = cnf.display();
                return Err(Error::wrong(format!(
                    "{cnf} is not this puzzle's formula, or is cut short"
                )));
            }
            Rebuilt::Differs(_) | Rebuilt::NoSuchEncoding => Err(format!(
                "this release's \"{name}\" encoding does not build the formula in {CNF}, so nothing ties it to the puzzle; --proof writes a new certificate"
            )),
        };
        let steps = check_steps(&cnf, &drat, self.budget)?;
        let formula = if basis.is_ok() { "the formula rebuilt from the puzzle" } else { CNF };
        let evidence = format!("{DRAT} refutes {formula}; its steps, {steps} in all, each follow");
        Ok(Finding { basis, evidence, proof: Some(self.drat_proof()) })
    }

    /// Checks what the CNF's header says that it is about, and gives its encoding. In format 1
    /// nothing else says so.
    fn header(&self, cnf: &Path, blocks: bool) -> Result<String> {
        let file = File::open(cnf).map_err(|cause| Error::reading(cnf.display(), &cause))?;
        let header = Cnf::read(&cnf.display().to_string(), file)?.header;
        require_about(self.puzzle, cnf, (&header.puzzle, &header.rules, &header.text))?;
        if header.bound != self.claim.refuted_bound() || header.blocked.is_some() != blocks {
            return Err(Error::wrong(format!("{} is about another cost or claim", cnf.display())));
        }
        Ok(header.encoding)
    }
}
