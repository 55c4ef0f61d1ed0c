"""Runs the ```console blocks of a Markdown page, and compares what they print with what the page shows.

A line that starts with `$ ` is a command, which goes on after a trailing backslash. The lines below it are part of its
output, standard error included. They must follow one another there, except where `...` stands between them.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

SKIPPED = 77
BAD_INPUT = 2
HIGHEST_VERDICT = 4
NEEDS_JAVA = re.compile(r"\s--code\b")


@dataclass
class Example:
    line: int
    command: str
    shown: list[str] = field(default_factory=list)


def read_examples(page: Path) -> list[Example]:
    examples: list[Example] = []
    block: list[Example] | None = None
    indent = ""
    for number, line in enumerate(page.read_text(encoding="utf-8").splitlines(), 1):
        text = line.removeprefix(indent).rstrip()
        if block is None:
            if line.strip() == "```console":
                block, indent = [], line[:line.index("`")]
        elif text == "```":
            examples += block
            block = None
        elif block and block[-1].command.endswith("\\"):
            block[-1].command += "\n" + text
        elif text.startswith("$ "):
            block.append(Example(number, text.removeprefix("$ ")))
        elif block:
            block[-1].shown.append(text)
        else:
            sys.exit(f"{page}:{number}: a console block must start with a command")
    if block is not None or not examples:
        sys.exit(f"{page}: a console block is not closed, or the page has none")
    return examples


def first_missing(shown: list[str], output: list[str]) -> list[str]:
    """The first passage that the output lacks, after those before it. Empty if it has them all."""
    start = 0
    for is_gap, lines in groupby(shown, lambda line: line.strip() == "..."):
        if is_gap:
            continue
        passage = list(lines)
        found = next((at for at in range(start, len(output)) if output[at:at + len(passage)] == passage), None)
        if found is None:
            return passage
        start = found + len(passage)
    return []


def find_fault(example: Example, folder: Path, program: Path) -> str | None:
    run = subprocess.run(["bash", "-o", "pipefail", "-c", example.command], cwd=folder, check=False,
                         env={**os.environ, "PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"},
                         stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                         encoding="utf-8", errors="replace")
    # A page may show an error on purpose, but never a crash.
    if not 0 <= run.returncode <= HIGHEST_VERDICT or (run.returncode == BAD_INPUT and not example.shown):
        return f"exited with {run.returncode}, and printed:\n{run.stdout}"
    if missing := first_missing(example.shown, [line.rstrip() for line in run.stdout.splitlines()]):
        return "\n".join(["did not print:", *missing, "but:", run.stdout])
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    parser.add_argument("--program", type=Path, required=True, help="the pm-sat to run")
    parser.add_argument("--examples", type=Path, required=True, help="the folder that is copied as examples/")
    parser.add_argument("--without-java", action="store_true", help="skip the page if a command reads Java code")
    arguments = parser.parse_args()

    examples = read_examples(arguments.page)
    if arguments.without_java and any(NEEDS_JAVA.search(example.command) for example in examples):
        print(f"{arguments.page}: skipped, since it needs a JDK")
        return SKIPPED

    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree(arguments.examples, folder / "examples")
        (folder / "out").mkdir()
        for example in examples:
            if fault := find_fault(example, folder, arguments.program.absolute()):
                print(f"{arguments.page}:{example.line}: `{example.command}` {fault}")
                failures += 1
    print(f"{arguments.page}: {len(examples) - failures} of {len(examples)} commands do what the page shows")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
