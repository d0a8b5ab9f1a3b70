"""Measures the local server beside the command line, for docs/server.md."""

import itertools
import json
import random
import socket
import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from bench.parts import run_parts
from peers.serving import Client, Server, serving
from peers.workspace import dragoman, news, private_megabytes, published

CLIENTS = 32
SPELLS = 5


def config(**more: object) -> dict[str, Any]:
    return {
        "models": [
            {"model": published("google-t5/t5-small"), "name": "t5", "to": "de", "preload": True} | more
        ]
    }


def from_command_line(lines: list[str], *options: str) -> list[str]:
    return dragoman(
        "translate",
        "-m",
        published("google-t5/t5-small"),
        "--from=en",
        "--to=de",
        "--lines",
        *options,
        lines=lines,
    )


def from_clients(server: Server, lines: list[str]) -> list[str]:
    answers = [""] * len(lines)
    turns = itertools.count()

    def work(_: int) -> None:
        client = Client(server)
        while (i := next(turns)) < len(lines):
            answers[i] = client.translate(lines[i])

    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(work, range(CLIENTS)))
    return answers


def throughput() -> None:
    lines = news("eng")
    from_command_line(lines[:1])
    for search in "auto", "greedy":
        ratios = []
        for _ in range(3):
            start = time.perf_counter()
            right = from_command_line(lines, f"--search={search}")
            own = time.perf_counter() - start
            with serving(config(search=search)) as server:
                start = time.perf_counter()
                answers = from_clients(server, lines)
                served = time.perf_counter() - start
            ratios.append(own / served)
            equal = sum(a == b for a, b in zip(answers, right, strict=True))
            print(
                f"{search}: command line {own:.1f} s, clients {served:.1f} s, {equal} of {len(lines)} equal"
            )
        print(f"{search}: {statistics.median(ratios):.0%} of the command line's throughput")


def waits(client: Client, lines: list[str]) -> tuple[list[float], list[float]]:
    """In ms: each whole wait, and the part of it that was not the engine's."""
    whole, added = [], []
    for line in lines:
        start = time.perf_counter()
        client.translate(line)
        whole.append(1000 * (time.perf_counter() - start))
        added.append(whole[-1] - 1000 * client.engine_seconds)
    return whole, added


def spread(times: list[float]) -> str:
    worst = statistics.quantiles(times, n=100)[-1]
    return f"median {statistics.median(times):.2f} ms, 99th percentile {worst:.2f} ms"


def latency() -> None:
    lines = news("eng", 200)
    with serving(config()) as server:
        whole, added = waits(Client(server), lines)
        print(f"A lone request: {spread(whole)}. Beyond the engine's time: {spread(added)}")
        print(f"The whole wait for a cached sentence: {spread(waits(Client(server), lines)[0])}")


def crowded() -> None:
    """Each line has a ratio of its own, since their lengths differ."""
    lines = news("eng", 40)
    others = [line for line in news("eng") if line not in lines]
    with serving(config()) as server:
        alone = waits(Client(server), lines)[0]
    crowds: dict[str, list[tuple[list[str], int]]] = {
        "one long request": [(others, 0)],
        "100 long requests": [(others[i::100], 0) for i in range(100)],
        "one with ten alternatives": [(others[:400], 10)],
    }
    for name, requests in crowds.items():
        with serving(config()) as server, ThreadPoolExecutor(len(requests)) as pool:
            long = [
                pool.submit(Client(server).translate, texts, alternatives=more) for texts, more in requests
            ]
            times: list[float] = []
            for line in lines:
                time.sleep(0.1 if times else 0.5)
                if all(each.done() for each in long):
                    break
                times += waits(Client(server), [line])[0]
            for each in long:
                each.result()
        ratios = [beside / own for beside, own in zip(times, alone, strict=False)]
        print(
            f"Beside {name}, {len(times)} short ones took {statistics.median(ratios):.1f} times as long",
            f"as alone, and at most {max(ratios):.1f}. The median is {statistics.median(times):.0f} ms",
        )


