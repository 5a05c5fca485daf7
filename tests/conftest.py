import os
import signal
import subprocess
import sys
from collections import Counter

import pytest

from footwork.runtime import exit_warning


def pytest_configure():
    # A job that a shell starts in the background ignores Ctrl-C, and so would every process that a test starts.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    if not (os.environ.get("CI") or os.environ.get("FOOTWORK_TEST_LARGE")):
        for item in items:
            if "large" in item.keywords:
                item.add_marker(pytest.mark.skip(reason="needs the 3B model (6.2 GB); set FOOTWORK_TEST_LARGE=1"))


@pytest.fixture(autouse=True)
def _own_journal(tmp_path_factory, monkeypatch):
    """No test touches the user's runs. The model cache is shared, so that each model is fetched once."""
    monkeypatch.setenv("FOOTWORK_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture
def footwork(tmp_path):
    """Runs the real command in `tmp_path`."""

    def run(*words, stdin="", env=None):
        return subprocess.run(
            [sys.executable, "-m", "footwork", *map(str, words)],
            cwd=tmp_path,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"PYTHONIOENCODING": "utf-8"} | (env or {}),
            timeout=900,
        )

    return run


def pytest_terminal_summary(terminalreporter):
    """Gives each reason for skipping once."""
    reasons = Counter(report.longrepr[2] for report in terminalreporter.stats.get("skipped", []))
    for reason, count in reasons.items():
        terminalreporter.write_line(f"{count} skipped: {reason.removeprefix('Skipped: ')}")


def pytest_sessionfinish():
    exit_warning._latest = None  # Tests leave runs waiting on purpose.
