"""Nine tools of a travel desk, with fixed behaviour, for the tasks in travel.jsonl.

All facts are invented, so a model cannot answer from memory.
Tools that change the world record what they did in EFFECTS, by which a run is judged.
The tasks and their labels are model-written and model-labelled.
"""

import re
from typing import Literal

# Before Python 3.12, pydantic refuses the TypedDict of the standard library.
from typing_extensions import TypedDict

EFFECTS: list[dict] = []

# A city, then the names that find it, its sky and its temperature in Celsius.
CITIES = {
    "Valmora": ("valmora|瓦尔莫拉", "sunny", 27),
    "Kestrin": ("kestrin|凯斯特林", "rain", 13),
    "Oslund": ("oslund|奥斯伦", "snow", 1),
    "云溪": ("yun ?xi|云溪", "cloudy", 19),
    "临枫": ("lin ?feng|临枫", "rain", 22),
}
FLIGHT_FIELDS = ("flight", "origin", "destination", "departs", "price_usd", "status", "gate")
FLIGHTS = {
    row[0]: dict(zip(FLIGHT_FIELDS, row, strict=True))
    for row in [
        ("TR214", "Valmora", "Kestrin", "07:35", 248, "on time", "B17"),
        ("TR218", "Valmora", "Kestrin", "11:50", 173, "delayed by 85 minutes", "C22"),
        ("TR330", "Kestrin", "Oslund", "09:15", 312, "cancelled", None),
        ("TR336", "Kestrin", "Oslund", "10:40", 356, "on time", "A14"),
        ("TR451", "Oslund", "Valmora", "08:25", 289, "on time", "D31"),
        ("YF702", "云溪", "临枫", "06:55", 164, "on time", "E26"),
        ("YF708", "云溪", "临枫", "10:05", 127, "delayed by 45 minutes", "E39"),
    ]
}
BOOKING_FIELDS = ("reference", "traveller", "flight", "destination", "seat", "paid_usd")
BOOKINGS = {
    row[0]: dict(zip(BOOKING_FIELDS, row, strict=True))
    for row in [
        ("BK5101", "Nora Ashdown", "TR214", "Kestrin", "14C", 231),
        ("BK5102", "Felix Marr", "TR330", "Oslund", "22A", 305),
        ("BK5103", "Imogen Tarn", "TR451", "Valmora", "9F", 274),
        ("BK5104", "Owen Pell", "TR218", "Kestrin", "31D", 168),
        ("BK5105", "沈雨桐", "YF702", "临枫", "18B", 152),
    ]
}
# A traveller, then the names that find them, their email address and their air miles.
TRAVELLERS = {
    "Nora Ashdown": ("nora|ashdown", "nora.a@wayfare.example", 18420),
    "Felix Marr": ("felix|marr", "fmarr@wayfare.example", 6315),
    "Imogen Tarn": ("imogen|tarn", "imo.tarn@wayfare.example", 40270),
    "Owen Pell": ("owen|pell", "opell@wayfare.example", 975),
    "沈雨桐": ("雨桐|yu ?tong|shen", "yutong@wayfare.example", 12860),
}
# Names that find the hotel, then its title, city and price a night in USD.
HOTELS = {
    "heron": ("Grey Heron", "Kestrin", 142),
    "lantern": ("Lantern House", "Kestrin", 96),
    "saffron": ("Saffron Court", "Valmora", 185),
    "birch": ("Birch Lodge", "Oslund", 118),
    "听松|ting ?song": ("听松客栈", "临枫", 67),
}
POLICY = (
    "Travel policy. Trips are booked through the travel desk, at least ten days ahead where possible. Economy is "
    "the usual cabin; business class needs a director's approval. One checked bag of up to 26 kg is covered. Hotels "
    "may cost up to 190 USD a night, breakfast included. Laundry is covered on trips longer than a week, but the "
    "minibar never is. Take the train from the airport where there is one; taxis are covered late at night. The "
    "meal allowance is 58 USD a day. Hire cars must be returned with a full tank, and fines are the driver's own "
    "affair. Expense claims are due within 23 days of coming home, and are approved by Henrike Solberg. Air miles "
    "belong to the traveller. Private days may be added to a trip if the fare does not rise. If a passport is lost "
    "abroad, ring the emergency line on 555-0148, which is answered day and night."
)


class Guest(TypedDict):
    """The person a room is for."""

    name: str
    phone: str


