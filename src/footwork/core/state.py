"""A run's state: a fold over its events and nothing else."""

import functools
import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from footwork.core import events as e
from footwork.core.findings import Finding, Origin
from footwork.core.model import Reply, Usage
from footwork.core.results import is_empty_json
from footwork.core.tools import ToolSpec


@dataclass(frozen=True)
class Call:
    """One use of a tool in a run: its arguments, how far it has got, and its result."""

    id: str
    step: int
    name: str
    arguments: dict[str, Any]
    status: Literal["requested", "held", "allowed", "running", "ok", "failed", "refused"] = "requested"
    result: str | None = None
    """The whole result, however little of it the model was shown. None until there is one."""
    why: e.Hold | None = None
    """What a held call waits for."""
    traceback: str = ""
    ignored: tuple[str, ...] = ()
    problem: str = ""
    """Why it was sent back to the model, if it was. It then never reached its tool."""
    doubts: tuple[Finding, ...] = ()
    """Why it waits, waited or was sent back, as far as the guard is the cause."""
    origins: tuple[Origin, ...] = field(default=(), repr=False)
    """For a call that was held, the rows that its arguments were taken from."""
    decision: e.Decided | None = field(default=None, repr=False)
    """What a person last decided for it."""
    edited: bool = False
    asked: dict[str, Any] | None = field(default=None, repr=False)
    """The arguments as the model wrote them, if a hook has changed them and no person has."""
    informs: bool = field(default=False, repr=False)
    amounts_in_words: tuple[str, ...] = field(default=(), repr=False)
    finished: e.Finished | None = field(default=None, repr=False)
    child: str | None = None
    """For a call to an agent, the id of the run that serves it."""
    usage: Usage = field(default_factory=Usage)
    """The tokens of that run."""
    cost: float = field(default=0.0, repr=False)
    inner: e.Inner | None = None
    screened: e.Screened | None = field(default=None, repr=False)
    made: tuple[str, ...] = field(default=(), repr=False)
    """The calls that the child run had made when it last stopped."""
    spec: ToolSpec | None = field(default=None, repr=False, compare=False)

    @property
    def is_look_up(self) -> bool:
        """Whether its tool is marked read-only, or a small model has taken it for one that is."""
        return self.informs or bool(self.spec and self.spec.read_only)

    @property
    def found_nothing(self) -> bool:
        """Whether it is a look-up that worked, and came back empty."""
        is_empty = bool(self.finished and self.finished.empty) or is_empty_json(self.result or "")
        return self.status == "ok" and self.is_look_up and is_empty

    @property
    def is_dry(self) -> bool:
        """Whether it was only recorded, in a dry run."""
        return bool(self.finished and self.finished.dry)

    @property
    def denied(self) -> bool:
        """Whether a person said no to it."""
        return bool(self.decision and self.decision.action == "deny")

    @property
    def correction(self) -> str:
        """What a person said as they denied it. That is the user's own word, as the request is."""
        return self.decision.text if self.decision and self.denied else ""

    @property
    def is_uncertain(self) -> bool:
        """Whether it was cut off, and nobody has said since whether it took effect."""
        was_skipped = bool(self.decision and self.decision.action == "skip")
        return not self.inner and (self.why == "unknown" or was_skipped)

    @functools.cached_property
    def key(self) -> str:
        """Equal for two calls of one tool with the same arguments, defaults apart."""
        return call_key(self.name, self.spec.without_defaults(self.arguments) if self.spec else self.arguments)

    @functools.cached_property
    def key_as_asked(self) -> str:
        """The `key` that it had before any hook changed it. A hook's fresh stamp does not make a repeat a new call."""
        return self.key if self.asked is None else replace(self, arguments=self.asked).key

    @property
    def effect(self) -> e.Effect:
        """The call as another run or turn is told of it."""
        return e.Effect(self.name, self.arguments, self.asked)


_decode_whole = json.JSONDecoder(parse_float=lambda text: int(n) if (n := float(text)) % 1 == 0 else n).decode
_encode_sorted = json.JSONEncoder(sort_keys=True).encode


