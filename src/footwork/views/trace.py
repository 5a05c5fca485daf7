"""Show a run as it happens: one labelled line for each event that a person cares about."""

import contextlib
import io
import os
import re
import threading
from collections.abc import Sequence
from typing import TextIO

from footwork._support.terminal import encodable, inert
from footwork.core import events as e
from footwork.core.model import Delta, Usage
from footwork.core.notation import call_shown, call_text
from footwork.core.state import State
from footwork.core.text import as_json, dollars, duration, shorten
from footwork.core.wording import language_of
from footwork.views import question
from footwork.views.status import Activity, reading

MAX_LINES, MAX_CHARACTERS = 12, 1200
LONG_READ = 45
"""Seconds. A longer wait for a prompt to be read gets a line of its own, which a log keeps too."""
_COLOURS = {"call": "36", "Action": "36", "goal": "35", "answer": "1;32", "Final Answer": "1;32", "error": "31"}
_COLOURS |= dict.fromkeys(["waiting", "sent back", "escalated", "limit", "skipped", "warning", "cancelled"], "33") | {
    "failed": "1;31"
}
_LABEL_WIDTH = 10


class Trace:
    """A watcher that writes to `stream`: coloured and live on a terminal, plain anywhere else."""

    def __init__(self, stream: TextIO, *, whole: bool = False, answers: bool = True, ticks: bool = False) -> None:
        """With `ticks`, the last line of a terminal counts the seconds. Nothing else may then write to it."""
        self._stream, self._whole, self._answers = stream, whole, answers
        self._live = stream.isatty() and os.environ.get("TERM") != "dumb"
        self._coloured = self._live and not os.environ.get("NO_COLOR")
        self._lock = threading.RLock()
        self._draft, self._status_shown, self._told_of_read = "", False, False
        self._activity = Activity(self.status, self._lock) if ticks and self._live else None
        self._usage, self._classic, self._step = Usage(), False, 0
        self._calls: dict[str, e.Requested] = {}
        self._used_by: dict[str, Usage] = {}
        self._host: e.Seat | None = None
        self._guest: e.Seat | None = None
        self._guest_until, self._on_screen = 0, False
        if self._live and os.name == "nt":
            os.system("")  # This turns on escape codes in the old Windows console.

    def __call__(self, event: e.Event | Delta) -> None:
        self._tell(event)
        match event:
            case Delta(progress=None):
                self._draft = (self._draft + event.text)[-400:]
                self.doing(self._draft.strip() or "writing")
            case Delta(progress=progress) if progress:
                self.doing(reading(progress))
            case e.Begun() if call := self._calls.get(event.call_id):
                self.doing(f"calling {call.name}")
            case e.Held() | e.Prompted() | e.Delegated() | e.Decided() | e.Ended():
                self.doing()
            case _ if self._activity:
                self.doing("" if self._asks_person() else "thinking")

    def doing(self, text: str = "") -> None:
        """Say on a terminal what is being waited for, until the next event."""
        if self._activity:
            self._activity.set(text)
        elif text:
            self.status(text)

    def _asks_person(self) -> bool:
        return any(
            seat and seat.abilities.person for seat in (self._host, self._step < self._guest_until and self._guest)
        )

    def _tell(self, event: e.Event | Delta) -> None:
        match event:
            case Delta(progress=progress) if progress and progress.seconds_left > LONG_READ and not self._told_of_read:
                self._told_of_read = True
                self.line(
                    "note",
                    f"the model has {progress.total:,} tokens to read, which takes {duration(progress.seconds_left)}",
                )
            case e.Started(setup=setup):
                self._usage, self._classic, self._step = Usage(), setup.seat.strategy == "react", 0
                self._host, self._guest_until = setup.seat, 0
                self.line("run", f"{event.run_id}  {_describe(setup.seat)}")
                self._used_by = {}
                if _cannot_think(setup.seat):
                    self.line("note", "thinking has no effect with this strategy; choose native or react to use it")
                if self._whole:
                    self.line("task", event.task)
                for one in event.attachments:
                    self.line("attached", f"{one.name}\n{one.text}")
                if setup.recalled:
                    self.line("recalled", setup.recalled)
                self._lessons(setup)
            case e.Forked():
                self._step, self._guest_until = event.step - 1, 0
                self.line("fork", f"{event.run_id}, from {event.origin} at step {event.step}")
                for effect in event.effects:
                    self.line("warning", f"the original went on to {call_text(effect.name, effect.arguments)}")
            case e.Seated(reason=reason) if reason:
                self._seat(event)
                self.line("escalated", f"step {self._step + 1} goes to {_describe(event.seat)}, as {reason}")
            case e.Seated(findings=(cause,)):
                self._seat(event)
                self.line("note", f"the untrained model takes over, as {cause}")
            case e.Seated():
                self._seat(event)
                steps = f", for {event.steps} step{'s' * (event.steps != 1)}" if event.steps else ""
                self.line("model", f"{_describe(event.seat)}{steps}")
            case e.Prompted():
                self.line("waiting", "for a person's reply")
            case e.Replied():
                self._replied(event)
            case e.Planned(revised=False):
                self.line("plan", "\n".join(f"{at}. {part}" for at, part in enumerate(event.parts, self._step + 1)))
            case e.Intended():
                actions = (f"{name} if {condition}" if condition else name for name, condition in event.actions.items())
                self.line("goal", "\n".join([event.goal, *(f"It orders {action}." for action in actions)]))
            case e.Concluded(action=action) if action:
                self._begin_step(self._step + 1)
                self.line("check", f"{event.text} So {action} is {'skipped' if event.kind == 'skipped' else 'due'}.")
            case e.Concluded():
                self._begin_step(self._step + 1)
                self.line({"written": "wrote"}.get(event.kind, event.kind), event.text)
            case e.Requested():
                self._requested(event)
            case e.Misread():
                self._begin_step(self._step + 1)
                self.line("error", event.hint)
            case e.Held():
                self._held(event)
            case e.Hooked():
                did = "refused" if event.refusal else "changed"
                self.line("hook", f"{event.hook} {did} the {event.subject}" + (event.refusal and f": {event.refusal}"))
            case e.Screened(arguments=dict()):
                self.line("arguments", as_json(event.arguments))
            case e.Delegated():
                self.line("agent", f"run {event.run_id}")
            case e.Spent():
                self._usage += event.usage
            case e.Rejected():
                self.line("error", f"the answer does not fit its type: {event.reason}")
            case e.Decided():
                edit = as_json(event.arguments) if event.arguments is not None else ""
                self.line("decided", f"{event.action} {edit}{event.text}")
            case e.Finished() if not self._on_screen:
                self._finished(event)
            case e.Transcribed():
                self.line("note", "this model cannot see, so it is given a picture's text")
            case e.Condensed():
                self.line("note", f"to fit the context, the model sees a digest of the first {event.entries} entries")
            case e.Overflowed():
                self.line("note", "the prompt did not fit the context, so the next one will be shorter")
            case e.Limited():
                self.line("limit", event.reason)
            case e.Resumed():
                self.line("note", "resumed")
            case e.Ended():
                self._ended(event)

    def resume(self, events: Sequence[e.Event]) -> None:
        """Take up a run that has these events already, showing none of them."""
        stream, self._stream = self._stream, io.StringIO()
        for event in events:
            self._tell(event)
        self._stream = stream

    def account(self, state: State) -> None:
        """Under the answer, what the run has done by the record. For one that waits, what there is to judge."""
        for call in state.pending[:1]:
            if call.doubts or call.origins:
                self.line("question", question.question(call, language_of(state.turn.request)), whole=True)
        if state.turn.ended and (notes := state.turn.notes):
            self.line("data", "\n".join(note.text(language_of(state.turn.request)) for note in notes), whole=True)
        if (state.turn.ended or state.turn.effects) and (effects := question.effects(state)):
            self.line("effects", effects, whole=True)
        if state.turn.ended and state.turn.cost != 0:
            self.line("cost", dollars(state.turn.cost))

    def line(self, label: str, text: str, *, whole: bool = False) -> None:
        if not (whole or self._whole):
            shown = "\n".join(text[:MAX_CHARACTERS].split("\n")[:MAX_LINES])
            text = shown + (f" … ({len(text) - len(shown):,} more characters)" if shown != text else "")
        head = f"{label}: " if label[0].isupper() else label.ljust(_LABEL_WIDTH)
        # Later lines are indented, so that no text can pass for a line of the trace.
        body = re.sub(r"\n(?=.)", "\n" + " " * len(head), inert(text).rstrip())
        self._write(f"{self._paint(head if body else label, _COLOURS.get(label, '2'))}{body}\n")

    def status(self, text: str = "") -> None:
        """A line on a terminal that the next one replaces."""
        if self._live:
            # Half the width, as a Chinese character takes two columns.
            room = max(_columns(self._stream) - _LABEL_WIDTH - 1, 2) // (1 if text.isascii() else 2)
            tail = inert(" ".join(text.split()))[-room:]
            with self._lock:
                self._write(self._paint("…".ljust(_LABEL_WIDTH) + tail, "2") if tail else "")
                self._status_shown = bool(tail)

    def _lessons(self, setup: e.Setup) -> None:
        tasks = [shorten(lesson.task, 100) for lesson in (*setup.lessons, *setup.near_lessons)]
        if tasks or setup.lesson_file:
            where = f" from {setup.lesson_file}" if setup.lesson_file else ""
            self.line("lessons", "\n".join([f"{len(tasks) or 'none'}{where}", *(tasks if self._whole else ())]))

    def _replied(self, event: e.Replied) -> None:
        self._usage, self._draft = self._usage + event.reply.usage, ""
        has_guest = self._step < self._guest_until
        if seat := self._guest if has_guest else self._host:
            if self._guest_until and not has_guest:
                self._guest_until = 0
                self.line("model", f"back to {_describe(seat)}")
            self._used_by[seat.model] = self._used_by.get(seat.model, Usage()) + event.reply.usage

    def _seat(self, event: e.Seated) -> None:
        if event.stand_in and self._step < self._guest_until:
            self._guest = event.seat
        elif event.steps:
            self._guest, self._guest_until = event.seat, self._step + event.steps
        else:
            self._host, self._guest_until = event.seat, 0

    def _is_persons(self, step: int) -> bool:
        """Whether a person makes this step, from a prompt that holds all calls and results."""
        seat = self._guest if step <= self._guest_until else self._host
        return bool(seat and seat.abilities.person and seat.strategy != "steps")

    def _begin_step(self, step: int) -> None:
        if self._whole and step != self._step:
            self.line(f"step {step}", "")
        self._step = step

    def _requested(self, call: e.Requested) -> None:
        self._calls = (self._calls if call.step == self._step else {}) | {call.call_id: call}
        self._begin_step(call.step)
        # A person who keeps the seat is about to read this call and its result in their next prompt.
        self._on_screen = not self._whole and self._is_persons(call.step) and self._is_persons(call.step + 1)
        if self._on_screen:
            return
        if call.thought:
            self.line("Thought" if self._classic else "thought", call.thought)
        if call.problem:
            self.line("sent back", f"{call_text(call.name, call.arguments)}\n{call.problem}")
        elif self._classic and "\n" not in call_shown(call.name, call.arguments):
            self.line("Action", call.name)
            self.line("Action Input", as_json(call.arguments))
        else:
            self.line("call", call_shown(call.name, call.arguments))
        if call.ignored:
            self.line("warning", f"ignored unknown arguments: {', '.join(call.ignored)}")

    def _held(self, event: e.Held) -> None:
        inner, why = (
            event.inner,
            event.detail or ("its client runs it" if event.why == "client" else "it needs approval"),
        )
        call = f"{inner.call_id}, {call_text(inner.name, inner.arguments)}" if inner else event.call_id
        self.line("waiting", f"call {call}: {why}{_UNKNOWN if event.why == 'unknown' else ''}")

    def _finished(self, event: e.Finished) -> None:
        if (call := self._calls.get(event.call_id)) and call.problem:
            return
        whose = f"[{shorten(call_text(call.name, call.arguments), 50)}] " if call and len(self._calls) > 1 else ""
        label = {"ok": "result", "failed": "error", "refused": "skipped"}[event.outcome]
        self.line("Observation" if self._classic else label, whose + event.result)
        if self._whole and event.traceback:
            self.line("traceback", event.traceback)

    def _ended(self, event: e.Ended) -> None:
        if event.answer is not None and self._answers:
            self._begin_step(self._step + 1)
            self.line("Final Answer" if self._classic else "answer", event.answer)
        if event.output:
            self.line("output", event.output)
        for model, used in self._used_by.items() if len(self._used_by) > 1 else ():
            if used.input_tokens:
                self.line("used", f"{model}: {_tokens(used)}")
        cost = (f"{_tokens(self._usage)}, " if self._usage.input_tokens else "") + f"{event.elapsed:.1f} s"
        outcome = f"{event.outcome}, " if event.outcome else ""
        self.line(event.status, f"{event.reason}\n{outcome}{cost}".strip())

    def _paint(self, text: str, colour: str) -> str:
        return f"\x1b[{colour}m{text}\x1b[0m" if self._coloured else text

    def _write(self, text: str) -> None:
        with self._lock:
            # Its reader may be gone, as after `| head`. That must fail neither the run nor a tool that prints.
            with contextlib.suppress(OSError):
                self._stream.write("\r\x1b[2K" * self._status_shown + encodable(text, self._stream))
                self._stream.flush()
            self._status_shown = False


def _describe(seat: e.Seat) -> str:
    return f"{seat.abilities.exact_name or seat.model}, {seat.strategy}"


def _cannot_think(seat: e.Seat) -> bool:
    """Whether it was told to think, but is given a document to continue, which has no place for that."""
    return bool(seat.settings.get("thinking")) and seat.abilities.raw and seat.strategy in ("steps", "trained")


def _tokens(used: Usage) -> str:
    """Without the cached tokens, which would count the standing prompt once for each pass."""
    return f"{used.input_tokens - used.cached_tokens:,} tokens read, {used.output_tokens:,} written"


def _columns(stream: TextIO) -> int:
    """The width of this stream's terminal. `shutil` would ask standard output, which may lead elsewhere."""
    try:
        return os.get_terminal_size(stream.fileno()).columns or 80
    except (OSError, ValueError):
        return 80


_UNKNOWN = ", so nobody knows whether it took effect"
