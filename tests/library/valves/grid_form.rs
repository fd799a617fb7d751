//! The grid form: what it means, what it refuses, and that any maze on a grid survives it.

use proptest::collection::vec;
use proptest::prelude::*;
use puzzlesat::{Budget, Kind, Recipe, Solutions, Style, Value};
use serde_json::json;

use super::{assert_refused, solutions, warnings};
use crate::common::read_with;
use crate::common::{read, seeded};

fn grid(picture: &str) -> String {
    format!("valve grid\n\n{picture}\n")
}

fn as_json(text: &str) -> Value {
    read(text).to_json().unwrap()
}

fn boxes() -> puzzlesat::Instance {
    read_with("┓━┓\n╹╹╹", &puzzlesat::Rules::new().with_text("goal", "net").unwrap())
}

const GARDEN: &str = "\
┌@   ─ *  ┐
     #    *v
├! < ┬    ╴

╵    .  # ╱";

#[test]
fn every_mark_means_what_the_page_says() {
    let maze = as_json(&grid(GARDEN));
    let elbow = json!({"connections": [[], [0, 1], [0, 3], []], "at": [0, 0]});
    assert_eq!(maze["junctions"][0], elbow);
    let spins = |junction: usize| maze["junctions"][junction]["max_spin"].clone();
    assert_eq!([spins(1), spins(3), spins(7), spins(8)], [2, 1, 1, 2]);
    assert_eq!(maze["source"], json!({"junction": 0}));
    assert_eq!(maze["one_way"], json!([[[2, 2], [5, 0]], [[4, 3], [3, 1]]]));
    assert_eq!(maze["sprinklers"], json!([[[1, 1], [2, 3]], [[2, 2], [5, 0]]]));
    let pipes = maze["pipes"].as_array().unwrap();
    assert_eq!(pipes.len(), 12 - 2 - 2);
    assert!(
        ![json!([[1, 2], [4, 0]]), json!([[7, 1], [8, 3]])].iter().any(|it| pipes.contains(it))
    );
    assert_eq!(maze.get("reach"), None);
}

#[test]
fn a_maze_may_be_typed_in_many_ways() {
    let clean = as_json(&grid(GARDEN));
    for text in [
        "valve grid\nF@ - * 7\n   #   v*\nE!<T   l\nu  . # /",
        "My garden\r\n Valve Grid: ; a comment\r\n\r\n ┏@━*┓ ; tiles\r\n   # ↓\r\n     *\r\n ┣!←┳╸\r\n ╹o#╱",
        "valve grid\nF@\t-*\t7\n\t#\t*v\nE!<\tT\tl\nu\t.#\t/",
        "valve grid\n#############\n# F@ - * 7  #\n     #   v*\n# E!<T   l  #\n# u  . # /  #\n#############",
    ] {
        assert_eq!(as_json(text), clean, "{text}");
    }
}

#[test]
fn every_tile_has_an_ascii_spelling() {
    let boxes = grid("╵@ ╶ ╷ ╴ │ ─ └ ┌ ┐ ┘ ├ ┬ ┤ ┴ ┼ ╱ ╲ ╪ .");
    assert_eq!(as_json(&grid("u@ r d l | - L F 7 J E T 3 W + / \\ % .")), as_json(&boxes));
}

#[test]
fn without_goals_it_is_a_game_of_net() {
    assert_eq!(as_json(&grid("┓ ━ ┓\n╹ ╹@ ╹")), boxes().to_json().unwrap());
    assert!(!boxes().has_grid_form());
    assert_eq!(as_json(&grid("r@ - l?"))["reach"], json!([2]));
    assert_eq!(as_json(&grid("r@ * - .\nreach: all"))["reach"], json!([0, 1]));
    assert_eq!(solutions(&grid("r@ l\nreach: none")).len(), 16);
}

