//! The tuned encoding counts items and never names a pair, which removes their symmetry.
//!
//! It has two parts. Counting the items on each floor is a relaxation, which refutes nearly every
//! horizon that is too short. Also counting the pairs whose halves are on different floors makes
//! the formula exact. The functions are named and ordered as the rules in encodings/elevator.md.

use std::ops::RangeInclusive;

use super::bounds::{Horizon, pairs_where};
use super::step::{
    Action, Crossing, LoadByPlace, Position, expect_steps, known_position, stand_on_one_floor,
};
use crate::Result;
use crate::kinds::elevator::census::Census;
use crate::kinds::elevator::facility::Facility;
use crate::kinds::elevator::place::{Floor, Item, Place};
use crate::kinds::elevator::shared_bound::weak_slack;
use crate::sat::{Formula, Lit, Unary};

/// The redundant sums take clauses by the square of the pairs, and stop paying past this many.
const MOST_PAIRS_FOR_SUMS: i64 = 40;
const SHORTEST_OPENING: usize = 16;

/// The variables of the formula that counts items by floor.
pub(super) struct Relaxation {
    horizon: Horizon,
    /// Each step's action, and the counts after it.
    steps: Vec<(Action, Counts)>,
}

/// The state between two steps, as far as counts of items describe it.
struct Counts {
    elevator: Position,
    generators: ByFloor,
    microchips: ByFloor,
    /// For each ceiling, the items of both kinds under it.
    items_under: Vec<Unary>,
    /// The slack used so far, unless the horizon has too much of it to be worth counting.
    slack: Option<Unary>,
}

/// How many items of one kind are on each floor, and under each ceiling.
struct ByFloor {
    on: Vec<Unary>,
    under: Vec<Unary>,
}

/// How many pairs are in each place with two different floors.
pub(super) type SplitPairs = Vec<(Place, Unary)>;

impl Relaxation {
    pub fn encode(facility: &Facility, formula: &mut Formula, horizon: Horizon) -> Result<Self> {
        let start = counts_at_start(facility, &horizon);
        expect_item_counts(formula, &horizon, &start)?;
        let mut steps: Vec<(Action, Counts)> = Vec::new();
        for step in 1..=horizon.steps {
            formula.proceed()?;
            let before = steps.last().map_or(&start, |(_, counts)| counts);
            steps.push(count_items(formula, &horizon, step, before));
        }
        Ok(Self { horizon, steps })
    }

    /// Adds the counts of split pairs, after which every model is a plan. Gives those after each step.
    pub fn make_exact(
        &self,
        facility: &Facility,
        formula: &mut Formula,
    ) -> Result<Vec<SplitPairs>> {
        let at_start = |place| (place, Unary::constant(pairs_where(facility, |it| it == place)));
        let mut split: SplitPairs =
            Place::all(facility.floors).filter(|place| place.is_split()).map(at_start).collect();
        expect_split_pairs(formula, self, &split)?;
        let mut after_each = Vec::new();
        for (action, counts) in &self.steps {
            formula.proceed()?;
            count_split_pairs(formula, action, counts, &mut split);
            after_each.push(split.clone());
        }
        Ok(after_each)
    }

    /// Literals that all hold exactly if the step at `index`, whose pairs are `split`, leads to `census`.
    pub fn census_literals(&self, index: usize, split: &SplitPairs, census: &Census) -> Vec<Lit> {
        let counts = &self.steps[index].1;
        let mut lits = vec![counts.elevator[census.elevator]];
        // The totals are fixed, so no count can be above the census unless another is below it.
        for (floor, generators) in counts.generators.on.iter().enumerate() {
            let groups = census.groups.iter().filter(|group| group.0.generator == floor);
            lits.push(generators.at_least(groups.map(|group| group.1 as i64).sum()));
        }
        for (place, pairs) in split {
            let count = census.count(*place) as i64;
            lits.extend([pairs.at_least(count), pairs.at_most(count)]);
        }
        lits
    }

