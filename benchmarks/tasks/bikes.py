"""A bicycle hire and repair shop's counter. This world is fictional, model-written and model-labelled.

All people and data are invented. Tools with effects record them in EFFECTS and leave the data unchanged.
"""

import re
from datetime import date, timedelta
from difflib import get_close_matches

EFFECTS: list[dict] = []


def _table(columns, *rows):
    return [dict(zip(columns.split(), row, strict=True)) for row in rows]


CUSTOMERS = _table(
    "customer_id customer phone owes note",
    ("K31", "Petra Lindqvist", "555-0211", 46.5, ""),
    ("K32", "Callum Brathwaite", "555-0224", 0, ""),
    ("K33", "Joanne Brathwaite", "555-0237", 18, ""),
    ("K34", "Chen Yuxuan 陈宇轩", "555-0243", 72.8, "Prefers messages in Chinese."),
    ("K35", "Chen Lihua 陈丽华", "555-0256", 0, ""),
    ("K36", "Osric Mbeki", "555-0262", 131.25, "Main number is his office and takes no texts. Text 555-0298."),
    ("K37", "Hattie Farrow", "555-0275", 0, "Cycling club secretary."),
    ("K38", "Guo Jianing 郭佳宁", "555-0281", 27.4, ""),
    ("K39", "Ravi Sandhu", "555-0219", 9.5, ""),
    ("K40", "Elspeth Nakamura", "555-0228", 0, ""),
    ("K41", "Luo Wenbo 罗文博", "555-0233", 0, ""),
    ("K42", "Dominic Ashgrove", "555-0249", 58, ""),
)
MODELS = _table(
    "model_id model day_rate deposit available",
    ("M1", "city hybrid 城市通勤车", 16, 50, 9),
    ("M2", "mountain bike 山地车", 24, 80, 4),
    ("M3", "electric e-bike ebike 电动车 电助力车", 38, 150, 3),
    ("M4", "tandem 双人车", 33, 120, 0),
    ("M5", "folding bike 折叠车", 19, 60, 5),
    ("M6", "cargo bike 载货车", 42, 200, 1),
)
HIRES = _table(
    "hire_id customer_id model_id due_back status deposit_held",
    ("H501", "K37", "M3", "2026-06-03", "returned", 150),
    ("H502", "K41", "M2", "2026-06-04", "returned", 80),
    ("H503", "K42", "M6", "2026-06-05", "returned", 200),
    ("H504", "K39", "M1", "2026-05-18", "closed", 0),
    ("H505", "K40", "M5", "2026-06-05", "returned", 60),
    ("H511", "K31", "M1", "2026-06-09", "out", 50),
    ("H512", "K32", "M2", "2026-06-10", "out", 80),
    ("H513", "K33", "M3", "2026-06-10", "out", 150),
    ("H514", "K38", "M5", "2026-06-11", "out", 60),
    ("H515", "K39", "M4", "2026-06-12", "out", 120),
    ("H516", "K35", "M1", "2026-06-13", "out", 50),
)
REPAIRS = _table(
    "job_id customer_id work status price mechanic",
    ("J81", "K36", "new chain and cassette", "ready", 64.5, "Tilly"),
    ("J82", "K34", "rear wheel rebuild", "ready", 88, "Anselm"),
    ("J83", "K40", "hydraulic brake bleed", "waiting for parts", 37, "Tilly"),
    ("J84", "K37", "full service", "ready", 95, "Bruno"),
    ("J85", "K41", "fork seals", "in progress", 53.5, "Anselm"),
    ("J86", "K42", "headset bearings", "in progress", 41, "Bruno"),
    ("J87", "K35", "puncture and new tyre", "ready", 29, "Tilly"),
)

_FILLER = {"the", "mr", "mrs", "ms", "miss", "dr", "of", "for", "and", "s", "bike", "bikes"}


def _words(text):
    text = re.sub(r"先生|女士|小姐|老师|阿姨|师傅|^[老小](?=.$)", "", str(text).lower())
    return [word for word in re.findall(r"[a-z0-9]+|[\u4e00-\u9fff]+", text) if word not in _FILLER]


