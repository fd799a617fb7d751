//! JSON as people write it: comments, trailing commas, `7.0` and `"7"`. Every value knows its
//! place, so that an error can point at it.

use std::fmt::Display;
use std::ops::RangeInclusive;

use itertools::Itertools;
use jsonc_parser::ast::{ObjectProp, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions};

use super::Source;
use crate::{Error, Result};

const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_single_quoted_strings: true,
    allow_unary_plus_numbers: true,
    allow_loose_object_property_names: true,
    // `[1 2]` may be 1 and 2, or a mistyped 12.
    allow_missing_commas: false,
    allow_hexadecimal_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Whether the text opens as a JSON object or list does, after any comments.
pub(crate) fn is_json(source: &Source) -> bool {
    let text = source.text().trim_start();
    text.starts_with(['{', '[']) || text.starts_with("//") || text.starts_with("/*")
}

/// A parsed document.
pub(crate) struct Json<'a> {
    source: &'a Source,
    root: Value<'a>,
}

impl<'a> Json<'a> {
    pub(crate) fn parse(source: &'a Source) -> Result<Self> {
        let parsed = jsonc_parser::parse_to_ast(source.text(), &CollectOptions::default(), &SYNTAX);
        let parsed = parsed.map_err(|error| {
            let place = source.text().get(error.range().start..).unwrap_or(source.end());
            let error = match error.kind() {
                ParseErrorKind::NestingDepthExceeded => {
                    Error::limit("lists and objects are nested deeper than the limit of 512")
                }
                cause => Error::input(format!("not valid JSON: {cause}")),
            };
            source.locate(place, error)
        })?;
        let root = parsed.value.ok_or_else(|| source.error_at(source.end(), "expected JSON"))?;
        Ok(Self { source, root })
    }

    pub(crate) fn root(&self) -> Node<'_> {
        Node { source: self.source, value: &self.root }
    }
}

/// One value in a document. In each method, `what` names the value for the error message.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    source: &'a Source,
    value: &'a Value<'a>,
}

impl<'a> Node<'a> {
    /// The value as it was written, for `Source::locate` and `Source::warn`.
    pub(crate) fn text(self) -> &'a str {
        &self.source.text()[self.value.start()..self.value.end()]
    }

    pub(crate) fn error(self, message: impl Display) -> Error {
        self.source.error_at(self.text(), message)
    }

    fn mismatch(self, what: &str, expected: &str) -> Error {
        let found = match self.value {
            Value::Object(_) => "an object".to_owned(),
            Value::Array(_) => "a list".to_owned(),
            _ => self.text().chars().take(40).collect(),
        };
        self.error(format_args!("{what} must be {expected}, not {found}"))
    }

    pub(crate) fn is_null(self) -> bool {
        matches!(self.value, Value::NullKeyword(_))
    }

    pub(crate) fn is_list(self) -> bool {
        matches!(self.value, Value::Array(_))
    }

    pub(crate) fn is_object(self) -> bool {
        matches!(self.value, Value::Object(_))
    }

    pub(crate) fn as_string(self) -> Option<&'a str> {
        self.value.as_string_lit().map(|string| string.value.as_ref())
    }

    pub(crate) fn string(self, what: &str) -> Result<&'a str> {
        self.as_string().ok_or_else(|| self.mismatch(what, "a string"))
    }

    pub(crate) fn list(self, what: &str) -> Result<Vec<Node<'a>>> {
        let list = self.value.as_array().ok_or_else(|| self.mismatch(what, "a list"))?;
        Ok(list.elements.iter().map(|value| Node { value, ..self }).collect())
    }

    /// A list of exactly `N` values.
    pub(crate) fn tuple<const N: usize>(self, what: &str) -> Result<[Node<'a>; N]> {
        self.list(what)?.try_into().map_err(|list: Vec<_>| {
            self.error(format_args!("{what} must have {N} entries, not {}", list.len()))
        })
    }

    fn numeral(self) -> Option<&'a str> {
        let number = self.value.as_number_lit().map(|number| number.value);
        number.or_else(|| self.as_string().map(str::trim))
    }

    /// Any finite number.
    pub(crate) fn real(self, what: &str) -> Result<f64> {
        let number = self.numeral().and_then(|text| text.parse::<f64>().ok());
        number.filter(|number| number.is_finite()).ok_or_else(|| self.mismatch(what, "a number"))
    }

    /// A whole number in `range`.
    pub(crate) fn integer<T: TryFrom<i64>>(
        self,
        what: &str,
        range: RangeInclusive<i64>,
    ) -> Result<T> {
        let number = self.numeral().and_then(whole_number);
        let number = number.ok_or_else(|| self.mismatch(what, "a whole number"))?;
        let fitting = i64::try_from(number).ok().filter(|number| range.contains(number));
        fitting.and_then(|number| T::try_from(number).ok()).ok_or_else(|| {
            self.mismatch(what, &format!("within the limits {} and {}", range.start(), range.end()))
        })
    }

    /// The value for serde, with whole numbers as integers however they were written.
    pub(crate) fn to_value(self) -> serde_json::Value {
        let convert = |value| Node { value, ..self }.to_value();
        match self.value {
            Value::NullKeyword(_) => serde_json::Value::Null,
            Value::BooleanLit(boolean) => boolean.value.into(),
            Value::StringLit(string) => string.value.as_ref().into(),
            Value::NumberLit(number) => whole_number(number.value)
                .and_then(serde_json::Number::from_i128)
                .map_or_else(|| number.value.parse::<f64>().ok().into(), Into::into),
            Value::Array(list) => list.elements.iter().map(convert).collect(),
            Value::Object(object) => object
                .properties
                .iter()
                .map(|entry| (entry.name.as_str(), convert(&entry.value)))
                .collect(),
        }
    }

    /// The value under `key`, if this is an object that has one. For telling forms apart.
    pub(crate) fn peek(self, key: &str) -> Option<Node<'a>> {
        let property = self.value.as_object()?.get(key)?;
        Some(Node { value: &property.value, ..self })
    }

    /// An object whose keys all are among `known`, none of them twice.
    pub(crate) fn object(self, what: &'a str, known: &[&str]) -> Result<Object<'a>> {
        let object = self.value.as_object().ok_or_else(|| self.mismatch(what, "an object"))?;
        for (index, property) in object.properties.iter().enumerate() {
            let key = property.name.as_str();
            let same_key = |earlier: &ObjectProp| earlier.name.as_str() == key;
            let complaint = if !known.contains(&key) {
                format!("unknown key \"{key}\" in {what}; {}", suggest(key, known))
            } else if object.properties[..index].iter().any(same_key) {
                format!("the key \"{key}\" stands twice in {what}")
            } else {
                continue;
            };
            return Err(self.source.error_at(&self.source.text()[property.start()..], complaint));
        }
        Ok(Object { node: self, what })
    }
}

/// An object whose keys have been checked.
#[derive(Clone, Copy)]
pub(crate) struct Object<'a> {
    node: Node<'a>,
    what: &'a str,
}

impl<'a> Object<'a> {
    /// The value under `key`. A `null` counts as absent.
    pub(crate) fn optional(self, key: &str) -> Option<Node<'a>> {
        self.node.peek(key).filter(|node| !node.is_null())
    }

    pub(crate) fn required(self, key: &str) -> Result<Node<'a>> {
        let missing = || self.node.error(format_args!("{} lacks the key \"{key}\"", self.what));
        self.node.peek(key).ok_or_else(missing)
    }
}

/// The nearest of the `known` words as a question, or else all of them.
pub(crate) fn suggest(word: &str, known: &[&str]) -> String {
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
