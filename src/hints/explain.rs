//! Why a choice is forced, in sentences. The conclusion always comes first.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::candidates::{Candidates, Strike};
use crate::puzzle::Pick;
use crate::{Difficulty, Result};

/// The most words of a hint, and of one list. What a longer list leaves out is counted.
const MOST_WORDS: usize = 90;
const MOST_WORDS_LISTED: usize = 70;
const MOST_LISTED: usize = 12;

/// The most undecided choices whose own struck values an argument goes into.
const MOST_PREMISES: usize = 3;

/// Why one value was struck out.
struct Reason {
    value: u32,
    /// A clause that gives every step.
    full: String,
    /// The same clause, or only its outcome if it follows a supposition.
    brief: String,
    rests_on: Vec<usize>,
}

/// Joins items as in `a, b or c`.
pub(crate) fn list(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let mut items = items.into_iter().collect_vec();
    if items.len() > MOST_LISTED + 1 || word_count(&items) > MOST_WORDS_LISTED {
        let fits = |&count: &usize| word_count(&items[..count]) <= MOST_WORDS_LISTED;
        let kept = (1..items.len().min(MOST_LISTED + 1)).rfind(fits).unwrap_or(1);
        let more = items.drain(kept..).count();
        items.extend((more > 0).then(|| format!("{more} more")));
    }
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Says what a choice is set to, and what speaks against its other values. If the whole argument is
/// too long for a hint, this gives a summary and then the argument. `searched` are the values that
/// only a search of all settings rules out.
pub(crate) fn explain(
    candidates: &Candidates,
    choice: usize,
    searched: &[u32],
) -> Result<(String, Option<String>)> {
    let (name, value) = (candidates.rules.name(choice), values_left(candidates, choice));
    let mut summary = vec![format!("{name} must be at {value}")];
    if !searched.is_empty() {
        summary.push(format!(
            "no short argument rules out {}, but a search of all settings finds no solution there",
            values(candidates, choice, searched.iter().copied())
        ));
    }
    let reasons = reasons(candidates, choice)?;
    let in_full = clauses(candidates, choice, &reasons, |reason| &reason.full);
    let argument = [summary.clone(), in_full, premises(candidates, &reasons)?].concat();
    if word_count(&argument) <= MOST_WORDS {
        return Ok((sentences(&argument), None));
    }
    let rest = format!("every other {} fails too", candidates.rules.value_noun());
    let room = MOST_WORDS - word_count(std::slice::from_ref(&rest));
    for clause in clauses(candidates, choice, &reasons, |reason| &reason.brief) {
        summary.push(clause);
        if word_count(&summary) > room {
            summary.pop();
            let is_first = summary.len() == 1;
            summary.push(if is_first { rest.replace(" too", "") } else { rest });
            break;
        }
    }
    Ok((sentences(&summary), Some(sentences(&argument))))
}

fn word_count(clauses: &[String]) -> usize {
    clauses.iter().map(|clause| clause.split_whitespace().count()).sum()
}

fn sentences(clauses: &[String]) -> String {
    let sentence = |clause: &String| {
        let mut letters = clause.chars();
        let capital = letters.next().into_iter().flat_map(char::to_uppercase);
        capital.chain(letters).chain(['.']).collect::<String>()
    };
    clauses.iter().map(sentence).join(" ")
}

fn values(candidates: &Candidates, choice: usize, values: impl Iterator<Item = u32>) -> String {
    let names = values.map(|value| candidates.rules.value_name(Pick { choice, value }));
    format!("{} {}", candidates.rules.value_noun(), list(names, "or"))
}

fn values_left(candidates: &Candidates, choice: usize) -> String {
    values(candidates, choice, candidates.left.values(choice))
}

/// One clause for each different text, with all the values that share it.
fn clauses(
    candidates: &Candidates,
    choice: usize,
    reasons: &[Reason],
    text: fn(&Reason) -> &String,
) -> Vec<String> {
    let clause = |shared: &String| {
        let struck = reasons.iter().filter(|it| text(it) == shared).map(|it| it.value);
        format!("at {}, {shared}", values(candidates, choice, struck))
    };
    reasons.iter().map(text).unique().map(clause).collect()
}

fn all_reasons_in_full(candidates: &Candidates, choice: usize) -> Result<String> {
    let reasons = reasons(candidates, choice)?;
    Ok(clauses(candidates, choice, &reasons, |reason| &reason.full).join("; "))
}

/// What the reasons take for granted about choices that are still undecided.
fn premises(candidates: &Candidates, reasons: &[Reason]) -> Result<Vec<String>> {
    let others = reasons.iter().flat_map(|reason| reason.rests_on.iter().copied()).unique();
    let narrowed =
        others.filter(|&it| candidates.left.width(it) > 1 && !candidates.strikes(it).is_empty());
    let mut premises = Vec::new();
    for (index, other) in narrowed.take(MOST_LISTED).enumerate() {
        let (name, left) = (candidates.rules.name(other), values_left(candidates, other));
        let is_short = candidates.strikes(other).len() <= 3
            && candidates.depth(other) < Some(Difficulty::Hard);
        premises.push(if index < MOST_PREMISES && is_short {
            format!("{name} can only be at {left}: {}", all_reasons_in_full(candidates, other)?)
        } else {
            format!("{name} can only be at {left}, by earlier steps")
        });
    }
    Ok(premises)
}

fn reasons(candidates: &Candidates, choice: usize) -> Result<Vec<Reason>> {
    let strikes = candidates.strikes(choice).iter().sorted_by_key(|strike| strike.value);
    let reason = |(index, strike): (usize, &Strike)| {
        let pick = Pick { choice, value: strike.value };
        let (text, rests_on) = if index >= MOST_LISTED {
            ("it fails likewise".to_owned(), Vec::new())
        } else if strike.depth == Difficulty::Hard {
            return refutation(candidates, strike, pick);
        } else {
            let objection = candidates.rules.objection(&strike.before, pick);
            (objection.text, objection.rests_on)
        };
        Ok(Reason { value: pick.value, full: text.clone(), brief: text, rests_on })
    };
    strikes.enumerate().map(reason).collect()
}

/// Follows a supposition again, and tells those of its consequences that lead to the contradiction.
fn refutation(candidates: &Candidates, strike: &Strike, pick: Pick) -> Result<Reason> {
    let mut trial = candidates.supposing(&strike.before, pick);
    let (rules, stuck) = (trial.rules, trial.propagate()?.unwrap_or(pick.choice));
    let objection = |choice, strike: &Strike| {
        rules.objection(&strike.before, Pick { choice, value: strike.value })
    };
    let (mut needed, mut pending) = (FxHashSet::default(), vec![stuck]);
    while let Some(choice) = pending.pop() {
        let causes = trial.strikes(choice).iter().flat_map(|it| objection(choice, it).rests_on);
        pending.extend(causes.filter(|&other| needed.insert(other)));
    }
    let (outcome, details) = match trial.strikes(stuck).last() {
        // A medium rule that fails a choice which was set already speaks of the puzzle as a whole.
        Some(last) if last.depth == Difficulty::Medium && last.before.width(stuck) == 1 => {
            (objection(stuck, last).text, String::new())
        }
        _ => (
            format!("{} would have no {} left", rules.name(stuck), rules.value_noun()),
            format!(" ({})", all_reasons_in_full(&trial, stuck)?),
        ),
    };
    let chain = trial.forced.iter().filter(|&&choice| choice != stuck && needed.contains(&choice));
    let chain = chain.map(|&it| format!("{} to {}", rules.name(it), values_left(&trial, it)));
    let (full, brief) = match list(chain, "and") {
        chain if chain.is_empty() => (format!("{outcome}{details}"), outcome),
        chain => (
            format!("that would force {chain}, and then {outcome}{details}"),
            format!("after some forced moves {outcome}"),
        ),
    };
    Ok(Reason { value: pick.value, full, brief, rests_on: Vec::new() })
}
