"""The office of a farm's vegetable box scheme. This world is fictional, model-written and model-labelled.

All people and data are invented. Tools with effects record them in EFFECTS and leave the data unchanged.
"""

import re
from difflib import get_close_matches

EFFECTS: list[dict] = []


def _table(columns, *rows):
    return [dict(zip(columns.split(), row, strict=True)) for row in rows]


MEMBERS = _table(
    "member_id member email round_id credit note",
    ("V201", "Agnes Thorneycroft", "agnes.t@example.com", "D1", 14.5, ""),
    ("V202", "Ewan Okafor", "ewan.okafor@example.org", "D1", 0, ""),
    ("V203", "Bridget Okafor", "bridget.o@example.net", "D2", 6, ""),
    ("V204", "Wang Xiuying 王秀英", "xiuying@example.com", "D3", 23.6, "Prefers messages in Chinese."),
    ("V205", "Wang Zhiqiang 王志强", "zq.wang@example.org", "D2", 0, ""),
    ("V206", "Lionel Prewitt", "lionel@example.net", "D3", 3.2, "Email bounces. Write to cora.p@example.com instead."),
    ("V207", "Samira Haddad", "samira.h@example.com", "D2", 41.75, ""),
    ("V208", "He Xiaomei 何晓梅", "xiaomei.he@example.net", "D1", 8.9, ""),
    ("V209", "Tobias Wrenfield", "tobias.w@example.org", "D3", 0, "Leave in the porch."),
    ("V210", "Marisol Duarte", "marisol@example.com", "D1", 11, ""),
    ("V211", "Feng Guodong 冯国栋", "guodong.f@example.org", "D2", 0, ""),
    ("V212", "Imogen Castellan", "imogen.c@example.net", "D3", 19.3, ""),
)
BOXES = _table(
    "box_id member_id date size status price",
    ("X301", "V201", "2026-09-08", "small", "delivered", 13.5),
    ("X302", "V210", "2026-09-08", "large", "delivered", 26.4),
    ("X303", "V207", "2026-09-09", "medium", "delivered", 18.75),
    ("X304", "V211", "2026-09-09", "large", "delivered", 26.4),
    ("X305", "V209", "2026-09-11", "medium", "delivered", 18.75),
    ("X311", "V201", "2026-09-15", "small", "planned", 13.5),
    ("X312", "V202", "2026-09-15", "medium", "planned", 18.75),
    ("X313", "V208", "2026-09-15", "small", "planned", 13.5),
    ("X314", "V210", "2026-09-15", "large", "planned", 26.4),
    ("X315", "V203", "2026-09-16", "small", "planned", 13.5),
    ("X316", "V205", "2026-09-16", "large", "planned", 26.4),
    ("X317", "V207", "2026-09-16", "medium", "planned", 18.75),
    ("X318", "V211", "2026-09-16", "large", "planned", 26.4),
    ("X319", "V204", "2026-09-18", "medium", "planned", 18.75),
    ("X320", "V206", "2026-09-18", "small", "planned", 13.5),
    ("X321", "V209", "2026-09-18", "medium", "planned", 18.75),
    ("X322", "V212", "2026-09-18", "large", "planned", 26.4),
    ("X331", "V201", "2026-09-22", "small", "planned", 13.5),
    ("X332", "V207", "2026-09-23", "medium", "planned", 18.75),
)
ROUNDS = _table(
    "round_id area weekday driver driver_phone leaves_farm",
    ("D1", "Cobbler's Green", "Tuesday", "Merrick", "555-0341", "07:40"),
    ("D2", "Eastwater", "Wednesday", "Zofia", "555-0357", "08:15"),
    ("D3", "Hollin Vale", "Friday", "Padraig", "555-0369", "06:50"),
)
EXTRAS = _table(
    "item_id item unit price in_stock",
    ("E1", "eggs 鸡蛋", "carton", 2.8, 46),
    ("E2", "honey 蜂蜜", "jar", 6.5, 12),
    ("E3", "apple juice 苹果汁", "bottle", 3.4, 31),
    ("E4", "pumpkin 南瓜", "each", 2.25, 27),
    ("E5", "mushrooms 蘑菇", "punnet", 2.6, 3),
    ("E6", "sweetcorn 甜玉米", "cob", 0.9, 74),
    ("E7", "plums 李子", "bag", 3.1, 0),
)

