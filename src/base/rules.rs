//! The values that a caller gives to a puzzle's rules.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, Rule, RuleKind};

/// Values of [rules](Rule) by name, such as `min_run`. A rule that is left out keeps the file's
/// value or its default. A switch that is on has the value 1.
///
/// ```
/// let rules = puzzlesat::Rules::new().with("part", 2).with("max_run", 7);
/// assert_eq!(rules.to_string(), "--max-run 7 --part 2");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Rules(BTreeMap<String, i64>);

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

/// The rules as the command's flags.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flags = self.iter().filter_map(|(name, value)| {
            let flag = format!("--{}", name.replace('_', "-"));
            match Rule::ALL.iter().find(|rule| rule.name == name).map(|rule| rule.kind) {
                Some(RuleKind::Switch) => (value != 0).then_some(flag),
                _ => Some(format!("{flag} {value}")),
            }
        });
        write!(f, "{}", flags.format(" "))
    }
}
