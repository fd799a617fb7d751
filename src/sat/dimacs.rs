//! DIMACS files whose header carries all that is needed to decode a model.
//!
//! Decoding reads nothing but the header, so it is a stored format: whatever one release writes,
//! every later one must read.
//!
//! The `c map` lines say which variable stands for which fact, in runs. `c map at 3 5 : 17+3@1001 22`
//! says that `at(3, 5, 17)` to `at(3, 5, 19)` are the variables 1001 to 1003, and that
//! `at(3, 5, 22)` is the next one, 1004.

use serde::{Deserialize, Serialize};
use std::io::{self, BufRead, Read, Write};

use itertools::Itertools;

use super::facts::{Prefix, Run, SolutionMap};
use super::lit::{Lit, MAX_VARIABLES};
use crate::input::text_stream;
use crate::{AtMostOne, Cost, Error, Result, Rules};

const FORMAT: u32 = 1;
/// How much of a line is read before the file has shown itself to be ours.
const MAX_FOREIGN_LINE_BYTES: u64 = 1 << 16;
const MAX_HEADER_BYTES: u64 = 2 << 30;
/// Comment lines stay this short, because some tools misread long ones.
const LINE_WIDTH: usize = 80;

/// The unit clauses that stand for an empty one, which the proof checkers mishandle: `rate` panics
/// on it, and drat-trim verifies the proof but exits 1.
pub(crate) const CONTRADICTION: [Lit; 2] = [Lit::from_dimacs(1), Lit::from_dimacs(-1)];

/// Appends a clause's line.
pub(crate) fn push_clause(line: &mut Vec<u8>, clause: &[Lit]) {
    let mut digits = itoa::Buffer::new();
    for lit in clause {
        line.extend_from_slice(digits.format(lit.dimacs()).as_bytes());
        line.push(b' ');
    }
    line.extend_from_slice(b"0\n");
}

/// Writes soft clauses of one literal each, with their weights.
pub(crate) fn write_soft_clauses(out: &mut dyn Write, soft: &[(Lit, Cost)]) -> io::Result<()> {
    soft.iter().try_for_each(|(lit, weight)| writeln!(out, "{weight} {} 0", lit.dimacs()))
}

/// Writes `words` on as many lines as it takes, each of which starts with `opening`.
fn write_wrapped(
    out: &mut dyn Write,
    opening: &str,
    words: impl IntoIterator<Item = impl AsRef<str>>,
) -> io::Result<()> {
    let mut line = opening.to_owned();
    for word in words {
        let word = word.as_ref();
        if line.len() > opening.len() && line.len() + 1 + word.len() > LINE_WIDTH {
            writeln!(out, "{line}")?;
            line.truncate(opening.len());
        }
        line.push(' ');
        line.push_str(word);
    }
    writeln!(out, "{line}")
}

/// How to list the variables that a model counter is to count on. Tools refuse a file with both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Projection {
    /// `c p show`, for model counters. It follows the `p cnf` line, as DPMC requires.
    Show,
    /// `c ind`, for older CryptoMiniSat.
    Ind,
}

/// Writes the variables of `choices` on one line, however long, because counters refuse a second.
fn write_projection(out: &mut dyn Write, opening: &str, choices: &[Vec<Lit>]) -> io::Result<()> {
    write!(out, "{opening}")?;
    let lits = choices.iter().flatten().filter(|lit| !lit.is_constant());
    for variable in lits.map(|lit| lit.variable()).sorted().dedup() {
        write!(out, " {variable}")?;
    }
    writeln!(out, " 0")
}

/// Everything up to the line with the counts of variables and clauses.
#[derive(Debug, Default)]
pub(crate) struct Header {
    pub puzzle: String,
    pub rules: Rules,
    pub encoding: String,
    pub at_most_one: Option<AtMostOne>,
    pub bound: Option<Cost>,
    /// How many solutions a twin blocks, in decimal.
    pub blocked: Option<String>,
    pub text: String,
    /// One to a line.
    pub conditions: String,
    pub map: SolutionMap,
    /// Whether it heads a WCNF.
    pub weighted: bool,
    /// The weight that marks a hard clause, if it heads a WCNF in the format from before 2022.
    pub hard_weight: Option<Cost>,
    pub variables: u64,
    pub clauses: u64,
}

/// Writes prose for people as comments that a reader of the header skips.
fn write_notes(out: &mut dyn Write, notes: &[String]) -> io::Result<()> {
    notes.iter().try_for_each(|note| write_wrapped(out, "c #", note.split_whitespace()))
}

/// Writes `text` as JSON strings that fit a line each.
fn write_text(out: &mut dyn Write, key: &str, text: &str) -> io::Result<()> {
    let room = LINE_WIDTH - r#"c  """#.len() - key.len();
    let (mut start, mut width) = (0, 0);
    let mut write = |piece: &str| writeln!(out, "c {key} {}", serde_json::Value::from(piece));
    for (offset, character) in text.char_indices() {
        let needs = match character {
            '"' | '\\' | '\n' => 2,
            _ if character.is_control() => 6,
            _ => character.len_utf8(),
        };
        if width + needs > room || text[start..offset].ends_with('\n') {
            write(&text[start..offset])?;
            (start, width) = (offset, 0);
        }
        width += needs;
    }
    write(&text[start..])
}

