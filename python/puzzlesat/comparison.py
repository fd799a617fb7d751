"""Racing engines, solvers and encodings."""

import json
import sys
import warnings
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from puzzlesat import _native
from puzzlesat._request import as_list, to_json
from puzzlesat.puzzle import Puzzle

Names = str | Iterable[str] | None


def compare(
    puzzles: Puzzle | Iterable[Puzzle],
    *,
    engine: Names = None,
    solver: Names = None,
    encoding: Names = None,
    at_most_one: Names = None,
    where: Names = None,
    settle: bool = False,
    runs: int | None = None,
    timeout: float | None = None,
    memory: int | None = None,
) -> list[dict[str, Any]]:
    """Solves each puzzle by search, and by SAT in every way that is named, as the command `compare` does.

    Each row is a flat dict with the columns of `compare --csv`, and runs in a process of its own under
    `timeout` and `memory`. A row without an answer has a `failure`. Wrong answers come as warnings too.
    """
    comparison = {
        "engines": as_list(engine),
        "solvers": as_list(solver),
        "encodings": as_list(encoding),
        "at_most_one": as_list(at_most_one),
        "where": as_list(where),
        "settle": settle,
        "runs": runs,
    }
    worker = [sys.executable, "-m", "puzzlesat._worker"]
    rows: list[dict[str, Any]] = []
    with TemporaryDirectory() as folder:
        file = Path(folder) / "puzzle"
        for puzzle in [puzzles] if isinstance(puzzles, Puzzle) else puzzles:
            file.write_bytes(puzzle._file)
            settings = to_json(comparison | {"kind": puzzle._setup["kind"], "rules": puzzle._setup["rules"]})
            found, doubts = _native.compare(file, settings, worker, (timeout, memory))
            for doubt in doubts:
                warnings.warn(doubt.replace(str(file), puzzle.name), stacklevel=2)
            rows += [row | {"file": puzzle.name} for row in json.loads(found)]
    return rows
