//! Hints and grades.

use serde::{Deserialize, Serialize};

use super::context::{Context, Event, Events, Job};
use crate::{Difficulty, Hint, Result};

/// Gives [one hint](crate::Instance::hint).
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HintJob {}

impl Job for HintJob {
    type Response = Hint;

    fn run(&self, context: &Context, _: &mut Events) -> Result<Hint> {
        context.instance()?.hint(&context.options()?)
    }
}

/// Gives [every hint](crate::Instance::hints) as an [`Event::Hint`], and then the grade.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HintsJob {
    /// Whether only the grade is wanted.
    pub grade_only: bool,
}

impl Job for HintsJob {
    type Response = Option<Difficulty>;

    fn run(&self, context: &Context, events: &mut Events) -> Result<Self::Response> {
        let options = context.options()?;
        context.instance()?.hints(&options, |hint| {
            if !self.grade_only && events(Event::Hint(hint)).is_break() {
                options.budget.cancel("nobody reads the hints any more");
            }
        })
    }
}
