//! The plain-text form: a line per ring, and headings or blank lines between the dials.

use std::num::IntErrorKind;

use itertools::Itertools;

use super::typed::{Fault, Typed};
use crate::input::Likeness;
use crate::kinds::dials::dial::{MOST_COLUMNS, Number, Ring};
use crate::kinds::dials::reading::Order;
use crate::{Error, Line, Result, Source};

const HOLES: [&str; 6] = [".", "-", "_", "x", "\u{B7}", "null"];
const DIAL_WORDS: [&str; 7] = ["dial", "disc", "disk", "layer", "wheel", "top", "bottom"];
const TARGET_WORDS: [&str; 3] = ["target", "sum", "total"];
/// A longer word is no number within the limits.
const LONGEST_NUMERAL: usize = 17;

enum Entry<'a> {
    /// With the words after `target`.
    Target(Vec<&'a str>),
    /// With its words.
    Heading(Vec<&'a str>),
    Ring(&'a str),
}

fn cells(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|mark: char| mark.is_whitespace() || ",;|".contains(mark))
        .filter(|cell| !cell.is_empty())
}

fn is_numeral(word: &str) -> bool {
    word.trim_start_matches(['-', '+', '\u{2212}'])
        .starts_with(|digit: char| digit.is_ascii_digit())
}

fn is_cell(word: &str) -> bool {
    is_numeral(word) || is_one_of(word, &HOLES)
}

/// What a line is, unless it is only a comment.
fn entry(line: &str) -> Option<Entry<'_>> {
    let is_mark = |mark: char| mark.is_whitespace() || ":=()[]*#,;".contains(mark);
    let text = line.split('#').next().unwrap_or_default().trim_end();
    let is_dial_word = |word: &&str| {
        is_one_of(word.trim_end_matches(|digit: char| digit.is_ascii_digit()), &DIAL_WORDS)
    };
    if text.is_empty() {
        // `# dial 2` and `# target 50` mean what they say, but a longer remark is only that.
        let words = line.split(is_mark).filter(|word| !word.is_empty()).take(4).count();
        let remark = line.trim_start_matches(is_mark);
        return entry(Some(remark).filter(|remark| words <= 3 && !remark.is_empty())?)
            .filter(|entry| !matches!(entry, Entry::Ring(_)));
    }
    let mut words = text.split(is_mark).filter(|word| !word.is_empty());
    if text.len() >= 3 && text.chars().all(|mark| "-=*".contains(mark)) {
        Some(Entry::Heading(Vec::new()))
    } else if words.clone().take(3).any(|word| is_dial_word(&word)) {
        Some(Entry::Heading(words.collect()))
    } else if words.next().is_some_and(|word| is_one_of(word, &TARGET_WORDS)) {
        Some(Entry::Target(words.filter(|word| !is_one_of(word, &TARGET_WORDS)).collect()))
    } else {
        Some(Entry::Ring(text))
    }
}

pub(super) fn resembles(source: &Source) -> Likeness {
    let likeness = Likeness::of_lines(source, |index, line| match entry(line)? {
        Entry::Heading(_) | Entry::Target(_) => Some(Likeness::FULL),
        // A lone number may be a column of one ring, but also a row of a crucible.
        Entry::Ring(text) if is_cell(text) && cells(text).count() == 1 => {
            (text.len() > LONGEST_NUMERAL).then_some(Likeness::NONE)
        }
        Entry::Ring(text) if index == 0 && !cells(text).all(is_cell) => None,
        Entry::Ring(text) => Some(Likeness::share(cells(text), is_cell)),
    });
    if likeness > Likeness::HALF && has_signs_of_dials(source) { likeness } else { Likeness::NONE }
}

/// Many files are rows of numbers. Dials have a heading, a target or a hole as well. Or else they
/// have a number that no crucible has, in rows that are of one length or come in groups.
fn has_signs_of_dials(source: &Source) -> bool {
    let (mut is_marked, mut has_breaks, mut rings) = (false, false, Vec::new());
    for entry in source.sample().filter_map(entry) {
        match entry {
            Entry::Heading(words) if words.is_empty() => has_breaks = true,
            Entry::Heading(_) | Entry::Target(_) => is_marked = true,
            Entry::Ring(text) if cells(text).all(is_cell) => rings.push(cells(text).collect_vec()),
            Entry::Ring(_) => {}
        }
    }
    let places = || rings.iter().filter(|ring| ring.len() > 1).flatten();
    is_marked |= places().any(|cell| !is_numeral(cell));
    has_breaks |= after_blanks(source.lines().take(MOST_COLUMNS + 2)).next().is_some();
    let is_regular = has_breaks || rings.iter().map(Vec::len).all_equal();
    !rings.is_empty() && (is_marked || is_regular && places().any(|cell| cell.len() > 1))
}

