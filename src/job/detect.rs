//! Telling the kind of puzzle from a text.

use itertools::Itertools;

use super::kind::Kind;
use crate::input::json::opening_bracket;
use crate::input::{Json, Likeness};
use crate::{Result, Source};

impl Kind {
    /// The built-in kind that a text names, or else the one that it is [nearest](Likeness) to.
    pub fn detect(source: &Source) -> Result<Self> {
        let Some(first) = source.lines().next() else {
            return Err(source.error_at(source.end(), "the file is empty"));
        };
        if opening_bracket(source) == Some('{')
            && let Some(kind) = Self::of_json_object(source)?
        {
            return Ok(kind);
        }
        let mut best = (Likeness::HALF, None);
        for kind in Self::all() {
            let likeness = (kind.resembles)(source);
            if likeness == Likeness::FULL {
                return Ok(*kind);
            } else if likeness > best.0 {
                best = (likeness, Some(*kind));
            }
        }
        best.1.ok_or_else(|| {
            let names = Self::all().iter().map(|kind| kind.name).sorted().join(", ");
            let cause =
                format!("this looks like none of the puzzles ({names}); name one with `kind`");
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
