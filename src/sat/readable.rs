//! A formula for people: variables by name, and clauses under the rules that they encode.
//!
//! An encoder goes through its rules once for each step or cell, so a [`Transcript`] holds each
//! rule's clauses until the formula is whole. An [`Outline`] is its summary.

use std::fmt;
use std::io::{self, Write};
use std::ops::Range;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{LikelySize, Lit};
use crate::{Budget, Cost};

const BYTES_PER_NAME: u64 = 120;
const BYTES_PER_KEPT_LITERAL: u64 = 16;
/// A generous guess at how many more literals are held if every group keeps one more clause.
const LITERALS_PER_KEPT_CLAUSE: u64 = 1 << 10;

struct Clause {
    /// Its place in the DIMACS file, from 1.
    number: u64,
    /// Where it ends in [`Group::lits`].
    end: usize,
}

#[derive(Default)]
struct Group {
    rule: &'static str,
    mentioned: FixedBitSet,
    clauses: u64,
    kept: Vec<Clause>,
    lits: Vec<Lit>,
    /// For soft clauses, the weight of each that is kept.
    weights: Vec<Cost>,
}

/// The names of a formula's variables, and the first clauses of each of its rules.
pub(crate) struct Transcript {
    pub(super) names: Names,
    /// The rule of the clauses to come.
    pub(crate) rule: &'static str,
    groups: Vec<Group>,
    clauses: u64,
    most_per_group: usize,
}

impl Transcript {
    pub fn new(most_per_group: usize) -> Self {
        let (names, groups) = Default::default();
        Self { names, rule: "the_rules", groups, clauses: 0, most_per_group }
    }

    /// The memory that it takes for a formula of this size.
    pub(super) fn bytes(&self, LikelySize { variables, literals, .. }: LikelySize) -> u64 {
        let kept =
            literals.min((self.most_per_group as u64).saturating_mul(LITERALS_PER_KEPT_CLAUSE));
        let names = variables.saturating_mul(BYTES_PER_NAME);
        names.saturating_add(kept.saturating_mul(BYTES_PER_KEPT_LITERAL))
    }

    /// Adds a clause. A soft one has a `weight` and a single literal, and a rule of its own.
    pub fn add(&mut self, clause: &[Lit], weight: Option<Cost>) {
        let known = self.groups.iter().position(|group| group.rule == self.rule);
        let index = known.unwrap_or_else(|| {
            self.groups.push(Group { rule: self.rule, ..Group::default() });
            self.groups.len() - 1
        });
        let group = &mut self.groups[index];
        self.clauses += 1;
        group.clauses += 1;
        clause.iter().for_each(|lit| group.mentioned.grow_and_insert(lit.variable()));
        if group.kept.len() < self.most_per_group {
            group.lits.extend(clause);
            group.kept.push(Clause { number: self.clauses, end: group.lits.len() });
            group.weights.extend(weight);
        }
    }

    /// The clauses that were kept, each with its number.
    fn lines<'a>(&'a self, group: &'a Group) -> impl Iterator<Item = (u64, String)> + 'a {
        let mut start = 0;
        group.kept.iter().enumerate().map(move |(index, clause)| {
            let lits = &group.lits[std::mem::replace(&mut start, clause.end)..clause.end];
            let text = match group.weights.get(index) {
                Some(weight) => format!("pay {weight} if {}", self.names.of(!lits[0])),
                None => implication(lits.iter().map(|&lit| self.names.of(lit))),
            };
            (clause.number, text)
        })
    }

    /// The sizes, with the `first` clauses of each group.
    pub fn outline(&self, families: &[FamilyNote], bound: Option<Cost>, first: usize) -> Outline {
        let families = families.iter().enumerate().map(|(family, note)| OutlineFamily {
            signature: note.signature.into(),
            meaning: note.meaning.into(),
            variables: self.names.in_family(family),
        });
        let groups = self.groups.iter().map(|group| OutlineGroup {
            rule: group.rule.into(),
            variables: group.mentioned.count_ones(..) as u64,
            clauses: group.clauses,
            first: self.lines(group).take(first).map(|(_, text)| text).collect(),
        });
        let families = families.filter(|family| family.variables > 0).collect();
        Outline { bound, families, groups: groups.collect() }
    }

    /// Each variable's name, with the literal that is true when the name holds.
    pub fn variable_names(&self) -> impl Iterator<Item = (&str, i32)> {
        (1..=self.names.len() as i32).map(|variable| {
            let named = self.names.of(Lit::from_dimacs(variable));
            (named.name, if named.holds { variable } else { -variable })
        })
    }

    /// Writes each group, and then the name that goes with each variable's number.
    pub fn write(&self, out: &mut dyn Write, budget: &Budget) -> io::Result<()> {
        const LINES_BETWEEN_CHECKS: u64 = 1 << 12;
        let variables = self.names.len().max(usize::from(self.clauses > 0)) as u64;
        let width = self.clauses.max(variables).to_string().len();
        let mut written = 0u64;
        let mut section = |heading, lines: &mut dyn Iterator<Item = (u64, String)>| {
            writeln!(out, "\n# {heading}")?;
            for (number, text) in lines {
                written += 1;
                if written.is_multiple_of(LINES_BETWEEN_CHECKS) {
                    budget.check().map_err(io::Error::other)?;
                }
                writeln!(out, "{number:width$}  {text}")?;
            }
            io::Result::Ok(())
        };
        for group in &self.groups {
            section(group.rule, &mut self.lines(group))?;
        }
        let name = |number| (number, self.names.of(Lit::from_dimacs(number as i32)).to_string());
        section("The variables by number", &mut (1..=variables).map(name))
    }
}

