"""A virtual environment for each peer, so that no peer's dependencies touch Footwork's or another's."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from footwork._support import paths

NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_OFFLINE": "1",
    "LOGFIRE_SEND_TO_LOGFIRE": "false",
    "OTEL_SDK_DISABLED": "true",
}


def python_for(peer: str) -> Path:
    """The peer's interpreter. Its environment is made on first use, and again when its requirements change."""
    requirements = Path(__file__).with_name("requirements") / f"{peer}.txt"
    folder = paths.cache() / "benchmarks" / peer
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    installed = folder / "requirements.txt"
    if installed.exists() and installed.read_bytes() == requirements.read_bytes():
        return python

    print(f"Installing {peer} in {folder}", file=sys.stderr)
    if uv := shutil.which("uv", path=Path(sys.executable).parent) or shutil.which("uv"):
        subprocess.run([uv, "venv", "-q", "--clear", "--python", sys.executable, folder], check=True)
        subprocess.run([uv, "pip", "install", "-q", "--python", python, "-r", requirements], check=True)
    else:
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "-r", requirements], check=True)
    shutil.copyfile(requirements, installed)  # Last, so that an interrupted install is done again.
    return python
