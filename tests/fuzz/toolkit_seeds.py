"""Tiny checkpoints of fairseq, OpenNMT-py and NeMo, their subword files, and OpenNMT's conf.json."""

import argparse
import io
import json
import sys
import tarfile
from pathlib import Path
from typing import Any

import torch

from peers.toolkits import installed

READERS = ["subwords", "checkpoint", "nemo", "conf"]
WIDTH = 4
PIECES = ["a", "b", "a@@", ",", "__en__", "__de__"]
SIDE_FILES = {"dict.txt": "".join(f"{each} 1\n" for each in PIECES), "bpe.codes": "#version: 0.2\na b</w>\n"}
YTTM = "3 3\n9601 4\n97 5\n98 6\n5 6 7\n4 5 8\n4 7 9\n1 0 2 3\n"
# All tensors share these, so that the files are mostly pickle.
MATRIX, VECTOR, TABLE = torch.ones(WIDTH, WIDTH), torch.ones(WIDTH), torch.ones(len(PIECES) + 4, WIDTH)


def modules(before: str, names: str) -> dict[str, Any]:
    weights = {f"{before}{name}.weight": VECTOR if "norm" in name else MATRIX for name in names.split()}
    return weights | {f"{before}{name}.bias": VECTOR for name in names.split()}


def layer(before: str, attentions: str, projections: str, others: str) -> dict[str, Any]:
    inside = " ".join(f"{module}.{part}" for module in attentions.split() for part in projections.split())
    return modules(before, f"{inside} {others}")


def saved(value: Any, is_zip: bool = False) -> bytes:
    file = io.BytesIO()
    torch.save(value, file, _use_new_zipfile_serialization=is_zip)
    return file.getvalue()


def fairseq() -> list[bytes]:
    sys.path.append(str(installed("fairseq")))
    from omegaconf import OmegaConf

    def weights(encoder: str, decoder: str) -> dict[str, Any]:
        projections, others = "q_proj k_proj v_proj out_proj", "self_attn_layer_norm final_layer_norm fc1 fc2"
        first = layer(encoder, "self_attn", projections, others)
        return first | layer(
            decoder, "self_attn encoder_attn", projections, f"{others} encoder_attn_layer_norm"
        )

    plain = weights("encoder.layers.0.", "decoder.layers.0.") | {
        f"{each}coder.embed_tokens.weight": TABLE for each in ("en", "de")
    }
    pipeline = weights("model.partitions.0.1.", "model.partitions.1.1.")
    pipeline |= {
        f"model.partitions.{i}.0.embed_tokens.{j}.weight": TABLE[:, :2] for i in range(3) for j in range(2)
    }
    heads = {"encoder_attention_heads": 2, "decoder_attention_heads": 2, "arch": "transformer"}
    task = {"lang_pairs": "en-de", "langs": ["en", "de"], "encoder_langtok": "src", "decoder_langtok": True}
    return [
        saved({"args": argparse.Namespace(**heads, source_lang="en", target_lang="de"), "model": plain}),
        saved({"cfg": OmegaConf.create({"model": heads, "task": task}), "model": pipeline}),
    ]


def opennmt() -> bytes:
    projections = "linear_query linear_keys linear_values final_linear"
    feed = "feed_forward.layer_norm feed_forward.w_1 feed_forward.w_2"
    weights = layer("encoder.transformer.0.", "self_attn", projections, f"{feed} layer_norm")
    weights |= layer(
        "decoder.transformer_layers.0.",
        "self_attn context_attn",
        projections,
        f"{feed} layer_norm_1 layer_norm_2",
    )
    for stack in "encoder", "decoder":
        weights |= modules(f"{stack}.", "layer_norm") | {
            f"{stack}.embeddings.make_embedding.emb_luts.0.weight": TABLE
        }
    corpus = {"transforms": ["prefix", "onmt_tokenize"], "src_prefix": "a"}
    options = argparse.Namespace(
        encoder_type="transformer", decoder_type="transformer", heads=2, data={"news": corpus}
    )
    options.src_onmttok_kwargs = "{'mode': 'aggressive', 'joiner_annotate': True}"
    pieces = ["<unk>", "<blank>", "<s>", "</s>", *PIECES]
    generator = {"weight": TABLE, "bias": TABLE[:, 0]}
    return saved(
        {"opt": options, "model": weights, "generator": generator, "vocab": {"src": pieces, "tgt": pieces}}
    )


