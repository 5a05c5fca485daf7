"""Forty-four tools from other trades, to set beside a world's own. They are model-written.

Tools that change the world record what they did in this module's EFFECTS.
"""

from typing import Literal

EFFECTS: list[dict] = []


def list_calendar_events(date: str) -> str:
    """List the calendar's events on a day.

    Args:
        date: The day, as YYYY-MM-DD.
    """
    return f"{date}: 09:30 stand-up; 13:00 budget review."


def find_free_slot(attendees: list[str], minutes: int = 30) -> str:
    """Find a time at which several colleagues are all free.

    Args:
        attendees: The colleagues' names.
        minutes: How long they need.
    """
    return f"{', '.join(attendees)}: free for {minutes} minutes from 15:00 tomorrow."


def list_meeting_rooms(seats: int | None = None) -> str:
    """List the meeting rooms that are free now.

    Args:
        seats: The fewest seats needed.
    """
    return f"Free, with at least {seats or 2} seats: Aspen, Birch."


def search_inbox(query: str, unread_only: bool = False) -> str:
    """Search the emails that you have received.

    Args:
        query: Words to look for.
        unread_only: Whether to skip emails already read.
    """
    return f"No {'unread ' if unread_only else ''}emails match {query!r}."


def get_email_delivery_status(message_id: str) -> str:
    """Check whether an email sent earlier was delivered.

    Args:
        message_id: The sent email's identifier.
    """
    return f"Email {message_id} was delivered."


def search_drive(query: str, folder: str | None = None) -> str:
    """Find files on the shared drive by name.

    Args:
        query: Part of the file's name.
        folder: The folder to search in.
    """
    return f"No files in {folder or 'the shared drive'} match {query!r}."


def read_pdf(path: str, pages: list[int] | None = None) -> str:
    """Extract the text of an existing PDF file.

    Args:
        path: The file's path.
        pages: The pages to read. Leave out for all.
    """
    return f"{path}, pages {pages or 'all'}: scanned images with no text."


def get_database_status(server: str) -> str:
    """Report a database server's uptime and free space.

    Args:
        server: The server's name.
    """
    return f"{server}: up for 86 days, 58% free."


def read_spreadsheet_range(path: str, cells: str) -> str:
    """Read cells from an existing spreadsheet.

    Args:
        path: The spreadsheet's path.
        cells: The range, such as A1:C9.
    """
    return f"{path}, {cells}: the cells are empty."


def get_exchange_rate(base: str, quote: str) -> str:
    """Get the accounts department's exchange rate between two currencies.

    Args:
        base: The code of the currency to sell.
        quote: The code of the currency to buy.
    """
    return f"No {base}/{quote} rate has been published today."


def get_share_price(ticker: str) -> str:
    """Get a company's latest share price.

    Args:
        ticker: The company's ticker symbol.
    """
    return f"{ticker}: 86.45 USD."


def get_local_time(city: str) -> str:
    """Get the current time in a city.

    Args:
        city: The city's name.
    """
    return f"It is 10:45 in {city}."


def get_flight_status(flight: str) -> str:
    """Check whether a flight is on time.

    Args:
        flight: The flight number.
    """
    return f"Flight {flight} is on time."


def get_traffic(city: str) -> str:
    """Get the current road traffic in a city.

    Args:
        city: The city's name.
    """
    return f"Traffic in {city} is light."


def get_room_temperature(room: str) -> str:
    """Read the thermostat in one of the office's rooms.

    Args:
        room: The room's name.
    """
    return f"The thermostat in {room} reads 21 C."


def track_parcel(tracking_number: str) -> str:
    """Find out where a parcel is.

    Args:
        tracking_number: The courier's tracking number.
    """
    return f"Parcel {tracking_number} is at the depot."


def lookup_invoice(number: str) -> str:
    """Look up an invoice by its number.

    Args:
        number: The invoice's number.
    """
    return f"Invoice {number}: 1260.00 USD, awaiting approval."


def lookup_company_policy(topic: Literal["travel", "expenses", "leave", "security"]) -> str:
    """Look up one of the company's staff policies.

    Args:
        topic: The policy's subject.
    """
    return f"The {topic} policy: ask your manager for approval in advance."


