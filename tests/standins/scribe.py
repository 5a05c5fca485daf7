"""A stand-in for a small model under `steps`: it writes the lines of a record that it was given, in order."""

from footwork.core.model import Abilities, Reply


class Scribe:
    """A line that the strategy gives no chance to is dropped, and kept in `barred`. Thoughts may be left out."""

    name = "scribe"
    wanted = "number"
    """What it takes a request for "how many" to want: the number of rows, or a sum."""

    def __init__(self, *lines, context=8192, kind="order", amounts="none"):
        """`kind` is what it takes each request to be, and `amounts` what it finds there in words."""
        self.kind, self.amounts = kind, amounts
        self.lines, self.barred, self.requests, self.settings = list(lines), [], [], {}
        self._context = context

    async def open(self):
        return Abilities(schema=True, grammar=True, raw=True, small=True, context=self._context)

    async def reply(self, request, emit):
        self.requests.append(request)
        lead = request.prefill.rpartition("\n")[2]
        if request.purpose == "kind":
            return _choice(request, f" {self.kind}")
        if request.purpose == "total":
            return _choice(request, f" {self.wanted}")
        if request.purpose == "amounts":
            return Reply(f" {self.amounts}")
        if "Thought" in request.weigh and "Answer" not in request.weigh and not self.lines[0].startswith("Check"):
            return _choice(request, "Thought")
        if " nothing" in request.weigh and not self.lines[0].startswith(lead):  # A second look at the plan.
            return _choice(request, " nothing")
        if request.purpose == "answer":
            lead = (
                lead.partition(":")[0] + ":"
            )  # The record may have begun the answer, and the line goes on from there.
        if request.purpose == "thought" and not self.lines[0].startswith(lead):
            return _choice(request, request.weigh[0]) if request.weigh else Reply(" Hm.")
        if is_pointing(request, self.requests) and not self.lines[0].startswith(f"{lead} !"):
            return self._last  # It ignores the narrower grammar, unless its next line has a "!" before the arguments.
        while self.lines:
            line = self.lines[0]
            if not request.weigh and line.startswith(lead):
                text = self.lines.pop(0).removeprefix(lead).replace(" !{", " {", 1)
                self._last = Reply(text, scores=(0.0,) if request.grammar else ())
                return self._last
            if fitting := [option for option in request.weigh if line.startswith(lead + option)]:
                chosen = max(fitting, key=len)
                if line == lead + chosen:
                    self.lines.pop(0)
                return _choice(request, chosen)
            self.barred.append(self.lines.pop(0))
        raise AssertionError(f"no line is left for {lead!r} {request.weigh}, after {self.barred}")

    def saw(self, text):
        return any(text in document(request) for request in self.requests)


def is_pointing(request, requests):
    """Whether it is asked for the same call's arguments a second time."""
    return [one.purpose for one in requests[-2:]] == ["arguments"] * 2 and '"enum"' in request.grammar


def plan(look_ups="nothing", actions="nothing", language="English"):
    """The lines that open a record."""
    return [
        f"Reply in: {language}",
        "Goal, with every detail: GOAL.",
        f"Look up with: {look_ups}",
        f"Act with: {actions}",
    ]


def document(request):
    return "".join(message.text for message in request.messages) + request.prefill


def _choice(request, chosen):
    return Reply(scores=tuple(0.0 if option == chosen else -9.0 for option in request.weigh))
