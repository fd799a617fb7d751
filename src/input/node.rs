//! The values in a file of JSON or Python. Each knows its place, so that an error can point at it.
//!
//! A syntax tree takes a hundred times the size of a file of small numbers. So only the place and
//! the type of each value are kept, in 13 bytes, and it is read from the text when it is asked for.

use std::fmt::Display;
use std::ops::RangeInclusive;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::ser::{Serialize, SerializeSeq, Serializer};

use super::Source;
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    Null,
    Boolean,
    Number,
    String,
    List,
    Object,
    /// Stands for an earlier value, whose index is the `start` of its span.
    Reference,
}

struct Span {
    start: u32,
    end: u32,
    /// The index of the first value that is not inside this one.
    next: u32,
}

/// The values of a file, by index. What is inside a list or an object follows it directly.
pub(super) struct Values<'a> {
    pub source: &'a Source,
    spans: Vec<Span>,
    types: Vec<Type>,
    /// The content of the strings and numbers that cannot be read straight from the text.
    pub contents: FxHashMap<usize, String>,
}

impl<'a> Values<'a> {
    pub fn new(source: &'a Source) -> Result<Self> {
        if u32::try_from(source.text().len()).is_err() {
            return Err(Error::limit(format!("{} is over the limit of 4 GiB", source.name())));
        }
        Ok(Self { source, spans: Vec::new(), types: Vec::new(), contents: FxHashMap::default() })
    }

    /// Adds the value between two offsets of the text, and gives its index.
    pub fn push(&mut self, of_type: Type, start: usize, end: usize) -> usize {
        let index = self.spans.len();
        self.spans.push(Span { start: start as u32, end: end as u32, next: index as u32 + 1 });
        self.types.push(of_type);
        index
    }

    /// Ends a list or an object at an offset of the text. It holds what was added since.
    pub fn close(&mut self, index: usize, end: usize) {
        self.spans[index].end = end as u32;
        self.spans[index].next = self.spans.len() as u32;
    }

    pub fn node(&self, index: usize) -> Node<'_> {
        match self.types[index] {
            Type::Reference => Node { values: self, index: self.spans[index].start as usize },
            _ => Node { values: self, index },
        }
    }
}

/// One value in a file. In each method, `what` names the value for the error message.
///
/// A Python tuple is a list, a dict is an object, and `None` is null.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    values: &'a Values<'a>,
    pub(super) index: usize,
}

