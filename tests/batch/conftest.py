import csv

import pytest
from support import act, final, script

TOOLS = """
import pathlib, time
from footwork import Context

def pay(context: Context):
    with open("paid", "a") as file:
        print(context.run_id, file=file)
    while pathlib.Path("hold").exists() and len(open("paid").readlines()) > 2:
        time.sleep(0.01)
    return "paid"
"""


class Desk:
    """A folder with a file of tasks, and a model that pays once for each."""

    def __init__(self, folder, footwork):
        self.folder, self._footwork = folder, footwork
        (folder / "tools.py").write_text(TOOLS)
        model = script(folder, act("pay"), final("付好了"))
        self.words = ["batch", "tasks.csv", "-o", "results.csv", "-m", model, "-t", "tools.py"]

    def write(self, *lines, header="prompt"):
        (self.folder / "tasks.csv").write_text("\n".join([header, *lines]), encoding="utf-8")

    def batch(self, *words, **options):
        return self._footwork(*self.words, *words, **options)

    def column(self, name, file="results.csv"):
        with (self.folder / file).open(encoding="utf-8-sig", newline="") as results:
            return [row[name] for row in csv.DictReader(results)]

    def paid(self):
        return (self.folder / "paid").read_text().split() if (self.folder / "paid").exists() else []


@pytest.fixture
def desk(tmp_path, footwork):
    return Desk(tmp_path, footwork)
