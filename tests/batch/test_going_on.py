"""A batch that is stopped, edited and run again."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from standins.deepseek import KEY, DeepSeek, Say, error
from support import eventually

from footwork import Agent


def test_a_limit_tries_a_few_and_the_rest_follow(desk):
    desk.write("a", "b", "c")
    assert desk.batch("--limit", 2).returncode == 0
    assert desk.column("status") == ["done", "done", "pending"]
    assert [desk.batch().returncode, desk.batch().returncode] == [0, 0]
    assert sorted(desk.column("run")) == sorted(desk.paid())


def test_a_mistake_on_the_last_line_is_found_before_any_work(desk):
    desk.write("a", '"b')
    assert (desk.batch("--limit", 1).returncode, desk.paid()) == (2, [])


def test_rows_may_be_added_and_sorted_and_other_columns_edited(desk):
    desk.write("a,1", "b,2", header="prompt,note")
    desk.batch()
    a, b = desk.column("run")
    desk.write("c,3", "b,two", "a,1", header="prompt,note")
    assert desk.batch().returncode == 0
    assert desk.column("run") == [desk.paid()[2], b, a] and len(desk.paid()) == 3


def test_an_edited_row_neither_keeps_its_answer_nor_pays_again_unasked(desk):
    desk.write("pay Ann", "pay Bbo")
    desk.batch()
    ann, typo = desk.column("run")
    desk.write("pay Ann", "pay Bob")
    refused = desk.batch()
    assert (refused.returncode, len(desk.paid())) == (2, 2)
    assert f"Run {typo} called pay()" in refused.stderr and "--allow-repeats" in refused.stderr
    assert desk.batch("--allow-repeats").returncode == 0
    assert desk.column("run") == [ann, desk.paid()[2]]
    desk.write("pay Ann", "pay Bob", "pay Cy")
    assert desk.batch().returncode == 0


def test_a_new_set_up_needs_leave_only_after_effects(desk):
    desk.write("a")
    desk.batch()
    assert "the instructions changed" in desk.batch("--instructions", "Be brief.").stderr
    assert len(desk.paid()) == 1
    with (desk.folder / "tools.py").open("a") as file:
        file.write("READ_ONLY = [pay]")
    assert desk.batch("--fresh").returncode == desk.batch().returncode == 0
    assert len(desk.paid()) == 2
    assert "last time's answers are not used" in desk.batch("--instructions", "Be brief.").stderr
    assert desk.column("run") == desk.paid()[2:]


def test_finished_rows_stay_finished_without_their_journal(desk):
    desk.write("a")
    desk.batch()
    assert desk.batch("--journal", "other.db").returncode == 0
    assert (desk.column("answer"), len(desk.paid())) == (["付好了"], 1)


def test_rows_that_wait_hold_up_no_others_and_keep_their_decisions(desk, footwork):
    desk.write("a", "b", "c")
    done = desk.batch("--approve", "effects", "-j", 1)
    assert (done.returncode, desk.column("status"), desk.paid()) == (1, ["waiting"] * 3, [])
    assert "pay() needs approval" in done.stderr
    a, b, c = desk.column("run")
    footwork("decide", a, "allow")
    footwork("cancel", b)
    desk.batch("--approve", "effects")
    assert desk.column("status") == ["done", "cancelled", "waiting"]
    desk.batch("--approve", "effects", "--yes")
    assert (desk.column("status"), desk.paid()) == (["done", "cancelled", "done"], [a, c])


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stop_in_the_middle_of_an_effect_repeats_nothing(desk, footwork, name):
    desk.write(*"abcde")
    (hold := desk.folder / "hold").touch()
    with subprocess.Popen(
        [sys.executable, "-m", "footwork", *desk.words, "-j", "1"],
        cwd=desk.folder,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            eventually(lambda: len(desk.paid()) == 3)
            assert "already running" in desk.batch().stderr
        finally:
            process.send_signal(getattr(signal, name))
    if name != "SIGKILL":
        assert (process.returncode, desk.column("status")) == (130, ["done", "done", "waiting", "pending", "pending"])
    hold.unlink()
    assert desk.batch("--yes").returncode == 1
    assert desk.column("status") == ["done", "done", "waiting", "done", "done"]
    footwork("decide", desk.column("run")[2], "skip")
    assert desk.batch().returncode == 0
    assert sorted(desk.column("run")) == sorted(desk.paid())


@pytest.fixture
def api():
    yield (server := DeepSeek())
    server.close()


@pytest.fixture
def hosted(desk, api):
    def batch(*words, key=KEY):
        model = ["-m", "deepseek", "--base-url", api.url, "-j", 1, "--json"]
        return json.loads(desk.batch(*model, *words, env={"DEEPSEEK_API_KEY": key}).stdout)

    desk.write(*"abcd")
    return batch


def test_a_failed_row_stops_no_other_and_is_tried_again(desk, api, hosted):
    api.replies = [Say("A"), error(400, "Content Exists Risk"), Say("C"), Say("D"), Say("B")]
    assert hosted()["statuses"] == {"done": 3, "failed": 1}
    assert hosted()["statuses"] == {"done": 4}
    assert desk.column("answer") == list("ABCD")


def test_a_bad_key_and_an_empty_balance_stop_the_batch(desk, api, hosted):
    api.replies = [Say("A"), error(402, "Insufficient Balance"), Say("B"), Say("C"), Say("D")]
    assert "HTTP 401" in hosted(key="sk-wrong")["stopped"]
    assert desk.column("status") == ["failed", "pending", "pending", "pending"]
    assert "HTTP 402" in hosted()["stopped"]
    assert desk.column("status") == ["done", "failed", "pending", "pending"]
    assert hosted()["stopped"] == ""
    assert (desk.column("answer"), len(api.seen)) == (list("ABCD"), 6)


def test_the_budget_counts_every_sitting(api, hosted):
    api.replies = [Say("A")] * 4
    for _ in range(2):
        summary = hosted("--token-budget", 200)
        assert (summary["statuses"], summary["tokens"]) == ({"done": 2, "pending": 2}, 240)
        assert "--token-budget" in summary["stopped"]
    assert hosted("--token-budget", 400) | {"results": ""} == {
        "results": "",
        "rows": 4,
        "cost": None,
        "statuses": {"done": 4},
        "outcomes": {"completed": 4},
        "tokens": 480,
        "stopped": "",
    }


@pytest.mark.parametrize(
    ("reply", "stops"),
    [
        (error(400, "API key not valid. Please pass a valid API key."), True),
        (error(429, "You exceeded your current quota", code="insufficient_quota"), True),
        (error(404, "The model does not exist"), True),
        (error(403, "Your input was flagged"), False),
    ],
)
def test_which_failures_would_befall_every_row(api, monkeypatch, reply, stops):
    monkeypatch.setenv("DEEPSEEK_API_KEY", KEY)
    api.replies = [reply]
    assert Agent("deepseek", base_url=api.url).run("a").events[-1].unavailable is stops


def killed_while_paying(desk):
    """Returns the run that was cut off, of which the batch knows only that it was begun."""
    desk.write("a", "b", "c")
    (desk.folder / "hold").touch()
    with subprocess.Popen([sys.executable, "-m", "footwork", *desk.words, "-j", "1"], cwd=desk.folder) as batch:
        try:
            eventually(lambda: len(desk.paid()) == 3)
        finally:
            batch.kill()
    (desk.folder / "hold").unlink()
    return desk.paid()[-1]


def test_a_run_that_a_person_cancels_after_the_batch_died_stays_cancelled(desk, footwork):
    with (desk.folder / "tools.py").open("a") as tools:  # Or the run would wait to hear how its call came out.
        tools.write("from footwork import tool\nTOOLS = [tool(pay, read_only=True)]\n")
    footwork("cancel", killed_while_paying(desk))
    desk.batch()
    assert desk.column("status") == ["done", "done", "cancelled"]


def test_a_run_cut_off_in_another_journal_does_not_pay_again_unasked(desk):
    run = killed_while_paying(desk)
    refused = desk.batch("--journal", "other.db")
    assert (refused.returncode, len(desk.paid())) == (2, 3)
    assert run in refused.stderr and "the journal changed" in refused.stderr
    assert desk.batch("--journal", "other.db", "--allow-repeats").returncode == 0


@pytest.mark.parametrize("new_name", ["renamed.csv", "folder/tasks.csv"])
def test_a_renamed_file_goes_on_where_it_was(desk, new_name):
    desk.write("a", "b")
    desk.batch("--limit", 1)
    (desk.folder / "folder").mkdir()
    (desk.folder / "tasks.csv").rename(desk.folder / new_name)
    desk.words[1] = new_name
    assert desk.batch().returncode == 0
    assert desk.column("run") == desk.paid()


def test_a_file_that_was_renamed_and_edited_repeats_nothing_unasked(desk):
    desk.write("a")
    desk.batch()
    desk.write("a", "b")
    (desk.folder / "tasks.csv").rename(desk.folder / "more.csv")
    desk.words[1:4] = ["more.csv"]
    assert "--allow-repeats" in desk.batch().stderr and len(desk.paid()) == 1


def test_a_batch_that_lost_its_record_is_found_in_the_journal(desk):
    desk.write("a", "b")
    desk.batch("--limit", 1)
    desk.batch("--fresh", "--limit", 1)
    shutil.rmtree(Path(os.environ["FOOTWORK_HOME"]) / "batches")
    (desk.folder / "results.csv").unlink()
    assert desk.batch().returncode == 0
    assert desk.column("run") == desk.paid()[1:]


@pytest.mark.parametrize("flags", [[], ["--journal", "other.db"], ["--instructions", "Be brief."]])
def test_a_copy_repeats_nothing_unasked_even_if_it_was_begun_first(desk, footwork, flags):
    desk.write("a", "b")
    (desk.folder / "copy.csv").write_text("prompt\nc\na\nb")
    copy = ["batch", "copy.csv", *desk.words[4:], *flags]
    assert footwork(*copy, "--limit", 1).returncode == desk.batch().returncode == 0
    assert (footwork(*copy).returncode, len(desk.paid())) == (2, 3)
    assert footwork(*copy, "--allow-repeats", "--limit", 2).returncode == footwork(*copy).returncode == 0
    assert len(desk.paid()) == 5


def test_a_deleted_row_is_erased_and_does_not_run_again(desk, footwork):
    desk.write("a")
    desk.batch()
    assert footwork("delete", *desk.column("run")).returncode == 0
    files = [file for file in Path(os.environ["FOOTWORK_HOME"]).rglob("*") if file.is_file()]
    assert not any("付好了".encode() in file.read_bytes() or b"pay()" in file.read_bytes() for file in files)
    assert (desk.batch().returncode, desk.column("status"), len(desk.paid())) == (0, ["deleted"], 1)


def test_answers_from_older_code_are_pointed_out(desk):
    desk.write("a")
    assert "--fresh" not in desk.batch().stderr
    with (desk.folder / "tools.py").open("a") as file:
        file.write("# fixed")
    assert "--fresh" in desk.batch().stderr and len(desk.paid()) == 1
