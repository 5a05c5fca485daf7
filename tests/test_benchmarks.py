"""The benchmarks still run. Those that need a browser or a peer's environment are only imported."""

import subprocess
import sys
from pathlib import Path

import pytest
import support

ROOT = Path(__file__).parent.parent
TINY = support.TINY.removeprefix("local:")


def python(*words):
    done = subprocess.run([sys.executable, *words], cwd=ROOT, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        (["-m", "benchmarks.accuracy", "planted", "--model", "stub", "--without", "unknown_id"], " of 5"),
        (["-m", "benchmarks.questions", "shop_folder", "--model", "stub", "--without", "joins", "mentioned"], " of 18"),
        (["-m", "benchmarks.sums", "--model", "stub"], "0 of 12 right"),
        (["-m", "benchmarks.training", "-", "bakery", "--lessons", "0", "--every", "48", "--base", TINY], " of 1"),
        (["-m", "benchmarks.speed", "tasks", "--count", "1", "--model", TINY], "tokens_read"),
        (["-m", "benchmarks.batch_memory", "3"], "| 3 |"),
        (["-m", "benchmarks.tables", "--scale", "0.001"], "untidy"),
        (["-c", "import benchmarks.reading as it; it.MEGABYTE = 1000; it.main()"], "json.loads"),
        (["-c", "import benchmarks.data as it; it.main(sizes=[20])"], "indexed in"),
        (["-c", "import benchmarks.journal as it; print(it.step_ms(3, None) > 0)"], "True"),
    ],
    ids=["accuracy", "questions", "sums", "training", "speed", "batch_memory", "tables", "reading", "data", "journal"],
)
def test_a_benchmark_runs_at_a_small_size(words, shown):
    assert shown in python(*words)


def test_every_benchmark_imports():
    files = [*ROOT.glob("benchmarks/*.py"), *ROOT.glob("benchmarks/*/__main__.py")]
    modules = [".".join(file.relative_to(ROOT).with_suffix("").parts) for file in files]
    assert python("-c", f"import {', '.join(modules)}; print('imported')") == "imported\n"
