"""A Llama model with random weights, small enough to make for each test."""

import json

import numpy as np

CONFIG = {
    "model_type": "llama",
    "vocab_size": 8,
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 1,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "max_position_embeddings": 128,
    "tie_word_embeddings": True,
    "bos_token_id": 3,
    "eos_token_id": [3, 4],
}
TOKENIZER = {
    "model": {"type": "BPE", "vocab": {"a": 0, "b": 1, "ab": 2}, "merges": [["a", "b"]]},
    "pre_tokenizer": {"type": "Sequence", "pretokenizers": [{"type": "Digits"}, {"type": "ByteLevel"}]},
    "added_tokens": [
        {"id": 3, "content": "<start>", "special": True},
        {"id": 4, "content": "<end>", "special": True},
        {"id": 5, "content": "<think>", "special": False},
    ],
}
_SHAPES = {
    "model.embed_tokens": (8, 32),
    "model.layers.0.input_layernorm": (32,),
    "model.layers.0.self_attn.q_proj": (32, 32),
    "model.layers.0.self_attn.k_proj": (16, 32),
    "model.layers.0.self_attn.v_proj": (16, 32),
    "model.layers.0.self_attn.o_proj": (32, 32),
    "model.layers.0.post_attention_layernorm": (32,),
    "model.layers.0.mlp.gate_proj": (48, 32),
    "model.layers.0.mlp.up_proj": (48, 32),
    "model.layers.0.mlp.down_proj": (32, 48),
    "model.norm": (32,),
    "lm_head": (8, 32),
}
_random = np.random.default_rng(0)
# Multiples of 1/64 below 1, which every source type holds exactly.
WEIGHTS = {f"{name}.weight": (_random.integers(-63, 64, shape) / 64).astype("<f4") for name, shape in _SHAPES.items()}


def files(dtype="BF16", shards=1, config=None, tokenizer=None):
    settings = {
        "config.json": CONFIG | (config or {}),
        "tokenizer.json": TOKENIZER | (tokenizer or {}),
        "tokenizer_config.json": {"eos_token": {"content": "<end>"}, "chat_template": "{{ messages }}"},
    }
    shard_of = {name: f"model-{i % shards}.safetensors" for i, name in enumerate(WEIGHTS)}
    if shards == 1:
        shard_of = dict.fromkeys(WEIGHTS, "model.safetensors")
    else:
        settings["model.safetensors.index.json"] = {"weight_map": shard_of}
    return {name: json.dumps(content).encode() for name, content in settings.items()} | {
        shard: _safetensors([name for name in WEIGHTS if shard_of[name] == shard], dtype) for shard in shard_of.values()
    }


def write(folder, **options):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files(**options).items():
        (folder / name).write_bytes(content)
    return folder


def _safetensors(names, dtype):
    header, body = {"__metadata__": {"format": "pt"}}, b""
    for name in names:
        values = WEIGHTS[name]
        raw = {"F16": values.astype("<f2"), "BF16": values.view("<u2")[..., 1::2]}.get(dtype, values).tobytes()
        header[name] = {"dtype": dtype, "shape": values.shape, "data_offsets": [len(body), len(body) + len(raw)]}
        body += raw
    encoded = json.dumps(header).encode()
    return len(encoded).to_bytes(8, "little") + encoded + body
