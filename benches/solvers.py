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


def solve(command: list[str], folder: Path, twin: dict[str, str]) -> str:
    solved = run([*command, folder / twin["file"]], limit=SECONDS)
    require(solved.status in (KILLED, STATUS[twin["expected"]]), f"{command[0]} on {twin['file']}")
    return f"over {SECONDS} s" if solved.status == KILLED else duration(solved.seconds)


def effort(file: Path) -> tuple[str, str]:
    """CaDiCaL's conflicts and time. It stops itself, so that it still prints the conflicts."""
    solved = run(["cadical", "-t", SECONDS, file], [0, STATUS["UNSATISFIABLE"]])
    conflicts = int(re.findall(r"^c conflicts: +(\d+)", solved.out, re.MULTILINE)[0])
    return (f"{conflicts:,}", duration(solved.seconds)) if solved.status else (f"over {conflicts:,}", f"over {SECONDS} s")


def main(setting: Setting) -> None:
    folder = setting.scratch / "family"
    ours("family", folder)
    with (folder / "expected.tsv").open() as file:
        twins = list(csv.DictReader(file, delimiter="\t"))

    table("File", "Variables", "Clauses", "CaDiCaL's conflicts", "Time")
    for twin in (twin for twin in twins if twin["expected"] == "UNSATISFIABLE"):
        row(twin["file"], f"{int(twin['variables']):,}", f"{int(twin['clauses']):,}", *effort(folder / twin["file"]))

    commands = [[varisat()], *([program, *flags] for program, flags in PROGRAMS.items())]
    table("File", "varisat", *PROGRAMS)
    for twin in (twin for twin in twins if twin["puzzle"] == "dials"):
        row(twin["file"], *(solve(command, folder, twin) for command in commands))
