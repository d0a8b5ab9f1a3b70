"""Decoder-only models against Transformers, Hugging Face's tokenizers, and llama.cpp's files."""

import sys

import pytest
import torch
import transformers

from peers import llama_cpp
from peers.decoders import (
    ARCHITECTURES,
    ONLY_IN_FOLDERS,
    SMALLEST,
    log_probabilities,
    prompts_for,
    seeded,
    tokenizer_of,
)
from peers.workspace import SCRATCH, as_file, dragoman_records, news, published, shared, tokens_of

TOLERANCE = 1e-3


def errors_of(path, precision="float32", count=6):
    """A function that gives the differences of our log-probabilities from a model's."""
    sources, targets = news("eng", count), news("deu", count)
    files = as_file(f"{path.name}.en", sources), as_file(f"{path.name}.de", targets)
    records = dragoman_records(
        "score", "-m", path, f"--precision={precision}", "--from=en", "--to=de", *files
    )
    pairs = list(zip(prompts_for(path, sources), [each["tokens"] for each in records], strict=True))
    ours = torch.tensor([token["score"] for _, tokens in pairs for token in tokens])

    def against(model):
        theirs = [
            log_probabilities(model, prompt, [each["id"] for each in tokens]) for prompt, tokens in pairs
        ]
        return (torch.cat(theirs) - ours).abs()

    return against


def rotate_neighbours(values):
    return torch.stack((-values[..., 1::2], values[..., ::2]), -1).flatten(-2)


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_seeded_from_a_folder_and_from_gguf(name, monkeypatch):
    if name in ONLY_IN_FOLDERS:
        folder, model = seeded(name, **ONLY_IN_FOLDERS[name])
        assert errors_of(folder)(model).max() < TOLERANCE
    folder, model = seeded(name)
    errors = [errors_of(folder), errors_of(llama_cpp.converted(folder, folder / f"{name}.gguf"))]
    largest = max(against(model).max() for against in errors)
    print(f"{name}: largest error {largest:.1e}")
    assert largest < TOLERANCE

    code = sys.modules[type(model).__module__]
    with monkeypatch.context() as wrongly:
        wrongly.setattr(code, "rotate_half", rotate_neighbours)
        assert errors[0](model).max() > 100 * TOLERANCE
    if name in ("qwen3", "hunyuan_v1_dense"):
        # The same weights, with the norms on the other side of RoPE.
        other = "qwen3" if name != "qwen3" else "hunyuan_v1_dense"
        twin = transformers.AutoModelForCausalLM.from_config(
            transformers.AutoConfig.for_model(
                other,
                **{
                    key: value
                    for key, value in model.config.to_dict().items()
                    if key not in ("model_type", "rope_scaling")
                },
            )
        ).eval()
        twin.load_state_dict(dict(zip(twin.state_dict(), model.state_dict().values(), strict=True)))
        twin.model.rotary_emb = model.model.rotary_emb
        assert errors[0](twin).max() > 100 * TOLERANCE


@pytest.mark.parametrize("recipe", [*llama_cpp.RECIPES, "f16", "bf16"])
def test_each_type_of_weights_reads_as_llama_cpps_own_reader_has_it(recipe):
    sys.path.append(str(llama_cpp.vendored() / "gguf-py"))
    import gguf

    folder, model = seeded("qwen3", tie_word_embeddings=True)
    is_quantised = recipe in llama_cpp.RECIPES
    file = llama_cpp.converted(folder, folder / "plain.gguf", "f32" if is_quantised else recipe)
    file = llama_cpp.quantised(file, recipe) if is_quantised else file
    stored = {each.name: each for each in gguf.GGUFReader(file).tensors}
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.QWEN3, model.config.num_hidden_layers)
    for key, weights in model.named_parameters():
        tensor = stored[names.get_name(key, (".weight",))]
        weights.data = torch.tensor(gguf.dequantize(tensor.data, tensor.tensor_type)).reshape(weights.shape)
    exact, in_blocks = errors_of(file)(model).max(), errors_of(file, "int8")(model).mean()
    print(f"{recipe}: largest error {exact:.1e}, and in blocks {in_blocks:.3f} on average")
    assert exact < TOLERANCE
    assert in_blocks < 0.1


def test_smollm2_from_a_folder_and_from_gguf():
    folder = published(SMALLEST)
    model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    for path in folder, llama_cpp.converted(folder, SCRATCH / "decoders/smollm2.gguf", "bf16"):
        largest = errors_of(path, count=12)(model).max()
        print(f"SmolLM2: largest error {largest:.1e}")
        assert largest < TOLERANCE


def test_the_prompt_has_the_tokens_of_the_chat_template():
    sources, tokenizer = news("eng", 200), tokenizer_of("llama")
    for source, ours in zip(sources, prompts_for(published(SMALLEST), sources), strict=True):
        turn = tokenizer.decode(ours).removeprefix("<|im_start|>user\n").split("<|im_end|>")[0]
        theirs = tokenizer.apply_chat_template(
            [{"role": "user", "content": turn}], add_generation_prompt=True
        )
        assert source in turn
        assert theirs[-len(ours) :] == ours


@pytest.mark.parametrize("name", ["llama", "gemma2", "mistral"])
def test_token_ids_in_all_of_ntrex(name):
    folder, _ = seeded(name)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder).backend_tokenizer
    lines = [line for file in sorted(shared("ntrex").glob("*.txt")) for line in file.read_text().split("\n")]
    expected = [each.ids for each in tokenizer.encode_batch(lines, add_special_tokens=False)]
    for file in folder / "tokenizer.json", llama_cpp.converted(folder, folder / "model.gguf"):
        ours = tokens_of(file, given=[{"text": line} for line in lines])
        assert sum(each["ids"] != ids for each, ids in zip(ours, expected, strict=True)) == 0
        assert sum(each["decoded"] != each["text"].strip(" ") for each in ours) == 0
    print(f"{name}: {len(lines)} lines, 100%")


@pytest.mark.parametrize("name", ["qwen2", "llama-bpe", "llama-spm", "gpt-2"])
def test_published_vocabularies_on_llama_cpps_own_cases(name):
    file = llama_cpp.vendored() / f"models/ggml-vocab-{name}.gguf"
    texts = file.with_suffix(".gguf.inp").read_bytes().decode().split("\n__ggml_vocab_test__\n")[:-1]
    expected = [
        list(map(int, line.split())) for line in file.with_suffix(".gguf.out").read_text().splitlines()
    ]
    assert [each["ids"] for each in tokens_of(file, given=[{"text": text} for text in texts])] == expected
