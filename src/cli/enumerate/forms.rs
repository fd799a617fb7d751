//! How a solution or a cube reads on a line.

use itertools::Itertools;
use puzzlesat::{ChoiceNames, Cube, Instance, Result, Style};

use crate::cli::console;

/// The text of each value from 0 on, or nothing if the values are just numbers.
pub fn spellings(names: &ChoiceNames, as_json: bool) -> Vec<String> {
    let names = names.value_names.iter();
    names.map(|(word, json)| if as_json { json.to_string() } else { word.clone() }).collect()
}

pub fn push_values(out: &mut Vec<u8>, values: &[u32], spellings: &[String], separator: u8) {
    for &value in values {
        match u8::try_from(value) {
            _ if !spellings.is_empty() => {
                out.extend(spellings[value as usize].bytes().chain([separator]));
            }
            Ok(digit @ ..10) => out.extend_from_slice(&[b'0' + digit, separator]),
            _ => out.extend(itoa::Buffer::new().format(value).bytes().chain([separator])),
        }
    }
    out.truncate(out.len() - usize::from(!values.is_empty()));
}

pub fn picture(instance: &Instance, values: &[u32], style: &Style) -> Result<String> {
    instance.describe(Some(&instance.setting(values)?), style)
}

pub fn cube_as_json(names: &ChoiceNames, cube: &Cube) -> String {
    let values_of = |choice| cube.values(choice).map(|value| names.json(value)).collect_vec();
    let values = (0..cube.choices()).map(values_of).collect_vec();
    serde_json::json!({ names.key: values, "count": cube.count().to_string() }).to_string()
}

/// `12 solutions: valve 1: 0 or 2; valve 7: any`. Choices with one value only are left out, and a
/// long stretch of free ones is given by its ends.
pub fn cube_as_text(names: &ChoiceNames, cube: &Cube) -> String {
    const LONG_STRETCH: usize = 8;
    let noun = names.noun;
    let is_free = |choice: usize| cube.width(choice) == cube.domain(choice);
    let open = (0..cube.choices()).filter(|&choice| cube.domain(choice) > 1).collect_vec();
    let parts =
        open.chunk_by(|&a, &b| is_free(a) && is_free(b)).flat_map(|stretch| match stretch {
            [first, .., last] if stretch.len() >= LONG_STRETCH => {
                vec![format!("{noun}s {} to {}: any", names.labels[*first], names.labels[*last])]
            }
            _ => {
                let values = |choice| {
                    if is_free(choice) {
                        "any".to_owned()
                    } else {
                        cube.values(choice).map(|value| names.word(value)).join(" or ")
                    }
                };
                stretch
                    .iter()
                    .map(|&choice| format!("{noun} {}: {}", names.labels[choice], values(choice)))
                    .collect()
            }
        });
    let count = console::counted(console::rough(&cube.count()), "solution");
    std::iter::once(count).chain(parts).join("; ")
}
