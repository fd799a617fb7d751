"""The size of certificates and the time to check them, beside solving the whole formula."""

import shutil
from pathlib import Path

from measure import Setting, duration, name, ours, require, row, run, table, verdict

MOST_BYTES = 20_000_000
MOST_RAT_RATIO = 3


def measure(setting: Setting, file: Path, part: int) -> None:
    folder, result = setting.scratch / "certificate", setting.scratch / "result.json"
    whole = ours("solve", file, "--part", part, "--encoding", "whole", "--json")
    result.write_text(ours("solve", file, "--part", part, "--engine", "search", "--json", "--proof", folder).out)
    check = ours("verify", file, result, "--proof", folder, "--json")
    require(check.json()["basis"] == "rules" and check.json()["cost"] == whole.json()["cost"], file)
    size = sum(path.stat().st_size for path in folder.iterdir() if path.stem != "refutation")
    ratio = check.seconds / whole.seconds
    megabytes = f"{size / 1e6:.2g} MB{verdict(size <= MOST_BYTES)}"
    times = duration(check.seconds), duration(whole.seconds)
    row(f"{name(file)}, part {part}", megabytes, *times, f"{ratio:.2g}{verdict(ratio <= 1)}")


def seconds_to_check_kissat(folder: Path, file: Path, result: Path, *options: str) -> float:
    run(["kissat", "-q", "--no-binary", "-f", *options, folder / "refutation.cnf", folder / "refutation.drat"], [20])
    check = ours("verify", file, result, "--proof", folder, "--json")
    require(check.json()["proved"] == "count", file)
    return check.seconds


def measure_rat_steps(setting: Setting, size: str) -> None:
    """Kissat writes RAT steps when it adds variables, which `--factor=0` turns off."""
    file, folder, result = (setting.scratch / name for name in ("dials.json", "rat", "result.json"))
    ours("generate", "dials", "--size", size, "--seed", 1, "-o", file)
    shutil.rmtree(folder, ignore_errors=True)
    result.write_text(ours("count", file, "--solver", "kissat", "--json", "--proof", folder).out)
    with_rat = seconds_to_check_kissat(folder, file, result)
    without = seconds_to_check_kissat(folder, file, result, "--factor=0")
    ratio = with_rat / without
    row(f"dials {size}", duration(with_rat), duration(without), f"{ratio:.2g}{verdict(ratio <= MOST_RAT_RATIO)}")


def main(setting: Setting) -> None:
    table("Certificate", "Size", "`verify --proof`", "`solve --encoding whole`", "Ratio")
    for kind in ("blizzard", "crucible", "elevator"):
        for file in setting.files(f"{kind}/real-*"):
            for part in (1, 2):
                measure(setting, file, part)
    if shutil.which("kissat"):
        table("Checking Kissat's proof", "With RAT steps", "Without", "Ratio")
        for size in ("5x12x4", "6x16x4"):
            measure_rat_steps(setting, size)
