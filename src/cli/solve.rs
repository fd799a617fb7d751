//! `puzzlesat solve`

use std::path::PathBuf;

use clap::Args;
use puzzlesat::request::{CertifyJob, Claimed, Form, Job, LocalPath, ShowJob, SolveJob};
use puzzlesat::{ErrorKind, Report, Result, Solution, Status};

use super::arguments::Question;
use super::session::Session;
use super::{Exit, answer, console, proof};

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
    #[arg(long, value_name = "DIR")]
    proof: Option<PathBuf>,
    /// Look only at costs up to N; finding no solution there is exit 1
    #[arg(long, value_name = "N")]
    bound: Option<u64>,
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
    question: Question,
}

impl Solve {
    pub fn run(self) -> Result<Exit> {
        let file = &self.question.input.file;
        console::check_svg(self.svg.as_deref(), file)?;
        let (session, mut job) = (self.question.session()?, SolveJob::with_runs(self.runs));
        job.bound = self.bound;
        if let Err(error) = session.load() {
            if self.json && error.kind() == ErrorKind::Limit {
                answer::print_json(job.stopped(session.context(), error.clone())?)?;
            }
            return Err(error);
        }
        if let Some(folder) = &self.proof {
            proof::check_folder(&session, folder, file, false)?;
        }
        let report = session.send(job)?;
        let (exit, has_verdict) = (report.status.into(), report.status != Status::Unknown);

        let is_over_bound = report.status == Status::OverBound;
        if is_over_bound && self.proof.is_some() {
            console::note(
                "wrote no proof: a certificate is for an optimum, or for no solution at all",
            );
        }

        // Certifying may show the verdict to be false, so it comes before anything is printed.
        let certified =
            self.proof.clone().filter(|_| has_verdict && !is_over_bound).map(|folder| {
                let claim = Claimed::Verdict(report.clone().into());
                session.send(CertifyJob { claim, folder: LocalPath(folder) })
            });
        let certified = proof::unless_disproved(certified)?;
        let picture = ShowJob { form: Form::Svg, solution: report.solution.clone() };
        self.print(&session, report)?;
        if let Some(path) = self.svg.filter(|_| has_verdict) {
            session.run(move |context| console::save(&path, &context.run(&picture)?))?;
        }
        proof::tell(certified).map(|()| exit)
    }

    fn print(&self, session: &Session, mut report: Report<Solution>) -> Result<()> {
        let explains = report.status == Status::Unsolvable && !self.no_explanation;
        if self.json {
            if explains {
                report.explanation = answer::explain_briefly(session)?;
            }
            return answer::print_json(report);
        }
        let verdict = answer::text(session.context(), &report)?;
        if explains {
            answer::print_with_explanation(session, &verdict, "\n")
        } else {
            console::print(&verdict)
        }
    }
}
