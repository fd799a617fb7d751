//! The command line: a file per command, arguments in and text out, with no puzzle logic.

mod allocator;
mod answer;
mod arguments;
mod compare;
mod console;
mod count;
mod decode;
mod enumerate;
mod exit;
mod export;
mod family;
mod generate;
mod hint;
mod limits;
mod manual;
mod proof;
mod routes;
#[cfg(feature = "serve")]
mod serve;
mod session;
mod show;
mod solve;
mod supervisor;
mod verify;
mod worker;

use clap::{CommandFactory, Parser, Subcommand};
use puzzlesat::{ErrorKind, Result};

pub use allocator::Allocator;
use exit::Exit;

/// Turns puzzles into SAT, solves them, decodes the model and proves the answer.
///
/// It knows the blizzard valley, the crucible, the RTG elevator, valve mazes, valve cards and the
/// Grecian Computer's dials, and tells them apart by a file's content.
#[derive(Parser)]
#[command(
    name = "puzzlesat",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  puzzlesat generate crucible | puzzlesat solve -
  puzzlesat solve valley.txt --part 2 --svg valley.svg
  puzzlesat compare puzzles/elevator --plot times.svg
  puzzlesat export maze.json -o maze.cnf
  puzzlesat count maze.json --fixed

Exit status:
  0  done                          3  stopped by a time, memory or size limit
  1  proved to have no solution    4  a wrong answer was caught
  2  bad input or usage            5  no such solver, or cannot write"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Solve),
    Verify(verify::Verify),
    Compare(compare::Compare),
    Export(export::Export),
    Decode(decode::Decode),
    Enumerate(enumerate::Enumerate),
    Count(count::Count),
    Hint(hint::Hint),
    Generate(generate::Generate),
    Family(family::Family),
    Show(show::Show),
    #[cfg(feature = "serve")]
    Serve(serve::Serve),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Command {
    fn run(self) -> Result<Exit> {
        match self {
            Self::Solve(command) => command.run(),
            Self::Verify(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Decode(command) => command.run(),
            Self::Enumerate(command) => command.run(),
            Self::Count(command) => command.run(),
            Self::Hint(command) => command.run(),
            Self::Generate(command) => command.run(),
            Self::Family(command) => command.run(),
            Self::Show(command) => command.run(),
            #[cfg(feature = "serve")]
            Self::Serve(command) => command.run(),
            Self::Completions(command) => command.run(Cli::command()),
            Self::Man(command) => command.run(Cli::command()),
        }
    }
}

pub fn main() -> ! {
    console::learn_flags(Cli::command);
    let exit = Cli::parse().command.run().unwrap_or_else(|error| {
        if error.kind() != ErrorKind::ClosedPipe {
            console::error(&error);
        }
        Exit::from(&error)
    });
    supervisor::exit(exit)
}
