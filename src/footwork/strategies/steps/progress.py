"""Where the record stands with what the request ordered."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from footwork.core.events import Intended
from footwork.core.results import is_empty
from footwork.core.state import Call, Step, Turn
from footwork.core.tools import ToolSpec

UNORDERED = "The user did not order {}."
ELSEWHERE, ASK = "Another tool may find it.", "I must ask."
"""How the note on a lacking value ends."""


@dataclass(frozen=True)
class Progress:
    turn: Turn
    intent: Intended

    @property
    def made(self) -> list[Call]:
        """The calls that were not sent back."""
        return [call for call in self.turn.calls if not call.problem]

    @property
    def sent_back(self) -> list[Call]:
        return [call for step in self.turn.planned_steps for call in step.calls if call.problem]

    @property
    def found_nothing(self) -> bool:
        return not any(map(brought_news, self.made))

    @property
    def verdicts(self) -> dict[str, bool]:
        """For each action whose condition was judged, whether it holds."""
        conclusions = (step.conclusion for step in self.turn.planned_steps if step.conclusion)
        return {one.action: one.kind != "skipped" for one in conclusions if one.action}

    @property
    def undone(self) -> list[str]:
        """The ordered actions that did not succeed at their last try, and that no condition has ruled out."""
        last = {call.name: call.status for call in self.made}
        return [name for name in self.intent.actions if last.get(name) != "ok" and self.verdicts.get(name, True)]

    @property
    def untried(self) -> list[str]:
        return [name for name in self.undone if all(call.name != name for call in self.made)]

    def was_told(self, advice: str) -> bool:
        """Whether the last step's call was sent back with this advice."""
        return any(call.problem.endswith(advice) for step in self.turn.planned_steps[-1:] for call in step.calls)

    def unused(self, tools: Sequence[ToolSpec]) -> list[ToolSpec]:
        """The look-ups that have not been proposed."""
        used = {call.name for call in self.turn.calls}
        look_ups = [spec for spec in tools if spec.read_only or spec.name in self.intent.look_ups]
        return [spec for spec in look_ups if spec.name not in used]

    @property
    def unjudged(self) -> list[str]:
        return [name for name in self.untried if self.intent.actions[name] and name not in self.verdicts]

    @property
    def unordered(self) -> list[str]:
        """The tools that were sent back because the request does not order them."""
        return list({call.name: None for call in self.sent_back if call.problem == UNORDERED.format(call.name)})

    @property
    def missed(self) -> Call | None:
        """The last step's look-up, if it failed or was empty. Urged to try an action again, the model would guess."""
        calls = [call for step in self.fruitless[:1] for call in step.calls if not call.problem]
        look_ups = [call for call in calls if call.name not in self.intent.actions]
        return next((call for call in look_ups if call.status in ("ok", "failed")), None)

    @property
    def fruitless(self) -> list[Step]:
        """The steps since the last one that brought something new."""
        steps = reversed(self.turn.planned_steps)
        return list(takewhile(lambda step: not (step.conclusion or any(map(brought_news, step.calls))), steps))


def brought_news(call: Call) -> bool:
    return call.status == "ok" and not is_empty(call.result or "")
