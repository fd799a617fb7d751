//! The English form. It is read word by word, so line breaks and letter case do not matter.

use super::inventory::Inventory;
use super::ordinal;
use crate::kinds::elevator::facility::Facility;
use crate::kinds::elevator::place::{Floor, Item};
use crate::{Error, Result, Source};

const ARTICLES: [&str; 3] = ["a", "an", "one"];

/// The ASCII hyphen, and those that word processors put in its place.
const HYPHENS: [char; 4] = ['-', '\u{2010}', '\u{2011}', '\u{2013}'];

/// A text as words and single marks. At its end, the word is empty.
#[derive(Clone, Copy)]
struct Words<'a> {
    word: &'a str,
    rest: &'a str,
}

impl<'a> Words<'a> {
    fn new(text: &'a str) -> Self {
        let text = text.trim_start();
        let length = match text.find(|letter: char| !letter.is_alphanumeric() && letter != '_') {
            Some(0) => text.ceil_char_boundary(1),
            end => end.unwrap_or(text.len()),
        };
        let (word, rest) = text.split_at(length);
        Self { word, rest }
    }

    fn next(&mut self) -> &'a str {
        std::mem::replace(self, Self::new(self.rest)).word
    }

    fn is(&self, options: &[&str]) -> bool {
        options.iter().any(|option| option.eq_ignore_ascii_case(self.word))
    }

    fn take(&mut self, options: &[&str]) -> bool {
        self.is(options) && !self.next().is_empty()
    }

    fn take_hyphen(&mut self) -> bool {
        self.word.starts_with(HYPHENS) && !self.next().is_empty()
    }

    /// Takes `The third floor` or `Floor 3`, and gives the number.
    fn take_heading(&mut self) -> Option<usize> {
        let mut words = *self;
        words.take(&["the"]);
        let floor_first = words.take(&["floor"]);
        let word = words.next();
        let number = ordinal::read(word).or_else(|| {
            words.take_hyphen();
            ordinal::read(&[word, "-", words.next()].concat())
        })?;
        (floor_first || words.take(&["floor"])).then(|| *self = words).map(|()| number)
    }

    fn at_heading(mut self) -> bool {
        self.take_heading().is_some()
    }

    fn item(&self) -> Option<Item> {
        let generator = self.is(&["generator"]).then_some(Item::Generator);
        generator.or_else(|| self.is(&["microchip", "chip"]).then_some(Item::Microchip))
    }
}

pub(super) fn mentions_contents(line: &str) -> bool {
    let mut words = Words::new(line);
    while !words.word.is_empty()
        && words.item().is_none()
        && !words.is(&["floor", "contains", "nothing"])
    {
        words.next();
    }
    !words.word.is_empty()
}

/// Whether one of the first lines starts like `The first floor`.
pub(super) fn names_a_floor(source: &Source) -> bool {
    source.sample().take(3).any(|line| Words::new(source.text_from(line)).at_heading())
}

struct Reader<'a> {
    source: &'a Source,
    words: Words<'a>,
    inventory: Inventory<'a>,
}

pub(super) fn facility(source: &Source) -> Result<Facility> {
    let words = Words::new(after_title(source));
    let mut reader = Reader { source, words, inventory: Inventory::new(source) };
    let mut floor = reader.sentence(None)?;
    while !reader.words.word.is_empty() {
        floor = reader.sentence(Some(floor))?;
    }
    let empty = |number| format!("The {} floor contains nothing relevant.", ordinal::spell(number));
    reader.inventory.finish(0, empty)
}

/// Skips a first line that cannot be part of a sentence.
fn after_title(source: &Source) -> &str {
    let mut lines = source.lines();
    if let (Some(first), Some(second)) = (lines.next(), lines.next())
        && !Words::new(source.text()).at_heading()
        && !mentions_contents(first.text)
        && Words::new(source.text_from(second.text)).at_heading()
    {
        source.warn(first.text, "this line is taken for a title and skipped");
        return source.text_from(second.text);
    }
    source.text()
}

impl<'a> Reader<'a> {
    fn expected(&self, what: &str) -> Error {
        match self.words.word {
            "" => self
                .source
                .error_at(self.source.end(), format_args!("expected {what}, but the file ends")),
            word => self.source.error_at(word, format_args!("expected {what}, not \"{word:.40}\"")),
        }
    }

    /// Gives the floor that the sentence is about. `It` is the `previous` one.
    fn sentence(&mut self, previous: Option<Floor>) -> Result<Floor> {
        let floor = match previous {
            Some(floor) if self.words.take(&["it"]) => floor,
            _ => self.heading()?,
        };
        self.words.take(&["also"]);
        if !self.words.take(&["contains", "has", "holds", ":"]) {
            return Err(self.expected("\"contains\""));
        }
        self.words.take(&[":"]);
        if self.words.take(&["nothing"]) {
            self.words.take(&["relevant"]);
        } else {
            self.item(floor)?;
            while self.words.take(&[","]) | self.words.take(&["and", "&"])
                || self.words.is(&ARTICLES)
            {
                self.item(floor)?;
            }
        }
        if self.words.take(&[".", ";"]) || self.words.word.is_empty() || self.words.at_heading() {
            return Ok(floor);
        }
        Err(self.expected("a comma, \"and\" or a full stop"))
    }

    fn heading(&mut self) -> Result<Floor> {
        let start = self.words.word;
        let Some(number) = self.words.take_heading() else {
            return Err(self
                .expected("a sentence such as \"The first floor contains a cobalt generator.\""));
        };
        self.inventory.add_floor(number, start)
    }

    fn item(&mut self, floor: Floor) -> Result<()> {
        self.words.take(&ARTICLES);
        let start = self.words.word;
        let name = self.name()?;
        let item =
            self.words.item().ok_or_else(|| self.expected("\"generator\" or \"microchip\""))?;
        self.words.next();
        self.inventory.add_item(name, item, floor, start)
    }

    /// Reads `cobalt` or `uranium-235`, and any `-compatible` after it.
    fn name(&mut self) -> Result<String> {
        let mut name = String::new();
        loop {
            if !self.words.word.starts_with(char::is_alphanumeric) || self.words.item().is_some() {
                return Err(self.expected("the name of an element"));
            }
            name += &self.words.next().to_lowercase();
            let goes_on = self.words.take_hyphen();
            if self.words.take(&["compatible"]) || !goes_on {
                return Ok(name);
            }
            name.push('-');
        }
    }
}