    /// For each step from 1, whether everything is on the top floor after it.
    pub fn done(&self) -> impl Iterator<Item = Lit> {
        let below_the_top = self.steps.iter().filter_map(|(_, counts)| counts.items_under.last());
        below_the_top.map(|items| items.at_most(0))
    }

    /// Solves under the assumption that the plan is regular after ever longer openings: it uses no
    /// more slack, and no middle floor holds more than a load of one kind. Long plans mostly are
    /// like that, and such a model is found far sooner. Returns the assumptions that had one.
    pub fn try_regular_endings(&self, formula: &mut Formula) -> Result<Vec<Lit>> {
        let Horizon { steps, slack, capacity, .. } = self.horizon;
        let mut opening = SHORTEST_OPENING;
        while 3 * opening <= steps {
            let ending = &self.steps[opening..];
            let mut assumptions =
                Vec::from_iter(ending[0].1.slack.as_ref().map(|used| used.at_least(slack)));
            for (_, counts) in ending {
                for on in [&counts.generators.on, &counts.microchips.on] {
                    assumptions.extend(on[1..on.len() - 1].iter().map(|it| it.at_most(capacity)));
                }
            }
            if formula.solve(&assumptions)?.is_some() {
                return Ok(assumptions);
            }
            opening *= 2;
        }
        Ok(Vec::new())
    }
}

fn counts_at_start(facility: &Facility, horizon: &Horizon) -> Counts {
    let [generators, microchips] = Item::BOTH.map(|item| {
        let on = |floor| pairs_where(facility, |place| place.floor(item) == floor);
        let under = |ceiling| pairs_where(facility, |place| place.floor(item) <= ceiling);
        ByFloor {
            on: (0..facility.floors).map(on).map(Unary::constant).collect(),
            under: (0..facility.top()).map(under).map(Unary::constant).collect(),
        }
    });
    let both = generators.under.iter().zip(&microchips.under);
    Counts {
        elevator: known_position(facility.start, facility.floors),
        items_under: both.map(|(one, other)| Unary::constant(one.low() + other.low())).collect(),
        generators,
        microchips,
        slack: horizon.is_tight().then(|| Unary::constant(0)),
    }
}

/// Writes one step of the relaxation.
fn count_items(
    formula: &mut Formula,
    horizon: &Horizon,
    step: usize,
    before: &Counts,
) -> (Action, Counts) {
    let elevator = stand_on_one_floor(formula, step, horizon.stops(step), horizon.floors());
    let action = Action::carry_a_load(formula, step, &before.elevator, &elevator, horizon.capacity);
    let mut after = update_counts(formula, horizon, before, &action, elevator);
    keep_floors_safe(formula, &after);
    keep_the_load_safe(formula, before, &action, &after);
    after.slack = before.slack.as_ref().map(|used| count_slack(formula, horizon, used, &action));
    if let Some(used) = &after.slack {
        keep_slack_to_unblock(formula, horizon, used, &after);
    }
    if horizon.pairs <= MOST_PAIRS_FOR_SUMS {
        add_up(formula, &after);
        if let Some(used) = &after.slack {
            account_for_distance(formula, horizon, used, step, &after);
        }
    }
    (action, after)
}

fn update_counts(
    formula: &mut Formula,
    horizon: &Horizon,
    before: &Counts,
    action: &Action,
    elevator: Position,
) -> Counts {
    let limits = horizon.items_under(action.step);
    debug_assert!(
        action.step < horizon.steps || limits.iter().all(|limit| *limit.end() == 0),
        "the limits of the last step state the goal"
    );
    formula.rule("update_counts");
    let [generators, microchips] = Item::BOTH
        .map(|item| update_counts_of(formula, item, before, action, &limits, horizon.pairs));
    let family = formula
        .family("items_under[step, floor, n]", "at least n items are on this floor or lower");
    let mut items_under = Vec::new();
    for (ceiling, count) in before.items_under.iter().enumerate() {
        let gains = action.gains(&action.items, |floor| floor <= ceiling);
        let name = (family, format_args!("{}", ceiling + 1));
        items_under.push(action.update(formula, name, count, &gains, limits[ceiling].clone()));
    }
    Counts { elevator, generators, microchips, items_under, slack: None }
}

