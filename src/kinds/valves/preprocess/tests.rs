//! Probing, against the solutions that the search lists without it.

use std::ops::ControlFlow;

use super::forest::Forest;
use crate::kinds::valves::arms::Arms;
use crate::kinds::valves::search::MazeSearch;
use crate::kinds::valves::tight::generate;
use crate::kinds::valves::valve::Spins;
use crate::puzzle::ChoiceSearch;
use crate::{Budget, Recipe, Rules};

#[test]
fn probing_drops_spins_that_propagation_keeps_and_none_of_a_solution() {
    let (budget, mut helped) = (Budget::default(), 0);
    for seed in 0..60 {
        let recipe = Recipe { seed, rules: Rules::new().with("wrap", 1), ..Recipe::default() };
        let maze = generate([4, 4], &recipe, &budget).unwrap();
        let (arms, all) = (Arms::of(&maze).unwrap(), maze.junctions.all_spins());
        let spins_left = |forest: &Forest| (0..16).map(|it| forest.spins(it).len()).sum::<usize>();

        let mut forest = Forest::new(&maze, &arms, &all);
        assert!(forest.propagate(&budget).unwrap().is_ok());
        let before = spins_left(&forest);
        assert!(forest.probe(&budget).unwrap().is_ok());
        helped += usize::from(spins_left(&forest) < before);

        let listed = MazeSearch(&maze).cubes(&all, &budget, &mut |cube| {
            let is_kept = |it| Spins::within(cube, it).is_subset(forest.spins(it));
            assert!((0..16).all(is_kept), "seed {seed}");
            Ok(ControlFlow::Continue(()))
        });
        listed.unwrap();
    }
    assert!(helped >= 10, "{helped}");
}
