"""A dog boarding and grooming desk. This world is fictional, model-written and model-labelled.

All people and data are invented. Tools with effects record them in EFFECTS and leave the data unchanged.
"""

import re
from datetime import date as _date
from datetime import time as _time
from difflib import get_close_matches

EFFECTS: list[dict] = []


def _table(columns, *rows):
    return [dict(zip(columns.split(), row, strict=True)) for row in rows]


DOGS = _table(
    "dog_id dog breed owner phone vaccinated_until food note",
    ("D31", "Biscuit", "beagle", "Harriet Voss", "555-0311", "2026-12-04", "140 g kibble twice a day", ""),
    (
        "D32",
        "Luna",
        "whippet",
        "Declan Ferrars",
        "555-0324",
        "2026-10-22",
        "110 g kibble twice a day",
        "Feels the cold.",
    ),
    ("D33", "Luna", "samoyed", "Mireille Okafor", "555-0337", "2026-11-09", "190 g kibble twice a day", ""),
    ("D34", "Doudou 豆豆", "poodle 贵宾", "Fang Liqin 方丽琴", "555-0342", "2026-09-27", "45 g kibble twice a day", ""),
    (
        "D35",
        "Otto",
        "dachshund",
        "Sunil Brandreth",
        "555-0358",
        "2026-10-13",
        "70 g kibble twice a day",
        "Owner is at sea with no signal. All texts go to his sister Anjali, 555-0392.",
    ),
    ("D36", "Wangcai 旺财", "shiba 柴犬", "Du Jianguo 杜建国", "555-0365", "2026-12-18", "95 g kibble twice a day", ""),
    ("D37", "Pickle", "border terrier", "Greta Maddox", "555-0373", "2026-11-30", "65 g kibble twice a day", "Digs."),
    ("D38", "Moose", "newfoundland", "Greta Maddox", "555-0373", "2026-11-30", "385 g kibble twice a day", ""),
    ("D39", "Tuanzi 团子", "bichon 比熊", "Xu Ruoxi 许若曦", "555-0386", "2026-10-16", "50 g kibble twice a day", ""),
    (
        "D40",
        "Juniper",
        "collie",
        "Tobias Achterberg",
        "555-0319",
        "2026-09-21",
        "165 g kibble twice a day",
        "Allergic to lamb.",
    ),
    ("D41", "Nuomi 糯米", "corgi 柯基", "Qin Haoran 秦浩然", "555-0327", "2026-12-26", "85 g kibble twice a day", ""),
    (
        "D42",
        "Rufus",
        "labrador",
        "Colette Ibarra",
        "555-0348",
        "2026-11-17",
        "210 g kibble twice a day",
        "Chews things.",
    ),
    ("D43", "Waffles", "cockapoo", "Emeka Thorne", "555-0354", "2026-09-24", "90 g kibble twice a day", ""),
    (
        "D44",
        "Keke 可可",
        "schnauzer 雪纳瑞",
        "Pan Xiaoyu 潘晓雨",
        "555-0369",
        "2026-11-23",
        "75 g kibble twice a day",
        "",
    ),
)
STAYS = _table(
    "stay_id dog_id arrival pickup status pen_id to_pay",
    ("S501", "D31", "2026-05-22", "2026-05-26", "gone home", None, 0),
    ("S502", "D42", "2026-06-12", "2026-06-20", "gone home", None, 0),
    ("S503", "D36", "2026-07-01", "2026-07-06", "gone home", None, 0),
    ("S504", "D34", "2026-07-17", "2026-07-21", "gone home", None, 0),
    ("S511", "D40", "2026-08-04", "2026-08-18", "boarding", "P4", 463),
    ("S512", "D36", "2026-08-05", "2026-08-16", "boarding", "P3", 371.5),
    ("S513", "D31", "2026-08-06", "2026-08-13", "boarding", "P1", 238),
    ("S514", "D32", "2026-08-07", "2026-08-14", "boarding", "P2", 224),
    ("S515", "D42", "2026-08-07", "2026-08-19", "boarding", "P8", 418.75),
    ("S516", "D33", "2026-08-08", "2026-08-15", "boarding", "P5", 266),
    ("S517", "D41", "2026-08-08", "2026-08-17", "boarding", "P7", 297),
    ("S518", "D38", "2026-08-09", "2026-08-12", "boarding", "P6", 142.5),
    ("S519", "D37", "2026-08-09", "2026-08-12", "boarding", "P9", 87),
)
PENS = _table(
    "pen_id block carer extension",
    ("P1", "Orchard", "Sorrel Whitlock", "214"),
    ("P2", "Orchard", "Sorrel Whitlock", "214"),
    ("P3", "Meadow", "Cao Min 曹敏", "227"),
    ("P4", "Meadow", "Cao Min 曹敏", "227"),
    ("P5", "Barn", "Ivo Kastner", "235"),
    ("P6", "Barn", "Ivo Kastner", "235"),
    ("P7", "Brook", "Ye Qing 叶青", "249"),
    ("P8", "Paddock", "Nadia Fenwick", "256"),
    ("P9", "Brook", "Ye Qing 叶青", "249"),
)
FREE_SLOTS = {
    "2026-08-20": ["09:00", "13:00"],
    "2026-08-21": ["09:30", "14:00", "16:00"],
    "2026-08-22": [],
    "2026-08-24": ["10:30", "13:30", "15:00"],
    "2026-08-25": ["08:30", "11:00", "16:30"],
    "2026-08-26": ["15:45"],
    "2026-08-27": ["09:00", "11:30", "14:30"],
    "2026-08-28": ["10:00", "12:00"],
}

