//! Reading a facility from sentences, a diagram or JSON, and applying the rule flags.

mod diagram;
mod inventory;
mod json;
pub(super) mod limits;
pub(super) mod ordinal;
mod sentences;

use self::limits::limit_pairs;
use super::facility::{Facility, Pair};
use super::place::Place;
use crate::input::Likeness;
use crate::input::json::is_json;
use crate::{Result, Rule, Rules, Source};

pub(super) fn resembles(source: &Source) -> Likeness {
    let names_a_floor = sentences::names_a_floor(source);
    Likeness::of_lines(source, |index, line| {
        if diagram::floor_number(line).is_some() || sentences::mentions_contents(line) {
            Some(Likeness::FULL)
        } else if names_a_floor || index == 0 {
            // Sentences may be broken anywhere, and the first line may be a title.
            None
        } else {
            Some(Likeness::NONE)
        }
    })
}

/// The facility as the file has it.
pub(super) fn facility(source: &Source) -> Result<Facility> {
    if is_json(source) {
        json::facility(source)
    } else if diagram::is_diagram(source) {
        diagram::facility(source)
    } else {
        sentences::facility(source)
    }
}

impl Facility {
    /// The facility with the capacity and the extra pairs that `rules` ask for.
    pub(super) fn under(mut self, rules: &Rules) -> Result<Self> {
        if let Some(capacity) = rules.get(Rule::CAPACITY.name) {
            self.capacity = capacity as usize;
        }
        self.extra_pairs = rules.value(&Rule::EXTRA_PAIRS) as usize;
        limit_pairs(self.pairs.len() + self.extra_pairs)?;
        let usual = ["elerium", "dilithium"].into_iter().map(String::from);
        let names = usual.chain((1..).map(|number| format!("extra{number}")));
        let is_free =
            |name: &String| !self.pairs.iter().any(|pair| pair.name.eq_ignore_ascii_case(name));
        let names: Vec<String> = names.filter(is_free).take(self.extra_pairs).collect();
        self.pairs.extend(names.into_iter().map(|name| Pair { name, place: Place::together(0) }));
        Ok(self)
    }
}