class Soak:
    """Each method is one thing that a client may do. A wrong answer raises."""

    def __init__(self, server: Server, right: dict[str, str], seed: int) -> None:
        self.server, self.right, self.lines, self.random = server, right, list(right), random.Random(seed)

    def connect(self) -> socket.socket:
        return socket.create_connection(("127.0.0.1", self.server.port))

    @staticmethod
    def request(body: bytes) -> bytes:
        head = (
            b"POST /translate HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: %d\r\n\r\n"
        )
        return head % len(body) + body

    @staticmethod
    def body(text: object) -> bytes:
        return json.dumps({"q": text, "source": "en", "target": "de"}).encode()

    def single(self) -> None:
        line = self.random.choice(self.lines)
        assert Client(self.server).translate(line) == self.right[line]

    def batch(self) -> None:
        lines = self.random.sample(self.lines, self.random.randint(2, 60))
        items = Client(self.server).post(
            "/translate?api-version=3.0&from=en&to=de", [{"text": line} for line in lines]
        )
        assert [item["translations"][0]["text"] for item in items] == [self.right[line] for line in lines]

    def fresh(self) -> None:
        """Text that no cache has, as markup."""
        number = self.random.randrange(10**9)
        answer = Client(self.server).translate(f"<p>Order <b>{number}</b> has left.</p>", format="html")
        assert answer.startswith("<p>") and str(number) in answer

    def malformed(self) -> None:
        body = self.body(self.random.choice(self.lines))
        bad = self.random.choice([body[:-1], self.random.randbytes(300), b"{" + b"[" * 50_000, body * 20_000])
        with self.connect() as connection:
            connection.sendall(self.request(bad))
            assert connection.makefile("rb").read()[9:12] in (b"400", b"413")

    def slow(self) -> None:
        line = self.random.choice(self.lines)
        request = self.request(self.body(line))
        with self.connect() as connection:
            for at in range(0, len(request), 20):
                connection.sendall(request[at : at + 20])
                time.sleep(0.1)
            answer = connection.makefile("rb").read().split(b"\r\n\r\n", 1)[1]
        assert json.loads(answer)["translatedText"] == self.right[line]

    def dropped(self) -> None:
        request = self.request(self.body(self.random.sample(self.lines, 200)))
        with self.connect() as connection, suppress(ConnectionError):
            connection.sendall(
                request[: self.random.choice([len(request), self.random.randrange(len(request))])]
            )
            time.sleep(self.random.random() / 5)

    def unload(self) -> None:
        Client(self.server).post("/models/t5/unload", None)

    def run(self, until: float) -> Counter[str]:
        actions = {
            self.single: 40,
            self.batch: 4,
            self.fresh: 30,
            self.malformed: 20,
            self.slow: 4,
            self.dropped: 8,
            self.unload: 0.1,
        }
        done: Counter[str] = Counter()
        while time.monotonic() < until:
            (action,) = self.random.choices(list(actions), list(actions.values()))
            action()
            done[action.__name__] += 1
        return done


def soak(minutes: float) -> None:
    lines = news("eng")
    right = dict(zip(lines, from_command_line(lines), strict=True))
    with serving(config()) as server, ThreadPoolExecutor(CLIENTS) as pool:
        done: Counter[str] = Counter()
        for spell in range(SPELLS):
            until = time.monotonic() + 60 * minutes / SPELLS
            seeds = range(spell * CLIENTS, (spell + 1) * CLIENTS)
            clients = [pool.submit(Soak(server, right, seed).run, until) for seed in seeds]
            busy = max(private_megabytes(server.process.pid, minutes / SPELLS))
            done += sum((client.result() for client in clients), Counter[str]())
            # Working memory depends on what came since the last unload, so a leak shows only without it.
            Client(server).post("/models/t5/unload", None)
            print(f"Up to {busy} MB, then {private_megabytes(server.process.pid, 0.02)[-1]} MB with no model")
        print("No wrong answer in:", dict(done))


if __name__ == "__main__":
    run_parts(__doc__, [throughput, latency, crowded], timed=(soak, 10))
