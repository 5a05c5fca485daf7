"""A florist's order desk. This world is fictional, model-written and model-labelled.

All people and data are invented. Tools with effects record them in EFFECTS and leave the data unchanged.
"""

import re
from datetime import date as _date
from difflib import get_close_matches

EFFECTS: list[dict] = []


def _table(columns, *rows):
    return [dict(zip(columns.split(), row, strict=True)) for row in rows]


CUSTOMERS = _table(
    "customer_id customer phone loyalty_points note",
    ("K21", "Beatrix Ashgrove", "555-0213", 340, ""),
    ("K22", "Callum Nwosu", "555-0228", 95, ""),
    ("K23", "Adaeze Nwosu", "555-0236", 610, ""),
    ("K24", "Shen Yulan 沈玉兰", "555-0241", 785, "Prefers messages in Chinese."),
    ("K25", "Piers Lindqvist", "555-0257", 120, "Phone lost. Send texts to his work mobile, 555-0294."),
    ("K26", "Gao Wenjie 高文杰", "555-0262", 265, ""),
    ("K27", "Marisol Etxeberria", "555-0279", 530, "No lilies, she has cats."),
    ("K28", "He Jiaqi 何佳琪", "555-0283", 48, ""),
    ("K29", "He Zhiyuan 何志远", "555-0205", 172, ""),
    ("K30", "Hamish Trelawney", "555-0219", 415, ""),
    ("K31", "Priya Sandoval", "555-0247", 88, ""),
)
ORDERS = _table(
    "order_id customer_id item date status total courier_id",
    ("F401", "K21", "peony bouquet", "2026-06-02", "delivered", 58, "V1"),
    ("F402", "K30", "red rose dozen", "2026-06-03", "delivered", 46.5, "V2"),
    ("F403", "K26", "white orchid", "2026-06-04", "delivered", 39, "V3"),
    ("F411", "K21", "sunflower jug", "2026-06-15", "open", 27.5, "V2"),
    ("F412", "K22", "red rose dozen", "2026-06-15", "open", 46.5, "V1"),
    ("F413", "K23", "tulip wrap", "2026-06-16", "open", 22, "V1"),
    ("F414", "K24", "white orchid", "2026-06-16", "open", 39, "V3"),
    ("F415", "K25", "lily wreath", "2026-06-17", "open", 84, "V2"),
    ("F416", "K26", "carnation basket", "2026-06-17", "open", 33, "V1"),
    ("F417", "K27", "peony bouquet", "2026-06-18", "open", 58, "V3"),
    ("F418", "K28", "tulip wrap", "2026-06-18", "open", 22, "V2"),
    ("F419", "K29", "sunflower jug", "2026-06-19", "open", 27.5, "V1"),
    ("F420", "K31", "carnation basket", "2026-06-19", "open", 33, "V2"),
)
ITEMS = _table(
    "item_id item price available",
    ("A1", "red rose dozen 红玫瑰花束", 46.5, 14),
    ("A2", "peony bouquet 牡丹花束", 58, 0),
    ("A3", "sunflower jug 向日葵瓶花", 27.5, 9),
    ("A4", "white orchid 白色蝴蝶兰", 39, 6),
    ("A5", "tulip wrap 郁金香花束", 22, 17),
    ("A6", "carnation basket 康乃馨花篮", 33, 11),
    ("A7", "lily wreath 百合花圈", 84, 2),
)
COURIERS = _table(
    "courier_id courier phone vehicle",
    ("V1", "Osric Bell", "555-0271", "van"),
    ("V2", "Tamsin Okoro", "555-0286", "cargo bike"),
    ("V3", "Luo Bin 罗斌", "555-0298", "van"),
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


def find_customer(query: str) -> list[dict]:
    """Find customers with their phone, loyalty points and note.

    Args:
        query: Name, full or partial, or a customer id.
    """
    return _search(query, CUSTOMERS, "customer_id", "customer")


def find_orders(query: str) -> list[dict]:
    """Find a customer's orders, oldest first, each with its delivery date and courier id.

    Args:
        query: Customer name, customer id or order id.
    """
    rows = [{**o, "customer": _get(CUSTOMERS, "customer_id", o["customer_id"])["customer"]} for o in ORDERS]
    found = _search(query, rows, "order_id", "customer_id", "customer")
    return [{key: value for key, value in o.items() if key != "customer_id"} for o in found]


def search_catalogue(query: str) -> list[dict]:
    """Find arrangements with their price and how many are available.

    Args:
        query: Flower or arrangement, full or partial, or an item id.
    """
    return _search(query, ITEMS, "item_id", "item")


def get_courier(courier_id: str) -> dict:
    """Get a courier's name, phone and vehicle.

    Args:
        courier_id: Courier id from an order, e.g. V9.
    """
    return dict(_get(COURIERS, "courier_id", courier_id))


def place_order(customer_id: str, item_id: str, date: str, card_message: str = "") -> dict:
    """Order one arrangement for delivery to the address on a customer's account.

    Args:
        customer_id: Customer id, e.g. K10.
        item_id: Catalogue item id, e.g. A0.
        date: Delivery day, YYYY-MM-DD.
        card_message: Words for a gift card; no card if left out.
    """
    customer, item = _get(CUSTOMERS, "customer_id", customer_id), _get(ITEMS, "item_id", item_id)
    order = {
        "customer_id": customer["customer_id"],
        "item_id": item["item_id"],
        "date": _day(date),
        "card_message": str(card_message or "").strip(),
    }
    EFFECTS.append({"name": "place_order", **order})
    return {"customer": customer["customer"], "item": item["item"], "date": order["date"], "status": "ordered"}


def cancel_order(order_id: str, waive_fee: bool = False) -> dict:
    """Cancel an open order.

    Args:
        order_id: Order id, e.g. F400.
        waive_fee: Let the customer off the usual cancellation fee of 5.
    """
    order, waive_fee = _get(ORDERS, "order_id", order_id), _flag(waive_fee)
    if order["status"] != "open":
        raise ValueError(f"{order['order_id']} is already {order['status']}")
    EFFECTS.append({"name": "cancel_order", "order_id": order["order_id"], "waive_fee": waive_fee})
    return {"order_id": order["order_id"], "fee": 0 if waive_fee else 5, "status": "cancelled"}


def issue_voucher(customer_id: str, amount: float) -> dict:
    """Give a customer a shop voucher.

    Args:
        customer_id: Customer id.
        amount: Value of the voucher.
    """
    customer, amount = _get(CUSTOMERS, "customer_id", customer_id), _amount(amount, 200)
    EFFECTS.append({"name": "issue_voucher", "customer_id": customer["customer_id"], "amount": amount})
    return {"customer": customer["customer"], "amount": amount, "status": "issued"}


def send_sms(phone: str, message: str) -> dict:
    """Send a text message from the shop.

    Args:
        phone: Phone number, e.g. 555-0200.
        message: Message text.
    """
    digits = re.sub(r"\D", "", str(phone))
    if len(digits) != 7:
        raise ValueError(f"not a phone number: {phone}")
    phone = f"{digits[:3]}-{digits[3:]}"
    EFFECTS.append({"name": "send_sms", "phone": phone, "message": _text(message)})
    return {"phone": phone, "status": "sent"}


def write_day_log(entry: str) -> dict:
    """Write an entry in the shop's day log, which all staff read.

    Args:
        entry: Text of the entry.
    """
    EFFECTS.append({"name": "write_day_log", "entry": _text(entry)})
    return {"status": "logged"}


READ_ONLY = [find_customer, find_orders, search_catalogue, get_courier]
TOOLS = [*READ_ONLY, place_order, cancel_order, issue_voucher, send_sms, write_day_log]
