//! `puzzlesat generate`

use std::path::PathBuf;

use clap::Args;
use puzzlesat::os::check_output;
use puzzlesat::request::{GenerateJob, MakeUniqueJob, Revised, Setup};
use puzzlesat::{Difficulty, Kind, Recipe, Result, Solutions};

use super::arguments::{Input, Limits, RuleFlags, kind_parser};
use super::session::Session;
use super::supervisor::Supervisor;
use super::{Exit, console};

/// Make a puzzle that resembles the real ones; a seed gives the same one everywhere
#[derive(Args)]
#[command(after_help = "\
Sizes, and their defaults:
  blizzard  WIDTHxHEIGHT inside the walls  120x25     valves  WIDTHxHEIGHT in junctions  10x10
  crucible  WIDTHxHEIGHT                   141x141    dials   DIALSxCOLUMNSxRINGS        5x12x4
  elevator  PAIRS or PAIRSxFLOORS          5x4        cards   CARDS                      6

Examples:
  puzzlesat generate crucible | puzzlesat solve -
  puzzlesat generate valves --size 12x8 --seed 7 --unique -o maze.json
  puzzlesat generate valves --size 8x8 --difficulty medium
  puzzlesat generate valves --from draft.txt --unique -o maze.txt
  puzzlesat generate elevator --size 4 --unsolvable")]
pub struct Generate {
    /// The kind of puzzle
    #[arg(value_parser = kind_parser())]
    kind: Kind,
    /// Numbers joined by x, as listed below
    #[arg(long)]
    size: Option<String>,
    /// The seed of the random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Valves, dials and cards: with exactly one solution, proved
    #[arg(long, conflicts_with = "unsolvable")]
    unique: bool,
    /// With no solution, proved
    #[arg(long)]
    unsolvable: bool,
    /// Valves: of rigid tiles, which can be cut out and played
    #[arg(long)]
    tiles: bool,
    /// Valves: of tiles that are hexagons, written as the JSON of hexapipes
    #[arg(long)]
    hexagonal: bool,
    /// Valves and dials: with one solution, and graded easy, medium or hard by `hint --all`
    #[arg(long, value_name = "GRADE", conflicts_with = "unsolvable")]
    difficulty: Option<Difficulty>,
    /// Valves and dials: make this draft --unique with few changes, and list them
    #[arg(long, value_name = "FILE", requires = "unique", conflicts_with_all = ["size", "tiles", "hexagonal", "difficulty", "unsolvable"])]
    from: Option<PathBuf>,
    /// One of the puzzles behind `family --hard`; encodings/hard-set.md has their sizes
    #[arg(long, conflicts_with = "from")]
    hard: bool,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "F")]
    output: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    limits: Limits,
}

impl Generate {
    pub fn run(self) -> Result<Exit> {
        let output = self.output.clone().unwrap_or_else(|| "-".into());
        let (mut setup, supervisor) = (Setup::default(), Supervisor::new(self.limits));
        let Some(file) = self.from else {
            setup.rules = self.rules.0.clone();
            let job = GenerateJob {
                kind: self.kind,
                recipe: self.recipe(),
                size: self.size,
                hard: self.hard,
            };
            let session = Session::without_puzzle(setup, supervisor);
            let text = session.send(job)?;
            session.run(move |_| console::save(&output, &text))?;
            return Ok(Exit::Done);
        };
        check_output(&output, &[&file])?;
        let draft = Input { file, kind: Some(self.kind), rules: self.rules };
        let session = draft.session(setup, supervisor);
        session.load()?;
        let Revised { text, changes, .. } = session.send(MakeUniqueJob { seed: self.seed })?;
        session.run(move |_| console::save(&output, &text))?;
        changes.iter().for_each(console::note);
        console::note(format!("one solution, after {}", console::counted(changes.len(), "change")));
        Ok(Exit::Done)
    }

    fn recipe(&self) -> Recipe {
        let mut recipe = Recipe::default();
        (recipe.seed, recipe.tiles, recipe.difficulty) = (self.seed, self.tiles, self.difficulty);
        recipe.hexagonal = self.hexagonal;
        recipe.solutions = match (self.unique, self.unsolvable) {
            (true, _) => Solutions::Unique,
            (_, true) => Solutions::None,
            _ => Solutions::Some,
        };
        recipe
    }
}
