"""Puzzles, their results and their formulas."""

import json
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Any, Unpack

from puzzlesat import _native
from puzzlesat._request import Limits, Options, limits_of, rules_of, setup_of, to_json
from puzzlesat.errors import InputError, LimitError

Json = dict[str, Any]
RuleValue = int | str | None


class Puzzle:
    """A puzzle under its rules. Get one from `load`, `read` or `generate`."""

    def __init__(self, file: bytes, setup: Json, native: _native.Puzzle | None = None) -> None:
        self._file, self._setup = file, setup
        if native is None:
            native, doubts = _native.Puzzle.read(file, to_json(setup))
            for doubt in doubts:
                warnings.warn(doubt, stacklevel=3)
        self._native = native
        summary = json.loads(native.summary())
        self.name: str = setup["name"]
        """What errors and the rows of `compare` call it."""
        self.kind: str = summary["kind"]
        self.rules: Json = summary["rules"]
        """The rules in force, defaults included."""
        self.size: int | None = summary["size"]
        """The number of its cells, pairs, junctions, dials or cards."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Puzzle, (self._file, self._setup)

    def __repr__(self) -> str:
        return f"<{self.kind} puzzle {self.name!r} of size {self.size}>"

    def __str__(self) -> str:
        """The puzzle as a clean file."""
        return self._native.text()

    def _repr_svg_(self) -> str:
        return self.svg()

    def _run(self, job: str, fields: Json, options: Mapping[str, Any]) -> tuple[Any, bytes]:
        fields = {name: value for name, value in fields.items() if value is not None}
        request = to_json({**setup_of(options), "job": {job: fields}})
        response, file = self._native.run(request, limits_of(options))
        return json.loads(response), file

    def svg(self, solution: Json | None = None) -> str:
        """Draws the puzzle, with a solution or an attempt at one."""
        return str(self._run("show", {"solution": solution}, {})[0])

    def solve(self, *, bound: int | None = None, runs: int | None = None, **options: Unpack[Options]) -> "Result":
        """Finds a checked solution, the cheapest if there are costs, or proves that there is none."""
        report, _ = self._run("solve", {"runs": runs, "bound": bound}, options)
        if report["status"] == "unknown":
            raise LimitError(report["reason"], report)
        if report["status"] == "unsolvable" and (explanation := self._run("explain", {"brief": True}, options)[0]):
            report["explanation"] = explanation
        return Result(self, report)

    def count(self, *, shard: str | None = None, distinct_flow: bool = False, **options: Unpack[Options]) -> int:
        """Counts the solutions exactly, or for a puzzle with costs the optimal ones.

        The counts of the shards `"1/N"` to `"N/N"` add up to the whole.
        """
        report, _ = self._run("count", {"scope": _scope(shard, distinct_flow)}, options)
        if not report["exact"]:
            raise LimitError(report["reason"], report)
        # `int` refuses a text of more than some thousand digits.
        return int(Decimal(report["count"]))

    def solutions(
        self, *, shard: str | None = None, distinct_flow: bool = False, **options: Unpack[Options]
    ) -> Iterator[Json]:
        """Yields what `count` counts, as `enumerate --json` prints it. The work ends when the iterator is dropped."""
        scope = to_json(_scope(shard, distinct_flow))
        request = to_json({**setup_of(options), "job": "enumerate"})
        return map(json.loads, self._native.solutions(request, scope, limits_of(options)))

    def check(self, solution: Json) -> int | None:
        """Replays any solution by the rules, and gives its cost. A broken rule raises `WrongAnswerError`."""
        return self._native.check(to_json(solution))

    def verify(
        self, result: "Result | Json", proof: str | os.PathLike[str] | None = None, **limits: Unpack[Limits]
    ) -> Json:
        """Checks a result, and the certificate in the folder `proof`, as `verify --json` does."""
        report = result.to_dict() if isinstance(result, Result) else result
        return dict(json.loads(self._native.verify(to_json(report), proof, limits_of(limits))))

    def cnf(
        self, *, bound: int | None = None, twin: bool = False, exact: bool = True, **options: Unpack[Options]
    ) -> "Cnf":
        """The formula that has a model exactly when a solution costs at most `bound`, by default the optimum.

        Its variables mean what their names say, so that further clauses work as expected. With `exact=False`
        a route's formula is far smaller, but its variables mean only "can be".
        """
        export = {"bound": bound, "twin": twin, "exact": exact}
        exported, dimacs = self._run("export", export, options)
        if not twin:
            export["bound"] = exported["bound"]
        return Cnf(self, dimacs, exported["variables"], exported["bound"], export, dict(options))


def _scope(shard: str | None, distinct_flow: bool) -> Json:
    return {"distinct_flow": distinct_flow} | ({} if shard is None else {"shard": shard})


@dataclass(frozen=True, repr=False)
class Result:
    """What was found out about a puzzle."""

    puzzle: Puzzle
    _report: Json

    @property
    def status(self) -> str:
        """`solved`, `unsolvable`, or `over_bound` if nothing within a bound solves it."""
        return str(self._report["status"])

    @property
    def cost(self) -> int | None:
        """What the solution costs, for a puzzle with costs."""
        return self._report.get("cost")

    @property
    def solution(self) -> Json | None:
        """The checked solution, in the puzzle's own form."""
        return self._report.get("solution")

    @property
    def explanation(self) -> Json | None:
        """Why there is no solution, in `text`. Under conditions, `where` has a minimal set that conflicts."""
        return self._report.get("explanation")

    @property
    def stats(self) -> Json:
        """The time, memory and work that it took."""
        return dict(self._report["stats"])

    def to_dict(self) -> Json:
        """All that `solve --json` prints."""
        return dict(self._report)

    def __repr__(self) -> str:
        return f"<result {self.status}>" if self.cost is None else f"<result {self.status}, cost {self.cost}>"

    def _repr_svg_(self) -> str:
        return self.puzzle.svg(self.solution)


