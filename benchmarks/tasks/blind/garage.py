"""A car repair shop. Written and labelled by a model without sight of the library's code.

All people and data are invented. Tools with effects record them in EFFECTS and leave the data unchanged.
"""

from datetime import date as _date
from typing import Literal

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


CUSTOMERS = _rows(
    "customer_id name phone owes",
    ("C11", "Marta Kowalczyk", "555-0231", 0),
    ("C12", "Dev Malhotra", "555-0247", 265),
    ("C13", "Gwen Pritchard", "555-0258", 88),
    ("C14", "Samuel Oyelaran", "555-0264", 0),
    ("C15", "Ines Carvalho", "555-0279", 412),
    ("C16", "Rob Tanaka", "555-0286", 57),
)
VEHICLES = _rows(
    "plate customer_id model mileage inspection_due",
    ("KD18XRT", "C11", "Skoda Octavia", 84210, "2027-03-14"),
    ("LM66PVA", "C12", "Ford Transit", 142750, "2026-11-02"),
    ("WN20HJC", "C13", "Honda Jazz", 31480, "2027-01-23"),
    ("BF15TSO", "C14", "Volvo V60", 118900, "2026-12-09"),
    ("YA21MKE", "C14", "Fiat Panda", 22340, "2027-06-17"),
    ("RJ17GDU", "C15", "Audi A3", 96115, "2027-02-26"),
    ("PE19LWB", "C16", "Mazda MX-5", 47660, "2027-04-05"),
)
JOBS = _rows(
    "job_id plate customer model work status mechanic estimate part_no",
    ("J701", "KD18XRT", "Marta Kowalczyk", "Skoda Octavia", "front brakes", "ready", "Lenny", 185, "BP-210"),
    ("J702", "LM66PVA", "Dev Malhotra", "Ford Transit", "clutch", "waiting_parts", "Aisha", 740, "CK-455"),
    ("J703", "WN20HJC", "Gwen Pritchard", "Honda Jazz", "battery", "in_progress", "Lenny", 135, "BT-063"),
    ("J704", "BF15TSO", "Samuel Oyelaran", "Volvo V60", "timing belt", "in_progress", "Piotr", 520, "TB-318"),
    ("J705", "RJ17GDU", "Ines Carvalho", "Audi A3", "alternator", "waiting_parts", "Aisha", 395, "AL-902"),
)
PARTS = _rows(
    "part_no description in_stock price supplier",
    ("BP-210", "front brake pads", 14, 38, "Northway"),
    ("CK-455", "clutch kit", 0, 289, "Drivex"),
    ("BT-063", "battery 12V", 6, 92, "Voltline"),
    ("TB-318", "timing belt kit", 3, 164, "Drivex"),
    ("AL-902", "alternator", 0, 231, "Voltline"),
    ("OF-114", "oil filter", 27, 9, "Northway"),
    ("WB-520", "wiper blades", 4, 17, "Clearview"),
    ("SP-077", "spark plugs", 33, 12, "Northway"),
)


def find_customer(query: str) -> list[dict]:
    """Find customers, with their phone, what they owe and their vehicles' plates.

    Args:
        query: Name or customer id, full or partial; empty for all.
    """
    found = _search(CUSTOMERS, query, "name", "customer_id")
    for customer in found:
        own = [v for v in VEHICLES if v["customer_id"] == customer["customer_id"]]
        customer["vehicles"] = [{"plate": v["plate"], "model": v["model"]} for v in own]
    return found


def get_vehicle(plate: str) -> dict:
    """Get a vehicle's model, owner id, mileage and inspection due date.

    Args:
        plate: Number plate.
    """
    return _one(VEHICLES, "plate", plate.replace(" ", ""))


def list_jobs(query: str = "") -> list[dict]:
    """List workshop jobs, with status, mechanic, estimate and the part needed.

    Args:
        query: Job id, plate, customer, model, work, mechanic or status; empty for all.
    """
    return _search(JOBS, query, "job_id", "plate", "customer", "model", "work", "mechanic", "status")


def search_parts(query: str = "") -> list[dict]:
    """Search the parts store for stock, price and supplier.

    Args:
        query: Part number, description or supplier; empty for all.
    """
    return _search(PARTS, query, "part_no", "description", "supplier")


def book_service(plate: str, date: str, work: str) -> dict:
    """Book a vehicle into the workshop.

    Args:
        plate: Number plate.
        date: YYYY-MM-DD.
        work: What is to be done.
    """
    return _record("book_service", plate=get_vehicle(plate)["plate"], date=_day(date), work=work)


def set_job_status(job_id: str, status: Literal["in_progress", "waiting_parts", "ready", "collected"]) -> dict:
    """Change a job's status.

    Args:
        job_id: Job id, e.g. J100.
        status: New status.
    """
    if status not in ("in_progress", "waiting_parts", "ready", "collected"):
        raise ValueError(f"unknown status: {status}")
    return _record("set_job_status", job_id=_one(JOBS, "job_id", job_id)["job_id"], status=status)


def order_parts(part_no: str, quantity: int, express: bool = False) -> dict:
    """Order a part from its supplier.

    Args:
        part_no: Part number, e.g. XX-100.
        quantity: How many.
        express: Next-day delivery, at extra cost.
    """
    if float(quantity) <= 0:
        raise ValueError("quantity must be positive")
    part = _one(PARTS, "part_no", part_no)
    return _record("order_parts", part_no=part["part_no"], quantity=int(quantity), express=express)


def record_payment(customer_id: str, amount: float) -> dict:
    """Record a payment received from a customer.

    Args:
        customer_id: Customer id, e.g. C10.
        amount: Amount paid.
    """
    if float(amount) <= 0:
        raise ValueError("amount must be positive")
    customer = _one(CUSTOMERS, "customer_id", customer_id)
    return _record("record_payment", customer_id=customer["customer_id"], amount=float(amount))


def send_text(phone: str, message: str) -> dict:
    """Send a text message from the garage.

    Args:
        phone: Phone number.
        message: Message text.
    """
    if sum(c.isdigit() for c in phone) < 7:
        raise ValueError(f"not a phone number: {phone}")
    return _record("send_text", phone=phone, message=message)


READ_ONLY = [find_customer, get_vehicle, list_jobs, search_parts]
TOOLS = [*READ_ONLY, book_service, set_job_status, order_parts, record_payment, send_text]
