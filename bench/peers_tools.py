"""Runs each checker on a question, and checks its answer."""

import itertools
import json
import os
import re
import signal
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

from peers_families import Question

MEMORY_LIMIT_MB = 4096
# Exporting and compiling are not counted, but must end.
PREPARATION_SECONDS = 120.0
# A run shorter than this is repeated, and the fastest counts.
SHORT_SECONDS = 0.5
REPEATS = 3
BAD_INPUT, UNKNOWN = 2, 4


class BenchmarkError(Exception):
    """A tool gave a wrong answer, or failed in a way that is no limit."""


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float = 0.0
    # Why there is no answer, or empty. Then `seconds` is a lower bound.
    gave_up: str = ""
    states: int = 0
    output: str = ""
    errors: str = ""
    exit_code: int = 0


def find_number(pattern: str, text: str) -> int:
    found = re.search(pattern, text)
    if not found:
        raise BenchmarkError(f"expected '{pattern}' in:\n{text}")
    return int(float(found[1]))


def expect(tool: str, question: Question, is_right: bool) -> None:
    if not is_right:
        raise BenchmarkError(
            f"{tool} disagrees with the known verdict {question.verdict} on "
            + " ".join(question.arguments()))


@dataclass(frozen=True)
class Tools:
    program: Path
    folder: Path
    limit: float

    def within(self, limit: float) -> "Tools":
        return replace(self, limit=min(limit, self.limit))

    def run_once(self, command: list[str], limit: float) -> Run:
        # A child of Python would inherit Python's peak memory as its own.
        peak = self.folder / "peak"
        start = time.perf_counter()
        with subprocess.Popen(
                ["time", "-q", "-f", "%M", "-o", str(peak), *command],
                cwd=self.folder, text=True, errors="replace",
                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                stderr=subprocess.PIPE, start_new_session=True) as child:
            try:
                output, errors = child.communicate(timeout=limit)
            except subprocess.TimeoutExpired:
                return Run(limit, gave_up="time")
            finally:
                if child.poll() is None:
                    os.killpg(child.pid, signal.SIGKILL)
        return Run(time.perf_counter() - start, int(peak.read_text()) / 1024,
                   output=output, errors=errors, exit_code=child.returncode)

    def measure(self, command: list[str]) -> Run:
        runs = [self.run_once(command, self.limit)]
        while (len(runs) < REPEATS and not runs[-1].gave_up
               and runs[-1].seconds < SHORT_SECONDS):
            runs.append(self.run_once(command, self.limit))
        return min(runs, key=lambda run: run.seconds)

    def prepare(self, *commands: list[str]) -> bool:
        """Whether all succeeded in time."""
        for command in commands:
            run = self.run_once(command, PREPARATION_SECONDS)
            if run.gave_up or run.exit_code != 0:
                return False
        return True

    def export(self, question: Question, kind: str, file: str) -> list[str]:
        return [str(self.program), "export", *question.arguments(),
                "--format", kind, "-o", file]

    def pm_sat(self, question: Question, *flags: str,
               command: str = "check") -> Run:
        run = self.measure([str(self.program), command, "--json",
                            *question.arguments(), *flags])
        if run.gave_up:
            return run
        if '"results"' not in run.output:
            if run.exit_code not in (BAD_INPUT, UNKNOWN):
                raise BenchmarkError(run.output + run.errors)
            print(run.output, run.errors, file=sys.stderr)
            return replace(run, gave_up="not loaded")
        result = json.loads(run.output)["results"][0]
        if not result["proved"] or result.get("holds_in", "") is None:
            return replace(run, gave_up="unknown")
        expect("pm-sat", question, result["verdict"] == question.verdict)
        return replace(run, states=result["stats"]["states"])

    def spin(self, question: Question) -> Run:
        """Trial runs find the depth and the table size, and do not count."""
        if not self.prepare(
                self.export(question, "promela", "model.pml"),
                ["spin", "-a", "model.pml"],
                ["cc", "-O2", "-w", "-DSAFETY", "-DNOREDUCE",
                 "-DVECTORSZ=65536", f"-DMEMLIM={MEMORY_LIMIT_MB}",
                 "-o", "pan", "pan.c"]):
            return Run(0, gave_up="no verifier")
        depth = 1_000_000
        while True:
            # The trial has longer, since its table may fit badly.
            trial = self.run_once(["./pan", "-n", "-b", "-w24", f"-m{depth}"],
                                  1.5 * self.limit)
            if "depth limit reached" not in trial.output:
                break
            depth *= 5
        if trial.gave_up:
            return Run(self.limit, gave_up="time")
        if "MEMLIM" in trial.output or "out of memory" in trial.output:
            return replace(trial, gave_up="memory")
        states = find_number(r"(\S+) states, stored", trial.output)
        depth = find_number(r"depth reached (\d+)", trial.output)
        run = self.measure(["./pan", "-n", f"-m{depth + 100}",
                            f"-w{max(10, states.bit_length())}"])
        if not run.gave_up:
            holds = find_number(r"errors: (\d+)", run.output) == 0
            is_complete = not re.search("too small|not completed", run.output)
            expect("SPIN", question, holds and is_complete
                   if question.verdict == "True"
                   else "assertion violated" in run.output)
        return replace(run, states=states)

    def abc(self, question: Question) -> Run:
        if not self.prepare(self.export(question, "aiger", "model.aig")):
            return Run(0, gave_up="no circuit")
        run = self.measure(["berkeley-abc", "-c", "read model.aig; pdr"])
        if run.gave_up:
            return run
        holds = "Property proved" in run.output
        if not holds and "was asserted in frame" not in run.output:
            return replace(run, gave_up="unknown")
        expect("ABC", question, holds == (question.verdict == "True"))
        return run

    def each_design(self, question: Question) -> Run:
        """The paper's method, but it stops once the verdict is Maybe."""
        listing = self.run_once(
            [str(self.program), "decisions", "--json", str(question.file),
             *question.flags], PREPARATION_SECONDS)
        if listing.gave_up or listing.exit_code != 0:
            return Run(0, gave_up="no designs")
        choices = [[f"{decision['name']} == {value}"
                    for value in decision["values"]]
                   for decision in json.loads(listing.output)["decisions"]
                   if decision["forced"] is None]
        seconds = megabytes = 0.0
        verdicts: set[str] = set()
        for design in itertools.product(*choices):
            run = self.run_once(
                [str(self.program), "check", "--json", "--engine", "explicit",
                 "--threads", "1", *question.arguments(),
                 *(f"--assume={value}" for value in design)],
                self.limit - seconds)
            if run.gave_up:
                return Run(self.limit, gave_up="time")
            verdict = json.loads(run.output)["results"][0]["verdict"]
            if verdict == "Unknown":
                return Run(seconds, gave_up="unknown")
            seconds += run.seconds
            megabytes = max(megabytes, run.megabytes)
            verdicts |= {verdict} - {"Inconsistent"}
            if len(verdicts) > 1:
                break
        verdict = "Maybe" if len(verdicts) > 1 else verdicts.pop()
        expect("one check a design", question, verdict == question.verdict)
        return Run(seconds, megabytes)
