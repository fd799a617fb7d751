//! The page's files and the examples, which are all in the binary.

use puzzlesat::Value;
use serde_json::json;

macro_rules! included {
    ($folder:literal: $($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../../", $folder, "/", $name)))),*]
    };
}

const PAGE: &[(&str, &str)] = included! { "web":
    "index.html", "style.css", "icon.svg",
    "js/board.js", "js/command.js", "js/dom.js", "js/jobs.js", "js/main.js", "js/painter.js",
    "js/picture.js", "js/save.js", "js/storage.js", "js/store.js", "js/tiles.js", "js/tools.js",
    "js/views/clauses.js", "js/views/compare.js", "js/views/design.js", "js/views/play.js",
    "js/views/puzzle.js", "js/views/question.js", "js/views/route.js", "js/views/rules.js",
    "js/views/what-if.js",
};

const EXAMPLES: &[(&str, &str)] = included! { "puzzles":
    "valves/net-7x7-barriers.txt", "valves/hexagonal-8x7.json", "valves/garden.json",
    "cards/six.json", "dials/wooden.txt",
    "blizzard/small.txt", "blizzard/full-size.txt", "crucible/small.txt", "crucible/medium.txt",
    "elevator/three-pairs.txt", "elevator/five-pairs.txt",
};

/// The media type and the text of the file at a path of the site.
pub fn file(path: &str) -> Option<(&'static str, &'static str)> {
    let name =
        Some(path.strip_prefix('/')?).filter(|name| !name.is_empty()).unwrap_or("index.html");
    let media_type = match name.rsplit('.').next()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    PAGE.iter().find(|file| file.0 == name).map(|file| (media_type, file.1))
}

pub fn examples() -> Value {
    EXAMPLES.iter().map(|(name, text)| json!({"name": name, "text": text})).collect()
}
