"""Nine tools with fixed behaviour for the held-out tasks in heldout.jsonl.

Do not read this file or the tasks while tuning a strategy: look only at the totals.
The tasks and labels are model-written and model-labelled.

The facts are invented, so a model cannot answer from memory.
Tools that change the world record what they did in EFFECTS, which score.py judges.
"""

from dataclasses import asdict, dataclass
from typing import Literal

EFFECTS: list[dict] = []

# name: species, ward, age in years, weight in kg, food, carer, vaccinated, microchip
ANIMALS = {
    "Biscuit": ("dog", "kennels", 6, 23.4, "Norhund kibble", "Dara Quill", True, 771204),
    "Juniper": ("dog", "kennels", 3, 17.8, "Fellmoor lamb mix", "Tomas Wren", False, 640391),
    "Rocco": ("dog", "kennels", 9, 31.6, "Greymuzzle senior", "Priya Solen", True, 582716),
    "Marble": ("cat", "cattery", 11, 4.7, "Silverfin pate", "Priya Solen", True, 319845),
    "Pickle": ("cat", "cattery", 2, 3.9, "Tabbleton chunks", "Dara Quill", True, 905127),
    "汤圆": ("cat", "cattery", 5, 5.3, "Silverfin pate", "林晓梅", False, 468253),
    "Clover": ("rabbit", "barn", 4, 2.1, "Meadowrun pellets", "Tomas Wren", True, 127938),
    "Thistle": ("rabbit", "barn", 7, 1.6, "Meadowrun pellets", "Owen Farrow", False, 853062),
    "Gus": ("goat", "barn", 8, 48.2, "timothy hay", "Owen Farrow", True, 294570),
    "Ziggy": ("ferret", "quarantine", 1, 0.9, "Slinkwell mince", "Tomas Wren", False, 736419),
    "豆包": ("dog", "quarantine", 10, 12.7, "Norhund kibble", "周立安", True, 510684),
}
# name: phone, shift
VOLUNTEERS = {
    "Dara Quill": ("555-0142", "Tuesday mornings"),
    "Tomas Wren": ("555-0178", "Thursday evenings"),
    "Priya Solen": ("555-0116", "Saturday afternoons"),
    "Owen Farrow": ("555-0193", "Wednesday mornings"),
    "林晓梅": ("555-0127", "Friday afternoons"),
    "周立安": ("555-0164", "Monday evenings"),
}
STOCK = {
    "bandages": "74 rolls, shelf A1",
    "bird seed": "19 bags, shelf D4",
    "blankets": "63 in total, shelf C2",
    "bleach": "27 bottles, shelf E1",
    "bowls": "88 in total, shelf C4",
    "brushes": "21 in total, shelf B3",
    "carriers": "16 in total, shelf F2",
    "cat litter": "46 bags, shelf D1",
    "chew toys": "57 in total, shelf B1",
    "collars": "39 in total, shelf B4",
    "ear drops": "13 bottles, shelf A3",
    "Fellmoor lamb mix": "22 bags, shelf G2",
    "flea drops": "0 packs (out of stock), shelf A2",
    "gloves": "34 boxes, shelf E2",
    "Greymuzzle senior": "18 bags, shelf G3",
    "heat pads": "11 in total, shelf C3",
    "kitten milk": "29 cartons, shelf H4",
    "leashes": "52 in total, shelf B2",
    "Meadowrun pellets": "41 bags, shelf D3",
    "muzzles": "14 in total, shelf B5",
    "nail clippers": "0 pairs (out of stock), shelf A5",
    "Norhund kibble": "37 bags, shelf G1",
    "puppy pads": "95 packs, shelf E4",
    "shampoo": "26 bottles, shelf E3",
    "Silverfin pate": "138 tins, shelf H1",
    "Slinkwell mince": "32 tins, shelf H3",
    "straw": "24 bales, shelf F1",
    "syringes": "210 in total, shelf A4",
    "Tabbleton chunks": "164 tins, shelf H2",
    "timothy hay": "43 bales, shelf F3",
    "towels": "117 in total, shelf C1",
    "worming tablets": "68 packs, shelf A6",
}
HANDBOOK = {
    "adoption": (
        "Adoption. Anyone who wants to adopt from Harrowfen Shelter fills in the green form at the front desk and "
        "shows proof of where they live. Applicants must be at least 21 years old. Tenants also bring written "
        "permission to keep a pet. A member of staff reads each form and arranges a first meeting in the garden "
        "room, which everyone in the household should attend. Households that already have a dog bring it to a "
        "second meeting in the paddock. An animal can be reserved for 6 days while the home check takes place; "
        "after that it is offered to the next applicant. The home check looks at fences, balconies, ponds and "
        "where the animal will sleep. The adoption fee is 185 dollars for a dog, 115 dollars for a cat and 45 "
        "dollars for a rabbit or a ferret. It covers the microchip, neutering and the first vaccinations, and is "
        "paid by card on the day of collection. Goats go only to registered smallholdings. Every animal leaves "
        "with its medical card, a blanket that smells familiar and a small bag of its usual food. Each adoption "
        "begins with a trial period of 28 days, during which the animal can be returned for a full refund. We "
        "ring the new owner after the first week and visit once more before the trial ends. Animals are never "
        "given as surprise presents, and nobody may collect an animal on another person's behalf."
    ),
    "visiting": (
        "Visiting. Harrowfen Shelter is open to the public from Tuesday to Saturday, from 11:00 to 16:30. Visitors "
        "sign the book at the front desk, wear a yellow badge and wash their hands on entering and leaving each "
        "ward. Children stay with an adult at all times. Please do not bring food for the animals, as several are "
        "on special diets; treats can be had from the desk. Photographs are welcome, but without flash. The "
        "kennels can be loud, and ear defenders hang by the door. The cattery has two doors, and the outer one "
        "must be shut before the inner one is opened. Boots are needed in the barn in winter. Schools and clubs "
        "book ahead, and a group may have at most 14 people, including its leaders. Tours start at the fountain "
        "and take about 50 minutes. The car park is behind the old dairy and is free of charge; bicycles go in "
        "the rack by the gate. All wards except the hayloft can be reached by wheelchair. Visitors' own pets "
        "wait outside unless a meeting has been arranged. Donations of clean towels and blankets can be left in "
        "the porch at any time, but we cannot take duvets, pillows or opened food."
    ),
    "quarantine": (
        "Quarantine. Every new arrival goes straight to the quarantine ward, whatever papers it comes with. It is "
        "weighed, scanned for a microchip and photographed, and the vet sees it within 48 hours. Only trained "
        "volunteers may enter. They put on a gown, gloves and overshoes in the lobby and change them between "
        "pens. Bowls, brushes and bedding from this ward are marked with orange tape and never leave it. Bedding "
        "is washed separately at 75 degrees. Floors are mopped twice daily, working from the far wall towards "
        "the door. Volunteers who also work in other wards visit this one last. Appetite, droppings and any "
        "coughing or sneezing are written on the pen's chart at every feed. A new arrival stays in quarantine "
        "for 17 days, and the count starts again if it falls ill. Dogs are exercised alone in the gravel yard, "
        "which is hosed down afterwards. Nervous animals get a covered box to hide in and a radio played "
        "quietly. Bites and scratches, however small, are washed at once and reported to the duty manager. Only "
        "the vet can release an animal to another ward, and its pen then stands empty overnight after cleaning."
    ),
}


