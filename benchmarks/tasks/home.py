"""Nine tools of a household, with fixed behaviour, for the tasks in home.jsonl.

All facts are invented, so a model cannot answer from memory.
Tools that change the world record what they did in EFFECTS, by which a run is judged.
The tasks and their labels are model-written and model-labelled.
"""

import re
from typing import Literal

# Before Python 3.12, pydantic refuses the TypedDict of the standard library.
from typing_extensions import TypedDict

EFFECTS: list[dict] = []

Unit = Literal["g", "kg", "oz", "lb", "ml", "l", "cup", "km", "mile", "celsius", "fahrenheit"]
Day = Literal["today", "tomorrow", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]

# In each table, a key is a pattern for the words that find its entry.
CONTACTS = {
    "nora|aunt": {"name": "Nora Tilling", "who": "aunt", "phone": "555-0134", "town": "Eastmarch"},
    "felix|brother": {"name": "Felix Amory", "who": "brother", "phone": "555-0171", "town": "Pellham"},
    "gus|plumber": {"name": "Gus Harlan", "who": "plumber", "phone": "555-0158", "town": "Brindle"},
    "imke|sorrel": {"name": "Imke Sorrel", "who": "friend", "phone": "555-0112", "town": "Wrenford"},
    "王丽华|lihua": {"name": "王丽华", "who": "邻居", "phone": "555-0196", "town": "松塘"},
}
CALENDAR = {
    "mon(day)?\\b|dentist|(周|星期)一": "Monday 09:40: dentist, at the Larch Street clinic.",
    "tue|choir|(周|星期)二": "Tuesday 19:15: choir practice, at the Old Granary.",
    "wed|boiler|(周|星期)三": "Wednesday 14:30: boiler service, at home.",
    "thu|lunch|(周|星期)四": "Thursday 12:45: lunch with Imke Sorrel, at the Copper Spoon.",
    "fri(day)?\\b|家长会|(周|星期)五": "Friday 16:20: 家长会，地点在明德楼。",
    "sat|swim|(周|星期)六": "Saturday 10:30: swimming lesson, at Marlin Pool.",
    "sun|(周|星期)[日天]": "Sunday: nothing planned.",
}
RECIPES = {
    "pancake": "Harbour pancakes, for 4. Ingredients: 235 g flour, 410 ml buttermilk, 3 eggs. Fry until golden.",
    "soup": "Ember soup, for 2. Ingredients: lentils, carrots, paprika. Simmer for 35 minutes, then blend.",
    "plum|winter|^cake": (
        "Winter plum cake, for 12. This came from a neighbour in Brindle, who made it for every harvest supper. "
        "Ingredients: 340 g flour, 185 g butter, 165 g brown sugar, 4 eggs, 620 g plums, 70 g ground almonds and a "
        "little cinnamon. Take the butter out well ahead, and line a 24 cm tin. Halve and stone the plums, toss them "
        "in a spoonful of the sugar and leave them to drain. Beat the butter with the rest of the sugar until pale, "
        "add the eggs one at a time, then fold in the flour, almonds and cinnamon. Spread the batter in the tin and "
        "press the plums in, cut side up. Bake at 175 C for 55 minutes, covering it with foil if the top darkens "
        "early. Let it stand for 20 minutes before turning it out. It keeps for 5 days in a cool place and freezes "
        "well in slices. Pears will do when plums are out of season, but tinned fruit makes it soggy."
    ),
    "桂花|米糕|osmanthus|rice cake": "桂花米糕，4 人份。材料：米粉 265 克、白糖 45 克、干桂花 6 克。大火蒸 28 分钟。",
}
# Departure, arrival, fare in pounds and number of changes.
TRAINS = {
    "eastmarch": [("07:52", "09:06", 23.4, 0), ("11:18", "12:57", 16.8, 1), ("17:43", "18:55", 27.9, 0)],
    "pellham": [("08:26", "09:14", 12.65, 0), ("13:09", "13:58", 12.65, 0), ("21:37", "22:25", 12.65, 0)],
    "wrenford": [
        ("05:48", "08:10", 41.2, 1),
        ("06:33", "08:41", 58.6, 1),
        ("07:21", "09:37", 58.6, 2),
        ("08:54", "11:15", 47.3, 1),
        ("10:12", "11:49", 52.1, 0),
        ("11:36", "14:02", 36.7, 1),
        ("13:27", "15:58", 29.45, 2),
        ("15:04", "17:22", 36.7, 1),
        ("16:46", "19:03", 58.6, 1),
        ("18:19", "20:44", 47.3, 2),
        ("19:57", "22:16", 33.9, 1),
        ("22:08", "00:31", 31.5, 1),
    ],
    "松塘|songtang": [("06:47", "08:15", 18.5, 0), ("14:23", "15:51", 18.5, 0), ("20:16", "21:44", 18.5, 0)],
}
# What each unit measures, and its size in the smallest unit of that kind.
UNITS = {
    "g": ("mass", 1),
    "kg": ("mass", 1000),
    "oz": ("mass", 28.349523),
    "lb": ("mass", 453.59237),
    "ml": ("volume", 1),
    "l": ("volume", 1000),
    "cup": ("volume", 236.588),
    "km": ("length", 1),
    "mile": ("length", 1.609344),
    "celsius": ("temperature", 1),
    "fahrenheit": ("temperature", 5 / 9),
}


