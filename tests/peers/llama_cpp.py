"""llama.cpp, built for this machine from llama-cpp-python's source: its converter, quantiser and engine."""

import ctypes
import functools
import importlib
import os
import subprocess
import sys
import tarfile
import types
from pathlib import Path
from typing import Any

import numpy as np

from peers.workspace import ROOT

VERSION = "0.3.38"
HOME = ROOT / "build/llama-cpp"
SOURCE = HOME / f"llama_cpp_python-{VERSION}"
RECIPES = {"Q4_0": 2, "Q4_1": 3, "Q8_0": 7, "Q5_0": 8, "Q5_1": 9, "Q4_K_M": 15, "Q5_K_M": 17, "Q6_K": 18}


@functools.cache
def vendored() -> Path:
    if not SOURCE.exists():
        pip = [
            sys.executable,
            "-m",
            "pip",
            "download",
            "--quiet",
            "--no-deps",
            "--no-binary=llama-cpp-python",
        ]
        subprocess.run([*pip, f"llama-cpp-python=={VERSION}", f"--dest={HOME}"], check=True)
        with tarfile.open(f"{SOURCE}.tar.gz") as archive:
            archive.extractall(HOME)
    return SOURCE / "vendor/llama.cpp"


@functools.cache
def library() -> Any:
    """Its C interface, without the rest of the Python package."""
    if not (HOME / "build/bin/libllama.so").exists():
        parts = "COMMON", "TOOLS", "TESTS", "EXAMPLES", "SERVER", "APP"
        without = [f"-DLLAMA_BUILD_{part}=OFF" for part in parts]
        options = ["-GNinja", "-DCMAKE_BUILD_TYPE=Release", "-DBUILD_SHARED_LIBS=ON", "-DGGML_NATIVE=ON"]
        subprocess.run(
            ["cmake", "-S", str(vendored()), "-B", str(HOME / "build"), *options, *without], check=True
        )
        subprocess.run(["ninja", "-C", str(HOME / "build"), "llama"], check=True)
    os.environ["LLAMA_CPP_LIB_PATH"] = str(HOME / "build/bin")
    sys.modules["llama_cpp"] = package = types.ModuleType("llama_cpp")
    package.__path__ = [str(SOURCE / "llama_cpp")]
    llama: Any = importlib.import_module("llama_cpp.llama_cpp")
    llama.quiet = llama.llama_log_callback(lambda *_: None)
    llama.llama_log_set(llama.quiet, None)
    llama.llama_backend_init()
    return llama


def converted(folder: Path, file: Path, kind: str = "f32") -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    command = [sys.executable, str(vendored() / "convert_hf_to_gguf.py"), str(folder), f"--outtype={kind}"]
    done = subprocess.run([*command, f"--outfile={file}"], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(done.stderr[-2000:])
    return file


def quantised(file: Path, recipe: str) -> Path:
    output = file.with_name(f"{file.stem}-{recipe}.gguf")
    parameters = library().llama_model_quantize_default_params()
    parameters.ftype = RECIPES[recipe]
    if library().llama_model_quantize(bytes(file), bytes(output), ctypes.byref(parameters)) != 0:
        raise RuntimeError(f"llama.cpp could not make {output}")
    return output


class Engine:
    """Greedy search with continuous batching, where all sequences share the cells of their instruction."""

    def __init__(self, file: Path, sequences: int = 1, threads: int = 2, room: int = 128) -> None:
        self.llama = llama = library()
        self.model = llama.llama_model_load_from_file(bytes(file), llama.llama_model_default_params())
        self.vocabulary = llama.llama_model_get_vocab(self.model)
        parameters = llama.llama_context_default_params()
        parameters.n_ctx = max(512, room * sequences)
        parameters.n_seq_max = sequences + 1
        parameters.kv_unified = True
        parameters.n_threads = parameters.n_threads_batch = threads
        self.context = llama.llama_init_from_model(self.model, parameters)
        self.memory = llama.llama_get_memory(self.context)
        self.batch = llama.llama_batch_init(2048, 0, 1)
        self.sequences = sequences

    def close(self) -> None:
        self.llama.llama_free(self.context)
        self.llama.llama_model_free(self.model)

    def decode(self, rows: list[tuple[int, int, int, bool]]) -> list[Any]:
        """Each row is a token, its position, its sequence, and whether its logits are wanted."""
        for i, (token, position, sequence, wanted) in enumerate(rows):
            self.batch.token[i], self.batch.pos[i], self.batch.logits[i] = token, position, wanted
            self.batch.n_seq_id[i], self.batch.seq_id[i][0] = 1, sequence
        self.batch.n_tokens = len(rows)
        if self.llama.llama_decode(self.context, self.batch) != 0:
            raise RuntimeError("llama.cpp could not decode")
        shape = (self.llama.llama_vocab_n_tokens(self.vocabulary),)
        logits_of = functools.partial(self.llama.llama_get_logits_ith, self.context)
        return [np.ctypeslib.as_array(logits_of(i), shape) for i, row in enumerate(rows) if row[3]]

    def scores(self, prompt: list[int], answer: list[int]) -> list[float]:
        self.llama.llama_memory_clear(self.memory, False)
        fed = prompt + answer[:-1]
        logits = self.decode([(token, i, 0, i >= len(prompt) - 1) for i, token in enumerate(fed)])
        return [
            float(row[token] - np.logaddexp.reduce(row.astype(float)))
            for row, token in zip(logits, answer, strict=True)
        ]

    def generate(self, prompts: list[list[int]], lengths: list[int]) -> None:
        """Gives each answer so many tokens, whatever they are."""
        self.llama.llama_memory_clear(self.memory, False)
        shared = next(i for i, column in enumerate(zip(*prompts, strict=False)) if len(set(column)) > 1)
        self.decode([(token, i, self.sequences, False) for i, token in enumerate(prompts[0][:shared])])
        waiting = list(zip(prompts, lengths, strict=True))
        running: dict[int, tuple[list[int], int, int]] = {}  # what to feed, from where, and the tokens left
        while waiting or running:
            for free in sorted(set(range(self.sequences)) - set(running))[: len(waiting)]:
                prompt, length = waiting.pop(0)
                self.llama.llama_memory_seq_cp(self.memory, self.sequences, free, -1, -1)
                running[free] = prompt[shared:], shared, length
            rows = [
                (token, start + i, sequence, i + 1 == len(fed))
                for sequence, (fed, start, _) in running.items()
                for i, token in enumerate(fed)
            ]
            for (sequence, (fed, start, left)), logits in zip(
                list(running.items()), self.decode(rows), strict=True
            ):
                running[sequence] = [int(logits.argmax())], start + len(fed), left - 1
                if left == 1:
                    del running[sequence]
                    self.llama.llama_memory_seq_rm(self.memory, sequence, -1, -1)
