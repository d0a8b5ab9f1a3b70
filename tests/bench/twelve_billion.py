"""Prepares and times a seeded float16 model of M2M-100 12B's shape, and then deletes it."""

import json
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from sentencepiece import sentencepiece_model_pb2

from peers.families import fairseq_pieces, write_vocabulary
from peers.workspace import SCRATCH, as_file, news, with_private_gigabytes

WIDTH, FEED_FORWARD, LAYERS, HEADS, VOCABULARY = 4096, 16384, 24, 16, 128112
DISK_BYTES = 40e9
FOLDER = SCRATCH / "twelve-billion"
MODEL = FOLDER / "model"
Shapes = dict[str, tuple[int, ...]]


def shards() -> Iterator[Shapes]:
    norms = {
        f"model.{stack}.layer_norm.{kind}": (WIDTH,)
        for stack in ("encoder", "decoder")
        for kind in ("weight", "bias")
    }
    yield {"model.shared.weight": (VOCABULARY, WIDTH), **norms}
    for stack, attentions in ("encoder", ["self_attn"]), ("decoder", ["self_attn", "encoder_attn"]):
        parts: Shapes = {
            "fc1": (FEED_FORWARD, WIDTH),
            "fc2": (WIDTH, FEED_FORWARD),
            "final_layer_norm": (WIDTH,),
        }
        for attention in attentions:
            parts |= {f"{attention}.{each}_proj": (WIDTH, WIDTH) for each in ("q", "k", "v", "out")}
            parts[f"{attention}_layer_norm"] = (WIDTH,)
        for layer in range(LAYERS):
            yield {
                f"model.{stack}.layers.{layer}.{part}.{kind}": shape if kind == "weight" else shape[:1]
                for part, shape in parts.items()
                for kind in ("weight", "bias")
            }


def write_weights() -> None:
    """Each tensor is a stretch of one pool of noise, since drawing twelve billion numbers takes too long."""
    random = np.random.default_rng(7)
    block = (random.standard_normal(70_000_001, dtype=np.float32) / WIDTH**0.5).astype(np.float16)
    pool = np.tile(block, 8)
    index: dict[str, str] = {}
    for number, shapes in enumerate(shards(), 1):
        tensors = {}
        for name, shape in shapes.items():
            start = random.integers(30_000_000)
            values = pool[start : start + np.prod(shape)].reshape(shape)
            tensors[name] = values + np.float16(1) if name.endswith("layer_norm.weight") else values
        file = f"model-{number:05}-of-{2 * LAYERS + 1:05}.safetensors"
        save_file(tensors, MODEL / file)
        index |= dict.fromkeys(tensors, file)
    (MODEL / "model.safetensors.index.json").write_text(json.dumps({"weight_map": index}))


def write_description() -> None:
    pieces = sentencepiece_model_pb2.ModelProto.FromString(Path(fairseq_pieces()).read_bytes())
    del pieces.pieces[128003:]
    (MODEL / "sentencepiece.bpe.model").write_bytes(pieces.SerializeToString())
    write_vocabulary(
        MODEL / "vocab.json", ["<s>", "<pad>", "</s>", "<unk>", *(each.piece for each in pieces.pieces[3:])]
    )
    stack = {"layers": LAYERS, "attention_heads": HEADS, "ffn_dim": FEED_FORWARD}
    config = {
        "model_type": "m2m_100",
        "d_model": WIDTH,
        "vocab_size": VOCABULARY,
        "activation_function": "relu",
    }
    config |= {"scale_embedding": True, "decoder_start_token_id": 2, "eos_token_id": 2}
    config |= {f"{name}_{key}": value for name in ("encoder", "decoder") for key, value in stack.items()}
    (MODEL / "config.json").write_text(json.dumps(config))


def watched(*arguments: object) -> tuple[str, float]:
    return with_private_gigabytes(FOLDER / "home", *arguments, "--from=en", "--to=de", "--json")


def prepare() -> None:
    MODEL.mkdir(parents=True)
    if shutil.disk_usage(FOLDER).free < DISK_BYTES:
        raise SystemExit(f"this needs {DISK_BYTES / 1e9:.0f} GB of free disk")
    write_description()
    write_weights()
    start = time.perf_counter()
    output, private = watched("models", "show", MODEL)
    minutes = (time.perf_counter() - start) / 60
    print(f"Prepared in {minutes:.0f} minutes with {private:.2f} GB of private memory: {output}", flush=True)


def decode() -> None:
    """One sentence at a time, with the encoder counted, and with no pruning of the beam."""
    for beam in 1, 5:
        options = "--raw", "--exact", "--batch=1", "--singles=0", "--fixed-length=24", f"--beam={beam}"
        figures = json.loads(watched("bench", "-m", MODEL, as_file("bench.txt", news("eng", 3)), *options)[0])
        speed, gigabytes = figures["tokens_per_second"], figures["peak_memory_mb"] / 1000
        print(f"Beam {beam}: {speed:.2f} tokens/s in {gigabytes:.1f} GB", flush=True)


if __name__ == "__main__":
    try:
        prepare()
        decode()
    finally:
        shutil.rmtree(FOLDER)
