//! Colour and width of terminal text.

use std::fmt::Display;

use anstyle::AnsiColor;
use itertools::Itertools;

/// What a piece of text is, which decides its colour. Text must read well without it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tint {
    /// An answer or a heading.
    Strong,
    /// Background: walls, unused cells, notes.
    Faint,
    /// The route, or whatever the solution consists of.
    Route,
    /// Water and weather.
    Water,
    /// Something as it should be.
    Good,
    /// Something amiss.
    Bad,
}

/// How to lay out text for a person. The default is 100 columns without colour.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Style {
    /// Whether to use ANSI colours.
    pub colour: bool,
    /// The number of columns that lines should fit in.
    pub width: usize,
}

impl Default for Style {
    fn default() -> Self {
        Self { colour: false, width: 100 }
    }
}

impl Style {
    /// `text` in the colour for `tint`, if colour is on.
    pub fn paint(&self, tint: Tint, text: impl Display) -> String {
        if !self.colour {
            return text.to_string();
        }
        let codes = match tint {
            Tint::Strong => anstyle::Style::new().bold(),
            Tint::Faint => anstyle::Style::new().dimmed(),
            Tint::Route => AnsiColor::Yellow.on_default().bold(),
            Tint::Water => AnsiColor::Cyan.on_default(),
            Tint::Good => AnsiColor::Green.on_default().bold(),
            Tint::Bad => AnsiColor::Red.on_default().bold(),
        };
        format!("{codes}{text}{codes:#}")
    }

    /// A line of characters, each in its own colour, without spaces at its end.
    pub fn paint_line(&self, line: impl IntoIterator<Item = (char, Option<Tint>)>) -> String {
        let mut painted = String::new();
        for (tint, run) in &line.into_iter().chunk_by(|&(_, tint)| tint) {
            let run: String = run.map(|(character, _)| character).collect();
            painted += &match tint {
                Some(tint) => self.paint(tint, run),
                None => run,
            };
        }
        painted.trim_end().to_owned()
    }
}
