//! Reading what a solver printed: the competition format, with `s` and `v` lines in either order
//! among other output, a result file with bare literals, or a Python list.
//! docs/dimacs.md lists the dialects.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use fixedbitset::FixedBitSet;

use crate::input::text_stream;
use crate::sat::Model;
use crate::{Error, Result};

/// Enough for a model of the largest formula allowed.
pub(super) const MAX_OUTPUT_BYTES: u64 = 3 << 30;

pub(crate) enum Answer {
    Satisfiable {
        /// The first, if the solver listed several.
        model: Model,
        /// How many variables were given a value. MiniSat leaves out unused ones at the end.
        assigned: usize,
        /// Whether the solver went on until it had no further model.
        exhausted: bool,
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
        "SATISFIABLE" | "SAT" | "sat" => Some(Claim::Satisfiable),
        "UNSATISFIABLE" | "UNSAT" | "unsat" => Some(Claim::Unsatisfiable),
        "UNKNOWN" | "INDETERMINATE" | "INDET" | "unknown" | "timeout" => Some(Claim::Unknown),
        _ => None,
    }
}

fn has_only_numbers(line: &str) -> bool {
    let is_digit = |mark: char| mark.is_ascii_digit();
    line.contains(is_digit) && line.chars().all(|mark| is_digit(mark) || "- \t".contains(mark))
}

/// Whether a line is blank or a comment. Gimsatul puts a thread's number right after the `c`.
pub(super) fn is_comment(line: &str) -> bool {
    match line.as_bytes() {
        [] | [b'c'] => true,
        [b'c', next, ..] => !next.is_ascii_alphabetic(),
        _ => false,
    }
}

/// The lines of what a program wrote.
pub(super) fn lines(output: impl Read) -> impl Iterator<Item = io::Result<String>> {
    text_stream(BufReader::new(output.take(MAX_OUTPUT_BYTES))).lines()
}

/// How many lines an output had, and what kind.
#[derive(Default)]
pub(super) struct LineCount {
    pub all: usize,
    comments: usize,
    others: usize,
}

impl LineCount {
    /// The answer of an output with neither a verdict nor a model. A solver that stops at a limit
    /// may print nothing but comments.
    pub fn without_verdict(&self) -> Result<Answer, &'static str> {
        if self.comments > 0 && self.others == 0 {
            return Ok(Answer::Unknown);
        }
        Err(
            "there is no verdict (an `s` line) and no model: the solver was stopped, or this is not its output",
        )
    }
}

/// The error for a line of the output called `name`.
pub(super) fn error_at(name: &str, line: usize, cause: &str) -> Error {
    Error::input(format!("{name}, line {}: {cause}", line.max(1)))
}

/// Gives `read_line` each line of the `output` called `name`, trimmed, with its number. A list of
/// literals, as PySAT prints a model, arrives as `v` lines.
pub(super) fn read_lines(
    name: &str,
    output: impl Read,
    mut read_line: impl FnMut(usize, &str) -> Result<(), String>,
) -> Result<LineCount> {
    let failed = |cause| Error::reading(name, &cause);
    let (mut count, mut is_in_list) = (LineCount::default(), false);
    for line in lines(output) {
        let line = line.map_err(failed)?;
        let mut line = Cow::from(line.trim());
        count.all += 1;
        if !is_comment(&line) {
            count.others += 1;
        } else if !line.is_empty() {
            count.comments += 1;
        }
        let items = line.strip_prefix('[').or(is_in_list.then_some(&*line));
        let is_in_item = |mark: char| mark.is_ascii_digit() || "-, ]".contains(mark);
        if let Some(items) = items.filter(|items| items.chars().all(is_in_item)) {
            is_in_list = !items.ends_with(']');
            line = format!("v {}", items.replace(',', " ").replace(']', " 0")).into();
        }
        read_line(count.all, &line).map_err(|cause| error_at(name, count.all, &cause))?;
    }
    Ok(count)
}

/// Reads the `output`, called `name`, of a solver that was given that many `variables`. The
/// clauses name none above `highest_used`.
pub(crate) fn read(
    name: &str,
    output: impl Read,
    variables: usize,
    highest_used: usize,
) -> Result<Answer> {
    let mut reader = Reader::new(variables);
    let count = read_lines(name, output, |_, line| reader.read_line(line))?;
    reader.answer(highest_used, &count).map_err(|cause| error_at(name, count.all, cause))
}

/// A model from its literals, which end in 0 or get as far as the last of the `variables`.
pub(super) fn model_of_literals(literals: &str, variables: usize) -> Result<Answer, String> {
    let mut reader = Reader { open_lines: 1, ..Reader::new(variables) };
    literals.split_ascii_whitespace().try_for_each(|word| reader.read_literal(word))?;
    Ok(reader.answer(variables, &LineCount::default())?)
}

