//! Reading what a MaxSAT solver printed: the `s`, `o` and `v` lines of the MaxSAT Evaluation, with a
//! model of bits or of literals, or the definitions that `z3 -model` prints.
//!
//! An output may hold several models. A new `o` line announces a better one, which replaces the
//! last. Further models after one `o` line are skipped, because `rc2.py -e` lists the optimal one
//! first. Z3 prints no `o` lines, and each of its models is better than the one before.

use std::io::Read;

use super::output::{self, Answer, LineCount};
use crate::{Cost, Result};

/// What a solver says about its model. None of it is checked.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pricing {
    pub cost: Option<Cost>,
    pub optimal: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Claim {
    Optimal,
    Satisfiable,
    Unsatisfiable,
    Unknown,
}

/// Reads the `output`, called `name`, for a formula whose clauses name the last of its `variables`.
pub(crate) fn read(name: &str, output: impl Read, variables: usize) -> Result<(Answer, Pricing)> {
    let mut reader = Reader { variables, ..Reader::default() };
    let count =
        output::read_lines(name, output, |number, line| Ok(reader.read_line(number, line)?))?;
    let pricing = Pricing { cost: reader.cost, optimal: reader.claim == Some(Claim::Optimal) };
    let line = reader.model.last_line.unwrap_or(count.all);
    let answer = reader.answer(&count).map_err(|cause| output::error_at(name, line, &cause))?;
    Ok((answer, pricing))
}

/// The words of one model, which may fill several lines.
#[derive(Default)]
struct ModelText {
    words: String,
    last_line: Option<usize>,
    /// How many characters the words have, if they are all bits.
    bits: usize,
    has_literals: bool,
    /// Whether the solver has gone on to list other models.
    is_closed: bool,
}

impl ModelText {
    fn push(&mut self, line: usize, words: &str) {
        self.words.extend([words, "\n"]);
        self.last_line = Some(line);
        self.bits += words.len();
        self.has_literals |= !words.bytes().all(|byte| b"01".contains(&byte));
    }

    /// Whether a line of `words` is the start of another model.
    fn ends_before(&self, words: &str, variables: usize) -> bool {
        if !self.has_literals {
            return self.bits == variables;
        }
        // RC2 prints no closing 0, but starts every model with the same variable.
        self.words.ends_with(" 0\n")
            || self.words.ends_with("\n0\n")
            || first_variable(words) == first_variable(&self.words)
    }
}

fn first_variable(literals: &str) -> Option<&str> {
    literals.split_whitespace().next().map(|literal| literal.trim_start_matches('-'))
}

#[derive(Default)]
struct Reader {
    variables: usize,
    claim: Option<Claim>,
    cost: Option<Cost>,
    model: ModelText,
    /// Whether the next values start a better model.
    expects_better: bool,
    /// Whether the verdict or the model is in Z3's form.
    is_z3: bool,
    /// The variable whose value Z3 gives on the next line.
    defined: Option<String>,
}

impl Reader {
    fn read_line(&mut self, number: usize, line: &str) -> Result<(), &'static str> {
        let (key, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        match (key, rest.trim_start()) {
            ("s", "OPTIMUM FOUND") => self.read_claim(Claim::Optimal)?,
            ("s", "SATISFIABLE") => self.read_claim(Claim::Satisfiable)?,
            ("s", "UNSATISFIABLE") | ("unsat", "") => self.read_claim(Claim::Unsatisfiable)?,
            ("s", "UNKNOWN") | ("unknown" | "timeout", "") => self.read_claim(Claim::Unknown)?,
            ("sat", "") => {
                (self.is_z3, self.expects_better) = (true, true);
                self.read_claim(Claim::Satisfiable)?;
            }
            ("o", cost) => {
                let cost = cost.split_whitespace().next().and_then(|cost| cost.parse().ok());
                self.cost = Some(cost.ok_or("this `o` line has no cost")?);
                self.expects_better = true;
            }
            ("v", words) if !words.is_empty() => {
                self.start_model_if_better();
                self.model.is_closed |= self.model.ends_before(words, self.variables);
                if !self.model.is_closed {
                    self.model.push(number, words);
                }
            }
            ("(define-fun", rest) => {
                let variable = rest.strip_prefix("k!").and_then(|rest| rest.split(' ').next());
                self.defined = variable.filter(|_| rest.ends_with("Bool")).map(str::to_owned);
            }
            ("true)" | "false)", "") => {
                if let Some(variable) = self.defined.take() {
                    self.start_model_if_better();
                    let sign = if key == "true)" { "+" } else { "-" };
                    self.model.push(number, &format!("{sign}{variable}"));
                    self.is_z3 = true;
                }
            }
            // A blank line ends each model that Z3 prints on its way.
            ("", _) if self.is_z3 => self.expects_better = true,
            // Z3 ends with the optimum, or with `[least:most]` if it stopped before.
            (word, "") if self.is_z3 && word.parse::<Cost>().is_ok() => {
                (self.claim, self.cost) = (Some(Claim::Optimal), word.parse().ok());
            }
            _ => {}
        }
        Ok(())
    }

    fn start_model_if_better(&mut self) {
        if std::mem::take(&mut self.expects_better) {
            self.model = ModelText::default();
        }
    }

    fn read_claim(&mut self, claim: Claim) -> Result<(), &'static str> {
        match self.claim.replace(claim) {
            Some(Claim::Satisfiable) if claim == Claim::Optimal => Ok(()),
            Some(earlier) if earlier != claim => Err("this verdict contradicts an earlier one"),
            _ => Ok(()),
        }
    }

    fn answer(self, count: &LineCount) -> Result<Answer, String> {
        let mut words = self.model.words;
        if words.is_empty() {
            return match self.claim {
                Some(Claim::Unsatisfiable) => Ok(Answer::Unsatisfiable),
                Some(Claim::Unknown) => Ok(Answer::Unknown),
                Some(_) => Err("there is a verdict but no model: the output is truncated, or the solver was not asked for one (RC2 needs -vv, and Z3 -model)".into()),
                // By the rules of the MaxSAT Evaluation, no `s` line means unknown.
                None if self.cost.is_some() => Ok(Answer::Unknown),
                None => Ok(count.without_verdict()?),
            };
        }
        if self.claim == Some(Claim::Unsatisfiable) {
            return Err("it says UNSATISFIABLE, yet it has a model".into());
        }
        if !self.model.has_literals {
            words.retain(|mark| mark != '\n');
            return output::model_of_bits(&words, self.variables);
        }
        // Z3 leaves out the variables that do not matter, and prints no closing 0.
        if self.is_z3 && !words.ends_with(" 0\n") {
            words.push('0');
        }
        output::model_of_literals(&words, self.variables)
    }
}