/// The numbers of the lines that follow a blank one.
fn after_blanks<'a>(lines: impl Iterator<Item = Line<'a>>) -> impl Iterator<Item = usize> {
    let numbers = lines.map(|line| line.number).tuple_windows();
    numbers.filter(|(above, below)| *below > above + 1).map(|(_, below)| below)
}

pub(super) fn read<'a>(typed: &mut Typed<'a>) -> Result<Headings<'a>> {
    let source = typed.source;
    let mut entries =
        source.lines().filter_map(|line| Some((line, entry(line.text)?))).collect_vec();
    skip_title(source, &mut entries);
    let has_headings = entries.iter().any(|(_, entry)| matches!(entry, Entry::Heading(_)));
    let after_blank = after_blanks(source.lines()).collect_vec();

    let mut named = Vec::new();
    let (mut is_new_dial, mut last_ring) = (true, 0);
    for (line, entry) in entries {
        match entry {
            Entry::Target(words) => read_target(typed, line, &words)?,
            Entry::Heading(words) => {
                is_new_dial = true;
                let (line, dial) = (line.text, typed.lists.len());
                named.extend((!words.is_empty()).then_some(Heading { line, words, dial }));
            }
            Entry::Ring(text) => {
                let blanks_before = |number| after_blank.partition_point(|&other| other <= number);
                if is_new_dial
                    || (!has_headings && blanks_before(line.number) > blanks_before(last_ring))
                {
                    typed.add_dial(text)?;
                }
                (is_new_dial, last_ring) = (false, line.number);
                typed.add_row(Some(read_ring(typed, text)?), text)?;
            }
        }
    }
    typed.names_kind = !named.is_empty();
    Ok(Headings { named, has_rulers: has_headings })
}

/// A title with a number in it may be meant as the target, so it is skipped only if the file has one.
fn skip_title(source: &Source, entries: &mut Vec<(Line, Entry)>) {
    let has_target = entries.iter().any(|(_, entry)| matches!(entry, Entry::Target(_)));
    if let [(_, Entry::Ring(text)), _, ..] = entries[..]
        && text.chars().filter(|letter| letter.is_alphabetic()).count() >= 3
        && match cells(text).filter(|word| is_numeral(word)).count() {
            0 => !cells(text).all(is_cell),
            numbers => has_target && numbers == 1 && !cells(text).next().is_some_and(is_cell),
        }
    {
        source.warn(text, "this line is taken for a title and skipped");
        entries.remove(0);
    }
}

fn read_target(typed: &mut Typed, line: Line, words: &[&str]) -> Result<()> {
    let [word] = words else {
        return Err(typed
            .source
            .error_at(line.text, "a target line has one number, such as `target 42`"));
    };
    typed.set_target(read_number(typed, word, "a whole number")?, line.text)
}

fn read_number(typed: &Typed, word: &str, expected: &str) -> Result<Number> {
    match word.replace('\u{2212}', "-").parse() {
        Ok(number) => typed.number(number, word),
        Err(error)
            if matches!(error.kind(), IntErrorKind::PosOverflow | IntErrorKind::NegOverflow) =>
        {
            typed.number(Number::MAX, word)
        }
        Err(_) => Err(typed
            .source
            .error_at(word, format_args!("expected {expected}, not \"{word:.40}\""))),
    }
}

fn read_ring(typed: &Typed, text: &str) -> Result<Ring> {
    let mut fields = text.strip_suffix([',', ';']).unwrap_or(text).split([',', ';']);
    if let Some(empty) = fields.find(|field| field.trim().is_empty()) {
        return Err(typed.source.error_at(empty, "this place is empty; write . for a hole"));
    }
    let place = |cell| {
        (!is_one_of(cell, &HOLES))
            .then(|| read_number(typed, cell, "a whole number, or . for a hole"))
            .transpose()
    };
    cells(text).map(place).collect()
}

