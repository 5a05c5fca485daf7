import asyncio
import json
import math
import subprocess
import sys

import gguf
import numpy as np
import pytest
from standins import tiny_llama
from standins.tiny_llama import WEIGHTS

from footwork.core.errors import SetupError
from footwork.models.local import convert as converter
from footwork.models.local.weights import locate


@pytest.fixture
def source(tmp_path):
    return tiny_llama.write(tmp_path / "source")


def convert(source, quantisation=None):
    return Converted(asyncio.run(converter.convert(source, source.parent / "out", "tiny", quantisation)))


class Converted:
    def __init__(self, path):
        reader = gguf.GGUFReader(path)
        self.name = path.name
        self.fields = {key: field.contents() for key, field in reader.fields.items()}
        self.types = {tensor.name: tensor.tensor_type.name for tensor in reader.tensors}
        self.values = {tensor.name: gguf.dequantize(tensor.data, tensor.tensor_type) for tensor in reader.tensors}


@pytest.mark.parametrize("shards", [1, 3])
@pytest.mark.parametrize("dtype", ["BF16", "F16", "F32"])
def test_values_survive(tmp_path, monkeypatch, dtype, shards):
    monkeypatch.setattr(converter, "_VALUES_AT_A_TIME", 1)
    values = convert(tiny_llama.write(tmp_path / "source", dtype=dtype, shards=shards), "F16").values
    assert np.array_equal(values["token_embd.weight"], WEIGHTS["model.embed_tokens.weight"])
    assert np.array_equal(values["output_norm.weight"], WEIGHTS["model.norm.weight"])
    assert np.array_equal(values["blk.0.attn_v.weight"], WEIGHTS["model.layers.0.self_attn.v_proj.weight"])
    assert np.array_equal(values["blk.0.ffn_down.weight"], WEIGHTS["model.layers.0.mlp.down_proj.weight"])


@pytest.mark.parametrize("at_a_time", [1, 1 << 18])
@pytest.mark.parametrize(("matrix", "heads"), [("q", 4), ("k", 2)])
def test_the_halves_of_each_query_and_key_head_are_interleaved(source, monkeypatch, matrix, heads, at_a_time):
    monkeypatch.setattr(converter, "_VALUES_AT_A_TIME", at_a_time)
    order = [8 * head + row for head in range(heads) for row in (0, 4, 1, 5, 2, 6, 3, 7)]
    expected = WEIGHTS[f"model.layers.0.self_attn.{matrix}_proj.weight"][order]
    assert np.array_equal(convert(source, "F16").values[f"blk.0.attn_{matrix}.weight"], expected)


def test_a_small_model_gets_eight_bits_and_reuses_tied_embeddings(source):
    model = convert(source)
    assert model.name == "tiny-Q8_0.gguf"
    assert model.types["token_embd.weight"] == model.types["blk.0.ffn_up.weight"] == "Q8_0"
    assert "output.weight" not in model.types


def test_a_large_model_gets_four_bits_only_where_they_do_least_harm(source, monkeypatch):
    monkeypatch.setattr(converter, "_PARAMETERS_FOR_FOUR_BITS", 1000)
    model = convert(source)
    assert model.name == "tiny-Q4_Q8.gguf"
    assert {name.split(".")[-2] for name, kind in model.types.items() if kind == "Q4_0"} == {"ffn_gate", "ffn_up"}
    assert model.types["blk.0.attn_v.weight"] == model.types["token_embd.weight"] == "Q8_0"


def test_four_bits_throughout_still_keeps_finer_embeddings(tmp_path):
    model = convert(tiny_llama.write(tmp_path / "source", config={"tie_word_embeddings": False}), "Q4_0")
    assert model.name == "tiny-Q4_0.gguf"
    assert model.types["blk.0.ffn_up.weight"] == model.types["blk.0.attn_v.weight"] == "Q4_0"
    assert model.types["token_embd.weight"] == model.types["output.weight"] == "Q8_0"
    assert model.types["blk.0.attn_norm.weight"] == "F32"
    assert model.types["blk.0.ffn_down.weight"] == "F16"  # Its rows are not whole blocks.
    assert np.allclose(model.values["blk.0.ffn_up.weight"], WEIGHTS["model.layers.0.mlp.up_proj.weight"], atol=1 / 8)
    assert np.allclose(model.values["output.weight"], WEIGHTS["lm_head.weight"], atol=1 / 200)


def test_the_vocabulary(source):
    fields = convert(source).fields
    assert fields["tokenizer.ggml.tokens"] == ["a", "b", "ab", "<start>", "<end>", "<think>", "[PAD6]", "[PAD7]"]
    types = [gguf.TokenType(kind).name for kind in fields["tokenizer.ggml.token_type"]]
    assert types[2:7] == ["NORMAL", "CONTROL", "CONTROL", "USER_DEFINED", "UNUSED"]
    assert fields["tokenizer.ggml.merges"] == ["a b"]
    assert fields["tokenizer.ggml.pre"] == "smollm"
    assert (fields["tokenizer.ggml.bos_token_id"], fields["tokenizer.ggml.eos_token_id"]) == (3, 4)
    assert fields["tokenizer.ggml.add_bos_token"] is False
    assert fields["tokenizer.chat_template"] == "{{ messages }}"


