//! Any solver program: one process per call, on a temporary DIMACS file. Its models are checked
//! against every clause, and its word that there is none is trusted.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::ops::Add;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Backend;
use super::output::{self, Answer};
use crate::os::{
    self, Folder, Process, create_file, file_length, is_installed, open_file, program_file,
    was_stopped_at_a_limit,
};
use crate::sat::workload::Effort;
use crate::sat::{Lit, Model, dimacs};
use crate::{Budget, Cause, Error, Result};

const CNF: &str = "{cnf}";
const OUT: &str = "{out}";

/// How well-known solvers are asked for a model and their statistics, by the start of their names.
/// The others need only the file.
const USUAL_ARGUMENTS: [(&str, &[&str]); 6] = [
    ("clasp", &["--stats", CNF]),
    ("clingo", &["--mode=clasp", "--stats", CNF]),
    ("glucose", &["-model", CNF]),
    ("minisat", &[CNF, OUT]),
    ("picosat", &["-v", CNF]),
    ("z3", &["-dimacs", "-st", CNF]),
];

/// A command line with placeholders.
#[derive(Clone, Debug)]
pub(super) struct Program {
    typed: String,
    name: String,
    arguments: Vec<String>,
}

fn is_called(name: &str, start: &str) -> bool {
    let file = Path::new(name).file_name().unwrap_or_default();
    file.to_string_lossy().to_lowercase().starts_with(start)
}

fn substitute(argument: &OsStr, placeholder: &str, path: &Path) -> OsString {
    let Some(argument) = argument.to_str() else { return argument.into() };
    argument.split(placeholder).map(OsStr::new).collect_vec().join(path.as_os_str())
}

impl FromStr for Program {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let refuse = |cause| Error::input(format!("the solver \"{typed}\" {cause}"));
        let words = if typed.contains(CNF) {
            shlex::split(typed).ok_or_else(|| refuse("has an unclosed quote"))?
        } else if typed.contains(OUT) || typed.contains(' ') && program_file(typed).is_none() {
            return Err(refuse(
                "is a command line, so it needs {cnf} where the formula's file goes",
            ));
        } else {
            let usual = USUAL_ARGUMENTS.iter().find(|(start, _)| is_called(typed, start));
            let arguments = usual.map_or(&[CNF][..], |(_, arguments)| arguments);
            [typed].iter().chain(arguments).map(|&word| word.to_owned()).collect()
        };
        match words.split_first() {
            Some((name, arguments)) if !name.is_empty() && !name.contains(CNF) => Ok(Self {
                typed: typed.to_owned(),
                name: name.clone(),
                arguments: arguments.to_vec(),
            }),
            _ => Err(refuse("names no program")),
        }
    }
}

impl Program {
    pub fn as_typed(&self) -> &str {
        &self.typed
    }

    /// Whether it takes the name of a proof file after that of the formula.
    pub fn writes_proofs(&self) -> bool {
        ["cadical", "kissat"].iter().any(|start| is_called(&self.name, start))
    }

    pub fn require_present(&self) -> Result<()> {
        let name = if self.java_archive().is_some() { "java" } else { &self.name };
        if is_installed(name) {
            return Ok(());
        }
        Err(Error::machine(format!(
            "the solver \"{name}\" is not installed: no such program was found"
        )))
    }

    /// The Java archive that the name leads to, as Debian's `sat4j` does.
    fn java_archive(&self) -> Option<PathBuf> {
        program_file(&self.name).filter(|path| path.extension() == Some("jar".as_ref()))
    }

    /// The program and the arguments that solve the formula in `files`.
    fn command(&self, files: &Files, proof: Option<&Path>) -> (&str, Vec<OsString>) {
        let (name, mut arguments) = match self.java_archive() {
            Some(archive) => ("java", vec!["-jar".into(), archive.into()]),
            None => (&*self.name, Vec::new()),
        };
        for argument in &self.arguments {
            let argument = substitute(argument.as_ref(), CNF, &files.cnf);
            arguments.push(substitute(&argument, OUT, &files.out));
        }
        if let Some(proof) = proof {
            // CaDiCaL and Kissat write binary DRAT unless told otherwise, and the checker reads text.
            arguments.extend(["--no-binary".into(), proof.into()]);
        }
        (name, arguments)
    }
}

/// How long a solver has to end when asked. A timeout then holds to within a second.
const GRACE: Duration = Duration::from_millis(250);
const EXIT_SATISFIABLE: i32 = 10;
const EXIT_UNSATISFIABLE: i32 = 20;
/// clasp's status for a model that is known to be the last.
const EXIT_EXHAUSTED: i32 = 30;

pub(super) struct External {
    program: Program,
    budget: Budget,
    proof: Option<PathBuf>,
    lits: Vec<Lit>,
    /// Where each clause ends in `lits`.
    ends: Vec<usize>,
    effort: Option<Effort>,
}

