//! Maps and routes as text that fits a terminal, and routes as SVG paths.

use std::fmt::Write;

use itertools::Itertools;

use crate::grid::{Cell, Grid, HEAVY_BOXES, Shape};
use crate::{Style, Tint};

/// Narrower than this, a map would be shrunk to nothing.
const LEAST_WIDTH: usize = 20;

/// A character, and its colour if it has one.
type Glyph = (char, Option<Tint>);

impl<T> Grid<T> {
    /// Every cell, in strips of columns one below the other if the map is too wide.
    pub fn strips(&self, style: &Style, glyph: impl Fn(&T) -> Glyph) -> String {
        let Shape { width, height } = self.shape;
        let strip = width.div_ceil(width.div_ceil(style.width.max(LEAST_WIDTH)));
        let strips = (0..width).step_by(strip).map(|first| {
            let (end, mut text) = (width.min(first + strip), String::new());
            if strip < width {
                text =
                    style.paint(Tint::Faint, format_args!("Columns {first} to {}", end - 1)) + "\n";
            }
            for row in 0..height {
                text += &style.paint_line(self.row(row)[first..end].iter().map(&glyph));
                text.push('\n');
            }
            text
        });
        strips.format("\n").to_string()
    }

    /// Each `patch` of cells as one value, made from its cells.
    pub fn shrunk<U>(
        &self,
        patch: Shape,
        merge: impl Fn(&mut dyn Iterator<Item = &T>) -> U,
    ) -> Grid<U> {
        let width = self.shape.width.div_ceil(patch.width);
        let height = self.shape.height.div_ceil(patch.height);
        Grid::from_fn(Shape { width, height }, |corner| {
            let (top, left) =
                (corner.row as usize * patch.height, corner.column as usize * patch.width);
            let rows = top..self.shape.height.min(top + patch.height);
            merge(&mut rows.flat_map(|row| self.row(row)[left..].iter().take(patch.width)))
        })
    }
}

/// A route, valid or not, for a person to look at.
pub(crate) struct Sketch<'a>(pub &'a [Cell]);

impl Sketch<'_> {
    /// How many columns of a map one character must stand for.
    pub fn columns_per_character(shape: Shape, style: &Style) -> usize {
        shape.width.div_ceil(style.width.max(LEAST_WIDTH))
    }

    /// The route as a line over a map that was [shrunk](Grid::shrunk) by `patch`.
    pub fn over(&self, map: &Grid<Glyph>, patch: Shape, style: &Style) -> String {
        let shrunk = self.0.iter().map(|cell| Cell {
            row: cell.row.div_euclid(patch.height as i32),
            column: cell.column.div_euclid(patch.width as i32),
        });
        let mut arms = Grid::from_fn(map.shape, |_| 0u8);
        for (from, to) in shrunk.filter(|&cell| map.shape.contains(cell)).tuple_windows() {
            if let Some(direction) = from.direction_to(to) {
                arms[from] |= 1 << direction as u8;
                arms[to] |= 1 << direction.reversed() as u8;
            }
        }
        let mut text = String::new();
        for row in 0..map.shape.height {
            let glyphs = map.row(row).iter().zip(arms.row(row)).map(|(&glyph, &arms)| match arms {
                0 => glyph,
                _ => (HEAVY_BOXES[usize::from(arms)], Some(Tint::Route)),
            });
            text += &style.paint_line(glyphs);
            text.push('\n');
        }
        if patch.area() > 1 {
            let note =
                format!("Each character stands for {patch} cells; an SVG picture has them all.");
            text += &(style.paint(Tint::Faint, note) + "\n");
        }
        text
    }

    /// Each stretch of equal moves, such as `→3` or `wait1`.
    pub fn words(&self) -> impl Iterator<Item = String> {
        let directions = self.0.windows(2).map(|pair| pair[0].direction_to(pair[1]));
        directions.dedup_with_count().map(|(length, direction)| {
            let arrow =
                direction.map_or("wait", |direction| ["↑", "→", "↓", "←"][direction as usize]);
            format!("{arrow}{length}")
        })
    }

    /// The moves as `→3 ↓1`, in lines that fit.
    pub fn moves(&self, style: &Style) -> String {
        const MOST_LINES: usize = 20;
        let mut lines = vec![String::new()];
        for word in self.words().map(|word| word + " ") {
            let used = lines.last().map_or(0, |line| line.chars().count());
            if used + word.chars().count() > style.width.max(LEAST_WIDTH) {
                if lines.len() == MOST_LINES {
                    lines.push(style.paint(Tint::Faint, "... the JSON has the rest."));
                    break;
                }
                lines.push(String::new());
            }
            lines.last_mut().expect("a line").push_str(&word);
        }
        lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
    }

    /// The data of an SVG path in which a cell is one unit, with its centre at its coordinates.
    pub fn svg_path(&self) -> String {
        let mut data = String::new();
        let mut corners = self.0.iter().dedup().peekable();
        let mut previous: Option<&Cell> = None;
        while let Some(cell) = corners.next() {
            let straight_on = previous.zip(corners.peek()).is_some_and(|(before, after)| {
                before.direction_to(*cell).is_some_and(|way| cell.step(way) == **after)
            });
            if !straight_on {
                let command = if previous.is_none() { 'M' } else { 'L' };
                let _ = write!(data, "{command}{} {}", cell.column, cell.row);
            }
            previous = Some(cell);
        }
        data
    }
}
