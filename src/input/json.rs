//! JSON as people write it: with comments, trailing commas, single quotes and bare keys.

use std::borrow::Cow;
use std::fmt::Display;

use jsonc_parser::errors::ParseErrorKind as Fault;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::Source;

use super::node::{Node, Type, Values};
use crate::{Error, Result};

const MAX_DEPTH: usize = 512;
const TOKENS: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: true,
    allow_unary_plus_numbers: true,
    allow_hexadecimal_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// The `{` or `[` that the text opens with after any comments, if it opens as JSON does.
pub(crate) fn opening_bracket(source: &Source) -> Option<char> {
    if !source.text().trim_start().starts_with(['{', '[', '/']) {
        return None;
    }
    match Parser::new(source).ok()?.token().ok()?? {
        Token::OpenBrace => Some('{'),
        Token::OpenBracket => Some('['),
        _ => None,
    }
}

pub(crate) fn is_json(source: &Source) -> bool {
    opening_bracket(source).is_some()
}

/// A file of JSON.
pub struct Json<'a>(Values<'a>);

impl<'a> Json<'a> {
    /// Reads the file, or points at the first fault in its syntax.
    pub fn parse(source: &'a Source) -> Result<Self> {
        let mut parser = Parser::new(source)?;
        let first =
            parser.token()?.ok_or_else(|| source.error_at(source.end(), "expected JSON"))?;
        parser.value(first, 0)?;
        match parser.token()? {
            Some(_) => Err(parser.fault_here(Fault::MultipleRootJsonValues)),
            None => Ok(Self(parser.values)),
        }
    }

    /// The value that the whole file is.
    pub fn root(&self) -> Node<'_> {
        self.0.node(0)
    }
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    values: Values<'a>,
}

impl<'a> Parser<'a> {
    fn new(source: &'a Source) -> Result<Self> {
        Ok(Self { scanner: Scanner::new(source.text(), &TOKENS), values: Values::new(source)? })
    }

    fn fault(&self, offset: usize, fault: impl Display) -> Error {
        let source = self.values.source;
        let place = source.text().get(offset..).unwrap_or(source.end());
        source.error_at(place, format_args!("not valid JSON: {fault}"))
    }

    fn fault_here(&self, fault: Fault) -> Error {
        self.fault(self.scanner.token_start(), fault)
    }

