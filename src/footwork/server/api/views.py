"""From a run's state to what the API shows of it."""

import contextlib
import json
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any, Literal, get_args

from footwork.core import events as e
from footwork.core.errors import FootworkError
from footwork.core.findings import Finding
from footwork.core.model import Reply, Usage
from footwork.core.requests import RequestLog, body_of
from footwork.core.state import State
from footwork.core.text import as_json, well_formed
from footwork.core.tools import ToolSpec
from footwork.core.turn import Call, Step, Turn
from footwork.core.wording import Language
from footwork.journal import Journal, codec
from footwork.models.http.tools import described
from footwork.run import Run
from footwork.runtime import forks, orphaned_calls
from footwork.runtime.approvals import ACTIONS, decisions
from footwork.server.api import conversations, files, previews
from footwork.server.api import shapes as s
from footwork.server.api.markdown import formatted
from footwork.server.errors import ApiError

_Pass = e.Replied | e.Unanswered


def run(
    run: Run,
    journal: Journal,
    tools: previews.Tools,
    *,
    stalled: bool = False,
    has_client: bool = False,
    taught: bool = False,
) -> s.RunView:
    state = run.state
    turn, setup, timeline = state.turn, state.setup, _Timeline(state, journal)
    events = state.events[turn.first_event :]
    forked = turn.forked
    planned = next((list(one.parts) for one in events if isinstance(one, e.Planned)), [])
    steps = timeline.steps()
    return s.RunView(
        id=state.run_id,
        task=turn.task,
        status=state.status,
        outcome=turn.outcome,
        answer=run.answer,
        formatted=formatted(run.answer or ""),
        reason=turn.ended.reason if turn.ended else "",
        model=state.host.model,
        strategy=state.host.strategy,
        person=state.seat.abilities.person,
        client=bool(setup.client),
        client_gone=bool(setup.client and turn.prompted and not turn.ended and not has_client),
        stalled=stalled,
        started=(forked or turn.started).at,
        seconds=turn.elapsed,
        usage=turn.usage,
        cost=turn.cost,
        usage_by_model=turn.usage_by_model,
        instructions=setup.instructions,
        lessons=[] if all(step.person for step in steps) else [one.task for one in run.lessons],
        taught=taught,
        approve=setup.approve,
        tools=[tool(spec) for spec in setup.tools],
        earlier=_earlier(state),
        latest=conversations.latest_turn(journal, state),
        origin=s.Origin(id=forked.origin, step=forked.step) if forked else None,
        plan=[turn.intent.goal] if turn.intent else planned,
        steps=steps,
        **_effects(turn),
        last_fork_step=0 if setup.client else forks.last_step(state),
        pending=[timeline.call(call) for call in state.pending],
        previews=_previews(journal, tools, state),
        decisions=decisions(events),
        rejections=[one.reason for one in events if isinstance(one, e.Rejected)],
        prompt=_prompt(run),
        files=files.files(state),
        position=len(state.events),
    )


def tool(spec: ToolSpec) -> s.ToolView:
    return s.ToolView(**{name: getattr(spec, name) for name in s.ToolView.model_fields})


def event(event_id: int, one: e.Event) -> dict[str, Any]:
    if isinstance(one, _Pass):  # Its request is large, and makes sense only with the earlier ones.
        one = replace(one, kept=0, added=(), changed={}, sent={})
    elif isinstance(one, e.Started):
        one = replace(one, attachments=tuple(replace(attached, image=None) for attached in one.attachments))
    elif isinstance(one, e.Finished):
        one = replace(one, images=())
    # An older run's schema may have an infinite default, which a strict reader of JSON would refuse.
    return {"id": event_id, **json.loads(codec.encode(one), parse_constant=str)}


def one_pass(state: State, number: int) -> s.PassDetail:
    first = state.turn.first_event
    places = [at for at, one in enumerate(state.events[first:], first) if isinstance(one, _Pass)]
    if not 1 <= number <= len(places):
        message = f"Run {state.run_id} has no pass {number}. It has {len(places)}, numbered from 1."
        raise ApiError(404, "not_found", message)
    passes = RequestLog(state.events[:first]).passes(state.events[first:])
    request, outcome = next(islice(passes, number - 1, None))
    seat = State(state.events[: places[number - 1]]).seat
    options = vars(request) | {"tools": [spec.name for spec in request.tools], "settings": seat.settings}
    options = {name: value for name, value in options.items() if value and name not in ("purpose", "messages")}
    return s.PassDetail(
        number=number,
        purpose=request.purpose,
        body={name: well_formed(text) for name, text in body_of(state.events, places[number - 1]).items()},
        messages=list(request.messages),
        options=options,
        tools=[described(spec) for spec in request.tools if request.native],
        reply=outcome.reply if isinstance(outcome, e.Replied) else Reply(),
        error=outcome.error if isinstance(outcome, e.Unanswered) else "",
    )


