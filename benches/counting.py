"""`count` beside ganak. Run as a script, it is ganak on one exported CNF."""

import sys
from pathlib import Path

from measure import KILLED, Setting, duration, name, ours, own_peer, ratio_row, require, row, run, table

GANAK_SECONDS = 60


def ganak(cnf: Path) -> int:
    import pyganak

    counter = pyganak.Counter()
    shown: list[int] = []
    for words in map(str.split, cnf.read_text().splitlines()):
        if words[:3] == ["c", "p", "show"]:
            shown += map(int, words[3:-1])
        elif words[0] == "p":
            counter.new_vars(int(words[2]))
        elif words[0] != "c":
            counter.add_clause([int(word) for word in words[:-1]])
    counter.set_sampling_set(shown)
    return int(counter.count())


def main(setting: Setting) -> None:
    cnf = setting.scratch / "count.cnf"
    table("Job", "puzzlesat", "ganak", "Ratio", "Target")
    for file in (setting.corpus / f"valves/{maze}.json" for maze in ("half10", "oneway20")):
        own = ours("count", file, "--json")
        ours("export", file, "--projection", "show", "-o", cnf)
        peer = run([sys.executable, __file__, cnf], [0, KILLED], limit=GANAK_SECONDS)
        require(own.json()["count"] == setting.answer(file), file)
        require(peer.status == KILLED or peer.out.split()[-1] == setting.answer(file), f"ganak on {file}")
        ratio_row(name(file), own.seconds, peer.seconds, 1, at_least=peer.status == KILLED)

    table("Counted", "Solutions", "Engine", "Time")
    for file in (setting.corpus / path for path in ("valves/sparse10.json", "valves/leaf40.json", "dials/10x20x8.json")):
        own = ours("count", file, "--json")
        count = own.json()
        if file.stem == "sparse10":
            require(own_peer("row_by_row", file) == [count["count"]], f"row_by_row on {file}")
        row(name(file), count["count"], count["engine"], duration(own.seconds))


if __name__ == "__main__":
    print(ganak(Path(sys.argv[1])))
