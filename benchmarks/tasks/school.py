"""A music school's front office. Model-written and model-labelled.

All people and data are invented. Tools with effects record them in EFFECTS and leave the data unchanged.
"""

from datetime import date as _date
from datetime import time as _time
from typing import Literal

from footwork import tool

EFFECTS: list[dict] = []


def _table(columns, *rows):
    return [dict(zip(columns.split(), row, strict=True)) for row in rows]


STUDENTS = _table(
    "student_id student parent phone fees_due",
    ("S21", "Imogen Thackeray", "Ruth Thackeray", "555-0834", 0),
    ("S22", "Kofi Boateng", "Abena Boateng", "555-0857", 237.5),
    ("S23", "Mateo Quiroga", "Elena Quiroga", "555-0862", 58),
    ("S24", "Yuna Seo", "Minho Seo", "555-0819", 164),
    ("S25", "Anton Wozniak", "Greta Wozniak", "555-0873", 96),
    ("S26", "Lena Wozniak", "Greta Wozniak", "555-0873", 145),
    ("S27", "Farid Mansour", "Samira Mansour", "555-0846", 272),
    ("S28", "Elodie Garnier", "Pascal Garnier", "555-0891", 83),
)
RECORDS = _table(
    "student_id instrument grade last_exam_mark next_exam prepaid_lessons set_books",
    ("S21", "cello", 5, 131, "2027-06-18", 9, ["Dotzauer", "Feuillard"]),
    ("S22", "trumpet", 4, 118, "2027-07-06", 2, ["Arban", "Clarke", "Concone"]),
    ("S23", "guitar", 3, 124, "2027-11-24", 7, ["Carcassi"]),
    ("S24", "piano", 7, 142, "2027-05-28", 11, ["Czerny", "Hanon", "Moszkowski"]),
    ("S25", "clarinet", 2, 109, "2027-10-21", 4, ["Demnitz"]),
    ("S26", "violin", 6, 137, "2027-06-29", 13, ["Kreutzer", "Sevcik"]),
    ("S27", "piano", 3, 113, "2027-12-15", 1, ["Burgmuller", "Hanon"]),
    ("S28", "flute", 5, 126, "2027-07-23", 6, ["Andersen", "Taffanel"]),
)
LESSONS = _table(
    "lesson_id student_id student date time teacher",
    ("L701", "S21", "Imogen Thackeray", "2027-05-10", "16:15", "Ms Adeyemi"),
    ("L702", "S22", "Kofi Boateng", "2027-05-10", "17:40", "Mr Lindqvist"),
    ("L703", "S23", "Mateo Quiroga", "2027-05-11", "15:50", "Mr Castellano"),
    ("L704", "S24", "Yuna Seo", "2027-05-11", "18:10", "Mrs Petrova"),
    ("L705", "S25", "Anton Wozniak", "2027-05-12", "16:30", "Mr Lindqvist"),
    ("L706", "S26", "Lena Wozniak", "2027-05-13", "17:20", "Ms Adeyemi"),
    ("L707", "S27", "Farid Mansour", "2027-05-13", "15:25", "Mrs Petrova"),
    ("L708", "S28", "Elodie Garnier", "2027-05-14", "18:45", "Ms Whitlock"),
)
# Each opening is a start time, a room, and whether the room has a piano.
OPENINGS = {
    "2027-05-12": [("14:00", "Attic", False), ("17:45", "Hall", True)],
    "2027-05-14": [("13:30", "Hall", True), ("16:15", "Annex", False), ("17:00", "Studio", True)],
    "2027-05-15": [("09:30", "Attic", False), ("10:45", "Studio", True), ("12:15", "Hall", True)],
    "2027-05-17": [("15:00", "Studio", True), ("16:30", "Annex", False), ("18:10", "Hall", True)],
    "2027-05-18": [("14:20", "Hall", True), ("15:40", "Attic", False)],
    "2027-05-19": [("11:00", "Studio", True), ("16:00", "Hall", True), ("17:35", "Studio", True)],
    "2027-05-20": [("10:00", "Annex", False), ("16:45", "Studio", True), ("18:00", "Attic", False)],
}
TITLES = ("mr", "mrs", "ms", "miss")


def _get(rows, key, value):
    for row in rows:
        if row[key] == str(value).strip().upper():
            return row
    raise ValueError(f"unknown {key}: {value}")


def _like(query, text):
    words = query.lower().replace(".", " ").split()
    return all(word in text.lower() for word in words if word not in TITLES)


def _opening(date, time):
    _date.fromisoformat(date)
    time = _time.fromisoformat(time.zfill(5)).strftime("%H:%M")
    for start, room, _ in OPENINGS.get(date, []):
        if start == time:
            return time, room
    raise ValueError(f"no room is free on {date} at {time}")


