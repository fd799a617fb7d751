//! The paper, palette and lettering of every SVG picture.

use svg::Document;
use svg::node::element::{Rectangle, Text, Title};

use crate::plain;

/// The background.
pub const PAPER: &str = "#fbfaf7";
/// Text and outlines.
pub const INK: &str = "#22272e";
/// Lines that should not draw the eye.
pub const FAINT: &str = "#b6bcc4";
/// Water and weather.
pub const WATER: &str = "#1b7fd1";
/// The route, or whatever the solution consists of.
pub const ROUTE: &str = "#e8590c";
/// Something that is as it should be.
pub const GOOD: &str = "#2b8a3e";
/// Something that is amiss.
pub const BAD: &str = "#c92a2a";

/// Rounds to two decimals, which are finer than a screen and keep files small.
pub fn rounded(length: f64) -> f64 {
    (length * 100.0).round() / 100.0
}

/// An empty picture. It has its own background, so it reads on a dark page too.
pub fn canvas(width: f64, height: f64, title: &str) -> Document {
    let (width, height) = (width.ceil(), height.ceil());
    let paper = Rectangle::new().set("width", width).set("height", height).set("fill", PAPER);
    Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", width)
        .set("height", height)
        .set("font-family", "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif")
        .set("fill", INK)
        .add(Title::new(plain(title)))
        .add(paper)
}

/// Text that starts at `x` on the baseline `y`. Safe for names from the input.
pub fn label(x: f64, y: f64, size: f64, text: &str) -> Text {
    Text::new(plain(text)).set("x", rounded(x)).set("y", rounded(y)).set("font-size", rounded(size))
}

/// Text with its middle at `x`, `y`.
pub fn centred_label(x: f64, y: f64, size: f64, text: &str) -> Text {
    label(x, y + size * 0.35, size, text).set("text-anchor", "middle")
}
