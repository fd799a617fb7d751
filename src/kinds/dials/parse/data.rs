//! Dials as data: our JSON object, grecian-computer's list of dials with named rings, and plain
//! lists in JSON or Python.

use super::typed::Typed;
use crate::input::json::opening_bracket;
use crate::input::{Json, Likeness, Node, Python, Syntax};
use crate::kinds::dials::dial::{Number, Ring};
use crate::kinds::dials::stack::STANDARD_ORDER;
use crate::{Result, Source};

const RING_KEYS: [&str; 4] = ["zero", "one", "two", "three"];
const TARGET_NAMES: [&str; 4] = ["target", "goal", "sum", "total"];

pub(super) fn is_python(source: &Source) -> bool {
    let text = source.text().trim_start();
    if opening_bracket(source).is_none() {
        return Python::has_nested_lists(source);
    }
    let has_python = || text.contains("None") || text.contains(['(', '#']);
    text.starts_with('[') && has_python() && Json::parse(source).is_err()
}

/// The lists count for dials, and any code around them counts neither way.
pub(super) fn resembles_python(source: &Source) -> Likeness {
    Likeness::of_lines(source, |_, line| {
        let code = line.split('#').next().unwrap_or_default();
        let has_place = code.contains(|mark: char| mark.is_ascii_digit()) || code.contains("None");
        (has_place && code.contains([',', '['])).then_some(Likeness::FULL)
    })
}

pub(super) fn read_json(typed: &mut Typed) -> Result<()> {
    let json = Json::parse(typed.source)?;
    let mut dials = json.root();
    if !dials.is_list() {
        let root = dials.object("the dials puzzle", &["puzzle", "target", "order", "dials"])?;
        root.expect_puzzle("dials")?;
        typed.names_kind = true;
        if let Some(target) = root.optional("target") {
            typed.target = Some(number(typed, target, "\"target\"")?);
        }
        if let Some(order) = root.optional("order") {
            if order.as_string() != Some(STANDARD_ORDER) {
                return Err(order.error(format_args!(
                    "\"order\" can only be \"{STANDARD_ORDER}\"; for others, leave it out and give \
                     `bottom_first`, `outermost_first` or `row_per_column`"
                )));
            }
            typed.states_order = true;
        }
        dials = root.required("dials")?;
    } else if !is_deeper(dials, 2) && !dials.entries("the dials")?.any(Node::is_object) {
        // A table of numbers is one dial, as it is in Python.
        return read_dial(typed, dials, "null");
    }
    dials.entries("\"dials\"")?.try_for_each(|dial| read_dial(typed, dial, "null"))
}

/// The file has one list of all dials, or one for each.
pub(super) fn read_python(typed: &mut Typed) -> Result<()> {
    let python = Python::assignments(typed.source, &Syntax::ARRAYS)?;
    let mut dials = Vec::new();
    for (name, value) in python.values() {
        let is_target = name.split('_').all(|word| TARGET_NAMES.contains(&&*word.to_lowercase()));
        if value.is_list() || value.is_object() {
            dials.push(value);
        } else if is_target && !value.is_null() {
            typed.set_target(number(typed, value, "the target")?, name)?;
        } else {
            typed.source.warn(value.text(), "this value is no list and no target, and is skipped");
        }
    }
    if let [all] = dials[..]
        && is_deeper(all, 2)
    {
        dials = all.list("the dials")?;
    }
    for dial in dials {
        if is_deeper(dial, 2) {
            return Err(dial.error(
                "a dial is a list of rings, and this is nested deeper; keep one list of all dials, \
                 or one for each",
            ));
        }
        read_dial(typed, dial, "None")?;
    }
    Ok(())
}

/// Whether more than so many lists lie one in another here.
fn is_deeper(node: Node, levels: usize) -> bool {
    if !node.is_list() {
        return false;
    }
    let mut entries = node.entries("a list").into_iter().flatten();
    levels == 0 || entries.any(|entry| is_deeper(entry, levels - 1))
}

/// `null` is the file's word for a hole or an absent ring.
fn read_dial(typed: &mut Typed, dial: Node, null: &str) -> Result<()> {
    typed.add_dial(dial.text())?;
    let rings: Vec<Option<Node>> = if dial.is_object() {
        typed.names_kind = true;
        let keyed = dial.object("a dial", &RING_KEYS)?;
        let mut rings = RING_KEYS.map(|key| keyed.optional(key)).to_vec();
        while rings.pop_if(|ring| ring.is_none()).is_some() {}
        rings
    } else {
        dial.entries("a dial")?.map(|ring| (!ring.is_null()).then_some(ring)).collect()
    };
    for node in rings {
        let ring = node.map(|node| read_ring(typed, node, null)).transpose()?;
        typed.add_row(ring, node.unwrap_or(dial).text())?;
    }
    Ok(())
}

fn read_ring(typed: &Typed, ring: Node, null: &str) -> Result<Ring> {
    let what = format!("a place that is not {null}");
    let places = ring.entries(&format!("a ring that is not {null}"))?;
    places
        .map(|place| (!place.is_null()).then(|| number(typed, place, &what)).transpose())
        .collect()
}

fn number(typed: &Typed, node: Node, what: &str) -> Result<Number> {
    // The limit comes first, so that a number too large for any integer type names it too.
    typed.number(node.real(what).unwrap_or(0.0) as Number, node.text())?;
    node.integer(what, Number::MIN..=Number::MAX)
}
