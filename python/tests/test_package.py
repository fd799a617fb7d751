"""The installed package, used as a student would."""

import itertools
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from pysat.solvers import Solver

import puzzlesat

PROJECT = Path(__file__).resolve().parents[2]
PUZZLES = PROJECT / "puzzles"
CITY = "1999\n1119\n9911\n"
HARD = {"encoding": "textbook", "engine": "sat"}


def hard_dials():
    return puzzlesat.load(PUZZLES / "dials/large-ten-dials.json")


def model_of(clauses):
    with Solver(bootstrap_with=clauses) as solver:
        return solver.get_model() if solver.solve() else None


@pytest.mark.parametrize("engine", ["sat", "search"])
def test_solving_with_rules_and_conditions(engine):
    city = puzzlesat.read(CITY)
    result = city.solve(engine=engine, timeout=60)
    assert (result.status, result.cost, result.to_dict()["engine"]) == ("solved", 5, engine)
    assert city.check(result.solution) == 5
    assert city.verify(result)["valid"]
    detour = city.solve(engine=engine, where=["not visits(1, 2)"])
    assert detour.cost == 13 and [1, 2] not in detour.solution["path"]
    conflict = ["visits(1, 1)", "not visits(1, 1)"]
    assert city.solve(engine=engine, where=["visits(0, 0)", *conflict]).explanation["where"] == conflict
    assert puzzlesat.read(CITY, part=2).solve(engine=engine).status == "unsolvable"


@pytest.mark.parametrize("kind", ["blizzard", "crucible", "elevator", "valves", "dials", "cards"])
def test_every_kind_is_counted_listed_drawn_and_pickled(kind):
    size = {"elevator": 2, "dials": "3x6x2", "cards": 4}.get(kind, "4x4")
    puzzle = pickle.loads(pickle.dumps(puzzlesat.generate(kind, size=size, seed=1)))
    result = pickle.loads(pickle.dumps(puzzle.solve()))
    assert puzzle.count() == len(list(puzzle.solutions())) > 0
    assert puzzlesat.read(str(puzzle)).solve().cost == result.cost
    assert "<svg" in puzzle._repr_svg_() and puzzle._repr_svg_() != result._repr_svg_()


def test_shards_add_up_and_a_listing_is_lazy():
    maze = puzzlesat.load(PUZZLES / "valves/garden.json")
    assert sum(maze.count(shard=f"{number}/3") for number in (1, 2, 3)) == maze.count() == 17
    endless = puzzlesat.load(PUZZLES / "valves/large-few-sprinklers-10x10.json").solutions()
    assert [list(solution) for solution in itertools.islice(endless, 3)] == [["spins"]] * 3


def test_a_students_own_clauses_work_and_the_model_is_judged():
    cnf = puzzlesat.read(CITY).cnf(bound=13)
    assert cnf.decode(model_of(cnf.clauses)).cost <= 13
    own = cnf.variables + 1
    result = cnf.decode(model_of([*cnf.clauses, [own], [-own, -cnf.variable("visits(1,2)")]]))
    assert result.cost == 13 and [1, 2] not in result.solution["path"]
    assert model_of(puzzlesat.read(CITY).cnf(twin=True).clauses) is None
    with pytest.raises(puzzlesat.WrongAnswerError):
        cnf.decode(range(-cnf.variables, 0))
    with pytest.raises(puzzlesat.WrongAnswerError):
        cnf.puzzle.check({"path": [[0, 0], [2, 3]]})


def test_a_comparison_gives_flat_rows_with_conflicts():
    dials = puzzlesat.load(PUZZLES / "dials/wooden.txt")
    ways = ["pairwise", "sequential"]
    rows = puzzlesat.compare([dials, puzzlesat.read(CITY)], encoding="textbook", at_most_one=ways)
    assert [row["at_most_one"] for row in rows] == [*ways, None] * 2
    assert all(row["agrees"] and not any(isinstance(it, dict | list) for it in row.values()) for row in rows)
    assert rows[0]["conflicts"] > 0 and rows[0]["file"] == dials.name and rows[3]["cost"] == 5


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: puzzlesat.read("123\n45\n678"), "line 2"),
        (lambda: puzzlesat.read(b"\xff\x00\xfe"), "the puzzle"),
        (lambda: puzzlesat.read("[" * 100_000), "the puzzle"),
        (lambda: puzzlesat.read(CITY, trips=2), "does not apply"),
        (lambda: puzzlesat.read(CITY, kind="crucibel"), "crucible"),
        (lambda: puzzlesat.load("no such file"), "cannot read"),
        (lambda: puzzlesat.read(CITY).solve(where="vists(0, 0)"), "column 1"),
        (lambda: puzzlesat.read(CITY).solve(engin="sat"), "engin"),
        (lambda: puzzlesat.read(CITY).solve(timeout=-1), "seconds"),
        (lambda: puzzlesat.read(CITY).count(shard="0/2"), "shard"),
        (lambda: puzzlesat.generate("dials", size="x"), "joined by x"),
    ],
)
def test_bad_input_raises_an_error_that_says_why(attempt, message):
    with pytest.raises((puzzlesat.InputError, puzzlesat.LimitError), match=message):
        attempt()


def test_a_limit_holds_what_is_known():
    with pytest.raises(puzzlesat.LimitError, match="timeout") as caught:
        hard_dials().solve(timeout=0.5, **HARD)
    assert pickle.loads(pickle.dumps(caught.value)).known["status"] == "unknown"
    with pytest.raises(puzzlesat.LimitError, match="memory"):
        hard_dials().solve(memory=1 << 20, **HARD)


def test_ctrl_c_stops_long_work_and_other_threads_run_meanwhile():
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        hard_dials().solve(**HARD)
    assert puzzlesat.read(CITY).solve().cost == 5


def run(script, folder, **environment):
    command = [sys.executable, "-c", script] if isinstance(script, str) else [sys.executable, script]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_example_draws_its_plots(tmp_path):
    out = run(PROJECT / "python/examples/who_wins.py", tmp_path, STEPS="1", SEEDS="1", MPLBACKEND="agg")
    assert "parity maze" in out and (tmp_path / "who_wins.png").stat().st_size > 10_000


def test_the_example_runs_on_a_local_cluster(tmp_path):
    out = run(PROJECT / "python/examples/cluster.py", tmp_path)
    assert f"{puzzlesat.generate('valves', size='6x6', seed=1).count()} solutions" in out


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_code_in_the_manual_runs(page):
    blocks = [rest.split("```")[0] for rest in (PROJECT / page).read_text().split("```python\n")[1:]]
    assert blocks and run("\n".join(blocks), PROJECT)
