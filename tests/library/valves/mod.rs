//! Valve mazes through the public API: input, the checker, and both engines against brute force.

mod agreement;
mod boards;
mod checker;
mod explanation;
mod grid_form;
mod json;
mod net;
mod python;
pub mod random_mazes;
pub mod reference;
mod settling;
mod tiles;
mod wide;

use puzzlesat::{Error, ErrorKind, Instance, Options, Rules, Scope, Source};

use crate::common;

/// Every solution, by the default engine.
fn solutions(text: &str) -> Vec<Vec<u32>> {
    common::listed(&common::read(text), &Options::default(), Scope::default())
}

fn warnings(text: &str) -> Vec<String> {
    let source = Source::new("maze", text);
    Instance::read(&source, &Rules::new()).unwrap();
    source.take_warnings()
}

/// Asserts that `text` is refused for `cause`, with the pointer on `line` at the start of `culprit`.
#[track_caller]
fn assert_refused(text: &str, line: usize, culprit: &str, cause: &str) -> Error {
    let error = common::try_read(text, &Rules::new()).expect_err(text);
    assert!(error.message().contains(cause), "{error}");
    let place = error.location().unwrap_or_else(|| panic!("{error}"));
    assert_eq!(place.line, line, "{error}");
    let pointed_at: String =
        text.lines().nth(line - 1).unwrap().chars().skip(place.column - 1).collect();
    assert!(pointed_at.starts_with(culprit), "{error}");
    error
}

#[track_caller]
fn assert_over_limit(text: &str, limit: &str) {
    let error = common::try_read(text, &Rules::new()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    assert!(error.message().contains(limit) && error.location().is_some(), "{error}");
}
