//! `puzzlesat solve`

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use clap::Args;
use puzzlesat::scratch::check_picture;
use puzzlesat::{Error, ErrorKind, Instance, Options, Report, Result, Source, Status};

use super::arguments::{Input, Limits, LockFlag, Method};
use super::supervisor::Supervisor;
use super::{Exit, answer, console, proof};

/// JSON is one object, so there the explanation comes before the verdict is seen.
const EXPLAINING_FOR_JSON: Duration = Duration::from_secs(2);

/// Solve a puzzle, check the solution and show it
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlesat solve valley.txt --part 2
  puzzlesat solve map.txt --engine search --svg route.svg
  puzzlesat solve maze.json --solver cadical --json
  puzzlesat solve maze.json --solver 'env -C mallob mpirun -np 8 build/mallob -mono={cnf}'
  puzzlesat solve floors.txt --proof proof/")]
pub struct Solve {
    /// Write a certificate of optimality or unsolvability into this folder
    #[arg(long, value_name = "DIR", conflicts_with = "lock")]
    proof: Option<PathBuf>,
    /// Draw the solution into this file
    #[arg(long, value_name = "F")]
    svg: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    /// Parse and solve N times, and report the run of median time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Don't look for what makes an unsolvable puzzle so
    #[arg(long)]
    no_explanation: bool,
    #[command(flatten)]
    lock: LockFlag,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    method: Method,
    #[command(flatten)]
    limits: Limits,
}

impl Solve {
    pub fn run(self) -> Result<Exit> {
        if self.svg.as_deref().is_some_and(console::is_standard_stream) {
            return Err(Error::input("standard output is taken by the result; give --svg a file"));
        }
        self.svg.iter().try_for_each(|path| check_picture(path, &[&self.input.file]))?;
        self.proof.iter().try_for_each(|folder| proof::check_folder(folder, &self.input.file))?;
        let supervisor = Supervisor::new(self.limits);
        let options = self.method.options(supervisor.budget())?;
        let (instance, source) = self.input.load(&supervisor).inspect_err(|error| {
            console::json_at_limit(self.json, error, || <Report>::unread(&options, error))
        })?;
        let options = self.lock.added_to(options, &instance)?;
        let report = Arc::new(self.median_run(&supervisor, &instance, source, &options)?);
        let is_settled = report.status != Status::Unknown;

        // Certifying may show the verdict to be false, so it comes before anything is printed.
        let certified = self.proof.clone().filter(|_| is_settled).map(|folder| {
            let (instance, options, report) = (instance.clone(), options.clone(), report.clone());
            supervisor
                .run(move || instance.certify(&options, &report, &folder, |it| console::note(it)))
        });
        let certified = proof::unless_disproved(certified)?;
        self.print(&instance, &report, &supervisor)?;
        let exit = report.status.into();
        if let Some(path) = self.svg.filter(|_| is_settled) {
            let picture = move || instance.svg(report.solution.as_ref(), &options.budget);
            supervisor.run(move || console::save(&path, &picture()?))?;
        }
        proof::tell(certified).map(|()| exit)
    }

    fn print(&self, instance: &Instance, report: &Report, supervisor: &Supervisor) -> Result<()> {
        let explains =
            report.status == Status::Unsolvable && report.locks.is_empty() && !self.no_explanation;
        if !explains && self.json {
            return console::print(&console::json_line(report)?);
        } else if self.json {
            let mut report = report.clone();
            report.explanation = answer::explain(instance, supervisor, EXPLAINING_FOR_JSON)?;
            return console::print(&console::json_line(&report)?);
        }
        // Explaining may catch out a solver that the user brought. With our own, nobody waits.
        let prints_at_once = !explains || self.method.solver.is_none();
        prints_at_once.then(|| answer::print(instance, report)).transpose()?;
        let why = explains.then(|| answer::explanation_text(instance, supervisor)).transpose()?;
        (!prints_at_once).then(|| answer::print(instance, report)).transpose()?;
        why.flatten().map_or(Ok(()), |why| console::print(&format!("\n{why}")))
    }

    /// If a limit cuts the runs short, those that finished count.
    fn median_run(
        &self,
        supervisor: &Supervisor,
        instance: &Instance,
        source: Source,
        options: &Options,
    ) -> Result<Report> {
        let (sender, receiver) = mpsc::channel();
        let (input, runs, first, job_options) =
            (self.input.clone(), self.runs, instance.clone(), options.clone());
        let last = supervisor.run(move || {
            let mut instance = first;
            for run in 1.. {
                let mut report = instance.solve(&job_options)?;
                if report.status == Status::Unknown {
                    return Ok(Some(report));
                }
                // Solutions kept from every run would count towards the peak memory.
                report.solution.take_if(|_| run > 1);
                if sender.send(report).is_err() || run == runs {
                    break;
                }
                job_options.budget.check()?;
                instance = input.parse(&source)?;
                source.take_warnings();
            }
            Ok(None)
        });
        let stopped = match last {
            Err(limit) if limit.kind() == ErrorKind::Limit => {
                let mut report = Report::unread(options, &limit);
                (report.puzzle, report.rules) = (instance.kind().into(), instance.rules());
                report.stats.seconds = supervisor.elapsed().as_secs_f64();
                Some(report)
            }
            last => last?,
        };
        let mut finished = receiver.try_iter();
        let Some(mut report) = finished.next() else {
            return stopped.ok_or_else(|| Error::wrong("the solver ended without a result"));
        };
        let peak_bytes = report.stats.peak_bytes;
        let mut all = vec![report.stats];
        all.extend(finished.map(|report| report.stats));
        all.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let runs = all.len();
        report.stats = all.swap_remove(runs / 2);
        report.stats.runs = (self.runs > 1).then_some(runs as u64);
        report.stats.peak_bytes = peak_bytes;
        Ok(report)
    }
}
