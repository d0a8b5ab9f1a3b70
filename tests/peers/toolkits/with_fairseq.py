"""Saves a seeded checkpoint with fairseq's own trainer, and has it answer."""

import dataclasses
import importlib
import sys
import types
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch
from sacremoses import MosesDetokenizer, MosesTokenizer

from peers.toolkits import subwords
from peers.toolkits.answers import Answering, corpus, fresh, reordered, seed, shifted, swapped
from peers.workspace import ROOT

SHAPE = (
    "--encoder-embed-dim 48 --decoder-embed-dim 48 --encoder-ffn-embed-dim 80 --decoder-ffn-embed-dim 96"
    " --encoder-attention-heads 4 --decoder-attention-heads 2 --encoder-layers 9 --decoder-layers 2"
    " --optimizer adam --lr 0.001 --max-tokens 100 --cpu"
)
MANY = (
    "--task translation_multi_simple_epoch --encoder-langtok src --decoder-langtok --share-all-embeddings"
    " --encoder-normalize-before --decoder-normalize-before"
)
M2M = f"{MANY} --lang-pairs th-id --fixed-dictionary {{0}}/model_dict.128k.txt"
CASES = {
    "wmt19": "--arch transformer -s en -t de --share-decoder-input-output-embed",
    "learned": "--arch transformer -s en -t de --encoder-learned-pos --decoder-learned-pos"
    " --layernorm-embedding --no-scale-embedding --activation-fn gelu",
    "m2m": f"--arch transformer {M2M}",
    "pipeline": f"--arch transformer {M2M}",
    "nllb": f"--arch transformer {MANY} --lang-pairs tha_Thai-ind_Latn --langs {{1}}"
    f" --fixed-dictionary {{0}}/dictionary.txt",
}


def import_fairseq() -> Any:
    """Python 3.11 takes its dataclasses for mutable defaults, and its compiled parts are for 3.8."""
    plain = dataclasses.dataclass

    def hashable(kind: Any = None, **options: Any) -> Any:
        if kind is None:
            return partial(hashable, **options)
        made = plain(kind, **options)
        if made.__module__.startswith(("fairseq", "hydra")):
            made.__hash__ = object.__hash__
        return made

    vars(dataclasses)["dataclass"] = hashable
    vars(torch.jit)["script"] = lambda function: function
    sys.modules["fairseq.data.data_utils_fast"] = types.ModuleType("data_utils_fast")
    for name in (
        "options",
        "trainer",
        "checkpoint_utils",
        "sequence_generator",
        "dataclass.utils",
        "model_parallel",
    ):
        importlib.import_module(f"fairseq.{name}")
    return sys.modules["fairseq"]


fairseq = import_fairseq()


def tags_of(family: str) -> list[str]:
    return (ROOT / f"resources/tags/{family}.txt").read_text().replace("sat_Beng", "sat_Olck").split()


def write_dictionary(file: Path, lines: list[str], more: list[str]) -> None:
    entries = [*subwords.counted(lines), *((piece, 0) for piece in more)]
    file.write_text("".join(f"{piece} {count}\n" for piece, count in entries))


def write_side_files(case: str, folder: Path) -> tuple[Callable[[str, str], str], Callable[[str], str]]:
    """Gives what splits a text of a language, and what joins one of the target."""
    if case in ("wmt19", "learned"):
        words = {
            each: partial(MosesTokenizer(each).tokenize, aggressive_dash_splits=True, return_str=True)
            for each in ("en", "de")
        }
        lines = {each: list(map(words[each], corpus(each))) for each in words}
        codes = subwords.fast_bpe(folder / "bpecodes", lines["en"] + lines["de"])
        for each in words:
            write_dictionary(folder / f"dict.{each}.txt", codes.apply(lines[each]), [])

        def join(text: str) -> str:
            return str(MosesDetokenizer("de").detokenize((text + " ").replace("@@ ", "").split()))

        return lambda text, language: codes.apply([words[language](text)])[0], join
    model = subwords.sentence_pieces(folder / "spm.128k.model", corpus("th", "id"), model_type="bpe")
    split = [" ".join(each) for each in model.encode(corpus("th", "id"), out_type=str)]
    if case == "nllb":
        write_dictionary(folder / "dictionary.txt", split, [])
    else:
        write_dictionary(folder / "model_dict.128k.txt", split, [*tags_of("m2m"), "madeupwordforbt"])
        write_dictionary(folder / "data_dict.128k.txt", split, [])
    return lambda text, language: " ".join(
        model.encode(text, out_type=str)
    ), lambda text: text.replace(" ", "").replace("▁", " ").strip()


