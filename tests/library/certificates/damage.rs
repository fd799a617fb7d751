//! Small changes to a certificate's evidence.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::Index;

#[derive(Clone, Debug)]
enum Change {
    DropLine,
    RepeatLine,
    /// Puts another digit in place of one on the line.
    Digit(Index, u32),
    /// Adds 1 to the first number of every line, as raising a whole table takes.
    RaiseAll,
}

#[derive(Clone, Debug)]
pub struct Damage {
    file: Index,
    line: Index,
    change: Change,
}

pub fn files(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).sorted().collect()
}

impl Damage {
    pub fn any() -> impl Strategy<Value = Self> {
        let change = prop_oneof![
            Just(Change::DropLine),
            Just(Change::RepeatLine),
            Just(Change::RaiseAll),
            (any::<Index>(), 0..10u32).prop_map(|(place, digit)| Change::Digit(place, digit)),
        ];
        (any::<Index>(), any::<Index>(), change).prop_map(|(file, line, change)| Self {
            file,
            line,
            change,
        })
    }

    pub fn apply(&self, folder: &Path) {
        let mut evidence = files(folder);
        evidence.retain(|file| !file.ends_with("certificate.json"));
        let path = self.file.get(&evidence);
        let mut lines = fs::read_to_string(path).unwrap().lines().map(String::from).collect_vec();
        if lines.is_empty() {
            return;
        }
        let at = self.line.index(lines.len());
        match &self.change {
            Change::DropLine => drop(lines.remove(at)),
            Change::RepeatLine => lines.insert(at, lines[at].clone()),
            Change::Digit(place, digit) => {
                let digits =
                    lines[at].bytes().positions(|byte| byte.is_ascii_digit()).collect_vec();
                if !digits.is_empty() {
                    let place = *place.get(&digits);
                    lines[at].replace_range(place..=place, &digit.to_string());
                }
            }
            Change::RaiseAll => lines.iter_mut().for_each(raise_first_number),
        }
        fs::write(path, lines.iter().map(|line| format!("{line}\n")).join("")).unwrap();
    }
}

fn raise_first_number(line: &mut String) {
    if let Some((first, rest)) = line.split_once(' ')
        && let Ok(number) = first.parse::<i64>()
    {
        *line = format!("{} {rest}", number + 1);
    }
}
