"""Six tools with fixed behaviour for the tasks in studio.jsonl: a music and film studio's assistant.

The songs, films and people are invented, so a model cannot answer from memory.
Tools that change the world record what they did in EFFECTS, by which a run is judged.
The tasks and their labels are model-written and model-labelled.
"""

EFFECTS: list[dict] = []

CREDITS = {
    "Glass Orchard": "Glass Orchard is a song by Mira Solvang. It lasts 247 seconds and was recorded in the Loft.",
    "Tin Lullaby": "Tin Lullaby is a song by Dov Okarro. It lasts 193 seconds and was recorded in the Cellar.",
    "The Salt Meridian": "The Salt Meridian is a western directed by Petra Quillon. It runs for 137 minutes.",
    "Ninth Ferry": "Ninth Ferry is a documentary about beekeepers, directed by Dov Okarro. It runs for 86 minutes.",
    "纸月河": "《纸月河》是林晚舟导演的电影，片长 118 分钟。",
}
PEOPLE = {
    "Mira Solvang": "Mira Solvang plays the cello. Day rate: 1385 euros.",
    "Dov Okarro": "Dov Okarro plays the trombone. Day rate: 945 euros.",
    "Petra Quillon": "Petra Quillon is a director, based in Harnwick. Day rate: 2670 euros.",
    "林晚舟": "林晚舟是导演，日薪 4360 元。",
}
ROOMS = {
    "loft": "Free today. It has a grand piano and costs 78 euros an hour.",
    "cellar": "Occupied all day by a choir. It costs 54 euros an hour.",
    "annex": "Free today. It has a green screen and costs 126 euros an hour.",
}


def find_credits(title: str) -> str:
    """Find who made a song or film, what it is and how long it lasts.

    Args:
        title: The title of the song or film.
    """
    found = [text for name, text in CREDITS.items() if name.lower().removeprefix("the ") in title.lower()]
    return "\n".join(found) or "That title is not in the catalogue."


def artist_profile(person: str) -> str:
    """Show an artist's details and day rate.

    Args:
        person: The artist's full name.
    """
    found = [text for name, text in PEOPLE.items() if name.lower() in person.lower()]
    return "\n".join(found) or "Nobody by that name is on the roster."


def room_status(room: str) -> str:
    """Show whether a studio room is free today, its equipment and its hourly price.

    Args:
        room: The room's name.
    """
    for name, status in ROOMS.items():
        if name in room.lower():
            return status
    raise ValueError(f"the studio has no room called {room}")


def total_fee(rate: float, units: float) -> str:
    """Multiply a rate by a number of hours, days or other units.

    Args:
        rate: The price of one unit.
        units: How many units.
    """
    return f"{float(rate) * float(units):.15g}"


def pin_notice(text: str) -> str:
    """Pin a notice to the studio's noticeboard.

    Args:
        text: What the notice says.
    """
    EFFECTS.append({"name": "pin_notice", "text": text})
    return "Notice pinned."


def queue_song(song: str, playlist: str) -> str:
    """Add a song to a playlist.

    Args:
        song: The song's title.
        playlist: The playlist's name.
    """
    EFFECTS.append({"name": "queue_song", "song": song, "playlist": playlist})
    return "Song added."


TOOLS = [find_credits, artist_profile, room_status, total_fee, pin_notice, queue_song]
READ_ONLY = [find_credits, artist_profile, room_status, total_fee]
