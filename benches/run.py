#!/usr/bin/env python3
"""Measures puzzlesat beside its peers and prints Markdown tables. See docs/benchmarks.md."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import against_clingo
import against_search
import best_routes
import cards
import certificates
import counting
import designing
import estimates
import exports
import from_python
import large_mazes
import maxsat
import published
import route_conditions
import solvers
import whole
import wide_mazes
from measure import Setting, run

SECTIONS = {
    "clingo": against_clingo,
    "whole": whole,
    "search": against_search,
    "exports": exports,
    "maxsat": maxsat,
    "estimates": estimates,
    "certificates": certificates,
    "large": large_mazes,
    "wide": wide_mazes,
    "cards": cards,
    "published": published,
    "counting": counting,
    "routes": best_routes,
    "conditions": route_conditions,
    "designing": designing,
    "python": from_python,
    "solvers": solvers,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)}; all if none is given")
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"), help="the inputs, with answers.tsv")
    parser.add_argument("--models", type=Path, default=Path("../shared/peers"), help="the clingo models, with facts.py")
    parser.add_argument("--search-peer", type=Path, help="a program: takes KIND FILE PART RUNS, prints ANSWER SECONDS")
    parser.add_argument("--boards", type=Path, help="the folder `samples` of siers/pipedream")
    parser.add_argument("--hexapipes", type=Path, help="the folder `static/_instances` of gereleth/hexapipes")
    parser.add_argument("--phineloops", type=Path, help="the folder `instances/public` of vesran/Phineloops")
    parser.add_argument("--clingo", type=Path, help="a second clingo; the faster of the two counts")
    parser.add_argument("--cpsat", type=Path, help="a Python that has ortools, to run CP-SAT as a peer too")
    arguments = parser.parse_args()
    for unknown in set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section {unknown}")
    run(["cargo", "build", "--release"], [0])
    with TemporaryDirectory() as scratch:
        collections = (arguments.boards, arguments.hexapipes, arguments.phineloops)
        optional = (arguments.search_peer, *collections, arguments.clingo, arguments.cpsat)
        setting = Setting(arguments.corpus, arguments.models, Path(scratch), *optional)
        for section in arguments.sections or SECTIONS:
            SECTIONS[section].main(setting)


if __name__ == "__main__":
    main()