    fn token(&mut self) -> Result<Option<Token<'a>>> {
        loop {
            match self.scanner.scan() {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {}
                Ok(token) => return Ok(token),
                Err(error) => return Err(self.fault(error.range().start, error.kind())),
            }
        }
    }

    /// The next token inside the list or object `parent`.
    fn token_in(&mut self, parent: usize) -> Result<Token<'a>> {
        self.token()?.ok_or_else(|| {
            let parent = self.values.node(parent);
            let fault =
                if parent.is_list() { Fault::UnterminatedArray } else { Fault::UnterminatedObject };
            parent.error(format_args!("not valid JSON: {fault}"))
        })
    }

    /// Adds the value or the key that the token just read begins.
    fn push(&mut self, token: Token) -> usize {
        let of_type = match token {
            Token::OpenBrace => Type::Object,
            Token::OpenBracket => Type::List,
            Token::String(_) => Type::String,
            Token::Number(_) => Type::Number,
            Token::Boolean(_) => Type::Boolean,
            _ => Type::Null,
        };
        let index = self.values.push(of_type, self.scanner.token_start(), self.scanner.token_end());
        if let Token::String(Cow::Owned(string)) = token {
            self.values.contents.insert(index, string);
        }
        index
    }

    fn value(&mut self, first: Token, depth: usize) -> Result<()> {
        match first {
            Token::OpenBrace | Token::OpenBracket => self.container(first, depth + 1),
            Token::CloseBrace => Err(self.fault_here(Fault::UnexpectedCloseBrace)),
            Token::CloseBracket => Err(self.fault_here(Fault::UnexpectedCloseBracket)),
            Token::Comma => Err(self.fault_here(Fault::UnexpectedComma)),
            Token::Colon => Err(self.fault_here(Fault::UnexpectedColon)),
            Token::Word(_) => Err(self.fault_here(Fault::UnexpectedWord)),
            scalar => {
                self.push(scalar);
                Ok(())
            }
        }
    }

    /// A comma may trail, but none may be missing: `[1 2]` may be 1 and 2, or a mistyped 12.
    fn container(&mut self, opening: Token, depth: usize) -> Result<()> {
        let is_object = matches!(opening, Token::OpenBrace);
        let index = self.push(opening);
        if depth > MAX_DEPTH {
            let cause =
                format!("lists and objects are nested deeper than the limit of {MAX_DEPTH}");
            return Err(self
                .values
                .source
                .locate(self.values.node(index).text(), Error::limit(cause)));
        }
        let mut lacks_comma_at = None;
        loop {
            match (self.token_in(index)?, lacks_comma_at.take()) {
                (Token::CloseBrace, _) if is_object => break,
                (Token::CloseBracket, _) if !is_object => break,
                (Token::Comma, Some(_)) => continue,
                (stray @ (Token::CloseBrace | Token::CloseBracket), _) => {
                    self.value(stray, depth)?
                }
                (_, Some(offset)) => return Err(self.fault(offset, Fault::ExpectedComma)),
                (key, None) if is_object => self.property(key, index, depth)?,
                (first, None) => self.value(first, depth)?,
            }
            lacks_comma_at = Some(self.scanner.token_end());
        }
        self.values.close(index, self.scanner.token_end());
        Ok(())
    }

    /// A key needs no quotes.
    fn property(&mut self, key: Token, object: usize, depth: usize) -> Result<()> {
        if !matches!(
            key,
            Token::String(_) | Token::Word(_) | Token::Number(_) | Token::Boolean(_) | Token::Null
        ) {
            return Err(self.fault_here(Fault::UnexpectedTokenInObject));
        }
        self.push(key);
        if self.token_in(object)? != Token::Colon {
            return Err(self.fault_here(Fault::ExpectedColonAfterObjectKey));
        }
        let first = self.token_in(object)?;
        self.value(first, depth)
    }
}

#[cfg(test)]
mod tests {
    use super::{Json, Source};

    fn strictly(text: &str) -> Result<String, (usize, String)> {
        let source = Source::new("test", text);
        let json = Json::parse(&source);
        let json =
            json.map_err(|error| (error.location().unwrap().column, error.message().to_owned()))?;
        Ok(serde_json::to_string(&json.root()).unwrap())
    }

    #[test]
    fn lenient_text_has_the_value_of_strict_text() {
        let lenient =
            r#"/* a */ {n: [[], {}, [+1, 2.0, 2.5,],], 'a\tb': "\u00e9", null: true,} // b"#;
        assert_eq!(strictly(lenient).unwrap(), r#"{"n":[[],{},[1,2,2.5]],"a\tb":"é","null":true}"#);
    }

    #[test]
    fn a_fault_is_named_at_its_place() {
        for (text, column, fault) in [
            ("[1 2]", 3, "Expected comma"),
            ("[1,,2]", 4, "Unexpected comma"),
            ("[1}", 3, "Unexpected close brace"),
            ("[0, [1, 2", 5, "Unterminated array"),
            ("{\"a\" 1}", 6, "Expected colon"),
            ("{\"a\": }", 7, "Unexpected close brace"),
            ("{[]: 1}", 2, "Unexpected token in object"),
            ("[none]", 2, "Unexpected token"),
            ("[] []", 4, "more than one"),
        ] {
            let (found, message) = strictly(text).unwrap_err();
            assert!(found == column && message.contains(fault), "{text}: {found}, {message}");
        }
    }
}
