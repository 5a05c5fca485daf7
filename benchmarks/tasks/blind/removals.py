"""A small removals and storage firm's office. Model-written and model-labelled.

All people and data are invented. Tools with effects record them in EFFECTS and leave the data unchanged.
"""

from datetime import date as _date
from typing import Literal

EFFECTS: list[dict] = []


def _table(columns, *rows):
    return [dict(zip(columns.split(), row, strict=True)) for row in rows]


CUSTOMERS = _table(
    "customer_id customer phone email balance_due",
    ("C21", "Bernadette Quill", "555-0107", "bquill52@example.com", 240),
    ("C22", "Farid Mansour", "555-0134", "f.mans@example.com", 0),
    ("C23", "Joanna Pietrzak", "555-0158", "asia.p@example.com", 96.5),
    ("C24", "Desmond Achebe", "555-0183", "dez.a@example.com", 575),
    ("C25", "Xiaolan Guo", "555-0146", "gxl19@example.com", 132),
    ("C26", "Callum Rennie", "555-0172", "crennie@example.com", 58),
)
MOVES = _table(
    "move_id customer date from_address to_address van crew_lead volume_m3 price",
    ("M301", "Bernadette Quill", "2026-06-08", "14 Tanner Row", "3 Larkfield Close", "luton", "Marek", 17.5, 640),
    ("M302", "Farid Mansour", "2026-06-08", "82 Weir Street", "27 Osprey Way", "transit", "Shona", 8.2, 295),
    ("M303", "Desmond Achebe", "2026-06-10", "6 Kiln Lane", "41 Bramble Hill", "lorry", "Idris", 34.6, 1180),
    ("M304", "Xiaolan Guo", "2026-06-19", "19 Foundry Court", "58 Heron Road", "luton", "Shona", 14.8, 525),
    ("M305", "Joanna Pietrzak", "2026-06-23", "70 Chapel Walk", "9 Saltmarsh Drive", "transit", "Marek", 6.9, 260),
)
UNITS = _table(
    "unit_id customer floor size_sqft monthly_rent paid_until contents",
    ("U11", "Bernadette Quill", "ground", 75, 112, "2026-09-14", ["piano", "dining table"]),
    ("U12", "Callum Rennie", "ground", 100, 149, "2026-05-17", ["motorbike", "workbench"]),
    ("U13", None, "ground", 125, 178, None, []),
    ("U14", None, "ground", 60, 94, None, []),
    ("U15", None, "ground", 90, 136, None, []),
    ("U21", "Callum Rennie", "upper", 35, 53, "2026-10-26", ["records", "camping gear"]),
    ("U22", "Xiaolan Guo", "upper", 50, 71.5, "2026-07-21", ["books", "wardrobe"]),
    ("U23", "Joanna Pietrzak", "upper", 40, 62, "2026-08-13", ["bicycle", "mattress"]),
    ("U24", None, "upper", 25, 39, None, []),
    ("U25", None, "upper", 80, 104, None, []),
)
VANS = ("transit", "luton", "lorry")
SUPPLIES = ("boxes", "tape", "bubble wrap", "blankets", "mattress covers")


def _get(rows, key, value):
    for row in rows:
        if row[key] == str(value).strip().upper():
            return row
    raise ValueError(f"unknown {key}: {value}")


def _like(query, text):
    words = query.lower().replace(".", " ").split()
    return all(word in text.lower() for word in words if word not in ("mr", "mrs", "ms", "miss", "dr"))


def _one_of(name, value, allowed):
    if value not in allowed:
        raise ValueError(f"unknown {name}: {value}; choose from {', '.join(allowed)}")


def find_customer(query: str) -> list[dict]:
    """Find customers with their id, contact details, balance and storage unit ids.

    Args:
        query: Customer name, full or partial, or customer id.
    """
    found = []
    for customer in CUSTOMERS:
        if _like(query, f"{customer['customer']} {customer['customer_id']}"):
            units = [{k: u[k] for k in ("unit_id", "floor")} for u in UNITS if u["customer"] == customer["customer"]]
            found.append({**customer, "units": units})
    return found


def list_moves(date: str | None = None, query: str | None = None) -> list[dict]:
    """List booked moves with their addresses, van, crew lead, volume and price.

    Args:
        date: Only this day, YYYY-MM-DD.
        query: Only this customer name or move id.
    """
    if date:
        _date.fromisoformat(date)
    return [
        dict(m)
        for m in MOVES
        if (not date or m["date"] == date) and _like(query or "", f"{m['customer']} {m['move_id']}")
    ]


