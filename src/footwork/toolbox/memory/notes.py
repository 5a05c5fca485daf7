"""One owner's notes: a text file with a note on each line, which they may edit."""

import contextlib
import hashlib
import heapq
import math
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from footwork._support import paths
from footwork._support.textfiles import read_lines
from footwork.core.text import terms

MOST_SHOWN = 5


class Notes:
    def __init__(self, owner: str = "", folder: str | Path | None = None) -> None:
        # The digest keeps "Ann" and "ann" apart where file names ignore case.
        digest = hashlib.sha256(owner.encode()).hexdigest()[:12]
        name = f"{re.sub(r'[^a-zA-Z0-9]+', '-', owner)[:40]}-{digest}" if owner else "notes"
        self.path = Path(folder or paths.home() / "memory").expanduser() / f"{name}.txt"

    def __iter__(self) -> Iterator[str]:
        lines = read_lines(self.path) if self.path.exists() else []
        return (line.strip() for line in lines if line.strip())

    def add(self, note: str) -> None:
        with self._editing() as notes:
            if note not in notes:
                notes.append(note)

    def remove(self, note: str) -> None:
        with self._editing() as notes:
            notes[:] = [one for one in notes if one != note]

    def about(self, text: str) -> list[str]:
        """The few that share the rarest words with `text`, oldest first. A handful of notes are all shown."""
        notes, wanted = list(self), terms(text[:2000])
        if len(notes) <= MOST_SHOWN:
            return notes
        shared = [wanted & terms(note) for note in notes]
        spread = Counter(term for some in shared for term in some)
        worth = [math.fsum(math.log(len(notes) / spread[term]) for term in some) for some in shared]
        best = heapq.nlargest(MOST_SHOWN, range(len(notes)), key=lambda at: (worth[at], at))
        return [notes[at] for at in sorted(best) if shared[at]]

    @contextlib.contextmanager
    def _editing(self) -> Iterator[list[str]]:
        from filelock import FileLock

        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self.path.parent / ".lock"):
            yield (notes := list(self))
            draft = self.path.with_suffix(".part")
            draft.write_text("".join(f"{note}\n" for note in notes), "utf-8")
            draft.replace(self.path)
