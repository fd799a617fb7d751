//! Checking a certificate: which of the checker's checks a claim needs, and on which files.

use std::path::Path;

use num_bigint::BigUint;

use super::claim::{Basis, Certificate, Claim, Proof};
use super::folder::{CNF, DRAT, MANIFEST, Manifest, SOLUTIONS};
use super::{closed_set, refutation};
use crate::checker::lines::Lines;
use crate::checker::{cubes, drat};
use crate::job::export::Question;
use crate::job::instance::choices_of;
use crate::job::{Cnf, Instance, Options, conditions};
use crate::os::{Entry, Folder, open_file};
use crate::puzzle::{AnyPuzzle, SharedPuzzle, unsupported};
use crate::{Cost, Cube, Error, ErrorKind, Result, Rules, Source};

/// How a claim was established.
pub(in crate::job) struct Finding {
    pub basis: Basis,
    /// What was checked, as a phrase.
    pub evidence: String,
    proof: Option<Proof>,
}

impl Instance {
    /// Checks the claim that the certificate in `folder` itself makes about this puzzle, without a
    /// result. For a cost that is only a lower bound, since it takes a solution to show that the
    /// cost can be met: [`StoredResult::verify`](crate::StoredResult::verify) checks both.
    pub fn check_certificate(&self, folder: &Path, options: &Options) -> Result<Certificate> {
        let manifest = Manifest::read(folder, &options.budget)?;
        let manifest = manifest.ok_or_else(|| no_manifest(folder))?;
        let (puzzle, claim) = (&*self.puzzle, &manifest.claim);
        let conditions = conditions::recorded(puzzle, &manifest.conditions)?;
        let options = &options.clone().conditions(conditions);
        let finding = Check { puzzle, claim, folder, manifest: Some(&manifest), options }.run()?;
        Ok(Certificate::new(claim.in_words(&options.conditions), finding.basis, finding.proof))
    }
}

/// Fails unless the certificate in `folder` establishes a result's `claim`, under the conditions
/// of `options`.
pub(in crate::job) fn check(
    puzzle: &dyn AnyPuzzle,
    claim: &Claim,
    folder: &Path,
    options: &Options,
) -> Result<Finding> {
    let manifest = Manifest::read(folder, &options.budget)?;
    let certified = match &manifest {
        Some(manifest) => &manifest.claim,
        None if claim.is_same_as(&Claim::Unsolvable) => &Claim::Unsolvable,
        None if matches!(claim, Claim::Count { .. }) => return Err(no_manifest(folder)),
        None => claim,
    };
    let check = Check { puzzle, claim: certified, folder, manifest: manifest.as_ref(), options };
    if manifest.as_ref().map_or(&[][..], |it| &it.conditions) != options.conditions.texts() {
        check.require_manifest_about_puzzle()?;
        let folder = folder.display();
        return Err(Error::wrong(format!(
            "the result was found under locks or conditions other than those of the certificate in {folder}"
        )));
    }
    if !certified.is_same_as(claim) {
        // Another puzzle is the likelier cause, and the more useful one to name.
        check.require_manifest_about_puzzle()?;
        let manifest = folder.join(MANIFEST);
        return Err(Error::wrong(format!(
            "the result claims that {claim}, but {} that {certified}",
            manifest.display()
        )));
    }
    check.run()
}

fn no_manifest(folder: &Path) -> Error {
    Error::input(format!("{} has no {MANIFEST}, which this check needs", folder.display()))
}

/// The check of one certificate.
struct Check<'a> {
    puzzle: &'a dyn AnyPuzzle,
    claim: &'a Claim,
    folder: &'a Path,
    /// Format 1 has none.
    manifest: Option<&'a Manifest>,
    /// Their conditions are those of the claim.
    options: &'a Options,
}

