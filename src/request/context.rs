//! What a job is, and what it runs in.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::OnceLock;

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize};

use crate::job::condition_sources;
use crate::os::{self, Stopwatch};
use crate::{
    AtMostOne, Budget, Conditions, Cube, Draw, Engine, Error, Hint, Instance, Kind, Options,
    Result, Rules, Solution, Source,
};

/// Something to do with a puzzle.
pub trait Job: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// What comes of it.
    type Response: Serialize + Send + 'static;

    /// Does the job. Call it through [`Context::run`].
    fn run(&self, context: &Context, events: &mut Events) -> Result<Self::Response>;

    /// The response if `limit` ended the job, or if the caller gave up waiting for it there. The
    /// job may still be running, so this must not wait for anything.
    fn stopped(&self, _context: &Context, limit: Error) -> Result<Self::Response> {
        Err(limit)
    }
}

/// What a job hands out before its response.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event<'a> {
    /// Something that the user should know at once.
    Note(&'a str),
    /// Something doubtful in the input.
    Warning(&'a str),
    /// Solutions of a listing.
    Cube(&'a Cube),
    /// One of the best routes.
    Route(&'a Solution),
    /// A random solution.
    Draw(&'a Draw),
    /// One hint of several.
    Hint(&'a Hint),
    /// The next piece of a file that the job writes.
    Bytes(&'a [u8]),
}

/// Takes a job's events. When it breaks, the job stops.
pub type Events<'a> = dyn FnMut(Event) -> ControlFlow<()> + 'a;

/// Hands out what is written to it as [`Event::Bytes`].
pub(super) struct ByteEvents<'a, 'b>(pub &'a mut Events<'b>);

impl Write for ByteEvents<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match (self.0)(Event::Bytes(bytes)) {
            ControlFlow::Continue(()) => Ok(bytes.len()),
            ControlFlow::Break(()) => Err(io::ErrorKind::BrokenPipe.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A file or folder of this machine, or `-` for standard input. It cannot be read from JSON, so a
/// request that comes from a browser can name no file.
#[derive(Clone, Debug, Serialize)]
pub struct LocalPath(pub PathBuf);

impl<'de> Deserialize<'de> for LocalPath {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(de::Error::custom("a request from another process cannot name a file"))
    }
}

impl LocalPath {
    /// The text of the file. Errors in it carry `name` if that is given, and else the path.
    pub fn read(&self, name: Option<&str>) -> Result<Source> {
        let input = os::InputFile::open(&self.0)?;
        let name = name.unwrap_or(&input.name);
        Source::check_size(name, input.length.unwrap_or(0))?;
        Source::read(name, input.reader)
    }
}

/// Where a job's puzzle comes from.
#[derive(Clone, Debug)]
pub enum Input {
    /// The text of a file.
    Text(String),
    /// A file, which is read when a job first needs it.
    File(LocalPath),
    /// A puzzle that has been read already.
    Instance(Instance),
}

/// How to read the puzzle, and by which method to work on it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Setup {
    /// What errors call the puzzle's text, if not its path.
    pub name: Option<String>,
    /// Unset, the text tells.
    pub kind: Option<Kind>,
    /// The rules to set.
    pub rules: Rules,
    /// Whether a rule that the puzzle lacks is passed over. Otherwise it is an error.
    pub skip_other_rules: bool,
    /// Conditions on the solutions, as [`Instance::conditions`] reads them.
    #[serde(rename = "where")]
    pub conditions: Vec<String>,
    /// More of them, from files: the name and the text of each.
    #[serde(rename = "where_files")]
    pub condition_files: Vec<(String, String)>,
    /// Choices to hold, as [`Instance::locks`] reads them.
    pub locks: String,
    /// Unset, it is SAT if a solver or an encoding is named, and else as in [`Options`].
    pub engine: Option<Engine>,
    /// As [`Solver`](crate::Solver) reads it.
    pub solver: Option<String>,
    /// Unset, it is the puzzle's first.
    pub encoding: Option<String>,
    /// As in [`Options`].
    pub at_most_one: Option<AtMostOne>,
    /// Whether the engine gets the entire puzzle, without preprocessing.
    pub no_settle: bool,
    /// As in [`Options`].
    pub trusts_solver: bool,
}

/// A puzzle with its setup and limits. It is read once, for any number of jobs.
#[derive(Debug)]
pub struct Context {
    input: Input,
    setup: Setup,
    budget: Budget,
    clock: Stopwatch,
    source: OnceLock<Result<Source>>,
    instance: OnceLock<Result<Instance>>,
    conditions: OnceLock<Conditions>,
}

impl Context {
    /// Nothing is read yet, so that reading counts towards the limits.
    pub fn new(input: Input, setup: Setup, budget: Budget) -> Self {
        let instance = match &input {
            Input::Instance(instance) => OnceLock::from(Ok(instance.clone())),
            _ => OnceLock::new(),
        };
        let (source, conditions) = (OnceLock::new(), OnceLock::new());
        Self { input, setup, budget, clock: Stopwatch::start(), source, instance, conditions }
    }

    /// Runs a job whose events do not matter.
    pub fn run<J: Job>(&self, job: &J) -> Result<J::Response> {
        self.run_with(job, |_| Ok(ControlFlow::Continue(())))
    }

    /// Runs a job, and gives its events to `listener`. If that fails, the job ends with its error.
    pub fn run_with<J: Job>(
        &self,
        job: &J,
        mut listener: impl FnMut(Event) -> Result<ControlFlow<()>>,
    ) -> Result<J::Response> {
        let mut failure = None;
        let response = job.run(self, &mut |event| {
            listener(event).unwrap_or_else(|error| {
                failure.get_or_insert(error);
                ControlFlow::Break(())
            })
        });
        match failure.map_or(response, Err) {
            Err(limit) if limit.is_limit() => job.stopped(self, limit),
            response => response,
        }
    }

    /// How the puzzle is read and worked on.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The limits that all its jobs share.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// The seconds since it was made.
    pub fn seconds(&self) -> f64 {
        self.clock.seconds()
    }

    /// The puzzle's text.
    pub fn source(&self) -> Result<&Source> {
        let name = self.setup.name.as_deref();
        let read = || match &self.input {
            Input::Text(text) => Ok(Source::new(name.unwrap_or("the puzzle"), text)),
            Input::File(path) => path.read(name),
            Input::Instance(instance) => Ok(Source::new("the puzzle", &instance.to_text())),
        };
        self.source.get_or_init(read).as_ref().map_err(Error::clone)
    }

    /// The puzzle.
    pub fn instance(&self) -> Result<&Instance> {
        self.instance.get_or_init(|| self.parse()).as_ref().map_err(Error::clone)
    }

    /// The puzzle, if it has been read by now.
    pub fn instance_so_far(&self) -> Option<&Instance> {
        self.instance.get()?.as_ref().ok()
    }

    /// For a job that finds its puzzle in a file of its own.
    pub(super) fn adopt(&self, instance: Instance) -> Result<&Instance> {
        self.instance.get_or_init(|| Ok(instance));
        self.instance()
    }

    /// The kind of the puzzle, which is known even if its text has an error.
    pub(super) fn kind(&self) -> Result<Kind> {
        self.setup.kind.map_or_else(|| Kind::detect(self.source()?), Ok)
    }

    /// Reads the puzzle afresh.
    pub(super) fn parse(&self) -> Result<Instance> {
        if let Input::Instance(instance) = &self.input {
            return Ok(instance.clone());
        }
        self.budget.phase("reading");
        let mut rules = self.setup.rules.clone();
        if self.setup.skip_other_rules {
            rules = self.kind()?.applicable(&rules);
        }
        match self.setup.kind {
            Some(kind) => kind.parse(self.source()?, &rules),
            None => Instance::read(self.source()?, &rules),
        }
    }

    /// What the reader has found doubtful since the last call.
    pub fn take_warnings(&self) -> Vec<String> {
        let source = self.source.get().and_then(|source| source.as_ref().ok());
        source.map(Source::take_warnings).unwrap_or_default()
    }

    /// The options of a job in which the search engine has no use for a solver or an encoding.
    pub fn options(&self) -> Result<Options> {
        if self.setup.engine == Some(Engine::Search) && self.asks_for_sat() {
            return Err(Error::input(
                "`at_most_one`, `solver` and `encoding` apply to `engine=sat`, not to search",
            ));
        }
        self.instance()?;
        self.options_so_far()
    }

    /// The options as they are set. They have locks and conditions only once the puzzle has been read.
    pub(super) fn options_so_far(&self) -> Result<Options> {
        let Setup { engine, solver, encoding, no_settle, locks, .. } = &self.setup;
        let mut options = Options::default().settle(!no_settle).budget(self.budget.clone());
        options.engine = engine.or(self.asks_for_sat().then_some(Engine::Sat));
        options.encoding.clone_from(encoding);
        options.at_most_one = self.setup.at_most_one;
        options.trusts_solver = self.setup.trusts_solver;
        if let Some(solver) = solver {
            options.solver = solver.parse()?;
        }
        if let Some(instance) = self.instance_so_far().filter(|_| !locks.is_empty()) {
            options.locks = instance.locks(locks)?;
        }
        if let Some(instance) = self.instance_so_far() {
            options.conditions = self.conditions_on(instance)?;
        }
        Ok(options)
    }

    /// They are read once, but a caller that must not wait reads them again.
    fn conditions_on(&self, instance: &Instance) -> Result<Conditions> {
        if let Some(conditions) = self.conditions.get() {
            return Ok(conditions.clone());
        }
        let mut sources = condition_sources(&self.setup.conditions)?;
        sources
            .extend(self.setup.condition_files.iter().map(|(name, text)| Source::new(name, text)));
        let conditions = instance.read_conditions(&sources)?;
        Ok(self.conditions.get_or_init(|| conditions).clone())
    }

    fn asks_for_sat(&self) -> bool {
        let Setup { solver, encoding, at_most_one, .. } = &self.setup;
        solver.is_some() || encoding.is_some() || at_most_one.is_some()
    }
}
