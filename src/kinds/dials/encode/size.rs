//! Predicts a formula's size to within a factor of two, in time linear in the puzzle.

use super::scale::Scale;
use crate::Result;
use crate::kinds::dials::dial::{Number, Ring};
use crate::kinds::dials::stack::Stack;
use crate::sat::Formula;

/// The variables and the literals of one gate.
const AND_GATE: [f64; 2] = [1.0, 7.0];
const HALF_ADDER: [f64; 2] = [2.0, 19.0];
const FULL_ADDER: [f64; 2] = [2.0, 50.0];

pub(super) struct Prediction {
    variables: f64,
    literals: f64,
}

pub(super) fn textbook(stack: &Stack, scale: &Scale) -> Prediction {
    let mut size = Prediction::of_turns(stack);
    size.add_binary_sums(stack, scale, stack.bottom());
    size
}

pub(super) fn tuned(stack: &Stack, scale: &Scale) -> Prediction {
    let (moving, columns) = (stack.bottom() as f64, stack.columns as f64);
    let mut size = Prediction::of_turns(stack);
    // These are the offsets, and the clauses that link them to the turns.
    size.add(columns, [moving, (7.0 * moving - 4.0).max(0.0) * columns]);
    match scale.unary_target() {
        Some(target) => size.add_unary_sums(stack, scale, target),
        None => size.add_binary_sums(stack, scale, 0),
    }
    size
}

impl Prediction {
    /// Refuses a formula of this size if it is over the limits.
    pub fn expect(self, formula: &Formula) -> Result<()> {
        formula.expect(self.variables as u64, self.literals as u64)
    }

    fn add(&mut self, times: f64, [variables, literals]: [f64; 2]) {
        self.variables += times * variables;
        self.literals += times * literals;
    }

    fn of_turns(stack: &Stack) -> Self {
        let turns = (stack.bottom() * stack.columns) as f64;
        Self { variables: 1.7 * turns, literals: 7.0 * turns }
    }

    fn add_unary_sums(&mut self, stack: &Stack, scale: &Scale, target: Number) {
        let columns = stack.columns as f64;
        for ring in 0..stack.rings {
            for layer in layers(stack, ring, 0) {
                let Layer { holes, numbers, in_sight, .. } = layer;
                if layer.is_still {
                    self.add(numbers, [0.0, 2.0]);
                    continue;
                }
                let clause_length = if layer.is_conditional { 2.7 } else { 1.8 };
                self.add(in_sight, [0.0, 2.0 * clause_length * numbers]);
                if holes > 0.0 && numbers > 0.0 {
                    self.add(in_sight, [1.0, 4.0 + 3.5 * holes + 3.0 * numbers]);
                }
            }
            let shown = scale.width(ring..=ring, target);
            self.add(columns * (shown - 1.0), [1.0, 2.0]);
            // Adding to a constant takes no new variables.
            let before = if ring == 0 { 1.0 } else { scale.width(0..=ring - 1, target) };
            if before > 1.0 {
                let after = scale.width(0..=ring, target);
                let pairs =
                    (before * shown).min(before * (after + 1.0)).min(shown * after + before);
                self.add(columns, [after - 1.0, 2.0 * (after - 1.0) + 5.0 * pairs]);
            }
        }
    }

    /// The dial `still` is the one that does not turn.
    fn add_binary_sums(&mut self, stack: &Stack, scale: &Scale, still: usize) {
        if scale.target.is_err() {
            return;
        }
        let columns = stack.columns as f64;
        let mut widths = Vec::new();
        for ring in 0..stack.rings {
            let (mut bits_used, mut columns_undecided) = (0, 0.0);
            for layer in layers(stack, ring, still) {
                let Layer { holes, numbers, in_sight, .. } = layer;
                if !layer.is_still && holes > 1.0 {
                    self.add(columns, [1.0, 3.0 * holes]);
                }
                if in_sight == 0.0 || layer.is_still && !layer.is_conditional {
                    continue;
                }
                let units = layer.places.iter().flatten().map(|&number| scale.units(ring, number));
                let set_bits: u32 = units.clone().map(Number::count_ones).sum();
                bits_used = units.fold(bits_used, |bits, units| bits | units);
                columns_undecided = in_sight.max(columns_undecided);
                if layer.is_conditional && !layer.is_still {
                    self.add(in_sight * (numbers + holes.min(1.0)), AND_GATE);
                }
                let share_of_turns = if layer.is_still { 1.0 / columns } else { 1.0 };
                self.add(in_sight * share_of_turns, [0.0, 3.0 * f64::from(set_bits)]);
            }
            let bits = f64::from(bits_used.count_ones()) * columns_undecided;
            self.add(bits, [1.0, 1.0]);
            widths.push(bits);
        }
        // Each ring but the widest is added once, and an adder's carries take up a bit more.
        let added = widths.iter().sum::<f64>() - widths.iter().copied().fold(0.0, f64::max);
        self.add(added, FULL_ADDER);
        self.add(added.min(columns * (stack.rings - 1) as f64), HALF_ADDER);
    }
}

/// One dial's part of a ring.
struct Layer<'a> {
    places: &'a Ring,
    holes: f64,
    numbers: f64,
    is_still: bool,
    /// In how many columns the dials above can leave it in sight.
    in_sight: f64,
    /// Whether that depends on their turns.
    is_conditional: bool,
}

/// The dials that have `ring`, from the top, when the dial `still` does not turn.
fn layers(stack: &Stack, ring: usize, still: usize) -> impl Iterator<Item = Layer<'_>> {
    let (mut in_sight, mut is_conditional) = (stack.columns as f64, false);
    stack.dials.iter().enumerate().filter_map(move |(index, dial)| {
        let places = dial.ring(ring)?;
        let numbers = places.iter().flatten().count() as f64;
        let (holes, is_still) = (places.len() as f64 - numbers, index == still);
        let layer = Layer { places, holes, numbers, is_still, in_sight, is_conditional };
        if is_still || holes == 0.0 {
            in_sight *= holes / places.len() as f64;
        }
        is_conditional |= !is_still && numbers > 0.0;
        Some(layer)
    })
}
