"""The unpacked kit, and running its programs within the time that is left."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import tarfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

PACKED = Path(__file__).resolve().parents[1]
TOOLKIT = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
# The model is sure of each word, so that no precision changes its chrF.
REHEARSED_LINE = "Well, wait one minute."
Figures = dict[str, Any]


class NotRun(Exception):
    """This machine lacks what a stage needs."""


class Failed(Exception):
    pass


def tool(name: str) -> str:
    found = shutil.which(name) or shutil.which(TOOLKIT / "bin" / name)
    if found is None:
        raise NotRun(f"{name} is not installed")
    return str(found)


def find_cublas() -> dict[str, Path]:
    """By file name, from a toolkit or else from the packages that PyTorch brings."""
    packages = Path(sysconfig.get_path("purelib"))
    found = [*TOOLKIT.glob("lib64/libcublas*.so.??"), *packages.glob("nvidia/*/lib/libcublas*.so.??")]
    return {path.name: path for path in reversed(found)}


class Kit:
    def __init__(self, folder: Path, is_rehearsal: bool) -> None:
        self.folder = folder
        self.is_rehearsal = is_rehearsal
        self.deadline = 0.0  # of the stage at hand, by time.monotonic()
        self.cli = folder / "bin/dragoman-cli"
        self.running: set[int] = set()
        self.is_closed = False

    def unpack(self) -> None:
        def extract(archive: Path) -> None:
            with tarfile.open(archive, "r|xz") as tar:
                tar.extraction_filter = lambda member, _: member
                tar.extractall(self.folder)

        with ThreadPoolExecutor() as pool:
            list(pool.map(extract, PACKED.glob("*.tar.xz")))
        libraries = find_cublas()
        # CTranslate2 opens cuBLAS 12. That it works with 13 is not promised, so its scores are checked.
        if "libcublas.so.13" in libraries:
            libraries.setdefault("libcublas.so.12", libraries["libcublas.so.13"])
        (self.folder / "cublas").mkdir()
        for name, path in libraries.items():
            (self.folder / "cublas" / name).symlink_to(path)

    def news(self, language: str) -> list[str]:
        def read(name: str) -> list[str]:
            return (self.folder / f"data/{name}.txt").read_text(encoding="utf-8").rstrip("\n").split("\n")

        return [read(language)[read("eng").index(REHEARSED_LINE)]] if self.is_rehearsal else read(language)

    def as_file(self, name: str, lines: list[str]) -> Path:
        (self.folder / name).write_text("".join(line + "\n" for line in lines), encoding="utf-8")
        return self.folder / name

    def run(
        self, *command: object, text: str = "", home: str = "home", deadline: float | None = None
    ) -> subprocess.CompletedProcess[str]:
        """Raises subprocess.TimeoutExpired at the deadline, and leaves no process behind."""

        def first_in(variable: str, folder: str) -> dict[str, str]:
            return {variable: os.pathsep.join(filter(None, [str(self.folder / folder), os.getenv(variable)]))}

        environment = os.environ | first_in("LD_LIBRARY_PATH", "cublas") | first_in("PYTHONPATH", "python")
        environment |= {
            "DRAGOMAN_HOME": str(self.folder / home),
            # The driver compiles CTranslate2's kernels for a card that the wheel has no code for.
            "CUDA_CACHE_PATH": str(self.folder / "cuda-cache"),
            "CUDA_CACHE_MAXSIZE": str(1 << 31),
            "HF_HUB_OFFLINE": "1",
        }
        words = list(map(str, command))
        if self.is_closed:
            raise Failed("the kit has ended")
        with subprocess.Popen(
            words,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            env=environment,
            start_new_session=True,
        ) as process:
            self.running.add(process.pid)
            try:
                output, errors = process.communicate(text, (deadline or self.deadline) - time.monotonic())
            finally:
                self.stop(process.pid)
        return subprocess.CompletedProcess(words, process.returncode, output, errors)

    def stop(self, group: int) -> None:
        self.running.discard(group)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(group, signal.SIGKILL)

    def close(self) -> None:
        """Stops what runs beside the stages."""
        self.is_closed = True
        for group in list(self.running):
            self.stop(group)

    def records(self, *command: object, text: str = "", deadline: float | None = None) -> list[Figures]:
        done = self.run(*command, text=text, deadline=deadline)
        if done.returncode != 0:
            raise Failed(f"status {done.returncode}: {done.stderr.strip()[-1500:]}")
        return [json.loads(line) for line in done.stdout.split("\n") if line.startswith("{")]

    def script(
        self, name: str, *arguments: object, given: Any = None, deadline: float | None = None
    ) -> Figures:
        file = PACKED / "gpu_kit" / name
        return self.records(
            sys.executable, "-B", file, *arguments, text=json.dumps(given), deadline=deadline
        )[-1]

    def bench(self, model: Path, target: str, lines: list[str], *options: str) -> Figures:
        file = self.as_file("source.txt", lines)
        languages = "--from=en", f"--to={target}"
        return self.records(self.cli, "bench", "--json", "-m", model, *languages, "--lines", *options, file)[
            0
        ]


def attempt(figures: Figures, key: str, work: Any) -> None:
    """Keeps what `work` gives, or why it failed, so that one bad run does not cost the others."""
    try:
        figures[key] = work()
    except Failed as error:
        figures[key] = {"passed": False, "problem": str(error)}
