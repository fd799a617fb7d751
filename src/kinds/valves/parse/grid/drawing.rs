//! The picture of a grid as it is typed: which tile is where, and what is marked between tiles.

use std::collections::BTreeMap;

use super::super::draft::expect_junctions;
use crate::kinds::valves::glyph::{ARROWS, DOWN, Glyph, HOLE, LEFT, RIGHT, UP, opposite};
use crate::{Result, Source};

/// The width that a tab is read with, and the others that editors give it.
const TAB_WIDTH: usize = 8;
const OTHER_TAB_WIDTHS: [usize; 3] = [2, 3, 4];

/// A place of the grid, with what follows its tile.
pub(super) struct Place<'a> {
    /// A hole has none.
    pub glyph: Option<Glyph>,
    pub text: &'a str,
    column: usize,
    pub is_source: bool,
    pub is_fixed: bool,
    pub is_goal: bool,
    pub note: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Wall,
    Sprinkler,
    Tap,
    Towards(usize),
}

impl Mark {
    fn read(mark: char) -> Option<Self> {
        let among = |arrows: [char; 4]| arrows.iter().position(|&arrow| arrow == mark);
        match mark {
            '#' => Some(Self::Wall),
            '*' => Some(Self::Sprinkler),
            'S' => Some(Self::Tap),
            _ => among(ARROWS).or(among(['↑', '→', '↓', '←'])).map(Self::Towards),
        }
    }
}

/// What is marked on one side of a place.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Gap<'a> {
    pub text: &'a str,
    pub wall: bool,
    pub sprinkler: bool,
    pub tap: bool,
    /// The side that a one-way pipe leads to.
    pub towards: Option<usize>,
}

/// A place, row by row, and one of its sides.
pub(super) type Edge = (usize, usize);

pub(super) struct Drawing<'a> {
    source: &'a Source,
    wraps: bool,
    tab_width: usize,
    pub width: usize,
    pub places: Vec<Place<'a>>,
    /// A gap between two places is to the right of one or below it.
    pub gaps: BTreeMap<Edge, Gap<'a>>,
}

pub(super) fn is_in_picture(mark: char) -> bool {
    Glyph::read(mark).is_some() || Mark::read(mark).is_some() || "_@!?()".contains(mark)
}

/// Each character with its column on the screen and the rest of the line from it.
fn columns(line: &str, tab_width: usize) -> impl Iterator<Item = (char, usize, &str)> {
    line.char_indices().scan(0, move |next, (offset, mark)| {
        let column = *next;
        *next = if mark == '\t' { (column / tab_width + 1) * tab_width } else { column + 1 };
        Some((mark, column, &line[offset..]))
    })
}

