//! What a puzzle needs to draw itself, in the terminal and as SVG.
//!
//! [`Style`] colours text for the terminal. [`canvas`] starts a document of the [`svg`] crate with
//! the paper and lettering of the built-in pictures. [`Network`] lays out things that have numbered
//! ports, and the links between them.
//!
//! ```
//! use puzzlesat::picture::svg::node::element::Circle;
//! use puzzlesat::picture::{WATER, canvas, centred_label};
//!
//! let pond = Circle::new().set("cx", 50).set("cy", 50).set("r", 40).set("fill", WATER);
//! let picture = canvas(100.0, 100.0, "A pond").add(pond).add(centred_label(50.0, 50.0, 14.0, "<1>"));
//! assert!(picture.to_string().contains("&lt;1&gt;"));
//! ```

mod canvas;
mod geometry;
mod network;
mod overlay;
mod placement;
mod sketch;
mod style;

pub use ::svg;

pub use self::canvas::{
    BAD, FAINT, GOOD, INK, PAPER, ROUTE, WATER, canvas, centred_label, label, rounded,
};
pub use self::geometry::{Curve, Point};
pub use self::network::{Link, Network};
pub(crate) use self::overlay::Overlay;
pub use self::placement::{Node, Port};
pub(crate) use self::sketch::Sketch;
pub use self::style::{Style, Tint};
