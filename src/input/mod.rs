//! Reading files as people really have them, with errors that point at the place.

mod charset;
pub(crate) mod grid;
pub(crate) mod json;
mod source;

pub(crate) use charset::decode_text;
pub use source::{Line, Source};