def nemo(is_zip: bool, mode: Any) -> bytes:
    projections = "query_net key_net value_net out_projection"
    weights = {"log_softmax.mlp.layer0.weight": TABLE, "log_softmax.mlp.layer0.bias": TABLE[:, 0]}
    for stack, attentions, feed in (
        ("encoder", "first_sub_layer", "second"),
        ("decoder", "first_sub_layer second_sub_layer", "third"),
    ):
        norms = " ".join(f"layer_norm_{i + 1}" for i in range(len(attentions.split()) + 1))
        weights |= layer(
            f"{stack}._{stack}.layers.0.",
            attentions,
            projections,
            f"{norms} {feed}_sub_layer.dense_in {feed}_sub_layer.dense_out",
        )
        weights |= modules(f"{stack}._embedding.", "layer_norm")
        weights |= {
            f"{stack}._embedding.{name}": TABLE
            for name in ("token_embedding.weight", "position_embedding.pos_enc")
        }
    shape = {
        "hidden_size": WIDTH,
        "inner_size": WIDTH,
        "num_layers": 1,
        "num_attention_heads": 2,
        "max_sequence_length": 8,
    }
    config = {
        "target": "MTEncDecModel",
        "src_language": ["de", "fr"],
        "tgt_language": "en",
        "encoder": shape,
        "decoder": shape,
    }
    config |= {f"{side}_tokenizer": {"tokenizer_model": "nemo:pieces"} for side in ("encoder", "decoder")}
    entries = {
        "model_config.yaml": json.dumps(config).encode(),
        "model_weights.ckpt": saved(weights, is_zip),
        "pieces": YTTM.encode(),
    }
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode=mode) as tar:
        for name, data in entries.items():
            entry = tarfile.TarInfo(f"./{name}")
            entry.size = len(data)
            tar.addfile(entry, io.BytesIO(data))
    return file.getvalue()


def seeds(reader: str) -> list[bytes]:
    if reader == "checkpoint":
        return [*fairseq(), opennmt()]
    if reader == "nemo":
        return [nemo(True, "w"), nemo(False, "w"), nemo(False, "w:gz")]
    if reader == "subwords":
        text = "It &apos;s “1,5” @-@ l'eau... (A.B.) ｟x y｠ WiFi ￭a b￭ ▁c ｟mrk_case_modifier_C｠"
        return [each.encode() for each in (*SIDE_FILES.values(), YTTM, text)]
    parameters = {"joiner_annotate": True, "bpe_model_path": "bpe.codes", "segment_alphabet": ["Han"]}
    entry = {"id": 1, "model": "model.pt", "timeout": 1.5, "on_timeout": "unload", "load": True}
    entry |= {
        "opt": {"beam_size": "5", "n_best": 2, "alpha": 1, "beta": 0, "gpu": 0, "length_penalty": "avg"}
    }
    entry |= {
        "tokenizer": {"type": "pyonmttok", "mode": "space", "params": parameters},
        "ct2_translate_batch_args": {"beam_size": 5},
    }
    return [json.dumps({"models_root": ".", "models": [entry, {"models": ["model.pt"], "opt": {}}]}).encode()]


def write_side_files(folder: Path) -> None:
    for name, text in SIDE_FILES.items():
        (folder / name).write_text(text)
    (folder / "model.pt").write_bytes(opennmt())