impl<'a> Node<'a> {
    /// The value as it was written, for [`Source::locate`] and [`Source::warn`].
    pub fn text(self) -> &'a str {
        let Span { start, end, .. } = self.values.spans[self.index];
        &self.values.source.text()[start as usize..end as usize]
    }

    pub(super) fn of_type(self) -> Type {
        self.values.types[self.index]
    }

    fn content(self) -> Option<&'a str> {
        self.values.contents.get(&self.index).map(String::as_str)
    }

    /// The values of a list, or the keys and values of an object in turn.
    fn children(self) -> impl Iterator<Item = Self> + Clone {
        let after = move |index: usize| self.values.spans[index].next as usize;
        let inside = move |child| (child < after(self.index)).then_some(child);
        std::iter::successors(inside(self.index + 1), move |&child| inside(after(child)))
            .map(move |child| self.values.node(child))
    }

    /// The keys and values of an object as they were written. In Python a key may be any value.
    pub fn pairs(self, what: &str) -> Result<impl Iterator<Item = (Self, Self)> + use<'a>> {
        if self.is_object() {
            Ok(self.children().tuples())
        } else {
            Err(self.mismatch(what, "an object"))
        }
    }

    /// The names and values of an object. Anything else has none.
    pub fn properties(self) -> impl Iterator<Item = (&'a str, Self)> + Clone {
        let pairs = self.children().take_while(move |_| self.is_object()).tuples();
        pairs.map(|(key, value)| (key.as_key(), value))
    }

    fn as_key(self) -> &'a str {
        self.as_string().unwrap_or(self.text())
    }

    /// An input error that points at this value.
    pub fn error(self, message: impl Display) -> Error {
        self.values.source.error_at(self.text(), message)
    }

    fn mismatch(self, what: &str, expected: &str) -> Error {
        let found = match self.of_type() {
            Type::Object => "an object".to_owned(),
            Type::List => "a list".to_owned(),
            _ => self.text().chars().take(40).collect(),
        };
        self.error(format_args!("{what} must be {expected}, not {found}"))
    }

    /// Whether it is `null` or `None`.
    pub fn is_null(self) -> bool {
        self.of_type() == Type::Null
    }

    /// Whether it is a list.
    pub fn is_list(self) -> bool {
        self.of_type() == Type::List
    }

    /// Whether it is an object.
    pub fn is_object(self) -> bool {
        self.of_type() == Type::Object
    }

    /// What it says, if it is a string.
    pub fn as_string(self) -> Option<&'a str> {
        let unquoted = || &self.text()[1..self.text().len() - 1];
        (self.of_type() == Type::String).then(|| self.content().unwrap_or_else(unquoted))
    }

    /// What it says, which must be a string.
    pub fn string(self, what: &str) -> Result<&'a str> {
        self.as_string().ok_or_else(|| self.mismatch(what, "a string"))
    }

    /// The values of a list, one by one.
    pub fn entries(self, what: &str) -> Result<impl Iterator<Item = Self> + Clone + use<'a>> {
        if self.is_list() { Ok(self.children()) } else { Err(self.mismatch(what, "a list")) }
    }

    /// The values of a list.
    pub fn list(self, what: &str) -> Result<Vec<Node<'a>>> {
        self.entries(what).map(Iterator::collect)
    }

    /// A list of exactly `N` values.
    pub fn tuple<const N: usize>(self, what: &str) -> Result<[Node<'a>; N]> {
        self.entries(what)?.collect_array().ok_or_else(|| {
            let found = self.children().count();
            self.error(format_args!("{what} must have {N} entries, not {found}"))
        })
    }

    pub(super) fn numeral(self) -> Option<&'a str> {
        match self.of_type() {
            Type::Number => Some(self.content().unwrap_or(self.text())),
            _ => self.as_string().map(str::trim),
        }
    }

    /// Any finite number.
    pub fn real(self, what: &str) -> Result<f64> {
        let number = self.numeral().and_then(|text| text.parse::<f64>().ok());
        number.filter(|number| number.is_finite()).ok_or_else(|| self.mismatch(what, "a number"))
    }

    /// A whole number in `range`. It may be written `7.0` or `"7"`.
    pub fn integer<T: TryFrom<i64>>(self, what: &str, range: RangeInclusive<i64>) -> Result<T> {
        let number = self.numeral().and_then(whole_number);
        let number = number.ok_or_else(|| self.mismatch(what, "a whole number"))?;
        let fitting = i64::try_from(number).ok().filter(|number| range.contains(number));
        fitting.and_then(|number| T::try_from(number).ok()).ok_or_else(|| {
            self.mismatch(what, &format!("within the limits {} and {}", range.start(), range.end()))
        })
    }

    /// The value under `key`, if this is an object that has one. For telling forms apart.
    pub fn peek(self, key: &str) -> Option<Node<'a>> {
        self.properties().find_map(|(name, value)| (name == key).then_some(value))
    }

    /// An object whose keys all are among `known`, none of them twice.
    pub fn object(self, what: &'a str, known: &[&str]) -> Result<Object<'a>> {
        for (index, (node, _)) in self.pairs(what)?.enumerate() {
            let key = node.as_key();
            let complaint = if !known.contains(&key) {
                format!("unknown key \"{key}\" in {what}; {}", suggest(key, known))
            } else if self.properties().take(index).any(|(earlier, _)| earlier == key) {
                format!("the key \"{key}\" stands twice in {what}")
            } else {
                continue;
            };
            return Err(node.error(complaint));
        }
        Ok(Object { node: self, what })
    }
}

