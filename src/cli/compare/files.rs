//! From files and folders to a list of files.

use std::path::{Path, PathBuf};

use puzzlesat::{Error, Kind, Result, Source, plain};
use walkdir::{DirEntry, WalkDir};

use crate::cli::console;

/// What lies beside puzzles in a folder without being one.
const COMPANIONS: [&str; 10] = ["md", "tsv", "csv", "svg", "png", "jpg", "cnf", "drat", "gz", "xz"];

/// Files stay as they are; a folder becomes the puzzles anywhere below it, in order of name.
pub fn expand(paths: &[PathBuf], kind: Option<Kind>) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let before = files.len();
        let visible = |entry: &DirEntry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
        };
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(visible) {
            let entry = entry.map_err(|cause| Error::reading(path.display(), &cause.into()))?;
            files.extend(Some(entry.into_path()).filter(|file| is_puzzle(file, kind)));
        }
        if files.len() == before {
            return Err(Error::input(format!("the folder {} holds no puzzles", path.display())));
        }
    }
    Ok(files)
}

fn is_puzzle(file: &Path, kind: Option<Kind>) -> bool {
    let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if !file.is_file() || COMPANIONS.contains(&&*extension) {
        return false;
    }
    let known =
        Source::open(file).and_then(|source| kind.map_or_else(|| Kind::detect(&source), Ok));
    let skip = |error: &Error| {
        console::warning(format!(
            "skipping {}: {}",
            plain(&file.to_string_lossy()),
            error.message()
        ))
    };
    known.inspect_err(skip).is_ok()
}
