# %% [markdown]
# # When does SAT beat search?
#
# This sweeps sizes and seeds of four families, and draws a cactus plot and a scatter plot.
# Run it as a script, or open it as a notebook: each `# %%` starts a cell.

# %%
import os

import matplotlib.pyplot as plt
import pandas as pd

import puzzlesat

TIMEOUT = float(os.environ.get("TIMEOUT", "3"))
SEEDS = range(int(os.environ.get("SEEDS", "3")))
STEPS = int(os.environ.get("STEPS", "4"))

# The parity mazes are systems of equations, in which no choice is forced by its neighbours.
FAMILIES = {
    "crucible": ("crucible", False, ["8x8", "16x16", "32x32", "64x64"]),
    "dials": ("dials", False, ["4x8x3", "5x12x4", "6x16x5", "7x16x6"]),
    "grid maze": ("valves", False, ["8x8", "16x16", "32x32", "64x64"]),
    "parity maze": ("valves", True, ["15", "25", "35", "50"]),
}

# %%
rows = pd.DataFrame(
    row | {"family": family}
    for family, (kind, hard, sizes) in FAMILIES.items()
    for size in sizes[:STEPS]
    for seed in SEEDS
    for row in puzzlesat.compare(puzzlesat.generate(kind, size=size, seed=seed, hard=hard), timeout=TIMEOUT)
)
rows["time"] = rows["seconds"].where(rows["failure"].isna(), TIMEOUT)
print(rows.groupby(["family", "size", "engine"])[["time", "conflicts"]].median().unstack().to_string())

# %% [markdown]
# A cactus plot sorts each engine's times: the further right its curve ends, the more it solved.

# %%
figure, (cactus, scatter) = plt.subplots(1, 2, figsize=(11, 5), layout="constrained")
for engine, solved in rows[rows["failure"].isna()].groupby("engine"):
    cactus.plot(range(1, len(solved) + 1), sorted(solved["time"]), marker=".", label=engine)
cactus.set(title="Puzzles solved within a time", xlabel="puzzles", ylabel="seconds for each", yscale="log")
cactus.legend()

# The scatter plot has a point for each puzzle. SAT wins below the diagonal.
times = rows.pivot_table(index=["family", "file"], columns="engine", values="time")
for family, points in times.groupby("family"):
    scatter.scatter(points["search"], points["sat"], label=family, alpha=0.7)
ends = (times.min().min() / 2, TIMEOUT * 2)
scatter.plot(ends, ends, color="grey", linewidth=1)
scatter.axvline(TIMEOUT, color="grey", linestyle=":", label="timeout")
scatter.axhline(TIMEOUT, color="grey", linestyle=":")
scatter.set(title="SAT wins below the diagonal", xlabel="search, seconds", ylabel="SAT, seconds")
scatter.set(xscale="log", yscale="log", xlim=ends, ylim=ends)
scatter.legend(loc="lower right")
figure.savefig("who_wins.png", dpi=100)