/// The negative literals as premises, and the others as conclusions. If there are no others, the
/// last is the conclusion.
fn implication<'a>(clause: impl Iterator<Item = Named<'a>>) -> String {
    let (mut conclusions, mut premises): (Vec<_>, Vec<_>) = clause.partition(|lit| lit.holds);
    if conclusions.is_empty() {
        conclusions.extend(premises.pop());
    }
    let conclusion = conclusions.iter().join(" ∨ ");
    match premises[..] {
        [] => conclusion,
        _ => format!("{} → {conclusion}", premises.iter().map(|lit| lit.name).format(" ∧ ")),
    }
}

/// What an export says about a family.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FamilyNote {
    pub signature: &'static str,
    pub name: &'static str,
    pub meaning: &'static str,
    pub variables: u64,
}

struct Name {
    family: usize,
    /// Where it is in [`Names::text`].
    text: Range<usize>,
    /// Whether it names the variable's negation, as that of an AND gate does.
    negated: bool,
    /// Whether the encoder chose it. Until then it is the family's name and the variable's number.
    given: bool,
}

/// A name for each variable, in their order.
#[derive(Default)]
pub(crate) struct Names {
    names: Vec<Name>,
    text: String,
}

impl Names {
    pub fn len(&self) -> usize {
        self.names.len()
    }

    fn store(&mut self, name: fmt::Arguments) -> Range<usize> {
        let start = self.text.len();
        fmt::write(&mut self.text, name).ok();
        start..self.text.len()
    }

    /// Adds the next variable, under its default name.
    pub fn add(&mut self, family: usize, note: &FamilyNote) {
        let number = self.names.len() + 1;
        let text = self.store(format_args!("{}#{number}", note.name));
        self.names.push(Name { family, text, negated: false, given: false });
    }

    /// Names `lit`, unless it is a constant or its variable has been given a name.
    pub fn give(&mut self, lit: Lit, family: usize, note: &FamilyNote, indices: fmt::Arguments) {
        if lit.is_constant() || self.names[lit.variable() - 1].given {
            return;
        }
        let [open, close] = if note.signature.ends_with(']') { ['[', ']'] } else { ['(', ')'] };
        let text = match indices.as_str() {
            Some("") => self.store(format_args!("{}", note.name)),
            _ => self.store(format_args!("{}{open}{indices}{close}", note.name)),
        };
        self.names[lit.variable() - 1] =
            Name { family, text, negated: lit.dimacs() < 0, given: true };
    }

    /// Adds the variable's number to each name that an earlier variable has too.
    pub fn tell_apart(&mut self) {
        let mut seen = FxHashSet::default();
        let is_repeated = |&index: &usize| !seen.insert(&self.text[self.names[index].text.clone()]);
        let repeated: Vec<usize> = (0..self.names.len()).filter(is_repeated).collect();
        for index in repeated {
            let name = self.text[self.names[index].text.clone()].to_owned();
            self.names[index].text = self.store(format_args!("{name}#{}", index + 1));
        }
    }

    /// How many variables are named after a family.
    pub fn in_family(&self, family: usize) -> u64 {
        self.names.iter().filter(|name| name.family == family).count() as u64
    }

    pub fn of(&self, lit: Lit) -> Named<'_> {
        match self.names.get(lit.variable() - 1) {
            Some(name) => Named {
                name: &self.text[name.text.clone()],
                holds: name.negated == (lit.dimacs() < 0),
            },
            // The two units of an empty clause need a variable even if the encoder made none.
            None if !lit.is_constant() => Named { name: "anything", holds: lit.dimacs() > 0 },
            None => Named { name: "true", holds: lit == Lit::TRUE },
        }
    }
}

/// A literal by its name.
#[derive(Clone, Copy)]
pub(crate) struct Named<'a> {
    pub name: &'a str,
    pub holds: bool,
}

impl fmt::Display for Named<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.holds { "" } else { "¬" }, self.name)
    }
}

/// What a formula is made of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Outline {
    /// The bound, for a puzzle with costs.
    pub bound: Option<Cost>,
    /// The families that its variables are named after.
    pub families: Vec<OutlineFamily>,
    /// Its clauses, by the rule that they encode.
    pub groups: Vec<OutlineGroup>,
}

/// Variables with one meaning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OutlineFamily {
    /// The form of their names, such as `turn(dial, t)`.
    pub signature: String,
    /// What a true one says.
    pub meaning: String,
    /// How many there are.
    pub variables: u64,
}

/// The clauses of one rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OutlineGroup {
    /// The rule's name on the puzzle's page in `encodings/`.
    pub rule: String,
    /// How many different variables they mention.
    pub variables: u64,
    /// How many there are.
    pub clauses: u64,
    /// The first few, in readable form.
    pub first: Vec<String>,
}

impl Outline {
    /// Writes the sizes of the groups and of the families.
    pub(crate) fn write_tables(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "\nVariables    Clauses  Rule")?;
        for OutlineGroup { rule, variables, clauses, .. } in &self.groups {
            writeln!(out, "{variables:9}  {clauses:9}  {rule}")?;
        }
        writeln!(out, "\nVariables  Family")?;
        for OutlineFamily { signature, meaning, variables } in &self.families {
            writeln!(out, "{variables:9}  {signature}: {meaning}")?;
        }
        Ok(())
    }
}