def test_a_template_file_comes_first(source):
    (source / "chat_template.jinja").write_text("用户 {{ messages }}", "utf-8")
    assert convert(source).fields["tokenizer.chat_template"] == "用户 {{ messages }}"


@pytest.mark.parametrize("key", ["rope_scaling", "rope_parameters"])
def test_llama_3(tmp_path, key):
    words = (
        "(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\\r\\n\\p{L}\\p{N}]?\\p{L}+|\\p{N}{1,3}| ?[^\\s\\p{L}\\p{N}]+[\\r\\n]*"
        "|\\s*[\\r\\n]+|\\s+(?!\\S)|\\s+"
    )
    template = {"type": "TemplateProcessing", "single": [{"SpecialToken": {"id": "<start>"}}, {"Sequence": {}}]}
    tokenizer = {
        "pre_tokenizer": {"pretokenizers": [{"type": "Split", "pattern": {"Regex": words}}, {"type": "ByteLevel"}]},
        "post_processor": {"processors": [{"type": "ByteLevel"}, template]},
    }
    rope = {"rope_type": "llama3", "factor": 8, "low_freq_factor": 1, "high_freq_factor": 4}
    config = {key: rope | {"original_max_position_embeddings": 8192}, "rope_theta": 500_000}
    model = convert(tiny_llama.write(tmp_path / "source", config=config, tokenizer=tokenizer))

    assert model.fields["tokenizer.ggml.pre"] == "llama-bpe"
    assert model.fields["tokenizer.ggml.add_bos_token"] is True
    assert model.fields["llama.rope.freq_base"] == 500_000
    # The wavelengths are 6, 167, 4443 and 118143: two below 8192 / 4, one above 8192, and one blended between.
    blend = (8192 / (2 * math.pi * 500_000**0.5) - 1) / 3
    assert list(model.values["rope_freqs.weight"]) == pytest.approx([1, 1, 1 / ((1 - blend) / 8 + blend), 8])


def test_smollm3_is_written_under_its_own_architecture(tmp_path):
    fields = convert(tiny_llama.write(tmp_path / "source", config={"model_type": "smollm3"})).fields
    assert (fields["general.architecture"], fields["smollm3.block_count"]) == ("smollm3", 1)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"config": {"model_type": "smollm3", "no_rope_layer_interval": 2}}, "every fourth"),
        ({"config": {"model_type": "gemma3"}}, "architecture is 'gemma3'"),
        ({"config": {"quantization_config": {"bits": 4}}}, "quantization_config"),
        ({"config": {"rope_scaling": {"type": "yarn"}}}, "yarn"),
        ({"config": {"num_hidden_layers": 2}}, "lack model.layers.1"),
        ({"config": {"vocab_size": 4}}, "6 tokens"),
        ({"config": {"hidden_size": None}}, "malformed"),
        ({"tokenizer": {"model": {"type": "BPE", "byte_fallback": True}}}, "SentencePiece"),
        ({"tokenizer": {"pre_tokenizer": {"type": "Whitespace"}}}, "splits words"),
        ({"dtype": "F8_E4M3"}, "F8_E4M3"),
    ],
)
def test_what_would_convert_wrongly_is_refused(tmp_path, options, complaint):
    with pytest.raises(SetupError, match=f"{complaint}.*Use a GGUF"):
        convert(tiny_llama.write(tmp_path / "source", **options))


@pytest.mark.parametrize("damage", [lambda whole: whole[:-1], lambda _: b"version https://git-lfs", lambda _: b""])
def test_damaged_weights_are_named(source, damage):
    weights = source / "model.safetensors"
    weights.write_bytes(damage(weights.read_bytes()))
    with pytest.raises(SetupError, match=r"model\.safetensors is missing, cut short or damaged"):
        convert(source)


def test_a_cancelled_conversion_leaves_nothing_and_can_be_repeated(source, tmp_path):
    async def cancel_midway():
        task = asyncio.create_task(converter.convert(source, tmp_path / "out", "tiny"))
        while not list(tmp_path.glob("out/*.part")):
            assert not task.done()
            await asyncio.sleep(0)
        task.cancel()
        await task

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(cancel_midway())
    assert not list(tmp_path.glob("out/tiny*"))
    assert convert(source).name == "tiny-Q8_0.gguf"


ASK = """
import json, secrets, sys
import xllamacpp

params = xllamacpp.CommonParams()
params.model.path, params.n_ctx, params.api_keys = sys.argv[1], 256, [secrets.token_hex()]
params.cpuparams.n_threads = params.cpuparams_batch.n_threads = 1
question = {"role": "user", "content": "What is the capital of France?"}
reply = xllamacpp.Server(params).handle_chat_completions({"messages": [question], "temperature": 0, "max_tokens": 60})
print(json.dumps(reply["choices"][0]))
"""


def test_the_converted_135m_model_answers_and_stops():
    path = asyncio.run(locate("HuggingFaceTB/SmolLM2-135M-Instruct"))
    # In a process of its own, because llama.cpp's state is global and other tests share an engine.
    asked = subprocess.run([sys.executable, "-c", ASK, path], capture_output=True, check=True)
    choice = json.loads(asked.stdout.splitlines()[-1])
    assert "capital of France is Paris" in choice["message"]["content"]
    assert choice["finish_reason"] == "stop"
