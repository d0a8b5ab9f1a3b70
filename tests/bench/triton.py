"""Our backend in NVIDIA's Triton server: its answers, its conduct under stress, and its speed."""

import argparse
import json
import math
import shutil
import statistics
import struct
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench import triton_remote
from peers import triton
from peers.triton import FOLDER, REPOSITORY, Triton, infer, serving
from peers.workspace import (
    BINARIES,
    SCRATCH,
    T5_PROMPT,
    Build,
    as_file,
    dragoman,
    dragoman_records,
    news,
    published,
    shared,
)

FIREFOX, T5 = "firefox-en-pt", "t5-small"
TARGETS = {FIREFOX: "pt", T5: "de", "nemo": "de", "smol": "fr"}
LIBRARY = Build(home="triton/library")
ROUNDS = 3


def write_repository() -> None:
    shutil.rmtree(REPOSITORY, ignore_errors=True)
    subprocess.run([BINARIES / "write-tiny-models", FOLDER / "tiny", FOLDER / "nemo"], check=True)
    nemo = next((FOLDER / "nemo").glob("*.nemo"))
    sources = {
        FIREFOX: shared(f"model-files/{FIREFOX}"),
        T5: published("google-t5/t5-small"),
        "nemo": nemo,
        "smol": published("HuggingFaceTB/SmolLM2-135M-Instruct"),
    }
    for name, source in sources.items():
        if not (SCRATCH / LIBRARY.home / "models" / name).exists():
            dragoman("models", "import", source, "--name", name, build=LIBRARY)
        if name != "nemo":
            dragoman("models", "export", name, "--triton", REPOSITORY, build=LIBRARY)
    # As it was published, with a config that the backend must complete.
    triton.write_model("nemo", 'backend: "dragoman"', {nemo.name: nemo})
    for name in (FIREFOX, T5):
        with (REPOSITORY / name / "config.pbtxt").open("a") as config:
            config.write('parameters { key: "cache" value { string_value: "false" } }\n')


def command_line(model: str, lines: list[str], *options: object) -> list[str]:
    return dragoman(
        "translate",
        "-m",
        model,
        "--from=en",
        f"--to={TARGETS[model]}",
        "--lines",
        *options,
        lines=lines,
        build=LIBRARY,
    )


def answers() -> None:
    def files() -> set[tuple[Path, int]]:
        return {(each, each.stat().st_mtime_ns) for each in REPOSITORY.rglob("*")}

    before = files()
    with serving(*TARGETS) as server:
        for model, target in TARGETS.items():
            lines = news("eng", 8 if model == "smol" else 60) + ["Save", "", "Ünïcode – 3 € 😀"]
            right = command_line(model, lines)
            for protocol in ("http", "grpc"):
                languages = {"source_language": ["en"] * len(lines), "target_language": [target] * len(lines)}
                assert infer(server, protocol, model, lines, **languages)["text_output"] == right, (
                    model,
                    protocol,
                )
            print(f"{model}: {len(lines)} lines equal the command line's, over HTTP and gRPC", flush=True)
        text = "The lazy dog is 4,000 xqzt."
        record = json.loads(
            command_line(
                FIREFOX,
                [text],
                "--json",
                "--search=beam",
                "--glossary",
                as_file("terms.csv", ["dog,cachorro"]),
            )[0]
        )
        own = infer(server, "grpc", FIREFOX, [text], search=["beam"], glossary=['{"dog": "cachorro"}'])
        assert own["text_output"] == [record["text"]] and "cachorro" in record["text"]
        assert own["flags"] == [",".join(record["flags"])] and math.isclose(
            own["score"][0], record["score"], rel_tol=1e-6
        )
        status, generated = server.ask(
            f"/models/{T5}/generate", {"text_input": "Good morning.", "target_language": "fr", "beam": 2}
        )
        assert status == 200 and generated["text_output"].startswith("Bon"), generated
        assert server.successes(FIREFOX) == 3
    assert files() == before, "the repository was written to"


def bad_requests(server: Triton) -> None:
    def send(data: bytes) -> tuple[int, str]:
        tensor = {
            "name": "text_input",
            "datatype": "BYTES",
            "shape": [1, 1],
            "parameters": {"binary_data_size": len(data)},
        }
        header = json.dumps({"inputs": [tensor]}).encode()
        status, answer = server.ask(
            f"/models/{FIREFOX}/infer", header + data, {"Inference-Header-Content-Length": str(len(header))}
        )
        return status, answer.get("error", "")

    def element(text: bytes) -> bytes:
        return struct.pack("<I", len(text)) + text

    cases = {
        b"\xff\xff\xff\xffHello": "",
        struct.pack("<I", 9) + b"Hello": "",
        struct.pack("<I", 2) + b"Hello": "",
        b"\x01": "",
        element(b"One") + element(b"Two"): "",
        element(b"caf\xe9"): "UTF-8",
        element(b"a\0b"): "NUL",
        element(b"word " * 1_000_000): "limit",
    }
    for data, cause in cases.items():
        status, error = send(data)
        assert status == 400 and cause in error, (data[:20], status, error)
    assert send(element(b"Hello"))[0] == 200
    print(f"{len(cases)} bad requests got errors")


