//! The lines of a grid that are not its picture: settings such as `wrap: yes`, and notes on tiles.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Deserialize;

use crate::input::suggest;
use crate::kinds::valves::glyph::{Conventions, SIDE_NAMES};
use crate::{Result, Source};

const SETTINGS: [&str; 5] = ["reach", "wrap", "source", "exits", "backflow"];

/// What a tile's picture cannot say.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Note {
    pub name: Option<String>,
    pub max_spin: Option<i64>,
    pub connections: Option<Vec<Vec<i64>>>,
    /// The initial of each exit's side.
    pub sides: Option<String>,
    /// The junction's place in the list of spins.
    pub number: Option<usize>,
}

pub(super) struct Legend<'a> {
    pub conventions: Conventions,
    pub wraps: bool,
    /// Whether every tile with arms must get water, if the file says.
    pub reaches_all: Option<bool>,
    /// The only side by which water leaves the source, and the line that says so.
    pub source_side: Option<(usize, &'a str)>,
    /// By label, each note and its line.
    pub notes: BTreeMap<&'a str, (Note, &'a str)>,
}

pub(super) fn is_note(line: &str) -> bool {
    line.trim_start().starts_with('(')
}

pub(super) fn is_entry(line: &str) -> bool {
    is_note(line) || line.contains(':')
}

impl<'a> Legend<'a> {
    pub fn read(source: &Source, lines: &[&'a str]) -> Result<Self> {
        let mut legend = Self {
            conventions: Conventions::RIGID_TILES,
            wraps: false,
            reaches_all: None,
            source_side: None,
            notes: BTreeMap::new(),
        };
        let mut seen = Vec::new();
        for line in lines.iter().map(|line| line.trim()) {
            if is_note(line) {
                legend.read_note(source, line)?;
                continue;
            }
            let (key, value) = line.split_once(':').unwrap_or((line, line));
            let key = key.trim().to_ascii_lowercase();
            if seen.contains(&key) {
                return Err(source.error_at(line, format_args!("\"{key}\" is set twice")));
            }
            legend.set(source, line, &key, value.trim())?;
            seen.push(key);
        }
        Ok(legend)
    }

    fn set(&mut self, source: &Source, line: &'a str, key: &str, value: &str) -> Result<()> {
        let among = |choices: &[&str]| {
            choices.iter().position(|choice| choice.eq_ignore_ascii_case(value)).ok_or_else(|| {
                let choices = choices.iter().join(" or ");
                source.error_at(value, format_args!("\"{key}\" is {choices}, not {value:?}"))
            })
        };
        match key {
            "reach" => self.reaches_all = Some(among(&["all", "none"])? == 0),
            "wrap" => self.wraps = among(&["yes", "no"])? == 0,
            "source" => self.source_side = Some((among(&SIDE_NAMES)?, line)),
            "exits" => self.conventions.piped_exits = among(&["piped", "four"])? == 0,
            "backflow" => self.conventions.backflow = among(&["yes", "no"])? == 0,
            _ => {
                let cause = format!("unknown setting {key:?}; {}", suggest(key, &SETTINGS));
                return Err(source.error_at(line, cause));
            }
        }
        Ok(())
    }

    fn read_note(&mut self, source: &Source, line: &'a str) -> Result<()> {
        let example = r#"a note reads like (a) {"name": "tap", "max_spin": 2}"#;
        let parts = line[1..].split_once(')').filter(|(_, json)| json.trim().starts_with('{'));
        let (label, json) = parts.ok_or_else(|| source.error_at(line, example))?;
        let note = serde_json::from_str(json).map_err(|fault| {
            let cause = fault.to_string();
            let cause = cause.rsplit_once(" at line").map_or(&*cause, |(cause, _)| cause);
            let place = &json[json.floor_char_boundary(fault.column().saturating_sub(1))..];
            source.error_at(place, format_args!("{cause}; {example}"))
        })?;
        match self.notes.insert(label, (note, line)) {
            Some(_) => Err(source.error_at(line, format_args!("there are two notes ({label})"))),
            None => Ok(()),
        }
    }
}
