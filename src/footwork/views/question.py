"""What a person is shown before a call, so that they can judge it, and after a run, so that they know what it did."""

from footwork.core.notation import call_shown, call_text
from footwork.core.state import State
from footwork.core.text import shorten
from footwork.core.turn import Call
from footwork.core.wording import Language, language_of, say

MOST_EFFECTS = 10


def question(call: Call, language: Language) -> str:
    """The whole call, the row behind each id with the others that it might have meant, and the doubts."""
    lines = [call_shown(call.name, call.arguments)]
    for origin in call.origins:
        lines.append(f"  {origin.value}: {origin.row}")
        lines += [f"    {say('or_row', language, row=row)}" for row in origin.others]
        if (unlisted := origin.count - 1 - len(origin.others)) > 0:
            lines.append(f"    {say('more_rows', language, count=unlisted)}")
    # One line each, so that no value can pass for a row or for another doubt.
    return "\n".join([*lines, *(f"  ? {shorten(doubt.text(language), 300)}" for doubt in call.doubts)])


def effects(state: State) -> str:
    """The calls with effects that ran. That none did is said only where the answer might suggest otherwise."""
    turn, language = state.turn, language_of(state.turn.request)
    lines = []
    for call in turn.effects[:MOST_EFFECTS]:
        text = shorten(call_text(call.name, call.arguments), 200)
        lines.append(say("perhaps", language, call=text) if call.is_uncertain else text)
    if len(turn.effects) > MOST_EFFECTS:
        lines.append(say("more_calls", language, count=len(turn.effects) - MOST_EFFECTS))
    if lines and state.setup.dry_run:
        lines.insert(0, say("dry_run", language))
    could_act = state.host.abilities.small and not all(spec.read_only for spec in state.setup.tools)
    tried_to = any(not call.is_look_up for call in turn.calls)
    return "\n".join(lines) or (say("no_effects", language) if could_act or tried_to else "")
