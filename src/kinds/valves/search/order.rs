//! The order in which a sweep takes a component's variables. The sweep's work is exponential in the
//! width of its frontier, so several orders are tried, and ranked by their widths.
//!
//! No positions are needed. Sorting junctions by the difference of their distances to two far-apart
//! ones gives a straight front across a grid, however it is numbered, and a fair one on other graphs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use num_bigint::BigUint;

use super::component::{Component, Node};
use crate::{Budget, Result};

/// Indices of a component's variables.
pub(super) type Order = Vec<usize>;

/// An order that takes no time to find.
pub(super) fn quick(component: &Component) -> Order {
    Incidence::new(component).greedy(&(0..component.variables.len()).collect_vec(), i32::MAX)
}

/// Many orders, the narrowest first. `landmarks` has the distances from a few far-apart junctions.
pub(super) fn ranked(
    component: &Component,
    landmarks: &[Vec<u32>],
    budget: &Budget,
) -> Result<Vec<Order>> {
    let incidence = Incidence::new(component);
    let variables = 0..component.variables.len();
    let fronts = landmarks.iter().permutations(2).map(|pair| {
        let position = |&variable: &usize| {
            let junction = component.variables[variable].junction;
            let [near, far] = [0, 1].map(|end| i64::from(pair[end][junction]));
            (near - far, near)
        };
        variables.clone().sorted_by_cached_key(position).collect_vec()
    });
    let mut orders = Vec::new();
    for base in std::iter::once(variables.clone().collect_vec()).chain(fronts) {
        budget.check()?;
        orders.extend([0, 1, i32::MAX].map(|slack| incidence.greedy(&base, slack)));
    }
    Ok(orders.into_iter().sorted_by_cached_key(|order| incidence.cost(order)).dedup().collect())
}

/// Which variables touch which nodes.
struct Incidence {
    nodes_of: Vec<Vec<Node>>,
    variables_on: Vec<Vec<usize>>,
}

impl Incidence {
    fn new(component: &Component) -> Self {
        let nodes_of = component.variables.iter().map(|of| of.nodes().collect_vec()).collect_vec();
        let mut variables_on = vec![Vec::new(); component.nodes];
        for (variable, nodes) in nodes_of.iter().enumerate() {
            nodes.iter().for_each(|&node| variables_on[node].push(variable));
        }
        Self { nodes_of, variables_on }
    }

    /// Follows `base`, but first takes any variable at the frontier that widens it by under `slack`.
    fn greedy(&self, base: &[usize], slack: i32) -> Order {
        let mut rank = vec![0; base.len()];
        base.iter().enumerate().for_each(|(position, &variable)| rank[variable] = position);
        let mut uses_left = self.variables_on.iter().map(Vec::len).collect_vec();
        let shared = |nodes: &Vec<Node>| nodes.iter().filter(|&&node| uses_left[node] > 1).count();
        let mut growth = self.nodes_of.iter().map(|nodes| shared(nodes) as i32).collect_vec();
        let mut taken = vec![false; base.len()];
        let (mut order, mut eager, mut base) =
            (Vec::new(), BinaryHeap::new(), base.iter().copied());
        while let Some(variable) = eager.pop().map(|Reverse((_, _, at))| at).or_else(|| base.next())
        {
            if std::mem::replace(&mut taken[variable], true) {
                continue;
            }
            order.push(variable);
            for &node in &self.nodes_of[variable] {
                // The other variables no longer add a node that is on the frontier, and the last
                // of them takes it off.
                let (users, left) = (&self.variables_on[node], uses_left[node]);
                let relief = i32::from(left == users.len()) + i32::from(left == 2);
                uses_left[node] -= 1;
                if relief == 0 {
                    continue;
                }
                for &other in users.iter().filter(|&&other| !taken[other]) {
                    growth[other] -= relief;
                    if growth[other] < slack {
                        eager.push(Reverse((growth[other], rank[other], other)));
                    }
                }
            }
        }
        order
    }

    /// The sum of `2^width` over the steps.
    fn cost(&self, order: &[usize]) -> BigUint {
        let mut uses = vec![0; self.variables_on.len()];
        let mut steps_of_width = vec![0u32; self.variables_on.len() + 1];
        let mut width = 0;
        for &variable in order {
            for &node in &self.nodes_of[variable] {
                uses[node] += 1;
                width += usize::from(uses[node] == 1);
                width -= usize::from(uses[node] == self.variables_on[node].len());
            }
            steps_of_width[width] += 1;
        }
        steps_of_width.iter().rev().fold(BigUint::ZERO, |cost, &steps| (cost << 1) + steps)
    }
}
