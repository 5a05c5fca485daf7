"""Nine tools for a software team's servers, issues and chat, with fixed behaviour, for the tasks in devops.jsonl.

All facts are invented, so a model cannot answer from memory.
Tools that change the world record what they did in EFFECTS, by which a run is judged.
The tasks and their labels are model-written and model-labelled.
"""

import re
from typing import Literal

# Before Python 3.12, pydantic refuses the TypedDict of the standard library.
from typing_extensions import TypedDict

EFFECTS: list[dict] = []

# Each table of names maps a thing to the pattern that finds it.
SERVER_NAMES = {"atlas": "atlas|阿特拉斯", "boreal": "boreal|北风", "cinder": "cinder|余烬", "dune": "dune|沙丘"}
SERVICE_NAMES = {
    "payments": "pay|支付",
    "search": "search|搜索",
    "auth": "auth|log.?in|登录|认证",
    "mailer": "mail|邮件",
}
PEOPLE = {"Ines Calder": "ines|calder", "Ravi Thorne": "ravi|thorne", "Maya Lund": "maya|lund", "许明澈": "明澈|ming"}
CHANNELS = {"ops": "ops|运维", "releases": "release|发布", "general": "general|全员"}
SERVERS = {
    "atlas": {"cpu_percent": 37, "disk_percent": 93, "uptime_days": 214},
    "boreal": {"cpu_percent": 82, "disk_percent": 46, "uptime_days": 58},
    "cinder": {"cpu_percent": 19, "disk_percent": 61, "uptime_days": 127},
    "dune": {"cpu_percent": 54, "disk_percent": 28, "uptime_days": 33},
}
SERVICES = {
    "payments": {"health": "healthy", "version": "4.12.7", "server": "atlas", "on_call": "Ines Calder"},
    "search": {"health": "degraded", "version": "2.8.3", "server": "boreal", "on_call": "Ravi Thorne"},
    "auth": {"health": "healthy", "version": "7.1.9", "server": "cinder", "on_call": "许明澈"},
    "mailer": {"health": "down", "version": "1.6.4", "server": "dune", "on_call": "Maya Lund"},
}
LOGS = {
    "payments": [
        "09:00 INFO worker started with 16 threads",
        "09:02 INFO connected to the ledger database",
        "09:05 INFO settled batch 7710 with 240 charges",
        "09:09 INFO refreshed exchange rates",
        "09:14 WARNING slow query on the invoices table took 1840 ms",
        "09:15 INFO settled batch 7711 with 198 charges",
        "09:21 INFO rotated the access log",
        "09:26 ERROR batch 7712 rejected by the bank with code PX4471",
        "09:27 INFO queued the rejected batch for another attempt",
        "09:33 INFO settled batch 7713 with 305 charges",
        "09:38 WARNING the TLS certificate expires in 17 days",
        "09:41 INFO delivered all pending webhooks",
        "09:47 INFO settled batch 7714 with 122 charges",
        "09:52 INFO removed expired checkout sessions",
        "09:58 INFO health check passed",
    ],
    "search": ["09:10 INFO reindex started", "09:31 ERROR shard unreachable, code SH2093"],
    "auth": ["09:03 INFO session cache warmed", "09:44 INFO health check passed"],
    "mailer": ["09:12 INFO sending the daily digest", "09:13 ERROR relay refused the connection, code ML5508"],
}
ISSUE_FIELDS = ("number", "title", "service", "state", "assignee")
ISSUES = {
    row[0]: dict(zip(ISSUE_FIELDS, row, strict=True))
    for row in [
        (811, "Duplicate charge on retry", "payments", "open", "Maya Lund"),
        (812, "Autocomplete is slow", "search", "open", "Ines Calder"),
        (813, "Password reset link expires early", "auth", "closed", "Ravi Thorne"),
        (814, "验证码无法显示 (captcha does not show)", "auth", "open", "许明澈"),
        (815, "Digest is sent twice", "mailer", "open", "Ravi Thorne"),
        (816, "Rounding error in invoices", "payments", "closed", "Ines Calder"),
    ]
}


class Triage(TypedDict, total=False):
    """Who takes an issue, and how urgent it is."""

    assignee: str
    priority: Literal["low", "normal", "high"]