#[test]
fn it_is_taken_for_no_other_puzzle() {
    for picture in ["F7\nL@J", "3@7\n37\n77", "#.#\n#.#\n#.@#", ". 3 7\n. 7 3@", "F 7\nE@ 3"] {
        assert_eq!(read(&grid(picture)).kind(), "valves", "{picture}");
    }
}

#[test]
fn a_slip_is_refused_at_its_place() {
    for (picture, line, culprit, cause) in [
        ("r@ x", 3, "x", "neither a tile"),
        ("r @l", 3, "@", "right after its tile"),
        ("r l", 3, "r", "no source"),
        ("r@ l@", 3, "l@", "second source"),
        ("r@ l\nr l u", 4, "u", "has 2 places and this one 3"),
        ("r@  l\n  *\nr   l", 4, "*", "column of its tile"),
        ("r@ l\n   *\n   r l", 4, "*", "line the rows up"),
        ("r@  7\n    L   l", 4, "L", "a later tile of the row above"),
        ("r@ 7 .\n\n       L l .", 5, "L", "a later tile of the row above"),
        ("    r@  7\nL   l", 3, "r", "a later tile of the row below"),
        ("F@  T   7\n\t#\nL   W   J", 4, "\t", "a tab is 4 or 8 columns"),
        ("F@  7\n\t*\nL   J", 4, "\t", "a tab is 4 or 8 columns"),
        ("F@\t7\n        #\nL\tJ\n  *", 6, "*", "column of its tile"),
        ("r@ v l", 3, "v", "across its pipe"),
        ("r@ <> l", 3, ">", "both ways"),
        ("r@ #* l", 3, "*", "needs a pipe"),
        ("r@ l *", 3, "*", "needs a pipe"),
        ("r S l", 3, "S", "outside a grid"),
        ("r@ l\nwarp: yes", 4, "warp", "wrap"),
        ("r@ l\nwrap: maybe", 4, "maybe", "yes or no"),
        ("r@ l\nwrap: no\nwrap: yes", 5, "wrap", "twice"),
        ("r@ l(a)", 3, "l", "no line starts with the note (a)"),
        ("r@ l(a", 3, "(", "in brackets"),
        ("r@ l\n(a) {}", 4, "(a)", "no tile"),
        ("r@ l(a)\n(a) {\"max_spin\": 5}", 4, "(a)", "from 1 to"),
        ("r@ l(a)\n(a) {\"number\": 2}", 4, "(a)", "from 0 to 1"),
        ("r@ l(a)\n(a) {\"sides\": \"uu\"}", 4, "(a)", "at most once"),
        ("r@ .(a)\n(a) {\"sides\": \"u\"}", 3, ".", "exit on the side \"left\""),
        ("r@ &", 3, "&", "\"connections\""),
        ("r@ u\nexits: piped", 3, "u", "no exit"),
    ] {
        assert_refused(&grid(picture), line, culprit, cause);
    }
    assert_refused("┌@ ┐\n└  ┘", 1, "┌", "starts with the line \"valve grid\"");
}

#[test]
fn the_mazes_of_an_editor_come_out_tidy() {
    let tidy = grid("┌@   ─ * ┐\n     #   *v\n├! < ┬   ╴\n\n╵    . # ╱");
    let written = read(&as_json(&grid(GARDEN)).to_string()).to_grid().unwrap();
    assert_eq!(written, tidy);
}

#[test]
fn generated_mazes_are_short_and_keep_their_solutions() {
    for (seed, solutions_wanted) in (0..6).zip([Solutions::Some, Solutions::Unique].repeat(3)) {
        let mut recipe = Recipe::default();
        (recipe.size, recipe.seed, recipe.solutions) = (vec![5, 5], seed, solutions_wanted);
        let maze = Kind::named("valves").unwrap().generate(&recipe, &Budget::default()).unwrap();
        let text = maze.to_grid().unwrap();
        assert!(text.len() < 500 && text.contains("\nS") && !text.contains('('), "{text}");
        assert_eq!(solutions(&text), solutions(&maze.to_text()), "{text}");
    }
}

