//! `puzzlesat completions` and `puzzlesat man`, both generated from the arguments' definitions.

use std::path::PathBuf;

use clap::{Args, Command};
use clap_complete::Shell;
use puzzlesat::{Error, Result};

use super::{Exit, console};

/// Print a completion script for a shell
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlesat completions bash > ~/.local/share/bash-completion/completions/puzzlesat")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut program: Command) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "puzzlesat", &mut script);
        console::stream(&script).map(|()| Exit::Done)
    }
}

/// Print the manual page, or write a page for every command
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlesat man | man -l -
  puzzlesat man -o ~/.local/share/man/man1")]
pub struct Man {
    /// The folder to write all pages into
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Man {
    pub fn run(self, program: Command) -> Result<Exit> {
        let mut command = program.disable_help_subcommand(true);
        command.build();
        let Some(folder) = self.output else {
            return console::print(&page(&command)?.1).map(|()| Exit::Done);
        };
        puzzlesat::os::create_folder(&folder)?;
        for command in command.get_subcommands().chain([&command]) {
            let (name, text) = page(command)?;
            console::save(&folder.join(name), &text)?;
        }
        Ok(Exit::Done)
    }
}

/// The file name and the text of a command's page.
fn page(command: &Command) -> Result<(String, String)> {
    let (page, mut text) = (clap_mangen::Man::new(command.clone()), Vec::new());
    page.render(&mut text).map_err(|cause| Error::writing("the manual", &cause))?;
    Ok((page.get_filename(), String::from_utf8_lossy(&text).into_owned()))
}
