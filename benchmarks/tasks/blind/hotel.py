"""A hotel's front desk. Written and labelled by a model without sight of the library's code.

All people and data are invented. Tools with effects record them in EFFECTS and leave the data unchanged.
"""

from datetime import date as _date
from datetime import time as _time

EFFECTS: list[dict] = []


def _rows(columns, *rows):
    return [dict(zip(columns.split(), row, strict=True)) for row in rows]


def _one(rows, key, value):
    for row in rows:
        if str(row[key]) == str(value).strip().upper():
            return dict(row)
    raise ValueError(f"unknown {key}: {value}")


def _search(rows, query, *keys):
    words = str(query or "").lower().split()
    return [dict(r) for r in rows if all(w in " ".join(str(r[k]) for k in keys).lower() for w in words)]


def _record(name, **values):
    EFFECTS.append({"name": name, **values})
    return {"status": "done", **values}


def _day(text):
    return _date.fromisoformat(text).isoformat()


def _clock(text):
    return _time.fromisoformat(text.zfill(5)).strftime("%H:%M")


BOOKINGS = _rows(
    "booking_id guest email room arrival departure status breakfast_included",
    ("B3101", "Elena Petrova", "epetrova@example.com", "204", "2026-10-12", "2026-10-16", "in_house", True),
    ("B3102", "Marcus Webb", "mwebb@example.com", "311", "2026-10-13", "2026-10-15", "in_house", False),
    ("B3103", "Chen Jing", "cj2020@example.com", "502", "2026-10-11", "2026-10-18", "in_house", True),
    ("B3104", "Omar Farouk", "ofarouk@example.com", "108", "2026-10-13", "2026-10-17", "in_house", False),
    ("B3105", "Sofia Lindgren", "sofia.l@example.com", "407", "2026-11-20", "2026-11-23", "confirmed", True),
    ("B3106", "Diego Ramos", "dramos@example.com", "215", "2026-11-24", "2026-11-29", "confirmed", False),
)
ROOMS = _rows(
    "room type nightly_rate view condition occupied",
    ("108", "single", 85, "courtyard", "clean", True),
    ("204", "double", 130, "garden", "clean", True),
    ("215", "twin", 118, "street", "dirty", False),
    ("311", "double", 142, "street", "dirty", True),
    ("316", "double", 155, "sea", "clean", False),
    ("407", "family", 176, "garden", "clean", False),
    ("502", "suite", 290, "sea", "clean", True),
)
CHARGES = {
    "B3101": [("room", 520), ("spa", 65), ("minibar", 18)],
    "B3102": [("room", 284), ("parking", 36), ("restaurant", 74)],
    "B3103": [("room", 2030), ("laundry", 27), ("restaurant", 156)],
    "B3104": [("room", 340), ("minibar", 23)],
}
SERVICES = _rows(
    "service price hours location",
    ("breakfast", 19, "06:30-10:15", "ground floor restaurant"),
    ("parking", 18, "24 hours", "basement"),
    ("spa", 65, "09:00-20:45", "sixth floor"),
    ("airport shuttle", 32, "05:00-22:00", "main entrance"),
    ("laundry", 27, "08:00-17:00", "collected from the room"),
)


def find_booking(query: str = "") -> list[dict]:
    """Find bookings, with the guest's email, room, dates and whether breakfast is included.

    Args:
        query: Guest name, booking id or room number; empty for all.
    """
    in_room = [dict(b) for b in BOOKINGS if b["room"] == str(query).strip()]
    return in_room or _search(BOOKINGS, query, "booking_id", "guest", "room")


def list_rooms(query: str = "") -> list[dict]:
    """List rooms, with type, nightly rate, view, condition and whether they are occupied.

    Args:
        query: Room number, type, view or condition (clean, dirty); empty for all.
    """
    return _search(ROOMS, query, "room", "type", "view", "condition")


def get_bill(booking_id: str) -> dict:
    """Get a booking's charges and their total.

    Args:
        booking_id: Booking id, e.g. B1000.
    """
    key = _one(BOOKINGS, "booking_id", booking_id)["booking_id"]
    charges = [{"item": item, "amount": amount} for item, amount in CHARGES.get(key, [])]
    return {"booking_id": key, "charges": charges, "total": sum(c["amount"] for c in charges)}


def service_info(query: str = "") -> list[dict]:
    """Get the price, hours and location of the hotel's services.

    Args:
        query: breakfast, parking, spa, airport shuttle or laundry; empty for all.
    """
    return _search(SERVICES, query, "service")


def add_charge(booking_id: str, item: str, amount: float) -> dict:
    """Add a charge to a booking's bill.

    Args:
        booking_id: Booking id.
        item: What the charge is for.
        amount: Amount to charge.
    """
    if float(amount) <= 0:
        raise ValueError("amount must be positive")
    key = _one(BOOKINGS, "booking_id", booking_id)["booking_id"]
    return _record("add_charge", booking_id=key, item=item, amount=float(amount))


def change_departure(booking_id: str, date: str) -> dict:
    """Extend or shorten a stay.

    Args:
        booking_id: Booking id.
        date: New departure day, YYYY-MM-DD.
    """
    booking = _one(BOOKINGS, "booking_id", booking_id)
    if _day(date) <= booking["arrival"]:
        raise ValueError(f"departure must be after arrival on {booking['arrival']}")
    return _record("change_departure", booking_id=booking["booking_id"], date=_day(date))


def request_housekeeping(room: str, request: str) -> dict:
    """Ask housekeeping to clean a room or bring something to it.

    Args:
        room: Room number.
        request: What is needed.
    """
    return _record("request_housekeeping", room=_one(ROOMS, "room", room)["room"], request=request)


def set_wake_up_call(room: str, date: str, time: str) -> dict:
    """Set a wake-up call.

    Args:
        room: Room number.
        date: YYYY-MM-DD.
        time: HH:MM, 24-hour.
    """
    return _record("set_wake_up_call", room=_one(ROOMS, "room", room)["room"], date=_day(date), time=_clock(time))


def send_email(to: str, subject: str, body: str) -> dict:
    """Send an email.

    Args:
        to: Email address.
        subject: Subject line.
        body: Message text.
    """
    if "@" not in to:
        raise ValueError(f"not an email address: {to}")
    return _record("send_email", to=to.strip(), subject=subject, body=body)


READ_ONLY = [find_booking, list_rooms, get_bill, service_info]
TOOLS = [*READ_ONLY, add_charge, change_departure, request_housekeeping, set_wake_up_call, send_email]
