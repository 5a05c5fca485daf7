"""What a model is asked and what it replies. A model knows nothing of runs or strategies."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, Literal, Protocol

from footwork.core.arguments import Schema
from footwork.core.tools import ToolSpec


@dataclass(frozen=True)
class NativeCall:
    """A function call as the provider sent it, unchecked."""

    id: str
    name: str
    arguments: str
    extra: dict[str, Any] = field(default_factory=dict)
    """Fields that only the provider understands. They go back to it unchanged."""


@dataclass(frozen=True)
class Image:
    """A picture, for a model that can see."""

    id: str
    """A digest of its content."""
    media_type: str
    data: str = field(default="", repr=False, compare=False)
    """In base64."""

    @property
    def url(self) -> str:
        """The picture as a `data:` URL."""
        return f"data:{self.media_type};base64,{self.data}"


@dataclass(frozen=True)
class Message:
    """One message of a prompt."""

    role: Literal["system", "user", "assistant", "tool"]
    text: str
    calls: tuple[NativeCall, ...] = ()
    answers: NativeCall | None = None
    """For a tool's result, the call that it belongs to."""
    extra: dict[str, Any] = field(default_factory=dict)
    images: tuple[Image, ...] = ()
    """In a user's message. Needs `Abilities.sees`."""


@dataclass(frozen=True)
class Request:
    """What a model is sent in one pass: the messages, and any constraints on its reply."""

    purpose: str
    """What the pass is for, such as "plan" or "answer". Passes with one purpose tend to share a prefix."""
    messages: tuple[Message, ...]
    standing: int = 0
    """How many leading messages are the same in every run, and so worth keeping in a cache."""
    tools: tuple[ToolSpec, ...] = ()
    """The tools that the reply may call."""
    native: bool = False
    """Whether the model gets `tools` through function calling. If not, the messages describe them."""
    stop: tuple[str, ...] = ()
    max_tokens: int | None = None
    schema: Schema | None = None
    """The reply is JSON of this shape. Needs `Abilities.schema`."""
    prefill: str = ""
    """The reply goes on from this text. Needs `Abilities.grammar`, or `raw`."""
    grammar: str | None = None
    """The reply matches this Lark grammar. Needs `Abilities.grammar`."""
    weigh: tuple[str, ...] = ()
    """Write nothing, but score how likely each of these is to follow `prefill`.

    Needs `Abilities.grammar`, or `raw`. A model with only `raw` may write its text instead, and give no scores.
    """
    position: int = field(default=0, compare=False)
    """How many passes the run has had since this model first took the seat. The loop sets it."""
    conversation: str = field(default="", compare=False)
    """The id of the conversation's first run, by which a model finds its cache. The loop sets it."""
    raw: bool = False
    """The messages are the parts of one document, to be continued with no chat template. Needs `Abilities.raw`."""
    aside: bool = False
    """It is a short side question, so a model that caches the run's prompt should not evict that."""
    adapted: bool = False
    """It is for the model with its trained adapter, and not for the base model. Needs `Abilities.training`."""


@dataclass(frozen=True)
class Usage:
    """Token counts. Cached tokens are part of `input_tokens`, and reasoning tokens part of `output_tokens`."""

    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    reasoning_tokens: int = 0
    cache_write_tokens: int = 0
    """Those of `input_tokens` that the provider charges more for, as it has put them in its cache."""

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))


@dataclass(frozen=True)
class Reply:
    """What a model sends back in one pass: text, function calls, or both."""

    text: str = ""
    calls: tuple[NativeCall, ...] = ()
    reasoning: str = ""
    cut_off: bool = False
    """The model was stopped at a token limit before it had finished."""
    usage: Usage = Usage()
    scores: tuple[float, ...] = ()
    """Log-probabilities: of each option in `Request.weigh`, or under a `grammar`, of the least likely token."""
    extra: dict[str, Any] = field(default_factory=dict)
    """Fields that only the provider understands. They go back to it unchanged."""
    cost: float | None = field(default=None, compare=False)
    """In US dollars, if it is known."""


@dataclass(frozen=True)
class Progress:
    """A local model's progress in reading the uncached tokens of a prompt."""

    read: int
    total: int
    seconds_left: int


@dataclass(frozen=True)
class Delta:
    """A piece of a reply that is still being written. Deltas are streamed and never stored."""

    text: str
    purpose: str = ""
    reasoning: bool = False
    progress: Progress | None = None
    """The model is still reading, so there is no text yet."""


@dataclass(frozen=True)
class Training:
    """What `footwork train` prepared a model for."""

    tools: dict[str, str]
    """Each tool's description as the model saw it in training, by name."""
    instructions: str = ""
    precedents: tuple[str, ...] = ()
    """The patterns of effects that several lessons confirmed."""
    bar: float = 1.0
    """The least confidence at which the guard vouches for this model's effects."""
    briefs: dict[str, str] = field(default_factory=dict)
    """What each tool's brief said of all tasks, such as a database's schema."""
    paths: tuple[tuple[str, ...], ...] = ()
    """The sequences of tools that its lessons called."""


@dataclass(frozen=True)
class Abilities:
    """What a model can do, as `Model.open` reports it. This alone decides which strategy "auto" picks."""

    native: bool = False
    """It supports function calling."""
    schema: bool = False
    """It can constrain its reply to a JSON schema."""
    grammar: bool = False
    """It can constrain its reply to a grammar, continue a prefill, and score continuations."""
    small: bool = False
    """Under five billion parameters."""
    person: bool = False
    """It is a person."""
    context: int | None = None
    """Tokens of prompt and reply together, if there is a limit."""
    exact_name: str = ""
    """For a name such as "local", which means different models on different days: one that always means this one."""
    raw: bool = False
    """It can continue a document, with no chat template."""
    good_at_calls: bool = False
    """It is small, but does best with its own function calling, so "auto" does not pick `steps`."""
    training: Training | None = None
    """It has an adapter, which it uses for the requests that ask for it."""
    # The fields below are ignored when seats are compared.
    sees: bool = field(default=False, compare=False)
    """It takes pictures."""
    free: bool = field(default=False, compare=False)
    """It runs on the user's own machine, so its replies cost nothing."""
    serial: bool = field(default=False, compare=False)
    """It takes one request at a time."""
    in_process: bool = field(default=False, compare=False)
    """No server is involved."""
    scripted: bool = field(default=False, compare=False)
    """Its reply follows from the request's position, and not from its words."""

    @property
    def can_score(self) -> bool:
        """Whether it can be asked how likely each of several choices is."""
        return self.grammar or self.raw


class Model(Protocol):
    """Anything that can reply to a request: a language model, a person or a script.

    A subclass needs only a `name` and `reply`.
    """

    name: str
    """The string that names this model, such as "ollama:llama3.2"."""
    settings: Mapping[str, Any] = MappingProxyType({})
    """The options that recreate this model from its name. They are stored, so they must hold no secret."""

    async def open(self) -> Abilities:
        """Get ready, or raise `SetupError`. Called whenever a run starts or continues, and not counted as its time."""
        return Abilities()

    @abstractmethod
    async def reply(self, request: Request, emit: Callable[[Delta], None]) -> Reply:
        """Answer `request`, handing each piece to `emit` as it comes, or raise `ModelError`."""
