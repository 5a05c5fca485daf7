"""Convert the sentence encoder, a BERT with a unigram vocabulary, to GGUF."""

import base64
from pathlib import Path

import gguf
import numpy as np

from footwork.models.local.checkpoint import read_json, read_tensors

FILES = ("config.json", "tokenizer.json", "model.safetensors")
_ROWS_AT_A_TIME = 8192


def convert(source: Path, target: Path) -> None:
    config, writer = read_json(source / "config.json"), gguf.GGUFWriter(target, "bert")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_token_type_count(config["type_vocab_size"])
    words = _add_vocabulary(writer, source)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, config["num_hidden_layers"])
    for key, tensor in read_tensors(source, skip=("embeddings.position_ids",)).items():
        if key.startswith("pooler.") or not (name := names.get_name(key, (".weight", ".bias"))):
            continue
        if len(tensor.shape) == 1 or name.startswith(("position_embd", "token_types")):
            writer.add_tensor(name, tensor.rows(0, tensor.shape[0]))
            continue
        rows, eight_bits = min(tensor.shape[0], words), gguf.GGMLQuantizationType.Q8_0
        pieces = (tensor.rows(at, min(_ROWS_AT_A_TIME, rows - at)) for at in range(0, rows, _ROWS_AT_A_TIME))
        writer.add_tensor(
            name, np.concatenate([gguf.quantize(piece, eight_bits) for piece in pieces]), None, eight_bits
        )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_vocabulary(writer: gguf.GGUFWriter, source: Path) -> int:
    tokenizer = read_json(source / "tokenizer.json")
    tokens, scores = zip(*tokenizer["model"]["vocab"], strict=True)
    # Special tokens are marked unused, so that text which spells one stays text.
    kinds = dict.fromkeys((token["id"] for token in tokenizer["added_tokens"]), gguf.TokenType.UNUSED)
    writer.add_tokenizer_model("t5")
    writer.add_token_list(tokens)
    writer.add_token_scores(scores)
    writer.add_token_types([kinds.get(at, gguf.TokenType.NORMAL) for at in range(len(tokens))])
    writer.add_precompiled_charsmap(base64.b64decode(tokenizer["normalizer"]["precompiled_charsmap"]))
    writer.add_add_space_prefix(True)
    writer.add_remove_extra_whitespaces(True)
    writer.add_bos_token_id(tokens.index("<s>"))
    writer.add_eos_token_id(tokens.index("</s>"))
    writer.add_unk_token_id(tokens.index("<unk>"))
    writer.add_add_bos_token(True)
    writer.add_add_eos_token(True)
    return len(tokens)
