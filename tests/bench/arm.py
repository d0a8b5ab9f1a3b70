"""Runs the arm64 build under QEMU, on a processor of each level. Emulation shows no speed."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import sacrebleu

from bench.parts import run_parts
from peers.workspace import ROOT, Build, dragoman, news, shared

BINARIES = ROOT / "build/arm/bin"
MAX_CHRF_GAP = 0.1
MULTIPLY_ADDS = {"smull": 8, "smull2": 8, "smlal": 8, "smlal2": 8, "sdot": 16, "sudot": 16, "usmmla": 32}


@dataclass
class Level:
    name: str
    processor: str
    kernel: str

    def emulator(self) -> tuple[str, ...]:
        return ("qemu-aarch64", "-L", str(ROOT / "build/arm64-root"), "-cpu", self.processor)

    def build(self) -> Build:
        return Build(BINARIES, "home-arm", self.emulator())


LEVELS = [
    Level("neon", "cortex-a53", "NeonDot"),
    Level("dotprod", "neoverse-n1", "DotprodDot"),
    Level("i8mm", "max,sve=off,pauth=off", "I8mmDot"),
]


def require(holds: bool, fault: str) -> None:
    if not holds:
        sys.exit(fault)


def run_suite(level: Level, suite: str, tests: str = "*") -> None:
    """In a shard for each core."""
    shards = len(os.sched_getaffinity(0))

    def output_of(shard: int) -> str:
        done = subprocess.run(
            [*level.emulator(), BINARIES / suite, f"--gtest_filter={tests}"],
            env=os.environ | {"GTEST_TOTAL_SHARDS": str(shards), "GTEST_SHARD_INDEX": str(shard)},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        require(done.returncode == 0, done.stdout + done.stderr)
        return done.stdout

    with ThreadPoolExecutor(shards) as pool:
        output = "".join(pool.map(output_of, range(shards)))
    passed, skipped = (len(re.findall(rf"\[ +{word} \].* ms\)", output)) for word in ("OK", "SKIPPED"))
    require(passed > 0, f"{suite} ran no test of {tests}")
    print(f"{suite} on {level.processor}: {passed} passed, {skipped} skipped", flush=True)


def ops() -> None:
    for level in LEVELS:
        chosen = json.loads(dragoman("devices", "--json", build=level.build())[0])["instruction_set"]
        require(chosen == level.name, f"{level.processor} got {chosen}, not {level.name}")
        run_suite(level, "kernel_tests", f"*NativeOps*/{level.name}")


def suites() -> None:
    for suite in "text_tests", "document_tests":
        # QEMU makes a vfork a fork, so posix_spawn cannot tell that a program is missing. Nor does
        # it start dragoman-pdf, which is for ARM too.
        left_out = "PdfChild.MayNotBeInstalled Pdf.* PdfInLayout.* PdfReflow.* PdfSamples.* Scans.* *Ocr*"
        run_suite(LEVELS[1], suite, "-" + left_out.replace(" ", ":"))


def translation() -> None:
    lines = news("eng", 200)
    command = ("translate", "-m", shared("model-files/firefox-en-pt"), "--lines")
    on_arm = dragoman(*command, lines=lines, build=LEVELS[2].build())
    here, there = (
        sacrebleu.corpus_chrf(each, [news("por-BR", 200)]).score
        for each in (dragoman(*command, lines=lines), on_arm)
    )
    print(f"firefox-en-pt on 200 lines: chrF {there:.2f} on ARM, {here:.2f} on this processor", flush=True)
    require(abs(here - there) <= MAX_CHRF_GAP, "those are too far apart")
    for level in LEVELS[:2]:
        own = dragoman(*command, lines=lines[:20], build=level.build())
        require(own == on_arm[:20], f"{level.name} translates otherwise than i8mm")


def cost_of_inner_loop(function: str) -> float:
    """Instructions for each multiply-add, in the shortest loop that multiplies bytes."""
    code = [
        (int(at, 16), name, rest)
        for at, name, rest in re.findall(r"^ *(\w+):\t(\S+)(.*)", function, re.MULTILINE)
    ]
    loops = [
        [name for at, name, _ in code if int(target[1], 16) <= at <= end]
        for end, _, operands in code
        if (target := re.search(r"\b([0-9a-f]+) <", operands))
    ]
    loop = min((each for each in loops if MULTIPLY_ADDS.keys() & each), key=len)
    return len(loop) / sum(MULTIPLY_ADDS.get(name, 0) for name in loop)


def instructions() -> None:
    listing = subprocess.check_output(
        [
            "aarch64-linux-gnu-objdump",
            "-dC",
            "--no-show-raw-insn",
            BINARIES.parent / "kernels/libdragoman_kernels.a",
        ],
        encoding="utf-8",
    )
    print("| Level | Instructions for 100 multiply-adds: many rows | One row |\n|---|--:|--:|")
    for level in LEVELS:
        tiles = {
            int(rows[1]): function
            for function in listing.split("\n\n")
            if (rows := re.match(rf"\w+ <void \S*multiplyTile<\S*::{level.kernel}, (\d+), 1>", function))
        }
        many, one = (100 * cost_of_inner_loop(tiles[rows]) for rows in (max(tiles), 1))
        print(f"| {level.name} | {many:.1f} | {one:.1f} |")


if __name__ == "__main__":
    run_parts(__doc__, [instructions, ops, translation, suites])