def as_pipeline(arguments: Any, task: Any, plain: Any) -> Any:
    """With the plain model's weights, in more than ten partitions of the 12B files' kind."""
    module = importlib.import_module("fairseq.model_parallel.models.pipeline_parallel_transformer.model")
    kind = module.PipelineParallelTransformerModel
    arguments.num_embedding_chunks, arguments.pipeline_encoder_balance = 2, None
    arguments.pipeline_decoder_balance = None
    encoder, decoder = kind.build_model_base(arguments, task)
    for ours, theirs in (
        (encoder.encoder_layers, plain.encoder.layers),
        (decoder.decoder_layers, plain.decoder.layers),
    ):
        for layer, own in zip(ours, theirs, strict=True):
            assert not layer.load_state_dict(own.state_dict(), strict=False).missing_keys
    encoder.final_layer_norm.layer_norm.load_state_dict(plain.encoder.layer_norm.state_dict())
    decoder.decoder_output_layer.layer_norm.load_state_dict(plain.decoder.layer_norm.state_dict())
    for chunk, columns in zip(
        encoder.embedding_layer.embed_tokens, plain.encoder.embed_tokens.weight.chunk(2, 1), strict=True
    ):
        chunk.weight.data = columns.data.clone()
    return kind(encoder, decoder, [1] * 11 + [4], ["cpu"] * 12, 1, "never")


def save(case: str, place: str) -> None:
    folder = fresh(place)
    split, join = write_side_files(case, folder)
    flags = CASES[case].format(folder, ",".join(tags_of("nllb")))
    arguments = fairseq.options.parse_args_and_arch(
        fairseq.options.get_training_parser(), f"{folder} {SHAPE} {flags}".split()
    )
    config = fairseq.dataclass.utils.convert_namespace_to_omegaconf(arguments)
    task = fairseq.tasks.setup_task(config.task)
    model = task.build_model(config.model)
    dictionary = task.target_dictionary
    seed(model, [0, 1, 3])
    saved = as_pipeline(config.model, task, model) if case == "pipeline" else model
    trainer = fairseq.trainer.Trainer(config, task, saved, task.build_criterion(config.criterion))
    for values in saved.parameters():
        values.grad = torch.zeros_like(values)
    trainer.optimizer.step()
    trainer.consolidate_optimizer()
    file = folder / ("12b_last_chk_4_gpus.pt" if case == "pipeline" else "checkpoint_best.pt")
    if case in ("wmt19", "pipeline"):
        vars(torch)["save"] = partial(torch.save, _use_new_zipfile_serialization=False)
    trainer.save_checkpoint(str(file), {"train_iterator": {"epoch": 1}})
    languages = ("en", "de") if case in ("wmt19", "learned") else ("th", "id")
    names = {"nllb": ("tha_Thai", "ind_Latn"), "wmt19": (), "learned": ()}.get(case, languages)
    tags = [dictionary.index(f"__{each}__") for each in names]
    splitters = (partial(split, language=each) for each in languages)  # type: ignore[call-arg]
    answering_of(model.eval(), saved.eval(), task, splitters, join, tags).save(folder, file, *languages)


def answering_of(
    model: Any, saved: Any, task: Any, splits: Any, join: Callable[[str], str], tags: list[int]
) -> Answering:
    first, second = splits
    dictionary = task.target_dictionary

    def source_ids(text: str) -> list[int]:
        return [*tags[:1], *task.source_dictionary.encode_line(first(text), str.split, False).tolist()]

    def log_probabilities(source: list[int], target: list[int]) -> list[float]:
        fed = torch.tensor([[dictionary.eos(), *tags[1:], *target[:-1]]])
        inputs = torch.tensor([source]), torch.tensor([len(source)]), fed
        if saved is model:
            logits = model(*inputs)[0]
        else:
            logits = torch.nn.Sequential(*(each for part in saved.model.partitions for each in part))(inputs)
        return list(logits[0, len(tags[1:]) :].log_softmax(-1)[range(len(target)), target].tolist())

    def greedy(text: str, limit: int) -> str:
        generator = fairseq.sequence_generator.SequenceGenerator(
            [model], dictionary, 1, 0, limit + len(tags[1:]), min_len=0
        )
        ids = torch.tensor([source_ids(text)])
        lead = torch.tensor([tags[1:]]) if tags else None
        found = generator.generate(
            [model],
            {"net_input": {"src_tokens": ids, "src_lengths": ids.new([ids.numel()])}},
            prefix_tokens=lead,
        )
        controls = [i for i, each in enumerate(dictionary.symbols) if each.startswith(("__", "madeup"))]
        return join(dictionary.string(found[0][0]["tokens"], extra_symbols_to_ignore=controls))

    encoder = model.encoder if saved is model else saved.model.partitions[0][0]
    positions = encoder.embed_positions
    table = positions.weights if hasattr(positions, "weights") else positions.weight
    mistakes: dict[str, Any] = {"offset": partial(shifted, table), "rule": partial(reordered, table)}
    mistakes["order"] = partial(
        swapped, model.encoder.layers if saved is model else saved.model.partitions, 1
    )
    for attention in (*model.modules(), *saved.modules()):
        # So that its softmax can be watched.
        attention.onnx_trace = type(attention).__name__ == "MultiheadAttention"
    return Answering(
        source_ids,
        lambda text: dictionary.encode_line(second(text), str.split, False).tolist(),
        log_probabilities,
        greedy,
        1 + len(tags[:1]),
        mistakes,
    )


if __name__ == "__main__":
    save(*sys.argv[2:])