impl Check<'_> {
    fn run(&self) -> Result<Finding> {
        self.require_manifest_about_puzzle()?;
        match (self.claim, self.manifest) {
            (Claim::Optimal { cost: 0 }, _) => Ok(Finding {
                basis: Basis::Rules,
                evidence: "no move has a negative cost".into(),
                proof: None,
            }),
            (Claim::Optimal { cost }, Some(manifest)) if manifest.basis == Basis::Rules => {
                self.optimum_by_the_rules(*cost, manifest)
            }
            (Claim::Unsolvable, _)
                if self.puzzle.cost_unit().is_some() && self.options.conditions.is_empty() =>
            {
                self.closed_set()
            }
            (Claim::Count { count }, _) => self.count(count),
            (Claim::Optimal { .. } | Claim::Unsolvable, _) => self.refutation(Vec::new()),
        }
    }

    fn closed_set(&self) -> Result<Finding> {
        let (path, states) = closed_set::check(self.puzzle, self.folder, &self.options.budget)?;
        let evidence = format!(
            "a set of states, {states} in all, holds the start, is closed under every move and lacks the goal"
        );
        let proof = Some(Proof::ClosedSet { path, states });
        Ok(Finding { basis: Basis::Rules, evidence, proof })
    }

    fn optimum_by_the_rules(&self, cost: Cost, manifest: &Manifest) -> Result<Finding> {
        let (folder, budget) = (self.folder, &self.options.budget);
        let no_check = || unsupported(self.puzzle.kind(), "certificate by the rules");
        let optimality = self.puzzle.optimality().ok_or_else(no_check)?;
        let name = optimality.file_name();
        self.check_lines(name, |lines| optimality.check(cost, lines, budget))?;

        // The refutation is only for other checkers and may be deleted, but damage is reported.
        let is_there = |name: &str| {
            manifest.files.contains_key(name)
                && !matches!(Entry::at(&folder.join(name)), Ok(Entry::Absent))
        };
        let mut proof = None;
        if is_there(CNF) && is_there(DRAT) {
            let question =
                self.claim.formula_to_refute(self.puzzle, &self.options.conditions, Vec::new())?;
            if !manifest.matches(folder, CNF, budget)? || !manifest.matches(folder, DRAT, budget)? {
                self.stored_encoding(&question)?;
                self.check_stored_steps()?;
            }
            proof = Some(self.stored_proof(&question));
        }
        let evidence = format!("{name} holds for every move of the rules");
        Ok(Finding { basis: Basis::Rules, evidence, proof })
    }

    fn count(&self, count: &str) -> Result<Finding> {
        let (choices, budget) = (choices_of(self.puzzle)?, &self.options.budget);
        let listed = self.check_lines(SOLUTIONS, |lines| {
            cubes::check(self.puzzle, &*choices, &self.options.conditions, lines, budget)
        })?;
        let total: BigUint = listed.iter().map(Cube::count).sum();
        if total.to_string() != count {
            return Err(Error::wrong(format!("{SOLUTIONS} lists {total} solutions, not {count}")));
        }
        let finding = self.refutation(listed)?;
        let evidence =
            format!("{SOLUTIONS} lists {total}, and with those blocked, {}", finding.evidence);
        Ok(Finding { evidence, ..finding })
    }

    /// Runs `check` on a file that must have as many lines as the manifest says.
    fn check_lines<T>(&self, name: &str, check: impl FnOnce(&mut Lines) -> Result<T>) -> Result<T> {
        Lines::check(&self.folder.join(name), &self.options.budget, |lines| {
            let checked = check(lines)?;
            match self.manifest.and_then(|manifest| manifest.lines) {
                Some(written) if written != lines.read => {
                    Err(Error::wrong(format!("it has {} of its {written} lines", lines.read)))
                }
                _ => Ok(checked),
            }
        })
    }

    /// A stored proof shows the claim only if this release builds its very formula. Otherwise
    /// nothing ties it to the puzzle, and today's formula has to be refuted.
    fn refutation(&self, listed: Vec<Cube>) -> Result<Finding> {
        let (cnf, budget) = (self.folder.join(CNF), &self.options.budget);
        let question =
            self.claim.formula_to_refute(self.puzzle, &self.options.conditions, listed)?;
        let default = Options::default()
            .solver(self.options.solver.clone())
            .budget(budget.clone())
            .conditions(question.conditions.clone());
        let stored = default.clone().encoding(&self.stored_encoding(&question)?);
        let (options, is_rebuilt) = match stored.encoder(self.puzzle) {
            Ok(mut encoding) => {
                let is_rebuilt = refutation::builds(&mut *encoding, &question, &cnf, budget)?;
                if !is_rebuilt {
                    self.require_cause_to_differ(encoding.version())?;
                }
                (&stored, is_rebuilt)
            }
            Err(limit) if limit.is_limit() => return Err(limit),
            Err(_) => (&default, false),
        };
        let steps = self.check_stored_steps()?;
        let evidence = match is_rebuilt {
            true => format!(
                "{DRAT} refutes the formula rebuilt from the puzzle; its steps, {steps} in all, each follow"
            ),
            false => self.refute_afresh(&question, options)?,
        };
        Ok(Finding { basis: Basis::Encoding, evidence, proof: Some(self.stored_proof(&question)) })
    }

    /// A CNF that was changed after this version of its encoding wrote it is damaged, not old.
    fn require_cause_to_differ(&self, version: u32) -> Result<()> {
        if let Some(manifest) = self.manifest
            && manifest.encoding.as_ref().is_some_and(|stored| stored.version == version)
            && !manifest.matches(self.folder, CNF, &self.options.budget)?
        {
            let cnf = self.folder.join(CNF);
            return Err(Error::wrong(format!(
                "{} is not this puzzle's formula, or is cut short",
                cnf.display()
            )));
        }
        Ok(())
    }

    /// Has the solver refute today's formula, checks its proof, and says so.
    fn refute_afresh(&self, question: &Question, options: &Options) -> Result<String> {
        let why = format!("this release does not build the formula in {CNF}");
        let scratch = Folder::create()?;
        let refuted = refutation::write(self.puzzle, options, question, scratch.path())
            .and_then(|_| refutation::check_written(scratch.path(), &options.budget));
        let steps =
            refuted.map_err(|error| error.context(format_args!("{why}; on refuting its own")))?;
        let (solver, encoding) =
            (options.solver.proof_writer(), options.encoding_name(self.puzzle));
        Ok(format!(
            "a fresh proof by {solver} refutes the puzzle's \"{encoding}\" formula, as {why}; its steps, {steps} in all, each follow"
        ))
    }

    fn check_stored_steps(&self) -> Result<u64> {
        drat::check(&self.folder.join(CNF), &self.folder.join(DRAT), &self.options.budget)
    }

    fn stored_proof(&self, question: &Question) -> Proof {
        let (cnf, drat) = (self.folder.join(CNF), self.folder.join(DRAT));
        Proof::Refutation { cnf, drat, bound: question.bound }
    }

    /// The name of the stored CNF's encoding. Only format 1 needs the CNF to have a header.
    fn stored_encoding(&self, question: &Question) -> Result<String> {
        match (self.manifest, self.encoding_in_header(question)) {
            (None, name) => name,
            (_, Err(error)) if error.kind() == ErrorKind::Wrong => Err(error),
            (Some(Manifest { encoding: Some(encoding), .. }), _) => Ok(encoding.name.clone()),
            _ => Err(Error::wrong(format!("{MANIFEST} names no encoding for {CNF}"))),
        }
    }

    /// Fails if the CNF's header says that it is about another puzzle or question.
    fn encoding_in_header(&self, question: &Question) -> Result<String> {
        let cnf = self.folder.join(CNF);
        let file = open_file(&cnf).map_err(|cause| Error::reading(cnf.display(), &cause))?;
        let header = Cnf::read(&cnf.display().to_string(), file)?.header;
        self.require_about_puzzle(CNF, &header.puzzle, &header.rules, &header.text)?;
        if header.bound != question.bound
            || header.blocked.is_some() != question.blocked.is_some()
            || !header.conditions.lines().eq(question.conditions.texts())
        {
            return Err(Error::wrong(format!("{} is about another cost or claim", cnf.display())));
        }
        Ok(header.encoding)
    }

    fn require_manifest_about_puzzle(&self) -> Result<()> {
        let Some(manifest) = self.manifest else { return Ok(()) };
        self.require_about_puzzle(MANIFEST, &manifest.puzzle, &manifest.rules, &manifest.text)
    }

    /// Fails unless what the file `name` records is our puzzle.
    fn require_about_puzzle(
        &self,
        name: &str,
        kind: &str,
        rules: &Rules,
        text: &str,
    ) -> Result<()> {
        let puzzle = self.puzzle;
        // Another release may write the same puzzle as another text.
        let is_same = |other: SharedPuzzle| match (other.to_json(), puzzle.to_json()) {
            (Some(other), Some(own)) => other == own,
            _ => other.to_text() == puzzle.to_text(),
        };
        if kind == puzzle.kind()
            && rules.as_stored() == puzzle.rules().as_stored()
            && (text == puzzle.to_text()
                || puzzle.parse_another(&Source::new("", text), rules).is_ok_and(is_same))
        {
            return Ok(());
        }
        let path = self.folder.join(name);
        Err(Error::wrong(format!("{} is about another puzzle or other rules", path.display())))
    }
}
