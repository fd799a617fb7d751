"""Valve cards by the default engine: listing the author's complex maze, and solving generated ones."""

import statistics

from measure import Setting, ours, ratio_row, require, table
from unit import unit

CARDS = 12
SEEDS = range(1, 21)
COMPLEX_SOLUTIONS = 382


def solving(setting: Setting, seed: int) -> float:
    maze = setting.scratch / "cards.json"
    maze.write_text(ours("generate", "cards", "--size", CARDS, "--seed", seed).out)
    result = ours("solve", maze, "--json")
    require(result.json()["status"] == "solved", f"the cards of seed {seed}")
    return result.seconds


def main(setting: Setting) -> None:
    listing = ours("enumerate", setting.corpus.parent / "published/cards-complex.json", "--json")
    lines = listing.out.splitlines()
    require(len(lines) == len(set(lines)) == COMPLEX_SOLUTIONS, "the complex maze of cards")
    seconds = [solving(setting, seed) for seed in SEEDS]
    one_unit = unit(setting)
    table("Cards", "puzzlesat", "U", "Ratio", "Target")
    ratio_row(f"the complex maze, all {COMPLEX_SOLUTIONS} listed", listing.seconds, one_unit, 0.02)
    ratio_row(f"{CARDS} generated cards, the median of {len(SEEDS)}", statistics.median(seconds), one_unit, 1)
    ratio_row(f"{CARDS} generated cards, the slowest", max(seconds), one_unit, 1)
