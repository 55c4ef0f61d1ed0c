#!/usr/bin/env python3
"""Compares pm-sat with SPIN on Promela.

Takes a corpus with an expected.json, and the product line in the examples.
Prints Markdown tables. Exits with 1 if the two tools disagree.
"""

import argparse
import json
import random
import re
import shutil
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from peers_families import ROOT
from peers_plot import table
from peers_tools import BenchmarkError, Run, Tools, find_number

MEMORY_MB = 2000
LINK = ROOT / "examples/promela/link.pml"
LINK_DESIGNS = 1024
# Stands for the design in the verifier's source, so that one build serves all.
PLACEHOLDER = "123456789"
COMPILE = ["cc", "-O2", "-w", "-DSAFETY", "-DNOCLAIM", "-DVECTORSZ=8192",
           f"-DMEMLIM={MEMORY_MB}", "-o", "pan", "pan.c"]
ONLY = {"deadlock": "-A", "safety": "-E"}


def pm_sat(tools: Tools, model: Path, properties: list[str], *flags: str,
           command: str = "check") -> tuple[Run, dict[str, Any]]:
    named = [word for name in properties for word in ("--property", name)]
    run = tools.measure([str(tools.program), command, str(model), "--json",
                         "--memory", str(MEMORY_MB), *named, *flags])
    if run.gave_up or '"results"' not in run.output:
        raise BenchmarkError(f"no answer for {model}: {run.errors}")
    return run, {result["property"]: result
                 for result in json.loads(run.output)["results"]}


def build(tools: Tools, *commands: list[str]) -> float:
    runs = [tools.run_once(command, tools.limit) for command in commands]
    if any(run.gave_up or run.exit_code != 0 for run in runs):
        raise BenchmarkError(runs[0].output + runs[-1].errors)
    return sum(run.seconds for run in runs)


def search(tools: Tools, *pan: str) -> Run:
    """A trial run finds the depth and the table size, and does not count."""
    trial = tools.run_once([*pan, "-n", "-w22", "-m3000000"], tools.limit)
    if trial.gave_up or "too small" in trial.output:
        raise BenchmarkError(f"SPIN does not finish:\n{trial.output}")
    states = find_number(r"(\S+) states, stored", trial.output)
    depth = find_number(r"depth reached (\d+)", trial.output)
    return tools.measure([*pan, "-n", f"-m{depth + 100}",
                          f"-w{max(10, states.bit_length())}"])


def measure_corpus(tools: Tools, corpus: Path, pattern: str) -> str:
    rows, wholes, searches, peak, answers = [], [], [], 0.0, 0
    recorded = json.loads((corpus / "expected.json").read_text())
    for name in filter(re.compile(pattern).search, recorded):
        holds = recorded[name]["holds"]
        ours, results = pm_sat(tools, corpus / name, list(holds))
        if any(results[key]["verdict"] != str(holds[key]) for key in holds):
            raise BenchmarkError(f"pm-sat disagrees with SPIN on {name}")
        answers += len(holds)
        peak = max(peak, ours.megabytes)
        building = build(tools, ["spin", "-a", str(corpus / name)], COMPILE)
        # SPIN is charged for one verifier, though each formula needs its own.
        if not name.startswith("beem/"):
            wholes.append(ours.seconds / building)
            continue
        theirs = search(tools, "./pan", ONLY["deadlock"])
        alone = results["deadlock"]["stats"]["seconds"]
        wholes.append(ours.seconds / (building + theirs.seconds))
        searches.append(alone / theirs.seconds)
        rows.append([name, f"{1000 * theirs.seconds:.1f}",
                     f"{1000 * alone:.1f}", f"{searches[-1]:.2f}"])
    text = (f"{answers} answers match, within {peak:.0f} MB. From source to "
            f"verdict, pm-sat takes at most {max(wholes):.3f} of SPIN's time."
            "\n\n")
    if searches:
        text += table(["model", "SPIN, ms", "pm-sat, ms", "ratio"], rows)
        text += (f"\nGeometric mean {statistics.geometric_mean(searches):.2f}"
                 f", greatest {max(searches):.2f}.\n\n")
    return text


def measure_product_line(tools: Tools, sample: int) -> str:
    build(tools, ["spin", f"-DDESIGN={PLACEHOLDER}", "-a", str(LINK)])
    moves = tools.folder / "pan.m"
    moves.write_text(moves.read_text().replace(PLACEHOLDER, "design"))
    (tools.folder / "design.h").write_text(
        "#include <stdlib.h>\nstatic int design;\n"
        "__attribute__((constructor)) static void read_design(void) "
        '{ design = atoi(getenv("DESIGN")); }\n')
    build(tools, [*COMPILE, "-include", "design.h"])
    names = re.findall(r"bool (\w+);", LINK.read_text())
    designs = random.Random(1).sample(range(LINK_DESIGNS), sample)
    rows = []
    for name, flag in ONLY.items():
        ours, results = pm_sat(tools, LINK, [name], command="explain")
        seconds = 0.0
        for design in designs:
            run = search(tools, "env", f"DESIGN={design}", "./pan", flag)
            seconds += run.seconds * LINK_DESIGNS / sample
            fails = any(all(design >> names.index(key) & 1 in values
                            for key, values in case.items())
                        for case in results[name]["fails_when"])
            if fails != (find_number(r"errors: (\d+)", run.output) > 0):
                raise BenchmarkError(f"{name} differs in design {design}")
        rows.append([name, results[name]["holds_in"], f"{seconds:.1f}",
                     f"{ours.seconds:.2f}", f"{seconds / ours.seconds:.0f}"])
    return table(["property", "holds in", "SPIN, s", "pm-sat, s", "speed-up"],
                 rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pm-sat", type=Path,
                        default=ROOT / "build/bin/pm-sat")
    parser.add_argument("--corpus", type=Path, help="a folder of models")
    parser.add_argument("--only", default="", help="a pattern for its models")
    parser.add_argument("--sample", type=int, default=LINK_DESIGNS,
                        help="the product line's designs that SPIN searches")
    parser.add_argument("--limit", type=float, default=60, help="seconds")
    arguments = parser.parse_args()
    if not shutil.which("spin"):
        raise BenchmarkError("spin is not installed")
    with tempfile.TemporaryDirectory() as folder:
        tools = Tools(arguments.pm_sat.resolve(), Path(folder),
                      arguments.limit)
        if arguments.corpus:
            print(measure_corpus(tools, arguments.corpus.resolve(),
                                 arguments.only), end="")
        if arguments.sample > 0:
            print(measure_product_line(tools, arguments.sample), end="")


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(f"error: {error}")
