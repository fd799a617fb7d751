//! The rows of a map as people have them: under a title, spaced out, or with separators.

use std::fmt::Display;

use itertools::Itertools;

use super::{Cell, Grid, Shape};
use crate::input::Likeness;
use crate::{Error, Line, Result, Source};

const MOST_TITLE_LINES: usize = 3;

/// The symbols of one kind of map.
pub(crate) trait Alphabet {
    /// Whether this byte is a symbol. It must not branch, so that the test of a row is vectorised.
    fn has(symbol: u8) -> bool;

    /// Why this character cannot be on the map.
    fn objection(stranger: char) -> String;
}

/// The symbols of a rectangle, and the lines that they came from.
pub(crate) struct Map<'a> {
    source: &'a Source,
    lines: Vec<Line<'a>>,
    pub symbols: Grid<u8>,
}

impl<'a> Map<'a> {
    /// The share of the text that is symbols of this alphabet, laid out as a map has them.
    pub fn likeness<A: Alphabet>(source: &Source) -> Likeness {
        Likeness::of_lines(source, |index, row| {
            let words = || row.split(is_separator).filter(|word| !word.is_empty());
            if is_plain::<A>(row) {
                Some(Likeness::FULL)
            } else if index < MOST_TITLE_LINES && is_prose::<A>(row) {
                None
            } else if words().count() > 1 && words().any(|word| word.chars().count() > 1) {
                Some(Likeness::NONE)
            } else {
                Some(Likeness::share(words().flat_map(str::chars), is_symbol::<A>))
            }
        })
    }

    #[inline]
    pub fn read<A: Alphabet>(source: &'a Source) -> Result<Self> {
        let mut lines = Vec::with_capacity(64);
        for line in source.lines() {
            lines.push(line);
            let so_far = Shape { width: 1, height: lines.len().saturating_sub(MOST_TITLE_LINES) };
            so_far.within_limits().map_err(|error| source.locate(line.text, error))?;
        }
        drop_titles::<A>(source, &mut lines)?;

        let mut values = Vec::with_capacity(source.text().len());
        let mut widths = Vec::with_capacity(lines.len());
        for line in &lines {
            let before = values.len();
            if is_plain::<A>(line.text) {
                values.extend_from_slice(line.text.as_bytes());
            } else {
                read_separated::<A>(source, line.text, &mut values)?;
            }
            widths.push(values.len() - before);
        }
        let Some(&width) = widths.first() else {
            return Err(source.error_at(source.end(), "there is no map here"));
        };
        let shape = Shape { width, height: lines.len() };
        let map = Self { source, lines, symbols: Grid { shape, values } };
        if !widths.iter().all_equal() {
            return Err(map.ragged(&widths));
        }
        shape.within_limits().map_err(|error| source.locate(map.lines[0].text, error))?;
        Ok(map)
    }

    /// An error that points at a cell, or just past its row if that is too short.
    pub fn error_at(&self, cell: Cell, message: impl Display) -> Error {
        let text = self.lines[cell.row as usize].text;
        let mut symbols = text.char_indices().filter(|&(_, symbol)| !is_separator(symbol));
        let offset = symbols.nth(cell.column as usize).map_or(text.len(), |(offset, _)| offset);
        self.source.error_at(&text[offset..], message)
    }

    /// Warns of a blank line between rows, unless the whole map is spaced out that way.
    pub fn warn_if_split(&self) {
        let spacings = self.lines.windows(2).map(|pair| (pair[1].number - pair[0].number, pair[1]));
        let usual =
            spacings.clone().map(|(spacing, _)| spacing).min().filter(|_| self.lines.len() > 2);
        if let Some((_, line)) =
            spacings.into_iter().find(|(spacing, _)| *spacing > usual.unwrap_or(1))
        {
            let message = "the rows before and after the blank line are read as one map; \
                           if they are two, give each its own file";
            self.source.warn(line.text, message);
        }
    }

    /// Points at the first row whose width is not the commonest one.
    fn ragged(&self, widths: &[usize]) -> Error {
        let counts = widths.iter().counts();
        let usual = *widths.iter().rev().max_by_key(|width| counts[width]).expect("some rows");
        let line_of_usual =
            self.lines[widths.iter().position(|&width| width == usual).unwrap_or(0)].number;
        let row = widths.iter().position(|&width| width != usual).unwrap_or(0);
        let width = widths[row];
        self.error_at(
            Cell::new(row, width.min(usual)),
            format_args!("ragged row: it is {width} wide, but the row on line {line_of_usual} is {usual} wide"),
        )
    }
}

fn is_plain<A: Alphabet>(text: &str) -> bool {
    text.bytes().fold(true, |plain, symbol| plain & A::has(symbol))
}

fn is_symbol<A: Alphabet>(character: char) -> bool {
    u8::try_from(character).is_ok_and(A::has)
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';')
}

/// Reads single symbols with spaces, commas or semicolons between them.
fn read_separated<A: Alphabet>(source: &Source, text: &str, symbols: &mut Vec<u8>) -> Result<()> {
    let strange = |character| !is_symbol::<A>(character) && !is_separator(character);
    if let Some((offset, stranger)) = text.char_indices().find(|&(_, character)| strange(character))
    {
        return Err(source.error_at(&text[offset..], A::objection(stranger)));
    }
    for field in text.strip_suffix([',', ';']).unwrap_or(text).split([',', ';']) {
        if field.trim().is_empty() {
            return Err(source.error_at(field, "a cell is missing here"));
        }
        for word in field.split_whitespace() {
            let &[symbol] = word.as_bytes() else {
                let message = "this row has separators, so each cell must be one symbol standing \
                               alone; separate all of them or none";
                return Err(source.error_at(word, message));
            };
            symbols.push(symbol);
        }
    }
    Ok(())
}

/// Whether a line has a word in it: two letters in a row that are not symbols of the map.
fn is_prose<A: Alphabet>(text: &str) -> bool {
    let foreign = |character: char| character.is_alphabetic() && !is_symbol::<A>(character);
    !is_plain::<A>(text) && text.chars().tuple_windows().any(|(a, b)| foreign(a) && foreign(b))
}

fn drop_titles<A: Alphabet>(source: &Source, lines: &mut Vec<Line>) -> Result<()> {
    let titles =
        lines.iter().take(MOST_TITLE_LINES).take_while(|line| is_prose::<A>(line.text)).count();
    let Some(first_row) = lines.get(titles).filter(|_| titles > 0) else { return Ok(()) };
    let cells = |text: &str| text.chars().filter(|&character| !is_separator(character)).count();
    let width = cells(first_row.text);
    for &Line { text, .. } in &lines[..titles] {
        let symbols = text.chars().filter(|&character| is_symbol::<A>(character)).count();
        let letters = text.chars().filter(|character| character.is_alphabetic()).count();
        let shaped_like_a_row = !text.contains(is_separator) && cells(text) == width;
        let mostly_words = 2 * symbols < width || (letters > symbols && symbols != width);
        if shaped_like_a_row || !mostly_words {
            let offset = text.find(|c| !is_symbol::<A>(c) && !is_separator(c)).unwrap_or(0);
            let objection = text[offset..].chars().next().map(A::objection).unwrap_or_default();
            let message =
                format!("{objection}; if this line is a title and not a damaged row, delete it");
            return Err(source.error_at(&text[offset..], message));
        }
        source.warn(text, "this line is taken for a title and skipped");
    }
    lines.drain(..titles);
    Ok(())
}
