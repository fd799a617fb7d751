//! Python read as data: literals, names that were assigned earlier, and the few calls that a
//! puzzle allows. Nothing is run.
//!
//! Nothing changes a value once it is made, so a list refers to its items and never copies them.
//! A few lines of `a = [a, a]` still describe a huge or deep value, so both are limited.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Source;
use super::node::{Node, Type, Values};
use crate::{Error, Result};

const MAX_DEPTH: usize = 64;
const MAX_SIZE: usize = 20_000_000;
/// How many values repeats and calls may make, beyond one for each byte of the file.
const MAX_COPIES: usize = 1 << 20;

/// What a file may use besides integers, strings, `None`, lists, tuples, dicts and earlier names.
///
/// A call may have a module before its name, as in `utils.Exit(0, 1)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Syntax {
    /// A call with this name and so many arguments, which is read as the list of them.
    NamedTuple(&'static str, usize),
    /// A call such as `deque(x)`, which is read as `x`.
    Wrapper(&'static str),
    /// `dict(x)`, of a dict or a list of pairs.
    Dict,
    /// A call on a list of pairs, which is read as a dict that has each pair both ways round.
    SymmetricDict(&'static str),
    /// A list times a number, such as `[None] * 12`.
    Repeat,
}

impl Syntax {
    /// What people use to write tables of numbers.
    pub const ARRAYS: [Self; 4] = [
        Self::Wrapper("np.array"),
        Self::Wrapper("numpy.array"),
        Self::Wrapper("deque"),
        Self::Repeat,
    ];

    fn name(self) -> Option<&'static str> {
        match self {
            Self::NamedTuple(name, _) | Self::Wrapper(name) | Self::SymmetricDict(name) => {
                Some(name)
            }
            Self::Dict => Some("dict"),
            Self::Repeat => None,
        }
    }
}

/// The data in a file of Python. Imports, docstrings and comments are skipped, and any other code
/// is refused at its place.
pub struct Python<'a> {
    values: Values<'a>,
    /// The name and the index of each value that the file defines.
    defined: Vec<(&'a str, usize)>,
}

impl<'a> Python<'a> {
    /// Reads a file of functions that have these `names`. Each has assignments and one `return`.
    pub fn functions(source: &'a Source, names: &[&str], allowed: &'a [Syntax]) -> Result<Self> {
        let mut parser = Parser::new(source, allowed)?;
        let mut defined: Vec<(&str, usize)> = Vec::new();
        while !parser.token.is_empty() {
            if parser.skip_import_or_docstring()? {
                parser.end_line()?;
            } else if parser.token == "def" {
                let (name, value) = parser.function(names)?;
                if defined.iter().any(|(earlier, _)| *earlier == name) {
                    return Err(source.error_at(name, format_args!("{name} is defined twice")));
                }
                defined.push((name, value));
            } else {
                return Err(parser.expected("an import, a docstring or a function"));
            }
        }
        Ok(Self { values: parser.values, defined })
    }

    /// Reads a file of assignments and bare values.
    pub fn assignments(source: &'a Source, allowed: &'a [Syntax]) -> Result<Self> {
        let mut parser = Parser::new(source, allowed)?;
        let mut defined = Vec::new();
        while !parser.token.is_empty() {
            if parser.skip_import_or_docstring()? {
                // It defines nothing.
            } else if !is_name(parser.token) || parser.call_named(parser.token).is_some() {
                defined.push(("", parser.bare_tuple()?));
            } else {
                let (name, is_new) = (parser.token, !parser.names.contains_key(parser.token));
                defined.push((name, parser.assignment("an assignment")?));
                if !is_new {
                    return Err(source.error_at(name, format_args!("{name:.40} is assigned twice")));
                }
            }
            if !parser.accept(";")? || parser.at_line_end() {
                parser.end_line()?;
            }
        }
        defined.retain(|(name, _)| !parser.used.contains(name));
        Ok(Self { values: parser.values, defined })
    }

    /// Whether some line starts a list of lists, by itself or as the value of a name.
    pub(crate) fn has_nested_lists(source: &Source) -> bool {
        source.sample().filter(|line| line.contains('[') || line.contains('(')).any(|line| {
            let code = line.split('#').next().unwrap_or_default();
            let value = code.split_once('=').map_or(code, |(_, value)| value).trim();
            let mut calls = Syntax::ARRAYS.iter().filter_map(|syntax| syntax.name());
            let value = calls.find_map(|name| value.strip_prefix(name)).unwrap_or(value);
            let inside = value.strip_prefix(['[', '(']).map(str::trim_start);
            inside.is_some_and(|inside| inside.is_empty() || inside.starts_with(['[', '(']))
        })
    }

    /// The values that are no part of a later one, in order. A bare value has an empty name.
    pub fn values(&self) -> impl Iterator<Item = (&'a str, Node<'_>)> {
        self.defined.iter().map(|&(name, index)| (name, self.values.node(index)))
    }

    /// What a function returns, or an error if the file lacks it.
    pub fn returned(&self, function: &str) -> Result<Node<'_>> {
        let source = self.values.source;
        let missing =
            || source.error_at(source.end(), format!("the file does not define {function}()"));
        self.values()
            .find(|(name, _)| *name == function)
            .map(|(_, value)| value)
            .ok_or_else(missing)
    }
}

fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_') && quote(token).is_none()
}

/// The length of the prefix, and the quotes, if `text` starts with a string.
fn quote(text: &str) -> Option<(usize, &'static str)> {
    let prefix = usize::from(text.starts_with(['r', 'u', 'R', 'U']));
    let quote =
        ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| text[prefix..].starts_with(quote));
    Some((prefix, quote?))
}

/// The length of the token that `text` starts with, unless it is a string that never ends.
fn token_length(text: &str) -> Option<usize> {
    let Some((prefix, quote)) = quote(text) else {
        let is_in_word = |mark: char| mark.is_alphanumeric() || mark == '_' || mark == '.';
        let word = text.len() - text.trim_start_matches(is_in_word).len();
        return Some(word.max(text.ceil_char_boundary(1)));
    };
    let mut marks = text.char_indices().skip(prefix + quote.len());
    while let Some((offset, mark)) = marks.next() {
        if text[offset..].starts_with(quote) {
            return Some(offset + quote.len());
        } else if mark == '\\' {
            marks.next();
        } else if mark == '\n' && quote.len() == 1 {
            break;
        }
    }
    None
}

/// Reads one token ahead. Each method that reads a value gives its index in `values`.
struct Parser<'a> {
    source: &'a Source,
    allowed: &'a [Syntax],
    /// The next word, string or mark. It is `\n` after a statement, and empty after the last.
    token: &'a str,
    /// The offset at which the token before it ends.
    end: usize,
    open_brackets: usize,
    values: Values<'a>,
    /// The size and the depth of each list and dict, with all that it refers to written out.
    extents: FxHashMap<usize, (usize, usize)>,
    copies: usize,
    names: FxHashMap<&'a str, usize>,
    used: FxHashSet<&'a str>,
}

impl<'a> Parser<'a> {
    fn new(source: &'a Source, allowed: &'a [Syntax]) -> Result<Self> {
        let mut parser = Self {
            source,
            allowed,
            token: &source.text()[..0],
            end: 0,
            open_brackets: 0,
            values: Values::new(source)?,
            extents: FxHashMap::default(),
            copies: 0,
            names: FxHashMap::default(),
            used: FxHashSet::default(),
        };
        parser.advance()?;
        Ok(parser)
    }

