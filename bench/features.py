"""Measures pm-sat on real feature models, against its targets.

    python3 bench/features.py build/bin/pm-sat FOLDER [NAME...]

The folder has NAME.fsp with NAME.uvl and NAME.dimacs, and may have the
answers in expected.json. Times are processor seconds. The exit code is 1 if
a target is missed.
"""

import argparse
import json
import resource
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from peers_tools import BenchmarkError, Run, Tools

CHECK_SECONDS = 1.0
CHECK_TIMES_SOLVER = 5.0
DECISIONS_SECONDS = 30.0
EXPLAIN_SECONDS = 60.0
MOST_MEGABYTES = 2048.0


def timed(tools: Tools, command: list[str]) -> Run:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    run = tools.run_once(command, tools.limit)
    return replace(run, seconds=used() - before)


def answer(run: Run) -> Any:
    if run.gave_up or '"errors"' in run.output[:100]:
        raise BenchmarkError(run.gave_up or run.output)
    return json.loads(run.output)


def verify(model: Path, expected: Any, checked: Any, listed: Any) -> None:
    """The recorded core and dead features are those of the DIMACS file."""
    forced = [decision["forced"] for decision in listed["decisions"]]
    verdicts = {result["property"]: result["verdict"]
                for result in checked["results"] if result["proved"]}
    found: dict[str, object] = {
        "verdicts": {name: verdicts.get(name)
                     for name in expected["verdicts"]}}
    if model.suffix == ".dimacs":
        found.update(core=forced.count(1), dead=forced.count(0))
    for key, value in found.items():
        if value != expected[key]:
            raise BenchmarkError(f"{model.name}: {key} is {value}")


def measure(tools: Tools, model: Path, expected: Any) -> bool:
    """Prints a row of the table, and tells whether it meets the targets."""
    def run(command: str, *arguments: str) -> Run:
        return timed(tools, [str(tools.program), command, "--json", str(model),
                             *arguments])

    behaviour = str(model.with_suffix(".fsp"))
    solver = timed(tools, ["cryptominisat5", "--verb", "0",
                           str(model.with_suffix(".dimacs"))])
    verdicts = run("check", behaviour, "--count-seconds", "0")
    check = run("check", behaviour)
    decisions = run("decisions")
    explain = run("explain", behaviour)
    if expected:
        verify(model, expected, answer(check), answer(decisions))
    count = answer(decisions)["designs"]
    megabytes = max(each.megabytes for each in (check, decisions, explain))
    needs_count = not expected or expected["digits"] is not None
    met = (verdicts.seconds <= max(CHECK_SECONDS,
                                   CHECK_TIMES_SOLVER * solver.seconds)
           and megabytes <= MOST_MEGABYTES
           and (not needs_count or (
               count is not None and answer(explain)["designs"] == count
               and decisions.seconds <= DECISIONS_SECONDS
               and explain.seconds <= EXPLAIN_SECONDS)))
    times = (solver, verdicts, check, decisions, explain)
    print(f"| {model.name} | {len(answer(decisions)['decisions']):,} "
          f"| {len(count) if count else 'not counted'} | "
          + " | ".join(f"{each.seconds:.2f}" for each in times)
          + f" | {megabytes:.0f} | {'met' if met else 'MISSED'} |", flush=True)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    answers = folder / "expected.json"
    expected = json.loads(answers.read_text()) if answers.exists() else {}
    names = arguments.names or list(expected) or sorted(
        path.stem for path in folder.glob("*.fsp"))
    print("| model | features | digits | `cryptominisat5` | verdicts "
          "| `check` | `decisions` | `explain` | MB | targets |\n"
          + "|---" * 10 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        tools = Tools(arguments.program.resolve(), Path(scratch),
                      2 * EXPLAIN_SECONDS)
        met = [measure(tools, model, expected.get(name))
               for name in names for suffix in (".uvl", ".dimacs")
               if (model := folder / (name + suffix)).exists()]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
