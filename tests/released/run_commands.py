"""Runs the commands of commands.txt with --json, and compares each with what the first release answered.

The exit code must be the same, and every released field must be there with its type. The fields that state an answer
must also keep their values. New fields, other wording and other counterexamples are allowed.
"""

import argparse
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
ANSWERS = {"schema", "system", "against", "designs", "property", "verdict", "proved", "table", "holds_in", "status",
           "confirmed", "regressions", "equivalent", "relation", "deadlock", "error", "minimal_states", "transitions",
           "name", "values", "forced", "possible", "threads", "protocols", "properties", "systems", "changed", "output",
           "implemented_designs", "implements", "constants", "formulas", "omitted"}
ONE_FOR_EACH = {"results", "decisions", "processes"}
KEYED_BY_DECISION = {"design", "fails_when", "compared_with"}


def differences(released: Any, now: Any, path: str, key: str) -> Iterator[str]:
    if key in ANSWERS and not isinstance(released, (dict, list)):
        if released != now:
            yield f"{path} was {released!r}, and is {now!r}"
    elif released is None:
        return
    elif type(released) is not type(now):
        yield f"{path} was a {type(released).__name__}, and is {now!r}"
    elif isinstance(released, dict) and key not in KEYED_BY_DECISION:
        for name, value in released.items():
            if name in now:
                yield from differences(value, now[name], f"{path}.{name}", key if key in ANSWERS else name)
            else:
                yield f"{path}.{name} is gone"
    elif isinstance(released, list):
        if key in ANSWERS | ONE_FOR_EACH and len(released) != len(now):
            yield f"{path} had {len(released)} entries, and has {len(now)}"
        for index, (before, after) in enumerate(zip(released, now)):
            yield from differences(before, after, f"{path}[{index}]", key)


def run(program: Path, command: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        project = shutil.copytree(HERE / "project", Path(scratch) / "project")
        done = subprocess.run([program, *shlex.split(command), "--json"], cwd=project, check=False,
                              stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
        return {"command": command, "exit": done.returncode, "json": json.loads(done.stdout.replace(scratch, ""))}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the pm-sat to run")
    parser.add_argument("--without-java", action="store_true", help="leave out the commands that read Java code")
    parser.add_argument("--record", action="store_true", help="the program is the release; write answers.jsonl")
    arguments = parser.parse_args()
    program = arguments.program.absolute()
    answers = HERE / "answers.jsonl"
    commands = (HERE / "commands.txt").read_text(encoding="utf-8").splitlines()
    if arguments.record:
        answers.write_text("".join(json.dumps(run(program, command)) + "\n" for command in commands), encoding="utf-8")

    faults = []
    for command, line in zip(commands, answers.read_text(encoding="utf-8").splitlines(), strict=True):
        if arguments.without_java and "--code" in command:
            print(f"skipped, since it needs a JDK: {command}")
            continue
        released, now = json.loads(line), run(program, command)
        if released["exit"] != now["exit"]:
            faults.append(f"{command}: the exit code was {released['exit']}, and is {now['exit']}")
        faults += [f"{command}: {fault}" for fault in differences(released["json"], now["json"], "", "")]
    print("\n".join(faults or [f"{len(commands)} commands answer as released"]))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
