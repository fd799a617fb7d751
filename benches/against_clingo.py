"""The SAT engine beside clingo."""

import sys
from pathlib import Path

from measure import KILLED, MIB, Run, Setting, name, ours, ratio_row, require, run, table

SATISFIABLE, UNSATISFIABLE = (10, 30), (20,)


def clingo(setting: Setting, model: str, file: Path, *flags: object, limit: float | None = None) -> Run:
    """Writing the facts is not counted."""
    facts = setting.scratch / "facts.lp"
    facts.write_text(run([sys.executable, setting.models / "facts.py", model, file], [0]).out)
    command = ["clingo", setting.models / f"{model}.lp", facts, *flags]
    return run(command, [*SATISFIABLE, *UNSATISFIABLE, KILLED], keep=False, limit=limit)


def optimum(setting: Setting, file: Path, part: int) -> Run:
    solved = ours("solve", file, "--part", part, "--json")
    require(str(solved.json()["cost"]) == setting.answer(file, f"--part {part}"), file)
    return solved


def routes(setting: Setting) -> None:
    for file in setting.files("blizzard/real-*") + setting.files("crucible/real-*"):
        kind, own = file.parent.name, optimum(setting, file, 1)
        cost = own.json()["cost"]
        at, below = (clingo(setting, kind, file, "-c", f"bound={bound}") for bound in (cost, cost - 1))
        require(at.status in SATISFIABLE and below.status in UNSATISFIABLE, f"clingo on {file}")
        ratio_row(name(file), own.seconds, at.seconds + below.seconds, 0.15)
        if kind == "crucible":
            own = optimum(setting, file, 2)
            job = f"{name(file)}, our part 2 (in {own.peak_bytes // MIB} MiB) against clingo's part 1"
            ratio_row(job, own.seconds, at.seconds + below.seconds, 0.5)
    for file in setting.files("elevator/real-*"):
        own = optimum(setting, file, 1)
        peer = clingo(setting, "elevator", file, "-c", f"bound={own.json()['cost']}", limit=max(5, own.seconds * 100))
        ratio_row(name(file), own.seconds, peer.seconds, 0.02, at_least=True)


def settings(setting: Setting) -> None:
    mazes = setting.files("valves/*40.json")
    own = sum(ours("solve", file).seconds for file in mazes)
    peer = sum(clingo(setting, "valves", file).seconds for file in mazes)
    ratio_row(f"the {len(mazes)} mazes of 40x40", own, peer, 1)

    net = setting.corpus / "valves/net-100x100.txt"
    ratio_row(name(net), ours("solve", net).seconds, clingo(setting, "net", net).seconds, 0.5)

    dials = setting.corpus / "dials/7x16x6.json"
    own = ours("enumerate", dials, "--engine", "sat").seconds
    ratio_row(f"{name(dials)}, all solutions", own, clingo(setting, "dials", dials, "-n", 0).seconds, 0.5)

    maze, million = setting.corpus / "valves/sparse6.json", 1_000_000
    own = ours("enumerate", maze, "--limit", million, keep=False).seconds
    peer = clingo(setting, "valves", maze, "-n", million).seconds
    ratio_row(f"{name(maze)}, a million solutions printed", own, peer, 0.1)


def main(setting: Setting) -> None:
    table("Job", "puzzlesat", "clingo", "Ratio", "Target")
    routes(setting)
    settings(setting)
