//! A maze as terminal text, in the grid form, as an SVG picture and as a graph for Graphviz.

mod boxes;
mod graphviz;
mod grid;
mod grid_form;
mod hexagons;
mod scene;
mod svg;
mod terminal;

pub(crate) use self::graphviz::dot;
pub(crate) use self::grid::implied_positions;
pub(crate) use self::grid_form::grid_form;
pub(crate) use self::svg::svg;
pub(crate) use self::terminal::describe;
