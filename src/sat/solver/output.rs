//! Reading what a solver printed: the competition format with `s` and `v` lines in either order
//! among other chatter, or MiniSat's file with a bare verdict and bare literals.

use fixedbitset::FixedBitSet;

use crate::sat::Model;
use crate::{Error, Result};

/// Enough for a model of the largest formula allowed.
pub(crate) const MAX_OUTPUT_BYTES: u64 = 3 << 30;

pub(crate) enum Answer {
    Satisfiable {
        model: Model,
        /// How many variables were given a value. MiniSat leaves out unused ones at the end.
        assigned: usize,
    },
    Unsatisfiable,
    /// The solver stopped at a limit.
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
enum Claim {
    Satisfiable,
    Unsatisfiable,
    Unknown,
}

fn claim_in(line: &str) -> Option<Claim> {
    match line.strip_prefix("s ").unwrap_or(line).trim_start() {
        "SATISFIABLE" | "SAT" => Some(Claim::Satisfiable),
        "UNSATISFIABLE" | "UNSAT" => Some(Claim::Unsatisfiable),
        "UNKNOWN" | "INDETERMINATE" | "INDET" => Some(Claim::Unknown),
        _ => None,
    }
}

struct Values {
    model: Model,
    assigned: FixedBitSet,
    variables: usize,
    started: bool,
    ended: bool,
}

impl Values {
    fn read(&mut self, word: &str) -> Result<(), String> {
        let number: i64 = word.parse().map_err(|_| match word {
            "-" => "the model is truncated: it ends within a literal".to_owned(),
            _ => format!("\"{}\" is not a literal", word.chars().take(20).collect::<String>()),
        })?;
        let variable = usize::try_from(number.unsigned_abs()).unwrap_or(usize::MAX);
        if self.ended {
            return Err(
                "there are literals after the model's closing 0; give one model only".into()
            );
        }
        self.started = true;
        if variable == 0 {
            self.ended = true;
        } else if variable > self.variables {
            return Err(format!(
                "the model is foreign, from another CNF: it sets variable {variable}, and this one has {}",
                self.variables
            ));
        } else if self.assigned.put(variable) {
            return Err(format!(
                "the model is truncated or damaged: it sets variable {variable} twice"
            ));
        } else if number > 0 {
            self.model.make_true(variable);
        }
        Ok(())
    }
}

/// Reads the output `text`, called `name`, of a solver that was given that many `variables`.
pub(crate) fn parse(name: &str, text: &str, variables: usize) -> Result<Answer> {
    let (model, assigned) =
        (Model::all_false(variables), FixedBitSet::with_capacity(variables + 1));
    let mut values = Values { model, assigned, variables, started: false, ended: false };
    let (mut claim, mut bare_literals, mut last_line) = (None, false, 1);
    let refuse = |line: usize, cause: &str| Error::input(format!("{name}, line {line}: {cause}"));
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        last_line = number;
        if let Some(new) = claim_in(line) {
            if claim.replace(new).is_some_and(|old| old != new) {
                return Err(refuse(number, "this verdict contradicts an earlier one"));
            }
            bare_literals = line == "SAT";
            continue;
        }
        let mut words = line.split_ascii_whitespace().peekable();
        let bare =
            bare_literals && line.starts_with(|first: char| first == '-' || first.is_ascii_digit());
        if words.next_if_eq(&"v").is_some() || bare {
            words.try_for_each(|word| values.read(word)).map_err(|cause| refuse(number, &cause))?;
        }
    }
    let cause = match claim {
        Some(Claim::Unknown) => return Ok(Answer::Unknown),
        Some(Claim::Unsatisfiable) if !values.started => return Ok(Answer::Unsatisfiable),
        Some(Claim::Satisfiable) | None if values.ended => {
            return Ok(Answer::Satisfiable {
                assigned: values.assigned.count_ones(..),
                model: values.model,
            });
        }
        Some(Claim::Unsatisfiable) => "it says UNSATISFIABLE, yet it has a model",
        _ if values.started => "the model is truncated: it has no closing 0",
        Some(Claim::Satisfiable) => "the output is truncated: it says SATISFIABLE but has no model",
        // CaDiCaL at a limit says so in a comment, or not at all.
        None if text.lines().any(|line| line.trim() == "c UNKNOWN") => return Ok(Answer::Unknown),
        None => {
            "there is no verdict (an `s` line) and no model: the solver was stopped, or this is not its output"
        }
    };
    Err(refuse(last_line, cause))
}
