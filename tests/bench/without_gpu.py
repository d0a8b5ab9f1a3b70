"""What can be shown of the GPU path with no card: how fast the host can feed one, and that the kit runs."""

import json
import os
import statistics
import subprocess
import sys

from bench.parts import run_parts
from peers.workspace import BINARIES, ROOT, SCRATCH, dragoman, shared

MIN_TOKENS_PER_CORE = 150_000
CORES = 2


def host() -> None:
    dragoman("models", "install", "t5-small")
    models = {shared("model-files/firefox-en-pt"): "pt", SCRATCH / "home/models/t5-small": "de"}
    print(
        f"| Model | Tokens/s for each core (aim: {MIN_TOKENS_PER_CORE:,}) | On {CORES} cores |\n|---|--:|--:|"
    )
    for model, target in models.items():
        output = subprocess.check_output(
            [BINARIES / "instant-gpu", model, target, shared("ntrex/eng.txt"), str(CORES)],
            env=os.environ | {"DRAGOMAN_HOME": str(SCRATCH / "home")},
        )
        runs = list(map(json.loads, output.splitlines()))
        each, together = (
            statistics.median(run["tokens"] / run[key] for run in runs)
            for key in ("processor_seconds", "seconds")
        )
        print(f"| {model.name} | {each:,.0f} | {together:,.0f} |", flush=True)


def kit() -> None:
    subprocess.run([sys.executable, "-m", "pytest", ROOT / "tests/gpu_kit/rehearsal.py"], check=True)


if __name__ == "__main__":
    run_parts(__doc__, [host, kit])
