//! Random mazes. The slots lie on a grid, and pipes are laid along the water of a planted solution.
//!
//! To make that solution the only one, every wet port gets a sprinkler, and cards are changed until
//! the SAT solver finds no other. One more sprinkler, at a dry port, then leaves no solution at all.
//! Only the solver's verdicts are used, never its models, so a seed's maze does not depend on it.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::encode::Encoder;
use super::flow::Flow;
use super::maze::{Card, Face, MOST_CARDS, Maze, PORTS, Port, card_of, faces_of};
use crate::puzzle::{Encoding, Request};
use crate::sat::Sat;
use crate::{Budget, Error, Random, Recipe, Result, Solutions};

const USUAL_CARDS: usize = 6;
const MOST_CARDS_TO_PROVE: usize = 20;
/// The sizes of a card's channels.
const PATTERNS: [&[usize]; 5] = [&[2, 2], &[2, 2], &[2, 2, 2], &[3, 2], &[4]];
const ATTEMPTS: usize = 100;
const CHANGES_PER_CARD: usize = 300;

pub fn maze(recipe: &Recipe, budget: &Budget) -> Result<Maze> {
    let cards = match recipe.size[..] {
        [] => USUAL_CARDS,
        [cards] if cards > 0 => cards,
        _ => return Err(Error::input("the size of cards is their number, such as 6")),
    };
    let (most, which) = match recipe.solutions {
        Solutions::Some => (MOST_CARDS, ""),
        _ => (MOST_CARDS_TO_PROVE, " for a maze with one solution or none"),
    };
    if cards > most {
        return Err(Error::limit(format!("{cards} cards are over the limit of {most}{which}")));
    }
    let mut random = Random::new(recipe.seed);
    for _ in 0..ATTEMPTS {
        let mut draft = Draft::new(cards, &mut random);
        if recipe.solutions == Solutions::Some {
            return Ok(draft.with_a_sprinkler_per_slot());
        }
        if !draft.make_unique(budget)? {
            continue;
        }
        draft.remove_spare_sprinklers(budget)?;
        if recipe.solutions == Solutions::Unique || draft.add_a_dry_sprinkler() {
            draft.maze.sprinklers.sort();
            return Ok(draft.maze);
        }
    }
    Err(Error::limit(format!("none of {ATTEMPTS} random mazes had so few solutions")))
}

fn pick<T>(random: &mut Random, items: impl Iterator<Item = T>) -> Option<T> {
    let items = items.collect_vec();
    let index = random.below(items.len());
    items.into_iter().nth(index)
}

fn random_channels(random: &mut Random) -> Vec<Vec<usize>> {
    let mut ports = (0..PORTS).collect_vec();
    random.shuffle(&mut ports);
    let pattern = PATTERNS[random.below(PATTERNS.len())];
    pattern.iter().map(|&size| ports.drain(..size).sorted().collect()).sorted().collect()
}

struct Draft<'a> {
    maze: Maze,
    planted: Vec<Face>,
    random: &'a mut Random,
}

impl<'a> Draft<'a> {
    /// A maze without sprinklers, in which the planted faces bring water to every slot.
    fn new(slots: usize, random: &'a mut Random) -> Self {
        let card = |index: usize| {
            let letter = char::from(b'A' + (index % 26) as u8);
            let name = if index < 26 { letter.into() } else { format!("{letter}{}", index / 26) };
            Card { name, channels: random_channels(random) }
        };
        let cards = (0..slots).map(card).collect();
        let mut planted = (0..slots).map(|card| faces_of(card)[random.below(2)]).collect_vec();
        random.shuffle(&mut planted);
        let mut maze = Maze { cards, pipes: vec![], source: (0, 0), sprinklers: vec![] };
        maze.source.1 = maze.channels(planted[0])[0][0];

        let mut draft = Self { maze, planted, random };
        for slot in 1..slots {
            draft.lay_pipe(slot, 1..=1, true);
        }
        for slot in (0..slots).chain(0..slots) {
            draft.lay_pipe(slot, 0..=1, false);
        }
        draft
    }

    fn wet(&self) -> Vec<Port> {
        Flow::new(&self.maze).wet_ports(&self.planted)
    }

    fn pipe_at(&self, port: Port) -> Option<usize> {
        self.maze.pipes.iter().position(|pipe| pipe.contains(&port))
    }

