//! The table of rules. The command's flags, the workbench's controls and the checks all come from it.

use serde::Serialize;

/// A setting that changes a puzzle, such as the number of trips.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Rule {
    /// Its name in results. The command's flag has dashes in place of the underscores.
    pub name: &'static str,
    /// The values that it takes.
    pub kind: RuleKind,
    /// Its value where it is not set. Without one, the puzzle's file decides.
    pub default: Option<i64>,
    /// Its value in part 2 of the puzzle, where that differs from the default.
    pub part_two: Option<i64>,
    /// What it means, as a phrase.
    pub help: &'static str,
}

/// The values that a [`Rule`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum RuleKind {
    /// A whole number.
    Number {
        /// The least.
        min: i64,
        /// The greatest.
        max: i64,
    },
    /// Off or on, stored as 0 or 1.
    Switch,
    /// One of several words, stored as its index.
    Word {
        /// The words. A stored result that does not name the rule means the first.
        words: &'static [&'static str],
    },
}

impl Rule {
    /// A number from `min` to `max`.
    pub const fn number(name: &'static str, min: i64, max: i64, help: &'static str) -> Self {
        Self { name, kind: RuleKind::Number { min, max }, default: None, part_two: None, help }
    }

    /// A switch that is off unless it is set.
    pub const fn switch(name: &'static str, help: &'static str) -> Self {
        Self { name, kind: RuleKind::Switch, default: Some(0), part_two: None, help }
    }

    /// One of these words. Unless it is set, the puzzle's file decides.
    pub const fn word(
        name: &'static str,
        words: &'static [&'static str],
        help: &'static str,
    ) -> Self {
        Self { name, kind: RuleKind::Word { words }, default: None, part_two: None, help }
    }

    /// The words that stand for its values. Only a [`RuleKind::Word`] has any.
    pub const fn words(&self) -> &'static [&'static str] {
        match self.kind {
            RuleKind::Word { words } => words,
            _ => &[],
        }
    }

    /// This rule with a default.
    #[must_use]
    pub const fn or(self, default: i64) -> Self {
        Self { default: Some(default), ..self }
    }

    /// This rule with a value for part 2.
    #[must_use]
    pub const fn in_part_two(self, value: i64) -> Self {
        Self { part_two: Some(value), ..self }
    }

    /// The least value.
    pub const fn min(&self) -> i64 {
        match self.kind {
            RuleKind::Number { min, .. } => min,
            RuleKind::Switch | RuleKind::Word { .. } => 0,
        }
    }

    /// The greatest value.
    pub const fn max(&self) -> i64 {
        match self.kind {
            RuleKind::Number { max, .. } => max,
            RuleKind::Switch => 1,
            RuleKind::Word { words } => words.len() as i64 - 1,
        }
    }
}

/// Declares each rule as a constant, and lists them all in [`Rule::ALL`].
macro_rules! table {
    ($($constant:ident = $rule:expr;)*) => {
        impl Rule {
            $(pub(crate) const $constant: Self = $rule;)*

            /// The rules of the built-in puzzles.
            pub const ALL: &[Self] = &[$(Self::$constant),*];
        }
    };
}

const DIAL_NUMBER: i64 = 10_i64.pow(15);

table! {
    PART = Rule::number("part", 1, 2,
        "Preset: part 2 is 3 trips, runs of 4 to 10, or 2 extra pairs").or(1);
    TRIPS = Rule::number("trips", 1, 100_000,
        "Blizzard: crossings, there and back in turn").or(1).in_part_two(3);
    MIN_RUN = Rule::number("min_run", 1, i64::MAX,
        "Crucible: the fewest blocks in a straight run").or(1).in_part_two(4);
    MAX_RUN = Rule::number("max_run", 1, i64::MAX,
        "Crucible: the most blocks in a straight run").or(3).in_part_two(10);
    CAPACITY = Rule::number("capacity", 1, 1_000_000,
        "Elevator: the most items carried at once, in place of the file's or 2");
    EXTRA_PAIRS = Rule::number("extra_pairs", 0, i32::MAX as i64,
        "Elevator: pairs to add on floor 1").or(0).in_part_two(2);
    GOAL = Rule::word("goal", &["net", "loop"],
        "Valves: join all tiles of a board (net), or have every arm meet an arm (loop)");
    WRAP = Rule::switch("wrap",
        "Valves: the edges of a board wrap round");
    TARGET = Rule::number("target", -DIAL_NUMBER, DIAL_NUMBER,
        "Dials: what every column must sum to, in place of the file's or 42");
    HOLE = Rule::number("hole", -DIAL_NUMBER, DIAL_NUMBER,
        "Dials: the number that stands for a hole in the file");
    BOTTOM_FIRST = Rule::switch("bottom_first",
        "Dials: the file lists the bottom dial first");
    OUTERMOST_FIRST = Rule::switch("outermost_first",
        "Dials: the file lists each dial's outermost ring first");
    ROW_PER_COLUMN = Rule::switch("row_per_column",
        "Dials: each row of the file is a column of its dial, not a ring");
}
