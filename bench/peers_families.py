"""The questions that the peer benchmark asks."""

from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Question:
    """One property of one model, with its known verdict."""

    file: Path
    flags: tuple[str, ...]
    claim: str
    verdict: str

    def arguments(self) -> list[str]:
        return [str(self.file), *self.flags, "--property", self.claim]


@dataclass(frozen=True)
class Family:
    name: str
    flags: tuple[str, ...]
    claim: str
    verdict: str
    sizes: tuple[int, ...]
    # The size at which `auto` is compared with the single engines.
    contest: int

    def at(self, size: int) -> Question:
        file = ROOT / "examples" / "families" / f"{self.name}.fsp"
        flags = ("-D", f"N={size}", *self.flags)
        return Question(file, flags, self.claim, self.verdict)


GROWING = (3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 17, 20, 30, 50, 100, 300, 1000,
           3000, 10000)

FAMILIES = {family.name: family for family in [
    Family("philosophers", ("-D", "MIXED=1"), "deadlock", "True",
           GROWING, 1000),
    Family("pipeline", ("-D", "LOSSLESS=1"), "deadlock", "True",
           GROWING, 900),
    Family("tokenring", ("-D", "CAREFUL=1"), "safety", "True",
           GROWING, 240),
    Family("copyshop", (), "deadlock", "Maybe", GROWING, 50),
    Family("odometer", (), "safety", "Maybe", tuple(range(1, 9)), 6),
    Family("permits", ("-D", "PATIENT=1"), "safety", "True", GROWING, 30),
    Family("election", ("-D", "FILTERED=1"), "safety", "True", GROWING, 30),
    Family("window", ("-D", "ENOUGH=1"), "safety", "True", GROWING, 12),
    Family("minepump", ("-D", "CERTIFIED=1"), "safety", "True",
           (1, 2, *GROWING), 100),
    Family("chiron", ("--system", "ORDERED"), "deadlock", "True",
           tuple(range(1, 6)), 5),
    Family("pumpqueue", ("--system", "CIRCULAR"), "deadlock", "True",
           (2, 4, 6, 8, 10, 12), 10),
]}


def archface_philosophers(folder: Path, size: int, mixed: bool) -> Question:
    """Writes the table in Archface-U. If mixed, two neighbours differ."""
    seats = range(size)
    parameters = ", ".join(f"cDiner D{i}, cFork F{i}" for i in seats)
    lines = [
        "interface component cFork { void get(); void put(); }",
        "interface component cDiner { void sit(); void eat(); }",
        f"interface connector cTable ({parameters}) {{",
    ]
    for i in seats:
        left, right = f"F{i}", f"F{(i + 1) % size}"
        lines.append(
            f'  D{i}.sit = (@Label("order{i}") '
            f"{{{left}.get -> {right}.get, {right}.get -> {left}.get}}"
            f" -> D{i}.eat -> {left}.put -> {right}.put -> D{i}.sit);")
    if mixed:
        lines.append("  require (order0 != order1);")
    file = folder / ("mixed.arch" if mixed else "table.arch")
    file.write_text("\n".join([*lines, "}", ""]))
    return Question(file, (), "deadlock", "True" if mixed else "Maybe")
