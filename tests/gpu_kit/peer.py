"""What the kit does with other engines, each time in a process of its own. It prints one line of JSON."""

import json
import shutil
import statistics
import sys
import time
from pathlib import Path
from typing import Any

# Float16 alone moves a token's log-probability by about a hundredth.
MAX_SCORE_ERROR = 0.1
SHAPES = {
    "full": {"layers": 6, "heads": 8, "width": 512, "feed_forward": 2048},
    "small": {"layers": 1, "heads": 2, "width": 16, "feed_forward": 32},
}


def seed(folder: str, data: str, size: str) -> dict[str, Any]:
    """Writes a CTranslate2 model with OPUS-MT's tokenizer and seeded weights."""
    # Its specs import this if they can, which takes seconds.
    sys.modules["torch"] = None  # type: ignore[assignment]
    import numpy
    from ctranslate2.specs import Activation, TransformerSpec

    shape = SHAPES[size]
    width = shape["width"]
    ids = json.loads((Path(data) / "vocab.json").read_text(encoding="utf-8"))
    pieces = sorted(set(ids) - {"<pad>"}, key=ids.__getitem__)
    generator = numpy.random.default_rng(7)

    def noise(*sizes: int, spread: float = 0.1) -> Any:
        return spread * generator.standard_normal(sizes, dtype=numpy.float32)

    def fill(linear: Any, outputs: int, inputs: int, gain: float = 1) -> None:
        linear.weight, linear.bias = noise(outputs, inputs, spread=gain / inputs**0.5), noise(outputs)

    spec = TransformerSpec.from_config(
        shape["layers"], shape["heads"], pre_norm=False, activation=Activation.SWISH
    )
    table = noise(len(pieces), width, spread=width**-0.5)
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = spec.decoder.projection.weight = (
        table
    )
    spec.decoder.projection.bias = noise(len(pieces))
    spec.decoder.start_from_zero_embedding = True
    for layer in (*spec.encoder.layer, *spec.decoder.layer):
        attentions = [(layer.self_attention, (3,))]
        if layer in spec.decoder.layer:
            attentions.append((layer.attention, (1, 2)))  # type: ignore[arg-type]
        for attention, multiples in attentions:
            for linear, multiple in zip(attention.linear, multiples, strict=False):
                fill(linear, multiple * width, width)
            fill(attention.linear[-1], width, width, 0.4)
        fill(layer.ffn.linear_0, shape["feed_forward"], width)
        fill(layer.ffn.linear_1, width, shape["feed_forward"], 0.4)
        for part in (layer.ffn, *(attention for attention, _ in attentions)):
            part.layer_norm.gamma, part.layer_norm.beta = 1 + noise(width), noise(width)
    spec.register_source_vocabulary(pieces)
    spec.register_target_vocabulary(pieces)
    spec.config.decoder_start_token = "</s>"
    spec.validate()
    spec.optimize()
    Path(folder).mkdir()
    spec.save(folder)
    for name in ("source.spm", "target.spm"):
        shutil.copyfile(Path(data) / name, Path(folder) / name)
    (Path(folder) / "shape.txt").write_text(json.dumps(shape | {"vocabulary": len(pieces)}))
    return {}


def check(folder: str, device: str) -> dict[str, Any]:
    """Whether CTranslate2 scores on the device as it does on the CPU."""
    import ctranslate2
    import sentencepiece

    pieces = sentencepiece.SentencePieceProcessor(f"{folder}/source.spm")
    sources = [
        [*pieces.encode(text, out_type=str), "</s>"] for text in ("It rains.", "Where is the old house?")
    ]
    tried = ctranslate2.Translator(folder, device, compute_type="float16" if device == "cuda" else "float32")
    for beam in (1, 4):
        found = tried.translate_batch(sources, beam_size=beam, min_decoding_length=8, max_decoding_length=8)
    targets = [each.hypotheses[0] for each in found]
    ours, expected = (
        [value for each in translator.score_batch(sources, targets) for value in each.log_probs]
        for translator in (tried, ctranslate2.Translator(folder, compute_type="float32"))
    )
    error = statistics.fmean(abs(a - b) for a, b in zip(ours, expected, strict=True))
    return {
        "version": ctranslate2.__version__,
        "score_error": repr(error),
        "passed": error <= MAX_SCORE_ERROR,
    }


def with_transformers(folder: str, device: str) -> dict[str, Any]:
    """Times a model of the seeded one's shape, with weights of its own."""
    import sentencepiece
    import torch
    import transformers

    given = json.load(sys.stdin)
    shape = json.loads((Path(folder) / "shape.txt").read_text())
    pad = shape["vocabulary"]
    sizes = {"layers": shape["layers"], "attention_heads": shape["heads"], "ffn_dim": shape["feed_forward"]}
    config = transformers.MarianConfig(
        vocab_size=pad + 1,
        d_model=shape["width"],
        pad_token_id=pad,
        decoder_start_token_id=pad,
        activation_function="swish",
        **{f"{stack}_{key}": value for stack in ("encoder", "decoder") for key, value in sizes.items()},
    )
    model = transformers.MarianMTModel(config).eval()
    model.to(device, torch.float16 if device == "cuda" else torch.float32)
    pieces = sentencepiece.SentencePieceProcessor(f"{folder}/source.spm")

    def seconds_for(lines: list[str]) -> float:
        start = time.perf_counter()
        rows = [torch.tensor([*ids, 0]) for ids in pieces.encode(lines)]
        ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=pad).to(device)
        lengths = {"min_new_tokens": given["length"], "max_new_tokens": given["length"]}
        model.generate(
            ids, attention_mask=ids != pad, num_beams=given["beam"], do_sample=False, **lengths
        ).tolist()
        return time.perf_counter() - start

    lines, size = sorted(given["lines"], key=len), given["batch"]
    batches = [lines[first : first + size] for first in range(0, len(lines), size)]
    seconds_for(batches[-1])
    seconds = list(map(seconds_for, batches))
    figures: dict[str, Any] = {"version": transformers.__version__, "batch": size}
    if size == 1:
        return figures | {"single_median_ms": 1000 * statistics.median(seconds)}
    return figures | {"tokens_per_second": len(lines) * given["length"] / sum(seconds)}


if __name__ == "__main__":
    commands: dict[str, Any] = {"seed": seed, "check": check, "transformers": with_transformers}
    print(json.dumps(commands[sys.argv[1]](*sys.argv[2:])))
