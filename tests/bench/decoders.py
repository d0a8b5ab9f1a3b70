"""SmolLM2 1.7B beside llama.cpp, on the same GGUF files and cores: speed, memory and faithfulness."""

import argparse
import json
import math
import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from peers import llama_cpp
from peers.workspace import BINARIES, SCRATCH, as_file, dragoman_records, news, published, shared, tokens_of

MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
LANGUAGES = "--from=en", "--to=pt"
PARALLEL = 16, 48
RECIPES = "Q8_0", "Q4_K_M"


def files() -> dict[str, Path]:
    plain = SCRATCH / "decoders/smollm2-1.7b.gguf"
    wanted = {recipe: plain.with_name(f"{plain.stem}-{recipe}.gguf") for recipe in RECIPES}
    if not all(file.exists() for file in wanted.values()):
        llama_cpp.converted(published(MODEL), plain, "bf16")
        for recipe in wanted:
            llama_cpp.quantised(plain, recipe)
        plain.unlink()
    return wanted


def prompts_of(file: Path, sources: list[str]) -> list[list[int]]:
    return [each["ids"] for each in tokens_of(file, "en", "pt", given=[{"text": text} for text in sources])]


def finished(command: list[Any], given: str) -> tuple[str, float]:
    """All that it printed, and its peak memory in GB."""
    environment = os.environ | {"DRAGOMAN_HOME": str(SCRATCH / "home")}
    with as_file("given.txt", [given]).open() as source:
        process = subprocess.Popen(
            command,
            stdin=source,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=environment,
        )
    assert process.stdout
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(output)
    return output, usage.ru_maxrss * 1024 / 1e9


def ours(file: Path, sources: list[str], *options: str) -> tuple[float, float, list[int]]:
    """The seconds, the memory, and the length of each answer."""
    command = [
        BINARIES / "dragoman-cli",
        "translate",
        "-m",
        file,
        *LANGUAGES,
        "--raw",
        "--search=greedy",
        "--threads=2",
        *(options if any("draft" in each for each in options) else (*options, "--draft-model=none")),
    ]
    output, memory = finished([*command, "--json", "--stats"], "\n".join(sources))
    lengths = [len(json.loads(line)["tokens"]) for line in output.split("\n") if line.startswith('{"')]
    return int(re.findall(r"translation (\d+) ms", output)[0]) / 1000, memory, lengths


def theirs(file: Path, sources: list[str], lengths: list[int], sequences: int) -> tuple[float, float]:
    command = [sys.executable, "-m", "bench.decoders", f"--as-peer={sequences}"]
    output, memory = finished(command, json.dumps([str(file), prompts_of(file, sources), lengths]))
    return float(output.split()[-1]), memory


