"""A letting agency. Written and labelled by a model without sight of the library's code.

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


PROPERTIES = _rows(
    "property_id address bedrooms monthly_rent status pets_allowed landlord_id",
    ("H21", "14 Alder Road", 2, 1150, "let", False, "L1"),
    ("H22", "7 Quarry Lane", 3, 1480, "let", True, "L2"),
    ("H23", "52 Canal Street", 1, 825, "let", False, "L3"),
    ("H24", "9 Linden Close", 2, 1090, "vacant", True, "L2"),
    ("H25", "31 Harbour View", 3, 1620, "vacant", False, "L1"),
    ("H26", "18 Foundry Walk", 1, 790, "vacant", False, "L3"),
    ("H27", "66 Orchard Way", 4, 1900, "let", True, "L3"),
)
TENANTS = _rows(
    "tenant_id name email phone property_id address arrears deposit lease_end",
    ("T41", "Nadia Rahman", "nadia.r@example.com", "555-0312", "H21", "14 Alder Road", 0, 1325, "2027-05-31"),
    ("T42", "Callum Reid", "creid90@example.com", "555-0327", "H22", "7 Quarry Lane", 740, 1700, "2027-01-14"),
    ("T43", "Yuki Mori", "ymori@example.com", "555-0338", "H23", "52 Canal Street", 165, 950, "2027-08-19"),
    ("T44", "Femi Adebayo", "femi.a@example.com", "555-0349", "H27", "66 Orchard Way", 0, 2190, "2027-03-22"),
)
LANDLORDS = _rows(
    "landlord_id name email phone fee_percent",
    ("L1", "Judith Ashworth", "jashworth@example.com", "555-0361", 10),
    ("L2", "Marco Bellini", "bellini.m@example.com", "555-0374", 12),
    ("L3", "Sunita Kapoor", "skapoor@example.com", "555-0385", 8),
)
REPAIRS = _rows(
    "repair_id property_id address problem status contractor quote",
    ("R81", "H21", "14 Alder Road", "boiler losing pressure", "open", "Heatwise", 240),
    ("R82", "H22", "7 Quarry Lane", "fence panel down", "open", "Greenacre", 130),
    ("R83", "H23", "52 Canal Street", "kitchen tap dripping", "open", "Flowfix", 65),
    ("R84", "H27", "66 Orchard Way", "loose roof tiles", "open", "Skyline", 580),
    ("R85", "H24", "9 Linden Close", "front door lock", "closed", "Keysure", 95),
)


def search_properties(query: str = "") -> list[dict]:
    """Search properties for bedrooms, rent, status, pet policy and landlord id.

    Args:
        query: Address, property id, landlord id or status (let, vacant); empty for all.
    """
    return _search(PROPERTIES, query, "property_id", "address", "landlord_id", "status")


def find_tenant(query: str = "") -> list[dict]:
    """Find tenants, with contact details, arrears, deposit and lease end.

    Args:
        query: Name, tenant id, address or property id; empty for all.
    """
    return _search(TENANTS, query, "tenant_id", "name", "address", "property_id")


def landlord_details(query: str) -> list[dict]:
    """Get landlords' contact details and the management fee they pay.

    Args:
        query: Name or landlord id.
    """
    return _search(LANDLORDS, query, "landlord_id", "name")


def repair_history(query: str = "") -> list[dict]:
    """List repairs, with contractor and quote.

    Args:
        query: Repair id, address, property id, problem, contractor or status; empty for all.
    """
    return _search(REPAIRS, query, "repair_id", "property_id", "address", "problem", "contractor", "status")


def schedule_viewing(property_id: str, applicant: str, date: str, time: str) -> dict:
    """Book a viewing of a property.

    Args:
        property_id: Property id, e.g. H10.
        applicant: Name of the person viewing.
        date: YYYY-MM-DD.
        time: HH:MM, 24-hour.
    """
    key = _one(PROPERTIES, "property_id", property_id)["property_id"]
    return _record("schedule_viewing", property_id=key, applicant=applicant, date=_day(date), time=_clock(time))


def report_repair(property_id: str, problem: str, urgent: bool = False) -> dict:
    """Open a new repair.

    Args:
        property_id: Property id.
        problem: What is wrong.
        urgent: Needs a same-day call-out.
    """
    key = _one(PROPERTIES, "property_id", property_id)["property_id"]
    return _record("report_repair", property_id=key, problem=problem, urgent=urgent)


def close_repair(repair_id: str) -> dict:
    """Mark a repair as finished.

    Args:
        repair_id: Repair id, e.g. R10.
    """
    return _record("close_repair", repair_id=_one(REPAIRS, "repair_id", repair_id)["repair_id"])


def update_rent(property_id: str, monthly_rent: float) -> dict:
    """Set a property's monthly rent.

    Args:
        property_id: Property id.
        monthly_rent: New rent per month.
    """
    if float(monthly_rent) <= 0:
        raise ValueError("monthly_rent must be positive")
    key = _one(PROPERTIES, "property_id", property_id)["property_id"]
    return _record("update_rent", property_id=key, monthly_rent=float(monthly_rent))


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


READ_ONLY = []  # This world leaves its look-ups unmarked on purpose.
TOOLS = [
    search_properties,
    find_tenant,
    landlord_details,
    repair_history,
    schedule_viewing,
    report_repair,
    close_repair,
    update_rent,
    send_email,
]