/// A model from a 0 or 1 for each of the `variables`.
pub(super) fn model_of_bits(bits: &str, variables: usize) -> Result<Answer, String> {
    if bits.len() != variables {
        let fault = if bits.len() < variables { "truncated, or foreign" } else { "foreign" };
        return Err(format!(
            "the model is {fault}: it has {} bits for this formula's {variables} variables",
            bits.len()
        ));
    }
    let mut model = Model::all_false(variables);
    bits.match_indices('1').for_each(|(index, _)| model.make_true(index + 1));
    Ok(Answer::Satisfiable { model, assigned: variables, exhausted: false })
}

#[derive(Default)]
struct Reader {
    variables: usize,
    claim: Option<Claim>,
    exhausted: bool,
    /// Whether literals need a `v` before them. In a result file they do not: there they come
    /// first (Glucose) or after a bare `SAT` (MiniSat).
    needs_prefix: bool,
    first_model: Model,
    assigned: FixedBitSet,
    whole_models: usize,
    /// How many lines the model that is being read has had so far.
    open_lines: usize,
}

impl Reader {
    fn new(variables: usize) -> Self {
        let assigned = FixedBitSet::with_capacity(variables + 1);
        Self { variables, first_model: Model::all_false(variables), assigned, ..Self::default() }
    }

    fn read_line(&mut self, line: &str) -> Result<(), String> {
        if let Some(claim) = claim_in(line) {
            self.needs_prefix = !line.eq_ignore_ascii_case("SAT");
            return self.read_claim(claim);
        }
        let mut words = line.split_ascii_whitespace().peekable();
        let is_bare = !self.needs_prefix && has_only_numbers(line);
        if words.next_if_eq(&"v").is_none() && !is_bare {
            self.needs_prefix |= self.claim.is_none() && !line.is_empty();
            return Ok(());
        }
        self.open_lines += usize::from(words.peek().is_some());
        words.try_for_each(|word| self.read_literal(word))
    }

    fn read_claim(&mut self, claim: Claim) -> Result<(), String> {
        match self.claim {
            None => self.claim = Some(claim),
            Some(earlier) if earlier == claim && !self.exhausted => {}
            // A solver that lists models ends with the verdict on one more.
            Some(Claim::Satisfiable) if self.whole_models > 0 && !self.exhausted => {
                self.exhausted = claim == Claim::Unsatisfiable;
            }
            Some(_) => return Err("this verdict contradicts an earlier one".into()),
        }
        Ok(())
    }

    fn read_literal(&mut self, word: &str) -> Result<(), String> {
        let number: i64 = word.parse().map_err(|_| match word {
            "-" => "the model is truncated: it ends within a literal".to_owned(),
            _ => format!("\"{word:.20}\" is not a literal"),
        })?;
        let variable = usize::try_from(number.unsigned_abs()).unwrap_or(usize::MAX);
        if self.open_lines == 0 {
            return Err("there are literals after the model's closing 0".into());
        } else if variable > self.variables {
            return Err(format!(
                "the model is foreign, from another CNF: it sets variable {variable}, and this one has {}",
                self.variables
            ));
        } else if variable == 0 {
            (self.whole_models, self.open_lines) = (self.whole_models + 1, 0);
        } else if self.whole_models == 0 {
            if self.assigned.put(variable) {
                return Err(format!(
                    "the model is truncated or damaged: it sets variable {variable} twice"
                ));
            }
            if number > 0 {
                self.first_model.make_true(variable);
            }
        }
        Ok(())
    }

    fn answer(self, highest_used: usize, count: &LineCount) -> Result<Answer, &'static str> {
        let has_literals = self.whole_models + self.open_lines > 0;
        let is_whole = match (self.whole_models, self.open_lines) {
            // Z3 prints one line and no closing 0, in order but without the variables that do not
            // matter. So only the last variable shows that the line was not cut.
            (0, 1) => self.assigned.maximum().is_some_and(|last| last >= highest_used),
            (models, open_lines) => models > 0 && open_lines == 0,
        };
        match self.claim {
            Some(Claim::Unknown) => Ok(Answer::Unknown),
            Some(Claim::Unsatisfiable) if has_literals => {
                Err("it says UNSATISFIABLE, yet it has a model")
            }
            Some(Claim::Unsatisfiable) => Ok(Answer::Unsatisfiable),
            _ if is_whole => Ok(Answer::Satisfiable {
                assigned: self.assigned.count_ones(..),
                model: self.first_model,
                exhausted: self.exhausted,
            }),
            _ if has_literals => Err("the model is truncated: it has no closing 0"),
            Some(Claim::Satisfiable) => {
                Err("the output is truncated: it says SATISFIABLE but has no model")
            }
            None => count.without_verdict(),
        }
    }
}
