"""Set Footwork up in .venv, then run it or its tests. Needs only Python.

python bootstrap.py run "What is 2 ** 100?"     any footwork command
python bootstrap.py test                        the quick tests; further words go to pytest, so `test tests` runs all
python bootstrap.py lint                        ruff, mypy and import-linter, and a strict build of the manual
python bootstrap.py docs                        the manual, as a site in site/
"""

import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")
MANUAL = ["mkdocs", "build", "--strict"]
LINTERS = [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["lint-imports"], MANUAL]
EXTRAS = {"test": "[dev]", "lint": "[dev]", "docs": "[docs]"}


def install(extras):
    """Install the project, unless this very pyproject.toml has been installed before."""
    receipt, wanted = ENVIRONMENT / f"installed{extras}", (ROOT / "pyproject.toml").read_bytes()
    if receipt.exists() and receipt.read_bytes() == wanted:
        return
    print(f"Installing Footwork in {ENVIRONMENT} ...", file=sys.stderr)
    try:
        if not (PROGRAMS / ("pip.exe" if os.name == "nt" else "pip")).exists():
            venv.create(ENVIRONMENT, with_pip=True)
    except (OSError, subprocess.CalledProcessError, SystemExit):
        shutil.rmtree(ENVIRONMENT, ignore_errors=True)
        sys.exit("Python cannot make a virtual environment here. On Debian or Ubuntu, install python3-venv.")
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", f"{ROOT}{extras}"], stdout=sys.stderr):
        sys.exit("pip could not install Footwork. Behind a firewall, set PIP_INDEX_URL to a mirror and try again.")
    receipt.write_bytes(wanted)


def call(command, **options):
    child = subprocess.Popen(command, **options)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the child too, and it knows how to stop.
    return child.wait()


def main(words):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Footwork needs Python 3.11 or newer.")
    install(EXTRAS.get(words[0], "") if words else "")
    if words[:1] == ["test"]:
        return call([PYTHON, "-m", "pytest", *words[1:]], cwd=ROOT)
    if words[:1] in (["lint"], ["docs"]):
        commands = LINTERS if words[0] == "lint" else [MANUAL]
        return max(call([str(PROGRAMS / name), *rest], cwd=ROOT) for name, *rest in commands)
    return call([str(PROGRAMS / "footwork"), *words])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