def call_key(name: str, arguments: dict[str, Any]) -> str:
    """Equal for calls that ask for the same thing, however their keys are ordered or their numbers written."""
    return name + _encode_sorted(_decode_whole(json.dumps(arguments)))


def _innermost(call: Call) -> Call:
    if not (inner := call.inner):
        return call
    held = Call(inner.call_id, inner.step, inner.name, inner.arguments, "held", why=call.why)
    return replace(held, doubts=call.doubts, origins=call.origins)


@dataclass
class Step:
    """One decision that was not the answer: some calls, a reply that could not be read, or a part settled in words."""

    first_event: int
    task: str
    seat: e.Seat
    reply: Reply | None
    calls: list[Call] = field(default_factory=list)
    thought: str = ""
    hint: str = ""
    findings: tuple[Finding, ...] = ()
    """Why the guard sent back the answer that this step would have been."""
    conclusion: e.Concluded | None = None
    escalated: bool = False

    @property
    def went_wrong(self) -> bool:
        """Whether it could not be read, or all its calls were sent back or failed."""
        failures = [bool(call.problem) or call.status == "failed" for call in self.calls]
        return bool(self.hint) or (bool(failures) and all(failures))

    @property
    def missed(self) -> bool:
        """Whether it brought nothing new: it neither judged a condition, nor had an effect, nor found anything."""
        return not self.conclusion and not any(call.status == "ok" and not call.found_nothing for call in self.calls)


@dataclass
class Turn:
    """One task of a conversation. A run is the last turn of its events."""

    started: e.Started
    first_event: int
    steps: list[Step] = field(default_factory=list)
    forked: e.Forked | None = None
    ended: e.Ended | None = None
    reply: Reply | None = None
    """The reply that gave the answer."""
    draft: str | None = None
    """The answer in words, once only its type is left to do."""
    draft_outcome: e.Outcome | None = None
    rejections: list[tuple[str, str]] = field(default_factory=list)
    """Each attempt at the typed answer, and what was wrong with it."""
    kind: e.Classified | None = None
    intent: e.Intended | None = None
    overruled: bool = False
    """Since `intent` was written, someone has corrected the model or taken over from it. It no longer binds."""
    planned_at: int = 0
    """How many steps had been taken when `intent` was written."""
    taken_over_at: int | None = None
    """How many had been taken when another model took the seat, if one has since."""
    limit: str = ""
    interrupted: bool = False
    prompted: bool = False
    usage: Usage = field(default_factory=Usage)
    usage_by_model: dict[str, Usage] = field(default_factory=dict)
    """Without that of child runs."""
    cost: float | None = 0.0
    """In US dollars, with that of child runs. None once any reply has had no known price."""
    escalations: dict[int, str] = field(default_factory=dict)
    """The reason for each step that was escalated, by its number. The answer is the step after the last."""
    elapsed: float = 0.0
    overflows: int = 0
    guest: e.Seated | None = None
    """A model that holds the seat for a few steps."""
    guest_until: int = 0
    earlier_effects: dict[str, e.Effect] = field(default_factory=dict)
    """What other attempts at this task have done, and the `uncertain` calls, by key."""
    uncertain: set[str] = field(default_factory=set)
    """The keys of the calls in this conversation that were cut off, and may or may not have taken effect."""
    always: set[str] = field(default_factory=set)
    """The tools that a person has allowed for good."""
    done: dict[str, Call] = field(default_factory=dict)
    """The calls that succeeded, by key, the latest last."""
    seen: set[tuple[str, str | None]] = field(default_factory=set)
    idle_steps: int = 0
    """How many steps in a row brought nothing that the model had not seen before."""

    @functools.cached_property
    def task(self) -> str:
        """The request, and then its material."""
        attached = (f"[Attached: {one.name}]\n{one.text}".strip() for one in self.started.attachments)
        return "\n\n".join([self.started.task, *attached])

    @property
    def run_id(self) -> str:
        return (self.forked or self.started).run_id

    @property
    def request(self) -> str:
        """The user's own words. Only they can order an action."""
        return self.started.task[: self.started.material_at].strip()

    @property
    def words(self) -> str:
        """The request, and then each correction that came with a denial."""
        return "\n".join([self.request, *(call.correction for call in self.calls if call.correction)])

    @property
    def material(self) -> str:
        """What came with the request, such as piped text."""
        return self.task[self.started.material_at or len(self.started.task) :].strip("\r\n")

    @property
    def calls(self) -> list[Call]:
        return [call for step in self.steps for call in step.calls]

    @property
    def effects(self) -> list[Call]:
        """The calls with effects that ran, and those that may have. In a dry run, those that would have run."""
        ran = (call for call in self.calls if call.status == "ok" or call.made or call.is_uncertain)
        return [call for call in ran if not (call.spec and call.spec.read_only)]

    @property
    def notes(self) -> list[Finding]:
        """What the tools said of how they got their figures, each note once."""
        notes = (note for call in self.calls if call.finished for note in call.finished.notes)
        return list({str(note): note for note in notes}.values())

    @property
    def actions(self) -> list[Call]:
        """The `effects`, without the unmarked tools that a small model took for look-ups."""
        return [call for call in self.effects if not call.is_look_up]

    @property
    def verdicts(self) -> dict[str, bool]:
        """For each planned action whose condition was judged, whether it holds."""
        conclusions = (step.conclusion for step in self.planned_steps if step.conclusion)
        return {one.action: one.kind != "skipped" for one in conclusions if one.action}

    @property
    def planned_steps(self) -> list[Step]:
        """The steps taken under the present `intent`."""
        return self.steps[self.planned_at :]

    @property
    def said(self) -> str:
        """What the user was given: the answer, and the typed answer that was made of it."""
        if not self.ended:
            return ""
        return "\n".join(filter(None, [self.ended.answer, self.ended.output if self.draft is not None else ""]))

    @property
    def outcome(self) -> e.Outcome | None:
        if self.ended and self.ended.status is e.Status.DONE:
            # Release 1 recorded no outcome, but it did mark a question.
            asked = any(step.conclusion and step.conclusion.kind == "question" for step in self.steps[-1:])
            return self.ended.outcome or ("asked" if asked else "completed")
        return "gave_up" if self.ended and self.ended.status is e.Status.LIMIT else None

    def spend(self, usage: Usage, cost: float | None) -> None:
        """Add to its `usage` and its `cost`."""
        self.usage += usage
        self.cost = None if self.cost is None or cost is None else self.cost + cost

    @property
    def open_calls(self) -> list[Call]:
        return [call for step in self.steps[-1:] for call in step.calls if call.result is None]


