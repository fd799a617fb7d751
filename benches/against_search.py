"""The search engines beside another search, beside brute force, and as puzzles grow."""

from pathlib import Path
from statistics import median
from typing import Any

from measure import MIB, Setting, duration, name, ours, own_peer, ratio_row, require, row, run, table

RUNS, ROUNDS = 101, 5
SIZES = {
    "crucible": ("141x141", "446x446", "1410x1410"),
    "blizzard": ("120x25", "380x79", "1200x250"),
    "elevator": ("20", "100"),
}


def search(file: Path, *flags: object) -> dict[str, Any]:
    return ours("solve", file, "--engine", "search", "--json", *flags).json()


def beside_peer(setting: Setting, peer: Path) -> None:
    table("Job", "puzzlesat", "Peer", "Ratio", "Target")
    for kind, target in (("blizzard", 1), ("crucible", 1), ("elevator", 10)):
        for file, part in ((file, part) for file in setting.files(f"{kind}/real-*") for part in (1, 2)):
            answer = setting.answer(file, f"--part {part}")
            own_times, peer_times = [], []
            for _ in range(ROUNDS):
                result = search(file, "--part", part, "--runs", RUNS)
                require(str(result["cost"]) == answer, file)
                peer_answer, peer_seconds = run([peer, kind, file, part, RUNS], [0]).out.split()
                own_times.append(result["stats"]["seconds"])
                peer_times.append(float(peer_seconds))
            if peer_answer == answer:
                ratio_row(f"{name(file)}, part {part}", median(own_times), median(peer_times), target)
            else:
                row(f"{name(file)}, part {part}", duration(median(own_times)), "wrong answer", "", "")


def beside_every_turn(setting: Setting) -> None:
    table("Job", "puzzlesat", "Trying every turn", "Ratio", "Target")
    dials = setting.corpus / "dials/8x16x7.json"
    solutions, seconds = own_peer("every_turn", dials)
    own = ours("enumerate", dials, "--engine", "search")
    require(len(own.out.splitlines()) == int(solutions), dials)
    ratio_row(f"{name(dials)}, all solutions", own.seconds, float(seconds), 0.01)


def growth(setting: Setting) -> None:
    table("Generated puzzle", "Cost", "Time", "Growth", "Peak memory")
    for kind, sizes in SIZES.items():
        files = [setting.scratch / f"{kind}-{size}" for size in sizes]
        for size, file in zip(sizes, files):
            ours("generate", kind, "--size", size, "-o", file)
        # The sizes take turns, so that a slow spell of the machine meets them all.
        rounds = [[search(file, "--runs", 9) for file in files] for _ in range(3 * ROUNDS)]
        before = 0.0
        for size, results in zip(sizes, zip(*rounds)):
            seconds = median(result["stats"]["seconds"] for result in results)
            memory = f"{max(result['stats']['peak_bytes'] for result in results) / MIB:.1f} MiB"
            row(f"{kind} {size}", results[0]["cost"], duration(seconds), f"{seconds / before:.1f}" if before else "", memory)
            before = seconds


def main(setting: Setting) -> None:
    if setting.search_peer:
        beside_peer(setting, setting.search_peer)
    beside_every_turn(setting)
    growth(setting)
