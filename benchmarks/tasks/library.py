"""Eleven tools of a town library's front desk, with fixed behaviour, for the tasks in library.jsonl.

All facts are invented, so a model cannot answer from memory.
Tools that change the world record what they did in EFFECTS, by which a run is judged.
The tasks and their labels are model-written and model-labelled.
"""

from typing import Literal

EFFECTS: list[dict] = []

BOOKS = {
    "glass orchard": "The Glass Orchard, by Petra Lund, was published in 1987. It has 412 pages and costs 18.5 euros.",
    "winter ledger": "Winter Ledger, by Omar Siddiq, was published in 2004. It has 268 pages and costs 12.75 euros.",
    "nine herons": "Nine Herons, by Aiko Brandt, was published in 1963. It has 155 pages and costs 9.2 euros.",
    "petra lund": "Petra Lund is a novelist who lives in Halvik. She has written 14 novels.",
    "omar siddiq": "Omar Siddiq is a historian who lives in Corbin. He has written 6 books.",
    "南山旧事": "《南山旧事》的作者是沈知秋，共 326 页，定价 48 元。",
}
COPIES = {"glass orchard": 3, "winter ledger": 0, "nine herons": 7, "南山旧事": 2}
HOURS = {"halvik": "Open 09:00 to 18:00.", "corbin": "Closed for repairs.", "东湖": "开放时间 08:30 至 17:00。"}
MEMBERS = {
    "M-204": {"name": "Ravi Menon", "email": "ravi@example.org", "fine_eur": 6.4, "loans": ["L-77", "L-81"]},
    "M-311": {"name": "Sofia Keller", "email": "sofia@example.org", "fine_eur": 0, "loans": ["L-90"]},
}
RATES = {"EUR": 1.0, "USD": 1.12, "GBP": 0.85, "JPY": 168.0}


def _match(table: dict, text: str) -> list:
    return [value for key, value in table.items() if key in text.lower()]


def search_catalogue(query: str) -> str:
    """Search the catalogue for a book or an author."""
    return "\n".join(_match(BOOKS, query)) or "No results."


def copies_available(title: str) -> str:
    """How many copies of a book are on the shelf."""
    if not (found := _match(COPIES, title)):
        raise KeyError(f"unknown title {title}")
    return f"{found[0]} copies available"


def opening_hours(branch: str) -> str:
    """Get a branch's opening hours today."""
    if not (found := _match(HOURS, branch)):
        raise ValueError(f"we have no branch in {branch}")
    return found[0]


def get_member(member_id: str) -> dict:
    """Get a member's name, email address, fine and loans.

    Args:
        member_id: The number on the member's card, such as M-100.
    """
    if member_id not in MEMBERS:
        raise ValueError(f"no member {member_id}")
    return MEMBERS[member_id]


def exchange(amount: float, from_currency: str, to_currency: str) -> str:
    """Convert an amount of money between currencies, given as three-letter codes."""
    return f"{amount / RATES[from_currency.upper()] * RATES[to_currency.upper()]:.2f} {to_currency.upper()}"


def compute(x: float, y: float, op: Literal["+", "-", "*", "/"]) -> str:
    """Apply an arithmetic operation to two numbers."""
    return f"{x + y if op == '+' else x - y if op == '-' else x * y if op == '*' else x / y:.12g}"


def add_todo(task: str) -> str:
    """Add an item to the to-do list."""
    EFFECTS.append({"name": "add_todo", "task": task})
    return "Added."


def notify(recipient: str, message: str) -> str:
    """Send a chat message to a colleague.

    Args:
        recipient: The colleague's first name.
        message: What to say.
    """
    EFFECTS.append({"name": "notify", "recipient": recipient, "message": message})
    return f"Delivered to {recipient}."


def write_file(filename: str, content: str) -> str:
    """Write text to a file."""
    EFFECTS.append({"name": "write_file", "filename": filename, "content": content})
    return f"Wrote {filename}."


def renew_loan(loan_id: str, weeks: int = 2) -> str:
    """Extend a loan."""
    EFFECTS.append({"name": "renew_loan", "loan_id": loan_id, "weeks": weeks})
    return f"{loan_id} runs for {weeks} more weeks."


def create_event(title: str, date: str) -> str:
    """Put an event in the library's calendar."""
    EFFECTS.append({"name": "create_event", "title": title, "date": date})
    return "Event created."


READ_ONLY = [search_catalogue, copies_available, opening_hours, get_member, exchange, compute]
TOOLS = [*READ_ONLY, add_todo, notify, write_file, renew_loan, create_event]
