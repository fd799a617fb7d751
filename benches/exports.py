"""The size of exported formulas, and CaDiCaL on exported mazes."""

import json

from against_clingo import clingo
from measure import MIB, Setting, duration, name, ours, ratio_row, require, row, run, table

MOST_JUNCTIONS = 401


def sizes(setting: Setting) -> None:
    cnf = setting.scratch / "export.cnf"
    table("Export at the optimum", "Variables", "Target", "Clauses", "Time", "Peak memory")
    for path, target in (("blizzard/real-150x20.txt", 200_000), ("crucible/real-a.txt", 3_300_000)):
        file = setting.corpus / path
        exported = ours("export", file, "-o", cnf)
        with cnf.open() as lines:
            variables, clauses = map(int, next(line for line in lines if line.startswith("p cnf")).split()[2:])
        memory = f"{exported.peak_bytes // MIB} MiB"
        row(name(file), f"{variables:,}", f"{target:,}", f"{clauses:,}", duration(exported.seconds), memory)


def mazes(setting: Setting) -> None:
    cnf = setting.scratch / "export.cnf"
    table("Job", "CaDiCaL on the export", "clingo", "Ratio", "Target")
    files = setting.files("valves/*.json")
    files = [file for file in files if len(json.loads(file.read_text())["junctions"]) <= MOST_JUNCTIONS]
    own = peer = 0.0
    for file in files:
        ours("export", file, "-o", cnf)
        solved = run(["cadical", "-q", cnf], keep=False)
        require(solved.status == (20 if setting.answer(file) == "0" else 10), file)
        own += solved.seconds
        peer += clingo(setting, "valves", file).seconds
    ratio_row(f"the {len(files)} JSON mazes of up to {MOST_JUNCTIONS} junctions", own, peer, 5)


def main(setting: Setting) -> None:
    sizes(setting)
    mazes(setting)
