//! Arguments that several commands share, and the [`Setup`] that they make.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueEnum, value_parser};
use puzzlesat::request::{self, LocalPath, Setup};
use puzzlesat::{
    AtMostOne, Engine, Error, Kind, Result, Rule, RuleKind, Rules, Sampling, Scope, Shard, Solver,
};

use super::console;
pub use super::limits::Limits;
use super::session::Session;
use super::supervisor::Supervisor;

pub fn kind_parser() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::all().iter().map(Kind::name)).try_map(|name| Kind::named(&name))
}

pub fn engine_parser() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(["sat", "search"])
        .map(|name| if name == "sat" { Engine::Sat } else { Engine::Search })
}

pub fn at_most_one_parser() -> impl TypedValueParser<Value = AtMostOne> {
    PossibleValuesParser::new(AtMostOne::ALL.map(AtMostOne::name))
        .try_map(|name| name.parse::<AtMostOne>())
}

pub fn refuse_two_standard_inputs(first: &Path, second: &Path) -> Result<()> {
    if console::is_standard_stream(first) && console::is_standard_stream(second) {
        return Err(Error::input("only one of the two files can be standard input"));
    }
    Ok(())
}

/// A flag for each rule in the library's table.
#[derive(Clone)]
pub struct RuleFlags(pub Rules);

fn rule_flag(rule: &Rule) -> Arg {
    let long: &str = rule.name.replace('_', "-").leak();
    let flag = Arg::new(rule.name).long(long).help_heading("Rules");
    if rule.kind == RuleKind::Switch {
        return flag.action(ArgAction::SetTrue).help(rule.help);
    }
    if let RuleKind::Word { words } = rule.kind {
        let index = |word: String| words.iter().take_while(|&&other| other != word).count() as i64;
        let parser = PossibleValuesParser::new(words).map(index);
        return flag.value_name("WORD").value_parser(parser).help(rule.help);
    }
    let default = rule.default.map(|value| format!(" [default: {value}]")).unwrap_or_default();
    flag.value_name("N")
        .value_parser(value_parser!(i64))
        .allow_negative_numbers(true)
        .help(format!("{}{default}", rule.help))
}

impl Args for RuleFlags {
    fn augment_args(command: Command) -> Command {
        command.args(Rule::ALL.iter().map(rule_flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for RuleFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut rules = Rules::new();
        for rule in Rule::ALL {
            let value = match rule.kind {
                RuleKind::Switch => matches.get_flag(rule.name).then_some(1),
                _ => matches.get_one(rule.name).copied(),
            };
            if let Some(value) = value {
                rules = rules.with(rule.name, value);
            }
        }
        Ok(Self(rules))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

/// The puzzle, and how to read it.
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
    /// A session on this puzzle, with the method that `setup` has.
    pub fn session(&self, mut setup: Setup, supervisor: Supervisor) -> Session {
        (setup.kind, setup.rules) = (self.kind, self.rules.0.clone());
        Session::new(request::Input::File(LocalPath(self.file.clone())), setup, supervisor)
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Method")]
pub struct Method {
    /// How to solve [default: sat; count picks its own]
    #[arg(long, value_parser = engine_parser())]
    engine: Option<Engine>,
    /// varisat (the default), cadical, another program, or a command line with {cnf} and perhaps {out}
    #[arg(long, value_name = "S")]
    pub solver: Option<Solver>,
    /// tuned (the default), textbook, or one of the strategies that tuned picks from: whole, slices
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// How to encode "at most one" [default: pairwise for up to 6 literals, else sequential]
    #[arg(long, value_name = "NAME", value_parser = at_most_one_parser())]
    at_most_one: Option<AtMostOne>,
    /// Give the engine the entire maze, without preprocessing
    #[arg(long)]
    no_settle: bool,
}

impl Method {
    pub fn setup(&self) -> Setup {
        let mut setup = Setup::default();
        setup.engine = self.engine;
        setup.solver = self.solver.as_ref().map(Solver::to_string);
        setup.encoding.clone_from(&self.encoding);
        setup.at_most_one = self.at_most_one;
        setup.no_settle = self.no_settle;
        setup
    }
}

/// Conditions on the solutions.
#[derive(Args, Clone)]
pub struct Where {
    /// Take only solutions that meet this, such as 'visits(4, 1) and not visits(2, 3)'; may be repeated
    #[arg(long = "where", value_name = "CONDITION")]
    pub conditions: Vec<String>,
    /// Read more conditions from this file, one to a line
    #[arg(long = "where-file", value_name = "F")]
    pub condition_files: Vec<PathBuf>,
    /// Hold valves or dials, by name or counted from 0, at these values; 3=1 is short for spin(3, 1)
    #[arg(long, value_name = "LIST")]
    pub lock: Vec<String>,
}

impl Where {
    /// The name and text of each file. Standard input may be taken by one of the `puzzles`.
    pub fn read_files(&self, puzzles: &[PathBuf]) -> Result<Vec<(String, String)>> {
        let mut files = Vec::new();
        for path in &self.condition_files {
            puzzles.iter().try_for_each(|puzzle| refuse_two_standard_inputs(puzzle, path))?;
            let source = LocalPath(path.clone()).read(None)?;
            files.push((source.name().to_owned(), source.text().to_owned()));
        }
        Ok(files)
    }

    /// `setup` with these conditions on the puzzle in `input`.
    pub fn added_to(&self, mut setup: Setup, input: &Input) -> Result<Setup> {
        setup.locks = self.lock.join(",");
        setup.conditions.clone_from(&self.conditions);
        setup.condition_files = self.read_files(std::slice::from_ref(&input.file))?;
        Ok(setup)
    }
}

/// All that a command asks of a puzzle's solutions: which puzzle, which of them, how, and within
/// which limits.
#[derive(Args, Clone)]
pub struct Question {
    #[command(flatten)]
    conditions: Where,
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub method: Method,
    #[command(flatten)]
    pub limits: Limits,
}

impl Question {
    pub fn session(&self) -> Result<Session> {
        self.session_under(Supervisor::new(self.limits))
    }

    pub fn session_under(&self, supervisor: Supervisor) -> Result<Session> {
        let setup = self.conditions.added_to(self.method.setup(), &self.input)?;
        Ok(self.input.session(setup, supervisor))
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Distinct {
    /// Solutions differ only if their wet exits do
    Flow,
}

// A command with these puts its flag that uses random numbers in the group `chance`.
#[derive(Args, Clone, Copy)]
pub struct ScopeFlags {
    /// Take one solution for each way that the water can run
    #[arg(long, value_name = "WHAT")]
    distinct: Option<Distinct>,
    /// Do only part I of N; the parts are disjoint and add up
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// The seed of the random choices; it gives the same answer on any number of cores [default: 0]
    #[arg(long, value_name = "S", requires = "chance")]
    seed: Option<u64>,
    /// Keep N states of a maze's search at a time; wider is slower and more accurate [default: chosen]
    #[arg(long, value_name = "N", requires = "chance", value_parser = value_parser!(u32).range(1..=1 << 25))]
    beam: Option<u32>,
}

impl ScopeFlags {
    pub fn scope(self) -> Scope {
        let mut scope = Scope::default();
        scope.distinct_flow = self.distinct.is_some();
        scope.shard = self.shard.unwrap_or_default();
        scope
    }

    pub fn sampling(self) -> Sampling {
        let mut sampling = Sampling::seeded(self.seed.unwrap_or_default());
        sampling.beam = self.beam.map(|beam| beam as usize);
        sampling
    }
}
