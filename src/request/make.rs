//! Making puzzles, and families of formulas.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::context::{Context, Event, Events, Job, LocalPath};
use crate::{BenchmarkSet, Error, Kind, Recipe, Result, Rules, Source};

/// [Makes](Kind::generate) a puzzle under the setup's rules, and gives its file. The puzzle
/// becomes that of the context.
#[derive(Debug, Serialize, Deserialize)]
pub struct GenerateJob {
    /// The kind of puzzle.
    pub kind: Kind,
    /// Numbers joined by `x`, such as `20x10`, in place of the recipe's size.
    pub size: Option<String>,
    /// Whether to make a puzzle of the [hard set](BenchmarkSet::hard_puzzle).
    #[serde(default)]
    pub hard: bool,
    /// Everything else that the puzzle depends on.
    #[serde(flatten)]
    pub recipe: Recipe,
}

fn parse_size(text: &str) -> Result<Vec<usize>> {
    let numbers = text.split(['x', 'X', '×', ',']).map(|number| number.trim().parse());
    numbers.collect::<Result<_, _>>().map_err(|_| {
        Error::input(format!("`size` {text} is not numbers joined by x, such as 20x10"))
    })
}

/// Refuses a file that could not be read back.
fn readable(text: String) -> Result<String> {
    Source::check_size("this puzzle", text.len() as u64).map(|()| text)
}

impl Job for GenerateJob {
    type Response = String;

    fn run(&self, context: &Context, events: &mut Events) -> Result<String> {
        let mut recipe = Recipe { rules: context.setup().rules.clone(), ..self.recipe.clone() };
        if let Some(size) = &self.size {
            recipe.size = parse_size(size)?;
        }
        if !self.hard {
            let puzzle = self.kind.generate(&recipe, context.budget())?;
            return readable(context.adopt(puzzle)?.to_text());
        }
        let puzzle =
            context.adopt(BenchmarkSet::hard_puzzle(self.kind, &recipe, context.budget())?)?;
        let text = readable(puzzle.to_text())?;
        let as_read = self.kind.parse(&Source::new("the puzzle", &text), &Rules::new())?.rules();
        for (name, value) in puzzle.rules().iter() {
            if as_read.get(name) != Some(value) {
                let note = format!("the file cannot hold its rule; solve it with `{name}={value}`");
                _ = events(Event::Note(&note));
            }
        }
        Ok(text)
    }
}

/// [Changes a draft](crate::Instance::make_unique) until it has one solution.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MakeUniqueJob {
    /// The same seed gives the same changes.
    pub seed: u64,
}

/// A draft after the changes that leave it one solution.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Revised {
    /// Its file, in the form that the draft has.
    pub text: String,
    /// Each change, in words.
    pub changes: Vec<String>,
}

impl Job for MakeUniqueJob {
    type Response = Revised;

    fn run(&self, context: &Context, _: &mut Events) -> Result<Revised> {
        let revision = context.instance()?.make_unique(self.seed, context.budget())?;
        let text = readable(revision.instance.to_text_like(context.source()?))?;
        Ok(Revised { text, changes: revision.changes })
    }
}

/// [Writes](BenchmarkSet::write) a family of CNFs, and gives their paths.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FamilyJob {
    /// Which family.
    pub set: BenchmarkSet,
    /// Where to write it.
    pub folder: LocalPath,
}

impl Job for FamilyJob {
    type Response = Vec<PathBuf>;

    fn run(&self, context: &Context, _: &mut Events) -> Result<Self::Response> {
        self.set.write(&self.folder.0, context.budget())
    }
}
