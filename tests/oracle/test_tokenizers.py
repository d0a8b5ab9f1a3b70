"""Moses and each kind of BPE against its own tools, on all of NTREX, both ways."""

import json
from functools import cache

import pyonmttok
import pytest
import torch
import transformers
from sacremoses import MosesDetokenizer, MosesPunctNormalizer, MosesTokenizer

from peers import opennmt
from peers.models import randomize
from peers.toolkits import subwords
from peers.toolkits.answers import CORPORA
from peers.workspace import dragoman, news, scored, tokens_of

LANGUAGES = ["en", "de", "fr", "es", "ru"]
MIN_SHARE = 0.99


def expect_agreement(name, model, language, pieces, joined, *hints):
    lines = news(CORPORA[language])
    found = tokens_of(model, language, language, *hints, given=[{"text": each} for each in lines])
    back = tokens_of(model, language, language, *hints, given=[{"pieces": each} for each in pieces])
    for way, ours, theirs in (
        ("split", [each["pieces"] for each in found], pieces),
        ("joined", [each["text"] for each in back], joined),
    ):
        wrong = [pair for pair in zip(ours, theirs, strict=True) if pair[0] != pair[1]]
        print(f"{name}, {language}, {way}: {1 - len(wrong) / len(lines):.2%}")
        assert len(wrong) <= (1 - MIN_SHARE) * len(lines), wrong[:3]


@cache
def words_of(language, normalizer, dashes, escape):
    is_full = normalizer == "full"
    normalize = MosesPunctNormalizer(
        language, pre_replace_unicode_punct=is_full, post_remove_control_chars=is_full
    ).normalize
    tokenize = MosesTokenizer(language).tokenize
    return [
        tokenize(normalize(line) if normalizer else line, dashes, True, escape)
        for line in news(CORPORA[language])
    ]


def joined_by_moses(language, lines):
    detokenize = MosesDetokenizer(language).detokenize
    return [detokenize(line.replace("@@ ", "").split()) for line in lines]


def write_ctranslate2(folder, lines):
    opennmt.save(
        opennmt.seeded_spec([piece for piece, _ in subwords.counted(lines)], layers=1, width=8), folder
    )


def write_fsmt(folder, languages, lines):
    """Its tokenizer's files, and its configuration."""
    pieces = [
        piece.removesuffix("@@") if piece.endswith("@@") else piece + "</w>"
        for piece, _ in subwords.counted(lines)
    ]
    ids = {piece: i for i, piece in enumerate(["<s>", "<pad>", "</s>", "<unk>", *pieces])}
    for side in "src", "tgt":
        (folder / f"vocab-{side}.json").write_text(json.dumps(ids))
    shape = {
        f"{stack}_{key}": value
        for stack in ("encoder", "decoder")
        for key, value in [("layers", 2), ("attention_heads", 4), ("ffn_dim", 80)]
    }
    config = transformers.FSMTConfig(languages, len(ids), len(ids), d_model=48, **shape)
    config.save_pretrained(folder)
    return config


@pytest.mark.parametrize("language", LANGUAGES)
def test_argos_with_subword_nmt(language, tmp_path):
    words = words_of(language, "plain", False, True)
    lines = list(map(subwords.subword_nmt(tmp_path / "bpe.model", words[:700]).process_line, words))
    write_ctranslate2(tmp_path / "model", lines)
    (tmp_path / "metadata.json").write_text(json.dumps({"from_code": language, "to_code": language}))
    expect_agreement(
        "subword-nmt", tmp_path, language, [line.split() for line in lines], joined_by_moses(language, lines)
    )


@pytest.mark.parametrize("language", LANGUAGES)
def test_fsmt_with_fast_bpe(language, tmp_path):
    words = words_of(language, "full", True, True)
    lines = subwords.fast_bpe(tmp_path / "merges.txt", words[:700]).apply(words)
    write_fsmt(tmp_path, [language, language], lines)
    expect_agreement(
        "fastBPE", tmp_path, language, [line.split() for line in lines], joined_by_moses(language, lines)
    )


