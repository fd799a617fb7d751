//! Random conditions, with a meaning of their own that owes nothing to the library's.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use puzzlesat::{Instance, Value};
use serde_json::json;

use crate::common::read;
use crate::hints::puzzles::Solved;

#[derive(Clone, Debug)]
pub enum Statement {
    /// Whether it is about water if the puzzle has any, and its two arguments.
    Atom(bool, Index, Index),
    Not(Box<Self>),
    Binary(&'static str, Box<Self>, Box<Self>),
    Count(&'static str, usize, Vec<Self>),
}

fn statement() -> impl Strategy<Value = Statement> {
    let atom = any::<(bool, Index, Index)>().prop_map(|(wet, a, b)| Statement::Atom(wet, a, b));
    atom.prop_recursive(3, 12, 3, |inner| {
        let operator = prop::sample::select(&["and", "or", "or", "->"]);
        let count = prop::sample::select(&["atmost", "atleast", "exactly"]);
        prop_oneof![
            inner.clone().prop_map(|term| Statement::Not(term.into())),
            (operator, inner.clone(), inner.clone())
                .prop_map(|(operator, a, b)| Statement::Binary(operator, a.into(), b.into())),
            (count, 0..4usize, vec(inner, 0..6))
                .prop_map(|(word, number, terms)| Statement::Count(word, number, terms)),
        ]
    })
}

/// What the atoms of a puzzle range over.
struct Ranges {
    values: Vec<u32>,
    /// The choices to speak of. In a large puzzle, they are those that differ between solutions.
    choices: Vec<usize>,
    /// For a maze, the number of each junction's exits.
    exits: Option<Vec<usize>>,
}

impl Ranges {
    fn of(instance: &Instance, solutions: &[Vec<u32>]) -> Self {
        let values = instance.choice_names().unwrap().values;
        let is_exit =
            |junction, exit| instance.conditions([format!("wet({junction}, {exit})")]).is_ok();
        let exits = |junction| (0..).take_while(|&exit: &usize| is_exit(junction, exit)).count();
        let exits = (instance.kind() == "valves").then(|| (0..values.len()).map(exits).collect());
        let varies = |&choice: &usize| !solutions.iter().map(|it| it[choice]).all_equal();
        let is_small = values.len() < 50;
        let choices = (0..values.len()).filter(|choice| is_small || varies(choice)).collect();
        Self { values, choices, exits }
    }

    fn atom(&self, is_wet: bool, first: &Index, second: &Index) -> (&'static str, usize, usize) {
        let choice = *first.get(&self.choices);
        let value = second.index(self.values[choice] as usize);
        match &self.exits {
            Some(exits) if is_wet && exits[choice] > 0 => {
                ("wet", choice, second.index(exits[choice]))
            }
            Some(_) => ("spin", choice, value),
            None => ("turn", choice, value),
        }
    }
}

impl Statement {
    fn text(&self, ranges: &Ranges) -> String {
        match self {
            Self::Atom(is_wet, first, second) => {
                let (name, first, second) = ranges.atom(*is_wet, first, second);
                format!("{name}({first}, {second})")
            }
            Self::Not(term) => format!("not {}", term.text(ranges)),
            Self::Binary(operator, a, b) => {
                format!("({} {operator} {})", a.text(ranges), b.text(ranges))
            }
            Self::Count(word, number, terms) => {
                let terms = terms.iter().map(|term| format!(", {}", term.text(ranges))).join("");
                format!("{word}({number}{terms})")
            }
        }
    }

    fn holds(&self, ranges: &Ranges, solution: &Value) -> bool {
        match self {
            Self::Atom(is_wet, first, second) => match ranges.atom(*is_wet, first, second) {
                ("wet", junction, exit) => {
                    solution["wet"].as_array().unwrap().contains(&json!([junction, exit]))
                }
                (name, choice, value) => solution[format!("{name}s")][choice] == value,
            },
            Self::Not(term) => !term.holds(ranges, solution),
            Self::Binary(operator, a, b) => match (*operator, a.holds(ranges, solution)) {
                ("or", true) | ("->", false) => true,
                ("and", false) => false,
                _ => b.holds(ranges, solution),
            },
            Self::Count(word, number, terms) => {
                let count = terms.iter().filter(|term| term.holds(ranges, solution)).count();
                match *word {
                    "atmost" => count <= *number,
                    "atleast" => count >= *number,
                    _ => count == *number,
                }
            }
        }
    }
}

/// A puzzle with conditions.
#[derive(Clone, Debug)]
pub struct Case {
    pub puzzle: String,
    pub texts: Vec<String>,
    /// Each solution of the puzzle, with whether it meets each condition.
    solutions: Vec<(Vec<u32>, Vec<bool>)>,
}

impl Case {
    /// The solutions that meet those of the conditions that `texts` lists.
    pub fn meeting(&self, texts: &[String]) -> Vec<Vec<u32>> {
        let meets = |met: &[bool]| {
            self.texts.iter().zip(met).all(|(text, &met)| met || !texts.contains(text))
        };
        self.solutions
            .iter()
            .filter(|(_, met)| meets(met))
            .map(|(values, _)| values.clone())
            .collect()
    }
}

/// Most conditions are negated if need be to agree with one solution, so that some are left.
pub fn cases(puzzles: impl Strategy<Value = Solved>) -> impl Strategy<Value = Case> {
    let statements = vec((statement(), prop::bool::weighted(0.8)), 1..=4);
    (puzzles, any::<Index>(), statements).prop_map(|(puzzle, chosen, statements)| {
        let instance = read(&puzzle.text);
        let ranges = Ranges::of(&instance, &puzzle.solutions);
        let settings =
            puzzle.solutions.iter().map(|it| instance.setting(it).unwrap()).collect_vec();
        let fitted = |(statement, agrees): (Statement, bool)| {
            if agrees && !settings.is_empty() && !statement.holds(&ranges, chosen.get(&settings)) {
                Statement::Not(statement.into())
            } else {
                statement
            }
        };
        let statements = statements.into_iter().map(fitted).collect_vec();
        let met = |setting| statements.iter().map(|it| it.holds(&ranges, setting)).collect();
        Case {
            texts: statements.iter().map(|statement| statement.text(&ranges)).collect(),
            solutions: puzzle.solutions.iter().cloned().zip(settings.iter().map(met)).collect(),
            puzzle: puzzle.text,
        }
    })
}
