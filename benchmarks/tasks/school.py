"""Nine tools for a teacher's classes, grades, rooms and parents, with fixed behaviour, for the tasks in school.jsonl.

All facts are invented, so a model cannot answer from memory.
Tools that change the world record what they did in EFFECTS, by which a run is judged.
The tasks and their labels are model-written and model-labelled.
"""

import re
from typing import Literal

# Before Python 3.12, pydantic refuses the TypedDict of the standard library.
from typing_extensions import TypedDict

EFFECTS: list[dict] = []

# In each table: the names that find an entry, then the entry.
STUDENT_FIELDS = ("name", "class", "parent", "parent_phone", "absences", "quiz", "midterm")
STUDENTS = {
    names: dict(zip(STUDENT_FIELDS, row, strict=True))
    for names, row in {
        "isla|marrick": ("Isla Marrick", "7A", "Helen Marrick", "555-0231", 1, 88, 94),
        "teo\\b|brandle": ("Teo Brandle", "7A", "Gustav Brandle", "555-0247", 6, 52, 57),
        "noor|haddel": ("Noor Haddel", "7A", "Samira Haddel", "555-0213", 0, 79, 83),
        "许嘉宁|嘉宁|jianing": ("许嘉宁", "7A", "许文博", "555-0268", 2, 91, 86),
        "felix|\\borrow": ("Felix Orrow", "8B", "Dana Orrow", "555-0294", 3, 67, 71),
        "maya|quennell": ("Maya Quennell", "8B", "Rupert Quennell", "555-0256", 0, 96, 89),
        "callum|dray": ("Callum Dray", "8B", "Moira Dray", "555-0279", 11, 61, 48),
        "唐子墨|子墨|zimo": ("唐子墨", "8B", "唐丽华", "555-0285", 4, 74, 97),
    }.items()
}
CLASSES = {r"(7|seven|七)\D{0,4}a": "7A", r"(8|eight|八)\D{0,4}b": "8B"}
DAYS = {
    r"\bmon|(周|星期|礼拜)一": "Monday",
    r"\btue|(周|星期|礼拜)二": "Tuesday",
    r"\bwed|(周|星期|礼拜)三": "Wednesday",
    r"\bthu|(周|星期|礼拜)四": "Thursday",
    r"\bfri|(周|星期|礼拜)五": "Friday",
}
ASSESSMENTS = {"quiz|测验|小测": "quiz", "mid.?term|期中": "midterm", "essay|作文": "essay", "project|项目": "project"}
ROOMS = {
    r"\blab|实验室": {"room": "Science Lab", "seats": 26, "taken": {"Monday": [1, 2], "Thursday": [3]}},
    "library|图书": {"room": "Library", "seats": 44, "taken": {"Tuesday": [2], "Friday": [5]}},
    "hall|礼堂": {"room": "Main Hall", "seats": 185, "taken": {"Wednesday": [1]}},
}
TIMETABLE = [
    ("Monday", 1, "7A", "Room 214", "cells"),
    ("Monday", 4, "8B", "Room 108", "magnets"),
    ("Tuesday", 3, "8B", "Room 317", "circuits"),
    ("Wednesday", 2, "7A", "Room 226", "photosynthesis"),
    ("Thursday", 5, "7A", "Room 214", "food chains"),
    ("Friday", 2, "8B", "Room 135", "volcanoes"),
]
HANDBOOK = (
    "Staff sign in at the front office by 8:10. Registers are taken in the first ten minutes of each lesson, and a "
    "student who comes after that is marked late. Phones stay in lockers until the last bell. Homework should take "
    "no more than 35 minutes a subject, and is returned within a week. The pass mark in every assessment is 60. "
    "Students who miss a test sit it in the library the week after. Trips need signed consent forms 12 days ahead, "
    "and are approved by the deputy head, Imogen Thrale. In a fire drill, classes leave by the nearest stairs and "
    "line up on the tennis courts. First aid kits are in the office, the gym and the lab, and the nurse is on "
    "extension 4417. Colour copying is charged to the department. Broken equipment is reported to the caretaker, "
    "Bram Ockley. Teachers who are ill ring the cover line before 7:00. Reports go home in the last week of term."
)


class Slot(TypedDict):
    """A weekday and a period from 1 to 6."""

    day: str
    period: int


def _find(table: dict, text: object, what: str):
    for names, entry in table.items():
        if re.search(names, str(text), re.IGNORECASE):
            return entry
    known = ", ".join(entry if isinstance(entry, str) else next(iter(entry.values())) for entry in table.values())
    raise ValueError(f"there is no {what} {text!r}; choose from {known}")


