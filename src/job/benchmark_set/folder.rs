//! A folder of CNFs, and the table that lists them.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::Result;
use crate::job::{Export, Instance, Options};
use crate::os::{self, PendingFile};

const COLUMNS: &str = "file\texpected\tpuzzle\tsize\tseed\tencoding\tbound\tvariables\tclauses";

/// What a solver must say of a CNF.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Answer {
    Satisfiable,
    Unsatisfiable,
}

impl Answer {
    pub const BOTH: [Self; 2] = [Self::Satisfiable, Self::Unsatisfiable];
}

/// One CNF of a puzzle.
pub(super) struct Entry<'a> {
    /// What tells it from the others of its kind in the file's name.
    pub label: &'a str,
    pub size: &'a str,
    pub seed: u64,
    pub answer: Answer,
    pub twin: bool,
    /// The cells of the table's further columns.
    pub more: &'a [&'a str],
}

pub(super) struct Folder<'a> {
    path: &'a Path,
    table: String,
    cnfs: Vec<PathBuf>,
}

impl<'a> Folder<'a> {
    pub fn create(path: &'a Path, more_columns: &[&str]) -> Result<Self> {
        os::create_folder(path)?;
        Ok(Self { path, table: row(COLUMNS, more_columns), cnfs: Vec::new() })
    }

    pub fn add(&mut self, instance: &Instance, options: &Options, entry: &Entry) -> Result<()> {
        let Entry { label, size, seed, answer, twin, more } = *entry;
        let (ending, expected) = match answer {
            Answer::Satisfiable => ("sat", "SATISFIABLE"),
            Answer::Unsatisfiable => ("unsat", "UNSATISFIABLE"),
        };
        let kind = instance.kind();
        let name = format!("{kind}-{label}-s{seed}-{ending}.cnf");
        let path = self.path.join(&name);
        let mut file = PendingFile::create(&path)?;
        let cnf = instance.export(
            options,
            Export { twin, is_pinned: true, ..Export::default() },
            &mut file,
        )?;
        file.commit()?;
        self.cnfs.push(path);

        let encoding = options.encoding.as_deref().unwrap_or_default();
        let bound = cnf.bound.map(|bound| bound.to_string()).unwrap_or_default();
        let cells = format!(
            "{name}\t{expected}\t{kind}\t{size}\t{seed}\t{encoding}\t{bound}\t{}\t{}",
            cnf.variables, cnf.clauses
        );
        self.table += &row(&cells, more);
        Ok(())
    }

    /// Writes the table under that name, and gives the paths of the CNFs.
    pub fn finish(self, table: &str) -> Result<Vec<PathBuf>> {
        PendingFile::create(&self.path.join(table))?.commit_text(&self.table)?;
        Ok(self.cnfs)
    }
}

fn row(cells: &str, more: &[&str]) -> String {
    [cells].iter().chain(more).join("\t") + "\n"
}
