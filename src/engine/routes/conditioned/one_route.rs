//! The formula whose every model is one route, so that each variable means what its name says.
//!
//! In a timed graph a true node needs a true node before it and one after it, and each time has at
//! most one. In any other graph the nodes would not tell the moves between them, so each arc has a
//! variable, and a true node has exactly one true arc on either side.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::bounds::Bounds;
use super::loops::{forbid_cycles, require_tours};
use super::problem::Problem;
use super::unrolled::{Arc, Layers, Node, Unrolled};
use crate::sat::{Family, Formula, Lit};
use crate::{Cost, Result};

/// Which places get a variable for `visits`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Named {
    /// Every place, for a reader's own clauses.
    All,
    /// Those in the conditions.
    Mentioned,
}

pub(super) struct OneRoute {
    /// A literal for each of the conditions' atoms.
    pub atoms: Vec<Lit>,
    /// Literals that each say that the route ends with some cost.
    pub ends: Vec<(Cost, Lit)>,
    /// Whether a loop that costs nothing lies within the static bounds.
    pub has_free_loops: bool,
}

struct Writer<'a, 'f> {
    problem: &'a Problem<'a>,
    unrolled: &'a Unrolled,
    formula: &'a mut Formula<'f>,
    /// For each node, whether the route has it.
    at: Vec<Lit>,
    /// For each place, literals of which one is true exactly when the route visits it.
    entering: Vec<Vec<Lit>>,
    ends: Vec<(Cost, Lit)>,
}

impl OneRoute {
    /// Writes every clause but those of the conditions. The formula's choices tell its routes apart.
    pub fn write(
        problem: &Problem,
        bounds: &Bounds,
        bound: Cost,
        named: Named,
        formula: &mut Formula,
    ) -> Result<Self> {
        let (graph, names) = (&problem.graph, problem.graph.summary.names);
        let unrolled = &Unrolled::new(problem, bounds, Layers::Merged, bound, formula)?;
        let family = formula.family(names.fact, names.exact_meaning);
        let (mut at, mut numbers) = (Vec::new(), Vec::new());
        for node in &unrolled.nodes {
            numbers.clear();
            graph.given.fact(node.leg, node.state, node.cost, &mut numbers);
            at.push(formula.fact(family, &numbers));
        }
        let entering = vec![Vec::new(); graph.summary.places];
        let mut writer = Writer { problem, unrolled, formula, at, entering, ends: Vec::new() };
        if graph.is_timed() {
            writer.follow_nodes();
            writer.stand_in_one_place()?;
        } else {
            writer.follow_arcs()?;
        }
        writer.formula.rule(names.goal_rule);
        writer.formula.clause(writer.ends.iter().map(|&(_, end)| end));
        let atoms = writer.define_atoms(named);
        Ok(Self { atoms, ends: writer.ends, has_free_loops: !unrolled.components.is_empty() })
    }
}

impl Writer<'_, '_> {
    fn is_start(&self, node: &Node) -> bool {
        node.cost == 0 && self.problem.starts().contains(&node.state)
    }

    fn row_and_column(&self, place: usize) -> [i64; 2] {
        let columns = self.problem.graph.given.columns();
        [place / columns, place % columns].map(|number| number as i64)
    }

    fn follow_nodes(&mut self) {
        let (unrolled, at) = (self.unrolled, &self.at);
        let (into, from) = (unrolled.arcs_at(|arc| arc.to), unrolled.arcs_at(|arc| arc.from));
        let arc = |index: &u32| unrolled.arcs[*index as usize];
        for (index, node) in unrolled.nodes.iter().enumerate() {
            self.formula.rule(self.problem.graph.summary.names.move_rule);
            if self.is_start(node) {
                self.formula.clause([at[index]]);
            } else {
                self.formula.implies([at[index]], into[index].iter().map(|it| at[arc(it).from]));
            }
            self.formula.rule("go_on");
            if self.problem.is_end(node.leg, node.state) {
                self.ends.push((node.cost, at[index]));
            } else {
                self.formula.implies([at[index]], from[index].iter().map(|it| at[arc(it).to]));
            }
            self.formula.choice(&[at[index], !at[index]]);
            self.entering[node.state].push(at[index]);
        }
    }

    /// Each time has at most one leg, one row and one column, which takes far fewer variables than
    /// at most one node.
    fn stand_in_one_place(&mut self) -> Result<()> {
        self.formula.rule("stand_in_one_place");
        let families = [
            self.formula.family("leg(time, leg)", "the route is on no other leg at this time"),
            self.formula.family("row(time, row)", "the route is in no other row at this time"),
            self.formula.family("column(time, column)", "nor is it in another column"),
        ];
        let mut times = BTreeMap::<Cost, [BTreeMap<i64, Lit>; 3]>::new();
        let first = usize::from(self.problem.legs() == 1);
        for (node, &at) in self.unrolled.nodes.iter().zip(&self.at) {
            let [row, column] = self.row_and_column(node.state);
            let coordinates = times.entry(node.cost).or_default();
            for (axis, value) in [node.leg as i64, row, column].into_iter().enumerate().skip(first)
            {
                let lit = *coordinates[axis].entry(value).or_insert_with(|| {
                    self.formula.named(families[axis], format_args!("{}, {value}", node.cost))
                });
                self.formula.implies([at], [lit]);
            }
        }
        for values in times.into_values().flatten() {
            self.formula.at_most_one(&values.into_values().collect_vec());
        }
        self.formula.proceed()
    }

