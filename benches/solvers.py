"""How much search the benchmark family takes, and five solvers on its dials."""

import csv
import re
from pathlib import Path

from measure import KILLED, Setting, duration, ours, require, row, run, table

SECONDS = 30
STATUS = {"SATISFIABLE": 10, "UNSATISFIABLE": 20}
PROGRAMS = {"cadical": ["-q"], "minisat": [], "picosat": [], "cryptominisat5": ["--verb", "0"]}


def varisat() -> str:
    """varisat as a program, so that it reads the same files as the others."""
    built = run(["cargo", "bench", "--no-run", "--bench", "varisat", "--message-format", "json"], [0]).out
    return str(re.findall(r'"executable":"([^"]*/varisat-[^"]*)"', built)[-1])


def solve(command: list[str], folder: Path, twin: dict[str, str]) -> tuple[str, str]:
    """The time, and what the solver printed."""
    solved = run([*command, folder / twin["file"]], limit=SECONDS)
    require(solved.status in (KILLED, STATUS[twin["expected"]]), f"{command[0]} on {twin['file']}")
    return (f"over {SECONDS} s" if solved.status == KILLED else duration(solved.seconds)), solved.out


def main(setting: Setting) -> None:
    folder = setting.scratch / "family"
    ours("family", folder)
    with (folder / "expected.tsv").open() as file:
        twins = list(csv.DictReader(file, delimiter="\t"))

    table("File", "Encoding", "Variables", "Clauses", "CaDiCaL's conflicts", "Time")
    for twin in (twin for twin in twins if twin["expected"] == "UNSATISFIABLE"):
        time, out = solve(["cadical"], folder, twin)
        conflicts = "".join(f"{int(count):,}" for count in re.findall(r"^c conflicts: +(\d+)", out, re.MULTILINE))
        row(twin["file"], twin["encoding"], f"{int(twin['variables']):,}", f"{int(twin['clauses']):,}", conflicts, time)

    commands = [[varisat()], *([program, *flags] for program, flags in PROGRAMS.items())]
    table("File", "varisat", *PROGRAMS)
    for twin in (twin for twin in twins if twin["puzzle"] == "dials"):
        row(twin["file"], *(solve(command, folder, twin)[0] for command in commands))