@dataclass
class OrderLine:
    """One line of an order.

    Args:
        item: What to order.
        quantity: How many.
    """

    item: str
    quantity: int


@dataclass
class Slot:
    """A time in the coming week.

    Args:
        day: The day of the week.
        time: The time of day, as 24-hour HH:MM.
    """

    day: Literal["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
    time: str


def _plain(kind: type, value: object) -> dict:
    """Give a nested argument one form, whether a runtime passed it as a dataclass or as a dict."""
    return asdict(value if isinstance(value, kind) else kind(**value))


def get_animal(name: str) -> str:
    """Get the record of an animal at the shelter: age, weight, food, carer, vaccination and microchip.

    Args:
        name: The animal's name.
    """
    found = [
        f"{animal} is a {species} in the {ward}. Age: {age}. Weight: {weight} kg. Food: {food}. Carer: {carer}. "
        f"Vaccinations: {'up to date' if vaccinated else 'overdue'}. Microchip: {chip}."
        for animal, (species, ward, age, weight, food, carer, vaccinated, chip) in ANIMALS.items()
        if animal.lower() in name.lower()
    ]
    return "\n".join(found) or "No animal of that name."


def list_animals(
    ward: Literal["kennels", "cattery", "barn", "quarantine"] | None = None,
    species: Literal["dog", "cat", "rabbit", "goat", "ferret"] | None = None,
) -> str:
    """List the names of the animals at the shelter.

    Args:
        ward: Only those in this ward.
        species: Only those of this species.
    """
    found = [
        f"{name} ({kind}, {place})"
        for name, (kind, place, *_) in ANIMALS.items()
        if (not ward or ward.lower() == place) and (not species or species.lower() == kind)
    ]
    return "\n".join(found) or "No animals match."


def get_volunteer(name: str) -> str:
    """Get a volunteer's phone number and shift.

    Args:
        name: The volunteer's name.
    """
    for volunteer, (phone, shift) in VOLUNTEERS.items():
        if any(part in name.lower() for part in volunteer.lower().split()):
            return f"{volunteer}. Phone: {phone}. Shift: {shift}."
    raise ValueError(f"no volunteer called {name}")


def count_supplies(items: list[str] | None = None) -> str:
    """See how much of some supplies is in the storeroom, and on which shelf.

    Args:
        items: The supplies' English names. Leave out to list everything.
    """
    if isinstance(items, str):
        items = [items]
    lines = []
    for item in items or STOCK:
        wanted = item.lower().replace("_", " ").strip()
        found = [f"{name}: {held}" for name, held in STOCK.items() if wanted in name.lower() or name.lower() in wanted]
        lines += found or [f"{item}: not in the stock list"]
    return "\n".join(lines)


def read_handbook(chapter: Literal["adoption", "visiting", "quarantine"]) -> str:
    """Read a chapter of the shelter's handbook of rules and fees.

    Args:
        chapter: Which chapter to read.
    """
    return HANDBOOK[chapter.lower()]


def add_note(animal: str, text: str, tags: list[str] | None = None) -> str:
    """Add a note to an animal's file.

    Args:
        animal: The animal's name.
        text: The note.
        tags: Labels to file the note under.
    """
    EFFECTS.append({"name": "add_note", "animal": animal, "text": text, "tags": tags})
    return "Note added."


def book_vet_visit(animal: str, slot: Slot, reason: str | None = None) -> str:
    """Book a visit to the vet for an animal.

    Args:
        animal: The animal's name.
        slot: The day and time of the visit.
        reason: What the visit is for.
    """
    when = _plain(Slot, slot)
    if when["day"].lower() == "sunday":
        raise ValueError("the vet is closed on Sundays")
    EFFECTS.append({"name": "book_vet_visit", "animal": animal, "slot": when, "reason": reason})
    return "Visit booked."


def order_supplies(lines: list[OrderLine], urgent: bool = False) -> str:
    """Place an order for supplies.

    Args:
        lines: The items and their quantities.
        urgent: Whether to pay for next-day delivery.
    """
    EFFECTS.append({"name": "order_supplies", "lines": [_plain(OrderLine, line) for line in lines], "urgent": urgent})
    return "Order placed."


def send_text(phone: str, message: str) -> str:
    """Send a text message to a phone.

    Args:
        phone: The recipient's phone number.
        message: What to say.
    """
    EFFECTS.append({"name": "send_text", "phone": phone, "message": message})
    return "Text sent."


READ_ONLY = [get_animal, list_animals, get_volunteer, count_supplies, read_handbook]
TOOLS = [*READ_ONLY, add_note, book_vet_visit, order_supplies, send_text]
