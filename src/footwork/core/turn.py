"""A turn of a conversation, with its steps and their calls. `state` builds them from events."""

import functools
import json
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from footwork.core import events as e
from footwork.core.findings import Finding, Origin
from footwork.core.model import Image, Reply, Usage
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
    """This field and the next are copied from `Requested`."""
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
    """The calls with effects that the child run had made when it last stopped."""
    spec: ToolSpec | None = field(default=None, repr=False, compare=False)

    @property
    def is_look_up(self) -> bool:
        """Whether its tool is marked read-only, or a small model has judged it to be."""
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
        """The reason that a person gave for denying it. It counts as the user's own words, like the request."""
        return self.decision.text if self.decision and self.denied else ""

    @property
    def is_uncertain(self) -> bool:
        """Whether it was cut off, and nobody has said since whether it took effect."""
        was_skipped = bool(self.decision and self.decision.action == "skip")
        return not self.inner and (self.why == "unknown" or was_skipped)

    @functools.cached_property
    def key(self) -> str:
        """Equal for two calls of one tool with the same arguments, ignoring defaults."""
        return call_key(self.name, self.spec.without_defaults(self.arguments) if self.spec else self.arguments)

    @functools.cached_property
    def key_as_asked(self) -> str:
        """The `key` before any hook changed the arguments, so that an added timestamp cannot hide a repeat."""
        return self.key if self.asked is None else replace(self, arguments=self.asked).key

    @property
    def effect(self) -> e.Effect:
        """The call as an `Effect`, to pass on to another run or turn."""
        return e.Effect(self.name, self.arguments, self.asked)


_decode_whole = json.JSONDecoder(parse_float=lambda text: int(n) if (n := float(text)) % 1 == 0 else n).decode
_encode_sorted = json.JSONEncoder(sort_keys=True).encode


def call_key(name: str, arguments: dict[str, Any]) -> str:
    """Equal for calls that ask for the same thing, however their keys are ordered or their numbers written."""
    return name + _encode_sorted(_decode_whole(json.dumps(arguments)))


@dataclass
class Step:
    """One decision other than the answer: some calls, an unusable reply, or a verdict on a condition."""

    first_event: int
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
        """Whether it made no progress: it judged no condition, had no effect and found nothing."""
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
    """The answer in words, while it has yet to be converted to the output type."""
    draft_outcome: e.Outcome | None = None
    rejections: list[tuple[str, str]] = field(default_factory=list)
    """Each attempt at the typed answer, and what was wrong with it."""
    classified: e.Classified | None = None
    """What kind of request a small model took this for."""
    intent: e.Intended | None = None
    """The plan, under the `steps` strategy."""
    overruled: bool = False
    """The plan in `intent` no longer binds, as someone has since corrected the model or taken over from it."""
    planned_at: int = 0
    """How many steps had been taken when `intent` was written."""
    taken_over_at: int | None = None
    """How many steps had been taken when another model took the seat, if one has since."""
    limit: str = ""
    """Why the model must now answer, if it has reached a limit."""
    interrupted: bool = False
    prompted: bool = False
    usage: Usage = field(default_factory=Usage)
    usage_by_model: dict[str, Usage] = field(default_factory=dict)
    """Excludes child runs."""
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
    """The effects of other attempts at this task, and the `uncertain` calls, by key. A repeat needs approval."""
    uncertain: set[str] = field(default_factory=set)
    """The keys of the calls in this conversation that were cut off, and may or may not have taken effect."""
    always: set[str] = field(default_factory=set)
    """The tools that a person has allowed permanently."""
    done: dict[str, Call] = field(default_factory=dict)
    """The calls that succeeded, by key, the latest last."""
    seen: set[tuple[str, str | None]] = field(default_factory=set)
    idle_steps: int = 0
    """How many steps in a row brought nothing that the model had not seen before."""

    def __post_init__(self) -> None:
        self.attachments = self.started.attachments
        self.task = self._task_with_attachments()
        """The `request`, followed by its `material`."""

    def _task_with_attachments(self) -> str:
        attached = (f"[Attached: {one.name}]\n{one.text}".strip() for one in self.attachments)
        return "\n\n".join([self.started.task, *attached])

    def transcribe(self, image: Image, text: str) -> None:
        """Put a picture's text beside it, wherever this turn has it."""
        self.attachments = tuple(replace(one, text=text) if one.image == image else one for one in self.attachments)
        self.task = self._task_with_attachments()
        for step in self.steps:
            for at, call in enumerate(step.calls):
                if call.finished and image in call.finished.images:
                    step.calls[at] = replace(call, result=f"{call.result}\n{text}")
                    if self.done.get(call.key) is call:
                        self.done[call.key] = step.calls[at]

    @property
    def run_id(self) -> str:
        return (self.forked or self.started).run_id

    @property
    def request(self) -> str:
        """The user's own words, without the `material`. Only they can order an action."""
        return self.started.task[: self.started.material_at].strip()

    @property
    def user_text(self) -> str:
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
        """The calls with effects that ran, and those that may have. In a dry run, those that would have run.

        Any tool that is not marked read-only counts. Use this for what the user is told, and for safety.
        """
        ran = (call for call in self.calls if call.status == "ok" or call.made or call.is_uncertain)
        return [call for call in ran if not (call.spec and call.spec.read_only)]

    @property
    def notes(self) -> list[Finding]:
        """What the tools said of how they got their figures, each note once."""
        notes = (note for call in self.calls if call.finished for note in call.finished.notes)
        return list({str(note): note for note in notes}.values())

    @property
    def actions(self) -> list[Call]:
        """The `effects`, without the unmarked tools that a small model took for look-ups. Use this for prompts."""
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
    def agent_text(self) -> str:
        """The answer, and any typed answer that was made of it."""
        if not self.ended:
            return ""
        return "\n".join(filter(None, [self.ended.answer, self.ended.output if self.draft is not None else ""]))

    @property
    def outcome(self) -> e.Outcome | None:
        if self.ended and self.ended.status is e.Status.DONE:
            # Old journals store no outcome, but do mark a question.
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
