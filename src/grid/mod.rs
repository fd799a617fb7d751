//! Rectangular maps: their cells, and routes across them.

mod boxes;
mod cell;
mod moves;
mod read;
mod route;
mod shape;

pub(crate) use boxes::{HEAVY_BOXES, LIGHT_BOXES, box_arms};
pub(crate) use cell::{Cell, Direction};
pub(crate) use read::{Alphabet, Map};
pub(crate) use route::Route;
pub(crate) use shape::{Grid, Shape};
