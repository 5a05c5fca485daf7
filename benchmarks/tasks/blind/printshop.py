"""A print shop's counter. This world is fictional, model-written and model-labelled.

All people and data are invented. Tools with effects record them in EFFECTS and leave the data unchanged.
"""

import re
from difflib import get_close_matches
from typing import Literal

EFFECTS: list[dict] = []


def _table(columns, *rows):
    return [dict(zip(columns.split(), row, strict=True)) for row in rows]


CUSTOMERS = _table(
    "customer_id business contact email note",
    ("U51", "Larkspur Yoga", "Imogen Castellan", "imogen@larkspur.example", ""),
    ("U52", "Dray Horse Brewery", "Anton Kowalczyk", "anton@drayhorse.example", ""),
    ("U53", "Fernbank Dental", "Renata Kowalczyk", "renata@fernbank.example", ""),
    ("U54", "Golden Wheat Noodles 金麦面馆", "Ma Chunhua 马春华", "ma@goldenwheat.example", "Prefers Chinese."),
    (
        "U55",
        "Tollgate Players",
        "Barnaby Osei",
        "info@tollgate.example",
        "Nobody reads info@. Send all email to barnaby@tollgate.example.",
    ),
    ("U56", "Starlight Tutoring 星光培训", "Deng Wei 邓薇", "deng@starlight.example", ""),
    ("U57", "Quill Estates", "Philippa Marsden", "philippa@quill.example", "Park behind the chemist to deliver."),
    ("U58", "Green Hill Tea 青山茶庄", "Lu Zhenyu 陆振宇", "lu@greenhill.example", ""),
    ("U59", "Redshank Rowing Club", "Cormac Idowu", "cormac@redshank.example", ""),
    ("U60", "Mossop Plumbing", "Terry Mossop", "terry@mossop.example", ""),
    ("U61", "Peace Pharmacy 平安药房", "Jiang Lan 蒋岚", "jiang@peacepharmacy.example", ""),
    ("U62", "Amberley Weddings", "Saskia Duarte", "saskia@amberley.example", ""),
)
JOBS = _table(
    "job_id customer_id item copies paper_id status due total left_to_pay",
    ("J801", "U60", "business cards 名片", 250, "M3", "collected", "2026-02-11", 37, 0),
    ("J802", "U51", "timetables 课程表", 300, "M1", "collected", "2026-05-06", 54, 0),
    ("J803", "U54", "takeaway menus 外卖菜单", 1000, "M2", "collected", "2026-06-19", 135, 0),
    ("J804", "U60", "invoice pads 发票本", 20, "M1", "collected", "2026-07-08", 96, 0),
    ("J805", "U51", "gift vouchers 礼券", 120, "M4", "collected", "2026-08-14", 48, 0),
    ("J806", "U57", "flyers 传单", 2000, "M2", "collected", "2026-09-03", 175, 0),
    ("J807", "U61", "leaflets 宣传页", 600, "M2", "collected", "2026-09-15", 82, 0),
    ("J811", "U59", "regatta posters 海报", 40, "M6", "ready", "2026-10-09", 118, 68),
    ("J812", "U58", "tea labels 茶叶标签", 800, "M5", "ready", "2026-10-09", 164, 164),
    ("J813", "U57", "brochures 宣传册", 150, "M7", "printing", "2026-10-14", 342.5, 242.5),
    ("J814", "U61", "calendars 挂历", 200, "M7", "printing", "2026-10-16", 460, 310),
    ("J815", "U62", "invitations 请柬", 130, "M4", "printing", "2026-10-19", 227.4, 152.4),
    ("J816", "U52", "beer mats 杯垫", 1500, "M8", "awaiting proof approval", "2026-10-21", 285, 285),
    ("J817", "U53", "appointment cards 预约卡", 500, "M3", "awaiting proof approval", "2026-10-22", 59, 59),
    ("J818", "U55", "programmes 节目单", 350, "M7", "awaiting proof approval", "2026-10-23", 396, 296),
    ("J819", "U56", "workbooks 练习册", 90, "M1", "awaiting proof approval", "2026-10-27", 273, 193),
)
PAPERS = _table(
    "paper_id paper packs_in_stock shelf",
    ("M1", "white copier 80gsm 复印纸", 46, "A2"),
    ("M2", "gloss 150gsm 铜版纸", 4, "B5"),
    ("M3", "matt card 350gsm 哑光卡纸", 13, "C1"),
    ("M4", "ivory linen 300gsm 象牙布纹纸", 2, "C6"),
    ("M5", "sticker sheets 不干胶", 3, "D4"),
    ("M6", "poster satin 200gsm 海报纸", 9, "E3"),
    ("M7", "silk 170gsm 丝面纸", 27, "B7"),
    ("M8", "kraft board 400gsm 牛皮纸", 17, "D8"),
)
# Set-up charge, then the price of one copy printed on one side and on both.
PRICES = {
    "flyers": (15, 0.08, 0.12),
    "business cards": (12, 0.1, 0.14),
    "postcards": (14, 0.22, 0.3),
    "posters": (10, 2.7, 4.1),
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


def _count(value):
    if float(value) < 1 or not float(value).is_integer():
        raise ValueError(f"not a whole number above 0: {value}")
    return int(float(value))


def _choice(value, choices):
    word = str(value).strip().lower()
    if word not in choices:
        raise ValueError(f"{value} is not one of: {', '.join(choices)}")
    return word


def _business(job):
    return _get(CUSTOMERS, "customer_id", job["customer_id"])["business"]


def find_customer(query: str) -> list[dict]:
    """Find customers with their email address and account note.

    Args:
        query: Business or contact name, full or partial, or a customer id.
    """
    return _search(query, CUSTOMERS, "customer_id", "business", "contact")


def find_jobs(query: str) -> list[dict]:
    """Find print jobs, oldest first, each with its status, due date, paper id and what is left to pay.

    Args:
        query: Business or contact name, the item printed, a customer id or a job id.
    """
    rows = [
        {**job, **{key: _get(CUSTOMERS, "customer_id", job["customer_id"])[key] for key in ("business", "contact")}}
        for job in JOBS
    ]
    return _search(query, rows, "job_id", "customer_id", "business", "contact", "item")


def check_paper(query: str) -> list[dict]:
    """Find papers with the number of packs in stock and their shelf.

    Args:
        query: Paper name, full or partial, or a paper id.
    """
    return _search(query, PAPERS, "paper_id", "paper")


def get_quote(
    product: Literal["flyers", "business cards", "postcards", "posters"], copies: int, double_sided: bool = False
) -> dict:
    """Work out the price of a new job, set-up included. Nothing is ordered.

    Args:
        product: What is to be printed.
        copies: Number of copies.
        double_sided: Print on both sides.
    """
    product, copies, double_sided = _choice(product, PRICES), _count(copies), _flag(double_sided)
    setup, single, double = PRICES[product]
    price = round(setup + copies * (double if double_sided else single), 2)
    return {"product": product, "copies": copies, "double_sided": double_sided, "price": price}


def repeat_job(job_id: str, copies: int | None = None) -> dict:
    """Order another print run of an earlier job, from the same artwork.

    Args:
        job_id: Job id, e.g. J800.
        copies: Number of copies; the same as before if left out.
    """
    job = _get(JOBS, "job_id", job_id)
    copies = _count(job["copies"] if copies is None else copies)
    EFFECTS.append({"name": "repeat_job", "job_id": job["job_id"], "copies": copies})
    return {"business": _business(job), "item": job["item"], "copies": copies, "status": "ordered"}


def record_payment(job_id: str, amount: float, method: Literal["cash", "card", "transfer"]) -> dict:
    """Record a payment that a customer has made towards a job.

    Args:
        job_id: Job id.
        amount: Amount paid.
        method: How it was paid.
    """
    job, method = _get(JOBS, "job_id", job_id), _choice(method, ("cash", "card", "transfer"))
    if not job["left_to_pay"]:
        raise ValueError(f"{job['job_id']} is already paid in full")
    amount = _amount(amount, job["left_to_pay"])
    EFFECTS.append({"name": "record_payment", "job_id": job["job_id"], "amount": amount, "method": method})
    return {"business": _business(job), "item": job["item"], "amount": amount, "status": "recorded"}


def order_paper(paper_id: str, packs: int) -> dict:
    """Order paper from the supplier.

    Args:
        paper_id: Paper id, e.g. M0.
        packs: Number of packs.
    """
    paper, packs = _get(PAPERS, "paper_id", paper_id), _count(packs)
    EFFECTS.append({"name": "order_paper", "paper_id": paper["paper_id"], "packs": packs})
    return {"paper": paper["paper"], "packs": packs, "status": "ordered"}


def send_email(to: str, message: str) -> dict:
    """Send an email from the shop.

    Args:
        to: Email address.
        message: Text of the email.
    """
    to = str(to).strip().lower()
    if not re.fullmatch(r"[^@\s]+@[^@\s]+\.[a-z]+", to):
        raise ValueError(f"not an email address: {to}")
    EFFECTS.append({"name": "send_email", "to": to, "message": _text(message)})
    return {"to": to, "status": "sent"}


def post_workshop_note(note: str) -> dict:
    """Post a note on the workshop board, which the press and finishing staff read.

    Args:
        note: Text of the note.
    """
    EFFECTS.append({"name": "post_workshop_note", "note": _text(note)})
    return {"status": "posted"}


READ_ONLY = [find_customer, find_jobs, check_paper, get_quote]
TOOLS = [*READ_ONLY, repeat_job, record_payment, order_paper, send_email, post_workshop_note]
