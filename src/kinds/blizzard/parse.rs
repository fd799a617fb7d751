//! Reading a valley: a walled rectangle with one gap at the top and one at the bottom.

use super::valley::{GROUND, Valley, WALL};
use crate::grid::{Alphabet, Cell, Map, Shape};
use crate::input::Likeness;
use crate::{Result, Source};

const WALKER: u8 = b'E';
const MID_RUN: &str = "in a picture taken mid-run; give the valley as it is at minute 0";

struct Symbols;

impl Alphabet for Symbols {
    #[inline]
    fn has(symbol: u8) -> bool {
        // `<` and `>` differ in one bit. A `match` would become a table, which cannot be vectorised.
        (symbol == WALL)
            | (symbol == GROUND)
            | (symbol | 2 == b'>')
            | (symbol == b'^')
            | (symbol == b'v')
            | (symbol == WALKER)
    }

    fn objection(stranger: char) -> String {
        match stranger {
            '0'..='9' => format!(
                "the digit {stranger:?} hides the directions of several blizzards {MID_RUN}"
            ),
            _ => format!("{stranger:?} is none of a valley's symbols, which are # . < > ^ v"),
        }
    }
}

pub(super) fn resembles(source: &Source) -> Likeness {
    Map::likeness::<Symbols>(source)
}

pub(super) fn valley(source: &Source, trips: usize) -> Result<Valley> {
    let mut map = Map::read::<Symbols>(source)?;
    let Shape { width, height } = map.symbols.shape;
    if width < 3 || height < 3 {
        let message = "a valley needs four walls with at least one cell inside them";
        return Err(map.error_at(Cell::new(height - 1, 0), message));
    }
    remove_the_walker(&mut map)?;
    let entrance = gap(&map, 0, "top", "entrance")?;
    for row in 1..height - 1 {
        require_side_walls(&map, row)?;
    }
    let exit = gap(&map, height - 1, "bottom", "exit")?;
    Ok(Valley { map: map.symbols, entrance, exit, trips })
}

/// At minute 0 the walker may be drawn in the entrance, which is the top wall's one gap.
fn remove_the_walker(map: &mut Map) -> Result<()> {
    let shape = map.symbols.shape;
    let mut openings = (0..shape.width).filter(|&column| map.symbols.values[column] != WALL);
    if let Some(walker) = memchr::memchr(WALKER, map.symbols.row(0))
        && openings.all(|column| column == walker)
    {
        map.symbols.values[walker] = GROUND;
    }
    match memchr::memchr(WALKER, &map.symbols.values) {
        Some(index) => Err(map.error_at(
            shape.cell(index),
            format_args!("'E' is the walker, who leaves the entrance only {MID_RUN}"),
        )),
        None => Ok(()),
    }
}

fn gap(map: &Map, row: usize, wall: &str, purpose: &str) -> Result<Cell> {
    let symbols = map.symbols.row(row);
    let refuse = |column, message: String| Err(map.error_at(Cell::new(row, column), message));
    let mut openings = (0..symbols.len()).filter(|&column| symbols[column] != WALL);
    let Some(first) = openings.next() else {
        return refuse(0, format!("missing gap: the {wall} wall needs one '.' as the {purpose}"));
    };
    if let Some(column) =
        [first].into_iter().chain(openings.clone()).find(|&column| symbols[column] != GROUND)
    {
        return refuse(column, format!("a blizzard in the {wall} wall; is that wall missing?"));
    }
    if first == 0 || first == symbols.len() - 1 {
        return refuse(first, format!("the {purpose} cannot be in a corner"));
    }
    match openings.next() {
        Some(second) => {
            refuse(second, format!("a second gap: the {wall} wall has just one, the {purpose}"))
        }
        None => Ok(Cell::new(row, first)),
    }
}

fn require_side_walls(map: &Map, row: usize) -> Result<()> {
    let symbols = map.symbols.row(row);
    let last = symbols.len() - 1;
    if let Some(column) = [0, last].into_iter().find(|&column| symbols[column] != WALL) {
        return Err(
            map.error_at(Cell::new(row, column), "the side wall is open here; it must be '#'")
        );
    }
    match memchr::memchr(WALL, &symbols[1..last]) {
        Some(offset) => {
            let message = "a wall inside the valley; only ground and blizzards can be here";
            Err(map.error_at(Cell::new(row, 1 + offset), message))
        }
        None => Ok(()),
    }
}
