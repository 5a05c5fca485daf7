"""What the JSON API takes and gives. The OpenAPI description is made from these."""

from typing import Any, Literal

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from footwork.core.approval import Approve
from footwork.core.events import Action, Hold, Outcome, Status
from footwork.core.model import Message, Reply, Usage
from footwork.core.wording import Language

Occupant = Literal["model", "human"]


class Shape(BaseModel):
    # A field that is not known is refused, so that nobody believes that they have chosen a model or a tool file.
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Attached(Shape):
    name: str
    data: Base64Bytes


class NewRun(Shape):
    task: str
    attachments: list[Attached] = []
    after: str | None = None
    """The run that this turn follows in a chat."""
    seat: Occupant = "model"
    id: str | None = None
    """With an id of your own, the request can be sent again, and still starts one run."""
    may_branch: bool = True
    """If not, the request is refused when `after` already has a next turn."""


class Edit(Shape):
    call_id: str
    arguments: dict[str, Any] = {}
    leave_out: list[str] = []


class Decision(Shape):
    call_id: str
    action: Action
    arguments: dict[str, Any] | None = None
    """For edit: the arguments to change."""
    leave_out: list[str] = []
    """For edit: the arguments that go back to their defaults."""
    reason: str = ""
    """For deny and skip. With deny it is a correction, which the model follows."""
    result: str | None = None
    """For supply."""


class NewFork(Shape):
    at: int
    """The step to make again, from 1. The steps before it are kept."""
    seat: Occupant = "human"
    steps: int | None = Field(None, ge=1)
    """Hand back after this many steps. Without it, a person keeps the seat until they hand it back."""
    id: str | None = None
    """As for a new run."""


class NewCall(Shape):
    name: str
    arguments: dict[str, Any] = {}


class NewReply(Shape):
    """Exactly one of `call`, `answer` and `text`."""

    call: NewCall | None = None
    answer: str | None = None
    text: str | None = None
    """Free ReAct text, or JSON where the prompt has an `output` schema."""
    position: int | None = None
    """The prompt's `position`. With it, a reply to a prompt that has been answered meanwhile is refused."""


class NamedCall(Shape):
    name: str
    arguments: dict[str, Any]
    arguments_json: str
    """For a reader whose numbers are all doubles, and which would round these."""


class LessonCallView(NamedCall):
    result: str


class LessonView(Shape):
    id: str
    """A digest of its content."""
    task: str
    calls: list[LessonCallView]
    answer: str
    outcome: Outcome
    status: Literal["in_use", "replaced", "skipped"]
    """No run is shown one that a later lesson for its task has replaced, or one that does not fit the tools."""
    problem: str
    """Why it is skipped, if it is."""


class ToolView(Shape):
    name: str
    description: str
    parameters: dict[str, Any]
    """A JSON schema."""
    read_only: bool
    approval: bool


class ServerView(Shape):
    version: str
    model: str
    folder: str
    tools: list[ToolView]
    max_body_bytes: int
    max_runs: int
    lessons: bool
    """It has somewhere to keep lessons."""
    escalate: str | None
    """The second model."""
    defaults: dict[str, dict[str, str]]
    """By tool and parameter, what a function gets for an argument that is left out, as text to show."""


class RunLine(Shape):
    id: str
    task: str
    """Its first 200 characters, as with `answer`."""
    model: str
    status: Status
    started: float
    """Seconds since 1970."""
    answer: str | None
    outcome: Outcome | None
    origin: str | None
    """The run that it is a fork of."""
    for_client: bool
    """It waits for nobody but its client of /v1, which runs the tools."""


class RunList(Shape):
    runs: list[RunLine]
    more: bool


class WaitingList(Shape):
    runs: list[RunLine]
    """The newest hundred."""
    count: int


class ConversationLine(Shape):
    id: str
    """Of its latest turn. In a list by status, of the turn that has it."""
    title: str
    """The start of its first task."""
    turns: int
    task: str
    """The start of this turn's task."""
    is_fork: bool
    status: Status
    outcome: Outcome | None
    started: float
    excerpt: list[str]
    """What a search found, in pieces. Every second piece is a match."""


class ConversationList(Shape):
    conversations: list[ConversationLine]
    more: bool


class Element(Shape):
    """A part of a Markdown text, by the name that HTML has for it."""

    tag: str
    attributes: dict[str, str] = {}
    children: "list[Element | str]"


class FindingView(Shape):
    """A reason to send something back, to ask about a call, or to escalate a step."""

    code: str
    values: dict[str, Any]
    text: dict[Language, str]
    """The sentence, in each language."""


class RowView(Shape):
    """The row of a result that an argument was taken from."""

    parameter: str
    value: str
    row: str
    others: list[str]
    """The first few of the other rows that the model could have taken."""
    count: int
    """How many rows there were to choose from."""


class EffectView(NamedCall):
    """A call of a tool with effects, and what the record says of it."""

    call_id: str
    outcome: Literal["done", "uncertain", "failed", "not_run"]
    """An uncertain one was cut off, or is under way. One that failed did reach its tool."""
    made: list[str]
    """For a call to an agent that did not finish, the calls that the agent had made."""


