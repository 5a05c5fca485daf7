"""Everything that can happen in a run.

Journals store these by class and field name, and old journals must keep opening: add fields with defaults. One that
is renamed or removed needs a rule in `journal/upgrade.py`.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from footwork.core.approval import Approve
from footwork.core.arguments import Schema
from footwork.core.findings import Finding, Origin
from footwork.core.lesson import Lesson
from footwork.core.model import Abilities, Image, Message, Reply, Training, Usage
from footwork.core.tools import FOR_THIS_REQUEST, ToolSpec


class Status(StrEnum):
    """Where a run stands. Each member is equal to its name in lower case, as in `run.status == "done"`."""

    RUNNING = "running"
    """It is being worked on, or is ready to be."""
    WAITING = "waiting"
    """It needs a person's decision or reply, or a result from outside."""
    DONE = "done"
    """It ended with an answer."""
    LIMIT = "limit"
    """It reached a step or time limit, or kept repeating itself."""
    FAILED = "failed"
    """An error stopped it. It can be resumed."""
    CANCELLED = "cancelled"
    """Someone stopped it. It can be resumed."""


Hold = Literal["approval", "repeat", "unknown", "client"]
Action = Literal["allow", "always", "edit", "deny", "retry", "skip", "supply"]
Outcome = Literal["completed", "asked", "gave_up"]


@dataclass(frozen=True)
class Seat:
    """The model, person or script that decides a run's steps, with its settings and the strategy it is asked by."""

    model: str
    strategy: str
    settings: dict[str, Any] = field(default_factory=dict)
    abilities: Abilities = field(default_factory=Abilities)
    version: int = 0
    """The strategy's version. One version cannot use the replies that another asked for."""
    named: bool = field(default=False, compare=False)
    """The user chose the strategy by name, so it is kept when another model stands in."""

    @property
    def training(self) -> Training | None:
        """The model's training, if this seat makes use of it."""
        return self.abilities.training if self.strategy == "trained" else None


@dataclass(frozen=True)
class Setup:
    """A run's configuration: enough to rebuild its agent in another process."""

    seat: Seat
    tools: tuple[ToolSpec, ...] = ()
    instructions: str = ""
    max_steps: int = 20
    max_seconds: float | None = None
    approve: Approve = "marked"
    folder: str = ""
    output: Schema | None = None
    """The JSON schema of a typed answer."""
    client: str = ""
    """A key by which the program that runs the external tools knows the run."""
    one_call: bool = False
    """Calls are made one at a time, even those that change nothing."""
    hooks: tuple[str, ...] = ()
    """The hooks' class names. An agent that lacks one of them may not drive the run."""
    lessons: tuple[Lesson, ...] = ()
    """The lessons that are shown with every task."""
    near_lessons: tuple[Lesson, ...] = ()
    """The lessons that were chosen as similar to this task."""
    lesson_file: str = ""
    escalate: Seat | None = None
    """The model that takes a step which the run's own cannot."""
    briefs: dict[str, str] = field(default_factory=dict)
    """The text that each tool's `brief` gave for this task, by tool name."""
    always: tuple[str, ...] = ()
    """The tools that a person had allowed permanently when the run began."""
    dry_run: bool = False
    """Only read-only tools are called. A call with effects is recorded, and not made."""
    max_cost: float | None = None
    owner: str = ""
    """The user that the run works for, as in `Context.owner`. Later turns, forks and sub-agents inherit it."""

    @property
    def guidance(self) -> str:
        """The instructions, and then the briefs that are not `recalled`."""
        lasting = {name: text for name, text in self.briefs.items() if not text.startswith(FOR_THIS_REQUEST)}
        briefs = (f"About the tool {name}. {text}" for name, text in lasting.items())
        return "\n\n".join(filter(None, [self.instructions, *briefs]))

    @property
    def lasting_briefs(self) -> dict[str, str]:
        """The part of each brief that is not about this task, if it has one."""
        parts = {name: text.partition(FOR_THIS_REQUEST)[0] for name, text in self.briefs.items()}
        return {name: text for name, text in parts.items() if text}

    @property
    def sources(self) -> list[str]:
        """The read-only tools that describe their data in a brief, such as `sql` and `files`."""
        briefs = self.lasting_briefs
        return [spec.name for spec in self.tools if spec.read_only and spec.name in briefs]

    @property
    def recalled(self) -> str:
        """The briefs that are all about this task, such as notes from memory. They are shown beside the task."""
        briefs = (text for text in self.briefs.values() if text.startswith(FOR_THIS_REQUEST))
        return "\n".join(text.removeprefix(FOR_THIS_REQUEST) for text in briefs)


