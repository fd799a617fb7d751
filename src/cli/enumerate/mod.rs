//! `puzzlesat enumerate`

mod forms;
mod lines;

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;

use clap::Args;
use puzzlesat::request::{Context, EnumerateJob, Event, SampleJob};
use puzzlesat::{ErrorKind, Instance, Result};

use self::forms::{cube_as_json, cube_as_text, picture, push_values, spellings};
use self::lines::Lines;
use super::arguments::{Question, ScopeFlags};
use super::supervisor::Supervisor;
use super::{Exit, answer, console, routes};

/// List every solution or best route, or random solutions, one per line
#[derive(Args, Clone)]
#[command(after_help = "\
Examples:
  puzzlesat enumerate maze.json --limit 10
  puzzlesat enumerate valley.txt --limit 10
  puzzlesat enumerate maze.json --cubes
  puzzlesat enumerate maze.json --sample 5 --seed 1
  puzzlesat enumerate maze.json --distinct flow --json
  parallel puzzlesat enumerate maze.json --shard {}/8 ::: {1..8}")]
pub struct Enumerate {
    /// Stop after N solutions, or N cubes
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// Print disjoint families of solutions, such as `valve 7: any`
    #[arg(long)]
    cubes: bool,
    /// Draw N solutions at random, independently, so one may come twice
    #[arg(long, value_name = "N", group = "chance", conflicts_with = "cubes", value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,
    /// Draw each solution [default: for a grid of tiles, and on a terminal for any maze on a grid]
    #[arg(long, conflicts_with_all = ["cubes", "json", "lines"])]
    pictures: bool,
    /// Print each solution as a line of values, never as a picture
    #[arg(long)]
    lines: bool,
    /// Print one JSON object per line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    scope: ScopeFlags,
    #[command(flatten)]
    question: Question,
}

impl Enumerate {
    pub fn run(self) -> Result<Exit> {
        let supervisor = Supervisor::new(self.question.limits).for_streaming();
        let session = self.question.session_under(supervisor)?;
        let of_choices = [("cubes", self.cubes), ("sample", self.sample.is_some())];
        routes::refuse(&session.load()?, &of_choices)?;
        let options = session.context().options()?;
        let verdict = match (options.conditions.is_empty(), options.locks.is_empty()) {
            (true, true) => "the puzzle has no solution",
            (true, false) => "no solution keeps these locks",
            (false, _) => "no solution meets these conditions",
        };
        let whole = self.scope.scope().shard.is_whole();
        match session.run(move |context| self.list(context)) {
            Ok(0) if whole => {
                let why = answer::explanation_text(&session)?;
                console::note(verdict);
                why.inspect(|text| console::note(text.trim_end()));
                Ok(Exit::NoSolution)
            }
            Ok(_) => Ok(Exit::Done),
            Err(limit) if limit.kind() == ErrorKind::Limit => {
                console::warning(format!("the list is incomplete: {}", limit.message()));
                Ok(Exit::Stopped)
            }
            Err(error) => Err(error),
        }
    }

    /// Gives the number of routes printed.
    fn list_routes(&self, context: &Context) -> Result<u64> {
        let (instance, lines, style) =
            (context.instance()?, Lines::new(self.limit), console::style());
        let outcome = context.run_with(&EnumerateJob { scope: self.scope.scope() }, |event| {
            let Event::Route(route) = event else { return Ok(ControlFlow::Continue(())) };
            let line = if self.json {
                console::json_line(route)?.trim_end().to_owned()
            } else if self.pictures {
                instance.describe(Some(&route.to_value()?), &style)?
            } else {
                instance.moves(route)?
            };
            Ok(lines.batch().push(|out| out.extend(line.bytes())))
        });
        lines.finish().and_then(|printed| outcome.map(|()| printed))
    }

    fn wants_pictures(&self, instance: &Instance) -> bool {
        let is_watched = || io::stdout().is_terminal() && instance.to_grid().is_ok();
        self.pictures || (!self.json && !self.lines && (instance.has_grid_form() || is_watched()))
    }

    /// Gives the number of lines printed.
    fn list(&self, context: &Context) -> Result<u64> {
        let instance = context.instance()?;
        if instance.has_routes() {
            return self.list_routes(context);
        }
        let names = instance.choice_names()?;
        let (scope, lines) = (self.scope.scope(), Lines::new(self.limit));
        let opening = format!("{{\"{}\":[", names.key);
        let spellings = spellings(&names, self.json);
        let style = self.wants_pictures(instance).then(console::style);
        let write = |out: &mut Vec<u8>, values: &[u32], uniform: bool| {
            if let Some(Ok(picture)) = style.map(|style| picture(instance, values, &style)) {
                out.extend(picture.bytes());
            } else if !self.json {
                push_values(out, values, &spellings, b' ');
            } else if let Some(Ok(solution)) = scope.distinct_flow.then(|| instance.setting(values))
            {
                out.extend(solution.to_string().bytes());
            } else {
                out.extend_from_slice(opening.as_bytes());
                push_values(out, values, &spellings, b',');
                out.extend_from_slice(if uniform { b"]}" } else { b"],\"uniform\":false}" });
            }
        };
        let print = |event: Event| {
            let mut batch = lines.batch();
            match event {
                Event::Draw(draw) => {
                    if !draw.uniform && batch.is_first() {
                        console::warning(
                            "the exact count is out of reach, so the draws are only approximately \
                             uniform; a wider --beam brings them closer",
                        );
                    }
                    Ok(batch.push(|out| write(out, &draw.values, draw.uniform)))
                }
                Event::Cube(cube) if self.cubes => {
                    let form = if self.json { cube_as_json } else { cube_as_text };
                    Ok(batch.push(|out| out.extend(form(&names, cube).bytes())))
                }
                Event::Cube(cube) => {
                    let expanded = cube.expand(|values| {
                        context.budget().check().map_err(|limit| batch.fail(limit))?;
                        batch.push(|out| write(out, values, true)).continue_value().ok_or(())
                    });
                    Ok(expanded.map_or(ControlFlow::Break(()), ControlFlow::Continue))
                }
                _ => Ok(ControlFlow::Continue(())),
            }
        };
        let outcome = match self.sample {
            Some(draws) => context
                .run_with(&SampleJob { scope, sampling: self.scope.sampling(), draws }, print),
            None => context.run_with(&EnumerateJob { scope }, print),
        };
        lines.finish().and_then(|printed| outcome.map(|()| printed))
    }
}