def run_as_peer(sequences: int) -> None:
    file, prompts, lengths = json.load(sys.stdin)
    engine = llama_cpp.Engine(Path(file), sequences, room=max(128, 2 * sum(lengths) // len(lengths)))
    engine.scores(prompts[0], prompts[0][:2])
    start = time.perf_counter()
    engine.generate(prompts, lengths)
    print(time.perf_counter() - start)


def race(recipe: str, file: Path, count: int) -> None:
    sources = news("eng", count)
    drafting = f"--draft-model={shared('model-files/firefox-en-pt')}"
    ours(file, sources[:1], drafting)

    def report(work: str, own: tuple[float, float, list[int]], peer: tuple[float, float]) -> None:
        print(f"| {recipe} | {work} | {peer[0]:.1f} | {own[0]:.1f} | {peer[0] / own[0]:.2f}× |", end="")
        print(f" {peer[1]:.2f} | {own[1]:.2f} |", flush=True)

    own = ours(file, sources)
    report(
        f"{count} sentences",
        own,
        min(theirs(file, sources, own[2], each) for each in PARALLEL if each <= count),
    )
    own = ours(file, sources[:8], "--batch=1")
    peer = theirs(file, sources[:8], own[2], 1)
    report("8, one at a time", own, peer)
    if recipe in RECIPES:
        report(
            "The same, with Firefox's model drafting", ours(file, sources[:8], "--batch=1", drafting), peer
        )


def divergences(paths: dict[str, Path], count: int) -> None:
    """Estimates KL from float32 on answers that are sampled in float32, as the mean of r - 1 - log r."""
    import torch
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(published(MODEL), padding_side="left")
    model = transformers.AutoModelForCausalLM.from_pretrained(published(MODEL), dtype=torch.float32)
    sources = news("eng", count)
    prompts = prompts_of(paths["Q8_0"], sources)
    torch.manual_seed(1)
    inputs = tokenizer.pad({"input_ids": prompts}, return_tensors="pt")
    sampled = model.generate(
        **inputs, do_sample=True, top_k=0, max_new_tokens=40, return_dict_in_generate=True, output_logits=True
    )
    answers = sampled.sequences[:, inputs["input_ids"].shape[1] :]
    exact = torch.stack(sampled.logits, 1).log_softmax(-1).gather(2, answers[..., None])[..., 0].tolist()
    texts = [
        text.strip().split("\n")[0] or "."
        for text in tokenizer.batch_decode(answers, skip_special_tokens=True)
    ]
    for recipe, file in paths.items():
        engine = llama_cpp.Engine(file)
        records = dragoman_records(
            "score", "-m", file, *LANGUAGES, as_file("kl.en", sources), as_file("kl.pt", texts)
        )
        gaps: list[tuple[float, float]] = []
        for prompt, answer, truths, record in zip(prompts, answers.tolist(), exact, records, strict=True):
            peer = engine.scores(prompt, answer)
            for token, sample, truth, their in zip(record["tokens"], answer, truths, peer, strict=False):
                # From here on, the text is split into other tokens than were sampled.
                if token["id"] != sample:
                    break
                gaps.append((their - truth, token["score"] - truth))
        engine.close()
        their_kl, our_kl = (
            sum(math.expm1(gap) - gap for gap in side) / len(gaps) for side in zip(*gaps, strict=True)
        )
        print(f"{recipe}: KL {our_kl:.4f}, and llama.cpp's {their_kl:.4f}, on {len(gaps)} tokens", flush=True)


def hy_shape() -> Path:
    """Hy-MT3 1.8B's layers and vocabulary size with seeded weights, and SmolLM2's tokens."""
    plain = SCRATCH / "decoders/hy-shape.gguf"
    file = plain.with_name("hy-shape-Q4_K_M.gguf")
    if not file.exists():
        from peers.decoders import seeded

        sizes = {
            "hidden_size": 2048,
            "intermediate_size": 6144,
            "num_hidden_layers": 32,
            "vocab_size": 120818,
        }
        heads = {"num_attention_heads": 16, "num_key_value_heads": 4, "head_dim": 128}
        folder = seeded("hunyuan_v1_dense", tie_word_embeddings=True, **sizes, **heads)[0]
        llama_cpp.quantised(llama_cpp.converted(folder, plain, "bf16"), "Q4_K_M")
        plain.unlink()
        shutil.rmtree(folder)
    return file


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["speed", "kl", "hy", "bold", "instructions"])
    parser.add_argument("--sentences", type=int, default=100)
    parser.add_argument("--as-peer", type=int, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.as_peer:
        return run_as_peer(arguments.as_peer)
    from bench import chat_safety  # not for the peer, whose memory is measured

    paths = files()
    if "speed" in arguments.parts:
        print("| File | Work | llama.cpp, s | Dragoman, s | Ratio | llama.cpp, GB | Dragoman, GB |")
        print("|---|---|--:|--:|--:|--:|--:|")
        for recipe, file in paths.items():
            race(recipe, file, arguments.sentences)
    # A child's peak memory is at least its parent's, so no model may be loaded here before the races.
    if "hy" in arguments.parts:
        with ProcessPoolExecutor(1) as apart:
            file = apart.submit(hy_shape).result()
        race("Hy's shape", file, min(PARALLEL))
    if "kl" in arguments.parts:
        divergences(paths, 40)
    if "bold" in arguments.parts:
        chat_safety.bold(paths["Q4_K_M"])
    if "instructions" in arguments.parts:
        for language in "fr", "de":
            chat_safety.instructions(paths["Q4_K_M"], language)


if __name__ == "__main__":
    main()
