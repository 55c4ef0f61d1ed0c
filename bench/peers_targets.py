"""The project's speed targets, each a ratio within one run."""

from collections.abc import Iterator
from dataclasses import replace

from peers_families import FAMILIES, Question, archface_philosophers
from peers_plot import cost
from peers_tools import Run, Tools

HEADER = ("pm-sat", "takes", "against", "takes", "ratio", "at most", "met")
ENGINES = ("induction", "ic3", "explicit")
# `auto` is not compared with the single engines on a quicker benchmark.
NEGLIGIBLE_SECONDS = 0.1
CONTEST_SECONDS = 5.0

Row = tuple[str, ...]


def compare(what: str, ours: Run, against: str, theirs: Run,
            allowed: float = 1, megabytes: float = 1024) -> Row:
    """If the other side ran out of time, the ratio is an upper bound."""
    if ours.gave_up or theirs.seconds == 0:
        ratio, met = "", "no" if ours.gave_up else "not measured"
    else:
        share = ours.seconds / theirs.seconds
        ratio = f"{'under ' if theirs.gave_up else ''}{share:.2g}"
        met = ("no: memory" if ours.megabytes >= megabytes
               else "yes" if share <= allowed
               else "not measured" if theirs.gave_up else "no")
    return what, cost(ours), against, cost(theirs), ratio, f"{allowed:g}", met


def compare_amounts(what: str, ours: float, unit: str, against: str,
                    theirs: float, allowed: float) -> Row:
    return (what, f"{ours:.0f} {unit}", against, f"{theirs:.0f} {unit}",
            f"{ours / theirs:.2g}", f"{allowed:g}",
            "yes" if ours <= allowed * theirs else "no")


def unconstrained(family: str, size: int) -> Question:
    return replace(FAMILIES[family].at(size), flags=("-D", f"N={size}"),
                   verdict="Maybe")


def against_peers(tools: Tools) -> Iterator[Row]:
    def prove(family: str, size: int) -> tuple[str, Run]:
        return (f"proves {family}, N = {size}",
                tools.pm_sat(FAMILIES[family].at(size)))

    seven = ("SPIN, philosophers, N = 7",
             tools.spin(FAMILIES["philosophers"].at(7)))
    yield compare(*prove("philosophers", 1000), *seven)
    yield compare(*prove("pipeline", 900),
                  "SPIN, N = 9", tools.spin(FAMILIES["pipeline"].at(9)))
    yield compare(*prove("tokenring", 240),
                  "ABC, N = 12", tools.abc(FAMILIES["tokenring"].at(12)))
    for family in ("philosophers", "copyshop", "tokenring", "pipeline"):
        run = tools.pm_sat(unconstrained(family, 50), command="explain")
        yield compare(f"explains {family}, N = 50", run, *seven)
    odometer = FAMILIES["odometer"].at(6)
    yield compare("checks odometer, N = 6", tools.pm_sat(odometer),
                  "SPIN, N = 6", tools.spin(odometer), allowed=2)
    for mixed in (False, True):
        table = archface_philosophers(tools.folder, 700, mixed)
        yield compare(f"700 philosophers in Archface-U, {table.verdict}",
                      tools.pm_sat(table), *seven, megabytes=500)


def explicit_search(tools: Tools) -> Iterator[Row]:
    def one_design(size: int) -> Question:
        table = FAMILIES["philosophers"].at(size)
        design = (f"--assume=LEFT_FIRST[{i}]" for i in range(1, size))
        return replace(table, flags=(*table.flags, *design))

    flags = ("--engine", "explicit", "--threads", "1")
    ours = tools.pm_sat(one_design(9), *flags)
    theirs = tools.spin(one_design(9))
    yield compare(f"explicit, one design of 9 philosophers, {ours.states} "
                  "states", ours, f"SPIN, {theirs.states} states", theirs)
    if ours.states:
        idle = tools.pm_sat(one_design(2), *flags)
        size = (ours.megabytes - idle.megabytes) * 2 ** 20 / ours.states
        yield compare_amounts("the same, memory a state", size, "bytes",
                              "the target", 48, allowed=1)


def tenfold(tools: Tools) -> Iterator[Row]:
    for family, size in (("philosophers", 1000), ("pipeline", 900)):
        small = tools.pm_sat(FAMILIES[family].at(size))
        large = tools.pm_sat(FAMILIES[family].at(10 * size))
        what, against = f"proves {family}, N = {10 * size}", f"N = {size}"
        yield compare(what, large, against, small, allowed=20)
        if not small.gave_up and not large.gave_up:
            yield compare_amounts("the same, memory", large.megabytes, "MB",
                                  against, small.megabytes, allowed=20)


def portfolio(tools: Tools) -> Iterator[Row]:
    for family in FAMILIES.values():
        question = family.at(family.contest)
        what = f"auto, {family.name}, N = {family.contest}"
        auto = tools.within(CONTEST_SECONDS).pm_sat(question)
        if auto.seconds <= NEGLIGIBLE_SECONDS and not auto.gave_up:
            yield what, cost(auto), "", "", "", "2", "too quick to count"
            continue
        # An engine that is slower than the best so far cannot matter.
        name, best = "every engine", Run(auto.seconds, gave_up="time")
        for engine in ENGINES:
            run = tools.within(best.seconds).pm_sat(question,
                                                    "--engine", engine)
            if not run.gave_up:
                name, best = engine, run
        yield compare(what, auto, name, best, allowed=2)


def measure_targets(tools: Tools) -> Iterator[Row]:
    for group in (against_peers, explicit_search, tenfold, portfolio):
        yield from group(tools)
