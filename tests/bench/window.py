"""Measures the window's start, longest event, word choices, near matches and memory."""

import json
import mmap
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.parts import run_parts
from peers.workspace import BINARIES, SCRATCH, as_file, news, private_megabytes, shared

LIBRARY = SCRATCH / "window"
WIDTH, HEIGHT = 1040, 660


@contextmanager
def desktop() -> Iterator[tuple[Path, dict[str, str]]]:
    """A folder with an X server's screen as a file, and the environment of a new user who has two models."""
    for model in "t5-small", "t5-base":
        command = [str(BINARIES / "dragoman-cli"), "models", "install", model]
        subprocess.run(
            command, env=os.environ | {"DRAGOMAN_HOME": str(LIBRARY)}, check=True, capture_output=True
        )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for part in "models", "cache":
            (folder / part).symlink_to(LIBRARY / part)
        settings = {"version": 1, "model": "t5-small", "to": "de", "store_sentences": False}
        (folder / "settings.json").write_text(json.dumps(settings))
        command = [
            "Xvfb",
            "-displayfd",
            "1",
            "-noreset",
            "-fbdir",
            name,
            "-screen",
            "0",
            f"{WIDTH}x{HEIGHT}x24",
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout
            own = {
                "DISPLAY": ":" + server.stdout.readline().strip(),
                "DRAGOMAN_HOME": name,
                "XDG_RUNTIME_DIR": name,
            }
            try:
                yield folder, os.environ | own | {"CUDA_VISIBLE_DEVICES": "", "QT_QPA_PLATFORM": "xcb"}
            finally:
                server.terminate()


def start() -> None:
    with desktop() as (folder, environment), (folder / "Xvfb_screen0").open("rb") as file:
        screen = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
        # A pixel of the translation's pane, which is white, on a screen that is black.
        pixel = len(screen) - 4 * (WIDTH * 200 + 200)
        times = []
        for _ in range(20):
            while screen[pixel] != 0:
                time.sleep(0.01)
            began = time.perf_counter()
            with subprocess.Popen([BINARIES / "dragoman"], env=environment) as window:
                while screen[pixel] != 255 and window.poll() is None:
                    time.sleep(0.001)
                times.append(1000 * (time.perf_counter() - began))
                assert window.poll() is None
                window.kill()
    print(f"On screen after {statistics.median(times):.0f} ms, and at most {max(times):.0f} ms")


def events() -> None:
    with desktop() as (folder, environment):
        book = shutil.copy(shared("documents/epub/winter-sports.epub"), folder)
        command = [BINARIES / "window-at-work", as_file("typed.txt", news("eng")), book]
        found = json.loads(subprocess.check_output(command, env=environment))
        assert (folder / "winter-sports.de.epub").exists()
    print(
        f"Beside a book and in its review, the longest of {found['events']} events",
        f"took {found['longest_ms']:.0f} ms:",
        found["longest"],
    )


def choices() -> None:
    models = (shared("model-files/firefox-en-pt"), "pt", "por-BR"), (LIBRARY / "models/t5-small", "de", "deu")
    with desktop() as (_, environment):
        for model, language, references in models:
            texts = as_file("typed.txt", news("eng", 200)), as_file("wanted.txt", news(references, 200))
            command = [str(word) for word in (BINARIES / "refining", *texts, model, language)]
            print(model.name, subprocess.check_output(command, env=environment, text=True), end="")


def matches() -> None:
    with desktop() as (_, environment):
        command = [BINARIES / "refining", shared("ntrex/eng.txt")]
        print("Near matches:", subprocess.check_output(command, env=environment, text=True), end="")


def memory(minutes: float) -> None:
    with desktop() as (folder, environment):
        lines = as_file("typed.txt", news("eng"))
        command = [str(word) for word in (BINARIES / "window-at-work", lines, folder / "work", minutes)]
        with subprocess.Popen(command, env=environment) as window:
            print("MB in each tenth of the time:", private_megabytes(window.pid, minutes), flush=True)
    assert window.returncode == 0


if __name__ == "__main__":
    run_parts(__doc__, [start, events, choices, matches], timed=(memory, 60))