_FILLER = {"the", "mr", "mrs", "ms", "miss", "dr", "at", "from", "of", "and", "s", "for"}


def _words(text):
    text = re.sub(r"先生|女士|小姐|太太|老师|经理|老板|[姐哥总]$|^[老小]", "", str(text).lower())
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


def _open_stay(stay_id):
    stay = _get(STAYS, "stay_id", stay_id)
    if stay["status"] != "boarding":
        raise ValueError(f"{stay['stay_id']} is closed: the dog has gone home")
    return stay, _get(DOGS, "dog_id", stay["dog_id"])["dog"]


def find_dog(query: str) -> list[dict]:
    """Find dogs with their owner's phone, vaccination expiry, food and note.

    Args:
        query: Dog's or owner's name, full or partial, a breed, or a dog id.
    """
    return _search(query, DOGS, "dog_id", "dog", "breed", "owner")


def list_stays(query: str | None = None, pickup: str | None = None) -> list[dict]:
    """List boarding stays, oldest first, each with its dates, pen id and the amount to pay.

    Args:
        query: Only this dog's or owner's name, dog id or stay id.
        pickup: Only stays that end on this day, YYYY-MM-DD.
    """
    rows = [
        {**stay, **{key: _get(DOGS, "dog_id", stay["dog_id"])[key] for key in ("dog", "breed", "owner")}}
        for stay in STAYS
    ]
    found = _search(query or "", rows, "stay_id", "dog_id", "dog", "breed", "owner")
    return [stay for stay in found if not pickup or stay["pickup"] == _day(pickup)]


def get_pen(pen_id: str) -> dict:
    """Get a pen's block, the carer who looks after it and the carer's phone extension.

    Args:
        pen_id: Pen id from a stay, e.g. P0.
    """
    return dict(_get(PENS, "pen_id", pen_id))


def free_groom_slots(date: str) -> dict:
    """List the times still free in the grooming diary on one day.

    Args:
        date: The day, YYYY-MM-DD.
    """
    return {"date": _day(date), "free": list(FREE_SLOTS.get(_day(date), []))}


def book_groom(dog_id: str, date: str, time: str, nail_trim: bool = False) -> dict:
    """Book a dog in for a groom. This does not check that the time is free.

    Args:
        dog_id: Dog id, e.g. D30.
        date: The day, YYYY-MM-DD.
        time: Start time, 24-hour HH:MM.
        nail_trim: Add a nail trim, which costs extra.
    """
    dog = _get(DOGS, "dog_id", dog_id)
    time = _time.fromisoformat(str(time).strip().zfill(5)).strftime("%H:%M")
    groom = {"date": _day(date), "time": time, "nail_trim": _flag(nail_trim)}
    EFFECTS.append({"name": "book_groom", "dog_id": dog["dog_id"], **groom})
    return {"dog": dog["dog"], **groom, "status": "booked"}


def change_pickup(stay_id: str, date: str) -> dict:
    """Change the day on which a boarding dog goes home.

    Args:
        stay_id: Stay id, e.g. S500.
        date: New pickup day, YYYY-MM-DD.
    """
    (stay, dog), date = _open_stay(stay_id), _day(date)
    if date <= stay["arrival"]:
        raise ValueError(f"pickup must be after the arrival on {stay['arrival']}")
    EFFECTS.append({"name": "change_pickup", "stay_id": stay["stay_id"], "date": date})
    return {"stay_id": stay["stay_id"], "dog": dog, "pickup": date, "status": "changed"}


def add_charge(stay_id: str, amount: float, reason: str = "") -> dict:
    """Add an extra charge to the bill of a dog that is boarding.

    Args:
        stay_id: Stay id.
        amount: Amount to add.
        reason: What it is for, as shown on the bill.
    """
    (stay, dog), amount = _open_stay(stay_id), _amount(amount, 500)
    EFFECTS.append({"name": "add_charge", "stay_id": stay["stay_id"], "amount": amount, "reason": str(reason or "")})
    return {"stay_id": stay["stay_id"], "dog": dog, "amount": amount, "status": "charged"}


def send_text(phone: str, message: str) -> dict:
    """Send a text message from the kennels.

    Args:
        phone: Phone number, e.g. 555-0300.
        message: Message text.
    """
    digits = re.sub(r"\D", "", str(phone))
    if len(digits) != 7:
        raise ValueError(f"not a phone number: {phone}")
    phone = f"{digits[:3]}-{digits[3:]}"
    EFFECTS.append({"name": "send_text", "phone": phone, "message": _text(message)})
    return {"phone": phone, "status": "sent"}


def write_handover(note: str) -> dict:
    """Write a note in the handover book, which the next shift reads.

    Args:
        note: Text of the note.
    """
    EFFECTS.append({"name": "write_handover", "note": _text(note)})
    return {"status": "written"}


READ_ONLY = [find_dog, list_stays, get_pen, free_groom_slots]
TOOLS = [*READ_ONLY, book_groom, change_pickup, add_charge, send_text, write_handover]
