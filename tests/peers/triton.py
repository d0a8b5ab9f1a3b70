"""NVIDIA's Triton server on loopback, with our backend, and its own clients."""

import functools
import importlib.metadata
import json
import operator
import os
import shutil
import socket
import statistics
import subprocess
import sys
import time
import urllib.error
import urllib.request
import venv
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from peers.workspace import BINARIES, SCRATCH

FOLDER = SCRATCH / "triton"
PACKAGES = FOLDER / "packages"
SERVER = PACKAGES / "pytriton/tritonserver"
ENVIRONMENT = FOLDER / "python"
REPOSITORY = FOLDER / "repository"


@functools.cache
def install() -> None:
    """Apart from the other peers, whose versions of NumPy and protobuf it would change."""
    if not (FOLDER / "backends").exists():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--no-deps"]
        wanted = "nvidia-pytriton==0.7.0 tritonclient==2.51.0 python-rapidjson grpcio gevent geventhttpclient"
        subprocess.run(
            [
                *pip,
                f"--target={PACKAGES}",
                *wanted.split(),
                "greenlet",
                "zope.event",
                "zope.interface",
                "brotli",
            ],
            check=True,
        )
        for name in ("libb64.so.0d", "libcudart.so.12"):
            (FOLDER / "libraries").mkdir(exist_ok=True)
            own = next((PACKAGES / "nvidia_pytriton.libs").glob(name.split(".")[0] + "-*"))
            shutil.copy(own, FOLDER / "libraries" / name)
        (SERVER / "bin/tritonserver").chmod(0o755)
        # The Python backend needs NumPy 1, and takes the environment of the first python3 on the PATH.
        venv.create(ENVIRONMENT, with_pip=True)
        versions = [
            f"{name}=={importlib.metadata.version(name)}" for name in ("ctranslate2", "sentencepiece")
        ]
        subprocess.run(
            [ENVIRONMENT / "bin/pip", "install", "--quiet", "numpy==1.26.4", *versions], check=True
        )
        stub = SERVER / f"python_backend_stubs/3.{sys.version_info.minor}/triton_python_backend_stub"
        Path(shutil.copy(stub, SERVER / "backends/python")).chmod(0o755)
        (FOLDER / "backends").mkdir()
        (FOLDER / "backends/python").symlink_to(SERVER / "backends/python")
        (FOLDER / "backends/dragoman").symlink_to(BINARIES)
    sys.path.append(str(PACKAGES))