/// As strict JSON, with whole numbers as integers however they were written.
impl Serialize for Node<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.of_type() {
            Type::Null | Type::Reference => out.serialize_unit(),
            Type::Boolean => out.serialize_bool(self.text() == "true"),
            Type::String => self.as_string().serialize(out),
            Type::Number => {
                match self.numeral().and_then(whole_number).and_then(serde_json::Number::from_i128)
                {
                    Some(number) => number.serialize(out),
                    None => self.text().parse::<f64>().ok().serialize(out),
                }
            }
            Type::List => {
                // Told the length, a `Value` takes no more room than it needs.
                let mut list = out.serialize_seq(Some(self.children().count()))?;
                self.children().try_for_each(|entry| list.serialize_element(&entry))?;
                list.end()
            }
            Type::Object => out.collect_map(self.properties()),
        }
    }
}

/// An object whose keys have been checked.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    node: Node<'a>,
    what: &'a str,
}

impl<'a> Object<'a> {
    /// The value under `key`. A `null` counts as absent.
    pub fn optional(self, key: &str) -> Option<Node<'a>> {
        self.node.peek(key).filter(|node| !node.is_null())
    }

    /// The value under `key`, which must be there.
    pub fn required(self, key: &str) -> Result<Node<'a>> {
        let missing = || self.node.error(format_args!("{} lacks the key \"{key}\"", self.what));
        self.node.peek(key).ok_or_else(missing)
    }

    /// Fails if the key `"puzzle"` names another kind than this one.
    pub fn expect_puzzle(self, kind: &str) -> Result<()> {
        match self.optional("puzzle") {
            Some(name) if !name.string("\"puzzle\"")?.eq_ignore_ascii_case(kind) => {
                Err(name.error(format_args!("this puzzle is {}, not \"{kind}\"", name.text())))
            }
            _ => Ok(()),
        }
    }
}

/// The end of a message on an unknown word: the nearest `known` one, or else all of them.
pub fn suggest(word: &str, known: &[&str]) -> String {
    let word: String = word.chars().take(40).flat_map(char::to_lowercase).collect();
    match known.iter().find(|known| strsim::damerau_levenshtein(&word, known) <= known.len() / 4) {
        Some(near) => format!("did you mean \"{near}\"?"),
        None => format!("expected one of {}", known.iter().join(", ")),
    }
}

/// The exact value of `7`, `7.0` or `0.7e1`, saturated; a float would round `7.0000000000000001`.
fn whole_number(text: &str) -> Option<i128> {
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{}{fraction}", whole.strip_prefix(['-', '+']).unwrap_or(whole));
    if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    let significant = digits.trim_end_matches('0');
    if significant.is_empty() {
        return Some(0);
    }
    let shift = i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64;
    let zeros = u32::try_from(shift + (digits.len() - significant.len()) as i64).ok()?;
    let size =
        significant.parse().unwrap_or(i128::MAX).saturating_mul(10i128.saturating_pow(zeros));
    Some(if whole.starts_with('-') { -size } else { size })
}

#[cfg(test)]
mod tests {
    use super::whole_number;

    #[test]
    fn whole_numbers_are_read_exactly() {
        for (text, number) in
            [("7", 7), ("7.0", 7), ("+7", 7), ("-0.7e1", -7), ("700E-2", 7), ("0.0", 0)]
        {
            assert_eq!(whole_number(text), Some(number), "{text}");
        }
        for text in ["7.5", "7.0000000000000001", "1e-1", "", "-", ".", "seven", "1 2", "--7"] {
            assert_eq!(whole_number(text), None, "{text}");
        }
        assert_eq!(whole_number("1e999"), Some(i128::MAX));
    }
}