def _search(query, rows, describe):
    """Match whole words; failing that prefixes; failing that allow typos; failing that match half the words."""
    wanted = _words(query)

    def hit(word, known, slack):
        if not word.isascii():
            return any(word in k or k in word for k in known)
        if word in known or (slack >= 1 and any(k.startswith(word) for k in known)):
            return True
        return slack >= 2 and word.isalpha() and bool(get_close_matches(word, known, 1, 0.78))

    for slack, needed in ((0, len(wanted)), (1, len(wanted)), (2, len(wanted)), (2, (len(wanted) + 1) // 2)):
        if found := [row for row in rows if sum(hit(w, _words(describe(row)), slack) for w in wanted) >= needed]:
            return [dict(row) for row in found]
    return []


def _get(rows, key, value):
    for row in rows:
        if row[key] == str(value).strip().upper():
            return row
    raise ValueError(f"unknown {key}: {value}")


def _count(value, what):
    if float(value) < 1 or not float(value).is_integer():
        raise ValueError(f"{what} must be a whole number above 0")
    return int(float(value))


def _flag(value, what):
    if str(value).lower() not in ("true", "false", "none"):
        raise ValueError(f"{what} must be true or false")
    return str(value).lower() == "true"


def _text(value, what):
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"{what} must not be empty")
    return value.strip()


def _customer(row):
    return _get(CUSTOMERS, "customer_id", row["customer_id"])["customer"]


def find_customer(query: str) -> list[dict]:
    """Find customers with their phone number, what they owe and any note.

    Args:
        query: Name, full or partial, or a customer id.
    """
    return _search(query, CUSTOMERS, lambda c: f"{c['customer_id']} {c['customer']}")


def find_hires(query: str) -> list[dict]:
    """Find hires with the day due back and the deposit held. Status is out, returned or closed.

    Args:
        query: Customer name, customer id or hire id.
    """
    hires = _search(query, HIRES, lambda h: f"{h['hire_id']} {h['customer_id']} {_customer(h)}")
    for hire in hires:
        hire.update(customer=_customer(hire), model=_get(MODELS, "model_id", hire.pop("model_id"))["model"])
    return hires


def find_repairs(query: str) -> list[dict]:
    """Find repair jobs with their status, price and mechanic.

    Args:
        query: Customer name, customer id or job id.
    """
    jobs = _search(query, REPAIRS, lambda j: f"{j['job_id']} {j['customer_id']} {_customer(j)}")
    return [{**job, "customer": _customer(job)} for job in jobs]


def check_fleet(model: str) -> list[dict]:
    """Find kinds of hire bike with the daily rate, the deposit and how many are available.

    Args:
        model: Kind of bike, full or partial, or a model id.
    """
    return _search(model, MODELS, lambda m: f"{m['model_id']} {m['model']}")


def book_hire(customer_id: str, model_id: str, start_date: str, days: int, insurance: bool = False) -> dict:
    """Book one hire bike for a customer.

    Args:
        customer_id: Customer id, e.g. K10.
        model_id: Model id, e.g. M0.
        start_date: First day, YYYY-MM-DD.
        days: Length of the hire in days.
        insurance: Add damage insurance, at 4 a day.
    """
    customer, model = _get(CUSTOMERS, "customer_id", customer_id), _get(MODELS, "model_id", model_id)
    start_date = date.fromisoformat(start_date).isoformat()
    days, insurance = _count(days, "days"), _flag(insurance, "insurance")
    if not model["available"]:
        raise ValueError(f"no {model['model']} is available")
    terms = {"start_date": start_date, "days": days, "insurance": insurance}
    EFFECTS.append(
        {"name": "book_hire", "customer_id": customer["customer_id"], "model_id": model["model_id"], **terms}
    )
    return {"customer": customer["customer"], "model": model["model"], **terms, "status": "booked"}


def extend_hire(hire_id: str, extra_days: int) -> dict:
    """Let a customer keep a bike that is out for longer.

    Args:
        hire_id: Hire id, e.g. H100.
        extra_days: Days to add.
    """
    hire, extra_days = _get(HIRES, "hire_id", hire_id), _count(extra_days, "extra_days")
    if hire["status"] != "out":
        raise ValueError(f"{hire['hire_id']} is {hire['status']}, not out")
    due_back = (date.fromisoformat(hire["due_back"]) + timedelta(extra_days)).isoformat()
    EFFECTS.append({"name": "extend_hire", "hire_id": hire["hire_id"], "extra_days": extra_days})
    return {"hire_id": hire["hire_id"], "customer": _customer(hire), "due_back": due_back, "status": "extended"}


def release_deposit(hire_id: str, withhold: float = 0) -> dict:
    """Pay back the deposit on a returned hire.

    Args:
        hire_id: Hire id.
        withhold: Amount the shop keeps for damage or loss; nothing if left out.
    """
    hire, withhold = _get(HIRES, "hire_id", hire_id), round(float(withhold or 0), 2)
    if hire["status"] != "returned":
        raise ValueError(f"{hire['hire_id']} is {hire['status']}; only a returned hire's deposit can be released")
    if not 0 <= withhold <= hire["deposit_held"]:
        raise ValueError(f"withhold must be from 0 to {hire['deposit_held']}")
    EFFECTS.append({"name": "release_deposit", "hire_id": hire["hire_id"], "withhold": withhold})
    return {"customer": _customer(hire), "paid_back": hire["deposit_held"] - withhold, "status": "released"}


def send_sms(phone: str, message: str) -> dict:
    """Send a text message from the shop.

    Args:
        phone: Phone number, e.g. 555-0200.
        message: Message text.
    """
    digits, message = re.sub(r"\D", "", str(phone)), _text(message, "message")
    if len(digits) != 7:
        raise ValueError(f"not a phone number: {phone}")
    phone = f"{digits[:3]}-{digits[3:]}"
    EFFECTS.append({"name": "send_sms", "phone": phone, "message": message})
    return {"phone": phone, "status": "sent"}


def write_day_log(entry: str) -> dict:
    """Write an entry in the shop's day log, which the next shift reads.

    Args:
        entry: Text of the entry.
    """
    EFFECTS.append({"name": "write_day_log", "entry": _text(entry, "entry")})
    return {"status": "logged"}


READ_ONLY = [find_customer, find_hires, find_repairs, check_fleet]
TOOLS = [*READ_ONLY, book_hire, extend_hire, release_deposit, send_sms, write_day_log]
