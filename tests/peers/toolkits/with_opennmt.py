"""Saves a seeded checkpoint with OpenNMT-py 2 or 3 and has it answer, or runs its REST server."""

import importlib
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import MagicMock

import pyonmttok
import torch
from sacremoses import MosesDetokenizer, MosesTokenizer

from peers.toolkits import subwords
from peers.toolkits.answers import Answering, corpus, fresh, reordered, seed, shifted, swapped

sys.modules.update(spacy=MagicMock(), fasttext=MagicMock())
vars(torch.jit)["script"] = lambda function: function
onmt: Any = importlib.import_module("onmt")
for module in ("model_builder", "models.model_saver", "opts", "utils.parse", "inputters.inputter"):
    importlib.import_module(f"onmt.{module}")

IS_OLD = onmt.__version__.startswith("2")
SPECIALS = ["<unk>", "<blank>", "<s>", "</s>"]
SMALL = "-word_vec_size 48 -{0} 48 -transformer_ff 80 -heads 4 -enc_layers 3 -dec_layers 2"
BASE = "-word_vec_size 512 -{0} 512 -transformer_ff 2048 -heads 8 -layers 6 -position_encoding"
CASES = {
    "sentencepiece": f"{SMALL} -position_encoding",
    "moses": f"{SMALL} -position_encoding -share_decoder_embeddings -pos_ffn_activation_fn gelu",
    "joiners": f"{SMALL} -max_relative_positions 6 -layer_norm rms -pos_ffn_activation_fn silu"
    " -save_format safetensors -add_qkvbias",
    "base": BASE,
}


class Pieces(NamedTuple):
    split: Callable[[str, str], list[str]]  # a text, and its language
    join: Callable[[list[str]], str]
    settings: dict[str, Any]  # of training
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()


def pieces_for(case: str, folder: Path) -> Pieces:
    lines = corpus("en", "de")
    if case == "moses":
        words = {each: partial(MosesTokenizer(each).tokenize, return_str=True) for each in ("en", "de")}
        codes = subwords.subword_nmt(
            folder / "bpe.codes", [words[each](line) for each in words for line in corpus(each)]
        )

        def join(pieces: list[str]) -> str:
            return str(MosesDetokenizer("de").detokenize(" ".join([*pieces, ""]).replace("@@ ", "").split()))

        return Pieces(lambda text, language: codes.process_line(words[language](text)).split(), join, {})
    file = folder / "learned"
    settings: dict[str, Any] = {f"{side}_subword_model": f"/training/{file.name}" for side in ("src", "tgt")}
    if case != "joiners":
        model = subwords.sentence_pieces(file, lines)
        return Pieces(
            lambda text, _: model.encode(text, out_type=str),
            model.decode,
            settings | {"transforms": ["sentencepiece"]},
        )
    learner = pyonmttok.BPELearner(pyonmttok.Tokenizer(**subwords.MARKUP), subwords.MERGES)
    for line in lines:
        learner.ingest(line)
    tokenizer = learner.learn(str(file))
    settings |= {
        f"{side}_{key}": value
        for side in ("src", "tgt")
        for key, value in [("subword_type", "bpe"), ("onmttok_kwargs", repr(subwords.MARKUP))]
    }
    steps = ["onmt_tokenize", "prefix", "suffix"]
    settings["data"] = {"news": {"transforms": steps, "src_prefix": "<formal>", "src_suffix": "</s>"}}
    return Pieces(lambda text, _: tokenizer(text), tokenizer.detokenize, settings, ("<formal>",), ("</s>",))


def options_of(case: str, settings: dict[str, Any]) -> Any:
    parser = onmt.utils.parse.ArgumentParser()
    onmt.opts.train_opts(parser)
    flags = CASES[case].format("rnn_size" if IS_OLD else "hidden_size")
    usual = "-encoder_type transformer -decoder_type transformer -self_attn_type scaled-dot"
    usual += " -data x -src_vocab x -optim adam"
    options = parser.parse_args(f"{usual} {flags}".split())
    parser.update_model_opts(options)
    vars(options).update(settings)
    return options


