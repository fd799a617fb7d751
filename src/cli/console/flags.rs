//! The library names an option as `` `max_run` `` or `` `encoding=slices` ``, whoever calls it.
//! Here that becomes `--max-run` or `--encoding slices`.

use std::collections::HashSet;
use std::sync::OnceLock;

use clap::{Arg, Command};

/// The definition of the program's arguments. It is built only if a message names an option.
static PROGRAM: OnceLock<fn() -> Command> = OnceLock::new();

pub fn learn_flags(program: fn() -> Command) {
    PROGRAM.get_or_init(|| program);
}

/// A message of the library's, with its options written as flags.
pub fn with_flags(message: &str) -> String {
    let Some(program) = PROGRAM.get().filter(|_| message.contains('`')).map(|build| build()) else {
        return message.to_owned();
    };
    let arguments = program.get_subcommands().flat_map(Command::get_arguments);
    let flags: HashSet<&str> = arguments.filter_map(Arg::get_long).collect();
    let (mut text, mut rest) = (String::new(), message);
    while let Some((before, quoted)) = rest.split_once('`')
        && let Some((option, after)) = quoted.split_once('`')
    {
        let (name, value) = option.split_once('=').unwrap_or((option, ""));
        let flag = name.replace('_', "-");
        text += before;
        if flags.contains(flag.as_str()) {
            text += format!("--{flag} {value}").trim_end();
        } else {
            text += &format!("`{option}`");
        }
        rest = after;
    }
    text + rest
}
