"""Lessons and escalation, through the API and the endpoint."""

from support import act, final, script


def first_prompt(server, run):
    return server.get(f"/runs/{run['id']}/passes/1")["messages"][0]["text"]


def test_a_run_is_taught_listed_and_removed(serve):
    server = serve(final("Hello."), flags=["--lessons", "lessons.jsonl"])
    lesson = server.post(f"/runs/{server.run('Greet Dana')['id']}/teach")
    assert server.get("/lessons") == [lesson] and lesson["answer"] == "Hello."
    taught = server.run("Greet Eli")
    assert taught["lessons"] == ["Greet Dana"] and "Greet Dana" in first_prompt(server, taught)
    assert [server.http.delete(f"/api/lessons/{lesson['id']}").status_code for _ in range(2)] == [204, 404]
    assert server.run("Greet Fay")["lessons"] == []


def test_a_server_with_no_lessons_says_how_to_get_them(serve):
    server = serve(final())
    assert "--lessons" in server.http.post(f"/api/runs/{server.run()['id']}/teach").text


def test_a_clients_request_is_shown_a_new_lesson(serve):
    server = serve(final("Hello."), flags=["--lessons", "lessons.jsonl"])

    def ask():
        body = {"model": "footwork", "messages": [{"role": "user", "content": "Greet Dana"}]}
        assert server.http.post("/v1/chat/completions", json=body).is_success
        return server.get("/runs")["runs"]

    [first] = ask()
    server.post(f"/runs/{first['id']}/teach")
    latest, _ = ask()
    assert "Greet Dana" in first_prompt(server, latest)


def test_a_step_is_escalated_to_the_served_second_model(serve, tmp_path):
    second = script(tmp_path, final("Hello."), name="second.json")
    server = serve(act("a"), act("b"), flags=["--escalate", second])
    assert [(step["model"] == second, bool(step["escalated"])) for step in server.run()["steps"]] == [
        (False, False),
        (False, False),
        (True, True),
    ]
    body = {"model": "footwork", "messages": [{"role": "user", "content": "Hi"}]}
    assert server.http.post("/v1/chat/completions", json=body).json()["choices"][0]["message"]["content"] == "Hello."


def test_a_step_is_escalated_to_a_person_in_the_console(serve):
    server = serve(act("a"), act("b"), final("42."), flags=["--escalate", "human"])
    waiting = server.run()
    assert waiting["prompt"]["step"] == 3
    assert server.act(waiting, "replies", call={"name": "calculator", "arguments": {"expression": "6*7"}})["answer"]