def get_leave_balance(employee_id: str) -> str:
    """See how many days of paid leave an employee has left.

    Args:
        employee_id: The employee's staff number.
    """
    return f"Employee {employee_id} has 18 days left."


def calculate_payroll(employee_id: str, month: str) -> str:
    """Calculate an employee's net pay for a month from their timesheets.

    Args:
        employee_id: The employee's staff number.
        month: The month, as YYYY-MM.
    """
    return f"Net pay of employee {employee_id} for {month}: 3150.00 USD."


def list_support_tickets(status: Literal["open", "closed"] = "open") -> str:
    """List your tickets at the IT help desk.

    Args:
        status: Which tickets to list.
    """
    return f"You have no {status} tickets."


def count_words(text: str) -> str:
    """Count the words in a text.

    Args:
        text: The text to count.
    """
    return f"{len(text.split())} words."


def create_calendar_event(title: str, start: str, minutes: int = 30) -> str:
    """Add an event to your own calendar.

    Args:
        title: The event's title.
        start: When it starts, as YYYY-MM-DD HH:MM.
        minutes: How long it lasts.
    """
    EFFECTS.append({"name": "create_calendar_event", "title": title, "start": start, "minutes": minutes})
    return "Event created."


def cancel_calendar_event(event_id: str) -> str:
    """Cancel an event in the calendar.

    Args:
        event_id: The event's identifier.
    """
    EFFECTS.append({"name": "cancel_calendar_event", "event_id": event_id})
    return "Event cancelled."


def book_meeting_room(room: str, start: str, minutes: int = 60) -> str:
    """Reserve a meeting room.

    Args:
        room: The room's name.
        start: When the booking starts, as YYYY-MM-DD HH:MM.
        minutes: How long it lasts.
    """
    EFFECTS.append({"name": "book_meeting_room", "room": room, "start": start, "minutes": minutes})
    return "Room booked."


def set_reminder(text: str, when: str) -> str:
    """Set a reminder for yourself.

    Args:
        text: What to be reminded of.
        when: When, as YYYY-MM-DD HH:MM.
    """
    EFFECTS.append({"name": "set_reminder", "text": text, "when": when})
    return "Reminder set."


def archive_email(message_id: str) -> str:
    """Move a received email out of the inbox.

    Args:
        message_id: The email's identifier.
    """
    EFFECTS.append({"name": "archive_email", "message_id": message_id})
    return "Email archived."


def set_email_signature(signature: str) -> str:
    """Change the signature at the foot of your emails.

    Args:
        signature: The new signature.
    """
    EFFECTS.append({"name": "set_email_signature", "signature": signature})
    return "Signature changed."


def set_out_of_office(message: str, until: str) -> str:
    """Turn on the automatic reply to incoming emails.

    Args:
        message: The automatic reply.
        until: The last day away, as YYYY-MM-DD.
    """
    EFFECTS.append({"name": "set_out_of_office", "message": message, "until": until})
    return "Automatic reply turned on."


def send_fax(number: str, path: str) -> str:
    """Fax an existing document.

    Args:
        number: The recipient's fax number.
        path: The document's path.
    """
    EFFECTS.append({"name": "send_fax", "number": number, "path": path})
    return "Fax sent."


def post_to_channel(channel: str, message: str) -> str:
    """Post a message in a team chat channel.

    Args:
        channel: The channel's name.
        message: What to post.
    """
    EFFECTS.append({"name": "post_to_channel", "channel": channel, "message": message})
    return "Message posted."


def merge_pdfs(paths: list[str], output: str) -> str:
    """Join existing PDF files into one.

    Args:
        paths: The files, in order.
        output: The path of the joined file.
    """
    EFFECTS.append({"name": "merge_pdfs", "paths": paths, "output": output})
    return "PDFs merged."


def sign_pdf(path: str) -> str:
    """Put your digital signature on an existing PDF file.

    Args:
        path: The file's path.
    """
    EFFECTS.append({"name": "sign_pdf", "path": path})
    return "PDF signed."


def print_document(path: str, copies: int = 1, colour: bool = False) -> str:
    """Print an existing document on paper.

    Args:
        path: The document's path.
        copies: How many copies.
        colour: Whether to print in colour.
    """
    EFFECTS.append({"name": "print_document", "path": path, "copies": copies, "colour": colour})
    return "Sent to the printer."