    /// Leads water into a free channel of the slot, from one so many `steps` away. A pipe is
    /// branched only if that is allowed and no wet port is without one.
    fn lay_pipe(&mut self, slot: usize, steps: RangeInclusive<usize>, may_branch: bool) {
        let columns = (self.maze.slots() - 1).isqrt() + 1;
        let is_near = |from: usize| {
            let rows_apart = (from / columns).abs_diff(slot / columns);
            steps.contains(&(rows_apart + (from % columns).abs_diff(slot % columns)))
        };
        let wet = self.wet();
        let near = wet.iter().copied().filter(|&(from, _)| is_near(from));
        let (piped, open): (Vec<_>, Vec<_>) = near.partition(|&from| self.pipe_at(from).is_some());
        let starts = if open.is_empty() && may_branch { piped } else { open };
        let mut ends = self.maze.channels(self.planted[slot]).concat();
        ends.retain(|&port| self.pipe_at((slot, port)).is_none());
        ends.retain(|&port| !wet.contains(&(slot, port)) && (slot, port) != self.maze.source);
        let Some(start) = pick(self.random, starts.into_iter()) else { return };
        let Some(port) = pick(self.random, ends.into_iter()) else { return };
        match self.pipe_at(start) {
            Some(pipe) => self.maze.pipes[pipe].push((slot, port)),
            None => self.maze.pipes.push(vec![start, (slot, port)]),
        }
        // The order of a pipe's ports must not tell which way the water runs.
        self.maze.pipes.iter_mut().for_each(|pipe| pipe.sort());
        self.maze.pipes.sort();
    }

    fn with_a_sprinkler_per_slot(mut self) -> Maze {
        for ports in self.wet().chunk_by(|a, b| a.0 == b.0) {
            let port = ports[self.random.below(ports.len())];
            let pipe = self.pipe_at(port).map(|pipe| self.maze.pipes[pipe].clone());
            self.maze.sprinklers.push(pipe.unwrap_or(vec![port]));
        }
        self.maze.sprinklers = self.maze.sprinklers.into_iter().sorted().dedup().collect();
        self.maze
    }

    /// The slots in which some solution differs from the planted faces, up to `most` of them.
    #[allow(clippy::field_reassign_with_default, reason = "`Request` is non-exhaustive")]
    fn ambiguous_slots(&self, most: usize, budget: &Budget) -> Result<Vec<usize>> {
        let sat = Sat::new(&Default::default(), budget);
        let (mut formula, mut encoder) = (sat.formula()?, Encoder::new(&self.maze));
        let mut request = Request::default();
        request.lazy = true;
        encoder.encode(&mut formula, &request)?;
        let mut slots = Vec::new();
        for (slot, &face) in self.planted.iter().enumerate() {
            let is_planted = encoder.holds[slot][face as usize];
            while let Some(model) = formula.solve(&[!is_planted])? {
                if !encoder.refine(&model, &mut formula)? {
                    slots.push(slot);
                    break;
                }
            }
            if slots.len() == most {
                break;
            }
        }
        Ok(slots)
    }

    fn put_a_sprinkler_at_each_wet_port(&mut self) {
        self.maze.sprinklers = self.wet().into_iter().map(|port| vec![port]).collect();
    }

    /// Changes the cards of ambiguous slots until there are none, or gives up. A change is undone
    /// if it dries ports or makes more slots ambiguous.
    fn make_unique(&mut self, budget: &Budget) -> Result<bool> {
        self.put_a_sprinkler_at_each_wet_port();
        let mut ambiguous = self.ambiguous_slots(usize::MAX, budget)?;
        for _ in 0..CHANGES_PER_CARD * self.maze.slots() {
            let Some(&slot) = pick(self.random, ambiguous.iter()) else { return Ok(true) };
            let before = self.maze.clone();
            self.maze.cards[card_of(self.planted[slot])].channels = random_channels(self.random);
            self.lay_pipe(slot, 0..=1, false);
            self.put_a_sprinkler_at_each_wet_port();
            if self.maze.sprinklers.len() >= before.sprinklers.len() {
                let after = self.ambiguous_slots(ambiguous.len() + 1, budget)?;
                if after.len() <= ambiguous.len() {
                    ambiguous = after;
                    continue;
                }
            }
            self.maze = before;
        }
        Ok(false)
    }

    /// Takes away sprinklers while the planted faces stay the only solution.
    fn remove_spare_sprinklers(&mut self, budget: &Budget) -> Result<()> {
        self.random.shuffle(&mut self.maze.sprinklers);
        for index in (0..self.maze.sprinklers.len()).rev() {
            let sprinkler = self.maze.sprinklers.remove(index);
            if !self.ambiguous_slots(1, budget)?.is_empty() {
                self.maze.sprinklers.push(sprinkler);
            }
        }
        Ok(())
    }

    /// Adds a sprinkler that the planted faces miss, unless they wet every port.
    fn add_a_dry_sprinkler(&mut self) -> bool {
        let wet = self.wet();
        let ports = (0..self.maze.slots()).cartesian_product(0..PORTS);
        let dry = pick(self.random, ports.filter(|port| !wet.contains(port)));
        self.maze.sprinklers.extend(dry.map(|port| vec![port]));
        dry.is_some()
    }
}