@pytest.mark.parametrize("language", LANGUAGES)
def test_nemo_with_you_token_to_me(language, tmp_path):
    words = words_of(language, "plain", False, False)
    model = subwords.you_token_to_me(tmp_path / "pieces", words)
    stack = {"hidden_size": 8, "inner_size": 8, "num_layers": 1, "num_attention_heads": 1}
    config = {"src_language": language, "tgt_language": language, "encoder": stack, "decoder": stack}
    config |= {f"{side}_tokenizer": {"tokenizer_model": "nemo:pieces"} for side in ("encoder", "decoder")}
    (tmp_path / "model_config.yaml").write_text(json.dumps(config))
    ids = model.encode(words)
    pieces = [[model.id_to_subword(each).replace("<UNK>", "<unk>") for each in line] for line in ids]
    joined = joined_by_moses(language, [line.replace("<UNK>", "⁇") for line in model.decode(ids)])
    expect_agreement("YouTokenToMe", tmp_path, language, pieces, joined)


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize(
    ("learner", "options"),
    [
        ("bpe", "conservative joiner_annotate"),
        ("bpe", "aggressive joiner_annotate segment_numbers segment_alphabet_change"),
        ("bpe", "aggressive joiner_annotate case_markup preserve_segmented_tokens"),
        ("bpe", "aggressive joiner_annotate case_markup soft_case_regions preserve_segmented_tokens"),
        ("bpe", "space joiner_annotate joiner_new"),
        ("bpe", "aggressive spacer_annotate segment_case"),
        ("sp", "aggressive joiner_annotate"),
        ("sp", "conservative spacer_annotate"),
        ("sp", "none joiner_annotate"),
    ],
)
def test_opennmts_tokenizer(learner, options, language, tmp_path):
    mode, *flags = options.split()
    settings = {"mode": mode} | dict.fromkeys(flags, True)
    plain = pyonmttok.Tokenizer(**settings)
    learning = (
        pyonmttok.BPELearner(plain, 1500)
        if learner == "bpe"
        else pyonmttok.SentencePieceLearner(plain, vocab_size=1500, minloglevel=2)
    )
    for line in news(CORPORA[language])[:700]:
        learning.ingest(line)
    tokenizer = learning.learn(str(tmp_path / "learned"))
    pieces = list(map(tokenizer, news(CORPORA[language])))
    write_ctranslate2(tmp_path / "model", map(" ".join, pieces))
    joined = list(map(tokenizer.detokenize, pieces))
    expect_agreement(
        f"{learner} {options}",
        tmp_path / "model",
        language,
        pieces,
        joined,
        tmp_path / "learned",
        json.dumps(settings),
    )


@torch.no_grad()
def test_fsmt_against_transformers(tmp_path):
    words = words_of("en", "full", True, True)[:700] + words_of("de", "full", True, True)[:700]
    lines = subwords.fast_bpe(tmp_path / "merges.txt", words).apply(words)
    model = transformers.FSMTForConditionalGeneration(write_fsmt(tmp_path, ["en", "de"], lines)).eval()
    randomize(model)
    model.save_pretrained(tmp_path)
    model = transformers.FSMTForConditionalGeneration.from_pretrained(tmp_path).eval()
    files = [str(tmp_path / name) for name in ("vocab-src.json", "vocab-tgt.json", "merges.txt")]
    english, german = (transformers.FSMTTokenizer(pair, *files) for pair in (["en", "de"], ["de", "en"]))
    sources, targets = news("eng", 12), news("deu", 12)
    for ours, source, target in zip(scored(tmp_path, sources, targets), sources, targets, strict=True):
        ids = german(target).input_ids
        assert [token["id"] for token in ours] == ids
        logits = model(
            **english(source, return_tensors="pt"),
            decoder_input_ids=torch.tensor([[2, *ids[:-1]]]),
            use_cache=False,
        ).logits
        expected = logits[0].log_softmax(-1)[range(len(ids)), ids]
        assert [token["score"] for token in ours] == pytest.approx(expected.tolist(), abs=1e-3)
    inputs = english(sources[0], return_tensors="pt")
    limit = 3 * (inputs.input_ids.numel() - 1) + 24
    found = model.generate(
        **inputs, num_beams=1, max_new_tokens=limit, forced_eos_token_id=None, early_stopping=False
    )
    greedy = dragoman(
        "translate", "-m", tmp_path, "--raw", "--precision=float32", "--search=greedy", lines=sources[:1]
    )
    assert greedy == [english.decode(found[0], skip_special_tokens=True)]
