"""What the toolkits' modules share: seeded weights, and the file of a toolkit's answers."""

import json
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from peers.workspace import news

CORPORA = {"en": "eng", "de": "deu", "fr": "fra", "es": "spa", "ru": "rus", "th": "tha", "id": "ind"}
SENTENCES = 12


def corpus(*languages: str) -> list[str]:
    return [line for language in languages for line in news(CORPORA[language])[:700]]


def fresh(folder: str) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    Path(folder).mkdir(parents=True)
    return Path(folder)


@torch.no_grad()  # type: ignore[untyped-decorator]
def seed(model: Any, controls: list[int]) -> None:
    """With peaked attention, and with `controls` never the likeliest."""
    torch.manual_seed(7)
    for name, values in model.named_parameters():
        if values.dim() == 1:
            values.normal_(1 if name.endswith("weight") else 0, 0.1)
        else:
            gain = (
                2 if re.search("[qk]_proj|query|key", name) else 0.4 if re.search("out_proj|fc2", name) else 1
            )
            values.normal_(0, gain / values.shape[-1] ** 0.5)
        if len(values) > 500:
            values[controls] = -20 if values.dim() == 1 else 0
    model.eval()


@contextmanager
def shifted(table: Any, dimension: int = 0) -> Iterator[None]:
    """A table of positions that starts one place off."""
    table.data = table.data.roll(-1, dimension)
    yield
    table.data = table.data.roll(1, dimension)


@contextmanager
def reordered(table: Any) -> Iterator[None]:
    """Sines and cosines in turn where they were in halves, or the other way round."""
    own = table.data
    table.data = own.unflatten(-1, (2, -1)).transpose(-1, -2).flatten(-2)
    yield
    table.data = own


@contextmanager
def swapped(layers: Any, first: int = 0) -> Iterator[None]:
    pair = layers[first], layers[first + 1]
    layers[first + 1], layers[first] = pair
    yield
    layers[first], layers[first + 1] = pair


@dataclass
class Answering:
    """A toolkit's own steps. The ids are those of a model's whole input, and of what it writes."""

    source_ids: Callable[[str], list[int]]
    target_ids: Callable[[str], list[int]]
    log_probabilities: Callable[[list[int], list[int]], list[float]]
    # From a text, and the most tokens that it may get.
    greedy: Callable[[str, int], str]
    prompt_tokens: int
    mistakes: dict[str, Callable[[], AbstractContextManager[None]]]

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def save(self, folder: Path, model: Path, source: str, target: str) -> None:
        sources, targets = (news(CORPORA[each], SENTENCES) for each in (source, target))
        pairs = [(self.source_ids(a), self.target_ids(b)) for a, b in zip(sources, targets, strict=True)]
        peaks: list[float] = []
        with watching_softmax(peaks):
            scores = [self.log_probabilities(*pair) for pair in pairs]
        mistaken = {}
        for name, mistake in self.mistakes.items():
            with mistake():
                mistaken[name] = self.log_probabilities(*pairs[1])
        # Dragoman's own limit on the length, which a seeded model reaches.
        limits = [3 * (len(ids) - self.prompt_tokens) + 24 for ids, _ in pairs]
        answers = {"model": str(model), "languages": [source, target], "sources": sources, "targets": targets}
        results = {"ids": pairs, "scores": scores, "mistaken": mistaken, "peak": min(peaks)}
        greedy = list(map(self.greedy, sources[:4], limits))
        (folder / "answers.json").write_text(json.dumps(answers | results | {"greedy": greedy}))


@contextmanager
def watching_softmax(peaks: list[float]) -> Iterator[None]:
    """Notes how many times its even share the strongest key of each attention gets, on average."""

    class Watch(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
        def __torch_function__(
            self, function: Any, _types: Any, arguments: Any = (), named: Any = None
        ) -> Any:
            result = function(*arguments, **(named or {}))
            name = getattr(function, "__name__", "")
            weights = result if name == "softmax" else None
            if name == "scaled_dot_product_attention":
                weights = (arguments[0] @ arguments[1].mT / arguments[0].shape[-1] ** 0.5).softmax(-1)
            if weights is not None and weights.shape[-1] > 15:
                peaks.append((weights.max(-1).values.mean() * weights.shape[-1]).item())
            return result

    with Watch():
        yield
