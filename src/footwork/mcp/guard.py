"""A program that runs an MCP server on POSIX, and ends all its processes once it or its client has gone.

A client that is killed outright cannot clean up, and not every server leaves when its input closes.
Usage: python guard.py CLIENT_PID COMMAND [ARGUMENT]...
"""

import contextlib
import os
import signal
import subprocess
import sys
import time

POLL_SECONDS = 0.1
GRACE_SECONDS = 1.0


def guard(client: int, command: list[str]) -> None:
    if os.getpgrp() != os.getpid():
        os.setsid()
    try:
        server = subprocess.Popen(command)
    except OSError as error:
        sys.exit(f"{command[0]}: {error.strerror}")
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.close(0)

    def has_ended(within: float) -> bool:
        with contextlib.suppress(subprocess.TimeoutExpired):
            server.wait(within)
        return server.returncode is not None

    try:
        while os.getppid() == client and not has_ended(POLL_SECONDS):
            pass
        if has_ended(GRACE_SECONDS) and server.returncode:
            with contextlib.suppress(OSError):
                os.write(2, f"\n(exit status {server.returncode})\n".encode())
        os.killpg(os.getpid(), signal.SIGTERM)
        has_ended(GRACE_SECONDS)
        time.sleep(POLL_SECONDS)  # For the server's own children.
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    guard(int(sys.argv[1]), sys.argv[2:])