/// The temporary files of one call.
struct Files {
    cnf: PathBuf,
    out: PathBuf,
    stdout: PathBuf,
    stderr: PathBuf,
}

impl Files {
    /// The file that holds the solver's answer.
    fn answer(&self) -> &Path {
        if file_length(&self.out) > 0 { &self.out } else { &self.stdout }
    }
}

/// As many lines of a file as can be read.
fn lines(path: &Path) -> impl Iterator<Item = String> {
    open_file(path).map(output::lines).into_iter().flatten().map_while(io::Result::ok)
}

impl External {
    pub(super) fn new(program: &Program, budget: &Budget, proof: Option<&Path>) -> Self {
        let (program, budget, proof) = (program.clone(), budget.clone(), proof.map(Into::into));
        Self { program, budget, proof, lits: Vec::new(), ends: vec![0], effort: None }
    }

    /// The clauses, then each assumption as a unit clause.
    fn clauses<'a>(&'a self, assumptions: &'a [Lit]) -> impl Iterator<Item = &'a [Lit]> {
        self.ends.windows(2).map(|end| &self.lits[end[0]..end[1]]).chain(assumptions.chunks(1))
    }

    fn write_formula(&self, path: &Path, variables: usize, assumptions: &[Lit]) -> io::Result<()> {
        let mut file = create_file(path)?;
        writeln!(file, "p cnf {variables} {}", self.ends.len() - 1 + assumptions.len())?;
        let mut line = Vec::new();
        for clause in self.clauses(assumptions) {
            line.clear();
            dimacs::push_clause(&mut line, clause);
            file.write_all(&line)?;
        }
        file.flush()
    }

    /// Runs the program to its end and gives its exit code.
    fn run(&self, files: &Files) -> Result<i32> {
        let solver = self.program.as_typed();
        let (name, arguments) = self.program.command(files, self.proof.as_deref());
        let process =
            Process::spawn_to_files(name, &arguments, [&files.stdout, &files.stderr], GRACE)
                .map_err(|cause| {
                    Error::machine(format!("cannot run the solver \"{solver}\": {cause}"))
                })?;
        let status = process.wait(|_| {
            self.budget.check()?;
            self.budget.reserve(os::children_bytes(), "the solver")?;
            if file_length(&files.stdout) + file_length(&files.stderr) > output::MAX_OUTPUT_BYTES {
                return Err(Error::wrong(format!("the solver \"{solver}\" prints without end")));
            }
            Ok(())
        })?;
        if was_stopped_at_a_limit(status) {
            let event =
                format!("was ended from outside ({status}), as at a limit on memory or time");
            return Err(Error::limit(self.describe(files, &event)).caused_by(Cause::Crash));
        }
        status.code().ok_or_else(|| {
            let event = format!("crashed ({status})");
            Error::wrong(self.describe(files, &event)).caused_by(Cause::Crash)
        })
    }

    fn answer(&self, files: &Files, variables: usize, assumptions: &[Lit]) -> Result<Answer> {
        const NAME: &str = "its output";
        let file = open_file(files.answer()).map_err(|cause| Error::reading(NAME, &cause))?;
        let highest_used = self.lits.iter().chain(assumptions).map(|lit| lit.variable()).max();
        output::read(NAME, file, variables, highest_used.unwrap_or(0))
    }

    /// Says what the solver did, with the last line of its standard error.
    fn describe(&self, files: &Files, event: &str) -> String {
        let complaint = lines(&files.stderr).filter(|line| !line.trim().is_empty()).last();
        let said = complaint.map(|line| format!("; it said: {line:.200}")).unwrap_or_default();
        format!("the solver \"{}\" {event}{said}", self.program.as_typed())
    }

    fn add_effort(&mut self, files: &Files) {
        if let Some(effort) = effort(lines(&files.stdout)) {
            self.effort = Some(self.effort.unwrap_or_default() + effort);
        }
    }
}

impl Backend for External {
    fn add(&mut self, clause: &[Lit]) {
        self.lits.extend_from_slice(clause);
        self.ends.push(self.lits.len());
    }

