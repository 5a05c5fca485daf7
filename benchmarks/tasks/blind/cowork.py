"""A co-working space's front desk. This world is fictional, model-written and model-labelled.

All people and data are invented. Tools with effects record them in EFFECTS and leave the data unchanged.
"""

import re
from datetime import date as _date
from difflib import get_close_matches

EFFECTS: list[dict] = []


def _table(columns, *rows):
    return [dict(zip(columns.split(), row, strict=True)) for row in rows]


MEMBERS = _table(
    "member_id member company email plan print_credit locker",
    ("M51", "Ottilie Brandvold", "Fernway Design", "ottilie@fernway.example", "resident", 18.4, 12),
    ("M52", "Jonah Castellano", "Quillbyte", "jonah@quillbyte.example", "flex", 2.6, None),
    ("M53", "Renata Castellano", "Saltmarsh Legal", "renata@saltmarsh.example", "resident", 31, 27),
    ("M54", "Xu Mingzhu 许明珠", "Cloudreed Translation 云苇翻译", "mingzhu@cloudreed.example", "resident", 7.8, 34),
    ("M55", "Femi Adeyinka", "Tallow Films", "femi@tallow.example", "flex", 44.5, None),
    ("M56", "Deng Haoran 邓浩然", "Pinecone Robotics 松果机器人", "haoran@pinecone.example", "resident", 26.3, 19),
    ("M57", "Saskia Morrow", "Morrow Accounts", "saskia@morrow.example", "flex", 0, None),
    ("M58", "Cao Yiting 曹依婷", "Paper Crane Studio 纸鹤工作室", "yiting@papercrane.example", "flex", 13.7, 8),
    ("M59", "Cao Lei 曹磊", "Farhill Trading 远丘贸易", "lei@farhill.example", "resident", 52, 41),
    ("M60", "Lorcan Whitlow", "Brightloom", "lorcan@brightloom.example", "resident", 9.2, 23),
)
ROOMS = _table(
    "room_id room seats hourly_rate floor equipment",
    ("R1", "Attic 阁楼", 4, 14, 3, "whiteboard"),
    ("R2", "Conservatory 阳光房", 8, 24, 1, "screen, whiteboard"),
    ("R3", "Foundry 铸造厅", 16, 42, 2, "projector, video calls"),
    ("R4", "Snug 静语间", 2, 9, 2, "video calls"),
)
BOOKINGS = _table(
    "booking_id member_id room_id date start hours",
    ("B801", "M51", "R2", "2026-09-14", "10:00", 2),
    ("B802", "M52", "R1", "2026-09-14", "13:30", 1),
    ("B803", "M53", "R3", "2026-09-15", "09:00", 3),
    ("B804", "M54", "R4", "2026-09-15", "15:00", 1),
    ("B805", "M55", "R3", "2026-09-16", "14:00", 2),
    ("B806", "M55", "R1", "2026-09-18", "11:00", 1),
    ("B807", "M56", "R3", "2026-09-17", "10:30", 2),
    ("B808", "M58", "R2", "2026-09-17", "16:00", 1),
    ("B809", "M59", "R1", "2026-09-16", "09:30", 2),
    ("B810", "M60", "R2", "2026-09-18", "14:30", 3),
)
PARCELS = _table(
    "parcel_id member_id carrier arrived shelf status",
    ("P31", "M51", "Swiftpost", "2026-09-08", "A2", "collected"),
    ("P32", "M57", "Kestrel Freight", "2026-09-10", "C4", "waiting"),
    ("P33", "M56", "Swiftpost", "2026-09-10", "B7", "waiting"),
    ("P34", "M60", "Swiftpost", "2026-09-11", "D3", "waiting"),
)

_FILLER = {"the", "mr", "mrs", "ms", "miss", "dr", "at", "from", "of", "and", "s", "room"}


def _words(text):
    text = re.sub(r"先生|女士|小姐|太太|老师|经理|会议室|[姐哥总]$|^[老小]", "", str(text).lower())
    return [word for word in re.findall(r"[a-z0-9]+|[\u4e00-\u9fff]+", text) if word not in _FILLER]