class _Timeline:
    """When each pass and each call began and ended, on the run's own clock."""

    def __init__(self, state: State, journal: Journal) -> None:
        self._state, self._journal = state, journal
        self._passes: dict[int, s.PassView] = {}
        self._begun: dict[str, float] = {}
        self._finished: dict[str, float] = {}
        first = state.turn.first_event
        for at, (before, one) in enumerate(pairwise(state.events[first:]), first + 1):
            if isinstance(one, _Pass):
                self._passes[at] = s.PassView(
                    number=len(self._passes) + 1,
                    purpose=one.purpose,
                    usage=one.reply.usage if isinstance(one, e.Replied) else Usage(),
                    start=before.elapsed,
                    seconds=one.elapsed - before.elapsed,
                )
            elif isinstance(one, e.Begun | e.Finished):
                (self._begun if isinstance(one, e.Begun) else self._finished)[one.call_id] = one.elapsed

    def steps(self) -> list[s.StepView]:
        state, turn = self._state, self._state.turn
        # The answer, or the step that is being decided, is shown as a step like the others.
        steps = turn.steps if turn.open_calls else [*turn.steps, Step(state.step_start, state.seat, None)]
        ends = [*(step.first_event for step in steps[1:]), len(state.events)]
        return [self._step(number, step, end) for number, (step, end) in enumerate(zip(steps, ends, strict=True), 1)]

    def call(self, call: Call) -> s.CallView:
        start, end = self._begun.get(call.id), self._finished.get(call.id)
        can_decide = call.status == "held" and not self._state.turn.ended
        fields = {name: value for name, value in vars(call).items() if name in s.CallView.model_fields}
        fields.update(_named(call), doubts=_findings(call.doubts), origins=list(map(vars, call.origins)))
        return s.CallView(
            **fields,
            is_uncertain=call.is_uncertain,
            at_work=call.why == "unknown" and orphaned_calls.is_at_work(self._journal, call),
            actions=list(ACTIONS[call.why]) if call.why and can_decide else [],
            start=start,
            seconds=None if start is None or end is None else end - start,
        )

    def _step(self, number: int, step: Step, end: int) -> s.StepView:
        events, (kind, text) = self._state.events, _outcome(step, self._state.turn)
        passes = [self._passes[at] for at in range(step.first_event, end) if at in self._passes]
        start = events[step.first_event - 1].elapsed
        seatings = [one for one in events[step.first_event : end] if isinstance(one, e.Seated) and one.reason]
        escalated = self._state.escalations.get(number, "")
        return s.StepView(
            number=number,
            kind=kind,
            model=step.seat.model,
            person=step.seat.abilities.person,
            escalated=escalated,
            escalation=_escalation(seatings) if escalated and seatings else None,
            findings=_findings(step.findings),
            thought=step.thought,
            text=text,
            calls=[self.call(call) for call in step.calls],
            passes=passes,
            usage=sum((one.usage for one in passes), Usage()),
            start=start,
            seconds=events[end - 1].elapsed - start,
        )


def _named(call: Call | e.Effect) -> dict[str, Any]:
    return {"name": call.name, "arguments": call.arguments, "arguments_json": as_json(call.arguments)}


def _findings(findings: Iterable[Finding]) -> list[s.FindingView]:
    return [
        s.FindingView(**vars(one), text={language: one.text(language) for language in get_args(Language)})
        for one in findings
    ]


def _escalation(seatings: list[e.Seated]) -> s.Escalation:
    last = seatings[-1]
    proposed = s.NamedCall(**_named(last.proposed)) if last.proposed else None
    return s.Escalation(findings=_findings(last.findings), proposed=proposed, times=len(seatings))


def _effects(turn: Turn) -> dict[str, Any]:
    """A turn's `effects`, `not_done` and `notes`."""
    effects = [] if turn.started.setup.dry_run else turn.effects
    tools = {spec.name for spec in turn.started.setup.tools}
    ran = {call.id for call in effects}
    others = [call for call in turn.calls if call.name in tools and not call.is_look_up and call.id not in ran]
    made, not_done = (list(map(_effect, calls)) for calls in (effects, others))
    return {"effects": made, "not_done": not_done, "notes": _findings(turn.notes)}


def _effect(call: Call) -> s.EffectView:
    outcome: Literal["done", "uncertain", "failed", "not_run"] = "not_run"
    if call.status == "ok":
        outcome = "not_run" if call.is_dry else "done"
    elif call.is_uncertain or call.made or call.status == "running" or call.why == "client":
        outcome = "uncertain"
    elif call.status == "failed" and not call.problem:
        outcome = "failed"
    made = [] if call.status == "ok" else list(call.made)
    return s.EffectView(**_named(call), call_id=call.id, outcome=outcome, made=made)


def _outcome(step: Step, turn: Turn) -> tuple[Any, str]:
    if step.conclusion:
        return step.conclusion.kind, step.conclusion.text
    if step.calls or step.hint:
        return "calls" if step.calls else "misread", step.hint
    return ("answer", turn.ended.answer) if turn.ended and turn.ended.answer is not None else ("open", "")


def _earlier(state: State) -> list[s.TurnView]:
    views = []
    for turn in state.turns[:-1]:
        ended = turn.ended or e.Ended(e.Status.CANCELLED)
        views.append(
            s.TurnView(
                id=turn.run_id,
                task=turn.task,
                status=ended.status,
                answer=ended.answer,
                formatted=formatted(ended.answer or ""),
                steps=len(turn.steps),
                **_effects(turn),
            )
        )
    return views


def _previews(journal: Journal, tools: previews.Tools, state: State) -> dict[str, s.Preview]:
    found = {}
    for call in state.pending:
        with contextlib.suppress(FootworkError):  # A child run may have moved on, or been deleted.
            found[call.id] = previews.waiting(journal, tools, state, call.id).preview()
    return found


def _prompt(run: Run) -> s.PromptView | None:
    request, state = run.prompt, run.state
    if not request:
        return None
    return s.PromptView(
        position=len(state.events),
        step=len(state.turn.steps) + 1,
        messages=list(request.messages),
        tools=[spec.name for spec in request.tools],
        output=None if state.turn.draft is None else state.setup.output,
    )
