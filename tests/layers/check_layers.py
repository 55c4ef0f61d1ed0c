"""Checks every #include of the library and of pm-sat against layers.txt."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)', re.MULTILINE)
STANDARD_OR_PUBLIC = re.compile(r"\w+|partialmodel/\w+\.hpp")

Table = dict[Path, list[Path]]


def read_table() -> Table:
    table: Table = {}
    for word in re.sub("#.*", "", (HERE / "layers.txt").read_text(encoding="utf-8")).split():
        if word.endswith(":"):
            allowed = table[Path(word[:-1])] = []
        else:
            allowed.append("lib" / Path(word))
    return table


def faults_in_table(table: Table) -> Iterator[str]:
    rows = list(table)
    for index, row in enumerate(rows):
        for entry in table[row]:
            if entry.parts[:2] != row.parts[:2] and not any(entry.is_relative_to(above) for above in rows[:index]):
                yield f"layers.txt: {row} names {entry}, which is not above it"


def faults_in_file(file: Path, table: Table) -> Iterator[str]:
    row = next((folder for folder in file.parents if folder in table), None)
    if row is None:
        yield f"{file}: layers.txt has no row for this folder"
        return
    text = (ROOT / file).read_text(encoding="utf-8")
    for name in INCLUDE.findall(text):
        if row == Path("include"):
            permitted = STANDARD_OR_PUBLIC.fullmatch(name) is not None
        else:
            header = "lib" / Path(name)
            permitted = ".." not in header.parts and (
                not (ROOT / header).is_file() or any(header.is_relative_to(entry) for entry in [row, *table[row]]))
        if not permitted:
            yield f"{file}: layers.txt does not let {row} include {name}"
    if file.parts[1] in ("encode", "engine") and re.search(r"\bNotation\b|\.notation\b", text):
        yield f"{file}: an engine must not ask for the notation"


def main() -> int:
    table = read_table()
    files = sorted(file.relative_to(ROOT) for top in ("include", "lib", "tools/pm-sat")
                   for file in (ROOT / top).rglob("*.[ch]pp"))
    faults = [*faults_in_table(table), *(fault for file in files for fault in faults_in_file(file, table))]
    print("\n".join(faults or [f"{len(files)} files keep to their layers"]))
    return 1 if faults or not files else 0


if __name__ == "__main__":
    sys.exit(main())
