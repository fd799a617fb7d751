//! `puzzlesat show`

use std::path::PathBuf;

use clap::Args;
use puzzlesat::os::check_picture;
use puzzlesat::request::{Context, Form, SettingJob, Setup, ShowJob};
use puzzlesat::{Error, Instance, Result, Tint};

use super::arguments::{Input, Limits};
use super::supervisor::Supervisor;
use super::{Exit, console};

/// Draw a puzzle without solving it, or try one setting
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlesat show valley.txt --svg valley.svg
  puzzlesat show maze.json --spins 0,2,1,0
  puzzlesat show dials.txt --turns 4,4,11,1,0
  puzzlesat show maze.json --grid > maze.txt
  puzzlesat show maze.txt --json
  puzzlesat show maze.json --dot | dot -Tpdf -o flow.pdf")]
pub struct Show {
    /// Valves: a spin for each junction, such as 0,2,1; shows what gets wet
    #[arg(long, value_name = "LIST", conflicts_with = "turns")]
    spins: Option<String>,
    /// Dials: a turn for each dial, top first; shows what each column sums to
    #[arg(long, value_name = "LIST")]
    turns: Option<String>,
    /// Cards: a card for each slot, such as B,A/flipped; shows what gets wet
    #[arg(long, value_name = "LIST", conflicts_with_all = ["spins", "turns", "grid", "json"])]
    slots: Option<String>,
    /// Draw into this file, or - for standard output
    #[arg(long, value_name = "F", conflicts_with = "dot")]
    svg: Option<PathBuf>,
    /// Valves: print the flow graph for Graphviz
    #[arg(long)]
    dot: bool,
    /// Valves: print the maze as a grid of tiles, which can be edited and read back
    #[arg(long, conflicts_with_all = ["spins", "turns", "svg", "dot", "json"])]
    grid: bool,
    /// Elevator, valves, dials and cards: print the puzzle in its JSON form
    #[arg(long, conflicts_with_all = ["spins", "turns", "svg", "dot"])]
    json: bool,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    limits: Limits,
}

impl Show {
    pub fn run(self) -> Result<Exit> {
        self.svg.iter().try_for_each(|path| check_picture(path, &[&self.input.file]))?;
        let session = self.input.session(Setup::default(), Supervisor::new(self.limits));
        let values = self.values(&session.load()?)?;
        session.run(move |context| {
            let path = self.svg.as_deref().unwrap_or("-".as_ref());
            console::save(path, &show(context, self.form(), values)?)
        })?;
        Ok(Exit::Done)
    }

    fn form(&self) -> Form {
        match self.svg {
            Some(_) => Form::Svg,
            None if self.dot => Form::Dot,
            None if self.grid => Form::Grid,
            None if self.json => Form::Json,
            None => Form::Terminal(console::style()),
        }
    }

    fn values(&self, instance: &Instance) -> Result<Option<Vec<u32>>> {
        let (key, list) = match (&self.spins, &self.turns, &self.slots) {
            (Some(list), ..) => ("spins", list),
            (_, Some(list), _) => ("turns", list),
            (.., Some(list)) => ("slots", list),
            _ => return Ok(None),
        };
        let Some(names) = instance.choice_names().ok().filter(|names| names.key == key) else {
            return Err(Error::input(format!(
                "--{key} does not apply to the {} puzzle",
                instance.kind()
            )));
        };
        let words =
            list.split(|character: char| "[],".contains(character) || character.is_whitespace());
        let number = |word: &str| {
            let named = names.value_names.iter().zip(0..).find(|((name, _), _)| name == word);
            named.map(|(_, value)| value).or(word.parse().ok()).ok_or_else(|| {
                let example = names.value_names.last();
                let or = example.map(|(name, _)| format!(" or words such as {name}"));
                let or = or.unwrap_or_default();
                Error::input(format!("--{key} takes numbers from 0{or}, not \"{word}\""))
            })
        };
        words.filter(|word| !word.is_empty()).map(number).collect::<Result<_>>().map(Some)
    }
}

fn show(context: &Context, form: Form, values: Option<Vec<u32>>) -> Result<String> {
    let tried = values.map(|values| context.run(&SettingJob { values, form: None })).transpose()?;
    let solution = tried.as_ref().map(|tried| tried.solution.clone());
    let shown = context.run(&ShowJob { form, solution })?;
    let Form::Terminal(style) = form else { return Ok(shown) };
    let verdict = match tried.map(|tried| tried.fault) {
        None => String::new(),
        Some(None) => style.paint(Tint::Good, "This is a solution.") + "\n\n",
        Some(Some(fault)) => format!("{} {fault}.\n\n", style.paint(Tint::Bad, "Not a solution:")),
    };
    Ok(format!("{verdict}{}\n", shown.trim_end()))
}
