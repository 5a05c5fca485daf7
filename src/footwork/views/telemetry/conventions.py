"""Every attribute's name. OpenTelemetry's GenAI conventions are still in development, so they are all kept here."""

import contextlib
import os
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

from footwork.core import events as e
from footwork.core.model import Message, Reply, Usage
from footwork.core.state import State
from footwork.core.text import as_json, well_formed
from footwork.core.turn import Call

Attributes = dict[str, Any]
ERROR, STATUS = "error.type", "footwork.status"


def wants_content() -> bool:
    said = os.environ.get("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "")
    return said.strip().lower() in ("true", "span_only", "span_and_event")


def agent(state: State) -> tuple[str, Attributes]:
    caller = state.turn.started.caller
    attributes = _operation("invoke_agent", state) | _model(state.host) | {"footwork.strategy": state.host.strategy}
    del attributes["gen_ai.provider.name"]  # The conventions keep it for an agent that runs elsewhere.
    return f"invoke_agent {caller.name}" if caller else "invoke_agent", attributes


def chat(state: State, seat: e.Seat, purpose: str | None, max_tokens: int | None) -> tuple[str, Attributes]:
    attributes = _operation("chat", state) | _model(seat)
    attributes |= {"gen_ai.request.max_tokens": max_tokens, "footwork.purpose": purpose}
    attributes["gen_ai.request.temperature"] = seat.settings.get("temperature")
    with contextlib.suppress(ValueError):
        server = urlsplit(seat.settings.get("base_url", ""))
        attributes["server.address"] = server.hostname
        attributes["server.port"] = server.port or {"http": 80, "https": 443}.get(server.scheme)
    return f"chat {attributes['gen_ai.request.model']}", attributes


def tool(state: State, call: Call) -> tuple[str, Attributes]:
    description = next(spec.description for spec in state.setup.tools if spec.name == call.name)
    step = state.turn.steps[-1]
    sent = step.reply.calls if step.reply and len(step.reply.calls) == len(step.calls) else ()
    return f"execute_tool {call.name}", _operation("execute_tool", state) | {
        "gen_ai.tool.name": call.name,
        "gen_ai.tool.type": "function",
        "gen_ai.tool.description": description or None,
        "gen_ai.tool.call.id": (sent[step.calls.index(call)].id or None) if sent else None,
        "footwork.call.id": call.id,
    }


def response(reply: Reply) -> Attributes:
    return usage(reply.usage) | {"gen_ai.response.finish_reasons": [_finish_reason(reply)]}


def usage(used: Usage) -> Attributes:
    """A model that counts nothing reports nothing, rather than zero."""
    return {
        "gen_ai.usage.input_tokens": used.input_tokens or None,
        "gen_ai.usage.output_tokens": used.output_tokens or None,
        "gen_ai.usage.cache_read.input_tokens": used.cached_tokens or None,
        "gen_ai.usage.reasoning.output_tokens": used.reasoning_tokens or None,
    }


def agent_content(state: State) -> Attributes:
    ended, instructions = state.turn.ended, state.setup.instructions
    answer = ended and (ended.output or ended.answer)
    content = chat_content([Message("user", state.turn.task)], Reply(answer) if answer else None)
    return content | {"gen_ai.system_instructions": _json([_text(instructions)]) if instructions else None}


def chat_content(messages: Iterable[Message], reply: Reply | None) -> Attributes:
    content = {"gen_ai.input.messages": _json([_message(message) for message in messages])}
    if reply:
        said = _message(Message("assistant", reply.text, reply.calls)) | {"finish_reason": _finish_reason(reply)}
        content["gen_ai.output.messages"] = _json([said])
    return content


def tool_content(call: Call) -> Attributes:
    result = call.result if call.status == "ok" else None
    return {"gen_ai.tool.call.arguments": _json(call.arguments), "gen_ai.tool.call.result": result}


def _operation(name: str, state: State) -> Attributes:
    caller = state.turn.started.caller
    return {
        "gen_ai.operation.name": name,
        "gen_ai.agent.name": caller.name if caller else None,
        "gen_ai.conversation.id": state.turns[0].started.run_id,
        "footwork.run.id": state.run_id,
    }


def _model(seat: e.Seat) -> Attributes:
    provider, _, model = well_formed(seat.model).partition(":")
    return {"gen_ai.provider.name": provider, "gen_ai.request.model": model or provider}


def _finish_reason(reply: Reply) -> str:
    return "length" if reply.cut_off else "tool_call" if reply.calls else "stop"


def _message(message: Message) -> dict[str, Any]:
    parts = [_text(message.text)] if message.text else []
    if message.answers:
        parts = [{"type": "tool_call_response", "id": message.answers.id, "response": message.text}]
    parts += [
        {"type": "tool_call", "id": one.id, "name": one.name, "arguments": one.arguments} for one in message.calls
    ]
    return {"role": message.role, "parts": parts}


def _text(text: str) -> dict[str, Any]:
    return {"type": "text", "content": text}


def _json(value: object) -> str:
    return well_formed(as_json(value))
