//! Reads conditions, one to a line, by recursive descent.
//!
//! ```text
//! condition = any ("->" any)*                 grouped from the right
//! any       = all ("or" all)*
//! all       = term ("and" term)*
//! term      = "not" term | "(" condition ")" | count | atom
//! count     = ("atmost" | "atleast" | "exactly") "(" NUMBER ("," condition)* ")"
//! atom      = NAME "(" argument ("," argument)* ")"
//! argument  = NUMBER | a name in quotes
//! ```

use itertools::Itertools;

use super::atom::{Argument, Atom, Vocabulary};
use super::expression::Expression;
use super::list::{Builder, Conditions};
use crate::input::suggest;
use crate::{Error, Result, Source};

/// The most text that all the conditions of a job may have together.
const MAX_MIB: usize = 16;

/// Expressions are walked by recursion, which this keeps within any thread's stack.
const MAX_DEPTH: usize = 100;

const COUNTS: [&str; 3] = ["atmost", "atleast", "exactly"];

/// Reads the conditions in all `sources`, for a puzzle of the given `kind`.
pub(crate) fn parse(
    sources: &[Source],
    kind: &str,
    vocabulary: &dyn Vocabulary,
) -> Result<Conditions> {
    if sources.iter().map(|source| source.text().len()).sum::<usize>() > MAX_MIB << 20 {
        return Err(Error::input(format!("the conditions are over the limit of {MAX_MIB} MiB")));
    }
    let mut list = Builder::default();
    for source in sources {
        for line in source.lines().filter(|line| !line.text.starts_with('#')) {
            let list = &mut list;
            Parser { source, kind, vocabulary, list, rest: line.text, depth: 0 }.line()?;
        }
    }
    Ok(list.finish())
}

