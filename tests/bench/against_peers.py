"""Times Dragoman and CTranslate2 in turns on the same cores, and prints the tables of docs/performance.md."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import sacrebleu

from bench.plot import Point, plot
from bench.turns import LATENCY, SPEED, Figures, gains, in_turns, print_stages
from peers import ctranslate2_process, earlier, models
from peers.ctranslate2_process import Settings
from peers.workspace import (
    SCRATCH,
    T5_PROMPT,
    THIS_BUILD,
    Build,
    as_file,
    dragoman,
    dragoman_records,
    news,
    published,
)

SHORT_SENTENCE = "The house is wonderful."


@dataclass
class Subject:
    name: str
    folder: Path
    earlier: list[Build]
    prompt: str = T5_PROMPT
    fixed_length: int = 0

    def peer(self, beam: int = 1) -> Settings:
        converted = models.for_ctranslate2(self.folder, self.name)
        return Settings(str(converted), self.prompt, beam=beam, fixed_length=self.fixed_length)

    def bench(self, lines: list[str], *options: str, build: Build = THIS_BUILD) -> Figures:
        fixed = [f"--fixed-length={self.fixed_length}"] if self.fixed_length else []
        file = as_file("bench.txt", lines)
        return dragoman_records("bench", "-m", self.folder, "--raw", file, *fixed, *options, build=build)[0]

    def earlier_runs(self, lines: list[str], *options: str) -> list[Callable[[], Figures]]:
        return [partial(self.bench, lines, *options, build=build) for build in self.earlier]


def print_row(label: str, key: str, figures: list[Figures], peer: Settings) -> None:
    ours, exact, theirs = (each[key] for each in figures[:3])
    ratio = ours / theirs if key in (SPEED, "peak_memory_mb") else theirs / ours
    setting = f"{peer.workers} × {peer.threads}" + (f", batch {peer.batch}" if peer.batch else "")
    was = gains(key, figures[0], figures[3:])
    print(
        f"| {label} | {ours:,.0f} | {exact:,.0f} | {theirs:,.0f} | **{ratio:.2f}×** | {setting} |{was}",
        flush=True,
    )


def compare_throughput(subject: Subject, beam: int, cores: int) -> tuple[list[Figures], Settings]:
    lines = news("eng", 200)
    layouts = [(cores, 1, 16), (cores, 1, 32), (cores, 1, 64), (1, cores, 32)]
    tried = [subject.peer(beam)._replace(workers=w, threads=t, batch=b) for w, t, b in layouts]
    best = max(tried, key=lambda settings: ctranslate2_process.run(settings, lines)[SPEED])
    options = ["--singles=0", f"--beam={beam}"]
    for build in THIS_BUILD, *subject.earlier:
        subject.bench(lines[:1], *options, build=build)  # prepares the model
    figures = in_turns(
        lambda: subject.bench(lines, *options),
        lambda: subject.bench(lines, *options, "--exact"),
        lambda: ctranslate2_process.run(best, lines),
        *subject.earlier_runs(lines, *options),
    )
    print_row(f"{subject.name}, {'greedy' if beam == 1 else f'beam {beam}'}, tokens/s", SPEED, figures, best)
    return figures, best


def compare_singles(subject: Subject, cores: int, label: str = "one sentence") -> None:
    lines = news("eng", 200)[::5]
    tried = [subject.peer()._replace(workers=1, threads=threads, batch=0) for threads in (1, cores)]
    best = min(tried, key=lambda settings: ctranslate2_process.run(settings, lines[:10])[LATENCY])
    figures = in_turns(
        lambda: subject.bench(lines),
        lambda: subject.bench(lines, "--exact"),
        lambda: ctranslate2_process.run(best, lines),
        *subject.earlier_runs(lines),
    )
    print_row(f"{subject.name}, {label}, median ms", LATENCY, figures, best)


def compare_beside_busy_program(subject: Subject, cores: int) -> None:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            compare_singles(subject, cores, "one sentence beside a busy program")
        finally:
            busy.kill()


def compare_start(subject: Subject, cores: int) -> None:
    def timed(work: Callable[[], object]) -> Figures:
        start = time.perf_counter()
        work()
        return {"ms": 1000 * (time.perf_counter() - start)}

    peer = subject.peer()._replace(workers=1, threads=cores, batch=0)
    command = ("translate", "-m", subject.folder, "--raw")
    figures = in_turns(
        lambda: timed(lambda: dragoman(*command, lines=[SHORT_SENTENCE])),
        lambda: timed(lambda: dragoman(*command, "--exact", lines=[SHORT_SENTENCE])),
        lambda: timed(lambda: ctranslate2_process.run(peer, [SHORT_SENTENCE])),
        *(
            partial(timed, partial(dragoman, *command, lines=[SHORT_SENTENCE], build=each))
            for each in subject.earlier
        ),
    )
    print_row(f"{subject.name}, start to first sentence, ms", "ms", figures, peer)


def compare_typing(subject: Subject) -> None:
    typing = in_turns(lambda: subject.bench(news("eng", 200)[::16], "--singles=0", "--typed=13"))[0]
    drafted, fresh = typing["typed_word_ms"], typing["typed_word_without_draft_ms"]
    print(
        f"{subject.name}, typing: {drafted:.1f} ms a word, {fresh:.1f} without drafts, {fresh / drafted:.2f}×"
    )


def transformers_point(subject: Subject) -> Point:
    model, tokenizer = models.load(subject.folder)
    start = time.perf_counter()
    outputs = models.generate(model, tokenizer, [subject.prompt + line for line in news("eng", 200)])
    speed = sum(map(len, outputs)) / (time.perf_counter() - start)
    return Point(
        "Transformers",
        f"{subject.name} greedy",
        speed,
        chrf(tokenizer.batch_decode(outputs, skip_special_tokens=True)),
    )


def chrf(translations: list[str]) -> float:
    return float(sacrebleu.corpus_chrf(translations, [news("deu", 200)]).score)


def points_of(subject: Subject, beam: int, figures: list[Figures]) -> list[Point]:
    label = f"{subject.name} {'greedy' if beam == 1 else f'beam {beam}'}"
    ours = dragoman("translate", "-m", subject.folder, "--raw", "--beam", beam, lines=news("eng", 200))
    return [
        Point("Dragoman", label, figures[0][SPEED], chrf(ours)),
        Point("CTranslate2", label, figures[2][SPEED], chrf(figures[2]["translations"])),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument(
        "--small-only", action="store_true", help="leave out the other models and Transformers"
    )
    parser.add_argument("--plot", type=Path, default=SCRATCH / "speed-and-quality.png")
    earlier.add_option(parser)
    arguments = parser.parse_args()
    cores = arguments.cores
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])

    print("| Work | Dragoman | `--exact` | CTranslate2 | Ratio | Its best workers × threads |")
    print("|---|--:|--:|--:|--:|---|")
    small = Subject("t5-small", published("google-t5/t5-small"), arguments.against)
    greedy, peer = compare_throughput(small, 1, cores)
    points = points_of(small, 1, greedy) + points_of(small, 4, compare_throughput(small, 4, cores)[0])
    compare_singles(small, cores)
    compare_beside_busy_program(small, cores)
    compare_start(small, cores)
    print_row("t5-small, greedy, peak memory, MB", "peak_memory_mb", greedy, peer)
    typed = [small]
    if not arguments.small_only:
        base = Subject("t5-base", published("google-t5/t5-base"), arguments.against)
        points += points_of(base, 1, compare_throughput(base, 1, cores)[0])
        compare_singles(base, cores)
        typed.append(base)
        marian = Subject(
            "seeded-marian", models.seeded_marian(), arguments.against, prompt="", fixed_length=32
        )
        compare_throughput(marian, 1, cores)
        compare_singles(marian, cores)
        points.append(transformers_point(small))
        plot(points, arguments.plot)

    print()
    for subject in typed:
        compare_typing(subject)
    print_stages(greedy[0])
    for point in points:
        print(f"{point.engine}, {point.label}: {point.speed:.0f} tokens/s, chrF {point.chrf:.2f}")


if __name__ == "__main__":
    main()