def get_unit(unit_id: str) -> dict:
    """Get a storage unit's customer, size, rent, paid-until date and contents.

    Args:
        unit_id: Unit id, e.g. U10.
    """
    return dict(_get(UNITS, "unit_id", unit_id))


def list_vacant_units(floor: Literal["ground", "upper"] | None = None) -> list[dict]:
    """List empty storage units with their size and rent.

    Args:
        floor: Only this floor.
    """
    if floor:
        _one_of("floor", floor, ("ground", "upper"))
    return [
        {k: u[k] for k in ("unit_id", "floor", "size_sqft", "monthly_rent")}
        for u in UNITS
        if u["customer"] is None and (not floor or u["floor"] == floor)
    ]


def book_move(
    customer_id: str,
    date: str,
    van: Literal["transit", "luton", "lorry"],
    packing: bool = False,
    notes: str = "",
) -> dict:
    """Book a new move.

    Args:
        customer_id: Customer id, e.g. C20.
        date: YYYY-MM-DD.
        van: Vehicle to send.
        packing: The crew packs the customer's things.
        notes: Note for the crew.
    """
    customer = _get(CUSTOMERS, "customer_id", customer_id)
    date = _date.fromisoformat(date).isoformat()
    _one_of("van", van, VANS)
    if any(m["date"] == date and m["van"] == van for m in MOVES):
        raise ValueError(f"the {van} is already booked on {date}")
    EFFECTS.append(
        {
            "name": "book_move",
            "customer_id": customer["customer_id"],
            "date": date,
            "van": van,
            "packing": packing,
            "notes": notes,
        }
    )
    return {"move_id": "M390", "customer": customer["customer"], "date": date, "van": van, "status": "booked"}


def order_supplies(move_id: str, items: list[str], deliver_on: str) -> dict:
    """Have packing supplies delivered for a booked move, one pack of each item.

    Args:
        move_id: Move id, e.g. M300.
        items: Any of boxes, tape, bubble wrap, blankets, mattress covers.
        deliver_on: YYYY-MM-DD.
    """
    move = _get(MOVES, "move_id", move_id)
    deliver_on = _date.fromisoformat(deliver_on).isoformat()
    if not isinstance(items, list) or not items:
        raise ValueError("items must be a non-empty list")
    ordered = set()
    for item in items:
        known = [supply for supply in SUPPLIES if supply.rstrip("es") in item.lower().replace("_", " ")]
        if not known:
            raise ValueError(f"unknown item: {item}; choose from {', '.join(SUPPLIES)}")
        ordered.update(known)
    EFFECTS.append(
        {"name": "order_supplies", "move_id": move["move_id"], "items": sorted(ordered), "deliver_on": deliver_on}
    )
    return {"order_id": "S640", "customer": move["customer"], "deliver_on": deliver_on, "status": "ordered"}


def record_payment(customer_id: str, amount: float, method: Literal["card", "cash", "transfer", "cheque"]) -> dict:
    """Record a payment received from a customer.

    Args:
        customer_id: Customer id.
        amount: Amount received.
        method: How it was paid.
    """
    customer = _get(CUSTOMERS, "customer_id", customer_id)
    _one_of("method", method, ("card", "cash", "transfer", "cheque"))
    if amount <= 0:
        raise ValueError("amount must be positive")
    EFFECTS.append(
        {"name": "record_payment", "customer_id": customer["customer_id"], "amount": amount, "method": method}
    )
    return {"receipt_id": "R815", "customer": customer["customer"], "amount": amount, "status": "recorded"}


def send_text(phone: str, message: str) -> dict:
    """Send a text message from the office.

    Args:
        phone: Phone number.
        message: Message text.
    """
    digits = "".join(c for c in phone if c.isdigit())
    if len(digits) != 7:
        raise ValueError(f"not a phone number: {phone}")
    phone = f"{digits[:3]}-{digits[3:]}"
    EFFECTS.append({"name": "send_text", "phone": phone, "message": message})
    return {"phone": phone, "status": "sent"}


READ_ONLY = [find_customer, list_moves, get_unit, list_vacant_units]
TOOLS = [*READ_ONLY, book_move, order_supplies, record_payment, send_text]
