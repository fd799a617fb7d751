"""Running programs and printing tables, for every benchmark."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

PUZZLESAT = Path(__file__).resolve().parent.parent / "target/release/puzzlesat"
MIB = 1 << 20
KILLED = -9


@dataclass(frozen=True)
class Setting:
    """Where the inputs, the peers and the scratch files are."""

    corpus: Path
    models: Path
    scratch: Path
    search_peer: Path | None
    boards: Path | None = None
    hexapipes: Path | None = None
    phineloops: Path | None = None
    other_clingo: Path | None = None
    cpsat_python: Path | None = None

    def files(self, pattern: str) -> list[Path]:
        return sorted(self.corpus.glob(pattern))

    def answer(self, file: Path, options: str = "") -> str:
        wanted = [str(file.relative_to(self.corpus)), options]
        rows = (line.split("\t") for line in (self.corpus / "answers.tsv").read_text().splitlines())
        return next(row[2] for row in rows if row[:2] == wanted)


@dataclass(frozen=True)
class Run:
    """A finished process. `seconds` is its CPU time, user and system."""

    status: int
    out: str
    seconds: float
    peak_bytes: int

    def json(self) -> dict[str, Any]:
        return dict(json.loads(self.out))


def run(
    command: Sequence[object], expect: Iterable[int] | None = None, keep: bool = True, limit: float | None = None
) -> Run:
    """Runs a command with its output going to a file. At `limit` seconds it is killed."""
    with TemporaryFile("w+") as out:
        process = subprocess.Popen([str(word) for word in command], stdout=out, stderr=subprocess.DEVNULL)
        deadline = time.monotonic() + (limit or 0)
        while True:
            pid, status, usage = os.wait4(process.pid, os.WNOHANG if limit else 0)
            if pid:
                break
            if time.monotonic() > deadline:
                os.kill(process.pid, -KILLED)
            time.sleep(0.005)
        process.returncode = os.waitstatus_to_exitcode(status)
        if expect is not None and process.returncode not in expect:
            sys.exit(f"status {process.returncode} from {' '.join(map(str, command))}")
        out.seek(0)
        seconds = usage.ru_utime + usage.ru_stime
        return Run(process.returncode, out.read() if keep else "", seconds, usage.ru_maxrss * 1024)


def ours(*arguments: object, keep: bool = True) -> Run:
    return run([PUZZLESAT, *arguments], [0], keep)


def own_peer(bench: str, file: Path) -> list[str]:
    """The words that one of the Rust programs in this folder prints for a file."""
    return run(["cargo", "bench", "-q", "--bench", bench, "--", file], [0]).out.split()


def require(condition: bool, what: object) -> None:
    """A time counts only with the right answer."""
    if not condition:
        sys.exit(f"wrong answer: {what}")


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 0.9995 else (1e3, "ms") if seconds >= 0.0009995 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def name(file: Path) -> str:
    return f"{file.parent.name}/{file.stem}"


def table(*headings: str) -> None:
    print()
    row(*headings)
    row(*["---"] * len(headings))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def verdict(holds: bool) -> str:
    return "" if holds else " **missed**"


def ratio_row(job: str, own: float, peer: float, target: float, at_least: bool = False) -> None:
    """`at_least` says that the peer was stopped before it finished."""
    missed = verdict(own <= target * peer)
    more, less = ("over ", "under ") if at_least else ("", "")
    row(job, duration(own), more + duration(peer), f"{less}{own / peer:.2g}", f"{target:g}{missed}")