@dataclass(frozen=True)
class Attachment:
    """A file that came with a task."""

    name: str
    text: str
    """A document's text, or a picture's OCR text for a model that cannot see."""
    image: Image | None = None
    digest: str = ""
    """Of the file as it was given."""


@dataclass(frozen=True)
class Effect:
    """The name and arguments of a call with effects, as one run passes them on to another."""

    name: str
    arguments: dict[str, Any]
    asked: dict[str, Any] | None = None
    """The arguments as the model wrote them, if a hook changed them."""


@dataclass(frozen=True)
class Caller:
    """The call that a child run serves."""

    run_id: str
    call_id: str
    name: str
    effects: tuple[Effect, ...] = ()
    """The effects of earlier attempts at the caller's task. Repeating one needs approval."""


@dataclass(frozen=True)
class Inner:
    """The call that a child run, or one of its own children, waits for."""

    call_id: str
    step: int
    name: str
    arguments: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Event:
    """The base class of all events. An event is an immutable record of one thing that happened in a run."""

    at: float = field(default=0.0, compare=False)
    """When it was recorded, in seconds since 1970."""
    elapsed: float = field(default=0.0, compare=False)
    """The run's working time by then. Waiting for a person is not work."""


@dataclass(frozen=True)
class Started(Event):
    """A task was given. Any events before this one are the conversation so far."""

    run_id: str
    task: str
    setup: Setup
    caller: Caller | None = None
    today: str = field(default="", compare=False)
    """The weekday and date where the task was given."""
    owner: str = ""
    """Any label, by which a program finds the runs that it is to drive. Unlike `Setup.owner`, it is not inherited."""
    id_chosen: bool = False
    """The user gave the id."""
    material_at: int | None = None
    """Where the user's own words end in `task`, if *material* follows: text that gives no orders, as from a pipe."""
    attachments: tuple[Attachment, ...] = ()
    """The attached files, which count as material too."""


@dataclass(frozen=True)
class Forked(Event):
    """This run was forked from the run `origin`, at `step`. The events before this one are shared with it."""

    run_id: str
    origin: str
    step: int
    effects: tuple[Effect, ...] = ()
    """The calls with effects that `origin` made from that step on. Making one again needs approval."""
    owner: str = ""


@dataclass(frozen=True)
class Seated(Event):
    """Another model, or a person, decides from here on: for the rest of the run, or for `steps` steps."""

    seat: Seat
    steps: int | None = None
    stand_in: bool = False
    """Swap the model in the seat for this one, which keeps its role, its position and any steps that it has left."""
    reason: str = ""
    """Why the step was escalated, if it was."""
    findings: tuple[Finding, ...] = ()
    """`reason` as findings, or why a trained model hands the run to its base model."""
    proposed: Effect | None = None
    """The call that the first model would have made."""


@dataclass(frozen=True)
class Prompted(Event):
    """The run waits for a person's reply, which will be recorded from elsewhere."""


@dataclass(frozen=True)
class Replied(Event):
    """The model replied to one request. `run.requests` has each request in full.

    To save space, the request is stored as its difference from the last one with the same `purpose`: the number of
    messages `kept`, the messages `added`, and the options `changed`.
    """

    purpose: str
    reply: Reply
    kept: int = 0
    added: tuple[Message, ...] = ()
    changed: dict[str, Any] = field(default_factory=dict)
    sent: dict[str, Any] = field(default_factory=dict, compare=False)
    """The HTTP body, as a diff. For each field: how many characters of its previous JSON are kept, and the rest."""


