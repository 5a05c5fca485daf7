"""The run that every contestant makes: one tool, called 20 times in a row, and then an answer."""

MODEL = "instant"
KEY = "unused"
PROMPT = "Stamp each ticket, one at a time."
ANSWER = "All stamped."
CALLS = 20
STEPS = CALLS + 1
"""The answer is a step too."""

stamped: list[int] = []


def stamp(ticket: int, note: str) -> str:
    """Stamp a ticket.

    Args:
        ticket: The ticket's number.
        note: What to write on it.
    """
    stamped.append(ticket)
    return f"receipt-{ticket}"
