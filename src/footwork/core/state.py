"""A run's state: a fold over its events and nothing else."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal

from footwork.core import events as e
from footwork.core.model import Image, Reply, Usage
from footwork.core.tools import ToolSpec
from footwork.core.turn import Call, Step, Turn, call_key

Role = Literal["first", "successor", "guest"]
"""Why a model has the seat: the run began with it, it took over for good, or it takes a few steps and hands back."""


class State:
    """All that is known of a run and the conversation before it, worked out from their events alone."""

    run_id: str
    host: e.Seat
    """The run's own model, which has the seat whenever no guest does."""
    host_role: Role
    owner: str

    def __init__(self, events: Iterable[e.Event] = ()) -> None:
        self.events: list[e.Event] = []
        self.turns: list[Turn] = []
        self.unread: list[e.Replied] = []
        """The replies of the step in progress. A strategy that restarts the step is given them again."""
        self.has_untrusted_text = False
        """Whether the conversation has text that is not the user's: material, a result, or another agent's task."""
        self.untranscribed: dict[str, Image] = {}
        """The pictures that a model which cannot see would know nothing of, by id."""
        self.condensed = 0
        self.passes = 0
        self.seated_at: dict[str, int] = {}
        """For each model, the count of `passes` from which its `Request.position` is measured."""
        self.step_start = 0
        """The index of the first event of the step that is being decided."""
        for event in events:
            self.apply(event)

    @property
    def turn(self) -> Turn:
        """The latest turn of the conversation, which is this run: its `task`, `steps` and `calls`."""
        return self.turns[-1]

    @property
    def conversation(self) -> str:
        """What all its turns have in common: the first one's id, or its task if it came from elsewhere."""
        return self.turns[0].started.run_id or self.turns[0].task

    @property
    def setup(self) -> e.Setup:
        """The run's tools, instructions and limits."""
        return self.turn.started.setup

    @property
    def seat(self) -> e.Seat:
        """The model that decides the next step, with its strategy."""
        guest = self.turn.guest
        return guest.seat if guest and self.role == "guest" else self.host

    @property
    def role(self) -> Role:
        """Why that model has the seat."""
        return "guest" if self.turn.guest and len(self.turn.steps) < self.turn.guest_until else self.host_role

    def seat_at(self, step: int) -> e.Seat:
        """Who decided this step, or is deciding it now."""
        return self.turn.steps[step - 1].seat if step <= len(self.turn.steps) else self.seat

    @property
    def escalations(self) -> dict[int, str]:
        """The turn's `escalations`, without any step that was handed back to the first model."""
        steps = self.turn.steps
        taken = [*(step.escalated for step in steps), self.role == "guest"]
        return {number: reason for number, reason in self.turn.escalations.items() if taken[number - 1]}

    @property
    def status(self) -> e.Status:
        """Where the run stands."""
        if self.turn.ended:
            return self.turn.ended.status
        held = any(call.status == "held" for call in self.turn.open_calls)
        return e.Status.WAITING if held or self.turn.prompted else e.Status.RUNNING

    @property
    def caller(self) -> e.Caller | None:
        """The call that this run serves, if it is a child run. A fork of one serves nobody."""
        started = self.turn.started
        return started.caller if started.run_id == self.run_id else None

    def spec(self, tool: str) -> ToolSpec:
        """The spec of the run's tool with this name. An unknown name gets a blank one, which has effects."""
        return next((spec for spec in self.setup.tools if spec.name == tool), None) or ToolSpec(tool)

    @property
    def pending(self) -> list[Call]:
        """The calls that wait for a person. For a sub-agent, it is the call that waits inside the child run."""
        held = [call for call in self.turn.open_calls if call.status == "held" and not self.turn.ended]
        return [_innermost(call) for call in held]

    def call_of(self, event: e.Requested) -> Call:
        """The `Call` for `event`, in its initial state."""
        return Call(
            event.call_id,
            event.step,
            event.name,
            event.arguments,
            ignored=event.ignored,
            problem=event.problem,
            doubts=event.findings,
            informs=event.informs,
            amounts_in_words=event.amounts_in_words,
            spec=self.spec(event.name),
        )

    def apply(self, event: e.Event) -> None:
        """Bring the state up to date with one more event."""
        if isinstance(event, e.Started):
            self.turns.append(Turn(event, len(self.events)))
        self.events.append(event)
        turn = self.turn
        turn.elapsed = max(turn.elapsed, event.elapsed)
        match event:
            case e.Started():
                self.run_id, self.owner, self.step_start = event.run_id, event.owner, len(self.events)
                self.has_untrusted_text |= bool(turn.material or event.caller)
                self.host, self.host_role, self.unread = event.setup.seat, "first", []
                self.seated_at.setdefault(self.host.model, self.passes)
                turn.earlier_effects = self._by_key(event.caller.effects if event.caller else ())
                turn.always = set(event.setup.always)
                self._carry_uncertainty()
                self.untranscribed |= {
                    one.image.id: one.image for one in event.attachments if one.image and not one.text
                }
            case e.Forked():
                self.run_id, self.owner = event.run_id, event.owner
                turn.forked, turn.guest = event, None
                turn.escalations.pop(len(turn.steps) + 1, None)
                turn.earlier_effects |= self._by_key(event.effects)
            case e.Seated():
                self._take_seat(event)
            case e.Prompted():
                turn.prompted = True
            case e.Replied():
                self._count_pass(event)
            case e.Planned():
                self.unread = []
            case e.Classified():
                turn.classified, self.unread = event, []
            case e.Intended():
                turn.intent, turn.overruled, self.unread = event, False, []
                turn.planned_at, turn.taken_over_at = len(turn.steps), None
            case e.Concluded():
                self._new_step().conclusion = event
                self._close_step([(event.kind, event.text)])
            case e.Misread():
                step = self._new_step()
                step.hint, step.findings = event.hint, event.findings
                self._close_step([("", event.hint)])
            case e.Requested():
                step = self._new_step() if event.step > len(turn.steps) else turn.steps[-1]
                step.thought = step.thought or event.thought
                step.calls.append(self.call_of(event))
            case e.Screened():
                asked = next(call.arguments for call in turn.open_calls if call.id == event.call_id)
                changed = {} if event.arguments is None else {"arguments": event.arguments, "asked": asked}
                self._update(event.call_id, screened=event, **changed)
            case e.Held():
                turn.interrupted = False  # Cancelling during a call leaves the run waiting, so clear the flag.
                question = {"doubts": event.doubts, "origins": event.origins}
                self._update(event.call_id, status="held", why=event.why, inner=event.inner, **question)
            case e.Decided():
                self._decide(event)
            case e.Begun():
                self._update(event.call_id, status="running")
            case e.Withdrawn():
                self._update(event.call_id, status="allowed")
            case e.Delegated():
                self._update(event.call_id, child=event.run_id, usage=Usage(), cost=0.0)
            case e.Spent():
                so_far = next(call for call in turn.open_calls if call.id == event.call_id)
                turn.spend(event.usage, event.cost)
                spent = {"usage": so_far.usage + event.usage, "cost": so_far.cost + (event.cost or 0)}
                self._update(event.call_id, made=event.made, **spent)
            case e.Finished():
                self.has_untrusted_text |= not any(
                    one.spec and one.spec.additive for one in turn.open_calls if one.id == event.call_id
                )
                outcome = {"status": event.outcome, "result": event.result, "traceback": event.traceback}
                self._update(event.call_id, why=None, finished=event, **outcome)
                self.untranscribed |= {} if event.transcribed else {image.id: image for image in event.images}
            case e.Transcribed():
                image = self.untranscribed.pop(event.image_id)
                for one in self.turns:
                    one.transcribe(image, event.text)
            case e.Drafted():
                turn.draft, turn.reply, self.unread = event.answer, self._last_reply, []
                turn.draft_outcome = event.outcome
            case e.Rejected():
                turn.rejections.append((self.unread[-1].reply.text, event.reason))
                self.unread = []
            case e.Condensed():
                self.condensed, self.unread = event.entries, []
            case e.Overflowed():
                turn.overflows, self.unread = turn.overflows + 1, []
            case e.Limited():
                turn.limit, self.unread = event.reason, []
            case e.Interrupted():
                turn.interrupted = True
            case e.Resumed():
                self._resume()
            case e.Ended():
                turn.ended = event
                if turn.draft is None:
                    turn.reply = self._last_reply if event.answer is not None else None

    @property
    def _last_reply(self) -> Reply | None:
        return self.unread[-1].reply if self.unread else None

    def _by_key(self, effects: Iterable[e.Effect]) -> dict[str, e.Effect]:
        """Index the effects by call key, both after and before any hook changed their arguments."""
        forms = ((one, form) for one in effects for form in (one.arguments, one.asked) if form is not None)
        return {call_key(one.name, self.spec(one.name).without_defaults(form)): one for one, form in forms}

    def _carry_uncertainty(self) -> None:
        """Carry over the last turn's cut-off calls. They may have taken effect, so repeating one needs approval."""
        for before in self.turns[-2:-1]:
            unsettled = [before.earlier_effects[key] for key in before.uncertain if key not in before.done]
            unsettled += [call.effect for call in before.open_calls if call.is_uncertain]
            self.turn.earlier_effects |= (carried := self._by_key(unsettled))
            self.turn.uncertain = set(carried)

    def _count_pass(self, event: e.Replied) -> None:
        turn, model = self.turn, self.seat.model
        turn.prompted = False
        self.unread.append(event)
        self.passes += 1
        abilities = self.seat.abilities
        is_free = abilities.free or abilities.in_process or abilities.scripted or abilities.person
        turn.spend(event.reply.usage, 0.0 if is_free else event.reply.cost)
        turn.usage_by_model[model] = turn.usage_by_model.get(model, Usage()) + event.reply.usage
        if second := self.setup.escalate:
            # A script picks its reply by position. Keep each model's position still while the other one answers.
            for other in self.seated_at:
                if other != model and second.model in (other, model):
                    self.seated_at[other] += 1

    def _resume(self) -> None:
        turn = self.turn
        if turn.ended and turn.ended.status is e.Status.FAILED and not turn.ended.aborted:
            turn.rejections = []
            if turn.guest and len(turn.steps) + 1 in turn.escalations:  # The second model failed: back to the first.
                turn.guest, self.unread = None, []
        turn.ended, turn.interrupted, turn.prompted = None, False, False
        for call in turn.open_calls:
            if call.inner:  # Only the child knows whether it still waits.
                self._update(call.id, status="allowed", why=None, inner=None)

    def _take_seat(self, event: e.Seated) -> None:
        turn = self.turn
        self.unread, turn.prompted = [], False
        if turn.rejections and self.seat.abilities.person:  # A person's invalid answers use up no attempts.
            turn.rejections = []
        if event.reason:
            turn.escalations[len(turn.steps) + 1], turn.rejections = event.reason, []
        if turn.intent and not event.stand_in and event.seat.model != self.seat.model:
            turn.taken_over_at = len(turn.steps)
            turn.overruled |= event.seat.abilities.person or not event.reason
        self.seated_at.setdefault(event.seat.model, self.seated_at[self.seat.model] if event.stand_in else self.passes)
        if event.stand_in and self.role == "guest":
            turn.guest = event
        elif event.steps is None:
            if not (event.stand_in and event.seat.model == self.host.model):  # Or it has only been opened.
                self.host_role = "successor"
            self.host, turn.guest = event.seat, None
        else:
            turn.guest, turn.guest_until = event, len(turn.steps) + event.steps

    def _new_step(self) -> Step:
        turn = self.turn
        step = Step(self.step_start, self.seat, self._last_reply)
        step.escalated = len(turn.steps) + 1 in turn.escalations and self.role == "guest"
        turn.steps.append(step)
        self.unread = []
        return step

    def _close_step(self, outcomes: list[tuple[str, str | None]]) -> None:
        turn = self.turn
        # A person may well ask the same thing again, as when they wait for something to change.
        is_idle = turn.seen.issuperset(outcomes) and not turn.steps[-1].seat.abilities.person
        turn.idle_steps = turn.idle_steps + 1 if is_idle else 0
        turn.seen.update(outcomes)
        self.step_start = len(self.events)

    def _decide(self, decision: e.Decided) -> None:
        for call in self.turn.open_calls:
            if decision.action == "always" and decision.call_id == call.id:
                self.turn.always.add(call.name)
            if call.inner and call.inner.call_id == decision.call_id:  # The child has the same decision on record.
                return self._update(call.id, status="allowed", why=None, inner=None)
        because = f" Reason: {decision.text}" if decision.text else ""
        changes: dict[str, Any] = {"status": "allowed"}
        self.turn.overruled |= decision.action == "deny" and bool(decision.text)
        if decision.action == "edit":
            changes |= {"arguments": decision.arguments, "edited": True, "asked": None}
        elif decision.action == "retry":
            changes |= {"child": None}
        elif decision.action == "deny":
            changes = {"status": "refused", "result": f"Not run: the user denied this call.{because}"}
        elif decision.action == "skip":
            result = f"Skipped by the user after an interruption. It may or may not have taken effect.{because}"
            changes = {"status": "refused", "result": result}
            skipped = next(call for call in self.turn.open_calls if call.id == decision.call_id)
            self.turn.earlier_effects |= (keyed := self._by_key([skipped.effect]))
            self.turn.uncertain.update(keyed)
        elif decision.action == "supply":
            changes = {"status": "ok", "result": decision.text}
        self._update(decision.call_id, why=None, decision=decision, **changes)

    def _update(self, call_id: str, **changes: Any) -> None:
        calls = self.turn.steps[-1].calls
        at = next(at for at, call in enumerate(calls) if call.id == call_id)
        call = calls[at] = replace(calls[at], **changes)
        if call.status == "ok":
            self.turn.done.pop(call.key, None)
            self.turn.done[call.key] = call
        if all(call.result is not None for call in calls):
            # Count a refused duplicate as a repeat of the earlier result, so that loops are detected.
            known = ((call, self.turn.done.get(call.key) if call.status == "refused" else None) for call in calls)
            self._close_step([(call.key, (earlier or call).result) for call, earlier in known])


def _innermost(call: Call) -> Call:
    if not (inner := call.inner):
        return call
    held = Call(inner.call_id, inner.step, inner.name, inner.arguments, "held", why=call.why)
    return replace(held, doubts=call.doubts, origins=call.origins)
