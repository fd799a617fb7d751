//! A certificate's folder: its manifest, and the replacing of one certificate by another.
//!
//! The folder may hold the user's files too, under any name. A file counts as ours only if it is a
//! manifest as we write them, or if such a manifest lists it with the fingerprint that it still has.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::claim::{Basis, Certificate, Claim};
use crate::input::text_stream;
use crate::os::{DraftFolder, Entry, create_file, file_length, open_file};
use crate::{Budget, Error, Result, Rules};

pub(super) const MANIFEST: &str = "certificate.json";
pub(super) const CLOSED_SET: &str = "closed-set.json";
pub(super) const SOLUTIONS: &str = "solutions.txt";
pub(super) const CNF: &str = "refutation.cnf";
pub(super) const DRAT: &str = "refutation.drat";

impl Certificate {
    /// The name of every file that a certificate of a built-in puzzle may have.
    pub const FILE_NAMES: &[&str] =
        &[MANIFEST, CLOSED_SET, SOLUTIONS, CNF, DRAT, "lower-bounds.txt", "reachable.txt"];
}

/// Format 1 is a folder without a manifest.
pub(super) const FORMAT: u32 = 2;

/// How many times the room of its text a parsed manifest may take.
const MANIFEST_GROWTH: u64 = 40;

/// `certificate.json`: what a certificate claims, and of which puzzle.
#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    pub format: u32,
    pub puzzle: String,
    pub rules: Rules,
    /// The claim is about the solutions that meet these.
    #[serde(default, rename = "where", skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<String>,
    #[serde(flatten)]
    pub claim: Claim,
    pub basis: Basis,
    /// The encoding of the refutation, if there is one.
    pub encoding: Option<EncodingVersion>,
    /// How many lines the table, the reachable cells or the solutions have.
    pub lines: Option<u64>,
    /// The other files, each with its fingerprint.
    pub files: BTreeMap<String, String>,
    pub text: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct EncodingVersion {
    pub name: String,
    pub version: u32,
}

impl Manifest {
    /// Gives nothing for a folder of format 1.
    pub fn read(folder: &Path, budget: &Budget) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Format {
            format: u32,
        }
        let path = folder.join(MANIFEST);
        if matches!(Entry::at(&path), Ok(Entry::Absent)) {
            return Ok(None);
        }
        match read_json::<Format>(&path, 1, budget)?.format {
            FORMAT => read_json(&path, MANIFEST_GROWTH, budget).map(Some),
            other => Err(Error::input(format!(
                "{} has format {other}, and this release reads format {FORMAT}; upgrade puzzlesat",
                path.display()
            ))),
        }
    }

    /// The folder's manifest, if it has what we write and nothing else.
    fn read_if_ours(folder: &Path, budget: &Budget) -> Result<Option<Self>> {
        let path = folder.join(MANIFEST);
        if !matches!(Entry::at(&path), Ok(Entry::File)) {
            return Ok(None);
        }
        let manifest = match Self::read(folder, budget) {
            Err(limit) if limit.is_limit() => return Err(limit),
            Err(_) | Ok(None) => return Ok(None),
            Ok(Some(manifest)) => manifest,
        };
        let stored: Value = read_json(&path, MANIFEST_GROWTH, budget)?;
        Ok(serde_json::to_value(&manifest).is_ok_and(|own| own == stored).then_some(manifest))
    }

    /// Whether the file `name` is listed, and has not changed since.
    pub fn matches(&self, folder: &Path, name: &str, budget: &Budget) -> Result<bool> {
        match self.files.get(name) {
            Some(listed) => Ok(*listed == fingerprint(&folder.join(name), budget)?),
            None => Ok(false),
        }
    }
}

