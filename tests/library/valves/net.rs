//! Boards of Net: game IDs, links, saved games and grids of box-drawing characters.

use puzzlesat::{Options, ProvedBy, Rules, Scope};

use super::{assert_over_limit, assert_refused, solutions, warnings};
use crate::common::{listed, methods, read, read_with, trip};

/// Two ends above two elbows, each one notch clockwise of its place in a U.
const U: &str = "2x2:4493";

#[test]
fn arms_are_bits_and_spins_are_counterclockwise() {
    assert_eq!(solutions("2x1:82"), [[1, 1]]);
    assert_eq!(solutions("1x3:151"), [[3, 1, 1]]);
    assert_eq!(solutions(U), [[1, 1, 1, 1]]);
}

#[test]
fn wrapping_adds_ways_and_barriers_take_them() {
    assert_eq!(solutions("2x1w:14"), [[0, 0], [2, 2]]);
    assert_eq!(solutions("2x1w:1v4"), [[2, 2]]);
    assert_eq!(solutions("2x1w:14v"), [[0, 0]]);
    assert!(solutions("1x2:8h2").is_empty());
}

#[test]
fn pasted_ids_read_alike() {
    let clean = read("2x2w:ab4vh1").to_text();
    for pasted in [
        "  2X2W:AB4VH1  \r\n",
        "2x2wb0.25a:ab4hv1",
        "```\n2x2w:ab\n4vh1\n```",
        "2x2w: a b 4vh 1",
        "2x2 of today\n2x2w:ab4vh1",
    ] {
        assert_eq!(read(pasted).to_text(), clean, "{pasted}");
    }
    assert_eq!(warnings(U), [""; 0]);
    assert_eq!(
        warnings(&format!("Net\n{U}")),
        ["maze, line 1: skipped a title line above the game ID"]
    );
}

#[test]
fn faults_are_refused_at_their_place() {
    assert_refused("2x2:449", 1, "", "asks for 4 tiles, but there are only 3");
    assert_refused("2x2:4493\nf", 2, "f", "more tiles than the 4");
    assert_refused("2x2:44g3", 1, "g", "neither a tile");
    assert_refused("2x2:v4493", 1, "v", "neither a tile");
    assert_refused("2x2q:4493", 1, "q", "expected a colon");
    assert_refused("5x5#12345", 1, "#", "random seed");
    assert_refused("0x5:", 1, "0x5", "at least one junction");
    assert_refused("2x1:82\n1x3:151", 2, "1x3", "more tiles");
    assert_over_limit("99999999999999999999999x99999999999:1", "4200000 junctions");
}

#[test]
fn too_few_arms_need_no_solver() {
    let report = read("2x2:1119").solve(&Options::default()).unwrap();
    assert_eq!(report.proved_by, Some(ProvedBy::Bound));
    assert!(report.reason.unwrap().contains("too few arms"));
}

#[test]
fn empty_places_need_no_water() {
    // In a corner, at the centre, everywhere, all round one tile, and between two.
    for (id, expected) in [
        ("2x2:0816", &[&[0, 0, 0, 0][..]][..]),
        ("3x3:95ca0a216", &[&[0; 9]]),
        ("2x1:00", &[&[0, 0]]),
        ("3x1:500", &[&[0, 0, 0], &[1, 0, 0]]),
        ("3x1:104", &[]),
    ] {
        for options in methods().into_iter().flat_map(|one| [one.clone().settle(false), one]) {
            assert_eq!(listed(&read(id), &options, Scope::default()), expected, "{id}");
        }
        assert_eq!(trip(&read(id), "tuned", None).solution.is_some(), !expected.is_empty());
    }
}

#[test]
fn loops_and_arms_that_meet_nothing_are_allowed() {
    assert!(solutions("2x2:9c36").contains(&vec![0; 4]));
    assert_eq!(solutions("2x1:f4"), [[0, 0]]);
}

#[test]
fn a_board_is_written_as_its_game_id() {
    for id in ["2x2:4493", "3x2:ce1h4v32", "2x2w:ab4vh1", "1x1w:f", "3x1:104"] {
        assert_eq!(read(id).to_text(), format!("{id}\n"));
    }
    let long = read(&format!("150x150:{}", "5".repeat(22_500))).to_text();
    assert_eq!((long.lines().count(), read(&long).to_text()), (3, long.clone()));
}

fn saved(game: &str, rest: &str) -> String {
    let magic = "SAVEFILE:41:Simon Tatham's Portable Puzzle Collection\nVERSION :1:1";
    format!("{magic}\nGAME    :{}:{game}\nPARAMS  :4:9x9w\n{rest}", game.len())
}

#[test]
fn every_form_gives_the_same_board() {
    for text in [
        "2:4493",
        "2b0.5a:4493",
        "https://example.org/js/net.html#2x2:4493",
        "Try this:\n<https://example.org/js/net.html#2x2%3A44%39%33>",
        "See [this](https://example.org/net.html#2:4493).",
        "2x2%3a4493",
        &saved("Net", "CPARAMS :8:2x2b0.25\nDESC    :4:4493\nNSTATES :1:1\n"),
        &saved("Net", "CPARAMS :3:2x2\r\nDESC    :4:4493\r\nMOVE    :4:A0,0\r\n"),
        "╴╴\n┌└",
        "\n\t  ╸╸ \r\n\t  ┏┗\r\n\r\n",
        "Level 1\n\n```\n  ╴╸\n  ╭╰\n```",
    ] {
        assert_eq!(read(text).to_text().trim_end(), U, "{text}");
    }
    let moved = saved("Net", "CPARAMS :3:2x2\nDESC    :4:4493\nMOVE    :4:A0,0");
    assert!(warnings(&moved)[0].contains("starting position"));
}

#[test]
fn a_grid_has_every_tile_and_empty_places() {
    let as_net = |grid| read_with(grid, &Rules::new().with_text("goal", "net").unwrap()).to_text();
    for grid in [".╶╵└\n╴─┘┴\n╷┌│├\n┐┬┤┼", " ╺╹┗\n╸━┛┻\n╻┏┃┣\n┓┳┫╋"]
    {
        assert_eq!(as_net(grid), "4x4:0123456789abcdef\n");
    }
    assert_eq!(as_net("  ...\n    ╷\n  ╶─┘\n  ╷"), "3x4:000008156800\n");
}

#[test]
fn faults_of_the_other_forms_are_refused_at_their_place() {
    assert_refused("https://example.org/net.html#5x5%2312", 1, "5x5", "random seed");
    assert_refused("https://example.org/net.html#2x2:44x3", 1, "x3", "neither a tile");
    assert_refused("https://example.org/netslide.html#2x2:4493", 1, "https", "Netslide");
    assert_refused(&saved("Loopy", ""), 3, "Loopy", "not of Net");
    assert_refused(&saved("Net", "CPARAMS :3:2x2"), 5, "", "no DESC line");
    assert_refused(&saved("Net", "CPARAMS :3:2x2\nDESC    :4:44\n"), 6, "", "only 2");
    assert_refused(&saved("Net", &saved("Net", "")), 5, "Simon", "second saved game");
    assert_refused("┌┐\n└╝", 2, "╝", "neither a tile");
    assert_refused("┌┐\n└┘\n\n┌┐\n└┘", 3, "", "blank line");
    let sparse = "─".repeat(3000) + &"\n│".repeat(3000);
    assert_over_limit(&sparse, "4200000 junctions");
}
