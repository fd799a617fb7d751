"""Mazes and boards that preprocessing leaves much of, by the default engine."""

import random
from statistics import median

from large_mazes import verified
from measure import MIB, Run, Setting, ours, ratio_row, require, row, table, verdict
from unit import unit

SEEDS = range(101, 110)
RIGHT, UP, LEFT, DOWN = 1, 2, 4, 8


def solved_text(setting: Setting, text: str) -> Run:
    file = setting.scratch / "wide.txt"
    file.write_text(text)
    return verified(setting, file)


def generated(setting: Setting, side: int, seed: int) -> Run:
    return solved_text(setting, ours("generate", "valves", "--size", side, "--seed", seed).out)


def with_crosses(game_id: str, count: int) -> str:
    """The board of Net with so many of its tees made crosses."""
    size, digits = game_id.strip().split(":")
    tees = [place for place, digit in enumerate(digits) if digit in "7bde"]
    chosen = set(random.Random(count).sample(tees, count))
    return size + ":" + "".join("f" if place in chosen else digit for place, digit in enumerate(digits))


def kruskal(side: int, seed: int) -> str:
    """A board of Net whose tree is Kruskal's on shuffled edges, with each tile turned at random."""
    generator, places = random.Random(seed), side * side
    parent, arms = list(range(places)), [0] * places

    def root(place: int) -> int:
        while parent[place] != place:
            parent[place] = parent[parent[place]]
            place = parent[place]
        return place

    edges = [(place, place + 1, RIGHT, LEFT) for place in range(places) if place % side < side - 1]
    edges += [(place, place + side, DOWN, UP) for place in range(places - side)]
    generator.shuffle(edges)
    for near, far, out, back in edges:
        if root(near) != root(far):
            parent[root(near)] = root(far)
            arms[near] |= out
            arms[far] |= back
    return f"{side}x{side}:" + "".join(f"{(tile << 4 | tile) >> generator.randrange(4) & 15:x}" for tile in arms)


def growth(setting: Setting) -> None:
    hundred = median(generated(setting, 100, seed).seconds for seed in SEEDS)
    wider = generated(setting, 316, SEEDS[0])
    table("Wide maze", "puzzlesat", "Beside", "Ratio", "Target")
    ratio_row("generated 100x100, the median, beside U", hundred, unit(setting), 0.25)
    ratio_row("generated 316x316, beside that median", wider.seconds, hundred, 20)
    row("its memory", f"{wider.peak_bytes // MIB} MiB", "", "", "1024 MiB" + verdict(wider.peak_bytes <= 1024 * MIB))


def generating() -> None:
    command = ("generate", "valves", "--tiles", "--unique", "--size")
    small, large = (median(ours(*command, side, "--seed", seed).seconds for seed in SEEDS[:3]) for side in (100, 200))
    ratio_row("`generate --tiles --unique`, 200x200 beside 100x100", large, small, 6)


def boards(setting: Setting) -> None:
    table("Board", "puzzlesat", "U", "Ratio", "Target")
    net = (setting.corpus / "valves/net-100x100.txt").read_text()
    crossed = [solved_text(setting, with_crosses(net, count)).seconds for count in range(1, 11)]
    ratio_row("net-100x100 with 1 to 10 tees made crosses, the median", median(crossed), unit(setting), 0.2)
    ratio_row("the slowest of those", max(crossed), unit(setting), 0.2)
    if setting.phineloops:
        for size in ("128x128", "256x256"):
            file = next(setting.phineloops.glob(f"grid_{size}_dist.1_*"))
            ratio_row(f"Infinity Loop, dist.1, {size}", verified(setting, file).seconds, unit(setting), 1)
    million = solved_text(setting, kruskal(1000, SEEDS[0]))
    ratio_row("a million tiles on Kruskal's tree", million.seconds, unit(setting), 0.4)


def elevator(setting: Setting) -> None:
    file = setting.corpus / "elevator/pairs-20-hard.json"
    result = ours("solve", file, "--json")
    require(str(result.json()["cost"]) == setting.answer(file), file)
    ratio_row("elevator/pairs-20-hard", result.seconds, unit(setting), 1)


def main(setting: Setting) -> None:
    growth(setting)
    generating()
    boards(setting)
    elevator(setting)
