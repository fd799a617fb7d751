//! A player's reasoning about dials: a turn is out if one column, taken alone, cannot make the target.

use itertools::{Itertools, iproduct};

use super::dial::Number;
use super::stack::Stack;
use crate::hints::list;
use crate::puzzle::{Deductions, Objection, Pick};
use crate::{Budget, Cube, Result};

/// The medium rule tries every combination of the other dials' turns, if there are at most so many.
const MOST_COMBINATIONS: u64 = 2_000;

pub(super) struct DialDeductions<'a>(pub &'a Stack);

/// The range of numbers that one dial may put at a place, and whether it may put a hole there.
#[derive(Clone, Copy)]
struct Span {
    least: Number,
    most: Number,
    has_hole: bool,
}

impl Span {
    const EMPTY: Self = Self { least: Number::MAX, most: Number::MIN, has_hole: false };

    fn of(place: Option<Number>) -> Self {
        let hole = Self { has_hole: true, ..Self::EMPTY };
        place.map_or(hole, |number| Self { least: number, most: number, has_hole: false })
    }

    fn or(self, other: Self) -> Self {
        let (least, most) = (self.least.min(other.least), self.most.max(other.most));
        Self { least, most, has_hole: self.has_hole || other.has_hole }
    }

    fn over(self, below: Self) -> Self {
        if self.has_hole { Self { has_hole: below.has_hole, ..self.or(below) } } else { self }
    }
}

impl DialDeductions<'_> {
    fn place(&self, pick: Pick, ring: usize, column: usize) -> Option<Number> {
        self.0.dials[pick.choice].turned(pick.value as usize, ring, column)
    }

    /// For each ring of a column, what each dial may put there.
    fn spans(&self, left: &Cube, column: usize) -> Vec<Vec<Span>> {
        let span = |ring, choice| {
            let places = Pick::each_of(left, choice).map(|pick| self.place(pick, ring, column));
            places.map(Span::of).fold(Span::EMPTY, Span::or)
        };
        let of_ring = |ring| (0..left.choices()).map(|dial| span(ring, dial)).collect();
        (0..self.0.rings).map(of_ring).collect()
    }

    /// What may show in each ring of the column with these `spans`, if one dial is at a turn.
    fn showing(
        &self,
        spans: &[Vec<Span>],
        pick: Pick,
        column: usize,
    ) -> impl Iterator<Item = Span> {
        spans.iter().enumerate().map(move |(ring, spans)| {
            let own = Span::of(self.place(pick, ring, column));
            let span = |(dial, &span)| if dial == pick.choice { own } else { span };
            spans
                .iter()
                .enumerate()
                .map(span)
                .rfold(Span::of(Some(0)), |below, span| span.over(below))
        })
    }

    /// The sum that comes nearest, if the least and the most lie on one side of the target.
    fn nearest_miss(&self, spans: &[Vec<Span>], pick: Pick, column: usize) -> Option<Number> {
        let showing = self.showing(spans, pick, column);
        let (least, most) = showing.fold((0, 0), |sums, it| (sums.0 + it.least, sums.1 + it.most));
        Some(self.0.target.clamp(least, most)).filter(|&nearest| nearest != self.0.target)
    }

    /// Whether some turns give a column its sum while one dial is held. `turns` starts with those of
    /// the dials above, and ends with all of them if so.
    fn can_reach_target(
        &self,
        left: &Cube,
        held: Pick,
        column: usize,
        turns: &mut Vec<u32>,
    ) -> bool {
        let dial = turns.len();
        if dial == left.choices() {
            let shown = |ring| {
                let mut picks =
                    turns.iter().enumerate().map(|(choice, &value)| Pick { choice, value });
                picks.find_map(|pick| self.place(pick, ring, column))
            };
            return (0..self.0.rings).filter_map(shown).sum::<Number>() == self.0.target;
        }
        left.values(dial).filter(|&turn| dial != held.choice || turn == held.value).any(|turn| {
            turns.push(turn);
            let reaches = self.can_reach_target(left, held, column, turns);
            turns.truncate(if reaches { turns.len() } else { dial });
            reaches
        })
    }
}

