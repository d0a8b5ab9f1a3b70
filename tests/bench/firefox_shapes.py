"""Times seeded models of Firefox's shapes beside Marian and fxtranslate, with a real shortlist."""

import gzip
import multiprocessing
import os
import re
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import sentencepiece

from peers import marian
from peers.workspace import SCRATCH, as_file, dragoman_records, news, shared

CORES = 2
ROUNDS = 3
SHAPES = {
    "tiny": "--dim-emb 256 --transformer-dim-ffn 1536",
    "base": "--dim-emb 512 --transformer-dim-ffn 2048",
}
COMMON = (
    "--enc-depth 6 --dec-depth 2 --transformer-heads 8 --transformer-ffn-activation relu "
    "--transformer-decoder-autoreg rnn --dec-cell ssru --tied-embeddings-all"
)
MODEL = "model.ende.intgemm.alphas.bin"
Run = tuple[int, float]  # target tokens and seconds


def build(shape: str) -> Path:
    """It writes only whole words and never ends, so a translation's words count its tokens."""
    folder = SCRATCH / f"firefox-{shape}"
    if (folder / MODEL).exists():
        return folder
    folder.mkdir(parents=True, exist_ok=True)
    for name, published in ("vocab.spm", "vocab.deen.spm.gz"), ("lex.bin", "lex.50.50.ende.s2t.bin.gz"):
        (folder / name).write_bytes(gzip.decompress(shared(f"model-files/firefox/{published}").read_bytes()))
    options = f"{SHAPES[shape]} {COMMON}".split()
    arrays = marian.new_model(folder, folder / "vocab.spm", news("eng", 4), news("deu", 4), options)
    pieces = sentencepiece.SentencePieceProcessor(str(folder / "vocab.spm"))
    words = [bool(re.fullmatch(r"▁\w+", pieces.id_to_piece(i))) for i in range(len(pieces))]
    arrays["decoder_ff_logit_out_b"] = np.where([words], 0, -100).astype(np.float32)
    np.savez(folder / "model.npz", **arrays)
    for kind in "intgemm8", "packed8avx2":
        marian.run("convert", "-f", folder / "model.npz", "-t", folder / f"{kind}.bin", "--gemm-type", kind)
    marian.write_bergamot(folder / MODEL, arrays, alpha=127 / 5)
    return folder


def with_marian(folder: Path, model: str, batch: int, lines: list[str]) -> Run:
    files = (
        "-m",
        folder / model,
        "-v",
        *[folder / "vocab.spm"] * 2,
        "--shortlist",
        folder / "lex.bin",
        "false",
    )
    options = f"--beam-size 1 --skip-cost --max-length-factor 1 --cpu-threads {CORES} --quiet-translation"
    batching = f"--mini-batch {batch} --maxi-batch 1000 --maxi-batch-sort src"
    done = marian.run("decode", *files, *options.split(), *batching.split(), text="\n".join(lines))
    return len(done.stdout.split()), float(re.findall(r"Total time: ([\d.]+)s", done.stderr)[0])


def fxtranslate_share(folder: Path, lines: list[str]) -> Run:
    import fxtranslate

    translator = fxtranslate.Translator(
        *((folder / name).read_bytes() for name in (MODEL, "vocab.spm", "vocab.spm", "lex.bin"))
    )
    translator.translate(lines[0])
    start = time.perf_counter()
    words = sum(len(translator.translate(line).split()) for line in lines)
    return words, time.perf_counter() - start


def with_fxtranslate(folder: Path, lines: list[str]) -> Run:
    """It uses one thread, so each core gets a process."""
    with multiprocessing.Pool(CORES) as pool:
        runs = pool.starmap(fxtranslate_share, [(folder, lines[i::CORES]) for i in range(CORES)])
    return sum(words for words, _ in runs), statistics.mean(seconds for _, seconds in runs)


def with_dragoman(folder: Path, lines: list[str], tokens: int) -> Run:
    options = "--raw", "--singles=0", f"--fixed-length={round(tokens / len(lines))}"
    # Seeded weights get no low-rank shortlist, so it is given the peers' lexical one.
    config = folder / "listed.yml"
    config.write_text(f"models: [{MODEL}]\nvocabs: [vocab.spm, vocab.spm]\nshortlist: [lex.bin, false]\n")
    figures = dragoman_records("bench", "-m", config, as_file("bench.txt", lines), *options)[0]
    return figures["target_tokens"], figures["seconds"]


def speed_of(run: Run) -> float:
    return run[0] / run[1]


def compare(label: str, folder: Path, lines: list[str], peer: Callable[[], Run]) -> None:
    """Each peer has its own length limit, and Dragoman is made to write as much."""
    rounds = [(theirs := peer(), with_dragoman(folder, lines, theirs[0])) for _ in range(ROUNDS)]
    their_speed, our_speed = (statistics.median(map(speed_of, runs)) for runs in zip(*rounds, strict=True))
    length = rounds[0][0][0] / len(lines)
    ratio = our_speed / their_speed
    print(
        f"| {label} | {length:.0f} | {our_speed:,.0f} | {their_speed:,.0f} | **{ratio:.2f}×** |", flush=True
    )


def main() -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    lines = news("eng")[::4]
    print("| Shape and peer | Tokens a sentence | Dragoman, tokens/s | Peer | Ratio |\n|---|--:|--:|--:|--:|")
    for shape in SHAPES:
        folder = build(shape)
        settings = [
            (model, batch) for model in ("model.npz", "intgemm8.bin", "packed8avx2.bin") for batch in (8, 32)
        ]
        model, batch = max(
            settings, key=lambda each: speed_of(with_marian(folder, each[0], each[1], lines[:200]))
        )
        compare(
            f"{shape}, Marian ({model}, batch {batch})",
            folder,
            lines,
            partial(with_marian, folder, model, batch, lines),
        )
        compare(f"{shape}, fxtranslate", folder, lines[:200], partial(with_fxtranslate, folder, lines[:200]))


if __name__ == "__main__":
    main()
