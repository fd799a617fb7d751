//! A puzzle of any kind under its rules. Each job adds its own methods, in its own file.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use crate::os::Stopwatch;
use crate::puzzle::{AnyChoices, AnyPuzzle, Puzzle, SharedPuzzle, Solution};
use crate::{Cost, Error, Result, Rules, Source};

/// A puzzle under its rules. Cloning it is cheap. Solutions come and go as the JSON of a
/// [`Report`](super::Report).
#[derive(Clone)]
pub struct Instance {
    pub(crate) puzzle: SharedPuzzle,
    /// How long it took to read.
    pub(super) parsing: Duration,
    /// Whether its kind was told from its text, and not named by the caller.
    pub(super) is_detected: bool,
}

/// What a person calls the choices of a puzzle.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ChoiceNames {
    /// What one choice is, such as `valve`.
    pub noun: &'static str,
    /// The key of the values in JSON, such as `spins`.
    pub key: &'static str,
    /// The name of each choice.
    pub labels: Vec<String>,
    /// How many values each choice has.
    pub values: Vec<u32>,
    /// Each value as a word and as JSON, or nothing if the values are just numbers.
    pub value_names: Vec<(String, Value)>,
}

impl ChoiceNames {
    /// A value as a word, such as `2` or `A/flipped`.
    pub fn word(&self, value: u32) -> String {
        self.value_names.get(value as usize).map_or_else(|| value.to_string(), |it| it.0.clone())
    }

    /// A value as a solution has it under [`key`](Self::key).
    pub fn json(&self, value: u32) -> Value {
        self.value_names.get(value as usize).map_or_else(|| value.into(), |it| it.1.clone())
    }
}

pub(super) fn choices_of(puzzle: &dyn AnyPuzzle) -> Result<Box<AnyChoices<'_>>> {
    puzzle.choices().ok_or_else(|| {
        let kind = puzzle.kind();
        Error::input(format!(
            "this takes a puzzle of settings, such as valves or dials, not the {kind} puzzle"
        ))
    })
}

impl Instance {
    /// Reads a puzzle of the type `P`, which may be one of your own.
    pub fn parse<P: Puzzle>(source: &Source, rules: &Rules) -> Result<Self> {
        let clock = Stopwatch::start();
        let puzzle = P::parse(source, &rules.resolve(P::KIND, P::RULES)?)?;
        Ok(Self { parsing: clock.elapsed(), ..Self::new(puzzle) })
    }

    /// Wraps a puzzle of your own.
    pub fn new(puzzle: impl Puzzle) -> Self {
        Self::shared(Arc::new(puzzle))
    }

    pub(super) fn shared(puzzle: SharedPuzzle) -> Self {
        Self { puzzle, parsing: Duration::ZERO, is_detected: false }
    }

    /// The name of its kind.
    pub fn kind(&self) -> &'static str {
        self.puzzle.kind()
    }

    /// What follows a cost in a sentence, such as `minutes`, if solutions have one.
    pub fn cost_unit(&self) -> Option<&'static str> {
        self.puzzle.cost_unit()
    }

    /// The rules in force, defaults included.
    pub fn rules(&self) -> Rules {
        self.puzzle.rules()
    }

    /// How large it is: the number of its cells, pairs, junctions, dials or cards.
    pub fn size(&self) -> Option<u64> {
        self.puzzle.size()
    }

    /// What a solution must achieve, as a phrase, where that depends on the file.
    pub fn goal(&self) -> Option<String> {
        self.puzzle.goal()
    }

    /// Replays a solution by the rules. Gives its cost, or names the first broken rule.
    ///
    /// ```
    /// # use puzzlesat::{Instance, Rules, Source};
    /// let map = Instance::read(&Source::new("map", "12\n34\n"), &Rules::new())?;
    /// assert_eq!(map.check(&serde_json::json!({"path": [[0, 0], [1, 0], [1, 1]]}))?, Some(7));
    /// assert!(map.check(&serde_json::json!({"path": [[0, 0], [1, 1]]})).is_err());
    /// # Ok::<(), puzzlesat::Error>(())
    /// ```
    pub fn check(&self, solution: &Value) -> Result<Option<Cost>> {
        self.puzzle.check(&solution.into())
    }

    /// What the positions of a [`Cube`](crate::Cube) are called.
    pub fn choice_names(&self) -> Result<ChoiceNames> {
        let choices = choices_of(&*self.puzzle)?;
        let label = |choice| crate::plain(&choices.label(choice)).into_owned();
        let all = choices.all();
        let labels = (0..all.choices()).map(label).collect();
        let values = (0..all.choices()).map(|choice| all.domain(choice)).collect();
        let (noun, key, value_names) = (choices.noun(), choices.key(), choices.value_names());
        Ok(ChoiceNames { noun, key, labels, values, value_names })
    }

    /// What comes of one value for each choice, in the form of a solution, whether or not it is one.
    pub fn setting(&self, values: &[u32]) -> Result<Value> {
        self.solution_from(values)?.to_value()
    }

    pub(crate) fn solution_from(&self, values: &[u32]) -> Result<Solution> {
        let choices = choices_of(&*self.puzzle)?;
        let (all, noun, key) = (choices.all(), choices.noun(), choices.key());
        if values.len() != all.choices() {
            let (given, needed) = (values.len(), all.choices());
            return Err(Error::input(format!("there are {given} {key} for {needed} {noun}s")));
        }
        for (choice, &value) in values.iter().enumerate() {
            if !all.allows(choice, value) {
                let (label, last) = (choices.label(choice), all.values(choice).last().unwrap_or(0));
                return Err(Error::input(format!(
                    "{noun} {label} cannot be set to {value}: its {key} go from 0 to {last}"
                )));
            }
        }
        Ok(choices.setting(values))
    }
}

impl fmt::Debug for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Instance")
            .field("kind", &self.kind())
            .field("rules", &self.rules())
            .finish()
    }
}
