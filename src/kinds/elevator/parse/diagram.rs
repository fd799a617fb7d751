//! The puzzle's own diagram: a row for each floor, such as `F1 E  .  HM .  LM`.

use super::inventory::Inventory;
use crate::kinds::elevator::facility::Facility;
use crate::kinds::elevator::place::Item;
use crate::{Result, Source};

/// What stands in a row. Dots and the like only keep the columns apart.
fn symbols(row: &str) -> impl Iterator<Item = &str> {
    let is_filler = |mark: char| mark.is_whitespace() || ".·…,:|-_".contains(mark);
    row.split(is_filler).filter(|symbol| !symbol.is_empty())
}

/// The number of a row that begins like `F3`.
pub(super) fn floor_number(row: &str) -> Option<usize> {
    symbols(row.strip_prefix(['F', 'f'])?).next()?.parse().ok()
}

/// Whether the first line is a row, or the second after a title.
pub(super) fn is_diagram(source: &Source) -> bool {
    source.lines().take(2).any(|line| floor_number(line.text).is_some())
}

pub(super) fn facility(source: &Source) -> Result<Facility> {
    let (mut inventory, mut elevator, mut rows) =
        (Inventory::new(source), None, source.lines().peekable());
    let is_title = |row: &str| {
        floor_number(row).is_none()
            && !symbols(row).any(|symbol| symbol == "E" || symbol.ends_with(['G', 'M']))
    };
    if let Some(title) = rows.next_if(|line| is_title(line.text)) {
        source.warn(title.text, "this line is taken for a title and skipped");
    }
    for row in rows.map(|line| line.text) {
        let number = floor_number(row)
            .ok_or_else(|| source.error_at(row, "expected a row such as \"F1 E HG HM\""))?;
        if inventory.has_floor(number) {
            return Err(
                source.error_at(row, format_args!("F{number} is drawn twice; give one diagram"))
            );
        }
        let floor = inventory.add_floor(number, row)?;
        for symbol in symbols(&row[1..]).skip(1) {
            if !symbol.eq_ignore_ascii_case("E") {
                let (name, item) = item(symbol).ok_or_else(|| {
                    source.error_at(symbol, format_args!("expected E, a generator such as HG or a microchip such as HM, not \"{symbol:.40}\""))
                })?;
                inventory.add_item(name.to_owned(), item, floor, symbol)?;
            } else if let Some(earlier) = elevator.replace(floor) {
                return Err(source.error_at(
                    symbol,
                    format_args!("the elevator is already on F{}", earlier + 1),
                ));
            }
        }
    }
    inventory.finish(elevator.unwrap_or(0), |number| format!("F{number} ."))
}

fn item(symbol: &str) -> Option<(&str, Item)> {
    let generator = symbol.strip_suffix(['G', 'g']).map(|name| (name, Item::Generator));
    let item = generator.or_else(|| Some((symbol.strip_suffix(['M', 'm'])?, Item::Microchip)));
    item.filter(|(name, _)| !name.is_empty() && name.chars().all(char::is_alphanumeric))
}
