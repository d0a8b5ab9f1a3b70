"""Checkpoints that NeMo, OpenNMT-py and fairseq saved, against what each toolkit makes of them."""

from pathlib import Path

import numpy as np
import pytest

from peers.toolkits import saved_by
from peers.workspace import SCRATCH, dragoman, scored, tokens_of

TOLERANCE = 1e-3
CASES = {
    "nemo": ["bilingual", "into-many", "from-many"],
    "opennmt2": ["sentencepiece", "moses"],
    "opennmt3": ["sentencepiece", "moses", "joiners"],
    "fairseq": ["wmt19", "learned", "m2m", "pipeline", "nllb"],
}


@pytest.mark.parametrize(
    ("toolkit", "case"), [(toolkit, case) for toolkit in CASES for case in CASES[toolkit]]
)
def test_where_it_lies_and_imported(toolkit, case):
    theirs = saved_by(toolkit, case)
    source, target = theirs["languages"]
    languages = f"--from={source}", f"--to={target}"
    name = f"{toolkit}-{case}"
    if (SCRATCH / "home/models" / name).exists():
        dragoman("models", "remove", name)
    dragoman(
        "models", "import", theirs["model"], "--name", name, *(languages if "opennmt" in toolkit else ())
    )
    assert theirs["peak"] > 2

    for model in Path(theirs["model"]), SCRATCH / "home/models" / name:
        found = tokens_of(model, source, target, given=[{"text": each} for each in theirs["sources"]])
        assert [each["ids"] for each in found] == [ids for ids, _ in theirs["ids"]]
        ours = scored(model, theirs["sources"], theirs["targets"], *languages)
        assert [[token["id"] for token in each] for each in ours] == [ids for _, ids in theirs["ids"]]
        scores = [np.array([token["score"] for token in each]) for each in ours]
        error = max(abs(own - expected).max() for own, expected in zip(scores, theirs["scores"], strict=True))
        mistakes = {kind: abs(scores[1] - each).max() for kind, each in theirs["mistaken"].items()}
        assert error < TOLERANCE
        assert len(mistakes) == 3 and min(mistakes.values()) > 10 * TOLERANCE, mistakes
        options = "--raw", "--precision=float32", "--search=greedy", *languages
        assert dragoman("translate", "-m", model, *options, lines=theirs["sources"][:4]) == theirs["greedy"]
    print(f"{name}: largest error {error:.1e}; with a mistake at least {min(mistakes.values()):.2f}")