struct Heading<'a> {
    line: &'a str,
    words: Vec<&'a str>,
    /// How many dials stand above it in the file.
    dial: usize,
}

pub(super) struct Headings<'a> {
    named: Vec<Heading<'a>>,
    /// Whether lines, and not only blanks, part the dials.
    has_rulers: bool,
}

fn is_one_of(word: &str, options: &[&str]) -> bool {
    options.iter().any(|option| option.eq_ignore_ascii_case(word))
}

impl Heading<'_> {
    fn says(&self, wanted: &[&str]) -> bool {
        self.words.iter().any(|word| is_one_of(word, wanted))
    }

    fn numbers(&self) -> impl Iterator<Item = usize> {
        let digits = self
            .words
            .iter()
            .map(|word| word.trim_matches(|letter: char| !letter.is_ascii_digit()));
        digits.filter_map(|digits| digits.parse().ok())
    }
}

impl<'a> Headings<'a> {
    /// Checks that the breaks between the dials can be trusted if the file is in this order.
    pub fn fit(&self, typed: &Typed<'a>, order: Order) -> Result<(), Fault<'a>> {
        let doubt = if self.named.is_empty() {
            self.doubtful_break(typed, order)
        } else {
            self.misplaced(typed.lists.len(), order).map(|(line, cause)| (line, cause.to_owned()))
        };
        doubt.map_or(Ok(()), |(place, cause)| Err(Fault { place, error: Error::input(cause) }))
    }

    /// Without names, the breaks are trusted only where they give what real stacks look like.
    fn doubtful_break(&self, typed: &Typed<'a>, order: Order) -> Option<(&'a str, String)> {
        let rows = typed.places.iter().map(Vec::len).collect_vec();
        let narrows_throughout = order.bottom_first && rows.iter().rev().is_sorted();
        let narrower =
            rows.windows(2).position(|pair| pair[1] < pair[0]).filter(|_| !narrows_throughout);
        let (dial, doubt) = match narrower {
            Some(above) => (
                above + 1,
                "this dial has fewer rings than the one before, so a break may be stray or the order reversed",
            ),
            None if rows.len() == 1 => (0, "nothing shows where one dial ends and the next begins"),
            None if !self.has_rulers && rows.iter().all(|&rows| rows == 1) => {
                (1, "every line stands alone, so it is unclear which rings share a dial")
            }
            None => return None,
        };
        Some((typed.places.get(dial)?[0], format!("{doubt}; put a line `dial` above each dial")))
    }

    /// The first heading that contradicts its place among so many `dials`.
    fn misplaced(&self, dials: usize, order: Order) -> Option<(&'a str, &'static str)> {
        let counted_down = order.bottom_first
            && self.first_miscounted(|dial| dials.saturating_sub(dial + 1)).is_none();
        let miscounted = self.first_miscounted(|dial| dial).filter(|_| !counted_down);
        self.named.iter().enumerate().find_map(|(index, heading)| {
            let dial = heading.dial;
            // The flag has the last word on which end is the top.
            let is_upside_down = !order.bottom_first
                && (heading.says(&["top"]) && dial > 0 || heading.says(&["bottom", "base"]) && dial + 1 < dials);
            let cause = if heading.numbers().count() > 1 || heading.words.contains(&".") {
                "a heading stands on a line of its own, with the rings below it"
            } else if dial == dials || self.named.get(index + 1).is_some_and(|next| next.dial == dial) {
                "this dial has no rings"
            } else if dial > 0 && index == 0 {
                "the rings above this first heading belong to no dial"
            } else if miscounted == Some(index) || is_upside_down {
                "this heading is out of order: dials are listed top first, and numbered 1, 2, 3 if at all"
            } else {
                return None;
            };
            Some((heading.line, cause))
        })
    }

    /// The first heading whose number is not its dial's `rank`, counted from 0 or from 1.
    fn first_miscounted(&self, rank: impl Fn(usize) -> usize) -> Option<usize> {
        let mut first_base = None;
        self.named.iter().position(|heading| {
            heading.numbers().next().is_some_and(|number| {
                let base = number.checked_sub(rank(heading.dial));
                base.is_none_or(|base| base > 1) || *first_base.get_or_insert(base) != base
            })
        })
    }
}