@dataclass(frozen=True, repr=False)
class Cnf:
    """A puzzle as clauses."""

    puzzle: Puzzle
    dimacs: bytes
    """The file that `export` writes."""
    variables: int
    """Their number. Variables of your own start after it."""
    bound: int | None
    _export: Json = field(compare=False)
    _options: Json = field(compare=False)

    def __repr__(self) -> str:
        return f"<CNF of {self.variables} variables for {self.puzzle!r}>"

    @cached_property
    def clauses(self) -> list[list[int]]:
        """A list of literals for each clause, as PySAT takes them."""
        lines = (line for line in self.dimacs.splitlines() if not line.startswith((b"c", b"p")))
        return [[int(word) for word in line.split()[:-1]] for line in lines]

    @cached_property
    def names(self) -> dict[str, int]:
        """The literal for each name, such as `at(1, 3, 0, 7)`. What cannot be true has no name."""
        return dict(self.puzzle._run("names", {"export": self._export}, self._options)[0])

    def variable(self, name: str) -> int:
        """The literal that is true when `name` holds. Spaces in the name do not matter."""
        if name not in self.names:
            name = name.replace(" ", "").replace(",", ", ")
        return self.names[name]

    def decode(self, model: Iterable[int]) -> Result:
        """Turns a model, a list of literals, into a checked result. Variables of your own are passed over."""
        if model is None:
            raise InputError("there is no model to decode")
        literals = " ".join(str(literal) for literal in model if 0 < abs(literal) <= self.variables)
        report = self.puzzle._native.decode(self.dimacs, f"s SATISFIABLE\nv {literals} 0\n")
        return Result(self.puzzle, json.loads(report))


def read(text: str | bytes, *, kind: str | None = None, name: str = "the puzzle", **rules: RuleValue) -> Puzzle:
    """Reads a puzzle in any of its forms. Rules are keywords, such as `part=2` or `max_run=5`."""
    file = text.encode(errors="replace") if isinstance(text, str) else text
    return Puzzle(file, {"name": name, "kind": kind, "rules": rules_of(rules)})


def load(path: str | os.PathLike[str], *, kind: str | None = None, **rules: RuleValue) -> Puzzle:
    """Reads a puzzle from a file."""
    name = os.fsdecode(path)
    return Puzzle(_native.read_file(name), {"name": name, "kind": kind, "rules": rules_of(rules)})


def generate(
    kind: str,
    *,
    size: str | int | None = None,
    seed: int | None = None,
    unique: bool = False,
    unsolvable: bool = False,
    difficulty: str | None = None,
    tiles: bool = False,
    hexagonal: bool = False,
    hard: bool = False,
    timeout: float | None = None,
    **rules: RuleValue,
) -> Puzzle:
    """Makes the puzzle that the command `generate` makes for these flags."""
    if unique and unsolvable:
        raise InputError("`unique` and `unsolvable` exclude each other")
    recipe = {
        "kind": kind,
        "size": None if size is None else str(size),
        "seed": seed,
        "solutions": "unique" if unique else "none" if unsolvable else None,
        "difficulty": difficulty,
        "tiles": tiles,
        "hexagonal": hexagonal,
        "hard": hard,
    }
    job = {"generate": {name: value for name, value in recipe.items() if value is not None}}
    native = _native.Puzzle.make(to_json({"job": job, "rules": rules_of(rules)}), (timeout, None))
    summary = json.loads(native.summary())
    name = " ".join(str(word) for word in (kind, size, None if seed is None else f"seed {seed}") if word)
    return Puzzle(native.text().encode(), {"name": name, "kind": kind, "rules": summary["rules"]}, native)
