"""Imports a large checkpoint of M2M-100 12B's layout, and times our server beside OpenNMT-py's."""

import argparse
import shutil
import statistics
import time
from pathlib import Path
from typing import Any

import torch
from sentencepiece import sentencepiece_model_pb2

from bench.parts import run_parts
from bench.twelve_billion import HEADS, VOCABULARY, WIDTH, shards
from peers.families import fairseq_pieces
from peers.serving import Client, serving
from peers.toolkits import opennmt_serving, saved_by
from peers.workspace import ROOT, SCRATCH, news, with_private_gigabytes

LAYERS = 2  # in each stack, where the published model has 24


def pipeline_weights() -> dict[str, Any]:
    def noise(*shape: int) -> Any:
        return torch.empty(shape, dtype=torch.float16).normal_(0, WIDTH**-0.5)

    def module(shapes: dict[str, tuple[int, ...]], before: str) -> dict[str, Any]:
        own = {name.removeprefix(before): shape for name, shape in shapes.items() if name.startswith(before)}
        return {name: noise(*shape).add_(name.endswith("norm.weight")) for name, shape in own.items()}

    ends, *layers = shards()
    table = {f"embed_tokens.{i}.weight": noise(VOCABULARY, WIDTH // 2) for i in range(2)}
    modules = []
    for stack, own in ("encoder", layers[:LAYERS]), ("decoder", layers[len(layers) // 2 :][:LAYERS]):
        modules += [table, *(module(shapes, f"model.{stack}.layers.{i}.") for i, shapes in enumerate(own))]
        modules.append(module(ends, f"model.{stack}.") | (table if stack == "decoder" else {}))
    return {
        f"model.partitions.{i // 2}.{i}.{name}": values
        for i, each in enumerate(modules)
        for name, values in each.items()
    }


def write_pipeline(folder: Path) -> Path:
    pieces = sentencepiece_model_pb2.ModelProto.FromString(Path(fairseq_pieces()).read_bytes())
    del pieces.pieces[128003:]
    (folder / "spm.128k.model").write_bytes(pieces.SerializeToString())
    entries = [
        *(each.piece for each in pieces.pieces[3:]),
        *(ROOT / "resources/tags/m2m.txt").read_text().split(),
    ]
    entries += [f"madeupword{i:04}" for i in range(VOCABULARY - 4 - len(entries))]
    (folder / "model_dict.128k.txt").write_text("".join(f"{each} 1\n" for each in entries))
    options = {
        f"{stack}_{key}": value
        for stack in ("encoder", "decoder")
        for key, value in [("attention_heads", HEADS), ("normalize_before", True)]
    }
    state = {"state": {0: {"exp_avg": torch.zeros(400_000_000)}}}
    file = folder / "12b_last_chk_4_gpus.pt"
    whole = {
        "args": argparse.Namespace(**options),
        "model": pipeline_weights(),
        "last_optimizer_state": state,
    }
    torch.save(whole, file, _use_new_zipfile_serialization=False)
    return file


def large_import() -> None:
    folder = SCRATCH / "pipeline"
    folder.mkdir(parents=True)
    try:
        file = write_pipeline(folder)
        start = time.perf_counter()
        private = with_private_gigabytes(folder / "home", "models", "import", file, "--name=large")[1]
        kept = (folder / "home/models/large" / file.name).stat().st_size
        print(
            f"Imported {file.stat().st_size / 1e9:.1f} GB in {time.perf_counter() - start:.0f} s"
            f" with {private:.2f} GB of private memory, and kept {kept / 1e9:.1f} GB"
        )
    finally:
        shutil.rmtree(folder)


def one_sentence() -> None:
    """A seeded Transformer-base never ends a sentence, so both servers give each 25 tokens."""
    model = Path(saved_by("opennmt3", "base")["model"])
    print("| Beam | OpenNMT-py, ms | Dragoman, ms | Ratio |\n|--:|--:|--:|--:|")
    for beam in 1, 5:
        options = {
            "beam_size": beam,
            "min_length": 25,
            "max_length": 25,
            "max_length_ratio": 0,
            "self_attn_type": "scaled-dot",
        }
        entry = {
            "model": model.name,
            "load": True,
            "opt": options,
            "tokenizer": {"type": "sentencepiece", "model": "learned"},
        }
        config = {"models_root": str(model.parent), "models": [entry]}
        with opennmt_serving("opennmt3", config) as other, serving(config, "--exact") as own:
            clients = Client(other), Client(own)
            waits: list[list[float]] = [[], []]
            for line in news("eng", 30):
                for client, own_waits in zip(clients, waits, strict=True):
                    start = time.perf_counter()
                    client.post("/translator/translate", [{"id": 0, "src": line}])
                    own_waits.append(1000 * (time.perf_counter() - start))
        theirs, ours = map(statistics.median, waits)
        print(f"| {beam} | {theirs:.0f} | {ours:.0f} | {theirs / ours:.1f}× |", flush=True)


if __name__ == "__main__":
    run_parts(__doc__, [large_import, one_sentence])
