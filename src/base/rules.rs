//! The values that a caller gives to a puzzle's rules.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use itertools::Itertools;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;

use crate::{Error, Result, Rule, RuleKind};

/// Values of [rules](Rule) by name, such as `min_run`. A rule that is left out keeps the file's
/// value or its default. A switch that is on has the value 1. A word is stored as its index, and
/// written as the word.
///
/// ```
/// let rules = puzzlesat::Rules::new().with("part", 2).with("max_run", 7);
/// assert_eq!(rules.to_string(), "--max-run 7 --part 2");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rules(BTreeMap<String, i64>);

fn built_in(name: &str) -> Option<&'static Rule> {
    Rule::ALL.iter().find(|rule| rule.name == name)
}

/// The word that a value stands for, if its rule has words.
fn word(name: &str, value: i64) -> Option<&'static str> {
    built_in(name)?.words().get(usize::try_from(value).ok()?).copied()
}

impl Rules {
    /// No rule set.
    pub fn new() -> Self {
        Self::default()
    }

    /// These rules with `name` set to `value`.
    #[must_use]
    pub fn with(mut self, name: &str, value: i64) -> Self {
        self.0.insert(name.to_owned(), value);
        self
    }

    /// These rules with `name` set to a value as it is written: a number, or one of its words.
    ///
    /// ```
    /// let rules = puzzlesat::Rules::new().with_text("goal", "loop")?;
    /// assert_eq!(rules.to_string(), "--goal loop");
    /// # Ok::<(), puzzlesat::Error>(())
    /// ```
    pub fn with_text(self, name: &str, text: &str) -> Result<Self> {
        let words = built_in(name).map_or(&[][..], Rule::words);
        let (value, expected) = match words {
            [] => (text.parse().ok(), "a whole number".to_owned()),
            _ => (
                words.iter().position(|&word| word == text).map(|it| it as i64),
                words.join(" or "),
            ),
        };
        let wrong = || Error::input(format!("`{name}` must be {expected}, not {text:?}"));
        Ok(self.with(name, value.ok_or_else(wrong)?))
    }

    /// The value of `name`, if it is set.
    pub fn get(&self, name: &str) -> Option<i64> {
        self.0.get(name).copied()
    }

    /// The value of a rule, or else its default, or else 0.
    pub fn value(&self, rule: &Rule) -> i64 {
        self.get(rule.name).or(rule.default).unwrap_or(0)
    }

    /// Every rule that is set, in the order of the names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, i64)> {
        self.0.iter().map(|(name, value)| (name.as_str(), *value))
    }

    /// The same with each value as it is written.
    pub fn texts(&self) -> impl Iterator<Item = (&str, String)> {
        let text =
            |name, value: i64| word(name, value).map_or_else(|| value.to_string(), str::to_owned);
        self.iter().map(move |(name, value)| (name, text(name, value)))
    }

    /// What these rules mean in a stored file, where a rule of words that is left out has its first.
    pub(crate) fn as_stored(&self) -> Self {
        let mut rules = self.clone();
        for rule in Rule::ALL.iter().filter(|rule| !rule.words().is_empty()) {
            rules.0.entry(rule.name.to_owned()).or_insert(0);
        }
        rules
    }

    /// The value of `name`, if it is set, or an error if it lies outside `range`.
    pub(crate) fn within<T: TryFrom<i64>>(
        &self,
        name: &str,
        range: RangeInclusive<i64>,
    ) -> Result<Option<T>> {
        let Some(value) = self.get(name) else { return Ok(None) };
        let number = T::try_from(value).ok().filter(|_| range.contains(&value));
        let (min, max) = range.into_inner();
        let outside = || format!("`{name}` is {value}, but its limits are {min} and {max}");
        number.map(Some).ok_or_else(|| Error::input(outside()))
    }

    /// Those of these rules that a puzzle with the rules `known` has a use for.
    pub(crate) fn applicable(&self, known: &[Rule]) -> Self {
        let has_part_two = known.iter().any(|rule| rule.part_two.is_some());
        let mut rules = self.clone();
        rules.0.retain(|name, value| {
            if name == Rule::PART.name {
                return *value == 1 || has_part_two;
            }
            known.iter().any(|rule| rule.name == name)
        });
        rules
    }

    /// Checks these rules against those that `kind` knows, and replaces `part` by what it stands for.
    pub(crate) fn resolve(&self, kind: &str, known: &[Rule]) -> Result<Self> {
        let mut rules = self.applicable(known);
        if let Some((name, _)) = self.iter().find(|(name, _)| rules.get(name).is_none()) {
            let names = known.iter().map(|rule| format!("`{}`", rule.name)).join(", ");
            let others = match known {
                [] => "which has no rules to set".to_owned(),
                _ => format!("whose rules are {names}"),
            };
            return Err(Error::input(format!(
                "`{name}` does not apply to the {kind} puzzle, {others}"
            )));
        }
        for rule in known.iter().chain([&Rule::PART]) {
            rules.within::<i64>(rule.name, rule.min()..=rule.max())?;
        }
        if rules.0.remove(Rule::PART.name) == Some(2) {
            for rule in known {
                if let Some(value) = rule.part_two {
                    rules.0.entry(rule.name.to_owned()).or_insert(value);
                }
            }
        }
        Ok(rules)
    }
}

impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let written = |name, value: i64| word(name, value).map_or(Value::from(value), Value::from);
        serializer.collect_map(self.iter().map(|(name, value)| (name, written(name, value))))
    }
}

impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut rules = Self::new();
        for (name, value) in BTreeMap::<String, Value>::deserialize(deserializer)? {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            rules = rules.with_text(&name, &text).map_err(de::Error::custom)?;
        }
        Ok(rules)
    }
}

/// The rules as the command's flags.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flags = self.texts().filter_map(|(name, value)| {
            let flag = format!("--{}", name.replace('_', "-"));
            match built_in(name).map(|rule| rule.kind) {
                Some(RuleKind::Switch) => (value != "0").then_some(flag),
                _ => Some(format!("{flag} {value}")),
            }
        });
        write!(f, "{}", flags.format(" "))
    }
}
