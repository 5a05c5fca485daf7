"""Footwork's exceptions, grouped by who has to fix the problem."""


class FootworkError(Exception):
    """Any error that Footwork raises on purpose. Its message names the cause and the next step."""


class SetupError(FootworkError, ValueError):
    """The program or its settings are wrong, and the user has to change them."""


class BadReply(SetupError):
    """A person who is replying in the model's place made a mistake. Nothing was recorded, so they can try again."""


class WorkersUnreachable(SetupError, UserWarning):
    """A warning: the request was recorded, but the run's cluster could not be notified."""


class Refused(FootworkError):
    """Raise this in a hook to stop a request, a call, a result or an answer, for the reason given."""


class ReplyLater(FootworkError):
    """Raised by a model whose reply will be recorded later, from elsewhere. The run waits until then."""


class ModelError(FootworkError):
    """The model gave no usable reply. The run ends `failed` and can be resumed."""


class ContextOverflow(ModelError):
    """The request did not fit the model's context. A shorter one may."""


class ModelUnavailable(ModelError):
    """No request can succeed until a person fixes the key, the balance, the model's name or the address."""


class ModelNotReady(SetupError, ModelUnavailable):
    """The model's server could not be asked what the model can do, so no run was begun."""


class LessonSkipped(UserWarning):
    """A lesson no longer fits the tools, and is not shown to the model."""


class ToolError(FootworkError):
    """Raise this in a tool to tell the model what to fix, in exactly these words."""


class Retry(ToolError):
    """Raise this in a tool that has done nothing, to have the model make the call again as the message says."""


class CutOff(ToolError):
    """A tool's request went out and no answer came back, so it may or may not have taken effect."""


class Unreadable(Exception):
    """A file or a page cannot be read. The message is worded to follow its name, as in "has no text"."""


class JournalError(FootworkError):
    """The journal cannot be read or written, or has no such run."""


class Conflict(JournalError):
    """A concurrent change came first: another driver holds the run, or a decision was already made."""
