"""Int8 and the low-rank shortlist on trained post-norm weights, which no translator at hand has."""

import json
import os
import statistics
import subprocess

import ctranslate2
import torch

from peers import models
from peers.workspace import BINARIES, SCRATCH, as_file, news, published


def error_of_ctranslate2(folder, tokenizer, cases):
    converted = SCRATCH / "ctranslate2-bart"
    if not (converted / "model.bin").exists():
        ctranslate2.converters.TransformersConverter(str(folder)).convert(
            str(converted), quantization="int8", force=True
        )
    sides = [[tokenizer.convert_ids_to_tokens(case[side]) for case in cases] for side in ("source", "target")]
    results = ctranslate2.Translator(str(converted)).score_batch(*sides, max_batch_size=8)
    pairs = (
        zip(case["scores"], result.log_probs, strict=False)
        for case, result in zip(cases, results, strict=True)
    )
    return statistics.mean(abs(expected - actual) for pair in pairs for expected, actual in pair)


@torch.no_grad()
def test_bart():
    folder = published("facebook/bart-large-cnn")
    model, tokenizer = models.load(folder)
    lines = news("eng")
    cases = []
    for first in range(0, 1960, 49):
        source = tokenizer(" ".join(lines[first : first + 3]), return_tensors="pt").input_ids
        settings = {"num_beams": 1, "min_length": 0, "max_length": 40, "forced_eos_token_id": None}
        target = model.generate(source, **settings, early_stopping=False, length_penalty=1.0)[
            :, 1:
        ].contiguous()
        scores = model(source, labels=target).logits.log_softmax(-1).gather(2, target[..., None])
        cases.append(
            {"source": source[0].tolist(), "target": target[0].tolist(), "scores": scores.flatten().tolist()}
        )
    pieces = list(range(tokenizer.unk_token_id + 1, tokenizer.mask_token_id))
    described = {"folder": str(folder), "prompt": [tokenizer.bos_token_id], "pieces": pieces, "cases": cases}
    described["peer_error"] = error_of_ctranslate2(folder, tokenizer, cases)
    print(f"CTranslate2 int8: mean error {described['peer_error']:.4f}")
    variables = os.environ | {"DRAGOMAN_TEST_BART_CASES": str(as_file("bart.json", [json.dumps(described)]))}
    command = [BINARIES / "engine_tests", "--gtest_filter=TrainedPostNorm.*"]
    done = subprocess.run(command, env=variables, stdout=subprocess.PIPE, text=True, check=False)
    print(done.stdout)
    assert "[  PASSED  ] 1 test" in done.stdout
