//! The native part of the Python package. Requests and responses cross it as JSON, so the library
//! alone knows the rules, the defaults and the messages.

mod background;

use std::ops::ControlFlow;
use std::path::PathBuf;

use puzzlesat::compare::Comparison;
use puzzlesat::request::{Context, Event, Input, JobRequest, Setup, Task};
use puzzlesat::{Budget, Cnf, Error, Instance, Result, Scope, Source, StoredResult};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use serde::de::DeserializeOwned;
use serde_json::json;

use background::{Background, Limits, raise, wait_for};

fn from_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    // A place in this JSON would mean nothing to a caller who gave keywords.
    let value: serde_json::Value = serde_json::from_str(text).map_err(Error::input)?;
    serde_json::from_value(value).map_err(Error::input)
}

fn to_json(value: &impl serde::Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(Error::input)
}

/// A puzzle that has been read.
#[pyclass(frozen, module = "puzzlesat._native")]
struct Puzzle(Instance);

impl Puzzle {
    fn context(&self, setup: Setup, budget: Budget) -> Context {
        Context::new(Input::Instance(self.0.clone()), setup, budget)
    }
}

#[pymethods]
impl Puzzle {
    /// Reads the bytes of a file. Gives the puzzle, and the warnings about it.
    #[staticmethod]
    fn read(py: Python, file: PyBackedBytes, setup: String) -> PyResult<(Self, Vec<String>)> {
        wait_for(py, Limits::default(), move |budget| {
            let setup: Setup = from_json(&setup)?;
            let source = Source::read(setup.name.as_deref().unwrap_or_default(), &file[..])?;
            let context = Context::new(Input::Text(source.text().into()), setup, budget);
            Ok((Self(context.instance()?.clone()), context.take_warnings()))
        })
    }

    /// Runs the request of a job that makes a puzzle.
    #[staticmethod]
    fn make(py: Python, request: String, limits: Limits) -> PyResult<Self> {
        wait_for(py, limits, move |budget| {
            let JobRequest { job, setup, .. } = from_json(&request)?;
            let context = Context::new(Input::Text(String::new()), setup, budget);
            job.run(&context, &mut |_| Ok(ControlFlow::Continue(())))?;
            context.instance().cloned().map(Self)
        })
    }

    /// Its kind, rules and size, as JSON.
    fn summary(&self) -> String {
        json!({"kind": self.0.kind(), "rules": self.0.rules(), "size": self.0.size()}).to_string()
    }

    fn text(&self, py: Python) -> String {
        py.detach(|| self.0.to_text())
    }

    /// Runs a request. Gives its response, and the file that the job wrote.
    fn run(&self, py: Python, request: String, limits: Limits) -> PyResult<(String, Vec<u8>)> {
        let puzzle = Self(self.0.clone());
        wait_for(py, limits, move |budget| {
            let (JobRequest { job, setup, .. }, mut file) = (from_json(&request)?, Vec::new());
            let response = job.run(&puzzle.context(setup, budget), &mut |event| {
                if let Event::Bytes(bytes) = event {
                    file.extend_from_slice(bytes);
                }
                Ok(ControlFlow::Continue(()))
            })?;
            Ok((response.get().to_owned(), file))
        })
    }

    fn solutions(&self, request: String, scope: String, limits: Limits) -> PyResult<Listing> {
        let puzzle = Self(self.0.clone());
        let listing = Background::start(limits, move |budget, send| {
            let options =
                puzzle.context(from_json::<JobRequest>(&request)?.setup, budget).options()?;
            for solution in puzzle.0.listed(&options, from_json::<Scope>(&scope)?)? {
                if send(solution?.to_string()).is_break() {
                    break;
                }
            }
            Ok(())
        });
        listing.map(Listing)
    }

    /// Gives the cost of a solution, or names the first rule that it breaks.
    fn check(&self, py: Python, solution: String) -> PyResult<Option<u64>> {
        let instance = self.0.clone();
        wait_for(py, Limits::default(), move |_| instance.check(&from_json(&solution)?))
    }

    fn verify(
        &self,
        py: Python,
        result: String,
        proof: Option<PathBuf>,
        limits: Limits,
    ) -> PyResult<String> {
        let instance = self.0.clone();
        wait_for(py, limits, move |budget| {
            let result = StoredResult::read(&Source::new("the result", &result))?;
            let source = Source::new("the puzzle", &instance.to_text());
            let kind = puzzlesat::Kind::named(instance.kind())?;
            let instance = result.instance(&source, Some(kind), &instance.rules())?;
            to_json(&result.verify(&instance, proof.as_deref(), &budget)?)
        })
    }

    /// Turns a solver's output for an exported CNF of this puzzle into a checked result.
    fn decode(&self, py: Python, cnf: PyBackedBytes, output: String) -> PyResult<String> {
        let instance = self.0.clone();
        wait_for(py, Limits::default(), move |_| {
            let mut cnf = Cnf::read("the CNF", &cnf[..])?;
            to_json(&instance.decode(&mut cnf, "the model", output.as_bytes())?)
        })
    }
}

/// Solutions as JSON. They are found as they are asked for.
#[pyclass(frozen, module = "puzzlesat._native")]
struct Listing(Background<String>);

#[pymethods]
impl Listing {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<String>> {
        self.0.next(py)
    }
}

/// Runs a comparison on one file. Gives its rows as flat JSON objects, and its warnings.
#[pyfunction]
fn compare(
    py: Python,
    file: PathBuf,
    comparison: String,
    worker: Vec<std::ffi::OsString>,
    limits: Limits,
) -> PyResult<(String, Vec<String>)> {
    wait_for(py, Limits::default(), move |budget| {
        let mut comparison = from_json::<Comparison>(&comparison)?.with_worker(worker);
        let Limits(timeout, memory) = limits;
        comparison.timeout = timeout.map_or(Ok(Comparison::USUAL_TIMEOUT), Budget::timeout_of)?;
        comparison.budget = memory.map_or(budget.clone(), |bytes| budget.with_memory(bytes));
        let compared = comparison.run(&file, |_| {})?;
        let faults = puzzlesat::compare::faults(&compared.rows);
        let rows: Vec<_> = compared.rows.iter().map(|row| row.columns()).collect();
        let warnings = compared.warnings.into_iter().chain(faults.iter().map(Error::to_string));
        Ok((to_json(&rows)?, warnings.collect()))
    })
}

/// The text of a file, as UTF-8.
#[pyfunction]
fn read_file(py: Python, path: PathBuf) -> PyResult<Vec<u8>> {
    wait_for(py, Limits::default(), move |_| Ok(Source::open(path)?.text().into()))
}

/// Is the worker of one row of a comparison.
#[pyfunction]
fn work(py: Python, task: String) -> PyResult<()> {
    let task: Task = task.parse().map_err(raise)?;
    let budget = Budget::default().within(task.timeout());
    let budget = task.memory().map_or(budget.clone(), |bytes| budget.with_memory(bytes));
    // The parent ends this process at a limit, so varisat may run at its full speed.
    let budget = budget.without_interrupting_varisat();
    wait_for(py, Limits::default(), move |_| {
        task.run(&budget).or_else(|error| task.give_up(&budget, error))
    })
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Listing, Puzzle, compare, read_file, work};
}
