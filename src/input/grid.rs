//! The rows of a rectangular map.
