//! `puzzlesat hint`

use std::ops::ControlFlow;

use clap::Args;
use puzzlesat::request::{Context, Event, HintJob, HintsJob};
use puzzlesat::{Difficulty, Result, Tint};
use serde_json::json;

use super::arguments::Question;
use super::supervisor::Supervisor;
use super::{Exit, console};

/// Name the easiest choice that is forced in a valve maze or dials, and say why
#[derive(Args, Clone)]
#[command(after_help = "\
Examples:
  puzzlesat hint maze.txt
  puzzlesat hint maze.txt --lock 3=1,7=0
  puzzlesat hint dials.txt --all --json")]
pub struct Hint {
    /// Go on until nothing more is forced, and grade the puzzle
    #[arg(long)]
    all: bool,
    /// Give the whole argument, however long
    #[arg(long)]
    full: bool,
    /// Print one JSON object per line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    question: Question,
}

impl Hint {
    pub fn run(self) -> Result<Exit> {
        let supervisor = Supervisor::new(self.question.limits);
        let supervisor = if self.all { supervisor.for_streaming() } else { supervisor };
        let session = self.question.session_under(supervisor)?;
        session.load()?;
        if self.all {
            return session.run(move |context| self.print_all(context));
        }
        self.print(&session.send(HintJob {})?)
    }

    fn print(&self, hint: &puzzlesat::Hint) -> Result<Exit> {
        console::print(&self.line(hint)?)?;
        Ok(if hint.undo.is_some() { Exit::NoSolution } else { Exit::Done })
    }

    fn line(&self, hint: &puzzlesat::Hint) -> Result<String> {
        let mut hint = hint.clone();
        hint.argument = hint.argument.filter(|_| self.full);
        match (hint.choice, hint.value, hint.depth) {
            _ if self.json => console::json_line(&hint),
            (Some(choice), Some(value), Some(depth)) => {
                let lock = console::style().paint(Tint::Strong, format!("{choice}={value}"));
                Ok(format!("{lock} ({depth}): {}\n", hint.argument.unwrap_or(hint.why)))
            }
            _ => Ok(format!("{}\n", hint.why)),
        }
    }

    fn print_all(&self, context: &Context) -> Result<Exit> {
        let mut closing = None;
        let grade = context.run_with(&HintsJob::default(), |event| {
            match event {
                Event::Hint(hint) if hint.choice.is_none() => closing = Some(hint.clone()),
                Event::Hint(hint) => console::stream(self.line(hint)?.as_bytes())?,
                _ => {}
            }
            Ok(ControlFlow::Continue(()))
        })?;
        match (grade, closing) {
            (None, Some(undo)) => self.print(&undo),
            (grade, open) => console::print(&self.grade(grade, open)?).map(|()| Exit::Done),
        }
    }

    fn grade(&self, grade: Option<Difficulty>, open: Option<puzzlesat::Hint>) -> Result<String> {
        let painted = console::style().paint(Tint::Strong, grade.unwrap_or(Difficulty::Easy));
        match open {
            None if self.json => console::json_line(&json!({"difficulty": grade})),
            None => Ok(format!("Difficulty: {painted}.\n")),
            Some(open) if self.json => console::json_line(
                &json!({"difficulty": grade, "open": open.open, "why": open.why}),
            ),
            Some(open) => Ok(format!("{}\nDifficulty of what is forced: {painted}.\n", open.why)),
        }
    }
}