@dataclass(frozen=True)
class Unanswered(Event):
    """A request went to the model, and `error` came back in place of a reply. It is stored as in `Replied`."""

    purpose: str
    error: str
    kept: int = 0
    added: tuple[Message, ...] = ()
    changed: dict[str, Any] = field(default_factory=dict)
    sent: dict[str, Any] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Planned(Event):
    """The parts of the task that were still to do. Only old journals have it: a plan is now `Intended`."""

    parts: tuple[str, ...]
    revised: bool = False


@dataclass(frozen=True)
class Classified(Event):
    """A small model said what kind of request this is, before it had seen any tool or result."""

    chances: dict[str, float]
    """The probability of "order", "conditional", "slip" (the user corrects a detail), "question" and "stop"."""
    scored: bool = False
    """The chances are the model's own probabilities. Otherwise it has only named a kind."""


@dataclass(frozen=True)
class Intended(Event):
    """The `steps` strategy's plan: what the model takes the task to be, before it has seen any result."""

    goal: str
    language: str = ""
    """The language to reply in."""
    look_ups: tuple[str, ...] = ()
    """The tools that it expects to consult."""
    actions: dict[str, str] = field(default_factory=dict)
    """Each tool with effects that the task orders, and its condition if it has one."""
    impossible: bool = False
    """The task orders something that no tool does."""
    confidence: float | None = None
    """The probability of the least likely token in the list of actions, if the model's engine reports it."""


@dataclass(frozen=True)
class Concluded(Event):
    """A step ended with no call, as when the model judged whether the condition for an action holds."""

    text: str
    kind: Literal["written", "skipped", "question"] = "written"
    """"written" if the condition holds, and "skipped" if it does not. Only old journals have "question"."""
    action: str = ""
    """The action whose condition this step judged. It is skipped if the condition does not hold."""

    @property
    def in_words(self) -> str:
        """The text, followed by the verdict on the condition if there was one."""
        verdict = "does not hold" if self.kind == "skipped" else "holds"
        return f"{self.text} So the condition for {self.action} {verdict}." if self.action else self.text


@dataclass(frozen=True)
class Requested(Event):
    """The model asked for a tool call, which has not run yet. The calls of one step are recorded together."""

    call_id: str
    step: int
    name: str
    arguments: dict[str, Any]
    ignored: tuple[str, ...] = ()
    """Arguments that the model wrote but that the tool does not take."""
    problem: str = ""
    """Why the call is sent back to the model, as the model is told. It then never reaches its tool."""
    thought: str = ""
    findings: tuple[Finding, ...] = ()
    """The guard's findings: the cause of `problem` if there is one, and otherwise doubts."""
    informs: bool = False
    """The tool is not marked read-only, but by its description the model is sure that it only gives information."""
    amounts_in_words: tuple[str, ...] = ()
    """The amounts that the request spells out in words, as digits. The model read them from the request alone."""


@dataclass(frozen=True)
class Misread(Event):
    """A reply was unreadable, or was an answer that the guard or a hook refused. The model gets `hint`, and retries."""

    hint: str
    findings: tuple[Finding, ...] = ()
    """The guard's findings, if it was an answer that was sent back."""


@dataclass(frozen=True)
class Hooked(Event):
    """A hook changed or refused something. The event after this one holds what came of it."""

    hook: str
    subject: Literal["request", "call", "result", "answer"]
    refusal: str = ""


@dataclass(frozen=True)
class Screened(Event):
    """The hooks and the tool's approval rule have seen a call, and are not asked about it again."""

    call_id: str
    arguments: dict[str, Any] | None = None
    """The new arguments, if a hook changed them."""
    exempt: bool = False
    """The tool's `approval=` function said that this call needs no approval."""