impl<'a> Drawing<'a> {
    /// The file does not say how wide its tabs are, so they must not decide where a mark belongs.
    pub fn read(source: &'a Source, lines: &[&'a str], wraps: bool) -> Result<Self> {
        let drawing = Self::with_tab_width(source, lines, wraps, TAB_WIDTH);
        let Some(tab) = lines.iter().find_map(|line| line.matches('\t').next()) else {
            return drawing;
        };
        for width in OTHER_TAB_WIDTHS {
            if let Ok(other) = Self::with_tab_width(source, lines, wraps, width)
                && !drawing.as_ref().is_ok_and(|drawing| drawing.gaps == other.gaps)
            {
                let cause = format!(
                    "the maze depends on whether a tab is {width} or {TAB_WIDTH} columns wide; \
                     line the grid up with spaces"
                );
                return Err(source.error_at(tab, cause));
            }
        }
        drawing
    }

    fn with_tab_width(
        source: &'a Source,
        lines: &[&'a str],
        wraps: bool,
        tab_width: usize,
    ) -> Result<Self> {
        let mut drawing =
            Self { source, wraps, tab_width, width: 0, places: Vec::new(), gaps: BTreeMap::new() };
        let (mut marks, mut rows, mut between_rows) = (Vec::new(), Vec::new(), Vec::new());
        for &line in lines {
            if line.chars().all(|mark| mark.is_whitespace() || Mark::read(mark).is_some()) {
                between_rows.push((drawing.places.len(), line));
            } else {
                drawing.read_row(line, &mut marks)?;
                rows.push(line);
            }
        }
        if drawing.places.is_empty() {
            return Err(source.error_at(source.end(), "the grid has no row of tiles"));
        }
        for (places_above, line) in between_rows {
            drawing.read_between_rows(places_above, line, &mut marks)?;
        }
        drawing.refuse_staggered(&rows)?;
        marks.into_iter().try_for_each(|(edge, mark, text)| drawing.mark(edge, mark, text))?;
        Ok(drawing)
    }

    /// A row that starts level with a later tile of the row above or below looks shifted, but
    /// would be read from the left border.
    fn refuse_staggered(&self, rows: &[&str]) -> Result<()> {
        if self.width == 1 {
            return Ok(());
        }
        for below in 1..rows.len() {
            for (row, other, way) in [(below, below - 1, "above"), (below - 1, below, "below")] {
                let start =
                    columns(rows[row], self.tab_width).find(|(mark, ..)| !mark.is_whitespace());
                if let Some((_, column, text)) = start
                    && column >= self.places[other * self.width + 1].column
                {
                    let cause = format!(
                        "this row starts at a later tile of the row {way}; line the rows up, with \
                         a dot for an empty place or _ for a hole"
                    );
                    return Err(self.source.error_at(text, cause));
                }
            }
        }
        Ok(())
    }

    /// The place beyond an edge, unless the grid ends there.
    pub fn neighbour(&self, (place, side): Edge) -> Option<usize> {
        let (width, count) = (self.width, self.places.len());
        let (is_inside, inside, round) = match side {
            UP => (place >= width, place.wrapping_sub(width), place + count - width),
            RIGHT => (place % width + 1 < width, place + 1, place - place % width),
            DOWN => (place + width < count, place + width, place % width),
            _ => (place % width > 0, place.wrapping_sub(1), place + width - 1),
        };
        if is_inside { Some(inside) } else { self.wraps.then_some(round) }
    }

    /// The one name that both places use for the edge between them.
    fn shared(&self, edge: Edge) -> Edge {
        match (edge.1, self.neighbour(edge)) {
            (UP | LEFT, Some(other)) => (other, opposite(edge.1)),
            _ => edge,
        }
    }

    pub fn gap(&self, edge: Edge) -> Gap<'a> {
        self.gaps.get(&self.shared(edge)).copied().unwrap_or_default()
    }

    fn read_row(&mut self, line: &'a str, marks: &mut Vec<(Edge, Mark, &'a str)>) -> Result<()> {
        let (source, start) = (self.source, self.places.len());
        let (mut characters, mut follows_tile) = (columns(line, self.tab_width), false);
        while let Some((character, column, text)) = characters.next() {
            let glyph = Glyph::read(character);
            if glyph.is_some() || character == HOLE {
                let [is_source, is_fixed, is_goal] = [false; 3];
                let place = Place { glyph, text, column, is_source, is_fixed, is_goal, note: None };
                self.places.push(place);
                expect_junctions(source, self.places.len(), text)?;
                follows_tile = glyph.is_some();
            } else if character.is_whitespace() {
                follows_tile = false;
            } else if let Some(mark) = Mark::read(character) {
                let is_first = self.places.len() == start;
                let edge = if is_first { (start, LEFT) } else { (self.places.len() - 1, RIGHT) };
                marks.push((edge, mark, text));
                follows_tile = false;
            } else if !"@!?(".contains(character) {
                let cause = format!(
                    "{character:?} is neither a tile (a box-drawing character or one of \
                     . u r d l | - L F 7 J E T 3 W + / \\ %) nor a mark (@ ! ? * # < > ^ v S)"
                );
                return Err(source.error_at(text, cause));
            } else if let Some(place) = self.places.last_mut().filter(|_| follows_tile) {
                match character {
                    '@' => place.is_source = true,
                    '!' => place.is_fixed = true,
                    '?' => place.is_goal = true,
                    _ => {
                        let label = text[1..].split_once(')').filter(|_| place.note.is_none());
                        let cause = "a tile takes one note, with its label in brackets: ┌(a)";
                        place.note = Some(label.ok_or_else(|| source.error_at(text, cause))?.0);
                        characters.find(|&(character, ..)| character == ')');
                    }
                }
            } else {
                let cause = format!("{character:?} goes right after its tile, with no space");
                return Err(source.error_at(text, cause));
            }
        }
        let length = self.places.len() - start;
        if start == 0 {
            self.width = length;
        } else if length != self.width {
            let place = self.places.get(start + self.width).map_or(&line[line.len()..], |p| p.text);
            let cause = format!(
                "the first row has {} places and this one {length}; an empty place is a dot",
                self.width
            );
            return Err(source.error_at(place, cause));
        }
        Ok(())
    }

    /// A run of marks such as `*v` belongs to the tile that it stands under. In a run under several
    /// tiles, each mark belongs to the tile of its own column.
    fn read_between_rows(
        &self,
        places_above: usize,
        line: &'a str,
        marks: &mut Vec<(Edge, Mark, &'a str)>,
    ) -> Result<()> {
        let (start, side) =
            places_above.checked_sub(self.width).map_or((0, UP), |start| (start, DOWN));
        let tile_at = |row: usize, column: usize| {
            let places = self.places.get(row..row + self.width)?;
            places.binary_search_by_key(&column, |place| place.column).ok()
        };
        let all: Vec<_> = columns(line, self.tab_width)
            .filter_map(|(mark, column, text)| Some((Mark::read(mark)?, column, text)))
            .collect();
        for run in all.chunk_by(|left, right| left.1 + 1 == right.1) {
            let tiles: Vec<_> = run.iter().filter_map(|mark| tile_at(start, mark.1)).collect();
            for &(mark, column, text) in run {
                let tile = match (tile_at(start, column), &tiles[..]) {
                    (Some(tile), _) | (None, &[tile]) => tile,
                    (None, [_, ..]) if mark == Mark::Wall => continue,
                    _ => {
                        let cause = "a mark between rows must be in the column of its tile";
                        return Err(self.source.error_at(text, cause));
                    }
                };
                if tile_at(places_above, column).is_some_and(|below| below != tile) {
                    let cause = "the tiles above and below this mark are not neighbours; \
                                 line the rows up";
                    return Err(self.source.error_at(text, cause));
                }
                marks.push(((start + tile, side), mark, text));
            }
        }
        Ok(())
    }

    fn mark(&mut self, edge: Edge, mark: Mark, text: &'a str) -> Result<()> {
        let mut gap = Gap { text, ..self.gap(edge) };
        let refuse = |cause: &str| Err(self.source.error_at(text, cause));
        match mark {
            Mark::Wall => gap.wall = true,
            Mark::Sprinkler => gap.sprinkler = true,
            Mark::Tap if self.neighbour(edge).is_some() => {
                return refuse("a tap S stands outside a grid that does not wrap; inside, use @");
            }
            Mark::Tap => gap.tap = true,
            Mark::Towards(side) if side % 2 != edge.1 % 2 => {
                return refuse(
                    "this arrow points across its pipe: < and > go in a row, ^ and v between rows",
                );
            }
            Mark::Towards(side) if gap.towards == Some(opposite(side)) => {
                return refuse("a pipe has arrows both ways; a two-way pipe needs none");
            }
            Mark::Towards(side) => gap.towards = Some(side),
        }
        self.gaps.insert(self.shared(edge), gap);
        Ok(())
    }
}
