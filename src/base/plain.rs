//! Making text from the input, and numbers, fit to show.

use std::borrow::Cow;
use std::fmt::Display;

use num_bigint::BigUint;

/// Text from the input, with control codes and direction overrides written out as `\u{1b}`, so
/// that it stays text in a terminal and is legal in XML.
pub fn plain(text: &str) -> Cow<'_, str> {
    fn acts(character: char) -> bool {
        character.is_control()
            || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
    }
    if !text.contains(acts) {
        return text.into();
    }
    let mut escaped = String::new();
    for character in text.chars() {
        if acts(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

/// A number in full if it is short, else as `1.23e45`, rounded down.
pub fn rough(number: &BigUint) -> String {
    let digits = number.to_string();
    match digits.len() {
        ..=15 => digits,
        length => format!("{}.{}e{}", &digits[..1], &digits[1..3], length - 1),
    }
}

/// A number with its noun: `1 solution`, `2 solutions`.
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}
