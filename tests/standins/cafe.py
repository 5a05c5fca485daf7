"""A small desk to train for: its tools, and lessons on them."""

import json

from footwork import tool

NAMES = [
    "Maren Holloway",
    "Tomas Pereira",
    "Dev Raman",
    "Odile Brandt",
    "Noor Velden",
    "林淑芬",
    "周海涛",
    "Kwame Boateng",
]
ORDERS = [
    {"order_id": "O702", "customer": "Ada Quill", "date": "2026-04-03", "total": 190},
    {"order_id": "O709", "customer": "Ada Quill", "date": "2026-04-09", "total": 165},
    {"order_id": "O715", "customer": "Ben Quill", "date": "2026-04-11", "total": 48},
]
EFFECTS = []


@tool(read_only=True)
def list_orders(customer: str) -> list[dict]:
    """List a customer's orders, oldest first."""
    return [order for order in ORDERS if customer.lower() in order["customer"].lower()]


def refund(order_id: str, amount: int | None = None) -> str:
    """Refund an order, or a part of it."""
    EFFECTS.append((order_id, amount))
    return "refunded"


TOOLS = [list_orders, refund]


def lessons(count=12, orders=2):
    """Two in three refund a customer's last order, and the third refunds a part of it."""
    made = []
    for at in range(count):
        name, first, last = NAMES[at % len(NAMES)], f"O{100 + 2 * at}", f"O{101 + 2 * at}"
        rows = [
            {"order_id": first, "customer": name, "date": "2026-01-05", "total": 300 + at},
            {"order_id": last, "customer": name, "date": "2026-02-09", "total": 200 + at},
        ][-orders:]
        part = {"amount": 40 + at} if at % 3 == 2 else {}
        calls = [
            {"name": "list_orders", "arguments": {"customer": name}, "result": json.dumps(rows, ensure_ascii=False)},
            {"name": "refund", "arguments": {"order_id": last} | part, "result": "refunded"},
        ]
        task = f"Refund {f'{40 + at} of ' if part else ''}the last order of {name}{'!' * (at // len(NAMES))}"
        made.append({"task": task, "calls": calls, "answer": f"I refunded {name} for {last}."})
    return made
