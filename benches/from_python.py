"""What the Python package adds to the library's time. It measures the package that is installed."""

import importlib
import importlib.util
import resource
import statistics
import time
from itertools import islice

from measure import MIB, Setting, duration, ours, row, table, verdict

RUNS = 201
LISTED = 100_000


def main(setting: Setting) -> None:
    if importlib.util.find_spec("puzzlesat") is None:
        print("\nThe Python package is not installed, so its rows are left out.")
        return
    package = importlib.import_module("puzzlesat")
    table("Job", "From Python", "From Rust", "Added", "Target")

    file = setting.corpus / "crucible/example.txt"
    city, times = package.load(file), []
    for _ in range(RUNS):
        started = time.perf_counter()
        city.solve(engine="search")
        times.append(time.perf_counter() - started)
    native = ours("solve", file, "--engine", "search", "--runs", RUNS, "--json").json()["stats"]["seconds"]
    added_row("Solving crucible/example by search", statistics.median(times), native, 0.001)

    file = setting.corpus / "valves/sparse6.json"
    solutions = package.load(file).solutions()
    started = time.process_time()
    sum(1 for _ in islice(solutions, LISTED // 10))
    early_peak = peak_bytes()
    sum(1 for _ in islice(solutions, LISTED - LISTED // 10))
    seconds = time.process_time() - started
    native = ours("enumerate", file, "--limit", LISTED, "--json", keep=False).seconds
    added_row(f"Listing {LISTED:,} solutions of valves/sparse6", seconds, native, 2)
    growth = (peak_bytes() - early_peak) / MIB
    print(f"\nAfter the first tenth of the listing, the peak of memory grew by {growth:.1f} MiB.")


def peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def added_row(job: str, python: float, native: float, target: float) -> None:
    added = max(python - native, 0)
    row(job, duration(python), duration(native), duration(added), duration(target) + verdict(added < target))