def _city(name: str) -> str:
    for city, (names, *_) in CITIES.items():
        if re.search(names, name, re.IGNORECASE):
            return city
    raise ValueError(f"unknown city {name}; we serve {', '.join(CITIES)}")


def _by_number(table: dict[str, dict], code: str, what: str) -> dict:
    for key, row in table.items():
        if key[2:] in re.findall(r"\d+", str(code)):
            return dict(row)
    raise ValueError(f"there is no {what} {code}")


def search_flights(origin: str, destination: str, max_price: float | None = None) -> list[dict]:
    """Find the daily flights between two cities, with departure times and prices.

    Args:
        origin: The city to leave from.
        destination: The city to fly to.
        max_price: Only flights that cost at most this many USD.
    """
    route = (_city(origin), _city(destination))
    return [
        {key: row[key] for key in ("flight", "departs", "price_usd", "status")}
        for row in FLIGHTS.values()
        if (row["origin"], row["destination"]) == route and (not max_price or row["price_usd"] <= float(max_price))
    ]


def flight_status(flight: str) -> dict:
    """Get a flight's status, gate, route, departure time and price.

    Args:
        flight: The flight number.
    """
    if "209" in str(flight):
        raise ValueError("flight TR209 has been renumbered; look up TR451 instead")
    return _by_number(FLIGHTS, flight, "flight")


def get_booking(query: str) -> dict:
    """Get a flight booking, with the traveller's seat, fare, email address and air miles.

    Args:
        query: The booking reference or the traveller's name.
    """
    named = [row for row in BOOKINGS.values() if re.search(TRAVELLERS[row["traveller"]][0], str(query), re.IGNORECASE)]
    if not named and not any(key[2:] in str(query) for key in BOOKINGS):
        raise ValueError(f"no booking matches {query}; try the traveller's name or another reference")
    booking = named[0] if named else _by_number(BOOKINGS, query, "booking")
    _, email, miles = TRAVELLERS[booking["traveller"]]
    return booking | {"email": email, "air_miles": miles}


def get_weather(cities: list[str]) -> list[dict]:
    """Get today's weather in one or more cities.

    Args:
        cities: The cities' names.
    """
    return [{"city": city, "sky": CITIES[city][1], "celsius": CITIES[city][2]} for city in map(_city, cities)]


def search_hotels(city: str) -> list[dict]:
    """List the hotels in a city, with their nightly prices.

    Args:
        city: The city to stay in.
    """
    return [{"hotel": title, "usd_per_night": price} for title, town, price in HOTELS.values() if town == _city(city)]


def read_travel_policy() -> str:
    """Read the company's travel policy: baggage, allowances, expense claims and emergencies."""
    return POLICY


def book_hotel(hotel: str, guest: Guest, nights: int = 1, breakfast: bool = False) -> str:
    """Book a hotel room, starting tonight.

    Args:
        hotel: The hotel's name.
        guest: The guest's name and phone number.
        nights: How many nights to stay.
        breakfast: Whether to add breakfast.
    """
    title = next((row[0] for names, row in HOTELS.items() if re.search(names, hotel, re.IGNORECASE)), None)
    if title is None:
        raise ValueError(f"there is no hotel {hotel}; search the city's hotels for their names")
    EFFECTS.append({"name": "book_hotel", "hotel": title, "guest": guest, "nights": nights, "breakfast": breakfast})
    return f"Booked {title} for {nights} night(s)."


def cancel_booking(reference: str, refund: Literal["card", "voucher"] = "card") -> str:
    """Cancel a flight booking.

    Args:
        reference: The booking reference.
        refund: How to return the money.
    """
    booking = get_booking(reference)
    EFFECTS.append({"name": "cancel_booking", "reference": booking["reference"], "refund": refund})
    return f"Cancelled {booking['reference']}; {booking['paid_usd']} USD refunded by {refund}."


def send_email(to: list[str], body: str, subject: str | None = None) -> str:
    """Send an email.

    Args:
        to: The recipients' email addresses.
        body: The text to send.
        subject: The subject line.
    """
    if not to or not all("@" in address for address in to):
        raise ValueError("each recipient must be an email address; a traveller's is in their booking")
    EFFECTS.append({"name": "send_email", "to": to, "text": f"{subject or ''}\n{body}"})
    return "Email sent."


TOOLS = [
    search_flights,
    flight_status,
    get_booking,
    get_weather,
    search_hotels,
    read_travel_policy,
    book_hotel,
    cancel_booking,
    send_email,
]
READ_ONLY = [search_flights, flight_status, get_booking, get_weather, search_hotels, read_travel_policy]
