"""Whole translations by t5-small, against Transformers, CTranslate2 and sacreBLEU."""

import pytest
import sacrebleu

from peers import ctranslate2_process, models
from peers.ctranslate2_process import Settings
from peers.workspace import T5_PROMPT, as_file, dragoman, dragoman_records, news, published


@pytest.fixture(scope="module")
def folder():
    return published("google-t5/t5-small")


def exact_tokens(folder, field, *options):
    arguments = "translate", "-m", folder, "--raw", "--exact", "--precision=float32", *options
    return [
        [token[field] for token in each["tokens"]]
        for each in dragoman_records(*arguments, lines=news("eng", 200))
    ]


def count_equal(ours, theirs):
    return sum(a == b for a, b in zip(ours, theirs, strict=True))


def test_greedy_equals_transformers(folder):
    theirs = models.generate(*models.load(folder), [T5_PROMPT + line for line in news("eng", 200)])
    same = count_equal(exact_tokens(folder, "id"), theirs)
    print(f"greedy: {same} of 200 equal")
    assert same >= 198


def test_beam_equals_ctranslate2(folder):
    settings = Settings(str(models.for_ctranslate2(folder, "t5-small-float32")), T5_PROMPT, beam=4)
    theirs = ctranslate2_process.run(settings, news("eng", 200))["pieces"]
    same = count_equal(exact_tokens(folder, "piece", "--beam=4"), theirs)
    print(f"beam 4: {same} of 200 equal")
    assert same >= 190


@pytest.mark.parametrize("beam", [1, 4])
def test_int8_is_as_good_as_ctranslate2(folder, beam):
    settings = Settings(str(models.for_ctranslate2(folder, "t5-small")), T5_PROMPT, beam=beam)
    outputs = {
        "CTranslate2": ctranslate2_process.run(settings, news("eng"))["translations"],
        "default": dragoman("translate", "-m", folder, "--raw", "--beam", beam, lines=news("eng")),
        "exact": dragoman("translate", "-m", folder, "--raw", "--exact", "--beam", beam, lines=news("eng")),
    }
    chrf = {name: sacrebleu.corpus_chrf(lines, [news("deu")]).score for name, lines in outputs.items()}
    print(f"beam {beam}: chrF {chrf}")
    assert min(chrf["default"], chrf["exact"]) > chrf["CTranslate2"] - 0.3
    assert chrf["default"] > chrf["exact"] - 0.05


def test_batch_and_threads_change_no_byte(folder):
    def translated(*options):
        return dragoman("translate", "-m", folder, "--raw", "--json", *options, lines=news("eng"))

    usual = translated()
    assert translated("--batch=1", "--threads=2") == usual
    assert translated("--batch=7", "--threads=1") == usual
    assert translated("--batch=500", "--threads=16") == usual


def test_chrf_equals_sacrebleu(folder):
    sources, references = news("eng", 200), news("deu", 200)
    files = as_file("sources.txt", sources), "--reference", as_file("targets.txt", references)
    ours = dragoman_records("bench", "-m", folder, "--raw", "--singles=0", *files)[0]["chrf"]
    translations = dragoman("translate", "-m", folder, "--raw", lines=sources)
    assert ours == pytest.approx(sacrebleu.corpus_chrf(translations, [references]).score)
