"""The default model's path, on the real engine, with a toy that has Qwen3's architecture and chat format."""

import asyncio
import json

import gguf
import numpy as np
import pytest

from footwork import Agent, tool
from footwork.models import Message, Request, load_model, sizes

TEMPLATE = (
    "{% if tools %}<|im_start|>system\n# Tools\n\n<tools>{% for tool in tools %}\n{{ tool | tojson }}{% endfor %}"
    '\n</tools>\n\nWrite a call as:\n<tool_call>\n{"name": NAME, "arguments": OBJECT}\n</tool_call><|im_end|>\n'
    "{% endif %}{% for message in messages %}{% if message.role == 'tool' %}"
    "<|im_start|>user\n<tool_response>\n{{ message.content }}\n</tool_response><|im_end|>\n"
    "{% else %}<|im_start|>{{ message.role }}\n{{ message.content or '' }}{% for call in message.tool_calls or [] %}"
    '<tool_call>\n{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}\n'
    "</tool_call>{% endfor %}<|im_end|>\n{% endif %}{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
CALL = f"<tool_call>\n{json.dumps({'name': 'tide', 'arguments': {'harbour': 'Hull'}})}\n</tool_call>"
AFTER_A_RESULT = "</tool_response><|im_end|>\n<|im_start|>assistant\n"
ANSWER, END = "High tide is at 14:52.", "<|im_end|>"


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    """Its next token follows from the last alone: a call, unless that was a result. Each of those is one token."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    follows = {AFTER_A_RESULT: ANSWER, ANSWER: END, CALL: END, "Goal:": "<think>", "<think>": END}
    tokens = [*map(chr, printable), *map(chr, range(256, 324)), "ab", *follows, END]
    embeddings, output = np.zeros((2, len(tokens), 32), np.float32)
    embeddings[:, 0] = output[tokens.index(CALL), 0] = 1
    for place, (last, following) in enumerate(follows.items(), 1):
        embeddings[tokens.index(last)] = np.eye(32)[place]
        output[tokens.index(following), place] = 1
    tensors = {"token_embd": embeddings, "output": output, "output_norm": np.ones(32, np.float32)}
    tensors |= {f"blk.0.{name}_norm": np.ones(32, np.float32) for name in ("attn", "attn_q", "attn_k", "ffn")}
    for name in ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"):
        tensors[f"blk.0.{name}"] = np.zeros((32, 32), np.float32)

    writer = gguf.GGUFWriter(path := tmp_path_factory.mktemp("qwen") / "toy.gguf", "qwen3")
    counts = {"block_count": 1, "context_length": 16384, "embedding_length": 32, "feed_forward_length": 32}
    for key, count in (counts | {"attention.head_count": 1}).items():
        writer.add_uint32(f"qwen3.{key}", count)
    writer.add_layer_norm_rms_eps(1e-6)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("qwen2")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.NORMAL] * 257 + [gguf.TokenType.USER_DEFINED] * 5 + [gguf.TokenType.CONTROL])
    writer.add_token_merges(["a b"])
    writer.add_eos_token_id(tokens.index(END))
    writer.add_add_bos_token(False)
    writer.add_chat_template(TEMPLATE)
    for name, tensor in tensors.items():
        writer.add_tensor(f"{name}.weight", tensor)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return f"local:{path}"


def tide(harbour: str) -> str:
    """Get the time of high tide."""
    return f"14:52 in {harbour}"


@pytest.mark.parametrize("read_only", [True, False])
def test_qwen3_makes_its_own_calls_and_is_still_guarded(toy, read_only, monkeypatch):
    monkeypatch.setitem(sizes.GOOD_AT_CALLS_FROM, "qwen3", 1)
    agent = Agent(toy, [tool(tide, read_only=read_only)])
    run = agent.run("When is high tide in Hull?")
    assert (run.state.seat.strategy, bool(run.pending)) == ("native", not read_only)
    for call in run.pending:
        agent.decide(run.id, call.id)
        run = agent.resume(run.id)
    assert (run.calls[0].result, run.answer) == ("14:52 in Hull", ANSWER)
    assert [request.purpose for request in run.requests][-3:] == ["step", "step", "outcome"]


def test_a_document_is_not_continued_with_a_tag_of_the_chat_format(toy):
    async def continued(model):
        await model.open()
        return await model.reply(Request("plan", (Message("user", "Goal:"),), max_tokens=1, raw=True), print)

    assert asyncio.run(continued(load_model(toy))).text not in ("<think>", "")


@pytest.mark.parametrize(
    ("architecture", "parameters", "is_good"), [("qwen3", 4.02e9, True), ("qwen3", 2e9, False), ("smollm3", 4e9, False)]
)
def test_the_family_and_the_size_decide(architecture, parameters, is_good):
    assert sizes.is_good_at_calls(architecture, parameters) == is_good