/// The files of the certificate in `folder`, which a new one with the files `names` replaces.
/// Fails if anything else has one of those names.
pub(super) fn replaced_files(
    folder: &Path,
    names: &[&'static str],
    budget: &Budget,
) -> Result<Vec<&'static str>> {
    let manifest = Manifest::read_if_ours(folder, budget)?;
    let others = Certificate::FILE_NAMES.iter().filter(|name| !names.contains(name));
    let mut replaced = Vec::new();
    for &name in names.iter().chain(others) {
        let path = folder.join(name);
        let entry = Entry::at(&path).map_err(|cause| {
            Error::input(format!("{} cannot take a certificate: {cause}", folder.display()))
        })?;
        let is_ours = match (&manifest, entry) {
            (Some(manifest), Entry::File) => {
                name == MANIFEST || manifest.matches(folder, name, budget)?
            }
            _ => false,
        };
        let cause = match entry {
            _ if is_ours => {
                replaced.push(name);
                continue;
            }
            _ if !names.contains(&name) => continue,
            Entry::Absent => continue,
            Entry::File => "it is no unchanged file of a certificate that puzzlesat wrote",
            Entry::Redirection => "this run's own output goes into it",
            Entry::Other => "it is not an ordinary file",
        };
        return Err(Error::input(format!(
            "{} is in the way of the certificate: {cause}; move it, or choose another folder",
            path.display()
        )));
    }
    Ok(replaced)
}

/// The files of a new certificate. Its folder is not touched before the commit.
pub(super) struct Drafts {
    folder: PathBuf,
    drafts: DraftFolder,
    names: Vec<&'static str>,
}

impl Drafts {
    pub fn new(folder: &Path) -> Result<Self> {
        Ok(Self { folder: folder.into(), drafts: DraftFolder::create(folder)?, names: Vec::new() })
    }

    /// Where the file `name` will be after the commit.
    pub fn final_path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Where the files are until the commit.
    pub fn draft_folder(&self) -> &Path {
        self.drafts.path()
    }

    /// Makes a file in the [draft folder](Self::draft_folder) a part of the certificate.
    pub fn keep(&mut self, name: &'static str) {
        self.names.push(name);
    }

    pub fn write_lines(
        &mut self,
        name: &'static str,
        lines: impl IntoIterator<Item = String>,
    ) -> Result<()> {
        self.write(name, |file| lines.into_iter().try_for_each(|line| writeln!(file, "{line}")))
    }

    pub fn write_json(&mut self, name: &'static str, value: &impl Serialize) -> Result<()> {
        self.write(name, |file| {
            serde_json::to_writer(&mut *file, value)?;
            writeln!(file)
        })
    }

    fn write(
        &mut self,
        name: &'static str,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let written = create_file(&self.draft_folder().join(name)).and_then(|mut file| {
            content(&mut file)?;
            file.flush()
        });
        written.map_err(|cause| Error::writing(self.final_path(name).display(), &cause))?;
        self.keep(name);
        Ok(())
    }

    /// Lists the files in the manifest, and puts them all in place of the earlier certificate.
    pub fn commit(mut self, mut manifest: Manifest, budget: &Budget) -> Result<()> {
        for &name in &self.names {
            let fingerprint = fingerprint(&self.draft_folder().join(name), budget)?;
            manifest.files.insert(name.into(), fingerprint);
        }
        self.write_json(MANIFEST, &manifest)?;
        // The folder may have changed while the solver ran.
        let replaced = replaced_files(&self.folder, &self.names, budget)?;
        self.drafts.commit(&self.folder, &replaced, &self.names)
    }
}

/// Reads a JSON file whose value takes up to `growth` times the room of its text.
pub(super) fn read_json<T: DeserializeOwned>(
    path: &Path,
    growth: u64,
    budget: &Budget,
) -> Result<T> {
    let name = path.display().to_string();
    let failed = |cause| Error::reading(&name, &cause);
    let file = open_file(path).map_err(failed)?;
    budget.reserve(file_length(path).saturating_mul(growth), &name)?;
    let text = text_stream(BufReader::new(file));
    serde_json::from_reader(text).map_err(|cause| match cause.is_eof() {
        true => Error::wrong(format!("{name} is empty or cut short")),
        false => Error::input(format!("{name}: {cause}")),
    })
}

/// A file's length and CRC-32, which show whether it has changed since it was written.
fn fingerprint(path: &Path, budget: &Budget) -> Result<String> {
    let failed = |cause| Error::reading(path.display(), &cause);
    let mut file = BufReader::with_capacity(1 << 16, open_file(path).map_err(failed)?);
    let (mut crc, mut length) = (flate2::Crc::new(), 0);
    while let piece @ [_, ..] = file.fill_buf().map_err(failed)? {
        budget.check()?;
        crc.update(piece);
        let read = piece.len();
        file.consume(read);
        length += read as u64;
    }
    Ok(format!("{length} {:08x}", crc.sum()))
}
