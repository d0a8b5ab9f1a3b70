"""Saves a seeded .nemo file with NeMo's own code, restores it, and has it answer."""

import gzip
import importlib
import sys
import types
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

import pytorch_lightning  # noqa: F401
import torch
import transformers
from omegaconf import OmegaConf
from sacremoses import MosesPunctNormalizer, MosesTokenizer

from peers.toolkits import installed, subwords
from peers.toolkits.answers import Answering, corpus, fresh, reordered, seed, shifted, swapped

UNUSED = "onnx numba sklearn sklearn.metrics attr pandas jieba opencc pangu webdataset braceexpand"
UNUSED_COLLECTIONS = (
    "common.data common.callbacks common.callbacks.callbacks nlp.data nlp.parts nlp.parts.nlp_overrides"
    " nlp.parts.utils_funcs nlp.modules.common.megatron nlp.modules.common.huggingface"
    " nlp.modules.common.transformer.text_generation"
)
CASES: dict[str, dict[str, Any]] = {
    "bilingual": {"from": "en", "to": "de", "stack": {"mask_future": False}},
    "into-many": {
        "from": "en",
        "to": ["de", "es", "fr"],
        "stack": {
            "mask_future": False,
            "pre_ln": True,
            "pre_ln_final_layer_norm": True,
            "hidden_act": "gelu",
        },
        "tokenizer": {"library": "sentencepiece", "sentencepiece_legacy": True},
    },
    # With a causal encoder, which is the default, and compressed as by NeMo 1.0.
    "from-many": {
        "from": ["de", "fr"],
        "to": "en",
        "stack": {"learn_positional_encodings": True, "pre_ln": True},
        "tokenizer": {"library": "sentencepiece"},
    },
}


class Absent:
    """Makes a mock of each module that translating does not need, and of all inside it."""

    names = (*UNUSED.split(), *(f"nemo.collections.{each}" for each in UNUSED_COLLECTIONS.split()))

    def find_spec(self, name: str, *_: object) -> Any:
        is_absent = any(name == each or name.startswith(each + ".") for each in self.names)
        return importlib.machinery.ModuleSpec(name, self, is_package=True) if is_absent else None  # type: ignore[arg-type]

    def create_module(self, spec: Any) -> Any:
        return MagicMock(__path__=[], __spec__=spec)

    def exec_module(self, _module: Any) -> None:
        pass


def model_class() -> Any:
    _ = transformers.AutoTokenizer, transformers.PreTrainedModel
    sys.meta_path.insert(0, Absent())
    vars(importlib.import_module("huggingface_hub"))["ModelFilter"] = None
    importlib.import_module("nemo.collections")
    # Their own __init__ files import all of NeMo.
    for name in ("nlp", "nlp.models", "nlp.models.machine_translation", "nlp.modules", "nlp.modules.common"):
        package = sys.modules[f"nemo.collections.{name}"] = types.ModuleType(f"nemo.collections.{name}")
        package.__path__ = [str(installed("nemo") / "nemo/collections" / name.replace(".", "/"))]
    common = "nemo.collections.nlp.modules.common"
    for package_name in (common, common.rpartition(".")[0]):
        vars(sys.modules[package_name])["BertModule"] = importlib.import_module(
            f"{common}.bert_module"
        ).BertModule
    vars(sys.modules[common])["TokenClassifier"] = importlib.import_module(
        f"{common}.token_classifier"
    ).TokenClassifier
    return importlib.import_module(
        "nemo.collections.nlp.models.machine_translation.mt_enc_dec_model"
    ).MTEncDecModel


