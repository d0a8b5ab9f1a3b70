"""Subword models that their own tools learn from NTREX."""

import io
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import sentencepiece

from peers.toolkits import installed

sys.path.append(str(installed("common")))

MERGES = 1500
# The options of OpenNMT's tokenizer in its own recipes.
MARKUP = {"mode": "aggressive"} | dict.fromkeys(
    ["joiner_annotate", "case_markup", "soft_case_regions", "preserve_segmented_tokens"], True
)


def sentence_pieces(path: Path, lines: list[str], **options: Any) -> Any:
    with path.open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(lines), model_writer=file, vocab_size=MERGES, minloglevel=2, **options
        )
    return sentencepiece.SentencePieceProcessor(str(path))


def subword_nmt(path: Path, lines: list[str]) -> Any:
    from subword_nmt import apply_bpe, learn_bpe

    codes = io.StringIO()
    learn_bpe.learn_bpe(io.StringIO("\n".join(lines)), codes, MERGES)
    path.write_text(codes.getvalue())
    return apply_bpe.BPE(codes)


def fast_bpe(path: Path, lines: list[str]) -> Any:
    """Its Python package can only apply codes, which have a count and no header."""
    import fastBPE

    subword_nmt(path, lines)
    path.write_text("".join(f"{rule} 7\n" for rule in path.read_text().split("\n")[1:-1]))
    return fastBPE.fastBPE(str(path))


def you_token_to_me(path: Path, lines: list[str]) -> Any:
    import youtokentome

    corpus = path.with_suffix(".corpus")
    corpus.write_text("\n".join(lines))
    model = youtokentome.BPE.train(str(corpus), str(path), MERGES, coverage=0.9999, n_threads=1)
    corpus.unlink()
    return model


def counted(lines: Iterable[str]) -> list[tuple[str, int]]:
    """The pieces of lines that are split, the commonest first."""
    return Counter(piece for line in lines for piece in line.split(" ") if piece).most_common()
