"""Every square and hexagonal board of hexapipes, and every board of Phineloops."""

import json
from collections import defaultdict
from pathlib import Path

from measure import PUZZLESAT, Run, Setting, duration, ratio_row, require, row, run, table
from unit import unit

SOLVED, UNSOLVABLE = 0, 1


def is_large_matching(file: Path) -> bool:
    """Such a board is nearly all ends, so preprocessing leaves it in one part."""
    return "dist.1" in file.name and int(file.name.split("_")[1].split("x")[0]) >= 64


def hexapipes(setting: Setting, folder: Path) -> None:
    groups: dict[str, list[tuple[int, float]]] = defaultdict(list)
    slowest = 0.0
    for file in sorted(folder.rglob("*.json")):
        board, group = json.loads(file.read_text()), file.relative_to(folder).parts[0]
        if board.get("grid", "hexagonal") not in ("square", "hexagonal"):
            continue
        flags = ["--wrap"] if group == "hexagonal-wrap" else []
        counted = run([PUZZLESAT, "count", file, "--json", *flags], [0])
        groups[group].append((int(counted.json()["count"]), counted.seconds))
        if board["width"] == board["height"] == 40:
            slowest = max(slowest, counted.seconds)
    groups["all"] = [board for boards in groups.values() for board in boards]
    table("hexapipes, counted", "Files", "Solved", "Unsolvable", "Unique", "Solutions", "Time")
    for group, boards in groups.items():
        counts = [count for count, _ in boards]
        totals = [len(counts), len(counts) - counts.count(0), counts.count(0), counts.count(1), sum(counts)]
        row(group, *(f"{total:,}" for total in totals), duration(sum(seconds for _, seconds in boards)))
    table("hexapipes", "puzzlesat", "U", "Ratio", "Target")
    ratio_row("the slowest 40x40, counted", slowest, unit(setting), 0.01)


def solved(file: Path) -> Run:
    result = run([PUZZLESAT, "solve", file, "--json"], [SOLVED, UNSOLVABLE])
    # The name of a graded board says whether it was spoilt.
    if "messedup" in file.name:
        require((result.status == UNSOLVABLE) == ("messedup.true" in file.name), file)
    return result


def phineloops(setting: Setting, folder: Path) -> None:
    runs = {file: solved(file) for file in sorted(folder.glob("*.dat"))}
    matchings = [result for file, result in runs.items() if is_large_matching(file)]
    others = [result for file, result in runs.items() if not is_large_matching(file)]
    table("Phineloops, solved", "Files", "Solved", "Unsolvable", "Time")
    for group, results in [("`dist.1` from 64x64 up", matchings), ("the others", others), ("all", matchings + others)]:
        statuses = [result.status for result in results]
        totals = [statuses.count(status) for status in (SOLVED, UNSOLVABLE)]
        row(group, len(results), *totals, duration(sum(result.seconds for result in results)))
    table("Phineloops", "puzzlesat", "U", "Ratio", "Target")
    ratio_row("the slowest of the others", max(result.seconds for result in others), unit(setting), 0.1)


def main(setting: Setting) -> None:
    if setting.hexapipes:
        hexapipes(setting, setting.hexapipes)
    if setting.phineloops:
        phineloops(setting, setting.phineloops)
