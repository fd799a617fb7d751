//! Looking at a puzzle without solving it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::context::{Context, Events, Job};
use crate::{ChoiceNames, ErrorKind, Instance, Result, Rules, Solution, Source, Style};

/// Turns the bytes of a file into text.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OpenJob {
    /// The file.
    pub bytes: Vec<u8>,
}

impl Job for OpenJob {
    type Response = String;

    fn run(&self, _: &Context, _: &mut Events) -> Result<String> {
        Ok(Source::read("the file", &self.bytes[..])?.text().to_owned())
    }
}

/// Reads the puzzle, and says what it is.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReadJob {}

/// What a program needs to know to show a puzzle.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The name of its kind.
    pub kind: &'static str,
    /// The rules in force.
    pub rules: Rules,
    /// What follows a cost in a sentence, if solutions have one.
    pub cost_unit: Option<&'static str>,
    /// What the reader found doubtful.
    pub warnings: Vec<String>,
    /// Its choices, if it has some and is small enough to be played.
    pub choices: Option<ChoiceNames>,
    /// Whether it has choices and there are hints for them.
    pub has_hints: bool,
    /// Its JSON form, if it has one and is that small.
    pub json: Option<Value>,
}

impl Summary {
    const MOST_CHOICES: u64 = 10_000;

    fn new(instance: &Instance, warnings: Vec<String>) -> Self {
        let small = instance.size().filter(|&size| size <= Self::MOST_CHOICES);
        Self {
            kind: instance.kind(),
            rules: instance.rules(),
            cost_unit: instance.cost_unit(),
            warnings,
            choices: small.and_then(|_| instance.choice_names().ok()),
            has_hints: small.is_some() && instance.puzzle.deductions().is_some(),
            json: small.and_then(|_| instance.to_json().ok()),
        }
    }
}

impl Job for ReadJob {
    type Response = Summary;

    fn run(&self, context: &Context, _: &mut Events) -> Result<Summary> {
        Ok(Summary::new(context.instance()?, context.take_warnings()))
    }
}

/// Writes the puzzle as a person would type it: a maze as a grid of tiles, where it has that form.
/// Anything else is written as JSON if it can be, since that needs no rules to be read back.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TidyJob {}

/// A puzzle's text, and what that reads as.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Draft {
    /// The text.
    pub text: String,
    /// What it reads as.
    pub puzzle: Summary,
}

impl Job for TidyJob {
    type Response = Draft;

    fn run(&self, context: &Context, _: &mut Events) -> Result<Draft> {
        let instance = context.instance()?;
        let as_json = |_| instance.to_json().map(|json| as_lines(&json));
        let text = instance.to_grid().or_else(as_json).unwrap_or_else(|_| instance.to_text());
        let source = Source::new("the puzzle", &text);
        let tidied = Instance::read(&source, &instance.rules())?;
        Ok(Draft { text, puzzle: Summary::new(&tidied, source.take_warnings()) })
    }
}

/// A form in which to show a puzzle.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Form {
    /// A picture.
    #[default]
    Svg,
    /// Lines for a terminal.
    #[serde(skip)]
    Terminal(Style),
    /// A maze's flow graph for Graphviz.
    Dot,
    /// A maze as a grid of tiles.
    Grid,
    /// The JSON form, with a line for each key and for each item of a list.
    Json,
}

/// Shows the puzzle, with a solution or a setting where the form has room for one.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ShowJob {
    /// The form.
    pub form: Form,
    /// What to show on the puzzle.
    pub solution: Option<Solution>,
}

impl Job for ShowJob {
    type Response = String;

    fn run(&self, context: &Context, _: &mut Events) -> Result<String> {
        let (instance, solution) = (context.instance()?, self.solution.as_ref());
        context.budget().phase("drawing");
        match self.form {
            Form::Svg => instance.puzzle.svg(solution, context.budget()),
            Form::Terminal(style) => instance.puzzle.describe(solution, &style),
            Form::Dot => instance.dot(solution.map(Solution::to_value).transpose()?.as_ref()),
            Form::Grid => instance.to_grid(),
            Form::Json => Ok(as_lines(&instance.to_json()?)),
        }
    }
}

fn as_lines(puzzle: &Value) -> String {
    let field = |(key, value): (&String, &Value)| match value.as_array() {
        Some(items) if items.iter().any(|item| !item.is_number()) => {
            format!("  \"{key}\": [\n    {}\n  ]", itertools::join(items, ",\n    "))
        }
        _ => format!("  \"{key}\": {value}"),
    };
    let fields = puzzle.as_object().into_iter().flatten().map(field);
    format!("{{\n{}\n}}\n", itertools::join(fields, ",\n"))
}

/// Tries one value for each choice.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SettingJob {
    /// The values.
    pub values: Vec<u32>,
    /// The form in which to show them as well, if any.
    pub form: Option<Form>,
}

/// What comes of a setting.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Tried {
    /// The setting in the form of a solution.
    pub solution: Solution,
    /// The first rule that it breaks, unless it is a solution.
    pub fault: Option<String>,
    /// The puzzle with the setting, in the form that was asked for.
    pub shown: Option<String>,
}

impl Job for SettingJob {
    type Response = Tried;

    fn run(&self, context: &Context, events: &mut Events) -> Result<Tried> {
        let instance = context.instance()?;
        let solution = instance.solution_from(&self.values)?;
        let fault = match instance.puzzle.check(&solution) {
            Ok(_) => None,
            Err(fault) if fault.kind() == ErrorKind::Wrong => Some(fault.to_string()),
            Err(error) => return Err(error),
        };
        let show = |form| ShowJob { form, solution: Some(solution.clone()) }.run(context, events);
        Ok(Tried { shown: self.form.map(show).transpose()?, solution, fault })
    }
}
