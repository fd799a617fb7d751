//! The library, through its public API. It is one program, because each takes long to build.

mod best;
mod blizzard;
mod cards;
mod certificates;
mod common;
mod conditions;
mod crucible;
mod detecting;
mod dials;
mod elevator;
mod family;
mod fuzz;
mod hints;
mod layers;
mod reachability;
mod requests;
mod route_conditions;
mod routes;
mod valves;
mod valves_search;

// `cards` compiles the source of that kind here, where `crate::` then leads to the public API alone.
use puzzlesat::*;
