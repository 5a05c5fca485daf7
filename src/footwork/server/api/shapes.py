"""What the JSON API takes and gives. The OpenAPI description is made from these."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from footwork.core.events import Action, Hold, Outcome, Status
from footwork.core.lesson import LessonCall
from footwork.core.model import Message, Reply, Usage

Occupant = Literal["model", "human"]


class Shape(BaseModel):
    # A field that is not known is refused, so that nobody believes that they have chosen a model or a tool file.
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class NewRun(Shape):
    task: str
    after: str | None = None
    """The run that this turn follows in a chat."""
    seat: Occupant = "model"


class Decision(Shape):
    call_id: str
    action: Action
    arguments: dict[str, Any] | None = None
    """For edit: the arguments to change."""
    reason: str = ""
    """For deny and skip."""
    result: str | None = None
    """For supply."""


class NewFork(Shape):
    at: int
    """The step to make again, from 1. The steps before it are kept."""
    seat: Occupant = "human"
    steps: int | None = Field(None, ge=1)
    """Hand back after this many steps. Without it, a person keeps the seat until they hand it back."""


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


class LessonView(Shape):
    id: str
    """A digest of its content."""
    task: str
    calls: list[LessonCall]
    answer: str
    outcome: Outcome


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


class RunLine(Shape):
    id: str
    task: str
    """Its first 200 characters, as with `answer`."""
    model: str
    status: Status
    started: float
    """Seconds since 1970."""
    answer: str | None
    for_client: bool
    """It waits for nobody but its client of /v1, which runs the tools."""


class RunList(Shape):
    runs: list[RunLine]
    more: bool


class CallView(Shape):
    id: str
    name: str
    arguments: dict[str, Any]
    status: Literal["requested", "held", "allowed", "running", "ok", "failed", "refused"]
    result: str | None
    why: Hold | None
    """What a held call waits for. With "client", that is the result from a client of /v1."""
    actions: list[Action]
    """The decisions that a person can make for it now."""
    edited: bool
    traceback: str
    child: str | None
    """The run that serves a call to an agent."""
    start: float | None
    """On the run's clock, which counts seconds of work."""
    seconds: float | None


class PassView(Shape):
    """One request to the model, and its reply."""

    number: int
    """For /api/runs/{run_id}/passes/{number}."""
    purpose: str
    usage: Usage
    start: float
    seconds: float


class StepView(Shape):
    number: int
    kind: Literal["calls", "written", "skipped", "question", "misread", "answer", "open"]
    """An open step is one that has not been decided."""
    model: str
    person: bool
    escalated: str
    """Why the second model took it, if it did."""
    part: str | None
    """The part of the plan that it served."""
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


class FileView(Shape):
    name: str
    call_id: str
    bytes: int
    url: str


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
    instructions: str
    lessons: list[str]
    """The tasks of those that it was shown."""
    tools: list[ToolView]
    earlier: list[TurnView]
    """The chat before this run, oldest first."""
    origin: Origin | None
    plan: list[str]
    steps: list[StepView]
    last_fork_step: int
    """It can be forked at steps 1 to this one."""
    pending: list[CallView]
    prompt: PromptView | None
    files: list[FileView]
    position: int
    """The id of its last event. Stream from here."""


class PassDetail(Shape):
    number: int
    purpose: str
    messages: list[Message]
    options: dict[str, Any]
    """The rest of the request, such as `prefill`, `grammar`, `weigh` and `tools`. Empty ones are left out."""
    reply: Reply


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
