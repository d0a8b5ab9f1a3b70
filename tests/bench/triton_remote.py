"""Remote models: a book through real servers that die, HTTPS with a token, and many that only wait."""

import http.server
import json
import os
import shutil
import ssl
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from peers.triton import FOLDER, Triton, serving
from peers.workspace import BINARIES, SCRATCH, dragoman, shared

MODEL = "firefox-en-pt"
WAIT_SECONDS = 0.25
Handler = Callable[[Any, bytes], tuple[int, Any]]


def start(*arguments: object, **environment: str) -> subprocess.Popen[str]:
    return subprocess.Popen(
        [str(each) for each in (BINARIES / "dragoman-cli", *arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"DRAGOMAN_HOME": str(SCRATCH / "remote-home")} | environment,
    )


def book() -> None:
    source = shared("documents/epub/childrens-literature.epub")
    right, result = FOLDER / "local.epub", FOLDER / "remote.epub"
    dragoman(
        "translate", "-m", shared(f"model-files/{MODEL}"), source, "-o", right, "--overwrite", "--no-store"
    )

    def translate(servers: list[Triton], killed: list[Triton], after: int, *options: str) -> tuple[int, str]:
        result.unlink(missing_ok=True)
        urls = ",".join(each.url(MODEL) for each in servers)
        with start("translate", "-m", urls, source, "-o", result, *options) as job:
            while killed and sum(each.successes(MODEL) for each in servers) < after:
                assert job.poll() is None, "the book was done before the kill"
                time.sleep(0.02)
            for each in killed:
                each.process.kill()
            said = job.communicate()[1]
        print(said, end="")
        return job.returncode, said

    shutil.rmtree(SCRATCH / "remote-home", ignore_errors=True)
    with serving(MODEL) as first, serving(MODEL) as second:
        assert (
            translate([first, second], [], 0, "--no-store")[0] == 0
            and result.read_bytes() == right.read_bytes()
        )
        calls = first.successes(MODEL), second.successes(MODEL)
    with serving(MODEL) as first, serving(MODEL) as second:
        status, said = translate([first, second], [first], sum(calls) // 2, "--no-store")
        assert (
            status == 0 and f"{first.url(MODEL)} failed" in said and result.read_bytes() == right.read_bytes()
        )
    with serving(MODEL) as first, serving(MODEL) as second:
        status, said = translate([first, second], [first, second], sum(calls) // 2)
        assert status == 1 and first.url(MODEL) in said and second.url(MODEL) in said and not result.exists()
    with serving(MODEL) as later:
        status, said = translate([later], [], 0)
        assert status == 0 and "translated earlier" in said and result.read_bytes() == right.read_bytes()
    print(f"The book, in {calls[0]} and {calls[1]} calls: equal bytes, with one killed, and when resumed")


@contextmanager
def standing_in(answer: Handler, tls: ssl.SSLContext | None = None) -> Iterator[int]:
    class Requests(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self) -> None:
            status, content = answer(self, self.rfile.read(int(self.headers["Content-Length"])))
            body = json.dumps(content).encode()
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: Any) -> None:
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Requests) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


def https() -> None:
    key, certificate, token = FOLDER / "key.pem", FOLDER / "certificate.pem", FOLDER / "token"
    making = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*making.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    token.write_text("secret\n")
    shutil.rmtree(SCRATCH / "remote-home", ignore_errors=True)

    def said(*arguments: object, trusts: bool = True) -> str:
        bundle = {"CURL_CA_BUNDLE": str(certificate)} if trusts else {}
        return start(*arguments, DRAGOMAN_TRITON_TOKEN="wrong", **bundle).communicate()[1]

    with serving(MODEL) as server:

        def proxy(request: Any, body: bytes) -> tuple[int, Any]:
            is_allowed = request.headers["Authorization"] == "Bearer secret"
            return server.ask(request.path.removeprefix("/mt/v2"), body) if is_allowed else (401, {})

        with standing_in(proxy, tls) as port:
            connect = "models", "connect", "big", f"tritons://127.0.0.1:{port}/mt/{MODEL}"
            assert "SSL_CERT_FILE" in said(*connect, "--token-file", token, trusts=False)
            assert "refuses the token" in said(*connect)
            assert "only when you choose it" in said(*connect, "--token-file", token)
            page = shared("documents/html/letter.html")
            said("translate", "-m", "big", page, "-o", FOLDER / "letter.html", "--overwrite")
            local = dragoman("translate", "-m", shared(f"model-files/{MODEL}"), page, "-o", "-")
            assert (FOLDER / "letter.html").read_text().splitlines() == local
    print("HTTPS: works with the token, and refuses a wrong one and an unknown certificate")


def scaling() -> None:
    """Each server takes one call at a time, and waits in place of translating."""
    text = FOLDER / "many.txt"
    text.write_text("".join(f"Line {number} of many.\n\n" for number in range(8192)))
    with serving(MODEL) as real:

        def waiting(busy: threading.Lock) -> Handler:
            def answer(request: Any, body: bytes) -> tuple[int, Any]:
                sent = json.loads(body)
                if sent["parameters"]["dragoman_call"] != "translate":
                    return real.ask(request.path.removeprefix("/v2"), body)
                message = json.loads(sent["inputs"][0]["data"][0])
                blank: dict[str, Any] = dict.fromkeys(
                    ("tokens", "scores", "flags", "links", "alternatives"), []
                )
                copies = [blank | {"text": each["text"], "source_tokens": 0} for each in message["segments"]]
                report = dict.fromkeys(("precision", "sentences", "source_tokens", "target_tokens"), 0)
                with busy:
                    time.sleep(WAIT_SECONDS * len(copies) / 64)
                own = {"revision": message["revision"], "translations": copies, "report": report}
                return 200, {"outputs": [{"data": [json.dumps(own)]}]}

            return answer

        print("| Servers | Seconds | Gain |\n|--:|--:|--:|")
        seconds: dict[int, float] = {}
        for count in (1, 2, 4, 8, 16):
            with ExitStack() as stack:
                ports = [stack.enter_context(standing_in(waiting(threading.Lock()))) for _ in range(count)]
                urls = ",".join(f"triton://127.0.0.1:{port}/{MODEL}" for port in ports)
                said = start("translate", "-m", urls, text, "-o", "-", "--no-store", "--stats").communicate()[
                    1
                ]
            seconds[count] = int(said.split("translation ")[1].split()[0]) / 1000
            print(f"| {count} | {seconds[count]:.2f} | {seconds[1] / seconds[count]:.1f}× |", flush=True)
