//! Writes a facility in the forms that `parse` reads.

use itertools::Itertools;
use serde_json::{Value, json};

use super::facility::{Facility, Pair, USUAL_CAPACITY, USUAL_FLOORS};
use super::parse::ordinal;
use super::place::{Floor, Item};

/// Writes sentences if they can express the facility, and JSON if not. The extra pairs are left
/// out, because the rules add them again.
pub(super) fn text(facility: &Facility) -> String {
    let pairs = &facility.pairs[..facility.pairs.len() - facility.extra_pairs];
    let is_word = |name: &str| {
        name.starts_with(char::is_lowercase)
            && name.bytes().all(|letter| letter.is_ascii_lowercase() || letter.is_ascii_digit())
            && !["generator", "microchip", "chip"].contains(&name)
    };
    let sentences_fit = facility.capacity == USUAL_CAPACITY
        && facility.start == 0
        && facility.floors >= USUAL_FLOORS
        && pairs.iter().all(|pair| is_word(&pair.name))
        && pairs.is_sorted_by_key(|pair| &pair.name);
    if sentences_fit {
        (0..facility.floors).map(|floor| sentence(pairs, floor)).collect()
    } else {
        json(facility, pairs)
    }
}

/// The JSON form, with the extra pairs.
pub(super) fn value(facility: &Facility) -> Value {
    let pair = |Pair { name, place, .. }: &Pair| json!({"name": name, "generator": place.generator + 1, "microchip": place.microchip + 1});
    json!({
        "puzzle": "elevator",
        "floors": facility.floors,
        "capacity": facility.capacity,
        "elevator": facility.start + 1,
        "pairs": facility.pairs.iter().map(pair).collect_vec(),
    })
}

fn sentence(pairs: &[Pair], floor: Floor) -> String {
    let phrase = |(Pair { name, .. }, item): (&Pair, Item)| {
        let vowel = name.starts_with(['a', 'e', 'i', 'o']);
        let suffix = if item == Item::Microchip { "-compatible" } else { "" };
        format!("{} {name}{suffix} {}", if vowel { "an" } else { "a" }, item.noun())
    };
    let items = pairs.iter().cartesian_product(Item::BOTH);
    let phrases =
        items.filter(|(pair, item)| pair.place.floor(*item) == floor).map(phrase).collect_vec();
    let contents = match &phrases[..] {
        [] => "nothing relevant".to_owned(),
        [_] | [_, _] => phrases.join(" and "),
        [others @ .., last] => format!("{}, and {last}", others.join(", ")),
    };
    format!("The {} floor contains {contents}.\n", ordinal::spell(floor + 1))
}

fn json(facility: &Facility, pairs: &[Pair]) -> String {
    let entry = |pair: &Pair| {
        let name = Value::from(pair.name.as_str());
        let (generator, microchip) = (pair.place.generator + 1, pair.place.microchip + 1);
        format!("\n  {{\"name\": {name}, \"generator\": {generator}, \"microchip\": {microchip}}}")
    };
    format!(
        "{{\"puzzle\": \"elevator\", \"floors\": {}, \"capacity\": {}, \"elevator\": {}, \"pairs\": [{}\n]}}\n",
        facility.floors,
        facility.capacity,
        facility.start + 1,
        pairs.iter().map(entry).join(",")
    )
}