def config_of(case: dict[str, Any], pieces: Path) -> Any:
    stack = {"hidden_size": 48, "inner_size": 80, "num_attention_heads": 4, **case["stack"]}
    tokenizer = {"library": "yttm", "tokenizer_model": str(pieces), **case.get("tokenizer", {})}
    head = {"activation": "relu", "log_softmax": True, "dropout": 0.0, "use_transformer_init": True}
    return OmegaConf.create(
        {
            "src_language": case["from"],
            "tgt_language": case["to"],
            "multilingual": isinstance(case["from"], list) or isinstance(case["to"], list),
            "encoder": stack | {"num_layers": 3},
            "decoder": stack | {"num_layers": 2},
            "encoder_tokenizer": tokenizer,
            "decoder_tokenizer": tokenizer,
            "head": head,
        }
        | {"beam_size": 1, "len_pen": 0.0, "max_generation_delta": 5, "label_smoothing": 0.1}
    )


def save(name: str, place: str) -> None:
    case, folder, kind = CASES[name], fresh(place), model_class()
    source, target = ([each] if isinstance(each, str) else each for each in (case["from"], case["to"]))
    source, target = source[-1], target[-1]
    lines = [
        MosesTokenizer(each).tokenize(line, escape=False, return_str=True)
        for each in (source, target)
        for line in map(MosesPunctNormalizer(each).normalize, corpus(each))
    ]
    pieces = folder / "tokenizer.1500.BPE.model"
    if "tokenizer" in case:
        subwords.sentence_pieces(
            pieces, lines, pad_id=-1 if "sentencepiece_legacy" in case["tokenizer"] else 3
        )
    else:
        subwords.you_token_to_me(pieces, lines)
    built = kind(config_of(case, pieces))
    tokenizer = built.decoder_tokenizer
    seed(built, [tokenizer.pad_id, tokenizer.bos_id, tokenizer.unk_id, *filter(None, built.multilingual_ids)])
    built._save_restore_connector = importlib.import_module(
        "nemo.core.connectors.save_restore_connector"
    ).SaveRestoreConnector()
    file = folder / "model.nemo"
    built.save_to(str(file))
    pieces.unlink()
    if name == "from-many":
        file.write_bytes(gzip.compress(file.read_bytes()))
    model = kind.restore_from(str(file), save_restore_connector=built._save_restore_connector).eval()
    answering_of(model, source, target).save(folder, file, source, target)


def answering_of(model: Any, source: str, target: str) -> Answering:
    processors = model.setup_pre_and_post_processing_utils(source, target, "yttm", "yttm")
    tag = [model.multilingual_lang_to_id[target]] if model.multilingual and model.multilingual_ids else []

    def ids_of(text: str, is_target: bool) -> list[int]:
        tokenizers = model.encoder_tokenizer, model.decoder_tokenizer
        ids = model.prepare_inference_batch(
            [text], [] if is_target else tag, is_target, *processors, *tokenizers
        )
        return list(ids[0][0].tolist()[1 if is_target else 0 :])

    def log_probabilities(source_ids: list[int], target_ids: list[int]) -> list[float]:
        given, fed = (
            torch.tensor([source_ids]),
            torch.tensor([[model.decoder_tokenizer.bos_id, *target_ids[:-1]]]),
        )
        scores = model(given, torch.ones_like(given).float(), fed, torch.ones_like(fed).float())
        return list(scores[0, range(len(target_ids)), target_ids].tolist())

    def greedy(text: str, limit: int) -> str:
        model.beam_search.max_delta_len = limit - len(ids_of(text, False))
        return str(model.translate([text], source, target)[0])

    positions = model.encoder.embedding.position_embedding
    table = positions.pos_enc if hasattr(positions, "pos_enc") else positions.weight
    mistakes: dict[str, Any] = {"offset": partial(shifted, table), "rule": partial(reordered, table)}
    mistakes["order"] = partial(swapped, model.encoder.encoder.layers)
    sides = partial(ids_of, is_target=False), partial(ids_of, is_target=True)
    return Answering(*sides, log_probabilities, greedy, 2 + len(tag), mistakes)


if __name__ == "__main__":
    save(*sys.argv[2:])
