"""The stages that time the card: with a published model alone, and with a seeded one beside a peer."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gpu_kit.kit import Failed, Figures, Kit, attempt

SPEED = "tokens_per_second"
LATENCY = "single_median_ms"
SINGLES = 50
# As NTREX's translations are on average.
FIXED_LENGTH = 32
# Workers and batch size. The peer gets the best of these, and Dragoman the best of as many runs.
LAYOUTS = [(1, 512), (2, 256), (2, 1024)]
MAX_WARM_UP_SECONDS = 240


class Work(NamedTuple):
    options: tuple[str, ...]
    beam: int
    key: str
    target: float | None


WORKS = {
    "default": Work((), 1, SPEED, 2),
    "raw_beam_4": Work(("--raw", "--beam=4"), 4, SPEED, 3),
    "one_sentence": Work((), 1, LATENCY, 4),
    "raw": Work(("--raw",), 1, SPEED, None),
}


def lines_for(kit: Kit, work: Work) -> list[str]:
    lines = kit.news("eng")
    return lines if work.key == SPEED else lines[:: max(1, len(lines) // SINGLES)]


def time_ours(kit: Kit, model: Path, target: str, work: Work, *options: str) -> Figures:
    lines = lines_for(kit, work)
    singles = f"--singles={0 if work.key == SPEED else len(lines)}"
    found = kit.bench(model, target, lines, "--device=cuda:0", singles, *work.options, *options)
    return {work.key: found[work.key], "steps": found["steps"], "passed": found["steps"]["uncaptured"] == 0}


def best_of(runs: list[Callable[[], Figures]], key: str) -> Figures:
    return max((run() for run in runs), key=lambda found: found[key] if key == SPEED else -found[key])


def speed(kit: Kit, figures: Figures) -> None:
    model = kit.folder / "data/firefox-en-pt"
    for precision in ("float16", "int8"):
        figures[precision] = {}
        for name, work in WORKS.items():
            attempt(
                figures[precision],
                name,
                partial(time_ours, kit, model, "pt", work, f"--precision={precision}"),
            )


class Race:
    """Dragoman beside CTranslate2, or else Transformers, on a model that both can run."""

    def __init__(self, kit: Kit, published: Path | None, target: str) -> None:
        self.kit = kit
        self.is_seeded = published is None
        self.model = published or kit.folder / "seeded"
        self.target = target
        self.length = 0 if published else 3 if kit.is_rehearsal else FIXED_LENGTH
        # A seeded model's scores say nothing of what pruning would gain, or of how often it would try again.
        self.options = ["--exact", f"--fixed-length={self.length}"] if self.is_seeded else []
        self.device = "cpu" if kit.is_rehearsal else "cuda"
        self.written: Future[Figures] = Future()
        self.peer_check: Future[Figures] = Future()
        self.peer_figures: dict[tuple[int, str], Figures] = {}

    def warm_up(self) -> None:
        """Beside the stages that time nothing, since compiling the peer for the card may take minutes."""
        script = partial(self.kit.script, "peer.py", deadline=time.monotonic() + MAX_WARM_UP_SECONDS)
        one_thread = ThreadPoolExecutor(1)
        size = "small" if self.kit.is_rehearsal else "full"
        write = partial(script, "seed", self.model, self.kit.folder / "data", size)
        self.written = one_thread.submit(write if self.is_seeded else dict)
        self.peer_check = one_thread.submit(script, "check", self.model, self.device)

    def await_warm_up(self, _kit: Kit, figures: Figures) -> None:
        self.written.result(self.kit.deadline - time.monotonic())
        figures |= self.peer_check.result(self.kit.deadline - time.monotonic())

    def has_ctranslate2(self) -> bool:
        check = self.peer_check
        return check.done() and check.exception() is None and bool(check.result()["passed"])

    def time_peer(self, work: Work) -> Figures:
        lines = lines_for(self.kit, work)
        if not self.has_ctranslate2():
            if not self.is_seeded:
                raise Failed("CTranslate2 does not work here, and Transformers cannot read its models")
            batch = 512 if work.key == SPEED else 1
            given = {"lines": lines, "beam": work.beam, "batch": batch, "length": self.length}
            return self.kit.script("peer.py", "transformers", self.model, self.device, given=given)

        def run(workers: int, batch: int) -> Figures:
            settings = {"model": str(self.model), "workers": workers, "batch": batch, "beam": work.beam}
            compute_type = "float16" if self.device == "cuda" else "float32"
            settings |= {"fixed_length": self.length, "device": self.device, "compute_type": compute_type}
            found = self.kit.script("ctranslate2_process.py", given=[settings, lines])
            return {work.key: found[work.key], "workers": workers, "batch": batch}

        return best_of(
            [partial(run, *each) for each in (LAYOUTS if work.key == SPEED else [(1, 0)])], work.key
        )

    def run(self, _kit: Kit, figures: Figures) -> None:
        self.written.result(0)
        figures["model"] = "seeded, of OPUS-MT's shape" if self.is_seeded else self.model.name
        figures["peer"] = "CTranslate2" if self.has_ctranslate2() else "Transformers"
        # All of float16 comes first, since the targets are for that.
        for precision in ("float16", "int8"):
            for name, work in WORKS.items():
                self.run_one(work, precision, figures.setdefault(name, {}))

    def run_one(self, work: Work, precision: str, figures: Figures) -> None:
        options = [*self.options, f"--precision={precision}"]
        if self.is_seeded and not work.options:
            options.append("--search=greedy")
        ours = partial(time_ours, self.kit, self.model, self.target, work, *options)
        runs = len(LAYOUTS) if work.key == SPEED and precision == "float16" else 1
        attempt(figures, precision, lambda: best_of([ours] * runs, work.key))
        if (work.beam, work.key) not in self.peer_figures:
            attempt(figures, "peer", partial(self.time_peer, work))
        theirs = figures["peer"] = self.peer_figures.setdefault(
            (work.beam, work.key), figures.get("peer", {})
        )
        if work.key in theirs and work.key in figures[precision]:
            ratio = (figures[precision][work.key] / theirs[work.key]) ** (1 if work.key == SPEED else -1)
            figures[precision]["ratio"] = ratio
            if work.target and self.has_ctranslate2():
                figures[precision] |= {"target": work.target, "meets_target": ratio >= work.target}
