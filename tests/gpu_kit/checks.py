"""The stages that show whether the card computes rightly."""

import json
import os
import platform
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from gpu_kit.kit import PACKED, Failed, Figures, Kit, attempt, find_cublas, tool

MAX_CHRF_LOSS = 0.3
SEARCHES = {"default": [], "raw_beam_4": ["--raw", "--beam=4"]}


def machine(kit: Kit, figures: Figures) -> None:
    figures |= {
        "commit": (PACKED / "commit.txt").read_text().strip(),
        "system": platform.platform(),
        "python": platform.python_version(),
        "cores": len(os.sched_getaffinity(0)),
        "cublas": sorted(find_cublas()),
    }
    figures["devices"] = kit.records(kit.cli, "devices", "--json")
    if not figures["devices"][1]["usable"]:
        raise Failed(f"the first GPU cannot be used: {figures['devices'][1]['problem']}")


def self_test(kit: Kit, figures: Figures) -> None:
    done = kit.run(kit.cli, "devices", "--self-test", "--json")
    for device in map(json.loads, done.stdout.splitlines()):
        figures[device["device"]] = {"passed": device["self_test"] == "passed", "problem": device["problem"]}
    if done.returncode != 0:
        raise Failed(f"status {done.returncode}: {done.stderr.strip()}")


def quality(kit: Kit, figures: Figures) -> None:
    reference = kit.as_file("reference.txt", kit.news("por-BR"))

    def chrf(*options: str) -> float:
        model = kit.folder / "data/firefox-en-pt"
        options = *options, "--singles=0", f"--reference={reference}"
        return float(kit.bench(model, "pt", kit.news("eng"), *options)["chrf"])

    def beside(expected: float, *options: str) -> Figures:
        found = chrf("--device=cuda:0", *options)
        return {"chrf": found, "passed": found >= expected - MAX_CHRF_LOSS}

    for name, search in SEARCHES.items():
        expected = chrf("--device=cpu", "--precision=float32", *search)
        figures[name] = {"cpu_float32": {"chrf": expected}}
        for precision in ("float16", "int8", "float32"):
            attempt(figures[name], precision, partial(beside, expected, f"--precision={precision}", *search))


def sanitizers(kit: Kit, figures: Figures) -> None:
    sanitizer = tool("compute-sanitizer")

    def check(name: str) -> None:
        log = kit.folder / f"{name}.log"
        options = f"--tool={name}", "--kernel-name=kns=dragoman", "--error-exitcode=9", f"--log-file={log}"
        try:
            done = kit.run(sanitizer, *options, kit.cli, "devices", "--self-test", home=f"home-{name}")
            # With no card it would find no fault either.
            figures[name] = {
                "passed": done.returncode == 0 and "cuda:0" in done.stdout,
                "output": done.stdout,
            }
        except subprocess.TimeoutExpired:
            figures[name] = {"passed": False, "problem": "its time ran out"}
        figures[name]["log"] = log.read_text(errors="replace")[:4000] if log.exists() else ""

    with ThreadPoolExecutor() as pool:
        list(pool.map(check, ("memcheck", "racecheck", "synccheck")))
