//! Running the program in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_puzzlesat");
pub const KINDS: [&str; 5] = ["blizzard", "crucible", "elevator", "valves", "dials"];

/// The cheapest route costs 5.
pub const MAP: &str = "1999\n1119\n9911\n";
/// A row full of blizzards can never be crossed.
pub const WALLED: &str = "#.##\n#..#\n#<<#\n##.#\n";
/// The top dial must be turned by 0 or 2; the middle one is blank.
pub const DIALS: &str = r#"{"puzzle": "dials", "target": 3,
    "dials": [[[1, 2, 1, 2]], [[null, null, null, null]], [null, [2, 1, 2, 1]]]}"#;

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A working folder, with a temporary folder inside.
pub struct Desk(TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub out: String,
    pub errors: String,
}

impl Desk {
    /// Has `map.txt`, `walled.txt` and `dials.json` on it.
    pub fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        fs::create_dir(desk.path("tmp")).unwrap();
        desk.write("map.txt", MAP);
        desk.write("walled.txt", WALLED);
        desk.write("dials.json", DIALS);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Generates a small solvable puzzle into a file named after its kind.
    pub fn generate(&self, kind: &str) {
        let size = match kind {
            "elevator" => "3",
            "dials" => "3x6x2",
            _ => "5x4",
        };
        self.run(&format!("generate {kind} --size {size} --seed 1 -o {kind}")).exits(0);
    }

    /// A command line, split as a shell would. The word `puzzlesat` is the program under test.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let mut words = words.iter().map(|word| if word == "puzzlesat" { PROGRAM } else { word });
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(self.0.path()).stdin(Stdio::null());
        command.env("TMPDIR", self.path("tmp")).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        self.tool(&format!("puzzlesat {arguments}"))
    }

    pub fn tool(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(line))
    }

    /// Runs a script in which `puzzlesat` is the program under test.
    pub fn shell(&self, script: &str) -> Outcome {
        let others = std::env::var_os("PATH").unwrap();
        let folders = Path::new(PROGRAM)
            .parent()
            .map(PathBuf::from)
            .into_iter()
            .chain(std::env::split_paths(&others));
        Outcome::of(
            self.command("bash -c").arg(script).env("PATH", std::env::join_paths(folders).unwrap()),
        )
    }

    /// Fails if a temporary file or a draft is left.
    pub fn assert_tidy(&self) {
        let names = |folder| {
            fs::read_dir(self.path(folder)).unwrap().map(|entry| entry.unwrap().file_name())
        };
        let drafts = names(".").filter(|name| name.to_string_lossy().starts_with('.'));
        assert_eq!(drafts.chain(names("tmp")).collect::<Vec<_>>(), [] as [&str; 0]);
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let [out, errors] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { status: output.status.code(), out, errors }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.out.contains(text), "no {text:?} in {self:#?}");
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.errors.contains(text), "no {text:?} in {self:#?}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
