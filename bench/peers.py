#!/usr/bin/env python3
"""Compares pm-sat with SPIN, ABC and one check a design.

Prints Markdown tables, and writes them and a plot to the output folder.
Exits with 1 if a tool's answer differs from the known one.
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from peers_families import FAMILIES, ROOT, Family, Question
from peers_plot import Series, cost, plot, table
from peers_properties import measure_properties
from peers_targets import HEADER, measure_targets
from peers_tools import BenchmarkError, Run, Tools

CHECKERS: dict[str, Callable[[Tools, Question], Run]] = {
    "pm-sat": Tools.pm_sat,
    "SPIN": Tools.spin,
    "ABC pdr": Tools.abc,
    "one check a design": Tools.each_design,
}
NET_CHECKERS = ["cryptominisat", "cadical", "abc", "spin"]
PACKAGES = {"spin": "spin", "berkeley-abc": "berkeley-abc", "cc": "gcc",
            "time": "time"}


def grow(tools: Tools, family: Family, largest: int) -> Series:
    """Gives each checker larger models until it gives up."""
    series: Series = {name: {} for name in CHECKERS}
    for name, check in CHECKERS.items():
        for size in (size for size in family.sizes if size <= largest):
            run = series[name][size] = check(tools, family.at(size))
            print(f"{family.name}, N = {size}, {name}: {cost(run)}",
                  file=sys.stderr)
            if run.gave_up:
                break
    return series


def reach(runs: dict[int, Run]) -> str:
    answered = [size for size, run in runs.items() if not run.gave_up]
    if not answered:
        return "none"
    return f"{max(answered)}{'+' if len(answered) == len(runs) else ''}"


def describe(results: dict[str, Series], limit: float) -> str:
    text = (f"The largest N answered within {limit:g} s. "
            "A + marks the largest that was tried.\n\n")
    text += table(["family", *CHECKERS],
                  ([name, *map(reach, series.values())]
                   for name, series in results.items()))
    for name, series in results.items():
        family = FAMILIES[name]
        sizes = sorted({size for runs in series.values() for size in runs})
        text += f"\n### {name}: {family.claim} is {family.verdict}\n\n"
        text += table(["N", *CHECKERS],
                      ([str(size), *(cost(runs[size]) if size in runs else ""
                                     for runs in series.values())]
                       for size in sizes))
    return text


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--targets", action="store_true",
                        help="measure the speed targets, not growing sizes")
    parser.add_argument("--properties", action="store_true",
                        help="measure the targets for each kind of property")
    parser.add_argument("--nets", type=Path, metavar="FOLDER",
                        help="with --properties: Petri nets and their answers")
    parser.add_argument("--checker", action="append", choices=NET_CHECKERS,
                        help="for the nets, repeatable; by default all")
    parser.add_argument("--limit", type=float, default=20, metavar="SECONDS",
                        help="for each run; by default 20")
    parser.add_argument("--family", action="append", choices=FAMILIES,
                        help="repeatable; by default all")
    parser.add_argument("--largest", type=int, default=sys.maxsize,
                        metavar="N", help="try no larger size")
    parser.add_argument("--pm-sat", type=Path, metavar="PROGRAM",
                        default=ROOT / "build" / "bin" / "pm-sat")
    parser.add_argument("--output", type=Path, metavar="FOLDER",
                        default=ROOT / "build" / "peers")
    arguments = parser.parse_args()
    if not arguments.limit > 0:
        parser.error("--limit must be above 0")
    if not arguments.pm_sat.is_file():
        parser.error(f"{arguments.pm_sat} is missing; build the project")
    missing = [package for program, package in PACKAGES.items()
               if not shutil.which(program)]
    if missing:
        parser.error(f"install the Debian packages {' '.join(missing)}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    output: Path = arguments.output
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        tools = Tools(arguments.pm_sat.resolve(), Path(folder),
                      arguments.limit)
        if arguments.targets:
            rows = []
            for row in measure_targets(tools):
                print(f"{row[0]}: {row[-1]}", file=sys.stderr)
                rows.append(row)
            file, text = "targets.md", table(HEADER, rows)
        elif arguments.properties:
            file, text = "properties.md", measure_properties(
                tools, arguments.nets, arguments.checker or NET_CHECKERS)
        else:
            results = {name: grow(tools, FAMILIES[name], arguments.largest)
                       for name in arguments.family or FAMILIES}
            (output / "peers.svg").write_text(plot(results, list(CHECKERS)))
            file, text = "peers.md", describe(results, arguments.limit)
    (output / file).write_text(text)
    print(text, end="")


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(f"error: {error}")
