"""The benchmarks still run."""

import os
import shutil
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


def test_the_console_benchmark_runs_at_a_small_size():
    support.require(shutil.which("chromium"), "needs Chromium; run `bash .ci/chromium`")
    # Its exit status is a verdict on timing, which no test may depend on.
    program = "import benchmarks.console as it; it.RUNS = it.LONG_STEPS = it.OPENINGS = 2"
    shown = python("-c", f"{program}\ntry: it.main()\nexcept SystemExit: pass")
    assert (
        "2 streams equal" in shown
        and "12 of 12 deltas" in shown
        and "run of 2 steps" in shown
        and "In Chromium" in shown
    )


def test_the_benchmarks_with_a_peer_run_at_a_small_size(tmp_path):
    support.require(os.environ.get("FOOTWORK_TEST_FRAMEWORKS"), "installs pydantic-ai; set FOOTWORK_TEST_FRAMEWORKS")
    assert "pydantic-ai" in python("-m", "benchmarks.overhead", "--rounds=1", "--runs=2", "--peers=pydantic-ai")

    (template := tmp_path / "chat.jinja").write_text("{% for one in messages %}{{ one.content }}\n{% endfor %}")
    model = [f"--model={TINY}", f"--template={template}"]
    task = ["--tasks=bakery", "--first=1", "--task-timeout=3", f"--out={tmp_path / 'results.jsonl'}"]
    assert " of 1 " in python("-m", "benchmarks.peers", "pydantic-ai", *model, *task)