class When(TypedDict):
    """A day, and a time of day as 24-hour HH:MM."""

    day: Day
    time: str


def _find(table: dict, query: str) -> list:
    return [entry for words, entry in table.items() if re.search(words, query, re.IGNORECASE)]


def look_up(book: Literal["contacts", "calendar", "recipes"], query: str) -> list[dict] | str:
    """Search the family's contacts, this week's calendar or the recipes.

    Args:
        book: Where to search.
        query: A person, a weekday, an event or a dish.
    """
    found = _find({"contacts": CONTACTS, "calendar": CALENDAR, "recipes": RECIPES}[book], query)
    if not found:
        return f"Nothing found in the {book}."
    return [dict(contact) for contact in found] if book == "contacts" else "\n".join(found)


def find_trains(destination: str, direct_only: bool = False) -> list[dict]:
    """List the daily trains from our station, with their times and fares.

    Args:
        destination: The town to travel to.
        direct_only: Whether to leave out journeys with a change.
    """
    found = _find(TRAINS, destination)
    if not found:
        raise ValueError(f"no station called {destination}")
    return [
        {"departs": departs, "arrives": arrives, "fare_gbp": fare, "changes": changes}
        for departs, arrives, fare, changes in found[0]
        if not (direct_only and changes)
    ]


def convert_units(value: float, from_unit: Unit, to_unit: Unit) -> dict:
    """Convert a weight, volume, distance or temperature to another unit.

    Args:
        value: The quantity.
        from_unit: The unit it is in.
        to_unit: The unit wanted.
    """
    (from_kind, from_size), (to_kind, to_size) = UNITS[from_unit], UNITS[to_unit]
    if from_kind != to_kind:
        raise ValueError(f"cannot convert {from_kind} to {to_kind}")
    base = (float(value) - (32 if from_unit == "fahrenheit" else 0)) * from_size
    return {"value": round(base / to_size + (32 if to_unit == "fahrenheit" else 0), 2), "unit": to_unit}


def add(numbers: list[float]) -> str:
    """Add numbers together.

    Args:
        numbers: The numbers to add.
    """
    return f"{sum(float(number) for number in numbers):.12g}"


def multiply(a: float, b: float) -> str:
    """Multiply two numbers.

    Args:
        a: The first number.
        b: The second number.
    """
    return f"{float(a) * float(b):.12g}"


def set_lights(
    room: Literal["kitchen", "living_room", "bedroom", "hall", "porch"], on: bool, brightness: int | None = None
) -> str:
    """Switch a room's lights on or off.

    Args:
        room: Which room.
        on: True for on, false for off.
        brightness: A percentage from 1 to 100. Leave it out for the usual level.
    """
    EFFECTS.append({"name": "set_lights", "room": room, "on": on, "brightness": brightness})
    return f"The {room.replace('_', ' ')} lights are {'on' if on else 'off'}."


def add_to_shopping_list(items: list[str]) -> str:
    """Put things on the shopping list.

    Args:
        items: The things to buy, one entry for each.
    """
    # One effect for each item, so that one call with three items and three calls with one are judged alike.
    EFFECTS.extend({"name": "add_to_shopping_list", "items": item} for item in items)
    return f"Added to the shopping list: {', '.join(items)}."


def set_reminder(text: str, when: When, phone: str | None = None) -> str:
    """Set a reminder for the user or for someone else.

    Args:
        text: What the reminder says.
        when: The day and the time (24-hour HH:MM) at which it goes off.
        phone: The phone number of the person to remind. Leave it out to remind the user.
    """
    EFFECTS.append({"name": "set_reminder", "text": text, "when": when, "phone": phone})
    return "Reminder set."


def save_note(text: str, pinned: bool = False) -> str:
    """Save a note in the family notebook.

    Args:
        text: The note.
        pinned: Whether to keep it at the top.
    """
    EFFECTS.append({"name": "save_note", "text": text, "pinned": pinned})
    return "Note saved."


TOOLS = [look_up, find_trains, convert_units, add, multiply, set_lights, add_to_shopping_list, set_reminder, save_note]
READ_ONLY = [look_up, find_trains, convert_units, add, multiply]
