//! Reading dials from JSON, Python or plain text, and applying the rule flags.

mod data;
mod text;
mod typed;

use itertools::Itertools;

use self::typed::{Fault, Typed};
use super::dial::Number;
use super::misreadings::{Misreadings, Variant};
use super::reading::{Order, Reading};
use super::stack::Stack;
use crate::input::Likeness;
use crate::input::json::{is_json, opening_bracket};
use crate::{Budget, Error, ErrorKind, Result, Rule, Rules, Source};

/// The target of the wooden Grecian Computer, and of any file that states none.
const GRECIAN_TARGET: Number = 42;

pub(super) fn resembles(source: &Source) -> Likeness {
    match opening_bracket(source) {
        // No other puzzle is a list.
        Some(bracket) => Likeness::named(bracket == '['),
        None if data::is_python(source) => data::resembles_python(source),
        None => text::resembles(source),
    }
}

pub(super) fn is_plain_text(source: &Source) -> bool {
    !data::is_python(source) && !is_json(source)
}

pub(super) fn stack(source: &Source, rules: &Rules) -> Result<Stack> {
    let reading = Reading::from_rules(rules);
    let mut typed = Typed::new(source, reading.order);
    let mut headings = None;
    if data::is_python(source) {
        data::read_python(&mut typed)?;
    } else if is_json(source) {
        data::read_json(&mut typed)?;
    } else {
        headings = Some(text::read(&mut typed)?);
    }
    let target = rules.get(Rule::TARGET.name);
    let is_guess = !typed.names_kind && target.or(typed.target).is_none();
    let target = target.or(typed.target).unwrap_or(GRECIAN_TARGET);
    let fit = |order| {
        let order = if typed.states_order { Order::default() } else { order };
        typed.fit(order)?;
        headings.as_ref().map_or(Ok(()), |headings| headings.fit(&typed, order))?;
        typed.require_a_ring()
    };
    let Err(Fault { place, mut error }) = fit(reading.order) else {
        return Ok(Stack {
            is_guess,
            ..Stack::new(target, typed.lists, reading, typed.states_order)
        });
    };
    let orders = Order::all().filter(|&order| fit(order).is_ok()).collect_vec();
    if error.kind() == ErrorKind::Input && !orders.is_empty() {
        let misreadings =
            Misreadings::in_orders(&typed.lists, target, reading, &orders, &Budget::default());
        let mut advice = misreadings.sentences().join(" ");
        if misreadings.is_cut_short {
            let order = Order { outermost_first: reading.order.outermost_first, ..orders[0] };
            advice = format!(
                "It can be read in another order: {}.",
                Variant::from(Reading { order, ..reading }).advice(reading)
            );
        }
        if !advice.is_empty() {
            error = Error::input(format!("{}. {advice}", error.message()));
        }
    }
    Err(source.locate(place, error))
}
