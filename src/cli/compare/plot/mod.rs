//! A comparison's times as an SVG picture.

mod by_file;
mod by_size;
mod parts;

use std::path::Path;

use clap::ValueEnum;
use puzzlesat::Result;
use puzzlesat::compare::{Contender, Row};
use puzzlesat::os::{PendingFile, check_picture};

use crate::cli::console;

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum By {
    /// A line for each file
    #[default]
    File,
    /// Time against the puzzles' size, a curve for each method
    Size,
}

/// A plot still to be drawn, whose file is already open, so that it fails before the runs do.
pub struct Plot {
    by: By,
    /// Absent for standard output.
    file: Option<PendingFile>,
}

impl Plot {
    pub fn prepare(path: &Path, by: By, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        check_picture(path, inputs)?;
        let file = (!console::is_standard_stream(path)).then(|| PendingFile::create(path));
        Ok(Self { by, file: file.transpose()? })
    }

    pub fn draw(self, rows: &[Row], contenders: &[Contender]) -> Result<()> {
        let legend = parts::Legend(contenders);
        let picture = match self.by {
            By::File => by_file::draw(rows, legend),
            By::Size => by_size::draw(rows, legend),
        };
        let text = format!("{picture}\n");
        self.file.map_or_else(|| console::print(&text), |file| file.commit_text(&text))
    }
}
