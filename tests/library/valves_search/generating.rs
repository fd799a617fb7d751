use puzzlesat::{Engine, ErrorKind, Options, Scope, Solutions, Status};

use super::{generate, try_generate};
use crate::common::read;

/// The generator proves its claims by search, so SAT checks them.
fn count_by_sat(text: &str) -> u64 {
    let count = read(text).count(&Options::default().engine(Engine::Sat), Scope::default());
    count.unwrap().solutions.try_into().unwrap()
}

#[test]
fn mazes_have_as_many_solutions_as_asked() {
    for (seed, size) in
        (0..).zip([[1, 1], [1, 5], [4, 1], [2, 2], [3, 3], [5, 4], [6, 6], [4, 9]].repeat(4))
    {
        let text = |solutions| generate(&size, seed, solutions).to_text();
        assert!(count_by_sat(&text(Solutions::Some)) >= 1, "{size:?}, seed {seed}");
        assert_eq!(count_by_sat(&text(Solutions::Unique)), 1, "{size:?}, seed {seed}");
        if size.iter().all(|&side| side >= 3) {
            assert_eq!(count_by_sat(&text(Solutions::None)), 0, "{size:?}, seed {seed}");
        }
    }
}

#[test]
fn a_large_unique_maze_is_unique() {
    assert_eq!(count_by_sat(&generate(&[25, 25], 1, Solutions::Unique).to_text()), 1);
}

#[test]
fn no_single_sprinkler_gives_an_unsolvable_maze_away() {
    let mut maze: serde_json::Value =
        serde_json::from_str(&generate(&[6, 6], 2, Solutions::None).to_text()).unwrap();
    for sprinkler in maze["sprinklers"].as_array().unwrap().clone() {
        maze["sprinklers"] = vec![sprinkler].into();
        assert_eq!(
            read(&maze.to_string()).solve(&Options::default()).unwrap().status,
            Status::Solved
        );
    }
}

#[test]
fn a_seed_always_gives_the_same_maze() {
    let fingerprint = |seed, solutions| {
        let text = generate(&[], seed, solutions).to_text();
        text.bytes()
            .filter(u8::is_ascii_digit)
            .fold(0u32, |hash, digit| hash.wrapping_mul(31).wrapping_add(digit.into()))
    };
    let kinds = [Solutions::Some, Solutions::Unique, Solutions::None];
    assert_eq!(
        kinds.map(|solutions| fingerprint(7, solutions)),
        [3352940605, 966486019, 3118340034]
    );
    assert_ne!(fingerprint(7, Solutions::Some), fingerprint(8, Solutions::Some));
}

#[test]
fn bad_sizes_are_refused() {
    let refusal = |size: &[usize], solutions| try_generate(size, 0, solutions).unwrap_err().kind();
    assert_eq!(refusal(&[0, 4], Solutions::Some), ErrorKind::Input);
    assert_eq!(refusal(&[2, 2, 2], Solutions::Some), ErrorKind::Input);
    assert_eq!(refusal(&[2, 9], Solutions::None), ErrorKind::Input);
    assert_eq!(refusal(&[2100, 2000], Solutions::Some), ErrorKind::Limit);
    assert_eq!(refusal(&[usize::MAX, 2], Solutions::Some), ErrorKind::Limit);
}
