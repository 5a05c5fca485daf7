"""LoRA with torch, transformers and PEFT. Only this module and `int8` import them."""

import copy
import functools
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

import gguf
import peft
import torch
import transformers
from torch.utils.checkpoint import checkpoint

from footwork.models.local.checkpoint import read_json
from footwork.models.local.llama import Llama
from footwork.models.local.machine import thread_count
from footwork.strategies.transcript import Part
from footwork.training import int8

RANK, ALPHA, RATE = 16, 32, 4e-4
FROZEN_SHARE = 1 / 3
"""The lowest layers get no adapter, so the backward pass stops above them."""
WARM_UP_STEPS = 5
REREAD_EVERY = 10
"""Steps. The heading is the same in every example, so it is read only this often, and without gradients."""
MOST_TOKENS_KEPT = 512 if int8.float_type() is torch.bfloat16 else 384
"""Examples are read together up to this length. A longer one is read in a slower way, which saves memory."""


@dataclass(frozen=True)
class Example:
    """The tokens that follow the heading, and the places of those that the model is to write."""

    tokens: list[int]
    written: list[int]


class Tokenizer:
    def __init__(self, folder: Path, heading: str) -> None:
        self._encode = functools.partial(transformers.AutoTokenizer.from_pretrained(folder), split_special_tokens=True)
        self._heading = heading
        self.heading: list[int] = self._encode(heading)["input_ids"]

    def example(self, parts: Sequence[Part]) -> Example:
        """The text is tokenized whole, as the engine will do it."""
        encoded = self._encode(self._heading + "".join(part.text for part in parts), return_offsets_mapping=True)
        ends = accumulate((len(part.text) for part in parts), initial=len(self._heading))
        spans = [range(start, start + len(part.text)) for start, part in zip(ends, parts, strict=False) if part.written]
        starts = [start for start, _ in encoded["offset_mapping"][len(self.heading) :]]
        written = [at for at, start in enumerate(starts) if any(start in span for span in spans)]
        return Example(encoded["input_ids"][len(self.heading) :], written)


def device() -> torch.device:
    """A GPU, Apple's included, if torch finds one."""
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


