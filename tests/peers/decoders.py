"""Seeded decoder-only models of each architecture, as Transformers saves them."""

import functools
import shutil
from pathlib import Path
from typing import Any

import sentencepiece
import torch
import transformers

from peers.workspace import SCRATCH, published, shared, tokens_of

SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"
LLAMA3_ROPE = {"rope_type": "llama3", "factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0}
SIZES = {
    "hidden_size": 256,
    "intermediate_size": 512,
    "num_hidden_layers": 3,
    "max_position_embeddings": 2048,
}
HEADS = {"num_attention_heads": 4, "num_key_value_heads": 2}
GEMMA = {"head_dim": 32, "query_pre_attn_scalar": 32, "sliding_window": 12}
ARCHITECTURES: dict[str, dict[str, Any]] = {
    "llama": {"rope_theta": 5e5, "rope_scaling": LLAMA3_ROPE | {"original_max_position_embeddings": 64}},
    "mistral": {"sliding_window": None},
    "qwen2": {"tie_word_embeddings": True},
    "qwen3": {"head_dim": 128},
    "hunyuan_v1_dense": {
        "head_dim": 64,
        "max_position_embeddings": 32768,
        "rope_scaling": {"type": "dynamic", "alpha": 1000.0, "factor": 1.0},
    },
    "gemma2": GEMMA | {"attn_logit_softcapping": 3.0, "final_logit_softcapping": 5.0},
    "gemma3_text": GEMMA | {"num_hidden_layers": 7, "rope_scaling": {"rope_type": "linear", "factor": 8.0}},
}
# GGUF files have no place for these.
ONLY_IN_FOLDERS: dict[str, dict[str, Any]] = {
    "mistral": {"sliding_window": 12},
    "qwen2": {"use_sliding_window": True, "sliding_window": 12, "max_window_layers": 1},
    "gemma2": {"query_pre_attn_scalar": 100},
}


@functools.cache
def tokenizer_of(kind: str) -> Any:
    """SmolLM2's, or SentencePiece's BPE with bytes to fall back on, as Gemma or Mistral has it."""
    if kind not in ("gemma", "mistral"):
        return transformers.AutoTokenizer.from_pretrained(published(SMALLEST))
    is_gemma = kind == "gemma"
    prefix = SCRATCH / f"decoders/{kind}-pieces"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    gemma = {"pad_id": 0, "eos_id": 1, "bos_id": 2, "unk_id": 3, "bos_piece": "<bos>", "eos_piece": "<eos>"}
    sentencepiece.SentencePieceTrainer.train(
        input=[str(shared(f"ntrex/{language}.txt")) for language in ("eng", "deu")],
        model_prefix=prefix,
        model_type="bpe",
        vocab_size=2000,
        byte_fallback=True,
        split_digits=True,
        normalization_rule_name="identity",
        remove_extra_whitespaces=False,
        add_dummy_prefix=not is_gemma,
        control_symbols=["<start_of_turn>", "<end_of_turn>"] if is_gemma else [],
        minloglevel=2,
        **(gemma if is_gemma else {}),
    )
    maker = transformers.GemmaTokenizerFast if is_gemma else transformers.LlamaTokenizerFast
    return maker(vocab_file=f"{prefix}.model", from_slow=True, legacy=True, add_prefix_space=not is_gemma)


def seeded(name: str, **changes: Any) -> tuple[Path, Any]:
    """With peaked attention, and no gain or bias at its usual value."""
    tokenizer = tokenizer_of("gemma" if name.startswith("gemma") else name)
    ids = {"vocab_size": len(tokenizer), "bos_token_id": tokenizer.bos_token_id, "pad_token_id": 0}
    settings = SIZES | HEADS | ARCHITECTURES[name] | ids | {"eos_token_id": tokenizer.eos_token_id} | changes
    torch.manual_seed(3)
    config = transformers.AutoConfig.for_model(name, **settings)
    model = transformers.AutoModelForCausalLM.from_config(config, attn_implementation="eager").eval()
    for key, weights in model.named_parameters():
        is_gain = "norm" in key and not name.startswith("gemma")
        weights.data.normal_(1 if is_gain else 0, 0.08 if weights.dim() == 2 else 0.4)
    folder = SCRATCH / "decoders" / name
    shutil.rmtree(folder, ignore_errors=True)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    if tokenizer.chat_template is None:
        (folder / "dragoman-hints.json").write_text('{"version": 1, "prompt": "Into {target}: {text} ="}')
    return folder, model


def prompts_for(model: Path, sources: list[str]) -> list[list[int]]:
    return [each["ids"] for each in tokens_of(model, "en", "de", given=[{"text": text} for text in sources])]


def log_probabilities(model: Any, prompt: list[int], answer: list[int]) -> Any:
    with torch.no_grad():
        logits = model(torch.tensor([prompt + answer[:-1]]), logits_to_keep=len(answer)).logits[0]
    return logits.log_softmax(-1)[range(len(answer)), answer]
