"""Each way of solving beside clingo."""

import sys
from functools import cache
from pathlib import Path

from measure import KILLED, Run, Setting, duration, name, ours, ratio_row, require, row, run, table

SATISFIABLE, UNSATISFIABLE = (10, 30), (20,)


def clingo(setting: Setting, model: str, file: Path, *flags: object, limit: float | None = None) -> Run:
    """The run of the fastest clingo. Writing the facts is not counted."""
    facts = setting.scratch / "facts.lp"
    facts.write_text(run([sys.executable, setting.models / "facts.py", model, file], [0]).out)
    programs: list[object] = ["clingo", setting.other_clingo] if setting.other_clingo else ["clingo"]
    arguments, statuses = [setting.models / f"{model}.lp", facts, *flags], [*SATISFIABLE, *UNSATISFIABLE, KILLED]
    runs = [run([program, *arguments], statuses, keep=False, limit=limit) for program in programs]
    return min(runs, key=lambda finished: finished.seconds)


def fastest_peer(setting: Setting, maze: Path) -> float:
    """The seconds of clingo, or CP-SAT's own count of them on all cores if it finishes sooner."""
    seconds = clingo(setting, "valves", maze).seconds
    if not setting.cpsat_python:
        return seconds
    status, own_count = run([setting.cpsat_python, setting.models / "cpsat.py", maze, seconds], [0]).out.split()
    return seconds if status == "UNKNOWN" else min(seconds, float(own_count))


@cache
def clingo_told_the_optimum(setting: Setting, file: Path) -> float:
    """The seconds for part 1 of a route: one run at the optimum and one below it."""
    cost = int(setting.answer(file, "--part 1"))
    at, below = (clingo(setting, file.parent.name, file, "-c", f"bound={bound}") for bound in (cost, cost - 1))
    require(at.status in SATISFIABLE and below.status in UNSATISFIABLE, f"clingo on {file}")
    return at.seconds + below.seconds


def optimum(setting: Setting, file: Path, part: int, *flags: object) -> Run:
    solved = ours("solve", file, "--part", part, "--json", *flags)
    require(str(solved.json()["cost"]) == setting.answer(file, f"--part {part}"), file)
    return solved


def routes(setting: Setting) -> None:
    for file in setting.files("blizzard/real-*") + setting.files("crucible/real-*"):
        peer = clingo_told_the_optimum(setting, file)
        for strategy in ("whole", "slices"):
            own = optimum(setting, file, 1, "--encoding", strategy)
            ratio_row(f"{name(file)}, {strategy}", own.seconds, peer, 0.15)
        search = optimum(setting, file, 1, "--engine", "search").seconds
        row(f"{name(file)}, search", duration(search), duration(peer), f"{search / peer:.2g}", "")
    for file in setting.files("elevator/real-*"):
        own = optimum(setting, file, 1)
        bound, limit = own.json()["cost"], max(5, own.seconds * 100)
        stopped = clingo(setting, "elevator", file, "-c", f"bound={bound}", limit=limit)
        ratio_row(name(file), own.seconds, stopped.seconds, 0.02, at_least=True)


def settings(setting: Setting) -> None:
    mazes = setting.files("valves/*40.json")
    own = sum(ours("solve", file).seconds for file in mazes)
    peer = sum(fastest_peer(setting, file) for file in mazes)
    ratio_row(f"the {len(mazes)} mazes of 40x40, beside the fastest peer", own, peer, 0.15)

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