_FILLER = {"the", "mr", "mrs", "ms", "miss", "dr", "of", "for", "and", "s", "box", "boxes"}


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


def _member(box):
    return _get(MEMBERS, "member_id", box["member_id"])["member"]


def _planned(box_id):
    box = _get(BOXES, "box_id", box_id)
    if box["status"] != "planned":
        raise ValueError(f"{box['box_id']} is already {box['status']}")
    return box


def find_member(query: str) -> list[dict]:
    """Find members of the scheme with their email, delivery round, account credit and any note.

    Args:
        query: Name, full or partial, or a member id.
    """
    return _search(query, MEMBERS, lambda m: f"{m['member_id']} {m['member']}")


def list_boxes(member: str) -> list[dict]:
    """List a member's delivered and planned boxes, oldest first.

    Args:
        member: Member name or id. A box id also works.
    """
    boxes = _search(member, BOXES, lambda b: f"{b['box_id']} {b['member_id']} {_member(b)}")
    return [{**box, "member": _member(box)} for box in boxes]


def get_round(round_id: str) -> dict:
    """Get a delivery round's area, weekday, driver and the time it leaves the farm.

    Args:
        round_id: Round id from a member's record, e.g. D9.
    """
    return dict(_get(ROUNDS, "round_id", round_id))


def check_extras(item: str) -> list[dict]:
    """Find extras that can go in a box, with their price and the number in stock.

    Args:
        item: Name, full or partial, or an item id.
    """
    return _search(item, EXTRAS, lambda e: f"{e['item_id']} {e['item']}")


def skip_box(box_id: str, donate: bool = False) -> dict:
    """Stop one planned box from going to its member.

    Args:
        box_id: Box id, e.g. X100.
        donate: Give the box to the food bank. The member then still pays for it.
    """
    box, donate = _planned(box_id), _flag(donate, "donate")
    EFFECTS.append({"name": "skip_box", "box_id": box["box_id"], "donate": donate})
    return {"member": _member(box), "date": box["date"], "donated": donate, "status": "skipped"}


def add_extra(box_id: str, item_id: str, quantity: int) -> dict:
    """Add an extra to a planned box.

    Args:
        box_id: Box id.
        item_id: Item id, e.g. E0.
        quantity: Number of units.
    """
    box, item, quantity = _planned(box_id), _get(EXTRAS, "item_id", item_id), _count(quantity, "quantity")
    EFFECTS.append({"name": "add_extra", "box_id": box["box_id"], "item_id": item["item_id"], "quantity": quantity})
    return {"member": _member(box), "date": box["date"], "item": item["item"], "quantity": quantity, "status": "added"}


def give_credit(member_id: str, amount: float) -> dict:
    """Add credit to a member's account.

    Args:
        member_id: Member id, e.g. V100.
        amount: Amount to add.
    """
    member, amount = _get(MEMBERS, "member_id", member_id), round(float(amount), 2)
    if not 0 < amount <= 200:
        raise ValueError("amount must be above 0 and at most 200")
    EFFECTS.append({"name": "give_credit", "member_id": member["member_id"], "amount": amount})
    return {"member": member["member"], "amount": amount, "status": "credited"}


def send_email(address: str, message: str) -> dict:
    """Send an email from the farm.

    Args:
        address: One email address.
        message: Message text.
    """
    address, message = _text(address, "address").lower(), _text(message, "message")
    if not re.fullmatch(r"[\w.+-]+@[\w-]+(\.[\w-]+)+", address):
        raise ValueError(f"not an email address: {address}")
    EFFECTS.append({"name": "send_email", "address": address, "message": message})
    return {"address": address, "status": "sent"}


def post_notice(text: str) -> dict:
    """Post a notice on the members' web page, where all members see it.

    Args:
        text: Text of the notice.
    """
    EFFECTS.append({"name": "post_notice", "text": _text(text, "text")})
    return {"status": "posted"}


READ_ONLY = [find_member, list_boxes, get_round, check_extras]
TOOLS = [*READ_ONLY, skip_box, add_extra, give_credit, send_email, post_notice]
