//! The grid form: rows of tiles with marks between them, and a legend.

mod build;
mod drawing;
mod legend;

use self::drawing::{Drawing, is_in_picture};
use self::legend::Legend;
use crate::input::Likeness;
use crate::kinds::valves::glyph::{Glyph, HEADING};
use crate::kinds::valves::maze::Maze;
use crate::{Result, Source};

/// The lines that say something, with their indentation and without their comments.
fn lines(source: &Source) -> impl Iterator<Item = &str> {
    let lines = source.text().split('\n').map(|line| {
        // A note is JSON, whose strings may have anything in them.
        let is_whole = legend::is_note(line) || !line.contains(';');
        if is_whole { line } else { line.split(';').next().unwrap_or(line) }.trim_end()
    });
    lines.filter(|line| !line.is_empty())
}

fn is_heading(line: &str) -> bool {
    let words = line.trim_end_matches(':').split_whitespace();
    line.len() < 80 && words.map(str::to_ascii_lowercase).eq(HEADING.split(' '))
}

/// Whether the text starts with the heading, perhaps under a title.
pub(super) fn has_heading(source: &Source) -> bool {
    let top = source.lines().map(|line| line.text).filter(|line| !line.starts_with(';'));
    top.take(2).any(|line| {
        is_heading(line[..line.floor_char_boundary(80)].split(';').next().unwrap_or(line).trim())
    })
}

/// A picture with a source is like a grid even without the heading, which [`parse`] then asks for.
pub(super) fn resembles(source: &Source) -> Likeness {
    let has_source = |line: &str| {
        let mut tiles =
            line.match_indices('@').filter_map(|(at, _)| line[..at].chars().next_back());
        tiles.any(|tile| Glyph::read(tile).is_some_and(|glyph| glyph != Glyph::EMPTY))
    };
    if has_heading(source) {
        Likeness::FULL
    } else if source.sample().any(has_source) {
        Likeness::of_lines(source, |_, line| {
            let marks = line.chars().filter(|mark| !mark.is_whitespace());
            (!legend::is_entry(line)).then(|| Likeness::share(marks, is_in_picture))
        })
    } else {
        Likeness::NONE
    }
}

pub(super) fn parse(source: &Source) -> Result<Maze> {
    let mut lines = lines(source);
    let first = lines.next().unwrap_or(source.end());
    if !is_heading(first) {
        if !lines.next().is_some_and(is_heading) {
            let cause = format!("a grid of tiles with marks starts with the line \"{HEADING}\"");
            return Err(source.error_at(first.trim_start(), cause));
        }
        source.warn(first, "skipped a title line above the grid");
    }
    let (entries, picture): (Vec<_>, Vec<_>) = lines.partition(|line| legend::is_entry(line));
    let legend = Legend::read(source, &entries)?;
    build::maze(source, &Drawing::read(source, &picture, legend.wraps)?, &legend)
}