def _find(names: dict[str, str], text: str, what: str) -> str:
    for name, pattern in names.items():
        if re.search(pattern, text, re.IGNORECASE):
            return name
    raise ValueError(f"unknown {what} {text}; choose from {', '.join(names)}")


def _service(name: str) -> str:
    if re.search("finder", name, re.IGNORECASE) and not re.search("search", name, re.IGNORECASE):
        raise ValueError("the finder service has been renamed; use search instead")
    return _find(SERVICE_NAMES, name, "service")


def server_metrics(servers: list[str] | None = None) -> list[dict]:
    """Get the CPU use, disk use and uptime of servers.

    Args:
        servers: The servers' names. Leave it out for all of them.
    """
    names = [_find(SERVER_NAMES, server, "server") for server in servers or SERVERS]
    return [{"server": name, **SERVERS[name]} for name in names]


def get_service(service: str) -> dict:
    """Get a service's health, its version, the server it runs on and who is on call for it.

    Args:
        service: The service's name.
    """
    name = _service(service)
    return {"service": name, **SERVICES[name]}


def read_logs(service: str, level: Literal["info", "warning", "error"] | None = None) -> str:
    """Read a service's recent log lines.

    Args:
        service: The service's name.
        level: Only lines at this level or above.
    """
    levels = ["INFO", "WARNING", "ERROR"]
    shown = levels[levels.index((level or "info").upper()) :]
    return "\n".join(line for line in LOGS[_service(service)] if line.split()[1] in shown) or "No matching lines."


def get_issue(number: int) -> dict:
    """Get an issue's title, service, state and assignee.

    Args:
        number: The issue's number.
    """
    key = int(str(number).lstrip("#"))
    if key == 790:
        raise ValueError("issue 790 was merged into issue 815; use that one instead")
    if key not in ISSUES:
        raise ValueError(f"there is no issue {number}")
    return dict(ISSUES[key])


def list_issues(
    service: str | None = None, assignee: str | None = None, state: Literal["open", "closed"] | None = None
) -> list[dict]:
    """List the issues in the tracker.

    Args:
        service: Only the issues about this service.
        assignee: Only the issues assigned to this person.
        state: Only the issues in this state.
    """
    wanted = {
        "service": service and _service(service),
        "assignee": assignee and _find(PEOPLE, assignee, "person"),
        "state": state and state.lower(),
    }
    return [
        dict(row) for row in ISSUES.values() if all(not value or row[key] == value for key, value in wanted.items())
    ]


def create_issue(title: str, body: str = "", labels: list[str] | None = None, triage: Triage | None = None) -> str:
    """File a new issue.

    Args:
        title: A one-line summary.
        body: The details.
        labels: Labels for the issue.
        triage: Its assignee and priority.
    """
    EFFECTS.append({"name": "create_issue", "text": f"{title}\n{body}", "labels": labels, "triage": triage})
    return "Created issue 817."


def close_issue(number: int, comment: str | None = None) -> str:
    """Close an issue.

    Args:
        number: The issue's number.
        comment: A closing comment.
    """
    issue = get_issue(number)
    EFFECTS.append({"name": "close_issue", "number": issue["number"], "comment": comment})
    return f"Closed issue {issue['number']}."


def restart_service(service: str, force: bool = False) -> str:
    """Restart a service.

    Args:
        service: The service's name.
        force: Whether to restart without waiting for running requests.
    """
    name = _service(service)
    EFFECTS.append({"name": "restart_service", "service": name, "force": force})
    return f"Restarted {name}."


def post_message(channel: str, text: str) -> str:
    """Post a message in the team's chat.

    Args:
        channel: The channel's name, such as #general.
        text: The message.
    """
    name = _find(CHANNELS, channel, "channel")
    EFFECTS.append({"name": "post_message", "channel": name, "text": text})
    return f"Posted in #{name}."


TOOLS = [
    server_metrics,
    get_service,
    read_logs,
    get_issue,
    list_issues,
    create_issue,
    close_issue,
    restart_service,
    post_message,
]
READ_ONLY = [server_metrics, get_service, read_logs, get_issue, list_issues]
