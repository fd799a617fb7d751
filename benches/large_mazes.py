"""Large boards of Net, with and without settling. The two largest are samples of siers/pipedream."""

import json
from pathlib import Path
from statistics import median

from measure import MIB, Run, Setting, duration, ours, require, row, table, verdict
from unit import unit

QUICK_RUNS = 5


def verified(setting: Setting, file: Path, *flags: str) -> Run:
    """A run that prints JSON, whose result `verify` accepts."""
    as_json = ours("solve", file, *flags, "--json")
    result = setting.scratch / "board.json"
    result.write_text(as_json.out)
    ours("verify", file, result)
    return as_json


def solving(setting: Setting) -> None:
    net = setting.corpus / "valves/net-100x100.txt"
    jobs: list[tuple[str, Path, str, float, int | None]] = [
        ("net-100x100", net, "search", 0.005, None),
        ("net-100x100", net, "sat", 0.02, None),
    ]
    if setting.boards:
        jobs += [
            ("pipedream 5-44, 400x300", setting.boards / "5-44", "sat", 0.5, None),
            ("pipedream 6-17, 1000x1000", setting.boards / "6-17", "search", 0.3, 1024),
            ("pipedream 6-17, 1000x1000", setting.boards / "6-17", "sat", 5, 4096),
        ]
    print(f"\nU is {duration(unit(setting))}.")
    table("Board", "Engine", "Left to it", "With `--json`", "As text", "The slower", "Memory", "Target")
    for board, file, engine, most_units, most_mib in jobs:
        runs = verified(setting, file, "--engine", engine), ours("solve", file, "--engine", engine, keep=False)
        units, mib = max(run.seconds for run in runs) / unit(setting), stats(runs[0])["peak_bytes"] // MIB
        target = f"{most_units:g} U" + (f", {most_mib} MiB" if most_mib else "")
        missed = verdict(units <= most_units and mib <= (most_mib or mib))
        left = f"{stats(runs[0])['unsettled']} valves in {stats(runs[0])['parts']} parts"
        times = (duration(run.seconds) for run in runs)
        row(board, engine, left, *times, f"{units:.2g} U", f"{mib} MiB", target + missed)

    table("net-100x100", "Settled first", "`--no-settle`", "Ratio")
    for engine in ("search", "sat"):
        own, whole = (quick("solve", net, "--engine", engine, "--json", *flags) for flags in ([], ["--no-settle"]))
        row(engine, duration(own), duration(whole), f"{own / whole:.2g}")


def stats(run: Run) -> dict[str, int]:
    """Skips the solution, which would take Python a gigabyte to read."""
    return dict(json.loads("{" + run.out[run.out.rindex('"stats"') :])["stats"])


def quick(*arguments: object) -> float:
    return median(ours(*arguments, keep=False).seconds for _ in range(QUICK_RUNS))


def fixing(setting: Setting) -> None:
    file = setting.corpus / "valves/net-50x50.txt"
    command = ("count", file, "--engine", "search", "--json")
    require(ours(*command, "--fixed").json()["count"] == setting.answer(file), file)
    fixed, plain = quick(*command, "--fixed"), quick(*command)
    table("Board", "`count --fixed`", "`count`", "Ratio", "Target")
    missed = verdict(fixed <= 3 * plain)
    row(file.stem, duration(fixed), duration(plain), f"{fixed / plain:.2g}", f"3{missed}")


def main(setting: Setting) -> None:
    solving(setting)
    fixing(setting)