@dataclass(frozen=True)
class Held(Event):
    """A call has to wait, and the run with it."""

    call_id: str
    why: Hold
    """"approval", "repeat" (it would repeat an effect), "unknown" (it was cut off) or "client" (an external tool)."""
    detail: str = ""
    inner: Inner | None = None
    """For a call to an agent: the call that needs the decision."""
    doubts: tuple[Finding, ...] = field(default=(), compare=False)
    origins: tuple[Origin, ...] = field(default=(), compare=False)
    """The rows that its arguments were taken from."""


@dataclass(frozen=True)
class Decided(Event):
    """A waiting call was allowed (once or always), edited, denied, retried, skipped, or supplied with its result."""

    call_id: str
    action: Action
    arguments: dict[str, Any] | None = None
    text: str = ""
    """The reason for a denial or a skip, or the result that a person supplied."""
    unseen: bool = False
    """No person looked at the call, as under `--yes`."""


@dataclass(frozen=True)
class Begun(Event):
    """A tool is about to run. If no `Finished` follows, nobody knows whether the call took effect."""

    call_id: str


@dataclass(frozen=True)
class Withdrawn(Event):
    """The run was stopped after `Begun` was written and before the tool started, so the call has yet to be made."""

    call_id: str


@dataclass(frozen=True)
class Delegated(Event):
    """A call to an agent is served by the child run `run_id`, which is on record and has done nothing yet."""

    call_id: str
    run_id: str


@dataclass(frozen=True)
class Spent(Event):
    """An agent that was called as a tool has used these tokens since its last `Spent`."""

    call_id: str
    usage: Usage
    made: tuple[str, ...] = ()
    """If the agent has not finished, all the calls that it has made so far."""
    cost: float | None = None
    """What those tokens cost, if that is known."""


@dataclass(frozen=True)
class Finished(Event):
    """A call has its result, which may be an error or a refusal."""

    call_id: str
    result: str
    outcome: Literal["ok", "failed", "refused"] = "ok"
    """A refused call never reached its tool."""
    traceback: str = ""
    empty: bool = False
    """This field and the next four are copied from the tool's `Result`."""
    files: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    notes: tuple[Finding, ...] = ()
    images: tuple[Image, ...] = ()
    dry: bool = False
    """The run is a dry run, so the call was not made."""
    transcribed: bool = False
    """`result` has the text of the `images`, for a model that cannot see."""


@dataclass(frozen=True)
class Transcribed(Event):
    """A model that cannot see has taken the seat, so a picture that another was shown has been read by OCR."""

    image_id: str
    text: str


@dataclass(frozen=True)
class Drafted(Event):
    """The model answered in words, and the answer has yet to be converted to the agent's `output` type."""

    answer: str
    outcome: Outcome | None = None


@dataclass(frozen=True)
class Rejected(Event):
    """The last reply did not fit the agent's `output` type, for this `reason`."""

    reason: str


@dataclass(frozen=True)
class Condensed(Event):
    """From here on, the model sees only a digest of the conversation's first `entries` tasks, steps and answers."""

    entries: int


@dataclass(frozen=True)
class Overflowed(Event):
    """A request was too long for the model's context, so later ones are made shorter."""

    detail: str


@dataclass(frozen=True)
class Limited(Event):
    """The run reached its step limit, or kept repeating itself. The model has one more step, in which to answer."""

    reason: str


@dataclass(frozen=True)
class Interrupted(Event):
    """Someone asked the run to stop."""

    by_name: bool = False
    """True for `cancel(run_id)`. False if only its driver was stopped, as by Ctrl-C."""


@dataclass(frozen=True)
class Resumed(Event):
    """The run continues after a failure or a cancellation, or because its child run no longer waits."""


@dataclass(frozen=True)
class Ended(Event):
    """The run ended, with this `status`. One that failed or was cancelled may later be `Resumed`."""

    status: Status
    answer: str | None = None
    reason: str = ""
    output: str = ""
    """The typed answer, as JSON."""
    unavailable: bool = False
    """The failure is not specific to this task, as with a bad key, so any other run would fail too."""
    outcome: Outcome | None = None
    """Whether the task was done, if the strategy can tell. `run.outcome` fills in the other cases."""
    aborted: bool = False
    """The run failed for a cause outside its events, such as an exception or the death of its driver."""