/// `limits` says how many items of both kinds can be under each ceiling after the action.
fn update_counts_of(
    formula: &mut Formula,
    item: Item,
    before: &Counts,
    action: &Action,
    limits: &[RangeInclusive<i64>],
    pairs: i64,
) -> ByFloor {
    let (before, carried) = match item {
        Item::Generator => (&before.generators, &action.generators),
        Item::Microchip => (&before.microchips, &action.microchips),
    };
    let (top, item) = (limits.len(), item.noun());
    let family = formula.family(
        "on[step, item, floor, n]",
        "at least n generators or microchips are on this floor",
    );
    let mut on = Vec::new();
    for (floor, count) in before.on.iter().enumerate() {
        let most = limits.get(floor).map_or(2 * pairs, |limit| *limit.end());
        let lower_down = floor.checked_sub(1).map_or(0, |ceiling| *limits[ceiling].start());
        let gains = action.gains(carried, |other| other == floor);
        let name = (family, format_args!("{item}, {}", floor + 1));
        on.push(action.update(formula, name, count, &gains, 0..=pairs.min(most - lower_down)));
    }
    let family = formula.family(
        "under[step, item, floor, n]",
        "at least n generators or microchips are on this floor or lower",
    );
    // The lowest and the highest ceiling reuse the variables of the bottom and the top floor.
    let under = before.under.iter().enumerate().map(|(ceiling, count)| match ceiling {
        0 => on[0].clone(),
        _ if ceiling + 1 == top => on[top].taken_from(pairs),
        _ => {
            let gains = action.gains(carried, |floor| floor <= ceiling);
            let name = (family, format_args!("{item}, {}", ceiling + 1));
            action.update(formula, name, count, &gains, 0..=pairs.min(*limits[ceiling].end()))
        }
    });
    ByFloor { under: under.collect(), on }
}

/// A floor with generators has no more microchips than generators.
fn keep_floors_safe(formula: &mut Formula, counts: &Counts) {
    formula.rule("keep_floors_safe");
    for (generators, microchips) in counts.generators.on.iter().zip(&counts.microchips.on) {
        for count in microchips.range() {
            let given = [generators.at_least(1), microchips.at_least(count)];
            formula.implies(given, [generators.at_least(count)]);
        }
    }
}

/// States three facts about every safe step that do not follow from safe floors.
fn keep_the_load_safe(formula: &mut Formula, before: &Counts, action: &Action, after: &Counts) {
    formula.rule("keep_the_load_safe");
    let Action { generators, microchips, .. } = action;
    let carries_generator = generators.at_least(1);
    let has_generator = |counts: &Counts, floor: Floor| counts.generators.on[floor].at_least(1);
    // A microchip that travels with a generator has its own generator along.
    for count in microchips.range() {
        let given = [carries_generator, microchips.at_least(count)];
        formula.implies(given, [generators.at_least(count)]);
    }
    for &Crossing { taken, from, to } in &action.crossings {
        // Microchips that leave their generators cannot join other generators.
        let given = [taken, has_generator(after, from), has_generator(after, to)];
        formula.implies(given, [carries_generator]);
        // If only the carried generators are on the two floors, every microchip there is theirs.
        let alone =
            [taken, carries_generator, !has_generator(after, from), !has_generator(before, to)];
        for left in 1..=generators.high() {
            for met in 1..=generators.high() + 1 - left {
                let on = &after.microchips.on;
                let given =
                    alone.into_iter().chain([on[from].at_least(left), on[to].at_least(met)]);
                formula.implies(given, [generators.at_least(left + met)]);
            }
        }
    }
}

