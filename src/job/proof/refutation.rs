//! `refutation.cnf` and `refutation.drat`: an unsatisfiable formula with its proof.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::folder::{CNF, DRAT, Drafts};
use super::manifest::EncodingRelease;
use crate::checker::drat::{Refutation, is_clause};
use crate::checker::lines::{Lines, number};
use crate::job::Options;
use crate::job::export::Question;
use crate::os::scratch::PendingFile;
use crate::puzzle::AnyPuzzle;
use crate::sat::Formula;
use crate::{Budget, Error, Result};

/// Has the solver refute the question. With `checks`, its proof is checked before it is kept.
pub(super) fn write(
    puzzle: &dyn AnyPuzzle,
    options: &Options,
    question: &Question,
    drafts: &mut Drafts,
    checks: bool,
) -> Result<EncodingRelease> {
    let mut cnf = PendingFile::create(&drafts.path(CNF))?;
    let drat = PendingFile::create(&drafts.path(DRAT))?;
    let (sat, mut encoding) = (options.sat()?, options.encoder(puzzle)?);
    // The solver's copy comes first, since that is the one that may be refused as too large.
    let mut formula = sat.formula_with_proof(drat.draft_path())?;
    question.encode(&mut *encoding, &mut formula)?;
    if formula.solve(&[])?.is_some() {
        return Err(Error::wrong("the formula that should be refuted has a model"));
    }
    drop(formula);
    end_with_empty_clause(drat.draft_path())
        .map_err(|cause| Error::writing(drafts.path(DRAT).display(), &cause))?;
    question.write(puzzle, &mut *encoding, options, &mut cnf)?;
    if checks {
        let checked = check_steps(cnf.draft_path(), drat.draft_path(), &options.budget);
        checked.map_err(|error| match error.is_limit() {
            true => error,
            false => Error::wrong(format!("the solver's proof fails: {}", error.message())),
        })?;
    }
    drafts.keep(CNF, cnf);
    drafts.keep(DRAT, drat);
    Ok(EncodingRelease { name: options.encoding_name(puzzle).into(), version: encoding.version() })
}

/// A solver that meets the conflict while loading may write nothing, and checkers want the claim.
fn end_with_empty_clause(path: &Path) -> io::Result<()> {
    let mut file = File::options().read(true).append(true).open(path)?;
    let mut ending = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(3)))?;
    file.read_to_end(&mut ending)?;
    if ending == b"0\n" || ending == b"\n0\n" { Ok(()) } else { file.write_all(b"0\n") }
}

/// Checks that the proof refutes the CNF, whatever that is about. Gives the number of steps.
pub(super) fn check_steps(cnf: &Path, drat: &Path, budget: &Budget) -> Result<u64> {
    budget.phase("checking the proof");
    let refutation = Lines::check(cnf, budget, |lines| {
        let (mut refutation, mut missing) = (None, 0);
        for line in lines {
            let line = line?;
            if let Some(counts) = line.strip_prefix("p cnf ").filter(|_| refutation.is_none()) {
                let (variables, clauses) = counts.trim().split_once(' ').unwrap_or_default();
                (refutation, missing) =
                    (Some(Refutation::new(number(variables)?)), number(clauses)?);
            } else if is_clause(&line) {
                let no_header = || Error::input("expected `p cnf VARIABLES CLAUSES`");
                refutation.as_mut().ok_or_else(no_header)?.assume(&line, budget)?;
                missing -= 1i64;
            }
        }
        refutation.filter(|_| missing == 0).ok_or_else(|| {
            Error::wrong("it is cut short, or has other clauses than its `p cnf` line counts")
        })
    })?;
    Lines::check(drat, budget, |lines| refutation.check(lines, budget))
}

/// How a stored CNF stands to the formula that this release builds.
pub(super) enum Rebuilt {
    Same,
    /// The encoding, at this version, gives other clauses.
    Differs(u32),
    NoSuchEncoding,
}

/// Builds the question's formula in the encoding `name` again, and compares it clause by clause.
pub(super) fn rebuild(
    puzzle: &dyn AnyPuzzle,
    (name, question): (&str, &Question),
    cnf: &Path,
    budget: &Budget,
) -> Result<Rebuilt> {
    budget.phase("rebuilding the formula");
    let mut encoding =
        match Options::default().encoding(name).budget(budget.clone()).encoder(puzzle) {
            Err(error) if !error.is_limit() => return Ok(Rebuilt::NoSuchEncoding),
            encoding => encoding?,
        };
    Lines::check(cnf, budget, |lines| {
        let stored = lines.filter(|line| line.as_ref().map_or(true, |line| is_clause(line)));
        // Format 1 has an empty clause where two units that contradict each other are written now.
        let stored = stored.flat_map(|line| match line {
            Ok(line) if line.trim() == "0" => [Some(Ok("1 0".into())), Some(Ok("-1 0".into()))],
            line => [Some(line), None],
        });
        let stored = stored.flatten();
        let mut comparison = Comparison { stored, differs: false };
        let built = question.encode(&mut *encoding, &mut Formula::writing(&mut comparison, budget));
        budget.check()?;
        if comparison.differs || built.map(|()| comparison.stored.next())?.is_some() {
            return Ok(Rebuilt::Differs(encoding.version()));
        }
        Ok(Rebuilt::Same)
    })
}

/// Takes a formula's lines, and fails at the first that is not the next stored one.
struct Comparison<I> {
    stored: I,
    differs: bool,
}

impl<I: Iterator<Item = Result<String>>> Write for Comparison<I> {
    fn write(&mut self, built: &[u8]) -> io::Result<usize> {
        for line in built.split_inclusive(|&byte| byte == b'\n') {
            let stored = self.stored.next().and_then(Result::ok);
            self.differs |= stored.is_none_or(|it| it.trim().as_bytes() != line.trim_ascii());
        }
        if self.differs { Err(io::ErrorKind::InvalidData.into()) } else { Ok(built.len()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
