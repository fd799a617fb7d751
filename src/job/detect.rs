//! Telling the kind of puzzle from a text.

use itertools::Itertools;

use super::kind::Kind;
use crate::input::json::{Json, is_json};
use crate::kinds::valves;
use crate::puzzle::Likeness;
use crate::{Result, Source};

impl Kind {
    /// The built-in kind that a text is, told by its content.
    pub fn detect(source: &Source) -> Result<Self> {
        let Some(first) = source.lines().next() else {
            return Err(source.error_at(source.end(), "the file is empty"));
        };
        // The rows below that heading may look like anything, such as an elevator's floor F7.
        if valves::has_grid_heading(source) {
            return Ok(Self::of::<valves::Maze>());
        }
        // A list may be Python as well, so it is left to the puzzle that reads lists.
        if is_json(source)
            && !first.text.starts_with('[')
            && let Some(kind) = Self::of_json_object(source)?
        {
            return Ok(kind);
        }
        let mut best = (Likeness::None, None);
        for kind in Self::all() {
            match (kind.resembles)(source) {
                Likeness::Strong => return Ok(*kind),
                likeness if likeness > best.0 => best = (likeness, Some(*kind)),
                _ => {}
            }
        }
        best.1.ok_or_else(|| {
            let names = Self::all().iter().map(|kind| kind.name).sorted().join(", ");
            let cause =
                format!("this looks like none of the puzzles ({names}); name one with --kind");
            source.error_at(first.text, cause)
        })
    }

    fn of_json_object(source: &Source) -> Result<Option<Self>> {
        let json = Json::parse(source)?;
        let root = json.root();
        if let Some(name) = root.peek("puzzle") {
            let kind = Self::named(name.string("\"puzzle\"")?);
            return kind.map(Some).map_err(|error| source.locate(name.text(), error));
        }
        let has_key = |kind: &&Self| kind.json_keys.iter().any(|key| root.peek(key).is_some());
        Ok(Self::all().iter().find(has_key).copied())
    }
}
