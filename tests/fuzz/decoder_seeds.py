"""Tiny GGUF files from llama.cpp's writer, and tokenizer.json files from Hugging Face's."""

import importlib
import sys
import tempfile
from pathlib import Path

import numpy as np
import tokenizers
from tokenizers import normalizers, pre_tokenizers, processors

from peers.llama_cpp import vendored

READERS = ["gguf", "tokenizer"]
CONTROLS = ["<s>", "<|im_start|>", "<|im_end|>"]
BYTE_LEVEL = [*CONTROLS, *sorted(pre_tokenizers.ByteLevel.alphabet()), "th", "the"]
FALLING_BACK = [*CONTROLS, *(f"<0x{byte:02X}>" for byte in range(256)), "▁", "t", "h", "e", "th", "the"]
MERGES = [("t", "h"), ("th", "e")]


def gguf_file(architecture: str, pieces: list[str], kind: str) -> bytes:
    sys.path.append(str(vendored() / "gguf-py"))
    gguf = importlib.import_module("gguf")
    with tempfile.NamedTemporaryFile() as file:
        writer = gguf.GGUFWriter(file.name, architecture)
        sizes = {"embedding_length": 32, "block_count": 1, "feed_forward_length": 256, "context_length": 600}
        for key, value in (sizes | {"attention.head_count": 2}).items():
            writer.add_uint32(f"{architecture}.{key}", value)
        writer.add_layer_norm_rms_eps(1e-5)
        writer.add_tokenizer_model("gpt2" if pieces is BYTE_LEVEL else "llama")
        writer.add_tokenizer_pre("qwen2")
        writer.add_token_list(pieces)
        writer.add_token_types([3 if piece in CONTROLS else 1 for piece in pieces])
        writer.add_token_scores([0.0] * len(pieces))
        writer.add_token_merges([" ".join(pair) for pair in MERGES])
        writer.add_bos_token_id(0)
        writer.add_chat_template("<|im_start|>")
        matrices = {f"blk.0.attn_{part}": (32, 32, "Q5_1") for part in ("q", "k", "v", "output")}
        matrices |= {"blk.0.ffn_gate": (256, 32, "Q4_0"), "blk.0.ffn_up": (256, 32, "Q4_1")}
        matrices |= {"blk.0.ffn_down": (32, 256, kind), "token_embd": (len(pieces), 32, "Q4_0")}
        for name, (rows, columns, own) in matrices.items():
            weights, size = gguf.GGML_QUANT_SIZES[stored := gguf.GGMLQuantizationType[own]]
            writer.add_tensor(
                f"{name}.weight", np.ones((rows, columns // weights * size), "uint8"), raw_dtype=stored
            )
        more = ["blk.0.post_attention_norm", "blk.0.post_ffw_norm"] if architecture == "gemma2" else []
        for name in "output_norm", "blk.0.attn_norm", "blk.0.ffn_norm", *more:
            writer.add_tensor(f"{name}.weight", np.ones(32, "float32"))
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        return Path(file.name).read_bytes()


def tokenizer_json(pieces: list[str]) -> bytes:
    tokenizer = tokenizers.Tokenizer(
        tokenizers.models.BPE({piece: i for i, piece in enumerate(pieces)}, MERGES)
    )
    tokenizer.add_special_tokens(CONTROLS)
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 0)])
    tokenizer.normalizer = normalizers.NFC()
    words = pre_tokenizers.Split(tokenizers.Regex(r" ?\p{L}+|\s+(?!\S)"), "isolated")
    last = pre_tokenizers.ByteLevel(False) if pieces is BYTE_LEVEL else pre_tokenizers.Metaspace()
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.Digits(), words, last])
    return str(tokenizer.to_str()).encode()


def seeds(reader: str) -> list[bytes]:
    if reader == "tokenizer":
        return [tokenizer_json(BYTE_LEVEL), tokenizer_json(FALLING_BACK)]
    return [gguf_file("llama", BYTE_LEVEL, "Q4_K"), gguf_file("gemma2", FALLING_BACK, "Q6_K")]
