//! Which kind a text is taken for, and so whose error a damaged one gets.

use puzzlesat::{Kind, Rules, Source};

use crate::common::{read, try_read};

fn detected(text: &str) -> Option<&'static str> {
    Kind::detect(&Source::new("input", text)).ok().map(|kind| kind.name())
}

#[test]
fn one_stray_character_anywhere_leaves_a_map_its_kind() {
    for (map, kind) in [
        ("2413432311323\n3215453535623\n3255245654254\n", "crucible"),
        ("#.######\n#>>.<^<#\n#.<..<<#\n######.#\n", "blizzard"),
    ] {
        for place in (0..map.len()).filter(|&place| !map[place..].starts_with('\n')) {
            for stray in ["#", ":", "x", "@", "?", "F", "┐", "("] {
                let text = [&map[..place], stray, &map[place + 1..]].concat();
                assert_eq!(detected(&text), Some(kind), "{text}");
            }
        }
    }
}

#[test]
fn the_end_of_a_long_text_counts_too() {
    let text = "123456\n".repeat(50) + &"This is a page of prose on something else.\n".repeat(999);
    assert_eq!(detected(&text), None);
}

#[test]
fn a_program_that_holds_dials_gets_their_error() {
    for function in ["turn", "get_sum", "get_edges"] {
        let text =
            format!("def {function}(ring):\n    return ring\n\nwheel = [[[3, None]], [[5, 1]]]");
        assert_eq!(detected(&text), Some("dials"));
        assert!(try_read(&text, &Rules::new()).unwrap_err().message().contains("keep only"));
    }
}

#[test]
fn other_texts_are_none_of_the_puzzles() {
    let masks = |rows| format!("{rows}\n6\n0\n{}", "0 8 12 6 14 1\n".repeat(rows));
    for text in [
        masks(2),
        masks(30),
        "import sys\n\ndef main():\n    print(sys.argv)\n".to_owned(),
        "names = [\n    'ann',\n    'bob',\n]\n".to_owned(),
        "name,age\nann,31\nbob,47\ncarl,9\ndora,50\n".to_owned(),
        "12\n34\n".chars().flat_map(|mark| [mark, '\0']).collect(),
    ] {
        let error = try_read(&text, &Rules::new()).unwrap_err();
        assert!(error.message().contains("none of the puzzles"), "{error}\n{text}");
    }
}

#[test]
fn a_title_does_not_decide_the_kind() {
    for title in ["Floor 3 of the city", "13x13 blocks", "Top secret map"] {
        assert_eq!(read(&format!("{title}\n{}", "2413432311323\n".repeat(13))).kind(), "crucible");
    }
    for title in ["The first floor", "// mine", "[Level 1]", "2x2:"] {
        assert_eq!(read(&format!("{title}\nvalve grid\nF@7\nL J")).kind(), "valves");
    }
}

#[test]
fn a_crucible_that_is_named_may_be_a_list_of_rows() {
    let as_crucible =
        |text| Kind::named("crucible").unwrap().parse(&Source::new("input", text), &Rules::new());
    for text in
        ["[[1, 2], [3, 4]]", "import numpy as np\ncity = np.array([\n (1, 2),\n (3, 4),\n])"]
    {
        assert_eq!(as_crucible(text).unwrap().to_text(), "12\n34\n");
    }
    for (text, cause) in [("[[1, 2], [3]]", "ragged"), ("[[1, 23]]", "0 and 9"), ("[[]]", "no map")]
    {
        assert!(as_crucible(text).unwrap_err().message().contains(cause), "{text}");
    }
}