impl Deductions for DialDeductions<'_> {
    fn easy(&self, left: &Cube, _: &[usize], budget: &Budget) -> Result<Vec<Pick>> {
        let (mut alive, mut struck) = (Pick::each(left).collect_vec(), Vec::new());
        for column in 0..self.0.columns {
            budget.check()?;
            let spans = self.spans(left, column);
            struck.extend(
                alive.extract_if(.., |pick| self.nearest_miss(&spans, *pick, column).is_some()),
            );
        }
        Ok(struck)
    }

    fn medium(&self, left: &Cube, budget: &Budget) -> Result<Vec<Pick>> {
        let is_in_reach = |pick: &Pick| {
            let others = (0..left.choices()).filter(|&dial| dial != pick.choice);
            others.map(|dial| left.width(dial).into()).fold(1, u64::saturating_mul)
                <= MOST_COMBINATIONS
        };
        let (mut alive, mut struck) =
            (Pick::each(left).filter(is_in_reach).collect_vec(), Vec::new());
        for column in 0..self.0.columns {
            budget.check()?;
            // Turns that give the column its sum support each other, so they need no search of their own.
            let mut usable = left.emptied();
            struck.extend(alive.extract_if(.., |&mut pick| {
                let mut turns = Vec::new();
                let reaches = usable.allows(pick.choice, pick.value)
                    || self.can_reach_target(left, pick, column, &mut turns);
                turns.iter().enumerate().for_each(|(dial, &turn)| usable.allow(dial, turn));
                !reaches
            }));
        }
        Ok(struck)
    }

    fn objection(&self, left: &Cube, pick: Pick) -> Objection {
        let (target, mut columns) = (self.0.target, 0..self.0.columns);
        let by_bounds = columns.clone().find_map(|column| {
            let spans = self.spans(left, column);
            let nearest = self.nearest_miss(&spans, pick, column)?;
            let showing = self.showing(&spans, pick, column).collect_vec();
            let bound = match nearest > target {
                _ if showing.iter().all(|span| span.least == span.most) => "",
                true => "at least ",
                false => "at most ",
            };
            let terms = showing.iter().map(|it| if nearest > target { it.least } else { it.most });
            let sum = if showing.len() > 1 {
                format!("{} = ", terms.format(" + "))
            } else {
                String::new()
            };
            Some(format!("column {column} would sum to {bound}{sum}{nearest}, not {target}"))
        });
        let text = by_bounds.unwrap_or_else(|| {
            let column =
                columns.find(|&column| !self.can_reach_target(left, pick, column, &mut Vec::new()));
            let column = column.unwrap_or_default();
            format!("no turns left to the other dials make column {column} sum to {target}")
        });
        Objection::new(text, (0..left.choices()).filter(|&dial| dial != pick.choice))
    }

    fn name(&self, dial: usize) -> String {
        format!("dial {}", dial + 1)
    }

    fn value_noun(&self) -> &'static str {
        "turn"
    }

    fn why_idle(&self, _: &[u32], family: &Cube) -> Vec<(usize, String)> {
        let why = |dial: usize| {
            let turns = list(family.values(dial).map(|turn| turn.to_string()), "and");
            let are_twins = iproduct!(0..self.0.rings, 0..self.0.columns).all(|(ring, column)| {
                let place = |value| self.place(Pick { choice: dial, value }, ring, column);
                family.values(dial).map(place).all_equal()
            });
            if are_twins {
                format!("turns {turns} are twins, as the dial is symmetric")
            } else {
                format!("in some solution, turns {turns} add the same to every column")
            }
        };
        let idle = (0..family.choices()).filter(|&dial| family.width(dial) > 1);
        idle.map(|dial| (dial, why(dial))).collect()
    }
}
