"""Counting the best routes of the real valleys, over three trips."""

from measure import Setting, name, ours, ratio_row, require, table
from unit import unit


def main(setting: Setting) -> None:
    table("Best routes, three trips", "puzzlesat", "U", "Ratio", "Target")
    for file in setting.files("blizzard/real-*.txt"):
        own = ours("count", file, "--part", 2, "--json")
        by_sat = ours("count", file, "--part", 2, "--json", "--engine", "sat").json()
        require(by_sat["exact"] and by_sat["count"] == own.json()["count"], file)
        ratio_row(name(file), own.seconds, unit(setting), 0.1)