def cancelling(server: Triton) -> None:
    client, api = triton.client_of(server, "grpc")
    ended = threading.Event()
    call = client.async_infer(
        T5,
        triton.tensors_of(api, text_input=["\n\n".join(news("eng") * 4)]),
        lambda result, error: ended.set(),
    )
    time.sleep(1)
    call.cancel()
    start = time.perf_counter()
    while not (counts := server.ask(f"/models/{T5}/stats")[1]["model_stats"][0]["inference_stats"])["fail"][
        "count"
    ]:
        assert counts["success"]["count"] == 0, "the cancelled request ran to its end"
        time.sleep(0.01)
    print(f"A cancelled request ended after {1000 * (time.perf_counter() - start):.0f} ms")


def stress() -> None:
    lines = news("eng", 64)
    right = command_line(FIREFOX, lines)
    done = threading.Event()

    def keep_asking(server: Triton, first: int) -> list[int]:
        statuses = []
        while not done.is_set():
            tensor = {
                "name": "text_input",
                "datatype": "BYTES",
                "shape": [8, 1],
                "data": lines[first : first + 8],
            }
            status, answer = server.ask(
                f"/models/{FIREFOX}/infer", {"inputs": [tensor], "outputs": [{"name": "text_output"}]}
            )
            # While it is unloaded, Triton accepts none.
            assert (
                answer["outputs"][0]["data"] == right[first : first + 8]
                if status == 200
                else "unknown model" in answer["error"]
            ), answer
            statuses.append(status)
        return statuses

    with serving(FIREFOX, T5) as server, ThreadPoolExecutor(8) as pool:
        bad_requests(server)
        cancelling(server)
        traffic = [pool.submit(keep_asking, server, first) for first in range(0, len(lines), 8)]
        try:
            for action in ["unload", "load", "load", "load"] * 3:
                time.sleep(0.3)
                # A changed file makes the load a real one.
                (REPOSITORY / FIREFOX / "1/.touched").write_text(str(time.time()))
                assert server.ask(f"/repository/models/{FIREFOX}/{action}", {})[0] == 200
        finally:
            done.set()
        statuses = [status for each in traffic for status in each.result()]
    print(
        f"Through 12 loads and unloads: {statuses.count(200)} right answers, "
        f"{len(statuses) - statuses.count(200)} refusals, none lost"
    )


def python_peers() -> list[str]:
    from peers.models import for_ctranslate2

    converted = for_ctranslate2(published("google-t5/t5-small"), T5)
    names = []
    for instances, batch in (1, 32), (2, 16):
        values = {"model": converted, "prompt": T5_PROMPT, "threads": 2 // instances}
        config = f"""backend: "python" max_batch_size: {batch}
            dynamic_batching {{ max_queue_delay_microseconds: 5000 }}
            instance_group {{ kind: KIND_CPU count: {instances} }}
            input {{ name: "text_input" data_type: TYPE_STRING dims: 1 }}
            output {{ name: "text_output" data_type: TYPE_STRING dims: 1 }}"""
        config += "".join(
            f'\nparameters {{ key: "{key}" value {{ string_value: "{value}" }} }}'
            for key, value in values.items()
        )
        names.append(f"python-{instances}")
        triton.write_model(
            names[-1], config, {"model.py": Path(triton.__file__).with_name("triton_python_model.py")}
        )
    return names


def speed() -> None:
    peers = python_peers()
    print("| Model | Command line, lines/s | Triton | Share | Python peer | Ratio | One line, ms | Served |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    with serving(FIREFOX, T5, *peers) as server:
        for model, lines in (FIREFOX, news("eng")), (T5, news("eng")[::4]):
            file, few = as_file("bench.txt", lines), news("eng", 200)
            rounds = []
            for _ in range(ROUNDS):
                own = dragoman_records("bench", "-m", model, "--lines", "--singles=0", file, build=LIBRARY)[0]
                served = [
                    triton.perf_analyzer(server, each, lines, 32)[0]
                    for each in [model, *peers * (model == T5)]
                ]
                alone = dragoman_records(
                    "bench", "-m", model, "--lines", "--singles=200", as_file("few.txt", few), build=LIBRARY
                )[0]
                lone = triton.perf_analyzer(server, model, few, 1)[1]
                rounds.append(
                    (
                        len(lines) / own["seconds"],
                        served[0],
                        max(served[1:], default=math.nan),
                        alone["single_median_ms"],
                        lone,
                    )
                )
            direct, ours, theirs, single, lone = map(statistics.median, zip(*rounds, strict=True))
            print(
                f"| {model} | {direct:.0f} | {ours:.0f} | {ours / direct:.0%} | {theirs:.1f} ",
                end="",
            )
            print(f"| {ours / theirs:.2f}× | {single:.1f} | {lone:.1f} |", flush=True)


def main() -> None:
    parts = {
        each.__name__: each
        for each in (answers, stress, speed, triton_remote.book, triton_remote.https, triton_remote.scaling)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    chosen = parser.parse_args().parts
    triton.install()
    write_repository()
    for name in chosen:
        parts[name]()


if __name__ == "__main__":
    main()
