"""The benchmark's results as Markdown and as SVG."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from peers_tools import Run

# For each tool, its run at each size.
Series = dict[str, dict[int, Run]]

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")
WIDTH, HEIGHT = 330, 140
LEFT, TOP = 70, 70


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def cost(run: Run) -> str:
    if run.gave_up == "time":
        return f"over {run.seconds:.3g} s"
    if run.gave_up:
        return f"gave up: {run.gave_up}"
    return f"{run.seconds:.3g} s, {run.megabytes:.0f} MB"


@dataclass(frozen=True)
class Axis:
    """Logarithmic, between two powers of ten."""

    low: int
    high: int

    @staticmethod
    def around(values: Sequence[float]) -> "Axis":
        low = math.floor(math.log10(min(values, default=1)))
        high = math.ceil(math.log10(max(values, default=1)))
        return Axis(low, max(high, low + 1))

    def share(self, value: float) -> float:
        return (math.log10(value) - self.low) / (self.high - self.low)

    def ticks(self) -> list[float]:
        return [10.0 ** power for power in range(self.low, self.high + 1)]


def label(x: float, y: float, text: str, anchor: str = "start",
          colour: str = "#222") -> str:
    return (f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" '
            f'fill="{colour}">{text}</text>')


def panel(title: str, series: Series, read: Callable[[Run], float]) -> str:
    curves = [[(size, read(run)) for size, run in runs.items()
               if not run.gave_up] for runs in series.values()]
    across = Axis.around([size for curve in curves for size, _ in curve])
    up = Axis.around([value for curve in curves for _, value in curve])
    parts = [label(0, -10, title)]
    for tick in across.ticks():
        x = WIDTH * across.share(tick)
        parts += [f'<path d="M{x:.1f} 0V{HEIGHT}" stroke="#ddd"/>',
                  label(x, HEIGHT + 16, f"{tick:g}", "middle")]
    for tick in up.ticks():
        y = HEIGHT * (1 - up.share(tick))
        parts += [f'<path d="M0 {y:.1f}H{WIDTH}" stroke="#ddd"/>',
                  label(-6, y + 4, f"{tick:g}", "end")]
    for curve, colour in zip(curves, COLOURS):
        points = [(WIDTH * across.share(size), HEIGHT * (1 - up.share(value)))
                  for size, value in curve]
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        parts.append(f'<polyline points="{path}" fill="none" '
                     f'stroke="{colour}" stroke-width="2"/>')
        parts += [f'<circle cx="{x:.1f}" cy="{y:.1f}" r="2.5" '
                  f'fill="{colour}"/>' for x, y in points]
    return "\n".join(parts)


def plot(results: dict[str, Series], tools: Sequence[str]) -> str:
    """A row for each family, with time and memory against size."""
    width = 2 * (LEFT + WIDTH) + LEFT // 2
    height = len(results) * (TOP + HEIGHT) + TOP // 2
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" '
             f'height="{height}" font-family="sans-serif" font-size="12">',
             '<rect width="100%" height="100%" fill="white"/>']
    parts += [label(LEFT + 150 * index, 24, f"&#9679; {tool}", colour=colour)
              for index, (tool, colour) in enumerate(zip(tools, COLOURS))]
    measures: dict[str, Callable[[Run], float]] = {
        "seconds": lambda run: run.seconds, "MB": lambda run: run.megabytes}
    for row, (family, series) in enumerate(results.items()):
        for column, (unit, read) in enumerate(measures.items()):
            x = LEFT + column * (LEFT + WIDTH)
            y = TOP + row * (TOP + HEIGHT)
            parts += [f'<g transform="translate({x} {y})">',
                      panel(f"{family}: {unit} against N", series, read),
                      "</g>"]
    return "\n".join([*parts, "</svg>", ""])