def _search(query, rows, *keys):
    """Match every word by prefix; failing that allow typos and plurals; failing that match half the words."""
    wanted = _words(query)

    def hits(row, loose):
        known = _words(" ".join(row[key] for key in keys))
        return sum(
            any(k.startswith(w) if w.isascii() else w in k or k in w for k in known)
            or (loose and w.isalpha() and bool(get_close_matches(w, known, 1, 0.72)))
            for w in wanted
        )

    for loose, needed in ((False, len(wanted)), (True, len(wanted)), (True, (len(wanted) + 1) // 2)):
        if found := [dict(row) for row in rows if hits(row, loose) >= needed]:
            return found
    return []


def _get(rows, key, value):
    for row in rows:
        if row[key] == str(value).strip().upper():
            return row
    raise ValueError(f"unknown {key}: {value}")


def _day(value):
    return _date.fromisoformat(str(value).strip()).isoformat()


def _text(value):
    if value is None or not str(value).strip():
        raise ValueError("the text is empty")
    return str(value).strip()


def _flag(value):
    word = str(value).strip().lower()
    if word not in ("true", "false", "none"):
        raise ValueError(f"not true or false: {value}")
    return word == "true"


def _amount(value, limit):
    amount = round(float(value), 2)
    if not 0 < amount <= limit:
        raise ValueError(f"amount must be above 0 and at most {limit}")
    return amount


def _members(query):
    return _search(query, MEMBERS, "member_id", "member", "company")


def _belonging(rows, key, query):
    ids = {m["member_id"] for m in _members(query)}
    return [
        {**row, "member": _get(MEMBERS, "member_id", row["member_id"])["member"]}
        for row in rows
        if row["member_id"] in ids or row[key] == str(query).strip().upper()
    ]


def find_member(query: str) -> list[dict]:
    """Find members with their email, plan, print credit and locker number.

    Args:
        query: Member or company name, full or partial, or a member id.
    """
    return _members(query)


def find_room(query: str = "") -> list[dict]:
    """Find meeting rooms with their seats, hourly rate, floor and equipment.

    Args:
        query: Room name or id; all rooms if left out.
    """
    return _search(query or "", ROOMS, "room_id", "room")


def list_bookings(member: str) -> list[dict]:
    """List a member's upcoming meeting room bookings.

    Args:
        member: Member or company name, or a member id. A booking id also works.
    """
    return _belonging(BOOKINGS, "booking_id", member)


def list_parcels(member: str) -> list[dict]:
    """List the parcels that came for a member, with their shelf and whether they are still waiting.

    Args:
        member: Member or company name, or a member id. A parcel id also works.
    """
    return _belonging(PARCELS, "parcel_id", member)


def cancel_booking(booking_id: str) -> dict:
    """Cancel a meeting room booking.

    Args:
        booking_id: Booking id, e.g. B800.
    """
    booking = _get(BOOKINGS, "booking_id", booking_id)
    EFFECTS.append({"name": "cancel_booking", "booking_id": booking["booking_id"]})
    return {"booking_id": booking["booking_id"], "date": booking["date"], "status": "cancelled"}


def issue_guest_pass(member_id: str, date: str, parking: bool = False) -> dict:
    """Issue a day pass for one guest of a member.

    Args:
        member_id: Id of the member who hosts the guest, e.g. M50.
        date: Day of the visit, YYYY-MM-DD.
        parking: Add a parking space, which is billed to the member.
    """
    member, date, parking = _get(MEMBERS, "member_id", member_id), _day(date), _flag(parking)
    EFFECTS.append({"name": "issue_guest_pass", "member_id": member["member_id"], "date": date, "parking": parking})
    return {"host": member["member"], "date": date, "parking": parking, "status": "issued"}


def add_print_credit(member_id: str, amount: float) -> dict:
    """Top up a member's print credit.

    Args:
        member_id: Member id.
        amount: Amount to add.
    """
    member, amount = _get(MEMBERS, "member_id", member_id), _amount(amount, 500)
    EFFECTS.append({"name": "add_print_credit", "member_id": member["member_id"], "amount": amount})
    return {"member": member["member"], "added": amount, "status": "topped up"}


def send_email(address: str, message: str) -> dict:
    """Send an email from the front desk.

    Args:
        address: Email address.
        message: Message text.
    """
    address = str(address).strip().lower()
    if not re.fullmatch(r"[^@\s]+@[^@\s]+\.[a-z]+", address):
        raise ValueError(f"not an email address: {address}")
    EFFECTS.append({"name": "send_email", "address": address, "message": _text(message)})
    return {"address": address, "status": "sent"}


def post_notice(text: str) -> dict:
    """Post a notice on the lobby screen, where all members see it.

    Args:
        text: Text of the notice.
    """
    EFFECTS.append({"name": "post_notice", "text": _text(text)})
    return {"status": "posted"}


READ_ONLY = [find_member, find_room, list_bookings, list_parcels]
TOOLS = [*READ_ONLY, cancel_booking, issue_guest_pass, add_print_credit, send_email, post_notice]
