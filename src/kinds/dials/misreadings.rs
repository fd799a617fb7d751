//! Other ways to take a file that has no solution as it is read. They are named, never applied.

use std::time::Duration;

use itertools::{Itertools, iproduct};

use super::dial::{Dial, Number};
use super::reading::{Order, Reading};
use super::search::first_cubes;
use super::stack::Stack;
use crate::{Budget, Rules};

/// Every variant gets a short try before any gets a long one.
const TRIES: [Duration; 2] = [Duration::from_millis(30), Duration::from_millis(700)];
const TIME_FOR_ALL: Duration = Duration::from_millis(1500);
/// Where the target was only assumed, those from 1 to this are tried.
const HIGHEST_TARGET: Number = 100;
const MOST_NAMED: usize = 8;

/// One way to take the lists of a file.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Variant {
    pub reading: Reading,
    /// A target other than the given one.
    pub target: Option<Number>,
    /// The dial that was typed counterclockwise, counted from 0 in the file.
    pub mirrored: Option<usize>,
}

impl From<Reading> for Variant {
    fn from(reading: Reading) -> Self {
        Self { reading, target: None, mirrored: None }
    }
}

impl Variant {
    pub fn rules(self) -> Rules {
        let rules = self.reading.rules();
        match self.target {
            Some(target) => rules.with("target", target),
            None => rules,
        }
    }

    /// What it takes the file to be, where the `given` reading differs.
    fn changes(self, given: Reading) -> Vec<String> {
        let mut changes = Vec::new();
        changes.extend(
            self.mirrored.map(|dial| format!("dial {} was typed counterclockwise", dial + 1)),
        );
        changes.extend(self.target.map(|target| format!("the target is {target}")));
        if self.reading.hole != given.hole {
            let hole = self.reading.hole.map_or("no number".to_owned(), |hole| hole.to_string());
            changes.push(format!("{hole} stands for a hole"));
        }
        let meanings = [
            ["the top dial is listed first", "the bottom dial is listed first"],
            ["the innermost ring is listed first", "the outermost ring is listed first"],
            ["each row is a ring", "each row is a column"],
        ];
        let switches = self.reading.order.switches().into_iter().zip(given.order.switches());
        for (((_, is_on), (_, was_on)), meaning) in switches.zip(meanings) {
            if is_on != was_on {
                changes.push(meaning[usize::from(is_on)].to_owned());
            }
        }
        changes
    }

    /// How to ask for it in place of the `given` reading.
    pub fn advice(self, given: Reading) -> String {
        let rules = match (as_options(&self.rules()), as_options(&given.rules())) {
            (new, old) if new == old => None,
            (new, old) if old.is_empty() => Some(format!("try {new}")),
            (new, old) if new.is_empty() => Some(format!("leave out {old}")),
            (new, old) => Some(format!("try {new} in place of {old}")),
        };
        self.mirrored
            .map(|_| "type it clockwise".to_owned())
            .into_iter()
            .chain(rules)
            .join(", and ")
    }
}

/// Rules as a message names them, such as `` `bottom_first` `hole=0` ``.
fn as_options(rules: &Rules) -> String {
    let option = |(name, value)| match name {
        "hole" | "target" => format!("`{name}={value}`"),
        switch => format!("`{switch}`"),
    };
    rules.iter().map(option).join(" ")
}

pub(super) struct Misreadings<'a> {
    lists: &'a [Dial],
    target: Number,
    given: Reading,
    budget: Budget,
    /// The variants with a solution, nearest to the given reading first. None has a needless change.
    pub found: Vec<Variant>,
    /// Whether time ran out before a variant was found or all were ruled out.
    pub is_cut_short: bool,
}

impl<'a> Misreadings<'a> {
    /// Tries `lists` in each of the `orders`, which they must fit, with each likely hole.
    pub fn in_orders(
        lists: &'a [Dial],
        target: Number,
        given: Reading,
        orders: &[Order],
        budget: &Budget,
    ) -> Self {
        let budget = budget.within(TIME_FOR_ALL);
        let mut misreadings =
            Self { lists, target, given, budget, found: Vec::new(), is_cut_short: false };
        let readings = iproduct!(misreadings.likely_holes(), orders)
            .map(|(hole, &order)| Reading { order, hole });
        misreadings
            .try_each(readings.filter(|&reading| reading != given).map(Variant::from).collect());
        misreadings
    }

