"""The conversation so far, as messages that fit the model's context."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from footwork.core.events import Condensed
from footwork.core.lesson import Lesson
from footwork.core.model import Abilities, Image, Message
from footwork.core.state import State
from footwork.core.text import as_json, clip, shorten, tokens
from footwork.core.turn import Call, Step, Turn

UNLIMITED = 128_000
"""The context that is assumed of a model that names none."""
IMAGE_TOKENS = 1500
WRAP_UP = "No more tools can be used. Give your best final answer now, and say what is left undone."


@dataclass(frozen=True)
class Answer:
    """The end of a turn, as an entry of the history."""

    turn: Turn
    text: str


Entry = Turn | Step | Answer
"""A task, a step or an answer. A step is kept or condensed whole, so a call never loses its result."""


def token_budget(state: State, abilities: Abilities) -> int:
    """The token budget for a prompt, after its lessons."""
    standing, near = lessons_shown(state, abilities)
    return _whole_room(state, abilities) - sum(map(_lesson_size, [*standing, *near]))


def lessons_shown(state: State, abilities: Abilities) -> tuple[list[Lesson], list[Lesson]]:
    """The standing lessons and the near ones, as far as they fit. A person needs none."""
    setup, space = state.setup, 0 if abilities.person else _whole_room(state, abilities)

    def fitting(lessons: Sequence[Lesson], budget: int) -> list[Lesson]:
        sizes = accumulate(map(_lesson_size, lessons))
        return [lesson for lesson, size in zip(lessons, sizes, strict=True) if size <= budget]

    return fitting(setup.lessons, space // 4), fitting(setup.near_lessons[::-1], space // 12)[::-1]


def _whole_room(state: State, abilities: Abilities) -> int:
    """The token budget for a prompt: three quarters of the context, halved for each overflow so far."""
    return (abilities.context or UNLIMITED) * 3 // 4 >> state.turn.overflows


def _lesson_size(lesson: Lesson) -> int:
    calls = sum(tokens(call.name + as_json(call.arguments) + call.result) + 6 for call in lesson.calls)
    return calls + tokens(lesson.task + lesson.answer) + 8


def observation(call: Call, budget: int) -> str:
    """A call's result as the model sees it."""
    if call.result is None and call.made:
        return clip("\n- ".join(["Stopped before it finished. It had already made these calls:", *call.made]), budget)
    if call.result is None:
        cut = call.status == "running" or call.why == "unknown"
        return "Interrupted: it is not known whether this took effect." if cut else "Not run: the run was stopped."
    notes = [f"ignored unknown arguments: {', '.join(call.ignored)}"] if call.ignored else []
    notes += [f"the user changed the arguments to {as_json(call.arguments)}"] if call.edited else []
    return clip(call.result, budget) + "".join(f"\n({note})" for note in notes)


def wrapping_up(messages: tuple[Message, ...]) -> tuple[Message, ...]:
    """The messages, and then the news that the run has reached a limit."""
    if messages[-1].role == "user":  # Many chat templates insist that the two sides take turns.
        return (*messages[:-1], replace(messages[-1], text=f"{messages[-1].text}\n\n{WRAP_UP}"))
    return (*messages, Message("user", WRAP_UP))


class History:
    """The conversation as messages. Each entry is rendered once, so steps stay cheap and prompts only append."""

    def __init__(self, render: Callable[[Entry, int], list[Message]], abilities: Abilities) -> None:
        self._render, self._sees = render, abilities.sees
        self._basis: tuple[int, int] | None = None
        self._steps = self._size = 0

    def messages(self, state: State, budget: int) -> tuple[Message, ...] | Condensed:
        """The messages, or what must be recorded first to make them fit in `budget` tokens."""
        if self._basis != (state.condensed, budget):
            self._start_over(state, budget)
        for step in state.turn.steps[self._steps :]:
            self._add(step, budget)
        self._steps = len(state.turn.steps)
        if self._size > budget and len(self._sizes) > 1:
            # Condense to half the budget, so that the prompt's cached prefix seldom changes.
            staying = sum(size <= budget // 2 for size in accumulate(reversed(self._sizes)))
            return Condensed(state.condensed + len(self._sizes) - max(staying, 1))
        return tuple(self._messages)

    def _start_over(self, state: State, budget: int) -> None:
        self._basis, self._steps = (state.condensed, budget), len(state.turn.steps)
        self._messages: list[Message] = []
        self._sizes: list[int] = []
        everything = list(entries(state))
        if old := everything[: state.condensed]:
            has_task = len(everything) - len(old) <= len(state.turn.steps)
            task = f"\n\nThe task: {state.turn.task}" if has_task else ""
            self._messages.append(Message("user", _digest(old, budget // 4) + task))
        self._size = sum(map(_size, self._messages))
        for entry in everything[len(old) :]:
            self._add(entry, budget)

    def _add(self, entry: Entry, budget: int) -> None:
        shares = max(len(entry.calls), 1) if isinstance(entry, Step) else 1
        rendered = self._render(entry, budget // 3 // shares)
        if isinstance(entry, Turn) and (recalled := entry.started.setup.recalled):
            rendered.insert(0, Message("user", recalled))
        if self._sees and (images := _images(entry)):
            rendered.append(Message("user", "" if isinstance(entry, Turn) else "The tool's pictures:", images=images))
        self._sizes.append(sum(map(_size, rendered)))
        self._size += self._sizes[-1]
        for message in rendered:
            if message.role == "user" and self._messages and self._messages[-1].role == "user":
                # Many chat templates insist that the two sides take turns.
                last = self._messages.pop()
                text = "\n\n".join(filter(None, [last.text, message.text]))
                message = Message("user", text, images=last.images + message.images)
            self._messages.append(message)


def _images(entry: Entry) -> tuple[Image, ...]:
    if isinstance(entry, Turn):
        return tuple(one.image for one in entry.started.attachments if one.image)
    calls = entry.calls if isinstance(entry, Step) else ()
    return tuple(image for call in calls if call.finished for image in call.finished.images)


def entries(state: State) -> Iterator[Entry]:
    """The conversation in order: each turn's task, its steps and its answer."""
    for turn in state.turns:
        yield turn
        yield from turn.steps
        if turn.ended:
            yield Answer(turn, turn.agent_text or f"(No answer. {turn.ended.reason})")


def _digest(entries: list[Entry], budget: int) -> str:
    lines: list[str] = []
    for entry in reversed(entries):
        if (budget := budget - tokens(line := _line(entry))) < 0:
            break
        lines.append(line)
    left_out = f"; the first {len(entries) - len(lines)} entries are left out" if len(lines) < len(entries) else ""
    return "\n".join([f"[Earlier history, condensed to fit{left_out}]", *filter(None, reversed(lines))])


def _line(entry: Entry) -> str:
    if isinstance(entry, Turn):
        return f"User: {shorten(entry.task, 160)}"
    if isinstance(entry, Answer):
        return f"Answer: {shorten(entry.text, 160)}"
    return "\n".join(
        f"{call.name}({shorten(as_json(call.arguments), 80)}) -> {shorten(observation(call, 40), 100)}"
        for call in entry.calls
    )


def _size(message: Message) -> int:
    calls = sum(tokens(call.name + call.arguments) + 8 for call in message.calls)
    extra = tokens(as_json(message.extra)) if message.extra else 0
    return tokens(message.text) + calls + extra + IMAGE_TOKENS * len(message.images) + 4
