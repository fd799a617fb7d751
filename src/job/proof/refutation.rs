//! `refutation.cnf` and `refutation.drat`: an unsatisfiable formula with its proof.

use std::io::{self, Write};
use std::path::Path;

use super::folder::{CNF, DRAT, EncodingVersion};
use crate::checker::drat::{self, is_clause};
use crate::checker::lines::Lines;
use crate::job::Options;
use crate::job::export::Question;
use crate::os::{create_file, end_with_line};
use crate::puzzle::{AnyEncoding, AnyPuzzle};
use crate::sat::Formula;
use crate::{Budget, Error, Result};

/// Has the solver refute the question, and writes both files into a temporary `folder`.
pub(super) fn write(
    puzzle: &dyn AnyPuzzle,
    options: &Options,
    question: &Question,
    folder: &Path,
) -> Result<EncodingVersion> {
    let (sat, mut encoding) = (options.sat()?, options.encoder(puzzle)?);
    // The solver's copy comes first, since that is the one that may be refused as too large.
    let mut formula = sat.formula_with_proof(&folder.join(DRAT))?;
    question.encode(&mut *encoding, &mut formula)?;
    if formula.solve(&[])?.is_some() {
        return Err(Error::wrong("the formula that should be refuted has a model"));
    }
    drop(formula);
    // A solver that meets the conflict while loading may leave out the empty clause.
    end_with_line(&folder.join(DRAT), "0").map_err(|cause| Error::writing(DRAT, &cause))?;
    let mut cnf = create_file(&folder.join(CNF)).map_err(|cause| Error::writing(CNF, &cause))?;
    question.write(puzzle, &mut *encoding, options, &mut cnf)?;
    cnf.flush().map_err(|cause| Error::writing(CNF, &cause))?;
    Ok(EncodingVersion { name: options.encoding_name(puzzle).into(), version: encoding.version() })
}

/// Checks what [`write()`] has just written, and gives the number of its steps.
pub(super) fn check_written(folder: &Path, budget: &Budget) -> Result<u64> {
    drat::check(&folder.join(CNF), &folder.join(DRAT), budget).map_err(|error| {
        match error.is_limit() {
            true => error,
            false => Error::wrong(format!("the solver's proof fails: {}", error.message())),
        }
    })
}

/// Whether `encoding` gives the question exactly the clauses in the file `cnf`.
pub(super) fn builds(
    encoding: &mut AnyEncoding,
    question: &Question,
    cnf: &Path,
    budget: &Budget,
) -> Result<bool> {
    budget.phase("rebuilding the formula");
    Lines::check(cnf, budget, |lines| {
        let stored = lines.filter(|line| line.as_ref().map_or(true, |line| is_clause(line)));
        let mut comparison = Comparison { stored, differs: false };
        let built = question.encode(encoding, &mut Formula::writing(&mut comparison, budget));
        budget.check()?;
        if comparison.differs {
            return Ok(false);
        }
        built?;
        Ok(comparison.stored.next().is_none())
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