class Learner:
    """The base model with an adapter that is being trained, for `steps` steps in all."""

    def __init__(self, folder: Path, heading: list[int], steps: int) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        torch.manual_seed(0)
        torch.set_num_threads(thread_count())
        self._layout, self._heading, self._steps = Llama(read_json(folder / "config.json")), heading, steps
        self._device, self._cache, self._saves_memory = device(), None, False
        self.step = 0
        """How many steps it has taken."""
        self._model: Any = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype="auto")
        if self._device.type == "cpu":
            int8.shrink(self._model)
        else:
            self._model.to(self._device, torch.bfloat16)
        depth = len(self._model.model.layers)
        names = [name for name in self._layout.tensor_names() if name.endswith("_proj")]
        trained = [name for name in names if int(name.split(".")[2]) >= int(depth * FROZEN_SHARE)]
        peft.get_peft_model(self._model, peft.LoraConfig(r=RANK, lora_alpha=ALPHA, target_modules=trained))
        for module in self._model.modules():
            module.cast_input_dtype_enabled = self._device.type != "cpu"  # Or PEFT would copy each input to float32.
        for layer in self._model.model.layers:
            layer.mlp.forward = functools.partial(self._feed_forward, layer.mlp.forward)
        self._weights = {name: one for name, one in self._model.named_parameters() if one.requires_grad}
        self._optimizer = torch.optim.AdamW(self._weights.values(), weight_decay=0, fused=True)

    def learn(self, examples: Sequence[Example]) -> float:
        """Take one step. Returns the loss for each token that the model is to write."""
        if self.step % REREAD_EVERY == 0:
            self.reread()
        count, total = sum(len(example.written) for example in examples), 0.0
        fit_together = sum(len(example.tokens) for example in examples) <= MOST_TOKENS_KEPT
        for some in [examples] if fit_together else [[example] for example in examples]:
            loss = -self.scores(*some).sum() / count
            loss.backward()
            total += loss.item()
        torch.nn.utils.clip_grad_norm_(self._weights.values(), 1.0)
        rate = RATE * min((self.step + 1) / min(WARM_UP_STEPS, self._steps), 1) * (1 - self.step / self._steps)
        self._optimizer.param_groups[0]["lr"] = rate
        self._optimizer.step()
        self._optimizer.zero_grad()
        self.step += 1
        return total

    def reread(self) -> None:
        """Have the heading read again, by the adapter as it is now."""
        self._cache = None

    def scores(self, *examples: Example) -> torch.Tensor:
        """The log-probability of each token that the model is to write. Each example sees the heading and itself."""
        if self._cache is None:
            with torch.no_grad():
                self._cache = self._forward(self._tensor(self._heading), use_cache=True, logits_to_keep=1).cache
        starts = accumulate((len(one.tokens) for one in examples), initial=0)
        written = self._tensor([start + at for one, start in zip(examples, starts, strict=False) for at in one.written])
        tokens = self._tensor([token for one in examples for token in one.tokens])
        places = self._tensor([at for one in examples for at in range(len(one.tokens))])
        logits = self._forward(
            tokens,
            cache=copy.deepcopy(self._cache),
            position_ids=len(self._heading) + places[None],
            attention_mask=self._mask(places),
            logits_to_keep=written - 1,
        ).logits[0]
        return -torch.nn.functional.cross_entropy(logits.float(), tokens[written], reduction="none")

    def save(self, file: Path) -> None:
        """Keep all that it takes to go on from this step."""
        state = {"step": self.step, "weights": self._weights, "optimizer": self._optimizer.state_dict()}
        torch.save(state, draft := file.with_suffix(".part"))
        draft.replace(file)

    def restore(self, file: Path) -> None:
        state = torch.load(file, map_location=self._device, weights_only=True)
        self._model.load_state_dict(state["weights"], strict=False)
        self._optimizer.load_state_dict(state["optimizer"])
        self.step = state["step"]

    def export(self, file: Path) -> None:
        """Write the adapter as GGUF, for llama.cpp."""
        writer = gguf.GGUFWriter(file, self._layout.architecture)
        writer.add_type(gguf.GGUFType.ADAPTER)
        writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
        writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, ALPHA)
        for old, new in self._layout.tensor_names().items():
            if f"{old}.lora_A.default.weight" in self._weights:
                a, b = (self._weights[f"{old}.lora_{half}.default.weight"].numpy(force=True) for half in "AB")
                writer.add_tensor(f"{new}.weight.lora_a", a.astype("float16"))
                writer.add_tensor(f"{new}.weight.lora_b", self._layout.reorder(f"{new}.weight", b).astype("float16"))
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()

    def _forward(self, tokens: torch.Tensor, **options: Any) -> Any:
        self._saves_memory = len(tokens) > MOST_TOKENS_KEPT
        is_bfloat16 = self._device.type == "cpu" and int8.float_type() is torch.bfloat16
        # The fused kernel takes less memory, but has no use for a CPU's bfloat16 instructions.
        self._model.set_attn_implementation("eager" if is_bfloat16 and not self._saves_memory else "sdpa")
        with torch.autocast("cpu", enabled=is_bfloat16):  # The adapter's own weights stay in float32.
            return self._model(tokens[None], **options)

    def _mask(self, places: torch.Tensor) -> torch.Tensor:
        """What is added to the attention scores. `places` gives each token's place in its own example."""
        at = torch.arange(len(places), device=self._device)
        distance = at[:, None] - at
        is_hidden = (distance < 0) | (distance > places[:, None])
        mask = torch.zeros_like(is_hidden, dtype=self._model.model.norm.weight.dtype).masked_fill(is_hidden, -torch.inf)
        return torch.nn.functional.pad(mask, (len(self._heading), 0))[None, None]

    def _feed_forward(self, forward: Any, hidden: torch.Tensor) -> Any:
        return checkpoint(forward, hidden, use_reentrant=False) if self._saves_memory else forward(hidden)

    def _tensor(self, values: Sequence[Any]) -> torch.Tensor:
        return torch.tensor(values, device=self._device)
