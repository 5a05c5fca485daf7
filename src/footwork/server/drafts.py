"""What a run's model is writing at this moment."""

from footwork.core import events as e
from footwork.core.model import Delta


class Draft:
    """A watcher, which holds the text of the pass that is under way."""

    def __init__(self) -> None:
        self.purpose = self.text = ""
        self.follows_calls = False

    def __call__(self, event: e.Event | Delta) -> None:
        if isinstance(event, Delta):
            self.purpose, self.text = event.purpose, self.text + ("" if event.reasoning else event.text)
        else:
            self.text, self.follows_calls = "", self.follows_calls or isinstance(event, e.Requested)