    /// Gives the next token and reads the one after it.
    fn advance(&mut self) -> Result<&'a str> {
        match self.token {
            "(" | "[" | "{" => self.open_brackets += 1,
            ")" | "]" | "}" => self.open_brackets = self.open_brackets.saturating_sub(1),
            _ => {}
        }
        self.end = self.source.offset(self.token) + self.token.len();
        let skips_newlines = self.open_brackets > 0 || self.at_line_end() || self.token == "=";
        let is_space = |mark: char| mark.is_whitespace() && (mark != '\n' || skips_newlines);
        let mut rest = self.source.text()[self.end..].trim_start_matches(is_space);
        while rest.starts_with('#') || rest.starts_with("\\\n") {
            let after_comment = || rest.trim_start_matches(|mark| mark != '\n');
            rest = rest
                .strip_prefix("\\\n")
                .unwrap_or_else(after_comment)
                .trim_start_matches(is_space);
        }
        let length = token_length(rest)
            .ok_or_else(|| self.source.error_at(rest, "this string never ends"))?;
        Ok(std::mem::replace(&mut self.token, &rest[..length]))
    }

    fn expected(&self, what: &str) -> Error {
        let place = if self.token.is_empty() { self.source.end() } else { self.token };
        let advice = "Python is read as data and never run, so keep only the puzzle's data";
        self.source.error_at(place, format_args!("expected {what}; {advice}"))
    }

    fn over_limit(&self, place: &str, cause: String) -> Error {
        self.source.locate(place, Error::limit(cause))
    }

    fn accept(&mut self, token: &str) -> Result<bool> {
        Ok(self.token == token && self.advance()? == token)
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.accept(token)? { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    fn at_line_end(&self) -> bool {
        matches!(self.token, "\n" | "")
    }

    fn end_line(&mut self) -> Result<()> {
        if !self.at_line_end() {
            return Err(self.expected("the end of the line"));
        }
        self.advance().map(drop)
    }

    /// The column of the next token, with a tab stop at every eighth.
    fn indentation(&self) -> usize {
        let before = &self.source.text()[..self.source.offset(self.token)];
        let margin = before.rsplit('\n').next().unwrap_or_default();
        margin
            .chars()
            .fold(0, |width, mark| if mark == '\t' { width / 8 * 8 + 8 } else { width + 1 })
    }

    fn skip_import_or_docstring(&mut self) -> Result<bool> {
        if quote(self.token).is_some() {
            self.advance()?;
        } else if matches!(self.token, "import" | "from") {
            while !self.at_line_end() && self.token != ";" {
                self.advance()?;
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn function(&mut self, known: &[&str]) -> Result<(&'a str, usize)> {
        let margin = self.indentation();
        self.expect("def")?;
        let name = self.advance()?;
        if !known.contains(&name) {
            let cause =
                format!("unknown function {name:.40}; expected one of {}", known.join(", "));
            return Err(self.source.error_at(name, cause));
        }
        for mark in ["(", ")", ":"] {
            self.expect(mark)?;
        }
        self.accept("\n")?;
        self.names.clear();
        while !self.token.is_empty() && self.indentation() > margin {
            if self.accept("return")? {
                let value = self.bare_tuple()?;
                self.end_line()?;
                return Ok((name, value));
            } else if !self.skip_import_or_docstring()? {
                self.assignment("an assignment or `return`")?;
            }
            self.end_line()?;
        }
        Err(self.source.error_at(name, format_args!("{name}() returns nothing")))
    }

    /// `name = value`, perhaps with a type after the name.
    fn assignment(&mut self, expected: &str) -> Result<usize> {
        let name = self.advance()?;
        if self.accept(":")? {
            while self.token != "=" && !self.at_line_end() {
                self.advance()?;
            }
        }
        if !is_name(name) || self.call_named(name).is_some() || !self.accept("=")? {
            self.token = name;
            return Err(self.expected(expected));
        }
        let value = self.bare_tuple()?;
        self.names.insert(name, value);
        Ok(value)
    }

    /// A value, or a tuple without its parentheses.
    fn bare_tuple(&mut self) -> Result<usize> {
        let start = self.token;
        let mut items = vec![self.value(0)?];
        if self.token != "," {
            return Ok(items[0]);
        }
        while self.accept(",")? && !self.at_line_end() {
            items.push(self.value(0)?);
        }
        self.container(Type::List, start, &items)
    }

    /// An operand, which is repeated if `* N` follows it.
    fn value(&mut self, depth: usize) -> Result<usize> {
        let start = self.token;
        let value = self.operand(depth)?;
        if !self.allowed.contains(&Syntax::Repeat) || !self.accept("*")? {
            return Ok(value);
        }
        let factor = self.operand(depth)?;
        let times = self.values.node(factor).integer("the number of repeats", 0..=i64::MAX)?;
        let items = self
            .values
            .node(value)
            .entries("what is repeated")?
            .map(|item| item.index)
            .collect_vec();
        self.count_copies(self.extent(value).0.saturating_mul(times), start)?;
        self.container(Type::List, start, &items.repeat(times))
    }

    fn operand(&mut self, depth: usize) -> Result<usize> {
        let start = self.token;
        self.limit_depth(depth, start)?;
        let is_word =
            start.starts_with(|first: char| first.is_alphanumeric() || "_\"'".contains(first));
        if !is_word && !matches!(start, "[" | "(" | "{" | "+" | "-") {
            return Err(self.expected("a value"));
        }
        match self.advance()? {
            "(" | "[" | "{" => {
                let (items, has_comma) = self.items(start, depth + 1)?;
                match (start, &items[..]) {
                    ("(", &[grouped]) if !has_comma => Ok(grouped),
                    ("{", _) => self.container(Type::Object, start, &items),
                    _ => self.container(Type::List, start, &items),
                }
            }
            "+" | "-" => self.signed(start, depth + 1),
            "None" => Ok(self.scalar(Type::Null, start, None)),
            _ if is_name(start) && self.token == "(" => self.call(start, depth + 1),
            _ if is_name(start) => {
                self.used.insert(start);
                let unknown = || {
                    self.source.error_at(start, format!("the name {start:.40} has no value here"))
                };
                self.names.get(start).copied().ok_or_else(unknown)
            }
            _ => self.literal(start),
        }
    }

    fn literal(&mut self, token: &str) -> Result<usize> {
        if let Some((prefix, quote)) = quote(token) {
            let content = &token[prefix + quote.len()..token.len() - quote.len()];
            return Ok(self.scalar(Type::String, token, Some(content.to_owned())));
        }
        // Python 2 reads 010 as eight, and Python 3 refuses it.
        let is_octal = token.starts_with('0') && token.trim_start_matches('0').len() > 1;
        if is_octal || !token.bytes().all(|digit| digit.is_ascii_digit()) {
            return Err(self.source.error_at(token, "expected a plain decimal integer"));
        }
        Ok(self.scalar(Type::Number, token, None))
    }

    fn signed(&mut self, sign: &str, depth: usize) -> Result<usize> {
        let operand = self.operand(depth)?;
        let operand = self.values.node(operand);
        let numeral = operand.numeral().filter(|_| operand.of_type() == Type::Number);
        let numeral =
            numeral.ok_or_else(|| operand.error("what follows a sign must be an integer"))?;
        let content = match (sign, numeral.strip_prefix('-')) {
            ("+", _) => numeral.to_owned(),
            (_, Some(positive)) => positive.to_owned(),
            (_, None) => format!("-{numeral}"),
        };
        Ok(self.scalar(Type::Number, sign, Some(content)))
    }

    /// What stands between `opening` and its partner, and whether a comma ends it. A dict gives
    /// its keys and values in turn.
    fn items(&mut self, opening: &str, depth: usize) -> Result<(Vec<usize>, bool)> {
        let closing = match opening {
            "(" => ")",
            "[" => "]",
            _ => "}",
        };
        let (mut items, mut has_comma) = (Vec::new(), true);
        while !self.accept(closing)? {
            if !has_comma {
                return Err(self.expected(&format!("`,` or `{closing}`")));
            }
            items.push(self.value(depth)?);
            if opening == "{" {
                self.expect(":")?;
                items.push(self.value(depth)?);
            }
            has_comma = self.accept(",")?;
        }
        Ok((items, has_comma))
    }

    fn call_named(&self, called: &str) -> Option<Syntax> {
        self.allowed.iter().copied().find(|syntax| {
            let module = syntax.name().and_then(|name| called.strip_suffix(name));
            module.is_some_and(|module| module.is_empty() || module.ends_with('.'))
        })
    }

    fn call(&mut self, name: &str, depth: usize) -> Result<usize> {
        let Some(syntax) = self.call_named(name) else {
            let names = self.allowed.iter().filter_map(|syntax| syntax.name()).join(", ");
            return Err(self
                .source
                .error_at(name, format_args!("the only calls allowed are: {names}")));
        };
        self.expect("(")?;
        let (arguments, _) = self.items("(", depth)?;
        let wanted = if let Syntax::NamedTuple(_, fields) = syntax { fields } else { 1 };
        if arguments.len() != wanted {
            let cause = format!(
                "the number of arguments of {name} must be {wanted}, not {}",
                arguments.len()
            );
            return Err(self.source.error_at(name, cause));
        }
        match syntax {
            Syntax::NamedTuple(..) => self.container(Type::List, name, &arguments),
            Syntax::Dict if self.values.node(arguments[0]).is_object() => Ok(arguments[0]),
            Syntax::Dict | Syntax::SymmetricDict(_) => {
                let mut items = Vec::new();
                for pair in self.values.node(arguments[0]).entries("a list of pairs")? {
                    let [key, value] = pair.tuple("a pair")?.map(|node| node.index);
                    items.extend([key, value]);
                    if syntax != Syntax::Dict {
                        items.extend([value, key]);
                    }
                }
                self.count_copies(items.len(), name)?;
                self.container(Type::Object, name, &items)
            }
            _ => Ok(arguments[0]),
        }
    }

    /// Adds a value that runs from `start` to the token just read.
    fn scalar(&mut self, of_type: Type, start: &str, content: Option<String>) -> usize {
        let index = self.values.push(of_type, self.source.offset(start), self.end);
        self.values.contents.extend(content.map(|content| (index, content)));
        index
    }

    fn container(&mut self, of_type: Type, start: &str, items: &[usize]) -> Result<usize> {
        let index = self.scalar(of_type, start, None);
        let (mut size, mut depth) = (1_usize, 1);
        for &item in items {
            self.values.push(Type::Reference, item, item);
            let (item_size, item_depth) = self.extent(item);
            (size, depth) = (size.saturating_add(item_size), depth.max(item_depth + 1));
        }
        self.values.close(index, self.end);
        self.extents.insert(index, (size, depth));
        if size > MAX_SIZE {
            return Err(self.over_limit(
                start,
                format!("written out, this value is over the limit of {MAX_SIZE} items"),
            ));
        }
        self.limit_depth(depth, start).map(|()| index)
    }

    fn extent(&self, value: usize) -> (usize, usize) {
        self.extents.get(&value).copied().unwrap_or((1, 0))
    }

    fn limit_depth(&self, depth: usize, place: &str) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(self.over_limit(
                place,
                format!("values are nested deeper than the limit of {MAX_DEPTH}"),
            ));
        }
        Ok(())
    }

    fn count_copies(&mut self, values: usize, place: &str) -> Result<()> {
        self.copies = self.copies.saturating_add(values);
        if self.copies > MAX_COPIES + self.source.text().len() {
            return Err(self.over_limit(
                place,
                format!("repeats and calls are over the limit of {MAX_COPIES} values"),
            ));
        }
        Ok(())
    }
}
