//! From a request to a file or an outline.

use std::io::Write;

use super::question::Question;
use super::readable::Readable;
use super::request::{Export, Exported};
use crate::job::{Instance, Options, conditions};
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
        let mut encoding = match what.projection {
            Some(_) => options.exact_encoder(puzzle)?,
            None => options.encoder(puzzle)?,
        };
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
        options.budget.begin("encoding");
        let options = &conditions::spell_locks(&*self.puzzle, options)?;
        let mut encoding = options.encoder(&*self.puzzle)?;
        let question = Question::new(self, options, what)?;
        let first = (most_per_group, most_per_group);
        Ok(Readable::new(&question, &mut *encoding, options, first)?.outline)
    }
}
