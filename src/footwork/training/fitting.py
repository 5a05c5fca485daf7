"""Fit an adapter to the examples: check that the machine can, say how long it takes, and keep checkpoints."""

import ctypes
import gc
import math
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from pickle import UnpicklingError

from footwork.core.errors import SetupError
from footwork.core.text import duration
from footwork.models.local import disk, machine
from footwork.models.local.adapters import CHECKPOINT
from footwork.models.local.checkpoint import read_json, read_tensors
from footwork.models.local.progress import say, size, steps_shown
from footwork.strategies.transcript import Part
from footwork.training import int8
from footwork.training.learner import FROZEN_SHARE, MOST_TOKENS_KEPT, RANK, Learner, Tokenizer, device

PER_STEP = 2
"""Examples."""
LONGEST_EXAMPLE = 1500
"""Tokens."""
TRAINED_SHARE = 1 - FROZEN_SHARE
SAVE_EVERY = 120
"""Seconds."""


def fit(weights: Path, heading: str, texts: Sequence[Sequence[Part]], adapter: Path) -> None:
    """Train on `texts`, and write `adapter`. A checkpoint beside it is gone on from."""
    tokenizer = Tokenizer(weights, heading)
    examples = [one for one in map(tokenizer.example, texts) if len(one.tokens) <= LONGEST_EXAMPLE]
    if too_long := len(texts) - len(examples):
        say(f"{too_long} of {len(texts)} examples are over {LONGEST_EXAMPLE:,} tokens, and are left out.")
    if not examples:
        raise SetupError("No lesson is short enough to train on. Have the tools give shorter results.")
    steps = [examples[at : at + PER_STEP] for at in range(0, len(examples), PER_STEP)]
    checkpoint = adapter.with_name(CHECKPOINT)
    _announce(weights, require_room(weights, adapter.parent), sum(len(example.tokens) for example in examples))
    learner = Learner(weights, tokenizer.heading, len(steps))
    if checkpoint.exists():
        try:
            learner.restore(checkpoint)
        except (RuntimeError, EOFError, LookupError, ValueError, UnpicklingError) as error:
            raise SetupError(f"{checkpoint} is damaged. Delete it to train from the start.") from error
    _give_memory_back()
    saved_at = time.monotonic()
    with steps_shown("Training", len(steps), learner.step) as report:
        for step in steps[learner.step :]:
            loss = learner.learn(step)
            _give_memory_back()
            report(learner.step, f"loss {loss:.2f}")
            if time.monotonic() - saved_at > SAVE_EVERY:
                learner.save(checkpoint)
                saved_at = time.monotonic()
    learner.export(disk.unfinished(adapter))
    disk.unfinished(adapter).replace(adapter)
    checkpoint.unlink(missing_ok=True)
    del learner
    gc.collect()
    _give_memory_back()


def require_room(weights: Path, folder: Path) -> int:
    """Raise unless there is memory and disk enough to train into `folder`. Returns the memory that it takes."""
    config, shapes = read_json(weights / "config.json"), [one.shape for one in read_tensors(weights).values()]
    widths = sum(sum(shape) for shape in shapes if len(shape) == 2 and config["vocab_size"] not in shape)
    adapted = int(RANK * widths * TRAINED_SHARE)
    disk.require_space(folder / CHECKPOINT, 2 * 12 * adapted)  # Two checkpoints, each with three float32 for a weight.
    layers = TRAINED_SHARE * config["num_hidden_layers"]
    activations = layers * (4 * config["intermediate_size"] + 12 * config["hidden_size"]) * MOST_TOKENS_KEPT
    embeddings = config["vocab_size"] * config["hidden_size"]
    memory = int(10**9 + _parameters(weights) + 2 * embeddings + 16 * adapted + 6 * activations)
    if device().type == "cpu" and memory > (free := machine.free_memory()):
        advice = "Close other programs, or choose a smaller base with -m."
        raise SetupError(f"Training needs about {size(memory)} of memory, and {size(free)} is free. {advice}")
    return memory


def _announce(weights: Path, memory: int, tokens: int) -> None:
    if device().type != "cpu":
        return say(f"Training on {device().type}, with {tokens:,} tokens.")
    # A weight takes two operations forward and two back, and all else takes about two thirds as long again.
    seconds = (2 + 2 * TRAINED_SHARE) * _parameters(weights) * tokens / int8.fastest()[1] * 5 / 3
    say(f"Training on the CPU, with {tokens:,} tokens. It takes about {size(memory)} and {duration(seconds)}.")
    say("The tests that follow may take half as long again.")


def _parameters(weights: Path) -> int:
    return sum(math.prod(tensor.shape) for tensor in read_tensors(weights).values())


def _give_memory_back() -> None:
    """glibc would keep the gigabytes that torch has freed."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
