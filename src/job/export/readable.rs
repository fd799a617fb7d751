//! An export for people.

use std::io::{self, BufWriter, Write};

use super::question::Question;
use super::request::Exported;
use crate::job::Options;
use crate::puzzle::AnyEncoding;
use crate::puzzle::AnyPuzzle;
use crate::sat::Formula;
use crate::sat::readable::{Outline, Transcript};
use crate::{Error, Result};

/// A formula with its names.
pub(super) struct Readable {
    pub outline: Outline,
    exported: Exported,
    pub transcript: Transcript,
}

impl Readable {
    /// Keeps the first `kept` clauses of each rule, of which the outline gets the first `shown`.
    pub fn new(
        question: &Question,
        encoding: &mut AnyEncoding,
        options: &Options,
        (kept, shown): (usize, usize),
    ) -> Result<Self> {
        options.budget.phase("naming the variables");
        let mut formula = Formula::transcribing(kept, &options.budget);
        let soft = question.encode_all(encoding, &mut formula)?;
        let mut transcript = formula.take_transcript();
        transcript.rule = "pay_the_cost";
        soft.iter().for_each(|&(lit, weight)| transcript.add(&[lit], Some(weight)));
        Ok(Self {
            outline: transcript.outline(&formula.families, question.bound, shown),
            exported: question.exported(&formula, &soft),
            transcript,
        })
    }

    pub fn write(
        self,
        puzzle: &dyn AnyPuzzle,
        question: &Question,
        options: &Options,
        out: &mut dyn Write,
    ) -> Result<Exported> {
        options.budget.phase("writing");
        let mut out = BufWriter::with_capacity(1 << 16, out);
        let mut write = || -> io::Result<()> {
            let encoding = options.encoding_name(puzzle);
            let puzzle = format!("{} {}", puzzle.kind(), puzzle.rules());
            let puzzle = puzzle.trim_end();
            let Exported { variables, clauses, .. } = self.exported;
            writeln!(
                out,
                "{puzzle}, {encoding} encoding: {variables} variables, {clauses} clauses"
            )?;
            writeln!(out, "{}", question.meaning().join(" "))?;
            self.outline.write_tables(&mut out)?;
            self.transcript.write(&mut out, &options.budget)?;
            out.flush()
        };
        write().map_err(|cause| {
            cause.downcast().unwrap_or_else(|cause| Error::writing("the formula", &cause))
        })?;
        Ok(self.exported)
    }
}
