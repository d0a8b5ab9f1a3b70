"""Times Mozilla's published model from English to Portuguese beside Firefox's own engine."""

import argparse
import os
import time
from functools import partial

import sacrebleu

from bench.turns import LATENCY, Figures, gains, in_turns, print_stages
from peers import bergamot_process, earlier
from peers.workspace import SCRATCH, THIS_BUILD, Build, as_file, dragoman, dragoman_records, news, shared

CORES = 2
ROUNDS = 7  # since each is short, and a shared machine changes speed from second to second
MODEL = "model-files/firefox-en-pt"


def whole_process(lines: list[str], mode: str, build: Build) -> Figures:
    start = time.perf_counter()
    translations = dragoman("translate", "-m", shared(MODEL), mode, lines=lines, build=build)
    seconds = time.perf_counter() - start
    return {"seconds": seconds, "ms": 1000 * seconds, "translations": translations}


def measured(lines: list[str], singles: int, build: Build) -> Figures:
    file = as_file("bench.txt", lines)
    return dragoman_records("bench", "-m", shared(MODEL), "--raw", f"--singles={singles}", file, build=build)[
        0
    ]


def chrf(figures: Figures) -> str:
    return f"{sacrebleu.corpus_chrf(figures['translations'], [news('por-BR')]).score:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    earlier.add_option(parser)
    builds = [THIS_BUILD, *parser.parse_args().against]
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    peer = partial(bergamot_process.run, bergamot_process.install(SCRATCH / "bergamot"))
    settings = partial(bergamot_process.Settings, str(shared(MODEL) / "config.intgemm8bitalpha.yml"))
    lines = news("eng")
    for build in builds:
        whole_process(lines[:1], "--lines", build)  # prepares the model
    best = min(
        (settings(CORES, words) for words in (512, 1024, 2048)), key=lambda each: peer(each, lines)["seconds"]
    )

    print(
        f"| Work | Dragoman | Firefox's engine, {best.batch_words} words a batch | Ratio |\n|---|--:|--:|--:|"
    )
    theirs, *ours = in_turns(
        partial(peer, best, lines),
        *(partial(whole_process, lines, mode, build) for mode in ("--lines", "--raw") for build in builds),
        count=ROUNDS,
    )
    for mode, (own, *others) in ("--lines", ours[: len(builds)]), ("--raw", ours[len(builds) :]):
        print(
            f"| `{mode}`, seconds (chrF) | {own['seconds']:.2f} ({chrf(own)}) "
            f"| {theirs['seconds']:.2f} ({chrf(theirs)}) "
            f"| **{theirs['seconds'] / own['seconds']:.2f}×** |{gains('seconds', own, others)}",
            flush=True,
        )
    few = news("eng", 200)
    theirs, own, *others = in_turns(
        partial(peer, settings(1, 0), few),
        *(partial(measured, few, len(few), build) for build in builds),
        count=ROUNDS,
    )
    print(
        f"| One sentence, median ms | {own[LATENCY]:.1f} | {theirs[LATENCY]:.1f} "
        f"| **{theirs[LATENCY] / own[LATENCY]:.2f}×** |{gains(LATENCY, own, others)}"
    )
    own, *others = in_turns(
        *(partial(whole_process, ["Good morning."], "--lines", build) for build in builds), count=3 * ROUNDS
    )
    print(f"| Start to first sentence, ms | {own['ms']:.0f} | | |{gains('ms', own, others)}")
    own, *others = in_turns(*(partial(measured, lines, 0, build) for build in builds))
    print(f"| Peak memory, MB | {own['peak_memory_mb']:.0f} | | |{gains('peak_memory_mb', own, others)}\n")
    print_stages(own)


if __name__ == "__main__":
    main()
