"""Real training: a few steps on SmolLM2-135M, and whole runs of `footwork train` on a toy Qwen3."""

import asyncio
import importlib.util
import json
from dataclasses import replace

import numpy as np
import pytest
from standins import cafe
from support import TINY, require

from footwork import SetupError
from footwork.core.model import Message, Request, Training
from footwork.core.tools import by_name
from footwork.lessons.book import Lessons
from footwork.models import load_model
from footwork.models.local import engine, machine, scores
from footwork.models.local.adapters import Record, read_record, write_record
from footwork.models.local.weights import trainable
from footwork.strategies.transcript import heading, tool_lines, transcript
from footwork.training import exam, train

SPECS = [one.spec for one in by_name(cafe.TOOLS).values()]
TRAINING = Training(tool_lines(SPECS))
LESSONS = [replace(one, today="Monday 2026-05-04") for one in Lessons(cafe.lessons()).all_for(SPECS)]


@pytest.fixture(scope="module", autouse=True)
def _torch():
    require(importlib.util.find_spec("peft"), "needs torch and PEFT: pip install -e '.[train]'")


@pytest.fixture(scope="module")
def qwen(_torch, tmp_path_factory):
    from standins import toy_qwen

    return str(toy_qwen.write(tmp_path_factory.mktemp("qwen")))


@pytest.mark.parametrize("base", ["smollm2", "qwen3"])
def test_the_engine_reads_the_same_tokens_as_torch_and_agrees_with_it(base, qwen, tmp_path):
    from footwork.training.learner import Learner, Tokenizer

    spec, weights = asyncio.run(trainable(qwen if base == "qwen3" else TINY.removeprefix("local:")))
    tokenizer, parts = Tokenizer(weights, heading(TRAINING)), transcript([LESSONS[5]])
    example, steps = tokenizer.example(parts), 40 if base == "qwen3" else 12
    learner = Learner(weights, tokenizer.heading, steps)
    untrained = learner.scores(example).numpy(force=True)
    for _ in range(steps):
        learner.learn([example])
    learner.reread()
    trained = learner.scores(example).numpy(force=True)
    learner.export(tmp_path / "adapter.gguf")
    write_record(Record(spec, "adapter.gguf", TRAINING), tmp_path)
    model, tokens = load_model(f"local:{tmp_path}", context=2048), tokenizer.heading + example.tokens
    moved = np.argsort(untrained - trained)[:12]

    async def in_the_engine(adapted):
        await model.open()
        async with model._engine.lease(Request("test", ()), print) as lease:
            await lease.adapt(adapted)
            text = heading(TRAINING)
            for part in parts:  # A prompt ends where a part does, or after its label.
                for prompt in (text, text + part.text[: part.text.find(":") + 1])[: 2 * part.written]:
                    start = await scores.tokenize(lease.client, prompt)
                    assert start == tokens[: len(start)]
                text += part.text
            assert await scores.tokenize(lease.client, text) == tokens
            places = [len(tokenizer.heading) + example.written[at] for at in sorted(moved)]
            listed = [(await scores._next_tokens(lease, tokens[:at]))[0] for at in places]
            return np.array([one.get(tokens[at], min(one.values())) for one, at in zip(listed, places, strict=True)])

    moved.sort()
    gain = np.mean(trained[moved] - untrained[moved])
    assert gain > 0.5
    assert np.median(np.abs(asyncio.run(in_the_engine(True)) - trained[moved])) < gain / 5
    assert np.mean(trained[moved] - asyncio.run(in_the_engine(False))) > gain / 2


def test_examples_that_are_read_together_do_not_see_each_other(qwen):
    from footwork.training.learner import Learner, Tokenizer

    weights = asyncio.run(trainable(qwen))[1]
    tokenizer = Tokenizer(weights, heading(TRAINING))
    first, second = (tokenizer.example(transcript([lesson])) for lesson in LESSONS[4:6])
    learner = Learner(weights, tokenizer.heading, 30)
    for _ in range(30):
        learner.learn([first, second])
    apart = np.concatenate([learner.scores(one).numpy(force=True) for one in (first, second)])
    assert np.abs(learner.scores(first, second).numpy(force=True) - apart).max() < 0.1


@pytest.mark.parametrize("way", ["in_integers", "in_floats"])
def test_an_eight_bit_layer_passes_values_and_gradients_as_the_real_one_does(way, monkeypatch):
    import torch

    from footwork.training import int8

    monkeypatch.setattr(int8, "fastest", lambda: (getattr(int8, way), 1))
    layer, values = torch.nn.Linear(256, 128, bias=False), torch.randn(1, 40, 256)
    values[..., 7] *= 300
    results = []
    for one in (layer, int8.Int8Linear(layer)):
        given = values.clone().requires_grad_()
        (output := one(given)).backward(torch.linspace(-1, 1, 128).expand_as(output))
        results.append((output, given.grad))
    assert all((ours - real).norm() < 0.02 * real.norm() for real, ours in zip(*results, strict=True))