/// Returns the slack used after the action. A horizon near the optimum has very little, so the
/// solver rejects a bad step at once, and not hundreds of steps later.
fn count_slack(formula: &mut Formula, horizon: &Horizon, used: &Unary, action: &Action) -> Unary {
    let family =
        formula.family("slack[step, n]", "this step, or all so far, used at least n of the slack");
    formula.rule("count_slack");
    let now = Unary::new(formula, family, 0..=horizon.capacity - 1);
    let now = now.named(formula, family, format_args!("in {}", action.step));
    let (capacity, one) = (Unary::constant(horizon.capacity), Unary::constant(1));
    for way in &action.crossings {
        if way.to > way.from {
            Unary::require_sum(formula, &[way.taken], &action.items, &now, &capacity);
        } else {
            Unary::require_sum(formula, &[way.taken], &now, &one, &action.items);
        }
    }
    let total = used.plus(&now, formula, family, 0..=horizon.slack);
    total.named(formula, family, format_args!("up to {}", action.step))
}

/// Enough slack must remain to move the microchips that block the highest generator.
fn keep_slack_to_unblock(formula: &mut Formula, horizon: &Horizon, used: &Unary, counts: &Counts) {
    formula.rule("keep_slack_to_unblock");
    let Horizon { capacity, pairs, slack, .. } = *horizon;
    for (ceiling, under) in counts.microchips.under.iter().enumerate() {
        let above = under.taken_from(pairs);
        let room = capacity * (counts.microchips.under.len() - ceiling) as i64;
        let no_generator_above = counts.generators.under[ceiling].at_least(pairs);
        for excess in 1..=(above.high() - room).min(slack + 2) {
            let blocked = [no_generator_above, above.at_least(room + excess)];
            let enough_remains = |elevator_is_there| {
                used.at_most(slack - weak_slack(excess, capacity, elevator_is_there))
            };
            let elevator_is_there = counts.elevator[ceiling + 1..].iter().copied();
            formula.implies(blocked, [enough_remains(true)]);
            formula.implies(blocked, elevator_is_there.chain([enough_remains(false)]));
        }
    }
}

/// These sums are redundant. But a solver branches in the middle of the plan, and without them it
/// spends its time on counts that no start could lead to.
fn add_up(formula: &mut Formula, counts: &Counts) {
    formula.rule("add_up");
    let Counts { generators, microchips, items_under, .. } = counts;
    for kind in [generators, microchips] {
        for ([lower, upper], on) in kind.under.array_windows().zip(&kind.on[1..]) {
            Unary::require_sum(formula, &[], lower, on, upper);
        }
    }
    for (at, items) in items_under.iter().enumerate() {
        Unary::require_sum(formula, &[], &generators.under[at], &microchips.under[at], items);
    }
    for [lower, upper] in items_under.array_windows() {
        for count in lower.range() {
            formula.implies([lower.at_least(count)], [upper.at_least(count)]);
        }
    }
}

/// The items under the ceilings add up to the distance, which the step, the elevator's floor and
/// the slack `used` determine.
fn account_for_distance(
    formula: &mut Formula,
    horizon: &Horizon,
    used: &Unary,
    step: usize,
    counts: &Counts,
) {
    let family = formula.family(
        "distance[step, floor, n]",
        "the items under the ceilings up to this floor's add up to at least n",
    );
    formula.rule("account_for_distance");
    let (least, most) = horizon.distances(step).into_inner();
    let mut distance = counts.items_under[0].clone();
    for (ceiling, items) in counts.items_under.iter().enumerate().skip(1) {
        let higher = &counts.items_under[ceiling + 1..];
        let low = least - higher.iter().map(Unary::high).sum::<i64>();
        let high = most - higher.iter().map(Unary::low).sum::<i64>();
        distance = distance.plus(items, formula, family, low..=high);
        distance = distance.named(formula, family, format_args!("{step}, {}", ceiling + 1));
    }
    for floor in horizon.stops(step) {
        let ideal = Unary::constant(horizon.ideal_distance(step, floor));
        Unary::require_sum(formula, &[counts.elevator[floor]], used, &ideal, &distance);
    }
}

