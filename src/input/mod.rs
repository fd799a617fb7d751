//! Reading files as people really have them, with errors that point at the place.
//!
//! A [`Source`] is the text of a file. [`Json`] and [`Python`] read the data in it, and both give
//! [`Node`]s, so one function can take a puzzle from either.
//!
//! ```
//! use puzzlesat::Source;
//! use puzzlesat::input::{Json, Node, Python, Syntax};
//!
//! fn port(node: Node) -> puzzlesat::Result<(u32, u32)> {
//!     let [slot, port] = node.tuple("a port")?;
//!     Ok((slot.integer("a slot", 0..=99)?, port.integer("a port's number", 0..=5)?))
//! }
//!
//! let file = Source::new("maze.py", "def get_source():\n    return Exit(3, 1)\n");
//! let python = Python::functions(&file, &["get_source"], &[Syntax::NamedTuple("Exit", 2)])?;
//! assert_eq!(port(python.returned("get_source")?)?, (3, 1));
//!
//! let file = Source::new("maze.json", "{\"source\":\n  [3, 6]}");
//! let json = Json::parse(&file)?;
//! let error = port(json.root().object("a maze", &["source"])?.required("source")?).unwrap_err();
//! assert_eq!(error.location().map(|place| (place.line, place.column)), Some((2, 7)));
//! # Ok::<(), puzzlesat::Error>(())
//! ```

pub(crate) mod json;
mod likeness;
mod node;
mod python;
mod source;

pub use json::Json;
pub use likeness::Likeness;
pub use node::{Node, Object, suggest};
pub use python::{Python, Syntax};
pub(crate) use source::text_stream;
pub use source::{Line, Source};