#[test]
fn boards_of_net_keep_their_barriers_and_wrapping() {
    for id in ["3x2:ce1h4v32", "3x3w:5v5h5d7ha124", "2x1w:55", "1x1w:f"] {
        let text = read(id).to_grid().unwrap();
        assert_eq!(as_json(&text), as_json(id), "{text}");
    }
}

fn chain(at: [Value; 3]) -> String {
    let [first, second, third] = at;
    let junction = |valve: &str, at: Value| match at {
        Value::Null => json!({"valve": valve}),
        at => json!({"valve": valve, "at": at}),
    };
    json!({"junctions": [junction("end", first), junction("elbow", second), junction("end", third)],
        "pipes": [[[0, 1], [1, 3]], [[1, 2], [2, 0]]], "source": [0, 1], "sprinklers": [[[1, 2], [2, 0]]]})
    .to_string()
}

#[test]
fn positions_may_be_missing_or_at_any_spacing() {
    let plain = read(&chain([json!([0, 0]), json!([1, 0]), json!([1, 1])])).to_grid().unwrap();
    for at in [[json!([0, 0]), json!([2.5, 0]), json!([2.5, 80])], [const { Value::Null }; 3]] {
        assert_eq!(read(&chain(at)).to_grid().unwrap(), plain);
    }
}

#[test]
fn a_maze_off_the_grid_is_refused_with_the_reason_and_shown_with_it() {
    for (last, reason, warns) in [
        (Value::Null, "junction 2 has no \"at\"", true),
        (json!([0, 0]), "junction 2 has the same \"at\" as junction 0", true),
        (json!([0, 1]), "the pipe from [1, 2] to [2, 0] does not join neighbours", false),
    ] {
        let text = chain([json!([0, 0]), json!([1, 0]), last]);
        let maze = read(&text);
        assert!(maze.to_grid().unwrap_err().message().contains(reason), "{text}");
        assert!(maze.describe(None, &Style::default()).unwrap().contains(reason), "{text}");
        assert_eq!(warnings(&text).concat().contains(reason), warns, "{text}");
    }
}

#[test]
fn a_forgotten_pipe_shows() {
    let mut maze = boxes().to_json().unwrap();
    let shown = |maze: &Value| read(&maze.to_string()).describe(None, &Style::default()).unwrap();
    assert!(!shown(&maze).contains(['#', '[']), "{}", shown(&maze));
    maze["pipes"].as_array_mut().unwrap().remove(0);
    assert!(shown(&maze).contains("┐ # ─"), "{}", shown(&maze));
    assert!(shown(&maze).contains("Exits without a pipe: [0, 1], [1, 3]\n"), "{}", shown(&maze));
}

#[test]
fn an_end_cannot_be_reached() {
    let maze = r#"{"junctions": ["end", "end"], "pipes": [[[0, 1], [1, 3]]], "source": [0, 1], "reach": [J]}"#;
    assert!(warnings(&maze.replace('J', "1")).concat().contains("use a sprinkler"));
    assert!(warnings(&maze.replace('J', "0")).is_empty());
    assert!(warnings(&grid("r@ .?")).concat().contains("use a sprinkler"));
}

/// A junction: its sides in the order of its exits, a set of offsets for each, and some dice.
fn junction() -> impl Strategy<Value = (Vec<usize>, Vec<u8>, [usize; 4])> {
    let some = proptest::sample::subsequence(vec![0, 1, 2, 3], 1..=4).prop_shuffle();
    let sides = prop_oneof![2 => Just(vec![0, 1, 2, 3]), 1 => some];
    (sides, vec(0..16u8, 4), [0..12usize, 0..12, 0..12, 0..12])
}

