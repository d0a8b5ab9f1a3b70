"""Timing that is fair on a noisy machine."""

import statistics
from collections.abc import Callable
from typing import Any

ROUNDS = 3
SPEED = "tokens_per_second"
LATENCY = "single_median_ms"
Figures = dict[str, Any]


def in_turns(*contenders: Callable[[], Figures], count: int = ROUNDS) -> list[Figures]:
    """The median of each figure. Taking turns spreads a noisy machine's slow spells over everyone."""
    rounds = [[run() for run in contenders] for _ in range(count)]
    return [
        {
            key: statistics.median(run[key] for run in runs) if isinstance(first, float) else first
            for key, first in runs[0].items()
        }
        for runs in zip(*rounds, strict=True)
    ]


def gains(key: str, ours: Figures, earlier: list[Figures]) -> str:
    """Further cells of a row: each earlier commit's figure, and how many times better ours is."""
    return "".join(
        f" was {each[key]:,.2f}: {(ours[key] / each[key]) ** (1 if key == SPEED else -1):.2f}× |"
        for each in earlier
    )


def print_stages(figures: Figures) -> None:
    print(f"{figures['device']}: {figures['gops']:.0f} of {figures['ceiling_gops']:.0f} GOP/s")
    for stage, seconds in figures["stage_seconds"].items():
        print(f"{stage}: {seconds / sum(figures['stage_seconds'].values()):.0%}")
