"""The same conf.json and requests, for OpenNMT-py's own server and for ours."""

from pathlib import Path

import pytest

from peers.serving import Client, serving
from peers.toolkits import opennmt_serving, saved_by
from peers.toolkits.subwords import MARKUP
from peers.workspace import news


def config_for(toolkit):
    model = Path(saved_by(toolkit, "sentencepiece")["model"])
    usual = {"max_length": 20} | (
        {"max_length_ratio": 0, "self_attn_type": "scaled-dot"} if toolkit == "opennmt3" else {}
    )
    pieces = {"type": "sentencepiece", "model": f"{model.parent.name}/learned"}
    first = {"model": f"{model.parent.name}/{model.name}", "tokenizer": pieces}
    models = [
        first
        | {
            "id": 100,
            "load": True,
            "timeout": 600,
            "on_timeout": "unload",
            "opt": usual | {"beam_size": 1, "gpu": -1},
        },
        first | {"opt": usual | {"beam_size": 4, "n_best": 2, "batch_size": 8, "verbose": True}},
    ]
    other = Path(saved_by(toolkit, "moses")["model"])
    models.append({"id": 2, "model": f"{other.parent.name}/{other.name}", "opt": usual | {"beam_size": "1"}})
    if toolkit == "opennmt3":
        third = Path(saved_by(toolkit, "joiners")["model"])
        options = {key: value for key, value in MARKUP.items() if key != "mode"} | {
            "bpe_model_path": f"{third.parent.name}/learned"
        }
        tokenizer = {"type": "pyonmttok", "mode": "aggressive", "params": options}
        models.append(
            {
                "id": 3,
                "models": [f"{third.parent.name}/{third.name}"],
                "tokenizer": tokenizer,
                "opt": usual | {"beam_size": 1},
            }
        )
    return {"models_root": str(model.parents[1]), "models": models}


def rounded(answer):
    return [
        [item | {"pred_score": pytest.approx(item["pred_score"], abs=2e-3)} for item in rank]
        for rank in answer
    ]


@pytest.mark.parametrize("toolkit", ["opennmt2", "opennmt3"])
def test_same_shapes_and_text(toolkit):
    config = config_for(toolkit)
    lines = [*news("eng", 20), "", "  It rains. \n"]
    with opennmt_serving(toolkit, config) as other, serving(config, "--precision=float32") as own:
        theirs, ours = Client(other), Client(own)
        assert ours.get("/translator/health") == theirs.get("/translator/health")
        # Ours holds one copy of weights that two ids share.
        listed = theirs.get("/translator/models")
        listed[1]["loaded"] = True
        assert ours.get("/translator/models") == listed
        for entry in listed:
            items = [{"id": entry["model_id"], "src": line} for line in lines]
            expected, found = (each.post("/translator/translate", items) for each in (theirs, ours))
            equal = sum(
                a["tgt"] == b["tgt"]
                for ranks in zip(found, expected, strict=True)
                for a, b in zip(*ranks, strict=True)
            )
            print(f"{toolkit}, model {entry['model_id']}: {equal / len(lines) / len(found):.0%}")
            assert found == rounded(expected)
        for route in "to_cpu/100", "unload_model/100", "unload_model/9":
            assert ours.get(f"/translator/{route}") == theirs.get(f"/translator/{route}")
        item = [{"id": 100, "src": "And again."}]
        assert ours.post("/translator/translate", item) == rounded(theirs.post("/translator/translate", item))
