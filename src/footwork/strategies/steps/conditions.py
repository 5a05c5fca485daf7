"""Whether the condition of an ordered action holds."""

from footwork.core import events as e
from footwork.core.strategy import Asking
from footwork.strategies.steps.progress import Progress
from footwork.strategies.steps.prompt import CHECK
from footwork.strategies.writer import Writer


def judge(action: str, progress: Progress, writer: Writer) -> Asking[e.Event]:
    """Have the model judge an action's condition. It gives its reason before its verdict, which is more accurate."""
    condition = progress.intent.actions[action]
    lead = CHECK.format(condition)
    reason = yield from writer.line("check", lead, 80)
    writer.add(f"{lead} {reason}")
    verdict = yield from writer.choose("check", "Verdict:", ["unknown", "no", "yes"])
    if verdict == "unknown":
        return e.Misread(f"I must first find out whether {condition}.")
    return e.Concluded(reason, "written" if verdict == "yes" else "skipped", action)