    /// The variable for an arc, which then counts as entering its places.
    fn declare(&mut self, family: Family, arc: Arc) -> Lit {
        let [from, to] = [arc.from, arc.to].map(|node| self.unrolled.nodes[node]);
        let ends = [from, to].map(|it| self.row_and_column(self.problem.graph.place_of(it.state)));
        let [[row, column], [to_row, to_column]] = ends;
        let lit = self.formula.fact(family, &[row, column, to_row, to_column, from.cost as i64]);
        for place in self.problem.places(from.state, to.state) {
            self.entering[place].push(lit);
        }
        self.formula.choice(&[lit, !lit]);
        lit
    }

    fn follow_arcs(&mut self) -> Result<()> {
        let unrolled = self.unrolled;
        let family = self.formula.family(
            "move(row, column, to_row, to_column, cost)",
            "the route, less its loops that cost nothing, makes this move after this cost",
        );
        let moves = unrolled.arcs.iter().map(|&arc| self.declare(family, arc)).collect_vec();
        let on_path = self.tour_free_loops(&moves)?;

        let begins = self.formula.family("begins(state)", "the route begins in this state");
        let ends = self.formula.family("ends(state, cost)", "the route ends here with this cost");
        let (into, from) = (unrolled.arcs_at(|arc| arc.to), unrolled.arcs_at(|arc| arc.from));
        let mut beginnings = Vec::new();
        for (index, node) in unrolled.nodes.iter().enumerate() {
            let [mut before, mut after] = [&into, &from]
                .map(|arcs| arcs[index].iter().map(|&arc| moves[arc as usize]).collect_vec());
            if self.is_start(node) {
                beginnings.push(self.formula.named(begins, format_args!("{}", node.state)));
                before.extend(beginnings.last());
            }
            if self.problem.is_end(node.leg, node.state) {
                let end = self.formula.named(ends, format_args!("{}, {}", node.state, node.cost));
                self.ends.push((node.cost, end));
                after.push(end);
            }
            let move_rule = self.problem.graph.summary.names.move_rule;
            for (rule, side) in [(move_rule, before), ("go_on", after)] {
                self.formula.rule(rule);
                define_or(self.formula, on_path[index], &side);
                self.formula.at_most_one(&side);
            }
        }
        self.formula.rule("begin_once");
        self.formula.exactly_one(&beginnings);
        self.formula.proceed()
    }

    /// Gives for each node whether it is on the route without its free loops.
    fn tour_free_loops(&mut self, moves: &[Lit]) -> Result<Vec<Lit>> {
        let (unrolled, mut on_path) = (self.unrolled, self.at.clone());
        let arcs = unrolled.arcs.iter().copied().zip(moves.iter().copied());
        let on_loops = arcs.filter(|&(arc, _)| unrolled.is_on_loop(arc)).collect_vec();
        if on_loops.is_empty() {
            return Ok(on_path);
        }
        let family = self.formula.family(
            "tours(row, column, to_row, to_column, cost)",
            "the route makes this move on a loop that costs nothing, after this cost",
        );
        let tours = on_loops.iter().map(|&(arc, _)| (arc, self.declare(family, arc))).collect_vec();
        let family = self.formula.family("on_path", "the route without its free loops has a node");
        self.formula.rule("define_at");
        for arcs in
            tours.iter().sorted_by_key(|it| it.0.to).collect_vec().chunk_by(|a, b| a.0.to == b.0.to)
        {
            let node = arcs[0].0.to;
            on_path[node] = self.formula.variable(family);
            let ways = arcs.iter().map(|it| it.1).chain([on_path[node]]).collect_vec();
            define_or(self.formula, self.at[node], &ways);
        }
        forbid_cycles(self.formula, &on_loops)?;
        require_tours(self.formula, unrolled, &tours, &on_path)?;
        Ok(on_path)
    }

    fn define_atoms(&mut self, named: Named) -> Vec<Lit> {
        let problem = self.problem;
        self.formula.rule("define_visits");
        let family = self.formula.family("visits(row, column)", "the route visits this cell");
        let mut is_named = vec![named == Named::All; self.entering.len()];
        // A decoder knows this formula by the family, so that must not be empty.
        is_named[problem.graph.summary.legs[0].start] = true;
        for visit in problem.visits.iter().filter(|visit| visit.time.is_none()) {
            is_named[visit.place] = true;
        }
        self.entering[problem.graph.summary.legs[0].start] = vec![Lit::TRUE];
        let mut visits = vec![Lit::FALSE; is_named.len()];
        for place in is_named.iter().positions(|&is_named| is_named) {
            visits[place] = self.formula.fact(family, &self.row_and_column(place));
            define_or(self.formula, visits[place], &self.entering[place]);
        }

        let timed = problem.visits.iter().filter_map(|it| Some(((it.place, it.time?), Vec::new())));
        let mut at_times = timed.collect::<BTreeMap<_, _>>();
        for (node, &at) in self.unrolled.nodes.iter().zip(&self.at) {
            at_times.entry((node.state, node.cost)).and_modify(|on_legs| on_legs.push(at));
        }
        let atoms = problem.visits.iter().map(|visit| match visit.time {
            None => visits[visit.place],
            Some(time) => self.formula.or(at_times[&(visit.place, time)].iter().copied()),
        });
        atoms.collect()
    }
}

/// Makes `any` true exactly when one of `lits` is.
fn define_or(formula: &mut Formula, any: Lit, lits: &[Lit]) {
    formula.implies([any], lits.iter().copied());
    for &lit in lits {
        formula.implies([lit], [any]);
    }
}