struct Parser<'a> {
    source: &'a Source,
    kind: &'a str,
    vocabulary: &'a dyn Vocabulary,
    list: &'a mut Builder,
    /// What is left of the line.
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn line(&mut self) -> Result<()> {
        let line = self.rest;
        let expression = self.condition()?;
        if !self.peek().is_empty() {
            return Err(self.unexpected("\"and\", \"or\", \"->\" or the end of the line"));
        }
        self.list.push(&line[..line.len() - self.rest.len()], expression);
        Ok(())
    }

    fn condition(&mut self) -> Result<Expression> {
        let mut terms = self.separated("->", Self::any)?;
        let conclusion = terms.pop();
        let terms = terms.into_iter().map(|premise| !premise).chain(conclusion).collect();
        Ok(joined(terms, Expression::Or))
    }

    fn any(&mut self) -> Result<Expression> {
        Ok(joined(self.separated("or", Self::all)?, Expression::Or))
    }

    fn all(&mut self) -> Result<Expression> {
        Ok(joined(self.separated("and", Self::term)?, Expression::And))
    }

    fn term(&mut self) -> Result<Expression> {
        let token = self.peek();
        if self.depth > MAX_DEPTH {
            let cause = format!("this is nested deeper than the limit of {MAX_DEPTH} levels");
            return Err(self.source.error_at(token, cause));
        }
        self.depth += 1;
        let term = if self.take("not") {
            !self.term()?
        } else if self.take("(") {
            let inner = self.condition()?;
            self.expect(")")?;
            inner
        } else if COUNTS.contains(&token) {
            self.count()?
        } else if token.starts_with(char::is_alphabetic) && !["and", "or"].contains(&token) {
            self.atom()?
        } else {
            let example = self.vocabulary.signatures().first().unwrap_or(&"an atom");
            return Err(self.unexpected(&format!("a condition, such as {example}")));
        };
        self.depth -= 1;
        Ok(term)
    }

    fn count(&mut self) -> Result<Expression> {
        let word = self.next();
        self.expect("(")?;
        let number = self.number("how many, as a whole number from 0")?;
        let terms = if self.take(",") { self.separated(",", Self::condition)? } else { Vec::new() };
        self.expect(")")?;
        let least = if word == "atmost" { 0 } else { number };
        let most = if word == "atleast" { usize::MAX } else { number };
        Ok(Expression::Count { least, most, terms })
    }

    fn atom(&mut self) -> Result<Expression> {
        let (word, signatures) = (self.next(), self.vocabulary.signatures());
        let forms = || signatures.iter().filter(|signature| name_of(signature) == word);
        let name = name_of(forms().next().ok_or_else(|| self.unknown(word))?);
        self.expect("(")?;
        let arguments = self.separated(",", Self::argument)?;
        self.expect(")")?;
        if !forms().any(|form| form.split(',').count() == arguments.len()) {
            let forms = forms().join(" or ");
            let cause = format!("wrong number of arguments; write {forms}");
            return Err(self.source.error_at(word, cause));
        }
        let mut numbers = Vec::new();
        for (token, argument) in arguments {
            let number = self.vocabulary.resolve(name, &numbers, &argument);
            numbers.push(number.map_err(|error| self.source.locate(token, error))?);
        }
        Ok(self.list.atom(Atom { name, numbers }))
    }

    fn argument(&mut self) -> Result<(&'a str, Argument)> {
        let token = self.peek();
        if !token.starts_with(['"', '\'']) {
            let number = self.number("a whole number from 0, or a name in quotes")?;
            return Ok((token, Argument::Number(number)));
        }
        let name = match self.next().strip_prefix('\'') {
            Some(rest) => rest.strip_suffix('\'').map(str::to_owned),
            None => serde_json::from_str(token).ok(),
        };
        let fault =
            || self.source.error_at(token, "this name has no closing quote, or a bad escape");
        Ok((token, Argument::Name(name.ok_or_else(fault)?)))
    }

    fn number(&mut self, expected: &str) -> Result<usize> {
        let token = self.peek();
        if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(self.unexpected(expected));
        }
        // With 32 bits, no sum or product of two arguments overflows.
        let number = self.next().parse::<u32>().map(|number| number as usize);
        number.map_err(|_| self.source.error_at(token, format!("this is over {}", u32::MAX)))
    }

    /// One or more items with `separator` between them.
    fn separated<T>(
        &mut self,
        separator: &str,
        item: fn(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.take(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// The next word, quoted name or sign. It is empty at a comment and at the end of the line.
    fn peek(&self) -> &'a str {
        let rest = self.rest.trim_start();
        let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let length = match rest.chars().next() {
            None | Some('#') => 0,
            Some('"' | '\'') => quoted_length(rest),
            Some('-') if rest.starts_with("->") => 2,
            Some(first) if is_in_word(first) => {
                rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len())
            }
            Some(sign) => sign.len_utf8(),
        };
        &rest[..length]
    }

    fn next(&mut self) -> &'a str {
        let token = self.peek();
        self.rest = &self.rest.trim_start()[token.len()..];
        token
    }

    fn take(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        if is_next {
            self.next();
        }
        is_next
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.take(token) { Ok(()) } else { Err(self.unexpected(&format!("\"{token}\""))) }
    }

    fn unexpected(&self, expected: &str) -> Error {
        let token = self.peek();
        let meant = match token.to_lowercase().as_str() {
            "!" | "~" | "¬" => Some("not"),
            "&" | "∧" | "and" | "adn" => Some("and"),
            "|" | "∨" | "or" => Some("or"),
            "=" | "→" | "implies" => Some("->"),
            _ => None,
        };
        let help =
            meant.filter(|&meant| meant != token).map(|it| format!("; did you mean \"{it}\"?"));
        let found = if token.is_empty() { ", but the line ends" } else { "" };
        let cause = format!("expected {expected}{found}{}", help.unwrap_or_default());
        self.source.error_at(token, cause)
    }

    fn unknown(&self, word: &'a str) -> Error {
        let signatures = self.vocabulary.signatures();
        let names = signatures.iter().map(|signature| name_of(signature));
        let mut help = suggest(word, &names.chain(COUNTS).chain(["not"]).collect_vec());
        if !help.ends_with('?') {
            help = format!("it has {}", signatures.join(", "));
        }
        let (kind, shown) = (self.kind, &word[..word.floor_char_boundary(40)]);
        self.source.error_at(word, format!("the {kind} puzzle has no atom \"{shown}\"; {help}"))
    }
}

fn name_of(signature: &'static str) -> &'static str {
    signature.split_once('(').map_or(signature, |(name, _)| name)
}

fn joined(terms: Vec<Expression>, join: fn(Vec<Expression>) -> Expression) -> Expression {
    match <[Expression; 1]>::try_from(terms) {
        Ok([only]) => only,
        Err(terms) => join(terms),
    }
}

/// The length of the quoted name that `text` starts with. Only double quotes know escapes.
fn quoted_length(text: &str) -> usize {
    let (bytes, mut index) = (text.as_bytes(), 1);
    while index < bytes.len() && bytes[index] != bytes[0] {
        index += if bytes[0] == b'"' && bytes[index] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(index + 1)
}