    fn solve(&mut self, variables: usize, assumptions: &[Lit]) -> Result<Option<Model>> {
        let folder = Folder::create()?;
        let [cnf, out, stdout, stderr] =
            ["formula.cnf", "answer", "stdout", "stderr"].map(|name| folder.path().join(name));
        let files = Files { cnf, out, stdout, stderr };
        let written = self.write_formula(&files.cnf, variables, assumptions);
        written.map_err(|cause| Error::writing("the solver's input", &cause))?;
        let code = self.run(&files)?;
        self.add_effort(&files);

        let gave_up = || Err(Error::limit(self.describe(&files, "gave up at a limit of its own")));
        // At its time limit Gimsatul exits with 0, and has printed only comments, or nothing.
        let has_only_comments = lines(files.answer()).all(|line| output::is_comment(line.trim()));
        let fault = match (self.answer(&files, variables, assumptions), code) {
            (_, 0) if has_only_comments => return gave_up(),
            _ if has_only_comments => format!("failed with exit status {code}"),
            (Ok(Answer::Unknown), _) => return gave_up(),
            (Ok(Answer::Unsatisfiable), 0 | EXIT_UNSATISFIABLE) => return Ok(None),
            (Ok(Answer::Satisfiable { model, .. }), 0 | EXIT_SATISFIABLE | EXIT_EXHAUSTED)
            | (Ok(Answer::Satisfiable { model, exhausted: true, .. }), EXIT_UNSATISFIABLE) => {
                let is_false = |clause: &[Lit]| !clause.iter().any(|&lit| model.holds(lit));
                match self.clauses(assumptions).position(is_false) {
                    Some(index) => {
                        format!("returned a false model: it breaks clause {}", index + 1)
                    }
                    None => return Ok(Some(model)),
                }
            }
            (Ok(_), _) => format!("exited with status {code}, which contradicts its answer"),
            (Err(error), 0 | EXIT_SATISFIABLE | EXIT_UNSATISFIABLE | EXIT_EXHAUSTED) => {
                format!("gave no usable answer: {}", error.message())
            }
            (Err(_), _) => format!("failed with exit status {code}"),
        };
        Err(Error::wrong(self.describe(&files, &fault)))
    }

    fn effort(&self) -> Option<Effort> {
        self.effort
    }
}

/// A line's thread, counter and value. Most solvers print `c conflicts: 12 ...`, PicoSAT prints
/// `c 12 conflicts`, Z3 `:sat-conflicts 12`, and Gimsatul `c0 conflicts: 12 ...` for its thread 0.
fn counter(line: &str) -> Option<(Option<u32>, String, u64)> {
    let words = line.split(|mark: char| mark.is_whitespace() || ":()".contains(mark));
    let mut words = words.filter(|word| !word.is_empty()).peekable();
    let prefix = words.next_if(|word| output::is_comment(word));
    let thread = prefix.and_then(|prefix| prefix[1..].parse().ok());
    let (name, value) = match words.next_tuple()? {
        (value, name) if value.parse::<u64>().is_ok() && words.next().is_none() => (name, value),
        pair => pair,
    };
    let value = value.parse().ok()?;
    Some((thread, name.trim_start_matches("sat-").to_lowercase(), value))
}

/// The last counts among `lines`, summed over the threads, if the solver printed statistics.
fn effort(lines: impl Iterator<Item = String>) -> Option<Effort> {
    let mut threads: FxHashMap<Option<u32>, Effort> = FxHashMap::default();
    for (thread, name, value) in lines.filter_map(|line| counter(&line)) {
        match &*name {
            "conflicts" => threads.entry(thread).or_default().conflicts = value,
            "decisions" | "choices" => threads.entry(thread).or_default().decisions = Some(value),
            // CaDiCaL and Z3 leave out the counters that are 0, but always print these.
            "propagations" | "mk-var" => _ = threads.entry(thread).or_default(),
            _ => {}
        }
    }
    threads.into_values().reduce(Effort::add)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_solvers_counters_are_read() {
        for (printed, expected) in [
            ("c conflicts:  12  3.5 per second\nc decisions:  34  7.1 per second", Some((12, 34))),
            ("conflicts  : 12  (4 /sec)\ndecisions  : 34\nconflict literals : 9", Some((12, 34))),
            ("c decisions : 34\nc decisions/conflicts : 3\nc conflicts\t: 12", Some((12, 34))),
            ("c 12 conflicts\nc 34 decisions\nc 5 conflicts between restarts", Some((12, 34))),
            ("c Choices : 34\nc Conflicts : 12 (Analyzed: 11)\nc Conflict : 7", Some((12, 34))),
            ("(:sat-conflicts 12\n :sat-decisions 34)", Some((12, 34))),
            ("c0  conflicts:  12  3.50 per second\nc0  decisions:  34  2.83", Some((12, 34))),
            ("c0 conflicts: 1\nc0 conflicts: 5\nc1 conflicts: 7\nc1 decisions: 34", Some((12, 34))),
            ("c propagations:  8  0.1 M per second", Some((0, 0))),
            ("c level conflicts glue\ns SATISFIABLE\nv 1 2 0", None),
        ] {
            let effort = super::effort(printed.lines().map(String::from));
            assert_eq!(
                effort.map(|effort| (effort.conflicts, effort.decisions.unwrap_or(0))),
                expected,
                "{printed}"
            );
        }
    }
}
