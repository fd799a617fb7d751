//! Reading a city: a rectangle of digits, or a list of its rows.

use crate::grid::{Alphabet, Grid, Map, Shape};
use crate::input::{Likeness, Python, Syntax};
use crate::{Result, Source};

struct Digits;

impl Alphabet for Digits {
    #[inline]
    fn has(symbol: u8) -> bool {
        symbol.is_ascii_digit()
    }

    fn objection(stranger: char) -> String {
        format!("{stranger:?} is not a digit; each block of the map is one digit from 0 to 9")
    }
}

pub(super) fn resembles(source: &Source) -> Likeness {
    Map::likeness::<Digits>(source)
}

pub(super) fn loss(source: &Source) -> Result<Grid<u8>> {
    if Python::has_nested_lists(source) {
        return from_lists(source);
    }
    let map = Map::read::<Digits>(source)?;
    map.warn_if_split();
    let mut loss = map.symbols;
    loss.values.iter_mut().for_each(|digit| *digit -= b'0');
    Ok(loss)
}

/// A list of rows in JSON or Python. Detection takes it for dials, so the caller named the kind.
fn from_lists(source: &Source) -> Result<Grid<u8>> {
    let python = Python::assignments(source, &Syntax::ARRAYS)?;
    let [(_, city)] = python.values().collect::<Vec<_>>()[..] else {
        return Err(source.error_at(source.end(), "expected just one list of rows"));
    };
    let rows = city.list("the map")?;
    let width = rows.first().map_or(Ok(0), |row| row.entries("a row").map(Iterator::count))?;
    let shape = Shape { width, height: rows.len() }.within_limits();
    let shape = shape.map_err(|error| source.locate(city.text(), error))?;
    if width == 0 {
        return Err(city.error("there is no map here"));
    }
    let mut values = Vec::new();
    for row in rows {
        let blocks = row.list("a row")?;
        if blocks.len() != width {
            let cause =
                format!("ragged row: it is {} wide, but the first is {width}", blocks.len());
            return Err(row.error(cause));
        }
        for block in blocks {
            values.push(block.integer("a block's digit", 0..=9)?);
        }
    }
    Ok(Grid { shape, values })
}
