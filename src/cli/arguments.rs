//! Arguments that several commands share.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use puzzlesat::{
    Budget, Engine, Error, Instance, Kind, Options, Result, Rules, Scope, Shard, Solver, Source,
};

use super::console;
use super::supervisor::Supervisor;

/// Opens an input file, or standard input for `-`. Gives its name for messages too.
pub fn open(path: &Path) -> Result<(String, Box<dyn Read>)> {
    if console::is_standard_stream(path) {
        return Ok(("standard input".into(), Box::new(io::stdin())));
    }
    let name = path.display().to_string();
    let file = File::open(path).map_err(|cause| Error::reading(&name, &cause))?;
    Ok((name, Box::new(file)))
}

pub fn read(path: &Path) -> Result<Source> {
    let (name, file) = open(path)?;
    Source::read(&name, file)
}

pub fn refuse_two_standard_inputs(first: &Path, second: &Path) -> Result<()> {
    if console::is_standard_stream(first) && console::is_standard_stream(second) {
        return Err(Error::input("only one of the two files can be standard input"));
    }
    Ok(())
}

pub fn kind_parser() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::all().iter().map(Kind::name)).try_map(|name| Kind::named(&name))
}

pub fn engine_parser() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(["sat", "search"])
        .map(|name| if name == "sat" { Engine::Sat } else { Engine::Search })
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Rules")]
pub struct RuleFlags {
    /// Preset: part 2 is 3 trips, runs of 4 to 10, or 2 extra pairs [default: 1]
    #[arg(long, value_name = "1|2")]
    part: Option<i64>,
    /// Blizzard: crossings, there and back in turn [default: 1]
    #[arg(long, value_name = "N")]
    trips: Option<i64>,
    /// Crucible: the fewest blocks in a straight run [default: 1]
    #[arg(long, value_name = "N")]
    min_run: Option<i64>,
    /// Crucible: the most blocks in a straight run [default: 3]
    #[arg(long, value_name = "N")]
    max_run: Option<i64>,
    /// Elevator: the most items carried at once [default: the file's, or 2]
    #[arg(long, value_name = "N")]
    capacity: Option<i64>,
    /// Elevator: pairs to add on floor 1 [default: 0]
    #[arg(long, value_name = "N")]
    extra_pairs: Option<i64>,
    /// Dials: what every column must sum to [default: the file's, or 42]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    target: Option<i64>,
    /// Dials: the number that stands for a hole in the file
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    hole: Option<i64>,
}

impl RuleFlags {
    pub fn rules(&self) -> Rules {
        let flags = [
            ("part", self.part),
            ("trips", self.trips),
            ("min_run", self.min_run),
            ("max_run", self.max_run),
            ("capacity", self.capacity),
            ("extra_pairs", self.extra_pairs),
            ("target", self.target),
            ("hole", self.hole),
        ];
        let given = flags.into_iter().filter_map(|(name, value)| Some((name, value?)));
        given.fold(Rules::new(), |rules, (name, value)| rules.with(name, value))
    }
}

#[derive(Args, Clone)]
pub struct Input {
    /// The puzzle, or - for standard input
    pub file: PathBuf,
    /// The kind of puzzle [default: told from the content]
    #[arg(long, value_parser = kind_parser())]
    pub kind: Option<Kind>,
    #[command(flatten)]
    pub rules: RuleFlags,
}

impl Input {
    pub fn parse(&self, source: &Source) -> Result<Instance> {
        match self.kind {
            Some(kind) => kind.parse(source, &self.rules.rules()),
            None => Instance::read(source, &self.rules.rules()),
        }
    }

    /// Reads the puzzle and prints the warnings about it.
    pub fn load(&self, supervisor: &Supervisor) -> Result<(Instance, Source)> {
        let input = self.clone();
        supervisor.budget().phase("reading");
        let (instance, source) = supervisor.run(move || {
            let source = read(&input.file)?;
            Ok((input.parse(&source), source))
        })?;
        source.take_warnings().into_iter().for_each(console::warning);
        Ok((instance?, source))
    }
}

#[derive(Args, Clone, Copy, Default)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Stop after this many seconds and print what is known
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Use no more memory than this, such as 512M or 2GiB [default: what is free]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub memory: Option<ByteSize>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a number of seconds above 0, such as 2.5")
}

/// A bare `K`, `M`, `G` or `T` is a power of 1024, as it is for `ulimit` and Slurm.
fn size(text: &str) -> Result<ByteSize, &'static str> {
    let binary = text.to_lowercase().ends_with(['k', 'm', 'g', 't']);
    let size = format!("{text}{}", if binary { "iB" } else { "" }).parse().ok();
    size.filter(|size: &ByteSize| size.0 > 0).ok_or("expected a size above 0, such as 512M or 2GiB")
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Method")]
pub struct Method {
    /// How to solve [default: sat; count picks its own]
    #[arg(long, value_parser = engine_parser())]
    pub engine: Option<Engine>,
    /// varisat (the default), cadical, another program, or a command line with {cnf} and perhaps {out}
    #[arg(long, value_name = "S")]
    pub solver: Option<Solver>,
    /// tuned (the default) or textbook
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,
}

impl Method {
    /// The options of a command in which the search engine has no use for a solver or an encoding.
    pub fn options(&self, budget: &Budget) -> Result<Options> {
        if self.engine == Some(Engine::Search) && self.asks_for_sat() {
            return Err(Error::input(
                "--solver and --encoding apply to --engine sat, not to search",
            ));
        }
        Ok(self.options_unchecked(budget))
    }

    pub fn options_unchecked(&self, budget: &Budget) -> Options {
        let mut options = Options::default()
            .solver(self.solver.clone().unwrap_or_default())
            .budget(budget.clone());
        options.engine = self.engine.or(self.asks_for_sat().then_some(Engine::Sat));
        options.encoding.clone_from(&self.encoding);
        options
    }

    fn asks_for_sat(&self) -> bool {
        self.solver.is_some() || self.encoding.is_some()
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Distinct {
    /// Solutions differ only if their wet exits do
    Flow,
}

#[derive(Args, Clone, Copy)]
pub struct ScopeFlags {
    /// Take one solution for each way that the water can run
    #[arg(long, value_name = "WHAT")]
    distinct: Option<Distinct>,
    /// Do only part I of N; the parts are disjoint and add up
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl ScopeFlags {
    pub fn scope(self) -> Scope {
        let mut scope = Scope::default();
        scope.distinct_flow = self.distinct.is_some();
        scope.shard = self.shard.unwrap_or_default();
        scope
    }
}
