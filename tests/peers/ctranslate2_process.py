"""Runs CTranslate2 in a process of its own, so that its start-up time and memory are its own."""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple


class Settings(NamedTuple):
    model: str
    prompt: str = ""
    workers: int = 2
    threads: int = 1
    batch: int = 32  # 0: one sentence at a time
    beam: int = 1
    fixed_length: int = 0
    source_tag: str = ""
    target_tag: str = ""
    device: str = "cpu"
    compute_type: str = "default"


def run(settings: Settings, lines: list[str]) -> dict[str, Any]:
    request = json.dumps([settings._asdict(), lines])
    figures: dict[str, Any] = json.loads(
        subprocess.check_output([sys.executable, __file__], input=request, text=True)
    )
    return figures


def serve(settings: Settings, lines: list[str]) -> dict[str, Any]:
    # Its converters import these if they can, and translating needs neither.
    sys.modules.update(dict.fromkeys(["torch", "transformers", "huggingface_hub"]))  # type: ignore[arg-type]
    import ctranslate2
    import sentencepiece

    pieces = sentencepiece.SentencePieceProcessor(f"{settings.model}/source.spm")
    translator = ctranslate2.Translator(
        settings.model,
        device=settings.device,
        compute_type=settings.compute_type,
        inter_threads=settings.workers,
        intra_threads=settings.threads,
    )

    before, lead = settings.source_tag.split(), settings.target_tag.split()

    def translate(texts: list[str]) -> list[list[str]]:
        results = translator.translate_batch(
            [[*before, *pieces.encode(settings.prompt + text, out_type=str), "</s>"] for text in texts],
            [lead] * len(texts) if lead else None,
            max_batch_size=settings.batch,
            beam_size=settings.beam,
            min_decoding_length=settings.fixed_length and settings.fixed_length + len(lead),
            max_decoding_length=(settings.fixed_length or 256) + len(lead),
            return_end_token=True,
        )
        return [result.hypotheses[0][len(lead) :] for result in results]

    if len(lines) > 1:
        # To warm up. A GPU's first batch also allocates its memory.
        translate(lines if settings.device == "cuda" and settings.batch else lines[:1])
    outputs: list[list[str]] = []
    seconds = []
    for group in [lines] if settings.batch else [[line] for line in lines]:
        start = time.perf_counter()
        outputs += translate(group)
        seconds.append(time.perf_counter() - start)
    status = Path("/proc/self/status").read_text().split()
    return {
        "pieces": outputs,
        "translations": [pieces.decode(output) for output in outputs],
        "tokens_per_second": sum(map(len, outputs)) / sum(seconds),
        "single_median_ms": 1000 * statistics.median(seconds),
        "peak_memory_mb": int(status[status.index("VmHWM:") + 1]) * 1024 / 1e6,
    }


if __name__ == "__main__":
    given, text = json.load(sys.stdin)
    json.dump(serve(Settings(**given), text), sys.stdout)
