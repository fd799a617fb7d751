"""Spreads a sweep and a sharded count over a Dask cluster.

`python cluster.py` starts a cluster on this machine. `python cluster.py ADDRESS` uses the one whose scheduler
is there; its workers need puzzlesat too. Puzzles and results pickle, so nothing else has to be arranged.
"""

import sys

from dask.distributed import Client, LocalCluster

import puzzlesat

SHARDS = 8


def solve(size: str, seed: int) -> puzzlesat.Result:
    return puzzlesat.generate("crucible", size=size, seed=seed).solve()


def count_shard(maze: puzzlesat.Puzzle, number: int) -> int:
    return maze.count(shard=f"{number}/{SHARDS}")


def main(client: Client) -> None:
    sweep = [client.submit(solve, size, seed) for size in ("8x8", "12x12") for seed in range(3)]
    for result in client.gather(sweep):
        print(f"{result.puzzle.name}: {result.cost} heat lost in {result.stats['seconds']:.3f} s")

    maze = puzzlesat.generate("valves", size="6x6", seed=1)
    counts = client.gather([client.submit(count_shard, maze, number) for number in range(1, SHARDS + 1)])
    print(f"{maze.name}: {sum(counts)} solutions, in shards of {counts}")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        with Client(sys.argv[1]) as client:
            main(client)
    else:
        local = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0")
        with local, Client(local) as client:
            main(client)