@pytest.fixture
def passes(monkeypatch):
    """The number of lessons that each model in turn passes. A toy would pass none."""
    counts = []
    monkeypatch.setattr(exam, "examine", lambda *_: exam.Mark(counts.pop(0)))
    return counts


def test_training_goes_on_after_an_interruption_as_if_there_had_been_none(qwen, tmp_path, monkeypatch, passes):
    from footwork.training import fitting, learner

    def trained(folder):
        passes.extend([True] * 4)
        return (folder / train(LESSONS, cafe.TOOLS, folder, base=qwen, examples=12).record.adapter).read_bytes()

    def learn(self, examples):
        taken.append(self.step)
        if len(taken) == 4:
            raise KeyboardInterrupt
        return real(self, examples)

    monkeypatch.setattr(fitting, "SAVE_EVERY", 0)
    monkeypatch.setattr(learner, "REREAD_EVERY", 1)
    whole, taken, real = trained(tmp_path / "whole"), [], learner.Learner.learn
    monkeypatch.setattr(learner.Learner, "learn", learn)
    with pytest.raises(KeyboardInterrupt):
        trained(tmp_path / "cut")
    assert read_record(tmp_path / "cut") is None
    assert trained(tmp_path / "cut") == whole and taken[:5] == [0, 1, 2, 3, 3]


def test_a_model_that_is_no_better_is_not_put_in_place(qwen, tmp_path, passes):
    def trained(examples, after, before):
        passes.extend([*after, *before])
        return train(LESSONS, cafe.TOOLS, tmp_path, base=qwen, examples=examples)

    assert not trained(2, (True, False), (True, True)).is_in_place and not read_record(tmp_path)
    mine = [tmp_path / "candidate/cv.txt", tmp_path / "adapter-mine.gguf"]
    for file in mine:
        file.touch()
    first = trained(2, (True, False), (True, False))
    assert not trained(4, (False, True), (True, False)).is_in_place and read_record(tmp_path) == first.record
    passes.extend([False] * 4)
    assert not train(LESSONS, cafe.TOOLS, tmp_path, base=qwen, examples=2, instructions="Be brief.").is_in_place
    better = trained(6, (True, True), (True, False))
    assert read_record(tmp_path) == better.record and (better.record.scores.before, better.record.scores.after) == (
        1,
        2,
    )
    files = {file for file in tmp_path.rglob("[!.]*") if file.is_file()}
    assert files == {tmp_path / "training.json", tmp_path / better.record.adapter, *mine}


def test_a_new_process_finds_the_base_models_saved_prompt_beside_an_adapter(qwen, tmp_path, passes):
    passes.extend([True] * 4)
    name = train(LESSONS, cafe.TOOLS, tmp_path, base=qwen, examples=2).model
    request = Request("kind", (Message("system", "A long standing prompt.\n" * 20),), 1, max_tokens=1, raw=True)

    async def tokens_read():
        engine.unload_unused()
        await (model := load_model(name, context=2048)).open()
        usage = (await model.reply(request, lambda _: None)).usage
        return usage.input_tokens - usage.cached_tokens

    assert asyncio.run(tokens_read()) > 50 and asyncio.run(tokens_read()) < 5


def test_the_command_makes_a_folder_that_runs_with_no_torch(qwen, footwork, tmp_path):
    (tmp_path / "lessons.jsonl").write_text("\n".join(map(json.dumps, cafe.lessons())))
    done = footwork("train", "lessons.jsonl", "-t", cafe.__file__, "-o", "model", "-m", qwen, "--examples", 4)
    assert done.returncode == 0, done.stderr
    (tmp_path / "torch.py").write_text("raise SystemExit('torch was imported')")
    ran = footwork("run", "Hello", "-m", "local:./model", "-t", cafe.__file__, "--max-steps", 1, "--context", 2048)
    assert ", trained" in ran.stderr and "torch" not in ran.stderr
    assert "takes over" not in ran.stderr.partition("call")[0]


@pytest.mark.parametrize(
    ("cause", "lessons", "tools"),
    [
        ("at least 10 lessons, and there are 3", LESSONS[:3] * 5, cafe.TOOLS),
        (r"lessons\[0\]: there is no tool refund", LESSONS, cafe.TOOLS[:1]),
        (r"lessons\[12\].*answer", [*LESSONS, {"task": "Hi"}], cafe.TOOLS),
        ("no file of lessons", "nowhere.jsonl", cafe.TOOLS),
    ],
)
def test_bad_lessons_are_refused_before_any_work(cause, lessons, tools, tmp_path):
    with pytest.raises(SetupError, match=cause):
        train(lessons, tools, tmp_path / "model", base="no/such-model")
    assert not (tmp_path / "model").exists()


def test_too_little_memory_is_said_before_training(qwen, tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "free_memory", lambda: 10**8)
    with pytest.raises(SetupError, match="100 MB is free"):
        train(LESSONS, cafe.TOOLS, tmp_path, base=qwen)
