//! A route of one's own beside the best ones, and the cells of the best ones as a picture.

use serde::{Deserialize, Serialize};

use super::context::{Context, Events, Job};
use crate::{Judgement, Result, Source};

/// [Judges](crate::Instance::judge) a route that is given as moves.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct JudgeJob {
    /// The moves, as typed or as `solve` prints them.
    pub moves: String,
    /// Whether to draw the route with the best one.
    pub svg: bool,
}

/// What a [`JudgeJob`] gives.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Judged {
    /// The route beside the best ones.
    #[serde(flatten)]
    pub judgement: Judgement,
    /// The picture, if it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub svg: Option<String>,
}

impl Job for JudgeJob {
    type Response = Judged;

    fn run(&self, context: &Context, _: &mut Events) -> Result<Judged> {
        let (options, instance) = (context.options()?, context.instance()?);
        let judgement = instance.judge(&Source::new("the moves", &self.moves), &options)?;
        let svg = self.svg.then(|| instance.svg_of_judgement(&judgement, context.budget()));
        Ok(Judged { svg: svg.transpose()?, judgement })
    }
}

/// Draws the map with the [cells of a count](crate::CountReport::cells) marked.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MarkJob {
    /// The row and the column of each.
    pub cells: Vec<(i32, i32)>,
}

impl Job for MarkJob {
    type Response = String;

    fn run(&self, context: &Context, _: &mut Events) -> Result<String> {
        context.instance()?.svg_of_cells(&self.cells, context.budget())
    }
}