/// Advances `split` by one action. `counts` are those after it.
fn count_split_pairs(
    formula: &mut Formula,
    action: &Action,
    counts: &Counts,
    split: &mut SplitPairs,
) {
    let load = LoadByPlace::break_down_the_load(formula, action, counts.elevator.len());
    let (generators, microchips) = (&counts.generators.on, &counts.microchips.on);
    for (place, pairs) in split {
        *pairs = load.update_pairs(formula, *place, pairs, most_pairs(counts, *place));
        formula.rule("fry_nothing");
        formula.implies([pairs.at_least(1)], [generators[place.microchip].at_most(0)]);
        formula.rule("stay_within_the_counts");
        for count in pairs.range() {
            for items in [&generators[place.generator], &microchips[place.microchip]] {
                formula.implies([pairs.at_least(count)], [items.at_least(count)]);
            }
        }
    }
}

/// The most pairs that the ranges of the counts allow in a place.
fn most_pairs(counts: &Counts, place: Place) -> i64 {
    counts.generators.on[place.generator].high().min(counts.microchips.on[place.microchip].high())
}

/// Refuses a relaxation that would be too large. A sampled step begins from placeholders: the
/// counts of the `start`, widened by the items that can have moved since.
fn expect_item_counts(formula: &Formula, horizon: &Horizon, start: &Counts) -> Result<()> {
    expect_steps(formula, horizon.steps, rough_literals(horizon), |setup, measured, step| {
        let Some(earlier) = step.checked_sub(2) else {
            count_items(measured, horizon, step, start);
            return;
        };
        let family = setup.family("placeholder", "");
        let mut widen = |counts: &[Unary]| -> Vec<Unary> {
            let widened = counts.iter().enumerate().map(|(floor, count)| {
                let moved = horizon.moved(floor, earlier);
                Unary::new(setup, family, (count.low() - moved).max(0)..=count.high() + moved)
            });
            widened.collect()
        };
        let [generators, microchips] = [&start.generators, &start.microchips]
            .map(|kind| ByFloor { on: widen(&kind.on), under: widen(&kind.under) });
        let items_under = widen(&start.items_under);
        let elevator = stand_on_one_floor(setup, earlier, horizon.stops(earlier), horizon.floors());
        let most_slack = horizon.slack.min(earlier as i64 * (horizon.capacity - 1));
        let slack = horizon.is_tight().then(|| Unary::new(setup, family, 0..=most_slack));
        let placeholders = Counts { elevator, generators, microchips, items_under, slack };
        // One unmeasured step narrows the placeholders to the horizon's limits.
        let (_, before) = count_items(setup, horizon, step - 1, &placeholders);
        count_items(measured, horizon, step, &before);
    })
}

/// Refuses counts of split pairs that would be too large, with placeholders made in the same way.
fn expect_split_pairs(formula: &Formula, relaxed: &Relaxation, start: &SplitPairs) -> Result<()> {
    let horizon = &relaxed.horizon;
    expect_steps(formula, horizon.steps, rough_literals(horizon), |setup, measured, step| {
        let family = setup.family("placeholder", "");
        let (action, counts) = &relaxed.steps[step - 1];
        let widen = |(place, pairs): &(Place, Unary)| {
            let moved =
                horizon.moved(place.generator, step - 1) + horizon.moved(place.microchip, step - 1);
            let most = (pairs.high() + moved).min(most_pairs(counts, *place));
            (*place, Unary::new(setup, family, (pairs.low() - moved).clamp(0, most)..=most))
        };
        count_split_pairs(measured, action, counts, &mut start.iter().map(widen).collect());
    })
}

fn rough_literals(horizon: &Horizon) -> u64 {
    3 * (horizon.floors() as i64 * horizon.pairs * horizon.capacity) as u64
}
