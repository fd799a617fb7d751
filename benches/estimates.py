"""The memory that formulas are expected to take, which `--memory` refuses on, beside real use."""

from pathlib import Path
from typing import Any

from measure import MIB, PUZZLESAT, Setting, ours, row, run, table, verdict

FACTOR = 2
SECONDS = 4
SOLVED_OR_STOPPED = (0, 1, 3)
# The kind, a size whose formula dwarfs the program itself, and the encoding.
CASES = (
    ("blizzard", "120x25", "whole"),
    ("blizzard", "300x60", "slices"),
    ("blizzard", "60x20", "textbook"),
    ("crucible", "70x70", "whole"),
    ("crucible", "250x250", "slices"),
    ("crucible", "30x30", "textbook"),
    ("elevator", "40", "tuned"),
    ("elevator", "40", "textbook"),
    ("valves", "14x14", "textbook"),
    ("dials", "12x60x12", "tuned"),
    ("dials", "12x60x12", "textbook"),
)


def solve(puzzle: Path, *flags: object) -> dict[str, Any]:
    return run([PUZZLESAT, "solve", puzzle, "--timeout", SECONDS, "--json", *flags], SOLVED_OR_STOPPED).json()


def last_refusal(puzzle: Path, encoding: str, limit: int) -> int:
    """A timeout inside the solver leaves no estimate, so `--memory` is raised until nothing is refused."""
    estimate = 0
    while (result := solve(puzzle, "--encoding", encoding, "--memory", limit)).get("cause") == "memory":
        estimate = max(estimate, result["stats"].get("estimated_bytes", 0))
        limit = max(limit, estimate) * 5 // 4
    return estimate


def main(setting: Setting) -> None:
    """A run that is cut short still counts: both figures are those of the formulas so far."""
    puzzle = setting.scratch / "puzzle.txt"
    ours("generate", "blizzard", "--size", 1, "-o", puzzle)
    idle = solve(puzzle)["stats"]["peak_bytes"]
    table("Generated puzzle", "Encoding", "Estimate", "Peak over an idle run", "Ratio", "Target")
    for kind, size, encoding in CASES:
        ours("generate", kind, "--size", size, "-o", puzzle)
        stats = solve(puzzle, "--encoding", encoding)["stats"]
        used = stats["peak_bytes"] - idle
        estimate = stats.get("estimated_bytes") or last_refusal(puzzle, encoding, idle + used // 4)
        missed = verdict(used / FACTOR <= estimate <= used * FACTOR)
        sizes = f"{estimate // MIB} MiB", f"{used // MIB} MiB"
        row(f"{kind} {size}", encoding, *sizes, f"{estimate / used:.2f}", f"{1 / FACTOR:g} to {FACTOR}{missed}")