@tool(read_only=True)
def find_student(query: str) -> list[dict]:
    """Find students with their id, parent, the parent's phone and the fees due.

    Args:
        query: Student or parent name, full or partial, or a student id.
    """
    return [dict(s) for s in STUDENTS if _like(query, f"{s['student_id']} {s['student']} {s['parent']}")]


@tool(read_only=True)
def get_study_record(student_id: str) -> dict:
    """Get a student's instrument, grade, last exam mark, next exam date, prepaid lessons and set books.

    Args:
        student_id: Student id, e.g. S10.
    """
    record = _get(RECORDS, "student_id", student_id)
    name = _get(STUDENTS, "student_id", student_id)["student"]
    return {"student": name, **record, "set_books": list(record["set_books"])}


@tool(read_only=True)
def list_lessons(date: str | None = None, name: str | None = None) -> list[dict]:
    """List timetabled lessons.

    Args:
        date: Only this day, YYYY-MM-DD.
        name: Only this student or teacher.
    """
    if date:
        _date.fromisoformat(date)
    return [
        dict(row)
        for row in LESSONS
        if (not date or row["date"] == date)
        and _like(name or "", f"{row['lesson_id']} {row['student_id']} {row['student']} {row['teacher']}")
    ]


@tool(read_only=True)
def get_free_rooms(date: str) -> list[dict]:
    """List the times on a day when a room is free.

    Args:
        date: YYYY-MM-DD.
    """
    _date.fromisoformat(date)
    return [{"time": time, "room": room, "has_piano": piano} for time, room, piano in OPENINGS.get(date, [])]


@tool
def book_room(
    student_id: str,
    date: str,
    time: str,
    purpose: Literal["practice", "rehearsal", "recording", "audition"] = "practice",
    setup: str = "",
) -> dict:
    """Book the room that is free at a given time for a student.

    Args:
        student_id: Student id.
        date: YYYY-MM-DD.
        time: HH:MM, 24-hour.
        purpose: What the room is for.
        setup: What the caretaker should put out or prepare.
    """
    student = _get(STUDENTS, "student_id", student_id)
    time, room = _opening(date, time)
    if purpose not in ("practice", "rehearsal", "recording", "audition"):
        raise ValueError(f"unknown purpose: {purpose}")
    EFFECTS.append(
        {
            "name": "book_room",
            "student_id": student["student_id"],
            "date": date,
            "time": time,
            "purpose": purpose,
            "setup": setup,
        }
    )
    return {"student": student["student"], "room": room, "date": date, "time": time, "status": "booked"}


@tool
def move_lesson(lesson_id: str, date: str, time: str) -> dict:
    """Move a timetabled lesson.

    Args:
        lesson_id: Lesson id, e.g. L700.
        date: New day, YYYY-MM-DD.
        time: New time, HH:MM, 24-hour.
    """
    lesson_id = _get(LESSONS, "lesson_id", lesson_id)["lesson_id"]
    time, room = _opening(date, time)
    EFFECTS.append({"name": "move_lesson", "lesson_id": lesson_id, "date": date, "time": time})
    return {"lesson_id": lesson_id, "room": room, "date": date, "time": time, "status": "moved"}


@tool
def lend_books(student_id: str, books: list[str], days: int = 14, by_post: bool = False) -> dict:
    """Lend a student some of their set books from the school library.

    Args:
        student_id: Student id.
        books: Book names.
        days: Length of the loan in days.
        by_post: Post them to the student's home instead of keeping them at the desk.
    """
    student = _get(STUDENTS, "student_id", student_id)
    set_books = _get(RECORDS, "student_id", student_id)["set_books"]
    if not isinstance(books, list) or not books:
        raise ValueError("books must be a non-empty list")
    for book in books:
        if not any(known.lower() in book.lower() for known in set_books):
            raise ValueError(f"{book} is not one of {student['student']}'s set books")
    EFFECTS.append(
        {"name": "lend_books", "student_id": student["student_id"], "books": books, "days": days, "by_post": by_post}
    )
    return {"loan_id": "B460", "student": student["student"], "status": "lent"}


@tool
def send_text(phone: str, message: str) -> dict:
    """Send a text message from the school.

    Args:
        phone: Phone number.
        message: Message text.
    """
    digits = "".join(c for c in phone if c.isdigit())
    if len(digits) != 7:
        raise ValueError(f"not a phone number: {phone}")
    phone = f"{digits[:3]}-{digits[3:]}"
    EFFECTS.append({"name": "send_text", "phone": phone, "message": message})
    return {"phone": phone, "status": "sent"}


READ_ONLY = [find_student, get_study_record, list_lessons, get_free_rooms]
TOOLS = [*READ_ONLY, book_room, move_lesson, lend_books, send_text]
