"""U, the unit of the targets for large mazes: clingo's time for a board of 100x100 in this run."""

from functools import cache

from against_clingo import SATISFIABLE, clingo
from measure import Setting, require

RUNS = 3


@cache
def unit(setting: Setting) -> float:
    """The quickest of a few runs, since a slow one would flatter every ratio."""
    runs = [clingo(setting, "net", setting.corpus / "valves/net-100x100.txt") for _ in range(RUNS)]
    require(all(peer.status in SATISFIABLE for peer in runs), "clingo on net-100x100")
    return min(peer.seconds for peer in runs)