    /// Tries the other orders. If none helps, tries each dial mirrored, and other targets where
    /// the file states none.
    pub fn of(stack: &'a Stack, budget: &Budget) -> Self {
        let (lists, given) =
            (stack.lists(), Reading { order: stack.file_order(), ..stack.reading });
        let is_possible = |order: &Order| {
            *order == given.order || !stack.file_states_order && order.fit(lists).is_ok()
        };
        let orders = Order::all().filter(is_possible).collect_vec();
        let mut misreadings = Self::in_orders(lists, stack.target, given, &orders, budget);
        if misreadings.found.is_empty() {
            let mut variants = Vec::new();
            for hole in misreadings.likely_holes() {
                let plain = Variant::from(Reading { hole, ..given });
                variants
                    .extend((0..lists.len()).map(|dial| Variant { mirrored: Some(dial), ..plain }));
                if stack.is_guess {
                    variants.extend(
                        (1..=HIGHEST_TARGET)
                            .map(|target| Variant { target: Some(target), ..plain }),
                    );
                }
            }
            misreadings.try_each(variants);
        }
        misreadings
    }

    /// What may be meant as a hole: the given number, none, 0, -1, and the commonest number in a
    /// file that has no hole.
    fn likely_holes(&self) -> Vec<Option<Number>> {
        let places = || self.lists.iter().flat_map(Dial::places);
        let counts = places().flatten().counts();
        let commonest =
            counts.iter().max_by_key(|&(number, count)| (count, number)).map(|entry| *entry.0);
        let unusual = commonest.filter(|_| places().all(|place| place.is_some()));
        let numbers = [0, -1].into_iter().chain(unusual).filter(|hole| counts.contains_key(hole));
        [self.given.hole, None].into_iter().chain(numbers.map(Some)).unique().collect()
    }

    fn try_each(&mut self, mut open: Vec<Variant>) {
        open.sort_by_cached_key(|variant| variant.changes(self.given).len());
        for time in TRIES {
            let mut undecided = Vec::new();
            for variant in open {
                if self.found.len() == MOST_NAMED || self.has_needless_change(variant) {
                    continue;
                }
                match self.has_solution(variant, time) {
                    Some(true) => self.found.push(variant),
                    Some(false) => {}
                    None => undecided.push(variant),
                }
            }
            if !self.found.is_empty() {
                self.is_cut_short = false;
                return;
            }
            open = undecided;
        }
        self.is_cut_short |= !open.is_empty();
    }

    /// Whether some of its changes are known to be enough.
    fn has_needless_change(&self, variant: Variant) -> bool {
        let changes = variant.changes(self.given);
        self.found
            .iter()
            .any(|found| found.changes(self.given).iter().all(|change| changes.contains(change)))
    }

    /// Gives `None` if the time runs out.
    fn has_solution(&self, variant: Variant, time: Duration) -> Option<bool> {
        self.budget.check().ok()?;
        let mut lists = self.lists.to_vec();
        if let Some(dial) = variant.mirrored {
            let rows = &mut lists[dial].rings;
            if variant.reading.order.row_per_column {
                rows.reverse();
            } else {
                rows.iter_mut().flatten().for_each(|ring| ring.reverse());
            }
        }
        let stack =
            Stack::new(variant.target.unwrap_or(self.target), lists, variant.reading, false);
        let (cubes, _) = first_cubes(&stack, 1, &self.budget.within(time)).ok()?;
        Some(!cubes.is_empty())
    }

    /// A sentence for each variant that was found.
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        self.found.iter().map(|variant| {
            let changes = variant.changes(self.given).join(" and ");
            format!("If {changes}, there is a solution: {}.", variant.advice(self.given))
        })
    }
}
