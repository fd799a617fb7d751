//! The ways to read a file's lists as dials: in which order they stand, and what a hole is.

use itertools::{Itertools, iproduct};

use super::dial::{Dial, Number, limit_size};
use crate::{Error, Result, Rule, Rules};

/// How a file departs from the standard: top dial first, a row for each ring, innermost first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Order {
    pub bottom_first: bool,
    pub outermost_first: bool,
    pub row_per_column: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Reading {
    pub order: Order,
    /// The number that is typed for a hole.
    pub hole: Option<Number>,
}

/// Why lists are no dials in some order, at a dial and a row of the file.
pub(super) struct Misfit {
    pub dial: usize,
    pub row: usize,
    pub error: Error,
}

impl Order {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let both = [false, true];
        iproduct!(both, both, both).map(|(row_per_column, outermost_first, bottom_first)| Self {
            bottom_first,
            outermost_first,
            row_per_column,
        })
    }

    /// Each rule's name and whether it is on.
    pub fn switches(self) -> [(&'static str, bool); 3] {
        [
            ("bottom_first", self.bottom_first),
            ("outermost_first", self.outermost_first),
            ("row_per_column", self.row_per_column),
        ]
    }

    /// Holds a dial with so many rows of so many entries to the limits.
    pub fn limit_size(self, rows: usize, entries: usize) -> Result<()> {
        if self.row_per_column {
            limit_size(0, rows, entries)
        } else {
            limit_size(0, entries, rows)
        }
    }

    /// Checks that, in this order, `lists` are dials within the limits and with equally many columns.
    pub fn fit(self, lists: &[Dial]) -> Result<(), Misfit> {
        let (mut first_length, mut first_count) = (None, None);
        for (dial, Dial { rings: rows }) in lists.iter().enumerate() {
            let misfit = |row, error| Err(Misfit { dial, row, error });
            if self.row_per_column && !rows.is_empty() {
                first_length = None;
                let (count, first) = (rows.len(), *first_count.get_or_insert(rows.len()));
                if count != first {
                    let cause = format!(
                        "dials of unequal size: this one has a row for each of {count} columns, but the first has {first}"
                    );
                    return misfit(0, Error::input(cause));
                }
            }
            for (row, entries) in rows.iter().enumerate() {
                let length = entries.as_ref().map(Vec::len);
                let fitting = self.limit_size(row + 1, length.unwrap_or(0));
                fitting
                    .and_then(|()| self.fit_row(length, &mut first_length))
                    .or_else(|error| misfit(row, error))?;
            }
        }
        Ok(())
    }

    fn fit_row(self, length: Option<usize>, first_length: &mut Option<usize>) -> Result<()> {
        let length = match length {
            Some(0) if !self.row_per_column => {
                return Err(Error::input(
                    "this ring has no columns; write null for an absent ring",
                ));
            }
            None | Some(0) => return Ok(()),
            Some(length) => length,
        };
        match *first_length.get_or_insert(length) {
            first if first == length => Ok(()),
            first if self.row_per_column => Err(Error::input(format!(
                "columns of unequal length: this one has {length} rings, but the dial's first has {first}"
            ))),
            first => Err(Error::input(format!(
                "rings of unequal length: this one has {length} columns, but the first has {first}"
            ))),
        }
    }
}

impl Reading {
    pub fn from_rules(rules: &Rules) -> Self {
        let is_on = |rule| rules.value(rule) == 1;
        let order = Order {
            bottom_first: is_on(&Rule::BOTTOM_FIRST),
            outermost_first: is_on(&Rule::OUTERMOST_FIRST),
            row_per_column: is_on(&Rule::ROW_PER_COLUMN),
        };
        Self { order, hole: rules.get(Rule::HOLE.name) }
    }

    pub fn rules(self) -> Rules {
        let switches = self.order.switches().into_iter().filter(|&(_, is_on)| is_on);
        let values =
            switches.map(|(name, _)| (name, 1)).chain(self.hole.map(|hole| ("hole", hole)));
        values.fold(Rules::new(), |rules, (name, value)| rules.with(name, value))
    }

    /// The dials that `lists` stand for, which must [fit](Order::fit).
    pub fn apply(self, mut lists: Vec<Dial>) -> Vec<Dial> {
        if self.order.bottom_first {
            lists.reverse();
        }
        for dial in &mut lists {
            if self.order.row_per_column {
                *dial = transposed(dial);
            }
            if self.order.outermost_first {
                dial.rings.reverse();
            }
            if let Some(hole) = self.hole {
                for place in dial.rings.iter_mut().flatten().flatten() {
                    place.take_if(|number| *number == hole);
                }
            }
        }
        lists
    }
}

/// A row that is absent or empty is a column of holes.
fn transposed(Dial { rings: rows }: &Dial) -> Dial {
    let rings = rows.iter().flatten().map(Vec::len).max().unwrap_or(0);
    let ring = |ring: usize| rows.iter().map(|row| *row.as_ref()?.get(ring)?).collect_vec();
    Dial { rings: (0..rings).map(ring).map(Some).collect() }
}