impl Header {
    /// Writes all that comes before the clauses. Sat4j refuses comments after the `p cnf` line, so
    /// only the line for model counters stands there.
    pub(crate) fn write(
        &mut self,
        out: &mut dyn Write,
        notes: &[String],
        projection: Option<(Projection, &[Vec<Lit>])>,
    ) -> io::Result<()> {
        writeln!(out, "c puzzlesat format {FORMAT}")?;
        writeln!(out, "c version {}", env!("CARGO_PKG_VERSION"))?;
        writeln!(out, "c kind {}", self.puzzle)?;
        for (name, value) in self.rules.texts() {
            writeln!(out, "c rule {name} {value}")?;
        }
        writeln!(out, "c encoding {}", self.encoding)?;
        if let Some(name) = self.at_most_one {
            writeln!(out, "c at_most_one {name}")?;
        }
        if let Some(bound) = self.bound {
            writeln!(out, "c bound {bound}")?;
        }
        if let Some(blocked) = &self.blocked {
            let pieces = blocked.as_bytes().chunks(LINE_WIDTH - 20).map(String::from_utf8_lossy);
            write_wrapped(out, "c blocked", pieces)?;
        }
        write_notes(out, notes)?;
        write_text(out, "text", &self.text)?;
        if !self.conditions.is_empty() {
            write_text(out, "where", &self.conditions)?;
        }
        write_map(out, &mut self.map)?;
        match projection {
            Some((Projection::Show, choices)) => {
                writeln!(out, "c t pmc")?;
                self.write_counts(out)?;
                write_projection(out, "c p show", choices)
            }
            Some((Projection::Ind, choices)) => {
                write_projection(out, "c ind", choices)?;
                self.write_counts(out)
            }
            None => self.write_counts(out),
        }
    }

    fn write_counts(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { variables, clauses, .. } = self;
        match self.hard_weight {
            Some(weight) => writeln!(out, "p wcnf {variables} {clauses} {weight}"),
            // A WCNF has had no `p` line since 2022.
            None if self.weighted => writeln!(out, "c wcnf {variables} {clauses}"),
            None => writeln!(out, "p cnf {variables} {clauses}"),
        }
    }

    /// What the line of each hard clause starts with.
    pub(crate) fn clause_prefix(&self) -> String {
        match self.hard_weight {
            Some(weight) => format!("{weight} "),
            None if self.weighted => "h ".into(),
            None => String::new(),
        }
    }

    /// Reads the header of the file `name` and stops.
    pub(crate) fn read(name: &str, file: impl BufRead) -> Result<Self> {
        let failed = |cause| Error::reading(name, &cause);
        let mut file = text_stream(file).take(MAX_HEADER_BYTES);
        let mut reader = HeaderReader::default();
        let mut line = String::new();
        for number in 1.. {
            line.clear();
            let most = if reader.recognised { MAX_HEADER_BYTES } else { MAX_FOREIGN_LINE_BYTES };
            let read = file.by_ref().take(most).read_line(&mut line);
            let step = match read.map_err(failed)? {
                0 if reader.recognised => Err(
                    "the CNF is truncated: its header has no `p cnf` line, nor a WCNF's `c wcnf`"
                        .into(),
                ),
                0 => Err(NOT_OURS.into()),
                _ => reader.read(line.trim()),
            };
            if step.map_err(|cause| Error::input(format!("{name}, line {number}: {cause}")))? {
                break;
            }
        }
        Ok(reader.header)
    }
}

const NOT_OURS: &str =
    "this is not a CNF from `puzzlesat export`: it has no `c puzzlesat format` line";

#[derive(Default)]
struct HeaderReader {
    header: Header,
    recognised: bool,
    cursor: MapCursor,
    highest_variable: usize,
}

impl HeaderReader {
    /// Takes in a line, and says whether it was the last.
    fn read(&mut self, line: &str) -> Result<bool, String> {
        if let Some(format) = line.strip_prefix("c puzzlesat format ") {
            if format.parse() != Ok(FORMAT) {
                return Err(format!(
                    "this CNF has format {format}, and this release reads format {FORMAT}; upgrade puzzlesat"
                ));
            }
            self.recognised = true;
            return Ok(false);
        }
        let is_comment = line.is_empty() || line.starts_with('c');
        if !self.recognised {
            return if is_comment { Ok(false) } else { Err(NOT_OURS.into()) };
        }
        if !is_comment || line.starts_with("c wcnf ") {
            return self.read_counts(line).map(|()| true);
        }
        let (key, value) =
            line.strip_prefix("c ").and_then(|rest| rest.split_once(' ')).unwrap_or_default();
        self.read_field(key, value).ok_or_else(|| format!("this `c {key}` line is damaged"))?;
        Ok(false)
    }

