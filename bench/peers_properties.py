"""The targets for every kind of property, on families and on Petri nets."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from peers_families import FAMILIES, ROOT, Question
from peers_plot import cost, table
from peers_targets import HEADER, Row, compare
from peers_tools import BenchmarkError, Run, Tools

MEGABYTES = 2048
# Family, property, size and verdict.
TARGETS = (
    ("bystanders", "LIVE", 1000, "True"),
    ("mutex", "LIVE", 200, "True"),
    ("mutex", "IN", 200, "True"),
    ("server", "USE", 150, "True"),
    ("server", "LIVE", 150, "True"),
    ("commit", "LIVE", 40, "Maybe"),
    ("readers", "WRITE", 60, "Maybe"),
    ("arbiter", "STRONG", 60, "True"),
    ("quorum", "deadlock", 100, "Maybe"),
    ("ticket", "safety", 12, "Maybe"),
)


def family(name: str) -> Path:
    return ROOT / "examples" / "families" / f"{name}.fsp"


def families(tools: Tools, seven: Run) -> Iterator[Row]:
    for name, claim, size, verdict in TARGETS:
        question = Question(family(name), ("-D", f"N={size}"), claim, verdict)
        yield compare(f"{name} {claim}, N = {size}", tools.pm_sat(question),
                      "SPIN, philosophers, N = 7", seven, megabytes=MEGABYTES)
    one, all_seven = (
        tools.pm_sat(Question(family("dials"), (), claim, "True"),
                     "--threads", "1") for claim in ("MARK.0", "MARK"))
    yield compare("dials, seven properties, one thread", all_seven, "one",
                  one, allowed=1.5, megabytes=MEGABYTES)


def settled(tools: Tools, arguments: list[str],
            expected: dict[str, bool | None]) -> int:
    """How many properties of one call are answered within the limit."""
    run = tools.run_once(
        [str(tools.program), *arguments, "--json", f"--memory={MEGABYTES}",
         f"--timeout={tools.limit:.2f}",
         *(f"--property={name}" for name in expected)], tools.limit + 5)
    if run.gave_up or '"results"' not in run.output:
        return 0
    count = 0
    for result in json.loads(run.output)["results"]:
        holds = expected[result["property"]]
        if holds is None:
            count += result.get("holds_in") is not None
        elif result["proved"]:
            if (result["verdict"] == "True") != holds:
                raise BenchmarkError(f"{result['property']} is wrong in "
                                     + " ".join(arguments))
            count += 1
    return count


def own_counts(tools: Tools, stem: str, answers: dict[str, Any],
               solver: str) -> Iterator[tuple[str, int, int]]:
    check = ["check", f"{stem}.fsp", "--fairness=none", f"--solver={solver}"]
    work: list[tuple[str, list[str], dict[str, bool | None]]] = [
        ("deadlock", check, {"deadlock": answers["deadlock"]}),
        ("invariants", [*check, f"{stem}.invariants.fsp"],
         answers.get("invariants", {})),
        ("LTL", [*check, f"{stem}.ltl.fsp"], answers.get("ltl", {})),
        ("explain deadlock, 20 decisions",
         ["explain", f"{stem}.open.fsp", f"--solver={solver}"],
         {"deadlock": None})]
    for kind, arguments, expected in work:
        if expected:
            yield kind, settled(tools, arguments, expected), len(expected)


def nets(tools: Tools, folder: Path, checkers: list[str]) -> str:
    counts: dict[str, dict[str, tuple[int, int]]] = {}
    recorded = json.loads((folder / "expected.json").read_text())
    for name, answers in recorded.items():
        print(name, file=sys.stderr)
        question = Question(folder / f"{name}.fsp", (), "deadlock",
                            str(answers["deadlock"]))
        for checker in checkers:
            if checker in ("spin", "abc"):
                run = (tools.spin if checker == "spin" else tools.abc)(question)
                found = [("deadlock", int(not run.gave_up), 1)]
            else:
                found = list(own_counts(tools, str(folder / name), answers,
                                        checker))
            for kind, answered, asked in found:
                before = counts.setdefault(kind, {}).get(checker, (0, 0))
                counts[kind][checker] = before[0] + answered, before[1] + asked
    return table(["settled", *checkers], (
        [kind, *("{} of {}".format(*row[checker]) if checker in row else ""
                 for checker in checkers)] for kind, row in counts.items()))


def measure_properties(tools: Tools, folder: Path | None,
                       checkers: list[str]) -> str:
    seven = tools.spin(FAMILIES["philosophers"].at(7))
    tools = tools.within(seven.seconds)
    text = table(HEADER, families(tools, seven))
    if folder:
        text += f"\nEach call on a net gets SPIN's {cost(seven)}.\n\n"
        text += nets(tools, folder.resolve(), checkers)
    return text
