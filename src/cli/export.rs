//! `puzzlesat export`

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use flate2::Compression;
use flate2::write::GzEncoder;
use lzma_rust2::{XzOptions, XzWriter};
use puzzlesat::os::{PendingFile, check_output};
use puzzlesat::request::{Context, Event};
use puzzlesat::{Cost, Error, ExportFormat, Exported, Projection, Result};

use super::Exit;
use super::arguments::{Input, Limits, Method, Where};
use super::console::stdout::WholeLines;
use super::console::{self, grouped};
use super::supervisor::Supervisor;

#[derive(Clone, Copy, ValueEnum)]
enum ProjectionLine {
    /// `c p show`, for model counters
    Show,
    /// `c ind`, for older CryptoMiniSat
    Ind,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// DIMACS, for a SAT solver
    Cnf,
    /// For a MaxSAT solver, as in the MaxSAT Evaluation since 2022; its optimum is the cost
    Wcnf,
    /// The same in the format from before 2022, for Z3 4.8, clasp and older Open-WBO
    WcnfOld,
}

/// Write the formula for a SAT or MaxSAT solver, or for a reader
///
/// A CNF is satisfiable exactly when the puzzle has a solution within the bound. --engine and
/// --solver say how to find the optimum, or the solutions that a twin blocks.
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlesat export map.txt -o map.cnf.xz
  puzzlesat export map.txt --bound 101 | cadical -q
  puzzlesat export map.txt --format wcnf -o map.wcnf
  puzzlesat export maze.json --readable | less
  puzzlesat export dials.json --twin --encoding textbook -o twin.cnf
  puzzlesat export maze.json --projection show -o count.cnf")]
pub struct Export {
    /// The most that a solution may cost [default: the optimum; for wcnf, a tenth more]
    #[arg(long, value_name = "N")]
    bound: Option<Cost>,
    /// Write the unsatisfiable twin: one below the optimum, or with all solutions blocked
    #[arg(long, conflicts_with = "bound")]
    twin: bool,
    /// List the variables whose projected models are exactly the solutions
    #[arg(long, num_args = 0..=1, default_missing_value = "show")]
    projection: Option<ProjectionLine>,
    /// The kind of problem to pose
    #[arg(long, default_value = "cnf")]
    format: Format,
    /// Write the same formula with names, as implications, rule by rule
    #[arg(long)]
    readable: bool,
    /// The file to write, compressed if it ends in .gz or .xz [default: standard output]
    #[arg(short, long, value_name = "F")]
    output: Option<PathBuf>,
    #[command(flatten)]
    conditions: Where,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    method: Method,
    #[command(flatten)]
    limits: Limits,
}

impl Export {
    pub fn run(self) -> Result<Exit> {
        let output = self.output.filter(|path| !console::is_standard_stream(path));
        output.iter().try_for_each(|path| check_output(path, &[&self.input.file]))?;
        let setup = self.conditions.added_to(self.method.setup(), &self.input)?;
        let session = self.input.session(setup, Supervisor::new(self.limits));
        session.load()?;
        let mut what = puzzlesat::Export::default();
        (what.bound, what.twin, what.readable) = (self.bound, self.twin, self.readable);
        what.format = match self.format {
            Format::Cnf => ExportFormat::Cnf,
            Format::Wcnf => ExportFormat::Wcnf,
            Format::WcnfOld => ExportFormat::WcnfOld,
        };
        what.projection = self.projection.map(|line| match line {
            ProjectionLine::Show => Projection::Show,
            ProjectionLine::Ind => Projection::Ind,
        });
        let exported = session.run(move |context| match output {
            Some(path) => to_file(context, what, &path),
            None => write(context, what, &mut WholeLines::default(), "the output"),
        })?;
        console::note(summary(&exported));
        Ok(Exit::Done)
    }
}

fn write(
    context: &Context,
    what: puzzlesat::Export,
    out: &mut dyn Write,
    name: &str,
) -> Result<Exported> {
    let failed = |cause| Error::writing(name, &cause);
    let exported = context.run_with(&what, |event| {
        if let Event::Bytes(bytes) = event {
            out.write_all(bytes).map_err(failed)?;
        }
        Ok(ControlFlow::Continue(()))
    })?;
    out.flush().map_err(failed).map(|()| exported)
}

fn to_file(context: &Context, what: puzzlesat::Export, path: &Path) -> Result<Exported> {
    let name = &path.display().to_string();
    // Clauses compress nearly as well at the fast levels, and these files are large.
    const LEVEL: u32 = 1;
    let failed = |cause: io::Error| Error::writing(name, &cause);
    let mut file = PendingFile::create(path)?;
    let exported;
    match path.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "gz" => {
            let mut packer = GzEncoder::new(&mut file, Compression::new(LEVEL + 2));
            exported = write(context, what, &mut packer, name)?;
            packer.finish().map_err(failed)?;
        }
        Some(extension) if extension == "xz" => {
            let mut packer =
                XzWriter::new(&mut file, XzOptions::with_preset(LEVEL)).map_err(failed)?;
            exported = write(context, what, &mut packer, name)?;
            packer.finish().map_err(failed)?;
        }
        _ => exported = write(context, what, &mut file, name)?,
    }
    file.commit().map(|()| exported)
}

fn summary(exported: &Exported) -> String {
    let (variables, clauses) = (grouped(exported.variables), grouped(exported.clauses));
    let soft = exported.soft_clauses.map(|soft| format!(" ({} soft)", grouped(soft)));
    let size = format!("{variables} variables, {clauses} clauses{}", soft.unwrap_or_default());
    match (exported.bound, exported.optimum, &exported.blocked) {
        (Some(bound), Some(optimum), _) if bound < optimum => {
            format!("{size}; the bound is {bound}, one below the optimum")
        }
        (Some(bound), Some(optimum), _) if bound > optimum => {
            format!("{size}; the bound is {bound}, and the optimum {optimum}")
        }
        (Some(bound), Some(_), _) => format!("{size}; the bound is the optimum, {bound}"),
        (Some(bound), None, _) => format!("{size}; the bound is {bound}"),
        (None, _, Some(blocked)) => {
            format!("{size}; {} blocked", console::counted(console::rough(blocked), "solution"))
        }
        (None, _, None) => size,
    }
}