def get_student(name: str) -> dict:
    """Get a student's class, parent, parent's phone number, absences and scores.

    Args:
        name: The student's name.
    """
    return dict(_find(STUDENTS, name, "student"))


def get_gradebook(class_name: str | None = None) -> list[dict]:
    """List students with their quiz and midterm scores and their absences.

    Args:
        class_name: Only this class, 7A or 8B. Leave it out for both.
    """
    named = [name for names, name in CLASSES.items() if re.search(names, class_name or "", re.IGNORECASE)]
    if class_name and not named and not re.search("all|both|全部|所有", class_name, re.IGNORECASE):
        raise ValueError(f"there is no class {class_name!r}; choose from 7A, 8B")
    return [
        {key: row[key] for key in ("name", "class", "quiz", "midterm", "absences")}
        for row in STUDENTS.values()
        if not named or row["class"] in named
    ]


def get_timetable(day: str | None = None) -> list[dict]:
    """List the teacher's lessons this week, with their rooms and topics.

    Args:
        day: Only this weekday.
    """
    wanted = _find(DAYS, day, "school day") if day else None
    fields = ("day", "period", "class", "room", "topic")
    return [dict(zip(fields, row, strict=True)) for row in TIMETABLE if wanted in (None, row[0])]


def check_room(room: str, day: str | None = None) -> dict:
    """Get a bookable room's number of seats and its free periods.

    Args:
        room: Science Lab, Library or Main Hall.
        day: Only this weekday.
    """
    found = _find(ROOMS, room, "room")
    days = [_find(DAYS, day, "school day")] if day else DAYS.values()
    free = {one: [period for period in range(1, 7) if period not in found["taken"].get(one, [])] for one in days}
    return {"room": found["room"], "seats": found["seats"], "free_periods": free}


def read_handbook() -> str:
    """Read the staff handbook: school rules, trips, safety and whom to contact."""
    return HANDBOOK


def record_grade(student: str, assessment: str, score: float, comment: str | None = None) -> str:
    """Enter or correct a student's score.

    Args:
        student: The student's name.
        assessment: Quiz, midterm, essay or project.
        score: The score out of 100.
        comment: Feedback to keep with the score.
    """
    name, work = get_student(student)["name"], _find(ASSESSMENTS, assessment, "assessment")
    EFFECTS.append({"name": "record_grade", "student": name, "assessment": work, "score": score, "comment": comment})
    return f"Recorded {score} for the {work} of {name}."


def mark_attendance(students: list[str], status: Literal["present", "late", "absent"]) -> str:
    """Mark students in today's register.

    Args:
        students: The students' names.
        status: How to mark them.
    """
    names = []
    for text in students:
        found = [row["name"] for key, row in STUDENTS.items() if re.search(key, text, re.IGNORECASE)]
        names += found or [get_student(text)["name"]]
    # One effect for each student, so that one call and several calls are judged alike.
    EFFECTS.extend({"name": "mark_attendance", "student": name, "status": status} for name in names)
    return f"Marked {status}: {', '.join(names)}."


def book_room(room: str, slot: Slot, purpose: str | None = None) -> str:
    """Book a room for one period.

    Args:
        room: Science Lab, Library or Main Hall.
        slot: The weekday and the period.
        purpose: What the room is for.
    """
    found, day, period = _find(ROOMS, room, "room"), _find(DAYS, slot["day"], "school day"), int(slot["period"])
    free = check_room(room, day)["free_periods"][day]
    if period not in free:
        raise ValueError(f"the {found['room']} is not free in period {period} on {day}; free periods are {free}")
    EFFECTS.append({"name": "book_room", "room": found["room"], "day": day, "period": period, "purpose": purpose})
    return f"Booked the {found['room']} for period {period} on {day}."


def message_parent(student: str, message: str, urgent: bool = False) -> str:
    """Send a message to a student's parent.

    Args:
        student: The student's name.
        message: The text to send.
        urgent: Whether to flag the message as urgent.
    """
    table = {f"{names}|{row['parent']}|{row['parent_phone']}": row for names, row in STUDENTS.items()}
    row = _find(table, student, "student")
    EFFECTS.append({"name": "message_parent", "student": row["name"], "message": message, "urgent": urgent})
    return f"Message sent to {row['parent']}."


TOOLS = [
    get_student,
    get_gradebook,
    get_timetable,
    check_room,
    read_handbook,
    record_grade,
    mark_attendance,
    book_room,
    message_parent,
]
READ_ONLY = [get_student, get_gradebook, get_timetable, check_room, read_handbook]