class CallView(NamedCall):
    id: str
    status: Literal["requested", "held", "allowed", "running", "ok", "failed", "refused"]
    result: str | None
    why: Hold | None
    """What a held call waits for. With "client", that is the result from a client of /v1."""
    actions: list[Action]
    """The decisions that a person can make for it now."""
    edited: bool
    problem: str
    """Why a check sent it back, if one did, as the model was told. It then never ran."""
    doubts: list[FindingView]
    """Why it waits, waited or was sent back."""
    origins: list[RowView]
    """For a call that was held."""
    is_uncertain: bool
    """It was cut off, and may or may not have taken effect."""
    at_work: bool
    """It was given up on, but its function has not returned yet."""
    traceback: str
    child: str | None
    """The run that serves a call to an agent."""
    start: float | None
    """On the run's clock, which counts seconds of work."""
    seconds: float | None


class Preview(Shape):
    """What would come of letting a held call run."""

    parameters: dict[str, Any]
    """Its tool's JSON schema."""
    defaults: dict[str, str]
    gets: dict[str, str]
    """What the function would get, by parameter. Each value is JSON text, as are the `defaults`.

    As in Python's JSON, a number may be Infinity or NaN.
    """
    problem: str
    """Why the call would fail before its function began, if it would."""


class PassView(Shape):
    """One request to the model, and its reply."""

    number: int
    """For /api/runs/{run_id}/passes/{number}."""
    purpose: str
    usage: Usage
    start: float
    seconds: float


class Escalation(Shape):
    findings: list[FindingView]
    """Why the first model did not take the step. Runs of older versions have none."""
    proposed: NamedCall | None
    """The call that it would have made."""
    times: int
    """More than 1 if the step went back to the first model, and was escalated again."""


class StepView(Shape):
    number: int
    kind: Literal["calls", "written", "skipped", "question", "misread", "answer", "open"]
    """An open step is one that has not been decided."""
    model: str
    person: bool
    escalated: str
    """Why the second model took it, if it did."""
    escalation: Escalation | None
    """The same, by code."""
    findings: list[FindingView]
    """Why the answer that this step would have been was sent back."""
    thought: str
    text: str
    """What was written, skipped, asked or answered, or why the reply could not be read."""
    calls: list[CallView]
    passes: list[PassView]
    usage: Usage
    start: float
    seconds: float


class PromptView(Shape):
    """What a person in the model's seat is asked."""

    position: int
    step: int
    messages: list[Message]
    tools: list[str]
    """The names of the run's tools that the reply may call."""
    output: dict[str, Any] | None
    """If there is one, the reply is JSON of this schema."""


class TurnView(Shape):
    id: str
    task: str
    status: Status
    answer: str | None
    formatted: list[Element | str]
    steps: int
    """How many came before the answer."""
    effects: list[EffectView]
    not_done: list[EffectView]
    notes: list[FindingView]


class FileView(Shape):
    name: str
    call_id: str
    bytes: int
    url: str
    shared: bool
    """Other runs add to this file too, and the link gives it as it is now."""


class Origin(Shape):
    id: str
    step: int


class RunView(Shape):
    id: str
    task: str
    status: Status
    outcome: Outcome | None
    """Once it has an answer: whether it completed the task, asked a question or gave up."""
    answer: str | None
    formatted: list[Element | str]
    """The answer, read as Markdown."""
    reason: str
    model: str
    strategy: str
    person: bool
    """A person has the seat."""
    client: bool
    """A client of /v1 started it, and runs its tools."""
    client_gone: bool
    """It waits for a reply that no client is waiting for. Only a retry of that request would get it."""
    stalled: bool
    """It is running, but nothing drives it. Resume it."""
    started: float
    seconds: float
    usage: Usage
    usage_by_model: dict[str, Usage]
    cost: float | None
    """In US dollars, or null if a price is not known."""
    instructions: str
    lessons: list[str]
    """The tasks of those that a model was shown."""
    taught: bool
    """It is kept as a lesson."""
    approve: Approve
    tools: list[ToolView]
    earlier: list[TurnView]
    """The chat before this run, oldest first."""
    latest: str | None
    """If the chat went on after this run, its latest turn. A follow-up to this run then starts a branch."""
    origin: Origin | None
    plan: list[str]
    steps: list[StepView]
    effects: list[EffectView]
    """The calls with effects that ran or may have, by the record and whatever the answer says."""
    not_done: list[EffectView]
    """Its other calls with effects, which failed or have not finished."""
    notes: list[FindingView]
    """How its figures were got from the data, and what was left out."""
    last_fork_step: int
    """It can be forked at steps 1 to this one."""
    pending: list[CallView]
    previews: dict[str, Preview]
    """For the pending calls, by their ids."""
    decisions: dict[str, Action]
    """What people decided, by the calls' ids."""
    rejections: list[str]
    """Why each attempt at a typed answer was sent back."""
    prompt: PromptView | None
    files: list[FileView]
    position: int
    """The id of its last event. Stream from here."""


class PassDetail(Shape):
    number: int
    purpose: str
    body: dict[str, str]
    """The JSON of each field as it went to the model's server, secrets apart. Empty for a model with no server."""
    messages: list[Message]
    """This and the next two are the request as the strategy made it, before a provider put it into its own form."""
    options: dict[str, Any]
    """The rest of the request, such as `prefill`, `grammar`, `weigh` and `tools`. Empty ones are left out."""
    tools: list[dict[str, Any]]
    """The definitions that the model got for native calls. Otherwise the messages describe the tools."""
    reply: Reply
    error: str
    """Why no reply came, if none did."""


class EventView(BaseModel):
    """An event of `footwork.events`, with that class's fields. Empty ones are left out, as is a `Replied`'s request."""

    model_config = ConfigDict(extra="allow")
    id: int
    type: str


class Problem(Shape):
    message: str
    type: str
    code: str
    param: str | None = None


class Failure(Shape):
    error: Problem