def built(options: Any, counts: dict[str, Counter[str]]) -> tuple[Any, Any]:
    """The model, and the vocabularies as that version has them."""
    if IS_OLD:
        fields = onmt.inputters.inputter.get_fields("text", {}, 0)
        for side, own in counts.items():
            onmt.inputters.inputter._build_field_vocab(fields[side].base_field, own)
        return onmt.model_builder.build_base_model(options, fields, False), fields
    lists = {side: list(dict.fromkeys([*SPECIALS, *own])) for side, own in counts.items()}
    vocabularies = onmt.inputters.inputter.dict_to_vocabs(lists | {"data_task": "seq2seq"})
    return onmt.model_builder.build_base_model(options, vocabularies), vocabularies


def save(case: str, place: str) -> None:
    folder = fresh(place)
    pieces = pieces_for(case, folder)
    options = options_of(case, pieces.settings)
    counts = {
        side: Counter(
            dict(subwords.counted(" ".join(pieces.split(line, language)) for line in corpus(language)))
        )
        for side, language in (("src", "en"), ("tgt", "de"))
    }
    counts["src"].update(pieces.before)
    if case == "base":
        for own in counts.values():
            own.update(f"▁filler{i}" for i in range(32_000 - len(SPECIALS) - len(own)))
    model, vocabularies = built(options, counts)
    seed(model, [0, 1, 2])
    optimizer = onmt.utils.optimizers.Optimizer.from_opt(model, options)
    more = () if IS_OLD else (-1, options.save_format)
    onmt.models.model_saver.ModelSaver(
        str(folder / "model"), model, options, vocabularies, optimizer, *more
    ).save(7)
    file = folder / "model_step_7.pt"
    # Its loader looks only for numbered shards.
    for weights in folder.glob("*.safetensors"):
        weights.rename(weights.with_suffix(".00.safetensors"))
    if case == "base":
        (folder / "answers.json").write_text(f'{{"model": "{file}"}}')
    else:
        answering_of(file, pieces).save(folder, file, "en", "de")


def answering_of(file: Path, pieces: Pieces) -> Answering:
    """With the model as its server loads it."""
    settings = {"models": [str(file)], "beam_size": 1} | (
        {} if IS_OLD else {"max_length_ratio": 0, "self_attn_type": "scaled-dot"}
    )
    served = importlib.import_module("onmt.translate.translation_server").ServerModel(settings, 0, load=True)
    translator = served.translator
    model = translator.model

    def ids_of(side: str, tokens: list[str]) -> list[int]:
        vocabulary = translator.fields[side].base_field.vocab if IS_OLD else translator.vocabs[side]
        return [vocabulary[each] for each in tokens]

    def source_pieces(text: str) -> list[str]:
        return [*pieces.before, *pieces.split(text, "en"), *pieces.after]

    def log_probabilities(source_ids: list[int], target_ids: list[int]) -> list[float]:
        shape = (-1, 1, 1) if IS_OLD else (1, -1, 1)
        given, fed = (
            torch.tensor(each).view(shape) for each in (source_ids, [*ids_of("tgt", ["<s>"]), *target_ids])
        )
        states = model(given, fed, torch.tensor([len(source_ids)]))[0].reshape(len(target_ids), -1)
        return list(model.generator(states).log_softmax(-1)[range(len(target_ids)), target_ids].tolist())

    def greedy(text: str, limit: int) -> str:
        translator.max_length = limit
        return pieces.join(served.run([{"src": " ".join(source_pieces(text))}])[0][0].split(" "))

    mistakes: dict[str, Any] = {"order": partial(swapped, model.encoder.transformer)}
    if hasattr(model.encoder.embeddings.make_embedding, "pe"):
        table = model.encoder.embeddings.make_embedding.pe.pe
    else:
        table = model.encoder.transformer[0].self_attn.relative_positions_embeddings.weight
    mistakes |= {"offset": partial(shifted, table), "rule": partial(reordered, table)}
    return Answering(
        lambda text: ids_of("src", source_pieces(text)),
        lambda text: ids_of("tgt", [*pieces.split(text, "de"), "</s>"]),
        log_probabilities,
        greedy,
        len(pieces.before + pieces.after),
        mistakes,
    )


def serve(config: str, port: str) -> None:
    importlib.import_module("onmt.bin.server").start(
        config, url_root="/translator", host="127.0.0.1", port=int(port)
    )


if __name__ == "__main__":
    (save if sys.argv[1] == "save" else serve)(*sys.argv[2:])
