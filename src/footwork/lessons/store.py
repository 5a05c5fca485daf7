"""Where an agent's lessons are kept: a JSON Lines file, which may change at any time, or a list."""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Protocol

from footwork._support import paths
from footwork._support.textfiles import json_values, read_lines
from footwork.core.errors import SetupError
from footwork.core.lesson import Lesson
from footwork.lessons.format import from_data, to_line

LessonSource = str | os.PathLike[str] | Sequence[Lesson | Mapping[str, Any]]
MAX_BYTES = 50_000_000


class Store(Protocol):
    path: Path | None

    def read(self) -> Mapping[str, Lesson]:
        """Each lesson by its place, in words. It is the same object for as long as nothing has changed."""

    def add(self, lessons: Sequence[Lesson]) -> None:
        """A lesson that is the latest for its task already is not added again."""

    def remove(self, lesson: Lesson) -> None: ...


def open_store(source: LessonSource) -> Store:
    store: Store
    if isinstance(source, (str, os.PathLike)):
        store = FileStore(source)
    elif isinstance(source, list | tuple):
        store = ListStore(source)
    else:
        raise SetupError('lessons must be a path, such as "lessons.jsonl", or a list of lessons.')
    store.read()
    return store


class ListStore(Store):
    def __init__(self, lessons: Sequence[Lesson | Mapping[str, Any]]) -> None:
        self.path = None
        plain = (asdict(one) if isinstance(one, Lesson) else one for one in lessons)
        self._keep([_read_lesson(one, f"lessons[{at}]") for at, one in enumerate(plain)])

    def read(self) -> Mapping[str, Lesson]:
        return self._lessons

    def add(self, lessons: Sequence[Lesson]) -> None:
        if new := _new(lessons, self._lessons):
            self._keep([*self._lessons.values(), *new])

    def remove(self, lesson: Lesson) -> None:
        self._keep([one for one in self._lessons.values() if one != lesson])

    def _keep(self, lessons: list[Lesson]) -> None:
        self._lessons = {f"lessons[{at}]": lesson for at, lesson in enumerate(lessons)}


class FileStore(Store):
    """A file that is not there yet has no lessons, and the first one to be taught makes it."""

    path: Path

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path, self._name = Path(os.path.realpath(os.path.expanduser(path))), os.fspath(path)  # noqa: PTH111
        self._last: tuple[object, dict[str, Lesson]] = (None, {})
        if self.path.is_dir() or not self.path.parent.is_dir():
            raise SetupError(f"{self._name!r} cannot be a file of lessons. Name a file in a folder that exists.")

    def read(self) -> Mapping[str, Lesson]:
        if (stamp := self._stamp()) != self._last[0]:
            values = json_values(self._lines(), Path(self._name))
            places = ((f"{self._name}, line {number}", data) for number, data in values)
            self._last = stamp, {place: _read_lesson(data, place) for place, data in places}
        return self._last[1]

    def add(self, lessons: Sequence[Lesson]) -> None:
        with self._locked():
            if new := _new(lessons, self.read()):
                self._write([*self._lines(), *map(to_line, new)])

    def remove(self, lesson: Lesson) -> None:
        with self._locked():
            self.read()
            lines = self._lines()
            gone = {number for number, data in json_values(lines, self.path) if from_data(data) == lesson}
            if gone:
                self._write([line for number, line in enumerate(lines, 1) if number not in gone])

    def _stamp(self) -> object:
        try:
            file = self.path.stat()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise SetupError(f"Cannot read {self._name}: {error.strerror}. Check the path.") from error
        if file.st_size > MAX_BYTES:
            raise SetupError(f"{self._name} is over the {MAX_BYTES:,} bytes that lessons may take. Remove some.")
        return file.st_ino, file.st_size, file.st_mtime_ns

    def _lines(self) -> list[str]:
        lines = read_lines(self.path) if self.path.exists() else []
        return lines if lines and lines[-1] else lines[:-1]

    def _write(self, lines: list[str]) -> None:
        """All at once, so that a crash or a full disk leaves the old file whole."""
        draft = self.path.with_name(f".{self.path.name}.part")
        try:
            draft.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
            if self.path.exists():
                shutil.copymode(self.path, draft)
            draft.replace(self.path)
        except OSError as error:
            with contextlib.suppress(OSError):
                draft.unlink()
            raise SetupError(f"Cannot write {self._name}: {error.strerror}. Name another file.") from error

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        """The lock is not beside the file, which is in a folder that people commit."""
        from filelock import FileLock

        lock = paths.cache() / "locks" / hashlib.sha256(os.fsencode(self.path)).hexdigest()[:32]
        try:
            held = FileLock(lock).acquire()
        except OSError as error:
            raise SetupError(f"Cannot use {lock.parent}: {error.strerror}. Check FOOTWORK_CACHE.") from error
        with held:
            yield


def _read_lesson(data: Any, place: str) -> Lesson:
    try:
        return from_data(data)
    except (ValueError, RecursionError) as error:
        raise SetupError(f"{place}: {error}. Correct it there.") from error


def _new(lessons: Sequence[Lesson], known: Mapping[str, Lesson]) -> list[Lesson]:
    latest = {one.task: one for one in known.values()}
    return [lesson for lesson in lessons if latest.get(lesson.task) != lesson]
