"""The command line of a benchmark that has several parts."""

import argparse
from collections.abc import Callable


def run_parts(
    description: str,
    parts: list[Callable[[], None]],
    timed: tuple[Callable[[float], None], float] | None = None,
) -> None:
    """Runs those that are named, or all. `timed` is one that takes a number of minutes, with its default."""
    parser = argparse.ArgumentParser(description=description)
    named = {part.__name__: part for part in parts}
    if timed:
        last, minutes = timed
        parser.add_argument("--minutes", type=float, default=minutes, help=f"of {last.__name__}")
        named[last.__name__] = lambda: last(given.minutes)
    parser.add_argument("parts", nargs="*", help=", ".join(named))
    given = parser.parse_args()
    for name in given.parts or named:
        named[name]()
