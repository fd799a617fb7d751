//! An export for a solver.
//!
//! The encoder runs twice: once to measure the formula and learn its map, so that the header can
//! come first and be exact, and once to stream the clauses. Neither run keeps them.

use std::io::{BufWriter, Write};

use num_bigint::BigUint;

use super::question::Question;
use super::request::{ExportFormat, Exported};
use crate::job::Options;
use crate::puzzle::AnyEncoding;
use crate::puzzle::AnyPuzzle;
use crate::sat::Formula;
use crate::sat::dimacs::{self, Header};
use crate::{Cost, Error, Result};

const CAN_BE: &str = "The variables that say where a route or the water gets to mean \"can be\", \
    so a clause of your own on them may have no effect. In an export with a condition, they mean \
    just what their names say.";

impl Question {
    pub fn write(
        &self,
        puzzle: &dyn AnyPuzzle,
        encoding: &mut AnyEncoding,
        options: &Options,
        out: &mut dyn Write,
    ) -> Result<Exported> {
        let failed = |cause| Error::writing("the CNF", &cause);
        let mut out = BufWriter::with_capacity(1 << 16, out);
        options.budget.phase("measuring the formula");
        let mut measured = Formula::measuring(&options.budget);
        let soft = self.encode_all(encoding, &mut measured)?;
        let (size, exported) = (measured.size(), self.exported(&measured, &soft));
        // In the old format a hard clause outweighs all soft ones together.
        let hard_weight = soft.iter().map(|&(_, weight)| weight).sum::<Cost>() + 1;
        let mut header = Header {
            puzzle: puzzle.kind().to_owned(),
            rules: puzzle.rules(),
            encoding: options.encoding_name(puzzle).to_owned(),
            at_most_one: self.at_most_one,
            bound: self.bound,
            blocked: exported.blocked.as_ref().map(BigUint::to_string),
            text: puzzle.to_text(),
            conditions: self.conditions.texts().join("\n"),
            map: std::mem::take(&mut measured.map),
            weighted: self.format.is_weighted(),
            hard_weight: (self.format == ExportFormat::WcnfOld).then_some(hard_weight),
            variables: exported.variables,
            clauses: exported.clauses,
        };
        let projection = self.projection.map(|projection| (projection, &measured.choices[..]));
        header.write(&mut out, &self.notes(encoding, &measured), projection).map_err(failed)?;
        let prefix = header.clause_prefix();
        drop((header, measured));

        options.budget.phase("writing");
        let mut written = Formula::writing_with_prefix(&mut out, &prefix, &options.budget);
        if self.encode_all(encoding, &mut written)? != soft || written.size() != size {
            return Err(Error::wrong("the encoder gave two different formulas for one request"));
        }
        drop(written);
        dimacs::write_soft_clauses(&mut out, &soft).and_then(|()| out.flush()).map_err(failed)?;
        Ok(exported)
    }

    fn notes(&self, encoding: &AnyEncoding, formula: &Formula) -> Vec<String> {
        let mut notes = self.meaning();
        if formula.is_dual_horn() && self.format == ExportFormat::Cnf {
            notes.push("No clause has two negative literals, so unit propagation decides this formula: it tests a solver's handling of size, not its search.".into());
        }
        if encoding.is_loose() && !self.is_exact() && !self.is_pinned {
            notes.push(CAN_BE.into());
        }
        notes.push(
            "`puzzlesat decode THIS_FILE SOLVER_OUTPUT` turns a model into a solution.".into(),
        );
        let families = formula.families.iter().filter(|family| family.variables > 0);
        notes.extend(families.map(|family| {
            format!("{}, {} variables: {}", family.signature, family.variables, family.meaning)
        }));
        notes
    }
}
