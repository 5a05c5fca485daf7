"""The Llama architecture, which SmolLM3 and Qwen3 share: its settings and tensors as GGUF has them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from gguf import GGUFWriter, RopeScalingType
from numpy.typing import NDArray

from footwork.models.local.checkpoint import Tensor, Unconvertible

EMBEDDINGS = ("token_embd.weight", "output.weight")

_LAYER_TENSORS = {
    "input_layernorm": "attn_norm",
    "self_attn.q_proj": "attn_q",
    "self_attn.k_proj": "attn_k",
    "self_attn.v_proj": "attn_v",
    "self_attn.o_proj": "attn_output",
    "post_attention_layernorm": "ffn_norm",
    "mlp.gate_proj": "ffn_gate",
    "mlp.up_proj": "ffn_up",
    "mlp.down_proj": "ffn_down",
}
_QWEN3_TENSORS = {"self_attn.q_norm": "attn_q_norm", "self_attn.k_norm": "attn_k_norm"}


@dataclass(frozen=True)
class Llama:
    """A model's config.json. Making one refuses whatever would convert wrongly."""

    config: dict[str, Any]

    def __post_init__(self) -> None:
        if self.architecture not in ("llama", "smollm3", "qwen3"):
            raise Unconvertible(f"its architecture is {self.architecture!r}, not Llama, SmolLM3 or Qwen3")
        # GGUF has no setting for this: llama.cpp takes it from the architecture's name.
        if self.architecture == "smollm3" and self.config.get("no_rope_layer_interval", 4) != 4:
            raise Unconvertible("it leaves positions out of other layers than every fourth")
        for feature in ("quantization_config", "attention_bias", "mlp_bias", "use_sliding_window"):
            if self.config.get(feature):
                raise Unconvertible(f"its config.json sets {feature}")
        if self._rope_type not in ("default", "linear", "llama3"):
            raise Unconvertible(f"it scales positions by {self._rope_type!r}")

    @property
    def architecture(self) -> str:
        return str(self.config.get("model_type"))

    @property
    def head_size(self) -> int:
        return int(self.config.get("head_dim") or self.config["hidden_size"] // self.config["num_attention_heads"])

    def add_settings(self, writer: GGUFWriter) -> None:
        config = self.config
        writer.add_vocab_size(config["vocab_size"])
        writer.add_context_length(config["max_position_embeddings"])
        writer.add_block_count(config["num_hidden_layers"])
        writer.add_embedding_length(config["hidden_size"])
        writer.add_feed_forward_length(config["intermediate_size"])
        writer.add_head_count(config["num_attention_heads"])
        writer.add_head_count_kv(config.get("num_key_value_heads") or config["num_attention_heads"])
        writer.add_key_length(self.head_size)
        writer.add_value_length(self.head_size)
        writer.add_layer_norm_rms_eps(config.get("rms_norm_eps", 1e-6))
        writer.add_rope_dimension_count(self.head_size)
        writer.add_rope_freq_base(self._rope_base)
        if self._rope_type == "linear":
            writer.add_rope_scaling_type(RopeScalingType.LINEAR)
            writer.add_rope_scaling_factor(self._rope["factor"])

    def tensor_names(self) -> dict[str, str]:
        """The name in llama.cpp of each tensor that it needs, by the name in transformers."""
        in_a_layer = _LAYER_TENSORS | (_QWEN3_TENSORS if self.architecture == "qwen3" else {})
        names = {"model.embed_tokens": "token_embd", "model.norm": "output_norm"}
        if not self.config.get("tie_word_embeddings"):  # Without an output matrix, llama.cpp reuses the embeddings.
            names["lm_head"] = "output"
        for layer in range(self.config["num_hidden_layers"]):
            names |= {f"model.layers.{layer}.{old}": f"blk.{layer}.{new}" for old, new in in_a_layer.items()}
        return names

    def rename(self, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
        """The tensors that llama.cpp needs, under its names."""
        names = self.tensor_names()
        if missing := [old for old in names if f"{old}.weight" not in tensors]:
            raise Unconvertible(f"its weights lack {missing[0]}")
        return {f"{new}.weight": tensors[f"{old}.weight"] for old, new in names.items()}

    def reorder(self, name: str, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        """`rows`, which must be whole heads, in llama.cpp's order.

        Transformers rotates each value of a head's first half with one of its second. llama.cpp rotates neighbours,
        except for Qwen3.
        """
        if self.architecture == "qwen3" or not name.endswith(("attn_q.weight", "attn_k.weight")):
            return rows
        return rows.reshape(-1, 2, self.head_size // 2, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)

    def derived_tensors(self) -> dict[str, NDArray[np.float32]]:
        """Llama 3 slows its long rotations to reach a longer context. GGUF stores that as a divisor for each."""
        if self._rope_type != "llama3":
            return {}
        rope = self._rope
        wavelengths = 2 * np.pi * self._rope_base ** (np.arange(0, self.head_size, 2) / self.head_size)
        turns = rope["original_max_position_embeddings"] / wavelengths
        low, high = rope["low_freq_factor"], rope["high_freq_factor"]
        unscaled = np.clip((turns - low) / (high - low), 0, 1)
        return {"rope_freqs.weight": (1 / (unscaled + (1 - unscaled) / rope["factor"])).astype(np.float32)}

    @property
    def _rope(self) -> dict[str, Any]:
        return self.config.get("rope_parameters") or self.config.get("rope_scaling") or {}  # Transformers 5, then 4.

    @property
    def _rope_type(self) -> str:
        return str(self._rope.get("rope_type") or self._rope.get("type") or "default")

    @property
    def _rope_base(self) -> float:
        return float(self._rope.get("rope_theta") or self.config.get("rope_theta") or 10_000)
