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
    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots()
    for engine, marker in zip(dict.fromkeys(point.engine for point in points), "os^", strict=False):
        own = [point for point in points if point.engine == engine]
        axes.scatter(
            [point.speed for point in own], [point.chrf for point in own], label=engine, marker=marker, s=50
        )
    for point in points:
        place = (point.speed, point.chrf)
        # The slowest point has close neighbours, so its label goes below it.
        offset = (-8, -14) if point.speed == min(each.speed for each in points) else (7, -3)
        axes.annotate(point.label, place, xytext=offset, textcoords="offset points", fontsize=8)
    axes.set(xlabel="Target tokens a second", ylabel="chrF on 200 NTREX lines")
    axes.set_xlim(0, 1.2 * max(point.speed for point in points))
    axes.margins(y=0.15)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(path, dpi=110)
