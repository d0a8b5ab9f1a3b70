"""Draws speed against quality."""

from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure


class Point(NamedTuple):
    engine: str
    label: str
    speed: float
    chrf: float


def plot(points: list[Point], path: Path) -> None:
    """An engine has a colour, and a kind of work a shape."""
    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots()
    engines = list(dict.fromkeys(point.engine for point in points))
    labels = list(dict.fromkeys(point.label for point in points))
    for point in sorted(points, key=lambda each: engines.index(each.engine)):
        axes.scatter(
            point.speed,
            point.chrf,
            color=f"C{engines.index(point.engine)}",
            marker="os^"[labels.index(point.label)],
            s=50,
            label=f"{point.engine}, {point.label}",
        )
    axes.set(xlabel="Target tokens a second", ylabel="chrF on 200 NTREX lines")
    axes.set_xlim(0, 1.1 * max(point.speed for point in points))
    axes.margins(y=0.15)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(frameon=False, fontsize=9, loc="outside right upper")
    figure.savefig(path, dpi=110)