class State:
    """All that is known of a run and the conversation before it, worked out from their events alone."""

    run_id: str
    host: e.Seat
    """The run's own model, which has the seat whenever no guest does."""
    first_seat: e.Seat
    """The seat that the run began with, as it is now that its model has been opened."""
    owner: str

    def __init__(self, events: Iterable[e.Event] = ()) -> None:
        self.events: list[e.Event] = []
        self.turns: list[Turn] = []
        self.unread: list[e.Replied] = []
        """Replies that no decision has come of yet. A strategy that starts over is given them again."""
        self.has_read = False
        """Whether the conversation has text that is not the user's: material, a result, or another agent's task."""
        self.condensed = 0
        self.passes = 0
        self.seated_at: dict[str, int] = {}
        self.step_start = 0
        """The index of the first event of the step that is being decided."""
        for event in events:
            self.apply(event)

    @property
    def turn(self) -> Turn:
        """The latest turn of the conversation, which is this run: its `task`, `steps` and `calls`."""
        return self.turns[-1]

    @property
    def setup(self) -> e.Setup:
        """The run's tools, instructions and limits."""
        return self.turn.started.setup

    @property
    def seat(self) -> e.Seat:
        """The model that decides the next step, with its strategy."""
        guest = self.turn.guest
        return guest.seat if guest and len(self.turn.steps) < self.turn.guest_until else self.host

    def seat_at(self, step: int) -> e.Seat:
        """Who decided this step, or is deciding it now."""
        return self.turn.steps[step - 1].seat if step <= len(self.turn.steps) else self.seat

    @property
    def escalations(self) -> dict[int, str]:
        """The turn's `escalations`, without any step that was handed back to the first model."""
        steps = self.turn.steps
        taken = [*(step.escalated for step in steps), self.seat is not self.host]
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
        """For a name that is no tool of the run, a spec that promises nothing."""
        return next((spec for spec in self.setup.tools if spec.name == tool), None) or ToolSpec(tool)

    @property
    def pending(self) -> list[Call]:
        """The calls that wait for a person. A child's call stands in for the call that made the child."""
        held = [call for call in self.turn.open_calls if call.status == "held" and not self.turn.ended]
        return [_innermost(call) for call in held]

    def call_of(self, event: e.Requested) -> Call:
        """The call that `event` asks for, before anything has come of it."""
        call = Call(event.call_id, event.step, event.name, event.arguments, spec=self.spec(event.name))
        call = replace(call, ignored=event.ignored, problem=event.problem, doubts=event.findings)
        return replace(call, informs=event.informs, amounts_in_words=event.amounts_in_words)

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
                self.first_seat = event.setup.seat
                self.has_read |= bool(turn.material or event.caller)
                self._take_seat(e.Seated(event.setup.seat))
                turn.earlier_effects = self._by_key(event.caller.effects if event.caller else ())
                turn.always = set(event.setup.always)
                self._carry_uncertainty()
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
                turn.kind, self.unread = event, []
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
                turn.interrupted = False  # A stop that cuts a call off ends in this wait.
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
                self.has_read |= not any(
                    one.spec and one.spec.additive for one in turn.open_calls if one.id == event.call_id
                )
                outcome = {"status": event.outcome, "result": event.result, "traceback": event.traceback}
                self._update(event.call_id, why=None, finished=event, **outcome)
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
        """Each effect under its key, and under the one that it had as the model asked for it."""
        forms = ((one, form) for one in effects for form in (one.arguments, one.asked) if form is not None)
        return {call_key(one.name, self.spec(one.name).without_defaults(form)): one for one, form in forms}

    def _carry_uncertainty(self) -> None:
        """A call that was cut off in an earlier turn may have taken effect, so a later turn must not just repeat it."""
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
            # A fork's guest replaces a step of a script, but escalation skips no reply of either model's.
            for other in self.seated_at:
                self.seated_at[other] += other != model and second.model in (other, model)

    def _resume(self) -> None:
        turn = self.turn
        if turn.ended and turn.ended.status is e.Status.FAILED and not turn.ended.aborted:
            turn.rejections = []
            if turn.guest and len(turn.steps) + 1 in turn.escalations:  # The second model failed, so the first tries.
                turn.guest, self.unread = None, []
        turn.ended, turn.interrupted, turn.prompted = None, False, False
        for call in turn.open_calls:
            if call.inner:  # Only the child knows whether it still waits.
                self._update(call.id, status="allowed", why=None, inner=None)

    def _take_seat(self, event: e.Seated) -> None:
        turn = self.turn
        self.unread, turn.prompted = [], False
        if turn.rejections and self.seat.abilities.person:  # Their slips cost the next model no attempt.
            turn.rejections = []
        if event.reason:
            turn.escalations[len(turn.steps) + 1], turn.rejections = event.reason, []
        if turn.intent and not event.stand_in and event.seat.model != self.seat.model:
            turn.taken_over_at = len(turn.steps)
            turn.overruled |= event.seat.abilities.person or not event.reason
        self.seated_at.setdefault(event.seat.model, self.seated_at[self.seat.model] if event.stand_in else self.passes)
        if event.stand_in and self.seat is self.first_seat and event.seat.model == self.seat.model:
            self.first_seat = event.seat
        if event.stand_in and self.seat is not self.host:
            turn.guest = event
        elif event.steps is None:
            self.host, turn.guest = event.seat, None
        else:
            turn.guest, turn.guest_until = event, len(turn.steps) + event.steps

    def _new_step(self) -> Step:
        turn = self.turn
        step = Step(self.step_start, turn.task, self.seat, self._last_reply)
        turn.steps.append(step)
        step.escalated = len(turn.steps) in turn.escalations and step.seat is not self.host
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
            # A refusal is no news to a model that has made the same call before.
            known = ((call, self.turn.done.get(call.key) if call.status == "refused" else None) for call in calls)
            self._close_step([(call.key, (earlier or call).result) for call, earlier in known])
