"""NeMo, OpenNMT-py and fairseq, each in a process of its own, since they need different packages."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from peers.serving import Server
from peers.workspace import ROOT, SCRATCH, as_file

# Without their own dependencies, which ask for older versions of PyTorch.
PACKAGES = {
    "common": "bitarray==3.13.0 fairscale==0.4.13 fastBPE==0.1.0 subword-nmt==0.3.8 youtokentome==1.0.6",
    "nemo": "nemo-toolkit==1.23.0 pytorch-lightning==2.0.7 torchmetrics==1.9.0 lightning-utilities==0.15.3"
    " hydra-core==1.3.2 omegaconf==2.3.0 antlr4-python3-runtime==4.9.3 ruamel.yaml==0.19.1 wget==3.2"
    " text-unidecode==1.3 setuptools==69.5.1",
    "opennmt2": "OpenNMT-py==2.3.0 torchtext==0.5.0",
    "opennmt3": "OpenNMT-py==3.5.1",
    "fairseq": "omegaconf==2.0.6 hydra-core==1.0.7 antlr4-python3-runtime==4.8",
}
# It has no wheel for a newer Python, and what is compiled in it is not used.
FAIRSEQ = "fairseq==0.12.2 --python-version=3.8 --only-binary=:all: --platform=manylinux1_x86_64"


@cache
def installed(name: str) -> Path:
    folder = ROOT / "build/toolkits" / name
    note = folder / "installed.txt"
    if not note.exists() or note.read_text() != PACKAGES[name]:
        pip = [
            sys.executable,
            "-m",
            "pip",
            "install",
            "--quiet",
            "--no-deps",
            "--upgrade",
            f"--target={folder}",
        ]
        subprocess.run([*pip, "--no-build-isolation", *PACKAGES[name].split()], check=True)
        if name == "fairseq":
            subprocess.run([*pip, *FAIRSEQ.split()], check=True)
        note.write_text(PACKAGES[name])
    return folder


def command_of(toolkit: str, *arguments: object) -> dict[str, Any]:
    """For subprocess: a function of the toolkit's module here, and its arguments."""
    folders = installed(toolkit), installed("common"), ROOT / "tests"
    module = f"peers.toolkits.with_{toolkit.rstrip('23')}"
    variables = {"PYTHONPATH": os.pathsep.join(map(str, folders)), "TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1"}
    return {
        "args": [sys.executable, "-W", "ignore", "-m", module, *map(str, arguments)],
        "env": os.environ | variables,
    }


@contextmanager
def opennmt_serving(toolkit: str, config: dict[str, Any]) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = command_of(toolkit, "serve", as_file("conf.json", [json.dumps(config)]), port)
    with subprocess.Popen(
        **command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield Server(port, process)
        finally:
            process.kill()


@cache
def saved_by(toolkit: str, case: str) -> dict[str, Any]:
    """Has the toolkit save a seeded model, and gives what it makes of some sentences with it."""
    folder = SCRATCH / "toolkits" / f"{toolkit}-{case}"
    done = subprocess.run(
        **command_of(toolkit, "save", case, folder), capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise RuntimeError(done.stderr[-4000:])
    answers: dict[str, Any] = json.loads((folder / "answers.json").read_text())
    return answers
