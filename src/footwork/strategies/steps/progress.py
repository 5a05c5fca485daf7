"""How far a turn has got with its plan: which actions are done, untried or blocked."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from footwork.core.events import Intended
from footwork.core.rows import occurs_in
from footwork.core.tools import ToolSpec
from footwork.core.turn import Call, Step, Turn

MIN_DISTINCTIVE_RESULT = 60
"""In characters. Two results of this length are not the same by chance."""


@dataclass(frozen=True)
class Progress:
    """How far a turn has got with its plan."""

    turn: Turn
    intent: Intended
    """The plan, as far as it still binds the model."""

    @property
    def accepted(self) -> list[Call]:
        """The calls that were not sent back."""
        return [call for call in self.turn.calls if not call.problem]

    @property
    def sent_back(self) -> list[Call]:
        return [call for step in self.turn.planned_steps for call in step.calls if call.problem]

    @property
    def found_nothing(self) -> bool:
        return all(call.status != "ok" or call.found_nothing for call in self.accepted)

    @property
    def undone(self) -> list[str]:
        """The ordered actions that did not succeed at their last try, and that no condition has ruled out."""
        done = self.turn.done
        last = {call.name: call.status == "ok" or call.key in done for call in self.accepted}
        return [name for name in self.intent.actions if not last.get(name) and self.turn.verdicts.get(name, True)]

    @property
    def untried(self) -> list[str]:
        return [name for name in self.undone if all(call.name != name for call in self.accepted)]

    @property
    def lacks_an_id(self) -> bool:
        """Whether the last step's call was sent back for an id that nobody gave."""
        calls = [call for step in self.turn.planned_steps[-1:] for call in step.calls]
        return any(doubt.code == "unknown_id" for call in calls for doubt in call.doubts)

    def unused(self, tools: Sequence[ToolSpec]) -> list[ToolSpec]:
        """The look-ups that have not been proposed."""
        used = {call.name for call in self.turn.calls}
        look_ups = [spec for spec in tools if spec.read_only or spec.name in self.intent.look_ups]
        return [spec for spec in look_ups if spec.name not in used]

    @property
    def unjudged(self) -> list[str]:
        return [name for name in self.untried if self.intent.actions[name] and name not in self.turn.verdicts]

    @property
    def unordered(self) -> list[str]:
        """The tools that were sent back because the request does not order them."""
        calls = (call for call in self.sent_back if any(doubt.code == "not_in_plan" for doubt in call.doubts))
        return list(dict.fromkeys(call.name for call in calls))

    @property
    def missed(self) -> Call | None:
        """The last step's look-up, if it failed or was empty. Actions do not count, as a retry would be a guess."""
        calls = [call for step in self.steps_without_progress[:1] for call in step.calls if not call.problem]
        return next(
            (call for call in calls if call.is_look_up and (call.found_nothing or call.status == "failed")), None
        )

    @property
    def denied(self) -> Call | None:
        """The last call that was not sent back, if a person denied it with no reason."""
        return next((call for call in self.accepted[-1:] if call.denied and not call.correction), None)

    @property
    def is_just_corrected(self) -> bool:
        return any(call.correction for step in self.turn.steps[-1:] for call in step.calls)

    @property
    def steps_without_progress(self) -> list[Step]:
        """The steps since the last one that brought something new, latest first. A correction counts as new."""
        return list(takewhile(self._made_no_progress, reversed(self.turn.planned_steps)))

    def _made_no_progress(self, step: Step) -> bool:
        is_old_news = bool(step.calls) and all(map(self._finds_the_same, step.calls))
        return is_old_news or (step.missed and not any(call.correction for call in step.calls))

    def _finds_the_same(self, call: Call) -> bool:
        """Whether a look-up in the model's own words repeated an earlier result. A short one may be chance."""
        if not call.is_look_up or len(call.result or "") < MIN_DISTINCTIVE_RESULT:
            return False
        earlier = [one for one in self.turn.calls if one.step < call.step and one.name == call.name]
        is_users = all(occurs_in(str(value), self.turn.request) for value in call.arguments.values())
        return not is_users and any(one.result == call.result for one in earlier)
