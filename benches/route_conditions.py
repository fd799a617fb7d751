"""Routes under conditions: SAT beside our search, and beside clingo with the same conditions."""

import random
import sys
from dataclasses import dataclass, field
from pathlib import Path

from against_clingo import SATISFIABLE, UNSATISFIABLE
from measure import KILLED, PUZZLESAT, Run, Setting, duration, ours, require, row, run, table, verdict
from unit import unit

Cell = tuple[int, int]

# Our own runs stop after this many seconds, and each of clingo's after twice as many.
LIMIT = 5

# The peers' models say where a route can be. For forbidden pairs it is enough to add gates.
CLINGO_RULES = {
    "blizzard": """
        visits((R+1,C+1)) :- at(R,C,_).
        :- checkpoint(_), T = 1..bound, 2 { at(R,C,T) }.
        :- checkpoint(_), exit(R,C), at(R,C,T), T < bound, not at(R,C,T+1).
        :- checkpoint(X), not visits(X).
        :- pair(X,Y), visits(X), visits(Y).
    """,
    "crucible": """
        { visits(X) } :- pair(X,_). { visits(X) } :- pair(_,X).
        shut(From,To) :- enters(From,To,X), not visits(X).
        fed(To,A,K+Heat) :- at(From,1-A,K), run(From,To,A,Heat), at(To,A,K+Heat), not shut(From,To).
        :- at(To,A,K), K > 0, not fed(To,A,K).
        :- pair(X,Y), visits(X), visits(Y).
    """,
}


@dataclass(frozen=True)
class Question:
    title: str
    kind: str
    file: Path
    checkpoints: list[Cell] = field(default_factory=list)
    avoided: list[Cell] = field(default_factory=list)
    pairs: list[tuple[Cell, Cell]] = field(default_factory=list)

    def conditions(self) -> str:
        lines = [f"visits{cell}" for cell in self.checkpoints] + [f"not visits{cell}" for cell in self.avoided]
        return "\n".join(lines + [f"not (visits{a} and visits{b})" for a, b in self.pairs]) + "\n"


def question(kind: str, file: Path, name: str, checkpoints: int = 0, avoided: int = 0, pairs: int = 0) -> Question:
    """The cells are drawn evenly, from inside a valley's walls or from all but a city's two corners."""
    rows, draw = file.read_text().split(), random.Random(1)
    if kind == "blizzard":
        cells = [(r, c) for r in range(1, len(rows) - 1) for c in range(1, len(rows[0]) - 1)]
    else:
        cells = [(r, c) for r in range(len(rows)) for c in range(len(rows[0]))][1:-1]
    single = draw.sample(cells, checkpoints + avoided)
    counts = {"checkpoints": checkpoints, "blocks to avoid": avoided, "forbidden pairs": pairs}
    title = ", ".join([name] + [f"{count:,} {what}" for what, count in counts.items() if count])
    drawn = [(a, b) for a, b in (draw.sample(cells, 2) for _ in range(pairs))]
    return Question(title, kind, file, single[:checkpoints], single[checkpoints:], drawn)


def runs_through_gates(asked: Question) -> list[str]:
    """`enters(From, To, Cell)` for each run of 1 to 3 blocks, with the blocks numbered as the peer does."""
    rows, gated = asked.file.read_text().split(), {cell for pair in asked.pairs for cell in pair}
    height, width = len(rows), len(rows[0])
    names = {(r, c): str(r * width + c) for r in range(height) for c in range(width)}
    names |= {(0, 0): "start", (height - 1, width - 1): "goal"}
    facts = []
    for r, c in names:
        for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            line = [(r + down * step, c + right * step) for step in (1, 2, 3)]
            for length, end in enumerate(line, 1):
                if end in names:
                    facts += [f"enters({names[r, c]},{names[end]},{cell})." for cell in line[:length] if cell in gated]
    return facts


def clingo_time(setting: Setting, asked: Question, cost: int) -> str:
    """One run at the optimum and one below it. Writing the facts is not counted."""
    facts = [run([sys.executable, setting.models / "facts.py", asked.kind, asked.file], [0]).out]
    facts += [f"checkpoint({cell})." for cell in asked.checkpoints] + [f"pair({a},{b})." for a, b in asked.pairs]
    facts += runs_through_gates(asked) if asked.kind == "crucible" else []
    program = setting.scratch / "conditions.lp"
    program.write_text("\n".join([*facts, CLINGO_RULES[asked.kind]]))
    seconds = 0.0
    for bound, expected in ((cost, SATISFIABLE), (cost - 1, UNSATISFIABLE)):
        command = ["clingo", setting.models / f"{asked.kind}.lp", program, "-c", f"bound={bound}"]
        peer = run(command, [*expected, KILLED], keep=False, limit=2 * LIMIT)
        seconds += peer.seconds
        if peer.status == KILLED:
            return f"over {duration(seconds)}"
    return duration(seconds)


def race(setting: Setting, asked: Question) -> tuple[Run, Run, int | None]:
    """SAT, search, and the optimum if either found it."""
    conditions = setting.scratch / "conditions.txt"
    conditions.write_text(asked.conditions())
    command = [PUZZLESAT, "solve", asked.file, "--where-file", conditions, "--json", "--timeout", LIMIT]
    sat, search = (run([*command, "--engine", engine], [0, 3]) for engine in ("sat", "search"))
    costs = {solved.json()["cost"] for solved in (sat, search) if solved.status == 0}
    require(len(costs) <= 1, asked.title)
    return sat, search, min(costs, default=None)


def time_of(solved: Run) -> str:
    return ("over " if solved.status else "") + duration(solved.seconds)


def main(setting: Setting) -> None:
    valley, city = setting.corpus / "blizzard/real-120x25-a.txt", setting.corpus / "crucible/real-a.txt"
    small = setting.scratch / "city-30.txt"
    ours("generate", "crucible", "--size", 30, "--seed", 1, "-o", small)
    table("Question", "Optimum", "SAT", "Search", "clingo", "SAT in U", "Target")
    for asked in (
        question("blizzard", valley, "real valley", checkpoints=4),
        question("blizzard", valley, "real valley", pairs=2000),
        question("crucible", small, "30x30 city", pairs=2250),
        question("crucible", city, "real city", checkpoints=3, avoided=100),
    ):
        sat, search, cost = race(setting, asked)
        peer = "" if cost is None or asked.avoided else clingo_time(setting, asked, cost)
        ratio = sat.seconds / unit(setting)
        target = "1" + verdict(sat.status == 0 and ratio <= 1)
        row(asked.title, cost or "", time_of(sat), time_of(search), peer, f"{ratio:.2g}", target)

    table("Question", "Optimum", "SAT", "Search")
    for asked in (
        *(question("crucible", small, "30x30 city", pairs=pairs) for pairs in (900, 3600)),
        *(question("blizzard", valley, "real valley", pairs=pairs) for pairs in (5000, 8000)),
        question("blizzard", valley, "real valley", checkpoints=8),
    ):
        sat, search, cost = race(setting, asked)
        row(asked.title, cost or "", time_of(sat), time_of(search))