/// Up to six junctions of any kind, in any order, on a grid of 3x2 with any pipes.
fn maze_on_a_grid() -> impl Strategy<Value = Value> {
    let places = proptest::sample::subsequence(vec![0, 1, 2, 3, 4, 5], 1..=6);
    let places = prop_oneof![places.clone(), places.prop_shuffle()];
    (places, vec(junction(), 6), vec(0..12usize, 12), 0..8usize).prop_map(
        |(places, all, dice, start)| {
            let (mut junctions, mut reach) = (Vec::new(), Vec::new());
            for (&place, (sides, offsets, dice)) in places.iter().zip(&all) {
                let (exits, arms) = (sides.len(), offsets[0]);
                let feeds = |port: usize, offset: usize| match dice[0] % 3 {
                    0 => offsets[port] >> offset & 1 == 1,
                    kind => {
                        arms >> port & arms >> ((port + offset) % exits) & 1 == 1
                            && offset + kind > 1
                    }
                };
                let port =
                    |port| (0..exits).filter(|&offset| feeds(port, offset)).collect::<Vec<_>>();
                let mut junction = json!({"connections": (0..exits).map(port).collect::<Vec<_>>(),
                "max_spin": dice[1] % exits + 1, "at": [place % 3, place / 3]});
                if dice[2] == 0 {
                    junction["name"] = json!("a) \"b\"; c: é\n");
                }
                reach.extend((dice[3] < 2).then_some(junctions.len()));
                junctions.push(junction);
            }
            let exit = |place: usize, side: usize| {
                let junction = places.iter().position(|&other| other == place)?;
                Some([junction, all[junction].0.iter().position(|&other| other == side)?])
            };
            let (mut pipes, mut one_way, mut sprinklers) = (Vec::new(), Vec::new(), Vec::new());
            for (index, die) in dice.into_iter().enumerate() {
                let (place, side) = (index / 2, index % 2 + 1);
                let next =
                    if side == 1 { (place % 3 < 2).then_some(place + 1) } else { Some(place + 3) };
                let ends = exit(place, side).zip(next.and_then(|next| exit(next, (side + 2) % 4)));
                let Some((from, to)) = ends.filter(|_| die > 1) else { continue };
                let ends = if die % 2 == 0 { [from, to] } else { [to, from] };
                if die < 5 { &mut one_way } else { &mut pipes }.push(ends);
                sprinklers.extend((die % 4 == 3).then_some(ends));
            }
            let last = places.len() - 1;
            let source = if start < 4 {
                json!([last, start % all[last].0.len()])
            } else {
                json!({"junction": start % places.len()})
            };
            json!({"junctions": junctions, "pipes": pipes, "one_way": one_way, "source": source,
            "sprinklers": sprinklers, "reach": reach})
        },
    )
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_maze_on_a_grid_reads_back_with_the_same_solutions(maze in maze_on_a_grid()) {
        let original = read(&maze.to_string());
        let text = original.to_grid().unwrap();
        let copy = read(&text);
        prop_assert_eq!(solutions(&text), solutions(&maze.to_string()), "{}", text);
        prop_assert_eq!(copy.choice_names().unwrap().labels, original.choice_names().unwrap().labels);
        prop_assert_eq!(as_json(&copy.to_text()), copy.to_json().unwrap(), "{}", text);
        prop_assert_eq!(read(&original.to_json().unwrap().to_string()).to_text(), original.to_text());
    }

    #[test]
    fn no_text_makes_the_reader_panic(rows in vec("[ ._F┐|/&@!?*#<>^vS()a\t]{0,7}", 0..5), wraps: bool) {
        let text = grid(&rows.join("\n")) + if wraps { "wrap: yes" } else { "exits: piped" };
        match crate::common::try_read(&text, &puzzlesat::Rules::new()) {
            Ok(maze) => prop_assert_eq!(solutions(&maze.to_text()), solutions(&text)),
            Err(error) => prop_assert!(error.location().is_some(), "{}", error),
        }
    }
}