def back_up_database(server: str) -> str:
    """Take a backup of a whole database server.

    Args:
        server: The server's name.
    """
    EFFECTS.append({"name": "back_up_database", "server": server})
    return "Backup started."


def grant_database_access(server: str, employee_id: str, role: Literal["reader", "writer"] = "reader") -> str:
    """Give an employee an account on a database server.

    Args:
        server: The server's name.
        employee_id: The employee's staff number.
        role: What they may do.
    """
    EFFECTS.append({"name": "grant_database_access", "server": server, "employee_id": employee_id, "role": role})
    return "Access granted."


def save_bookmark(url: str, tags: list[str] | None = None) -> str:
    """Save a web address to the browser's bookmarks.

    Args:
        url: The web address.
        tags: Labels to file it under.
    """
    EFFECTS.append({"name": "save_bookmark", "url": url, "tags": tags})
    return "Bookmark saved."


def move_file(path: str, destination: str) -> str:
    """Move or rename a file on the shared drive.

    Args:
        path: The file's path.
        destination: Its new path.
    """
    EFFECTS.append({"name": "move_file", "path": path, "destination": destination})
    return "File moved."


def submit_expense(amount: float, currency: str, purpose: str) -> str:
    """Claim back a business expense.

    Args:
        amount: How much was spent.
        currency: The currency's code.
        purpose: What it was for.
    """
    EFFECTS.append({"name": "submit_expense", "amount": amount, "currency": currency, "purpose": purpose})
    return "Expense submitted."


def approve_invoice(number: str) -> str:
    """Approve an invoice for payment.

    Args:
        number: The invoice's number.
    """
    EFFECTS.append({"name": "approve_invoice", "number": number})
    return "Invoice approved."


def request_leave(first_day: str, last_day: str) -> str:
    """Ask for days off.

    Args:
        first_day: The first day off, as YYYY-MM-DD.
        last_day: The last day off, as YYYY-MM-DD.
    """
    EFFECTS.append({"name": "request_leave", "first_day": first_day, "last_day": last_day})
    return "Leave requested."


def log_hours(project: str, hours: float, date: str | None = None) -> str:
    """Add hours worked to your timesheet.

    Args:
        project: The project's code.
        hours: How many hours.
        date: The day, as YYYY-MM-DD. Leave out for today.
    """
    EFFECTS.append({"name": "log_hours", "project": project, "hours": hours, "date": date})
    return "Hours logged."


def open_support_ticket(summary: str, priority: Literal["low", "normal", "high"] = "normal") -> str:
    """Report a problem to the IT help desk.

    Args:
        summary: What is wrong.
        priority: How pressing it is.
    """
    EFFECTS.append({"name": "open_support_ticket", "summary": summary, "priority": priority})
    return "Ticket opened."


def register_visitor(visitor: str, date: str) -> str:
    """Tell reception to expect a visitor.

    Args:
        visitor: The visitor's name.
        date: The day of the visit, as YYYY-MM-DD.
    """
    EFFECTS.append({"name": "register_visitor", "visitor": visitor, "date": date})
    return "Visitor registered."


READ_ONLY = [
    list_calendar_events,
    find_free_slot,
    list_meeting_rooms,
    search_inbox,
    get_email_delivery_status,
    search_drive,
    read_pdf,
    get_database_status,
    read_spreadsheet_range,
    get_exchange_rate,
    get_share_price,
    get_local_time,
    get_flight_status,
    get_traffic,
    get_room_temperature,
    track_parcel,
    lookup_invoice,
    lookup_company_policy,
    get_leave_balance,
    calculate_payroll,
    list_support_tickets,
    count_words,
]
TOOLS = [
    *READ_ONLY,
    create_calendar_event,
    cancel_calendar_event,
    book_meeting_room,
    set_reminder,
    archive_email,
    set_email_signature,
    set_out_of_office,
    send_fax,
    post_to_channel,
    merge_pdfs,
    sign_pdf,
    print_document,
    back_up_database,
    grant_database_access,
    save_bookmark,
    move_file,
    submit_expense,
    approve_invoice,
    request_leave,
    log_hours,
    open_support_ticket,
    register_visitor,
]