    fn read_field(&mut self, key: &str, value: &str) -> Option<()> {
        let header = &mut self.header;
        match key {
            "kind" => header.puzzle = value.to_owned(),
            "encoding" => header.encoding = value.to_owned(),
            "at_most_one" => header.at_most_one = value.parse().ok(),
            "bound" => header.bound = Some(value.parse().ok()?),
            "blocked" => header.blocked.get_or_insert_default().extend(value.split_whitespace()),
            "text" => header.text.push_str(&serde_json::from_str::<String>(value).ok()?),
            "where" => header.conditions.push_str(&serde_json::from_str::<String>(value).ok()?),
            "rule" => {
                let (name, text) = value.split_once(' ')?;
                header.rules = std::mem::take(&mut header.rules).with_text(name, text).ok()?;
            }
            "map" => {
                let highest = self.cursor.read_line(value, &mut header.map)?;
                self.highest_variable = self.highest_variable.max(highest);
            }
            _ => {}
        }
        Some(())
    }

    fn read_counts(&mut self, line: &str) -> Result<(), String> {
        let header = &mut self.header;
        let counts = match line.split_whitespace().take(6).collect::<Vec<_>>()[..] {
            // The second is the WCNF format from before 2022.
            ["c", "wcnf", variables, clauses] | ["p", "wcnf", variables, clauses, _] => {
                header.weighted = true;
                variables.parse().ok().zip(clauses.parse().ok())
            }
            ["p", "cnf", variables, clauses] => variables.parse().ok().zip(clauses.parse().ok()),
            _ => None,
        };
        (header.variables, header.clauses) = counts.ok_or("expected `p cnf VARIABLES CLAUSES`")?;
        if header.variables > MAX_VARIABLES {
            Err(format!("the CNF has more variables than the limit of {MAX_VARIABLES}"))
        } else if self.highest_variable as u64 > header.variables {
            Err(format!("the header is damaged: its map names variable {}", self.highest_variable))
        } else if header.puzzle.is_empty() || header.text.is_empty() {
            Err("the header is damaged: it lacks the puzzle's `c kind` or `c text` lines".into())
        } else {
            Ok(())
        }
    }
}

/// Reads and writes the runs of the map. It holds the variable that follows the previous run, which
/// the next run need not name.
#[derive(Default)]
struct MapCursor(i64);

impl MapCursor {
    fn advance(&mut self, run: &Run) {
        if !run.first.is_constant() {
            self.0 = run.first.variable() as i64 + i64::from(run.length);
        }
    }

    fn write(&mut self, run: &Run) -> String {
        let mut word = run.start.to_string();
        if run.length > 1 {
            word.push_str(&format!("+{}", run.length));
        }
        match run.first {
            Lit::TRUE => word.push_str("@true"),
            lit if i64::from(lit.dimacs()) == self.0 => {}
            lit => word.push_str(&format!("@{}", lit.dimacs())),
        }
        self.advance(run);
        word
    }

    fn read(&mut self, word: &str, prefix: &Prefix) -> Option<Run> {
        let (span, first) = match word.split_once('@') {
            None => (word, i32::try_from(self.0).ok()?),
            Some((span, "true")) => (span, Lit::TRUE.dimacs()),
            Some((span, number)) => (span, number.parse().ok()?),
        };
        let (start, length) = span.split_once('+').unwrap_or((span, "1"));
        let (start, length): (i64, u32) = (start.parse().ok()?, length.parse().ok()?);
        start.checked_add(length.into())?;
        let is_valid = match length {
            0 => false,
            1 => first != 0 && first > Lit::FALSE.dimacs(),
            _ => first > 0 && first.checked_add_unsigned(length).is_some(),
        };
        let run = is_valid.then(|| Run {
            prefix: prefix.clone(),
            start,
            length,
            first: Lit::from_dimacs(first),
        })?;
        self.advance(&run);
        Some(run)
    }

    /// Adds what follows `c map` to the map. Gives the highest variable named, or nothing if the
    /// line is malformed.
    fn read_line(&mut self, line: &str, map: &mut SolutionMap) -> Option<usize> {
        let (fact, words) = line.split_once(':')?;
        let mut fact = fact.split_whitespace();
        let runs = map.runs_mut(fact.next()?);
        let prefix: Prefix = fact.map(|number| number.parse().ok()).collect::<Option<_>>()?;
        let mut highest = 0;
        for word in words.split_whitespace() {
            runs.push(self.read(word, &prefix)?);
            highest = highest.max(self.0 - 1);
        }
        usize::try_from(highest).ok()
    }
}

fn write_map(out: &mut dyn Write, map: &mut SolutionMap) -> io::Result<()> {
    let mut cursor = MapCursor::default();
    for (family, runs) in map.families() {
        if runs.is_empty() {
            writeln!(out, "c map {family} :")?;
        }
        for row in runs.chunk_by(|a, b| a.prefix == b.prefix) {
            let prefix: String = row[0].prefix.iter().map(|number| format!(" {number}")).collect();
            let words = row.iter().map(|run| cursor.write(run));
            write_wrapped(out, &format!("c map {family}{prefix} :"), words)?;
        }
    }
    Ok(())
}