def free_port() -> int:
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        return int(own.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as own:
        return own.connect_ex(("127.0.0.1", port)) == 0


@dataclass
class Triton:
    port: int
    grpc_port: int
    process: subprocess.Popen[bytes]

    def url(self, model: str) -> str:
        return f"triton://127.0.0.1:{self.port}/{model}"

    def ask(self, path: str, body: object = None, headers: dict[str, str] | None = None) -> tuple[int, Any]:
        data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
        # Triton 2.51 crashes on megabytes of the default type, a form, before any backend sees them.
        own = {"Content-Type": "application/octet-stream"} | (headers or {})
        request = urllib.request.Request(f"http://127.0.0.1:{self.port}/v2{path}", data, own)
        try:
            answer = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
        except urllib.error.HTTPError as refusal:
            answer = refusal
        return answer.status, json.loads(answer.read() or "null")

    def successes(self, model: str) -> int:
        return int(
            self.ask(f"/models/{model}/stats")[1]["model_stats"][0]["inference_stats"]["success"]["count"]
        )


@contextmanager
def serving(*models: str, port: int | None = None) -> Iterator[Triton]:
    """Unless it was killed, it must end well on SIGTERM."""
    port, grpc_port = port or free_port(), free_port()
    command = [
        str(SERVER / "bin/tritonserver"),
        f"--model-repository={REPOSITORY}",
        f"--backend-directory={FOLDER / 'backends'}",
        "--http-address=127.0.0.1",
        f"--http-port={port}",
        "--grpc-address=127.0.0.1",
        f"--grpc-port={grpc_port}",
        "--allow-metrics=false",
        "--model-control-mode=explicit",
        *(f"--load-model={model}" for model in models),
    ]
    environment = os.environ | {
        "DRAGOMAN_HOME": str(FOLDER / "home"),
        "CUDA_VISIBLE_DEVICES": "",
        "PATH": f"{ENVIRONMENT}/bin:{os.environ['PATH']}",
    }
    log = FOLDER / f"{port}.log"
    with (
        log.open("wb") as file,
        subprocess.Popen(command, env=environment, stdout=file, stderr=file) as process,
    ):
        try:
            while not is_listening(port):
                assert process.poll() is None, log.read_text(errors="replace")
                time.sleep(0.1)
            yield Triton(port, grpc_port, process)
        finally:
            process.terminate()
    assert process.returncode in (0, -9), log.read_text(errors="replace")
    log.unlink()


def infer(
    server: Triton, protocol: str, model: str, texts: list[str], **inputs: list[str]
) -> dict[str, list[Any]]:
    """The outputs by name, through tritonclient."""
    client, api = client_of(server, protocol)
    result = client.infer(model, tensors_of(api, text_input=texts, **inputs))
    return {
        name: [each.decode() if isinstance(each, bytes) else each for each in result.as_numpy(name).flatten()]
        for name in ("text_output", "score", "flags")
    }


def client_of(server: Triton, protocol: str) -> tuple[Any, Any]:
    from tritonclient import grpc, http

    if protocol == "grpc":
        return grpc.InferenceServerClient(f"127.0.0.1:{server.grpc_port}"), grpc
    return http.InferenceServerClient(f"127.0.0.1:{server.port}", network_timeout=600), http


def tensors_of(api: Any, **inputs: list[str]) -> list[Any]:
    import numpy

    tensors = []
    for name, texts in inputs.items():
        tensors.append(api.InferInput(name, [len(texts), 1], "BYTES"))
        tensors[-1].set_data_from_numpy(numpy.array([[text.encode()] for text in texts], dtype=object))
    return tensors


def perf_analyzer(server: Triton, model: str, lines: list[str], concurrency: int) -> tuple[float, float]:
    """With a request for each line: the requests a second, and the median milliseconds of one."""
    data, report = FOLDER / "requests.json", FOLDER / "report.json"
    data.write_text(json.dumps({"data": [{"text_input": [line]} for line in lines]}))
    report.unlink(missing_ok=True)
    program = next(each for each in PACKAGES.rglob("perf_analyzer") if each.is_file())
    options = f"-m {model} -i grpc -u 127.0.0.1:{server.grpc_port} --concurrency-range={concurrency}"
    # It shares the server's cores, and so takes half as much of them as with a thread for each request.
    options += f" --async --max-threads=1 --request-count={len(lines)}"
    subprocess.run(
        [program, *options.split(), f"--input-data={data}", f"--profile-export-file={report}"],
        env=os.environ | {"LD_LIBRARY_PATH": str(FOLDER / "libraries")},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    # Its own figure of throughput rounds the time up to whole seconds.
    requests = json.loads(report.read_text(errors="replace"), strict=False)["experiments"][0]["requests"]
    starts, ends = zip(
        *((each["timestamp"], each["response_timestamps"][-1]) for each in requests), strict=True
    )
    return len(starts) * 1e9 / (max(ends) - min(starts)), statistics.median(
        map(operator.sub, ends, starts)
    ) / 1e6


def write_model(name: str, config: str, files: dict[str, Path]) -> None:
    (REPOSITORY / name / "1").mkdir(parents=True)
    (REPOSITORY / name / "config.pbtxt").write_text(config)
    for own, source in files.items():
        shutil.copy(source, REPOSITORY / name / "1" / own)
