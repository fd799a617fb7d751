//! Game IDs of Net: a size, a colon, and a hex digit for each tile. An ID may come inside a
//! link, or in a saved game, which has a line `KEY:length:value` for each record.

use std::fmt::Display;

use percent_encoding::percent_decode_str;

use super::draft::expect_junctions;
use crate::input::Likeness;
use crate::kinds::valves::board::{Board, Tile};
use crate::kinds::valves::glyph::{DOWN, RIGHT};
use crate::kinds::valves::lattice::{Lattice, Tiling};
use crate::kinds::valves::maze::Maze;
use crate::{Error, Result, Source};

/// The number that `text` starts with, saturated, and the rest.
fn leading_number(text: &str) -> Option<(usize, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &text[..text.len() - rest.len()];
    (!digits.is_empty()).then(|| (digits.parse().unwrap_or(usize::MAX), rest))
}

/// The width and any height that `text` starts with, and the rest.
fn leading_size(text: &str) -> Option<(usize, Option<usize>, &str)> {
    let (width, rest) = leading_number(text)?;
    Some(match rest.strip_prefix(['x', 'X']).and_then(leading_number) {
        Some((height, rest)) => (width, Some(height), rest),
        None => (width, None, rest),
    })
}

/// Whether the settings after a size say that the edges wrap, and what follows them.
fn leading_settings(mut text: &str) -> (bool, &str) {
    let mut wraps = false;
    loop {
        text = match text.bytes().next().map(|byte| byte.to_ascii_lowercase()) {
            Some(b'w') => {
                wraps = true;
                &text[1..]
            }
            // Settings of Net's generator, on which the tiles no longer depend.
            Some(b'a' | b' ') => &text[1..],
            Some(b'b') => {
                text[1..].trim_start_matches(|c| matches!(c, '0'..='9' | '.' | 'e' | '-'))
            }
            _ => return (wraps, text),
        };
    }
}

/// The address and the fragment of a line that is a link, or else no address and the line.
fn split_link(line: &str) -> (&str, &str) {
    let is_address = |text: &str| text.contains("://") || text.ends_with(".html");
    let link = line.split_once('#').filter(|(address, _)| is_address(address));
    link.unwrap_or((&line[..0], line))
}

/// How surely a game ID starts on this line of the text.
fn likeness(source: &Source, line: &str) -> Likeness {
    let (address, id) = split_link(line);
    let digits = source.text_from(id).bytes().filter(u8::is_ascii_hexdigit);
    let id = percent_decode_str(&id[..id.floor_char_boundary(200)]).decode_utf8_lossy();
    let Some((width, height, rest)) = leading_size(&id) else { return Likeness::NONE };
    let is_sure = match height {
        Some(_) => rest
            .split_once([':', '#'])
            .is_some_and(|(settings, _)| !settings.trim_end().contains(' ')),
        // A map of digits with a stray colon starts like this too, so the rest must fit as well.
        None => {
            let places = width.saturating_mul(width);
            let fitting = places / 2..places.saturating_add(4).saturating_mul(2);
            let has_letter = |line: &str| line.contains(char::is_alphabetic);
            let is_map = || source.sample().count() > 1 && !source.sample().any(has_letter);
            leading_settings(rest).1.starts_with(':')
                && !is_map()
                && fitting.contains(&digits.take(fitting.end).count())
        }
    };
    if is_sure || !address.is_empty() { Likeness::FULL } else { Likeness::HALF }
}

/// The line on which the ID starts, which is the first or the one below a title, and how surely.
fn first_line(source: &Source) -> (Likeness, &str) {
    let mut lines = source.lines().map(|line| (likeness(source, line.text), line.text));
    let first = lines.next().unwrap_or((Likeness::NONE, source.end()));
    lines.next().filter(|second| second.0 > first.0).unwrap_or(first)
}

pub(super) fn resembles(source: &Source) -> Likeness {
    first_line(source).0
}

