"""A server of our own on a free loopback port, and a plain client for it."""

import http.client
import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from peers.workspace import BINARIES, SCRATCH, as_file


@dataclass
class Server:
    port: int
    process: subprocess.Popen[str]

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}/"


@contextmanager
def serving(config: dict[str, Any], *options: str) -> Iterator[Server]:
    """It must end well on SIGTERM, and have said nothing more."""
    file = as_file("server.json", [json.dumps(config, default=str)])
    command = [str(BINARIES / "dragoman-cli"), "serve", "--port=0", f"--config={file}", *options]
    environment = os.environ | {"DRAGOMAN_HOME": str(SCRATCH / "home"), "CUDA_VISIBLE_DEVICES": ""}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        try:
            first = process.stderr.readline()
            assert "listening on" in first, first
            yield Server(int(first.rsplit(":", 1)[1]), process)
        finally:
            process.terminate()
            log = process.stderr.read()
    assert process.returncode == 0 and len(log.splitlines()) == 1, log


class Client:
    """One connection, kept alive."""

    def __init__(self, server: Server) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", server.port)
        self.engine_seconds = 0.0

    def get(self, path: str) -> Any:
        self.connection.request("GET", path)
        return self.answer()

    def post(self, path: str, body: object) -> Any:
        self.connection.request("POST", path, json.dumps(body).encode(), {"Content-Type": "application/json"})
        return self.answer()

    def answer(self) -> Any:
        response = self.connection.getresponse()
        answer = json.load(response)
        assert response.status == 200, answer
        self.engine_seconds = float(response.getheader("Server-Timing", "=0").split("=")[1]) / 1000
        return answer

    def translate(self, text: str | list[str], **more: object) -> Any:
        return self.post("/translate", {"q": text, "source": "en", "target": "de"} | more)["translatedText"]
