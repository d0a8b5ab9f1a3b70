"""Runs Firefox's engine in a process of its own. Its package needs Python 3.10, from conda-forge."""

import importlib
import json
import shutil
import statistics
import subprocess
import sys
import sysconfig
import time
from pathlib import Path
from typing import Any, NamedTuple


class Settings(NamedTuple):
    config: str
    workers: int
    batch_words: int  # 0: one sentence at a time


def install(folder: Path) -> Path:
    """Returns the Python that has it."""
    python = folder / "bin/python"
    if not python.exists():
        if not shutil.which("micromamba"):
            sys.exit("Firefox's engine needs Python 3.10, and micromamba to get that")
        subprocess.check_call(
            ["micromamba", "create", "-qy", "-p", folder, "-c", "conda-forge", "python=3.10", "pip"],
            stdout=sys.stderr,
        )
    subprocess.check_call([python, "-m", "pip", "install", "-qq", "--no-deps", "bergamot==0.4.5"])
    return python


def run(python: Path, settings: Settings, lines: list[str]) -> dict[str, Any]:
    figures: dict[str, Any] = json.loads(
        subprocess.check_output([python, __file__], input=json.dumps([settings, lines]), text=True)
    )
    return figures


def serve(settings: Settings, lines: list[str]) -> dict[str, Any]:
    # The package asks a web site for its list of models when it is imported, so only its extension is.
    sys.path.append(f"{sysconfig.get_path('platlib')}/bergamot")
    engine = importlib.import_module("_bergamot")
    config = Path(settings.config)
    text = config.read_text().replace("relative-paths: true", "").replace("workspace: 2000", "workspace: 128")
    for file in config.parent.iterdir():
        text = text.replace(f"- {file.name}", f"- {file}")
    text += "\nskip-cost: true\nmax-length-break: 128\nssplit-mode: sentence\n"
    text += f"mini-batch-words: {settings.batch_words or 1024}\n"
    service = engine.Service(engine.ServiceConfig(numWorkers=settings.workers, logLevel="off"))
    model = service.modelFromConfig(text)

    def translate(texts: list[str]) -> list[str]:
        responses = service.translate(model, engine.VectorString(texts), engine.ResponseOptions())
        return [response.target.text for response in responses]

    translate(lines[:200])  # each worker loads the model when it first gets work
    translations: list[str] = []
    seconds = []
    for group in [lines] if settings.batch_words else [[line] for line in lines]:
        start = time.perf_counter()
        translations += translate(group)
        seconds.append(time.perf_counter() - start)
    return {
        "translations": translations,
        "seconds": sum(seconds),
        "single_median_ms": 1000 * statistics.median(seconds),
    }


if __name__ == "__main__":
    given, sources = json.load(sys.stdin)
    json.dump(serve(Settings(*given), sources), sys.stdout)
