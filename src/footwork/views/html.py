"""A run as a piece of HTML, for a notebook. It has no script and no colours of its own, so it suits any theme."""

from html import escape

from footwork.core.notation import call_text
from footwork.core.state import State
from footwork.core.text import clip, shorten
from footwork.core.turn import Call, Step
from footwork.core.wording import language_of
from footwork.views.question import effects, question

LAST_STEPS = 50
LONGEST_TEXT = 1000
"""Tokens. A notebook stores what it shows, and `run.calls` has the rest."""


def as_html(state: State) -> str:
    turn, ended = state.turn, state.turn.ended
    facts = [state.status, turn.outcome, state.host.abilities.exact_name or state.host.model, f"{turn.elapsed:.1f} s"]
    rows = [_row("task", _text(turn.task))]
    left_out = max(len(turn.steps) - LAST_STEPS, 0)
    if left_out:
        rows.append(_row("…", _text(f"{left_out:,} earlier steps")))
    rows += [_row(f"step {number}", _step(step)) for number, step in enumerate(turn.steps[left_out:], left_out + 1)]
    rows += [_row("waiting", _text(_wait(call, state))) for call in state.pending]
    if ended:
        said = {"answer": ended.answer, "output": ended.output, "reason": ended.reason, "effects": effects(state)}
        rows += [_row(label, _text(text)) for label, text in said.items() if text]
    title = f"<b>Run {escape(state.run_id)}</b> · {escape(' · '.join(filter(None, facts)))}"
    # These classes keep Jupyter from reading "$5 and $6" as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{title}<table>{"".join(rows)}</table></div>'


def _wait(call: Call, state: State) -> str:
    way = "supply" if call.why == "client" else "decide"
    asked = question(call, language_of(state.turn.request))
    return f"{asked}\nIt is call {call.id} ({call.why}). Use agent.{way}, then agent.resume."


def _step(step: Step) -> str:
    words = step.conclusion.in_words if step.conclusion else step.hint or step.thought
    return _text(words) + "".join(map(_call, step.calls))


def _call(call: Call) -> str:
    """One line, which opens to the whole call and its result."""
    whole, result = call_text(call.name, call.arguments), call.status if call.result is None else call.result
    code = f"<code>{escape(shorten(whole, 100))}</code>"
    line = f"{f'sent back: <s>{code}</s>' if call.problem else code} → {escape(shorten(result, 100))}"
    return f"<details><summary>{line}</summary>{_text(whole)}{_text(result)}</details>"


def _row(label: str, html: str) -> str:
    style = 'style="text-align: left; vertical-align: top"'
    return f"<tr><th {style}>{label}</th><td {style}>{html}</td></tr>"


def _text(text: str) -> str:
    return f'<div style="white-space: pre-wrap">{escape(clip(text, LONGEST_TEXT))}</div>' if text else ""