pub(super) fn parse(source: &Source) -> Result<Maze> {
    let (_, line) = first_line(source);
    if let Some(title) = source.lines().next().filter(|first| first.text != line) {
        source.warn(title.text, "skipped a title line above the game ID");
    }
    let (address, id) = split_link(line);
    if address.to_ascii_lowercase().contains("netslide") {
        return Err(source.error_at(line, "this is a link to Netslide, whose tiles do not turn"));
    }
    let mut text = source.text_from(id).trim_end();
    if !address.is_empty() {
        // What closes a link in a mail, in Markdown or in a sentence.
        text = text.trim_end_matches(['>', ')', '"', '\'', '.']);
    }
    let decoded = percent_decode_str(text).decode_utf8_lossy();
    let reader = Reader { source, encoded: (decoded != text).then_some(text) };
    let (size, rest) = reader.size(&decoded)?;
    match rest.strip_prefix(':') {
        Some(tiles) => reader.board(size, tiles),
        None if rest.starts_with('#') => Err(reader.error(
            rest,
            "this is a random seed of Net, which only Net can expand; copy the game ID instead",
        )),
        None => Err(reader.error(rest, "expected a colon after the size, and then the tiles")),
    }
}

pub(super) fn resembles_saved_game(source: &Source) -> Likeness {
    Likeness::named(source.sample().take(2).any(|line| line.starts_with("SAVEFILE:")))
}

/// `CPARAMS` is the size of the game in play. `PARAMS` is that of the next new one.
pub(super) fn parse_saved_game(source: &Source) -> Result<Maze> {
    let required = |key| {
        let missing = format!("this saved game has no {key} line; is it cut short?");
        records(source, key).next().ok_or_else(|| source.error_at(source.end(), missing))
    };
    if let Some(second) = records(source, "SAVEFILE").nth(1) {
        return Err(source.error_at(second, "a second saved game starts here; give one to a file"));
    }
    let game = required("GAME")?;
    if game != "Net" {
        return Err(source.error_at(game, format_args!("this is a game of {game:?}, not of Net")));
    }
    let reader = Reader { source, encoded: None };
    let maze = match reader.size(required("CPARAMS")?)? {
        (size, "") => reader.board(size, required("DESC")?)?,
        (_, rest) => return Err(reader.error(rest, "this is no setting of Net")),
    };
    if let Some(first) = records(source, "MOVE").next() {
        source.warn(first, "the moves are left out: spins count from the starting position");
    }
    Ok(maze)
}

fn records<'a>(source: &'a Source, wanted: &str) -> impl Iterator<Item = &'a str> {
    source.lines().filter_map(move |line| {
        let (key, rest) = line.text.split_once(':')?;
        let (_length, value) = rest.split_once(':')?;
        (key.trim_end() == wanted).then_some(value)
    })
}

struct Reader<'a> {
    source: &'a Source,
    /// The ID as the file has it, if what is read is a decoded copy.
    encoded: Option<&'a str>,
}

impl Reader<'_> {
    fn error(&self, place: &str, cause: impl Display) -> Error {
        self.source.error_at(self.encoded.unwrap_or(place), cause)
    }

    /// Gives what follows the size too.
    fn size<'t>(&self, text: &'t str) -> Result<(Tiling, &'t str)> {
        let size =
            leading_size(text).ok_or_else(|| self.error(text, "expected a size such as 5x5"));
        let (width, height, rest) = size?;
        let height = height.unwrap_or(width);
        expect_junctions(self.source, width.saturating_mul(height), self.encoded.unwrap_or(text))?;
        let (wraps, rest) = leading_settings(rest);
        Ok((Tiling { lattice: Lattice::Square, width, height, wraps }, rest))
    }

    fn board(&self, tiling: Tiling, text: &str) -> Result<Maze> {
        let places = tiling.places();
        let mut tiles: Vec<Tile> = Vec::new();
        for (offset, mark) in text.char_indices().filter(|(_, mark)| !mark.is_whitespace()) {
            let refuse = |cause: String| Err(self.error(&text[offset..], cause));
            let full = tiles.len() == places;
            match (mark.to_digit(16), mark.to_ascii_lowercase(), tiles.last_mut()) {
                (Some(_), ..) if full => {
                    return refuse(format!(
                        "there are more tiles than the {places} that the size asks for"
                    ));
                }
                (Some(arms), ..) => tiles.push(Tile::with_arms(arms as u8)),
                (None, 'v', Some(tile)) => tile.barriers |= tiling.lattice.bit(RIGHT),
                (None, 'h', Some(tile)) => tile.barriers |= tiling.lattice.bit(DOWN),
                _ => {
                    return refuse(format!(
                        "{mark:?} is neither a tile (a hex digit) nor a barrier (v or h) after one"
                    ));
                }
            }
        }
        if tiles.len() < places {
            let cause =
                format!("the size asks for {places} tiles, but there are only {}", tiles.len());
            return Err(self.error(&text[text.len()..], cause));
        }
        Ok(Board { tiling, tiles }.maze())
    }
}
