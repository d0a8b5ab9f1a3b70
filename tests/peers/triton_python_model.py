"""The peer: CTranslate2 as a model of Triton's Python backend, which loads this file as model.py."""

import json
from typing import Any

import ctranslate2
import numpy
import sentencepiece
import triton_python_backend_utils as triton


class TritonPythonModel:
    def initialize(self, arguments: dict[str, str]) -> None:
        own = {
            key: each["string_value"]
            for key, each in json.loads(arguments["model_config"])["parameters"].items()
        }
        self.prompt = own["prompt"]
        self.pieces = sentencepiece.SentencePieceProcessor(own["model"] + "/source.spm")
        self.translator = ctranslate2.Translator(own["model"], intra_threads=int(own["threads"]))

    def execute(self, requests: list[Any]) -> list[Any]:
        texts = [
            triton.get_input_tensor_by_name(each, "text_input").as_numpy()[0, 0].decode() for each in requests
        ]
        sources = [[*self.pieces.encode(self.prompt + text, out_type=str), "</s>"] for text in texts]
        results = self.translator.translate_batch(sources, beam_size=1)
        answers = (
            numpy.array([[self.pieces.decode(each.hypotheses[0]).encode()]], dtype=object) for each in results
        )
        return [triton.InferenceResponse([triton.Tensor("text_output", each)]) for each in answers]
