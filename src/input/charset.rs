//! From bytes to text: UTF-8 or UTF-16, with or without a byte order mark.

use crate::{Error, Result};

/// Decodes the content of the file `name`.
pub(crate) fn decode_text(name: &str, bytes: Vec<u8>) -> Result<String> {
    let text = match bytes[..] {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, 1..=0x7F, 0, ..] => utf16(&bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, 0, 1..=0x7F, ..] => utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            String::from_utf8_lossy(valid).into_owned()
        }),
    };
    let mut text = text.map_err(|valid| {
        let line = 1 + valid.matches('\n').count();
        Error::input(format!("{name}, line {line}: this is not UTF-8 or UTF-16 text"))
    })?;
    text.drain(..text.len() - text.trim_start_matches('\u{FEFF}').len());
    Ok(text)
}

/// The text, or else as much of it as is valid.
fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().map(|&pair| unit(pair))) {
        match character {
            Ok(character) => text.push(character),
            Err(_) => return Err(text),
        }
    }
    if odd_byte.is_empty() { Ok(text) } else { Err(text) }
}
