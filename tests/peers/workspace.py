"""Where the comparisons find Dragoman, the test text and the models."""

import functools
import json
import os
import re
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
BINARIES = Path(os.environ.get("DRAGOMAN_BINARIES", ROOT / "build/check/bin"))
SCRATCH = ROOT / "build/peers"
DATA = Path(os.environ["DRAGOMAN_TEST_DATA"]) if os.environ.get("DRAGOMAN_TEST_DATA") else None
T5_PROMPT = "translate English to German: "


class Build(NamedTuple):
    binaries: Path = BINARIES
    home: str = "home"  # under SCRATCH, so that no build uses what another has prepared
    emulator: tuple[str, ...] = ()


THIS_BUILD = Build()


def shared(name: str) -> Path:
    if DATA is None:
        raise SystemExit("DRAGOMAN_TEST_DATA is not set; docs/testing.md says what it holds")
    return DATA / name


def news(language: str, count: int | None = None) -> list[str]:
    """All of NTREX, or `count` of every ninth line."""
    lines = shared(f"ntrex/{language}.txt").read_text(encoding="utf-8").rstrip("\n").split("\n")
    return lines if count is None else lines[::9][:count]


def as_file(name: str, lines: list[str]) -> Path:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    path = SCRATCH / name
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return path


@functools.cache
def published(hub_id: str) -> Path:
    from huggingface_hub import snapshot_download

    return Path(snapshot_download(hub_id, allow_patterns=["*.json", "model.safetensors", "*.model", "*.txt"]))


def dragoman(
    *arguments: object, lines: list[str] | None = None, sees_gpus: bool = False, build: Build = THIS_BUILD
) -> list[str]:
    hidden_gpus = {} if sees_gpus else {"CUDA_VISIBLE_DEVICES": ""}
    done = subprocess.run(
        [*build.emulator, build.binaries / "dragoman-cli", *map(str, arguments)],
        input="".join(line + "\n" for line in lines or []),
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"DRAGOMAN_HOME": str(SCRATCH / build.home)} | hidden_gpus,
        check=False,
    )
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return done.stdout.split("\n")[:-1]


def tokens_of(model: Path, *arguments: object, given: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """What print-tokens makes of some texts or pieces."""
    command = [str(each) for each in (BINARIES / "print-tokens", model, *arguments)]
    output = subprocess.check_output(
        command, input="".join(json.dumps(each) + "\n" for each in given).encode()
    )
    return list(map(json.loads, output.split(b"\n")[:-1]))


def with_private_gigabytes(home: Path, *arguments: object) -> tuple[str, float]:
    """The output of a command, and the most private memory that it had."""
    command = [str(each) for each in (BINARIES / "dragoman-cli", *arguments)]
    environment = os.environ | {"DRAGOMAN_HOME": str(home)}
    private = 0
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        while process.poll() is None:
            words = Path(f"/proc/{process.pid}/status").read_text().split()
            private = max(private, int(words[words.index("RssAnon:") + 1]) if "RssAnon:" in words else 0)
            time.sleep(0.02)
        if process.returncode != 0:
            raise SystemExit("dragoman-cli failed")
        return process.communicate()[0], private * 1024 / 1e9


def private_megabytes(process: int, minutes: float) -> list[int]:
    """The median of each tenth of the time. Mapped weights, which come and go with a model, are left out."""

    def sample() -> float:
        time.sleep(minutes / 10)
        return (
            1024 * int(re.findall(r"RssAnon:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]) / 1e6
        )

    return [round(statistics.median(sample() for _ in range(59))) for _ in range(10)]


def scored(folder: Path, sources: list[str], targets: list[str], *options: str) -> list[list[dict[str, Any]]]:
    """The tokens of each target, with their log-probabilities in float32."""
    files = as_file("sources.txt", sources), as_file("targets.txt", targets)
    records = dragoman_records("score", "-m", folder, "--precision=float32", *options, *files)
    return [record["tokens"] for record in records]


def dragoman_records(
    *arguments: object, lines: list[str] | None = None, sees_gpus: bool = False, build: Build = THIS_BUILD
) -> list[dict[str, Any]]:
    return [
        json.loads(line)
        for line in dragoman(*arguments, "--json", lines=lines, sees_gpus=sees_gpus, build=build)
    ]
