//! From a request to a file or an outline.

use std::io::Write;

use super::question::Question;
use super::readable::Readable;
use super::request::{Export, Exported};
use crate::job::{Instance, Options, conditions};
use crate::puzzle::{AnyEncoding, EncodingKind};
use crate::sat::readable::Outline;
use crate::{Error, Result};

impl Instance {
    /// Streams a self-contained CNF or WCNF. The same request always gives the same bytes.
    ///
    /// ```
    /// # use puzzlesat::{Cnf, Export, Instance, Options, Rules, Source, Status};
    /// let map = Instance::read(&Source::new("map", "12\n34\n"), &Rules::new())?;
    /// let (mut twin, mut file) = (Export::default(), Vec::new());
    /// twin.twin = true;
    /// assert_eq!(map.export(&Options::default(), twin, &mut file)?.bound, Some(5));
    ///
    /// let mut cnf = Cnf::read("twin.cnf", &file[..])?;
    /// let report = cnf.instance()?.decode(&mut cnf, "output", "s UNSATISFIABLE\n".as_bytes())?;
    /// assert_eq!(report.status, Status::OverBound);
    /// # Ok::<(), puzzlesat::Error>(())
    /// ```
    pub fn export(&self, options: &Options, what: Export, mut out: impl Write) -> Result<Exported> {
        if what.readable && what.projection.is_some() {
            return Err(Error::input("`projection` is for model counters; leave out `readable`"));
        }
        options.budget.begin("encoding");
        let puzzle = &*self.puzzle;
        let options = &conditions::spell_locks(puzzle, options)?;
        let mut encoding = self.encoder_for(options, what)?;
        let question = Question::new(self, options, what)?;
        if !what.readable {
            return question.write(puzzle, &mut *encoding, options, &mut out);
        }
        let readable = Readable::new(&question, &mut *encoding, options, (usize::MAX, 0))?;
        readable.write(puzzle, &question, options, &mut out)
    }

    /// The families and rules of the formula that [`export`](Self::export) would write, with the
    /// first `most_per_group` clauses of each rule in readable form.
    pub fn outline(
        &self,
        options: &Options,
        what: Export,
        most_per_group: usize,
    ) -> Result<Outline> {
        Ok(self.readable(options, what, most_per_group)?.outline)
    }

    /// The name of each variable of that formula, with the literal that is true when it holds.
    pub fn variable_names(&self, options: &Options, what: Export) -> Result<Vec<(String, i32)>> {
        let readable = self.readable(options, what, 0)?;
        Ok(readable.transcript.variable_names().map(|(name, lit)| (name.into(), lit)).collect())
    }

    fn encoder_for(&self, options: &Options, what: Export) -> Result<Box<AnyEncoding<'_>>> {
        // The variables of a textbook encoding mean what they say as it is.
        let is_textbook = options.encoding_name(&*self.puzzle) == EncodingKind::Textbook.name();
        if what.exact && !is_textbook || what.projection.is_some() {
            return options.exact_encoder(&*self.puzzle);
        }
        options.encoder(&*self.puzzle)
    }

    fn readable(&self, options: &Options, what: Export, most_per_group: usize) -> Result<Readable> {
        options.budget.begin("encoding");
        let options = &conditions::spell_locks(&*self.puzzle, options)?;
        let mut encoding = self.encoder_for(options, what)?;
        let question = Question::new(self, options, what)?;
        Readable::new(&question, &mut *encoding, options, (most_per_group, most_per_group))
    }
}
